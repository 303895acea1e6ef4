//! The operand and result types of each op that is not control flow.

use smallvec::SmallVec;

use crate::ir::{
    Atomic, Binary, Compare, Context, Direct3d, Emit, Function, Image, Inst, Interpolant, Math, Op,
    Operands, Ray, RaySource, Value, Vulkan, Wave,
};
use crate::types::{Resource, ResourceKind, Scalar, Shape, Ty, TyKind};

type Tys = SmallVec<[Ty; 8]>;

/// A scalar or a vector.
fn is_lanes(ty: Ty) -> bool {
    ty.is_scalar() || ty.is_vector()
}

fn is_index(ty: Ty) -> bool {
    ty == Ty::INT || ty == Ty::UINT
}

fn is_address(ty: Ty) -> bool {
    ty == Ty::scalar(Scalar::U64) || ty == Ty::scalar(Scalar::Address)
}

fn is_raw(ty: Ty) -> bool {
    is_lanes(ty) && ty.element() != Scalar::Bool && !ty.element().is_min_precision()
}

pub fn fits(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let args: Tys = inst
        .args
        .iter()
        .map(|&arg| cx.type_of(function, arg))
        .collect();
    let results: Tys = inst
        .results
        .iter()
        .map(|result| function.locals[result].ty)
        .collect();
    let resource = args.first().and_then(|&ty| cx.types.as_resource(ty));
    let is_bytes = resource.is_some_and(|buffer| buffer.kind == ResourceKind::ByteAddress);
    let is_structured = resource.is_some_and(Resource::is_structured);
    let place = inst
        .op
        .place_start()
        .and_then(|start| place_type(cx, function, inst.args.get(start..)?));
    let is_writable = || !cx.is_read_only(function, inst.args[inst.op.place_start().unwrap_or(0)]);
    match (inst.op, &args[..], &results[..]) {
        (Op::Binary(op), &[left, right], &[ty]) => {
            left == ty && right == ty && is_lanes(ty) && takes(op, ty.element())
        }
        (Op::Compare(op), &[left, right], &[ty]) if left == right && is_lanes(left) => {
            ty == left.with_element(Scalar::Bool)
                && (left != ty || matches!(op, Compare::Eq | Compare::Ne))
        }
        (Op::Math(op), &[first, ..], &[ty]) => first.is_numeric() && math(op, &args) == Some(ty),
        (Op::Select, &[condition, a, b], &[ty]) => {
            a == ty && b == ty && is_lanes(ty) && condition == ty.with_element(Scalar::Bool)
        }
        (Op::Convert | Op::Bitcast, &[from], &[to])
            if is_lanes(from) && is_lanes(to) && from.shape() == to.shape() =>
        {
            let (from, to) = (from.element(), to.element());
            inst.op == Op::Convert
                || from.bits() == to.bits() && from != Scalar::Bool && to != Scalar::Bool
        }
        (Op::Bitcast, &[from], &[to]) => {
            cx.types.contents(from).has_resources && cx.types.contents(to).has_resources
        }
        (Op::Construct, parts, &[ty]) => {
            cx.types.part_count(ty) == Some(parts.len() as u32)
                && parts
                    .iter()
                    .zip(0..)
                    .all(|(&part, index)| part == cx.types.part(ty, index))
        }
        (Op::Extract, &[composite, _], &[ty]) => {
            part_type(cx, function, composite, inst.args[1]) == Some(ty)
        }
        (Op::Insert, &[composite, _, part], &[ty]) => {
            ty == composite && part_type(cx, function, composite, inst.args[1]) == Some(part)
        }
        (Op::Swizzle(lanes), &[from], &[to]) if from.is_vector() && to.is_vector() => {
            from.element() == to.element()
                && lanes[..to.lanes().into()]
                    .iter()
                    .all(|&lane| lane < from.lanes())
        }
        (Op::Var(_), [], [ty]) => ty.referent().is_some(),
        (Op::Unset(_), [], [ty]) => ty.is_numeric(),
        (Op::Access, _, [ty]) => place.is_some() && place == ty.referent(),
        (Op::Load, _, &[ty]) => place == Some(ty),
        (Op::Store, &[value, ..], []) => place == Some(value) && is_writable(),
        (Op::Atomic(op), _, &[ty]) if place == Some(ty) => {
            atomic(op, &args[..inst.op.place_start().unwrap_or(0)], ty) && is_writable()
        }
        (Op::RawLoad, &[_, offset], &[ty]) => is_bytes && is_index(offset) && is_raw(ty),
        (Op::RawStore, &[_, offset, ty], []) => {
            is_bytes && is_index(offset) && is_raw(ty) && is_writable()
        }
        (Op::RawAtomic(op), &[_, offset, ref rest @ ..], &[ty]) => {
            is_bytes && is_index(offset) && atomic(op, rest, ty)
        }
        (Op::AddressAtomic(op), &[address, ref rest @ ..], &[ty]) => {
            is_address(address) && atomic(op, rest, ty)
        }
        (Op::BufferLength, [_], [Ty::UINT]) => is_bytes || is_structured,
        (Op::IncrementCounter | Op::DecrementCounter, [_], [Ty::UINT]) => {
            is_structured && is_writable()
        }
        (Op::Image(op, has), [_, rest @ ..], _) => {
            resource.is_some_and(|it| image(cx, it, op, has, rest, &results))
        }
        (Op::ImageAtomic(op), &[_, coordinate, ref rest @ ..], &[ty]) => {
            let lanes = resource
                .and_then(Resource::dimension)
                .map(|dimension| dimension.coordinates());
            is_lanes(coordinate) && lanes == Some(coordinate.lanes()) && atomic(op, rest, ty)
        }
        (Op::IsFullyMapped, [Ty::UINT], [Ty::BOOL]) | (Op::IsHelperLane, [], [Ty::BOOL]) => true,
        (Op::HeapResource, &[index], &[ty]) => {
            is_index(index) && cx.types.as_resource(ty).is_some()
        }
        (Op::NonUniform, &[index], &[ty]) => index == ty && is_lanes(ty),
        (Op::Derivative(_), &[value], &[ty]) => {
            value == ty && is_lanes(ty) && ty.element().is_float()
        }
        (Op::Wave(op), _, &[ty]) => {
            args.iter().all(|&arg| is_lanes(arg)) && wave(op, &args) == Some(ty)
        }
        (Op::Interpolate(at), &[value, ref rest @ ..], &[ty]) => {
            value == ty && is_lanes(ty) && rest.len() == usize::from(at != Interpolant::Centroid)
        }
        (Op::Direct3d(Direct3d::RenderTargetSamples), [], [Ty::UINT]) => true,
        (Op::Direct3d(Direct3d::Barrier), &[memory, Ty::UINT], []) => {
            memory == Ty::UINT || resource.is_some()
        }
        (Op::Direct3d(Direct3d::RenderTargetSamplePosition), [Ty::INT], &[ty]) => {
            ty == Ty::vector(Scalar::F32, 2)
        }
        (Op::Direct3d(Direct3d::Dot2Add), &[a, b, Ty::FLOAT], [Ty::FLOAT]) => {
            [a, b] == [Ty::vector(Scalar::F16, 2); 2]
        }
        (Op::Direct3d(Direct3d::Dot4Add), &[Ty::UINT, Ty::UINT, sum], &[ty]) => ty == sum,
        (
            Op::Direct3d(Direct3d::Pack | Direct3d::PackClampSigned | Direct3d::PackClampUnsigned),
            &[ty],
            [Ty::UINT],
        )
        | (Op::Direct3d(Direct3d::Unpack), [Ty::UINT], &[ty]) => ty.is_vector() && ty.lanes() == 4,
        (Op::Direct3d(Direct3d::LoadStatus), &[_, at], [Ty::UINT]) => {
            (is_bytes || is_structured) && is_index(at)
        }
        (Op::Vulkan(Vulkan::AddressLoad), &[address, Ty::UINT], &[ty])
        | (Op::Vulkan(Vulkan::AddressStore), &[address, Ty::UINT, ty], []) => {
            is_address(address) && (is_raw(ty) || matches!(cx.types.kind(ty), TyKind::Spirv(_)))
        }
        (Op::Vulkan(Vulkan::Clock), [Ty::UINT], &[ty]) => ty == Ty::scalar(Scalar::U64),
        (Op::Vulkan(Vulkan::ExecutionMode | Vulkan::ExecutionModeId), [Ty::UINT, ..], []) => true,
        (Op::Inline(_) | Op::Import(_), ..) | (Op::DebugValue(_), _, []) => true,
        (Op::Emit(Emit::Append), [Ty::UINT, _], [])
        | (Op::Emit(Emit::Vertex | Emit::EndStrip), [Ty::UINT], [])
        | (Op::Emit(Emit::MeshCounts), [Ty::UINT, Ty::UINT], [])
        | (Op::Emit(Emit::DispatchMesh), [Ty::UINT, Ty::UINT, Ty::UINT, _], []) => true,
        (Op::Ray(op), ..) => ray(op, &args, &results),
        (Op::RayValue(RaySource::Pipeline, value), [], &[ty])
        | (Op::RayValue(_, value), [Ty::UINT], &[ty]) => ty == value.ty(),
        (Op::Print(_), fields, []) => fields.iter().all(|&field| is_lanes(field)),
        (Op::Barrier(_) | Op::Discard | Op::Unreachable, [], []) => true,
        _ => false,
    }
}

