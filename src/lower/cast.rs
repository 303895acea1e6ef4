//! Elementwise casts, straight from SSA values.
//!
//! The source is flattened in logical order: members in order, bases first, matrices row by row. Each scalar is
//! extracted, converted, and put in the result, with no temporary. Majorness plays no part. Constructors and
//! initializer lists are the same thing with several sources.
//!
//! Each named bit-field is one element. But up to HLSL 2021, a cast from or to a single number moves whole storage
//! units, which shaders use to pack and unpack handles: see [`cast_by_units`].

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Args, Binary, Builder, Context, Function, Op, Value};
use crate::sema::tree::Leaf;
use crate::types::{BitField, Contents, Shape, Ty, TyKind};

type Scalars = SmallVec<[Value; 16]>;

/// How a splat fills the integer that holds bit-fields.
#[derive(Clone, Copy, PartialEq)]
enum BitFields {
    /// Each bit-field gets the scalar, cut to its width.
    Each,
    /// The whole storage unit gets it.
    Unit,
}

/// [`cast`] as HLSL 2021 has it. A single number fills each storage unit of a struct with bit-fields, and such a struct
/// gives a single number its first unit.
pub fn cast_by_units(b: &mut Builder, value: Value, to: Ty) -> Value {
    let [source, target] = [b.ty(value), to].map(|ty| b.cx.types.contents(ty));
    let is_one_number = |it: Contents| it.elements == 1 && it.has_numbers && !it.has_bit_fields;
    if is_one_number(source) && target.has_bit_fields
        || source.has_bit_fields && is_one_number(target)
    {
        let scalar = first_unit(b, value);
        return splat(b, scalar, to, BitFields::Unit, &mut FxHashMap::default());
    }
    cast(b, value, to)
}

/// The first scalar of a value as it is stored.
fn first_unit(b: &mut Builder, mut value: Value) -> Value {
    while let Some(count) = b.cx.types.part_count(b.ty(value)) {
        let (types, ty) = (&b.cx.types, b.ty(value));
        let first = (0..count).find(|&index| types.contents(types.part(ty, index)).leaves > 0);
        value = b.extract(value, first.expect("the checker counted the scalars"));
    }
    value
}

/// `(to)value`, for any two types that have a cast.
pub fn cast(b: &mut Builder, value: Value, to: Ty) -> Value {
    let from = b.ty(value);
    if from == to {
        return value;
    }
    let types = &b.cx.types;
    if types.as_resource(to).is_some() && types.as_resource(from).is_some()
        || matches!(types.kind(to), TyKind::Array(_, None))
    {
        return b.emit(Op::Bitcast, &[value], to);
    }
    match (from.as_numeric(), to.as_numeric()) {
        (Some((_, shape)), _) if shape.count() == 1 => {
            let scalar = if from.is_matrix() {
                b.extract(value, 0)
            } else {
                value
            };
            splat(b, scalar, to, BitFields::Each, &mut FxHashMap::default())
        }
        // Leading lanes and rows move together, which is the same elements in fewer instructions.
        (Some((_, Shape::Vector(_))), Some((scalar, Shape::Scalar | Shape::Vector(_)))) => {
            let lanes = if from.lanes() == to.lanes() {
                value
            } else {
                b.swizzle(value, &[0, 1, 2, 3][..to.lanes().into()])
            };
            b.convert(lanes, scalar)
        }
        // A smaller matrix is the upper left corner.
        (Some((_, Shape::Matrix(..))), Some((_, Shape::Matrix(..)))) => {
            build(b, to, |b, row, ty| {
                let row = b.extract(value, row);
                cast(b, row, ty)
            })
        }
        _ => construct(b, &[value], to),
    }
}

/// A value of type `to` from the leading scalars of `sources`.
pub fn construct(b: &mut Builder, sources: &[Value], to: Ty) -> Value {
    let (mut scalars, wanted) = (Scalars::new(), b.cx.types.contents(to).elements as usize);
    for &source in sources {
        flatten(b, source, wanted, &mut scalars);
    }
    assemble(b, to, &mut scalars.into_iter())
}

/// All the scalars of a value, in logical order.
pub fn scalars(b: &mut Builder, value: Value) -> Scalars {
    let mut scalars = Scalars::new();
    flatten(b, value, usize::MAX, &mut scalars);
    scalars
}

/// The constant with these scalars.
pub fn constant(cx: &mut Context, leaves: &[Leaf], ty: Ty) -> Value {
    // Constants fold, so nothing is ever put in this function.
    let mut scratch = Function::new(String::new(), crate::base::Span::NONE, Ty::VOID);
    let scalars: Vec<Value> = leaves
        .iter()
        .map(|&(scalar, bits)| cx.constants.scalar(scalar.stored(), bits))
        .collect();
    assemble(
        &mut Builder::new(cx, &mut scratch),
        ty,
        &mut scalars.into_iter(),
    )
}

/// A composite from a value for each part's index and type.
pub fn build(
    b: &mut Builder,
    ty: Ty,
    mut part: impl FnMut(&mut Builder, u32, Ty) -> Value,
) -> Value {
    let count = b.cx.types.part_count(ty).expect("the type is a composite");
    let parts: Args = (0..count)
        .map(|index| part(b, index, b.cx.types.part(ty, index)))
        .collect();
    b.emit(Op::Construct, &parts, ty)
}

