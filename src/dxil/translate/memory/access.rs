//! Loads, stores and atomics: which kind of memory the root of a place is, and who translates the access.

use smallvec::{SmallVec, smallvec};

use super::buffers::BufferAddress;
use super::flattened::VariableStorage;
use super::offset::LinearOffset;
use super::unflattened::UnflattenedPointer;
use super::varyings::{self, VaryingSlot};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::dxil::abi::VectorLayout;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::ops;
use crate::dxil::translate::{FunctionRole, FunctionTranslator};
use crate::ir::{self, Flags, GlobalKind, Inst, Op, PipelineStorage, Varying};
use crate::target::Majorness;
use crate::types::{Ty, TyKind};

impl<'a> FunctionTranslator<'a, '_> {
    fn slots<'p>(
        &mut self,
        id: ir::GlobalId,
        varying: &'p Varying,
        path: &'p [Value],
    ) -> SmallVec<[VaryingSlot<'p>; 1]>
    where
        'a: 'p,
    {
        let FunctionRole::Entry(_, signatures) = self.role else {
            unreachable!("only an entry point has varyings")
        };
        VaryingSlot::from_path(
            self.b,
            &self.cx.types,
            varying,
            signatures.location_of(id),
            self.cx.globals[id].ty,
            path,
        )
    }

    /// The validator wants the payload asked for once, so that comes first in the function.
    fn mesh_payload(&mut self, ty: Ty) -> UnflattenedPointer<'a> {
        let held = self.converter.convert_as(
            &mut self.b.module,
            ty,
            VectorLayout::ScalarArrays(AddressSpace::Private),
        );
        let pointer = self.b.module.types.pointer(held, AddressSpace::Private);
        let root = self
            .b
            .in_entry_block(|b| b.call_op(ops::Op::GetMeshPayload, held, pointer, &[]));
        UnflattenedPointer::new(&self.cx.types, root, ty, Majorness::default())
    }

    /// Translates the evaluation of a pixel shader's input at a sample, an offset, the centroid or
    /// a vertex.
    pub fn translate_interpolation(&mut self, inst: &Inst, point: ir::Interpolant) -> Lanes {
        let place = &self
            .function
            .producer(inst.args[0])
            .expect("the passes make the operand a load")
            .args;
        let id = place[0].as_global().expect("of an input");
        let (global, path, operand) = (
            &self.cx.globals[id],
            self.indices(&place[1..]),
            self.scalars(&inst.args[1..]),
        );
        let GlobalKind::Input(varying) = &global.kind else {
            unreachable!("only an input is interpolated")
        };
        self.slots(id, varying, &path)[0].interpolate(self.b, point, &operand)
    }

    /// Translates a load, a store or an atomic. Operand `start` is the variable or the buffer, and
    /// the access path follows it.
    pub fn translate_access(&mut self, inst: &Inst, start: usize) -> Result<Lanes> {
        let (cx, root) = (self.cx, inst.args[start]);
        let (operands, path) = (
            self.operands(&inst.args[..start]),
            self.indices(&inst.args[start + 1..]),
        );
        if let Some(id) = root.as_global() {
            let global = &cx.globals[id];
            match &global.kind {
                GlobalKind::Resource(_) => {
                    return Ok(smallvec![self.global_handle(id, &path, inst.flags)]);
                }
                GlobalKind::Specialization { default, .. } => return Ok(self.scalars(&[*default])),
                GlobalKind::Input(varying) | GlobalKind::Output(varying) => {
                    let slots = self.slots(id, varying, &path);
                    let Some(value) = operands.first() else {
                        return Ok(slots.iter().flat_map(|slot| slot.load(self.b)).collect());
                    };
                    let values = value
                        .lanes
                        .chunks(value.lanes.len().div_ceil(slots.len().max(1)).max(1));
                    slots
                        .iter()
                        .zip(values)
                        .for_each(|(slot, values)| slot.store(self.b, values));
                    return Ok(Lanes::new());
                }
                GlobalKind::Persistent
                    if !limits::DXIL_SCALARS.allows(cx.types.contents(global.ty).leaves) =>
                {
                    return Err(limits::DXIL_SCALARS.exceeded(global.span).into());
                }
                GlobalKind::Static
                | GlobalKind::Persistent
                | GlobalKind::Table(_)
                | GlobalKind::GroupShared => {}
                GlobalKind::Pipeline(PipelineStorage::Indices) => {
                    let Some(value) = operands.first() else {
                        let message = "a mesh shader cannot read the indices that it writes";
                        return Err(cx
                            .with_call_chain(
                                Diagnostic::error(Code::DxilOperand, inst.loc.span, message),
                                inst.loc,
                            )
                            .into());
                    };
                    varyings::store_indices(self.b, &cx.types, global.ty, &path, &value.lanes);
                    return Ok(Lanes::new());
                }
                GlobalKind::Pipeline(PipelineStorage::MeshPayload) => {
                    return Ok(self
                        .mesh_payload(global.ty)
                        .follow_path(self.b, &path)
                        .load(self.b));
                }
                GlobalKind::Bundle(_) | GlobalKind::Inline { .. } => {
                    unreachable!("no DXIL instruction names `{}`", global.name)
                }
                GlobalKind::Pipeline(_) => {}
            }
        }
        if let Some(memory) = self.unflattened.get(&root) {
            let place = memory.follow_path(self.b, &path);
            return Ok(match inst.op {
                Op::Store => {
                    place.store(self.b, &operands[0].lanes);
                    Lanes::new()
                }
                Op::Atomic(op) => smallvec![place.atomic(self.b, op, &operands)],
                _ => place.load(self.b),
            });
        }
        let Some(ty) = self.ty(root).referent() else {
            let buffer = self.operands(&[root]);
            let (place, rest) = BufferAddress::from_path(self.b, &cx.types, &buffer[0], &path);
            return Ok(match inst.op {
                Op::Store => {
                    place.store(self.b, &operands[0].lanes);
                    Lanes::new()
                }
                Op::Atomic(op) => smallvec![place.atomic(self.b, op, &operands)],
                _ => place.load(self.b, rest),
            });
        };
        if !self.variables.is_declared(root) && self.declare(root, ty, inst) {
            return Ok(Lanes::new());
        }
        Ok(match inst.op {
            Op::Store => {
                self.variables
                    .store(self.b, root, &path, &operands[0].lanes);
                Lanes::new()
            }
            Op::Atomic(op) => smallvec![self.variables.atomic(self.b, root, &path, op, &operands)],
            _ => self.variables.load(self.b, root, &path),
        })
    }

    /// Declares a variable at its first access. Returns true if that access is a store which became its initializer.
    fn declare(&mut self, root: ir::Value, ty: Ty, access: &Inst) -> bool {
        let (cx, global) = (self.cx, root.as_global().map(|id| &self.cx.globals[id]));
        let name = match (global, self.function.producer(root).map(|inst| inst.op)) {
            (Some(global), _) => global.name.as_str(),
            (_, Some(Op::Var(name))) => &cx.names[name],
            _ => unreachable!("the passes leave no other reference"),
        };
        let stores_constant = access.op == Op::Store
            && access.args.len() == 2
            && access.args[0].as_constant().is_some();
        // An exported function can be called twice, and would then find what it left behind.
        let runs_once = !self.flow.in_loop() && self.b.stage.is_some();
        let initialises = global.is_none() && stores_constant && !ty.is_numeric() && runs_once;
        let storage = match global.map(|global| &global.kind) {
            Some(&GlobalKind::Table(contents)) => VariableStorage::Initialised {
                scalars: self.scalars(&[contents]),
                constant: true,
            },
            Some(GlobalKind::Persistent) => VariableStorage::Initialised {
                scalars: self.values.filled(self.b, ty, &ir::Constant::Zero).into(),
                constant: false,
            },
            Some(GlobalKind::GroupShared) => VariableStorage::GroupShared,
            _ if initialises => VariableStorage::Initialised {
                scalars: self.scalars(&access.args[..1]),
                constant: false,
            },
            _ => VariableStorage::Stack,
        };
        self.variables.declare(self.b, root, name, ty, storage);
        initialises
    }

    /// A handle to an element of a global. An array of any rank is one range of registers.
    fn global_handle(&mut self, id: ir::GlobalId, path: &[Value], flags: Flags) -> Value {
        let (global, types) = (&self.cx.globals[id], &self.cx.types);
        let (mut ty, mut offset) = (global.ty, LinearOffset::default());
        for &index in path {
            let TyKind::Array(element, length) = types.kind(ty) else {
                break;
            };
            (ty, offset) = (element, offset.times(length.unwrap_or(1)));
            offset.add_scaled(self.b, index, 1);
        }
        let (resource, index) = (
            self.resources.index_of_global(self.cx, id),
            offset.materialize(self.b),
        );
        let handle = handle_placeholder(self.b, resource, index, flags);
        if offset.is_constant()
            && self.resources[resource]
                .range_size
                .is_some_and(|count| offset.constant >= count.into())
        {
            self.b.defer_error(
                handle,
                Code::DxilOperand,
                format!("this index lies outside `{}`", global.name),
            );
        }
        handle
    }
}

/// Returns a placeholder for a handle to an element of the resource with this index. A handle with
/// a constant index is made once, at the start of the function.
pub fn handle_placeholder(b: &mut Builder, resource: u32, index: Value, flags: Flags) -> Value {
    let (constant, ty) = (b.module.as_const_bits(index).is_some(), b.handle_type());
    let operands = [
        index,
        b.module
            .const_i1(!constant && flags.contains(Flags::NON_UNIFORM)),
    ];

    let make =
        |b: &mut Builder| b.append_pure(ValueKind::HandlePlaceholder(resource), ty, &operands);
    if constant {
        b.in_entry_block(make)
    } else {
        make(b)
    }
}
