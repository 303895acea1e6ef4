//! Translates the ops with which geometry, mesh and amplification shaders hand on their results.
//!
//! There are two extensions for mesh shaders. Where `SPV_EXT_mesh_shader` has an instruction to set
//! a count, `SPV_NV_mesh_shader` has a built-in output variable.

use rspirv::spirv::{BuiltIn, Capability, Op, StorageClass, Word};

use super::barriers;
use super::emitter::Emitter;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Barrier, Emit, Inst, Value};
use crate::spirv::interface::varyings::BuiltInVariable;
use crate::spirv::module::{Id, extensions, id_operands};
use crate::spirv::types::{AccessChain, TypedId};
use crate::types::Ty;

/// `GroupMemoryBarrierWithGroupSync`.
const GROUP_SYNC: Barrier = Barrier::SYNC.union(Barrier::GROUP_MEMORY);

impl Emitter<'_, '_> {
    pub fn primitive_op(&mut self, op: Emit, inst: &Inst) -> Result<()> {
        match op {
            Emit::Vertex => self.stream_op(inst.args[0], Op::EmitVertex, Op::EmitStreamVertex),
            Emit::EndStrip => {
                self.stream_op(inst.args[0], Op::EndPrimitive, Op::EndStreamPrimitive)
            }
            Emit::MeshCounts => self.set_mesh_output_counts(inst.args[0], inst.args[1])?,
            Emit::DispatchMesh => self.dispatch_mesh(&inst.args[..3], inst.args[3])?,
            Emit::Append => unreachable!("the passes leave no `Append`"),
        }
        Ok(())
    }

    fn uses_nv_mesh_shaders(&self) -> bool {
        extensions::uses_nv_mesh_shaders(self.b.spirv_options())
    }

    /// Writes a geometry shader's op. It names its stream only if the shader has several.
    fn stream_op(&mut self, stream: Value, for_only_stream: Op, for_named_stream: Op) {
        if self.entry.stream_count > 1 {
            self.b.writer.need_capability(Capability::GeometryStreams);
            let stream = self.value(stream);
            self.b
                .writer
                .emit_void(for_named_stream, vec![Id(stream.id)]);
        } else {
            self.b.writer.emit_void(for_only_stream, Vec::new());
        }
    }

    /// `SetMeshOutputCounts`.
    fn set_mesh_output_counts(&mut self, vertices: Value, primitives: Value) -> Result<()> {
        if self.uses_nv_mesh_shaders() {
            let primitives = self.value(primitives);
            self.store_nv_count(BuiltIn::PrimitiveCountNV, primitives);
            return Ok(());
        }
        if let Some(mesh) = self.entry.mesh {
            self.check_output_count(vertices, mesh.max_vertices, "vertices")?;
            self.check_output_count(primitives, mesh.max_primitives, "primitives")?;
        }
        let counts = self.ids(&[vertices, primitives]);
        self.b
            .writer
            .emit_void(Op::SetMeshOutputsEXT, id_operands(&counts));
        Ok(())
    }

    /// Refuses a constant count beyond the length of the output arrays, which would make the module
    /// invalid. The execution modes always leave room for one element.
    fn check_output_count(&self, count: Value, capacity: u32, noun: &str) -> Result<()> {
        match self.b.cx.constants.bits(count) {
            Some(count) if count > capacity.max(1).into() => {
                let message = format!(
                    "this asks for {count} {noun}, but the shader's outputs hold {capacity}"
                );
                Err(Diagnostic::error(Code::EntryPoint, self.b.writer.span, message).into())
            }
            _ => Ok(()),
        }
    }

    fn store_nv_count(&mut self, builtin: BuiltIn, count: TypedId) {
        let variable = BuiltInVariable::uint(builtin);
        let chain = self
            .entry
            .varyings
            .builtin_chain(self.b, variable, StorageClass::Output);
        chain.store(self.b, count);
    }

    /// `DispatchMesh`, which ends an amplification shader. As in Direct3D, the whole group waits
    /// here, and the arguments of its first thread count.
    ///
    /// `payload` is a struct, or a reference to a groupshared variable.
    fn dispatch_mesh(&mut self, group_counts: &[Value], payload: Value) -> Result<()> {
        let mut operands = self.ids(group_counts);
        // A groupshared payload is complete only once every thread has arrived.
        let mut groupshared = None;
        if payload.as_global().is_some() {
            groupshared = Some(self.access_chain(payload, &[])?);
            barriers::barrier(self.b, GROUP_SYNC);
        }

        // Under `SPV_EXT_mesh_shader` the groupshared variable has the payload's storage class.
        let is_in_place =
            !self.uses_nv_mesh_shaders() && payload.as_global() == self.entry.groupshared_payload;
        let variable = match groupshared {
            Some(groupshared) if is_in_place => groupshared,
            _ => self.copy_to_payload_variable(payload, groupshared, &operands)?,
        };

        if self.uses_nv_mesh_shaders() {
            self.end_path(Op::Return);
        } else {
            operands.push(variable.pointer(self.b));
            self.end_path_with(Op::EmitMeshTasksEXT, id_operands(&operands));
        }
        Ok(())
    }

    /// Has the first thread fill the payload's variable, and returns that variable. `groupshared`
    /// is where the payload is, unless it is a value.
    fn copy_to_payload_variable(
        &mut self,
        payload: Value,
        groupshared: Option<AccessChain>,
        group_counts: &[Word],
    ) -> Result<AccessChain> {
        let passed_type = self.b.cx.type_of(self.function, payload);
        let ty = passed_type.referent().unwrap_or(passed_type);
        let resources = &mut self.shared.resources;
        let variable =
            self.shared
                .payloads
                .mesh_payload(self.b, resources, ty, StorageClass::Output)?;

        self.in_first_thread(BuiltIn::LocalInvocationIndex, |emitter| {
            let value = match groupshared {
                Some(groupshared) => groupshared.load(emitter.b),
                None => emitter.value(payload),
            };
            variable.store(emitter.b, value);

            // NVIDIA's extension launches a one-dimensional grid of mesh groups.
            if emitter.uses_nv_mesh_shaders() {
                let area = emitter.b.op(Op::IMul, Ty::UINT, &group_counts[..2]);
                let total = emitter
                    .b
                    .op(Op::IMul, Ty::UINT, &[area.id, group_counts[2]]);
                emitter.store_nv_count(BuiltIn::TaskCountNV, total);
            }
            Ok(())
        })?;
        barriers::barrier(self.b, GROUP_SYNC);
        Ok(variable)
    }
}
