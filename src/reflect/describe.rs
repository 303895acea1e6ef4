//! Makes the interface record from the IR and from where a back end has put things.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Usage;
use super::record::{
    Binding, Constant, EntryPoint, Member, Reflection, Resource, Struct, Type, Varying,
};
use crate::ir::{self, BufferOrigin, Global, GlobalId, GlobalKind, Module};
use crate::target::{Majorness, Options, Target, VulkanLayout};
use crate::types::{LayoutRule, StructId, Ty, Types};

/// What only a back end knows.
#[derive(Default)]
pub struct Placements {
    pub resources: FxHashMap<GlobalId, Binding>,
    pub counters: FxHashMap<GlobalId, Binding>,
    /// The descriptor heaps that have a binding, by name.
    pub heaps: BTreeMap<&'static str, Binding>,
    /// The location and the first lane of inputs and outputs.
    pub varyings: FxHashMap<GlobalId, (u32, u32)>,
}

pub fn describe(module: &Module, placements: &Placements, options: &Options) -> Reflection {
    let (cx, usage) = (&module.cx, Usage::of(module));
    let layouts = Layouts {
        types: &cx.types,
        structs: Vec::new(),
        known: FxHashMap::default(),
    };
    let mut describer = Describer {
        cx,
        placements,
        options,
        usage,
        layouts,
    };
    let mut reflection = Reflection::default();
    for (id, global) in cx.globals.iter() {
        match global.kind {
            GlobalKind::Resource(ref declared) => reflection
                .resources
                .extend(describer.resource(id, declared.origin)),
            GlobalKind::Specialization {
                id: number,
                default,
            } if describer.usage.has(id) => {
                let (name, type_name) = (global.name.clone(), cx.types.name(global.ty));
                let default = cx.constants.bits(default).unwrap_or(0);
                reflection.constants.push(Constant {
                    name,
                    id: number,
                    type_name,
                    default,
                });
            }
            _ => {}
        }
    }
    let heaps = placements
        .heaps
        .iter()
        .map(|(&name, &binding)| plain_resource(name, name.into(), None, Some(binding)));
    reflection.resources.extend(heaps);
    reflection.entry_points = module
        .entries
        .iter()
        .map(|entry| describer.entry_point(entry))
        .collect();
    Reflection {
        structs: describer.layouts.structs,
        ..reflection
    }
}

fn plain_resource(
    name: &str,
    kind: String,
    count: Option<u32>,
    binding: Option<Binding>,
) -> Resource {
    let (counter, element, stride, used_members) = Default::default();
    Resource {
        name: name.into(),
        kind,
        count,
        binding,
        counter,
        used: true,
        element,
        stride,
        used_members,
    }
}

struct Describer<'a> {
    cx: &'a ir::Context,
    placements: &'a Placements,
    options: &'a Options,
    usage: Usage,
    layouts: Layouts<'a>,
}

