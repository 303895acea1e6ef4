//! Passes `globallycoherent` on to the entries of a descriptor heap.
//!
//! A resource is coherent or not from the moment it is created, and every copy of it is the same. A
//! global is created by its declaration, which has the keyword or lacks it. An entry of a heap has
//! no declaration, so it takes the keyword from the first variable, field, parameter, result or
//! cast that receives it:
//!
//! ```text
//! globallycoherent RWBuffer<uint> a = ResourceDescriptorHeap[0];    // a coherent entry
//! RWBuffer<uint> b = ResourceDescriptorHeap[0];                     // a plain one
//! ```

use crate::sema::context::CheckContext;
use crate::sema::model::Model;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::Ty;

impl<'a> CheckContext<'a, '_> {
    /// Returns `value` as it is given to something that `is_coherent` or is not. For a coherent
    /// receiver, the heap entries in the value are marked as coherent.
    pub fn with_coherence(&self, value: &'a Expr<'a>, is_coherent: bool) -> &'a Expr<'a> {
        if is_coherent {
            self.mark_coherent(value)
        } else {
            value
        }
    }

    /// Returns a copy of `value` in which each heap entry that can become its result is coherent.
    fn mark_coherent(&self, value: &'a Expr<'a>) -> &'a Expr<'a> {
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
                then: self.mark_coherent(then),
                otherwise: self.mark_coherent(otherwise),
            },
            ExprKind::Sequence(first, second) => {
                ExprKind::Sequence(first, self.mark_coherent(second))
            }
            ExprKind::Cast(operand) => ExprKind::Cast(self.mark_coherent(operand)),
            ExprKind::Construct(items) => ExprKind::Construct(self.mark_all_coherent(items)),
            _ => return value,
        };
        self.lvalue(kind, value.ty, value.span, value.assignable)
    }

    fn mark_all_coherent(&self, items: &[&'a Expr<'a>]) -> &'a [&'a Expr<'a>] {
        let marked = items.iter().map(|item| self.mark_coherent(item));
        self.bump.alloc_slice_fill_iter(marked)
    }

    /// Marks each item of an initializer list for `ty` as coherent if the first field that it fills
    /// is `globallycoherent`.
    pub fn apply_field_coherence(&self, ty: Ty, items: &mut [&'a Expr<'a>]) {
        let mut leaf_is_coherent = Vec::new();
        let model = &self.model;
        let in_coherent_field = false;
        model.append_leaf_coherence(ty, in_coherent_field, &mut leaf_is_coherent);

        let mut first_leaf = 0;
        for item in items {
            if leaf_is_coherent.get(first_leaf) == Some(&true) {
                *item = self.mark_coherent(item);
            }
            first_leaf += model.program.types.contents(item.ty).elements as usize;
        }
    }
}

impl<'a> Model<'a> {
    /// Whether the expression is a `globallycoherent` variable or field, or a part of one.
    pub fn is_coherent_lvalue(&self, lvalue: &'a Expr<'a>) -> bool {
        lvalue.outwards().any(|part| match part.kind {
            ExprKind::Local(id) => self.program.locals[id].is_coherent,
            ExprKind::Global(id) => self.program.globals[id].is_coherent,
            ExprKind::Field(whole, field) => self.is_coherent_field(whole.ty, field),
            _ => false,
        })
    }

    /// Appends a flag for each leaf of `ty` (each scalar, enum and resource) that says whether its
    /// field is coherent. `in_coherent_field` says that of the field whose type is `ty`.
    fn append_leaf_coherence(&self, ty: Ty, in_coherent_field: bool, flags: &mut Vec<bool>) {
        let types = &self.program.types;
        let contents = types.contents(ty);
        let start = flags.len();
        let end = start + contents.elements as usize;

        // Only the fields of a struct with resources can differ from each other.
        let element = types.innermost(ty);
        let fields = match types.as_struct(element) {
            Some(id) if contents.has_resources => &types[id].fields,
            _ => {
                flags.resize(end, in_coherent_field);
                return;
            }
        };
        for (index, field) in fields.iter().enumerate() {
            let is_coherent = self.is_coherent_field(element, index as u32);
            for member in field.members() {
                self.append_leaf_coherence(member, is_coherent, flags);
            }
        }

        // If `ty` is an array, its other elements repeat the first.
        let leaves_per_element = flags.len() - start;
        for leaf in flags.len()..end {
            flags.push(flags[leaf - leaves_per_element]);
        }
    }
}
