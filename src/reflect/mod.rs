//! What tools are told of a shader on either target: its interface, and where its code came from.

mod blocks;
mod describe;
mod json;
mod locator;
pub mod record;
mod usage;

pub use blocks::Blocks;
pub use describe::{Placements, describe};
pub use locator::{Locator, Position};
pub use usage::Usage;

/// The compiler, as debug information names it.
pub const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// A field's name in a debugger, which shows the integer that holds bit-fields under all their names.
pub fn member_name(field: &crate::types::Field) -> String {
    describe::names(field)
        .map(|(name, _)| name.as_str())
        .collect::<Vec<_>>()
        .join("_")
}
