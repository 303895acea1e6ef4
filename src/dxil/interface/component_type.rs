//! DXIL's numbers for the types of components, which resources, signatures and reflection share.

use crate::types::{Norm, Scalar};

/// DXIL's `ComponentType`.
#[derive(Clone, Copy)]
pub enum ComponentType {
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
    PackedS8x32 = 17,
    PackedU8x32 = 18,
}

impl ComponentType {
    /// The type with this number in a stored module. The number 0 stands for no type.
    pub fn from_number(number: u32) -> Option<ComponentType> {
        use ComponentType::*;

        #[rustfmt::skip]
        const ALL: [ComponentType; 18] = [
            I1, I16, U16, I32, U32, I64, U64, F16, F32, F64, SNormF16, UNormF16, SNormF32,
            UNormF32, SNormF64, UNormF64, PackedS8x32, PackedU8x32,
        ];
        ALL.get(number.checked_sub(1)? as usize).copied()
    }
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
