//! Warns of the members of constant buffers that DXC puts at another offset than Direct3D's rules
//! do, or reads from another offset.
//!
//! ```text
//! DXIL     float a; float3x1 m;              reads `m` from the start of its register
//!          float a; row_major float1x3 m;    in a struct, aligns `m` as if it had no keyword
//!          half2x2 m; half z;                overestimates the size of `m`, which moves `z`
//!          bool2x2 m; float z;               takes `m` for minimum precision, which moves `z`
//! SPIR-V   float a; min16float m;            starts no new register for `m`
//!          float a; double3x3 m;             aligns `m` to 32 bytes
//! ```
//!
//! The SPIR-V cases arise only with `-fvk-use-dx-layout`. On both targets, the check goes through a
//! struct's fields, places each as DXC would after the true end of the field before it, and
//! compares the result with the true offset. So a difference is reported where it starts, and not
//! again for each later field that it shifts.

use super::{DxcLayoutLint, is_2d_matrix, is_16_bit_matrix, is_bool_matrix};
use crate::layout::majorness::majorness_keyword;
use crate::types::{Field, LayoutRule, REGISTER, StructType, Ty};

/// Direct3D's rule for constant buffers, which packs members into 16-byte registers.
const RULE: LayoutRule = LayoutRule::Registers;

/// The offsets that matter in judging one field for DXIL.
struct FieldOffsets {
    /// Where Direct3D's rules, and so hlslc, put the field.
    correct: u32,
    /// Where DXC puts the field.
    dxc: u32,
    /// Where DXC would put the field if it heeded the field's own majorness.
    dxc_with_majorness: u32,
    /// The bytes by which DXC overestimates the size of the field before this one.
    previous_excess: u32,
}

/// What DXC does for DXIL.
impl DxcLayoutLint<'_> {
    /// Checks the struct that `ty` is or is an array of, and the structs inside it.
    pub(super) fn check_dxil_constants(&mut self, ty: Ty) {
        let types = self.types;
        let Some(id) = self.first_visit(ty, RULE) else {
            return;
        };
        let definition = &types[id];
        let layout = types.struct_layout(id, RULE);
        let has_pack_offsets = definition
            .fields
            .iter()
            .any(|field| field.pack_offset.is_some());

        let mut previous_end = 0;
        let mut previous_excess = 0;
        let mut was_min_precision = false;
        for (field, &offset) in definition.fields.iter().zip(&layout.offsets) {
            self.check_dxil_constants(field.ty);
            let size = types.layout(field.ty, field.majorness, RULE).size;
            if size == 0 {
                continue;
            }

            // Find where DXC thinks that the free space starts.
            let mut free: u32 = previous_end + previous_excess;
            if let Some(is_min_precision) = self.min_precision_for_dxc(definition, field) {
                if is_min_precision != was_min_precision {
                    free = free.next_multiple_of(REGISTER);
                }
                was_min_precision = is_min_precision;
            }

            // Place the field there. In a buffer that uses `packoffset`, the true offset is taken
            // as it is. In a struct, as opposed to a `cbuffer` block, DXC aligns a matrix by the
            // majorness of `-Zpr` or `-Zpc`, and not by the field's own.
            let dxc_with_majorness = if has_pack_offsets {
                offset
            } else {
                types.first_offset(free, field.ty, field.majorness, RULE)
            };
            let dxc = if field.ty.is_matrix() && !definition.is_block {
                types.first_offset(free, field.ty, self.options.majorness, RULE)
            } else {
                dxc_with_majorness
            };
            let offsets = FieldOffsets {
                correct: offset,
                dxc,
                dxc_with_majorness,
                previous_excess,
            };
            self.warn_if_misread(field, offsets);

            previous_end = offset + size;
            previous_excess = self.excess_size(field);
        }
    }

    /// Whether DXC takes a field of `owner` for one of minimum precision, which never shares a
    /// register with one of full precision. Returns `None` if the field's precision plays no part.
    /// It plays a part only directly in a `cbuffer` block, for a field that is not an array, and
    /// without `-enable-16bit-types`.
    fn min_precision_for_dxc(&self, owner: &StructType, field: &Field) -> Option<bool> {
        let is_array = self.types.innermost(field.ty) != field.ty;
        if !owner.is_block || self.options.native_16bit || is_array {
            return None;
        }
        let is_min_precision = field.ty.is_numeric() && field.ty.element().is_min_precision();
        Some(is_min_precision || is_bool_matrix(field.ty))
    }

    /// The bytes that DXC adds to the size of a field that ends in a 16-bit matrix. It counts the
    /// matrix's last stored vector twice.
    fn excess_size(&self, field: &Field) -> u32 {
        let types = self.types;
        let element = types.innermost(field.ty);
        if let Some(id) = types.as_struct(element) {
            match types[id].fields.last() {
                Some(last) => self.excess_size(last),
                None => 0,
            }
        } else if is_16_bit_matrix(element) {
            // Each stored vector starts a register, so the remainder is the size of the last.
            types.layout(element, field.majorness, RULE).size % REGISTER
        } else {
            0
        }
    }

    /// Warns if DXC puts `field` at the wrong offset, or reads it from the wrong offset.
    fn warn_if_misread(&mut self, field: &Field, offsets: FieldOffsets) {
        let name = &field.name;
        let FieldOffsets { correct, dxc, .. } = offsets;

        if dxc != correct {
            let cause = if dxc != offsets.dxc_with_majorness {
                format!("as if it were not `{}`", majorness_keyword(field.majorness))
            } else if offsets.previous_excess > 0 {
                "because it counts four bytes an element in the 16-bit matrix before it".into()
            } else {
                "because it takes a `bool` matrix for one of minimum precision".into()
            };
            let message = format!("DXC puts `{name}` at byte {dxc} and not at {correct}, {cause}");
            self.warn(field.span, message, "pad it to the start of a register");
            return;
        }

        let offset_in_register = correct % REGISTER;
        if field.ty.is_matrix() && offset_in_register != 0 {
            let message = format!(
                "DXC reads `{name}` from the start of its register, \
                 and not from {offset_in_register} bytes in"
            );
            let remedy = "make it a vector, or pad it to the start of a register";
            self.warn(field.span, message, remedy);
        }
    }
}

