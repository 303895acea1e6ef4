//! Writes an entry point: its function, its execution modes and its `OpEntryPoint`.

use rspirv::spirv::{BuiltIn, Capability, ExecutionModel, Op as Spirv, StorageClass, Word};

use super::barriers;
use super::emitter::{Emitter, EntryState};
use super::subroutines::write_called_subroutines;
use crate::base::{Arena, Code, Diagnostic, Diagnostics, Result, Span, Warning};
use crate::ir::{Context, EntryPoint, Function, Inst, InstId, Value};
use crate::spirv::interface::varyings::Varyings;
use crate::spirv::interface::{ExecutionModes, SharedVariables};
use crate::spirv::module::{UsedVariable, extensions};
use crate::spirv::types::Builder;
use crate::target::{SpirvOptions, Stage};
use crate::types::{Access, Ty};

/// A storage class of which an entry point may use only one variable.
struct SingleVariableClass {
    class: StorageClass,
    /// What such a variable is in HLSL.
    description: &'static str,
    help: &'static str,
}

const SINGLE_VARIABLE_CLASSES: [SingleVariableClass; 4] = [
    SingleVariableClass {
        class: StorageClass::PushConstant,
        description: "push constant block",
        help: "put the members of all in one struct",
    },
    SingleVariableClass {
        class: StorageClass::ShaderRecordBufferKHR,
        description: "shader record",
        help: "put the members of all in one struct",
    },
    SingleVariableClass {
        class: StorageClass::HitAttributeKHR,
        description: "type of hit attributes",
        help: "report every hit with the same struct",
    },
    SingleVariableClass {
        class: StorageClass::TaskPayloadWorkgroupEXT,
        description: "mesh payload",
        help: "give every `DispatchMesh` the same variable",
    },
];

/// Adds one entry point to the module. `functions` are all the functions of the IR's module.
pub fn write_entry_point(
    b: &mut Builder,
    shared: &mut SharedVariables,
    functions: &Arena<Function>,
    entry: &EntryPoint,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    b.writer.span = entry.span;
    b.stage = Some(entry.stage);
    let (model, capability) = execution_model(entry.stage, b.spirv_options());
    b.writer.need_capability(capability);
    if entry.wave_size.is_some() {
        let message = "SPIR-V cannot ask for a wave size";
        let warning = Diagnostic::warning(Warning::VulkanWaveSize, entry.span, message);
        diagnostics
            .push(warning.help("set it in the pipeline, with `VK_EXT_subgroup_size_control`"));
    }

    let name = b.options.entry_name(&entry.name);
    let void = b.type_id(Ty::VOID);
    let (function_id, _) = b.writer.open_function(void, &[]);
    b.writer.name(function_id, name);

    let mut state = entry_state(b, functions, entry, function_id)?;
    shared.resources.keep_preserved(b)?;
    let emitter = Emitter::new(b, shared, &mut state, &functions[entry.function]);
    write_body(emitter, functions, entry)?;

    b.writer.span = entry.span;
    let mut used = b.writer.close_function();
    used.extend(write_called_subroutines(b, shared, &mut state, functions)?);
    used.sort_unstable();
    used.dedup();

    b.writer.span = entry.span;
    check_single_variables(&used, entry.span)?;
    let interface = listed_variables(&used, b.spirv_minor());
    b.writer.entry_point(model, function_id, name, &interface);
    Ok(())
}

/// SPIR-V's name for a stage, and the capability that the stage needs.
fn execution_model(stage: Stage, options: &SpirvOptions) -> (ExecutionModel, Capability) {
    use ExecutionModel::*;
    let is_nv_mesh = extensions::uses_nv_mesh_shaders(options);
    let ray_tracing = extensions::ray_tracing_capability(options);
    match stage {
        Stage::Vertex => (Vertex, Capability::Shader),
        Stage::Hull => (TessellationControl, Capability::Tessellation),
        Stage::Domain => (TessellationEvaluation, Capability::Tessellation),
        Stage::Geometry => (Geometry, Capability::Geometry),
        Stage::Pixel => (Fragment, Capability::Shader),
        Stage::Compute => (GLCompute, Capability::Shader),
        Stage::Mesh if is_nv_mesh => (MeshNV, Capability::MeshShadingNV),
        Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
        Stage::Amplification if is_nv_mesh => (TaskNV, Capability::MeshShadingNV),
        Stage::Amplification => (TaskEXT, Capability::MeshShadingEXT),
        Stage::RayGeneration => (RayGenerationKHR, ray_tracing),
        Stage::Intersection => (IntersectionKHR, ray_tracing),
        Stage::AnyHit => (AnyHitKHR, ray_tracing),
        Stage::ClosestHit => (ClosestHitKHR, ray_tracing),
        Stage::Miss => (MissKHR, ray_tracing),
        Stage::Callable => (CallableKHR, ray_tracing),
        Stage::Node => unreachable!("the checker refuses a work graph for SPIR-V"),
    }
}

