//! An entry point: its function, and the variables that it lists.

use rspirv::spirv::{BuiltIn, Capability, ExecutionModel, Op as Spirv, StorageClass, Word};

use super::function::Emitter;
use super::{control, debug_marks, wave};
use crate::base::{Arena, Code, Diagnostic, Diagnostics, Result, Warning};
use crate::ir::{Context, EntryPoint, Function, GlobalId, Inst, Mesh};
use crate::spirv::interface::globals::Globals;
use crate::spirv::interface::modes::Modes;
use crate::spirv::interface::resources::Resources;
use crate::spirv::interface::varyings::Varyings;
use crate::spirv::module::features;
use crate::spirv::types::builder::{Builder, ray_tracing_capability};
use crate::target::{SpirvDebug, Stage};
use crate::types::{Access, Ty};

/// The storage classes that an entry point may have only one variable of, and what to do about a second.
const SINGULAR: [(StorageClass, &str, &str); 4] = [
    (
        StorageClass::PushConstant,
        "push constant block",
        "put the members of all in one struct",
    ),
    (
        StorageClass::ShaderRecordBufferKHR,
        "shader record",
        "put the members of all in one struct",
    ),
    (
        StorageClass::HitAttributeKHR,
        "type of hit attributes",
        "report every hit with the same struct",
    ),
    (
        StorageClass::TaskPayloadWorkgroupEXT,
        "mesh payload",
        "give every `DispatchMesh` the same variable",
    ),
];

/// What the ops of one SPIR-V function share. For an exported function it is the default.
#[derive(Default)]
pub struct Entry {
    pub varyings: Varyings,
    pub modes: Modes,
    /// How many streams a geometry shader has.
    pub streams: usize,
    pub mesh: Option<Mesh>,
    /// The groupshared variable that an amplification shader passes on.
    pub payload: Option<GlobalId>,
}

fn model(b: &mut Builder, stage: Stage) -> ExecutionModel {
    use ExecutionModel::*;
    let (is_nv, ray_tracing) = (
        features::has_nv_meshes(b.spirv()),
        ray_tracing_capability(b),
    );
    let (model, capability) = match stage {
        Stage::Vertex => (Vertex, Capability::Shader),
        Stage::Hull => (TessellationControl, Capability::Tessellation),
        Stage::Domain => (TessellationEvaluation, Capability::Tessellation),
        Stage::Geometry => (Geometry, Capability::Geometry),
        Stage::Pixel => (Fragment, Capability::Shader),
        Stage::Compute => (GLCompute, Capability::Shader),
        Stage::Mesh if is_nv => (MeshNV, Capability::MeshShadingNV),
        Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
        Stage::Amplification if is_nv => (TaskNV, Capability::MeshShadingNV),
        Stage::Amplification => (TaskEXT, Capability::MeshShadingEXT),
        Stage::RayGeneration => (RayGenerationKHR, ray_tracing),
        Stage::Intersection => (IntersectionKHR, ray_tracing),
        Stage::AnyHit => (AnyHitKHR, ray_tracing),
        Stage::ClosestHit => (ClosestHitKHR, ray_tracing),
        Stage::Miss => (MissKHR, ray_tracing),
        Stage::Callable => (CallableKHR, ray_tracing),
    };
    b.w.need(capability);
    model
}

