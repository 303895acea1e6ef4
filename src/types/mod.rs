//! Interned types, and the rules that lay them out in memory.
//!
//! The checker and the IR share one table. Some types exist only in the checker: see [`Types::stored`].

mod layout;
mod link_name;
mod object;
mod record;
mod resource;
mod scalar;
mod spelling;
mod table;

pub use layout::{LayoutRule, REGISTER};
pub use link_name::{LinkArgument, LinkName, LinkScope};
pub use object::{Object, SpirvOperand, SpirvType, Topology};
pub use record::{BitField, EnumId, EnumType, Field, MajornessSource, StructId, StructType};
pub use resource::{Access, Dimension, Norm, Resource, ResourceKind};
pub use scalar::Scalar;
pub use table::{Contents, Shape, Ty, TyKind, Types};
