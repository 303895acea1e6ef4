//! `globallycoherent` on the entries of a descriptor heap.
//!
//! A resource is coherent or not from where it is made, and every copy is like it. A global is made by its declaration.
//! A heap's entry has none, so it takes the keyword from the first thing that it is given to.

use super::Checker;
use super::tree::{Expr, ExprKind};
use crate::types::{Field, Ty};

impl<'a> Checker<'a, '_> {
    /// `value` as it is given to something that `is_coherent` or is not.
    pub(super) fn with_coherence(&self, value: &'a Expr<'a>, is_coherent: bool) -> &'a Expr<'a> {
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

    pub(super) fn is_coherent_place(&self, place: &'a Expr<'a>) -> bool {
        place.outwards().any(|part| match part.kind {
            ExprKind::Local(id) => self.program.locals[id].is_coherent,
            ExprKind::Global(id) => self.program.globals[id].is_coherent,
            ExprKind::Field(whole, field) => self.is_coherent_field(whole.ty, field),
            _ => false,
        })
    }

    pub(super) fn is_coherent_field(&self, record: Ty, field: u32) -> bool {
        let specifiers = self
            .program
            .types
            .as_struct(record)
            .map_or(&[][..], |id| self.program.field_specifiers[id]);
        specifiers
            .get(field as usize)
            .is_some_and(|specifiers| specifiers.is_coherent())
    }

    /// Gives each item of a list to the field of `ty` that it fills.
    pub(super) fn give_to_fields(&self, ty: Ty, items: &mut [&'a Expr<'a>]) {
        let (mut leaves, mut at) = (Vec::new(), 0);
        self.leaf_coherence(ty, false, &mut leaves);
        for item in items {
            *item = self.with_coherence(item, leaves.get(at) == Some(&true));
            at += self.program.types.contents(item.ty).elements as usize;
        }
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
