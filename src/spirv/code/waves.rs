//! Translates the ops that read other lanes: wave intrinsics, quad intrinsics and derivatives.
//!
//! SPIR-V calls a wave a subgroup, and its instructions for one begin with `OpGroupNonUniform`.

use rspirv::spirv::{BuiltIn, Capability, GroupOperation, Op, Scope, Word};

use super::arithmetic::pick_by_type;
use super::emitter::EntryState;
use crate::ir::{Derivative, Reduction, Wave};
use crate::spirv::interface::varyings::BuiltInVariable;
use crate::spirv::module::{Id, Literal};
use crate::spirv::types::conversions::convert;
use crate::spirv::types::{Builder, TypedId};
use crate::types::{Scalar, Ty};

/// The type of a mask with a bit for each lane of a wave.
const LANE_MASK: Ty = Ty::vector(Scalar::U32, 4);

const LANE_INDEX: BuiltInVariable = BuiltInVariable::uint(BuiltIn::SubgroupLocalInvocationId);
const LANE_COUNT: BuiltInVariable = BuiltInVariable::uint(BuiltIn::SubgroupSize);

const QUAD_LANES: u32 = 4;

/// The `Direction` operand of `OpGroupNonUniformQuadSwap`.
#[derive(Clone, Copy)]
enum SwapDirection {
    Horizontal = 0,
    Vertical = 1,
    Diagonal = 2,
}

/// Translates a wave or a quad intrinsic. `ty` is the type of its result.
pub fn apply(
    b: &mut Builder,
    entry: &mut EntryState,
    op: Wave,
    args: &[TypedId],
    ty: Ty,
) -> TypedId {
    use GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT, Reduce};

    b.writer.need_capability(Capability::GroupNonUniform);
    match op {
        Wave::GetLaneIndex => entry.varyings.load_builtin(b, LANE_INDEX),
        Wave::GetLaneCount => entry.varyings.load_builtin(b, LANE_COUNT),
        Wave::IsFirstLane => subgroup_op(b, Op::GroupNonUniformElect, ty, &[]),

        Wave::AnyTrue => subgroup_op(b, Op::GroupNonUniformAny, ty, &[args[0].id]),
        Wave::AllTrue => subgroup_op(b, Op::GroupNonUniformAll, ty, &[args[0].id]),
        // HLSL gives a `bool` for each component, and SPIR-V one for the whole vector.
        Wave::AllEqual => b.map_lanes(args[0], |b, component| {
            subgroup_op(b, Op::GroupNonUniformAllEqual, Ty::BOOL, &[component.id])
        }),
        Wave::Ballot => ballot(b, args[0]),

        Wave::ReadLaneFirst => subgroup_op(b, Op::GroupNonUniformBroadcastFirst, ty, &[args[0].id]),
        Wave::ReadLaneAt => {
            let lane = convert(b, args[1], Scalar::U32);
            subgroup_op(b, Op::GroupNonUniformShuffle, ty, &[args[0].id, lane.id])
        }

        Wave::Active(reduction) => reduce(b, reduction, Reduce, ty, &[args[0].id]),
        Wave::Prefix(reduction) => reduce(b, reduction, ExclusiveScan, ty, &[args[0].id]),
        Wave::MultiPrefix(reduction) => {
            b.writer
                .need_capability(Capability::GroupNonUniformPartitionedEXT);
            reduce(
                b,
                reduction,
                PartitionedExclusiveScanEXT,
                ty,
                &[args[0].id, args[1].id],
            )
        }
        Wave::ActiveCountBits => count_true(b, args[0], None, Reduce, ty),
        Wave::PrefixCountBits => count_true(b, args[0], None, ExclusiveScan, ty),
        Wave::MultiPrefixCountBits => count_true(b, args[0], Some(args[1]), ExclusiveScan, ty),
        Wave::Match => {
            b.writer
                .need_capability(Capability::GroupNonUniformPartitionedEXT);
            b.op(Op::GroupNonUniformPartitionEXT, ty, &[args[0].id])
        }

        Wave::QuadReadLaneAt => quad_read_lane(b, entry, args[0], args[1]),
        Wave::QuadReadAcrossX => quad_swap(b, entry, args[0], SwapDirection::Horizontal),
        Wave::QuadReadAcrossY => quad_swap(b, entry, args[0], SwapDirection::Vertical),
        Wave::QuadReadAcrossDiagonal => quad_swap(b, entry, args[0], SwapDirection::Diagonal),
        Wave::QuadAny => quad_vote(b, entry, Op::LogicalOr, args[0]),
        Wave::QuadAll => quad_vote(b, entry, Op::LogicalAnd, args[0]),
    }
}

