//! What a debugger is told of the source's functions and variables.
//!
//! Lowering gives each variable one [`Op::DebugValue`], of its value if it is never written and else of a reference to it.
//! Promotion replaces the reference with a `Show` of each value that the variable takes. From there on a `Show` is
//! copied like any instruction, and keeps nothing alive: when its value dies, it shows an undefined one.

use rustc_hash::FxHashMap;

use super::{Args, Builder, CallSite, Context, FunctionId, Module, NameId, Op, Value};
use crate::base::{Id, Span};
use crate::target::{DebugLevel, Options, SpirvDebug, Target};
use crate::types::Ty;

/// A value of more scalars than this is not shown, because DXIL describes each scalar apart.
const MOST_SHOWN: u64 = 256;

#[derive(Debug, Default)]
pub struct DebugTable {
    pub variables: FxHashMap<NameId, Variable>,
    /// The statements that are the scope of a variable.
    pub blocks: Vec<Span>,
    /// Every function that was lowered, although the passes inline it.
    routines: Vec<Routine>,
    by_span: FxHashMap<Span, FunctionId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: Ty,
    /// A parameter's position, from 1.
    pub argument: Option<u32>,
}

#[derive(Debug)]
pub struct Routine {
    pub name: String,
    pub span: Span,
    pub result: Ty,
}

/// One level of the call stack that a debugger shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub routine: FunctionId,
    pub inlined_at: Option<Id<CallSite>>,
}

impl DebugTable {
    /// An empty table, if the options ask for more than source lines.
    pub fn for_options(Options { target, debug, .. }: &Options) -> Option<DebugTable> {
        let has_variables = *target == Target::Dxil || debug.spirv.contains(SpirvDebug::VULKAN);
        (debug.level == DebugLevel::Full && has_variables).then(DebugTable::default)
    }

    pub fn routine(&self, id: FunctionId) -> &Routine {
        &self.routines[id.index()]
    }

    /// The source's function that a finished function with this span stands for.
    pub fn root(&self, span: Span) -> FunctionId {
        self.by_span
            .get(&span)
            .copied()
            .unwrap_or(FunctionId::new(0))
    }

    /// The frame of code in `root`. An entry point is not shown as called by its wrapper.
    pub fn frame(&self, cx: &Context, root: FunctionId, inlined_at: Option<Id<CallSite>>) -> Frame {
        let is_root = |site: CallSite| {
            site.loc.inlined_at.is_none()
                && self.routine(site.callee).span == self.routine(root).span
        };
        match inlined_at {
            Some(site) if !is_root(cx.call_sites[site]) => Frame {
                routine: cx.call_sites[site].callee,
                inlined_at,
            },
            _ => Frame {
                routine: root,
                inlined_at: None,
            },
        }
    }
}

impl Module {
    /// Fills in the debug table's functions, if there is a table, once all are lowered.
    pub fn note_routines(&mut self) {
        let Some(table) = &mut self.cx.debug else {
            return;
        };
        for (id, function) in self.functions.iter() {
            table.routines.push(Routine {
                name: function.name.clone(),
                span: function.span,
                result: function.result,
            });
            table.by_span.entry(function.span).or_insert(id);
        }
    }
}

impl Builder<'_> {
    /// Tells a debugger, if there is to be one, that `subject` is the variable declared at the builder's place.
    pub fn show_variable(&mut self, name: &str, subject: Value, argument: Option<u32>) {
        if self.cx.debug.is_none() {
            return;
        }
        let ty = self.ty(subject).referent().unwrap_or(self.ty(subject));
        let contents = self.cx.types.contents(ty);
        if let Some(table) = &mut self.cx.debug
            && contents.has_numbers
            && !contents.has_resources
            && !contents.has_objects
        {
            let name = self.cx.names.push(name.into());
            table.variables.insert(name, Variable { ty, argument });
            self.show(name, subject, &[]);
        }
    }

    /// `path` is of constants.
    pub fn show(&mut self, name: NameId, subject: Value, path: &[Value]) {
        if self.cx.types.contents(self.ty(subject)).leaves <= MOST_SHOWN {
            self.append(
                Op::DebugValue(name),
                &[subject].iter().chain(path).copied().collect::<Args>(),
                &[],
            );
        }
    }
}
