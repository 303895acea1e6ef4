//! The ops with which geometry, mesh and amplification shaders give their results, and the mesh payload.
//!
//! `SPV_NV_mesh_shader` has variables where `SPV_EXT_mesh_shader` has instructions, and a payload with a layout.

use rspirv::spirv::{BuiltIn, Capability, Op as Spirv, StorageClass};

use super::function::Emitter;
use super::{control, wave};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Barrier, Emit, Inst};
use crate::spirv::interface::builtins::Spec;
use crate::spirv::module::features;
use crate::spirv::module::writer::ids;
use crate::spirv::types::builder::Typed;
use crate::types::Ty;

pub fn emit(e: &mut Emitter, op: Emit, inst: &Inst) -> Result<()> {
    let is_nv = features::has_nv_meshes(e.b.spirv());
    match op {
        Emit::Vertex | Emit::EndStrip if e.entry.streams > 1 => {
            e.b.w.need(Capability::GeometryStreams);
            let stream = e.ids(&inst.args);
            let op = if op == Emit::Vertex {
                Spirv::EmitStreamVertex
            } else {
                Spirv::EndStreamPrimitive
            };
            e.b.w.perform(op, ids(&stream));
        }
        Emit::Vertex => e.b.w.perform(Spirv::EmitVertex, Vec::new()),
        Emit::EndStrip => e.b.w.perform(Spirv::EndPrimitive, Vec::new()),
        Emit::MeshCounts if is_nv => {
            let primitives = e.value(inst.args[1]);
            set_count(e, BuiltIn::PrimitiveCountNV, primitives);
        }
        Emit::MeshCounts => {
            check_counts(e, inst)?;
            let counts = e.ids(&inst.args);
            e.b.w.perform(Spirv::SetMeshOutputsEXT, ids(&counts));
        }
        Emit::DispatchMesh => dispatch(e, inst, is_nv)?,
        Emit::Append => unreachable!("the passes leave no `Append`"),
    }
    Ok(())
}

/// A constant count beyond the arrays makes the module invalid.
fn check_counts(e: &Emitter, inst: &Inst) -> Result<()> {
    let Some(mesh) = e.entry.mesh else {
        return Ok(());
    };
    for (&count, (most, what)) in inst.args.iter().zip([
        (mesh.max_vertices, "vertices"),
        (mesh.max_primitives, "primitives"),
    ]) {
        if let Some(count) =
            e.b.cx
                .constants
                .bits(count)
                .filter(|&count| count > most.max(1).into())
        {
            let message =
                format!("this asks for {count} {what}, but the shader's outputs hold {most}");
            return Err(Diagnostic::error(Code::EntryPoint, e.b.w.span, message).into());
        }
    }
    Ok(())
}

fn set_count(e: &mut Emitter, builtin: BuiltIn, count: Typed) {
    e.entry
        .varyings
        .builtin(
            e.b,
            Spec::new(builtin, Ty::UINT, None),
            StorageClass::Output,
        )
        .store(e.b, count);
}

/// As in Direct3D, the group waits here, and the first thread's arguments count.
fn dispatch(e: &mut Emitter, inst: &Inst, is_nv: bool) -> Result<()> {
    let (mut operands, given) = (e.ids(&inst.args[..3]), inst.args[3]);
    let shared = given.as_global().map(|_| e.place(given, &[])).transpose()?;
    let barrier = Barrier::SYNC | Barrier::GROUP_MEMORY;
    if shared.is_some() {
        wave::barrier(e.b, barrier);
    }
    let passed = e.b.cx.type_of(e.function, given);
    let ty = passed.referent().unwrap_or(passed);
    let payload = match &shared {
        Some(shared) if !is_nv && given.as_global() == e.entry.payload => shared.clone(),
        _ => {
            let payload =
                e.globals
                    .mesh_payload(e.b, &mut e.resources.declarer, ty, StorageClass::Output)?;
            control::in_first_thread(e, BuiltIn::LocalInvocationIndex, |e| {
                let value = match &shared {
                    Some(shared) => shared.load(e.b),
                    None => e.value(given),
                };
                payload.store(e.b, value);
                if is_nv {
                    let area = e.b.op(Spirv::IMul, Ty::UINT, &operands[..2]);
                    let groups = e.b.op(Spirv::IMul, Ty::UINT, &[area.id, operands[2]]);
                    set_count(e, BuiltIn::TaskCountNV, groups);
                }
                Ok(())
            })?;
            wave::barrier(e.b, barrier);
            payload
        }
    };
    if is_nv {
        control::stop(e, Spirv::Return);
    } else {
        operands.push(payload.address(e.b));
        control::stop_with(e, Spirv::EmitMeshTasksEXT, ids(&operands));
    }
    Ok(())
}
