//! Checks the operand and result types of each op that is not control flow or a call.
//!
//! This is the executable form of the signatures in the comments on [`Op`]. Each family of ops has
//! a function that matches on the op, the operands' types and the results' types:
//!
//! ```text
//! (Op::RawLoad, &[_, offset], &[ty]) => …         two operands and one result
//! ```
//!
//! An instruction that no arm matches has the wrong number or the wrong types of either.

use smallvec::SmallVec;

use super::math_signature;
use crate::ir::{
    Atomic, Binary, Compare, Context, Direct3d, Emit, Function, HitOp, Image, Inst, Interpolant,
    Node, Op, Operands, Ray, RaySource, Value, Vulkan, Wave,
};
use crate::types::{Dimension, Object, Resource, ResourceKind, Scalar, Shape, Ty, TyKind};

const BOOL: Ty = Ty::BOOL;
const INT: Ty = Ty::INT;
const UINT: Ty = Ty::UINT;
const UINT64: Ty = Ty::scalar(Scalar::U64);
const FLOAT: Ty = Ty::FLOAT;
const FLOAT2: Ty = Ty::vector(Scalar::F32, 2);
const FLOAT3: Ty = Ty::vector(Scalar::F32, 3);
const HALF2: Ty = Ty::vector(Scalar::F16, 2);
/// A set of the lanes of a wave, with one bit for each.
const LANE_MASK: Ty = Ty::vector(Scalar::U32, 4);

/// Whether the instruction's operands and results have types that its op allows.
pub fn is_well_typed(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let type_of = |&arg: &Value| cx.type_of(function, arg);
    let args: SmallVec<[Ty; 8]> = inst.args.iter().map(type_of).collect();
    let typed_inst = TypedInst {
        cx,
        function,
        inst,
        args: &args,
        results: &function.result_types(inst),
    };
    typed_inst.is_valid()
}

/// An instruction, with the types of its operands and its results.
struct TypedInst<'a> {
    cx: &'a Context,
    function: &'a Function,
    inst: &'a Inst,
    args: &'a [Ty],
    results: &'a [Ty],
}