/// Declares the entry point's outputs and execution modes, and gathers what its ops need to know.
fn entry_state(
    b: &mut Builder,
    functions: &Arena<Function>,
    entry: &EntryPoint,
    function_id: Word,
) -> Result<EntryState> {
    let stream_count = match &entry.geometry {
        Some(geometry) => geometry.streams.len(),
        None => 0,
    };
    let payload = entry.mesh_payload(&functions[entry.function]);
    Ok(EntryState {
        varyings: Varyings::new(b, entry, functions)?,
        modes: ExecutionModes::declare(b, entry, function_id)?,
        stream_count,
        mesh: entry.mesh,
        groupshared_payload: payload.and_then(Value::as_global),
        subroutine_ids: Default::default(),
    })
}

fn write_body(mut emitter: Emitter, functions: &Arena<Function>, entry: &EntryPoint) -> Result<()> {
    if let Some(tessellation) = &entry.tessellation
        && let Some(hull) = &tessellation.hull
    {
        write_hull_shader(emitter, &functions[hull.patch_function])
    } else if entry.stage == Stage::Pixel {
        write_pixel_shader(emitter, entry)
    } else {
        emitter.write_block(emitter.function.body)
    }
}

/// Direct3D runs a hull shader's two functions as separate phases, but Vulkan has only one
/// function. So each thread computes its control point, all wait, and then the first runs the patch
/// function.
fn write_hull_shader(mut points: Emitter, patch_function: &Function) -> Result<()> {
    points.mark_function_start();
    points.write_body_without_return()?;
    // No block is open if the end of the control point function cannot be reached.
    if points.b.writer.current_block().is_none() {
        return Ok(());
    }
    barriers::control_point_barrier(points.b);

    let mut patch = Emitter::new(points.b, points.shared, points.entry, patch_function);
    patch.in_first_thread(BuiltIn::InvocationId, Emitter::write_body_without_return)?;
    patch.end_path(Spirv::Return);
    Ok(())
}

/// Writes a pixel shader, and puts the fragment interlock round its uses of rasterizer-ordered
/// views.
///
/// The interlock must be taken once, outside all control flow. So it spans from the first to the
/// last instruction at the top level that uses such a view, itself or anywhere inside it.
fn write_pixel_shader(mut emitter: Emitter, entry: &EntryPoint) -> Result<()> {
    let cx = emitter.b.cx;
    let function = emitter.function;
    let insts = &function.blocks[function.body].insts[..];

    let needs_interlock = |&id: &InstId| contains_ordered_access(cx, function, &function.insts[id]);
    let Some(first) = insts.iter().position(needs_interlock) else {
        return emitter.write_instructions(insts);
    };
    let last = insts.iter().rposition(needs_interlock).unwrap_or(first);
    emitter.entry.modes.need_interlock(emitter.b, entry);

    emitter.write_instructions(&insts[..first])?;
    emit_if_reachable(emitter.b, Spirv::BeginInvocationInterlockEXT);
    emitter.write_instructions(&insts[first..=last])?;
    emit_if_reachable(emitter.b, Spirv::EndInvocationInterlockEXT);
    emitter.write_instructions(&insts[last + 1..])
}

fn emit_if_reachable(b: &mut Builder, op: Spirv) {
    if b.writer.current_block().is_some() {
        b.writer.emit_void(op, Vec::new());
    }
}

/// Whether the instruction, or one inside it, has a rasterizer-ordered view as an operand.
fn contains_ordered_access(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let is_ordered_view = |&operand: &Value| {
        let resource = cx.types.as_resource(cx.type_of(function, operand));
        resource.is_some_and(|resource| resource.access == Access::RasterOrdered)
    };
    let mut found = inst.args.iter().any(is_ordered_view);
    for block in inst.blocks.iter() {
        function.walk(block, &mut |_, inner| {
            found |= inner.args.iter().any(is_ordered_view)
        });
    }
    found
}

fn check_single_variables(used: &[UsedVariable], entry_span: Span) -> Result<()> {
    for rule in &SINGLE_VARIABLE_CLASSES {
        let count = used
            .iter()
            .filter(|variable| variable.class == rule.class)
            .count();
        if count > 1 {
            let message = format!("this uses more than one {}", rule.description);
            let error = Diagnostic::error(Code::VulkanBinding, entry_span, message);
            return Err(error.help(rule.help).into());
        }
    }
    Ok(())
}

/// The variables that an `OpEntryPoint` lists. Before SPIR-V 1.4 they are only inputs and outputs.
fn listed_variables(used: &[UsedVariable], spirv_minor: u8) -> Vec<Word> {
    let mut listed = Vec::new();
    for variable in used {
        if spirv_minor >= 4 || matches!(variable.class, StorageClass::Input | StorageClass::Output)
        {
            listed.push(variable.id);
        }
    }
    listed
}
