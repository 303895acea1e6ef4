//! Translates the operations among the lanes of a wave or a quad.
//!
//! In this file a *lane* is a thread of a wave. An operation on a vector is one call for each
//! component, unless the vector is native. Related operations share an op, and constant `i8`
//! arguments at the end of the call, its *modes*, tell them apart:
//!
//! ```text
//! uint2 v;  WaveActiveMax(v)      dx.op.waveActiveOp(%v.x, 3, 1)       3 is max, 1 is unsigned
//!                                 dx.op.waveActiveOp(%v.y, 3, 1)
//! float f;  QuadReadAcrossY(f)    dx.op.quadOp(%f, 1)
//! bool c;   WaveActiveBallot(c)   dx.op.waveActiveBallot(%c), and four `extractvalue`s
//! ```

use smallvec::smallvec;

use crate::dxil::abi::memory_scalar;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{I1, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, op_arguments, scalars};
use crate::ir::{Reduction, Wave};
use crate::target::ShaderModel;
use crate::types::Scalar;

/// The first shader model that has `dx.op.quadVote`.
const QUAD_VOTE_OP: ShaderModel = ShaderModel(7);

/// Translates a wave or quad operation, and returns the scalars of its result.
pub fn translate_wave(b: &mut Builder, wave: Wave, operands: &[ScalarizedOperand]) -> Lanes {
    // Only the first operand may stay a native vector. A mask of lanes is four arguments.
    let mut arguments = op_arguments(b, operands);
    if let [first, _, ..] = operands {
        let others = arguments.drain(first.lanes.len()..).collect();
        arguments.extend(b.scalarize(others));
    }
    let mut call_once = |op, result| smallvec![b.call_op(op, VOID, result, &arguments)];
    match wave {
        Wave::GetLaneIndex => call_once(Op::WaveGetLaneIndex, I32),
        Wave::GetLaneCount => call_once(Op::WaveGetLaneCount, I32),
        Wave::IsFirstLane => call_once(Op::WaveIsFirstLane, I1),
        Wave::AnyTrue => call_once(Op::WaveAnyTrue, I1),
        Wave::AllTrue => call_once(Op::WaveAllTrue, I1),
        Wave::ActiveCountBits => call_once(Op::WaveAllBitCount, I32),
        Wave::PrefixCountBits => call_once(Op::WavePrefixBitCount, I32),
        Wave::MultiPrefixCountBits => call_once(Op::WaveMultiPrefixBitCount, I32),
        Wave::Ballot => call_for_lane_mask(b, Op::WaveActiveBallot, VOID, arguments[0]),
        Wave::Match => {
            let scalar = operands[0].ty.element();
            // This turns a `bool` into a `uint`, and leaves any other type as it is.
            let value = scalars::convert(b, arguments[0], scalar, memory_scalar(scalar));
            call_for_lane_mask(b, Op::WaveMatch, b.ty(value), value)
        }
        Wave::QuadAny | Wave::QuadAll => smallvec![quad_vote(b, wave, arguments[0])],
        // The other operations apply to each component of their first operand.
        _ => {
            let scalar = operands[0].ty.element();
            let (components, other_arguments) = arguments.split_at(operands[0].lanes.len());
            components
                .iter()
                .map(|&component| translate_component(b, wave, scalar, component, other_arguments))
                .collect()
        }
    }
}

/// Calls an op that returns a bit for each lane of the wave, and returns the four words of bits.
fn call_for_lane_mask(b: &mut Builder, op: Op, overload: Type, value: Value) -> Lanes {
    let mask = b.call_op_returning(op, overload, &[value], |b| {
        b.dx_struct_type("fouri32", &[I32; 4])
    });
    b.extract_first_values(mask, 4)
}

