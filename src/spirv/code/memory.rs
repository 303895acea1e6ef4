//! Translates `Load`, `Store` and `Atomic`, which work on a *place* of the IR: a root and a path of
//! indices into it.
//!
//! Most places become an [`AccessChain`]. The exceptions are the globals that are not plain memory
//! in SPIR-V: resources, specialization constants, and inputs and outputs.

use rspirv::spirv::StorageClass;

use super::emitter::Emitter;
use crate::base::{Diagnostic, Result};
use crate::ir::{GlobalId, GlobalKind, Inst, Op, PipelineStorage, Value};
use crate::spirv::interface::resources::Handle;
use crate::spirv::module::extensions;
use crate::spirv::types::atomics::AtomicOperation;
use crate::spirv::types::{AccessChain, TypedId};

impl Emitter<'_, '_> {
    /// Translates an op on a place, and returns its result if that has an id.
    pub fn memory_op(&mut self, inst: &Inst) -> Result<Option<TypedId>> {
        // The value to store, or the operands of an atomic, come before the place.
        let root_position = inst.op.place_start().expect("the op has a place");
        let operands = self.values(&inst.args[..root_position]);
        let root = inst.args[root_position];
        let path = self.values(&inst.args[root_position + 1..]);

        if let Some(global) = root.as_global() {
            match self.b.cx.globals[global].kind {
                GlobalKind::Resource(_) => {
                    let handle = Handle::declared(self.b, global, &path, inst.flags);
                    self.handles.insert(inst.result(), handle);
                    return Ok(None);
                }
                GlobalKind::Specialization { .. } => {
                    return Ok(Some(self.b.specialization_constant(global)));
                }
                GlobalKind::Input(_) => {
                    return Ok(Some(self.entry.varyings.load(self.b, global, &path)));
                }
                GlobalKind::Output(_) | GlobalKind::Pipeline(PipelineStorage::Indices) => {
                    // Without a value to store, the op is a load.
                    let Some(&value) = operands.first() else {
                        return Ok(Some(self.entry.varyings.load(self.b, global, &path)));
                    };
                    self.entry.varyings.store(self.b, global, &path, value);
                    return Ok(None);
                }
                _ => {}
            }
        }

        let chain = self.access_chain(root, &path)?;
        match inst.op {
            Op::Load => Ok(Some(chain.load(self.b))),
            Op::Store => {
                chain.store(self.b, operands[0]);
                Ok(None)
            }
            Op::Atomic(op) => AtomicOperation::new(op, &operands)
                .apply_to_chain(self.b, &chain)
                .map(Some),
            other => unreachable!("{other:?} does not access memory"),
        }
    }

    /// The access chain to a place whose root is a global, a buffer or a local variable.
    pub fn access_chain(&mut self, root: Value, path: &[TypedId]) -> Result<AccessChain> {
        if let Some(global) = root.as_global() {
            return self.global_access_chain(global, path);
        }
        if let Some(&buffer) = self.handles.get(&root) {
            return self.shared.resources.buffer_contents(self.b, buffer, path);
        }
        let variable = self.value(root);
        let referent = variable
            .ty
            .referent()
            .expect("a place's root is a reference or a buffer");
        Ok(AccessChain::new(StorageClass::Function, variable.id, referent).follow(self.b, path))
    }

    fn global_access_chain(&mut self, id: GlobalId, path: &[TypedId]) -> Result<AccessChain> {
        let b = &mut *self.b;
        let shared = &mut *self.shared;
        let global = &b.cx.globals[id];

        let class = match global.kind {
            // Under `SPV_EXT_mesh_shader`, the threads write the payload in place.
            GlobalKind::GroupShared
                if self.entry.groupshared_payload == Some(id)
                    && !extensions::uses_nv_mesh_shaders(b.spirv_options()) =>
            {
                StorageClass::TaskPayloadWorkgroupEXT
            }
            GlobalKind::GroupShared => StorageClass::Workgroup,
            GlobalKind::Static | GlobalKind::Persistent | GlobalKind::Table(_) => {
                StorageClass::Private
            }
            GlobalKind::Pipeline(PipelineStorage::RayPayload) => {
                StorageClass::IncomingRayPayloadKHR
            }
            GlobalKind::Pipeline(PipelineStorage::CallableData) => {
                StorageClass::IncomingCallableDataKHR
            }
            GlobalKind::Pipeline(PipelineStorage::HitAttributes) => StorageClass::HitAttributeKHR,
            GlobalKind::Inline { storage_class } => match StorageClass::from_u32(storage_class) {
                Some(class) if let Some(&builtin) = b.cx.inline.builtins.get(&id) => {
                    let variable = self
                        .entry
                        .varyings
                        .inline_builtin_chain(b, id, builtin, class);
                    return Ok(variable.follow(b, path));
                }
                Some(class) => class,
                None => {
                    let what = format!("the storage class {storage_class}");
                    return Err(Diagnostic::unsupported(global.span, what).into());
                }
            },

            GlobalKind::Pipeline(PipelineStorage::MeshPayload) => {
                let resources = &mut shared.resources;
                let payload =
                    shared
                        .payloads
                        .mesh_payload(b, resources, global.ty, StorageClass::Input)?;
                return Ok(payload.follow(b, path));
            }
            GlobalKind::Input(_) | GlobalKind::Output(_)
                if self.entry.varyings.has_own_variable(id) =>
            {
                let vertex = None;
                return Ok(self.entry.varyings.access_chain(b, id, vertex, path));
            }
            _ => return Err(b.unsupported(&format!("a reference to `{}`", global.name))),
        };
        shared.globals.access_chain(b, id, class, path)
    }
}
