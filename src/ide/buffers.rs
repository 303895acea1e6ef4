//! Says where the members of buffers lie, and where resources are bound.
//!
//! Hover shows both Direct3D and Vulkan. A shader may differ between them, by `#ifdef __spirv__` or
//! by a `[[vk::…]]` attribute, so the other target gets an analysis of its own. Inlay hints show
//! only the target that the flags name.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::index::Target as NameTarget;
use super::index::declarations::DeclarationId;
use super::{Analysis, InlayHint, SymbolKind};
use crate::ir::{Binding, BufferOrigin};
use crate::reflection::{self, Reflection};
use crate::sema::tree::{ExprKind, Storage};
use crate::sema::{Entity, Program};
use crate::target::{Majorness, Target, VulkanLayout};
use crate::types::{LayoutRule, ResourceKind, StructId, Ty, Types};

const TARGETS: [(Target, &str); 2] = [(Target::Dxil, "Direct3D"), (Target::Spirv, "Vulkan")];

/// A kind of buffer that holds a struct, at any depth.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Holder {
    kind: ResourceKind,
    is_push_constant: bool,
}

impl Holder {
    fn noun(self) -> &'static str {
        match self.kind {
            _ if self.is_push_constant => "push constant",
            ResourceKind::ConstantBuffer => "constant buffer",
            ResourceKind::TextureBuffer => "texture buffer",
            _ => "structured buffer",
        }
    }
}

impl Analysis {
    /// Returns a hint after each member of a buffer, with its offset and the padding after it.
    pub fn inlay_hints(&self, path: &Path) -> Vec<InlayHint> {
        let (Some(file), Some(model)) = (self.files.find(path), self.snapshot.model()) else {
            return Vec::new();
        };
        let index = self.index();
        let types = &model.program.types;
        let text = self.files[file].text();

        // For each offset, the labels with the kind of buffer that gives each.
        let mut labels: BTreeMap<usize, Vec<(&str, String)>> = BTreeMap::new();
        let mut structs = Vec::from_iter(holders_of_structs(&model.program));
        structs.sort_by_key(|(id, _)| *id);
        for (id, holders) in structs {
            for holder in holders {
                let rule = self.layout_rule(holder, self.settings.job.options.target);
                for (field, label) in offset_labels(types, id, rule) {
                    if let Some(declaration) =
                        index.links.declaration_at(types[id].fields[field].span)
                        && let Some(site) =
                            self.site(index.declarations[declaration].heading.declarator)
                        && site.file == file
                    {
                        let end = site.range.end;
                        let offset = end + usize::from(text[end..].starts_with([';', ',']));
                        labels
                            .entry(offset)
                            .or_default()
                            .push((holder.noun(), label));
                    }
                }
            }
        }

        let mut hints = Vec::new();
        for (offset, labels) in labels {
            hints.push(InlayHint {
                offset: self.files[file]
                    .source()
                    .written_range(offset..offset)
                    .start,
                label: merge_labels(labels),
            });
        }
        hints
    }

    /// Returns a line for each target and each kind of buffer that holds the member `main`.
    pub(super) fn describe_layouts(&self, main: DeclarationId) -> Vec<String> {
        let mut lines = Vec::new();
        if self.stored_fields(main).is_empty() {
            return lines;
        }
        for (target, api) in TARGETS {
            let (analysis, main) = self.for_target(target, main);
            let Some(model) = analysis.snapshot.model() else {
                continue;
            };
            let types = &model.program.types;
            let name = &analysis.snapshot.symbols[analysis.index().declarations[main].name.name];
            let holders = holders_of_structs(&model.program);
            for (id, field) in analysis.stored_fields(main) {
                for &holder in holders.get(&id).into_iter().flatten() {
                    let layout =
                        describe_field(types, id, field, name, self.layout_rule(holder, target));
                    let line = format!("{api}, in a {}: {layout}", holder.noun());
                    if !lines.contains(&line) {
                        lines.push(line);
                    }
                }
            }
        }
        lines
    }

    /// Returns the struct and the index of the field that stores a member, in each instance.
    fn stored_fields(&self, main: DeclarationId) -> Vec<(StructId, usize)> {
        let Some(model) = self.snapshot.model() else {
            return Vec::new();
        };
        let mut fields = Vec::new();
        for entity in self.entities_declared_by(main) {
            let (owner, field) = match entity {
                Entity::Member(member) if member.inner.is_none() => (member.owner, member.field),
                Entity::Alias(value) if let ExprKind::Field(block, field) = value.kind => {
                    (block.ty, field)
                }
                _ => continue,
            };
            // A struct that is too large has lost its fields.
            let types = &model.program.types;
            if let Some(id) = types.as_struct(owner)
                && (field as usize) < types[id].fields.len()
            {
                fields.push((id, field as usize));
            }
        }
        fields
    }

