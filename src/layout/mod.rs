//! `hlslc layout`: where each member of a buffer lies, and why.
//!
//! A [`Survey`] is a shader's buffers under one [`Configuration`]. Each report is a function from surveys to text.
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