pub fn emit(
    b: &mut Builder,
    resources: &mut Resources,
    globals: &mut Globals,
    functions: &Arena<Function>,
    point: &EntryPoint,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    (b.w.span, b.stage) = (point.span, Some(point.stage));
    let (model, function) = (model(b, point.stage), &functions[point.function]);
    if point.wave_size.is_some() {
        let warning = Diagnostic::warning(
            Warning::VulkanWaveSize,
            point.span,
            "SPIR-V cannot ask for a wave size",
        );
        diagnostics
            .push(warning.help("set it in the pipeline, with `VK_EXT_subgroup_size_control`"));
    }
    let (void, name) = (b.ty(Ty::VOID), b.options.entry_name(&point.name));
    let (id, _) = b.w.open_function(void, &[]);
    b.w.name(id, name);
    let mut entry = Entry {
        varyings: Varyings::new(b, point, functions)?,
        modes: Modes::declare(b, point, id)?,
        streams: point
            .geometry
            .as_ref()
            .map_or(0, |geometry| geometry.streams.len()),
        mesh: point.mesh,
        payload: point
            .mesh_payload(function)
            .and_then(|payload| payload.as_global()),
    };
    resources.keep_unused(b)?;

    let mut emitter = Emitter::new(b, resources, globals, &mut entry, function);
    match point
        .tessellation
        .as_ref()
        .and_then(|tessellation| tessellation.hull.as_ref())
    {
        Some(hull) => hull_shader(emitter, &functions[hull.patch_function])?,
        None if point.stage == Stage::Pixel => pixel_shader(emitter, point)?,
        None => emitter.block(function.body)?,
    }

    b.w.span = point.span;
    let variables = b.w.close_function();
    for (class, what, help) in SINGULAR {
        if variables
            .iter()
            .filter(|variable| variable.1 == class)
            .count()
            > 1
        {
            let error = Diagnostic::error(
                Code::VulkanBinding,
                point.span,
                format!("this uses more than one {what}"),
            );
            return Err(error.help(help).into());
        }
    }
    // Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
    let is_listed =
        |class| b.version() >= 4 || matches!(class, StorageClass::Input | StorageClass::Output);
    let interface: Vec<Word> = variables
        .into_iter()
        .filter(|v| is_listed(v.1))
        .map(|v| v.0)
        .collect();
    b.w.entry_point(model, id, name, &interface);
    Ok(())
}

/// Every thread makes its point, and then the first runs the patch function.
fn hull_shader(mut points: Emitter, patch_function: &Function) -> Result<()> {
    if points.b.options.debug.spirv.contains(SpirvDebug::LINE) {
        debug_marks::mark_start(&mut points);
    }
    control::body_without_return(&mut points)?;
    if points.b.w.block().is_none() {
        return Ok(());
    }
    wave::patch_barrier(points.b);
    let mut patch = Emitter::new(
        points.b,
        points.resources,
        points.globals,
        points.entry,
        patch_function,
    );
    control::in_first_thread(
        &mut patch,
        BuiltIn::InvocationId,
        control::body_without_return,
    )?;
    control::stop(&mut patch, Spirv::Return);
    Ok(())
}

/// The interlock for rasterizer-ordered views must be taken once, outside all control flow.
fn pixel_shader(mut e: Emitter, point: &EntryPoint) -> Result<()> {
    let (cx, function) = (e.b.cx, e.function);
    let insts = &function.blocks[function.body].insts[..];
    let is_ordered = |&id: &_| touches_ordered_view(cx, function, &function.insts[id]);
    let Some(first) = insts.iter().position(is_ordered) else {
        return e.run(insts);
    };
    let last = insts.iter().rposition(is_ordered).unwrap_or(first);
    e.entry.modes.use_interlock(e.b, point);
    for (run, then) in [
        (&insts[..first], Spirv::BeginInvocationInterlockEXT),
        (&insts[first..=last], Spirv::EndInvocationInterlockEXT),
    ] {
        e.run(run)?;
        if e.b.w.block().is_some() {
            e.b.w.perform(then, Vec::new());
        }
    }
    e.run(&insts[last + 1..])
}

/// Whether the instruction, or one inside it, has a rasterizer-ordered view as an operand.
fn touches_ordered_view(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let touches = |inst: &Inst| {
        let resource = |&arg: &_| cx.types.as_resource(cx.type_of(function, arg));
        inst.args
            .iter()
            .filter_map(resource)
            .any(|resource| resource.access == Access::RasterOrdered)
    };
    let mut found = touches(inst);
    inst.blocks
        .iter()
        .for_each(|block| function.walk(block, &mut |_, inner| found |= touches(inner)));
    found
}
