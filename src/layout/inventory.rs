//! [`BufferInventory`], the list of a shader's buffers under one configuration.
//!
//! The inventory is collected from the checked program, and is the input of every layout report. It
//! has its own copy of the type table, so it outlives the program.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Configuration;
use super::buffer::{Buffer, BufferKind, BufferSource};
use super::casts::{self, BufferCast};
use super::majorness::MajornessCause;
use super::member::Member;
use super::places::SourcePlaces;
use crate::base::{Result, SourceMap, Symbols};
use crate::ir::BufferOrigin;
use crate::sema::Program;
use crate::sema::tree::Storage;
use crate::target::{Majorness, Options};
use crate::types::{LayoutRule, MajornessSource, Object, Ty, Types};

/// The buffers of one shader, as one [`Configuration`] lays them out.
pub struct BufferInventory {
    pub configuration: Configuration,
    /// The name of the shader's file, for a report on several.
    pub file_name: String,
    /// The file and the line of the first error, if there is one. The code that has errors is
    /// missing from the program, and so is any buffer that only such code uses.
    pub first_error: Option<String>,
    /// The titles of the selected buffers that are left out, because they hold an unsound struct.
    pub unsound_buffers: Vec<String>,
    /// The structs whose layout an error has put in doubt.
    pub(super) unsound_structs: FxHashSet<Ty>,
    pub(super) types: Types,
    /// The declared buffers in the order of declaration, and then all else that is in memory. A
    /// [`Selection`](super::Selection) changes the list.
    pub(super) buffers: Vec<Buffer>,
    /// The casts that read from a buffer, for `--explain`.
    pub(super) casts: Vec<BufferCast>,
    /// Where the buffers, their members and the casts are written.
    pub(super) places: SourcePlaces,
}

/// A resource of the shader, or an array of them, which may turn out to be a buffer.
struct ResourceDeclaration<'a> {
    name: &'a str,
    ty: Ty,
    origin: BufferOrigin,
    source: BufferSource,
    /// What decided the majorness of elements that are matrices, if the checker recorded it.
    majorness_source: Option<MajornessSource>,
}

impl ResourceDeclaration<'_> {
    /// The text that introduces the buffer in a report, which resembles its declaration.
    fn title(&self, kind: BufferKind, types: &Types) -> String {
        let name = self.name;
        match self.origin {
            BufferOrigin::Globals => name.into(),
            BufferOrigin::Block if kind == BufferKind::Texture => format!("tbuffer {name}"),
            BufferOrigin::Block => format!("cbuffer {name}"),
            BufferOrigin::PushConstant => format!("push constant {name}"),
            BufferOrigin::ShaderRecord => format!("shader record {name}"),
            BufferOrigin::Variable if name.is_empty() => types.name(self.ty),
            BufferOrigin::Variable => format!("{} {name}", types.name(self.ty)),
        }
    }
}

/// Collecting the buffers.
impl BufferInventory {
    /// Lists every buffer of `program`, whether the code uses it or not, and every other way in
    /// which a struct, an array or a matrix reaches memory.
    pub fn new(
        program: &Program,
        symbols: &Symbols,
        sources: &SourceMap,
        options: &Options,
    ) -> BufferInventory {
        let found = casts::find_buffer_uses(program, sources);
        let mut inventory = BufferInventory {
            configuration: Configuration::of(options),
            file_name: String::new(),
            first_error: None,
            unsound_buffers: Vec::new(),
            unsound_structs: program.unsound_structs.clone(),
            types: program.types.clone(),
            buffers: Vec::new(),
            places: SourcePlaces::new(program, sources, &found.casts),
            casts: found.casts,
        };

        for (id, global) in program.globals.iter() {
            if let Storage::Resource(binding) = &global.storage {
                inventory.add_if_buffer(ResourceDeclaration {
                    name: &symbols[global.name],
                    ty: global.ty,
                    origin: binding.origin,
                    source: BufferSource::Global(id),
                    majorness_source: program.element_majorness.get(&id).copied(),
                });
            }
        }
        for ty in found.heap_types {
            inventory.add_if_buffer(ResourceDeclaration {
                name: "ResourceDescriptorHeap",
                ty,
                origin: BufferOrigin::Variable,
                source: BufferSource::Heap(ty),
                majorness_source: None,
            });
        }
        inventory.add_other_resources(program);

        // Memory that no resource's type describes.
        let mut raw_types = IndexSet::new();
        for access in &program.raw_accesses {
            raw_types.insert((access.ty, access.majorness));
        }
        for (ty, majorness) in raw_types {
            inventory.add_untyped_memory(BufferSource::RawAccess, ty, majorness);
        }
        let mut addressed_types = found.addressed_types;
        for ty in program.types.entries() {
            if let Some(Object::Pointer(pointee, _)) = program.types.as_object(ty) {
                addressed_types.insert((pointee, options.majorness));
            }
        }
        for (ty, majorness) in addressed_types {
            inventory.add_untyped_memory(BufferSource::Pointer, ty, majorness);
        }
        inventory
    }

