//! HLSL's scalars in DXIL: their types in registers and in buffers, their constants, and their operators.

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{self, F16, F32, F64, I1, I16, I32, I64};
use crate::dxil::llvm::{Binary, Cast, Predicate, Type, Value};
use crate::dxil::ops::Op;
use crate::ir;
use crate::types::{Scalar, Ty, Types};

/// The type that holds a scalar in a register. Min-precision arithmetic is done in 16 bits.
pub fn register_type(scalar: Scalar) -> Type {
    match (scalar.is_float(), scalar.precision()) {
        _ if scalar == Scalar::Bool => I1,
        (true, 16) => F16,
        (true, 32) => F32,
        (true, _) => F64,
        (false, 16) => I16,
        (false, 32) => I32,
        (false, _) => I64,
    }
}

/// What holds a scalar in a variable, a texel or a signature.
pub fn in_memory(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool {
        Scalar::U32
    } else {
        scalar
    }
}

pub fn constant(b: &mut Builder, scalar: Scalar, bits: u64) -> Value {
    match scalar {
        Scalar::MinF16 => b.module.float(F16, scalar.decode_float(bits)),
        _ => b.module.scalar(register_type(scalar), bits),
    }
}

pub fn convert(b: &mut Builder, value: Value, from: Scalar, to: Scalar) -> Value {
    let ty = register_type(to);
    let narrows = types::bits(ty) < types::bits(b.ty(value));
    let cast = match (from.is_float(), to.is_float()) {
        _ if from == to => return value,
        (true, _) if to == Scalar::Bool => return b.compare_with(Predicate::Une, value, 0),
        (false, _) if to == Scalar::Bool => return b.compare_with(Predicate::Ne, value, 0),
        (true, true) if narrows => Cast::FpTrunc,
        (true, true) => Cast::FpExt,
        (true, false) if to.is_signed() => Cast::FpToSi,
        (true, false) => Cast::FpToUi,
        (false, true) if from.is_signed() => Cast::SiToFp,
        (false, true) => Cast::UiToFp,
        (false, false) if narrows => Cast::Trunc,
        (false, false) if from.is_signed() => Cast::SExt,
        (false, false) => Cast::ZExt,
    };
    b.cast(cast, value, ty)
}

/// A min-precision value has the bits of its 32-bit form.
pub fn bitcast(b: &mut Builder, value: Value, from: Scalar, to: Scalar) -> Value {
    let wide = convert(b, value, from, from.in_buffer());
    let cast = b.cast(Cast::Bitcast, wide, register_type(to.in_buffer()));
    convert(b, cast, to.in_buffer(), to)
}

pub fn binary(b: &mut Builder, op: ir::Binary, scalar: Scalar, left: Value, right: Value) -> Value {
    let unsigned = !scalar.is_float() && !scalar.is_signed();
    let op = match op {
        ir::Binary::Add => Binary::Add,
        ir::Binary::Sub => Binary::Sub,
        ir::Binary::Mul => Binary::Mul,
        ir::Binary::Div if unsigned => Binary::UDiv,
        ir::Binary::Div => Binary::Div,
        ir::Binary::Rem if unsigned => Binary::URem,
        ir::Binary::Rem => Binary::Rem,
        ir::Binary::And => Binary::And,
        ir::Binary::Or => Binary::Or,
        ir::Binary::Xor => Binary::Xor,
        ir::Binary::Shl => Binary::Shl,
        ir::Binary::Shr if unsigned => Binary::LShr,
        ir::Binary::Shr => Binary::AShr,
    };
    b.binary(op, left, right)
}

/// The low and the high word of a 64-bit scalar.
pub fn split(b: &mut Builder, value: Value) -> [Value; 2] {
    if let Some(bits) = b.module.bits(value) {
        [b.module.int(bits as u32), b.module.int((bits >> 32) as u32)]
    } else if b.ty(value) == F64 {
        let words = b.call_returning(Op::SplitDouble, F64, &[value], |b| {
            b.result_struct("splitdouble", &[I32; 2])
        });
        [b.extract(words, 0), b.extract(words, 1)]
    } else {
        [value, b.binary_with(Binary::LShr, value, 32)].map(|word| b.cast(Cast::Trunc, word, I32))
    }
}

/// The 64-bit scalar of type `ty` that has these two words.
pub fn join(b: &mut Builder, ty: Type, low: Value, high: Value) -> Value {
    if ty == F64 {
        return b.call(Op::MakeDouble, F64, F64, &[low, high]);
    }
    let [low, high] = [low, high].map(|word| b.cast(Cast::ZExt, word, I64));
    let high = b.binary_with(Binary::Shl, high, 32);
    b.binary(Binary::Or, low, high)
}

/// The one of `choices` that `index` picks. An index out of range picks the first.
fn choose(b: &mut Builder, index: Value, choices: impl IntoIterator<Item = Value>) -> Value {
    let chosen = (0..)
        .zip(choices)
        .reduce(|(_, so_far), (position, choice)| {
            let here = b.compare_with(Predicate::Eq, index, position);
            (position, b.select(here, choice, so_far))
        });
    chosen.expect("a composite has a part").1
}

/// The part that `index` picks out of the scalars of a composite with `count` parts of one type.
fn part(b: &mut Builder, composite: &[Value], count: u32, index: Value) -> Lanes {
    let width = composite.len() / count as usize;
    match b.module.bits(index) {
        Some(position) => {
            composite[(position as usize).min(count as usize - 1) * width..][..width].into()
        }
        None => (0..width)
            .map(|lane| choose(b, index, composite[lane..].iter().step_by(width).copied()))
            .collect(),
    }
}

/// The scalars at `path` within those of a vector or a matrix.
pub fn follow(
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
