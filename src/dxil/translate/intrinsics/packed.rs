//! The ops on four bytes in a word, and on two halves.

use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, overload_suffix};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::I32;
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, op_arguments};
use crate::types::Scalar;

/// How `pack4x8` turns each component into a byte, with DXIL's numbers.
#[derive(Clone, Copy)]
pub enum PackMode {
    Truncate,
    ClampUnsigned,
    ClampSigned,
}

/// Calls an op that adds a dot product to a sum. HLSL gives the sum last, and DXIL first.
pub fn dot_add(b: &mut Builder, op: Op, operands: &[ScalarizedOperand]) -> Value {
    let mut arguments = op_arguments(b, operands);
    arguments.rotate_right(1);
    b.call_op_same_type(op, &arguments)
}

/// Packs four integers into the bytes of a word.
pub fn pack(b: &mut Builder, narrowing: PackMode, operands: &[ScalarizedOperand]) -> Value {
    let mut arguments = op_arguments(b, operands);
    arguments.insert(0, b.module.const_i8(narrowing as u8));
    b.call_op(Op::Pack4x8, b.ty(arguments[1]), I32, &arguments)
}

/// Unpacks the four bytes of a word into integers of type `scalar`.
pub fn unpack(b: &mut Builder, word: Value, scalar: Scalar) -> Lanes {
    let (lane, arguments) = (
        register_type(scalar),
        [
            b.module.const_i8(scalar.is_signed().into()),
            b.undef_to_zero(word),
        ],
    );
    let four = |b: &mut Builder| {
        b.dx_struct_type(&format!("four{}", &overload_suffix(lane)[1..]), &[lane; 4])
    };
    let lanes = b.call_op_returning(Op::Unpack4x8, lane, &arguments, four);
    b.extract_first_values(lanes, 4)
}
