//! Writes the settings of a shader's stage, from the runtime info that opens its `PSV0` part.
//!
//! ```text
//! ; Pipeline Runtime Information:
//! ;
//! ;PSVRuntimeInfo:
//! ; Pixel Shader
//! ; DepthOutput=0
//! ```
//!
//! Each version of the runtime info adds fields to its end, and only the fields that are there are
//! written. `dxil::container::pipeline_state` describes the format of the part.

use std::ffi::CStr;

use super::{Comment, Result, name_of};
use crate::base::ByteReader;
use crate::reader::ReadError;
use crate::target::Stage;

// The names of DXIL's `TessellatorDomain`, `TessellatorOutputPrimitive`, `InputPrimitive`,
// `PrimitiveTopology` and `MeshOutputTopology`.
const DOMAINS: [(u32, &str); 3] = [(1, "isoline"), (2, "tri"), (3, "quad")];
#[rustfmt::skip]
const TESSELLATED_PRIMITIVES: [(u32, &str); 4] =
    [(1, "point"), (2, "line"), (3, "triangle_cw"), (4, "triangle_ccw")];
#[rustfmt::skip]
const INPUT_PRIMITIVES: [(u32, &str); 5] =
    [(1, "point"), (2, "line"), (3, "triangle"), (6, "lineadj"), (7, "triangleadj")];
const STREAM_TOPOLOGIES: [(u32, &str); 3] = [(1, "point"), (3, "line"), (5, "triangle")];
const MESH_TOPOLOGIES: [(u32, &str); 3] = [(0, "undefined"), (1, "line"), (2, "triangle")];

/// A patch of N control points has the number `PATCH_BASE + N` in `InputPrimitive`.
const PATCH_BASE: u32 = 7;
const MAX_CONTROL_POINTS: u32 = 32;

struct RuntimeInfo {
    /// Four words whose meaning depends on the stage. A flag is the first byte of its word.
    stage_words: [u32; 4],
    min_wave_lanes: u32,
    max_wave_lanes: u32,
    version_1: Option<Version1Fields>,
    /// The size of a thread group, from version 2 on.
    num_threads: Option<[u32; 3]>,
    /// The name of the entry point, from version 3 on.
    entry_name: Option<String>,
    /// The size of the `groupshared` variables, from version 4 on.
    group_shared_bytes: Option<u32>,
}

/// The fields that version 1 of the runtime info adds.
struct Version1Fields {
    stage: Option<Stage>,
    uses_view_id: bool,
    mesh_topology: u8,
    /// The number of elements in the input, the output and the patch constant signature.
    element_counts: [u8; 3],
    input_registers: u8,
    /// The number of registers in each output stream.
    output_registers: [u8; 4],
}

/// `program_stage` is the stage in the program's header, which version 0 does not repeat.
pub fn write(comment: &mut Comment, part: &[u8], program_stage: Option<Stage>) -> Result {
    let info = RuntimeInfo::read(part).ok_or_else(|| ReadError::damaged_part(b"PSV0"))?;
    let stage = match &info.version_1 {
        Some(fields) => fields.stage,
        None => program_stage,
    };

    comment.title("Pipeline Runtime Information: ")?;
    comment.indented_line(0, "PSVRuntimeInfo:")?;
    if let Some(stage) = stage {
        for line in info.stage_lines(stage) {
            comment.line(line)?;
        }
    }
    let min_lanes = info.min_wave_lanes;
    let max_lanes = info.max_wave_lanes;
    if min_lanes == max_lanes {
        comment.line(format!("WaveSize={min_lanes}"))?;
    } else {
        comment.line(format!("MinimumExpectedWaveLaneCount: {min_lanes}"))?;
        comment.line(format!("MaximumExpectedWaveLaneCount: {max_lanes}"))?;
    }
    if let Some(fields) = &info.version_1 {
        fields.write(comment)?;
    }
    if let Some(name) = &info.entry_name {
        comment.line(format!("EntryFunctionName: {name}"))?;
    }
    comment.blank_line()
}

impl RuntimeInfo {
    fn read(part: &[u8]) -> Option<RuntimeInfo> {
        let mut rest = ByteReader::new(part);
        let size = rest.word()?;
        let mut fields = ByteReader::new(rest.bytes(size)?);
        let mut info = RuntimeInfo {
            stage_words: read_words(&mut fields)?,
            min_wave_lanes: fields.word()?,
            max_wave_lanes: fields.word()?,
            version_1: Version1Fields::read(&mut fields),
            num_threads: read_words(&mut fields),
            entry_name: None,
            group_shared_bytes: None,
        };
        if let Some(offset) = fields.word() {
            let strings = read_string_table(rest)?;
            let name = CStr::from_bytes_until_nul(strings.get(offset as usize..)?).ok()?;
            info.entry_name = Some(name.to_string_lossy().into_owned());
        }
        info.group_shared_bytes = fields.word();
        Some(info)
    }

