//! Checks the arguments that are written after a template's name, as in `Row<float, N + 1>`.
//!
//! An argument is a type, a constant integer or a template. The parser cannot tell which of them a
//! name is, so that is decided here. `binding` then checks the arguments against the parameters.

use crate::base::{Diagnostic, Span, Warning};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::expressions::TypeOrValue;
use crate::sema::model::{
    InstanceKey, LookupFilter, QualifiedType, TemplateArgument, TemplateId, TemplateName,
};
use crate::syntax::ast::{self, BinaryOp, Ident, TemplateArg, TemplateParam, TemplateParamKind};
use crate::types::Coherence;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks a template argument that is a type or a constant integer.
    pub fn resolve_template_argument(
        &mut self,
        written: TemplateArg<'a>,
    ) -> CheckResult<TemplateArgument> {
        match written {
            TemplateArg::Type(ty) => {
                let qualified = self.resolve_type_lazily(ty)?;
                self.make_type_argument(qualified, ty.span)
            }
            TemplateArg::Expr(expr) => self.resolve_expression_argument(expr),
        }
    }

    /// Checks a template argument that was parsed as an expression.
    fn resolve_expression_argument(
        &mut self,
        expr: &ast::Expr<'a>,
    ) -> CheckResult<TemplateArgument> {
        let (checked, is_dependent) =
            self.tracking_dependence(|this| this.expressions().check_type_or_value(expr));
        let value = match checked? {
            TypeOrValue::Type(qualified) => return self.make_type_argument(qualified, expr.span),
            TypeOrValue::Value(value) => value,
        };

        // To DXC, no part of an array, a vector or a struct is a constant.
        if is_dependent && self.cx.is_substituting() && has_subscript(expr) {
            let what = "a subscript as a template argument";
            self.cx.refuse_in_substitution(expr.span, what)?;
        }
        let what = "a template argument";
        let number = self.expressions().require_constant_integer(value, what)?;
        Ok(TemplateArgument::Value(number))
    }

    /// Checks a written argument for `param`, which is `None` if the parameter is not known.
    ///
    /// A template's name alone is a template only where the parameter asks for one. Elsewhere
    /// `vector` is the type `float4`.
    pub(super) fn resolve_argument_for(
        &mut self,
        param: Option<&TemplateParam<'a>>,
        written: TemplateArg<'a>,
    ) -> CheckResult<TemplateArgument> {
        if let Some(param) = param
            && let TemplateParamKind::Template(_) = param.kind
            && let TemplateArg::Expr(expr) = written
            && let Some(template) = self.resolve_if_template_name(expr)?
        {
            return Ok(TemplateArgument::Template(template));
        }
        self.resolve_template_argument(written)
    }

    /// Checks the arguments that are written after the name of template `id`. Each is returned as
    /// `Some`, which is the form that `bind_parameters` takes.
    pub(super) fn resolve_written_arguments(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
    ) -> CheckResult<Vec<Option<TemplateArgument>>> {
        let params = self.cx.model.templates[id].declared.params;
        let mut args = Vec::with_capacity(written.len());
        for (index, &arg) in written.iter().enumerate() {
            args.push(Some(self.resolve_argument_for(params.get(index), arg)?));
        }
        Ok(args)
    }

    /// Returns the key under which the instance of template `id` with the `given` arguments, as
    /// they are written, is remembered. It saves binding the parameters at each later use.
    pub(super) fn written_key(
        &self,
        id: TemplateId,
        given: &[Option<TemplateArgument>],
    ) -> InstanceKey<'a> {
        let args = given
            .iter()
            .map(|arg| arg.expect("a written argument is present"));
        (id, self.cx.bump.alloc_slice_fill_iter(args))
    }

    /// Returns a template argument as diagnostics and the names of instances spell it.
    pub(super) fn spell_argument(&self, argument: TemplateArgument) -> String {
        match argument {
            TemplateArgument::Type(qualified) => self.cx.model.type_name(qualified.ty),
            TemplateArgument::Value(number) => number.to_string(),
            TemplateArgument::Template(TemplateName::Declared(id)) => {
                let ident = self.cx.model.templates[id].name;
                self.cx.symbols[ident.name].into()
            }
            TemplateArgument::Template(TemplateName::Builtin(builtin)) => builtin.name(),
        }
    }

    /// Returns a copy of the arguments without keywords such as `row_major`, which have no say in
    /// the choice of a specialization.
    pub(super) fn without_layout_keywords(
        &self,
        args: &[TemplateArgument],
    ) -> &'a [TemplateArgument] {
        let stripped = args.iter().map(|arg| arg.without_layout_keywords());
        self.cx.bump.alloc_slice_fill_iter(stripped)
    }

    /// Returns a type as a template argument. As in DXC, it loses a keyword of coherence.
    fn make_type_argument(
        &mut self,
        mut qualified: QualifiedType,
        span: Span,
    ) -> CheckResult<TemplateArgument> {
        if qualified.coherence != Coherence::Plain {
            let keyword = qualified.coherence.keyword();
            let message = format!("`{keyword}` is ignored in a template's argument");
            let warning = Diagnostic::warning(Warning::IgnoredAttributes, span, message)
                .help("write the keyword inside the template");
            self.cx.report(warning);
            qualified.coherence = Coherence::Plain;
        }
        Ok(TemplateArgument::Type(qualified))
    }

    /// Returns the template that an expression names, if it is a template's name with no arguments.
    fn resolve_if_template_name(
        &mut self,
        expr: &ast::Expr<'a>,
    ) -> CheckResult<Option<TemplateName>> {
        let resolution = match expr.kind {
            ast::ExprKind::Name(name) => {
                let span = expr.span;
                self.resolve_name(Ident { name, span }, LookupFilter::Template)?
            }
            ast::ExprKind::Path(path) if path.args().is_none() => {
                self.resolve_path(path, LookupFilter::Template)?
            }
            _ => return Ok(None),
        };
        Ok(resolution.as_template())
    }
}

/// Whether the value of a constant expression comes from a subscript.
fn has_subscript(expr: &ast::Expr) -> bool {
    match expr.kind {
        ast::ExprKind::Index(..) => true,
        ast::ExprKind::Paren(operand) | ast::ExprKind::Unary(_, operand) => has_subscript(operand),
        ast::ExprKind::Cast(cast) => has_subscript(cast.operand),
        ast::ExprKind::Binary(BinaryOp::And | BinaryOp::Or, first, _)
        | ast::ExprKind::Conditional(&[first, ..]) => has_subscript(first),
        ast::ExprKind::Binary(_, left, right) => has_subscript(left) || has_subscript(right),
        _ => false,
    }
}
