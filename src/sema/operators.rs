//! Unary, binary and conditional operators, and assignment.

use super::conversion::{common_scalar, common_shape};
use super::scopes::{Entity, Wanted};
use super::tree::{Expr, ExprKind, Leaves};
use super::{Checked, Checker, constant};
use crate::base::{Code, Diagnostic, Span};
use crate::ir::{Binary, Compare, Math, Op};
use crate::syntax::ast::{self, BinaryOp, UnaryOp};
use crate::target::{LanguageVersion, Target};
use crate::types::{Scalar, Shape, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Arithmetic,
    Shift,
    Bitwise,
    Equality,
    Order,
    Logical,
}

fn classify(op: BinaryOp) -> (Op, Class) {
    match op {
        BinaryOp::Add => (Op::Binary(Binary::Add), Class::Arithmetic),
        BinaryOp::Sub => (Op::Binary(Binary::Sub), Class::Arithmetic),
        BinaryOp::Mul => (Op::Binary(Binary::Mul), Class::Arithmetic),
        BinaryOp::Div => (Op::Binary(Binary::Div), Class::Arithmetic),
        BinaryOp::Rem => (Op::Binary(Binary::Rem), Class::Arithmetic),
        BinaryOp::Shl => (Op::Binary(Binary::Shl), Class::Shift),
        BinaryOp::Shr => (Op::Binary(Binary::Shr), Class::Shift),
        BinaryOp::BitAnd => (Op::Binary(Binary::And), Class::Bitwise),
        BinaryOp::BitOr => (Op::Binary(Binary::Or), Class::Bitwise),
        BinaryOp::BitXor => (Op::Binary(Binary::Xor), Class::Bitwise),
        BinaryOp::Eq => (Op::Compare(Compare::Eq), Class::Equality),
        BinaryOp::Ne => (Op::Compare(Compare::Ne), Class::Equality),
        BinaryOp::Lt => (Op::Compare(Compare::Lt), Class::Order),
        BinaryOp::Le => (Op::Compare(Compare::Le), Class::Order),
        BinaryOp::Gt => (Op::Compare(Compare::Gt), Class::Order),
        BinaryOp::Ge => (Op::Compare(Compare::Ge), Class::Order),
        BinaryOp::And => (Op::Binary(Binary::And), Class::Logical),
        BinaryOp::Or => (Op::Binary(Binary::Or), Class::Logical),
    }
}

/// The element type that an operator works in.
fn working_scalar(class: Class, left: Scalar, right: Scalar) -> Scalar {
    let scalar = match class {
        Class::Logical => Scalar::Bool,
        Class::Shift if left.is_literal() && !right.is_literal() => {
            Scalar::I32.integer(right != Scalar::U32)
        }
        Class::Shift => left,
        _ => common_scalar(left, right),
    };
    if scalar == Scalar::Bool && matches!(class, Class::Arithmetic | Class::Shift | Class::Order) {
        Scalar::I32
    } else {
        scalar
    }
}