/// The named bit-fields in a part of a composite, if it is their unit.
fn bit_fields(b: &Builder, composite: Ty, index: u32) -> Option<Vec<BitField>> {
    let field = &b.cx.types[b.cx.types.as_struct(composite)?].fields[index as usize];
    (!field.bit_fields.is_empty()).then(|| field.named_bit_fields().cloned().collect())
}

fn flatten(b: &mut Builder, value: Value, wanted: usize, scalars: &mut Scalars) {
    let ty = b.ty(value);
    let Some(count) = b.cx.types.part_count(ty) else {
        return scalars.push(value);
    };
    for index in 0..if b.cx.types.contents(ty).elements == 0 {
        0
    } else {
        count
    } {
        if scalars.len() >= wanted {
            break;
        }
        let part = b.extract(value, index);
        match bit_fields(b, ty, index) {
            None => flatten(b, part, wanted, scalars),
            Some(fields) => {
                for BitField {
                    declared,
                    offset,
                    width,
                    ..
                } in fields
                {
                    let ty = b.cx.types.stored(declared);
                    scalars.push(read_bits(b, part, offset, width, ty));
                }
            }
        }
    }
}

fn assemble(b: &mut Builder, ty: Ty, scalars: &mut impl Iterator<Item = Value>) -> Value {
    let mut next = || scalars.next().expect("the checker counted the scalars");
    match b.cx.types.kind(ty) {
        TyKind::Resource(_) => cast(b, next(), ty),
        TyKind::Spirv(_) => next(),
        TyKind::Numeric(scalar, Shape::Scalar) => b.convert(next(), scalar),
        TyKind::Numeric(scalar, Shape::Vector(lanes)) => {
            let mut parts: Args = (0..lanes).map(|_| next()).collect();
            // Lanes of one type convert together.
            if parts.iter().any(|&part| b.ty(part) != b.ty(parts[0])) {
                parts
                    .iter_mut()
                    .for_each(|part| *part = b.convert(*part, scalar));
            }
            let vector = b.vector(&parts);
            b.convert(vector, scalar)
        }
        _ if b.cx.types.contents(ty).elements == 0 => b.cx.constants.zero(ty),
        _ => build(b, ty, |b, index, part| match bit_fields(b, ty, index) {
            Some(fields) => pack_bits(b, part, &fields, scalars),
            None => assemble(b, part, scalars),
        }),
    }
}

/// One scalar in every element. Each type is built once, however often it occurs.
fn splat(
    b: &mut Builder,
    scalar: Value,
    ty: Ty,
    bits: BitFields,
    built: &mut FxHashMap<Ty, Value>,
) -> Value {
    match b.cx.types.kind(ty) {
        TyKind::Numeric(element, shape @ (Shape::Scalar | Shape::Vector(_))) => {
            let converted = b.convert(scalar, element);
            b.splat(converted, shape.count())
        }
        TyKind::Resource(_) => b.cx.constants.undefined(ty),
        _ if b.cx.constants.is_zero(scalar) && !b.cx.types.contents(ty).has_resources => {
            b.cx.constants.zero(ty)
        }
        _ if let Some(&known) = built.get(&ty) => known,
        _ => {
            let mut previous = None;
            let value = build(b, ty, |b, index, part| {
                match (bit_fields(b, ty, index), previous) {
                    (Some(fields), _) if bits == BitFields::Each => {
                        pack_bits(b, part, &fields, &mut std::iter::repeat(scalar))
                    }
                    (_, Some((same, value))) if same == part => value,
                    _ => {
                        previous
                            .insert((part, splat(b, scalar, part, bits, built)))
                            .1
                    }
                }
            });
            *built.entry(ty).or_insert(value)
        }
    }
}

fn pack_bits(
    b: &mut Builder,
    unit: Ty,
    fields: &[BitField],
    scalars: &mut impl Iterator<Item = Value>,
) -> Value {
    fields
        .iter()
        .zip(scalars)
        .fold(b.int(unit, 0), |packed, (bits, scalar)| {
            let declared = b.cx.types.stored(bits.declared);
            let value = b.convert(scalar, declared.element());
            write_bits(b, packed, bits.offset, bits.width, value)
        })
}

/// A bit-field of type `ty`, extended by its own sign.
pub fn read_bits(b: &mut Builder, unit: Value, offset: u8, width: u8, ty: Ty) -> Value {
    let unit = b.convert(unit, b.ty(unit).element().integer(ty.element().is_signed()));
    let spare = i64::from(b.ty(unit).element().bits()) - i64::from(width);
    let [up, down] = [spare - i64::from(offset), spare].map(|count| b.int(b.ty(unit), count));
    let at_top = b.binary(Binary::Shl, unit, up);
    let extended = b.binary(Binary::Shr, at_top, down);
    b.convert(extended, ty.element())
}

/// The unit with one bit-field replaced.
pub fn write_bits(b: &mut Builder, unit: Value, offset: u8, width: u8, value: Value) -> Value {
    let (ty, mask) = (b.ty(unit), (u64::MAX >> (64 - width) << offset) as i64);
    let [offset, inside, outside] = [offset.into(), mask, !mask].map(|number| b.int(ty, number));
    let value = b.convert(value, ty.element());
    let moved = b.binary(Binary::Shl, value, offset);
    let (new, kept) = (
        b.binary(Binary::And, moved, inside),
        b.binary(Binary::And, unit, outside),
    );
    b.binary(Binary::Or, kept, new)
}