    /// Adds each type of buffer that the program names anywhere, as for a local variable, a
    /// parameter, a field or a template's argument, unless a listed buffer has the same contents.
    fn add_other_resources(&mut self, program: &Program) {
        let mut listed = FxHashSet::default();
        for buffer in &self.buffers {
            let kind = match buffer.kind {
                BufferKind::Push => BufferKind::Constant,
                kind => kind,
            };
            listed.insert((kind, self.types.stored(buffer.element), buffer.majorness));
        }

        for ty in program.types.entries() {
            if let Some(resource) = program.types.as_resource(ty)
                && let Some(kind) = BufferKind::of(resource, BufferOrigin::Variable)
                && self.may_hold_numbers(resource.element)
                && !program.types.is_block(resource.element)
                && listed.insert((
                    kind,
                    self.types.stored(resource.element),
                    resource.majorness,
                ))
            {
                self.add_if_buffer(ResourceDeclaration {
                    name: "",
                    ty,
                    origin: BufferOrigin::Variable,
                    source: BufferSource::OtherResource,
                    majorness_source: None,
                });
            }
        }
    }

    /// Adds a type that is read from a byte-address buffer or through a pointer, as the element of
    /// a structured buffer. A scalar or a vector has only one layout there, and is left out.
    fn add_untyped_memory(&mut self, source: BufferSource, ty: Ty, majorness: Majorness) {
        if (ty.is_numeric() && !ty.is_matrix()) || !self.may_hold_numbers(ty) {
            return;
        }
        let layout = self.configuration.rules.layout;
        let mut buffer = Buffer::hypothetical(&mut self.types, ty, BufferKind::Structured, layout);
        if source == BufferSource::RawAccess {
            buffer.name = format!("Load<{}>", buffer.name);
            buffer.title = format!("ByteAddressBuffer.{}", buffer.name);
            buffer.rule = LayoutRule::Packed;
        } else {
            buffer.name = format!("BufferPointer<{}>", buffer.name);
            buffer.title = format!("vk::{}", buffer.name);
        }
        buffer.source = Some(source);
        buffer.majorness = majorness;
        buffer.majorness_source = self.likely_source(majorness);
        self.buffers.push(buffer);
    }

    /// What has decided a majorness of which the checker has no record. Only a keyword can explain
    /// one that differs from the flags'.
    fn likely_source(&self, majorness: Majorness) -> MajornessSource {
        if majorness == self.configuration.majorness.unwrap_or_default() {
            MajornessSource::Flag
        } else {
            MajornessSource::Keyword
        }
    }

    /// Adds a resource to the list, unless it has no layout, as a texture or a sampler has none.
    fn add_if_buffer(&mut self, declaration: ResourceDeclaration) {
        let Some(resource) = self.types.as_resource(self.types.innermost(declaration.ty)) else {
            return;
        };
        let Some(kind) = BufferKind::of(resource, declaration.origin) else {
            return;
        };

        // Start from any buffer of this kind and element, and add what the declaration says.
        let layout = self.configuration.rules.layout;
        let mut buffer = Buffer::hypothetical(&mut self.types, resource.element, kind, layout);
        if let BufferSource::Global(_) = declaration.source {
            buffer.name = declaration.name.into();
        }
        buffer.title = declaration.title(kind, &self.types);
        buffer.is_block = self.types.is_block(resource.element);
        buffer.source = Some(declaration.source);

        buffer.majorness = resource.majorness;
        buffer.majorness_source = declaration
            .majorness_source
            .unwrap_or(self.likely_source(resource.majorness));
        self.buffers.push(buffer);
    }
}

