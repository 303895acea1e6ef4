//! DXIL's numbers for the types of components, which resources, signatures and reflection share.

use crate::types::{Norm, Scalar};

/// Returns DXIL's `ComponentType` for the components of a texel or of a signature element.
pub fn component_type(scalar: Scalar, norm: Option<Norm>) -> u32 {
    let width = if scalar.is_min_precision() {
        0
    } else {
        scalar.bits() / 32
    };
    match norm {
        _ if scalar == Scalar::Bool => 1,
        _ if !scalar.is_float() => 2 + 2 * width + u32::from(!scalar.is_signed()),
        None => 8 + width,
        Some(norm) => 11 + 2 * width + u32::from(norm == Norm::Unsigned),
    }
}
