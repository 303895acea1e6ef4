//! The variables outside functions, other than inputs and outputs. Each is declared when it is first used.

use indexmap::IndexMap;
use rspirv::spirv::{Capability, Decoration, ImageFormat, Op, Scope, StorageClass, Word};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bindings::{self, Source};
use super::builder::{Builder, Typed};
use super::descriptors::{self, Declarer};
use super::place::{self, Place};
use super::storage::Form;
use super::writer::{Id, Literal, Words};
use super::{composite, features, inline};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::ir::{Binding, BufferOrigin, Constant, Flags, GlobalId, GlobalKind};
use crate::target::{Stage, Stages};
use crate::types::{Access, Dimension, Resource, Scalar, Ty};

/// A constant table that is too long for one instruction is an array of runs of this many elements.
const RUN: u32 = 1 << 15;

/// A resource value: where its descriptor is.
#[derive(Clone, Copy)]
pub struct Handle {
    pub resource: Resource,
    source: Source,
    /// Into the array, whose dimensions are flattened to one.
    index: Option<Typed>,
    pub non_uniform: bool,
    /// The descriptor itself, if an inline instruction gave it.
    pub made: Option<Word>,
}

impl Handle {
    pub fn declared(b: &mut Builder, global: GlobalId, path: &[Typed], flags: Flags) -> Handle {
        let (mut ty, mut index) = (b.cx.globals[global].ty, None);
        for &step in path {
            let length = b.cx.types.part_count(ty).unwrap_or(0);
            index = Some(index.map_or(step, |outer| b.scaled(outer, length, step)));
            ty = b.cx.types.part(ty, 0);
        }
        Handle::new(b, ty, Source::Declared(global), index, flags)
    }

    pub fn in_heap(b: &Builder, ty: Ty, index: Typed, flags: Flags) -> Handle {
        Handle::new(b, ty, Source::Heap { ty, coherent: flags.contains(Flags::COHERENT) }, Some(index), flags)
    }

    pub fn made(b: &Builder, Typed { id, ty, .. }: Typed) -> Handle {
        Handle { made: Some(id), ..Handle::new(b, ty, Source::Heap { ty, coherent: false }, None, Flags::empty()) }
    }

    fn new(b: &Builder, ty: Ty, source: Source, index: Option<Typed>, flags: Flags) -> Handle {
        let resource = b.cx.types.as_resource(ty).expect("a handle is of one resource");
        let non_uniform = flags.contains(Flags::NON_UNIFORM) && index.is_some_and(|index| index.bits.is_none());
        Handle { resource, source, index, non_uniform, made: None }
    }

    pub fn is_combined(self, b: &Builder) -> bool {
        self.resource.has_sampler
            || self.source.binding(b.cx).is_some_and(|binding| descriptors::combines(self.resource, binding))
    }

    /// The threads that see what one of them writes, after a barrier.
    pub fn shared_with(self, b: &Builder) -> Option<Scope> {
        match self.resource.access {
            Access::Read => None,
            Access::Write if !self.source.is_coherent(b.cx) => {
                b.stage.filter(|&stage| Stages::GROUPS.has(stage)).map(|_| Scope::Workgroup)
            }
            Access::Write | Access::RasterOrdered => Some(place::device_scope(b)),
        }
    }
}

/// One of the variables that a resource may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Own,
    Counter,
    /// A byte-address buffer as an array of these.
    Units(Scalar),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    source: Source,
    view: View,
    /// Of an array that has a variable for each element.
    element: Option<u32>,
}

#[derive(Clone)]
pub struct Variable {
    id: Word,
    class: StorageClass,
    /// The type of one descriptor.
    pub element: Word,
    /// Of a constant buffer's struct, or of a structured buffer's element.
    form: Form,
    pub format: ImageFormat,
}

#[derive(Default)]
pub struct Resources {
    declarer: Declarer,
    variables: IndexMap<Key, Variable, FxBuildHasher>,
    others: FxHashMap<(GlobalId, StorageClass), Word>,
    constants: FxHashMap<GlobalId, Word>,
    /// What goes to other stages, by its type. A variable's place here is its location.
    passed: IndexMap<(StorageClass, Ty), Place, FxBuildHasher>,
}