impl<'a> Checker<'a, '_> {
    /// An operator's node. Scalar constants are folded at once, because literal types exist only while they are.
    fn apply(&self, op: Op, operands: &[&'a Expr<'a>], ty: Ty, span: Span) -> &'a Expr<'a> {
        let leaf = |operand: &&Expr| {
            if let ExprKind::Constant(bits) = operand.kind {
                Some((operand.ty.element(), bits))
            } else {
                None
            }
        };
        let leaves = || operands.iter().filter_map(leaf).collect::<Leaves>();
        let is_constant = operands.iter().all(|operand| leaf(operand).is_some());
        match is_constant
            .then(|| constant::apply(op, &leaves(), ty.element()))
            .flatten()
        {
            Some(bits) => self.value(ExprKind::Constant(bits), ty, span),
            None => self.value(
                ExprKind::Apply(op, self.bump.alloc_slice_copy(operands)),
                ty,
                span,
            ),
        }
    }

    fn operand_type(&mut self, operand: &Expr, spelling: &str, needs_integer: bool) -> Checked<Ty> {
        let needs = match self.as_number(operand.ty) {
            Some(ty) if needs_integer && ty.element().is_float() => "integers",
            Some(ty) => return Ok(ty),
            None => "numbers",
        };
        self.error(
            Code::InvalidOperand,
            operand.span,
            format!(
                "`{spelling}` takes {needs}, and this is `{}`",
                self.type_name(operand.ty)
            ),
        )
    }

    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        written: &ast::Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let operand = self.expression(written)?;
        if self.program.types.as_struct(operand.ty).is_some()
            && let Some(call) = self.overloaded_operator(op.spelling(), operand, &[], span)
        {
            return call;
        }
        let ty = self.operand_type(operand, op.spelling(), op == UnaryOp::Complement)?;
        let number = if ty.element() == Scalar::Bool {
            ty.with_element(Scalar::I32)
        } else {
            ty
        };
        let (math, ty) = match op {
            UnaryOp::Plus => {
                return Ok(self.bump.alloc(Expr {
                    assignable: false,
                    span,
                    ..*self.converted(operand, number)
                }));
            }
            UnaryOp::Negate => (Math::Neg, number),
            UnaryOp::Complement => (Math::Not, number),
            UnaryOp::Not => (Math::Not, ty.with_element(Scalar::Bool)),
            _ => {
                let step = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
                    BinaryOp::Add
                } else {
                    BinaryOp::Sub
                };
                self.require_assignable(operand, Some(written))?;
                let gives_old = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
                return self.update(
                    step,
                    operand,
                    self.constant(Scalar::LiteralInt, 1, span),
                    gives_old,
                    span,
                );
            }
        };
        let operand = self.converted(operand, ty);
        Ok(self.apply(Op::Math(math), &[operand], ty, span))
    }

    /// The shape that two operands meet in.
    fn meeting_shape(
        &mut self,
        left: &Expr,
        right: &Expr,
        shapes: (Shape, Shape),
        spelling: &str,
        span: Span,
    ) -> Checked<Shape> {
        common_shape(shapes.0, shapes.1).ok_or_else(|| {
            let (first, second) = (self.type_name(left.ty), self.type_name(right.ty));
            let message = format!("`{spelling}` cannot combine `{first}` and `{second}`");
            let diagnostic = Diagnostic::error(Code::InvalidOperand, span, message)
                .related(left.span, first)
                .related(right.span, second);
            self.report(if spelling == "*" {
                diagnostic.help("`*` is elementwise; the matrix product is `mul(a, b)`")
            } else {
                diagnostic
            })
        })
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        mut left: &'a Expr<'a>,
        mut right: &'a Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let ((ir_op, class), spelling) = (classify(op), op.spelling());
        if !left.ty.is_numeric() {
            if let Some(call) = self.overloaded_operator(spelling, left, &[right], span) {
                return call;
            }
            // Two values of one `enum class` compare, though they are not numbers.
            if let (Some(scalar), Op::Compare(_), true) =
                (self.constant_scalar(left.ty), ir_op, left.ty == right.ty)
            {
                (left, right) = (
                    self.converted(left, Ty::scalar(scalar)),
                    self.converted(right, Ty::scalar(scalar)),
                );
            }
        }
        let needs_integer = matches!(class, Class::Shift | Class::Bitwise);
        let (first, second) = (
            self.operand_type(left, spelling, needs_integer)?,
            self.operand_type(right, spelling, needs_integer)?,
        );
        if class == Class::Logical && self.is_at_least(LanguageVersion::V2021) {
            return self.short_circuit(op, left, right, span);
        }
        let shape =
            self.meeting_shape(left, right, (first.shape(), second.shape()), spelling, span)?;
        // Beside another type, DXC takes an enum for an `int` whatever its base. One of 64 bits keeps its width here.
        let element = |operand: &Expr, number: Ty| {
            let is_mixed_enum =
                !operand.ty.is_numeric() && left.ty != right.ty && class != Class::Shift;
            if is_mixed_enum && number.element().bits() <= 32 {
                Scalar::I32
            } else {
                number.element()
            }
        };
        let ty = Ty::numeric(
            working_scalar(class, element(left, first), element(right, second)),
            shape,
        );
        if op == BinaryOp::Rem && ty.element() == Scalar::F64 {
            return self.error(Code::InvalidOperand, span, "`%` takes no doubles");
        }
        // As in DXC, flags of one enum combine to that enum.
        let enumeration = Some(left.ty).filter(|&same| same == right.ty && !same.is_numeric());
        let (left, right) = (self.operand(left, ty), self.operand(right, ty));
        if matches!(ir_op, Op::Compare(_)) {
            return Ok(self.apply(ir_op, &[left, right], ty.with_element(Scalar::Bool), span));
        }
        Ok(self.converted(
            self.apply(ir_op, &[left, right], ty, span),
            enumeration
                .filter(|_| class != Class::Logical)
                .unwrap_or(ty),
        ))
    }

    /// Converts an operand to the type that an operator works in. Only a truncation is worth a warning.
    fn operand(&mut self, operand: &'a Expr<'a>, ty: Ty) -> &'a Expr<'a> {
        if operand.ty.is_numeric() && operand.ty.lanes() > ty.lanes() {
            self.warn_of_loss(operand, ty);
        }
        self.converted(operand, ty)
    }

    fn needs_scalar<T>(&mut self, operand: &Expr, spelling: &str, instead: &str) -> Checked<T> {
        let message = format!(
            "`{spelling}` needs a scalar in HLSL 2021, and this is `{}`",
            self.type_name(operand.ty)
        );
        let help = format!("write `{instead}`, which works on each element, or pass `-HV 2018`");
        self.fail(Diagnostic::error(Code::VectorCondition, operand.span, message).help(help))
    }

    fn short_circuit(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let is_and = op == BinaryOp::And;
        if let Some(wide) = [left, right]
            .into_iter()
            .find(|operand| operand.ty.is_numeric() && operand.ty.lanes() > 1)
        {
            return self.needs_scalar(
                wide,
                op.spelling(),
                if is_and { "and(a, b)" } else { "or(a, b)" },
            );
        }
        let (test, rest) = (
            self.converted(left, Ty::BOOL),
            self.converted(right, Ty::BOOL),
        );
        let decided = self.constant(Scalar::Bool, (!is_and).into(), span);
        Ok(if is_and {
            self.choose(test, rest, decided, span)
        } else {
            self.choose(test, decided, rest, span)
        })
    }

    fn choose(
        &self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        match test.kind {
            ExprKind::Constant(truth) => self.bump.alloc(Expr {
                assignable: false,
                ..*if truth != 0 { then } else { otherwise }
            }),
            _ => self.value(
                ExprKind::Choose {
                    test,
                    then,
                    otherwise,
                },
                then.ty,
                span,
            ),
        }
    }

    pub(super) fn conditional(
        &mut self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let (test_shape, is_lazy) = (
            self.operand_type(test, "?:", false)?.shape(),
            self.is_at_least(LanguageVersion::V2021),
        );
        if is_lazy && test_shape.count() > 1 {
            return self.needs_scalar(test, "?:", "select(condition, a, b)");
        }
        let sides = self
            .as_number(then.ty)
            .zip(self.as_number(otherwise.ty))
            .filter(|_| then.ty.is_numeric() || then.ty != otherwise.ty);
        let Some((first, second)) = sides else {
            let ty = if self.conversion_cost(otherwise.ty, then.ty).is_some() {
                then.ty
            } else {
                otherwise.ty
            };
            let (test, then, otherwise) = (
                self.condition(test)?,
                self.coerce(then, ty)?,
                self.coerce(otherwise, ty)?,
            );
            return Ok(self.choose(test, then, otherwise, span));
        };
        let shape =
            self.meeting_shape(then, otherwise, (first.shape(), second.shape()), "?:", span)?;
        let shape = self.meeting_shape(then, test, (shape, test_shape), "?:", span)?;
        let ty = Ty::numeric(common_scalar(first.element(), second.element()), shape);
        let test = self.operand(
            test,
            if is_lazy {
                Ty::BOOL
            } else {
                ty.with_element(Scalar::Bool)
            },
        );
        let (then, otherwise) = (self.operand(then, ty), self.operand(otherwise, ty));
        Ok(
            if is_lazy
                && self.options.target == Target::Spirv
                && (then.may_have_effects() || otherwise.may_have_effects())
            {
                // DXC translates both sides even if the test is constant, and a call may set a counter's binding aside.
                self.value(
                    ExprKind::Choose {
                        test,
                        then,
                        otherwise,
                    },
                    ty,
                    span,
                )
            } else if is_lazy {
                self.choose(test, then, otherwise, span)
            } else {
                self.apply(Op::Select, &[test, then, otherwise], ty, span)
            },
        )
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        written: &ast::Expr<'a>,
        value: &ast::Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        if let Some((meaning, segment)) = self
            .named(written)?
            .filter(|(meaning, _)| meaning.is_type())
        {
            let name = self
                .meaning_as_type(meaning, segment)
                .map(|qualified| self.type_name(qualified.ty))?;
            self.body.lacks_name = true;
            return self.error(
                Code::NotAValue,
                written.span,
                format!("expected a variable's name after `{name}`"),
            );
        }
        let (target, value) = (self.expression(written), self.expression(value));
        let (target, value) = (target?, value?);
        if let (Some(op), false) = (op, target.ty.is_numeric())
            && let Some(call) =
                self.overloaded_operator(&format!("{}=", op.spelling()), target, &[value], span)
        {
            return call;
        }
        if let (None, ExprKind::Cast(whole)) = (op, target.kind)
            && self.is_leading_part(target.ty, whole.ty)
        {
            self.require_assignable(whole, Some(written))?;
            self.body.effects += 1;
            let value = self.coerce(value, target.ty)?;
            return Ok(self.value(ExprKind::Assign(target, value), target.ty, span));
        }
        self.require_assignable(target, Some(written))?;
        match op {
            Some(op) => self.update(op, target, value, false, span),
            None => {
                self.body.effects += 1;
                let value = self.with_coherence(
                    value,
                    !target.ty.is_numeric() && self.is_coherent_place(target),
                );
                let value = self.coerce(value, target.ty)?;
                Ok(self.place(ExprKind::Assign(target, value), target.ty, span, true))
            }
        }
    }

    /// Whether a cast of an aggregate to `part` only names its first scalars, so that they can be assigned to.
    fn is_leading_part(&self, part: Ty, whole: Ty) -> bool {
        let contents = self.program.types.contents(whole);
        !whole.is_numeric()
            && self.is_storable(whole)
            && !contents.has_bit_fields
            && self.leaf_types(whole).starts_with(&self.leaf_types(part))
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        gives_old: bool,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let (Op::Binary(binary), class) = classify(op) else {
            unreachable!("a comparison has no assigning form")
        };
        let needs_integer = class != Class::Arithmetic;
        let (first, second) = (
            self.operand_type(target, op.spelling(), needs_integer)?,
            self.operand_type(value, op.spelling(), needs_integer)?,
        );
        if first.element() == Scalar::Bool && class != Class::Bitwise {
            let message = format!("a `bool` cannot be updated with `{}`", op.spelling());
            return self.fail(
                Diagnostic::error(Code::InvalidOperand, span, message)
                    .help("use `|=`, `&=` or `^=`"),
            );
        }
        let ty = first.with_element(working_scalar(class, first.element(), second.element()));
        let operand = if class == Class::Shift {
            self.converted(value, second.with_element(ty.element()))
        } else {
            value
        };
        let operand = self.coerce(operand, ty)?;
        self.body.effects += 1;
        Ok(self.place(
            ExprKind::Update {
                target,
                op: binary,
                operand,
                gives_old,
            },
            target.ty,
            span,
            !gives_old,
        ))
    }

    pub(super) fn note_write(&mut self, target: &'a Expr<'a>) {
        if let Some(&Expr {
            kind: ExprKind::Local(id),
            ..
        }) = target.outwards().last().filter(|_| target.assignable)
        {
            self.program.locals[id].is_written = true;
        }
    }

    pub(super) fn require_assignable(
        &mut self,
        target: &'a Expr<'a>,
        written: Option<&ast::Expr<'a>>,
    ) -> Checked<()> {
        if target.assignable {
            self.note_write(target);
            return Ok(());
        }
        let root = written
            .and_then(|written| root_name(written))
            .and_then(|name| Some((name, self.scopes.lookup(name, Wanted::Anything)?)));
        let subject = root.map_or("this".into(), |(name, _)| {
            format!("`{}`", &self.symbols[name])
        });
        let reason = target.outwards().find_map(|part| match part.kind {
            ExprKind::Swizzle(whole, _) if whole.assignable => {
                Some("the swizzle names an element twice".into())
            }
            ExprKind::Contents(_) => {
                Some("it is in a constant buffer, which only the application writes".into())
            }
            ExprKind::Index(whole, _) if self.program.types.as_object(whole.ty).is_some() => {
                Some("the points of a patch are read-only".into())
            }
            ExprKind::Index(whole, _) | ExprKind::Texel { image: whole, .. } => {
                let name = self.program.types.as_resource(whole.ty)?.name();
                Some(format!(
                    "a `{name}` is read-only; `RW{name}` can be written"
                ))
            }
            ExprKind::This => Some("the method is `const`".into()),
            _ => None,
        });
        let is_variable =
            root.is_some_and(|(_, declared)| !matches!(declared.entity, Entity::Functions(_)));
        let reason: String = reason.unwrap_or(
            if is_variable {
                "it is `const`"
            } else {
                "it is a value, not a variable"
            }
            .into(),
        );
        let diagnostic = Diagnostic::error(
            Code::NotAssignable,
            target.span,
            format!("cannot assign to {subject}"),
        )
        .label(reason);
        self.fail(match root {
            Some((_, declared)) => diagnostic.related(declared.span, "declared here"),
            None => diagnostic,
        })
    }
}

/// The variable that an expression names a part of.
fn root_name(expr: &ast::Expr) -> Option<crate::base::Symbol> {
    match expr.kind {
        ast::ExprKind::Name(name) => Some(name),
        ast::ExprKind::Paren(whole)
        | ast::ExprKind::Index(whole, _)
        | ast::ExprKind::Member(whole, _) => root_name(whole),
        _ => None,
    }
}