impl Describer<'_> {
    fn entry_point(&self, entry: &ir::EntryPoint) -> EntryPoint {
        let varyings = |ids: &[GlobalId]| ids.iter().filter_map(|&id| self.varying(id)).collect();
        EntryPoint {
            name: self.options.entry_name(&entry.name).into(),
            stage: entry.stage.name().into(),
            threads: entry.threads,
            inputs: varyings(&entry.inputs),
            outputs: varyings(&entry.outputs),
        }
    }

    fn varying(&self, id: GlobalId) -> Option<Varying> {
        let Global {
            kind: GlobalKind::Input(varying) | GlobalKind::Output(varying),
            ty,
            ..
        } = &self.cx.globals[id]
        else {
            return None;
        };
        let place = self.placements.varyings.get(&id);
        Some(Varying {
            semantic: varying.semantic.clone(),
            index: varying.index,
            type_name: self.cx.types.name(*ty),
            location: place.map(|place| place.0),
            component: place.map_or(0, |place| place.1),
            used: self.usage.has(id),
        })
    }

    /// An empty `cbuffer` is no resource.
    fn resource(&mut self, id: GlobalId, origin: BufferOrigin) -> Option<Resource> {
        let (types, global) = (&self.cx.types, &self.cx.globals[id]);
        let resource = types.as_resource(types.innermost(global.ty))?;
        let constants = types
            .as_struct(resource.element)
            .filter(|_| resource.holds_constants());
        let fields = constants.map_or(&[][..], |id| &types[id].fields);
        if origin != BufferOrigin::Variable && fields.is_empty() {
            return None;
        }
        let own_place = match origin {
            BufferOrigin::PushConstant => Some(Binding::PushConstant),
            BufferOrigin::ShaderRecord => Some(Binding::ShaderRecord),
            _ => None,
        };
        let binding = own_place.or(self.placements.resources.get(&id).copied());
        let count = types.flat_length(global.ty);
        let layout = match self.options.target {
            Target::Spirv => self.options.spirv.layout,
            Target::Dxil => VulkanLayout::Direct3D,
        };
        let (element, rule) = (
            resource.element,
            LayoutRule::for_buffer(resource.kind, own_place.is_some(), layout),
        );
        let used = binding.is_some() && self.usage.has(id);
        let read = (0..)
            .zip(fields)
            .filter(|&(member, _)| used && self.usage.has_member(id, member));
        Some(Resource {
            counter: self.placements.counters.get(&id).copied(),
            used,
            used_members: read
                .flat_map(|(_, field)| names(field).map(|(name, _)| name.clone()))
                .collect(),
            element: (element != Ty::VOID)
                .then(|| self.layouts.ty(element, resource.majorness, rule)),
            stride: resource
                .is_structured()
                .then(|| types.element_stride(element, resource.majorness, rule)),
            ..plain_resource(&global.name, resource.name(), count, binding)
        })
    }
}

/// The field, or each named bit-field that it holds with its bits.
pub fn names(
    field: &crate::types::Field,
) -> impl Iterator<Item = (&String, Option<std::ops::Range<u32>>)> {
    let named = field.named_bit_fields();
    let bit_fields = named.map(|bits| {
        (
            &bits.name,
            Some(bits.offset.into()..u32::from(bits.offset + bits.width)),
        )
    });
    field
        .bit_fields
        .is_empty()
        .then_some((&field.name, None))
        .into_iter()
        .chain(bit_fields)
}

struct Layouts<'a> {
    types: &'a Types,
    structs: Vec<Struct>,
    known: FxHashMap<(StructId, LayoutRule), usize>,
}

impl Layouts<'_> {
    fn ty(&mut self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> Type {
        let (types, inner) = (self.types, self.types.innermost(ty));
        let layout = |ty| types.layout(ty, majorness, rule);
        Type {
            name: types.name(inner),
            lengths: types
                .dimensions(ty)
                .map(|(_, length)| length.unwrap_or(0))
                .collect(),
            size: layout(ty).size,
            array_stride: types
                .dimensions(ty)
                .last()
                .map(|(array, _)| layout(array).stride),
            matrix_stride: inner.is_matrix().then(|| layout(inner).stride),
            row_major: inner.is_matrix() && majorness == Majorness::Row,
            structure: types.as_struct(inner).map(|id| self.structure(id, rule)),
        }
    }

    fn structure(&mut self, id: StructId, rule: LayoutRule) -> usize {
        if let Some(&known) = self.known.get(&(id, rule)) {
            return known;
        }
        let (types, mut members) = (self.types, Vec::new());
        for (field, &offset) in types[id]
            .fields
            .iter()
            .zip(&types.struct_layout(id, rule).offsets)
        {
            let ty = self.ty(field.ty, field.majorness, rule);
            members.extend(names(field).map(|(name, bits)| Member {
                name: name.clone(),
                offset,
                ty: ty.clone(),
                bits,
            }));
        }
        self.structs.push(Struct {
            name: types[id].name.clone(),
            members,
        });
        *self
            .known
            .entry((id, rule))
            .or_insert(self.structs.len() - 1)
    }
}
