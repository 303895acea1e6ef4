//! Constructors and initializer lists, each of which is one flat run of scalars.

use smallvec::SmallVec;

use super::tree::{Expr, ExprKind};
use super::{Checked, Checker, Reported, known};
use crate::base::{Code, Diagnostic, Span};
use crate::syntax::ast;
use crate::types::{Object, Ty, TyKind};

pub type Exprs<'a> = SmallVec<[&'a Expr<'a>; 8]>;

impl<'a> Checker<'a, '_> {
    /// The type of each scalar, enum and resource in a value, in logical order.
    pub(super) fn leaf_types(&self, ty: Ty) -> Vec<Ty> {
        let types = &self.program.types;
        match types.kind(ty) {
            _ if types.contents(ty).elements == 0 => Vec::new(),
            TyKind::Numeric(scalar, shape) => vec![Ty::scalar(scalar); shape.count().into()],
            TyKind::Array(element, length) => self
                .leaf_types(element)
                .repeat(length.unwrap_or(1) as usize),
            TyKind::Struct(id) => types[id]
                .fields
                .iter()
                .flat_map(|field| field.members())
                .flat_map(|ty| self.leaf_types(ty))
                .collect(),
            _ => vec![ty],
        }
    }

    pub(super) fn leaf_converts(&self, from: Ty, to: Ty) -> bool {
        self.constant_scalar(from).is_some() && self.constant_scalar(to).is_some()
            || self.conversion_cost(from, to).is_some()
    }

    /// Checks each expression, so that every fault among them is reported.
    pub(super) fn expressions(&mut self, written: &[&'a ast::Expr<'a>]) -> Checked<Exprs<'a>> {
        let checked: Exprs = written
            .iter()
            .filter_map(|expr| self.expression(expr).ok())
            .collect();
        if checked.len() == written.len() {
            Ok(checked)
        } else {
            Err(Reported)
        }
    }

    fn list_items(&mut self, list: &[&ast::Expr<'a>], items: &mut Exprs<'a>) -> Checked<()> {
        let mut outcome = Ok(());
        for item in list {
            outcome = outcome.and(match item.kind {
                ast::ExprKind::List(inner) => self.list_items(inner, items),
                _ => self.expression(item).map(|item| items.push(item)),
            });
        }
        outcome
    }

    /// The first value of something of type `ty`. If that is an array without a length, the value's type has one.
    pub(super) fn initializer(&mut self, written: &ast::Expr<'a>, ty: Ty) -> Checked<&'a Expr<'a>> {
        let mut items = Exprs::new();
        self.list_items(&[written], &mut items)?;
        let mut ty = known(ty)?;
        if let TyKind::Array(element, None) = self.program.types.kind(ty) {
            let each = self.program.types.contents(element).elements.max(1);
            let length = self
                .count_leaves(&items)
                .div_ceil(each)
                .clamp(1, u32::MAX.into());
            ty = self.program.types.array(element, Some(length as u32));
            self.require_bounded_size(ty, written.span)?;
        }
        match written.kind {
            ast::ExprKind::List(_) => self.construct(ty, items, written.span),
            _ => self.coerce(items[0], ty),
        }
    }

    fn count_leaves(&self, items: &[&Expr]) -> u64 {
        items
            .iter()
            .map(|item| self.program.types.contents(item.ty).elements)
            .sum()
    }

    /// `T(args)`. `is_spelt_out` tells `float3(0)`, which DXC refuses, from a template's `T(0)`.
    pub(super) fn constructor(
        &mut self,
        ty: Ty,
        args: &[&'a ast::Expr<'a>],
        is_spelt_out: bool,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let args = self.expressions(args)?;
        match args[..] {
            [only] if !ty.is_numeric() || ty.lanes() == 1 || !is_spelt_out => {
                self.cast(only, ty, span)
            }
            _ if ty.is_numeric() => self.construct(ty, args, span),
            [] if matches!(self.program.types.as_object(ty), Some(Object::RayQuery(_))) => {
                Ok(self.value(ExprKind::Construct(&[]), ty, span))
            }
            _ => {
                let message = format!("`{}` has no constructor", self.type_name(ty));
                self.fail(
                    Diagnostic::error(Code::InvalidInitializer, span, message)
                        .help("declare a variable and give it a list: `= { … }`"),
                )
            }
        }
    }

    fn construct(&mut self, ty: Ty, mut items: Exprs<'a>, span: Span) -> Checked<&'a Expr<'a>> {
        let wanted = self.program.types.contents(ty);
        let mut has_resources = wanted.has_resources || wanted.has_objects;
        for item in &mut items {
            match self.program.types.kind(item.ty) {
                TyKind::Void | TyKind::String | TyKind::Array(_, None) => {
                    return self.error(
                        Code::InvalidInitializer,
                        item.span,
                        format!("`{}` has no elements to give", self.type_name(item.ty)),
                    );
                }
                TyKind::Numeric(..) if ty.is_numeric() => {
                    *item = self.converted(item, item.ty.with_element(ty.element()))
                }
                TyKind::Resource(buffer) if buffer.holds_constants() && !wanted.has_resources => {
                    *item = self.converted(item, buffer.element)
                }
                _ if Some(item.ty) == self.builtins.descriptor => {
                    return self.fail(
                        Diagnostic::unsupported(item.span, "a heap's entry in a list")
                            .help("cast it to its resource type"),
                    );
                }
                _ => {
                    has_resources |= !self.is_storable(item.ty)
                        || self.program.types.contents(item.ty).has_objects
                }
            }
        }
        let given = self.count_leaves(&items);
        if given != wanted.elements {
            let name = self.type_name(ty);
            let verb = if given == 1 { "is" } else { "are" };
            let message = format!(
                "`{name}` has {} elements, but {given} {verb} given",
                wanted.elements
            );
            let diagnostic = Diagnostic::error(Code::InvalidInitializer, span, message);
            return self.fail(if given == 1 {
                diagnostic.help(format!("a cast copies one scalar to all: `({name})x`"))
            } else {
                diagnostic
            });
        }
        if has_resources {
            let sources = items.iter().flat_map(|item| {
                self.leaf_types(item.ty)
                    .into_iter()
                    .map(|leaf| (leaf, item.span))
            });
            if let Some(((from, at), to)) = sources
                .zip(self.leaf_types(ty))
                .find(|&((from, _), to)| !self.leaf_converts(from, to))
            {
                return self.error(
                    Code::TypeMismatch,
                    at,
                    format!(
                        "cannot convert `{}` to `{}`",
                        self.type_name(from),
                        self.type_name(to)
                    ),
                );
            }
        }
        if wanted.has_resources {
            self.give_to_fields(ty, &mut items);
        }
        Ok(match items[..] {
            [only] if only.ty == ty => self.bump.alloc(Expr {
                assignable: false,
                ..*only
            }),
            _ => self.value(
                ExprKind::Construct(self.bump.alloc_slice_copy(&items)),
                ty,
                span,
            ),
        })
    }
}