/// What the reports ask of a buffer.
impl BufferInventory {
    pub fn is_empty(&self) -> bool {
        self.buffers.is_empty()
    }

    /// Whether `ty` is, or is an array of, a struct whose layout an error has put in doubt.
    pub(super) fn is_unsound(&self, ty: Ty) -> bool {
        self.unsound_structs.contains(&self.types.innermost(ty))
    }

    /// An unsound struct may have lost its only number.
    fn may_hold_numbers(&self, ty: Ty) -> bool {
        self.types.contents(ty).has_numbers || self.is_unsound(ty)
    }

    /// The whole of a buffer as a member: its struct, or a structured buffer's array of elements.
    pub(super) fn whole(&self, buffer: &Buffer) -> Member<'_> {
        let name = if buffer.is_block { "" } else { &buffer.name };
        Member::root(
            &self.types,
            buffer.rule,
            name,
            buffer.whole,
            buffer.majorness,
            buffer.majorness_source,
        )
    }

    /// A buffer's struct, or a structured buffer's first element.
    pub(super) fn contents(&self, buffer: &Buffer) -> Member<'_> {
        let whole = self.whole(buffer);
        if buffer.is_structured() {
            whole.element(0)
        } else {
            whole
        }
    }

    /// Whether a buffer's element is a struct, and not a type such as `float4`.
    pub(super) fn holds_struct(&self, buffer: &Buffer) -> bool {
        self.types.as_struct(buffer.element).is_some()
    }

    /// The size in bytes of a buffer, or of one element of a structured buffer, including the
    /// padding at its end.
    pub(super) fn size(&self, buffer: &Buffer) -> u64 {
        self.types
            .element_stride(buffer.element, buffer.majorness, buffer.rule)
            .into()
    }

    /// A buffer's members at every depth, entering only the first element of each array. The buffer
    /// itself comes first, unless it is a block such as a `cbuffer`, which the code cannot name.
    pub(super) fn members(&self, buffer: &Buffer) -> Vec<Member<'_>> {
        let mut members = self.whole(buffer).with_descendants();
        if buffer.is_block {
            members.remove(0);
        }
        members
    }

    /// Why a member that is a matrix has its majorness.
    pub(super) fn majorness_cause(&self, member: &Member) -> MajornessCause {
        match member.majorness_source {
            MajornessSource::Keyword => MajornessCause::Keyword,
            MajornessSource::Pragma => MajornessCause::Pragma,
            MajornessSource::Flag if self.configuration.majorness.is_some() => MajornessCause::Flag,
            MajornessSource::Flag => MajornessCause::Default,
        }
    }

    /// The line above a buffer in a report, such as `cbuffer Frame (dx+row)`.
    pub(super) fn heading(&self, buffer: &Buffer) -> String {
        format!("{} ({})", buffer.title, self.configuration)
    }

    /// Makes a section of a report for each buffer: its heading, and the text that `body` returns.
    pub(super) fn sections(&self, body: impl Fn(&Buffer) -> Result<String>) -> Result<Vec<String>> {
        let mut sections = Vec::new();
        for buffer in &self.buffers {
            sections.push(format!("{}\n{}", self.heading(buffer), body(buffer)?));
        }
        Ok(sections)
    }

    /// The shader's own structs that a buffer could hold: those with some numbers and no resources.
    pub(super) fn structs_of_numbers(&self) -> Vec<Ty> {
        let mut structs = Vec::new();
        for ty in self.types.structs() {
            let contents = self.types.contents(ty);
            if self.may_hold_numbers(ty) && !contents.has_resources && !self.types.is_block(ty) {
                structs.push(ty);
            }
        }
        structs
    }
}
