//! Finds which kind of memory a load, a store or an atomic accesses, and has it translated.
//!
//! Such an instruction ends in a *root*, which is a variable or a buffer, and an *access path*,
//! which has an index for each level below the root:
//!
//! ```text
//! lights[i].color = c;        store %c, %lights, %i, 1u       the root is %lights
//!                                                             the path is [%i, 1u]
//! ```
//!
//! The root alone decides whether the access becomes LLVM's `load` and `store` or calls of ops.
//!
//! Most variables are *flattened* into arrays of scalars. Memory that another shader or function
//! sees, such as a payload, is *unflattened*: it keeps its struct types. A *varying* is an input or
//! an output of the stage.

use smallvec::{SmallVec, smallvec};

use super::buffer_address::BufferAddress;
use super::flattened::VariableStorage;
use super::unflattened::UnflattenedPointer;
use super::varyings::{self, VaryingSlot};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::dxil::abi::VectorLayout;
use crate::dxil::builder::Lanes;
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::ops;
use crate::dxil::translate::{FunctionRole, FunctionTranslator, ScalarizedOperand, composites};
use crate::ir::{self, Constant, GlobalId, GlobalKind, Inst, Op, PipelineStorage, Varying};
use crate::target::Majorness;
use crate::types::{Object, Ty, TyKind};

/// A load, a store or an atomic, with its operands translated.
struct MemoryAccess<'i> {
    inst: &'i Inst,
    /// The operands before the root: none for a load, the value for a store, and the value and
    /// perhaps a comparand for an atomic. Native vectors in them are whole.
    operands: &'i [ScalarizedOperand],
    root: ir::Value,
    path: &'i [Value],
}

