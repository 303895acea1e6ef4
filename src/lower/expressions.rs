//! Lowers an expression to its value.

use super::body::Body;
use super::cast::{self, cast};
use super::places::Place;
use crate::base::{Span, limits};
use crate::ir::{Args, Binary, Builder, Flags, Hint, Op, Value, eval};
use crate::sema::tree::{Expr, ExprKind};
use crate::target::LanguageVersion;
use crate::types::{Object, Resource, Scalar, Ty};

/// Applies `each` to the arguments, or row by row if the result is a matrix.
pub fn by_rows(
    b: &mut Builder,
    args: &[Value],
    ty: Ty,
    each: impl Fn(&mut Builder, &[Value], Ty) -> Value,
) -> Value {
    if !ty.is_matrix() {
        return each(b, args, ty);
    }
    cast::build(b, ty, |b, row, row_type| {
        let rows: Args = args
            .iter()
            .map(|&arg| {
                if b.ty(arg).is_matrix() {
                    b.extract(arg, row)
                } else {
                    arg
                }
            })
            .collect();
        each(b, &rows, row_type)
    })
}

fn apply(b: &mut Builder, op: Op, operands: &[Value], ty: Ty) -> Value {
    by_rows(b, operands, ty, |b, operands, ty| match op {
        // A shift uses only the low bits of its count.
        Op::Binary(shift @ (Binary::Shl | Binary::Shr)) => {
            let mask = b.int(ty, i64::from(ty.element().precision()) - 1);
            let count = b.binary(Binary::And, operands[1], mask);
            b.binary(shift, operands[0], count)
        }
        _ => b.emit(op, operands, ty),
    })
}

impl<'a> Body<'_, '_, 'a> {
    /// What an expression of type `void` gives. No instruction uses it.
    pub fn nothing(&mut self) -> Value {
        self.b.cx.constants.undefined(Ty::VOID)
    }

