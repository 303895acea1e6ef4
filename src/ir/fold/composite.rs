//! Taking composites apart and putting them together.

use crate::ir::{Args, Builder, Op, Value};
use crate::types::Ty;

/// An insert copies a construct only up to this many parts, so that a run of inserts stays linear.
const SMALL: u32 = 16;
/// An extract looks through this many inserts, for the same reason. Resources must be traced, so they have no limit.
const SEARCHED: u32 = 128;

/// The index as a number, if it is a constant within the composite.
fn position(b: &Builder, composite: Value, index: Value) -> Option<u32> {
    let count = b.cx.types.part_count(b.ty(composite)).unwrap_or(u32::MAX);
    b.cx.constants
        .bits(index)
        .filter(|&bits| bits < count.into())
        .map(|bits| bits as u32)
}

/// The composite that `part` was extracted from, and its position there.
fn origin(b: &Builder, part: Value) -> Option<(Value, u32)> {
    let args = b.function.operands_of(part, Op::Extract)?;
    Some((args[0], position(b, args[0], args[1])?))
}

pub fn construct(b: &mut Builder, parts: &[Value], ty: Ty) -> Option<Value> {
    if parts.iter().all(|part| part.as_constant().is_some()) {
        return Some(b.cx.constants.composite(ty, parts));
    }
    if ty.is_vector() {
        let (source, _) = origin(b, parts[0]).filter(|&(source, _)| b.ty(source).is_vector())?;
        let mut lanes = [0; 4];
        for (lane, &part) in lanes.iter_mut().zip(parts) {
            *lane = origin(b, part).filter(|&(other, _)| other == source)?.1 as u8;
        }
        return Some(b.emit(Op::Swizzle(lanes), &[source], ty));
    }
    // A composite that is rebuilt with at most one part changed is the original, or an insert into it.
    let source_of = |(at, &part): (usize, &Value)| {
        origin(b, part)
            .filter(|&(source, from)| from as usize == at && b.ty(source) == ty)
            .map(|(source, _)| source)
    };
    let source = parts.iter().enumerate().take(2).find_map(source_of)?;
    let mut changed = parts
        .iter()
        .enumerate()
        .filter(|&part| source_of(part) != Some(source));
    match (changed.next(), changed.next()) {
        (None, _) => Some(source),
        // An insert into a constant or a construct would fold back to this.
        (Some((at, &part)), None) if !is_spelt_out(b, source) => {
            let index = b.uint(at as u32);
            Some(b.emit(Op::Insert, &[source, index, part], ty))
        }
        _ => None,
    }
}

fn is_spelt_out(b: &Builder, composite: Value) -> bool {
    composite.as_constant().is_some() || b.function.operands_of(composite, Op::Construct).is_some()
}

pub fn extract(b: &mut Builder, composite: Value, index: Value, ty: Ty) -> Option<Value> {
    let at = position(b, composite, index);
    let mut source = composite;
    for searched in 0.. {
        let Some(&[base, written, part]) = b.function.operands_of(source, Op::Insert) else {
            break;
        };
        if searched == SEARCHED && !b.cx.types.contents(b.ty(composite)).has_resources {
            return None;
        }
        match (at, position(b, base, written)) {
            _ if written == index => return Some(part),
            (Some(at), Some(written)) if at == written => return Some(part),
            (Some(_), Some(_)) => source = base,
            _ => break,
        }
    }
    if source.as_constant().is_some() {
        let is_uniform = b.cx.constants.is_zero(source) || b.cx.constants.is_undefined(source);
        return at
            .or(is_uniform.then_some(0))
            .map(|at| b.cx.constants.part(source, at, ty));
    }
    match (
        b.function
            .producer(source)
            .map(|inst| (inst.op, &inst.args)),
        at,
    ) {
        (Some((Op::Construct, parts)), Some(at)) => Some(parts[at as usize]),
        (Some((Op::Swizzle(lanes), args)), Some(at)) => {
            Some(b.extract(args[0], lanes[at as usize].into()))
        }
        (Some((Op::Load, place)), _)
            if narrows(b, source, at) && b.cx.is_read_only(b.function, place[0]) =>
        {
            let place: Args = place.iter().copied().chain([index]).collect();
            Some(b.emit(Op::Load, &place, ty))
        }
        _ => (source != composite).then(|| b.emit(Op::Extract, &[source, index], ty)),
    }
}

/// A vector is loaded whole, and so is a matrix unless its row is chosen at run time.
fn narrows(b: &Builder, loaded: Value, at: Option<u32>) -> bool {
    let ty = b.ty(loaded);
    !ty.is_numeric() || ty.is_matrix() && at.is_none()
}

pub fn insert(
    b: &mut Builder,
    composite: Value,
    index: Value,
    part: Value,
    ty: Ty,
) -> Option<Value> {
    if b.function.operands_of(part, Op::Extract) == Some(&[composite, index]) {
        return Some(composite);
    }
    let (at, count) = (position(b, composite, index)?, b.cx.types.part_count(ty)?);
    if count <= SMALL && is_spelt_out(b, composite) {
        let parts: Args = (0..count)
            .map(|other| {
                if other == at {
                    part
                } else {
                    b.extract(composite, other)
                }
            })
            .collect();
        return Some(b.emit(Op::Construct, &parts, ty));
    }
    let &[base, written, earlier] = b.function.operands_of(composite, Op::Insert)? else {
        return None;
    };
    if position(b, base, written)? == at {
        return Some(b.emit(Op::Insert, &[base, index, part], ty));
    }
    (count == 2 && ty.is_vector()).then(|| {
        b.vector(&if at == 0 {
            [part, earlier]
        } else {
            [earlier, part]
        })
    })
}

pub fn swizzle(b: &mut Builder, vector: Value, lanes: &[u8], ty: Ty) -> Option<Value> {
    if b.ty(vector) == ty && lanes.iter().copied().eq(0..ty.lanes()) {
        return Some(vector);
    }
    if is_spelt_out(b, vector) {
        let parts: Args = lanes
            .iter()
            .map(|&lane| b.extract(vector, lane.into()))
            .collect();
        return Some(b.vector(&parts));
    }
    let inner = b.function.producer(vector)?;
    let source = *inner.args.first()?;
    match inner.op {
        Op::Swizzle(first) => {
            let chained =
                [0, 1, 2, 3].map(|at| lanes.get(at).map_or(0, |&lane| first[usize::from(lane)]));
            Some(b.emit(Op::Swizzle(chained), &[source], ty))
        }
        Op::Insert if !lanes.contains(&(position(b, source, inner.args[1])? as u8)) => {
            Some(b.swizzle(source, lanes))
        }
        _ => None,
    }
}
