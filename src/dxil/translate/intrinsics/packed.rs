//! Translates the intrinsics on packed data: four bytes in a 32-bit word, or a pair of halves.
//!
//! ```text
//! dot4add_u8packed(a, b, sum)     dx.op.dot4AddPacked(Dot4AddU8Packed, %sum, %a, %b)
//! pack_clamp_s8(v)                dx.op.pack4x8(2, %v.x, %v.y, %v.z, %v.w)
//! unpack_s8s32(word)              %four = dx.op.unpack4x8(1, %word)
//!                                 extractvalue %four, 0 … extractvalue %four, 3
//! ```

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
    Truncate = 0,
    ClampUnsigned = 1,
    ClampSigned = 2,
}

/// Adds the dot product of two `half2`s to a `float`.
pub fn dot2_add(b: &mut Builder, operands: &[ScalarizedOperand]) -> Value {
    call_dot_add(b, Op::Dot2AddHalf, operands)
}

/// Adds the dot product of the bytes of two words to a sum. The bytes are signed if the sum is.
pub fn dot4_add(b: &mut Builder, operands: &[ScalarizedOperand], sum_type: Scalar) -> Value {
    let op = if sum_type.is_signed() {
        Op::Dot4AddI8Packed
    } else {
        Op::Dot4AddU8Packed
    };
    call_dot_add(b, op, operands)
}

fn call_dot_add(b: &mut Builder, op: Op, operands: &[ScalarizedOperand]) -> Value {
    let mut arguments = op_arguments(b, operands);
    // HLSL takes the sum last, and DXIL takes it first.
    arguments.rotate_right(1);
    b.call_op_same_type(op, &arguments)
}

/// Packs four integers into the bytes of a word.
pub fn pack(b: &mut Builder, mode: PackMode, operands: &[ScalarizedOperand]) -> Value {
    let mut arguments = op_arguments(b, operands);
    let component_type = b.ty(arguments[0]);
    arguments.insert(0, b.module.const_i8(mode as u8));
    b.call_op(Op::Pack4x8, component_type, I32, &arguments)
}

/// Unpacks the four bytes of a word into integers of type `scalar`.
pub fn unpack(b: &mut Builder, word: Value, scalar: Scalar) -> Lanes {
    let component_type = register_type(scalar);
    let sign_extends = b.module.const_i8(scalar.is_signed().into());
    let word = b.undef_to_zero(word);

    let call = b.call_op_returning(Op::Unpack4x8, component_type, &[sign_extends, word], |b| {
        // The struct is called `fouri16` or `fouri32`.
        let type_name = overload_suffix(component_type).trim_start_matches('.');
        b.dx_struct_type(&format!("four{type_name}"), &[component_type; 4])
    });
    b.extract_first_values(call, 4)
}
