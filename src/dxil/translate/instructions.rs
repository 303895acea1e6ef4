//! Translates each instruction that is neither a construct nor a terminator, mostly by handing it
//! to the file that knows its op.
//!
//! An elementwise op is repeated for each component, and an op that only rearranges components
//! makes no DXIL:
//!
//! ```text
//! %c: bool2 = lt %a, %b           %c.x = fcmp olt %a.x, %b.x
//!                                 %c.y = fcmp olt %a.y, %b.y
//! %d: bool2 = swizzle yx %c       (nothing)                       %d is [%c.y, %c.x]
//! ```

use smallvec::smallvec;

use super::intrinsics::packed::{self, PackMode};
use super::intrinsics::{
    barriers, helper_lanes, hit_objects, images, math, primitives, rays, waves,
};
use super::memory::{BufferAddress, atomics, buffers, handle_placeholder};
use super::{FunctionTranslator, ScalarizedOperand, calling_convention, composites, scalars};
use crate::base::{Code, Result};
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, fold};
use crate::dxil::llvm::{Predicate, Value};
use crate::dxil::ops;
use crate::ir::{Direct3d, Emit, ImportId, Inst, NameId, Op, SubroutineId, Wave};
use crate::types::Ty;

impl<'a> FunctionTranslator<'a, '_> {
    /// Translates an instruction that owns no blocks and is not a terminator, and defines its
    /// results.
    pub fn translate_instruction(&mut self, inst: &'a Inst) -> Result<()> {
        if let Some(result) = self.access_native_element(inst) {
            self.define(inst.results.iter(), &[result]);
            return Ok(());
        }

        // A part at a constant index shares the scalars of its composite.
        if inst.op == Op::Extract
            && let Some(position) = self.cx.constants.bits(inst.args[1])
        {
            let part = inst.results.at(0);
            let composite = inst.args[0];
            let ty = self.ty(composite);
            self.values
                .define_part(self.b, part, composite, ty, position as u32);
            return Ok(());
        }

        let lanes = match inst.op {
            // A variable gets its memory when it is first accessed.
            Op::Var(_) => return Ok(()),
            Op::DebugValue(name) => {
                self.log_debug_value(name, inst);
                return Ok(());
            }
            Op::Construct => self.native_values(&inst.args),
            Op::Load | Op::Store | Op::Atomic(_) => self.translate_access(inst)?,
            Op::Interpolate(point) => self.translate_interpolation(inst, point),
            Op::Import(import) => self.translate_import(import, inst),
            Op::Subroutine(id) => self.translate_subroutine_call(id, inst),
            Op::Unset(name) => self.translate_unset(name, inst),
            Op::Hit(op) => {
                let mut operands = self.operands(&inst.args);
                let result = self.result_type(inst);
                hit_objects::translate_hit_op(self.b, self.converter, op, &mut operands, result)
            }
            Op::Call(_) | Op::Access | Op::NonUniform => {
                unreachable!("the passes leave no {:?}", inst.op)
            }
            _ => {
                let operands = if takes_native_vectors(inst.op) {
                    self.native_operands(&inst.args)
                } else {
                    self.operands(&inst.args)
                };
                self.translate_operation(inst, &operands)
            }
        };
        self.define(inst.results.iter(), &lanes);
        Ok(())
    }

    /// Translates `inst` if it extracts or inserts an element of a native vector at a constant
    /// index. A position out of range is taken to be the last.
    fn access_native_element(&mut self, inst: &Inst) -> Option<Value> {
        if !self.b.has_native_vectors() || !matches!(inst.op, Op::Extract | Op::Insert) {
            return None;
        }
        let ty = self.ty(inst.args[0]);
        if !ty.is_vector() {
            return None;
        }
        let index = self.cx.constants.bits(inst.args[1])?;
        let position = index.min(u64::from(ty.lanes()) - 1) as u32;

        let operands = self.native_values(&inst.args);
        Some(match operands[..] {
            [vector, _, element] => self.b.insert_element(vector, element, position),
            _ => self.b.extract_element(operands[0], position),
        })
    }

    /// Returns the type of an instruction's first result, or `void` if it has none.
    fn result_type(&self, inst: &Inst) -> Ty {
        match inst.results.iter().next() {
            Some(result) => self.function.locals[result].ty,
            None => Ty::VOID,
        }
    }

    /// Translates a call of a function that another library defines.
    fn translate_import(&mut self, import: ImportId, inst: &Inst) -> Lanes {
        let inputs = self.native_values(&inst.args);
        let prototype = &self.import_prototypes[import];
        let callee = self.imports[import.index()];
        calling_convention::call_import(self.b, self.converter, prototype, callee, &inputs)
    }

    /// Translates a call of a `[noinline]` function.
    fn translate_subroutine_call(&mut self, id: SubroutineId, inst: &Inst) -> Lanes {
        let inputs = self.scalars(&inst.args);
        let prototype = &self.cx.subroutines[id].prototype;
        let callee = self.subroutines[id].expect("a subroutine that is called is declared");
        calling_convention::call_import(self.b, self.converter, prototype, callee, &inputs)
    }

    /// Translates the value of a variable that was never set. It is an error if live code uses it.
    fn translate_unset(&mut self, name: NameId, inst: &Inst) -> Lanes {
        let message = match self.cx.names[name].as_str() {
            "" => "this variable is read before it is set".into(),
            name => format!("`{name}` is read before it is set"),
        };
        let ty = self.result_type(inst);
        let scalar_type = register_type(ty.element());
        let placeholder = self
            .b
            .error_placeholder(scalar_type, Code::DxilUnsetValue, message);
        smallvec![placeholder; ty.lanes().into()]
    }

    /// Translates an op from the scalars of its operands, and returns the scalars of its results.
    fn translate_operation(&mut self, inst: &Inst, operands: &[ScalarizedOperand]) -> Lanes {
        let result = self.result_type(inst);
        let b = &mut *self.b;
        let types = &self.cx.types;
        // The one scalar of an operand that is a number or a resource handle.
        let scalar = |operand: usize| operands[operand].lanes[0];

        match inst.op {
            // Arithmetic and composites.
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Select
            | Op::Convert
            | Op::Bitcast
            | Op::Derivative(_)
            | Op::Direct3d(Direct3d::IsFinite | Direct3d::IsNormal) => (0..operands[0].lanes.len())
                .map(|lane| translate_component(b, inst.op, operands, result, lane))
                .collect(),
            Op::Swizzle(positions) => positions[..result.lanes().into()]
                .iter()
                .map(|&position| operands[0].lanes[usize::from(position)])
                .collect(),
            Op::Math(op) => math::translate_math(b, op, operands, result),
            Op::Extract => {
                let composite = &operands[0];
                let index = &operands[1].lanes;
                composites::extract_path(b, types, composite.ty, composite.lanes.clone(), index)
            }
            Op::Insert => self.translate_insert(operands, result),

            // Resources. The first operand is the handle. A raw op then has a byte offset, and an
            // image atomic has coordinates. Any values to write come last.
            Op::RawLoad => {
                let address = BufferAddress::raw(b, types, &operands[0], scalar(1), result);
                address.load(b)
            }
            Op::RawStore => {
                let value = &operands[2];
                let address = BufferAddress::raw(b, types, &operands[0], scalar(1), value.ty);
                address.store(b, &value.lanes);
                Lanes::new()
            }
            Op::RawAtomic(op) => {
                let address = BufferAddress::raw(b, types, &operands[0], scalar(1), result);
                smallvec![address.atomic(b, op, &operands[2..])]
            }
            Op::BufferLength => {
                let mip_level = None;
                let dimensions = images::get_dimensions(b, scalar(0), mip_level);
                b.extract_first_values(dimensions, 1)
            }
            Op::IncrementCounter => smallvec![buffers::update_counter(b, scalar(0), 1)],
            Op::DecrementCounter => smallvec![buffers::update_counter(b, scalar(0), -1)],
            Op::Image(op, present) => images::translate_image(b, op, present, types, operands),
            Op::ImageAtomic(op) => {
                let coordinates = b.undefs_to_zero(&operands[1].lanes);
                let old = atomics::resource_atomic(b, op, scalar(0), &coordinates, &operands[2..]);
                smallvec![old]
            }

            // A status is already the answer of `CheckAccessFullyMapped`, as an integer.
            Op::IsFullyMapped => smallvec![b.compare_imm(Predicate::Ne, scalar(0), 0)],
            Op::HeapResource => smallvec![self.heap_handle(inst, scalar(0), result)],

            // Waves, thread groups and stages.
            Op::Wave(op) => {
                if !matches!(op, Wave::GetLaneIndex | Wave::GetLaneCount) {
                    self.cfg.record_wave_op();
                }
                waves::translate_wave(b, op, operands)
            }
            Op::Barrier(barrier) => {
                barriers::barrier_by_mode(b, barrier);
                Lanes::new()
            }
            Op::Discard => {
                helper_lanes::discard(b);
                Lanes::new()
            }
            Op::IsHelperLane => smallvec![helper_lanes::is_helper_lane(b)],
            Op::Emit(op) => {
                self.translate_emit(op, inst, operands);
                Lanes::new()
            }
            Op::Ray(op) => rays::translate_ray_op(b, self.converter, op, operands),
            Op::RayValue(source, value) => rays::read_ray_value(b, source, value, operands),
            Op::Direct3d(op) => self.translate_direct3d_op(op, operands, result),
            Op::Node(op) => self.translate_node_op(op, operands, result),

            Op::Construct
            | Op::NonUniform
            | Op::Interpolate(_)
            | Op::Import(_)
            | Op::Subroutine(_)
            | Op::Hit(_)
            | Op::Call(_)
            | Op::DebugValue(_)
            | Op::Var(_)
            | Op::Unset(_)
            | Op::Access
            | Op::Load
            | Op::Store
            | Op::Atomic(_) => unreachable!("`translate_instruction` deals with {:?}", inst.op),
            Op::If(_)
            | Op::Loop(_)
            | Op::Switch(_)
            | Op::Scope
            | Op::Exit(_)
            | Op::Repeat
            | Op::Fallthrough
            | Op::Return
            | Op::Unreachable => unreachable!("`translate_block` deals with {:?}", inst.op),
            Op::Vulkan(_)
            | Op::AddressAtomic(_)
            | Op::Print(_)
            | Op::Inline(_)
            | Op::InlineMath(_) => {
                unreachable!("lowering makes these only for SPIR-V")
            }
        }
    }

    /// Translates an `Op::Insert`, whose operands are a composite, an index and the new part.
    fn translate_insert(&mut self, operands: &[ScalarizedOperand], composite_type: Ty) -> Lanes {
        let mut composite = operands[0].lanes.clone();
        if composite_type.is_vector() {
            composite = self.b.scalarize(composite);
        }
        let index = operands[1].lanes[0];
        let part = &operands[2].lanes;
        match self.b.module.as_const_bits(index) {
            Some(position) => {
                let range = self.values.part_range(composite_type, position as u32);
                composite[range].copy_from_slice(part);
            }
            // A run-time index picks a component of a vector, so the part is one scalar.
            None => composites::insert_at_variable_index(self.b, &mut composite, index, part[0]),
        }
        composite
    }

    /// Returns a handle to the resource of type `ty` at an index of a descriptor heap.
    fn heap_handle(&mut self, inst: &Inst, index: Value, ty: Ty) -> Value {
        let coherence = inst.flags.coherence();
        let resource = self
            .resources
            .index_in_heap(&self.cx.types, ty, coherence, inst.loc.span);
        let index = self.b.undef_to_zero(index);
        handle_placeholder(self.b, resource, index, inst.flags)
    }

    /// Translates an op with which a geometry, mesh or amplification shader makes its output.
    fn translate_emit(&mut self, op: Emit, inst: &Inst, operands: &[ScalarizedOperand]) {
        let b = &mut *self.b;
        match op {
            Emit::Vertex => primitives::emit_vertex(b, &operands[0]),
            Emit::EndStrip => primitives::end_strip(b, &operands[0]),
            Emit::MeshCounts => primitives::set_mesh_output_counts(b, operands),
            Emit::DispatchMesh => {
                // The operands are three counts of groups, and the payload. A groupshared payload
                // is passed where it is, and any other payload is copied.
                let payload = match self.unflattened.get(&inst.args[3]) {
                    Some(variable) => variable.base,
                    None => primitives::copy_payload_to_stack(b, self.converter, &operands[3]),
                };
                primitives::dispatch_mesh(b, &operands[..3], payload);
            }
            Emit::Append => unreachable!("the passes turn it into stores"),
        }
    }

    /// Translates an op that only Direct3D has.
    fn translate_direct3d_op(
        &mut self,
        op: Direct3d,
        operands: &[ScalarizedOperand],
        result: Ty,
    ) -> Lanes {
        let b = &mut *self.b;
        let scalar = |operand: usize| operands[operand].lanes[0];
        match op {
            Direct3d::Barrier => {
                barriers::barrier_by_flags(b, scalar(0), scalar(1));
                Lanes::new()
            }
            Direct3d::RenderTargetSamples => smallvec![images::render_target_sample_count(b)],
            Direct3d::RenderTargetSamplePosition => {
                images::render_target_sample_position(b, scalar(0))
            }
            Direct3d::LoadStatus => {
                let address = BufferAddress::of_load(b, &self.cx.types, &operands[0], scalar(1));
                smallvec![address.load_status(b)]
            }
            Direct3d::Dot2Add => smallvec![packed::dot2_add(b, operands)],
            Direct3d::Dot4Add => smallvec![packed::dot4_add(b, operands, result.element())],
            Direct3d::Pack => smallvec![packed::pack(b, PackMode::Truncate, operands)],
            Direct3d::PackClampUnsigned => {
                smallvec![packed::pack(b, PackMode::ClampUnsigned, operands)]
            }
            Direct3d::PackClampSigned => {
                smallvec![packed::pack(b, PackMode::ClampSigned, operands)]
            }
            Direct3d::Unpack => packed::unpack(b, scalar(0), result.element()),
            Direct3d::IsFinite | Direct3d::IsNormal => unreachable!("{op:?} is elementwise"),
        }
    }
}

