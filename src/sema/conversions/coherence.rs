//! `globallycoherent` on the entries of a descriptor heap.
//!
//! A resource is coherent or not from where it is made, and every copy is like it. A global is made
//! by its declaration. A heap's entry has none, so it takes the keyword from the first thing that
//! it is given to.

use crate::sema::context::CheckContext;
use crate::sema::model::Model;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Field, Ty};

impl<'a> Model<'a> {
    /// Whether the expression is a `globallycoherent` variable or field, or a part of one.
    pub fn is_coherent_lvalue(&self, place: &'a Expr<'a>) -> bool {
        place.outwards().any(|part| match part.kind {
            ExprKind::Local(id) => self.program.locals[id].is_coherent,
            ExprKind::Global(id) => self.program.globals[id].is_coherent,
            ExprKind::Field(whole, field) => self.is_coherent_field(whole.ty, field),
            _ => false,
        })
    }

    /// Appends whether each scalar, enum and resource of `ty` is in a coherent field.
    fn leaf_coherence(&self, ty: Ty, is_coherent: bool, leaves: &mut Vec<bool>) {
        let (types, start) = (&self.program.types, leaves.len());
        let (element, end) = (
            types.innermost(ty),
            start + types.contents(ty).elements as usize,
        );
        let Some(id) = types
            .as_struct(element)
            .filter(|_| types.contents(ty).has_resources)
        else {
            return leaves.resize(end, is_coherent);
        };
        for (field, members) in (0..).zip(types[id].fields.iter().map(Field::members)) {
            members.for_each(|member| {
                self.leaf_coherence(member, self.is_coherent_field(element, field), leaves)
            });
        }
        // The other elements of an array are like the first.
        let each = leaves.len() - start;
        (start + each..end).for_each(|at| leaves.push(leaves[at - each]));
    }
}

impl<'a> CheckContext<'a, '_> {
    /// Returns `value` with its descriptor heap entries marked as `globallycoherent`, if what it is
    /// given to `is_coherent`.
    pub fn with_coherence(&self, value: &'a Expr<'a>, is_coherent: bool) -> &'a Expr<'a> {
        if is_coherent {
            self.coherent(value)
        } else {
            value
        }
    }

    fn coherent(&self, value: &'a Expr<'a>) -> &'a Expr<'a> {
        let kind = match value.kind {
            ExprKind::HeapEntry { index, .. } => ExprKind::HeapEntry {
                index,
                coherent: true,
            },
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: self.coherent(then),
                otherwise: self.coherent(otherwise),
            },
            ExprKind::Sequence(first, second) => ExprKind::Sequence(first, self.coherent(second)),
            ExprKind::Cast(operand) => ExprKind::Cast(self.coherent(operand)),
            ExprKind::Construct(items) => ExprKind::Construct(
                self.bump
                    .alloc_slice_fill_iter(items.iter().map(|item| self.coherent(item))),
            ),
            _ => return value,
        };
        self.bump.alloc(Expr { kind, ..*value })
    }

    /// Marks each item of an initializer list for `ty` as `globallycoherent` if the field that it
    /// fills is.
    pub fn apply_field_coherence(&self, ty: Ty, items: &mut [&'a Expr<'a>]) {
        let (mut leaves, mut at) = (Vec::new(), 0);
        self.model.leaf_coherence(ty, false, &mut leaves);
        for item in items {
            *item = self.with_coherence(item, leaves.get(at) == Some(&true));
            at += self.model.program.types.contents(item.ty).elements as usize;
        }
    }
}
