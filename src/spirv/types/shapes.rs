//! Says which kind of SPIR-V type stands for each shape of number in the IR.
//!
//! As in DXC, an HLSL row is a SPIR-V column. SPIR-V's matrices must hold floats, and must have at
//! least two rows and two columns, so some HLSL matrices become other types:
//!
//! | HLSL                   | SPIR-V                                  |
//! |------------------------|-----------------------------------------|
//! | `float2x3`             | a matrix of two columns, each a `vec3`  |
//! | `int2x3`               | an array of two `ivec3`                 |
//! | `float1x3`, `float3x1` | a `vec3`                                |
//! | `float1x1`             | a `float`                               |
//! | `vector<float, 8>`     | an array of eight `float`               |

use crate::types::{Scalar, Shape, Ty, Types};

/// The IR's type for the address in a `vk::BufferPointer`.
pub const ADDRESS: Ty = Ty::scalar(Scalar::Address);

/// What stands for an [`ADDRESS`] in SPIR-V: its low half, then its high half.
pub const ADDRESS_HALVES: Ty = Ty::vector(Scalar::U32, 2);

/// Whether the type is a scalar or a vector in SPIR-V.
pub fn is_scalar_or_vector(ty: Ty) -> bool {
    let Some((_, shape)) = ty.as_numeric() else {
        return false;
    };
    let (rows, columns) = shape.grid();
    (rows == 1 || columns == 1) && !ty.is_long_vector()
}

/// Whether the type is an `OpTypeMatrix` in SPIR-V.
pub fn is_spirv_matrix(ty: Ty) -> bool {
    ty.is_matrix() && !is_scalar_or_vector(ty) && ty.element().is_float()
}

/// Whether the type is a matrix of one row. In SPIR-V such a matrix is its row, so the IR's row
/// index has no counterpart there.
pub fn is_single_row(ty: Ty) -> bool {
    matches!(ty.as_numeric(), Some((_, Shape::Matrix(1, _))))
}

/// The type of one column of an HLSL matrix.
pub fn column_type(matrix: Ty) -> Ty {
    let (rows, _) = matrix.shape().grid();
    Ty::vector(matrix.element(), rows)
}

/// The type that `depth` indices reach in nested arrays, matrices and vectors.
pub fn indexed_type(types: &Types, mut ty: Ty, depth: usize) -> Ty {
    for _ in 0..depth {
        ty = types.part(ty, 0);
    }
    ty
}
