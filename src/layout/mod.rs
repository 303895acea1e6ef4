//! `hlslc layout`: where each member of a buffer lies, and why.
//!
//! A [`Survey`] is a shader's buffers under one [`Configuration`]. Each report is a function from surveys to text.
//! No file here knows a packing rule: every number is asked of [`crate::types::Types`], as code generation asks it.

mod advice;
mod casts;
mod compare;
mod configuration;
mod decode;
mod dxc;
mod explain;
mod host;
mod json;
mod map;
mod member;
mod survey;
mod svg;
mod table;

pub use compare::{check, compare};
pub use configuration::Configuration;
pub use decode::decode;
pub use dxc::warn_of_differences;
pub use explain::explain;
pub use host::{c, rust};
pub use json::json;
pub use map::map;
pub use survey::{BufferKind, Survey};
pub use svg::svg;
pub use table::table;