/// Writes an `OpGroupNonUniform…` instruction that has no group operation.
fn subgroup_op(b: &mut Builder, op: Op, ty: Ty, args: &[Word]) -> TypedId {
    write_subgroup_op(b, op, None, ty, args)
}

/// Writes an `OpGroupNonUniform…` instruction on the whole wave. `operation` says whether the
/// instruction is a reduction or a scan, if it can be either.
fn write_subgroup_op(
    b: &mut Builder,
    op: Op,
    operation: Option<GroupOperation>,
    ty: Ty,
    args: &[Word],
) -> TypedId {
    b.writer.need_capability(subgroup_capability(op));
    let type_id = b.type_id(ty);

    let mut operands = vec![Id(b.uint(Scope::Subgroup as u32))];
    if let Some(operation) = operation {
        operands.push(Literal(operation as Word));
    }
    operands.extend(args.iter().copied().map(Id));
    TypedId::new(b.writer.emit(op, type_id, operands), ty)
}

/// The capability that one of the subgroup opcodes in this file needs.
fn subgroup_capability(op: Op) -> Capability {
    match op {
        Op::GroupNonUniformElect => Capability::GroupNonUniform,
        Op::GroupNonUniformAny | Op::GroupNonUniformAll | Op::GroupNonUniformAllEqual => {
            Capability::GroupNonUniformVote
        }
        Op::GroupNonUniformBallot
        | Op::GroupNonUniformBallotBitCount
        | Op::GroupNonUniformBroadcastFirst => Capability::GroupNonUniformBallot,
        Op::GroupNonUniformShuffle => Capability::GroupNonUniformShuffle,
        Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => {
            Capability::GroupNonUniformQuad
        }
        // The rest are those of `reduction_opcodes`.
        _ => Capability::GroupNonUniformArithmetic,
    }
}

/// The mask of the lanes in which a condition holds.
fn ballot(b: &mut Builder, condition: TypedId) -> TypedId {
    subgroup_op(b, Op::GroupNonUniformBallot, LANE_MASK, &[condition.id])
}

/// Counts the lanes in which a condition holds. With a `partition`, only its lanes count.
fn count_true(
    b: &mut Builder,
    condition: TypedId,
    partition: Option<TypedId>,
    operation: GroupOperation,
    ty: Ty,
) -> TypedId {
    let mut lanes = ballot(b, condition);
    if let Some(partition) = partition {
        lanes = b.op(Op::BitwiseAnd, LANE_MASK, &[lanes.id, partition.id]);
    }
    write_subgroup_op(
        b,
        Op::GroupNonUniformBallotBitCount,
        Some(operation),
        ty,
        &[lanes.id],
    )
}

fn reduce(
    b: &mut Builder,
    reduction: Reduction,
    operation: GroupOperation,
    ty: Ty,
    args: &[Word],
) -> TypedId {
    let op = pick_by_type(ty.element(), reduction_opcodes(reduction));
    write_subgroup_op(b, op, Some(operation), ty, args)
}

