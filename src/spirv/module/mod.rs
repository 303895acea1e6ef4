//! The SPIR-V module as it is built: ids, instructions, capabilities and the final words.

pub mod composite;
pub mod features;
pub mod listing;
pub mod writer;
