//! The records in `dx.entryPoints`, which describe each entry point and the settings of its stage.
//!
//! ```text
//! !{function, name, signatures, resources, properties}
//!
//! !{void ()* @main, !"main", null, !1, !{i32 4, !{i32 8, i32 8, i32 1}}}     [numthreads(8, 8, 1)]
//! ```
//!
//! The properties are a list in which a tag comes before each value. A shader has one record. A
//! library has one for each entry point, after a first record that stands for no function and holds
//! the resources and most of the shader flags.

use super::nodes::{add_node_properties, node_tag};
use super::signatures::signature_lists;
use super::tagged_lists::TaggedList;
use crate::dxil::interface::{EntryInfo, ProgramInfo, ShaderFlags, StageProps, node_props};
use crate::dxil::llvm::types::{F32, I64};
use crate::dxil::llvm::{MdNode, Module};
use crate::dxil::shader_kind;
use crate::ir::WaveSize;
use crate::target::{ShaderModel, Stage};

/// The position of the resources among the operands of a record.
pub(super) const RESOURCES_OPERAND: usize = 3;

/// Shader model 6.8 is the first in which `[WaveSize]` is written as a range.
const RANGED_WAVE_SIZE_MODEL: ShaderModel = ShaderModel(8);

/// The tags of an entry point's properties.
pub mod tag {
    pub const SHADER_FLAGS: u32 = 0;
    pub const GS_STATE: u32 = 1;
    pub const DS_STATE: u32 = 2;
    pub const HS_STATE: u32 = 3;
    pub const NUM_THREADS: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const RAY_PAYLOAD_SIZE: u32 = 6;
    pub const RAY_ATTRIBUTE_SIZE: u32 = 7;
    pub const SHADER_KIND: u32 = 8;
    pub const MS_STATE: u32 = 9;
    pub const AS_STATE: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const RANGED_WAVE_SIZE: u32 = 23;
}

/// Returns the operands of `dx.entryPoints`. `resources` is the operand of `dx.resources`.
pub(super) fn entry_point_records(
    module: &mut Module,
    program: &ProgramInfo,
    resources: Option<MdNode>,
) -> Vec<MdNode> {
    // DXC lists a library's entry points by their functions' names, and this keeps its order.
    let mut entries: Vec<&EntryInfo> = program.entries.iter().collect();
    entries.sort_by_key(|entry| &module.functions[entry.function as usize].name);

    let mut records = Vec::new();
    let mut entry_resources = resources;
    if is_library(program) {
        records.push(library_record(module, program, resources));
        entry_resources = None;
    }
    for entry in entries {
        records.push(entry_record(module, program, entry, entry_resources));
    }
    records
}

/// Whether the program is a library, whose profile names no stage.
fn is_library(program: &ProgramInfo) -> bool {
    program.stage().is_none()
}

/// Returns the record that describes a library as a whole.
fn library_record(module: &mut Module, program: &ProgramInfo, resources: Option<MdNode>) -> MdNode {
    let mut properties = TaggedList::default();
    add_shader_flags(module, &mut properties, program.flags);
    if let Some(space) = program.options.default_space {
        properties.push(tag::AUTO_BINDING_SPACE, module.md_i32_tuple([space]));
    }

    let function = None;
    let name = Some(module.md_string(""));
    let signatures = None;
    let properties = properties.finish(module);
    module.md_tuple([function, name, signatures, resources, properties])
}

fn entry_record(
    module: &mut Module,
    program: &ProgramInfo,
    entry: &EntryInfo,
    resources: Option<MdNode>,
) -> MdNode {
    let mut properties = TaggedList::default();
    if is_library(program) {
        let kind = shader_kind::number(entry.source.stage);
        add_shader_flags(module, &mut properties, ShaderFlags::of_attributes(entry));
        properties.push(tag::SHADER_KIND, module.md_i32(kind.into()));
        add_stage_properties(module, &mut properties, program, entry);
        // `-auto-binding-space` goes only into the library's own record. DXC gives each entry point
        // the property too, but always as 0, whatever the option says.
        properties.push(tag::AUTO_BINDING_SPACE, module.md_i32_tuple([0]));
    } else {
        add_shader_flags(module, &mut properties, program.flags);
        add_stage_properties(module, &mut properties, program, entry);
    }

    let function = Some(function_node(module, entry.function));
    let name = module.functions[entry.function as usize].name.clone();
    let name = Some(module.md_string(&name));
    let signatures = signature_lists(module, program, &entry.signatures);
    let properties = properties.finish(module);
    module.md_tuple([function, name, signatures, resources, properties])
}

