//! Operations among the lanes of a wave or a quad, and helper lanes.

use smallvec::smallvec;

use crate::dxil::abi::memory_scalar;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{I1, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, Predicate, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, op_arguments, scalars};
use crate::ir::{Reduction, Wave};
use crate::target::Stage;
use crate::types::Scalar;

/// Translates a wave or quad operation, and returns the scalars of its result.
pub fn translate_wave(b: &mut Builder, wave: Wave, operands: &[ScalarizedOperand]) -> Lanes {
    let arguments = op_arguments(b, operands);
    let mut whole = |op, result| smallvec![b.call_op(op, VOID, result, &arguments)];
    match wave {
        Wave::GetLaneIndex => whole(Op::WaveGetLaneIndex, I32),
        Wave::GetLaneCount => whole(Op::WaveGetLaneCount, I32),
        Wave::IsFirstLane => whole(Op::WaveIsFirstLane, I1),
        Wave::AnyTrue => whole(Op::WaveAnyTrue, I1),
        Wave::AllTrue => whole(Op::WaveAllTrue, I1),
        Wave::ActiveCountBits => whole(Op::WaveAllBitCount, I32),
        Wave::PrefixCountBits => whole(Op::WavePrefixBitCount, I32),
        Wave::MultiPrefixCountBits => whole(Op::WaveMultiPrefixBitCount, I32),
        Wave::Ballot => lane_mask(b, Op::WaveActiveBallot, VOID, arguments[0]),
        Wave::Match => {
            let scalar = operands[0].ty.element();
            let value = scalars::convert(b, arguments[0], scalar, memory_scalar(scalar));
            lane_mask(b, Op::WaveMatch, b.ty(value), value)
        }
        Wave::QuadAny | Wave::QuadAll => {
            smallvec![quad_vote(b, wave == Wave::QuadAll, arguments[0])]
        }
        _ => {
            let (values, rest) = arguments.split_at(operands[0].lanes.len());
            values
                .iter()
                .map(|&value| of_one_lane(b, wave, operands[0].ty.element(), value, rest))
                .collect()
        }
    }
}

fn lane_mask(b: &mut Builder, op: Op, overload: Type, value: Value) -> Lanes {
    let mask = b.call_op_returning(op, overload, &[value], |b| {
        b.dx_struct_type("fouri32", &[I32; 4])
    });
    b.extract_first_values(mask, 4)
}

fn of_one_lane(b: &mut Builder, wave: Wave, scalar: Scalar, value: Value, rest: &[Value]) -> Value {
    use Reduction::*;
    let unsigned = u8::from(!scalar.is_float() && !scalar.is_signed());
    let (op, modes): (Op, &[u8]) = match wave {
        Wave::AllEqual => return b.call_op_predicate(Op::WaveActiveAllEqual, value),
        Wave::ReadLaneFirst => return b.call_op_same_type(Op::WaveReadLaneFirst, &[value]),
        Wave::ReadLaneAt => return b.call_op_same_type(Op::WaveReadLaneAt, &[value, rest[0]]),
        Wave::QuadReadLaneAt => return b.call_op_same_type(Op::QuadReadLaneAt, &[value, rest[0]]),
        Wave::QuadReadAcrossX => (Op::QuadReadAcross, &[0]),
        Wave::QuadReadAcrossY => (Op::QuadReadAcross, &[1]),
        Wave::QuadReadAcrossDiagonal => (Op::QuadReadAcross, &[2]),
        Wave::Active(how @ (And | Or | Xor)) => (Op::WaveActiveBit, &[how as u8 - And as u8]),
        Wave::Active(how) => (Op::WaveActive, &[how as u8, unsigned]),
        Wave::Prefix(how) => (Op::WavePrefix, &[how as u8, unsigned]),
        Wave::MultiPrefix(Sum) => (Op::WaveMultiPrefix, &[0, unsigned]),
        Wave::MultiPrefix(Product) => (Op::WaveMultiPrefix, &[4, unsigned]),
        Wave::MultiPrefix(how @ (And | Or | Xor)) => {
            (Op::WaveMultiPrefix, &[1 + how as u8 - And as u8, unsigned])
        }
        _ => unreachable!("{wave:?} is not applied lane by lane"),
    };
    // These have no form for `bool`.
    let mut arguments: Lanes = smallvec![scalars::convert(b, value, scalar, memory_scalar(scalar))];
    arguments.extend(
        rest.iter()
            .copied()
            .chain(modes.iter().map(|&mode| b.module.const_i8(mode))),
    );
    let result = b.call_op_same_type(op, &arguments);
    scalars::convert(b, result, memory_scalar(scalar), scalar)
}

fn quad_vote(b: &mut Builder, all: bool, vote: Value) -> Value {
    if b.model.0 >= 7 {
        let mode = b.module.const_i8(all.into());
        return b.call_op_same_type(Op::QuadVote, &[vote, mode]);
    }
    [
        Wave::QuadReadAcrossX,
        Wave::QuadReadAcrossY,
        Wave::QuadReadAcrossDiagonal,
    ]
    .into_iter()
    .fold(vote, |so_far, across| {
        let other = of_one_lane(b, across, Scalar::Bool, vote, &[]);
        b.binary(
            if all { BinaryOp::And } else { BinaryOp::Or },
            so_far,
            other,
        )
    })
}

/// Stores to the flag die with it when nothing asks for it.
fn discarded_flag(b: &mut Builder) -> Value {
    b.internal_global("discarded.flag", false)
}

/// Discards the pixel, and sets the flag that [`is_helper_lane`] reads before shader model 6.6.
pub fn discard(b: &mut Builder) {
    let (always, one, discarded) = (
        b.module.const_i1(true),
        b.module.const_i32(1),
        discarded_flag(b),
    );
    b.call_op(Op::Discard, VOID, VOID, &[always]);
    b.append(ValueKind::Store, VOID, &[discarded, one]);
}

/// Translates `IsHelperLane`. Before shader model 6.6 there is no op for it: a helper is then a
/// lane that covers no sample, or has discarded.
pub fn is_helper_lane(b: &mut Builder) -> Value {
    if b.model.0 >= 6 || b.stage.is_none() {
        return b.call_op(Op::IsHelperLane, I1, I1, &[]);
    } else if b.stage != Some(Stage::Pixel) {
        return b.module.const_i1(false);
    }
    let (coverage, flag) = (b.call_op(Op::Coverage, I32, I32, &[]), discarded_flag(b));
    let discarded = b.append(ValueKind::Load, I32, &[flag]);
    let (uncovered, discarded) = (
        b.compare_imm(Predicate::Eq, coverage, 0),
        b.compare_imm(Predicate::Ne, discarded, 0),
    );
    b.binary(BinaryOp::Or, uncovered, discarded)
}
