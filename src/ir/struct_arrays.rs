//! How each target divides an array of structs among a stage's inputs or outputs into varyings.

use crate::target::Target;

/// The varyings of `Light lights[2]`, where `Light` has the fields `colour` and `range`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructArrayLayout {
    /// Each field is one varying, which is an array: `colour[2]`, then `range[2]`.
    ArrayPerField,
    /// Each element has varyings of its own: `lights[0].colour`, `lights[0].range`,
    /// `lights[1].colour`, then `lights[1].range`.
    VaryingsPerElement,
}

impl From<Target> for StructArrayLayout {
    fn from(target: Target) -> StructArrayLayout {
        match target {
            Target::Dxil => StructArrayLayout::ArrayPerField,
            Target::Spirv => StructArrayLayout::VaryingsPerElement,
        }
    }
}
