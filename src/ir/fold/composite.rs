//! Folds the ops that build composites and take them apart: construct, extract, insert and swizzle.
//!
//! A *composite* is a vector, a matrix, an array or a struct, and its *parts* are its components,
//! rows, elements or fields. Lowering and promotion to SSA produce long chains of these ops, and
//! most of them cancel:
//!
//! ```text
//! extract (insert %s, 0u, %x), 0u                     ->      %x
//! construct (extract %v, 3u), (extract %v, 1u)        ->      swizzle wy %v
//! insert float2(zero), 1u, %x                         ->      construct 0.0, %x
//! extract (load %buffer, %i), 0u                      ->      load %buffer, %i, 0u
//! ```
//!
//! Each `fold_…` function returns the value that replaces the op, or `None` if no rule applies. Its
//! parameter `ty` is the type of the op's result.

use smallvec::SmallVec;

use crate::ir::{Args, Builder, Op, Value};
use crate::types::Ty;

/// An insert into a construct becomes a new construct only if that has at most this many parts.
/// Without a limit, filling an array element by element would take quadratic time.
const MAX_COPIED_PARTS: u32 = 16;

/// An extract looks through at most this many inserts, which also avoids quadratic time. There is
/// no limit for a composite that holds resources, because each must be traced to its global.
const MAX_SEARCHED_INSERTS: u32 = 128;

/// The value of `index`, if it is a constant that is in range for `composite`.
fn constant_index(b: &Builder, composite: Value, index: Value) -> Option<u32> {
    let bits = b.cx.constants.bits(index)?;
    // An unbounded array has no count, and admits any index.
    let part_count = b.cx.types.part_count(b.ty(composite)).unwrap_or(u32::MAX);
    if bits < part_count.into() {
        Some(bits as u32)
    } else {
        None
    }
}

/// If `part` was extracted at a constant index, returns the composite and that index.
fn extracted_from(b: &Builder, part: Value) -> Option<(Value, u32)> {
    let args = b.function.operands_of(part, Op::Extract)?;
    let composite = args[0];
    Some((composite, constant_index(b, composite, args[1])?))
}

/// Whether `composite` is a constant or a construct, so that extracting a part costs nothing.
fn has_known_parts(b: &Builder, composite: Value) -> bool {
    composite.as_constant().is_some() || b.function.operands_of(composite, Op::Construct).is_some()
}

pub fn fold_construct(b: &mut Builder, parts: &[Value], ty: Ty) -> Option<Value> {
    if parts.iter().all(|part| part.as_constant().is_some()) {
        Some(b.cx.constants.composite(ty, parts))
    } else if ty.is_short_vector() {
        construct_as_swizzle(b, parts, ty)
    } else {
        construct_as_copy(b, parts, ty)
    }
}

/// A vector whose components are all extracted from one other vector is a swizzle of that vector.
fn construct_as_swizzle(b: &mut Builder, components: &[Value], ty: Ty) -> Option<Value> {
    let (source, _) = extracted_from(b, components[0])?;
    if !b.ty(source).is_short_vector() {
        return None;
    }

    let mut lanes = [0; 4];
    for (lane, &component) in lanes.iter_mut().zip(components) {
        let (component_source, index) = extracted_from(b, component)?;
        if component_source != source {
            return None;
        }
        *lane = index as u8;
    }
    Some(b.emit(Op::Swizzle(lanes), &[source], ty))
}

/// A composite that is rebuilt from the parts of another is that original. If one part differs, it
/// is an insert into the original.
fn construct_as_copy(b: &mut Builder, parts: &[Value], ty: Ty) -> Option<Value> {
    // The composite of type `ty` from which the part at `position` was taken, at the same position.
    let original_of = |position: usize| match extracted_from(b, parts[position]) {
        Some((source, index)) if index as usize == position && b.ty(source) == ty => Some(source),
        _ => None,
    };

    // At most one part may differ, so one of the first two comes from the original.
    let original = (0..parts.len().min(2)).find_map(original_of)?;

    let mut changed_position = None;
    for position in 0..parts.len() {
        if original_of(position) != Some(original) {
            if changed_position.is_some() {
                return None;
            }
            changed_position = Some(position);
        }
    }
    let Some(position) = changed_position else {
        return Some(original);
    };

    // An insert into a constant or a construct would be folded back to this construct.
    if has_known_parts(b, original) {
        return None;
    }
    let index = b.uint(position as u32);
    Some(b.emit(Op::Insert, &[original, index, parts[position]], ty))
}