    fn layout_rule(&self, holder: Holder, target: Target) -> LayoutRule {
        let layout = match target {
            Target::Dxil => VulkanLayout::Direct3D,
            Target::Spirv => self.settings.job.options.spirv.layout,
        };
        LayoutRule::for_buffer(holder.kind, holder.is_push_constant, layout)
    }

    /// Returns the analysis for a target, and its version of the declaration `main`. If the other
    /// target has no such declaration, they are this analysis and `main`.
    fn for_target(&self, target: Target, main: DeclarationId) -> (&Analysis, DeclarationId) {
        if target == self.settings.job.options.target {
            return (self, main);
        }
        let other = self.for_other_target.get_or_init(|| {
            let mut settings = self.settings.clone();
            settings.request.options.target = target;
            settings.job.options.target = target;
            Box::new(Analysis::with_settings(settings, &self.files))
        });

        if let Some(place) = self.name_place(self.index().declarations[main].name)
            && let written = self.written_place(&place.text)
            && let Some((_, occurrence)) = other.occurrence_at(&written.path, written.range.start)
            && let NameTarget::Declared(same) = occurrence.target
        {
            return (other, same);
        }
        (self, main)
    }

    /// Returns a line for each target, if `main` declares a resource or a constant buffer.
    pub(super) fn describe_bindings(&self, main: DeclarationId) -> Vec<String> {
        let mut lines = Vec::new();
        if !matches!(
            self.index().declarations[main].kind,
            SymbolKind::Global | SymbolKind::ConstantBuffer
        ) {
            return lines;
        }
        let is_resource = self.declared_binding(main).is_some();
        if !is_resource {
            return lines;
        }
        for (target, api) in TARGETS {
            let (analysis, main) = self.for_target(target, main);
            if analysis.settings.job.options.target == target
                && let Some(binding) = analysis.describe_binding(main)
            {
                lines.push(format!("{api}: {binding}"));
            }
        }
        lines
    }

    /// Returns what the declaration of a resource says of its binding, and the resource's type.
    fn declared_binding(&self, main: DeclarationId) -> Option<(&Binding, Ty)> {
        let span = self.index().declarations[main].name.span;
        for (_, global) in self.snapshot.model()?.program.globals.iter() {
            if let Storage::Resource(binding) = &global.storage
                && global.span == span
                && binding.origin != BufferOrigin::Globals
                && binding.part_of.is_none()
            {
                return Some((binding, global.ty));
            }
        }
        None
    }

    /// Says where a resource is bound on this analysis's own target.
    fn describe_binding(&self, main: DeclarationId) -> Option<String> {
        if let Some(binding) = self.evident_binding(main) {
            return Some(spell_binding(binding));
        }
        self.declared_binding(main)?;

        // Only a compile can tell, since the choice depends on the flags and on what is used.
        let name = &self.snapshot.symbols[self.index().declarations[main].name.name];
        let resources = self
            .reflection()
            .map_or(&[][..], |reflection| &reflection.resources);
        let namesakes: Vec<_> = resources
            .iter()
            .filter(|resource| resource.name == name)
            .collect();
        let [resource] = namesakes[..] else {
            return Some("chosen when an entry point is compiled".into());
        };
        Some(match resource.binding {
            Some(binding) => spell_binding(binding),
            None => "not bound, because the entry point does not use it".into(),
        })
    }

    /// Returns the binding of a resource, if its declaration alone decides that.
    fn evident_binding(&self, main: DeclarationId) -> Option<reflection::Binding> {
        let (binding, ty) = self.declared_binding(main)?;
        let options = &self.settings.job.options;
        let space = binding.space.unwrap_or(0);
        if options.target == Target::Dxil {
            let types = &self.snapshot.model()?.program.types;
            return Some(reflection::Binding::Register {
                class: types
                    .as_resource(types.innermost(ty))?
                    .register_class()
                    .letter(),
                register: binding.register?,
                space,
            });
        }

        let mut flags = self
            .settings
            .request
            .flags
            .iter()
            .map(|flag| flag.spec.name);
        let is_remapped =
            flags.any(|flag| flag.ends_with("-shift") || flag == "-fvk-bind-register");
        let (set, binding) = match (binding.origin, binding.vulkan) {
            (BufferOrigin::PushConstant, _) => return Some(reflection::Binding::PushConstant),
            (BufferOrigin::ShaderRecord, _) => return Some(reflection::Binding::ShaderRecord),
            (_, Some((binding, Some(set)))) => (set, binding),
            _ if is_remapped || options.default_space.is_some() => return None,
            (_, Some((_, None))) if space != 0 => return None,
            (_, Some((binding, None))) => (0, binding),
            (_, None) => (space, binding.register?),
        };
        Some(reflection::Binding::Descriptor { set, binding })
    }

