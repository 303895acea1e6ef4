//! Calls of declared functions, with copy-in and copy-out.

use smallvec::SmallVec;

use super::body::Body;
use super::cast::cast;
use super::places::Place;
use crate::base::Span;
use crate::builtins::attributes::Attribute;
use crate::ir::{Args, ImportId, InstId, Op, Value};
use crate::sema::tree::{Argument, Call, Callee, Direction, Expr, ExprKind, FunctionId, Storage};
use crate::target::Target;
use crate::types::Ty;

/// The variable that a place is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// Only this function can name it.
    Local(crate::sema::tree::LocalId),
    /// Other threads can see it.
    Shared,
    Other,
}

impl<'a> Body<'_, '_, 'a> {
    pub fn call(&mut self, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        match call.callee {
            Callee::Function(id) => {
                let function = &self.linker.program.functions[id];
                if function
                    .specifiers
                    .attributes
                    .has(Attribute::TypeDefinition)
                {
                    // The checker has defined the type. What is left is its capabilities and extensions.
                    super::inline_spirv::require(self.b.cx, function);
                    return self.b.cx.constants.undefined(ty);
                }
                match (
                    function.specifiers.attributes.get(Attribute::Instruction),
                    self.linker.import(&self.b.cx.types, id),
                ) {
                    (Some(given), _) => self.instruction(function, given, call, ty, span),
                    (None, Some(import)) => self.import_call(import, call, ty, span),
                    (None, None) => self.function_call(id, call, ty, span),
                }
            }
            Callee::Routine(row) => self.routine(row, call, ty, span),
            Callee::Intrinsic(row, majorness) => {
                self.intrinsic(row, majorness, call.args, ty, span)
            }
            Callee::Method(row, majorness) => self.method(row, majorness, call, ty, span),
        }
    }

    fn owner(&self, expr: &'a Expr<'a>) -> Owner {
        let owner = expr.outwards().find_map(|part| match part.kind {
            ExprKind::Index(whole, _) if self.b.cx.types.as_resource(whole.ty).is_some() => {
                Some(Owner::Shared)
            }
            ExprKind::Global(id)
                if matches!(
                    self.linker.program.globals[id].storage,
                    Storage::GroupShared
                ) =>
            {
                Some(Owner::Shared)
            }
            ExprKind::Local(id) if self.shared.contains(&id) => Some(Owner::Shared),
            ExprKind::Local(id) => Some(Owner::Local(id)),
            _ => None,
        });
        owner.unwrap_or(Owner::Other)
    }

    /// Whether the callee gets the argument itself, as it always does in DXC's SPIR-V. In its DXIL, that goes for a local
    /// which no other argument names, and for shared memory where the callee has an atomic or a barrier.
    fn passes_in_place(&mut self, callee: FunctionId, call: &Call<'a>, arg: &Argument<'a>) -> bool {
        let by_reference = call
            .args
            .iter()
            .filter(|other| other.direction != Direction::In)
            .map(|other| other.expr);
        match self.owner(arg.expr) {
            _ if arg.ty != arg.expr.ty => false,
            _ if self.linker.options.target == Target::Spirv && self.is_addressable(arg.expr) => {
                true
            }
            local @ Owner::Local(_) => {
                by_reference
                    .filter(|other| self.owner(other) == local)
                    .count()
                    == 1
            }
            Owner::Shared => self
                .linker
                .synchronising
                .includes(self.linker.program, callee),
            Owner::Other => false,
        }
    }

    /// Whether it is writable memory that holds only numbers. A resource is passed as a value until the passes trace it.
    fn is_addressable(&self, argument: &Expr) -> bool {
        argument.assignable && !self.b.cx.types.contents(argument.ty).has_resources
    }

    pub fn reference(&mut self, place: &Place) -> Option<Value> {
        let operands = place.operands()?;
        let ty = self.b.cx.place_type(self.b.function, &operands).reference();
        Some(if self.b.ty(operands[0]) == ty {
            operands[0]
        } else {
            self.b.emit(Op::Access, &operands, ty)
        })
    }

    pub fn copy_in(&mut self, place: &Place, ty: Ty, direction: Direction) -> Value {
        let copy = self.variable(None, ty);
        if direction != Direction::Out {
            let value = self.read(place);
            let value = cast(&mut self.b, value, ty);
            self.b.store(value, &[copy]);
        }
        copy
    }

    /// Converts what a callee gave to the argument's own type, and writes it there.
    pub fn copy_out(&mut self, value: Value, place: &Place, argument: &Expr) {
        let ty = self.stored(argument.ty);
        let value = cast(&mut self.b, value, ty);
        self.write(place, value);
    }

    fn function_call(&mut self, id: FunctionId, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        let (mut args, mut copies) = (Args::new(), SmallVec::<[(Value, Place, &Expr); 2]>::new());
        if let Some(object) = call.object {
            let place = self.place(object);
            // `precise` is on the store that copies the object back.
            let in_place = if object.assignable && !place.precise {
                self.reference(&place)
            } else {
                None
            };
            args.push(in_place.unwrap_or_else(|| {
                let copy = self.copy_in(&place, object.ty, Direction::InOut);
                copies
                    .extend((object.assignable && place.precise).then_some((copy, place, object)));
                copy
            }));
        }
        for (arg, param) in call
            .args
            .iter()
            .zip(self.linker.program.functions[id].params)
        {
            if arg.direction == Direction::In {
                args.push(self.copied_value(arg.expr));
                continue;
            }
            self.reserve_counter(arg.expr);
            let (place, ty) = (self.place(arg.expr), self.stored(arg.ty));
            self.at(arg.expr.span);
            let in_place =
                if param.is_shared() || !place.precise && self.passes_in_place(id, call, arg) {
                    self.reference(&place)
                } else {
                    None
                };
            args.push(in_place.unwrap_or_else(|| {
                let copy = self.copy_in(&place, ty, arg.direction);
                copies.extend(arg.expr.assignable.then_some((copy, place, arg.expr)));
                copy
            }));
        }
        let callee = self.linker.function(id, span);
        let inst = self.at(span).call(Op::Call(callee), &args, ty);
        self.finish_call(inst, copies)
    }

    /// Copies each variable back to its argument, and gives the call's result.
    pub fn finish_call(
        &mut self,
        call: InstId,
        copies: impl IntoIterator<Item = (Value, Place, &'a Expr<'a>)>,
    ) -> Value {
        for (copy, place, argument) in copies {
            let value = self.b.load(&[copy]);
            self.copy_out(value, &place, argument);
        }
        let result = self.b.function.insts[call].results.iter().next();
        result.map_or_else(|| self.nothing(), Value::from)
    }

    fn import_call(&mut self, import: ImportId, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        let (mut args, mut outputs, mut types) = (
            Args::new(),
            Vec::new(),
            Vec::from_iter((ty != Ty::VOID).then_some(ty)),
        );
        for arg in call.args {
            let (place, ty) = (self.place(arg.expr), self.stored(arg.ty));
            if arg.direction != Direction::Out {
                let value = self.read(&place);
                args.push(cast(&mut self.b, value, ty));
            }
            if arg.direction != Direction::In {
                types.push(ty);
                outputs.push((place, arg.expr));
            }
        }
        let inst = self.at(span).append(Op::Import(import), &args, &types);
        let mut results = self.b.function.insts[inst].results.iter().map(Value::from);
        let result = if ty == Ty::VOID { None } else { results.next() };
        for (value, (place, argument)) in results.zip(&outputs) {
            self.copy_out(value, place, argument);
        }
        result.unwrap_or_else(|| self.nothing())
    }
}
