//! The rules that refuse a declaration which has a meaning, but is not allowed.
//!
//! They only report, and add nothing to the model. They hold whether or not an entry point uses the
//! declaration.
//!
//! - `modifiers` checks keywords such as `static` and `nointerpolation`.
//! - `attributes` checks the arguments of attributes, and attributes that contradict each other.
//! - `vulkan` checks which globals each `[[vk::…]]` attribute can stand on.
//! - `annotations` checks registers, offsets and payload access qualifiers.

mod annotations;
mod attributes;
mod modifiers;
mod vulkan;

pub use modifiers::DeclarationKind;
