//! Sampling, loading, storing and querying images.

use rspirv::spirv::{Capability, Decoration, ImageFormat, ImageOperands, Op, StorageClass, Word};

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Atomic, Image, Operands};
use crate::spirv::interface::resources::{Handle, Resources, View};
use crate::spirv::module::composite::{self, Note};
use crate::spirv::module::writer::{Id, Literal, Operand, Words, ids};
use crate::spirv::types::arithmetic::convert;
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::formats;
use crate::spirv::types::place::{self, Place};
use crate::types::{Scalar, Ty};

/// One image op with its operands.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub op: Image,
    pub image: Handle,
    pub sampler: Option<Handle>,
    pub operands: Operands,
    pub args: &'a [Typed],
    pub ty: Ty,
}

impl Access<'_> {
    fn get(&self, operand: Operands) -> Option<Word> {
        Some(self.args[self.operands.position(operand)?].id)
    }

    fn has(&self, operand: Operands) -> bool {
        self.operands.intersects(operand)
    }
}

/// An image as the ops take it.
struct Loaded {
    image: Word,
    /// With its sampler, if it is a combined descriptor.
    combined: Option<Word>,
    format: ImageFormat,
}

pub fn load_descriptor(b: &mut Builder, resources: &mut Resources, handle: Handle) -> Result<Word> {
    if let Some(made) = handle.made {
        return Ok(made);
    }
    let (pointer, variable) = resources.pointer(b, handle, View::Own)?;
    let loaded = b.w.shared(Op::Load, variable.element, &[Id(pointer)]);
    Ok(marked(b, loaded, handle.non_uniform))
}

fn marked(b: &mut Builder, id: Word, non_uniform: bool) -> Word {
    if non_uniform {
        b.w.mark(id, Decoration::NonUniform);
    }
    id
}

fn load_image(b: &mut Builder, resources: &mut Resources, handle: Handle) -> Result<Loaded> {
    let descriptor = load_descriptor(b, resources, handle)?;
    let format = match handle.made {
        Some(_) => formats::format(b, handle.resource, None)?,
        None => resources.pointer(b, handle, View::Own)?.1.format,
    };
    if !handle.is_combined(b) {
        return Ok(Loaded {
            image: descriptor,
            combined: None,
            format,
        });
    }
    let ty = formats::image_type(b, handle.resource, format)?;
    let image = b.w.shared(Op::Image, ty, &[Id(descriptor)]);
    Ok(Loaded {
        image: marked(b, image, handle.non_uniform),
        combined: Some(descriptor),
        format,
    })
}

fn with_sampler(
    b: &mut Builder,
    resources: &mut Resources,
    loaded: &Loaded,
    access: Access,
) -> Result<Word> {
    let sampler = access.sampler.expect("the op has a sampler");
    if let Some(combined) = loaded.combined.filter(|_| sampler.is_combined(b)) {
        return Ok(combined);
    }
    let (state, image_type) = (
        load_descriptor(b, resources, sampler)?,
        b.w.type_of(loaded.image),
    );
    let ty = formats::sampled_image_type(b, image_type);
    let both =
        b.w.shared(Op::SampledImage, ty, &[Id(loaded.image), Id(state)]);
    Ok(marked(
        b,
        both,
        access.image.non_uniform || sampler.non_uniform,
    ))
}

