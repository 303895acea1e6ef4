//! Operations among the lanes of a wave or a quad, and helper lanes.

use smallvec::smallvec;

use super::{Operand, scalars};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{I1, I32, VOID};
use crate::dxil::llvm::{Binary, Type, Value};
use crate::dxil::llvm::{Kind, Predicate};
use crate::dxil::ops::Op;
use crate::ir::{Reduction, Wave};
use crate::target::Stage;
use crate::types::Scalar;

pub fn wave(b: &mut Builder, wave: Wave, operands: &[Operand]) -> Lanes {
    let arguments = super::arguments(b, operands);
    let mut whole = |op, result| smallvec![b.call(op, VOID, result, &arguments)];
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
            let value = scalars::convert(b, arguments[0], scalar, scalars::in_memory(scalar));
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
    let mask = b.call_returning(op, overload, &[value], |b| {
        b.result_struct("fouri32", &[I32; 4])
    });
    b.extract_first(mask, 4)
}

fn of_one_lane(b: &mut Builder, wave: Wave, scalar: Scalar, value: Value, rest: &[Value]) -> Value {
    use Reduction::*;
    let unsigned = u8::from(!scalar.is_float() && !scalar.is_signed());
    let (op, modes): (Op, &[u8]) = match wave {
        Wave::AllEqual => return b.test(Op::WaveActiveAllEqual, value),
        Wave::ReadLaneFirst => return b.apply(Op::WaveReadLaneFirst, &[value]),
        Wave::ReadLaneAt => return b.apply(Op::WaveReadLaneAt, &[value, rest[0]]),
        Wave::QuadReadLaneAt => return b.apply(Op::QuadReadLaneAt, &[value, rest[0]]),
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
    let mut arguments: Lanes = smallvec![scalars::convert(
        b,
        value,
        scalar,
        scalars::in_memory(scalar)
    )];
    arguments.extend(
        rest.iter()
            .copied()
            .chain(modes.iter().map(|&mode| b.module.byte(mode))),
    );
    let result = b.apply(op, &arguments);
    scalars::convert(b, result, scalars::in_memory(scalar), scalar)
}

fn quad_vote(b: &mut Builder, all: bool, vote: Value) -> Value {
    if b.model.0 >= 7 {
        let mode = b.module.byte(all.into());
        return b.apply(Op::QuadVote, &[vote, mode]);
    }
    [
        Wave::QuadReadAcrossX,
        Wave::QuadReadAcrossY,
        Wave::QuadReadAcrossDiagonal,
    ]
    .into_iter()
    .fold(vote, |so_far, across| {
        let other = of_one_lane(b, across, Scalar::Bool, vote, &[]);
        b.binary(if all { Binary::And } else { Binary::Or }, so_far, other)
    })
}

/// Stores to the flag die with it when nothing asks for it.
fn discarded_flag(b: &mut Builder) -> Value {
    b.hidden_variable("discarded.flag", false)
}

pub fn discard(b: &mut Builder) {
    let (always, one, discarded) = (b.module.bool(true), b.module.int(1), discarded_flag(b));
    b.call(Op::Discard, VOID, VOID, &[always]);
    b.append(Kind::Store, VOID, &[discarded, one]);
}

/// Before shader model 6.6 there is no op for it: a helper is a lane that covers no sample, or has discarded.
pub fn is_helper_lane(b: &mut Builder) -> Value {
    if b.model.0 >= 6 || b.stage.is_none() {
        return b.call(Op::IsHelperLane, I1, I1, &[]);
    } else if b.stage != Some(Stage::Pixel) {
        return b.module.bool(false);
    }
    let (coverage, flag) = (b.call(Op::Coverage, I32, I32, &[]), discarded_flag(b));
    let discarded = b.append(Kind::Load, I32, &[flag]);
    let (uncovered, discarded) = (
        b.compare_with(Predicate::Eq, coverage, 0),
        b.compare_with(Predicate::Ne, discarded, 0),
    );
    b.binary(Binary::Or, uncovered, discarded)
}
