//! The LLVM types that hold HLSL's scalars in SSA values and in memory.
//!
//! LLVM's integers have no signedness, so `int` and `uint` are both `i32`. A `bool` is an `i1` in
//! an SSA value, and takes 32 bits in memory.

use crate::dxil::llvm::types::{F16, F32, F64, HIT_OBJECT, I1, I16, I32, I64, Type};
use crate::types::Scalar;

/// Returns the LLVM type of a scalar in an SSA value. Min-precision arithmetic is done in 16 bits.
pub fn register_type(scalar: Scalar) -> Type {
    if scalar == Scalar::Bool {
        return I1;
    }
    if scalar == Scalar::HitObject {
        return HIT_OBJECT;
    }
    match (scalar.is_float(), scalar.precision()) {
        (true, 16) => F16,
        (true, 32) => F32,
        (true, _) => F64,
        (false, 16) => I16,
        (false, 32) => I32,
        (false, _) => I64,
    }
}

/// Returns the scalar type that stands for `scalar` in a variable, a texel or a signature, where a
/// `bool` is a `uint`.
pub fn memory_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool {
        Scalar::U32
    } else {
        scalar
    }
}
