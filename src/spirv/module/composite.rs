//! Takes composites apart and puts them together in few instructions: one extract for a chain of them, and a shuffle
//! or an insert where lanes come from other vectors. The writer drops the steps that this leaves unused.

use rspirv::spirv::{Op, Word};

use super::writer::{Id, Literal, Words, Writer, ids};

/// How an id was made.
#[derive(Clone, Default)]
pub enum Note {
    #[default]
    Opaque,
    VectorType {
        element: Word,
        lanes: u32,
    },
    ScalarConstant,
    Zero,
    Undefined,
    Part {
        whole: Word,
        index: u32,
    },
    Whole(Words),
}

pub fn vector_type(w: &mut Writer, element: Word, lanes: u32) -> Word {
    let ty = w.global(Op::TypeVector, None, &[Id(element), Literal(lanes)]);
    w.set_note(ty, Note::VectorType { element, lanes });
    ty
}

pub fn undefined(w: &mut Writer, ty: Word) -> Word {
    let id = w.global(Op::Undef, Some(ty), &[]);
    w.set_note(id, Note::Undefined);
    id
}

pub fn zero(w: &mut Writer, ty: Word) -> Word {
    let id = w.global(Op::ConstantNull, Some(ty), &[]);
    w.set_note(id, Note::Zero);
    id
}

pub fn constant(w: &mut Writer, ty: Word, parts: &[Word]) -> Word {
    let id = w.global(Op::ConstantComposite, Some(ty), &ids(parts));
    w.set_note(id, Note::Whole(parts.into()));
    id
}

pub fn extract(w: &mut Writer, ty: Word, whole: Word, index: u32) -> Word {
    match w.note(whole) {
        Note::Whole(parts) => return parts[index as usize],
        Note::Zero => return zero(w, ty),
        Note::Undefined => return undefined(w, ty),
        _ => {}
    }
    let (mut root, mut operands) = (
        whole,
        smallvec::SmallVec::<[_; 4]>::from_iter([Literal(index)]),
    );
    while let &Note::Part { whole, index } = w.note(root) {
        operands.push(Literal(index));
        root = whole;
    }
    operands.push(Id(root));
    operands.reverse();
    let part = w.shared(Op::CompositeExtract, ty, &operands);
    w.set_note(part, Note::Part { whole, index });
    part
}

pub fn insert(w: &mut Writer, whole: Word, index: u32, part: Word) -> Word {
    let ty = w.type_of(whole);
    match *w.note(ty) {
        Note::VectorType { element, lanes } => {
            let lane = |at| {
                if at == index {
                    part
                } else {
                    extract(w, element, whole, at)
                }
            };
            let parts: Words = (0..lanes).map(lane).collect();
            construct(w, ty, &parts)
        }
        _ => w.emit(
            Op::CompositeInsert,
            ty,
            vec![Id(part), Id(whole), Literal(index)],
        ),
    }
}

/// A composite of these parts. A vector's parts are its scalars.
pub fn construct(w: &mut Writer, ty: Word, parts: &[Word]) -> Word {
    if let Some(&Note::Part { whole, .. }) = parts.first().map(|&first| w.note(first))
        && w.type_of(whole) == ty
        && (0..)
            .zip(parts)
            .all(|(index, &part)| is_part(w, part, whole, index))
    {
        return whole;
    }
    if parts.iter().all(|&part| is_constant(w, part)) {
        return constant(w, ty, parts);
    }
    let made = match *w.note(ty) {
        Note::VectorType { element, .. } => insertion(w, ty, parts)
            .or_else(|| shuffle(w, ty, element, parts))
            .unwrap_or_else(|| concatenation(w, ty, element, parts)),
        _ => w.emit(Op::CompositeConstruct, ty, ids(parts)),
    };
    w.set_note(made, Note::Whole(parts.into()));
    made
}

