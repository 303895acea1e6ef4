//! What the language provides without a declaration, as static tables: types, intrinsics, methods, semantics and
//! attributes.

pub mod attributes;
mod bits;
mod geometry;
pub mod intrinsics;
pub mod methods;
mod numeric;
pub mod refused;
pub mod semantics;
pub mod signature;
pub mod type_names;