fn function_node(module: &mut Module, function: u32) -> MdNode {
    module.md_value(module.functions[function as usize].value)
}

fn add_shader_flags(module: &mut Module, properties: &mut TaggedList, flags: ShaderFlags) {
    if !flags.is_empty() {
        properties.push(tag::SHADER_FLAGS, module.md_scalar(I64, flags.bits()));
    }
}

/// Adds the properties that depend on the stage. The fields of each state tuple are listed in the
/// order that DXIL gives them.
fn add_stage_properties(
    module: &mut Module,
    properties: &mut TaggedList,
    program: &ProgramInfo,
    entry: &EntryInfo,
) {
    let num_threads = entry.num_threads().map(|size| module.md_i32_tuple(size));
    let payload_size = module.md_i32(entry.payload_bytes);
    let attribute_size = module.md_i32(entry.attribute_bytes);

    match entry.stage_props {
        StageProps::Geometry {
            input_primitive,
            max_vertices,
            stream_mask,
            output_topology,
            instances,
        } => {
            let state = [
                input_primitive,
                max_vertices,
                stream_mask,
                output_topology,
                instances,
            ];
            properties.push(tag::GS_STATE, module.md_i32_tuple(state));
        }
        StageProps::Domain {
            domain,
            input_points,
        } => {
            properties.push(tag::DS_STATE, module.md_i32_tuple([domain, input_points]));
        }
        StageProps::Hull {
            input_points,
            output_points,
            domain,
            partitioning,
            output_primitive,
            max_tess_factor,
        } => {
            let patch_constant_function = entry
                .patch_constant_function
                .expect("a hull shader has a patch constant function");
            let state = [
                function_node(module, patch_constant_function),
                module.md_i32(input_points),
                module.md_i32(output_points),
                module.md_i32(domain),
                module.md_i32(partitioning),
                module.md_i32(output_primitive),
                module.md_scalar(F32, max_tess_factor.to_bits().into()),
            ];
            properties.push(tag::HS_STATE, module.md_tuple(state));
        }
        StageProps::Mesh {
            max_vertices,
            max_primitives,
            output_topology,
        } => {
            let state = [
                num_threads.expect("a mesh shader has `numthreads`"),
                module.md_i32(max_vertices),
                module.md_i32(max_primitives),
                module.md_i32(output_topology),
                payload_size,
            ];
            properties.push(tag::MS_STATE, module.md_tuple(state));
        }
        // The other stages have no settings for fixed-function hardware, but some have sizes.
        StageProps::None => match entry.source.stage {
            Stage::Amplification => {
                let state = [num_threads, Some(payload_size)];
                properties.push(tag::AS_STATE, module.md_tuple(state));
            }
            Stage::AnyHit | Stage::ClosestHit => {
                properties.push(tag::RAY_PAYLOAD_SIZE, payload_size);
                properties.push(tag::RAY_ATTRIBUTE_SIZE, attribute_size);
            }
            Stage::Miss | Stage::Callable => properties.push(tag::RAY_PAYLOAD_SIZE, payload_size),
            Stage::Node if let Some(node) = &entry.source.node => {
                let launch = node_props::launch_type(node.launch);
                properties.push(node_tag::LAUNCH_TYPE, module.md_i32(launch));
                if let Some(size) = entry.source.wave_size {
                    add_wave_size(module, properties, size, program.model);
                }
                add_node_properties(module, properties, node);
                properties.push(
                    tag::NUM_THREADS,
                    num_threads.expect("a node has `numthreads`"),
                );
            }
            // Of the rest, only a compute shader has thread groups.
            _ => {
                if let Some(num_threads) = num_threads {
                    properties.push(tag::NUM_THREADS, num_threads);
                }
                if let Some(size) = entry.source.wave_size {
                    add_wave_size(module, properties, size, program.model);
                }
            }
        },
    }
}

/// Adds `[WaveSize]`. From shader model 6.8 on it is written as a minimum, a maximum and a
/// preferred size, of which the last two are 0 if the attribute gives only one size.
fn add_wave_size(
    module: &mut Module,
    properties: &mut TaggedList,
    size: WaveSize,
    model: ShaderModel,
) {
    if model < RANGED_WAVE_SIZE_MODEL {
        properties.push(tag::WAVE_SIZE, module.md_i32_tuple([size.least]));
        return;
    }
    let range = if size.most > size.least {
        [size.least, size.most, size.preferred]
    } else {
        [size.least, 0, 0]
    };
    properties.push(tag::RANGED_WAVE_SIZE, module.md_i32_tuple(range));
}