impl TypedInst<'_> {
    fn is_valid(&self) -> bool {
        match self.inst.op {
            Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Select => self.is_valid_arithmetic(),
            Op::Convert | Op::Bitcast => self.is_valid_cast(),
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle(_) => self.is_valid_composite(),
            Op::Access | Op::Load | Op::Store | Op::Atomic(_) => self.is_valid_memory_access(),
            Op::RawLoad
            | Op::RawStore
            | Op::RawAtomic(_)
            | Op::BufferLength
            | Op::IncrementCounter
            | Op::DecrementCounter
            | Op::Direct3d(Direct3d::LoadStatus) => self.is_valid_buffer_op(),
            Op::Image(op, operands) => self.is_valid_image_op(op, operands),
            Op::ImageAtomic(op) => self.is_valid_image_atomic(op),
            Op::Wave(op) => is_valid_wave_op(op, self.args, self.results),
            Op::Emit(op) => is_valid_emit(op, self.args) && self.results.is_empty(),
            Op::Ray(op) => is_valid_ray_op(op, self.args, self.results),
            Op::Hit(op) => is_valid_hit_op(op, self.args, self.results),
            Op::Direct3d(op) => self.is_valid_direct3d_op(op),
            Op::Node(op) => self.is_valid_node_op(op),
            Op::Vulkan(op) => self.is_valid_vulkan_op(op),
            // The source declares the types of these.
            Op::Inline(_) | Op::InlineMath(_) | Op::Import(_) | Op::Subroutine(_) => true,
            _ => self.is_valid_simple_op(),
        }
    }

    /// Checks the ops that belong to no larger family.
    fn is_valid_simple_op(&self) -> bool {
        match (self.inst.op, self.args, self.results) {
            (Op::Var(_), [], [ty]) => ty.referent().is_some(),
            (Op::Unset(_), [], [ty]) => ty.is_numeric(),
            (Op::AddressAtomic(op), &[address, ref values @ ..], &[ty]) => {
                is_address(address) && is_valid_atomic(op, values, ty)
            }
            (Op::IsFullyMapped, [UINT], [BOOL]) => true,
            (Op::HeapResource, &[index], &[ty]) => {
                is_index(index) && self.cx.types.as_resource(ty).is_some()
            }
            (Op::NonUniform, &[index], &[ty]) => index == ty && is_scalar_or_vector(ty),
            (Op::Derivative(_), &[value], &[ty]) => {
                value == ty && is_scalar_or_vector(ty) && ty.element().is_float()
            }
            (Op::IsHelperLane, [], [BOOL]) => true,
            (Op::Interpolate(point), &[input, ..], &[ty]) => {
                let operand_count = if point == Interpolant::Centroid { 1 } else { 2 };
                input == ty && is_scalar_or_vector(ty) && self.args.len() == operand_count
            }
            (Op::RayValue(RaySource::Pipeline, value), [], &[ty])
            | (Op::RayValue(_, value), [UINT], &[ty]) => ty == value.ty(),
            (Op::Print(_), values, []) => values.iter().all(|&ty| is_scalar_or_vector(ty)),
            (Op::DebugValue(_), _, []) => true,
            (Op::Barrier(_) | Op::Discard | Op::Unreachable, [], []) => true,
            _ => false,
        }
    }

    fn is_valid_arithmetic(&self) -> bool {
        let &[ty] = self.results else {
            return false;
        };
        match (self.inst.op, self.args) {
            (Op::Binary(op), &[left, right]) if is_scalar_or_vector(ty) => {
                left == ty && right == ty && binary_accepts(op, ty.element())
            }
            (Op::Compare(op), &[left, right]) if is_scalar_or_vector(left) => {
                let is_ordering = !matches!(op, Compare::Eq | Compare::Ne);
                let orders_bools = is_ordering && left.element() == Scalar::Bool;
                left == right && ty == left.with_element(Scalar::Bool) && !orders_bools
            }
            (Op::Math(op), args) => math_signature::result_type(op, args) == Some(ty),
            (Op::Select, &[condition, when_true, when_false]) if is_scalar_or_vector(ty) => {
                when_true == ty && when_false == ty && condition == ty.with_element(Scalar::Bool)
            }
            _ => false,
        }
    }

    fn is_valid_cast(&self) -> bool {
        let (&[from], &[to]) = (self.args, self.results) else {
            return false;
        };
        let is_elementwise =
            is_scalar_or_vector(from) && is_scalar_or_vector(to) && from.shape() == to.shape();
        if self.inst.op == Op::Convert {
            return is_elementwise;
        }

        if is_elementwise {
            let from = from.element();
            let to = to.element();
            from.bits() == to.bits() && from != Scalar::Bool && to != Scalar::Bool
        } else {
            // A bitcast may also change the spelling of a resource's type.
            let types = &self.cx.types;
            types.contents(from).has_resources && types.contents(to).has_resources
        }
    }

    fn is_valid_composite(&self) -> bool {
        let types = &self.cx.types;
        match (self.inst.op, self.args, self.results) {
            (Op::Construct, parts, &[ty]) => {
                let part_count = parts.len() as u32;
                let expected_parts = (0..part_count).map(|index| types.part(ty, index));
                types.part_count(ty) == Some(part_count) && expected_parts.eq(parts.iter().copied())
            }
            (Op::Extract, &[composite, _], &[ty]) => {
                self.part_type(composite, self.inst.args[1]) == Some(ty)
            }
            (Op::Insert, &[composite, _, part], &[ty]) => {
                ty == composite && self.part_type(composite, self.inst.args[1]) == Some(part)
            }
            (Op::Swizzle(lanes), &[from], &[to]) if from.is_vector() && to.is_vector() => {
                let used_lanes = &lanes[..to.lanes().into()];
                from.element() == to.element()
                    && !from.is_long_vector()
                    && used_lanes
                        .iter()
                        .all(|&lane| u16::from(lane) < from.lanes())
            }
            _ => false,
        }
    }

    /// Checks an op whose last operands are a place: a reference or a buffer, and then indices.
    fn is_valid_memory_access(&self) -> bool {
        let place_start = self.inst.op.place_start().expect("the op takes a place");
        let Some((&root, indices)) = self
            .inst
            .args
            .get(place_start..)
            .and_then(<[_]>::split_first)
        else {
            return false;
        };
        let Some(place_ty) = self.place_type(root, indices) else {
            return false;
        };

        let values = &self.args[..place_start];
        match (self.inst.op, self.results) {
            (Op::Access, [ty]) => ty.referent() == Some(place_ty),
            (Op::Load, &[ty]) => ty == place_ty,
            (Op::Store, []) => values == [place_ty] && self.is_writable(root),
            (Op::Atomic(op), &[ty]) => {
                ty == place_ty && is_valid_atomic(op, values, ty) && self.is_writable(root)
            }
            _ => false,
        }
    }

    /// Checks an op whose first operand is a byte-address buffer or a structured buffer.
    fn is_valid_buffer_op(&self) -> bool {
        let Some(resource) = self.first_operand_as_resource() else {
            return false;
        };
        let is_raw = resource.kind == ResourceKind::ByteAddress;
        let is_structured = resource.is_structured();
        let is_writable = self.is_writable(self.inst.args[0]);

        match (self.inst.op, self.args, self.results) {
            (Op::RawLoad, &[_, offset], &[ty]) => is_raw && is_index(offset) && is_raw_data(ty),
            (Op::RawStore, &[_, offset, ty], []) => {
                is_raw && is_writable && is_index(offset) && is_raw_data(ty)
            }
            (Op::RawAtomic(op), &[_, offset, ref values @ ..], &[ty]) => {
                is_raw && is_index(offset) && is_valid_atomic(op, values, ty)
            }
            (Op::BufferLength, [_], [UINT]) => is_raw || is_structured,
            (Op::IncrementCounter | Op::DecrementCounter, [_], [UINT]) => {
                is_structured && is_writable
            }
            (Op::Direct3d(Direct3d::LoadStatus), &[_, position], [UINT]) => {
                (is_raw || is_structured) && is_index(position)
            }
            _ => false,
        }
    }

    fn is_valid_image_op(&self, op: Image, operands: Operands) -> bool {
        let Some(image) = self.first_operand_as_resource() else {
            return false;
        };
        let Some(dimension) = image.addressing() else {
            // A subpass input has no coordinates, and can only be loaded.
            let is_subpass_input = matches!(
                image.kind,
                ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
            );
            return is_subpass_input && op == Image::Load;
        };
        let access = ImageAccess {
            op,
            operands,
            image,
            dimension,
        };

        // `STATUS` stands for a result, and each other flag for an operand after the image.
        let operand_flags = operands.difference(Operands::STATUS);
        let operand_types = &self.args[1..];
        if operand_flags.iter().count() != operand_types.len() {
            return false;
        }
        for (operand, &ty) in operand_flags.iter().zip(operand_types) {
            if !access.accepts(self.cx, operand, ty) {
                return false;
            }
        }

        let results = match self.results {
            [results @ .., UINT] if operands.contains(Operands::STATUS) => results,
            _ if operands.contains(Operands::STATUS) => return false,
            results => results,
        };
        results == access.result_type().as_slice()
    }

    fn is_valid_image_atomic(&self, op: Atomic) -> bool {
        let (&[_, coordinate, ref values @ ..], &[ty]) = (self.args, self.results) else {
            return false;
        };
        let image = self.first_operand_as_resource();
        let Some(dimension) = image.and_then(Resource::dimension) else {
            return false;
        };
        is_scalar_or_vector(coordinate)
            && coordinate.lanes() == dimension.coordinates()
            && is_valid_atomic(op, values, ty)
    }

    fn is_valid_direct3d_op(&self, op: Direct3d) -> bool {
        use Direct3d::*;

        match (op, self.args, self.results) {
            (RenderTargetSamples, [], [UINT]) => true,
            (RenderTargetSamplePosition, [INT], [FLOAT2]) => true,
            (Barrier, &[memory, UINT], []) => {
                memory == UINT || self.cx.types.contents(memory).has_handles()
            }
            (IsFinite | IsNormal, &[floats], &[bools]) => {
                floats.is_numeric()
                    && floats.element().is_float()
                    && bools == floats.with_element(Scalar::Bool)
            }
            (Dot2Add, [HALF2, HALF2, FLOAT], [FLOAT]) => true,
            (Dot4Add, &[UINT, UINT, sum], &[ty]) => ty == sum,
            (Pack | PackClampSigned | PackClampUnsigned, &[unpacked], [UINT])
            | (Unpack, [UINT], &[unpacked]) => unpacked.is_vector() && unpacked.lanes() == 4,
            _ => false,
        }
    }

    fn is_valid_node_op(&self, op: Node) -> bool {
        use Node::*;

        let is_object = |ty| self.cx.types.as_node_object(ty).is_some();
        match (op, self.args, self.results) {
            (Input, [], &[object])
            | (Output, [UINT], &[object])
            | (InputCount, &[object], [UINT])
            | (FinishSharing | IsValid, &[object], [BOOL])
            | (Complete, &[object], [])
            | (ThreadIncrement | GroupIncrement, &[object, UINT], []) => is_object(object),
            (IndexOutput | ThreadRecords | GroupRecords, &[output, UINT], &[result]) => {
                is_object(output) && is_object(result)
            }
            (RemainingRecursion, [], [UINT]) => true,
            _ => false,
        }
    }

    fn is_valid_vulkan_op(&self, op: Vulkan) -> bool {
        match (op, self.args, self.results) {
            (Vulkan::AddressLoad, &[address, UINT], &[ty])
            | (Vulkan::AddressStore, &[address, UINT, ty], []) => {
                let is_inline_spirv_type = matches!(self.cx.types.kind(ty), TyKind::Spirv(_));
                is_address(address) && (is_raw_data(ty) || is_inline_spirv_type)
            }
            (Vulkan::Clock, [UINT], [UINT64]) => true,
            (Vulkan::ExecutionMode | Vulkan::ExecutionModeId, [UINT, ..], []) => true,
            _ => false,
        }
    }

    fn first_operand_as_resource(&self) -> Option<Resource> {
        self.cx.types.as_resource(*self.args.first()?)
    }

    fn is_writable(&self, root: Value) -> bool {
        !self.cx.is_read_only(self.function, root)
    }

    /// Like [`Context::part_type`], but returns `None` if `index` cannot index `composite`.
    fn part_type(&self, composite: Ty, index: Value) -> Option<Ty> {
        let cx = self.cx;
        let has_part = match cx.types.kind(composite) {
            TyKind::Struct(id) => cx.constants.bits(index)? < cx.types[id].fields.len() as u64,
            TyKind::Array(..) | TyKind::Numeric(_, Shape::Vector(_) | Shape::Matrix(..)) => true,
            _ => false,
        };
        if has_part && is_index(cx.type_of(self.function, index)) {
            Some(cx.part_type(composite, index))
        } else {
            None
        }
    }

    /// Like [`Context::place_type`], but returns `None` if the place is malformed.
    fn place_type(&self, root: Value, indices: &[Value]) -> Option<Ty> {
        let type_of = |value: Value| self.cx.type_of(self.function, value);
        let (mut ty, path) = match (self.cx.types.kind(type_of(root)), indices) {
            (TyKind::Reference(referent), path) => (referent, path),
            (TyKind::Object(Object::Node(_, record)), [index, path @ ..])
                if is_index(type_of(*index)) =>
            {
                (record, path)
            }
            (TyKind::Resource(buffer), path) if buffer.holds_constants() => (buffer.element, path),
            (TyKind::Resource(buffer), [element_index, path @ ..])
                if buffer.is_structured() && is_index(type_of(*element_index)) =>
            {
                (buffer.element, path)
            }
            _ => return None,
        };
        for &index in path {
            ty = self.part_type(ty, index)?;
        }
        Some(ty)
    }
}

