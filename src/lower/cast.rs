//! Elementwise casts, constructors and initializer lists, built straight from SSA values.
//!
//! HLSL can cast between any two aggregates if the source has enough scalars:
//!
//! ```text
//! struct S { int a; float2 b; };
//! (float3)s        is        float3((float)s.a, s.b.x, s.b.y)
//! ```
//!
//! 1. *Flatten* the source into its scalars in logical order: members in order, bases first, and
//!    matrices row by row. Majorness plays no part.
//! 2. *Assemble* the result from those scalars, converting each. There is no temporary variable.
//!
//! A constructor or an initializer list is the same with several sources. A cast from one number
//! instead *splats* it into every scalar of the result.
//!
//! Each named bit-field counts as one scalar. But up to HLSL 2021, a cast from or to a single
//! number moves the whole integers (*units*) that hold the bit-fields: see [`cast_by_units`].

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bit_fields::{self, BitRange};
use crate::base::Span;
use crate::ir::{Args, Builder, Context, Function, Op, Value};
use crate::sema::tree::Leaf;
use crate::types::{Contents, Scalar, Shape, Ty, TyKind};

type Scalars = SmallVec<[Value; 16]>;

/// `(to)value`, for any two types that have a cast.
pub fn cast(b: &mut Builder, value: Value, to: Ty) -> Value {
    let from = b.ty(value);
    if from == to {
        return value;
    }
    let types = &b.cx.types;
    let is_between_resources = types.as_resource(from).is_some() && types.as_resource(to).is_some();
    let is_to_unbounded_array = matches!(types.kind(to), TyKind::Array(_, None));
    // These casts only give the same resource, or array of resources, another type.
    if is_between_resources || is_to_unbounded_array {
        return b.emit(Op::Bitcast, &[value], to);
    }

    match (from.as_numeric(), to.as_numeric()) {
        (Some((_, shape)), _) if shape.count() == 1 => {
            // The only row of a 1x1 matrix is a scalar.
            let scalar = if from.is_matrix() {
                b.extract(value, 0)
            } else {
                value
            };
            Splat::new(scalar, BitFieldFill::EachField).build(b, to)
        }
        // The leading lanes move together, which is the same scalars in fewer instructions.
        (Some((_, Shape::Vector(_))), Some((scalar, Shape::Scalar | Shape::Vector(_)))) => {
            let leading_lanes = if from.lanes() == to.lanes() {
                value
            } else {
                let indices: SmallVec<[u16; 4]> = (0..to.lanes()).collect();
                b.swizzle(value, &indices)
            };
            b.convert(leading_lanes, scalar)
        }
        // A smaller matrix is the upper left corner.
        (Some((_, Shape::Matrix(..))), Some((_, Shape::Matrix(..)))) => {
            build_composite(b, to, |b, index, row_type| {
                let row = b.extract(value, index);
                cast(b, row, row_type)
            })
        }
        _ => construct(b, &[value], to),
    }
}

/// [`cast`] as HLSL 2021 has it. A single number fills each unit of a struct with bit-fields, and
/// such a struct gives a single number its first unit. Shaders pack and unpack handles this way.
pub fn cast_by_units(b: &mut Builder, value: Value, to: Ty) -> Value {
    let source = b.cx.types.contents(b.ty(value));
    let target = b.cx.types.contents(to);
    let unpacks = is_one_number(source) && target.has_bit_fields;
    let packs = source.has_bit_fields && is_one_number(target);
    if !unpacks && !packs {
        return cast(b, value, to);
    }
    let scalar = first_stored_scalar(b, value);
    Splat::new(scalar, BitFieldFill::WholeUnit).build(b, to)
}

fn is_one_number(contents: Contents) -> bool {
    contents.elements == 1 && contents.has_numbers && !contents.has_bit_fields
}

/// The first scalar of a value, where a whole unit of bit-fields counts as one.
fn first_stored_scalar(b: &mut Builder, mut value: Value) -> Value {
    while let Some(part_count) = b.cx.types.part_count(b.ty(value)) {
        let types = &b.cx.types;
        let ty = b.ty(value);
        let first_nonempty = (0..part_count)
            .find(|&index| types.contents(types.part(ty, index)).leaves > 0)
            .expect("the checker counted the scalars");
        value = b.extract(value, first_nonempty);
    }
    value
}

