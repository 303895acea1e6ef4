//! [`BufferInventory`], the list of a shader's buffers under one configuration.
//!
//! The inventory is collected from the checked program, and is the input of every layout report. It
//! has its own copy of the type table, so it outlives the program.

use super::Configuration;
use super::buffer::{Buffer, BufferKind, BufferSource};
use super::casts::{self, BufferCast};
use super::majorness::MajornessCause;
use super::member::Member;
use crate::base::{Result, SourceMap, Symbols};
use crate::ir::BufferOrigin;
use crate::sema::Program;
use crate::sema::tree::Storage;
use crate::target::Options;
use crate::types::{MajornessSource, Ty, Types};

/// The whole of a report that has nothing to show.
pub const NO_BUFFERS: &str = "The file declares no buffer and no struct.\n";

/// The buffers of one shader, as one [`Configuration`] lays them out.
pub struct BufferInventory {
    pub configuration: Configuration,
    pub(super) types: Types,
    /// The declared buffers in the order of declaration, and then those that are taken from the
    /// descriptor heap. [`select`](Self::select) narrows or replaces the list.
    pub(super) buffers: Vec<Buffer>,
    /// The casts that read from a buffer, for `--explain`.
    pub(super) casts: Vec<BufferCast>,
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
            BufferOrigin::Variable => format!("{} {name}", types.name(self.ty)),
        }
    }
}

/// Collecting the buffers.
impl BufferInventory {
    /// Lists every buffer of `program`, whether the code uses it or not.
    pub fn new(
        program: &Program,
        symbols: &Symbols,
        sources: &SourceMap,
        options: &Options,
    ) -> BufferInventory {
        let found = casts::find_buffer_uses(program, sources);
        let mut inventory = BufferInventory {
            configuration: Configuration::of(options),
            types: program.types.clone(),
            buffers: Vec::new(),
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
        inventory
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

        let flag_majorness = self.configuration.majorness.unwrap_or_default();
        buffer.majorness = resource.majorness;
        // Without a record from the checker, only a keyword can explain a majorness that differs
        // from the flags'.
        buffer.majorness_source = match declaration.majorness_source {
            Some(source) => source,
            None if resource.majorness == flag_majorness => MajornessSource::Flag,
            None => MajornessSource::Keyword,
        };
        self.buffers.push(buffer);
    }
}

/// What the reports ask of a buffer.
impl BufferInventory {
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

    /// Makes a report with a heading for each buffer, followed by the text that `section` returns.
    pub(super) fn report_each_buffer(
        &self,
        section: impl Fn(&Buffer) -> Result<String>,
    ) -> Result<String> {
        if self.buffers.is_empty() {
            return Ok(NO_BUFFERS.into());
        }
        let mut sections = Vec::new();
        for buffer in &self.buffers {
            sections.push(format!("{}\n{}", self.heading(buffer), section(buffer)?));
        }
        Ok(sections.join("\n"))
    }
}