fn ray(op: Ray, args: &[Ty], results: &[Ty]) -> bool {
    const U: Ty = Ty::UINT;
    const F: Ty = Ty::FLOAT;
    const F3: Ty = Ty::vector(Scalar::F32, 3);
    match (op, args, results) {
        (Ray::Trace, &[_, U, U, U, U, U, F3, F, F3, F, payload], &[result])
        | (Ray::Call, &[U, payload], &[result]) => payload == result,
        (Ray::ReportHit, &[F, U, _], [Ty::BOOL]) | (Ray::IgnoreHit | Ray::AcceptHit, [], []) => {
            true
        }
        (Ray::NewQuery, &[U], &[U]) | (Ray::StartQuery, &[U, _, U, U, F3, F, F3, F], []) => true,
        (Ray::Proceed, &[U], [Ty::BOOL])
        | (Ray::Abort | Ray::CommitTriangle, &[U], [])
        | (Ray::CommitProcedural, &[U, F], []) => true,
        _ => false,
    }
}

fn takes(op: Binary, element: Scalar) -> bool {
    match op {
        Binary::And | Binary::Or | Binary::Xor => !element.is_float(),
        Binary::Shl | Binary::Shr => element.is_integer(),
        _ => element != Scalar::Bool,
    }
}

fn part_type(cx: &Context, function: &Function, composite: Ty, index: Value) -> Option<Ty> {
    let fits = match cx.types.kind(composite) {
        TyKind::Struct(id) => cx.constants.bits(index)? < cx.types[id].fields.len() as u64,
        TyKind::Array(..) | TyKind::Numeric(_, Shape::Vector(_) | Shape::Matrix(..)) => true,
        _ => false,
    };
    (fits && is_index(cx.type_of(function, index))).then(|| cx.part_type(composite, index))
}

