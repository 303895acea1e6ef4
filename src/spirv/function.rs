//! Walks a function's instructions, and hands each to the part of the back end that knows it.

use rspirv::spirv::{Capability, Op as Spirv, StorageClass, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builder::{Builder, Typed};
use super::control::{self, Control};
use super::entry::Entry;
use super::place::{self, Place};
use super::resources::{Handle, Resources};
use super::writer::Words;
use super::{arithmetic, features, image, math, raw, vulkan, wave};
use crate::base::{Diagnostic, IdMap, Result, Span};
use crate::ir::{BlockId, Flags, Function, GlobalId, GlobalKind, Inst, InstId, Local, LocalId, Op, Value, ValueKind};
use crate::types::Ty;

pub type Values = SmallVec<[Typed; 4]>;

pub struct Emitter<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub function: &'m Function,
    pub control: Control,
    resources: &'a mut Resources,
    entry: &'a mut Entry<'m>,
    locals: IdMap<Local, Word>,
    /// A resource has no id: it is found anew at each use.
    handles: FxHashMap<Value, Handle>,
}

impl<'a, 'm> Emitter<'a, 'm> {
    pub fn new(
        b: &'a mut Builder<'m>,
        resources: &'a mut Resources,
        entry: &'a mut Entry<'m>,
        function: &'m Function,
    ) -> Self {
        let (control, locals, handles) = (Control::new(function), IdMap::default(), FxHashMap::default());
        Emitter { b, function, control, resources, entry, locals, handles }
    }

    pub fn value(&mut self, value: Value) -> Typed {
        match value.kind() {
            ValueKind::Local(id) => Typed::new(self.locals[id], self.function.locals[id].ty),
            ValueKind::Constant(id) => self.b.constant(id),
            ValueKind::Global(_) => unreachable!("a global is only the root of a place"),
        }
    }

