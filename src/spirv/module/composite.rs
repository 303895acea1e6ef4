//! Takes composites apart and puts them together in as few instructions as possible.
//!
//! The rest of the back end handles vectors lane by lane, which is simple but would be wordy:
//!
//! ```text
//! float3 r = v.zyx;     %z = OpCompositeExtract %v 2
//!                       %y = OpCompositeExtract %v 1
//!                       %x = OpCompositeExtract %v 0
//!                       %r = OpCompositeConstruct %z %y %x
//! ```
//!
//! So [`extract`] and [`construct`] record the [`IdOrigin`] of each result, and look at the origins
//! of their operands. Here `construct` sees that all the lanes come from `%v`, and writes
//! `OpVectorShuffle %v %v 2 1 0` instead. The writer later drops the three unused extracts.

use rspirv::spirv::{Op, Word};
use smallvec::{SmallVec, smallvec};

use super::instruction::{Id, IdList, Literal, Operand, id_operands};
use super::origin::IdOrigin;
use super::writer::Writer;

/// SPIR-V has no vector of one lane.
const MIN_LANES: usize = 2;

pub fn vector_type(writer: &mut Writer, element: Word, lanes: u32) -> Word {
    let ty = writer.declare(Op::TypeVector, None, &[Id(element), Literal(lanes)]);
    writer.set_origin(ty, IdOrigin::VectorType { element, lanes });
    ty
}

pub fn undefined(writer: &mut Writer, ty: Word) -> Word {
    let id = writer.declare(Op::Undef, Some(ty), &[]);
    writer.set_origin(id, IdOrigin::Undefined);
    id
}

pub fn zero(writer: &mut Writer, ty: Word) -> Word {
    let id = writer.declare(Op::ConstantNull, Some(ty), &[]);
    writer.set_origin(id, IdOrigin::Zero);
    id
}

/// A constant composite of these constant parts.
pub fn constant(writer: &mut Writer, ty: Word, parts: &[Word]) -> Word {
    let id = writer.declare(Op::ConstantComposite, Some(ty), &id_operands(parts));
    writer.set_origin(id, IdOrigin::Constructed(parts.into()));
    id
}

/// The part at `index` of a composite. `ty` is the type of the part.
pub fn extract(writer: &mut Writer, ty: Word, whole: Word, index: u32) -> Word {
    match writer.origin(whole) {
        IdOrigin::Constructed(parts) => return parts[index as usize],
        IdOrigin::Zero => return zero(writer, ty),
        IdOrigin::Undefined => return undefined(writer, ty),
        _ => {}
    }

    // A chain of extracts becomes one with several indices. The operands are gathered in reverse.
    let mut operands: SmallVec<[Operand; 4]> = smallvec![Literal(index)];
    let mut root = whole;
    while let &IdOrigin::Extracted { whole, index } = writer.origin(root) {
        operands.push(Literal(index));
        root = whole;
    }
    operands.push(Id(root));
    operands.reverse();

    let part = writer.emit_pure(Op::CompositeExtract, ty, &operands);
    writer.set_origin(part, IdOrigin::Extracted { whole, index });
    part
}

/// A copy of a composite with another part at `index`.
pub fn insert(writer: &mut Writer, whole: Word, index: u32, part: Word) -> Word {
    let ty = writer.type_of(whole);
    let IdOrigin::VectorType { element, lanes } = *writer.origin(ty) else {
        return emit_insert(writer, whole, index, part);
    };

    // A vector is rebuilt from its lanes, so that a run of inserts can become one shuffle.
    let mut parts = IdList::new();
    for lane in 0..lanes {
        if lane == index {
            parts.push(part);
        } else {
            parts.push(extract(writer, element, whole, lane));
        }
    }
    construct(writer, ty, &parts)
}

fn emit_insert(writer: &mut Writer, whole: Word, index: u32, part: Word) -> Word {
    let operands = vec![Id(part), Id(whole), Literal(index)];
    writer.emit(Op::CompositeInsert, writer.type_of(whole), operands)
}

/// A composite of these parts. The parts of a vector are its scalars.
pub fn construct(writer: &mut Writer, ty: Word, parts: &[Word]) -> Word {
    if let Some(original) = reassembled(writer, ty, parts) {
        return original;
    }
    if parts.iter().all(|&part| is_constant(writer, part)) {
        return constant(writer, ty, parts);
    }

    let id = match *writer.origin(ty) {
        IdOrigin::VectorType { element, .. } => construct_vector(writer, ty, element, parts),
        _ => writer.emit(Op::CompositeConstruct, ty, id_operands(parts)),
    };
    writer.set_origin(id, IdOrigin::Constructed(parts.into()));
    id
}

/// The scalar that is in every lane of a vector, if the vector is known to be such a splat.
pub fn splatted_scalar(writer: &Writer, vector: Word) -> Option<Word> {
    match writer.origin(vector) {
        IdOrigin::Constructed(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
            Some(lanes[0])
        }
        _ => None,
    }
}

/// The composite of the type `ty` that `parts` were extracted from, if they are all its parts in
/// order.
fn reassembled(writer: &Writer, ty: Word, parts: &[Word]) -> Option<Word> {
    let IdOrigin::Extracted { whole, .. } = *writer.origin(*parts.first()?) else {
        return None;
    };
    if writer.type_of(whole) != ty {
        return None;
    }
    for (index, &part) in (0..).zip(parts) {
        if !is_part_of(writer, part, whole, index) {
            return None;
        }
    }
    Some(whole)
}

