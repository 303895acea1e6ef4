//! HLSL's scalars in DXIL: their types in registers and in buffers, their constants, and their operators.

use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{self, F16, F64, I32, I64, Type};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value};
use crate::dxil::ops::Op;
use crate::ir;
use crate::types::{Scalar, Ty, Types};

/// Returns the LLVM constant for the bits of a scalar constant of the IR.
pub fn constant(b: &mut Builder, scalar: Scalar, bits: u64) -> Value {
    match scalar {
        Scalar::MinF16 => b.module.const_float(F16, scalar.decode_float(bits)),
        _ => b.module.const_scalar(register_type(scalar), bits),
    }
}

/// Converts a number from one HLSL scalar type to another.
pub fn convert(b: &mut Builder, value: Value, from: Scalar, to: Scalar) -> Value {
    let ty = register_type(to);
    let narrows = types::bit_width(ty) < types::bit_width(b.ty(value));
    let cast = match (from.is_float(), to.is_float()) {
        _ if from == to => return value,
        (true, _) if to == Scalar::Bool => return b.compare_imm(Predicate::Une, value, 0),
        (false, _) if to == Scalar::Bool => return b.compare_imm(Predicate::Ne, value, 0),
        (true, true) if narrows => CastOp::FpTrunc,
        (true, true) => CastOp::FpExt,
        (true, false) if to.is_signed() => CastOp::FpToSi,
        (true, false) => CastOp::FpToUi,
        (false, true) if from.is_signed() => CastOp::SiToFp,
        (false, true) => CastOp::UiToFp,
        (false, false) if narrows => CastOp::Trunc,
        (false, false) if from.is_signed() => CastOp::SExt,
        (false, false) => CastOp::ZExt,
    };
    b.cast(cast, value, ty)
}

/// Reinterprets a scalar's bits as another type. A min-precision value has the bits of its 32-bit
/// form.
pub fn bitcast(b: &mut Builder, value: Value, from: Scalar, to: Scalar) -> Value {
    let wide = convert(b, value, from, from.in_buffer());
    let cast = b.cast(CastOp::Bitcast, wide, register_type(to.in_buffer()));
    convert(b, cast, to.in_buffer(), to)
}

/// Applies a binary operator of the IR to two scalars of type `scalar`.
pub fn binary(b: &mut Builder, op: ir::Binary, scalar: Scalar, left: Value, right: Value) -> Value {
    let unsigned = !scalar.is_float() && !scalar.is_signed();
    let op = match op {
        ir::Binary::Add => BinaryOp::Add,
        ir::Binary::Sub => BinaryOp::Sub,
        ir::Binary::Mul => BinaryOp::Mul,
        ir::Binary::Div if unsigned => BinaryOp::UDiv,
        ir::Binary::Div => BinaryOp::Div,
        ir::Binary::Rem if unsigned => BinaryOp::URem,
        ir::Binary::Rem => BinaryOp::Rem,
        ir::Binary::And => BinaryOp::And,
        ir::Binary::Or => BinaryOp::Or,
        ir::Binary::Xor => BinaryOp::Xor,
        ir::Binary::Shl => BinaryOp::Shl,
        ir::Binary::Shr if unsigned => BinaryOp::LShr,
        ir::Binary::Shr => BinaryOp::AShr,
    };
    b.binary(op, left, right)
}

/// Returns the low and the high word of a 64-bit scalar.
pub fn split_64(b: &mut Builder, value: Value) -> [Value; 2] {
    if let Some(bits) = b.module.as_const_bits(value) {
        [
            b.module.const_i32(bits as u32),
            b.module.const_i32((bits >> 32) as u32),
        ]
    } else if b.ty(value) == F64 {
        let words = b.call_op_returning(Op::SplitDouble, F64, &[value], |b| {
            b.dx_struct_type("splitdouble", &[I32; 2])
        });
        [b.extract_value(words, 0), b.extract_value(words, 1)]
    } else {
        [value, b.binary_imm(BinaryOp::LShr, value, 32)]
            .map(|word| b.cast(CastOp::Trunc, word, I32))
    }
}

/// Returns the 64-bit scalar of type `ty` that has these two words.
pub fn join_64(b: &mut Builder, ty: Type, low: Value, high: Value) -> Value {
    if ty == F64 {
        return b.call_op(Op::MakeDouble, F64, F64, &[low, high]);
    }
    let [low, high] = [low, high].map(|word| b.cast(CastOp::ZExt, word, I64));
    let high = b.binary_imm(BinaryOp::Shl, high, 32);
    b.binary(BinaryOp::Or, low, high)
}

/// The one of `choices` that `index` picks. An index out of range picks the first.
fn choose(b: &mut Builder, index: Value, choices: impl IntoIterator<Item = Value>) -> Value {
    let chosen = (0..)
        .zip(choices)
        .reduce(|(_, so_far), (position, choice)| {
            let here = b.compare_imm(Predicate::Eq, index, position);
            (position, b.select(here, choice, so_far))
        });
    chosen.expect("a composite has a part").1
}

/// The part that `index` picks out of the scalars of a composite with `count` parts of one type.
fn part(b: &mut Builder, composite: &[Value], count: u32, index: Value) -> Lanes {
    let width = composite.len() / count as usize;
    match b.module.as_const_bits(index) {
        Some(position) => {
            composite[(position as usize).min(count as usize - 1) * width..][..width].into()
        }
        None => (0..width)
            .map(|lane| choose(b, index, composite[lane..].iter().step_by(width).copied()))
            .collect(),
    }
}

/// Returns the scalars that an access path picks from the scalars of a vector or a matrix.
pub fn extract_path(
    b: &mut Builder,
    types: &Types,
    mut ty: Ty,
    mut lanes: Lanes,
    path: &[Value],
) -> Lanes {
    for &index in path {
        lanes = part(b, &lanes, types.part_count(ty).unwrap_or(1), index);
        ty = types.part(ty, 0);
    }
    lanes
}
