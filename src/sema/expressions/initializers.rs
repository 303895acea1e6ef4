//! Constructors and initializer lists, each of which is one flat run of scalars.

use super::{ExprChecker, ExprList};
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;
use crate::types::{Object, Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    fn list_items(&mut self, list: &[&ast::Expr<'a>], items: &mut ExprList<'a>) -> CheckResult<()> {
        let mut outcome = Ok(());
        for item in list {
            outcome = outcome.and(match item.kind {
                ast::ExprKind::List(inner) => self.list_items(inner, items),
                _ => self.check_expression(item).map(|item| items.push(item)),
            });
        }
        outcome
    }

    /// Checks the initializer of something of type `ty`. If that is an array without a length, the
    /// result's type has one.
    pub fn check_initializer(
        &mut self,
        written: &ast::Expr<'a>,
        ty: Ty,
    ) -> CheckResult<&'a Expr<'a>> {
        let mut items = ExprList::new();
        self.list_items(&[written], &mut items)?;
        let mut ty = reject_error_type(ty)?;
        if let TyKind::Array(element, None) = self.types().kind(ty) {
            let each = self.types().contents(element).elements.max(1);
            let length = self
                .count_leaves(&items)
                .div_ceil(each)
                .clamp(1, u32::MAX.into());
            ty = self
                .cx
                .model
                .program
                .types
                .array(element, Some(length as u32));
            self.declarations().require_bounded_size(ty, written.span)?;
        }
        match written.kind {
            ast::ExprKind::List(_) => self.construct(ty, items, written.span),
            _ => self.cx.convert_implicitly(items[0], ty),
        }
    }

    fn count_leaves(&self, items: &[&Expr]) -> u64 {
        items
            .iter()
            .map(|item| self.types().contents(item.ty).elements)
            .sum()
    }

    /// Checks `T(args)`. `is_spelt_out` tells `float3(0)`, which DXC refuses, from a template's
    /// `T(0)`.
    pub fn check_constructor(
        &mut self,
        ty: Ty,
        args: &[&'a ast::Expr<'a>],
        is_spelt_out: bool,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let args = self.check_expressions(args)?;
        match args[..] {
            [only] if !ty.is_numeric() || ty.lanes() == 1 || !is_spelt_out => {
                self.convert_explicitly(only, ty, span)
            }
            _ if ty.is_numeric() => self.construct(ty, args, span),
            [] if matches!(self.types().as_object(ty), Some(Object::RayQuery(_))) => {
                Ok(self.cx.rvalue(ExprKind::Construct(&[]), ty, span))
            }
            _ => {
                let message = format!("`{}` has no constructor", self.cx.model.type_name(ty));
                self.cx.fail(
                    Diagnostic::error(Code::InvalidInitializer, span, message)
                        .help("declare a variable and give it a list: `= { … }`"),
                )
            }
        }
    }

    fn construct(
        &mut self,
        ty: Ty,
        mut items: ExprList<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let wanted = self.types().contents(ty);
        let mut has_resources = wanted.has_resources || wanted.has_objects;
        for item in &mut items {
            match self.types().kind(item.ty) {
                TyKind::Void | TyKind::String | TyKind::Array(_, None) => {
                    return self.cx.error(
                        Code::InvalidInitializer,
                        item.span,
                        format!(
                            "`{}` has no elements to give",
                            self.cx.model.type_name(item.ty)
                        ),
                    );
                }
                TyKind::Numeric(..) if ty.is_numeric() => {
                    *item = self
                        .cx
                        .build_conversion(item, item.ty.with_element(ty.element()))
                }
                TyKind::Resource(buffer) if buffer.holds_constants() && !wanted.has_resources => {
                    *item = self.cx.build_conversion(item, buffer.element)
                }
                _ if Some(item.ty) == self.cx.model.builtins.heap_entry_type => {
                    return self.cx.fail(
                        Diagnostic::unsupported(item.span, "a heap's entry in a list")
                            .help("cast it to its resource type"),
                    );
                }
                _ => {
                    has_resources |= !self.cx.model.is_storable(item.ty)
                        || self.types().contents(item.ty).has_objects
                }
            }
        }
        let given = self.count_leaves(&items);
        if given != wanted.elements {
            let name = self.cx.model.type_name(ty);
            let verb = if given == 1 { "is" } else { "are" };
            let message = format!(
                "`{name}` has {} elements, but {given} {verb} given",
                wanted.elements
            );
            let diagnostic = Diagnostic::error(Code::InvalidInitializer, span, message);
            return self.cx.fail(if given == 1 {
                diagnostic.help(format!("a cast copies one scalar to all: `({name})x`"))
            } else {
                diagnostic
            });
        }
        if has_resources {
            let sources = items.iter().flat_map(|item| {
                self.cx
                    .model
                    .leaf_types(item.ty)
                    .into_iter()
                    .map(|leaf| (leaf, item.span))
            });
            if let Some(((from, at), to)) = sources
                .zip(self.cx.model.leaf_types(ty))
                .find(|&((from, _), to)| !self.cx.model.leaf_converts(from, to))
            {
                return self.cx.error(
                    Code::TypeMismatch,
                    at,
                    format!(
                        "cannot convert `{}` to `{}`",
                        self.cx.model.type_name(from),
                        self.cx.model.type_name(to)
                    ),
                );
            }
        }
        if wanted.has_resources {
            self.cx.apply_field_coherence(ty, &mut items);
        }
        Ok(match items[..] {
            [only] if only.ty == ty => self.cx.bump.alloc(Expr {
                assignable: false,
                ..*only
            }),
            _ => self.cx.rvalue(
                ExprKind::Construct(self.cx.bump.alloc_slice_copy(&items)),
                ty,
                span,
            ),
        })
    }
}
