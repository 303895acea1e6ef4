//! Refuses what the entry point's stage cannot do. Only live code counts, so one header can serve every stage.

use super::{Unit, at};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Barrier, Context, Effect, GlobalKind, Image, Inst, Op};
use crate::target::Stages;

/// The stages whose lanes come in quads.
const QUADS: Stages = Stages::PIXEL.union(Stages::GROUPS);

/// What an instruction uses that only some stages have, those stages, and what to do elsewhere.
fn demand(cx: &Context, inst: &Inst) -> Option<(&'static str, Stages, &'static str)> {
    const GROUPS: &str = "only compute shaders run in thread groups";
    Some(match inst.op {
        Op::Discard => ("`discard` or `clip`", Stages::PIXEL, "only a pixel shader has a pixel to discard"),
        Op::Interpolate(_) => ("interpolation", Stages::PIXEL, "only a pixel shader's inputs are interpolated"),
        Op::Derivative(_) | Op::Image(Image::ClampedLod | Image::UnclampedLod, _) => {
            ("derivatives", QUADS, "derivatives come from neighbouring pixels, which this stage does not have")
        }
        Op::Image(Image::Sample, _) if inst.op.effect() == Effect::Convergent => (
            "a sample that chooses its own mip level",
            QUADS,
            "give the level, with `SampleLevel` or `SampleCmpLevelZero`",
        ),
        Op::Barrier(barrier) if barrier.contains(Barrier::SYNC) || barrier == Barrier::GROUP_MEMORY => {
            ("a group barrier", Stages::GROUPS, GROUPS)
        }
        op => match cx.globals[inst.args[op.place_start()?].as_global()?].kind {
            GlobalKind::GroupShared => ("`groupshared` memory", Stages::GROUPS, GROUPS),
            _ => return None,
        },
    })
}

pub fn check(unit: &mut Unit) -> Result<()> {
    let (cx, function) = (&*unit.cx, &*unit.function);
    let error = unit.find(|inst| {
        let span = inst.loc.span;
        let error = match (inst.op, demand(cx, inst)) {
            (_, Some((what, stages, help))) if !stages.has(unit.stage) => {
                let message = format!("a {} shader cannot use {what}", unit.stage.name());
                Diagnostic::error(Code::WrongStage, span, message).help(help)
            }
            (Op::Atomic(_), _) => {
                let Op::Var(name) = function.producer(inst.args[inst.op.place_start()?])?.op else { return None };
                Diagnostic::error(Code::PrivateAtomic, span, "an atomic operation needs memory that threads share")
                    .label(format!("this is `{}`, which belongs to one thread", cx.names[name]))
                    .help(
                        "give it a `groupshared` variable or an element of a writable resource; `inout` passes a copy",
                    )
            }
            _ => return None,
        };
        Some(at(cx, inst.loc, error))
    });
    error.map_or(Ok(()), Err)
}
