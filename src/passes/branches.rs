//! Turns a branch whose arms do only a little arithmetic into selects.

use super::edit::{Editor, Visitor, edit};
use super::{Unit, scopes};
use crate::base::Result;
use crate::ir::{Args, Binary, Builder, Effect, Hint, Inst, InstId, Math, Op};

/// The arithmetic that every lane may be made to do for one branch less.
const SPECULATED: u32 = 8;

pub fn straighten(unit: &mut Unit) -> Result<()> {
    if !unit.options.optimise || unit.function.blocks.len() == 1 {
        return Ok(());
    }
    let dissolved = scopes::dissolve(unit.cx, unit.function);
    let mut flattener = Flattener { changed: false };
    edit(unit.cx, unit.function, &mut flattener);
    unit.unsettled |= dissolved || flattener.changed;
    Ok(())
}

/// What it costs to run an instruction that was not asked for, if that is safe.
fn cost(b: &Builder, inst: &Inst) -> Option<u32> {
    let is_constant = |at: usize| inst.args[at].as_constant().is_some();
    match inst.op {
        Op::Construct | Op::Swizzle(_) | Op::Bitcast | Op::Show(_) => Some(0),
        Op::Extract | Op::Insert => is_constant(1).then_some(0),
        Op::Binary(Binary::Div | Binary::Rem) => {
            (b.ty(inst.args[0]).element().is_float() || is_constant(1)).then_some(2)
        }
        Op::Math(Math::Neg | Math::Not | Math::Abs | Math::Min | Math::Max | Math::Mad | Math::Saturate) => Some(1),
        Op::Math(Math::MatrixMul | Math::Determinant) => Some(SPECULATED),
        Op::Math(_) => Some(3),
        Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Convert => Some(1),
        Op::Load if (1..inst.args.len()).all(is_constant) => {
            let is_uniform = b.cx.types.as_resource(b.ty(inst.args[0])).is_none_or(|buffer| buffer.holds_constants());
            (is_uniform && b.cx.is_read_only(b.function, inst.args[0])).then(|| b.ty(inst.result()).is_numeric().into())
        }
        op => (op.effect() == Effect::Control && op.is_terminator()).then_some(0),
    }
}

struct Flattener {
    changed: bool,
}

impl Visitor for Flattener {
    fn keep(&mut self, _: &mut Editor, _: InstId) -> bool {
        true
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        let (b, inst) = (&editor.b, editor.inst(id));
        let allowance = match inst.op {
            Op::If(Hint::None) => SPECULATED,
            Op::If(Hint::Flatten) => 8 * SPECULATED,
            _ => return,
        };
        let (function, arms, condition) = (&*b.function, inst.blocks, inst.args[0]);
        let mut contents = arms.iter().flat_map(|arm| &function.blocks[arm].insts);
        let is_short = arms.iter().all(|arm| function.blocks[arm].insts.len() <= 8 * allowance as usize);
        let flattens = is_short
            && arms.iter().all(|arm| function.terminator(arm).op == Op::Exit(id))
            && function.result_types(inst).iter().all(|ty| ty.is_scalar() || ty.is_vector())
            && contents.try_fold(allowance, |left, &id| left.checked_sub(cost(b, &function.insts[id])?)).is_some();
        if !flattens {
            return;
        }
        let b = &mut editor.b;
        b.function.blocks[b.block].insts.pop();
        let [when_true, when_false] = [0, 1].map(|arm| {
            let given = b.function.terminator(arms.at(arm)).args.clone();
            let mut insts = std::mem::take(&mut b.function.blocks[arms.at(arm)].insts);
            // A variable does not take the value of an arm that runs for nothing.
            insts.retain(|&mut id| !matches!(b.function.insts[id].op, Op::Show(_)));
            b.function.blocks[b.block].insts.extend_from_slice(&insts[..insts.len() - 1]);
            given
        });
        let select = |(when_true, when_false)| {
            let lanes = b.splat(condition, b.ty(when_true).lanes());
            b.select(lanes, when_true, when_false)
        };
        let values: Args = when_true.into_iter().zip(when_false).map(select).collect();
        editor.replace_results(id, &values);
        self.changed = true;
    }
}
