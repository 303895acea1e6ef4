//! Declares the variables of an entry point's inputs and outputs, and loads and stores them.
//!
//! A *varying* is the IR's global for one input or output. It lives in a variable of its own, or in
//! a part of one of Vulkan's built-in variables.
//!
//! An output is always declared. An input is declared when the code first reads it, with the few
//! exceptions that [`InputUsage::must_declare`] names.

use std::rc::Rc;

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};
use rustc_hash::FxHashMap;

use super::assignment::{BuiltInSlice, VaryingAssignment, VaryingStorage, mesh_index_arrays};
use super::builtin_access::BuiltInAccess;
use super::builtins::BuiltInVariable;
use super::decorations;
use super::locations::Location;
use super::stage_varying::{PRE_RASTERIZER_STAGES, StageVarying};
use super::usage::InputUsage;
use crate::base::{Arena, Result};
use crate::ir::{EntryPoint, Function, GlobalId};
use crate::spirv::interface::globals::describe_variable;
use crate::spirv::module::{IdList, Operand};
use crate::spirv::types::shapes::{indexed_type, is_scalar_or_vector};
use crate::spirv::types::{AccessChain, Builder, MemoryForm, TypedId};
use crate::target::Stage;
use crate::types::{Scalar, Ty};

/// The length of the array that an input becomes if `GetAttributeAtVertex` reads it.
const VERTICES_PER_PRIMITIVE: u32 = 3;

/// The inputs and the outputs of one entry point.
///
/// The default value is for an exported function. That has no varyings, but it can read built-in
/// inputs such as the lane's index.
#[derive(Default)]
pub struct Varyings {
    assignment: VaryingAssignment,
    usage: InputUsage,
    /// The variable of each varying that has been declared. Varyings may share a built-in one.
    variables: FxHashMap<GlobalId, Word>,
    /// The built-in variables that have been declared, for a varying or for an intrinsic.
    builtins: FxHashMap<(BuiltIn, StorageClass), Word>,
    /// The same variables and those of inline SPIR-V, by the built-in's number, the class and the
    /// type. An entry point may list a built-in only once, however many names the source has for
    /// it.
    shared_builtins: FxHashMap<(Word, StorageClass, Word), Word>,
}

impl Varyings {
    /// Assigns the entry point's varyings, and declares those that do not wait for a use.
    pub fn new(
        b: &mut Builder,
        entry: &EntryPoint,
        functions: &Arena<Function>,
    ) -> Result<Varyings> {
        let mut varyings = Varyings {
            assignment: VaryingAssignment::new(b, entry)?,
            usage: InputUsage::scan(b.cx, entry, functions),
            ..Varyings::default()
        };

        for &input in &entry.inputs {
            if b.spirv_options().preserve_interface || varyings.usage.must_declare(b.cx, input) {
                varyings.keep(b, input);
            }
        }
        for &output in &entry.outputs {
            varyings.keep(b, output);
        }
        for indices in mesh_index_arrays(b.cx, entry) {
            if let VaryingStorage::BuiltIn(slice) = varyings.assignment.storage(indices) {
                let variable = varyings.builtin_variable(b, slice.variable, slice.class);
                varyings.variables.insert(indices, variable);
                b.writer.keep(variable);
            }
        }
        Ok(varyings)
    }

    /// Declares a varying's variable, and keeps it in the module even if it stays unused.
    fn keep(&mut self, b: &mut Builder, id: GlobalId) {
        if !matches!(self.assignment.storage(id), VaryingStorage::Absent) {
            let variable = self.variable(b, id);
            b.writer.keep(variable);
        }
    }

    /// The variable that a varying lives in. It is declared on first use.
    fn variable(&mut self, b: &mut Builder, id: GlobalId) -> Word {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }

        // An error in the variable points at the varying's declaration and not at this use.
        let varying = StageVarying::new(b.cx, id);
        let use_span = std::mem::replace(&mut b.writer.span, varying.global.span);

        let first_new_id = b.writer.next_id();
        let storage = self.assignment.storage(id);
        let variable = match storage {
            VaryingStorage::Own(location) => self.declare_own_variable(b, varying, location),
            VaryingStorage::BuiltIn(slice) => self.builtin_variable(b, slice.variable, slice.class),
            VaryingStorage::Absent => unreachable!("an absent input is never given a variable"),
        };
        // A built-in variable that existed already is not decorated a second time.
        if variable >= first_new_id {
            decorations::decorate(b, variable, varying, storage);
        }