/// What decides the types of an image op's operands and result.
struct ImageAccess {
    op: Image,
    operands: Operands,
    image: Resource,
    dimension: Dimension,
}

impl ImageAccess {
    fn is_lod_query(&self) -> bool {
        matches!(self.op, Image::ClampedLod | Image::UnclampedLod)
    }

    /// Whether `operand`, which is a single flag, may have the type `ty`.
    fn accepts(&self, cx: &Context, operand: Operands, ty: Ty) -> bool {
        let axes = self.dimension.axes();
        let coordinate_element = if self.operands.contains(Operands::SAMPLER) {
            Scalar::F32
        } else {
            Scalar::I32
        };

        match operand {
            Operands::SAMPLER => match cx.types.as_resource(ty) {
                Some(resource) => resource.is_sampler() || resource.has_sampler,
                None => false,
            },
            // A query of the level of detail takes no array layer.
            Operands::COORDINATE if self.is_lod_query() => {
                ty == Ty::vector(coordinate_element, axes)
            }
            Operands::COORDINATE => {
                ty == Ty::vector(coordinate_element, self.dimension.coordinates())
            }
            Operands::LEVEL => ty == Ty::scalar(coordinate_element),
            Operands::DDX | Operands::DDY => ty == Ty::vector(Scalar::F32, axes),
            Operands::OFFSET => ty == Ty::vector(Scalar::I32, axes),
            Operands::SAMPLE => ty == INT,
            Operands::TEXEL => ty == self.image.element,
            Operands::TEXTURE => {
                cx.types.as_resource(ty).and_then(Resource::dimension) == Some(self.dimension)
            }
            // `COMPARE`, `BIAS` and `MIN_LEVEL`.
            _ => ty == FLOAT,
        }
    }

