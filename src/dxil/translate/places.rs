//! Loads, stores and atomics: which kind of memory the root of a place is, and who translates the access.

use smallvec::{SmallVec, smallvec};

use super::buffers::Place;
use super::exposed::Exposed;
use super::offset::Offset;
use super::variables::Storage;
use super::varyings::{self, Slot};
use super::{Root, Walk};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::{AddressSpace, Kind, Value};
use crate::dxil::mirror::Form;
use crate::dxil::ops;
use crate::ir::{self, Flags, GlobalKind, Inst, Op, PipelineStorage, Varying};
use crate::target::Majorness;
use crate::types::{Ty, TyKind};

impl<'a> Walk<'a, '_> {
    fn slots<'p>(
        &mut self,
        id: ir::GlobalId,
        varying: &'p Varying,
        path: &'p [Value],
    ) -> SmallVec<[Slot<'p>; 1]>
    where
        'a: 'p,
    {
        let Root::Entry(_, signatures) = self.root else {
            unreachable!("only an entry point has varyings")
        };
        Slot::all(
            self.b,
            &self.cx.types,
            varying,
            signatures.port(id),
            self.cx.globals[id].ty,
            path,
        )
    }

    /// The validator wants the payload asked for once, so that comes first in the function.
    fn mesh_payload(&mut self, ty: Ty) -> Exposed<'a> {
        let held = self
            .mirror
            .in_form(&mut self.b.module, ty, Form::Arrays(AddressSpace::Private));
        let pointer = self.b.module.types.pointer(held, AddressSpace::Private);
        let root = self
            .b
            .in_prologue(|b| b.call(ops::Op::GetMeshPayload, held, pointer, &[]));
        Exposed::new(&self.cx.types, root, ty, Majorness::default())
    }

    pub(super) fn interpolate(&mut self, inst: &Inst, point: ir::Interpolant) -> Lanes {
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

    /// A load, a store or an atomic, whose place starts at operand `start`.
    pub(super) fn access(&mut self, inst: &Inst, start: usize) -> Result<Lanes> {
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
                        .walk(self.b, &path)
                        .load(self.b));
                }
                GlobalKind::Bundle(_) | GlobalKind::Inline { .. } => {
                    unreachable!("no DXIL instruction names `{}`", global.name)
                }
                GlobalKind::Pipeline(_) => {}
            }
        }
        if let Some(memory) = self.exposed.get(&root) {
            let place = memory.walk(self.b, &path);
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
            let (place, rest) = Place::walk(self.b, &cx.types, &buffer[0], &path);
            return Ok(match inst.op {
                Op::Store => {
                    place.store(self.b, &operands[0].lanes);
                    Lanes::new()
                }
                Op::Atomic(op) => smallvec![place.atomic(self.b, op, &operands)],
                _ => place.load(self.b, rest),
            });
        };
        if !self.variables.knows(root) && self.declare(root, ty, inst) {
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
            Some(&GlobalKind::Table(contents)) => Storage::Initialised {
                scalars: self.scalars(&[contents]),
                constant: true,
            },
            Some(GlobalKind::Persistent) => Storage::Initialised {
                scalars: self.values.filled(self.b, ty, &ir::Constant::Zero).into(),
                constant: false,
            },
            Some(GlobalKind::GroupShared) => Storage::GroupShared,
            _ if initialises => Storage::Initialised {
                scalars: self.scalars(&access.args[..1]),
                constant: false,
            },
            _ => Storage::Stack,
        };
        self.variables.declare(self.b, root, name, ty, storage);
        initialises
    }

    /// A handle to an element of a global. An array of any rank is one range of registers.
    fn global_handle(&mut self, id: ir::GlobalId, path: &[Value], flags: Flags) -> Value {
        let (global, types) = (&self.cx.globals[id], &self.cx.types);
        let (mut ty, mut offset) = (global.ty, Offset::default());
        for &index in path {
            let TyKind::Array(element, length) = types.kind(ty) else {
                break;
            };
            (ty, offset) = (element, offset.times(length.unwrap_or(1)));
            offset.step(self.b, index, 1);
        }
        let (resource, index) = (self.resources.of_global(self.cx, id), offset.value(self.b));
        let handle = handle(self.b, resource, index, flags);
        if offset.is_constant()
            && self.resources[resource]
                .count
                .is_some_and(|count| offset.constant >= count.into())
        {
            self.b.refuse(
                handle,
                Code::DxilOperand,
                format!("this index lies outside `{}`", global.name),
            );
        }
        handle
    }
}

/// A handle with a constant index is made once, at the start of the function.
pub fn handle(b: &mut Builder, resource: u32, index: Value, flags: Flags) -> Value {
    let (constant, ty) = (b.module.bits(index).is_some(), b.handle_type());
    let operands = [
        index,
        b.module
            .bool(!constant && flags.contains(Flags::NON_UNIFORM)),
    ];

    let make = |b: &mut Builder| b.shared(Kind::Handle(resource), ty, &operands);
    if constant {
        b.in_prologue(make)
    } else {
        make(b)
    }
}
