//! The ops on four bytes in a word, and on two halves.

use super::{Operand, arguments, register_type};
use crate::dxil::builder::{Builder, Lanes, suffix};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::I32;
use crate::dxil::ops::Op;
use crate::types::Scalar;

/// How a lane becomes a byte.
#[derive(Clone, Copy)]
pub enum Narrowing {
    Truncate,
    ClampUnsigned,
    ClampSigned,
}

/// HLSL gives the sum last, and DXIL first.
pub fn dot(b: &mut Builder, op: Op, operands: &[Operand]) -> Value {
    let mut arguments = arguments(b, operands);
    arguments.rotate_right(1);
    b.apply(op, &arguments)
}

pub fn pack(b: &mut Builder, narrowing: Narrowing, operands: &[Operand]) -> Value {
    let mut arguments = arguments(b, operands);
    arguments.insert(0, b.module.byte(narrowing as u8));
    b.call(Op::Pack4x8, b.ty(arguments[1]), I32, &arguments)
}

pub fn unpack(b: &mut Builder, word: Value, scalar: Scalar) -> Lanes {
    let (lane, arguments) = (
        register_type(scalar),
        [b.module.byte(scalar.is_signed().into()), b.defined(word)],
    );
    let four =
        |b: &mut Builder| b.result_struct(&format!("four{}", &suffix(lane)[1..]), &[lane; 4]);
    let lanes = b.call_returning(Op::Unpack4x8, lane, &arguments, four);
    b.extract_first(lanes, 4)
}
