//! Lowers the methods that sample, gather from or load from an image.
//!
//! All of them become one IR op, `Op::Image(op, operands)`. Its flags say which operands follow the
//! image, and those come in the order of the flags. Each argument of a method has a *role* that
//! gives its flag:
//!
//! ```text
//! t.SampleLevel(s, uv, 2, offset)      Image(Sample, SAMPLER | COORDINATE | LEVEL | OFFSET)
//! t.Load(int3(x, y, level))            Image(Load, COORDINATE | LEVEL)
//! ```

use smallvec::{SmallVec, smallvec};

use super::methods::MethodCall;
use crate::builtins::methods::Role;
use crate::ir::{Args, Builder, Image, Op, Operands, Value};
use crate::lower::cast::cast;
use crate::types::{Scalar, Ty};

/// An `in` argument with its role.
#[derive(Clone, Copy)]
struct ImageOperand {
    role: Role,
    value: Value,
}

type ImageOperands = SmallVec<[ImageOperand; 8]>;

/// Returns the method's result if it has one, and then its status if the call asks for that.
pub(super) fn emit(b: &mut Builder, op: Image, call: &MethodCall) -> Args {
    emit_with_operands(b, op, call, operands_of(call))
}

/// Like [`emit`], for `SampleCmpLevelZero`.
pub(super) fn emit_sample_level_zero(b: &mut Builder, call: &MethodCall) -> Args {
    let mut operands = operands_of(call);
    operands.push(ImageOperand {
        role: Role::Level,
        value: b.float(Ty::FLOAT, 0.0),
    });
    emit_with_operands(b, Image::Sample, call, operands)
}

fn operands_of(call: &MethodCall) -> ImageOperands {
    let mut operands = ImageOperands::new();

    // A texture that has a sampler of its own takes no argument for one, and is that operand
    // itself.
    let first_role = call.row.required.first();
    let needs_sampler = first_role.is_some_and(|role| role.operand() == Operands::SAMPLER);
    if needs_sampler && call.resource.has_sampler {
        operands.push(ImageOperand {
            role: Role::Sampler,
            value: call.object,
        });
    }

    let input_roles = call.roles().filter(|role| !role.is_out());
    for (role, &value) in input_roles.zip(call.inputs) {
        operands.push(ImageOperand { role, value });
    }
    operands
}

fn emit_with_operands(
    b: &mut Builder,
    op: Image,
    call: &MethodCall,
    mut operands: ImageOperands,
) -> Args {
    split_off_mip_level(b, &mut operands);
    // The sort is stable, so a gather's four offsets keep their order.
    operands.sort_by_key(|operand| operand.role.operand().bits());

    // The only `out` argument of these methods is the status for `CheckAccessFullyMapped`.
    let mut flags = Operands::empty();
    flags.set(Operands::STATUS, call.output_count > 0);
    for operand in &operands {
        flags |= operand.role.operand();
    }
    let instruction = ImageInstruction {
        op: Op::Image(op, flags),
        image: call.object,
        result_types: result_types(b, op, flags, call),
    };

    // Writing sampler feedback gives nothing.
    if op == Image::Feedback {
        b.perform(instruction.op, &instruction.args(&operands));
        return Args::new();
    }

    // Only a gather can have four offsets, and they are then its last operands.
    let first_offset = operands
        .iter()
        .position(|operand| operand.role == Role::Offset);
    let mut results = match first_offset {
        Some(first) if operands.len() - first == 4 => {
            let (others, offsets) = operands.split_at(first);
            instruction.gather_at_four_offsets(b, others, offsets)
        }
        _ => instruction.append(b, &operands),
    };
    results[0] = cast(b, results[0], call.result_type);
    results
}

/// `Load` takes the mip level as the last lane of its location. The IR takes the two apart.
fn split_off_mip_level(b: &mut Builder, operands: &mut ImageOperands) {
    let Some(first) = operands.first_mut() else {
        return;
    };
    if first.role != Role::TexelAndLevel {
        return;
    }
    let location = first.value;
    let last_lane = b.ty(location).lanes() - 1;
    first.value = b.swizzle(location, &[0, 1, 2][..last_lane.into()]);
    operands.push(ImageOperand {
        role: Role::MipLevel,
        value: b.lane(location, last_lane),
    });
}

/// The types of the op's value and of its status, if it has one. An op that reads a texel always
/// gives four lanes, whatever the image's element is.
fn result_types(b: &Builder, op: Image, flags: Operands, call: &MethodCall) -> SmallVec<[Ty; 2]> {
    let gives_texel = match op {
        Image::ClampedLod | Image::UnclampedLod | Image::SamplePosition | Image::Feedback => false,
        Image::Sample => !flags.contains(Operands::COMPARE),
        _ => true,
    };
    let mut types = smallvec![call.result_type];
    if gives_texel {
        let texel = b.cx.types.texel(call.resource.element);
        types[0] = Ty::vector(texel.map_or(Scalar::F32, Ty::element), 4);
    }
    if call.output_count > 0 {
        types.push(Ty::UINT);
    }
    types
}

/// An image op that lacks only the operands after the image.
struct ImageInstruction {
    op: Op,
    image: Value,
    result_types: SmallVec<[Ty; 2]>,
}

impl ImageInstruction {
    fn args(&self, operands: &[ImageOperand]) -> Args {
        let mut args: Args = smallvec![self.image];
        args.extend(operands.iter().map(|operand| operand.value));
        args
    }

    /// Appends the instruction, and returns its results.
    fn append(&self, b: &mut Builder, operands: &[ImageOperand]) -> Args {
        let inst = b.append(self.op, &self.args(operands), &self.result_types);
        b.function.insts[inst]
            .results
            .iter()
            .map(Value::from)
            .collect()
    }

    /// A gather with an offset for each of its four texels becomes four gathers. Lane N of the
    /// result is lane N of the gather at offset N. The status of the last gather stands for all of
    /// them.
    fn gather_at_four_offsets(
        &self,
        b: &mut Builder,
        other_operands: &[ImageOperand],
        offsets: &[ImageOperand],
    ) -> Args {
        let mut gathered = Args::new();
        let mut results = Args::new();
        for &offset in offsets {
            results = self.append(b, &[other_operands, &[offset]].concat());
            gathered.push(results[0]);
        }
        let lanes: Args = (0..4)
            .map(|lane| b.lane(gathered[usize::from(lane)], lane))
            .collect();
        results[0] = b.vector(&lanes);
        results
    }
}
