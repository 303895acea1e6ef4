//! What a pipeline sees of the module: descriptors, inputs, outputs and execution modes.

pub mod bindings;
pub mod builtins;
pub mod descriptors;
pub mod globals;
pub mod interpolation;
pub mod locations;
pub mod modes;
pub mod placements;
pub mod resources;
pub mod scalars;
pub mod varyings;
