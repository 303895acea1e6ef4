//! Makes texture offsets constant, by unrolling the loops that they depend on.

use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::ir::{Binary, Flags, Image, Inst, InstId, Op, Operands, Value, availability};
use crate::passes::analysis::{Dependences, Slice};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, edit};
use crate::passes::simplify;
use crate::passes::simplify::partial_eval::MUST_UNROLL;
use crate::passes::simplify::split_phis;
use crate::types::Ty;

/// The offset of a sample or a load, unless it is constant. A gather takes any.
fn variable_offset(inst: &Inst) -> Option<Value> {
    let Op::Image(Image::Sample | Image::Load, operands) = inst.op else {
        return None;
    };
    Some(inst.args[operands.position(Operands::OFFSET)?])
        .filter(|offset| offset.as_constant().is_none())
}

pub fn run(unit: &mut PassContext) -> Result<()> {
    if !unit.may_have(|inst| variable_offset(inst).is_some()) {
        return Ok(());
    }
    let may_vary = unit.options.profile.model >= availability::VARIABLE_TEXEL_OFFSETS.model;
    edit(unit.cx, unit.function, &mut |editor: &mut Editor, id| {
        add_to_coordinate(editor, id, may_vary)
    });
    simplify::resimplify(unit)?;
    while demand_unrolling(unit) {
        simplify::resimplify(unit)?;
        split_phis::run(unit)?;
    }
    // Not every device takes an offset that varies, so the loops are unrolled even then. Vulkan takes none.
    let first_model = unit.capabilities.variable_sample_offsets;
    if first_model.is_some_and(|first| unit.options.profile.model >= first) {
        return Ok(());
    }
    let Some(loc) = unit
        .find(|inst| variable_offset(inst).is_some())
        .map(|inst| inst.loc)
    else {
        return Ok(());
    };
    let mut error = Diagnostic::error(
        Code::OffsetNotConstant,
        loc.span,
        "a texture offset must be constant",
    )
    .label("this offset is known only at run time")
    .help("add it to the coordinate instead, divided by the size of the texture");
    if let Some(model) = first_model {
        error = error.requires(Requirement::ShaderModel(model.0));
    }
    Err(error_at(unit.cx, loc, error))
}

/// A load counts in texels, so its offset is only more coordinate.
fn add_to_coordinate(editor: &mut Editor, id: InstId, wraps: bool) -> bool {
    let inst = editor.inst(id);
    let (Op::Image(Image::Load, operands), Some(offset)) = (inst.op, variable_offset(inst)) else {
        return true;
    };
    let [Some(coordinate_at), Some(offset_at)] =
        [Operands::COORDINATE, Operands::OFFSET].map(|it| operands.position(it))
    else {
        return true;
    };
    let (coordinate, b) = (inst.args[coordinate_at], &mut editor.b);
    let lanes: Vec<Value> = (0..b.ty(coordinate).lanes())
        .map(|lane| {
            if lane < b.ty(offset).lanes() {
                b.lane(offset, lane)
            } else {
                b.int(Ty::INT, 0)
            }
        })
        .collect();
    let mut step = b.vector(&lanes);
    if wraps {
        let high_bits = b.int(b.ty(step), 28);
        step = [Binary::Shl, Binary::Shr]
            .into_iter()
            .fold(step, |step, shift| b.binary(shift, step, high_bits));
    }
    let moved = b.binary(Binary::Add, coordinate, step);
    let inst = editor.inst_mut(id);
    inst.args[coordinate_at] = moved;
    inst.args.remove(offset_at);
    inst.op = Op::Image(Image::Load, operands.difference(Operands::OFFSET));
    true
}

/// Whether some offset depends on a loop that has not been tried yet.
fn demand_unrolling(unit: &mut PassContext) -> bool {
    let function = &mut *unit.function;
    let mut offsets = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        offsets.extend(variable_offset(inst))
    });
    let feeding = Slice::of(function, Dependences::Data, &offsets, |_| false);
    let mut demanded = false;
    for id in function.insts.ids().filter(|&id| feeding.has(id)) {
        let Inst { op, flags, .. } = &mut function.insts[id];
        if matches!(op, Op::Loop(_)) && *op != MUST_UNROLL {
            (*op, *flags, demanded) = (MUST_UNROLL, Flags::empty(), true);
        }
    }
    demanded
}
