//! Decorates the variable of an input or an output: its interpolation, its rate and its stream.

use rspirv::spirv::{Capability, Decoration, StorageClass, Word};

use super::assignment::VaryingStorage;
use super::stage_varying::StageVarying;
use crate::ir::{Interpolation, Rate, Sampling};
use crate::spirv::types::Builder;
use crate::target::Stage;
use crate::types::Scalar;

/// Adds the decorations that a variable takes from the varying that lives in it.
pub fn decorate(b: &mut Builder, variable: Word, source: StageVarying, storage: VaryingStorage) {
    let varying = source.varying;
    let takes_interpolation = match source.class {
        StorageClass::Input => b.stage == Some(Stage::Pixel),
        _ => matches!(b.stage, Some(Stage::Vertex | Stage::Mesh)),
    };
    if takes_interpolation {
        decorate_interpolation(b, variable, source, storage);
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
            .decorate_with_text(variable, Decoration::UserSemantic, source.semantic());
    }
    b.add_global_decorations(variable, source.id);
}

fn decorate_interpolation(
    b: &mut Builder,
    variable: Word,
    source: StageVarying,
    storage: VaryingStorage,
) {
    // Vulkan cannot interpolate integers or doubles.
    let element = stored_scalar(b, source, storage);
    if element.is_integer() || element == Scalar::F64 {
        b.writer.decorate(variable, Decoration::Flat);
        return;
    }
    let Some(interpolation) = source.varying.interpolation else {
        return;
    };

    // A built-in variable's name already says whether it is corrected for perspective.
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
fn stored_scalar(b: &Builder, source: StageVarying, storage: VaryingStorage) -> Scalar {
    if let VaryingStorage::BuiltIn(slice) = storage {
        return slice.variable.ty.element();
    }
    match b.cx.types.innermost(source.global.ty).element() {
        Scalar::Bool => Scalar::U32,
        other => other,
    }
}
