//! The state of lowering one function, and the lowering of its parameters and local variables.
//!
//! The other files of this folder add methods to [`FunctionLowerer`] for statements, expressions
//! and calls.
//!
//! A local that is never written after its initializer is only a name for that value. Any other
//! local becomes an IR variable, which the passes promote to SSA values later:
//!
//! ```text
//! float a = x * 2;          %a = mul %x, 2
//! float b = a; b += 1;      %b = var float;  store %a, %b;  …
//! ```

use smallvec::smallvec;

use super::module_lowerer::ModuleLowerer;
use super::spirv_attributes;
use crate::base::{Span, Symbol, limits};
use crate::ir::{BlockId, Builder, Flags, InstId, Op, Value};
use crate::sema::tree::{Direction, Expr, Function, GlobalId, LocalId, Storage};
use crate::syntax::ast::Modifiers;
use crate::types::Ty;

/// The number of blocks in an `if`. Block 0 runs if the condition is true, and block 1 if not.
pub const IF_ARMS: usize = 2;

/// The result types of an `if`, a loop or a switch that gives no value.
pub const NO_RESULTS: &[Ty] = &[];

/// The parameter number of a local that is declared in the body.
pub const NOT_A_PARAMETER: Option<u32> = None;

pub struct FunctionLowerer<'b, 'p, 'a> {
    pub b: Builder<'b>,
    pub module: &'b mut ModuleLowerer<'p, 'a>,
    /// In a method, a reference to its object.
    pub this: Option<Value>,
    /// The locals that are `groupshared` parameters.
    pub groupshared_params: Vec<LocalId>,
    /// The loop or the switch that a `break` exits.
    pub break_target: Option<InstId>,
    /// The scope around a loop's body, which a `continue` exits.
    pub continue_target: Option<InstId>,
    /// The function is declared `precise`.
    pub has_precise_result: bool,
}

impl<'b, 'p, 'a> FunctionLowerer<'b, 'p, 'a> {
    pub fn new(b: Builder<'b>, module: &'b mut ModuleLowerer<'p, 'a>) -> Self {
        FunctionLowerer {
            b,
            module,
            this: None,
            groupshared_params: Vec::new(),
            break_target: None,
            continue_target: None,
            has_precise_result: false,
        }
    }

    /// Lowers the parameters and the statements of `function`. An `in` parameter is passed as a
    /// value. Any other parameter, and a method's object, is passed as a reference.
    pub fn function_body(&mut self, function: &Function<'a>) {
        let definition = function
            .definition
            .expect("each function that is called has a body");
        let entry_block = self.b.block;
        self.has_precise_result = function.specifiers.modifiers.contains(Modifiers::PRECISE);
        spirv_attributes::require_for_function(self.b.cx, function);

        if let Some(owner) = function.this {
            let this = self.b.function.add_param(entry_block, owner.reference());
            let param_number = None;
            self.b.declare_debug_variable("this", this, param_number);
            self.this = Some(this);
        }
        for (index, param) in function.params.iter().enumerate() {
            let local = definition.params.at(index);
            let param_number = Some(index as u32 + 1);
            let ty = self.ir_type(param.ty);
            if param.direction == Direction::In {
                let value = self.b.function.add_param(entry_block, ty);
                self.declare_local(local, Some(value), param_number);
            } else {
                if param.is_shared() {
                    self.groupshared_params.push(local);
                }
                let reference = self.b.function.add_param(entry_block, ty.reference());
                self.bind_local(local, reference, param_number);
            }
        }

        self.statements(definition.statements);
        if self.b.is_terminated() {
            return;
        }
        // Every block must end, even where the source lacks a `return` with its value.
        let result_type = self.b.function.result;
        if result_type == Ty::VOID {
            self.b.perform(Op::Return, &[]);
        } else {
            let undefined = self.undefined(result_type);
            self.b.perform(Op::Return, &[undefined]);
        }
    }

    /// Lowers the function that gives a static variable its first value. A static without an
    /// initializer has such a function only to create the ray queries in it.
    pub fn initializer_body(&mut self, id: GlobalId) {
        let global = &self.module.program.globals[id];
        if let Storage::Static { init, .. } = global.storage
            && let Some(init) = init
        {
            self.initialize_static(id, init);
        } else {
            let reference = self.module.global(self.b.cx, id);
            self.create_objects(global.ty, &mut smallvec![reference]);
        }
        self.b.perform(Op::Return, &[]);
    }

    pub fn initialize_static(&mut self, id: GlobalId, init: &Expr<'a>) {
        let value = self.copied_value(init);
        let reference = self.module.global(self.b.cx, id);
        let is_precise = self.module.program.globals[id].precise;
        self.store(value, &[reference], is_precise);
    }