/// Whether the translation of an op takes native vectors whole. Any other op gets their scalars.
fn takes_native_vectors(op: Op) -> bool {
    match op {
        Op::Math(function) => math::takes_native_vectors(function),
        Op::Binary(_)
        | Op::Compare(_)
        | Op::Select
        | Op::Convert
        | Op::Bitcast
        | Op::Derivative(_)
        | Op::Direct3d(Direct3d::IsFinite | Direct3d::IsNormal)
        | Op::Insert
        | Op::RawStore
        | Op::Wave(_) => true,
        _ => false,
    }
}

/// Returns the component at `lane` of the result of an elementwise op. A native vector counts as
/// one component.
fn translate_component(
    b: &mut Builder,
    op: Op,
    operands: &[ScalarizedOperand],
    result: Ty,
    lane: usize,
) -> Value {
    let component = |operand: usize| operands[operand].lanes[lane];
    let from = operands[0].ty.element();
    match op {
        Op::Binary(op) => scalars::binary(b, op, from, component(0), component(1)),
        Op::Compare(op) => b.compare(fold::predicate(op, from), component(0), component(1)),
        Op::Select => b.select(component(0), component(1), component(2)),
        Op::Convert => scalars::convert(b, component(0), from, result.element()),
        Op::Bitcast => scalars::bitcast(b, component(0), from, result.element()),
        Op::Direct3d(Direct3d::IsFinite) => {
            math::classify_float(b, ops::Op::IsFinite, component(0))
        }
        Op::Direct3d(Direct3d::IsNormal) => {
            math::classify_float(b, ops::Op::IsNormal, component(0))
        }
        Op::Derivative(op) => math::derivative(b, op, component(0)),
        _ => unreachable!("{op:?} is not translated component by component"),
    }
}