    fn reflection(&self) -> Option<&Reflection> {
        let compile = || self.compile()?.product?.reflection;
        self.reflection.get_or_init(compile).as_ref()
    }
}

fn spell_binding(binding: reflection::Binding) -> String {
    match binding {
        reflection::Binding::Register {
            class,
            register,
            space,
        } => format!("`register({class}{register}, space{space})`"),
        reflection::Binding::Descriptor { set, binding } => format!("set {set}, binding {binding}"),
        reflection::Binding::PushConstant => "a push constant".into(),
        reflection::Binding::ShaderRecord => "the shader record".into(),
    }
}

/// Finds the structs that lie in a buffer, each with the kinds of buffer that hold it.
fn holders_of_structs(program: &Program) -> FxHashMap<StructId, Vec<Holder>> {
    let types = &program.types;

    // A buffer from a descriptor heap is no global, so the other types of the program count too.
    let mut used_types = Vec::new();
    for (_, global) in program.globals.iter() {
        let is_push_constant = matches!(&global.storage, Storage::Resource(binding)
            if matches!(binding.origin, BufferOrigin::PushConstant | BufferOrigin::ShaderRecord));
        used_types.push((global.ty, is_push_constant));
    }
    used_types.extend(program.locals.iter().map(|(_, local)| (local.ty, false)));
    used_types.extend(
        program
            .functions
            .iter()
            .map(|(_, function)| (function.result, false)),
    );

    let mut pending = Vec::new();
    for (ty, is_push_constant) in used_types {
        if let Some(resource) = types.as_resource(types.innermost(ty))
            && (resource.holds_constants() || resource.is_structured())
        {
            let kind = if resource.is_structured() {
                ResourceKind::Structured
            } else {
                resource.kind
            };
            pending.push((
                resource.element,
                Holder {
                    kind,
                    is_push_constant,
                },
            ));
        }
    }

    let mut holders: FxHashMap<StructId, Vec<Holder>> = FxHashMap::default();
    pending.reverse();
    while let Some((ty, holder)) = pending.pop() {
        if let Some(id) = types.as_struct(types.innermost(ty))
            && let known = holders.entry(id).or_default()
            && !known.contains(&holder)
        {
            known.push(holder);
            pending.extend(
                types[id]
                    .fields
                    .iter()
                    .map(|field| (field.declared, holder)),
            );
        }
    }
    holders
}

/// Says where the member `name`, which the field at `index` stores, lies in its struct.
fn describe_field(
    types: &Types,
    id: StructId,
    index: usize,
    name: &str,
    rule: LayoutRule,
) -> String {
    let field = &types[id].fields[index];
    let offset = types.struct_layout(id, rule).offsets[index];
    let layout = types.layout(field.ty, field.majorness, rule);

    let mut text = format!("offset {offset}, size {}", layout.size);
    if let Some(bits) = field.bit_fields.iter().find(|bits| bits.name == name) {
        text += &format!(", {} bits from bit {}", bits.width, bits.offset);
    }
    if types.innermost(field.ty) != field.ty {
        text += &format!(", stride {}", layout.stride);
    }
    if types.innermost(field.declared).is_matrix() {
        text += match field.majorness {
            Majorness::Row => ", row-major",
            Majorness::Column => ", column-major",
        };
    }
    text
}

/// Returns the index of each field of a struct, with its offset and any padding in words.
fn offset_labels(types: &Types, id: StructId, rule: LayoutRule) -> Vec<(usize, String)> {
    let fields = types.fields_by_offset(id, rule);
    let struct_size = types.struct_layout(id, rule).layout.size;

    let mut labels = Vec::new();
    for (position, (field, bytes)) in fields.iter().enumerate() {
        let next_start = fields
            .get(position + 1)
            .map_or(struct_size, |(_, next)| next.start);
        let mut label = format!("offset {}", bytes.start);
        if next_start > bytes.end {
            label += &format!(", then {} bytes of padding", next_start - bytes.end);
        }
        labels.push((*field, label));
    }
    labels
}

/// Joins the labels of one member. The kinds of buffer are named only if their labels differ.
fn merge_labels(mut labels: Vec<(&str, String)>) -> String {
    if labels.iter().all(|(_, label)| *label == labels[0].1) {
        return labels.remove(0).1;
    }
    let named: Vec<String> = labels
        .iter()
        .map(|(noun, label)| format!("{noun}: {label}"))
        .collect();
    named.join("; ")
}
