//! Writes which outputs depend on `SV_ViewID`, and which inputs each output depends on. Inputs and
//! outputs are scalars here: component C of register R has the number `4 * R + C`.
//!
//! ```text
//! ; ViewId state:
//! ;
//! ; Number of inputs: 2, outputs: 4
//! ; Outputs dependent on ViewId: { 3 }
//! ; Inputs contributing to computation of Outputs:
//! ;   output 0 depends on inputs: { 0, 1 }
//! ```
//!
//! The words of `dx.viewIdState` are the number of inputs, and then a section for each output
//! stream and for the patch constants or primitives. A section has these words:
//!
//! 1. Its number of scalars.
//! 2. A mask of the outputs that depend on the view, if the shader reads `SV_ViewID`.
//! 3. For each input, a mask of the outputs that depend on it.
//!
//! A domain shader's patch constants are inputs. So their section has only their number, and a mask
//! of outputs for each of them.

use std::slice;

use super::{Comment, Result};
use crate::dxil::ShaderFlags;
use crate::reader::ReadError;
use crate::reader::metadata::DxilMetadata;
use crate::target::Stage;

/// A bit for each scalar of a signature, which has at most 32 registers of four.
type ScalarMask = u128;

const GEOMETRY_STREAMS: u32 = 4;

struct ViewIdState {
    /// The line that gives the size of each signature.
    counts: String,
    dependencies: Vec<Dependencies>,
}

/// How one set of outputs depends on one set of inputs.
struct Dependencies {
    inputs_name: &'static str,
    outputs_name: String,
    output_count: u32,
    /// The outputs that depend on the view, or `None` if other `Dependencies` have them.
    on_view_id: Option<ScalarMask>,
    /// The outputs that depend on each input.
    on_inputs: Vec<ScalarMask>,
}

pub fn write(comment: &mut Comment, metadata: &DxilMetadata) -> Result {
    if metadata.view_id_state.is_empty() {
        return Ok(());
    }
    let state = read_state(metadata)
        .ok_or_else(|| ReadError::new("the metadata `dx.viewIdState` is damaged"))?;

    comment.title("ViewId state:")?;
    comment.line(&state.counts)?;
    for dependencies in &state.dependencies {
        if let Some(mask) = dependencies.on_view_id {
            let name = &dependencies.outputs_name;
            let outputs = braced((0..dependencies.output_count).filter(|bit| mask >> bit & 1 != 0));
            comment.line(format!("{name} dependent on ViewId: {outputs}"))?;
        }
    }
    for dependencies in &state.dependencies {
        write_inputs_of_each_output(comment, dependencies)?;
    }
    comment.blank_line()
}

fn write_inputs_of_each_output(comment: &mut Comment, dependencies: &Dependencies) -> Result {
    comment.line(format!(
        "{} contributing to computation of {}:",
        dependencies.inputs_name, dependencies.outputs_name
    ))?;
    for output in 0..dependencies.output_count {
        let mut inputs = Vec::new();
        for (input, mask) in (0..).zip(&dependencies.on_inputs) {
            if mask >> output & 1 != 0 {
                inputs.push(input);
            }
        }
        if !inputs.is_empty() {
            let inputs = braced(inputs);
            comment.line(format!("  output {output} depends on inputs: {inputs}"))?;
        }
    }
    Ok(())
}

/// Spells numbers as `{ 1, 2 }`.
fn braced(numbers: impl IntoIterator<Item = u32>) -> String {
    let numbers: Vec<String> = numbers.into_iter().map(|n| n.to_string()).collect();
    format!("{{ {} }}", numbers.join(", "))
}

fn read_state(metadata: &DxilMetadata) -> Option<ViewIdState> {
    let mut reader = StateReader {
        words: metadata.view_id_state.iter(),
        uses_view_id: metadata.main_record().flags.contains(ShaderFlags::VIEW_ID),
    };
    let input_count = reader.scalar_count()?;
    let mut counts = format!("Number of inputs: {input_count}");
    let mut dependencies = Vec::new();

    if metadata.profile.stage == Some(Stage::Geometry) {
        let mut stream_sizes = Vec::new();
        for stream in 0..GEOMETRY_STREAMS {
            let outputs = reader.section(input_count, &format!("Outputs for Stream {stream}"))?;
            stream_sizes.push(outputs.output_count);
            if outputs.output_count > 0 {
                dependencies.push(outputs);
            }
        }
        counts += &format!(", outputs per stream: {}", braced(stream_sizes));
        return Some(ViewIdState {
            counts,
            dependencies,
        });
    }

    let outputs = reader.section(input_count, "Outputs")?;
    let output_count = outputs.output_count;
    counts += &format!(", outputs: {output_count}");
    dependencies.push(outputs);
    match metadata.profile.stage {
        Some(Stage::Hull) => {
            let patch_constants = reader.section(input_count, "PCOutputs")?;
            counts += &format!(", patchconst: {}", patch_constants.output_count);
            dependencies.push(patch_constants);
        }
        Some(Stage::Mesh) => {
            let primitives = reader.section(input_count, "Primitive Outputs")?;
            counts += &format!(", primitive outputs: {}", primitives.output_count);
            dependencies.push(primitives);
        }
        Some(Stage::Domain) => {
            let patch_constant_count = reader.scalar_count()?;
            counts += &format!(", patchconst: {patch_constant_count}");
            dependencies.push(Dependencies {
                inputs_name: "PCInputs",
                outputs_name: "Outputs".into(),
                output_count,
                on_view_id: None,
                on_inputs: reader.masks(patch_constant_count, output_count)?,
            });
        }
        _ => {}
    }
    Some(ViewIdState {
        counts,
        dependencies,
    })
}

/// Reads the words of `dx.viewIdState` in order. Each method returns `None` if they are damaged.
struct StateReader<'a> {
    words: slice::Iter<'a, u32>,
    uses_view_id: bool,
}

impl StateReader<'_> {
    fn scalar_count(&mut self) -> Option<u32> {
        let count = *self.words.next()?;
        if count > ScalarMask::BITS {
            return None;
        }
        Some(count)
    }

    /// Reads the section of a set of outputs.
    fn section(&mut self, input_count: u32, outputs_name: &str) -> Option<Dependencies> {
        let output_count = self.scalar_count()?;
        let mut on_view_id = 0;
        if self.uses_view_id {
            on_view_id = self.mask(output_count)?;
        }
        Some(Dependencies {
            inputs_name: "Inputs",
            outputs_name: outputs_name.into(),
            output_count,
            on_view_id: Some(on_view_id),
            on_inputs: self.masks(input_count, output_count)?,
        })
    }

    /// Reads a mask of outputs for each input.
    fn masks(&mut self, input_count: u32, output_count: u32) -> Option<Vec<ScalarMask>> {
        (0..input_count).map(|_| self.mask(output_count)).collect()
    }

    /// Reads a mask, which takes as many words as its outputs need.
    fn mask(&mut self, output_count: u32) -> Option<ScalarMask> {
        let mut mask = 0;
        for first_bit in (0..output_count).step_by(u32::BITS as usize) {
            mask |= ScalarMask::from(*self.words.next()?) << first_bit;
        }
        Some(mask)
    }
}
