//! Recognizes the instructions of inline SPIR-V that are only arithmetic.
//!
//! ```text
//! [[vk::ext_instruction(31, "GLSL.std.450")]] float root(float x);      becomes `sqrt`
//! [[vk::ext_instruction(66, "GLSL.std.450")]] float norm(float3 v);     becomes `inline_math`
//! ```
//!
//! The passes must assume that any other inline instruction writes to all memory. These are reused
//! and removed like the IR's own arithmetic, and are folded too where the IR has an op for which
//! the back end writes the same instruction.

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

/// The instructions of SPIR-V's core that are known only to compute a value.
const CORE_ARITHMETIC: [Core; 11] = [
    Core::Bitcast,
    Core::Select,
    Core::IsNan,
    Core::IsInf,
    Core::Dot,
    Core::Any,
    Core::All,
    Core::BitCount,
    Core::BitFieldInsert,
    Core::BitFieldSExtract,
    Core::BitFieldUExtract,
];

/// The name of GLSL's extended instruction set.
const GLSL_SET: &str = "GLSL.std.450";

/// Returns an op without side effects that stands for `instruction` with these `args` and this
/// `result`, if the instruction is known to be arithmetic.
pub fn pure_op(
    b: &mut Builder,
    instruction: &InlineInstruction,
    args: &[Value],
    result: Ty,
) -> Option<Op> {
    let types: SmallVec<[Ty; 3]> = args.iter().map(|&arg| b.ty(arg)).collect();
    let is_id = |operand: &InlineOperand| matches!(operand, InlineOperand::Id);
    let takes_and_gives_numbers = instruction.operands.iter().all(is_id)
        && types.iter().all(|&ty| is_plain_number(ty))
        && is_plain_number(result);
    if !takes_and_gives_numbers || !instruction.decorations.is_empty() {
        return None;
    }
    if let Some(op) = equivalent_op(instruction, &types, result) {
        return Some(op);
    }

    // Each function of GLSL's set that reads or writes memory takes a pointer.
    let is_arithmetic = match instruction.set.as_deref() {
        None => CORE_ARITHMETIC.contains(&Core::from_u32(instruction.opcode)?),
        Some(set) => set == GLSL_SET,
    };
    if !is_arithmetic {
        return None;
    }
    let inline = &mut b.cx.inline;
    let key = (instruction.set.clone(), instruction.opcode, args.len());
    let shared = inline.math_instructions.entry(key);
    let id = *shared.or_insert_with(|| inline.instructions.push(instruction.clone()));
    Some(Op::InlineMath(id))
}

/// Returns the IR's own op for `instruction` with operands of these `types`, if there is one.
fn equivalent_op(instruction: &InlineInstruction, types: &[Ty], result: Ty) -> Option<Op> {
    if types.iter().any(|ty| ty.shape() != result.shape()) {
        return None;
    }
    let elements: SmallVec<[Scalar; 3]> = types.iter().map(|ty| ty.element()).collect();
    match instruction.set.as_deref() {
        None => core_op(
            Core::from_u32(instruction.opcode)?,
            &elements,
            result.element(),
        ),
        Some(GLSL_SET) if elements[..] == [Scalar::F32] && result.element() == Scalar::F32 => {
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