impl Resources {
    fn variable(&mut self, b: &mut Builder, key: Key, resource: Resource) -> Result<Variable> {
        if let Some(known) = self.variables.get(&key) {
            return Ok(known.clone());
        }
        let (in_use, (name, span)) = (b.w.span, key.source.declaration(b.cx, resource));
        b.w.span = span.unwrap_or(in_use);
        let unbound = Binding::default();
        let binding = key.source.binding(b.cx).unwrap_or(&unbound);
        let declared = self.declarer.declare(b, resource, key.view, name, binding)?;
        let ty = match key.source.length(b.cx) {
            Some(length) if key.element.is_none() => {
                if !bindings::has_descriptor(binding) {
                    let message = "a push constant or a shader record cannot be an array";
                    return Err(Diagnostic::error(Code::VulkanBinding, b.w.span, message).into());
                }
                if length.is_none() {
                    b.w.need(Capability::RuntimeDescriptorArray);
                }
                b.array_type(declared.ty, length)
            }
            _ => declared.ty,
        };
        let id = b.w.variable(declared.class, ty, None);
        let prefix = if key.view == View::Counter { "counter.var." } else { "" };
        b.w.name(id, variable_name(prefix, name, key.element));
        if let (Source::Declared(global), View::Own) = (key.source, key.view) {
            inline::decorate_global(b, id, global);
        }
        if key.source.is_coherent(b.cx) && !b.has_memory_model() {
            b.w.mark(id, Decoration::Coherent);
        }
        if let Some(index) = binding.input_attachment {
            b.w.decorate(id, Decoration::InputAttachmentIndex, index);
        }
        if declared.class == StorageClass::UniformConstant {
            b.relax(id, resource.element);
        }
        if b.spirv().reflect && key.view == View::Own && bindings::has_descriptor(binding) {
            b.w.need_extension("SPV_GOOGLE_user_type");
            let text = descriptors::user_type(b, resource, binding.origin);
            b.w.decorate_with_text(id, Decoration::UserTypeGOOGLE, text);
        }
        b.w.span = in_use;
        let descriptors::Declared { ty: element, class, form, format } = declared;
        Ok(self.variables.entry(key).or_insert(Variable { id, class, element, form, format }).clone())
    }

    /// The variable behind a handle, and the place of its descriptor, with the type that the caller will find there.
    fn locate(&mut self, b: &mut Builder, handle: Handle, view: View, ty: Ty) -> Result<(Place, Variable)> {
        if handle.made.is_some() {
            return Err(Diagnostic::unsupported(b.w.span, "this use of a resource that inline SPIR-V gives").into());
        }
        let (mut index, mut element) = (handle.index, None);
        if let Some(length) = handle.source.flattened_length(b.cx, b.spirv()) {
            let Some(bits) = index.take().and_then(|index| index.bits).filter(|&bits| bits < length.into()) else {
                let message = "an array of resources that has a binding for each element needs a constant index";
                return Err(Diagnostic::error(Code::VulkanBinding, b.w.span, message).into());
            };
            element = Some(bits as u32);
        }
        let variable = self.variable(b, Key { source: handle.source, view, element }, handle.resource)?;
        let index = index.map(|index| place::index(b, index));
        let mut place = Place::new(variable.class, variable.id, ty).within(index, variable.form.clone());
        place.shared_with = handle.shared_with(b);
        if handle.non_uniform {
            b.w.need(Capability::ShaderNonUniform);
            b.w.need(non_uniform_indexing(handle.resource));
            place.non_uniform = true;
        }
        Ok((place, variable))
    }

    pub fn place(&mut self, b: &mut Builder, handle: Handle, view: View, ty: Ty) -> Result<Place> {
        Ok(self.locate(b, handle, view, ty)?.0)
    }

    pub fn descriptor_type(&mut self, b: &mut Builder, resource: Resource) -> Result<Word> {
        Ok(self.declarer.declare(b, resource, View::Own, "", &Binding::default())?.ty)
    }

    /// The place of the descriptor.
    pub fn descriptor(&mut self, b: &mut Builder, handle: Handle) -> Result<Place> {
        let (place, variable) = self.locate(b, handle, View::Own, Ty::VOID)?;
        Ok(place.within([], Form::Struct(variable.element, [].into())))
    }

    /// A pointer to the descriptor.
    pub fn pointer(&mut self, b: &mut Builder, handle: Handle, view: View) -> Result<(Word, Variable)> {
        let (place, variable) = self.locate(b, handle, view, Ty::VOID)?;
        Ok((place.pointer(b, variable.element), variable))
    }

    /// A place in a constant or structured buffer.
    pub fn contents(&mut self, b: &mut Builder, buffer: Handle, path: &[Typed]) -> Result<Place> {
        let (place, variable) = self.locate(b, buffer, View::Own, buffer.resource.element)?;
        if !buffer.resource.is_structured() {
            return Ok(place.at(b, path));
        }
        Ok(place.within([b.uint(0), place::index(b, path[0])], variable.form).at(b, &path[1..]))
    }

