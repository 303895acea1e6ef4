//! Turns HLSL's resources into Vulkan's descriptors.
//!
//! While the code is translated, a resource value is a [`Handle`], which says where its descriptor
//! is. Using a handle makes [`Resources`] declare a variable for it, with a type from
//! `descriptor_types.rs`. Once all the code is written, `bindings.rs` numbers the variables.

mod binding_requests;
mod bindings;
mod descriptor_types;
mod handle;
mod names;
mod native_heaps;
mod source;
mod variables;

pub use handle::Handle;
pub use source::ResourceView;
pub use variables::Resources;
