//! Refuses what the entry point's stage cannot do. Only live code counts, so one header can serve every stage.

use super::{Unit, at};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Barrier, Context, Effect, Emit, GlobalKind, Image, Inst, Op, Operands, Ray, RaySource, RayValue};
use crate::target::Stages;

/// The stages whose lanes come in quads.
const QUADS: Stages = Stages::PIXEL.union(Stages::GROUPS);

/// What an instruction uses that only some stages have, those stages, and what to do elsewhere.
fn demand(cx: &Context, inst: &Inst) -> Option<(&'static str, Stages, &'static str)> {
    const GROUPS: &str = "only compute, mesh and amplification shaders run in thread groups";
    const TRACING: Stages = Stages::RAY_GENERATION.union(Stages::CLOSEST_HIT).union(Stages::MISS);
    const HITS: Stages = Stages::ANY_HIT.union(Stages::CLOSEST_HIT);
    const OBJECTS: Stages = HITS.union(Stages::INTERSECTION);
    Some(match inst.op {
        Op::Discard => ("`discard` or `clip`", Stages::PIXEL, "only a pixel shader has a pixel to discard"),
        Op::Emit(Emit::MeshCounts) => ("`SetMeshOutputCounts`", Stages::MESH, "only a mesh shader has a mesh"),
        Op::Emit(Emit::DispatchMesh) => {
            ("`DispatchMesh`", Stages::AMPLIFICATION, "an amplification shader starts mesh shaders")
        }
        Op::Ray(Ray::Trace) => ("`TraceRay`", TRACING, "a `RayQuery` works in any stage"),
        Op::Ray(Ray::Call) => {
            ("`CallShader`", TRACING | Stages::CALLABLE, "only a ray tracing stage outside the search calls a shader")
        }
        Op::Ray(Ray::ReportHit) => ("`ReportHit`", Stages::INTERSECTION, "only an intersection shader finds hits"),
        Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) => {
            ("a verdict on a hit", Stages::ANY_HIT, "only an any-hit shader judges hits")
        }
        Op::RayValue(RaySource::Pipeline, value) => match value {
            RayValue::DispatchIndex | RayValue::DispatchSize => {
                ("the grid of rays", Stages::RAYS, "only ray tracing stages have one")
            }
            RayValue::HitKind => ("`HitKind`", HITS, "only hit shaders have a hit"),
            RayValue::Flags | RayValue::WorldOrigin | RayValue::WorldDirection | RayValue::TMin | RayValue::T => {
                ("the current ray", OBJECTS | Stages::MISS, "only intersection, hit and miss shaders have one")
            }
            _ => ("the object that a ray meets", OBJECTS, "only intersection and hit shaders have one"),
        },
        Op::Image(Image::Load, operands) if !operands.contains(Operands::COORDINATE) => {
            ("a `SubpassInput`", Stages::PIXEL, "only a pixel shader has input attachments")
        }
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
            (_, Some((what, stages, help))) if let Some(stage) = unit.stage.filter(|&stage| !stages.has(stage)) => {
                let message = format!("{} cannot use {what}", stage.description());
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
