//! Refuses what the entry point's stage cannot do. Only live code counts, so one header can serve every stage.

use super::{Unit, at};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Barrier, Context, Effect, Emit, GlobalKind, Image, Inst, Op, Operands, Ray, RaySource, RayValue,
};
use crate::target::{Stage, Stages, Target};

/// The stages whose lanes come in quads.
const QUADS: Stages = Stages::PIXEL.union(Stages::GROUPS);

/// What an instruction uses that only some stages have, those stages, and what to do elsewhere.
fn demand(cx: &Context, inst: &Inst) -> Option<(&'static str, Stages, &'static str)> {
    const GROUPS: &str = "only compute, mesh and amplification shaders run in thread groups";
    const TRACING: Stages = Stages::RAY_GENERATION
        .union(Stages::CLOSEST_HIT)
        .union(Stages::MISS);
    const HITS: Stages = Stages::ANY_HIT.union(Stages::CLOSEST_HIT);
    const OBJECTS: Stages = HITS.union(Stages::INTERSECTION);
    Some(match inst.op {
        Op::Discard => (
            "`discard` or `clip`",
            Stages::PIXEL,
            "only a pixel shader has a pixel to discard",
        ),
        Op::Emit(Emit::MeshCounts) => (
            "`SetMeshOutputCounts`",
            Stages::MESH,
            "only a mesh shader has a mesh",
        ),
        Op::Emit(Emit::DispatchMesh) => (
            "`DispatchMesh`",
            Stages::AMPLIFICATION,
            "an amplification shader starts mesh shaders",
        ),
        Op::Ray(Ray::Trace) => ("`TraceRay`", TRACING, "a `RayQuery` works in any stage"),
        Op::Ray(Ray::Call) => (
            "`CallShader`",
            TRACING | Stages::CALLABLE,
            "only a ray tracing stage outside the search calls a shader",
        ),
        Op::Ray(Ray::ReportHit) => (
            "`ReportHit`",
            Stages::INTERSECTION,
            "only an intersection shader finds hits",
        ),
        Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) => (
            "a verdict on a hit",
            Stages::ANY_HIT,
            "only an any-hit shader judges hits",
        ),
        Op::RayValue(RaySource::Pipeline, value) => match value {
            RayValue::DispatchIndex | RayValue::DispatchSize => (
                "the grid of rays",
                Stages::RAYS,
                "only ray tracing stages have one",
            ),
            RayValue::HitKind => ("`HitKind`", HITS, "only hit shaders have a hit"),
            RayValue::Flags
            | RayValue::WorldOrigin
            | RayValue::WorldDirection
            | RayValue::TMin
            | RayValue::T => (
                "the current ray",
                OBJECTS | Stages::MISS,
                "only intersection, hit and miss shaders have one",
            ),
            _ => (
                "the object that a ray meets",
                OBJECTS,
                "only intersection and hit shaders have one",
            ),
        },
        Op::Image(Image::Load, operands) if !operands.contains(Operands::COORDINATE) => (
            "a `SubpassInput`",
            Stages::PIXEL,
            "only a pixel shader has input attachments",
        ),
        Op::Interpolate(_) => (
            "interpolation",
            Stages::PIXEL,
            "only a pixel shader's inputs are interpolated",
        ),
        Op::Derivative(_) | Op::Image(Image::ClampedLod | Image::UnclampedLod, _) => (
            "derivatives",
            QUADS,
            "derivatives come from neighbouring pixels, which this stage does not have",
        ),
        Op::Image(Image::Sample, _) if inst.op.effect() == Effect::Convergent => (
            "a sample that chooses its own mip level",
            QUADS,
            "give the level, with `SampleLevel` or `SampleCmpLevelZero`",
        ),
        Op::Barrier(barrier)
            if barrier.contains(Barrier::SYNC) || barrier == Barrier::GROUP_MEMORY =>
        {
            ("a group barrier", Stages::GROUPS, GROUPS)
        }
        op => match cx.globals[inst.args[op.place_start()?].as_global()?].kind {
            GlobalKind::GroupShared => ("`groupshared` memory", Stages::GROUPS, GROUPS),
            _ => return None,
        },
    })
}

fn wrong_stage(unit: &Unit, inst: &Inst) -> Option<Diagnostic> {
    let (what, stages, help) = demand(unit.cx, inst)?;
    let stage = unit.stage.filter(|&stage| !stages.has(stage))?;
    let message = format!("{} cannot use {what}", stage.description());
    Some(Diagnostic::error(Code::WrongStage, inst.loc.span, message).help(help))
}

fn private_atomic(unit: &Unit, inst: &Inst) -> Option<Diagnostic> {
    let (cx, Op::Atomic(_)) = (&*unit.cx, inst.op) else {
        return None;
    };
    let root = inst.args[inst.op.place_start()?];
    let name = match root.as_global().map(|id| &cx.globals[id]) {
        Some(global) if matches!(global.kind, GlobalKind::Pipeline(_)) => &global.name,
        Some(_) => return None,
        None => match unit.function.producer(root)?.op {
            Op::Var(name) => &cx.names[name],
            _ => return None,
        },
    };
    let error =
        Diagnostic::error(Code::PrivateAtomic, inst.loc.span, "an atomic operation needs memory that threads share")
            .label(format!("this is `{name}`, which belongs to one thread"))
            .help("give it a `groupshared` variable or an element of a writable resource; `inout` passes a copy");
    Some(error)
}

/// For SPIR-V, DXC refuses a sample or a subpass load in the wrong stage even if nothing uses its result.
pub fn check_unused(unit: &mut Unit) -> Result<()> {
    if unit.options.target != Target::Spirv || unit.stage == Some(Stage::Pixel) {
        return Ok(());
    }
    let error = unit.find(|inst| match inst.op {
        Op::Image(Image::Sample | Image::Load, _) => {
            Some(at(unit.cx, inst.loc, wrong_stage(unit, inst)?))
        }
        _ => None,
    });
    error.map_or(Ok(()), Err)
}

pub fn check(unit: &mut Unit) -> Result<()> {
    let error = unit.find(|inst| {
        let error = wrong_stage(unit, inst).or_else(|| private_atomic(unit, inst))?;
        Some(at(unit.cx, inst.loc, error))
    });
    error.map_or(Ok(()), Err)
}