/// Gives the op's result and its status.
pub fn emit(
    b: &mut Builder,
    resources: &mut Resources,
    access: Access,
) -> Result<(Option<Typed>, Option<Word>)> {
    let loaded = load_image(b, resources, access.image)?;
    let (image, coordinate) = (loaded.image, access.get(Operands::COORDINATE));
    let (resource, compare) = (access.image.resource, access.get(Operands::COMPARE));
    let gather = |b: &mut Builder, channel: u32| match compare {
        None => Ok((
            [Op::ImageGather, Op::ImageSparseGather],
            Some(b.uint(channel)),
        )),
        Some(_) if channel == 0 => Ok(([Op::ImageDrefGather, Op::ImageSparseDrefGather], compare)),
        Some(_) => Err(Box::new(Diagnostic::unsupported(
            b.w.span,
            "a comparing gather of a channel other than red in SPIR-V",
        ))),
    };
    let ([plain, sparse], last) = match access.op {
        Image::Sample => {
            let ops = match (
                compare.is_some(),
                access.has(Operands::LEVEL | Operands::DDX),
            ) {
                (false, false) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
                (false, true) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
                (true, false) => [
                    Op::ImageSampleDrefImplicitLod,
                    Op::ImageSparseSampleDrefImplicitLod,
                ],
                (true, true) => [
                    Op::ImageSampleDrefExplicitLod,
                    Op::ImageSparseSampleDrefExplicitLod,
                ],
            };
            (ops, compare)
        }
        Image::GatherRed => gather(b, 0)?,
        Image::GatherGreen => gather(b, 1)?,
        Image::GatherBlue => gather(b, 2)?,
        Image::GatherAlpha => gather(b, 3)?,
        Image::Load if resource.is_writable() || coordinate.is_none() => {
            if resource.is_writable() && loaded.format == ImageFormat::Unknown {
                b.w.need(Capability::StorageImageReadWithoutFormat);
            }
            ([Op::ImageRead, Op::ImageSparseRead], None)
        }
        Image::Load => ([Op::ImageFetch, Op::ImageSparseFetch], None),
        Image::Store => {
            if loaded.format == ImageFormat::Unknown {
                b.w.need(Capability::StorageImageWriteWithoutFormat);
            }
            let texel = access.args[access
                .operands
                .position(Operands::TEXEL)
                .expect("a store has a texel")];
            let texel = convert(b, texel, formats::sampled(texel.ty.element()));
            let mut operands = ids(&[
                image,
                coordinate.expect("a store has a coordinate"),
                texel.id,
            ]);
            operands.extend(optional_operands(b, access));
            b.w.perform(Op::ImageWrite, operands);
            return Ok((None, None));
        }
        _ => return Ok((Some(query(b, resources, &loaded, access)?), None)),
    };

    let source = if access.sampler.is_some() {
        with_sampler(b, resources, &loaded, access)?
    } else {
        image
    };
    // A subpass input is read at an offset from the pixel.
    let coordinate = coordinate.unwrap_or_else(|| b.splat(Ty::vector(Scalar::I32, 2), 0));
    let mut operands: Vec<Operand> = [source, coordinate]
        .into_iter()
        .chain(last)
        .map(Id)
        .collect();
    operands.extend(optional_operands(b, access));
    let read = access
        .ty
        .with_element(formats::sampled(resource.element.element()));
    let read_id = b.ty(read);
    let (texel, status) = if access.has(Operands::STATUS) {
        b.w.need(Capability::SparseResidency);
        let uint = b.ty(Ty::UINT);
        let pair = b.w.global(Op::TypeStruct, None, &[Id(uint), Id(read_id)]);
        let both = b.w.emit(sparse, pair, operands);
        (
            composite::extract(&mut b.w, read_id, both, 1),
            Some(composite::extract(&mut b.w, uint, both, 0)),
        )
    } else {
        (b.w.emit(plain, read_id, operands), None)
    };
    Ok((
        Some(convert(b, Typed::new(texel, read), access.ty.element())),
        status,
    ))
}

/// The mask of image operands and their values, if there are any.
fn optional_operands(b: &mut Builder, access: Access) -> Vec<Operand> {
    let offset = access
        .operands
        .position(Operands::OFFSET)
        .map(|at| access.args[at]);
    let offset = offset.filter(|offset| offset.id != b.splat(offset.ty, 0));
    let is_constant = offset.is_some_and(|offset| {
        let lanes = b.scalars(offset);
        lanes
            .iter()
            .all(|lane| matches!(b.w.note(lane.id), Note::ScalarConstant))
    });
    let scope = access
        .image
        .shared_with(b)
        .filter(|_| b.has_memory_model())
        .map(|scope| b.uint(scope as u32));
    let way = if access.op == Image::Store {
        ImageOperands::MAKE_TEXEL_AVAILABLE
    } else {
        ImageOperands::MAKE_TEXEL_VISIBLE
    };
    // In the order of their bits.
    let rows = [
        (ImageOperands::BIAS, access.get(Operands::BIAS)),
        (ImageOperands::LOD, access.get(Operands::LEVEL)),
        (ImageOperands::GRAD, access.get(Operands::DDX)),
        (ImageOperands::GRAD, access.get(Operands::DDY)),
        (
            if is_constant {
                ImageOperands::CONST_OFFSET
            } else {
                ImageOperands::OFFSET
            },
            offset.map(|o| o.id),
        ),
        (ImageOperands::SAMPLE, access.get(Operands::SAMPLE)),
        (ImageOperands::MIN_LOD, access.get(Operands::MIN_LEVEL)),
        (way | ImageOperands::NON_PRIVATE_TEXEL, scope),
    ];
    let mask: ImageOperands = rows
        .iter()
        .filter(|row| row.1.is_some())
        .map(|row| row.0)
        .collect();
    if mask.contains(ImageOperands::OFFSET) {
        b.w.need(Capability::ImageGatherExtended);
    }
    if mask.contains(ImageOperands::MIN_LOD) {
        b.w.need(Capability::MinLod);
    }
    let first = (!mask.is_empty()).then_some(Literal(mask.bits()));
    first
        .into_iter()
        .chain(rows.iter().filter_map(|row| row.1).map(Id))
        .collect()
}

