//! The syntax tree: what the source says, before any name is resolved or any type is known.
//!
//! A translation unit is a list of [`Decl`]s. Nodes live in a bump arena, which is the lifetime
//! `'a` throughout, and they are all `Copy`.
//!
//! Built-in type names such as `float3`, `void` and `Texture2D` are ordinary identifiers here. An
//! `Error` node stands where a syntax error has been reported, so that the checker does not report
//! it again.

mod declarations;
mod expressions;
mod paths;
mod statements;
mod types;

pub use self::declarations::*;
pub use self::expressions::*;
pub use self::paths::*;
pub use self::statements::*;
pub use self::types::*;