/// What DXC does for SPIR-V.
impl DxcLayoutLint<'_> {
    /// Checks the struct that `ty` is or is an array of, and the structs inside it. Only the first
    /// difference in each struct is reported.
    ///
    /// Under `-fvk-use-dx-layout`, DXC keeps two of Vulkan's rules: a change of precision starts no
    /// new register, and a matrix whose stored vectors are wider than a register is aligned to two.
    pub(super) fn check_spirv_constants(&mut self, ty: Ty) {
        let types = self.types;
        let Some(id) = self.first_visit(ty, RULE) else {
            return;
        };
        let layout = types.struct_layout(id, RULE);

        let mut previous_end = 0;
        for (field, &offset) in types[id].fields.iter().zip(&layout.offsets) {
            self.check_spirv_constants(field.ty);

            // `first_offset` knows nothing of the previous field's precision, just like DXC.
            let mut dxc_offset = types.first_offset(previous_end, field.ty, field.majorness, RULE);
            let element = types.innermost(field.ty);
            let has_wide_vectors = is_2d_matrix(element)
                && types.layout(element, field.majorness, RULE).stride > REGISTER;
            if has_wide_vectors {
                dxc_offset = dxc_offset.next_multiple_of(2 * REGISTER);
            }

            let has_explicit_offset = field.pack_offset.is_some() || field.vulkan_offset.is_some();
            if dxc_offset != offset && !has_explicit_offset {
                let message = format!(
                    "DXC's SPIR-V puts `{}` at byte {dxc_offset} and not at {offset}",
                    field.name
                );
                self.warn(field.span, message, "give it a `packoffset`");
                return;
            }

            let size = types.layout(field.ty, field.majorness, RULE).size;
            previous_end = offset.saturating_add(size);
        }
    }
}
