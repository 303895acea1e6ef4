//! Rejects the operations that the entry point's stage does not have.
//!
//! ```text
//! entry vertex fn main() {
//!   discard                   error: a vertex shader cannot use `discard` or `clip`
//! ```
//!
//! The check runs on inlined code from which dead code has gone, so that one header can serve every
//! stage. It looks up each instruction's [`Restriction`], and reports the first that excludes the
//! stage. An export has no stage, and may use anything.

use super::private_atomics;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Barrier, Context, Effect, Emit, Image, Inst, Op, Operands, Ray, RaySource, RayValue,
    availability,
};
use crate::passes::analysis::is_groupshared;
use crate::passes::context::{PassContext, error_at};
use crate::target::{Stage, Stages};

/// Reports the first instruction that the stage cannot run, or that is an atomic operation on
/// private memory.
pub fn check_all(pass: &mut PassContext) -> Result<()> {
    report_first(pass, |inst| {
        wrong_stage(pass, inst).or_else(|| private_atomics::diagnose(pass.cx, pass.function, inst))
    })
}

/// Reports the first sample or subpass load that the stage cannot run.
pub fn check_image_reads(pass: &mut PassContext) -> Result<()> {
    if pass.stage == Some(Stage::Pixel) {
        return Ok(());
    }
    report_first(pass, |inst| match inst.op {
        Op::Image(Image::Sample | Image::Load, _) => wrong_stage(pass, inst),
        _ => None,
    })
}

/// Fails with the first error, in program order, that `diagnose` finds in an instruction.
fn report_first(pass: &PassContext, diagnose: impl Fn(&Inst) -> Option<Diagnostic>) -> Result<()> {
    if let Some(inst) = pass.find(|inst| diagnose(inst).is_some())
        && let Some(error) = diagnose(inst)
    {
        return Err(error_at(pass.cx, inst.loc, error));
    }
    Ok(())
}

/// The error for an instruction that the function's stage cannot run.
fn wrong_stage(pass: &PassContext, inst: &Inst) -> Option<Diagnostic> {
    let restriction = restriction_of(pass.cx, inst)?;
    let stage = pass.stage?;
    if restriction.stages.has(stage) {
        return None;
    }
    let message = format!("{} cannot use {}", stage.description(), restriction.what);
    Some(Diagnostic::error(Code::WrongStage, inst.loc.span, message).help(restriction.help))
}

/// Something that only some stages can use.
struct Restriction {
    /// Its name, to complete "a vertex shader cannot use …".
    what: &'static str,
    stages: Stages,
    /// Why the other stages lack it, or what to do in them instead.
    help: &'static str,
}

const ONLY_GROUPS: &str = "only compute, mesh, amplification and node shaders run in thread groups";

