//! HLSL's types, and the rules that lay them out in memory.
//!
//! A type is named by a [`Ty`], a 32-bit handle. Types are interned, so two handles are equal
//! exactly when their types are. The [`Types`] table holds the definitions, and [`Types::kind`]
//! unpacks a handle into a [`TyKind`] to match on.
//!
//! The checker and the IR share one table. Some types, such as enums and the types of literals,
//! exist only in the checker. [`Types::stored`] gives the type that the IR uses in their place.
//!
//! - `handle`, `table` and `contents` are the handle, the table, and a summary of each type.
//! - `scalar`, `record`, `resource`, `object` and `node` define the families of types.
//! - `stored` maps the checker's types to the IR's.
//! - `layout_rule` lists the packing rules, and `layout` computes sizes and offsets by them.
//! - `spelling` names types in messages, and `link_name` holds what name mangling needs.

mod coherence;
mod contents;
mod handle;
mod layout;
mod layout_rule;
mod link_name;
mod node;
mod object;
mod record;
mod resource;
mod scalar;
mod spelling;
mod stored;
mod table;

pub use coherence::Coherence;
pub use contents::Contents;
pub use handle::{MAX_LANES, MAX_SHORT_LANES, Shape, Ty, TyKind};
pub use layout_rule::{LayoutRule, REGISTER};
pub use link_name::{LinkArgument, LinkName, LinkScope};
pub use node::{NodeObject, RecordScope};
pub use object::{Object, SpirvOperand, SpirvType, Topology};
pub use record::{BitField, EnumId, EnumType, Field, MajornessSource, StructId, StructType};
pub use resource::{Access, Dimension, Norm, Resource, ResourceKind};
pub use scalar::Scalar;
pub use table::Types;
