//! Warns of matrices in structured buffers that DXC's DXIL reads from the wrong bytes.
//!
//! ```text
//! StructuredBuffer<row_major float2x3>    DXC ignores the keyword, and follows -Zpr or -Zpc
//! struct S { bool1x4 m; };                a cast of S to an array does not read the buffer
//! struct S { half2x3 m; };                m[r][c] steps by four bytes an element, not two
//! ```

use super::{DxcLayoutLint, is_2d_matrix, is_16_bit_matrix, is_bool_matrix};
use crate::base::Span;
use crate::layout::majorness::majorness_keyword;
use crate::types::{LayoutRule, Resource, Ty};

impl DxcLayoutLint<'_> {
    /// Checks a structured buffer that is declared at `span`.
    pub(super) fn check_dxil_structured_buffer(&mut self, buffer: Resource, span: Span) {
        let holds_bare_matrices = is_2d_matrix(self.types.innermost(buffer.element));
        if holds_bare_matrices && buffer.majorness != self.options.majorness {
            let keyword = majorness_keyword(buffer.majorness);
            let message = format!("DXC ignores that this buffer's elements are `{keyword}`");
            self.warn(span, message, "make the matrix a member of a struct");
        }
        self.check_matrix_scalars(buffer.element, span);
    }

    /// Warns of each `bool` matrix and 16-bit matrix at any depth in `ty`. `span` is the
    /// declaration of the buffer or the field that has this type.
    fn check_matrix_scalars(&mut self, ty: Ty, span: Span) {
        let types = self.types;
        let element = types.innermost(ty);
        if is_bool_matrix(element) {
            let name = types.name(element);
            let message = format!("DXC can misread a `{name}` in a structured buffer");
            self.warn(span, message, "make it a matrix of `uint`");
        } else if is_16_bit_matrix(element) && element.lanes() > 1 {
            let message =
                "DXC indexes a 16-bit matrix in a structured buffer by four bytes an element";
            self.warn(span, message, "make it an array of vectors");
        }

        if let Some(id) = self.first_visit(ty, LayoutRule::Packed) {
            for field in &types[id].fields {
                self.check_matrix_scalars(field.ty, field.span);
            }
        }
    }
}