/// The scalar that is in every lane of a vector.
pub fn splatted(w: &Writer, vector: Word) -> Option<Word> {
    match w.note(vector) {
        Note::Whole(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => Some(lanes[0]),
        _ => None,
    }
}

fn is_constant(w: &Writer, id: Word) -> bool {
    matches!(
        w.note(id),
        Note::ScalarConstant | Note::Zero | Note::Undefined
    )
}

fn is_part(w: &Writer, part: Word, of: Word, at: u32) -> bool {
    matches!(*w.note(part), Note::Part { whole, index } if whole == of && index == at)
}

fn length(w: &Writer, vector: Word) -> Option<u32> {
    if let Note::VectorType { lanes, .. } = *w.note(w.type_of(vector)) {
        Some(lanes)
    } else {
        None
    }
}

/// The vector that a scalar was taken from, and its lane there.
fn source(w: &Writer, scalar: Word) -> Option<(Word, u32)> {
    match *w.note(scalar) {
        Note::Part { whole, index } => length(w, whole).map(|_| (whole, index)),
        _ => None,
    }
}

/// A vector that differs from another in one lane, which is not itself a lane of some vector.
fn insertion(w: &mut Writer, ty: Word, lanes: &[Word]) -> Option<Word> {
    let (base, _) = lanes.iter().find_map(|&lane| source(w, lane))?;
    let mut changed = (0..)
        .zip(lanes)
        .filter(|&(index, &lane)| !is_part(w, lane, base, index));
    let (index, &lane) = changed.next()?;
    (changed.next().is_none() && w.type_of(base) == ty && source(w, lane).is_none()).then(|| {
        w.emit(
            Op::CompositeInsert,
            ty,
            vec![Id(lane), Id(base), Literal(index)],
        )
    })
}

/// A vector whose lanes come from two others at most, or from one other and constants.
fn shuffle(w: &mut Writer, ty: Word, element: Word, lanes: &[Word]) -> Option<Word> {
    let (first, _) = lanes.iter().find_map(|&lane| source(w, lane))?;
    let is_foreign = |lane: Word| source(w, lane).is_none_or(|(whole, _)| whole != first);
    let foreign: Words = lanes
        .iter()
        .copied()
        .filter(|&lane| is_foreign(lane))
        .collect();
    let start = length(w, first)?;
    let (second, places): (Word, Words) = match foreign.first().map(|&lane| source(w, lane)) {
        None => (first, Words::new()),
        Some(Some((second, _))) => {
            let place = |&lane: &Word| {
                source(w, lane)
                    .filter(|from| from.0 == second)
                    .map(|from| from.1)
            };
            (second, foreign.iter().map(place).collect::<Option<_>>()?)
        }
        Some(None) if foreign.iter().all(|&lane| is_constant(w, lane)) => {
            let padded: Words = foreign
                .iter()
                .copied()
                .cycle()
                .take(foreign.len().max(2))
                .collect();
            let ty = vector_type(w, element, padded.len() as u32);
            (
                constant(w, ty, &padded),
                (0..foreign.len() as u32).collect(),
            )
        }
        Some(None) => return None,
    };
    let mut places = places.into_iter();
    let picks = lanes.iter().map(|&lane| match source(w, lane) {
        Some((whole, index)) if whole == first => Literal(index),
        _ => Literal(start + places.next().expect("each foreign lane has a place")),
    });
    let operands = [Id(first), Id(second)].into_iter().chain(picks).collect();
    Some(w.emit(Op::VectorShuffle, ty, operands))
}

/// A vector of scalars and of runs of lanes that share a source.
fn concatenation(w: &mut Writer, ty: Word, element: Word, lanes: &[Word]) -> Word {
    let same_source = |&a: &Word, &b: &Word| {
        source(w, a)
            .zip(source(w, b))
            .is_some_and(|(a, b)| a.0 == b.0)
    };
    let runs: smallvec::SmallVec<[&[Word]; 4]> = lanes.chunk_by(same_source).collect();
    let operands = runs.into_iter().map(|run| match run {
        [only] => Id(*only),
        _ => {
            let ty = vector_type(w, element, run.len() as u32);
            Id(construct(w, ty, run))
        }
    });
    let operands = operands.collect();
    w.emit(Op::CompositeConstruct, ty, operands)
}
