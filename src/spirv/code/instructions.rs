//! Walks a function's instructions, and hands each to the part of the back end that translates it.
//! A new op of the IR gets an arm in one of the `match`es here.

use rspirv::spirv::{Capability, Op as Spirv, StorageClass};

use super::emitter::Emitter;
use super::{arithmetic, barriers, byte_buffers, images, math, vulkan_intrinsics, waves};
use crate::base::{Result, Span};
use crate::ir::{BlockId, Flags, Inst, InstId, NameId, Op, RaySource};
use crate::spirv::interface::resources::Handle;
use crate::spirv::module::IdList;
use crate::spirv::types::atomics::AtomicOperation;
use crate::spirv::types::conversions::{bitcast, convert};
use crate::spirv::types::shapes::ADDRESS;
use crate::spirv::types::{Builder, TypedId, addresses};
use crate::target::Stage;
use crate::types::{Scalar, Ty};

impl Emitter<'_, '_> {
    pub fn write_block(&mut self, block: BlockId) -> Result<()> {
        self.write_instructions(&self.function.blocks[block].insts)
    }

    /// Writes instructions in order, and stops at the first that cannot be reached.
    pub fn write_instructions(&mut self, insts: &[InstId]) -> Result<()> {
        for &id in insts {
            if self.b.writer.current_block().is_none() {
                break;
            }
            let inst = &self.function.insts[id];
            if inst.loc.span != Span::NONE {
                self.b.writer.span = inst.loc.span;
            }
            self.mark_instruction(inst);
            self.b.writer.precise =
                inst.flags.contains(Flags::PRECISE) || self.b.options.ieee_strict;

            match inst.op {
                Op::If(hint) => self.write_if(id, inst, hint)?,
                Op::Loop(hint) => self.write_loop(id, inst, hint)?,
                Op::Switch(hint) => self.write_switch(id, inst, hint)?,
                Op::Scope => self.write_scope(id, inst)?,
                Op::Subroutine(subroutine) => self.call_subroutine(subroutine, inst),
                // The debug mark is all that this needs.
                Op::DebugValue(_) => {}
                // Only inline SPIR-V uses the result, and that looks at the operands itself.
                Op::Access => {}
                _ => self.write_operation(inst)?,
            }
            self.b.writer.check_limits()?;
        }
        Ok(())
    }

    /// Writes an instruction that owns no blocks, and records its first result.
    fn write_operation(&mut self, inst: &Inst) -> Result<()> {
        let first_new_id = self.b.writer.next_id();
        let result = match self.translate(inst) {
            Ok(Some(result)) => result,
            Ok(None) => return Ok(()),
            Err(error) => return Err(self.b.cx.with_call_chain(*error, inst.loc).into()),
        };

        // A new result of a min-precision type gets `RelaxedPrecision`. But an op that only moves
        // lanes may share its id with a value of full precision.
        let only_moves_lanes = matches!(
            inst.op,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle(_)
        );
        if result.id >= first_new_id && result.ty.is_numeric() && !only_moves_lanes {
            self.b.relax_precision(result.id, result.ty);
        }
        self.define(inst.results.at(0), result.id);
        Ok(())
    }

    /// Translates an instruction, and returns its first result if that has an id.
    fn translate(&mut self, inst: &Inst) -> Result<Option<TypedId>> {
        let ty = match inst.results.iter().next() {
            Some(result) => self.function.locals[result].ty,
            None => Ty::VOID,
        };
        // The ops that are named here look up their own operands, which may be globals.
        match inst.op {
            Op::Load | Op::Store | Op::Atomic(_) => self.memory_op(inst),
            Op::Inline(id) | Op::InlineMath(id) => self.inline_instruction(id, inst, ty),
            Op::Ray(op) => self.ray_op(op, inst),
            Op::RayValue(RaySource::Pipeline, value) => self.pipeline_ray_value(value).map(Some),
            Op::RayValue(source, value) => {
                Ok(Some(self.query_ray_value(source, value, inst.args[0])))
            }
            Op::Emit(op) => {
                self.primitive_op(op, inst)?;
                Ok(None)
            }
            _ => {
                let args = self.values(&inst.args);
                self.translate_with_values(inst, &args, ty)
            }
        }
    }

