//! Builds the reflection record of a compiled module.
//!
//! Most of the record comes from the IR: the entry points, their inputs and outputs (*varyings*),
//! the resources and the specialization constants. Bindings and locations are chosen by the back
//! end, which hands them over as [`Placements`].

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Usage;
use super::buffer_types::TypeDescriber;
use super::field_members::members_of;
use super::nodes::describe_node;
use super::record::{Binding, Constant, EntryPoint, Reflection, Resource, Varying};
use crate::ir::{self, BufferOrigin, GlobalId, GlobalKind, Module};
use crate::target::Options;
use crate::types::{Field, LayoutRule, Ty};

/// The bindings and locations that a back end has assigned.
#[derive(Default)]
pub struct Placements {
    /// The binding of each resource that has one.
    pub resources: FxHashMap<GlobalId, Binding>,
    /// The binding of the hidden counter of each buffer that has one.
    pub counters: FxHashMap<GlobalId, Binding>,
    /// The binding of each descriptor heap that has one, by the heap's name.
    pub heaps: BTreeMap<&'static str, Binding>,
    /// The location, and the first component within it, of each input and output that has one.
    pub varyings: FxHashMap<GlobalId, (u32, u32)>,
}

/// Describes the interface of `module`, which a back end has compiled with these `placements`.
pub fn describe(module: &Module, placements: &Placements, options: &Options) -> Reflection {
    let cx = &module.cx;
    let mut describer = InterfaceDescriber {
        cx,
        placements,
        options,
        usage: Usage::of(module),
        buffer_types: TypeDescriber::new(&cx.types),
    };

    let mut resources = Vec::new();
    let mut constants = Vec::new();
    for (global_id, global) in cx.globals.iter() {
        match global.kind {
            GlobalKind::Resource(ref declaration) => {
                if let Some(resource) = describer.resource(global_id, declaration.origin) {
                    resources.push(resource);
                }
            }
            GlobalKind::Specialization { id, default } if describer.usage.has(global_id) => {
                constants.push(Constant {
                    name: global.name.clone(),
                    id,
                    type_name: cx.types.name(global.ty),
                    default: cx.constants.bits(default).unwrap_or(0),
                });
            }
            _ => {}
        }
    }
    for (name, &binding) in &placements.heaps {
        resources.push(descriptor_heap(name, binding));
    }

    let entry_points = module
        .entries
        .iter()
        .map(|entry| describer.entry_point(entry))
        .collect();

    Reflection {
        entry_points,
        resources,
        structs: describer.buffer_types.into_structs(),
        constants,
    }
}

/// Describes a descriptor heap as an unbounded resource whose kind is the heap's name.
fn descriptor_heap(name: &str, binding: Binding) -> Resource {
    Resource {
        name: name.to_owned(),
        kind: name.to_owned(),
        count: None,
        binding: Some(binding),
        counter: None,
        used: true,
        element: None,
        stride: None,
        used_members: Vec::new(),
    }
}

/// Describes the entry points and the resources of one module.
struct InterfaceDescriber<'a> {
    cx: &'a ir::Context,
    placements: &'a Placements,
    options: &'a Options,
    usage: Usage,
    buffer_types: TypeDescriber<'a>,
}

impl InterfaceDescriber<'_> {
    fn entry_point(&mut self, entry: &ir::EntryPoint) -> EntryPoint {
        EntryPoint {
            name: self.options.entry_name(&entry.name).into(),
            stage: entry.stage.name().into(),
            threads: entry.threads,
            inputs: self.varyings(&entry.inputs),
            outputs: self.varyings(&entry.outputs),
            node: entry
                .node
                .as_ref()
                .map(|node| describe_node(node, &mut self.buffer_types)),
        }
    }

    /// Describes those of `globals` that are stage inputs or outputs.
    fn varyings(&self, globals: &[GlobalId]) -> Vec<Varying> {
        let mut varyings = Vec::new();
        for &id in globals {
            let global = &self.cx.globals[id];
            let (GlobalKind::Input(varying) | GlobalKind::Output(varying)) = &global.kind else {
                continue;
            };
            let (location, component) = match self.placements.varyings.get(&id) {
                Some(&(location, component)) => (Some(location), component),
                None => (None, 0),
            };
            varyings.push(Varying {
                semantic: varying.semantic.clone(),
                index: varying.index,
                type_name: self.cx.types.name(global.ty),
                location,
                component,
                used: self.usage.has(id),
            });
        }
        varyings
    }

    /// Describes a global that is a resource or an array of resources. Returns `None` for an empty
    /// `cbuffer`, which does not count as a resource.
    fn resource(&mut self, id: GlobalId, origin: BufferOrigin) -> Option<Resource> {
        let types = &self.cx.types;
        let global = &self.cx.globals[id];
        let resource = types.as_resource(types.innermost(global.ty))?;

        let constants: &[Field] = match types.as_struct(resource.element) {
            Some(contents) if resource.holds_constants() => &types[contents].fields,
            _ => &[],
        };
        // Any origin but `Variable` is a form of constant buffer, such as a `cbuffer` block.
        if origin != BufferOrigin::Variable && constants.is_empty() {
            return None;
        }

        let binding = match origin {
            BufferOrigin::PushConstant => Some(Binding::PushConstant),
            BufferOrigin::ShaderRecord => Some(Binding::ShaderRecord),
            _ => self.placements.resources.get(&id).copied(),
        };
        let used = binding.is_some() && self.usage.has(id);
        let used_members = if used {
            self.used_members(id, constants)
        } else {
            Vec::new()
        };

        // A shader record is laid out in the same way as push constants.
        let is_push_constant = matches!(
            origin,
            BufferOrigin::PushConstant | BufferOrigin::ShaderRecord
        );
        let rule = LayoutRule::for_target(resource.kind, is_push_constant, self.options);
        let majorness = resource.majorness;
        let element = match resource.element {
            // A resource such as a sampler has no element type.
            Ty::VOID => None,
            element => Some(self.buffer_types.describe(element, majorness, rule)),
        };
        let stride = if resource.is_structured() {
            Some(types.element_stride(resource.element, majorness, rule))
        } else {
            None
        };

        Some(Resource {
            name: global.name.clone(),
            kind: resource.name(),
            count: types.flat_length(global.ty),
            binding,
            counter: self.placements.counters.get(&id).copied(),
            used,
            element,
            stride,
            used_members,
        })
    }

    /// The names of the members that the code reads, in a constant buffer that has these `fields`.
    fn used_members(&self, buffer: GlobalId, fields: &[Field]) -> Vec<String> {
        let mut names = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            if self.usage.has_member(buffer, index as u32) {
                for member in members_of(field) {
                    names.push(member.name.to_owned());
                }
            }
        }
        names
    }
}
