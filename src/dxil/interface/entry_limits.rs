//! Checks an entry point against the rules of Direct3D that can only be applied to finished code.
//!
//! The checker has already applied the rules that the entry point's declaration shows. The rules
//! here depend on what is left after optimization: whether derivatives are taken, how much
//! groupshared memory is used, and which system values are read.

use super::program::{EntryInfo, ProgramInfo};
use super::shader_flags::ShaderFlags;
use super::{mesh_calls, node_launch, stage_limits};
use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::Domain;
use crate::target::ShaderModel;
use crate::target::stage_limits::{GroupLimits, MAX_MESH_PAYLOAD_BYTES, QuadLayout};

/// The first shader model in which `[WaveSize]` may give a range of sizes.
const WAVE_SIZE_RANGE_MODEL: ShaderModel = ShaderModel(8);

/// The first shader model in which a function can say how it treats denormal numbers.
const DENORMAL_MODE_MODEL: ShaderModel = ShaderModel(2);

/// Returns the bytes of groupshared memory that the entry point uses, or an error for the first
/// rule that it breaks.
pub fn check(program: &ProgramInfo, entry: &EntryInfo, module: &Module) -> Result<u32> {
    let mut groupshared_bytes = program.usage_of(entry.function).groupshared_bytes(module);
    if let Some(patch_function) = entry.patch_constant_function {
        groupshared_bytes += program.usage_of(patch_function).groupshared_bytes(module);
    }

    node_launch::check_node_launch(program, entry, module)?;
    check_derivatives(program, entry)?;
    check_shader_model(program, entry)?;
    check_streams(program, entry)?;
    check_group_memory(entry, groupshared_bytes)?;
    if let Some(message) =
        stage_limits::first_violation(entry.source, &entry.signatures, entry.payload_bytes)
    {
        return Err(error(entry, message).into());
    }
    check_domain_location(entry, module)?;
    check_coverage(program, entry, module)?;
    mesh_calls::check_mesh_calls(program, entry, module)?;
    Ok(groupshared_bytes as u32)
}

/// A thread group can take derivatives only if it divides into quads, which are sets of four
/// neighbouring threads.
fn check_derivatives(program: &ProgramInfo, entry: &EntryInfo) -> Result<()> {
    if let Some(threads) = entry.num_threads()
        && QuadLayout::of(threads).is_none()
        && program.usage_of(entry.function).takes_derivatives
    {
        let message = "derivatives need quads: in `numthreads`, x and y must be even, \
                       or x a multiple of 4 and alone";
        return Err(error(entry, message).into());
    }
    Ok(())
}

/// Refuses the settings that the metadata of an older shader model has no way to record.
fn check_shader_model(program: &ProgramInfo, entry: &EntryInfo) -> Result<()> {
    let too_old = |message: String, needed: ShaderModel| {
        error(entry, message).requires(Requirement::ShaderModel(needed.0))
    };

    if let Some(size) = entry.source.wave_size
        && size.most > size.least
        && program.model < WAVE_SIZE_RANGE_MODEL
    {
        let message = format!("`WaveSize` with a range needs shader model {WAVE_SIZE_RANGE_MODEL}");
        return Err(too_old(message, WAVE_SIZE_RANGE_MODEL).into());
    }
    if program.options.denormals.is_some() && program.model < DENORMAL_MODE_MODEL {
        let message = format!("`-denorm` needs shader model {DENORMAL_MODE_MODEL} or later");
        return Err(too_old(message, DENORMAL_MODE_MODEL).into());
    }
    Ok(())
}

/// The validator accepts a second output stream only under a geometry shader's own profile.
fn check_streams(program: &ProgramInfo, entry: &EntryInfo) -> Result<()> {
    let is_library = program.stage().is_none();
    if let Some(geometry) = &entry.source.geometry
        && geometry.streams.len() > 1
        && is_library
    {
        let message = "in a library, a geometry shader can have only one stream";
        return Err(error(entry, message).into());
    }
    Ok(())
}

/// Checks the size of the groupshared memory, and of a mesh or an amplification shader's payload.
fn check_group_memory(entry: &EntryInfo, groupshared_bytes: u64) -> Result<()> {
    let stage = entry.source.stage;
    let Some(limits) = GroupLimits::of(stage) else {
        if groupshared_bytes > 0 {
            let message = format!("{} cannot use groupshared memory", stage.description());
            return Err(error(entry, message).into());
        }
        return Ok(());
    };

    if groupshared_bytes > limits.max_groupshared_bytes {
        let message = format!(
            "this shader uses {groupshared_bytes} bytes of groupshared memory, and {} has {}",
            stage.description(),
            limits.max_groupshared_bytes
        );
        return Err(error(entry, message).into());
    }
    if entry.payload_bytes > MAX_MESH_PAYLOAD_BYTES {
        let message = format!(
            "the payload takes {} bytes, and the most is {MAX_MESH_PAYLOAD_BYTES}",
            entry.payload_bytes
        );
        return Err(error(entry, message).into());
    }
    Ok(())
}

/// A domain shader may read only the components of `SV_DomainLocation` that its domain has.
fn check_domain_location(entry: &EntryInfo, module: &Module) -> Result<()> {
    let Some(tessellation) = &entry.source.tessellation else {
        return Ok(());
    };
    let component_count = match tessellation.domain {
        Some(Domain::Quad) => 2,
        // An isoline has two coordinates, but the validator allows three.
        Some(Domain::Isoline | Domain::Triangle) => 3,
        None => return Ok(()),
    };

    for call in calls_of(Op::DomainLocation, entry, module) {
        // Operand 0 is the opcode.
        let component = module.as_const_bits(module.operands(call)[1]);
        if component.is_some_and(|component| component >= component_count) {
            let message =
                format!("`SV_DomainLocation` has only {component_count} components in this domain");
            return Err(error(entry, message).into());
        }
    }
    Ok(())
}

fn check_coverage(program: &ProgramInfo, entry: &EntryInfo, module: &Module) -> Result<()> {
    let flags = program.usage_of(entry.function).flags;
    if flags.contains(ShaderFlags::INNER_COVERAGE)
        && calls_of(Op::Coverage, entry, module).next().is_some()
    {
        let message = "a shader cannot read both `SV_Coverage` and `SV_InnerCoverage`";
        return Err(error(entry, message).into());
    }
    Ok(())
}

/// The instructions of the entry point's function that call the DXIL operation `op`.
fn calls_of(op: Op, entry: &EntryInfo, module: &Module) -> impl Iterator<Item = Value> {
    let blocks = &module.functions[entry.function as usize].blocks;
    blocks
        .iter()
        .flat_map(|&block| module.blocks[block].body.iter().copied())
        .filter(
            move |&inst| matches!(module[inst].kind, ValueKind::CallOp(callee, _) if callee == op),
        )
}

fn error(entry: &EntryInfo, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::DxilEntryPoint, entry.source.span, message)
}