/// The restriction on an instruction, unless every stage can run it.
fn restriction_of(cx: &Context, inst: &Inst) -> Option<Restriction> {
    let restriction = match inst.op {
        Op::Discard => Restriction {
            what: "`discard` or `clip`",
            stages: availability::DISCARD.stages,
            help: "only a pixel shader has a pixel to discard",
        },
        Op::Emit(Emit::MeshCounts) => Restriction {
            what: "`SetMeshOutputCounts`",
            stages: availability::MESH_OUTPUT.stages,
            help: "only a mesh shader has a mesh",
        },
        Op::Emit(Emit::DispatchMesh) => Restriction {
            what: "`DispatchMesh`",
            stages: availability::DISPATCH_MESH.stages,
            help: "an amplification shader starts mesh shaders",
        },
        Op::Node(_) => Restriction {
            what: "an operation of work graphs",
            stages: availability::WORK_GRAPHS.stages,
            help: "a node has `[Shader(\"node\")]`",
        },
        Op::Ray(op) => return restriction_of_ray_op(op),
        // The checker has seen the calls, so this is for a variable without an initializer.
        Op::Hit(op) => Restriction {
            what: "shader execution reordering",
            stages: op.availability().stages,
            help: "only ray generation, closest-hit and miss shaders have hit objects",
        },
        Op::RayValue(RaySource::Pipeline, value) => restriction_of_ray_value(value),
        // Only a subpass input is loaded without a coordinate.
        Op::Image(Image::Load, operands) if !operands.contains(Operands::COORDINATE) => {
            Restriction {
                what: "a `SubpassInput`",
                stages: Stages::PIXEL,
                help: "only a pixel shader has input attachments",
            }
        }
        Op::Interpolate(_) => Restriction {
            what: "interpolation",
            stages: availability::INTERPOLATION.stages,
            help: "only a pixel shader's inputs are interpolated",
        },
        Op::Derivative(_) | Op::Image(Image::ClampedLod | Image::UnclampedLod, _) => Restriction {
            what: "derivatives",
            stages: availability::QUADS.stages,
            help: "derivatives come from neighbouring pixels, which this stage does not have",
        },
        Op::Image(Image::Sample, _) if inst.op.effect() == Effect::Convergent => Restriction {
            what: "a sample that chooses its own mip level",
            stages: availability::QUADS.stages,
            help: "give the level, with `SampleLevel` or `SampleCmpLevelZero`",
        },
        // A fence on all memory is lawful in any stage, though it includes the group's.
        Op::Barrier(barrier)
            if barrier.contains(Barrier::SYNC) || barrier == Barrier::GROUP_MEMORY =>
        {
            Restriction {
                what: "a group barrier",
                stages: Stages::GROUPS,
                help: ONLY_GROUPS,
            }
        }
        _ if accesses_groupshared(cx, inst) => Restriction {
            what: "`groupshared` memory",
            stages: Stages::GROUPS,
            help: ONLY_GROUPS,
        },
        _ => return None,
    };
    Some(restriction)
}

/// The restriction on an op of a ray tracing pipeline. The ops of a ray query have none.
fn restriction_of_ray_op(op: Ray) -> Option<Restriction> {
    let restriction = match op {
        Ray::Trace => Restriction {
            what: "`TraceRay`",
            stages: availability::TRACE_RAY.stages,
            help: "a `RayQuery` works in any stage",
        },
        Ray::Call => Restriction {
            what: "`CallShader`",
            stages: availability::CALL_SHADER.stages,
            help: "only a ray tracing stage outside the search calls a shader",
        },
        Ray::ReportHit => Restriction {
            what: "`ReportHit`",
            stages: availability::REPORT_HIT.stages,
            help: "only an intersection shader finds hits",
        },
        Ray::IgnoreHit | Ray::AcceptHit => Restriction {
            what: "a verdict on a hit",
            stages: availability::ACCEPT_OR_IGNORE_HIT.stages,
            help: "only an any-hit shader judges hits",
        },
        _ => return None,
    };
    Some(restriction)
}

/// The restriction on reading a system value of a ray tracing pipeline.
fn restriction_of_ray_value(value: RayValue) -> Restriction {
    match value {
        RayValue::DispatchIndex | RayValue::DispatchSize => Restriction {
            what: "the grid of rays",
            stages: availability::RAY_DISPATCH.stages,
            help: "only ray tracing stages have one",
        },
        RayValue::HitKind => Restriction {
            what: "`HitKind`",
            stages: availability::HIT_KIND.stages,
            help: "only hit shaders have a hit",
        },
        RayValue::Flags
        | RayValue::WorldOrigin
        | RayValue::WorldDirection
        | RayValue::TMin
        | RayValue::T => Restriction {
            what: "the current ray",
            stages: availability::CURRENT_RAY.stages,
            help: "only intersection, hit and miss shaders have one",
        },
        _ => Restriction {
            what: "the object that a ray meets",
            stages: availability::HIT_OBJECT.stages,
            help: "only intersection and hit shaders have one",
        },
    }
}

fn accesses_groupshared(cx: &Context, inst: &Inst) -> bool {
    inst.op
        .place_start()
        .is_some_and(|root| is_groupshared(cx, inst.args[root]))
}