pub fn fold_extract(b: &mut Builder, composite: Value, index: Value, ty: Ty) -> Option<Value> {
    let position = constant_index(b, composite, index);

    // Walk back through the inserts that made the composite, for as long as they certainly write
    // other parts.
    let mut source = composite;
    let mut searched_inserts = 0;
    while let Some(&[base, written_index, part]) = b.function.operands_of(source, Op::Insert) {
        if searched_inserts == MAX_SEARCHED_INSERTS
            && !b.cx.types.contents(b.ty(composite)).has_handles()
        {
            return None;
        }
        if written_index == index {
            return Some(part);
        }
        // Two different values may still be the same number, as `1` and `1u` are.
        match (position, constant_index(b, base, written_index)) {
            (Some(read), Some(written)) if read == written => return Some(part),
            (Some(_), Some(_)) => source = base,
            _ => break,
        }
        searched_inserts += 1;
    }

    if source.as_constant().is_some() {
        return extract_from_constant(b, source, position, ty);
    }

    if let Some(producer) = b.function.producer(source) {
        match (producer.op, position) {
            (Op::Construct, Some(position)) => return Some(producer.args[position as usize]),
            (Op::Swizzle(lanes), Some(position)) => {
                let vector = producer.args[0];
                return Some(b.extract(vector, lanes[position as usize].into()));
            }
            // The new load comes later than the old one, so the memory must not be able to change.
            (Op::Load, _)
                if is_loaded_in_parts(b.ty(source), position)
                    && b.cx.is_read_only(b.function, producer.args[0]) =>
            {
                let mut place = Args::from_slice(&producer.args);
                place.push(index);
                return Some(b.emit(Op::Load, &place, ty));
            }
            _ => {}
        }
    }

    if source == composite {
        return None;
    }
    Some(b.emit(Op::Extract, &[source, index], ty))
}

/// The part of a constant at `position`, which is `None` for a run-time or out-of-range index.
fn extract_from_constant(
    b: &mut Builder,
    constant: Value,
    position: Option<u32>,
    ty: Ty,
) -> Option<Value> {
    let constants = &mut b.cx.constants;
    match position {
        Some(position) => Some(constants.part(constant, position, ty)),
        // The index does not matter if every part is the same.
        None if constants.is_zero(constant) || constants.is_undefined(constant) => {
            Some(constants.part(constant, 0, ty))
        }
        None => None,
    }
}

/// Whether an extract from a loaded value of this type should become a load of just that part.
///
/// A short vector is always loaded whole. So are a long vector and a matrix, unless the part has no
/// constant `position`.
fn is_loaded_in_parts(loaded_ty: Ty, position: Option<u32>) -> bool {
    !loaded_ty.is_numeric() || (!loaded_ty.is_short_vector() && position.is_none())
}

pub fn fold_insert(
    b: &mut Builder,
    composite: Value,
    index: Value,
    part: Value,
    ty: Ty,
) -> Option<Value> {
    // Putting a part back where it came from changes nothing.
    if b.function.operands_of(part, Op::Extract) == Some(&[composite, index]) {
        return Some(composite);
    }

    // An insert into a small constant or construct is a new construct.
    let position = constant_index(b, composite, index)?;
    let part_count = b.cx.types.part_count(ty)?;
    if part_count <= MAX_COPIED_PARTS && has_known_parts(b, composite) {
        let mut parts = Args::with_capacity(part_count as usize);
        for other_position in 0..part_count {
            if other_position == position {
                parts.push(part);
            } else {
                parts.push(b.extract(composite, other_position));
            }
        }
        return Some(b.emit(Op::Construct, &parts, ty));
    }

    // A second insert at the same position overwrites the first.
    let &[base, earlier_index, earlier_part] = b.function.operands_of(composite, Op::Insert)?
    else {
        return None;
    };
    if constant_index(b, base, earlier_index)? == position {
        return Some(b.emit(Op::Insert, &[base, index, part], ty));
    }

    // Two inserts at different positions set the whole of a vector of two components.
    if part_count == 2 && ty.is_vector() {
        let components = if position == 0 {
            [part, earlier_part]
        } else {
            [earlier_part, part]
        };
        return Some(b.vector(&components));
    }
    None
}

/// `lanes` has the index in `vector` of each component of the result.
pub fn fold_swizzle(b: &mut Builder, vector: Value, lanes: &[u8], ty: Ty) -> Option<Value> {
    let is_identity = b.ty(vector) == ty && lanes.iter().copied().eq(0..lanes.len() as u8);
    if is_identity {
        return Some(vector);
    }

    if has_known_parts(b, vector) {
        let mut components = Args::new();
        for &lane in lanes {
            components.push(b.extract(vector, lane.into()));
        }
        return Some(b.vector(&components));
    }

    let inner = b.function.producer(vector)?;
    match inner.op {
        // Two swizzles are one.
        Op::Swizzle(inner_lanes) => {
            let source = inner.args[0];
            let mut combined_lanes = [0; 4];
            for (combined, &lane) in combined_lanes.iter_mut().zip(lanes) {
                *combined = inner_lanes[usize::from(lane)];
            }
            Some(b.emit(Op::Swizzle(combined_lanes), &[source], ty))
        }
        // An insert does not matter if the swizzle leaves out its component.
        Op::Insert => {
            let base = inner.args[0];
            let inserted_lane = constant_index(b, base, inner.args[1])? as u8;
            if lanes.contains(&inserted_lane) {
                return None;
            }
            let indices: SmallVec<[u16; 4]> = lanes.iter().map(|&lane| lane.into()).collect();
            Some(b.swizzle(base, &indices))
        }
        _ => None,
    }
}
