//! Reads the records of `dx.entryPoints`.
//!
//! ```text
//! !{function, name, signatures, resources, properties}
//! ```

use super::StoredProfile;
use super::node::Node;
use super::signatures::{StoredSignatures, read_signatures};
use crate::dxil::metadata::entry_points::tag;
use crate::dxil::{ShaderFlags, StageProps};
use crate::reader::bitcode::{Constant, FunctionId, ValueKind};
use crate::target::Stage;

const FUNCTION_OPERAND: usize = 0;
const NAME_OPERAND: usize = 1;
const SIGNATURES_OPERAND: usize = 2;
pub(super) const RESOURCES_OPERAND: usize = 3;
const PROPERTIES_OPERAND: usize = 4;

/// An entry point, or a library as a whole.
#[derive(Debug)]
pub struct EntryRecord<'a> {
    /// The record of a whole library has no function, and a `STAT` part may leave it out.
    pub function: Option<FunctionId>,
    pub name: &'a str,
    /// DXIL's `ShaderKind`.
    pub shader_kind: u32,
    pub signatures: StoredSignatures<'a>,
    pub flags: ShaderFlags,
    pub stage_props: StageProps,
    /// The size of a thread group, which is all zeros in a stage that has none.
    pub num_threads: [u32; 3],
}

pub(super) fn read_entry_points<'a>(
    records: &[Node<'a, '_>],
    profile: StoredProfile,
) -> Option<Vec<EntryRecord<'a>>> {
    if records.is_empty() || (profile.stage.is_some() && records.len() > 1) {
        return None;
    }
    records
        .iter()
        .map(|&record| read_entry_point(record, profile))
        .collect()
}

fn read_entry_point<'a>(record: Node<'a, '_>, profile: StoredProfile) -> Option<EntryRecord<'a>> {
    let mut entry = EntryRecord {
        function: None,
        name: record.string(NAME_OPERAND)?,
        shader_kind: Stage::number(profile.stage).into(),
        signatures: read_signatures(record.optional_node(SIGNATURES_OPERAND)?)?,
        flags: ShaderFlags::empty(),
        stage_props: StageProps::None,
        num_threads: [0; 3],
    };
    if let Some(value) = record.value(FUNCTION_OPERAND)
        && let ValueKind::Function(function) = record.module.values[value].kind
    {
        entry.function = Some(function);
    }
    if let Some(properties) = record.optional_node(PROPERTIES_OPERAND)? {
        read_properties(properties, &mut entry)?;
    }
    Some(entry)
}

fn read_properties(properties: Node, entry: &mut EntryRecord) -> Option<()> {
    for (tag, index) in properties.tags()? {
        match tag {
            tag::SHADER_FLAGS => {
                entry.flags = ShaderFlags::from_bits_retain(properties.integer(index)?);
            }
            tag::SHADER_KIND => entry.shader_kind = properties.word(index)?,
            tag::NUM_THREADS => entry.num_threads = properties.node(index)?.words()?,
            tag::GS_STATE => entry.stage_props = read_geometry_state(properties.node(index)?)?,
            tag::HS_STATE => entry.stage_props = read_hull_state(properties.node(index)?)?,
            tag::DS_STATE => {
                let [domain, input_points] = properties.node(index)?.words()?;
                entry.stage_props = StageProps::Domain {
                    domain,
                    input_points,
                };
            }
            tag::MS_STATE => {
                let state = properties.node(index)?;
                entry.num_threads = state.node(0)?.words()?;
                entry.stage_props = StageProps::Mesh {
                    max_vertices: state.word(1)?,
                    max_primitives: state.word(2)?,
                    output_topology: state.word(3)?,
                };
            }
            tag::AS_STATE => entry.num_threads = properties.node(index)?.node(0)?.words()?,
            _ => {}
        }
    }
    Some(())
}

fn read_geometry_state(state: Node) -> Option<StageProps> {
    Some(StageProps::Geometry {
        input_primitive: state.word(0)?,
        max_vertices: state.word(1)?,
        stream_mask: state.word(2)?,
        output_topology: state.word(3)?,
        instances: state.word(4)?,
    })
}

/// The first operand of a hull shader's state is the patch constant function.
fn read_hull_state(state: Node) -> Option<StageProps> {
    let Constant::Float(max_tess_factor) = *state.module.constant(state.value(6)?)? else {
        return None;
    };
    Some(StageProps::Hull {
        input_points: state.word(1)?,
        output_points: state.word(2)?,
        domain: state.word(3)?,
        partitioning: state.word(4)?,
        output_primitive: state.word(5)?,
        max_tess_factor: f32::from_bits(max_tess_factor.try_into().ok()?),
    })
}
