//! Translates the ops that ask about an image without reading it: `GetDimensions`,
//! `CalculateLevelOfDetail` and `GetSamplePosition`.

use rspirv::spirv::{Capability, Op, StorageClass, Word};

use super::image_access::{ImageAccess, LoadedImage};
use crate::base::Result;
use crate::ir::{Image, Operands};
use crate::spirv::interface::resources::Resources;
use crate::spirv::module::composite;
use crate::spirv::types::{AccessChain, Builder, TypedId};
use crate::types::{Scalar, Ty};

const FLOAT2: Ty = Ty::vector(Scalar::F32, 2);

/// Direct3D's standard sample patterns, as x and y in sixteenths of a pixel from its centre. The
/// pattern for N samples starts at index N. Index 0 is for a sample that no pattern has.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// The number of samples in the largest standard pattern.
const MAX_STANDARD_SAMPLES: u32 = 16;

pub fn query(
    b: &mut Builder,
    resources: &mut Resources,
    access: &ImageAccess,
    image: &LoadedImage,
) -> Result<TypedId> {
    b.writer.need_capability(Capability::ImageQuery);
    let ty = access.result_type;
    let result = match access.op {
        Image::Size => match access.operand_id(Operands::LEVEL) {
            Some(level) => b.op(Op::ImageQuerySizeLod, ty, &[image.id, level]),
            None => b.op(Op::ImageQuerySize, ty, &[image.id]),
        },
        Image::Levels => b.op(Op::ImageQueryLevels, ty, &[image.id]),
        Image::Samples => b.op(Op::ImageQuerySamples, ty, &[image.id]),
        Image::SamplePosition => {
            let count = b.op(Op::ImageQuerySamples, Ty::UINT, &[image.id]);
            sample_position(b, count.id, access.required(Operands::SAMPLE).id)
        }
        Image::ClampedLod | Image::UnclampedLod => {
            let source = access.sampled_image(b, resources, image)?;
            let coordinate = access.required(Operands::COORDINATE);
            // The instruction returns the clamped level and then the unclamped one.
            let levels = b.op(Op::ImageQueryLod, FLOAT2, &[source, coordinate.id]);
            let lane = if access.op == Image::ClampedLod { 0 } else { 1 };
            b.extract(levels, lane)
        }
        other => unreachable!("{other:?} is not a query"),
    };
    Ok(result)
}

/// The position of one of `count` samples. SPIR-V cannot ask an image for its pattern, so the
/// standard pattern is assumed. A sample that is not in it lies at the centre of the pixel.
fn sample_position(b: &mut Builder, count: Word, sample: Word) -> TypedId {
    let table = sample_position_table(b);

    // index = (sample < count && count <= 16) ? count + sample : 0
    let centre = b.uint(0);
    let max_count = b.uint(MAX_STANDARD_SAMPLES);
    let exists = b.op(Op::ULessThan, Ty::BOOL, &[sample, count]);
    let is_standard = b.op(Op::ULessThanEqual, Ty::BOOL, &[count, max_count]);
    let is_listed = b.op(Op::LogicalAnd, Ty::BOOL, &[exists.id, is_standard.id]);
    let position = b.op(Op::IAdd, Ty::UINT, &[count, sample]);
    let index = b.op(Op::Select, Ty::UINT, &[is_listed.id, position.id, centre]);

    AccessChain::new(StorageClass::Private, table, FLOAT2)
        .with_outer_index(index.id)
        .load(b)
}

/// Declares a private variable that holds [`SAMPLE_POSITIONS`] in pixels.
fn sample_position_table(b: &mut Builder) -> Word {
    let mut positions = Vec::with_capacity(SAMPLE_POSITIONS.len());
    for [x, y] in SAMPLE_POSITIONS {
        let x = b.float(f64::from(x) / 16.0);
        let y = b.float(f64::from(y) / 16.0);
        positions.push(b.construct(FLOAT2, &[x, y]).id);
    }

    let element_type = b.type_id(FLOAT2);
    let table_type = b.array_type(element_type, Some(positions.len() as u32));
    let table = composite::constant(&mut b.writer, table_type, &positions);
    b.writer
        .variable(StorageClass::Private, table_type, Some(table))
}
