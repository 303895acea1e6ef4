//! `hlslc layout`: where each member of a buffer lies, and why.
//!
//! A [`BufferInventory`] is a shader's buffers under one [`Configuration`]. Each report is a function from inventories to text.
//! Every number of ours is asked of [`crate::types::Types`], as code generation asks it. Only `dxc` knows a rule of its
//! own, DXC's, and an ordinary compile calls it too.

mod advice;
mod casts;
mod compare;
mod configuration;
mod decode;
mod dxc;
mod explain;
mod host;
mod inventory;
mod json;
mod map;
mod member;
mod svg;
mod table;

pub use compare::{check, compare};
pub use configuration::Configuration;
pub use decode::decode;
pub use dxc::warn_of_differences;
pub use explain::explain;
pub use host::{c, rust};
pub use inventory::{BufferInventory, BufferKind};
pub use json::json;
pub use map::map;
pub use svg::svg;
pub use table::table;
