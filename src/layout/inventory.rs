//! The buffers of one shader under one configuration, and the choice among them that `--type` makes.

use super::Configuration;
use super::casts::{self, Cast};
use super::member::Member;
use crate::base::{Code, Diagnostic, Result, SourceMap, Span, Symbols, limits};
use crate::ir::BufferOrigin;
use crate::sema::Program;
use crate::sema::tree::{GlobalId, Storage};
use crate::target::{Majorness, Options};
use crate::types::{LayoutRule, MajornessSource, Resource, ResourceKind, Ty, TyKind, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Constant,
    Texture,
    Structured,
    /// Push constants, or a shader record, which has their layout.
    Push,
}

impl BufferKind {
    fn of(resource: Resource, origin: BufferOrigin) -> Option<BufferKind> {
        match resource.kind {
            ResourceKind::ConstantBuffer
                if matches!(
                    origin,
                    BufferOrigin::PushConstant | BufferOrigin::ShaderRecord
                ) =>
            {
                Some(BufferKind::Push)
            }
            ResourceKind::ConstantBuffer => Some(BufferKind::Constant),
            ResourceKind::TextureBuffer => Some(BufferKind::Texture),
            _ => resource.is_structured().then_some(BufferKind::Structured),
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["constant", "texture", "structured", "push"][self as usize]
    }

    fn noun(self) -> &'static str {
        [
            "a constant buffer",
            "a texture buffer",
            "a structured buffer",
            "a push constant",
        ][self as usize]
    }

    fn resource(self) -> ResourceKind {
        match self {
            BufferKind::Constant | BufferKind::Push => ResourceKind::ConstantBuffer,
            BufferKind::Texture => ResourceKind::TextureBuffer,
            BufferKind::Structured => ResourceKind::Structured,
        }
    }
}

/// How the shader reaches a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Global(GlobalId),
    /// An entry of the descriptor heap with this type.
    Heap(Ty),
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: String,
    /// Its declaration, such as `cbuffer Frame`.
    pub title: String,
    pub kind: BufferKind,
    /// A `cbuffer`, a `tbuffer` or `$Globals`, whose members go by their own names.
    pub is_block: bool,
    /// `None` for a struct that is only imagined in a buffer.
    pub root: Option<Root>,
    pub element: Ty,
    /// The element, or for a structured buffer an unbounded array of them.
    pub whole: Ty,
    /// Of an element that is a matrix.
    pub majorness: (Majorness, MajornessSource),
    pub rule: LayoutRule,
}

impl Buffer {
    /// A word that tells it from other buffers of the same struct.
    pub fn label(&self) -> &str {
        if self.root.is_some() {
            &self.name
        } else {
            self.kind.name()
        }
    }
}

pub struct BufferInventory {
    pub configuration: Configuration,
    pub(super) types: Types,
    pub(super) buffers: Vec<Buffer>,
    pub(super) casts: Vec<Cast>,
}

impl BufferInventory {
    pub fn new(
        program: &Program,
        symbols: &Symbols,
        sources: &SourceMap,
        options: &Options,
    ) -> BufferInventory {
        let (casts, heap_types) = casts::find(program, sources);
        let Program {
            types,
            globals,
            element_majorness,
            ..
        } = program;
        let mut inventory = BufferInventory {
            configuration: Configuration::of(options),
            types: types.clone(),
            buffers: Vec::new(),
            casts,
        };
        for (id, global) in globals.iter() {
            if let Storage::Resource(binding) = &global.storage {
                let source = element_majorness.get(&id).copied();
                inventory.declare(
                    &symbols[global.name],
                    global.ty,
                    binding.origin,
                    Root::Global(id),
                    source,
                );
            }
        }
        for ty in heap_types {
            inventory.declare(
                "ResourceDescriptorHeap",
                ty,
                BufferOrigin::Variable,
                Root::Heap(ty),
                None,
            );
        }
        inventory
    }

    fn declare(
        &mut self,
        name: &str,
        ty: Ty,
        origin: BufferOrigin,
        root: Root,
        source: Option<MajornessSource>,
    ) {
        let Some(resource) = self.types.as_resource(self.types.innermost(ty)) else {
            return;
        };
        let Some(kind) = BufferKind::of(resource, origin) else {
            return;
        };
        let title = match (origin, kind) {
            (BufferOrigin::Globals, _) => name.into(),
            (BufferOrigin::Block, BufferKind::Texture) => format!("tbuffer {name}"),
            (BufferOrigin::Block, _) => format!("cbuffer {name}"),
            (BufferOrigin::PushConstant, _) => format!("push constant {name}"),
            (BufferOrigin::ShaderRecord, _) => format!("shader record {name}"),
            (BufferOrigin::Variable, _) => format!("{} {name}", self.types.name(ty)),
        };
        let is_block = self.types.is_block(resource.element);
        let is_flags = resource.majorness == self.configuration.majorness.unwrap_or_default();
        let source = source.unwrap_or(if is_flags {
            MajornessSource::Flag
        } else {
            MajornessSource::Keyword
        });
        let (plain, majorness) = (
            self.buffer(resource.element, kind),
            (resource.majorness, source),
        );
        let name = if let Root::Heap(_) = root {
            plain.name.clone()
        } else {
            name.into()
        };
        self.buffers.push(Buffer {
            name,
            title,
            is_block,
            root: Some(root),
            majorness,
            ..plain
        });
    }

