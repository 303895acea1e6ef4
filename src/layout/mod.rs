//! The reports of `hlslc layout`, which show where each member of a buffer lies, and why.
//!
//! A [`Configuration`] is a set of packing rules and a default matrix majorness, such as `vk+row`.
//! The command checks the shader once for each configuration, and collects the shader's buffers in
//! a [`BufferInventory`]. Each report is a function from the inventories of some `files` to text.
//!
//! - `configuration`, `inventory`, `buffer`, `selection`, `counterparts`, `casts` and `places`
//!   gather what is to be shown.
//! - `member` and `cells` walk a buffer's members and its scalars, with their offsets.
//! - `reports` holds the reports on one configuration: the table, the map, JSON and so on.
//! - `comparison` holds `--compare` and `--check`, which take several configurations.
//! - `host` writes C and Rust structs that have the same bytes as the buffers, and checks the
//!   user's own C++ structs.
//! - `dxc` warns where DXC would read other bytes. Every ordinary compile runs it too.
//!
//! Every size and offset comes from [`crate::types::Types`], as it does for code generation. Only
//! `dxc` has layout rules of its own, which are DXC's.

mod buffer;
mod casts;
mod cells;
mod comparison;
mod configuration;
mod counterparts;
mod dxc;
mod files;
mod host;
mod inventory;
mod majorness;
mod member;
mod places;
mod reports;
mod selection;
mod text_table;

pub use buffer::BufferKind;
pub use comparison::{check, compare};
pub use configuration::Configuration;
pub use dxc::warn_of_differences;
pub use files::FileLayouts;
pub use host::{HostCheck, c, rust};
pub use inventory::BufferInventory;
pub use reports::{cast_view, decode, explain, json, layout_view, map, range_json, svg, table};
pub use selection::Selection;
