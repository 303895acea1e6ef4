//! The rules that refuse a declaration or a body which has a meaning, but is wrong. They add nothing to the tree.
//!
//! These hold whether or not an entry point uses the code. Those that depend on the entry point are in `lower::rules`.

mod annotations;
mod attributes;
mod bodies;
mod modifiers;
mod vulkan;

pub use modifiers::Declaration;
