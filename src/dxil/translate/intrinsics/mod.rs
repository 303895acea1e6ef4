//! Translates the IR's ops for HLSL's intrinsics and methods into `dx.op` calls and scalar
//! arithmetic.
//!
//! Each file has one family. Its functions take operands that are scalars already, and return the
//! scalars of the result.
//!
//! | File | Family |
//! |---|---|
//! | `math` | Elementwise functions, such as `sin` and `lerp`, and derivatives |
//! | `linear_algebra` | Functions of whole vectors and matrices, such as `dot` and `mul` |
//! | `packed` | Four bytes in a word, and the dot product of two halves |
//! | `images` | Methods of textures and typed buffers |
//! | `waves` | Wave and quad operations |
//! | `helper_lanes` | `discard` and `IsHelperLane` |
//! | `barriers` | Memory and execution barriers |
//! | `primitives` | Geometry streams, and the ops of mesh and amplification shaders |
//! | `nodes` | The inputs, outputs and records of work graphs |
//! | `rays` | Ray tracing pipelines and ray queries |
//! | `hit_objects` | Shader execution reordering |

pub mod barriers;
pub mod helper_lanes;
pub mod hit_objects;
pub mod images;
mod linear_algebra;
pub mod math;
pub mod nodes;
pub mod packed;
pub mod primitives;
pub mod rays;
pub mod waves;

use super::{ScalarizedOperand, op_arguments};
use crate::dxil::builder::Builder;
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::Type;
use crate::dxil::ops::Op;

/// Calls an op that takes the scalars of `operands` and then a pointer to a struct, such as a
/// payload. The struct's type is the op's overload.
fn call_with_struct(
    b: &mut Builder,
    op: Op,
    result: Type,
    operands: &[ScalarizedOperand],
    pointer: Value,
) -> Value {
    let mut arguments = op_arguments(b, operands);
    arguments.push(pointer);
    let struct_type = b.module.types.pointee(b.ty(pointer));
    b.call_op(op, struct_type, result, &arguments)
}
