//! How HLSL's types and names appear in an LLVM module.
//!
//! The validator, the linker and drivers all see these, so they are spelt as DXC spells them.
//! `scalar_types` gives the type of a scalar, and `type_converter` builds vectors, matrices,
//! structs and resources from those. `mangling` gives the names that libraries are linked by, and
//! `unique_names` keeps two symbols or two structs from having one name.

pub mod mangling;
mod scalar_types;
mod type_converter;
mod unique_names;

pub use self::scalar_types::{memory_scalar, register_type};
pub use self::type_converter::{TypeConverter, VectorLayout};
pub use self::unique_names::UniqueNames;
