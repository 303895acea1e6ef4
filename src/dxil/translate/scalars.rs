//! Translates constants, operators and conversions, one scalar or one native vector at a time.
//!
//! LLVM's integer types have no sign, so the HLSL type picks the instruction:
//!
//! ```text
//! int i, j;   i / j        sdiv i32 %i, %j
//! uint u;     u >> 3       lshr i32 %u, 3
//!             (float)u     uitofp i32 %u to float
//! float f;    (bool)f      fcmp une float %f, 0.0
//!             asuint(f)    bitcast float %f to i32
//! ```

use crate::dxil::abi::register_type;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::types::{self, F16, F64, I32, I64, Type};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value};
use crate::dxil::ops::Op;
use crate::ir;
use crate::types::Scalar;

/// Returns the LLVM constant for the bits of a scalar constant of the IR.
pub fn constant(b: &mut Builder, scalar: Scalar, bits: u64) -> Value {
    match scalar {
        // The IR holds this type's constants in a wider format than DXIL's `half`.
        Scalar::MinF16 => b.module.const_float(F16, scalar.decode_float(bits)),
        // Only a static variable holds a zeroed hit object, and only until it is initialized.
        Scalar::HitObject => b.module.undef(register_type(scalar)),
        _ => b.module.const_scalar(register_type(scalar), bits),
    }
}

/// Converts a number from one HLSL scalar type to another.
pub fn convert(b: &mut Builder, value: Value, from: Scalar, to: Scalar) -> Value {
    if from == to {
        return value;
    }
    if to == Scalar::Bool {
        let not_equal = if from.is_float() {
            Predicate::Une
        } else {
            Predicate::Ne
        };
        return b.compare_imm(not_equal, value, 0);
    }

    let ty = register_type(to);
    let narrows = types::bit_width(ty) < types::bit_width(b.module.types.element(b.ty(value)));
    let cast = match (from.is_float(), to.is_float()) {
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
    // `in_buffer` widens `bool` and the min-precision types to 32 bits, and keeps any other type.
    let widened = convert(b, value, from, from.in_buffer());
    let reinterpreted = b.cast(CastOp::Bitcast, widened, register_type(to.in_buffer()));
    convert(b, reinterpreted, to.in_buffer(), to)
}

/// Applies a binary operator of the IR to two scalars of type `scalar`.
pub fn binary(b: &mut Builder, op: ir::Binary, scalar: Scalar, left: Value, right: Value) -> Value {
    let unsigned = !scalar.is_float() && !scalar.is_signed();
    let llvm_op = match op {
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
    b.binary(llvm_op, left, right)
}

/// Returns the low and the high 32-bit word of a 64-bit scalar.
pub fn split_64(b: &mut Builder, value: Value) -> [Value; 2] {
    if let Some(bits) = b.module.as_const_bits(value) {
        let low = b.module.const_i32(bits as u32);
        let high = b.module.const_i32((bits >> 32) as u32);
        return [low, high];
    }
    if b.ty(value) == F64 {
        // The closure makes the type of the op's result.
        let words = b.call_op_returning(Op::SplitDouble, F64, &[value], |b| {
            b.dx_struct_type("splitdouble", &[I32; 2])
        });
        return [b.extract_value(words, 0), b.extract_value(words, 1)];
    }

    let shifted = b.binary_imm(BinaryOp::LShr, value, 32);
    let low = b.cast(CastOp::Trunc, value, I32);
    let high = b.cast(CastOp::Trunc, shifted, I32);
    [low, high]
}

/// Returns the 64-bit scalar of type `ty` that has these two 32-bit words.
pub fn join_64(b: &mut Builder, ty: Type, low: Value, high: Value) -> Value {
    if ty == F64 {
        return b.call_op(Op::MakeDouble, F64, F64, &[low, high]);
    }

    let low = b.cast(CastOp::ZExt, low, I64);
    let high = b.cast(CastOp::ZExt, high, I64);
    let shifted = b.binary_imm(BinaryOp::Shl, high, 32);
    b.binary(BinaryOp::Or, low, shifted)
}