    /// The type of the op's result, if it has one. The status is not counted.
    fn result_type(&self) -> Option<Ty> {
        match self.op {
            Image::Store | Image::Feedback => None,
            Image::Size => Some(Ty::vector(Scalar::U32, self.dimension.extents())),
            Image::Levels | Image::Samples => Some(UINT),
            Image::SamplePosition => Some(FLOAT2),
            Image::ClampedLod | Image::UnclampedLod => Some(FLOAT),
            Image::Sample if self.operands.contains(Operands::COMPARE) => Some(FLOAT),
            _ => Some(Ty::vector(self.image.element.element(), 4)),
        }
    }
}

fn binary_accepts(op: Binary, element: Scalar) -> bool {
    match op {
        Binary::And | Binary::Or | Binary::Xor => !element.is_float(),
        Binary::Shl | Binary::Shr => element.is_integer(),
        _ => element != Scalar::Bool,
    }
}

/// Checks an atomic whose result has the type `ty`. `values` has the types of its value and, if it
/// has one, its comparand.
fn is_valid_atomic(op: Atomic, values: &[Ty], ty: Ty) -> bool {
    let value_count = if op == Atomic::CompareExchange { 2 } else { 1 };
    let is_integer = ty.is_scalar() && ty.element().is_integer();
    let is_float_exchange = ty == FLOAT && matches!(op, Atomic::Exchange | Atomic::CompareExchange);

    values.len() == value_count
        && values.iter().all(|&value| value == ty)
        && (is_integer || is_float_exchange)
}

