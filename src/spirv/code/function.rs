//! Walks a function's instructions, and hands each to the part of the back end that knows it.

use rspirv::spirv::{Capability, Op as Spirv, StorageClass, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::control::{self, Control};
use super::entry::Entry;
use super::queries::{self, Queries};
use super::{debug_marks, image, inline, math, primitives, raw, rays, vulkan, wave};
use crate::base::{Diagnostic, IdMap, Result, Span};
use crate::ir::{
    BlockId, Flags, Function, GlobalKind, Inst, InstId, Local, LocalId, Op, PipelineStorage,
    RaySource, Value, ValueKind,
};
use crate::spirv::interface::globals::Globals;
use crate::spirv::interface::interpolation;
use crate::spirv::interface::resources::{Handle, Resources};
use crate::spirv::module::features;
use crate::spirv::module::writer::Words;
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::{addresses, arithmetic};
use crate::target::{SpirvDebug, Stage};
use crate::types::{Scalar, Ty};

pub type Values = SmallVec<[Typed; 4]>;

pub struct Emitter<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub function: &'a Function,
    pub control: Control,
    pub queries: Queries,
    pub resources: &'a mut Resources,
    pub globals: &'a mut Globals,
    pub entry: &'a mut Entry,
    locals: IdMap<Local, Word>,
    /// A resource has no id: it is found anew at each use.
    handles: FxHashMap<Value, Handle>,
}

impl<'a, 'm> Emitter<'a, 'm> {
    pub fn new(
        b: &'a mut Builder<'m>,
        resources: &'a mut Resources,
        globals: &'a mut Globals,
        entry: &'a mut Entry,
        function: &'a Function,
    ) -> Self {
        let (control, locals, handles) = (
            Control::new(function),
            IdMap::default(),
            FxHashMap::default(),
        );
        Emitter {
            b,
            function,
            control,
            queries: Queries::new(function),
            resources,
            globals,
            entry,
            locals,
            handles,
        }
    }

    pub fn value(&mut self, value: Value) -> Typed {
        match value.kind() {
            ValueKind::Local(id) => Typed::new(self.locals[id], self.function.locals[id].ty),
            ValueKind::Constant(id) => self.b.constant(id),
            ValueKind::Global(_) => unreachable!("a global is only the root of a place"),
        }
    }

    pub fn handle(&self, resource: Value) -> Handle {
        self.handles[&resource]
    }