    /// Translates an op whose operands have the values `args`, and whose result has the type `ty`.
    fn translate_with_values(
        &mut self,
        inst: &Inst,
        args: &[TypedId],
        ty: Ty,
    ) -> Result<Option<TypedId>> {
        let resource = || self.handles[&inst.args[0]];
        let resources = &mut self.shared.resources;
        let b = &mut *self.b;

        let result = match inst.op {
            Op::Binary(op) => arithmetic::binary(b, op, args[0], args[1]),
            Op::Compare(op) => arithmetic::compare(b, op, args[0], args[1]),
            Op::Math(function) => math::apply(b, function, args, ty),
            Op::Select if ty == ADDRESS => addresses::select(b, args[0].id, args[1].id, args[2].id),
            Op::Select => b.op(Spirv::Select, ty, &ids_of(args)),
            Op::Convert => convert(b, args[0], ty.element()),
            Op::Bitcast => bitcast(b, args[0], ty),

            Op::Construct => b.construct(ty, &ids_of(args)),
            Op::Extract => extract(b, args[0], args[1], ty),
            Op::Insert => insert(b, args[0], args[1], args[2], ty),
            Op::Swizzle(positions) => swizzle(b, args[0], positions, ty),
            Op::Var(name) => local_variable(b, name, ty),

            Op::RawLoad => byte_buffers::load(b, resources, resource(), args[1], ty)?,
            Op::RawAtomic(op) => {
                let operation = AtomicOperation::new(op, &args[2..]);
                byte_buffers::atomic(b, resources, resource(), args[1], operation)?
            }
            Op::BufferLength => byte_buffers::length(b, resources, resource())?,
            Op::IncrementCounter => byte_buffers::step_counter(b, resources, resource(), 1)?,
            Op::DecrementCounter => byte_buffers::step_counter(b, resources, resource(), -1)?,
            Op::AddressAtomic(op) => {
                vulkan_intrinsics::atomic(b, args[0], AtomicOperation::new(op, &args[1..]))?
            }

            Op::Image(op, operands) => return self.image_op(op, operands, inst, args, ty),
            Op::ImageAtomic(op) => {
                let operation = AtomicOperation::new(op, &args[2..]);
                images::atomic(b, resources, resource(), args[1], operation)?
            }
            Op::IsFullyMapped => {
                b.writer.need_capability(Capability::SparseResidency);
                b.op(Spirv::ImageSparseTexelsResident, ty, &[args[0].id])
            }

            Op::Derivative(op) => {
                self.entry.modes.need_derivatives(b)?;
                waves::derivative(b, op, args[0])
            }
            Op::Wave(op) => waves::apply(b, self.entry, op, args, ty),
            Op::IsHelperLane => is_helper_lane(b),
            Op::Interpolate(at) => self.interpolate(inst.args[0], at, args.get(1).copied())?,
            Op::Vulkan(op) => return self.vulkan_intrinsic(op, args, ty),

            Op::HeapResource
            | Op::RawStore
            | Op::Print(_)
            | Op::Barrier(_)
            | Op::Discard
            | Op::Return
            | Op::Unreachable
            | Op::Exit(_)
            | Op::Repeat
            | Op::Fallthrough => {
                self.translate_without_result(inst, args, ty)?;
                return Ok(None);
            }
            Op::Import(_) => {
                return Err(b.unsupported("calling a function without a body in SPIR-V"));
            }

            Op::If(_)
            | Op::Loop(_)
            | Op::Switch(_)
            | Op::Scope
            | Op::Subroutine(_)
            | Op::DebugValue(_)
            | Op::Access
            | Op::Load
            | Op::Store
            | Op::Atomic(_)
            | Op::Emit(_)
            | Op::Ray(_)
            | Op::RayValue(..)
            | Op::InlineMath(_)
            | Op::Inline(_) => unreachable!("the callers translate {:?}", inst.op),
            Op::Call(_) | Op::NonUniform => unreachable!("the passes leave no {:?}", inst.op),
            Op::Direct3d(_) | Op::Hit(_) | Op::Node(_) | Op::Unset(_) => {
                unreachable!("only IR for DXIL has {:?}", inst.op)
            }
        };
        Ok(Some(result))
    }