    /// A buffer of this kind that holds `element`.
    fn buffer(&mut self, element: Ty, kind: BufferKind) -> Buffer {
        let name = self.types.name(element);
        Buffer {
            title: format!("struct {name} in {}", kind.noun()),
            name,
            kind,
            is_block: false,
            root: None,
            element,
            whole: if kind == BufferKind::Structured {
                self.types.array(element, None)
            } else {
                element
            },
            majorness: (Majorness::default(), MajornessSource::Flag),
            rule: LayoutRule::for_buffer(
                kind.resource(),
                kind == BufferKind::Push,
                self.configuration.rules.layout,
            ),
        }
    }

    /// Keeps the buffers called `name` or made of a struct of that name, and of them those of `kind`. If there is none,
    /// the struct is imagined in a buffer of that kind, or in a constant and a structured one.
    pub fn select(&mut self, name: Option<&str>, kind: Option<BufferKind>) -> Result<()> {
        let (types, declared) = (&self.types, std::mem::take(&mut self.buffers));
        let is_named = |own: &str| {
            name.is_none_or(|name| own == name || Some(own) == name.rsplit("::").next())
        };
        let is_wanted = |buffer: &&Buffer| {
            (is_named(&buffer.name) || is_named(&types.name(buffer.element)))
                && kind.is_none_or(|k| k == buffer.kind)
        };
        self.buffers = declared.iter().filter(is_wanted).cloned().collect();
        if self.buffers.is_empty() {
            let is_plain = |&ty: &Ty| {
                types.contents(ty).has_numbers
                    && !types.contents(ty).has_resources
                    && !types.is_block(ty)
            };
            let names: Vec<_> = types
                .structs()
                .filter(is_plain)
                .map(|ty| (types.name(ty), ty))
                .collect();
            let kinds = kind.map_or(vec![BufferKind::Constant, BufferKind::Structured], |kind| {
                vec![kind]
            });
            for &(_, ty) in names.iter().filter(|(own, _)| is_named(own)) {
                for &kind in &kinds {
                    let buffer = self.buffer(ty, kind);
                    self.buffers.push(buffer);
                }
            }
            if let Some(name) = name.filter(|_| self.buffers.is_empty()) {
                let known = names
                    .iter()
                    .map(|(name, _)| name)
                    .chain(declared.iter().map(|buffer| &buffer.name));
                let message =
                    format!("no buffer of this kind and no struct of numbers is called `{name}`");
                let fault = Diagnostic::error(Code::CommandLine, Span::NONE, message);
                return Err(fault
                    .did_you_mean(Span::NONE, name, known.map(String::as_str))
                    .into());
            }
        }
        let mut room = limits::LAYOUT_LINES.most;
        if self
            .buffers
            .iter()
            .all(|buffer| has_room(&self.types, buffer.element, &mut room))
        {
            return Ok(());
        }
        Err(limits::LAYOUT_LINES.exceeded(Span::NONE).into())
    }

    /// All of a buffer: its struct, or a structured buffer's array.
    pub(super) fn whole(&self, buffer: &Buffer) -> Member<'_> {
        let name = if buffer.is_block { "" } else { &buffer.name };
        Member::new(
            &self.types,
            buffer.rule,
            name,
            buffer.whole,
            buffer.majorness,
        )
    }

    /// A buffer's struct, or a structured buffer's first element.
    pub(super) fn contents(&self, buffer: &Buffer) -> Member<'_> {
        let whole = self.whole(buffer);
        if buffer.kind == BufferKind::Structured {
            whole.element(0)
        } else {
            whole
        }
    }

    /// The bytes of a buffer, or of one element of a structured buffer, with the padding at the end.
    pub(super) fn size(&self, buffer: &Buffer) -> u64 {
        self.types
            .element_stride(buffer.element, buffer.majorness.0, buffer.rule)
            .into()
    }

    /// Every member at every depth, with only the first element of each array. The buffer itself is the first, if the
    /// shader can name it.
    pub(super) fn members(&self, buffer: &Buffer) -> Vec<Member<'_>> {
        let mut members = Vec::new();
        self.whole(buffer).outline(&mut members);
        members.split_off(buffer.is_block.into())
    }

    pub(super) fn heading(&self, buffer: &Buffer) -> String {
        format!("{} ({})", buffer.title, self.configuration)
    }

    /// A report from a section for each buffer.
    pub(super) fn report(&self, section: impl Fn(&Buffer) -> Result<String>) -> Result<String> {
        let headed = |buffer| Ok(format!("{}\n{}", self.heading(buffer), section(buffer)?));
        let sections: Vec<String> = self.buffers.iter().map(headed).collect::<Result<_>>()?;
        Ok(if sections.is_empty() {
            NOTHING.into()
        } else {
            sections.join("\n")
        })
    }

    /// Where a matrix's majorness came from.
    pub(super) fn source(&self, member: &Member) -> &'static str {
        match member.source {
            MajornessSource::Keyword => "keyword",
            MajornessSource::Pragma => "pragma",
            MajornessSource::Flag if self.configuration.majorness.is_some() => "flag",
            MajornessSource::Flag => "default",
        }
    }
}

pub const NOTHING: &str = "The file declares no buffer and no struct.\n";

/// Takes a line from `room` for each member at each depth. Structs that hold structs can have millions.
fn has_room(types: &Types, ty: Ty, room: &mut u64) -> bool {
    *room = room.saturating_sub(1);
    match types.kind(types.innermost(ty)) {
        TyKind::Struct(id) if *room > 0 => types[id]
            .fields
            .iter()
            .all(|field| has_room(types, field.ty, room)),
        _ => *room > 0,
    }
}
