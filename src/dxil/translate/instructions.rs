//! Hands each instruction that owns no blocks to the part of the translation that knows it.

use smallvec::smallvec;

use super::buffers::{self, Place};
use super::exposed::Exposed;
use super::packed::{self, Narrowing};
use super::{Operand, Walk, arguments, images, linkage, math, places, rays, scalars, waves};
use crate::base::Code;
use crate::base::Result;
use crate::dxil::builder::Lanes;
use crate::dxil::llvm::types::{I32, VOID};
use crate::dxil::llvm::{AddressSpace, Predicate};
use crate::dxil::mirror::Form;
use crate::dxil::{barriers, fold, ops};
use crate::ir::{self, Direct3d, Emit, Flags, Inst, Op};
use crate::target::Majorness;
use crate::types::Ty;

impl<'a> Walk<'a, '_> {
    pub(super) fn instruction(&mut self, inst: &'a Inst) -> Result<()> {
        let result = inst
            .results
            .iter()
            .next()
            .map_or(Ty::VOID, |result| self.function.locals[result].ty);
        let lanes = match (inst.op, inst.op.place_start()) {
            (Op::Var(_), _) => return Ok(()),
            (Op::DebugValue(name), _) => {
                self.show(name, inst);
                return Ok(());
            }
            (Op::Emit(op), _) => {
                self.emit(op, inst);
                return Ok(());
            }
            (Op::Import(id), _) => {
                let inputs = self.scalars(&inst.args);
                linkage::call(
                    self.b,
                    self.mirror,
                    &self.prototypes[id],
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
                let ty = super::scalars::register_type(result.element());
                smallvec![self.b.refused(ty, Code::DxilUnsetValue, message); result.lanes().into()]
            }
            (Op::Call(_) | Op::Access | Op::NonUniform, _) => {
                unreachable!("the passes leave no {:?}", inst.op)
            }
            (Op::Interpolate(point), _) => self.interpolate(inst, point),
            (_, Some(start)) => self.access(inst, start)?,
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
                    .byte(b.module.bits(operands[0].lanes[0]).unwrap_or(0) as u8);
                b.call(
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
                let counts = arguments(b, &operands);
                b.call(ops::Op::SetMeshOutputCounts, VOID, VOID, &counts);
            }
            Emit::DispatchMesh => {
                let payload = self.exposed.get(&inst.args[3]).cloned().unwrap_or_else(|| {
                    let form = Form::Arrays(AddressSpace::Private);
                    let memory = Exposed::allocate(
                        b,
                        self.mirror,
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
                    payload.root,
                );
            }
            Emit::Append => unreachable!("the passes turn it into stores"),
        }
    }

    /// An op that has no place.
    fn operate(&mut self, inst: &Inst, operands: &[Operand], result: Ty) -> Lanes {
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
            Op::Math(op) => math::math(b, op, operands, result),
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
            Op::Extract => scalars::follow(
                b,
                types,
                operands[0].ty,
                operands[0].lanes.clone(),
                &operands[1].lanes,
            ),
            Op::Insert => {
                let (mut composite, part) = (operands[0].lanes.clone(), &operands[2].lanes);
                match b.module.bits(lane(1, 0)) {
                    Some(position) => {
                        composite[self.values.part(result, position as u32)].copy_from_slice(part)
                    }
                    None => (0..).zip(&mut composite).for_each(|(position, old)| {
                        let here = b.compare_with(Predicate::Eq, lane(1, 0), position);
                        *old = b.select(here, part[0], *old);
                    }),
                }
                composite
            }
            Op::RawLoad => Place::raw(b, types, &operands[0], lane(1, 0), result).load(b, &[]),
            Op::RawStore => {
                Place::raw(b, types, &operands[0], lane(1, 0), operands[2].ty)
                    .store(b, &operands[2].lanes);
                Lanes::new()
            }
            Op::RawAtomic(op) => {
                smallvec![
                    Place::raw(b, types, &operands[0], lane(1, 0), result).atomic(
                        b,
                        op,
                        &operands[2..]
                    )
                ]
            }
            Op::BufferLength => {
                let sizes = images::dimensions(b, lane(0, 0), None);
                b.extract_first(sizes, 1)
            }
            Op::IncrementCounter => smallvec![buffers::step_counter(b, lane(0, 0), 1)],
            Op::DecrementCounter => smallvec![buffers::step_counter(b, lane(0, 0), -1)],
            Op::Image(op, has) => images::image(b, op, has, types, operands),
            Op::ImageAtomic(op) => {
                let coordinates: Lanes = operands[1]
                    .lanes
                    .iter()
                    .map(|&lane| b.defined(lane))
                    .collect();
                smallvec![buffers::atomic(
                    b,
                    op,
                    lane(0, 0),
                    &coordinates,
                    &operands[2..]
                )]
            }
            Op::IsFullyMapped => smallvec![b.compare_with(Predicate::Ne, lane(0, 0), 0)],
            Op::HeapResource => {
                let resource = self.resources.in_heap(
                    types,
                    result,
                    inst.flags.contains(Flags::COHERENT),
                    inst.loc.span,
                );
                let index = b.defined(lane(0, 0));
                smallvec![places::handle(b, resource, index, inst.flags)]
            }
            Op::Derivative(op) => lanes()
                .map(|i| math::derivative(b, op, lane(0, i)))
                .collect(),
            Op::Wave(op) => {
                self.flow.waves += usize::from(!matches!(
                    op,
                    ir::Wave::GetLaneIndex | ir::Wave::GetLaneCount
                ));
                waves::wave(b, op, operands)
            }
            Op::Barrier(barrier) => {
                barriers::by_mode(b, barrier);
                Lanes::new()
            }
            Op::Direct3d(Direct3d::Barrier) => {
                barriers::by_flags(b, lane(0, 0), lane(1, 0));
                Lanes::new()
            }
            Op::Discard => {
                waves::discard(b);
                Lanes::new()
            }
            Op::IsHelperLane => smallvec![waves::is_helper_lane(b)],
            Op::Ray(op) => rays::ray(b, self.mirror, op, operands),
            Op::RayValue(source, value) => rays::value(b, source, value, operands),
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
                smallvec![b.call(ops::Op::RenderTargetGetSampleCount, VOID, I32, &[])]
            }
            Op::Direct3d(Direct3d::RenderTargetSamplePosition) => {
                let sample = b.defined(lane(0, 0));
                images::sample_position(b, ops::Op::RenderTargetGetSamplePosition, &[sample])
            }
            Op::Direct3d(Direct3d::LoadStatus) => {
                smallvec![Place::status_at(b, types, &operands[0], lane(1, 0))]
            }
            Op::Direct3d(Direct3d::Dot2Add) => {
                smallvec![packed::dot(b, ops::Op::Dot2AddHalf, operands)]
            }
            Op::Direct3d(Direct3d::Dot4Add) => {
                let op = if result.element().is_signed() {
                    ops::Op::Dot4AddI8Packed
                } else {
                    ops::Op::Dot4AddU8Packed
                };
                smallvec![packed::dot(b, op, operands)]
            }
            Op::Direct3d(Direct3d::Pack) => {
                smallvec![packed::pack(b, Narrowing::Truncate, operands)]
            }
            Op::Direct3d(Direct3d::PackClampUnsigned) => {
                smallvec![packed::pack(b, Narrowing::ClampUnsigned, operands)]
            }
            Op::Direct3d(Direct3d::PackClampSigned) => {
                smallvec![packed::pack(b, Narrowing::ClampSigned, operands)]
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
