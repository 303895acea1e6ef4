//! What the language provides without a declaration, as static tables: types, intrinsics, methods, semantics and
//! attributes.

pub mod attributes;
pub mod barriers;
mod bits;
pub mod constants;
mod geometry;
pub mod intrinsics;
pub mod methods;
mod numeric;
pub mod refused;
pub mod routines;
pub mod semantics;
pub mod signature;
pub mod tessellation;
pub mod type_names;