    fn values(&mut self, exprs: &[&Expr<'a>]) -> Args {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn value(&mut self, expr: &Expr<'a>) -> Value {
        let (ty, span) = (self.stored(expr.ty), expr.span);
        match expr.kind {
            ExprKind::Constant(bits) => {
                let literal = expr
                    .ty
                    .as_numeric()
                    .map(|numeric| numeric.0)
                    .filter(|scalar| scalar.is_literal());
                let narrowed = literal
                    .and_then(|literal| eval::scalar(Op::Convert, literal, ty.element(), &[bits]));
                self.b
                    .cx
                    .constants
                    .scalar(ty.element(), narrowed.unwrap_or(bits))
            }
            ExprKind::Text(_) => self.nothing(),
            // An entry that was never given a resource type is not used.
            ExprKind::HeapEntry { .. } if self.b.cx.types.as_resource(ty).is_none() => {
                self.b.cx.constants.zero(ty)
            }
            ExprKind::HeapEntry { index, coherent } => {
                let index = self.value(index);
                self.require(
                    crate::target::ShaderModel(6),
                    None,
                    "a descriptor heap",
                    span,
                );
                if self
                    .b
                    .cx
                    .types
                    .as_resource(ty)
                    .is_some_and(Resource::is_sampler)
                {
                    self.b.cx.reservations.sampler_heap = true;
                } else {
                    self.b.cx.reservations.resource_heap = true;
                }
                self.b.flags.set(Flags::COHERENT, coherent);
                let resource = self.at(span).emit(Op::HeapResource, &[index], ty);
                self.b.flags.remove(Flags::COHERENT);
                resource
            }
            ExprKind::Cast(source) => {
                let value = self.value(source);
                let is_free = self.b.cx.constants.is_zero(value) && source.ty.is_scalar();
                if ty == Ty::VOID || !is_free && !self.can_take_apart(ty, span) {
                    self.b.cx.constants.undefined(ty)
                } else {
                    let by_units = self.linker.options.version < LanguageVersion::V202x;
                    let made =
                        if by_units { cast::cast_by_units } else { cast }(self.at(span), value, ty);
                    self.keep_precise_members(made);
                    made
                }
            }
            ExprKind::Construct([])
                if let Some(Object::RayQuery(flags)) = self.b.cx.types.as_object(expr.ty) =>
            {
                self.new_query(flags, span)
            }
            ExprKind::Construct(items) => {
                let sources: Args = items.iter().map(|item| self.unnarrowed(item)).collect();
                if self.can_take_apart(ty, span) {
                    let made = cast::construct(self.at(span), &sources, ty);
                    self.keep_precise_members(made);
                    made
                } else {
                    self.b.cx.constants.undefined(ty)
                }
            }
            ExprKind::Assemble(parts) => {
                let parts = self.values(parts);
                self.b.emit(Op::Construct, &parts, ty)
            }
            ExprKind::Apply(op, operands) => {
                let operands = self.values(operands);
                apply(self.at(span), op, &operands, ty)
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => self.choose(test, [then, otherwise], ty),
            ExprKind::Assign(..) | ExprKind::Update { .. } => self.assignment(expr).0,
            ExprKind::Sequence(first, second) => {
                self.value(first);
                self.value(second)
            }
            ExprKind::Call(call) => self.call(call, ty, span),
            _ => {
                let place = self.place(expr);
                self.at(span);
                self.read(&place)
            }
        }
    }

    /// The value of an assignment, and the place that it wrote. As in DXC, the right side is evaluated first.
    pub fn assignment(&mut self, expr: &Expr<'a>) -> (Value, Place) {
        let (target, source, update) = match expr.kind {
            ExprKind::Update {
                target,
                op,
                operand,
                gives_old,
            } => (target, operand, Some((op, gives_old))),
            ExprKind::Assign(target, source) => (target, source, None),
            _ => unreachable!("the expression is an assignment"),
        };
        if let ExprKind::Cast(whole) = target.kind {
            let (value, place) = (self.value(source), self.place(whole));
            if self.can_take_apart(self.b.ty(value), expr.span) {
                let scalars = cast::scalars(self.at(expr.span), value);
                self.write_leading(place.clone(), &mut scalars.into_iter().peekable());
            }
            return (value, place);
        }
        let (operand, place) = (self.copied_value(source), self.place(target));
        self.at(expr.span);
        let Some((op, gives_old)) = update else {
            return (self.write(&place, operand), place);
        };
        let (old, working) = (self.read(&place), self.b.ty(operand));
        let (ty, widened) = (self.b.ty(old), cast(&mut self.b, old, working));
        let result = apply(&mut self.b, Op::Binary(op), &[widened, operand], working);
        let result = cast(&mut self.b, result, ty);
        let new = self.write(&place, result);
        (if gives_old { old } else { new }, place)
    }

    /// A literal in a list keeps its 64 bits until it meets the element that it initializes.
    fn unnarrowed(&mut self, item: &Expr<'a>) -> Value {
        match (item.kind, item.ty.as_numeric()) {
            (ExprKind::Constant(bits), Some((Scalar::LiteralInt, _))) => {
                self.b.cx.constants.scalar(Scalar::I64, bits)
            }
            (ExprKind::Constant(bits), Some((Scalar::LiteralFloat, _))) => {
                self.b.cx.constants.scalar(Scalar::F64, bits)
            }
            _ => self.value(item),
        }
    }

    /// Whether a value of this type is small enough to be made an element at a time. If not, it is an error.
    pub fn can_take_apart(&mut self, ty: Ty, span: Span) -> bool {
        let is_allowed =
            ty.is_numeric() || limits::ELEMENTWISE.allows(self.b.cx.types.contents(ty).leaves);
        if !is_allowed {
            self.linker
                .diagnostics
                .push(limits::ELEMENTWISE.exceeded(span));
        }
        is_allowed
    }

    fn choose(&mut self, test: &Expr<'a>, sides: [&Expr<'a>; 2], ty: Ty) -> Value {
        let condition = self.value(test);
        let is_plain = |side: &&Expr| match side.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(id) => !self.linker.program.locals[id].is_written,
            _ => false,
        };
        if ty.is_scalar() && sides.iter().all(is_plain) {
            let [then, otherwise] = sides.map(|side| self.value(side));
            return self.at(test.span).select(condition, then, otherwise);
        }
        let has_value = ![Ty::VOID, Ty::STRING].contains(&ty);
        let (branch, arms) = self.at(test.span).open(
            Op::If(Hint::None),
            &[condition],
            &[ty][..has_value.into()],
            2,
        );
        for (arm, side) in arms.iter().zip(sides) {
            match has_value {
                true => self.fill(arm, Op::Exit(branch), |this| [this.value(side)]),
                false => self.fill(arm, Op::Exit(branch), |this| {
                    this.value(side);
                    []
                }),
            }
        }
        if has_value {
            self.b.function.insts[branch].result()
        } else {
            self.nothing()
        }
    }
}
