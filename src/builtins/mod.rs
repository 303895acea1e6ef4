//! What the language provides without a declaration, as static tables.
//!
//! There is no prelude to parse. The checker looks a name up here when it finds no declaration.
//!
//! | Table | Holds |
//! |---|---|
//! | [`type_names`] | The scalars, vectors and matrices, such as `half3x4` |
//! | [`intrinsics`] | The generic functions, such as `lerp`, in the patterns of [`signature`] |
//! | [`routines`] | The functions and methods with one fixed signature, such as `TraceRay` |
//! | [`methods`] | The methods of resources, such as `SampleLevel` |
//! | [`nodes`] | The routines of work graphs, such as `OutputComplete` |
//! | [`descriptions`] | The parameters' names and a sentence for each of those |
//! | [`constants`] | Named integers such as `RAY_FLAG_NONE`, and the built-in structs |
//! | [`semantics`], [`attributes`] | Where each system value and each attribute may stand |
//! | [`refused`] | Names of DXC's or GLSL's that hlslc lacks, such as `tex2D` and `mix` |
//!
//! An intrinsic that is not one op of the IR is written out in `expansions`. Lowering calls two
//! of those directly: [`barriers`] and [`tessellation`].

pub mod attributes;
pub mod constants;
pub mod descriptions;
mod expansions;
pub mod intrinsics;
pub mod methods;
pub mod nodes;
pub mod refused;
pub mod routines;
pub mod semantics;
pub mod signature;
pub mod type_names;

pub use expansions::{barriers, tessellation};