    /// Declares a local with its first value, if it has one. `param_number` is a parameter's
    /// position from 1, for the debug information.
    pub fn declare_local(&mut self, id: LocalId, first: Option<Value>, param_number: Option<u32>) {
        let local = &self.module.program.locals[id];
        // `precise` is a flag on a store, so it needs a variable. A `switch` may already have made
        // the variable, for the later cases to use.
        let needs_variable = local.is_written || local.precise || self.module.locals[id].is_some();
        if !needs_variable && let Some(first) = first {
            self.bind_local(id, first, param_number);
            return;
        }
        let reference = self.local_variable(id, param_number);
        match first {
            Some(first) => self.store(first, &[reference], local.precise),
            None => self.create_objects(local.ty, &mut smallvec![reference]),
        }
    }

    /// A reference to a local's variable. The first request creates the variable.
    pub fn local_variable(&mut self, id: LocalId, param_number: Option<u32>) -> Value {
        let local = &self.module.program.locals[id];
        self.set_location(local.span);
        if let Some(reference) = self.module.locals[id] {
            return reference;
        }
        let ty = self.ir_type(local.ty);
        let reference = self.new_variable(local.name, ty);
        if let Some(&attributes) = self.module.program.local_attributes.get(&id)
            && let Some(Op::Var(name)) = self.b.function.producer(reference).map(|inst| inst.op)
        {
            let decorations = self.module.decorations(self.b.cx, attributes);
            self.b.cx.inline.on_locals.insert(name, decorations);
        }
        self.bind_local(id, reference, param_number);
        reference
    }

    /// Makes a local stand for a value or a reference, and records that for a debugger.
    fn bind_local(&mut self, id: LocalId, value: Value, param_number: Option<u32>) {
        self.module.locals[id] = Some(value);

        let local = &self.module.program.locals[id];
        if let Some(name) = local.name
            && let Some(debug_table) = &mut self.b.cx.debug
        {
            debug_table.blocks.extend(local.scope);
            let outer_location = std::mem::replace(&mut self.b.loc, local.span.into());
            self.b
                .declare_debug_variable(&self.module.symbols[name], value, param_number);
            self.b.loc = outer_location;
        }
    }

    /// Adds a variable of type `ty` to the function, and returns a reference to it.
    pub fn new_variable(&mut self, name: Option<Symbol>, ty: Ty) -> Value {
        let name = match name {
            Some(name) => self.module.symbols[name].into(),
            None => String::new(),
        };
        let name = self.b.cx.names.push(name);
        self.b.emit(Op::Var(name), &[], ty.reference())
    }

    /// Stores `value` to an IR place, which is a root and then an index for each level.
    pub fn store(&mut self, value: Value, place: &[Value], is_precise: bool) {
        self.b.flags.set(Flags::PRECISE, is_precise);
        self.b.store(value, place);
        self.b.flags.remove(Flags::PRECISE);
    }

    /// Fills one block of an `if`, a loop or a switch with what `contents` emits. Unless that has
    /// ended the block, `terminator` ends it, and carries the values that `contents` returns.
    pub fn fill_block<const N: usize>(
        &mut self,
        block: BlockId,
        terminator: Op,
        contents: impl FnOnce(&mut Self) -> [Value; N],
    ) {
        let outer_block = std::mem::replace(&mut self.b.block, block);
        let carried = contents(self);
        if !self.b.is_terminated() {
            self.b.perform(terminator, &carried);
        }
        self.b.block = outer_block;
    }

    /// Makes `span` the source location of the instructions that are emitted from now on.
    pub fn set_location(&mut self, span: Span) {
        self.b.loc = span.into();
    }

    /// Like [`Self::set_location`], and returns the builder to emit with.
    pub fn at(&mut self, span: Span) -> &mut Builder<'b> {
        self.set_location(span);
        &mut self.b
    }

    /// The type that stands for `ty` in the IR, which has no enums, literal types or streams.
    pub fn ir_type(&mut self, ty: Ty) -> Ty {
        self.b.cx.types.stored(ty)
    }

    pub fn undefined(&mut self, ty: Ty) -> Value {
        self.b.cx.constants.undefined(ty)
    }

    /// The value of an expression of type `void`. No instruction uses it.
    pub fn void(&mut self) -> Value {
        self.undefined(Ty::VOID)
    }

    /// Whether a value of this type is small enough to be handled one scalar at a time. If it is
    /// not, this reports an error.
    pub fn check_elementwise_limit(&mut self, ty: Ty, span: Span) -> bool {
        if ty.is_numeric() || limits::ELEMENTWISE.allows(self.b.cx.types.contents(ty).leaves) {
            return true;
        }
        self.module
            .diagnostics
            .push(limits::ELEMENTWISE.exceeded(span));
        false
    }
}