fn place_type(cx: &Context, function: &Function, place: &[Value]) -> Option<Ty> {
    let (start, path) = match (
        cx.types.kind(cx.type_of(function, *place.first()?)),
        &place[1..],
    ) {
        (TyKind::Reference(referent), path) => (referent, path),
        (TyKind::Resource(buffer), path) if buffer.holds_constants() => (buffer.element, path),
        (TyKind::Resource(buffer), [index, path @ ..]) if buffer.is_structured() => {
            is_index(cx.type_of(function, *index)).then_some((buffer.element, path))?
        }
        _ => return None,
    };
    path.iter()
        .try_fold(start, |ty, &index| part_type(cx, function, ty, index))
}

fn atomic(op: Atomic, values: &[Ty], ty: Ty) -> bool {
    let exchanges = matches!(op, Atomic::Exchange | Atomic::CompareExchange);
    values.len() == 1 + usize::from(op == Atomic::CompareExchange)
        && values.iter().all(|&value| value == ty)
        && ty.is_scalar()
        && (ty.element().is_integer() || exchanges && ty == Ty::FLOAT)
}

/// The result's type, if the operands fit.
fn math(op: Math, args: &[Ty]) -> Option<Ty> {
    use Math::*;
    let (ty, element) = (args[0], args[0].element());
    let (float, scalar) = (element.is_float(), Ty::scalar(element));
    match (op, ty.shape(), &args[1..]) {
        (Transpose, Shape::Matrix(rows, columns), []) => {
            return Some(Ty::matrix(element, columns, rows));
        }
        (Determinant, Shape::Matrix(rows, columns), []) => {
            return (float && rows == columns).then_some(scalar);
        }
        (MatrixMul, _, &[right]) => return product(ty, right),
        (Refract, Shape::Vector(_), _) => return (float && args == [ty, ty, scalar]).then_some(ty),
        _ => {}
    }
    let (arity, fits, result) = match op {
        Neg => (1, element != Scalar::Bool, ty),
        Not => (1, !float, ty),
        Abs => (1, float || element.is_signed(), ty),
        Min | Max => (2, element != Scalar::Bool, ty),
        Mad | Clamp => (3, element != Scalar::Bool, ty),
        Fma => (3, element == Scalar::F64, ty),
        Fmod | Pow | Atan2 => (2, float, ty),
        Lerp | SmoothStep => (3, float, ty),
        IsNan | IsInf => (1, float, ty.with_element(Scalar::Bool)),
        CountBits | FirstBitLow | FirstBitHigh => {
            (1, element.is_integer(), ty.with_element(Scalar::U32))
        }
        ReverseBits => (1, element.is_integer(), ty),
        F16ToF32 => (1, element == Scalar::U32, ty.with_element(Scalar::F32)),
        F32ToF16 => (1, element == Scalar::F32, ty.with_element(Scalar::U32)),
        MakeDouble => (2, element == Scalar::U32, ty.with_element(Scalar::F64)),
        DoubleLow | DoubleHigh => (1, element == Scalar::F64, ty.with_element(Scalar::U32)),
        Any | All => (1, element == Scalar::Bool && ty.is_vector(), Ty::BOOL),
        Dot => (2, float && ty.is_vector(), scalar),
        Length => (1, float && ty.is_vector(), scalar),
        Normalize => (1, float && ty.is_vector(), ty),
        Cross => (2, float && ty.lanes() == 3, ty),
        Reflect => (2, float && ty.is_vector(), ty),
        Refract | MatrixMul | Transpose | Determinant => return None,
        _ => (1, float, ty),
    };
    (fits && is_lanes(ty) && args.len() == arity && args.iter().all(|&arg| arg == ty))
        .then_some(result)
}

