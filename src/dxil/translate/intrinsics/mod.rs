//! Translates the IR's ops for HLSL's intrinsics and methods into `dx.op` calls and scalar
//! arithmetic.
//!
//! Each file has one family: `math`, `images` (textures and typed buffers), `waves`, `rays`,
//! `packed` (bytes and halves in a word) and `barriers`. Their functions take operands that are
//! scalars already, and return the scalars of the result.

pub mod barriers;
pub mod images;
pub mod math;
pub mod packed;
pub mod rays;
pub mod waves;