    /// Returns the name of the stage, and a line for each of its settings.
    fn stage_lines(&self, stage: Stage) -> Vec<String> {
        let words = self.stage_words;
        let name = |number, names| name_of(number, names).unwrap_or("invalid");
        match stage {
            Stage::Vertex => vec!["Vertex Shader".into(), position_line(words[0])],
            Stage::Hull => {
                let [input_points, output_points, domain, primitive] = words;
                let primitive = name(primitive, &TESSELLATED_PRIMITIVES);
                vec![
                    "Hull Shader".into(),
                    format!("InputControlPointCount={input_points}"),
                    format!("OutputControlPointCount={output_points}"),
                    format!("Domain={}", name(domain, &DOMAINS)),
                    format!("OutputPrimitive={primitive}"),
                ]
            }
            Stage::Domain => {
                let [input_points, has_position, ..] = words;
                vec![
                    "Domain Shader".into(),
                    format!("InputControlPointCount={input_points}"),
                    position_line(has_position),
                ]
            }
            Stage::Geometry => {
                let [primitive, topology, stream_mask, has_position] = words;
                vec![
                    "Geometry Shader".into(),
                    format!("InputPrimitive={}", input_primitive_name(primitive)),
                    format!("OutputTopology={}", name(topology, &STREAM_TOPOLOGIES)),
                    format!("OutputStreamMask={stream_mask}"),
                    position_line(has_position),
                ]
            }
            Stage::Pixel => {
                let [writes_depth, runs_per_sample, ..] = words[0].to_le_bytes();
                vec![
                    "Pixel Shader".into(),
                    format!("DepthOutput={}", u8::from(writes_depth != 0)),
                    format!("SampleFrequency={}", u8::from(runs_per_sample != 0)),
                ]
            }
            Stage::Compute => self.with_group_lines(vec!["Compute Shader".into()]),
            Stage::Amplification => self.with_group_lines(vec!["Amplification Shader".into()]),
            Stage::Mesh => {
                let mut lines = vec!["Mesh Shader".into()];
                if let Some(fields) = &self.version_1 {
                    let topology = name(fields.mesh_topology.into(), &MESH_TOPOLOGIES);
                    lines.push(format!("MeshOutputTopology={topology}"));
                }
                self.with_group_lines(lines)
            }
            _ => Vec::new(),
        }
    }

    /// Appends the lines that describe a thread group.
    fn with_group_lines(&self, mut lines: Vec<String>) -> Vec<String> {
        if let Some([x, y, z]) = self.num_threads {
            lines.push(format!("NumThreads=({x},{y},{z})"));
        }
        if let Some(bytes) = self.group_shared_bytes {
            lines.push(format!("NumBytesGroupSharedMemory: {bytes}"));
        }
        lines
    }
}

impl Version1Fields {
    fn read(fields: &mut ByteReader) -> Option<Version1Fields> {
        let [stage_number, uses_view_id, _, mesh_topology] = fields.array()?;
        let element_counts = fields.array()?;
        let [input_registers] = fields.array()?;
        Some(Version1Fields {
            stage: Stage::all().find(|&stage| Stage::number(Some(stage)) == stage_number),
            uses_view_id: uses_view_id != 0,
            mesh_topology,
            element_counts,
            input_registers,
            output_registers: fields.array()?,
        })
    }

    fn write(&self, comment: &mut Comment) -> Result {
        let [inputs, outputs, patch_constants] = self.element_counts;
        comment.line(format!("UsesViewID: {}", self.uses_view_id))?;
        comment.line(format!("SigInputElements: {inputs}"))?;
        comment.line(format!("SigOutputElements: {outputs}"))?;
        comment.line(format!("SigPatchConstOrPrimElements: {patch_constants}"))?;
        comment.line(format!("SigInputVectors: {}", self.input_registers))?;
        for (stream, registers) in self.output_registers.iter().enumerate() {
            comment.line(format!("SigOutputVectors[{stream}]: {registers}"))?;
        }
        Ok(())
    }
}

fn read_words<const N: usize>(reader: &mut ByteReader) -> Option<[u32; N]> {
    let mut words = [0; N];
    for word in &mut words {
        *word = reader.word()?;
    }
    Some(words)
}

/// Skips the list of resources that follows the runtime info, and returns the strings after it.
fn read_string_table(mut reader: ByteReader<'_>) -> Option<&[u8]> {
    let resource_count = reader.word()?;
    if resource_count > 0 {
        let record_size = reader.word()?;
        reader.bytes(resource_count.checked_mul(record_size)?)?;
    }
    let size = reader.word()?;
    reader.bytes(size)
}

/// The line that says whether the stage writes `SV_Position`, from the word that holds that flag.
fn position_line(word: u32) -> String {
    let [has_position, ..] = word.to_le_bytes();
    format!("OutputPositionPresent={}", u8::from(has_position != 0))
}

fn input_primitive_name(primitive: u32) -> String {
    match primitive.checked_sub(PATCH_BASE) {
        Some(points @ 1..=MAX_CONTROL_POINTS) => format!("patch{points}"),
        _ => name_of(primitive, &INPUT_PRIMITIVES)
            .unwrap_or("invalid")
            .into(),
    }
}