fn product(left: Ty, right: Ty) -> Option<Ty> {
    let element = right.as_numeric()?.0;
    let (inner, shape) = match (left.shape(), right.shape()) {
        (Shape::Vector(length), Shape::Matrix(rows, columns)) => {
            ([length, rows], Shape::Vector(columns))
        }
        (Shape::Matrix(rows, columns), Shape::Vector(length)) => {
            ([columns, length], Shape::Vector(rows))
        }
        (Shape::Matrix(rows, left), Shape::Matrix(right, columns)) => {
            ([left, right], Shape::Matrix(rows, columns))
        }
        _ => return None,
    };
    (inner[0] == inner[1] && left.element() == element && element.is_float())
        .then(|| Ty::numeric(element, shape))
}

/// The result's type, if the operands fit.
fn wave(op: Wave, args: &[Ty]) -> Option<Ty> {
    use Wave::*;
    const MASK: Ty = Ty::vector(Scalar::U32, 4);
    Some(match (op, args) {
        (GetLaneIndex | GetLaneCount, []) | (ActiveCountBits | PrefixCountBits, [Ty::BOOL]) => {
            Ty::UINT
        }
        (MultiPrefixCountBits, [Ty::BOOL, MASK]) => Ty::UINT,
        (IsFirstLane, []) | (AnyTrue | AllTrue | QuadAny | QuadAll, [Ty::BOOL]) => Ty::BOOL,
        (AllEqual, [ty]) => ty.with_element(Scalar::Bool),
        (Ballot, [Ty::BOOL]) => MASK,
        (Match, [ty]) if ty.is_scalar() => MASK,
        (ReadLaneAt | QuadReadLaneAt, &[ty, lane]) if is_index(lane) => ty,
        (MultiPrefix(_), &[ty, MASK]) | (ReadLaneFirst | Active(_) | Prefix(_), &[ty]) => ty,
        (QuadReadAcrossX | QuadReadAcrossY | QuadReadAcrossDiagonal, &[ty]) => ty,
        _ => return None,
    })
}