fn query(
    b: &mut Builder,
    resources: &mut Resources,
    loaded: &Loaded,
    access: Access,
) -> Result<Typed> {
    b.w.need(Capability::ImageQuery);
    let (image, ty) = (loaded.image, access.ty);
    Ok(match access.op {
        Image::Size => match access.get(Operands::LEVEL) {
            Some(level) => b.op(Op::ImageQuerySizeLod, ty, &[image, level]),
            None => b.op(Op::ImageQuerySize, ty, &[image]),
        },
        Image::Levels => b.op(Op::ImageQueryLevels, ty, &[image]),
        Image::Samples => b.op(Op::ImageQuerySamples, ty, &[image]),
        Image::SamplePosition => {
            let count = b.op(Op::ImageQuerySamples, Ty::UINT, &[image]);
            sample_position(
                b,
                count.id,
                access.get(Operands::SAMPLE).expect("the op has a sample"),
            )
        }
        Image::ClampedLod | Image::UnclampedLod => {
            let source = with_sampler(b, resources, loaded, access)?;
            let coordinate = access
                .get(Operands::COORDINATE)
                .expect("the op has a coordinate");
            let levels = b.op(
                Op::ImageQueryLod,
                Ty::vector(Scalar::F32, 2),
                &[source, coordinate],
            );
            b.part(levels, (access.op == Image::UnclampedLod).into())
        }
        other => unreachable!("{other:?} is not a query"),
    })
}

/// Direct3D's standard sample patterns in sixteenths of a pixel. The one for N samples starts at N.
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

/// SPIR-V cannot ask an image for its pattern, so the standard one is assumed. Any other sample lies at the centre.
fn sample_position(b: &mut Builder, count: Word, sample: Word) -> Typed {
    let float2 = Ty::vector(Scalar::F32, 2);
    let entries = SAMPLE_POSITIONS.iter().map(|position| {
        let lanes = position.map(|part| {
            b.scalar(
                Scalar::F32,
                Scalar::F32.encode_float(f64::from(part) / 16.0),
            )
            .id
        });
        b.compose(float2, &lanes).id
    });
    let (entries, element) = (entries.collect::<Words>(), b.ty(float2));
    let ty = b.array_type(element, Some(entries.len() as u32));
    let table = composite::constant(&mut b.w, ty, &entries);
    let table = b.w.variable(StorageClass::Private, ty, Some(table));

    let (zero, most) = (b.uint(0), b.uint(16));
    let exists = b.op(Op::ULessThan, Ty::BOOL, &[sample, count]).id;
    let is_standard = b.op(Op::ULessThanEqual, Ty::BOOL, &[count, most]).id;
    let is_listed = b.op(Op::LogicalAnd, Ty::BOOL, &[exists, is_standard]).id;
    let index = b.op(Op::IAdd, Ty::UINT, &[count, sample]).id;
    let index = b.op(Op::Select, Ty::UINT, &[is_listed, index, zero]).id;
    Place::new(StorageClass::Private, table, float2)
        .within([index], crate::spirv::types::storage::Form::Value)
        .load(b)
}

pub fn atomic(
    b: &mut Builder,
    resources: &mut Resources,
    image: Handle,
    op: Atomic,
    coordinate: Typed,
    operands: &[Typed],
) -> Result<Typed> {
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    let (pointer, variable) = resources.pointer(b, image, View::Own)?;
    if !matches!(variable.format, R32f | R32i | R32ui | R64i | R64ui) {
        let message =
            "an atomic operation needs an image whose format has one 32-bit or 64-bit channel";
        let error = Diagnostic::error(Code::ImageFormat, b.w.span, message);
        return Err(error
            .help("give the image such a format with `[[vk::image_format(\"r32ui\")]]`")
            .into());
    }
    let (ty, sample) = (operands[0].ty, b.uint(0));
    let pointee = b.ty(ty);
    let texel = b.w.pointer(StorageClass::Image, pointee);
    let texel = b.w.emit(
        Op::ImageTexelPointer,
        texel,
        ids(&[pointer, coordinate.id, sample]),
    );
    let texel = marked(b, texel, image.non_uniform);
    place::atomic(
        b,
        op,
        ty.element().is_signed(),
        texel,
        place::device_scope(b),
        operands,
    )
}
