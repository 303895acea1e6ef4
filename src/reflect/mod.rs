//! The information about a shader that both back ends give to other tools.
//!
//! **Reflection** describes a shader's interface to the application: its entry points, resources,
//! bindings and buffer layouts. [`describe()`] builds a [`record::Reflection`] from the IR, and
//! `json` writes that record for `--reflect`. [`Usage`] finds the globals that the code uses.
//!
//! **Debug information** is written by each back end in its own format, from shared parts:
//! [`Locator`] turns spans into files, lines and columns, and [`LexicalBlocks`] nests the source's
//! scopes.

mod buffer_types;
mod describe;
mod field_members;
mod json;
mod lexical_blocks;
mod locator;
mod nodes;
pub mod record;
mod usage;

pub use describe::{Placements, describe};
pub use field_members::member_name;
pub use lexical_blocks::LexicalBlocks;
pub use locator::{Locator, Position};
pub use usage::Usage;

/// The compiler's name and version, as debug information records them.
pub const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));