    /// The variable that takes a value of this type to another stage of a ray's pipeline, and its location.
    pub fn passed(&mut self, b: &mut Builder, class: StorageClass, ty: Ty) -> (Place, u32) {
        let slot = self.passed.entry((class, ty));
        let location = slot.index() as u32;
        let place = slot.or_insert_with(|| {
            let variable = place::variable(b, class, ty, None);
            if matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR) {
                b.w.decorate(variable, Decoration::Location, location);
            }
            Place::new(class, variable, ty)
        });
        (place.clone(), location)
    }

    /// The payload of an amplification shader, which is an `Output`, or of a mesh shader.
    pub fn mesh_payload(&mut self, b: &mut Builder, ty: Ty, side: StorageClass) -> Result<Place> {
        if !features::has_nv_meshes(b.spirv()) {
            return Ok(self.passed(b, StorageClass::TaskPayloadWorkgroupEXT, ty).0);
        }
        if !self.passed.contains_key(&(side, ty)) {
            let form = self.declarer.task_block(b, ty)?;
            let block = form.type_id(b, ty);
            let variable = b.w.variable(side, block, None);
            self.passed.insert((side, ty), Place::new(side, variable, ty).within([], form));
        }
        Ok(self.passed[&(side, ty)].clone())
    }

    /// A place in a global that holds a value in its own type.
    pub fn memory(&mut self, b: &mut Builder, id: GlobalId, class: StorageClass, path: &[Typed]) -> Result<Place> {
        let global = &b.cx.globals[id];
        let table = if let GlobalKind::Table(value) = global.kind { value.as_constant() } else { None };
        let long = table.and_then(|table| match &b.cx.constants[table] {
            Constant::Composite(parts) if !limits::SPIRV_WORDS.allows(parts.len() as u64 + 3) => Some(parts),
            _ => None,
        });
        let variable = *self.others.entry((id, class)).or_insert_with(|| {
            let variable = match long {
                Some(parts) => table_of_runs(b, parts),
                None => {
                    let initial = table.map(|table| b.constant(table).id);
                    place::variable(b, class, global.ty, initial)
                }
            };
            b.w.name(variable, &global.name);
            inline::decorate_global(b, variable, id);
            let is_integer =
                b.cx.types.innermost(global.ty).as_numeric().is_some_and(|(element, _)| element.is_integer());
            if is_integer && class == StorageClass::Input && b.stage == Some(Stage::Pixel) {
                b.w.mark(variable, Decoration::Flat);
            }
            variable
        });
        if long.is_none() {
            return Ok(Place::new(class, variable, global.ty).at(b, path));
        }
        let (index, rest) = path.split_first().ok_or_else(|| limits::SPIRV_WORDS.exceeded(b.w.span))?;
        let indices = [(Op::ShiftRightLogical, RUN.ilog2()), (Op::BitwiseAnd, RUN - 1)].map(|(op, operand)| {
            let operand = b.uint(operand);
            b.op(op, Ty::UINT, &[index.id, operand]).id
        });
        Ok(Place::new(class, variable, b.cx.types.part(global.ty, 0)).within(indices, Form::Value).at(b, rest))
    }

    pub fn specialization(&mut self, b: &mut Builder, id: GlobalId) -> Typed {
        let global = &b.cx.globals[id];
        let constant = *self.constants.entry(id).or_insert_with(|| {
            let GlobalKind::Specialization { id, default } = global.kind else { unreachable!("the caller checked") };
            let (element, bits) = (global.ty.element(), b.cx.constants.bits(default).unwrap_or(0));
            let (op, operands) = match element {
                Scalar::Bool => (if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue }, Vec::new()),
                _ => (Op::SpecConstant, Builder::literal(element, bits).map(Literal).collect()),
            };
            let ty = b.ty(global.ty);
            let constant = b.w.declare(op, Some(ty), operands);
            b.w.decorate(constant, Decoration::SpecId, id);
            b.w.name(constant, &global.name);
            constant
        });
        Typed::new(constant, global.ty)
    }

    /// Declares the resources that applications expect to find even if no instruction uses them.
    pub fn keep_unused(&mut self, b: &mut Builder) -> Result<()> {
        let (cx, keeps_all) = (b.cx, b.spirv().preserve_bindings);
        if !keeps_all && cx.unread.is_empty() {
            return Ok(());
        }
        let is_kept = |row: &(GlobalId, Resource, &Binding)| {
            keeps_all || cx.unread.contains(&row.0) && bindings::has_descriptor(row.2)
        };
        for (id, resource, binding) in bindings::declared(cx).filter(is_kept) {
            if binding.combined_sampler && resource.is_sampler() || binding.origin == BufferOrigin::ShaderRecord {
                continue;
            }
            let source = Source::Declared(id);
            let length = source.flattened_length(b.cx, b.spirv());
            b.w.hold_to(limits::SPIRV_FLATTENED, length.unwrap_or(0) as usize);
            for element in (0..length.unwrap_or(1)).take(limits::SPIRV_FLATTENED.most as usize) {
                for view in [View::Own].into_iter().chain(bindings::always_counts(resource).then_some(View::Counter)) {
                    let variable =
                        self.variable(b, Key { source, view, element: length.and(Some(element)) }, resource)?;
                    b.w.keep(variable.id);
                }
            }
        }
        Ok(())
    }

    /// Numbers the variables, now that it is known which counters and heaps there are.
    pub fn bind(self, b: &mut Builder) -> Result<()> {
        let used: Vec<(Source, bool)> =
            self.variables.keys().map(|key| (key.source, key.view == View::Counter)).collect();
        let descriptors = bindings::assign(b.cx, b.spirv(), b.options.dxil.default_space.unwrap_or(0), &used)?;
        super::placements::note_descriptors(b, &descriptors);
        for (&key, variable) in &self.variables {
            if let Some(descriptor) = descriptors.get(&(key.source, key.view == View::Counter)) {
                b.w.decorate(variable.id, Decoration::DescriptorSet, descriptor.set);
                let binding = descriptor.binding.wrapping_add(key.element.unwrap_or(0));
                b.w.decorate(variable.id, Decoration::Binding, binding);
            }
            let own = self.variables.get(&Key { view: View::Own, ..key }).map(|own| own.id);
            match (key.view, own) {
                (View::Counter, Some(own)) if b.spirv().reflect => {
                    b.w.annotate(
                        Op::DecorateId,
                        vec![Id(own), Literal(Decoration::CounterBuffer as Word), Id(variable.id)],
                    );
                }
                (View::Units(_), _) => {
                    own.into_iter().chain([variable.id]).for_each(|id| b.w.mark(id, Decoration::Aliased))
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The IR names a resource in an array of structs `list.2.image`, and DXC's SPIR-V `list[2].image`.
fn variable_name(prefix: &str, path: &str, element: Option<u32>) -> String {
    let element = element.map(|element| element.to_string());
    let mut steps = path.split('.').chain(element.as_deref());
    let first = [prefix, steps.next().unwrap_or_default()].concat();
    steps.fold(first, |name, step| match step.parse::<u32>() {
        Ok(index) => format!("{name}[{index}]"),
        Err(_) => format!("{name}.{step}"),
    })
}

fn non_uniform_indexing(resource: Resource) -> Capability {
    use crate::types::ResourceKind::{AccelerationStructure, ConstantBuffer, Image, SubpassInput, SubpassInputMs};
    match (resource.kind, resource.is_writable()) {
        (Image(Dimension::Buffer), false) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        (Image(Dimension::Buffer), true) => Capability::StorageTexelBufferArrayNonUniformIndexing,
        (Image(_), false) => Capability::SampledImageArrayNonUniformIndexing,
        (Image(_), true) => Capability::StorageImageArrayNonUniformIndexing,
        (SubpassInput | SubpassInputMs, _) => Capability::InputAttachmentArrayNonUniformIndexing,
        (ConstantBuffer, _) => Capability::UniformBufferArrayNonUniformIndexing,
        (AccelerationStructure, _) => Capability::ShaderNonUniform,
        _ if resource.is_sampler() => Capability::SampledImageArrayNonUniformIndexing,
        _ => Capability::StorageBufferArrayNonUniformIndexing,
    }
}

fn table_of_runs(b: &mut Builder, parts: &[crate::ir::Value]) -> Word {
    let elements: Words = parts.iter().filter_map(|part| part.as_constant()).map(|part| b.constant(part).id).collect();
    let run_type = b.array_type(b.w.type_of(elements[0]), Some(RUN));
    let run = |run: &[Word]| {
        let padded: Vec<Word> = run.iter().copied().cycle().take(RUN as usize).collect();
        composite::constant(&mut b.w, run_type, &padded)
    };
    let runs: Words = elements.chunks(RUN as usize).map(run).collect();
    let ty = b.array_type(run_type, Some(runs.len() as u32));
    let table = composite::constant(&mut b.w, ty, &runs);
    b.w.variable(StorageClass::Private, ty, Some(table))
}