fn is_constant(writer: &Writer, id: Word) -> bool {
    matches!(
        writer.origin(id),
        IdOrigin::ScalarConstant | IdOrigin::Zero | IdOrigin::Undefined
    )
}

/// Whether `part` was extracted from `composite` at `position`.
fn is_part_of(writer: &Writer, part: Word, composite: Word, position: u32) -> bool {
    match *writer.origin(part) {
        IdOrigin::Extracted { whole, index } => whole == composite && index == position,
        _ => false,
    }
}

/// The lane of a vector that a scalar was extracted from.
#[derive(Clone, Copy)]
struct LaneSource {
    vector: Word,
    /// The number of lanes in the vector.
    length: u32,
    lane: u32,
}

fn lane_source(writer: &Writer, scalar: Word) -> Option<LaneSource> {
    let IdOrigin::Extracted { whole, index } = *writer.origin(scalar) else {
        return None;
    };
    let IdOrigin::VectorType { lanes, .. } = *writer.origin(writer.type_of(whole)) else {
        return None;
    };
    Some(LaneSource {
        vector: whole,
        length: lanes,
        lane: index,
    })
}

/// The lane that `scalar` was extracted from, if it was extracted from `vector`.
fn lane_in(writer: &Writer, scalar: Word, vector: Word) -> Option<u32> {
    match lane_source(writer, scalar) {
        Some(source) if source.vector == vector => Some(source.lane),
        _ => None,
    }
}

/// Writes the cheapest instruction that makes a vector of these scalars.
fn construct_vector(writer: &mut Writer, ty: Word, element: Word, lanes: &[Word]) -> Word {
    if let Some(first) = lanes.iter().find_map(|&lane| lane_source(writer, lane)) {
        if let Some(inserted) = try_insert(writer, ty, first.vector, lanes) {
            return inserted;
        }
        if let Some(shuffled) = try_shuffle(writer, ty, element, first, lanes) {
            return shuffled;
        }
    }
    concatenate(writer, ty, element, lanes)
}

/// Writes an `OpCompositeInsert` if the vector differs from `base` in one lane, and that lane does
/// not come from a vector too.
fn try_insert(writer: &mut Writer, ty: Word, base: Word, lanes: &[Word]) -> Option<Word> {
    let mut changed = (0..)
        .zip(lanes)
        .filter(|&(index, &lane)| !is_part_of(writer, lane, base, index));
    let (index, &lane) = changed.next()?;
    if changed.next().is_some() || writer.type_of(base) != ty || lane_source(writer, lane).is_some()
    {
        return None;
    }
    Some(emit_insert(writer, base, index, lane))
}

/// Writes an `OpVectorShuffle` if the lanes that do not come from the vector of `first` all come
/// from one other vector, or are all constants.
fn try_shuffle(
    writer: &mut Writer,
    ty: Word,
    element: Word,
    first: LaneSource,
    lanes: &[Word],
) -> Option<Word> {
    let is_other = |&lane: &Word| lane_in(writer, lane, first.vector).is_none();
    let others: IdList = lanes.iter().copied().filter(is_other).collect();
    let (second, positions) = if others.is_empty() {
        (first.vector, SmallVec::new())
    } else {
        vector_holding(writer, element, &others)?
    };

    // A shuffle numbers the lanes of its second vector after those of its first.
    let mut positions = positions.into_iter();
    let mut operands = Vec::with_capacity(2 + lanes.len());
    operands.extend([Id(first.vector), Id(second)]);
    for &lane in lanes {
        let selector = match lane_in(writer, lane, first.vector) {
            Some(position) => position,
            None => first.length + positions.next().expect("each other lane has a position"),
        };
        operands.push(Literal(selector));
    }
    Some(writer.emit(Op::VectorShuffle, ty, operands))
}

/// Finds one vector that holds all of `scalars`, or makes a constant one. Returns the vector and
/// the position of each scalar in it.
fn vector_holding(
    writer: &mut Writer,
    element: Word,
    scalars: &[Word],
) -> Option<(Word, SmallVec<[u32; 4]>)> {
    if let Some(LaneSource { vector, .. }) = lane_source(writer, scalars[0]) {
        let positions = scalars
            .iter()
            .map(|&scalar| lane_in(writer, scalar, vector));
        return Some((vector, positions.collect::<Option<_>>()?));
    }
    if !scalars.iter().all(|&scalar| is_constant(writer, scalar)) {
        return None;
    }

    // A single constant is repeated, to make a vector that SPIR-V has a type for.
    let mut padded = IdList::from_slice(scalars);
    padded.resize(scalars.len().max(MIN_LANES), scalars[0]);
    let ty = vector_type(writer, element, padded.len() as u32);
    let positions = (0..scalars.len() as u32).collect();
    Some((constant(writer, ty, &padded), positions))
}

/// Writes an `OpCompositeConstruct`. Neighbouring lanes from one vector are passed as one operand.
fn concatenate(writer: &mut Writer, ty: Word, element: Word, lanes: &[Word]) -> Word {
    let share_a_vector = |&left: &Word, &right: &Word| {
        lane_source(writer, left).is_some_and(|left| lane_in(writer, right, left.vector).is_some())
    };
    let runs: SmallVec<[&[Word]; 4]> = lanes.chunk_by(share_a_vector).collect();

    let mut operands = Vec::with_capacity(runs.len());
    for run in runs {
        if let [only] = *run {
            operands.push(Id(only));
        } else {
            let run_type = vector_type(writer, element, run.len() as u32);
            operands.push(Id(construct(writer, run_type, run)));
        }
    }
    writer.emit(Op::CompositeConstruct, ty, operands)
}
