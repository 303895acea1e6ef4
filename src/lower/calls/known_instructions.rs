//! Recognizes the instructions of inline SPIR-V for which the IR has an op of its own.
//!
//! ```text
//! [[vk::ext_instruction(31, "GLSL.std.450")]] float root(float x);    root(x) becomes `sqrt %x`
//! ```
//!
//! The passes must assume that an inline instruction writes to any memory. The IR's op is folded,
//! reused and removed like any arithmetic, and the back end writes the same instruction for it.

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Core};
use smallvec::SmallVec;

use crate::ir::{Builder, InlineInstruction, InlineOperand, Math, Op, Value};
use crate::types::{Scalar, Ty};

/// The functions of GLSL.std.450 that take one float, each with the IR's op.
const GLSL_FUNCTIONS: [(Glsl, Math); 17] = [
    (Glsl::FAbs, Math::Abs),
    (Glsl::Floor, Math::Floor),
    (Glsl::Ceil, Math::Ceil),
    (Glsl::Trunc, Math::Trunc),
    (Glsl::Fract, Math::Frac),
    (Glsl::Sqrt, Math::Sqrt),
    (Glsl::InverseSqrt, Math::Rsqrt),
    (Glsl::Exp, Math::Exp),
    (Glsl::Exp2, Math::Exp2),
    (Glsl::Log, Math::Log),
    (Glsl::Log2, Math::Log2),
    (Glsl::Sin, Math::Sin),
    (Glsl::Cos, Math::Cos),
    (Glsl::Tan, Math::Tan),
    (Glsl::Asin, Math::Asin),
    (Glsl::Acos, Math::Acos),
    (Glsl::Atan, Math::Atan),
];

/// Returns the op that does just what `instruction` does with `args` to give a `result`, if the IR
/// has one.
pub fn equivalent_op(
    b: &Builder,
    instruction: &InlineInstruction,
    args: &[Value],
    result: Ty,
) -> Option<Op> {
    let types: SmallVec<[Ty; 3]> = args.iter().map(|&arg| b.ty(arg)).collect();
    let has_only_ids = instruction
        .operands
        .iter()
        .all(|operand| matches!(operand, InlineOperand::Id));
    let is_elementwise = is_plain_number(result)
        && types
            .iter()
            .all(|&ty| is_plain_number(ty) && ty.shape() == result.shape());
    if !has_only_ids || !is_elementwise || !instruction.decorations.is_empty() {
        return None;
    }

    let elements: SmallVec<[Scalar; 3]> = types.iter().map(|ty| ty.element()).collect();
    match instruction.set.as_deref() {
        None => core_op(
            Core::from_u32(instruction.opcode)?,
            &elements,
            result.element(),
        ),
        Some("GLSL.std.450")
            if elements[..] == [Scalar::F32] && result.element() == Scalar::F32 =>
        {
            let mut functions = GLSL_FUNCTIONS.iter();
            let &(_, math) = functions.find(|&&(glsl, _)| glsl as u32 == instruction.opcode)?;
            Some(Op::Math(math))
        }
        Some(_) => None,
    }
}

/// Returns the op for an instruction of SPIR-V's core whose operands and result have these scalars.
fn core_op(opcode: Core, operands: &[Scalar], result: Scalar) -> Option<Op> {
    match (opcode, operands, result) {
        (Core::IsNan, [Scalar::F32], Scalar::Bool) => Some(Op::Math(Math::IsNan)),
        (Core::IsInf, [Scalar::F32], Scalar::Bool) => Some(Op::Math(Math::IsInf)),
        (Core::Select, &[Scalar::Bool, then, otherwise], _)
            if then == result && otherwise == result =>
        {
            Some(Op::Select)
        }
        (Core::Bitcast, &[from], to)
            if from.bits() == to.bits() && from != Scalar::Bool && to != Scalar::Bool =>
        {
            Some(Op::Bitcast)
        }
        _ => None,
    }
}

/// Whether `ty` is a scalar or a vector whose elements have an exact width.
fn is_plain_number(ty: Ty) -> bool {
    ty.is_numeric() && !ty.is_matrix() && !ty.element().is_min_precision()
}
