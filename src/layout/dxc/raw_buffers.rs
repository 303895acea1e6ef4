//! Warns of `Load<T>` and `Store<T>` on byte-address (raw) buffers where DXC uses other bytes than
//! Direct3D's rules prescribe.
//!
//! ```text
//! DXIL     b.Load<float4x4>(0)         a column-major matrix is loaded row by row
//!          b.Load<OnlyAMatrix>(0)      a subscript of the matrix gives its first element
//!          b.Load<S>(0).m[0][1]        likewise, while the struct is the result of the call
//! SPIR-V   b.Load<float4x4>(0), -Zpr   a row-major matrix is kept column by column
//!          b.Load<S>(0)                the struct is padded as in a Vulkan structured buffer
//! ```

use super::{DxcLayoutLint, is_2d_matrix};
use crate::base::Span;
use crate::sema::tree::{Expr, ExprKind, RawAccess};
use crate::sema::{Node, Program};
use crate::target::Majorness;
use crate::types::{LayoutRule, ResourceKind, Ty};

/// What DXC does for DXIL.
impl DxcLayoutLint<'_> {
    /// Checks one load or store. Only loads go wrong.
    pub(super) fn check_dxil_raw_access(&mut self, access: &RawAccess) {
        if !access.is_load {
            return;
        }
        if is_2d_matrix(access.ty) && access.majorness == Majorness::Column {
            let name = self.types.name(access.ty);
            let message =
                format!("DXC loads this `{name}` row by row, though it is `column_major`");
            let remedy = "write `row_major` before the type, or load its rows as vectors";
            self.warn(access.span, message, remedy);
        } else if self.holds_only_a_matrix(access.ty) {
            let name = self.types.name(access.ty);
            let message = format!("DXC can misread a `{name}`, which holds only a matrix");
            let remedy = "load the rows of the matrix as vectors";
            self.warn(access.span, message, remedy);
        }
    }

    /// Searches the program's code for expressions such as `b.Load<S>(0).m[0][1]`.
    pub(super) fn check_dxil_parts_of_loads(&mut self, program: &Program) {
        // The walk visits every expression, so it is skipped unless it could find something.
        if !program.takes_matrix_from_raw_load {
            return;
        }
        program.walk(&mut |node| {
            if let Node::Expression(expr) = node {
                self.check_part_of_loaded_matrix(expr);
            }
        });
    }

    /// Warns if `expr` is a subscript or a swizzle of a matrix, in a struct that comes straight
    /// from `Load`. DXC gives the matrix's first element for any subscript.
    fn check_part_of_loaded_matrix(&mut self, expr: &Expr) {
        let (ExprKind::Index(matrix, _) | ExprKind::Swizzle(matrix, _)) = expr.kind else {
            return;
        };
        let ExprKind::Field(mut outermost, _) = matrix.kind else {
            return;
        };
        while let ExprKind::Field(owner, _) = outermost.kind {
            outermost = owner;
        }

        // The load of a struct that holds only a matrix has had a warning of its own.
        if outermost.is_raw_load()
            && is_2d_matrix(matrix.ty)
            && !self.holds_only_a_matrix(outermost.ty)
        {
            let message = "DXC can misread a part of a matrix that is taken straight from `Load`";
            let remedy = "keep the loaded struct in a variable first";
            self.warn(expr.span, message, remedy);
        }
    }

    /// Whether `ty` is a struct whose only field is a matrix, or is another such struct.
    fn holds_only_a_matrix(&self, ty: Ty) -> bool {
        let Some(id) = self.types.as_struct(ty) else {
            return false;
        };
        match &self.types[id].fields[..] {
            [only] => is_2d_matrix(only.ty) || self.holds_only_a_matrix(only.ty),
            _ => false,
        }
    }
}

/// What DXC does for SPIR-V.
impl DxcLayoutLint<'_> {
    /// Checks one load or store.
    pub(super) fn check_spirv_raw_access(&mut self, access: &RawAccess) {
        // Under `-fspv-use-legacy-buffer-matrix-order`, both compilers keep every matrix row by
        // row.
        if !self.options.spirv.raw_matrices_by_row
            && self.contains_row_major(access.ty, access.majorness)
        {
            let message = "DXC keeps a matrix in a byte-address buffer column by column, \
                           though it is `row_major`";
            let remedy = "declare the matrix `column_major`, or move its rows as vectors";
            self.warn(access.span, message, remedy);
        } else {
            self.check_spirv_raw_offsets(access.ty, access.span);
        }
    }

    /// Whether `ty` is a row-major matrix, or contains one at any depth. `majorness` is that of
    /// `ty` itself.
    fn contains_row_major(&mut self, ty: Ty, majorness: Majorness) -> bool {
        let types = self.types;
        let element = types.innermost(ty);
        let Some(id) = types.as_struct(element) else {
            return is_2d_matrix(element) && majorness == Majorness::Row;
        };
        if let Some(&cached) = self.has_row_major.get(&id) {
            return cached;
        }
        let found = types[id]
            .fields
            .iter()
            .any(|field| self.contains_row_major(field.ty, field.majorness));
        self.has_row_major.insert(id, found);
        found
    }

    /// Warns, at the access `span`, of the first difference in each struct of `ty`. DXC places a
    /// struct's members in a byte-address buffer as it would in a structured buffer, whereas hlslc
    /// always packs them as C does.
    fn check_spirv_raw_offsets(&mut self, ty: Ty, span: Span) {
        const REMEDY: &str = "pass `-fvk-use-dx-layout` or `-fvk-use-scalar-layout`";

        let types = self.types;
        let is_push_constant = false;
        let dxc_rule = LayoutRule::for_buffer(
            ResourceKind::Structured,
            is_push_constant,
            self.options.spirv.layout,
        );
        let Some(id) = self.first_visit(ty, dxc_rule) else {
            return;
        };
        let definition = &types[id];
        let dxc = types.struct_layout(id, dxc_rule);
        let ours = types.struct_layout(id, LayoutRule::Packed);

        for (index, field) in definition.fields.iter().enumerate() {
            if dxc.offsets[index] != ours.offsets[index] {
                let message = format!(
                    "in a byte-address buffer DXC puts `{}` at byte {} and not at {}",
                    field.name, dxc.offsets[index], ours.offsets[index]
                );
                self.warn(span, message, REMEDY);
                return;
            }
        }

        // In an array, the struct's size is the stride.
        let is_array = types.innermost(ty) != ty;
        if is_array && dxc.layout.size != ours.layout.size {
            let message = format!(
                "in a byte-address buffer DXC gives each `{}` {} bytes and not {}",
                definition.name, dxc.layout.size, ours.layout.size
            );
            self.warn(span, message, REMEDY);
            return;
        }

        for field in &definition.fields {
            self.check_spirv_raw_offsets(field.ty, span);
        }
    }
}