fn is_valid_wave_op(op: Wave, args: &[Ty], results: &[Ty]) -> bool {
    use Wave::*;

    if !args.iter().all(|&arg| is_scalar_or_vector(arg)) {
        return false;
    }
    let expected_result = match (op, args) {
        (GetLaneIndex | GetLaneCount, []) => UINT,
        (ActiveCountBits | PrefixCountBits, [BOOL]) => UINT,
        (MultiPrefixCountBits, [BOOL, LANE_MASK]) => UINT,
        (IsFirstLane, []) => BOOL,
        (AnyTrue | AllTrue | QuadAny | QuadAll, [BOOL]) => BOOL,
        (AllEqual, [ty]) => ty.with_element(Scalar::Bool),
        (Ballot, [BOOL]) => LANE_MASK,
        (Match, [ty]) if ty.is_scalar() || ty.is_long_vector() => LANE_MASK,
        (ReadLaneAt | QuadReadLaneAt, &[ty, lane]) if is_index(lane) => ty,
        (ReadLaneFirst | Active(_) | Prefix(_), &[ty]) => ty,
        (MultiPrefix(_), &[ty, LANE_MASK]) => ty,
        (QuadReadAcrossX | QuadReadAcrossY | QuadReadAcrossDiagonal, &[ty]) => ty,
        _ => return false,
    };
    results == [expected_result]
}

