//! Decorates the variable of an input or an output: its interpolation, its geometry stream, and
//! its *rate*, which says whether it belongs to a whole patch or primitive and not to a vertex.

use rspirv::spirv::{Capability, Decoration, StorageClass, Word};

use super::assignment::VaryingStorage;
use super::stage_varying::StageVarying;
use crate::ir::{Interpolation, Rate, Sampling};
use crate::spirv::types::Builder;
use crate::target::Stage;
use crate::types::Scalar;

/// Adds the decorations that a variable takes from the varying that lives in it.
pub fn decorate(b: &mut Builder, variable: Word, declared: StageVarying, storage: VaryingStorage) {
    let varying = declared.varying;
    // Only a pixel shader's inputs decide how a value is interpolated. As in DXC, the outputs of
    // vertex and mesh shaders are decorated too, and those of the other stages are not.
    let takes_interpolation = match declared.class {
        StorageClass::Input => b.stage == Some(Stage::Pixel),
        _output => matches!(b.stage, Some(Stage::Vertex | Stage::Mesh)),
    };
    if takes_interpolation {
        decorate_interpolation(b, variable, declared, storage);
    }

    match varying.rate {
        Rate::Patch => b.writer.decorate(variable, Decoration::Patch),
        Rate::Primitive => b.writer.decorate(variable, Decoration::PerPrimitiveEXT),
        Rate::Single | Rate::Vertex => {}
    }
    if varying.stream > 0 {
        b.writer.need_capability(Capability::GeometryStreams);
        b.writer
            .decorate_with(variable, Decoration::Stream, varying.stream.into());
    }
    if b.spirv_options().reflect {
        b.writer
            .decorate_with_text(variable, Decoration::UserSemantic, declared.semantic());
    }
    b.add_global_decorations(variable, declared.id);
}

fn decorate_interpolation(
    b: &mut Builder,
    variable: Word,
    declared: StageVarying,
    storage: VaryingStorage,
) {
    // Vulkan cannot interpolate integers or doubles.
    let element = stored_scalar(b, declared, storage);
    if element.is_integer() || element == Scalar::F64 {
        b.writer.decorate(variable, Decoration::Flat);
        return;
    }
    let Some(interpolation) = declared.varying.interpolation else {
        return;
    };

    // Vulkan fixes the kind of interpolation of a built-in variable, so only a variable with a
    // location gets one. `BaryCoordKHR` and `BaryCoordNoPerspKHR` are two built-ins, for example.
    if let VaryingStorage::Own(_) = storage {
        match interpolation {
            Interpolation::Flat => b.writer.decorate(variable, Decoration::Flat),
            Interpolation::NoPerspective(_) => {
                b.writer.decorate(variable, Decoration::NoPerspective)
            }
            Interpolation::Perspective(_) => {}
        }
    }

    if let Interpolation::Perspective(sampling) | Interpolation::NoPerspective(sampling) =
        interpolation
    {
        match sampling {
            Sampling::Center => {}
            Sampling::Centroid => b.writer.decorate(variable, Decoration::Centroid),
            Sampling::Sample => {
                b.writer.need_capability(Capability::SampleRateShading);
                b.writer.decorate(variable, Decoration::Sample);
            }
        }
    }
}

/// The type of the scalars in a varying's variable.
fn stored_scalar(b: &Builder, declared: StageVarying, storage: VaryingStorage) -> Scalar {
    if let VaryingStorage::BuiltIn(slice) = storage {
        return slice.variable.ty.element();
    }
    match b.cx.types.innermost(declared.global.ty).element() {
        // An input or an output cannot be a `bool`, so it is stored as a `uint`.
        Scalar::Bool => Scalar::U32,
        other => other,
    }
}
