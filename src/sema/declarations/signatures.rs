//! Checks the signature of a function: its name, its result, its parameters and its attributes.
//!
//! A signature is always produced. A type that has an error becomes the error type, so that the
//! function's body can still be checked.

use smallvec::SmallVec;

use super::DeclChecker;
use super::rules::DeclarationKind;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::{Attribute, Sites};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::model::{GLOBAL_SCOPE, QualifiedType};
use crate::sema::tree::{Attributes, Direction, Expr, ExprKind, Function, Param};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::Ty;

/// The operators that the parser accepts as function names, and that HLSL does not let a struct
/// overload.
const FORBIDDEN_OPERATORS: [&str; 3] = ["operator=", "operator++", "operator--"];

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks all of a function but its body. The function is not entered in the model.
    pub fn check_function_signature(
        &mut self,
        written: &ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Function<'a> {
        let name = written.name.ident;
        let modifiers = written.result.modifiers;

        self.validate_specifiers(written.result, DeclarationKind::Function);
        let result = self
            .resolve_signature_type(written.result, written.result_dimensions)
            .unwrap_or(Ty::ERROR.into());
        let attributes = self.check_attributes(attributes, Sites::FUNCTION);
        let annotations = self.check_annotations(written.annotations);
        let params = self.check_function_params(written.params);

        self.validate_shared_params(params, modifiers, attributes);

        let owner = self.cx.enclosing_struct();
        if is_operator_name(&self.cx.symbols[name.name]) {
            self.validate_operator_overload(name, owner);
        }

        let is_static = modifiers.contains(Modifiers::STATIC);
        Function {
            name,
            params,
            result: result.ty,
            specifiers: self.make_specifiers(annotations.semantic, modifiers, result, attributes),
            this: if is_static { None } else { owner },
            is_method: owner.is_some(),
            is_const: written.is_const,
            returns_const: result.is_const,
            returns_reference: result.is_reference,
            is_free: owner.is_none() && !self.cx.in_template_instance(),
            is_in_namespace: self.cx.position.scope != GLOBAL_SCOPE,
            namespaces: self.cx.bump.alloc_slice_copy(&self.cx.namespace_names()),
            definition: None,
        }
    }

    /// Whether a parameter's type, as it is written, depends on a template's parameters.
    pub fn has_dependent_type(&mut self, param: &ast::Param<'a>) -> bool {
        let dimensions = param.declarator.dimensions;
        // The check is tentative because the signature has reported any error already.
        let (_, is_dependent) = self.tracking_dependence(|this| {
            this.tentatively(|this| this.resolve_signature_type(param.ty, dimensions))
        });
        is_dependent
    }

    /// Resolves the type of a parameter or a result, with its array dimensions. As in C++, a struct
    /// is not instantiated for it until the function is called or defined.
    fn resolve_signature_type(
        &mut self,
        written: &ast::Type<'a>,
        dimensions: &[ast::Dimension<'a>],
    ) -> CheckResult<QualifiedType> {
        let element = self.resolve_type_lazily(written)?;
        self.apply_dimensions(element, dimensions)
    }

    /// Reports a `groupshared` parameter of a function that is `export` or `[noinline]`. DXC can
    /// pass such a parameter only by inlining the function.
    fn validate_shared_params(
        &mut self,
        params: &[Param],
        modifiers: Modifiers,
        given: Attributes,
    ) {
        let keyword = if modifiers.contains(Modifiers::EXPORT) {
            "export"
        } else if given.has(Attribute::NoInline) {
            "[noinline]"
        } else {
            return;
        };
        if let Some(param) = params.iter().find(|param| param.is_shared()) {
            let message = format!("a function with `{keyword}` cannot take groupshared memory");
            let error = Diagnostic::error(Code::InvalidModifier, param.span, message);
            self.cx.report(error);
        }
    }

    /// Reports an operator that cannot be overloaded. `owner` is the struct that declares it.
    fn validate_operator_overload(&mut self, name: Ident, owner: Option<Ty>) {
        if self
            .cx
            .require_2021("overloaded operators", name.span)
            .is_err()
        {
            return;
        }

        let spelling = &self.cx.symbols[name.name];
        let message = if owner.is_none() {
            format!("`{spelling}` can be overloaded only as a member of a struct")
        } else if FORBIDDEN_OPERATORS.contains(&spelling) {
            format!("`{spelling}` cannot be overloaded")
        } else {
            return;
        };
        self.cx.report(Diagnostic::error(
            Code::InvalidDeclaration,
            name.span,
            message,
        ));
    }

    fn check_function_params(&mut self, written: &[&ast::Param<'a>]) -> &'a [Param<'a>] {
        // A call in `__decltype` may have the signature of another template checked meanwhile.
        let outer_scope = self.body.signature_scope.replace(self.cx.position.scope);
        let outer_params = std::mem::take(&mut self.body.signature_params);
        let mut params: SmallVec<[Param; 8]> = SmallVec::new();
        for written in written {
            let param = self.check_function_param(written);
            if let Some(name) = written.declarator.name {
                self.body.signature_params.push((name.ident, param.ty));
            }
            params.push(param);
        }
        self.body.signature_scope = outer_scope;
        self.body.signature_params = outer_params;

        // As in C, `f(void)` has no parameters.
        if let [only] = &params[..]
            && only.name.is_none()
            && only.ty == Ty::VOID
        {
            params.clear();
        }

        for param in &params {
            self.validate_param_direction(param);
        }
        self.cx.bump.alloc_slice_copy(&params)
    }

    fn check_function_param(&mut self, written: &ast::Param<'a>) -> Param<'a> {
        let declarator = &written.declarator;
        let modifiers = written.ty.modifiers;

        self.validate_specifiers(written.ty, DeclarationKind::Parameter);
        let qualified = self
            .resolve_signature_type(written.ty, declarator.dimensions)
            .unwrap_or(Ty::ERROR.into());
        let attributes = self.check_attributes(written.attributes, Sites::PARAMETER);
        let semantic = self.check_annotations(declarator.annotations).semantic;
        let default = match declarator.init {
            Some(init) => {
                // An instance's signature is checked once, perhaps first inside `sizeof`. A later
                // call evaluates the default all the same.
                let was_unevaluated = std::mem::take(&mut self.body.is_unevaluated);
                let default = self.check_param_default(init, qualified.ty);
                self.body.is_unevaluated = was_unevaluated;
                default
            }
            None => None,
        };

        let (name, span) = match declarator.name {
            Some(path) => (Some(path.ident.name), path.ident.span),
            None => (None, written.ty.span),
        };
        Param {
            name,
            ty: qualified.ty,
            direction: param_direction(modifiers),
            is_const: qualified.is_const,
            default,
            specifiers: self.make_specifiers(semantic, modifiers, qualified, attributes),
            span,
        }
    }

    /// Checks the default argument of a parameter of type `ty`.
    fn check_param_default(&mut self, written: &ast::Expr<'a>, ty: Ty) -> Option<&'a Expr<'a>> {
        self.instantiate_struct(ty, written.span).ok()?;

        // In a template's instance, a default that does not suit the type is not an error. The
        // parameter then has no default.
        if self.cx.in_template_instance() {
            return self
                .tentatively(|this| this.expressions().check_initializer(written, ty))
                .ok();
        }

        match self.expressions().check_initializer(written, ty) {
            Ok(value) => Some(value),
            // A placeholder keeps the calls that leave the argument out from being errors too.
            Err(_) => Some(self.cx.rvalue(ExprKind::Text(""), ty, written.span)),
        }
    }
}

/// Whether a function's name is an operator's, such as `operator+`, and not an identifier such as
/// `operator_add`.
fn is_operator_name(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("operator") else {
        return false;
    };
    rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_')
}

/// Returns the direction that a parameter's keywords give it. A `groupshared` parameter refers to
/// its argument, so it counts as `inout`.
fn param_direction(modifiers: Modifiers) -> Direction {
    if modifiers.contains(Modifiers::GROUPSHARED) || modifiers.contains(Modifiers::INOUT) {
        Direction::InOut
    } else if modifiers.contains(Modifiers::OUT) {
        Direction::Out
    } else {
        Direction::In
    }
}
