//! Declares and accesses an entry point's *varyings*: its inputs and outputs.
//!
//! The IR has one global for each semantic. In Vulkan each becomes one of two things:
//!
//! - a variable of its own with a `Location`, such as `TEXCOORD0`;
//! - all or part of a built-in variable, such as `SV_Position` or `SV_ClipDistance1`.
//!
//! `assignment.rs` decides which, with the tables of `builtins.rs` and `system_values.rs` and the
//! numbering of `locations.rs`. [`Varyings`] then declares the variables, and loads and stores
//! them.

mod assignment;
mod builtin_access;
mod builtins;
mod decorations;
mod locations;
mod stage_varying;
mod system_values;
mod usage;
mod variables;

pub use builtins::BuiltInVariable;
pub use stage_varying::StageVarying;
pub use variables::Varyings;