    pub fn values(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value).id).collect()
    }

    pub fn define(&mut self, locals: impl Iterator<Item = LocalId>, ids: &[Word]) {
        locals
            .zip(ids)
            .for_each(|(local, &id)| self.locals[local] = id);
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
            if self.b.options.debug.spirv.contains(SpirvDebug::LINE) {
                debug_marks::mark(self, inst);
            }
            self.b.w.precise = inst.flags.contains(Flags::PRECISE) || self.b.options.ieee_strict;
            self.instruction(id, inst)?;
            self.b.w.check_limits()?;
        }
        Ok(())
    }

    fn instruction(&mut self, id: InstId, inst: &'a Inst) -> Result<()> {
        match inst.op {
            Op::If(hint) => control::branch(self, id, inst, hint)?,
            Op::Loop(hint) => control::repetition(self, id, inst, hint)?,
            Op::Switch(hint) => control::switch(self, id, inst, hint)?,
            Op::Scope => control::scope(self, id, inst)?,
            // An inline instruction finds for itself the place that an `Access` names.
            Op::DebugValue(_) | Op::Access => {}
            _ => {
                let first_new = self.b.w.bound();
                let result = self.operation(inst);
                if let Some(result) =
                    result.map_err(|error| self.b.cx.with_call_chain(*error, inst.loc))?
                {
                    // What only moves lanes may share its id with a value of full precision.
                    let moves = matches!(
                        inst.op,
                        Op::Construct | Op::Extract | Op::Insert | Op::Swizzle(_)
                    );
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
    fn operation(&mut self, inst: &'a Inst) -> Result<Option<Typed>> {
        let ty = inst
            .results
            .iter()
            .next()
            .map_or(Ty::VOID, |result| self.function.locals[result].ty);
        if let Some(start) = inst.op.place_start() {
            return self.memory(inst, start, ty);
        }
        match inst.op {
            Op::Emit(op) => return primitives::emit(self, op, inst).map(|()| None),
            Op::Ray(op) => return rays::emit(self, op, inst),
            Op::RayValue(RaySource::Pipeline, value) => return rays::value(self, value).map(Some),
            Op::RayValue(source, value) => {
                return Ok(Some(queries::value(self, source, value, inst.args[0])));
            }
            Op::Inline(id) => {
                let result = inline::instruction(self, id, inst, ty)?;
                if let Some(made) = result.filter(|_| self.b.cx.types.as_resource(ty).is_some()) {
                    self.handles
                        .insert(inst.result(), Handle::made(self.b, made));
                }
                return Ok(result);
            }
            _ => {}
        }
        let args = self.values(&inst.args);
        let ids = || args.iter().map(|arg| arg.id).collect::<Words>();
        let handle = |index: usize| self.handles[&inst.args[index]];
        let b = &mut *self.b;
        Ok(Some(match inst.op {
            Op::Binary(op) => arithmetic::binary(b, op, args[0], args[1]),
            Op::Compare(op) => arithmetic::compare(b, op, args[0], args[1].id),
            Op::Math(function) => math::emit(b, function, &args, ty),
            Op::Select if ty == addresses::ADDRESS => {
                addresses::select(b, args[0].id, args[1].id, args[2].id)
            }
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
                None => b.op(
                    Spirv::VectorInsertDynamic,
                    ty,
                    &[args[0].id, args[2].id, args[1].id],
                ),
            },
            Op::Swizzle(positions) => {
                let lanes: Words = positions[..ty.lanes().into()]
                    .iter()
                    .map(|&at| b.part(args[0], at.into()).id)
                    .collect();
                b.compose(ty, &lanes)
            }
            Op::Var(name) => {
                let referent = ty.referent().expect("a variable is a reference");
                let variable = place::variable(b, StorageClass::Function, referent, None);
                b.w.name(variable, &b.cx.names[name]);
                Typed::new(variable, ty)
            }

            Op::RawLoad => raw::load(b, self.resources, handle(0), args[1], ty)?,
            Op::RawAtomic(op) => {
                raw::atomic(b, self.resources, handle(0), op, args[1], &args[2..])?
            }
            Op::AddressAtomic(op) => vulkan::atomic(b, op, args[0], &args[1..])?,
            Op::BufferLength => raw::length(b, self.resources, handle(0))?,
            Op::IncrementCounter => raw::step_counter(b, self.resources, handle(0), 1)?,
            Op::DecrementCounter => raw::step_counter(b, self.resources, handle(0), -1)?,
            Op::ImageAtomic(op) => {
                image::atomic(b, self.resources, handle(0), op, args[1], &args[2..])?
            }
            Op::Image(op, operands) => {
                let sampler = operands.position(crate::ir::Operands::SAMPLER).map(handle);
                let access = image::Access {
                    op,
                    image: handle(0),
                    sampler,
                    operands,
                    args: &args,
                    ty,
                };
                if inst.op.effect() == crate::ir::Effect::Convergent {
                    self.entry.modes.use_derivatives(b)?;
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
                self.entry.modes.use_derivatives(b)?;
                wave::derivative(b, op, args[0])
            }
            Op::Wave(op) => wave::emit(b, self.entry, op, &args, ty),
            Op::IsHelperLane if b.stage.is_some_and(|stage| stage != Stage::Pixel) => {
                b.scalar(Scalar::Bool, 0)
            }
            Op::IsHelperLane => {
                b.w.need(Capability::DemoteToHelperInvocation);
                b.op(Spirv::IsHelperInvocationEXT, ty, &[])
            }
            Op::Interpolate(at) => {
                let load = self
                    .function
                    .producer(inst.args[0])
                    .expect("the passes leave a load of an input");
                let input = load.args[0]
                    .as_global()
                    .expect("the passes leave a load of an input");
                let path = self.values(&load.args[1..]);
                interpolation::evaluate(
                    self.b,
                    &mut self.entry.varyings,
                    input,
                    &path,
                    at,
                    args.get(1).copied(),
                )?
            }
            Op::Vulkan(op) => return vulkan::emit(self, op, &args, ty),
            Op::Unset(_) => unreachable!("the passes make this only for DXIL"),
            Op::HeapResource
            | Op::RawStore
            | Op::Print(_)
            | Op::Barrier(_)
            | Op::Discard
            | Op::Import(_)
            | Op::Return
            | Op::Unreachable
            | Op::Exit(_)
            | Op::Repeat
            | Op::Fallthrough => return self.statement(inst, &args, ty).map(|()| None),
            Op::If(_)
            | Op::Loop(_)
            | Op::Switch(_)
            | Op::Scope
            | Op::DebugValue(_)
            | Op::Access => {
                unreachable!("`instruction` deals with {:?}", inst.op)
            }
            Op::Load
            | Op::Store
            | Op::Atomic(_)
            | Op::Emit(_)
            | Op::Ray(_)
            | Op::RayValue(..)
            | Op::Inline(_) => {
                unreachable!("written above")
            }
            Op::Call(_) | Op::NonUniform => unreachable!("the passes leave no {:?}", inst.op),
            Op::Direct3d(_) => unreachable!("lowering makes these only for DXIL"),
        }))
    }

    /// Writes an op that gives no id.
    fn statement(&mut self, inst: &Inst, args: &[Typed], ty: Ty) -> Result<()> {
        let ids = || args.iter().map(|arg| arg.id).collect::<Words>();
        let b = &mut *self.b;
        match inst.op {
            Op::HeapResource => {
                self.handles
                    .insert(inst.result(), Handle::in_heap(b, ty, args[0], inst.flags));
            }
            Op::RawStore => raw::store(
                b,
                self.resources,
                self.handles[&inst.args[0]],
                args[1],
                args[2],
            )?,
            Op::Print(format) => vulkan::print(b, &b.cx.names[format], &ids()),
            Op::Barrier(barrier) => wave::barrier(b, barrier),
            Op::Discard if b.spirv().demotes() => {
                b.w.need(Capability::DemoteToHelperInvocation);
                b.w.perform(Spirv::DemoteToHelperInvocation, Vec::new());
            }
            Op::Discard => control::stop(self, Spirv::Kill),
            Op::Return => control::leave_function(self, &ids()),
            Op::Unreachable => control::stop(self, Spirv::Unreachable),
            Op::Exit(target) => control::exit(self, target, ids()),
            Op::Repeat => self.control.flow.repeat(&mut b.w, &ids()),
            Op::Fallthrough => control::fall_through(self, ids()),
            Op::Import(_) => {
                return Err(Diagnostic::unsupported(
                    b.w.span,
                    "calling a function without a body in SPIR-V",
                )
                .into());
            }
            other => unreachable!("{other:?} is not a statement"),
        }
        Ok(())
    }

    /// Writes an op whose place begins at operand `start`.
    fn memory(&mut self, inst: &Inst, start: usize, ty: Ty) -> Result<Option<Typed>> {
        let (operands, root) = (self.values(&inst.args[..start]), inst.args[start]);
        let path = self.values(&inst.args[start + 1..]);
        if let Some(global) = root.as_global() {
            match (&self.b.cx.globals[global].kind, operands.first()) {
                (GlobalKind::Resource(_), _) => {
                    self.handles.insert(
                        inst.result(),
                        Handle::declared(self.b, global, &path, inst.flags),
                    );
                    return Ok(None);
                }
                (GlobalKind::Specialization { .. }, _) => {
                    return Ok(Some(self.globals.specialization(self.b, global)));
                }
                (
                    GlobalKind::Output(_) | GlobalKind::Pipeline(PipelineStorage::Indices),
                    Some(&value),
                ) => {
                    self.entry.varyings.store(self.b, global, &path, value);
                    return Ok(None);
                }
                (
                    GlobalKind::Input(_)
                    | GlobalKind::Output(_)
                    | GlobalKind::Pipeline(PipelineStorage::Indices),
                    _,
                ) => {
                    return Ok(Some(self.entry.varyings.load(self.b, global, &path)));
                }
                _ => {}
            }
        }
        let place = self.place(root, &path)?;
        Ok(match inst.op {
            Op::Load => Some(place.load(self.b)),
            Op::Store => {
                place.store(self.b, operands[0]);
                None
            }
            Op::Atomic(op) => Some(place.atomic(self.b, op, &operands, ty)?),
            other => unreachable!("{other:?} has no place"),
        })
    }

    pub fn place(&mut self, root: Value, path: &[Typed]) -> Result<Place> {
        let Some(id) = root.as_global() else {
            if let Some(&buffer) = self.handles.get(&root) {
                return self.resources.contents(self.b, buffer, path);
            }
            let variable = self.value(root);
            let referent = variable
                .ty
                .referent()
                .expect("a place's root is a reference or a buffer");
            return Ok(Place::new(StorageClass::Function, variable.id, referent).at(self.b, path));
        };
        let (global, b) = (&self.b.cx.globals[id], &mut *self.b);
        let class = match global.kind {
            GlobalKind::GroupShared
                if self.entry.payload == Some(id) && !features::has_nv_meshes(b.spirv()) =>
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
            GlobalKind::Pipeline(PipelineStorage::MeshPayload) => {
                return Ok(self
                    .globals
                    .mesh_payload(
                        b,
                        &mut self.resources.declarer,
                        global.ty,
                        StorageClass::Input,
                    )?
                    .at(b, path));
            }
            GlobalKind::Inline { storage_class } => StorageClass::from_u32(storage_class)
                .ok_or_else(|| {
                    Diagnostic::unsupported(
                        global.span,
                        format!("the storage class {storage_class}"),
                    )
                })?,
            GlobalKind::Input(_) | GlobalKind::Output(_) if self.entry.varyings.is_located(id) => {
                return Ok(self.entry.varyings.place(b, id, None, path));
            }
            GlobalKind::Resource(_) => {
                let ty = path
                    .iter()
                    .fold(global.ty, |whole, _| b.cx.types.part(whole, 0));
                if b.cx.types.as_resource(ty).is_none() {
                    return Err(Diagnostic::unsupported(
                        b.w.span,
                        "a reference to an array of resources",
                    )
                    .into());
                }
                let handle = Handle::declared(b, id, path, Flags::empty());
                return self.resources.descriptor(b, handle);
            }
            _ => {
                return Err(Diagnostic::unsupported(
                    b.w.span,
                    format!("a reference to `{}`", global.name),
                )
                .into());
            }
        };
        self.globals.memory(b, id, class, path)
    }
}
