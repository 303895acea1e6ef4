//! Writes a table for each signature in a shader's metadata. A row gives an element's interpolation
//! mode, and the components that the code indexes dynamically.
//!
//! ```text
//! ; Input signature:
//! ;
//! ; Name                 Index             InterpMode DynIdx
//! ; -------------------- ----- ---------------------- ------
//! ; TEXCOORD                 0                 linear     xy
//! ```

use super::comment::left_aligned;
use super::signatures::component_letters;
use super::{Comment, Result, name_of};
use crate::reader::metadata::{DxilMetadata, ElementRecord};
use crate::target::Stage;

/// The name of each of DXIL's `InterpolationMode`s.
const MODES: [(u32, &str); 8] = [
    (0, ""),
    (1, "nointerpolation"),
    (2, "linear"),
    (3, "centroid"),
    (4, "noperspective"),
    (5, "noperspective centroid"),
    (6, "sample"),
    (7, "noperspective sample"),
];

pub fn write(comment: &mut Comment, metadata: &DxilMetadata) -> Result {
    let [outputs_title, patch_constants_title] = match metadata.profile.stage {
        // The signatures of a library's entry points are not listed.
        None => return Ok(()),
        Some(Stage::Mesh) => ["Vertex Output", "Primitive Output"],
        Some(_) => ["Output", "Patch Constant"],
    };
    let signatures = &metadata.main_record().signatures;
    write_table(comment, "Input", &signatures.inputs)?;
    write_table(comment, outputs_title, &signatures.outputs)?;
    write_table(comment, patch_constants_title, &signatures.patch_constants)
}

fn write_table(comment: &mut Comment, title: &str, elements: &[ElementRecord]) -> Result {
    if elements.is_empty() {
        return Ok(());
    }
    comment.title(format!("{title} signature:"))?;
    comment.line("Name                 Index             InterpMode DynIdx")?;
    comment.line("-------------------- ----- ---------------------- ------")?;
    for element in elements {
        let name = left_aligned(element.name, 20);
        let index = element.semantic_indices.first().unwrap_or(&0);
        let mode = name_of(element.interpolation_mode, &MODES).unwrap_or("invalid");
        let indexed = component_letters(element.dynamic_index_mask as u8).replace(' ', "");
        comment.line(format!("{name} {index:5} {mode:>22} {indexed:>6}"))?;
    }
    Ok(())
}