    /// Translates an op that defines no id.
    fn translate_without_result(&mut self, inst: &Inst, args: &[TypedId], ty: Ty) -> Result<()> {
        match inst.op {
            Op::HeapResource => {
                let handle = Handle::in_heap(self.b, ty, args[0], inst.flags);
                self.handles.insert(inst.result(), handle);
            }
            Op::RawStore => {
                let buffer = self.handle(inst.args[0]);
                byte_buffers::store(self.b, &mut self.shared.resources, buffer, args[1], args[2])?;
            }
            Op::Print(format) => vulkan_intrinsics::print(self.b, format, args),
            Op::Barrier(barrier) => barriers::barrier(self.b, barrier),
            Op::Discard if self.b.spirv_options().demotes() => {
                self.b
                    .writer
                    .need_capability(Capability::DemoteToHelperInvocation);
                self.b
                    .writer
                    .emit_void(Spirv::DemoteToHelperInvocation, Vec::new());
            }
            Op::Discard => self.end_path(Spirv::Kill),
            Op::Unreachable => self.end_path(Spirv::Unreachable),
            Op::Return => self.write_return(args.first().map(|result| result.id)),
            Op::Exit(target) => self.write_exit(target, ids_of(args)),
            Op::Repeat => self.write_repeat(&ids_of(args)),
            Op::Fallthrough => self.write_fallthrough(ids_of(args)),
            other => unreachable!("{other:?} has a result"),
        }
        Ok(())
    }
}

fn ids_of(values: &[TypedId]) -> IdList {
    values.iter().map(|value| value.id).collect()
}

/// The passes leave an index that is not a constant only on a vector.
fn extract(b: &mut Builder, whole: TypedId, index: TypedId, ty: Ty) -> TypedId {
    match index.constant_bits {
        Some(index) => b.extract(whole, index as u32),
        None => b.op(Spirv::VectorExtractDynamic, ty, &[whole.id, index.id]),
    }
}

fn insert(b: &mut Builder, whole: TypedId, index: TypedId, part: TypedId, ty: Ty) -> TypedId {
    match index.constant_bits {
        Some(index) => b.insert(whole, index as u32, part.id),
        None => b.op(
            Spirv::VectorInsertDynamic,
            ty,
            &[whole.id, part.id, index.id],
        ),
    }
}

/// The extracts and the construct that this writes are merged into one shuffle.
fn swizzle(b: &mut Builder, vector: TypedId, positions: [u8; 4], ty: Ty) -> TypedId {
    let mut lanes = IdList::new();
    for &position in &positions[..ty.lanes().into()] {
        lanes.push(b.extract(vector, position.into()).id);
    }
    b.construct(ty, &lanes)
}

fn local_variable(b: &mut Builder, name: NameId, reference: Ty) -> TypedId {
    let referent = reference.referent().expect("a variable is a reference");
    let variable = b.variable(StorageClass::Function, referent, None);
    b.writer.name(variable, &b.cx.names[name]);
    if let Some(decorations) = b.cx.inline.on_locals.get(&name) {
        b.add_inline_decorations(variable, decorations);
    }
    TypedId::new(variable, reference)
}

/// Only a pixel shader has helper lanes. An exported function may be called from one.
fn is_helper_lane(b: &mut Builder) -> TypedId {
    if b.stage.is_some_and(|stage| stage != Stage::Pixel) {
        return b.scalar(Scalar::Bool, 0);
    }
    b.writer
        .need_capability(Capability::DemoteToHelperInvocation);
    b.op(Spirv::IsHelperInvocationEXT, Ty::BOOL, &[])
}
