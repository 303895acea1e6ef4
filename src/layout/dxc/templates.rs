//! Warns of matrices in buffers whose majorness DXC loses in a template.
//!
//! ```text
//! #pragma pack_matrix(row_major)
//! template<typename T> struct Box { T value; };
//! ConstantBuffer<Box<float2x3> > box;
//! ```
//!
//! When a matrix's type comes from a template's arguments, DXC drops its majorness on both targets,
//! and follows `-Zpr` or `-Zpc`. The checker lists the fields to which that would make a
//! difference. A warning is given for each of them that is in a buffer.

use super::DxcLayoutLint;
use crate::layout::majorness::majorness_keyword;
use crate::types::Ty;

impl DxcLayoutLint<'_> {
    /// Warns of each such field at any depth in `ty`, which is a type that some buffer holds.
    pub(super) fn check_dependent_matrices(&mut self, ty: Ty) {
        let types = self.types;
        let Some(id) = types.as_struct(types.innermost(ty)) else {
            return;
        };
        if self.dependent_matrices.is_empty() || !self.searched_for_dependent.insert(id) {
            return;
        }

        for field in &types[id].fields {
            let key = (field.span, field.majorness);
            if self.dependent_matrices.remove(&key) {
                let message = format!(
                    "DXC ignores that `{}` is `{}`, because its type depends on a template",
                    field.name,
                    majorness_keyword(field.majorness)
                );
                let remedy = "set the order with `-Zpr` or `-Zpc`, \
                              or declare the matrix outside the template";
                self.warn(field.span, message, remedy);
            }
            self.check_dependent_matrices(field.ty);
        }
    }
}
