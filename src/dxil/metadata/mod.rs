//! Writes a program's interface as DXIL's named metadata, such as `!dx.entryPoints`.
//!
//! There are two sets. The module that a driver compiles gets the set from `named`, whose records
//! come from `entry_points`, `signatures` and `resources`, and end in `tagged_lists`. Reflection
//! needs more, so `reflection` makes a copy in which resources have their names, with
//! `type_annotations` for the contents of buffers and `counters` for the instructions.
//!
//! DXC defines the records in `docs/DXIL.rst` and `DxilMetadataHelper.h`.

mod counters;
pub mod entry_points;
mod named;
mod nodes;
mod reflection;
pub mod resources;
pub mod signatures;
mod tagged_lists;
pub mod type_annotations;

pub use self::named::add_named_metadata;
pub use self::reflection::{reflection_metadata, statistics_bitcode};