impl<'a> FunctionTranslator<'a, '_> {
    /// Translates a load, a store or an atomic, and returns the scalars of its result.
    pub fn translate_access(&mut self, inst: &Inst) -> Result<Lanes> {
        let root_position = inst.op.place_start().expect("an access has a root");
        let operands = self.native_operands(&inst.args[..root_position]);
        let path = self.indices(&inst.args[root_position + 1..]);
        let access = MemoryAccess {
            inst,
            operands: &operands,
            root: inst.args[root_position],
            path: &path,
        };

        if let Some(variable_type) = self.ty(access.root).referent()
            && self.cx.types.contents(variable_type).has_node_objects
        {
            let message = "an array of node outputs or records needs a constant index";
            let error = Diagnostic::error(Code::DxilOperand, inst.loc.span, message);
            return Err(self.cx.with_call_chain(error, inst.loc).into());
        }
        match access.root.as_global() {
            Some(id) => self.access_global(id, &access),
            None => Ok(self.access_memory(&access)),
        }
    }

    /// Translates an access to a global. Many kinds of global are not memory in DXIL.
    fn access_global(&mut self, id: GlobalId, access: &MemoryAccess) -> Result<Lanes> {
        let global = &self.cx.globals[id];
        match &global.kind {
            GlobalKind::Resource(_) => Ok(smallvec![self.global_handle(
                id,
                access.path,
                access.inst.flags
            )]),
            // Direct3D has no specialization constants, so one keeps its default value.
            GlobalKind::Specialization { default, .. } => Ok(self.scalars(&[*default])),
            GlobalKind::Input(varying) | GlobalKind::Output(varying) => {
                Ok(self.access_varying(id, varying, access))
            }
            GlobalKind::Pipeline(PipelineStorage::Indices) => {
                self.store_mesh_indices(global.ty, access)?;
                Ok(Lanes::new())
            }
            GlobalKind::Pipeline(PipelineStorage::MeshPayload) => {
                let payload = self.received_mesh_payload(global.ty);
                Ok(payload.follow_path(self.b, access.path).load(self.b))
            }
            // A static that exports share gets an initializer with a zero for each scalar.
            GlobalKind::Persistent => {
                if !limits::DXIL_SCALARS.allows(self.cx.types.contents(global.ty).leaves) {
                    return Err(limits::DXIL_SCALARS.exceeded(global.span).into());
                }
                Ok(self.access_memory(access))
            }
            GlobalKind::Static
            | GlobalKind::Table(_)
            | GlobalKind::GroupShared
            | GlobalKind::Pipeline(_) => Ok(self.access_memory(access)),
            GlobalKind::Bundle(_) | GlobalKind::Inline { .. } => {
                unreachable!("no DXIL instruction names `{}`", global.name)
            }
        }
    }

    /// Translates a load of an input, or a load or a store of an output.
    fn access_varying(&mut self, id: GlobalId, varying: &Varying, access: &MemoryAccess) -> Lanes {
        let slots = self.varying_slots(id, varying, access.path);
        let Some(stored) = access.operands.first() else {
            return slots.iter().flat_map(|slot| slot.load(self.b)).collect();
        };

        // A whole array of vertices has a slot for each vertex, and they share the scalars equally.
        // Neither count may be zero, in the division or in `chunks`.
        let scalars = self.b.scalarize(stored.lanes.clone());
        let scalars_per_slot = scalars.len().div_ceil(slots.len().max(1)).max(1);
        for (slot, values) in slots.iter().zip(scalars.chunks(scalars_per_slot)) {
            slot.store(self.b, values);
        }
        Lanes::new()
    }

    /// Returns the parts of the input or output `id` that an access path leads to.
    pub(super) fn varying_slots<'p>(
        &mut self,
        id: GlobalId,
        varying: &'p Varying,
        path: &'p [Value],
    ) -> SmallVec<[VaryingSlot<'p>; 1]>
    where
        'a: 'p,
    {
        let FunctionRole::Entry(_, signatures) = self.role else {
            unreachable!("only an entry point has varyings")
        };
        let location = signatures.location_of(id);
        let ty = self.cx.globals[id].ty;
        VaryingSlot::from_path(self.b, &self.cx.types, varying, location, ty, path)
    }

    /// Translates a store to a mesh shader's array of indices, whose type is `ty`. A load from that
    /// array is an error.
    fn store_mesh_indices(&mut self, ty: Ty, access: &MemoryAccess) -> Result<()> {
        let Some(stored) = access.operands.first() else {
            let loc = access.inst.loc;
            let message = "a mesh shader cannot read the indices that it writes";
            let error = Diagnostic::error(Code::DxilOperand, loc.span, message);
            return Err(self.cx.with_call_chain(error, loc).into());
        };
        let scalars = self.b.scalarize(stored.lanes.clone());
        varyings::store_indices(self.b, &self.cx.types, ty, access.path, &scalars);
        Ok(())
    }

    /// Returns the pointer to the payload that a mesh shader receives. The validator allows only
    /// one `getMeshPayload`, so the call is in the entry block, where every access can reuse it.
    fn received_mesh_payload(&mut self, ty: Ty) -> UnflattenedPointer<'a> {
        let module = &mut self.b.module;
        let layout = VectorLayout::ScalarArrays(AddressSpace::Private);
        let struct_type = self.converter.convert_as(module, ty, layout);
        let pointer_type = module.types.pointer(struct_type, AddressSpace::Private);
        let base = self
            .b
            .in_entry_block(|b| b.call_op(ops::Op::GetMeshPayload, struct_type, pointer_type, &[]));
        UnflattenedPointer::new(&self.cx.types, base, ty, Majorness::default())
    }

    /// Translates an access to a variable, a buffer or a node's records.
    fn access_memory(&mut self, access: &MemoryAccess) -> Lanes {
        if let Some(variable) = self.unflattened.get(&access.root) {
            let pointer = variable.follow_path(self.b, access.path);
            return self.access_unflattened(&pointer, access);
        }
        match self.cx.types.kind(self.ty(access.root)) {
            TyKind::Reference(variable_type) => self.access_flattened(variable_type, access),
            TyKind::Object(Object::Node(_, record)) => {
                // The first index picks the record.
                let records = self.scalars(&[access.root])[0];
                let record = self.record_pointer(records, access.path[0], record);
                let pointer = record.follow_path(self.b, &access.path[1..]);
                self.access_unflattened(&pointer, access)
            }
            _ => self.access_buffer(access),
        }
    }

    fn access_unflattened(&mut self, pointer: &UnflattenedPointer, access: &MemoryAccess) -> Lanes {
        match access.inst.op {
            Op::Store => {
                pointer.store(self.b, &access.operands[0].lanes);
                Lanes::new()
            }
            Op::Atomic(op) => smallvec![pointer.atomic(self.b, op, access.operands)],
            Op::Load => pointer.load(self.b),
            other => unreachable!("{other:?} is not an access"),
        }
    }

    fn access_buffer(&mut self, access: &MemoryAccess) -> Lanes {
        let types = &self.cx.types;
        let buffer = self.operand(access.root);
        let (address, rest_of_path) = BufferAddress::from_path(self.b, types, &buffer, access.path);
        match access.inst.op {
            Op::Store => {
                address.store(self.b, &access.operands[0].lanes);
                Lanes::new()
            }
            Op::Atomic(op) => smallvec![address.atomic(self.b, op, access.operands)],
            Op::Load => {
                // A constant buffer cannot be indexed at run time within a register, so that end of
                // the path picks from the loaded scalars.
                let loaded = address.load(self.b);
                composites::extract_path(self.b, types, address.ty, loaded, rest_of_path)
            }
            other => unreachable!("{other:?} is not an access"),
        }
    }

    /// Translates an access to a flattened variable of type `ty`. The first access declares it.
    fn access_flattened(&mut self, ty: Ty, access: &MemoryAccess) -> Lanes {
        let root = access.root;
        if !self.variables.is_declared(root) {
            let name = self.variable_name(root);
            if self.can_become_initializer(ty, access) {
                let storage = VariableStorage::PrivateGlobal {
                    initial_values: self.native_values(&access.inst.args[..1]),
                    is_constant: false,
                };
                self.variables.declare(self.b, root, name, ty, storage);
                return Lanes::new();
            }
            let storage = self.storage_of(root, ty);
            self.variables.declare(self.b, root, name, ty, storage);
        }

        match access.inst.op {
            Op::Store => {
                self.variables
                    .store(self.b, root, access.path, &access.operands[0].lanes);
                Lanes::new()
            }
            Op::Atomic(op) => {
                smallvec![
                    self.variables
                        .atomic(self.b, root, access.path, op, access.operands)
                ]
            }
            Op::Load => self.variables.load(self.b, root, access.path),
            other => unreachable!("{other:?} is not an access"),
        }
    }

    /// Returns the name that a global or a local variable has in the source.
    fn variable_name(&self, root: ir::Value) -> &'a str {
        let cx = self.cx;
        if let Some(id) = root.as_global() {
            return &cx.globals[id].name;
        }
        match self.function.producer(root).map(|inst| inst.op) {
            Some(Op::Var(name)) => &cx.names[name],
            _ => unreachable!("the passes leave no other reference"),
        }
    }

    /// Whether the first access to a variable of type `ty` stores a constant in the whole of a
    /// local struct or array, and runs only once. Such a local becomes an initialized global.
    fn can_become_initializer(&self, ty: Ty, access: &MemoryAccess) -> bool {
        let is_local_aggregate = access.root.as_global().is_none() && !ty.is_numeric();
        let stores_whole_constant = access.inst.op == Op::Store
            && access.path.is_empty()
            && access.inst.args[0].as_constant().is_some();
        // Any other function can be called twice, and would then find what it left behind.
        let runs_once = !self.cfg.is_in_loop() && matches!(self.role, FunctionRole::Entry(..));
        is_local_aggregate && stores_whole_constant && runs_once
    }

    /// Returns where a variable of type `ty` lives, going by its declaration.
    fn storage_of(&mut self, root: ir::Value, ty: Ty) -> VariableStorage {
        let Some(id) = root.as_global() else {
            return VariableStorage::Stack;
        };
        match self.cx.globals[id].kind {
            GlobalKind::Table(contents) => VariableStorage::PrivateGlobal {
                initial_values: self.native_values(&[contents]),
                is_constant: true,
            },
            GlobalKind::Persistent => VariableStorage::PrivateGlobal {
                initial_values: self.values.filled(self.b, ty, &Constant::Zero).into(),
                is_constant: false,
            },
            GlobalKind::GroupShared => VariableStorage::GroupShared,
            _ => VariableStorage::Stack,
        }
    }
}
