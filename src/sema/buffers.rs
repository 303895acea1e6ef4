//! Globals that the application sets: resources, and the members of constant buffers and of `$Globals`.

use rustc_hash::FxHashMap;

use super::annotations::{Annotations, Register, is_constant_register};
use super::scopes::{Entity, GLOBAL_SCOPE, Wanted};
use super::tree::{Attributes, Expr, ExprKind, Global, Storage};
use super::variables::Variable;
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span, Symbol, limits};
use crate::builtins::attributes::{Attribute, Sites};
use crate::ir::{Binding, BufferOrigin};
use crate::syntax::ast::{self, Ident};
use crate::target::{LanguageVersion, RegisterClass, Target};
use crate::types::{
    Access, Dimension, Field, LayoutRule, MajornessSource, Resource, ResourceKind, StructId, Ty,
    TyKind,
};

/// A constant buffer that is still gaining members.
struct OpenBuffer<'a> {
    id: StructId,
    contents: &'a Expr<'a>,
    fields: Vec<Field>,
}

#[derive(Default)]
pub struct Buffers<'a> {
    /// The `cbuffer` blocks round the current declaration.
    blocks: Vec<OpenBuffer<'a>>,
    globals: Option<OpenBuffer<'a>>,
    /// The members of the blocks in namespaces. DXC declares a block at the top level wherever it stands.
    members_in_namespaces: FxHashMap<Symbol, &'a Expr<'a>>,
    /// For each type of buffer of matrices, what decided its majorness where it was last written.
    pub element_majorness: FxHashMap<Ty, MajornessSource>,
}

impl<'a> Buffers<'a> {
    /// What a name that is not in sight stands for, if a `cbuffer` in some namespace declares it.
    pub fn member_in_namespace(&self, name: Symbol, wanted: Wanted) -> Option<Entity<'a>> {
        self.members_in_namespaces
            .get(&name)
            .filter(|_| wanted == Wanted::Anything)
            .map(|&value| Entity::Alias(value))
    }

    /// Whether a number that is declared here goes to `$Globals`.
    pub fn is_at_top_level(&self) -> bool {
        self.blocks.is_empty()
    }
}

/// The resources in one variable take consecutive registers of each class.
struct Bindings<'v, 'a> {
    variable: &'v Variable<'a>,
    registers: &'v [Register],
    attributes: Attributes<'a>,
    /// How many registers of each class are taken.
    taken: [u32; 4],
    count: u32,
    /// How many globals came before the variable, if its resources are numbered together.
    position: Option<usize>,
}

/// A longer array stays whole, because an index that is not constant becomes a branch for each element.
const LONGEST_SPLIT_ARRAY: u32 = 64;

fn binding(register: Option<Register>, attributes: Attributes, origin: BufferOrigin) -> Binding {
    Binding {
        register: register
            .and_then(|register| register.slot)
            .map(|(_, number)| number),
        written_class: register
            .and_then(|register| register.slot)
            .and_then(|(letter, _)| class_of(letter)),
        space: register.and_then(|register| register.space),
        origin,
        block: None,
        part_of: None,
        coherent: false,
        vulkan: attributes
            .get(Attribute::Binding)
            .map(|given| (given.integers[0], given.integers.get(1).copied())),
        counter_binding: attributes.integer(Attribute::CounterBinding),
        image_format: attributes.text(Attribute::ImageFormat),
        input_attachment: attributes.integer(Attribute::InputAttachmentIndex),
        combined_sampler: attributes.has(Attribute::CombinedImageSampler),
    }
}

fn vulkan_origin(attributes: Attributes) -> Option<BufferOrigin> {
    let origins = [
        (Attribute::PushConstant, BufferOrigin::PushConstant),
        (Attribute::ShaderRecord, BufferOrigin::ShaderRecord),
    ];
    origins
        .into_iter()
        .find(|row| attributes.has(row.0))
        .map(|row| row.1)
}

fn register_for(registers: &[Register], class: RegisterClass) -> Option<Register> {
    registers
        .iter()
        .rfind(|register| {
            register
                .slot
                .is_none_or(|(letter, _)| letter == class.letter())
        })
        .copied()
}

fn class_of(letter: char) -> Option<RegisterClass> {
    [
        RegisterClass::B,
        RegisterClass::S,
        RegisterClass::T,
        RegisterClass::U,
    ]
    .into_iter()
    .find(|class| class.letter() == letter)
}

