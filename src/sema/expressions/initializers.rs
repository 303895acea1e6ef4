//! Checks initializers, and constructors such as `float4(v, 1)`.
//!
//! In HLSL the inner braces of a list mean nothing. Each item is flattened to its leaves, which are
//! its scalars, enums and resources, and these fill the leaves of the new value in order. So only
//! the totals have to agree:
//!
//! ```text
//! struct S { float3 a; int b; };
//! S s = { float2(1, 2), { 3, 4 } };    // a = (1, 2, 3), b = 4
//! ```

use super::{ExprChecker, ExprList};
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, ErrorReported, reject_error_type};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;
use crate::types::{Object, Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks the initializer of something of type `ty`. If that is an array without a length, the
    /// result's type has one.
    pub fn check_initializer(
        &mut self,
        written: &ast::Expr<'a>,
        ty: Ty,
    ) -> CheckResult<&'a Expr<'a>> {
        let mut items = ExprList::new();
        self.collect_items(written, &mut items)?;

        let mut ty = reject_error_type(ty)?;
        if let TyKind::Array(element, None) = self.types().kind(ty) {
            ty = self.array_that_holds(element, &items);
            self.declarations().require_bounded_size(ty, written.span)?;
        }

        match written.kind {
            ast::ExprKind::List(_) => self.construct(ty, items, written.span),
            _ => self.cx.convert_implicitly(items[0], ty),
        }
    }

    /// Checks one expression, or every expression in a list and in its nested lists, and appends
    /// them to `items`. It goes on after an error, to report the others too.
    fn collect_items(
        &mut self,
        written: &ast::Expr<'a>,
        items: &mut ExprList<'a>,
    ) -> CheckResult<()> {
        let ast::ExprKind::List(list) = written.kind else {
            items.push(self.check_expression(written)?);
            return Ok(());
        };

        // Toward the limit on nesting, a list counts as an expression that encloses its items.
        let mut outcome = Ok(());
        self.cx.expression_depth += 1;
        for item in list {
            if self.collect_items(item, items).is_err() {
                outcome = Err(ErrorReported);
            }
        }
        self.cx.expression_depth -= 1;
        outcome
    }

    /// Returns the shortest array of `element` that has room for the leaves of `items`.
    fn array_that_holds(&mut self, element: Ty, items: &[&Expr]) -> Ty {
        let leaves_per_element = self.types().contents(element).elements.max(1);
        let length = self.count_leaves(items).div_ceil(leaves_per_element);
        let length = length.clamp(1, u32::MAX.into()) as u32;
        self.cx.model.program.types.array(element, Some(length))
    }

    fn count_leaves(&self, items: &[&Expr]) -> u64 {
        items.iter().map(|item| self.leaves_of(item)).sum()
    }

    /// Returns how many leaves an item gives. An entry of a descriptor heap is one resource.
    fn leaves_of(&self, item: &Expr) -> u64 {
        if self.is_heap_entry(item) {
            1
        } else {
            self.types().contents(item.ty).elements
        }
    }

    fn is_heap_entry(&self, item: &Expr) -> bool {
        Some(item.ty) == self.cx.model.builtins.heap_entry_type
    }

    /// Converts each entry of a descriptor heap to the type of the leaf of `ty` that it fills. The
    /// items must have as many leaves as `ty`.
    fn convert_heap_entries(&mut self, ty: Ty, items: &mut [&'a Expr<'a>]) -> CheckResult<()> {
        let leaf_types = self.cx.model.leaf_types(ty);
        let mut first_leaf = 0;
        for item in items {
            if self.is_heap_entry(item) {
                *item = self.cx.convert_implicitly(item, leaf_types[first_leaf])?;
            }
            first_leaf += self.leaves_of(item) as usize;
        }
        Ok(())
    }

    /// Checks `T(args)`.
    ///
    /// `is_spelt_out` says that the source names the built-in type itself. DXC refuses `float3(0)`
    /// for having too few elements, but takes a template's `T(0)` as a cast.
    pub fn check_constructor(
        &mut self,
        ty: Ty,
        args: &[&'a ast::Expr<'a>],
        is_spelt_out: bool,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let args = self.check_expressions(args)?;

        let needs_every_element = is_spelt_out && ty.is_numeric() && ty.lanes() != 1;
        if args.len() == 1 && !needs_every_element {
            if ty.is_numeric() && args[0].ty.is_numeric() && args[0].ty.lanes() != ty.lanes() {
                let what = "a constructor with another number of elements";
                self.cx.refuse_in_substitution(span, what)?;
            }
            return self.convert_explicitly(args[0], ty, span);
        }
        if ty.is_numeric() {
            return self.construct(ty, args, span);
        }
        if args.is_empty()
            && matches!(
                self.types().as_object(ty),
                Some(Object::RayQuery(..) | Object::Hit)
            )
        {
            return Ok(self.cx.rvalue(ExprKind::Construct(&[]), ty, span));
        }
        self.report_no_constructor(ty, span)
    }

    #[cold]
    fn report_no_constructor<T>(&mut self, ty: Ty, span: Span) -> CheckResult<T> {
        let message = format!("`{}` has no constructor", self.cx.model.type_name(ty));
        let error = Diagnostic::error(Code::InvalidInitializer, span, message)
            .help("declare a variable and give it a list: `= { … }`");
        self.cx.fail(error)
    }

    /// Makes a value of type `ty` from the leaves of `items`.
    fn construct(
        &mut self,
        ty: Ty,
        mut items: ExprList<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let wanted = self.types().contents(ty);

        let has_opaque_items = self.prepare_items(ty, &mut items)?;
        let given = self.count_leaves(&items);
        if given != wanted.elements {
            return self.report_wrong_count(ty, given, span);
        }

        // Any number converts to any other, so the leaves are compared only if some are opaque.
        if has_opaque_items || wanted.has_resources || wanted.has_objects {
            self.convert_heap_entries(ty, &mut items)?;
            self.require_convertible_leaves(ty, &items)?;
        }
        if wanted.has_resources {
            self.cx.apply_field_coherence(ty, &mut items);
        }

        // A list of one value of the very type is that value, though it cannot be assigned to.
        if let [only] = items[..]
            && only.ty == ty
        {
            return Ok(self.cx.rvalue(only.kind, ty, only.span));
        }
        let items = self.cx.bump.alloc_slice_copy(&items);
        Ok(self.cx.rvalue(ExprKind::Construct(items), ty, span))
    }

    /// Refuses the items that cannot be flattened, and converts those that can be converted whole
    /// for a value of type `ty`. Returns whether any other item has an opaque leaf: a resource or a
    /// built-in object.
    fn prepare_items(&mut self, ty: Ty, items: &mut [&'a Expr<'a>]) -> CheckResult<bool> {
        let wants_resources = self.types().contents(ty).has_resources;
        let mut has_opaque_items = false;

        for item in items {
            match self.types().kind(item.ty) {
                TyKind::Void | TyKind::String | TyKind::Array(_, None) => {
                    let name = self.cx.model.type_name(item.ty);
                    let message = format!("`{name}` has no elements to give");
                    return self.cx.error(Code::InvalidInitializer, item.span, message);
                }
                TyKind::Numeric(..) if ty.is_numeric() => {
                    let converted = item.ty.with_element(ty.element());
                    *item = self.cx.build_conversion(item, converted);
                }
                // A `ConstantBuffer<T>` stands for its `T`.
                TyKind::Resource(buffer) if buffer.holds_constants() && !wants_resources => {
                    *item = self.cx.build_conversion(item, buffer.element);
                }
                _ if self.is_heap_entry(item) => has_opaque_items = true,
                _ => {
                    has_opaque_items |= !self.cx.model.is_storable(item.ty)
                        || self.types().contents(item.ty).has_objects;
                }
            }
        }
        Ok(has_opaque_items)
    }

    /// Reports that `given` leaves are too many or too few for `ty`.
    #[cold]
    fn report_wrong_count<T>(&mut self, ty: Ty, given: u64, span: Span) -> CheckResult<T> {
        let name = self.cx.model.type_name(ty);
        let wanted = self.types().contents(ty).elements;
        let verb = if given == 1 { "is" } else { "are" };
        let message = format!("`{name}` has {wanted} elements, but {given} {verb} given");

        let mut error = Diagnostic::error(Code::InvalidInitializer, span, message);
        if given == 1 {
            error = error.help(format!("a cast copies one scalar to all: `({name})x`"));
        }
        self.cx.fail(error)
    }

    /// Refuses the first leaf of `items` that does not convert to the leaf of `ty` that it fills.
    fn require_convertible_leaves(&mut self, ty: Ty, items: &[&Expr]) -> CheckResult<()> {
        let model = &self.cx.model;
        let mut targets = model.leaf_types(ty).into_iter();

        for item in items {
            for (from, to) in model.leaf_types(item.ty).into_iter().zip(&mut targets) {
                if !model.leaf_converts(from, to) {
                    let given = model.type_name(from);
                    let wanted = model.type_name(to);
                    let message = format!("cannot convert `{given}` to `{wanted}`");
                    return self.cx.error(Code::TypeMismatch, item.span, message);
                }
            }
        }
        Ok(())
    }
}