/// The opcodes for floats, signed integers, unsigned integers and `bool`. `Nop` stands for a type
/// that the IR does not allow the reduction on.
fn reduction_opcodes(reduction: Reduction) -> [Op; 4] {
    use Op::{
        GroupNonUniformBitwiseAnd as BitwiseAnd, GroupNonUniformBitwiseOr as BitwiseOr,
        GroupNonUniformBitwiseXor as BitwiseXor, GroupNonUniformFAdd as FAdd,
        GroupNonUniformFMax as FMax, GroupNonUniformFMin as FMin, GroupNonUniformFMul as FMul,
        GroupNonUniformIAdd as IAdd, GroupNonUniformIMul as IMul,
        GroupNonUniformLogicalAnd as LogicalAnd, GroupNonUniformLogicalOr as LogicalOr,
        GroupNonUniformLogicalXor as LogicalXor, GroupNonUniformSMax as SMax,
        GroupNonUniformSMin as SMin, GroupNonUniformUMax as UMax, GroupNonUniformUMin as UMin, Nop,
    };
    match reduction {
        Reduction::Sum => [FAdd, IAdd, IAdd, LogicalOr],
        Reduction::Product => [FMul, IMul, IMul, LogicalAnd],
        Reduction::Min => [FMin, SMin, UMin, LogicalAnd],
        Reduction::Max => [FMax, SMax, UMax, LogicalOr],
        Reduction::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        Reduction::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        Reduction::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalXor],
    }
}

/// `QuadReadLaneAt`: the value in the lane that has the position `index` in this lane's quad.
fn quad_read_lane(
    b: &mut Builder,
    entry: &mut EntryState,
    value: TypedId,
    index: TypedId,
) -> TypedId {
    entry.modes.need_quad_operations(b);
    if let Some(index) = index.constant_bits {
        let index = b.uint(index as u32);
        return subgroup_op(
            b,
            Op::GroupNonUniformQuadBroadcast,
            value.ty,
            &[value.id, index],
        );
    }

    // A broadcast takes only an index that all lanes agree on, so this shuffles across the wave.
    let own_lane = entry.varyings.load_builtin(b, LANE_INDEX);
    let quad_mask = b.uint(!(QUAD_LANES - 1));
    let quad_start = b.op(Op::BitwiseAnd, Ty::UINT, &[own_lane.id, quad_mask]);
    let lane = b.op(Op::IAdd, Ty::UINT, &[quad_start.id, index.id]);
    subgroup_op(
        b,
        Op::GroupNonUniformShuffle,
        value.ty,
        &[value.id, lane.id],
    )
}

fn quad_swap(
    b: &mut Builder,
    entry: &EntryState,
    value: TypedId,
    direction: SwapDirection,
) -> TypedId {
    entry.modes.need_quad_operations(b);
    let direction = b.uint(direction as u32);
    subgroup_op(
        b,
        Op::GroupNonUniformQuadSwap,
        value.ty,
        &[value.id, direction],
    )
}

/// `QuadAny` or `QuadAll`: combines a condition within each row of the quad, and then the two rows.
fn quad_vote(b: &mut Builder, entry: &EntryState, combine: Op, mut condition: TypedId) -> TypedId {
    for direction in [SwapDirection::Horizontal, SwapDirection::Vertical] {
        let neighbour = quad_swap(b, entry, condition, direction);
        condition = b.op(combine, condition.ty, &[condition.id, neighbour.id]);
    }
    condition
}

pub fn derivative(b: &mut Builder, op: Derivative, value: TypedId) -> TypedId {
    let opcode = match op {
        Derivative::X => Op::DPdx,
        Derivative::Y => Op::DPdy,
        Derivative::CoarseX => Op::DPdxCoarse,
        Derivative::CoarseY => Op::DPdyCoarse,
        Derivative::FineX => Op::DPdxFine,
        Derivative::FineY => Op::DPdyFine,
    };
    if !matches!(op, Derivative::X | Derivative::Y) {
        b.writer.need_capability(Capability::DerivativeControl);
    }

    // Vulkan has only 32-bit derivatives.
    let widened = convert(b, value, Scalar::F32);
    let result = b.op(opcode, widened.ty, &[widened.id]);
    convert(b, result, value.ty.element())
}
