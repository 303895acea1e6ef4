//! The ops that involve other lanes: wave and quad operations, derivatives and barriers.

use rspirv::spirv::{BuiltIn, Capability, GroupOperation, MemorySemantics, Op, Scope, Word};

use super::entry::Entry;
use crate::ir::{Barrier, Derivative, Reduction, Wave};
use crate::spirv::module::writer::{Id, Literal, ids};
use crate::spirv::types::arithmetic::{by_class, convert};
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::place;
use crate::types::{Scalar, Ty};

const MASK: Ty = Ty::vector(Scalar::U32, 4);

pub fn emit(b: &mut Builder, entry: &mut Entry, op: Wave, args: &[Typed], ty: Ty) -> Typed {
    use Capability::{
        GroupNonUniform, GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformVote,
    };
    b.w.need(GroupNonUniform);
    let arg = |index: usize| args[index].id;
    match op {
        Wave::GetLaneIndex => entry
            .varyings
            .read_number(b, BuiltIn::SubgroupLocalInvocationId),
        Wave::GetLaneCount => entry.varyings.read_number(b, BuiltIn::SubgroupSize),
        Wave::IsFirstLane => across(b, Op::GroupNonUniformElect, GroupNonUniform, ty, None, &[]),
        Wave::AnyTrue => across(
            b,
            Op::GroupNonUniformAny,
            GroupNonUniformVote,
            ty,
            None,
            &[arg(0)],
        ),
        Wave::AllTrue => across(
            b,
            Op::GroupNonUniformAll,
            GroupNonUniformVote,
            ty,
            None,
            &[arg(0)],
        ),
        Wave::AllEqual => b.each_lane(args[0], |b, lane| {
            across(
                b,
                Op::GroupNonUniformAllEqual,
                GroupNonUniformVote,
                Ty::BOOL,
                None,
                &[lane.id],
            )
        }),
        Wave::Ballot => ballot(b, arg(0)),
        Wave::ReadLaneAt => {
            let lane = convert(b, args[1], Scalar::U32).id;
            across(
                b,
                Op::GroupNonUniformShuffle,
                GroupNonUniformShuffle,
                ty,
                None,
                &[arg(0), lane],
            )
        }
        Wave::ReadLaneFirst => across(
            b,
            Op::GroupNonUniformBroadcastFirst,
            GroupNonUniformBallot,
            ty,
            None,
            &[arg(0)],
        ),
        Wave::Active(reduction) => reduce(b, reduction, GroupOperation::Reduce, ty, &[arg(0)]),
        Wave::Prefix(reduction) => {
            reduce(b, reduction, GroupOperation::ExclusiveScan, ty, &[arg(0)])
        }
        Wave::MultiPrefix(reduction) => {
            b.w.need(Capability::GroupNonUniformPartitionedEXT);
            reduce(
                b,
                reduction,
                GroupOperation::PartitionedExclusiveScanEXT,
                ty,
                &[arg(0), arg(1)],
            )
        }
        Wave::ActiveCountBits | Wave::PrefixCountBits | Wave::MultiPrefixCountBits => {
            let mut bits = ballot(b, arg(0)).id;
            if let Some(mask) = args.get(1) {
                bits = b.op(Op::BitwiseAnd, MASK, &[bits, mask.id]).id;
            }
            let over = if op == Wave::ActiveCountBits {
                GroupOperation::Reduce
            } else {
                GroupOperation::ExclusiveScan
            };
            across(
                b,
                Op::GroupNonUniformBallotBitCount,
                GroupNonUniformBallot,
                ty,
                Some(over),
                &[bits],
            )
        }
        Wave::Match => {
            b.w.need(Capability::GroupNonUniformPartitionedEXT);
            b.op(Op::GroupNonUniformPartitionEXT, ty, &[arg(0)])
        }
        Wave::QuadReadLaneAt => {
            entry.modes.use_quads(b);
            if let Some(bits) = args[1].bits {
                let lane = b.uint(bits as u32);
                let op = Op::GroupNonUniformQuadBroadcast;
                return across(
                    b,
                    op,
                    Capability::GroupNonUniformQuad,
                    ty,
                    None,
                    &[arg(0), lane],
                );
            }
            // A broadcast takes only an index that all lanes agree on.
            let (own, quads) = (
                entry
                    .varyings
                    .read_number(b, BuiltIn::SubgroupLocalInvocationId),
                b.uint(!3),
            );
            let first = b.op(Op::BitwiseAnd, Ty::UINT, &[own.id, quads]).id;
            let lane = b.op(Op::IAdd, Ty::UINT, &[first, arg(1)]).id;
            across(
                b,
                Op::GroupNonUniformShuffle,
                GroupNonUniformShuffle,
                ty,
                None,
                &[arg(0), lane],
            )
        }
        Wave::QuadReadAcrossX => swap(b, entry, args[0], 0),
        Wave::QuadReadAcrossY => swap(b, entry, args[0], 1),
        Wave::QuadReadAcrossDiagonal => swap(b, entry, args[0], 2),
        Wave::QuadAny | Wave::QuadAll => (0..2).fold(args[0], |own, direction| {
            let other = swap(b, entry, own, direction);
            b.op(
                if op == Wave::QuadAny {
                    Op::LogicalOr
                } else {
                    Op::LogicalAnd
                },
                ty,
                &[own.id, other.id],
            )
        }),
    }
}

