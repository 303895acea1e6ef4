//! Makes the texel offsets of samples and loads constant.
//!
//! The targets need a constant offset, but shaders often take it from a loop's counter:
//!
//! ```text
//! for (int i = 0; i < 2; i++)                         sum += t.Sample(s, uv, int2(0, 0));
//!     sum += t.Sample(s, uv, int2(i, 0));     ->      sum += t.Sample(s, uv, int2(1, 0));
//! ```
//!
//! 1. Add the offset of each load to its coordinate. Both count texels, so a load needs no offset.
//! 2. Unroll the loops that the offsets of samples depend on, until there are none left to try.
//! 3. Reject an offset that is still not constant, unless the target allows that.
//!
//! A gather takes any offset, and is left alone.

use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::ir::{
    Args, Binary, Builder, Flags, Function, Image, Inst, InstId, Op, Operands, Value, availability,
};
use crate::passes::analysis::{Dependences, Slice};
use crate::passes::context::{PassContext, error_at};
use crate::passes::editor::{Action, Editor, edit_each};
use crate::passes::simplify::partial_eval::MUST_UNROLL;
use crate::passes::simplify::{self, split_phis};
use crate::target::ShaderModel;
use crate::types::Ty;

/// In a shader model with variable offsets, only this many low bits of an offset count.
const OFFSET_BITS: i64 = 4;

pub fn run(pass: &mut PassContext) -> Result<()> {
    if !pass.may_have(|inst| variable_offset(inst).is_some()) {
        return Ok(());
    }

    let model = pass.options.profile.model;
    edit_each(pass.cx, pass.function, |editor, id| {
        move_load_offset_to_coordinate(editor, id, model);
        Action::Keep
    });
    simplify::resimplify(pass)?;

    // Not every device takes an offset that varies, so this is done even if the target allows one.
    while require_unrolling(pass.function) {
        simplify::resimplify(pass)?;
        split_phis::run(pass)?;
    }

    reject_variable_offsets(pass)
}

/// The offset of a sample or a load, unless it is constant.
fn variable_offset(inst: &Inst) -> Option<Value> {
    let Op::Image(Image::Sample | Image::Load, operands) = inst.op else {
        return None;
    };
    let offset = inst.args[operands.position(Operands::OFFSET)?];
    match offset.as_constant() {
        Some(_) => None,
        None => Some(offset),
    }
}

/// If the instruction is a load with a variable offset, adds that offset to its coordinate.
fn move_load_offset_to_coordinate(editor: &mut Editor, id: InstId, model: ShaderModel) {
    let inst = editor.inst(id);
    if let Op::Image(Image::Load, operands) = inst.op
        && let Some(offset) = variable_offset(inst)
        && let Some(coordinate_position) = operands.position(Operands::COORDINATE)
        && let Some(offset_position) = operands.position(Operands::OFFSET)
    {
        let coordinate = inst.args[coordinate_position];
        let moved = add_offset(&mut editor.b, coordinate, offset, model);

        let inst = editor.inst_mut(id);
        inst.args[coordinate_position] = moved;
        inst.args.remove(offset_position);
        inst.op = Op::Image(Image::Load, operands.difference(Operands::OFFSET));
    }
}

/// Appends `coordinate + offset`.
fn add_offset(b: &mut Builder, coordinate: Value, offset: Value, model: ShaderModel) -> Value {
    // The coordinate may end in an array layer, which has no offset.
    let mut components = Args::new();
    for component in 0..b.ty(coordinate).lanes() {
        if component < b.ty(offset).lanes() {
            components.push(b.lane(offset, component));
        } else {
            components.push(b.int(Ty::INT, 0));
        }
    }
    let mut offset = b.vector(&components);

    if model >= availability::VARIABLE_TEXEL_OFFSETS.model {
        // Sign-extend the low bits.
        let unused_bits = b.int(b.ty(offset), 32 - OFFSET_BITS);
        let at_top = b.binary(Binary::Shl, offset, unused_bits);
        offset = b.binary(Binary::Shr, at_top, unused_bits);
    }
    b.binary(Binary::Add, coordinate, offset)
}

/// Marks for unrolling each loop that a variable offset depends on. Returns whether any of them had
/// not been marked before.
fn require_unrolling(function: &mut Function) -> bool {
    let mut offsets = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        if let Some(offset) = variable_offset(inst) {
            offsets.push(offset);
        }
    });
    // The slice holds whatever the offsets are computed from. No instruction is a seed of it.
    let feeds_offset = Slice::of(function, Dependences::Data, &offsets, |_| false);

    let mut marked_any = false;
    for id in function.insts.ids() {
        let inst = &mut function.insts[id];
        if feeds_offset.has_inst(id) && matches!(inst.op, Op::Loop(_)) && inst.op != MUST_UNROLL {
            inst.op = MUST_UNROLL;
            // Forget that an earlier, optional attempt gave up on the loop.
            inst.flags = Flags::empty();
            marked_any = true;
        }
    }
    marked_any
}

fn reject_variable_offsets(pass: &PassContext) -> Result<()> {
    let allowed_from = pass.capabilities.variable_sample_offsets;
    if allowed_from.is_some_and(|first| pass.options.profile.model >= first) {
        return Ok(());
    }
    let Some(inst) = pass.find(|inst| variable_offset(inst).is_some()) else {
        return Ok(());
    };

    let message = "a texture offset must be constant";
    let mut error = Diagnostic::error(Code::OffsetNotConstant, inst.loc.span, message)
        .label("this offset is known only at run time")
        .help("add it to the coordinate instead, divided by the size of the texture");
    if let Some(ShaderModel(minor)) = allowed_from {
        error = error.requires(Requirement::ShaderModel(minor));
    }
    Err(error_at(pass.cx, inst.loc, error))
}