        b.writer.span = use_span;
        self.variables.insert(id, variable);
        variable
    }

    fn declare_own_variable(
        &self,
        b: &mut Builder,
        source: StageVarying,
        location: Option<Location>,
    ) -> Word {
        let ty = source.global.ty;
        let is_per_vertex = self.usage.is_read_at_vertex(source.id);
        let mut type_id = memory_form(b, ty).type_id(b, ty);
        if is_per_vertex {
            type_id = b.array_type(type_id, Some(VERTICES_PER_PRIMITIVE));
        }

        let variable = b.writer.variable(source.class, type_id, None);
        let direction = if source.class == StorageClass::Input {
            "in"
        } else {
            "out"
        };
        b.writer
            .name(variable, format!("{direction}.var.{}", source.semantic()));

        if let Some(Location { number, component }) = location {
            b.writer
                .decorate_with(variable, Decoration::Location, number);
            if component > 0 {
                b.writer
                    .decorate_with(variable, Decoration::Component, component);
            }
        }
        if let Some(index) = source.varying.blend_index {
            b.writer.decorate_with(variable, Decoration::Index, index);
        }
        b.relax_precision(variable, ty);
        if is_per_vertex {
            b.writer.need_capability(Capability::FragmentBarycentricKHR);
            b.writer.decorate(variable, Decoration::PerVertexKHR);
        }
        if b.cx.types.innermost(ty).element().bits() == 16 {
            b.writer.need_capability(Capability::StorageInputOutput16);
        }
        variable
    }

    /// A built-in variable. It is declared on first use, with room for the varyings that live in
    /// it.
    fn builtin_variable(
        &mut self,
        b: &mut Builder,
        wanted: BuiltInVariable,
        class: StorageClass,
    ) -> Word {
        if let Some(&known) = self.builtins.get(&(wanted.builtin, class)) {
            return known;
        }
        if let Some(capability) = wanted.capability {
            b.writer.need_capability(capability);
        }

        let size = self.assignment.builtin_size(wanted.builtin, class);
        let mut type_id = b.type_id(wanted.ty);
        if let Some(min_length) = wanted.min_length {
            type_id = b.array_type(type_id, Some(min_length.max(size.scalars)));
        }
        if let Some(outer_length) = size.outer_length {
            type_id = b.array_type(type_id, Some(outer_length));
        }

        let variable = self.shared_builtin(b, wanted.builtin as Word, class, type_id);
        self.builtins.insert((wanted.builtin, class), variable);
        variable
    }

    fn shared_builtin(
        &mut self,
        b: &mut Builder,
        builtin: Word,
        class: StorageClass,
        type_id: Word,
    ) -> Word {
        let known = self.shared_builtins.entry((builtin, class, type_id));
        *known.or_insert_with(|| {
            let variable = b.writer.variable(class, type_id, None);
            b.writer
                .decorate_with(variable, Decoration::BuiltIn, builtin);
            variable
        })
    }

    /// An access chain to a global that `[[vk::ext_builtin_input]]` or `[[vk::ext_builtin_output]]`
    /// makes the built-in variable with this number.
    pub fn inline_builtin_chain(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        builtin: Word,
        class: StorageClass,
    ) -> AccessChain {
        let ty = b.cx.globals[id].ty;
        let type_id = b.type_id(ty);
        let variable = self.shared_builtin(b, builtin, class, type_id);
        if self.variables.insert(id, variable).is_none() {
            describe_variable(b, variable, id, class);
            b.relax_precision(variable, ty);
            if let Some(known) = BuiltIn::from_u32(builtin) {
                b.enable_operand(Operand::BuiltIn(known));
            }
        }
        AccessChain::new(class, variable, ty)
    }

    /// An access chain to a built-in variable. If the variable is an array, the caller must add the
    /// index of an element.
    pub fn builtin_chain(
        &mut self,
        b: &mut Builder,
        wanted: BuiltInVariable,
        class: StorageClass,
    ) -> AccessChain {
        let variable = self.builtin_variable(b, wanted, class);
        let mut chain = AccessChain::new(class, variable, wanted.ty);
        if b.stage.is_some_and(|stage| wanted.is_volatile(stage)) {
            chain.make_volatile(b);
        }
        chain
    }

    /// Loads a built-in input that an intrinsic needs and that no varying stands for.
    pub fn load_builtin(&mut self, b: &mut Builder, wanted: BuiltInVariable) -> TypedId {
        // Vulkan wants `Flat` on a pixel shader's integer inputs, even the built-in ones.
        if b.stage == Some(Stage::Pixel) {
            let variable = self.builtin_variable(b, wanted, StorageClass::Input);
            b.writer.decorate(variable, Decoration::Flat);
        }
        self.builtin_chain(b, wanted, StorageClass::Input).load(b)
    }

    /// Whether a varying has a variable of its own, and so has a [`Varyings::access_chain`].
    pub fn has_own_variable(&self, id: GlobalId) -> bool {
        matches!(self.assignment.storage(id), VaryingStorage::Own(_))
    }

    /// The part at `path` of a varying that has a variable of its own.
    ///
    /// `vertex` is the argument of `GetAttributeAtVertex`. Without one, an input that is read in
    /// that way elsewhere gives the value of the provoking vertex.
    pub fn access_chain(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        vertex: Option<TypedId>,
        path: &[TypedId],
    ) -> AccessChain {
        let StageVarying { global, class, .. } = StageVarying::new(b.cx, id);
        let mut chain = AccessChain::new(class, self.variable(b, id), global.ty);
        if self.usage.is_read_at_vertex(id) {
            let provoking_vertex = b.typed_uint(0);
            chain = chain.with_outer_index(b.chain_index(vertex.unwrap_or(provoking_vertex)));
        }
        chain.with_form(memory_form(b, global.ty)).follow(b, path)
    }

    /// The part at `path` of a varying that lives in a built-in variable. If the varying has an
    /// outer array over vertices or primitives, the path must pick one.
    fn builtin_access(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        slice: BuiltInSlice,
        mut path: &[TypedId],
    ) -> BuiltInAccess {
        // This gives the variable the varying's decorations, if it is not declared yet.
        self.variable(b, id);

        let mut chain = self.builtin_chain(b, slice.variable, slice.class);
        let mut ty = b.cx.globals[id].ty;
        if slice.is_arrayed {
            chain = chain.with_outer_index(b.chain_index(path[0]));
            ty = b.cx.types.part(ty, 0);
            path = &path[1..];
        }
        BuiltInAccess::new(b, slice.variable, chain, slice.start, ty, path)
    }

    /// Loads the part at `path` of a varying.
    pub fn load(&mut self, b: &mut Builder, id: GlobalId, path: &[TypedId]) -> TypedId {
        let types = &b.cx.types;
        let ty = b.cx.globals[id].ty;
        match self.assignment.storage(id) {
            VaryingStorage::Own(_) => self.access_chain(b, id, None, path).load(b),
            VaryingStorage::Absent => {
                let part = indexed_type(types, ty, path.len());
                b.construct_from_scalars(part, &mut |b, element| b.scalar(element, 0).id)
            }
            // All the vertices at once are loaded one by one.
            VaryingStorage::BuiltIn(slice) if slice.is_arrayed && path.is_empty() => {
                let mut vertices = IdList::new();
                for vertex in 0..types.part_count(ty).unwrap_or(0) {
                    let index = b.typed_uint(vertex);
                    vertices.push(self.load(b, id, &[index]).id);
                }
                b.construct(ty, &vertices)
            }
            VaryingStorage::BuiltIn(slice) => {
                let access = self.builtin_access(b, id, slice, path);
                access.load(b, |b, value| {
                    self.adjust_to_direct3d(b, slice.variable.builtin, value)
                })
            }
        }
    }

    /// Stores to the part at `path` of an output.
    pub fn store(&mut self, b: &mut Builder, id: GlobalId, path: &[TypedId], value: TypedId) {
        match self.assignment.storage(id) {
            VaryingStorage::BuiltIn(slice) if slice.is_arrayed && path.is_empty() => {
                for vertex in 0..b.cx.types.part_count(value.ty).unwrap_or(0) {
                    let index = b.typed_uint(vertex);
                    let part = b.extract(value, vertex);
                    self.store(b, id, &[index], part);
                }
            }
            VaryingStorage::BuiltIn(slice) => {
                let negates_y = b.spirv_options().invert_y
                    && slice.variable.builtin == BuiltIn::Position
                    && b.stage
                        .is_some_and(|stage| PRE_RASTERIZER_STAGES.has(stage));
                self.builtin_access(b, id, slice, path)
                    .store(b, value, negates_y);
            }
            // Only an input can be absent, so the output has a variable of its own.
            _ => self.access_chain(b, id, None, path).store(b, value),
        }
    }

    /// Turns Vulkan's value of a built-in input into Direct3D's, where a flag asks for that.
    fn adjust_to_direct3d(&mut self, b: &mut Builder, builtin: BuiltIn, value: TypedId) -> TypedId {
        let options = b.spirv_options();
        let base = match builtin {
            BuiltIn::FragCoord if options.reciprocal_position_w => {
                return with_reciprocal_w(b, value);
            }
            // Vulkan counts these from the base that the draw call gives, and Direct3D from zero.
            BuiltIn::VertexIndex if options.subtract_base_vertex => BuiltInVariable::BASE_VERTEX,
            BuiltIn::InstanceIndex if options.subtract_base_instance => {
                BuiltInVariable::BASE_INSTANCE
            }
            _ => return value,
        };
        let base = self.load_builtin(b, base);
        b.op(Op::ISub, value.ty, &[value.id, base.id])
    }
}

/// Vulkan's `FragCoord` has 1/w where Direct3D's `SV_Position` has w.
fn with_reciprocal_w(b: &mut Builder, position: TypedId) -> TypedId {
    const W_LANE: u32 = 3;
    let one = b.splat(Ty::FLOAT, 1);
    let w = b.extract(position, W_LANE);
    let reciprocal = b.op(Op::FDiv, w.ty, &[one, w.id]);
    b.insert(position, W_LANE, reciprocal.id)
}

/// How a varying's own variable holds its value. It has no layout, but it holds `bool` as `uint`.
fn memory_form(b: &mut Builder, ty: Ty) -> MemoryForm {
    let types = &b.cx.types;
    let scalar = types.innermost(ty).element();
    if scalar != Scalar::Bool || is_scalar_or_vector(ty) {
        return MemoryForm::of_external(scalar);
    }

    let element_type = types.part(ty, 0);
    let element = memory_form(b, element_type);
    let element_id = element.type_id(b, element_type);
    MemoryForm::Array {
        type_id: b.array_type(element_id, types.part_count(ty)),
        element: Rc::new(element),
    }
}
