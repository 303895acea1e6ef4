//! Makes texture offsets constant, by unrolling the loops that they depend on.

use super::edit::{Editor, edit};
use super::slice::{Follow, slice};
use super::unroll::DEMAND;
use super::{Unit, at, simplify, split};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Binary, Context, Flags, Image, Inst, InstId, Op, Operands, Value};
use crate::target::{ShaderModel, Target};
use crate::types::Ty;

/// From this model on an offset may vary, and its low four bits count as a signed number.
const VARIABLE_FROM: ShaderModel = ShaderModel(7);

/// The offset of a sample or a load, unless it is constant. A gather takes any.
fn variable_offset(inst: &Inst) -> Option<Value> {
    let Op::Image(Image::Sample | Image::Load, operands) = inst.op else {
        return None;
    };
    Some(inst.args[operands.position(Operands::OFFSET)?])
        .filter(|offset| offset.as_constant().is_none())
}

/// Whether an offset is a constant with a lane that was never set.
fn has_unset_lane(cx: &Context, inst: &Inst) -> bool {
    let Op::Image(_, operands) = inst.op else {
        return false;
    };
    operands
        .position(Operands::OFFSET)
        .is_some_and(|at| cx.constants.has_undefined_part(inst.args[at]))
}

pub fn check_lanes(unit: &mut Unit) -> Result<()> {
    if !unit.may_have(|inst| has_unset_lane(unit.cx, inst)) {
        return Ok(());
    }
    let Some(loc) = unit.find(|inst| has_unset_lane(unit.cx, inst).then_some(inst.loc)) else {
        return Ok(());
    };
    let error = Diagnostic::error(
        Code::OffsetNotConstant,
        loc.span,
        "a part of this texture offset is never set",
    );
    Err(at(unit.cx, loc, error))
}

pub fn make_constant(unit: &mut Unit) -> Result<()> {
    if !unit.may_have(|inst| variable_offset(inst).is_some()) {
        return Ok(());
    }
    let may_vary = unit.options.profile.model >= VARIABLE_FROM;
    edit(unit.cx, unit.function, &mut |editor: &mut Editor, id| {
        add_to_coordinate(editor, id, may_vary)
    });
    simplify::settle(unit)?;
    while demand_unrolling(unit) {
        simplify::settle(unit)?;
        split::run(unit)?;
    }
    // Not every device takes an offset that varies, so the loops are unrolled even then. Vulkan takes none.
    if may_vary && unit.options.target == Target::Dxil {
        return Ok(());
    }
    let Some(loc) = unit.find(|inst| variable_offset(inst).map(|_| inst.loc)) else {
        return Ok(());
    };
    let error = Diagnostic::error(
        Code::OffsetNotConstant,
        loc.span,
        "a texture offset must be constant",
    )
    .label("this offset is known only at run time")
    .help("add it to the coordinate instead, divided by the size of the texture");
    Err(at(unit.cx, loc, error))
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
fn demand_unrolling(unit: &mut Unit) -> bool {
    let function = &mut *unit.function;
    let mut offsets = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        offsets.extend(variable_offset(inst))
    });
    let feeding = slice(function, Follow::Data, &offsets, |_| false);
    let mut demanded = false;
    for id in function.insts.ids().filter(|&id| feeding.has(id)) {
        let Inst { op, flags, .. } = &mut function.insts[id];
        if matches!(op, Op::Loop(_)) && *op != DEMAND {
            (*op, *flags, demanded) = (DEMAND, Flags::empty(), true);
        }
    }
    demanded
}
