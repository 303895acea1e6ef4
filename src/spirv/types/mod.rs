//! Represents the IR's types and values in SPIR-V, both in SSA values and in memory.
//!
//! The [`Builder`] adds the IR's types to the module's writer. A [`MemoryForm`] says how a buffer
//! or a stage variable holds a value, and an [`AccessChain`] loads and stores through that form.

mod access_chain;
pub mod addresses;
pub mod atomics;
pub mod buffer_layout;
mod builder;
mod constants;
pub mod conversions;
pub mod image_formats;
pub mod image_types;
mod inline_decorations;
mod memory_form;
pub mod shapes;
mod specialization_constants;
mod value_types;
mod values;

pub use access_chain::AccessChain;
pub use builder::{Builder, TypedId, TypedIds};
pub use constants::literal_words;
pub use memory_form::MemoryForm;
pub use value_types::struct_name;
