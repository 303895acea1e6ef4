//! Lowers an expression to its value.
//!
//! The checker has made every conversion a node of its own, so operands already have the types that
//! their operators need. An expression that names memory, such as `a[i].x`, is first lowered to an
//! [`AccessPath`], which is then read.

use super::access_paths::AccessPath;
use super::cast;
use super::function_lowerer::{FunctionLowerer, IF_ARMS, NO_RESULTS};
use crate::base::Span;
use crate::ir::{Args, Binary, Builder, Flags, Hint, Op, Value, eval};
use crate::sema::tree::{Expr, ExprKind};
use crate::target::LanguageVersion;
use crate::types::{Coherence, Scalar, Ty};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn value(&mut self, expr: &Expr<'a>) -> Value {
        let ty = self.ir_type(expr.ty);
        let span = expr.span;
        match expr.kind {
            ExprKind::Constant(bits) => self.constant(bits, expr.ty, ty),
            // The IR has no strings. What needs the text, such as `printf`, reads it from the tree.
            ExprKind::Text(_) => self.void(),
            ExprKind::HeapEntry { index, coherence } => self.heap_entry(index, coherence, ty, span),
            ExprKind::Cast(source) => self.cast_expression(source, ty, span),
            ExprKind::Construct([]) if let Some(object) = self.new_object(expr.ty, span) => object,
            ExprKind::Construct(items) => self.constructor(items, ty, span),
            ExprKind::Assemble(parts) => {
                let parts = self.values(parts);
                self.b.emit(Op::Construct, &parts, ty)
            }
            ExprKind::Apply(op, operands) => {
                let operands = self.values(operands);
                apply_operator(self.at(span), op, &operands, ty)
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => self.conditional(test, then, otherwise, ty),
            ExprKind::Assign(..) | ExprKind::Update { .. } => self.assignment(expr).0,
            ExprKind::Sequence(first, second) => {
                self.value(first);
                self.value(second)
            }
            ExprKind::Call(call) => self.call(call, ty, span),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This
            | ExprKind::Field(..)
            | ExprKind::BitField { .. }
            | ExprKind::Index(..)
            | ExprKind::Contents(_)
            | ExprKind::Texel { .. }
            | ExprKind::Swizzle(..) => {
                let path = self.access_path(expr);
                self.set_location(span);
                self.read(&path)
            }
        }
    }

    fn values(&mut self, exprs: &[&Expr<'a>]) -> Args {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// A scalar constant of the IR type `ty`. `bits` encodes it in the checker's type, which for a
    /// literal has 64 bits.
    fn constant(&mut self, mut bits: u64, checked_type: Ty, ty: Ty) -> Value {
        if let Some((scalar, _)) = checked_type.as_numeric()
            && scalar.is_literal()
            && let Some(narrowed) = eval::scalar(Op::Convert, scalar, ty.element(), &[bits])
        {
            bits = narrowed;
        }
        self.b.cx.constants.scalar(ty.element(), bits)
    }

    /// `ResourceDescriptorHeap[index]` or `SamplerDescriptorHeap[index]`, as a resource of type
    /// `ty`.
    fn heap_entry(&mut self, index: &Expr<'a>, coherence: Coherence, ty: Ty, span: Span) -> Value {
        // An entry that was never given a resource type is not used.
        let Some(resource) = self.b.cx.types.as_resource(ty) else {
            return self.b.cx.constants.zero(ty);
        };
        let index = self.value(index);

        // The heap keeps its binding even if this use turns out to be dead.
        if resource.is_sampler() {
            self.b.cx.reservations.sampler_heap = true;
        } else {
            self.b.cx.reservations.resource_heap = true;
        }
        let flags = Flags::of_coherence(coherence);
        self.b.flags.insert(flags);
        let entry = self.at(span).emit(Op::HeapResource, &[index], ty);
        self.b.flags.remove(flags);
        entry
    }

    fn cast_expression(&mut self, source: &Expr<'a>, ty: Ty, span: Span) -> Value {
        let value = self.value(source);
        if ty == Ty::VOID {
            return self.void();
        }
        // `(Huge)0` is one constant, so the size of its type does not matter.
        let is_zero_fill = source.ty.is_scalar() && self.b.cx.constants.is_zero(value);
        if !is_zero_fill && !self.check_elementwise_limit(ty, span) {
            return self.undefined(ty);
        }

        self.set_location(span);
        // Before HLSL 202x, a cast between one number and a struct of bit-fields moves the whole
        // integer that holds them. The two functions agree on every other cast.
        let result = if self.module.options.version < LanguageVersion::V202x {
            cast::cast_by_units(&mut self.b, value, ty)
        } else {
            cast::cast(&mut self.b, value, ty)
        };
        self.mark_precise_members(result);
        result
    }

    /// A constructor such as `float4(v, 1)`, or an initializer list.
    fn constructor(&mut self, items: &[&Expr<'a>], ty: Ty, span: Span) -> Value {
        let sources: Args = items
            .iter()
            .map(|item| self.constructor_item(item))
            .collect();
        if !self.check_elementwise_limit(ty, span) {
            return self.undefined(ty);
        }
        let result = cast::construct(self.at(span), &sources, ty);
        self.mark_precise_members(result);
        result
    }

    /// A literal in a list keeps its 64 bits until it meets the element that it initializes.
    fn constructor_item(&mut self, item: &Expr<'a>) -> Value {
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

    /// A `?:` that evaluates only the chosen side. HLSL 2021's `&&` and `||` are this too.
    fn conditional(
        &mut self,
        test: &Expr<'a>,
        then: &Expr<'a>,
        otherwise: &Expr<'a>,
        ty: Ty,
    ) -> Value {
        let condition = self.value(test);
        if ty.is_scalar() && self.needs_no_code(then) && self.needs_no_code(otherwise) {
            let when_true = self.value(then);
            let when_false = self.value(otherwise);
            return self.at(test.span).select(condition, when_true, when_false);
        }

        self.set_location(test.span);
        // These types have no value in the IR, so the `if` has no result and its arms carry none.
        if ty == Ty::VOID || ty == Ty::STRING {
            let (branch, arms) = self
                .b
                .open(Op::If(Hint::None), &[condition], NO_RESULTS, IF_ARMS);
            for (arm, side) in arms.iter().zip([then, otherwise]) {
                self.fill_block(arm, Op::Exit(branch), |this| {
                    this.value(side);
                    []
                });
            }
            return self.void();
        }
        let (branch, arms) = self
            .b
            .open(Op::If(Hint::None), &[condition], &[ty], IF_ARMS);
        for (arm, side) in arms.iter().zip([then, otherwise]) {
            self.fill_block(arm, Op::Exit(branch), |this| [this.value(side)]);
        }
        self.b.function.insts[branch].result()
    }

    /// Whether an expression is a constant, or a local that never changes.
    fn needs_no_code(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(id) => !self.module.program.locals[id].is_written,
            _ => false,
        }
    }

    /// Lowers `=`, `+=`, `++` and their kin. Returns the expression's value and the path that it
    /// wrote to. As in DXC, the right side is evaluated before the left.
    pub fn assignment(&mut self, expr: &Expr<'a>) -> (Value, AccessPath) {
        let (ExprKind::Assign(target, operand)
        | ExprKind::Update {
            target, operand, ..
        }) = expr.kind
        else {
            unreachable!("the expression is an assignment");
        };
        if let ExprKind::Cast(whole) = target.kind {
            return self.assignment_through_cast(whole, operand, expr.span);
        }

        let operand = self.copied_value(operand);
        let path = self.access_path(target);
        self.set_location(expr.span);
        let ExprKind::Update { op, gives_old, .. } = expr.kind else {
            return (self.write(&path, operand), path);
        };

        // The operation is done in the operand's type, and its result is converted back.
        let old = self.read(&path);
        let target_type = self.b.ty(old);
        let operand_type = self.b.ty(operand);
        let left = cast::cast(&mut self.b, old, operand_type);
        let result = apply_operator(&mut self.b, Op::Binary(op), &[left, operand], operand_type);
        let result = cast::cast(&mut self.b, result, target_type);
        let new = self.write(&path, result);
        (if gives_old { old } else { new }, path)
    }

    /// `(Smaller)whole = source` overwrites the leading scalars of `whole`.
    fn assignment_through_cast(
        &mut self,
        whole: &Expr<'a>,
        source: &Expr<'a>,
        span: Span,
    ) -> (Value, AccessPath) {
        let value = self.value(source);
        let path = self.access_path(whole);
        if self.check_elementwise_limit(self.b.ty(value), span) {
            let scalars = cast::scalars(self.at(span), value);
            self.write_leading_scalars(path.clone(), &mut scalars.iter());
        }
        (value, path)
    }
}

/// Applies a unary, a binary or a ternary operator to operands that have the result's shape.
fn apply_operator(b: &mut Builder, op: Op, operands: &[Value], ty: Ty) -> Value {
    row_by_row(b, operands, ty, |b, operands, ty| match op {
        // In HLSL a shift uses only the low bits of its count.
        Op::Binary(shift @ (Binary::Shl | Binary::Shr)) => {
            let mask = b.int(ty, i64::from(ty.element().precision()) - 1);
            let count = b.binary(Binary::And, operands[1], mask);
            b.binary(shift, operands[0], count)
        }
        _ => b.emit(op, operands, ty),
    })
}

/// Applies an elementwise `operation` to `args`, giving a `ty`. The IR's elementwise ops take no
/// matrices, so for a matrix the operation is applied to each row.
pub fn row_by_row(
    b: &mut Builder,
    args: &[Value],
    ty: Ty,
    operation: impl Fn(&mut Builder, &[Value], Ty) -> Value,
) -> Value {
    if !ty.is_matrix() {
        return operation(b, args, ty);
    }
    cast::build_composite(b, ty, |b, row, row_type| {
        let mut row_args = Args::new();
        for &arg in args {
            let is_matrix = b.ty(arg).is_matrix();
            row_args.push(if is_matrix { b.extract(arg, row) } else { arg });
        }
        operation(b, &row_args, row_type)
    })
}