/// Builds a value of type `to` from the leading scalars of `sources`.
pub fn construct(b: &mut Builder, sources: &[Value], to: Ty) -> Value {
    let wanted = b.cx.types.contents(to).elements as usize;
    let mut scalars = Scalars::new();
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

/// The constant of type `ty` that has these scalars in logical order.
pub fn constant(cx: &mut Context, leaves: &[Leaf], ty: Ty) -> Value {
    let scalars: Vec<Value> = leaves
        .iter()
        .map(|&(scalar, bits)| cx.constants.scalar(scalar.stored(), bits))
        .collect();
    // A builder needs a function, but constants fold, so nothing is ever put in this one.
    let mut scratch = Function::new(String::new(), Span::NONE, Ty::VOID);
    let mut b = Builder::new(cx, &mut scratch);
    assemble(&mut b, ty, &mut scalars.into_iter())
}

/// Builds a vector, a matrix, an array or a struct. `make_part` gets each part's index and type.
pub fn build_composite(
    b: &mut Builder,
    ty: Ty,
    mut make_part: impl FnMut(&mut Builder, u32, Ty) -> Value,
) -> Value {
    let part_count = b.cx.types.part_count(ty).expect("the type is a composite");
    let parts: Args = (0..part_count)
        .map(|index| make_part(b, index, b.cx.types.part(ty, index)))
        .collect();
    b.emit(Op::Construct, &parts, ty)
}

/// Appends the scalars of `value` to `scalars`. It stops early once there are `wanted` of them.
fn flatten(b: &mut Builder, value: Value, wanted: usize, scalars: &mut Scalars) {
    let ty = b.ty(value);
    let Some(part_count) = b.cx.types.part_count(ty) else {
        scalars.push(value);
        return;
    };
    if b.cx.types.contents(ty).elements == 0 {
        return;
    }

    for index in 0..part_count {
        if scalars.len() >= wanted {
            break;
        }
        let part = b.extract(value, index);
        let Some(fields) = bit_fields::in_part(b, ty, index) else {
            flatten(b, part, wanted, scalars);
            continue;
        };
        for field in &fields {
            let field_type = b.cx.types.stored(field.declared);
            scalars.push(BitRange::of(field).extract(b, part, field_type));
        }
    }
}

/// Builds a value of type `ty`, taking as many of `scalars` as it needs.
fn assemble(b: &mut Builder, ty: Ty, scalars: &mut impl Iterator<Item = Value>) -> Value {
    let mut next = || scalars.next().expect("the checker counted the scalars");
    match b.cx.types.kind(ty) {
        TyKind::Resource(_) => cast(b, next(), ty),
        TyKind::Spirv(_) | TyKind::Object(_) => next(),
        TyKind::Numeric(element, Shape::Scalar) => b.convert(next(), element),
        TyKind::Numeric(element, Shape::Vector(lane_count)) => {
            let lanes = (0..lane_count).map(|_| next()).collect();
            assemble_vector(b, element, lanes)
        }
        _ if b.cx.types.contents(ty).elements == 0 => b.cx.constants.zero(ty),
        _ => build_composite(b, ty, |b, index, part_type| {
            match bit_fields::in_part(b, ty, index) {
                Some(fields) => bit_fields::pack(b, part_type, &fields, scalars),
                None => assemble(b, part_type, scalars),
            }
        }),
    }
}

/// Lanes that all have one type are converted together, and any others one by one.
fn assemble_vector(b: &mut Builder, element: Scalar, mut lanes: Args) -> Value {
    let first_type = b.ty(lanes[0]);
    if lanes.iter().any(|&lane| b.ty(lane) != first_type) {
        for lane in &mut lanes {
            *lane = b.convert(*lane, element);
        }
    }
    let vector = b.vector(&lanes);
    b.convert(vector, element)
}

/// How a splat fills a unit that holds bit-fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BitFieldFill {
    /// Each bit-field gets the scalar, cut to the field's width.
    EachField,
    /// The unit itself gets the scalar.
    WholeUnit,
}

/// Puts one scalar in every element of a type.
struct Splat {
    scalar: Value,
    fill: BitFieldFill,
    /// The aggregates that have been built, so that each type is built once however often it
    /// occurs.
    built: FxHashMap<Ty, Value>,
}

impl Splat {
    fn new(scalar: Value, fill: BitFieldFill) -> Splat {
        Splat {
            scalar,
            fill,
            built: FxHashMap::default(),
        }
    }

    fn build(&mut self, b: &mut Builder, ty: Ty) -> Value {
        match b.cx.types.kind(ty) {
            TyKind::Numeric(element, shape @ (Shape::Scalar | Shape::Vector(_))) => {
                let converted = b.convert(self.scalar, element);
                b.splat(converted, shape.count())
            }
            // No number converts to a resource, so `(S)0` leaves the resources in `S` undefined.
            TyKind::Resource(_) => b.cx.constants.undefined(ty),
            _ => self.build_aggregate(b, ty),
        }
    }

    fn build_aggregate(&mut self, b: &mut Builder, ty: Ty) -> Value {
        if b.cx.constants.is_zero(self.scalar) && !b.cx.types.contents(ty).has_resources {
            return b.cx.constants.zero(ty);
        }
        if let Some(&built) = self.built.get(&ty) {
            return built;
        }

        // Neighbouring parts of one type, such as the elements of an array, share one value.
        let mut previous: Option<(Ty, Value)> = None;
        let aggregate = build_composite(b, ty, |b, index, part_type| {
            if self.fill == BitFieldFill::EachField
                && let Some(fields) = bit_fields::in_part(b, ty, index)
            {
                return bit_fields::pack(
                    b,
                    part_type,
                    &fields,
                    &mut std::iter::repeat(self.scalar),
                );
            }
            if let Some((previous_type, part)) = previous
                && previous_type == part_type
            {
                return part;
            }
            let part = self.build(b, part_type);
            previous = Some((part_type, part));
            part
        });
        self.built.insert(ty, aggregate);
        aggregate
    }
}