fn across(
    b: &mut Builder,
    op: Op,
    needs: Capability,
    ty: Ty,
    over: Option<GroupOperation>,
    args: &[Word],
) -> Typed {
    b.w.need(needs);
    let (type_id, scope) = (b.ty(ty), b.uint(Scope::Subgroup as u32));
    let operands = [Id(scope)]
        .into_iter()
        .chain(over.map(|over| Literal(over as Word)))
        .chain(ids(args));
    Typed::new(b.w.emit(op, type_id, operands.collect()), ty)
}

fn ballot(b: &mut Builder, condition: Word) -> Typed {
    across(
        b,
        Op::GroupNonUniformBallot,
        Capability::GroupNonUniformBallot,
        MASK,
        None,
        &[condition],
    )
}

fn swap(b: &mut Builder, entry: &Entry, value: Typed, direction: u32) -> Typed {
    entry.modes.use_quads(b);
    let direction = b.uint(direction);
    across(
        b,
        Op::GroupNonUniformQuadSwap,
        Capability::GroupNonUniformQuad,
        value.ty,
        None,
        &[value.id, direction],
    )
}

fn reduce(
    b: &mut Builder,
    reduction: Reduction,
    over: GroupOperation,
    ty: Ty,
    args: &[Word],
) -> Typed {
    use Op::{
        GroupNonUniformBitwiseAnd as And, GroupNonUniformBitwiseOr as Or,
        GroupNonUniformBitwiseXor as Xor, GroupNonUniformIAdd as IAdd, GroupNonUniformIMul as IMul,
        GroupNonUniformLogicalAnd as All, GroupNonUniformLogicalOr as Any,
    };
    let choices = match reduction {
        Reduction::Sum => [Op::GroupNonUniformFAdd, IAdd, IAdd, Any],
        Reduction::Product => [Op::GroupNonUniformFMul, IMul, IMul, All],
        Reduction::Min => [
            Op::GroupNonUniformFMin,
            Op::GroupNonUniformSMin,
            Op::GroupNonUniformUMin,
            All,
        ],
        Reduction::Max => [
            Op::GroupNonUniformFMax,
            Op::GroupNonUniformSMax,
            Op::GroupNonUniformUMax,
            Any,
        ],
        Reduction::And => [Op::Nop, And, And, All],
        Reduction::Or => [Op::Nop, Or, Or, Any],
        Reduction::Xor => [Op::Nop, Xor, Xor, Op::GroupNonUniformLogicalXor],
    };
    across(
        b,
        by_class(ty.element(), choices),
        Capability::GroupNonUniformArithmetic,
        ty,
        Some(over),
        args,
    )
}

pub fn derivative(b: &mut Builder, op: Derivative, value: Typed) -> Typed {
    let opcode = match op {
        Derivative::X => Op::DPdx,
        Derivative::Y => Op::DPdy,
        Derivative::CoarseX => Op::DPdxCoarse,
        Derivative::CoarseY => Op::DPdyCoarse,
        Derivative::FineX => Op::DPdxFine,
        Derivative::FineY => Op::DPdyFine,
    };
    if !matches!(op, Derivative::X | Derivative::Y) {
        b.w.need(Capability::DerivativeControl);
    }
    // Vulkan has only 32-bit derivatives.
    let wide = convert(b, value, Scalar::F32);
    let slope = b.op(opcode, wide.ty, &[wide.id]);
    convert(b, slope, value.ty.element())
}

pub fn barrier(b: &mut Builder, barrier: Barrier) {
    let (mut scope, mut memory) = (Scope::Workgroup, MemorySemantics::empty());
    if barrier.contains(Barrier::GROUP_MEMORY) {
        memory |= MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::ACQUIRE_RELEASE;
    }
    if barrier.contains(Barrier::DEVICE_MEMORY) {
        memory |= MemorySemantics::UNIFORM_MEMORY
            | MemorySemantics::IMAGE_MEMORY
            | MemorySemantics::ACQUIRE_RELEASE;
        scope = place::device_scope(b);
    }
    let [group, scope, semantics] =
        [Scope::Workgroup as u32, scope as u32, memory.bits()].map(|number| b.uint(number));
    if barrier.contains(Barrier::SYNC) {
        b.w.perform(Op::ControlBarrier, ids(&[group, scope, semantics]));
    } else if !memory.is_empty() {
        b.w.perform(Op::MemoryBarrier, ids(&[scope, semantics]));
    }
}

/// Waits until every thread of a hull shader has stored its point.
pub fn patch_barrier(b: &mut Builder) {
    let visible = MemorySemantics::MAKE_AVAILABLE
        | MemorySemantics::MAKE_VISIBLE
        | MemorySemantics::ACQUIRE_RELEASE;
    // The older memory model orders outputs at any barrier.
    let (scope, memory) = match b.has_memory_model() {
        true => (Scope::Workgroup, MemorySemantics::OUTPUT_MEMORY | visible),
        false => (Scope::Invocation, MemorySemantics::empty()),
    };
    let operands =
        [Scope::Workgroup as u32, scope as u32, memory.bits()].map(|number| b.uint(number));
    b.w.perform(Op::ControlBarrier, ids(&operands));
}