fn is_valid_emit(op: Emit, args: &[Ty]) -> bool {
    match op {
        Emit::Append => matches!(args, [UINT, _]),
        Emit::Vertex | Emit::EndStrip => args == [UINT],
        Emit::MeshCounts => args == [UINT, UINT],
        Emit::DispatchMesh => matches!(args, [UINT, UINT, UINT, _]),
    }
}

/// A ray's origin, least distance, direction and greatest distance.
const RAY: [Ty; 4] = [FLOAT3, FLOAT, FLOAT3, FLOAT];

fn is_valid_hit_op(op: HitOp, args: &[Ty], results: &[Ty]) -> bool {
    use HitOp::*;
    const HIT: Ty = Ty::HIT_OBJECT;

    match (op, args, results) {
        (MakeMiss, [UINT, UINT, ray @ ..], [HIT]) => ray == RAY,
        (Trace, [_scene, UINT, UINT, UINT, UINT, UINT, ray @ .., payload], [HIT, result]) => {
            ray == RAY && payload == result
        }
        (Invoke, [HIT, payload], [result]) => payload == result,
        (MakeNop, [], [HIT])
        | (FromQuery, [UINT], [HIT])
        | (FromQueryWithAttributes, [UINT, UINT, _], [HIT])
        | (WithShaderTableIndex, [HIT, UINT], [HIT])
        | (ReorderByHit, [HIT], [])
        | (ReorderByHint, [UINT, UINT], [])
        | (ReorderByHitAndHint, [HIT, UINT, UINT], [])
        | (Attributes, [HIT], [_])
        | (RootConstant, [HIT, UINT], [UINT]) => true,
        (_, [HIT], &[ty]) => op != RootConstant && ty != HIT && ty == op.result(),
        _ => false,
    }
}

fn is_valid_ray_op(op: Ray, args: &[Ty], results: &[Ty]) -> bool {
    match (op, args, results) {
        (Ray::Trace, [_scene, UINT, UINT, UINT, UINT, UINT, ray @ .., payload], [result]) => {
            ray == RAY && payload == result
        }
        (Ray::Call, [UINT, data], [result]) => data == result,
        (Ray::ReportHit, [FLOAT, UINT, _attributes], [BOOL]) => true,
        (Ray::IgnoreHit | Ray::AcceptHit, [], []) => true,
        (Ray::NewQuery, [UINT] | [UINT, UINT], [UINT]) => true,
        (Ray::StartQuery, [UINT, _scene, UINT, UINT, ray @ ..], []) => ray == RAY,
        (Ray::Proceed, [UINT], [BOOL]) => true,
        (Ray::Abort | Ray::CommitTriangle, [UINT], []) => true,
        (Ray::CommitProcedural, [UINT, FLOAT], []) => true,
        _ => false,
    }
}

fn is_scalar_or_vector(ty: Ty) -> bool {
    ty.is_scalar() || ty.is_vector()
}

fn is_index(ty: Ty) -> bool {
    ty == INT || ty == UINT
}

fn is_address(ty: Ty) -> bool {
    ty == UINT64 || ty == Ty::scalar(Scalar::Address)
}

/// Whether a value of this type can be loaded from untyped bytes, or stored to them, as it is.
fn is_raw_data(ty: Ty) -> bool {
    is_scalar_or_vector(ty) && ty.element() != Scalar::Bool && !ty.element().is_min_precision()
}