    fn values(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value).id).collect()
    }

    pub fn define(&mut self, locals: impl Iterator<Item = LocalId>, ids: &[Word]) {
        locals.zip(ids).for_each(|(local, &id)| self.locals[local] = id);
    }

    pub fn block(&mut self, block: BlockId) -> Result<()> {
        self.run(&self.function.blocks[block].insts)
    }

    /// Writes instructions for as long as they can be reached.
    pub fn run(&mut self, insts: &[InstId]) -> Result<()> {
        for &id in insts {
            if self.b.w.block().is_none() {
                break;
            }
            let inst = &self.function.insts[id];
            if inst.loc.span != Span::NONE {
                self.b.w.span = inst.loc.span;
            }
            self.b.w.precise = inst.flags.contains(Flags::PRECISE) || self.b.options.ieee_strict;
            self.instruction(id, inst)?;
            self.b.w.check_limits()?;
        }
        Ok(())
    }

    fn instruction(&mut self, id: InstId, inst: &'m Inst) -> Result<()> {
        match inst.op {
            Op::If(hint) => control::branch(self, id, inst, hint)?,
            Op::Loop(hint) => control::repetition(self, id, inst, hint)?,
            Op::Switch(hint) => control::switch(self, id, inst, hint)?,
            Op::Scope => control::scope(self, id, inst)?,
            Op::Show(_) => {}
            _ => {
                let first_new = self.b.w.bound();
                let result = self.operation(inst);
                if let Some(result) = result.map_err(|error| self.b.cx.with_call_chain(*error, inst.loc))? {
                    // What only moves lanes may share its id with a value of full precision.
                    let moves = matches!(inst.op, Op::Construct | Op::Extract | Op::Insert | Op::Swizzle(_));
                    if result.id >= first_new && result.ty.is_numeric() && !moves {
                        self.b.relax(result.id, result.ty);
                    }
                    self.locals[inst.results.at(0)] = result.id;
                }
            }
        }
        Ok(())
    }

    /// Writes an op that owns no blocks, and gives its first result if that has an id.
    fn operation(&mut self, inst: &'m Inst) -> Result<Option<Typed>> {
        let ty = inst.results.iter().next().map_or(Ty::VOID, |result| self.function.locals[result].ty);
        if let Some(start) = inst.op.place_start() {
            return self.memory(inst, start, ty);
        }
        let args = self.values(&inst.args);
        let ids = || args.iter().map(|arg| arg.id).collect::<Words>();
        let handle = |index: usize| self.handles[&inst.args[index]];
        let b = &mut *self.b;
        Ok(Some(match inst.op {
            Op::Binary(op) => arithmetic::binary(b, op, args[0], args[1]),
            Op::Compare(op) => arithmetic::compare(b, op, args[0], args[1].id),
            Op::Math(function) => math::emit(b, function, &args, ty),
            Op::Select => b.op(Spirv::Select, ty, &ids()),
            Op::Convert => arithmetic::convert(b, args[0], ty.element()),
            Op::Bitcast => arithmetic::bitcast(b, args[0], ty),
            Op::Construct => b.compose(ty, &ids()),
            Op::Extract => match args[1].bits {
                Some(index) => b.part(args[0], index as u32),
                None => b.op(Spirv::VectorExtractDynamic, ty, &ids()),
            },
            Op::Insert => match args[1].bits {
                Some(index) => b.with_part(args[0], index as u32, args[2].id),
                None => b.op(Spirv::VectorInsertDynamic, ty, &[args[0].id, args[2].id, args[1].id]),
            },
            Op::Swizzle(positions) => {
                let lanes: Words =
                    positions[..ty.lanes().into()].iter().map(|&at| b.part(args[0], at.into()).id).collect();
                b.compose(ty, &lanes)
            }
            Op::Var(name) => {
                let referent = ty.referent().expect("a variable is a reference");
                let variable = place::variable(b, StorageClass::Function, referent, None);
                b.w.name(variable, &b.cx.names[name]);
                Typed::new(variable, ty)
            }
            Op::NonUniform => args[0],

            Op::RawLoad => raw::load(b, self.resources, handle(0), args[1], ty)?,
            Op::RawAtomic(op) => raw::atomic(b, self.resources, handle(0), op, args[1], &args[2..])?,
            Op::BufferLength => raw::length(b, self.resources, handle(0))?,
            Op::IncrementCounter => raw::step_counter(b, self.resources, handle(0), 1)?,
            Op::DecrementCounter => raw::step_counter(b, self.resources, handle(0), -1)?,
            Op::ImageAtomic(op) => image::atomic(b, self.resources, handle(0), op, args[1], &args[2..])?,
            Op::Image(op, operands) => {
                let sampler = operands.position(crate::ir::Operands::SAMPLER).map(handle);
                let access = image::Access { op, image: handle(0), sampler, operands, args: &args, ty };
                if inst.op.effect() == crate::ir::Effect::Convergent {
                    self.entry.use_derivatives(b)?;
                }
                let (texel, status) = image::emit(b, self.resources, access)?;
                self.define(inst.results.iter().skip(1), status.as_slice());
                return Ok(texel);
            }
            Op::IsFullyMapped => {
                b.w.need(Capability::SparseResidency);
                b.op(Spirv::ImageSparseTexelsResident, ty, &ids())
            }

            Op::Derivative(op) => {
                self.entry.use_derivatives(b)?;
                wave::derivative(b, op, args[0])
            }
            Op::Wave(op) => wave::emit(b, self.entry, op, &args, ty),
            Op::IsHelperLane => {
                b.w.need(Capability::DemoteToHelperInvocation);
                b.op(Spirv::IsHelperInvocationEXT, ty, &[])
            }
            Op::Interpolate(at) => {
                let load = self.function.producer(inst.args[0]).expect("the passes leave a load of an input");
                let input = load.args[0].as_global().expect("the passes leave a load of an input");
                let path = self.values(&load.args[1..]);
                self.entry.varyings.interpolate(self.b, input, &path, at, args.get(1).copied())?
            }
            Op::Vulkan(op) => return vulkan::emit(b, op, &args, ty),
            _ => return self.statement(inst, &args, ty).map(|()| None),
        }))
    }

    /// Writes an op that gives no id.
    fn statement(&mut self, inst: &Inst, args: &[Typed], ty: Ty) -> Result<()> {
        let ids = || args.iter().map(|arg| arg.id).collect::<Words>();
        let b = &mut *self.b;
        match inst.op {
            Op::HeapResource => {
                self.handles.insert(inst.result(), Handle::in_heap(b, ty, args[0], inst.flags));
            }
            Op::RawStore => raw::store(b, self.resources, self.handles[&inst.args[0]], args[1], args[2])?,
            Op::Print(format) => vulkan::print(b, &b.cx.names[format], &ids()),
            Op::Barrier(barrier) => wave::barrier(b, barrier),
            Op::Discard if b.version() >= 6 || features::is_listed(b.spirv(), features::DEMOTE) => {
                b.w.need(Capability::DemoteToHelperInvocation);
                b.w.perform(Spirv::DemoteToHelperInvocation, Vec::new());
            }
            Op::Discard => control::stop(self, Spirv::Kill),
            Op::Return => control::stop(self, Spirv::Return),
            Op::Unreachable => control::stop(self, Spirv::Unreachable),
            Op::Exit(target) => control::exit(self, target, ids()),
            Op::Repeat => self.control.flow.repeat(&mut b.w, &ids()),
            Op::Fallthrough => control::fall_through(self, ids()),
            Op::Call(_) => return Err(Diagnostic::unsupported(b.w.span, "calls that are not inlined in SPIR-V").into()),
            other => unreachable!("{other:?} has a result, a place or blocks, or is only for DXIL"),
        }
        Ok(())
    }

    /// Writes an op whose place begins at operand `start`.
    fn memory(&mut self, inst: &Inst, start: usize, ty: Ty) -> Result<Option<Typed>> {
        let (operands, root) = (self.values(&inst.args[..start]), inst.args[start]);
        let path = self.values(&inst.args[start + 1..]);
        let place = match root.kind() {
            ValueKind::Global(global) => match self.b.cx.globals[global].kind {
                GlobalKind::Resource(_) => {
                    self.handles.insert(inst.result(), Handle::declared(self.b, global, &path, inst.flags));
                    return Ok(None);
                }
                GlobalKind::Specialization { .. } => return Ok(Some(self.resources.specialization(self.b, global))),
                GlobalKind::Input(_) | GlobalKind::Output(_) => {
                    return Ok(self.varying(global, &path, operands.first()));
                }
                _ => self.resources.memory(self.b, global, &path)?,
            },
            _ => match self.handles.get(&root) {
                Some(&buffer) => self.resources.contents(self.b, buffer, &path)?,
                None => {
                    let variable = self.value(root);
                    let referent = variable.ty.referent().expect("a place's root is a reference or a buffer");
                    Place::new(StorageClass::Function, variable.id, referent).at(self.b, &path)
                }
            },
        };
        Ok(match inst.op {
            Op::Load => Some(place.load(self.b)),
            Op::Store => {
                place.store(self.b, operands[0]);
                None
            }
            Op::Atomic(op) => Some(place.atomic(self.b, op, &operands, ty)?),
            other => unreachable!("the passes leave no {other:?}"),
        })
    }

    fn varying(&mut self, global: GlobalId, path: &[Typed], stored: Option<&Typed>) -> Option<Typed> {
        match stored {
            Some(&value) => {
                self.entry.varyings.store(self.b, global, path, value);
                None
            }
            None => Some(self.entry.varyings.load(self.b, global, path)),
        }
    }
}
