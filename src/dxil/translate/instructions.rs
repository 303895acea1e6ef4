//! Hands each instruction that owns no blocks to the part of the translation that knows it.

use smallvec::smallvec;

use super::intrinsics::packed::{self, PackMode};
use super::intrinsics::{barriers, images, math, rays, waves};
use super::memory::buffers::{self, BufferAddress};
use super::memory::handle_placeholder;
use super::memory::unflattened::UnflattenedPointer;
use super::{FunctionTranslator, ScalarizedOperand, calling_convention, op_arguments, scalars};
use crate::base::{Code, Result};
use crate::dxil::abi::{VectorLayout, register_type};
use crate::dxil::builder::{Lanes, fold};
use crate::dxil::llvm::Predicate;
use crate::dxil::llvm::types::{AddressSpace, I32, VOID};
use crate::dxil::ops;
use crate::ir::{self, Direct3d, Emit, Flags, Inst, Op};
use crate::target::Majorness;
use crate::types::Ty;

impl<'a> FunctionTranslator<'a, '_> {
    /// Translates an instruction that owns no blocks and is not a terminator.
    pub(super) fn translate_instruction(&mut self, inst: &'a Inst) -> Result<()> {
        let result = inst
            .results
            .iter()
            .next()
            .map_or(Ty::VOID, |result| self.function.locals[result].ty);
        let lanes = match (inst.op, inst.op.place_start()) {
            (Op::Var(_), _) => return Ok(()),
            (Op::DebugValue(name), _) => {
                self.log_debug_value(name, inst);
                return Ok(());
            }
            (Op::Emit(op), _) => {
                self.emit(op, inst);
                return Ok(());
            }
            (Op::Import(id), _) => {
                let inputs = self.scalars(&inst.args);
                calling_convention::call_import(
                    self.b,
                    self.converter,
                    &self.import_prototypes[id],
                    self.imports[id.index()],
                    &inputs,
                )
            }
            (Op::Extract, _) if self.cx.constants.bits(inst.args[1]).is_some() => {
                let (ty, position) = (
                    self.ty(inst.args[0]),
                    self.cx.constants.bits(inst.args[1]).unwrap_or(0) as u32,
                );
                self.values
                    .define_part(self.b, inst.results.at(0), inst.args[0], ty, position);
                return Ok(());
            }
            (Op::Construct, _) => self.scalars(&inst.args),
            (Op::Unset(name), _) => {
                let message = match self.cx.names[name].as_str() {
                    "" => "this variable is read before it is set".into(),
                    name => format!("`{name}` is read before it is set"),
                };
                let ty = register_type(result.element());
                smallvec![self.b.error_placeholder(ty, Code::DxilUnsetValue, message); result.lanes().into()]
            }
            (Op::Call(_) | Op::Access | Op::NonUniform, _) => {
                unreachable!("the passes leave no {:?}", inst.op)
            }
            (Op::Interpolate(point), _) => self.translate_interpolation(inst, point),
            (_, Some(start)) => self.translate_access(inst, start)?,
            _ => {
                let operands = self.operands(&inst.args);
                self.operate(inst, &operands, result)
            }
        };
        self.define(inst.results.iter(), &lanes);
        Ok(())
    }

    fn emit(&mut self, op: Emit, inst: &Inst) {
        let (operands, b) = (self.operands(&inst.args), &mut *self.b);
        match op {
            Emit::Vertex | Emit::EndStrip => {
                let stream = b
                    .module
                    .const_i8(b.module.as_const_bits(operands[0].lanes[0]).unwrap_or(0) as u8);
                b.call_op(
                    if op == Emit::Vertex {
                        ops::Op::EmitStream
                    } else {
                        ops::Op::CutStream
                    },
                    VOID,
                    VOID,
                    &[stream],
                );
            }
            Emit::MeshCounts => {
                let counts = op_arguments(b, &operands);
                b.call_op(ops::Op::SetMeshOutputCounts, VOID, VOID, &counts);
            }
            Emit::DispatchMesh => {
                let payload = self
                    .unflattened
                    .get(&inst.args[3])
                    .cloned()
                    .unwrap_or_else(|| {
                        let form = VectorLayout::ScalarArrays(AddressSpace::Private);
                        let memory = UnflattenedPointer::allocate(
                            b,
                            self.converter,
                            operands[3].ty,
                            Majorness::default(),
                            form,
                        );
                        memory.store(b, &operands[3].lanes);
                        memory
                    });
                rays::call_with_struct(
                    b,
                    ops::Op::DispatchMesh,
                    VOID,
                    &operands[..3],
                    payload.base,
                );
            }
            Emit::Append => unreachable!("the passes turn it into stores"),
        }
    }

    /// An op that has no place.
    fn operate(&mut self, inst: &Inst, operands: &[ScalarizedOperand], result: Ty) -> Lanes {
        let (b, types) = (&mut *self.b, &self.cx.types);
        let (lane, from) = (
            |operand: usize, lane: usize| operands[operand].lanes[lane],
            || operands[0].ty.element(),
        );
        let lanes = || 0..usize::from(result.lanes());
        match inst.op {
            Op::Binary(op) => lanes()
                .map(|i| scalars::binary(b, op, from(), lane(0, i), lane(1, i)))
                .collect(),
            Op::Compare(op) => lanes()
                .map(|i| b.compare(fold::predicate(op, from()), lane(0, i), lane(1, i)))
                .collect(),
            Op::Math(op) => math::translate_math(b, op, operands, result),
            Op::Select => lanes()
                .map(|i| b.select(lane(0, i), lane(1, i), lane(2, i)))
                .collect(),
            Op::Convert => lanes()
                .map(|i| scalars::convert(b, lane(0, i), from(), result.element()))
                .collect(),
            Op::Bitcast => lanes()
                .map(|i| scalars::bitcast(b, lane(0, i), from(), result.element()))
                .collect(),
            Op::Swizzle(positions) => lanes().map(|i| lane(0, positions[i].into())).collect(),
            Op::Extract => scalars::extract_path(
                b,
                types,
                operands[0].ty,
                operands[0].lanes.clone(),
                &operands[1].lanes,
            ),
            Op::Insert => {
                let (mut composite, part) = (operands[0].lanes.clone(), &operands[2].lanes);
                match b.module.as_const_bits(lane(1, 0)) {
                    Some(position) => composite[self.values.part_range(result, position as u32)]
                        .copy_from_slice(part),
                    None => (0..).zip(&mut composite).for_each(|(position, old)| {
                        let here = b.compare_imm(Predicate::Eq, lane(1, 0), position);
                        *old = b.select(here, part[0], *old);
                    }),
                }
                composite
            }
            Op::RawLoad => {
                BufferAddress::raw(b, types, &operands[0], lane(1, 0), result).load(b, &[])
            }
            Op::RawStore => {
                BufferAddress::raw(b, types, &operands[0], lane(1, 0), operands[2].ty)
                    .store(b, &operands[2].lanes);
                Lanes::new()
            }
            Op::RawAtomic(op) => {
                smallvec![
                    BufferAddress::raw(b, types, &operands[0], lane(1, 0), result).atomic(
                        b,
                        op,
                        &operands[2..]
                    )
                ]
            }
            Op::BufferLength => {
                let sizes = images::get_dimensions(b, lane(0, 0), None);
                b.extract_first_values(sizes, 1)
            }
            Op::IncrementCounter => smallvec![buffers::update_counter(b, lane(0, 0), 1)],
            Op::DecrementCounter => smallvec![buffers::update_counter(b, lane(0, 0), -1)],
            Op::Image(op, has) => images::translate_image(b, op, has, types, operands),
            Op::ImageAtomic(op) => {
                let coordinates: Lanes = operands[1]
                    .lanes
                    .iter()
                    .map(|&lane| b.undef_to_zero(lane))
                    .collect();
                smallvec![buffers::resource_atomic(
                    b,
                    op,
                    lane(0, 0),
                    &coordinates,
                    &operands[2..]
                )]
            }
            Op::IsFullyMapped => smallvec![b.compare_imm(Predicate::Ne, lane(0, 0), 0)],
            Op::HeapResource => {
                let resource = self.resources.index_in_heap(
                    types,
                    result,
                    inst.flags.contains(Flags::COHERENT),
                    inst.loc.span,
                );
                let index = b.undef_to_zero(lane(0, 0));
                smallvec![handle_placeholder(b, resource, index, inst.flags)]
            }
            Op::Derivative(op) => lanes()
                .map(|i| math::derivative(b, op, lane(0, i)))
                .collect(),
            Op::Wave(op) => {
                self.flow.waves += usize::from(!matches!(
                    op,
                    ir::Wave::GetLaneIndex | ir::Wave::GetLaneCount
                ));
                waves::translate_wave(b, op, operands)
            }
            Op::Barrier(barrier) => {
                barriers::barrier_by_mode(b, barrier);
                Lanes::new()
            }
            Op::Direct3d(Direct3d::Barrier) => {
                barriers::barrier_by_flags(b, lane(0, 0), lane(1, 0));
                Lanes::new()
            }
            Op::Discard => {
                waves::discard(b);
                Lanes::new()
            }
            Op::IsHelperLane => smallvec![waves::is_helper_lane(b)],
            Op::Ray(op) => rays::translate_ray_op(b, self.converter, op, operands),
            Op::RayValue(source, value) => rays::read_ray_value(b, source, value, operands),
            Op::Construct
            | Op::NonUniform
            | Op::Interpolate(_)
            | Op::Emit(_)
            | Op::Import(_)
            | Op::DebugValue(_)
            | Op::Var(_)
            | Op::Unset(_)
            | Op::Access
            | Op::Load
            | Op::Store
            | Op::Atomic(_) => {
                unreachable!("`instruction` deals with {:?}", inst.op)
            }
            Op::Direct3d(Direct3d::RenderTargetSamples) => {
                smallvec![b.call_op(ops::Op::RenderTargetGetSampleCount, VOID, I32, &[])]
            }
            Op::Direct3d(Direct3d::RenderTargetSamplePosition) => {
                let sample = b.undef_to_zero(lane(0, 0));
                images::sample_position(b, ops::Op::RenderTargetGetSamplePosition, &[sample])
            }
            Op::Direct3d(Direct3d::LoadStatus) => {
                smallvec![BufferAddress::status_at(b, types, &operands[0], lane(1, 0))]
            }
            Op::Direct3d(Direct3d::Dot2Add) => {
                smallvec![packed::dot_add(b, ops::Op::Dot2AddHalf, operands)]
            }
            Op::Direct3d(Direct3d::Dot4Add) => {
                let op = if result.element().is_signed() {
                    ops::Op::Dot4AddI8Packed
                } else {
                    ops::Op::Dot4AddU8Packed
                };
                smallvec![packed::dot_add(b, op, operands)]
            }
            Op::Direct3d(Direct3d::Pack) => {
                smallvec![packed::pack(b, PackMode::Truncate, operands)]
            }
            Op::Direct3d(Direct3d::PackClampUnsigned) => {
                smallvec![packed::pack(b, PackMode::ClampUnsigned, operands)]
            }
            Op::Direct3d(Direct3d::PackClampSigned) => {
                smallvec![packed::pack(b, PackMode::ClampSigned, operands)]
            }
            Op::Direct3d(Direct3d::Unpack) => packed::unpack(b, lane(0, 0), result.element()),
            Op::Vulkan(_) | Op::AddressAtomic(_) | Op::Print(_) | Op::Inline(_) => {
                unreachable!("lowering makes these only for SPIR-V")
            }
            Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                unreachable!("not a plain op")
            }
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable => {
                unreachable!("a terminator")
            }
        }
    }
}
