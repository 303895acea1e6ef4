//! Turns a type as the source writes it into a type of the model.
//!
//! `row_major float3x3 m[N + 1]` takes three steps: the name gives a type, the keywords qualify it,
//! and the dimensions make an array of it. This is the declaration checker's work, because a type
//! may define a struct or instantiate a template.
//!
//! - `written_types` resolves names and dimensions, and `qualifiers` applies keywords.
//! - `requirements` refuses a type that is incomplete, too large, or unfit for a buffer.
//! - `builtin_templates` makes vectors and matrices, `resources` makes buffers, textures and
//!   samplers, and `objects` makes streams, patches, ray queries and buffer pointers.
//! - `spirv_types` makes the types of inline SPIR-V, and `builtin_structs` those such as `RayDesc`.

mod builtin_structs;
mod builtin_templates;
mod objects;
mod qualifiers;
mod requirements;
mod resources;
mod spirv_types;
mod written_types;

pub use qualifiers::spell_modifiers;