fn image(
    cx: &Context,
    image: Resource,
    op: Image,
    has: Operands,
    args: &[Ty],
    results: &[Ty],
) -> bool {
    let is_subpass = matches!(
        image.kind,
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
    );
    let Some(dimension) = image.addressing() else {
        return is_subpass && op == Image::Load;
    };
    let number = if has.contains(Operands::SAMPLER) {
        Scalar::F32
    } else {
        Scalar::I32
    };
    let finds_lod = matches!(op, Image::ClampedLod | Image::UnclampedLod);
    let operands = has.difference(Operands::STATUS);
    let fits = |(operand, &ty): (Operands, &Ty)| match operand {
        Operands::SAMPLER => cx
            .types
            .as_resource(ty)
            .is_some_and(|it| it.is_sampler() || it.has_sampler),
        Operands::COORDINATE if finds_lod => ty == Ty::vector(number, dimension.axes()),
        Operands::COORDINATE => ty == Ty::vector(number, dimension.coordinates()),
        Operands::LEVEL => ty == Ty::scalar(number),
        Operands::DDX | Operands::DDY => ty == Ty::vector(Scalar::F32, dimension.axes()),
        Operands::OFFSET => ty == Ty::vector(Scalar::I32, dimension.axes()),
        Operands::SAMPLE => ty == Ty::INT,
        Operands::TEXTURE => {
            cx.types.as_resource(ty).and_then(Resource::dimension) == Some(dimension)
        }
        Operands::TEXEL => ty == image.element,
        _ => ty == Ty::FLOAT,
    };
    let result = match op {
        Image::Store | Image::Feedback => None,
        Image::Size => Some(Ty::vector(Scalar::U32, dimension.extents())),
        Image::Levels | Image::Samples => Some(Ty::UINT),
        Image::SamplePosition => Some(Ty::vector(Scalar::F32, 2)),
        _ if finds_lod || op == Image::Sample && has.contains(Operands::COMPARE) => Some(Ty::FLOAT),
        _ => Some(Ty::vector(image.element.element(), 4)),
    };
    let status = has.contains(Operands::STATUS).then_some(Ty::UINT);
    operands.iter().count() == args.len()
        && operands.iter().zip(args).all(fits)
        && results.iter().copied().eq(result.into_iter().chain(status))
}