/// Whether DXC lets a resource name a register of this class. It is placed in its own class all the same.
fn may_name(resource: Resource, class: RegisterClass) -> bool {
    let is_texture = resource
        .dimension()
        .is_some_and(|dimension| dimension != Dimension::Buffer);
    match resource.kind {
        ResourceKind::AccelerationStructure
        | ResourceKind::SubpassInput
        | ResourceKind::SubpassInputMs => true,
        // Direct3D 9 had textures and samplers in the same registers.
        _ if resource.is_sampler() || is_texture && !resource.is_writable() => {
            matches!(class, RegisterClass::S | RegisterClass::T)
        }
        _ => class == resource.register_class(),
    }
}

impl<'a> Checker<'a, '_> {
    /// The register of a lone resource. Of several, DXC's DXIL takes the last and its SPIR-V the first.
    fn checked_register(&mut self, registers: &[Register], resource: Resource) -> Option<Register> {
        for register in registers {
            if let Some((letter, _)) = register.slot
                && !class_of(letter).is_some_and(|class| may_name(resource, class))
            {
                let message = format!(
                    "a `{}` needs a `{}` register",
                    resource.name(),
                    resource.register_class().letter()
                );
                self.report(Diagnostic::error(
                    Code::InvalidAnnotation,
                    register.span,
                    message,
                ));
                return None;
            }
        }
        match self.options.target {
            Target::Dxil => registers.last().copied(),
            Target::Spirv => registers.first().copied(),
        }
    }

    fn open_buffer(&mut self, name: Ident, kind: ResourceKind, binding: Binding) -> OpenBuffer<'a> {
        let (id, element) = self
            .program
            .types
            .declare_block(self.symbols[name.name].into(), name.span);
        let ty = self
            .program
            .types
            .resource(Resource::new(kind, Access::Read, element));
        let buffer = self.resource_global(name, ty, binding);
        OpenBuffer {
            id,
            contents: self.value(ExprKind::Contents(buffer), element, name.span),
            fields: Vec::new(),
        }
    }

    fn resource_global(&mut self, name: Ident, ty: Ty, binding: Binding) -> &'a Expr<'a> {
        let block = self.buffers.blocks.last().map(|block| block.id);
        let (is_coherent, storage) = (
            binding.coherent,
            Storage::Resource(Box::new(Binding { block, ..binding })),
        );
        let id = self.program.globals.push(Global {
            name: name.name,
            ty,
            storage,
            attributes: Attributes::default(),
            is_const: true,
            is_coherent,
            precise: false,
            span: name.span,
        });
        let source = self
            .buffers
            .element_majorness
            .get(&self.program.types.innermost(ty));
        self.program
            .element_majorness
            .extend(source.map(|&source| (id, source)));
        self.value(ExprKind::Global(id), ty, name.span)
    }

    fn close_buffer(&mut self, buffer: OpenBuffer) {
        let is_pinned = buffer
            .fields
            .iter()
            .any(|field| field.pack_offset.is_some());
        self.program.types.define_struct(buffer.id, buffer.fields);
        if self
            .require_bounded_size(buffer.contents.ty, buffer.contents.span)
            .is_ok()
            && is_pinned
        {
            self.check_pinned_members(buffer.id);
        }
    }

    pub(super) fn close_globals_buffer(&mut self) {
        if let Some(buffer) = self.buffers.globals.take() {
            self.close_buffer(buffer);
        }
    }

    /// Members that `packoffset` placed must keep Direct3D's rules, and not overlap.
    fn check_pinned_members(&mut self, id: StructId) {
        let types = &self.program.types;
        let mut pinned: Vec<_> = types[id]
            .fields
            .iter()
            .filter_map(|field| Some((field.pack_offset?, field)))
            .collect();
        pinned.sort_by_key(|&(offset, _)| offset);
        let (mut faults, mut previous) = (Vec::new(), None::<(u32, &Field)>);
        for (offset, field) in pinned {
            let layout = types.layout(field.ty, field.majorness, LayoutRule::Registers);
            let fault =
                |message: String| Diagnostic::error(Code::InvalidPackOffset, field.span, message);
            if let Some((_, other)) = previous.filter(|&(end, _)| offset < end) {
                faults.push(
                    fault(format!("`{}` overlaps `{}`", field.name, other.name))
                        .related(other.span, "placed here"),
                );
            } else if !types.may_start_at(offset, field.ty, field.majorness, LayoutRule::Registers)
            {
                faults.push(
                    fault(format!("`{}` cannot start in this lane of a register", field.name))
                        .note("a vector must fit in its register, and a matrix, an array or a struct starts one"),
                );
            }
            previous = Some((offset + layout.size, field));
        }
        for fault in faults {
            self.report(fault);
        }
    }

    pub(super) fn buffer_block(
        &mut self,
        block: &'a ast::Buffer<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<()> {
        let (attributes, annotations) = (
            self.attributes(attributes, Sites::GLOBAL),
            self.annotations(block.annotations),
        );
        self.check_block_annotations(&annotations);
        let kind = if block.is_tbuffer {
            ResourceKind::TextureBuffer
        } else {
            ResourceKind::ConstantBuffer
        };
        let register = self.checked_register(
            &annotations.registers,
            Resource::new(kind, Access::Read, Ty::VOID),
        );
        let origin = vulkan_origin(attributes).unwrap_or(BufferOrigin::Block);
        let buffer = self.open_buffer(block.name, kind, binding(register, attributes, origin));
        self.buffers.blocks.push(buffer);
        self.namespace_members(block.members);
        let buffer = self
            .buffers
            .blocks
            .pop()
            .expect("the block was just pushed");
        self.close_buffer(buffer);
        Ok(())
    }

    pub(super) fn uniform_variable(
        &mut self,
        mut variable: Variable<'a>,
        attributes: Attributes<'a>,
    ) -> Checked<()> {
        let annotations = self.annotations(variable.declarator.annotations);
        self.check_uniform_annotations(&variable, &annotations);
        let innermost = self.program.types.innermost(variable.qualified.ty);
        let is_split =
            !self.buffers.is_at_top_level() && self.is_split_member(variable.qualified.ty);
        let value = if let Some(resource) = self
            .program
            .types
            .as_resource(innermost)
            .filter(|_| !is_split)
        {
            let origin = vulkan_origin(attributes).unwrap_or(BufferOrigin::Variable);
            if origin == BufferOrigin::ShaderRecord
                && (resource.kind != ResourceKind::ConstantBuffer
                    || innermost != variable.qualified.ty)
            {
                return self.error(
                    Code::InvalidDeclaration,
                    variable.name.span,
                    "a shader record is one constant buffer",
                );
            }
            let register = self.checked_register(&annotations.registers, resource);
            let coherent = variable.qualified.is_coherent;
            self.resource_global(
                variable.name,
                variable.qualified.ty,
                Binding {
                    coherent,
                    ..binding(register, attributes, origin)
                },
            )
        } else {
            self.warn_of_ignored_initializer(
                &mut variable,
                "the application sets a global unless it is `static`",
            )?;
            if let Some(origin) = vulkan_origin(attributes) {
                self.push_constant(&variable, attributes, origin)?
            } else if self.program.types.contents(innermost).has_objects
                && !self.is_storable(innermost)
            {
                let message = format!(
                    "the application cannot set a `{}`",
                    self.type_name(innermost)
                );
                return self.fail(
                    Diagnostic::error(Code::InvalidDeclaration, variable.name.span, message)
                        .help("make it `static`"),
                );
            } else if self.program.types.contents(innermost).has_resources {
                self.struct_of_resources(&variable, &annotations, attributes)?
            } else {
                self.check_global_constant(&annotations);
                let member =
                    self.buffer_member(&variable, variable.qualified.ty, &annotations, attributes);
                // Under `-Gec` in HLSL 2016, the shader may change its own copy.
                if self.options.backward_compatible && !self.is_at_least(LanguageVersion::V2017) {
                    let copy = self.add_global(
                        &variable,
                        Storage::Static {
                            init: Some(member),
                            has_effects: false,
                        },
                    );
                    self.declare(variable.name, Entity::Global(copy));
                    return Ok(());
                }
                member
            }
        };
        let mut decorations = [
            Attribute::Decorate,
            Attribute::DecorateId,
            Attribute::DecorateString,
        ]
        .into_iter();
        if let ExprKind::Global(id) = value.kind {
            self.program.globals[id].attributes = attributes;
        } else if let Some(given) = decorations.find_map(|decoration| attributes.get(decoration)) {
            return self.fail(Diagnostic::unsupported(
                given.span,
                "a decoration on a uniform that is not one resource",
            ));
        }
        self.note_requirements(attributes);
        if !self.buffers.is_at_top_level() && self.scopes.position.scope != GLOBAL_SCOPE {
            self.buffers
                .members_in_namespaces
                .entry(variable.name.name)
                .or_insert(value);
        }
        self.declare(variable.name, Entity::Alias(value));
        Ok(())
    }

    fn push_constant(
        &mut self,
        variable: &Variable,
        attributes: Attributes,
        origin: BufferOrigin,
    ) -> Checked<&'a Expr<'a>> {
        let (element, span) = (variable.qualified.ty, variable.name.span);
        if self.program.types.as_struct(element).is_none()
            || self.program.types.contents(element).has_resources
        {
            return self.error(
                Code::InvalidDeclaration,
                span,
                "a push constant is a struct of numbers",
            );
        }
        let ty = self.program.types.resource(Resource::new(
            ResourceKind::ConstantBuffer,
            Access::Read,
            element,
        ));
        let buffer = self.resource_global(variable.name, ty, binding(None, attributes, origin));
        Ok(self.value(ExprKind::Contents(buffer), element, span))
    }

    /// Adds a member to the innermost `cbuffer`, or else to `$Globals`.
    fn buffer_member(
        &mut self,
        variable: &Variable,
        ty: Ty,
        annotations: &Annotations,
        attributes: Attributes,
    ) -> &'a Expr<'a> {
        let (span, is_global) = (variable.name.span, self.buffers.blocks.is_empty());
        if is_global && self.buffers.globals.is_none() {
            let name = Ident {
                name: self.symbols.intern("$Globals"),
                span,
            };
            let binding = Binding {
                origin: BufferOrigin::Globals,
                ..Binding::default()
            };
            self.buffers.globals =
                Some(self.open_buffer(name, ResourceKind::ConstantBuffer, binding));
        }
        if is_global {
            self.note_qualifier(self.scopes.namespace(), span);
        }
        let by_register = annotations
            .registers
            .iter()
            .filter_map(|register| register.slot)
            .find(is_constant_register);
        let pack_offset = match (is_global, annotations.pack_offset) {
            (true, Some((_, span))) => {
                self.report(
                    Diagnostic::error(
                        Code::InvalidPackOffset,
                        span,
                        "`packoffset` is allowed only in a `cbuffer`",
                    )
                    .help("write `register(cN)`"),
                );
                None
            }
            (true, None) => by_register.map(|(_, number)| 16 * number),
            (false, offset) => offset.map(|(offset, _)| offset),
        };
        let field = Field {
            pack_offset,
            ..self.field_for(
                variable.name,
                super::type_syntax::Qualified {
                    ty,
                    ..variable.qualified
                },
                attributes,
            )
        };
        let buffer = self
            .buffers
            .blocks
            .last_mut()
            .or(self.buffers.globals.as_mut())
            .expect("a buffer is open");
        buffer.fields.push(field);
        let member = ExprKind::Field(buffer.contents, buffer.fields.len() as u32 - 1);
        self.value(member, ty, span)
    }

    /// Each resource in the struct becomes a global of its own, and its numbers go to a constant buffer. The variable
    /// is then a name for the struct made from those.
    fn struct_of_resources(
        &mut self,
        variable: &Variable<'a>,
        annotations: &Annotations,
        attributes: Attributes<'a>,
    ) -> Checked<&'a Expr<'a>> {
        let (ty, span) = (variable.qualified.ty, variable.name.span);
        let numbers = self
            .without_resources(ty, span)
            .map(|numbers| self.buffer_member(variable, numbers, annotations, attributes));
        // DXC's SPIR-V refuses a struct with buffers or numbers, so there each resource is numbered as a global would be.
        let types = &self.program.types;
        let is_descriptor = |leaf: Ty| {
            types
                .as_resource(leaf)
                .is_some_and(|it| it.is_sampler() || it.dimension().is_some())
        };
        let is_together = self.options.target == Target::Dxil
            || types.contents(ty).elements <= limits::STRUCT_RESOURCES.most
                && self.leaf_types(ty).into_iter().all(is_descriptor);
        let (registers, position) = (
            &annotations.registers,
            is_together.then_some(self.program.globals.len()),
        );
        let mut bindings = Bindings {
            variable,
            registers,
            attributes,
            taken: [0; 4],
            count: 0,
            position,
        };
        let is_coherent = variable.qualified.is_coherent;
        self.assemble(
            ty,
            self.symbols[variable.name.name].into(),
            numbers,
            is_coherent,
            &mut bindings,
        )
    }

    /// Whether a member of a struct or a `cbuffer` is an array whose elements are bound one by one, as in DXC's DXIL.
    fn is_split_member(&self, ty: Ty) -> bool {
        let types = &self.program.types;
        self.options.target == Target::Dxil
            && types.innermost(ty) != ty
            && types
                .as_resource(types.innermost(ty))
                .is_some_and(|resource| !resource.holds_constants())
            && types
                .flat_length(ty)
                .is_some_and(|length| length <= LONGEST_SPLIT_ARRAY)
    }

    /// The type with every resource left out, if anything remains.
    fn without_resources(&mut self, ty: Ty, span: Span) -> Option<Ty> {
        let contents = self.program.types.contents(ty);
        match self.program.types.kind(ty) {
            _ if !contents.has_resources => Some(ty),
            _ if !contents.has_numbers => None,
            TyKind::Array(element, length) => self
                .without_resources(element, span)
                .map(|element| self.program.types.array(element, length)),
            TyKind::Struct(id) => {
                let record = self.program.types[id].clone();
                let strip = |field: Field| match self.program.types.contents(field.ty).has_resources
                {
                    true => self.without_resources(field.ty, span).map(|ty| Field {
                        ty,
                        declared: ty,
                        ..field
                    }),
                    false => Some(field),
                };
                let fields = record.fields.into_iter().filter_map(strip).collect();
                let (id, stripped) = self.program.types.declare_struct(record.name, span);
                self.program.types.define_struct(id, fields);
                Some(stripped)
            }
            _ => None,
        }
    }

    fn assemble(
        &mut self,
        ty: Ty,
        name: String,
        numbers: Option<&'a Expr<'a>>,
        is_coherent: bool,
        bindings: &mut Bindings<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let (types, span) = (&self.program.types, bindings.variable.name.span);
        if let Some(numbers) = numbers.filter(|_| !types.contents(ty).has_resources) {
            return Ok(numbers);
        }

        let (mut parts, mut kept) = (Vec::new(), 0);
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let types = &self.program.types;
            let (part, record) = (types.part(ty, index), types.as_struct(ty));
            let field = record.map(|id| &types[id].fields[index as usize]);
            let name = field.map_or_else(
                || format!("{name}.{index}"),
                |field| format!("{name}.{}", field.name),
            );
            let has_numbers =
                types.contents(part).has_numbers || !types.contents(part).has_resources;
            let numbers = numbers.filter(|_| has_numbers).map(|whole| {
                let position = self.constant(crate::types::Scalar::U32, kept.into(), span);
                let kind = if record.is_some() {
                    ExprKind::Field(whole, kept)
                } else {
                    ExprKind::Index(whole, position)
                };
                kept += 1;
                self.value(kind, types.part(whole.ty, kept - 1), span)
            });
            let is_coherent = is_coherent || self.is_coherent_field(ty, index);
            parts.push(
                match types
                    .as_resource(types.innermost(part))
                    .filter(|_| !self.is_split_member(part))
                {
                    Some(resource) => {
                        self.member_resource(part, resource, &name, is_coherent, bindings)?
                    }
                    None => self.assemble(part, name, numbers, is_coherent, bindings)?,
                },
            );
        }
        Ok(self.value(
            ExprKind::Assemble(self.bump.alloc_slice_copy(&parts)),
            ty,
            span,
        ))
    }

    fn member_resource(
        &mut self,
        ty: Ty,
        resource: Resource,
        name: &str,
        coherent: bool,
        bindings: &mut Bindings,
    ) -> Checked<&'a Expr<'a>> {
        let (class, span) = (resource.register_class(), bindings.variable.name.span);
        if !limits::STRUCT_RESOURCES.allows(bindings.count.into()) {
            return self.fail(limits::STRUCT_RESOURCES.exceeded(span));
        }
        // For Vulkan the whole variable takes one run of numbers, which the back end counts from its first resource.
        let register = match (self.options.target, bindings.position) {
            (Target::Spirv, Some(_)) => bindings.registers.first().copied(),
            _ => register_for(bindings.registers, class),
        };
        let mut binding = binding(register, bindings.attributes, BufferOrigin::Variable);
        binding.vulkan = binding
            .vulkan
            .map(|(first, set)| (first.saturating_add(bindings.count), set));
        binding.register = binding
            .register
            .map(|first| first.saturating_add(bindings.taken[class as usize]));
        bindings.taken[class as usize] += self.program.types.contents(ty).elements as u32;
        bindings.count += 1;
        let name = Ident {
            name: self.symbols.intern(name),
            span,
        };
        Ok(self.resource_global(
            name,
            ty,
            Binding {
                coherent,
                part_of: bindings.position,
                ..binding
            },
        ))
    }
}
