//! DXIL's numbers for the types of components, which resources, signatures and reflection share.

use crate::types::{Norm, Scalar};

/// DXIL's `ComponentType`.
#[derive(Clone, Copy)]
enum ComponentType {
    I1 = 1,
    I16 = 2,
    U16 = 3,
    I32 = 4,
    U32 = 5,
    I64 = 6,
    U64 = 7,
    F16 = 8,
    F32 = 9,
    F64 = 10,
    SNormF16 = 11,
    UNormF16 = 12,
    SNormF32 = 13,
    UNormF32 = 14,
    SNormF64 = 15,
    UNormF64 = 16,
}

/// Returns DXIL's `ComponentType` for the components of a texel, a signature element or a field.
/// A minimum-precision type counts as 16 bits wide, and `norm` matters only for a float.
pub fn component_type(scalar: Scalar, norm: Option<Norm>) -> u32 {
    use ComponentType::*;

    if scalar == Scalar::Bool {
        return I1 as u32;
    }
    let [narrow, normal, wide] = if scalar.is_float() {
        match norm {
            None => [F16, F32, F64],
            Some(Norm::Signed) => [SNormF16, SNormF32, SNormF64],
            Some(Norm::Unsigned) => [UNormF16, UNormF32, UNormF64],
        }
    } else if scalar.is_signed() {
        [I16, I32, I64]
    } else {
        [U16, U32, U64]
    };
    let component = match scalar.precision() {
        16 => narrow,
        32 => normal,
        _ => wide,
    };
    component as u32
}