/// Applies an operation to one component, of type `scalar`, of its first operand.
/// `other_arguments` are a lane's index or the four words of a mask, if the operation takes either.
fn translate_component(
    b: &mut Builder,
    wave: Wave,
    scalar: Scalar,
    value: Value,
    other_arguments: &[Value],
) -> Value {
    use Reduction::*;

    // The ops without modes take the value as it is.
    match wave {
        Wave::AllEqual => return b.call_op_predicate(Op::WaveActiveAllEqual, value),
        Wave::ReadLaneFirst => return b.call_op_same_type(Op::WaveReadLaneFirst, &[value]),
        Wave::ReadLaneAt => {
            return b.call_op_same_type(Op::WaveReadLaneAt, &[value, other_arguments[0]]);
        }
        Wave::QuadReadLaneAt => {
            return b.call_op_same_type(Op::QuadReadLaneAt, &[value, other_arguments[0]]);
        }
        _ => {}
    }

    // The first mode is DXIL's number for the operation, among the operations that share its op.
    let is_unsigned = u8::from(!scalar.is_float() && !scalar.is_signed());
    let (op, modes): (Op, &[u8]) = match wave {
        Wave::QuadReadAcrossX => (Op::QuadReadAcross, &[0]),
        Wave::QuadReadAcrossY => (Op::QuadReadAcross, &[1]),
        Wave::QuadReadAcrossDiagonal => (Op::QuadReadAcross, &[2]),
        Wave::Active(And) => (Op::WaveActiveBit, &[0]),
        Wave::Active(Or) => (Op::WaveActiveBit, &[1]),
        Wave::Active(Xor) => (Op::WaveActiveBit, &[2]),
        Wave::Active(Sum) => (Op::WaveActive, &[0, is_unsigned]),
        Wave::Active(Product) => (Op::WaveActive, &[1, is_unsigned]),
        Wave::Active(Min) => (Op::WaveActive, &[2, is_unsigned]),
        Wave::Active(Max) => (Op::WaveActive, &[3, is_unsigned]),
        Wave::Prefix(Sum) => (Op::WavePrefix, &[0, is_unsigned]),
        Wave::Prefix(Product) => (Op::WavePrefix, &[1, is_unsigned]),
        Wave::MultiPrefix(Sum) => (Op::WaveMultiPrefix, &[0, is_unsigned]),
        Wave::MultiPrefix(And) => (Op::WaveMultiPrefix, &[1, is_unsigned]),
        Wave::MultiPrefix(Or) => (Op::WaveMultiPrefix, &[2, is_unsigned]),
        Wave::MultiPrefix(Xor) => (Op::WaveMultiPrefix, &[3, is_unsigned]),
        Wave::MultiPrefix(Product) => (Op::WaveMultiPrefix, &[4, is_unsigned]),
        _ => unreachable!("{wave:?} is not applied component by component"),
    };

    // These ops have no overload for `bool`, so a `bool` goes through them as a `uint`.
    let overload = memory_scalar(scalar);
    let mut arguments: Lanes = smallvec![scalars::convert(b, value, scalar, overload)];
    arguments.extend_from_slice(other_arguments);
    for &mode in modes {
        arguments.push(b.module.const_i8(mode));
    }
    let result = b.call_op_same_type(op, &arguments);
    scalars::convert(b, result, overload, scalar)
}

/// Translates `QuadAny` or `QuadAll`. Before shader model 6.7 there is no op for them, so each lane
/// reads the votes of the other three lanes and combines them with its own.
fn quad_vote(b: &mut Builder, wave: Wave, own_vote: Value) -> Value {
    let needs_all = wave == Wave::QuadAll;
    if b.model >= QUAD_VOTE_OP {
        let mode = b.module.const_i8(needs_all.into());
        return b.call_op_same_type(Op::QuadVote, &[own_vote, mode]);
    }

    let combine = if needs_all {
        BinaryOp::And
    } else {
        BinaryOp::Or
    };
    let mut result = own_vote;
    for read in [
        Wave::QuadReadAcrossX,
        Wave::QuadReadAcrossY,
        Wave::QuadReadAcrossDiagonal,
    ] {
        let other_arguments = [];
        let other_vote = translate_component(b, read, Scalar::Bool, own_vote, &other_arguments);
        result = b.binary(combine, result, other_vote);
    }
    result
}
