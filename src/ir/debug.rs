//! The debug information that describes the source's variables and functions.
//!
//! The passes inline every function and promote most variables to SSA values. Two things let a
//! debugger show them all the same. The [`DebugTable`] describes them as they were declared, and
//! *debug values* ([`Op::DebugValue`]) in the code say what a variable holds at each point:
//!
//! ```text
//! %v: &int = var count
//! debug_value "count" %v
//! store 1, %v                 ->      debug_value "count" 1
//! store %x, %v                        debug_value "count" %x
//! ```
//!
//! 1. Lowering gives each variable one debug value. Its operand is the variable's value if the
//!    variable is never written, and otherwise a reference to it.
//! 2. Promotion to SSA replaces a reference with a debug value for each value that is stored.
//! 3. Other passes copy a debug value like any instruction. It keeps nothing alive: if its operand
//!    is removed as dead code, the operand becomes undefined.

use rustc_hash::FxHashMap;

use super::{Args, Builder, CallSite, Context, FunctionId, Module, NameId, Op, Value};
use crate::base::{Id, Span};
use crate::target::{DebugLevel, Options};
use crate::types::Ty;

/// A value with more scalars than this gets no debug value, because DXIL describes each scalar
/// separately.
const MAX_DESCRIBED_SCALARS: u64 = 256;

/// The source's variables, scopes and functions.
///
/// A [`FunctionId`] in this table is one of the module as it was lowered, before inlining.
#[derive(Debug, Default)]
pub struct DebugTable {
    /// The variable that each debug value's name stands for. Each declaration has its own id.
    pub variables: FxHashMap<NameId, DebugVariable>,
    /// The spans of the statements that are the lexical scope of some variable.
    pub blocks: Vec<Span>,
    /// Every function that was lowered, indexed by its id.
    functions: Vec<DebugFunction>,
    /// The first of the lowered functions that has each span.
    functions_by_span: FxHashMap<Span, FunctionId>,
}

/// A local variable or a parameter in the source.
#[derive(Clone, Copy, Debug)]
pub struct DebugVariable {
    pub ty: Ty,
    /// If the variable is a parameter, its position, counted from 1.
    pub argument: Option<u32>,
}

/// A function in the source.
#[derive(Debug)]
pub struct DebugFunction {
    pub name: String,
    pub span: Span,
    /// The return type.
    pub result: Ty,
}

/// One frame of the call stack that a debugger shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugFrame {
    /// The function that runs in this frame.
    pub routine: FunctionId,
    /// The inlined call that made the frame. The outermost frame has none.
    pub inlined_at: Option<Id<CallSite>>,
}

impl DebugTable {
    /// An empty table if the options ask for variables to be described, and `None` if they ask for
    /// no more than source lines.
    pub fn for_options(options: &Options) -> Option<DebugTable> {
        let can_describe_variables = options.debug_info_has_variables();
        if options.debug.level == DebugLevel::Full && can_describe_variables {
            Some(DebugTable::default())
        } else {
            None
        }
    }

    /// The description of a lowered function.
    pub fn routine(&self, id: FunctionId) -> &DebugFunction {
        &self.functions[id.index()]
    }

    /// The lowered function for which a function with this span stands after the passes. If no
    /// function has the span, the result is the first function.
    pub fn root(&self, span: Span) -> FunctionId {
        match self.functions_by_span.get(&span) {
            Some(&id) => id,
            None => FunctionId::new(0),
        }
    }

    /// The frame of an instruction that was inlined into `root` through the call `inlined_at`.
    pub fn frame(
        &self,
        cx: &Context,
        root: FunctionId,
        inlined_at: Option<Id<CallSite>>,
    ) -> DebugFrame {
        let outermost_frame = DebugFrame {
            routine: root,
            inlined_at: None,
        };
        let Some(site) = inlined_at else {
            return outermost_frame;
        };

        // Lowering wraps an entry point in a function that has the same span, and that loads the
        // inputs and stores the outputs. The wrapper's call is hidden from the debugger.
        let call = cx.call_sites[site];
        let is_call_from_wrapper = call.loc.inlined_at.is_none()
            && self.routine(call.callee).span == self.routine(root).span;
        if is_call_from_wrapper {
            return outermost_frame;
        }
        DebugFrame {
            routine: call.callee,
            inlined_at,
        }
    }
}

impl Module {
    /// Records every function in the debug table, if there is a table. It is called once, when all
    /// the functions have been lowered.
    pub fn record_debug_functions(&mut self) {
        let Some(table) = &mut self.cx.debug else {
            return;
        };
        for (id, function) in self.functions.iter() {
            table.functions.push(DebugFunction {
                name: function.name.clone(),
                span: function.span,
                result: function.result,
            });
            table.functions_by_span.entry(function.span).or_insert(id);
        }
    }
}

impl Builder<'_> {
    /// Declares a source variable at the builder's location, and appends its first debug value.
    ///
    /// `subject` is the variable's value or a reference to it, and `argument` is a parameter's
    /// position, from 1. Nothing happens without a debug table, or unless the type is plain data.
    pub fn declare_debug_variable(&mut self, name: &str, subject: Value, argument: Option<u32>) {
        if self.cx.debug.is_none() {
            return;
        }
        let subject_ty = self.ty(subject);
        let ty = subject_ty.referent().unwrap_or(subject_ty);
        let contents = self.cx.types.contents(ty);
        // Plain data has numbers, and nothing opaque beside them.
        let is_plain_data = contents.has_numbers
            && !contents.has_resources
            && !contents.has_objects
            && self.cx.types.innermost(ty) != Ty::HIT_OBJECT;

        if is_plain_data && let Some(table) = &mut self.cx.debug {
            let name = self.cx.names.push(name.into());
            table.variables.insert(name, DebugVariable { ty, argument });
            self.debug_value(name, subject, &[]);
        }
    }

    /// Appends a debug value, which says that a part of the variable `name` now holds `subject`.
    /// `path` is the constant indices of that part, and is empty for the whole variable.
    pub fn debug_value(&mut self, name: NameId, subject: Value, path: &[Value]) {
        let scalar_count = self.cx.types.contents(self.ty(subject)).leaves;
        if scalar_count > MAX_DESCRIBED_SCALARS {
            return;
        }
        let mut args = Args::from_slice(&[subject]);
        args.extend_from_slice(path);
        self.append(Op::DebugValue(name), &args, &[]);
    }
}
