//! Finds the type that `__decltype(operand)` stands for, by C++'s rules.
//!
//! ```text
//! static const int k = 1;
//! int a[2];
//! __decltype(k)        const int     a name or a field gives the type that it is declared with
//! __decltype(k + 1)    int           a value gives its type
//! __decltype(a[0])     int &         any other lvalue gives a reference to its type
//! ```
//!
//! HLSL has no syntax for a reference, and a variable of such a type is a copy. But a reference is
//! a template argument of its own, so that `Trait<__decltype(a[0])>` is not `Trait<int>`.

use super::ExprChecker;
use super::names::without_parentheses;
use crate::base::Span;
use crate::sema::context::CheckResult;
use crate::sema::model::{DeclaredName, Entity, LookupFilter, Overload, QualifiedType};
use crate::sema::names::Resolution;
use crate::sema::tree::{Call, Callee, Expr, ExprKind, FunctionId};
use crate::syntax::ast::{self, Ident, Path, UnaryOp};
use crate::target::LanguageVersion;
use crate::types::Ty;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the type of `__decltype(operand)`.
    pub fn check_decltype(&mut self, operand: &ast::Expr<'a>) -> CheckResult<QualifiedType> {
        if self.body.signature_scope != Some(self.cx.position.scope) {
            return self.unevaluated(|this| this.operand_type(operand));
        }

        // In a signature, the operand may name the parameters before it.
        let outer = self.cx.open_block();
        for &(ident, ty) in &self.body.signature_params {
            let stand_in = self.cx.rvalue(ExprKind::Construct(&[]), ty, ident.span);
            let declared = DeclaredName {
                entity: Entity::Alias(stand_in),
                span: ident.span,
            };
            self.cx.bind_name(ident.name, declared);
        }
        let result = self.unevaluated(|this| this.operand_type(operand));
        self.cx.close_block(outer);
        result
    }

    fn operand_type(&mut self, operand: &ast::Expr<'a>) -> CheckResult<QualifiedType> {
        if let Some((resolution, name)) = self.resolve_if_name(operand)? {
            let mut declared = self.declared_type(resolution, name.ident)?;
            if let ast::ExprKind::Paren(_) = operand.kind {
                declared.is_reference |= self.is_variable(resolution, name.ident);
            }
            return Ok(declared);
        }
        if let ast::ExprKind::Member(object, name) = operand.kind {
            return self.member_type(object, name, operand);
        }
        let value = self.check_expression(operand)?;
        Ok(self.type_by_value_category(without_parentheses(operand), value))
    }

    /// Returns the type of `operand`, which is `object.name`.
    fn member_type(
        &mut self,
        object: &ast::Expr<'a>,
        name: &Path<'a>,
        operand: &ast::Expr<'a>,
    ) -> CheckResult<QualifiedType> {
        let object = self.check_expression(object)?;
        let object = self.cx.deref_constant_buffer(object);
        if self.types().as_struct(object.ty).is_none() {
            let value = self.check_member_access(object, name, operand.span)?;
            return Ok(self.type_by_value_category(operand, value));
        }

        match self.resolve_struct_member(object.ty, name)? {
            Entity::Member(member) => Ok(QualifiedType {
                is_const: member.is_const,
                ..self.access_field(object, member, operand.span)?.ty.into()
            }),
            // Unlike in C++, a static member that is named through an object gives a reference.
            entity => {
                let resolution = Resolution::Declared(entity);
                Ok(QualifiedType {
                    is_reference: self.is_variable(resolution, name.ident),
                    ..self.declared_type(resolution, name.ident)?
                })
            }
        }
    }

    /// Returns the type that the variable, constant or function named `ident` is declared with.
    fn declared_type(
        &mut self,
        resolution: Resolution<'a>,
        ident: Ident,
    ) -> CheckResult<QualifiedType> {
        if let Resolution::Declared(Entity::Functions(set)) = resolution
            && let [Overload::Function(id)] = self.cx.model.scopes.overloads[set].all[..]
            && self.cx.model.program.functions[id].this.is_none()
        {
            return Ok(self.function_type(id, ident.span).into());
        }

        let value = self.resolution_as_value(resolution, ident)?;
        let mut declared = QualifiedType::from(value.ty.concrete());
        match resolution {
            Resolution::Declared(Entity::Local(id)) => {
                declared.is_const = !value.assignable;
                declared.is_reference = self.body.out_params.contains(&id);
            }
            Resolution::Declared(Entity::Member(member)) => declared.is_const = member.is_const,
            // A uniform is `const`, unless it is a resource.
            _ => {
                declared.is_const = !value.assignable
                    && self.is_variable(resolution, ident)
                    && !self.types().contents(value.ty).has_resources;
            }
        }
        Ok(declared)
    }

    /// Whether `ident`, which has been resolved, names a variable or a field. An enumerator and a
    /// template's parameter are only values.
    fn is_variable(&self, resolution: Resolution<'a>, ident: Ident) -> bool {
        let Resolution::Declared(entity) = resolution else {
            return false;
        };
        let value = match entity {
            Entity::Local(_) | Entity::Global(_) | Entity::Member(_) => return true,
            Entity::Alias(value) if !matches!(value.kind, ExprKind::Construct([])) => value,
            _ => return false,
        };

        let scopes = &self.cx.model.scopes;
        let declares_it = |scope| {
            let found = scopes.declared_in(scope, ident.name, LookupFilter::Anything);
            found.is_some_and(|found| found.entity.agrees_with(entity))
        };
        let enum_scope = self.cx.model.enum_scopes.get(&value.ty);
        let is_enumerator = enum_scope.is_some_and(|&scope| declares_it(scope));
        let is_parameter = scopes
            .ancestors(self.cx.position.scope)
            .any(|scope| scopes[scope].binds_parameters && declares_it(scope));
        !is_enumerator && !is_parameter
    }

    /// Returns the type of `value`, as a reference if DXC takes the `written` expression for an
    /// lvalue.
    fn type_by_value_category(&self, written: &ast::Expr, value: &'a Expr<'a>) -> QualifiedType {
        let mut qualified = QualifiedType::from(value.ty.concrete());
        if let ExprKind::Call(&Call {
            callee: Callee::Function(id),
            ..
        }) = value.kind
        {
            let function = &self.cx.model.program.functions[id];
            qualified.is_reference = function.returns_reference;
            // A scalar that is returned by value loses its `const`.
            let is_scalar = self.cx.model.underlying_scalar(value.ty).is_some();
            qualified.is_const = function.returns_const && (qualified.is_reference || !is_scalar);
            return qualified;
        }

        let is_read_only_variable = !value.assignable && is_part_of_variable(value);
        qualified.is_reference = match written.kind {
            ast::ExprKind::This | ast::ExprKind::Index(..) => true,
            ast::ExprKind::Member(..) => is_part_of_variable(value) && !repeats_a_lane(value),
            // Unlike in C++, a plain assignment gives a value.
            ast::ExprKind::Assign(operator, ..) => operator.is_some(),
            ast::ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PreDecrement, _) => true,
            ast::ExprKind::Conditional(_)
                if let ExprKind::Choose {
                    then, otherwise, ..
                } = value.kind =>
            {
                self.cx.is_at_least(LanguageVersion::V202x)
                    && value.ty.is_scalar()
                    && then.assignable
                    && otherwise.assignable
            }
            _ => false,
        };
        qualified.is_const = qualified.is_reference && is_read_only_variable;
        qualified
    }

    /// Returns the type of function `id`. It is a struct that is never defined, since all that a
    /// shader can do with it is to pass it to a template.
    fn function_type(&mut self, id: FunctionId, span: Span) -> Ty {
        let model = &mut self.cx.model;
        let function = model.program.functions[id];
        let params: Vec<Ty> = function.params.iter().map(|param| param.ty).collect();
        let key = (function.result, params);
        if let Some(&ty) = model.templates.function_types.get(&key) {
            return ty;
        }

        let param_names: Vec<String> = key.1.iter().map(|&ty| model.type_name(ty)).collect();
        let result_name = model.type_name(function.result);
        let name = format!("{result_name} ({})", param_names.join(", "));
        let (_, ty) = model.program.types.declare_struct(name, span);
        model.templates.function_types.insert(key, ty);
        ty
    }
}

/// Whether an expression is a variable or a part of one. A `const` scalar has become its value.
fn is_part_of_variable<'a>(expr: &'a Expr<'a>) -> bool {
    expr.outwards().any(|part| {
        matches!(
            part.kind,
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Constant(_)
        )
    })
}

/// Whether an expression is a swizzle such as `v.xx`, which is only a value.
fn repeats_a_lane(expr: &Expr) -> bool {
    let ExprKind::Swizzle(_, lanes) = expr.kind else {
        return false;
    };
    (1..lanes.len()).any(|position| lanes[..position].contains(&lanes[position]))
}
