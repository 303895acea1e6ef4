//! Groups the grids that `map.rs` and `svg.rs` draw. A *panel* is one buffer under one
//! configuration, and under `--compare` each buffer has several.

use indexmap::IndexMap;

use super::grid::{Grid, Legend};
use crate::base::Result;
use crate::layout::comparison::OccurrenceCounter;
use crate::layout::files::FileLayouts;

/// A grid, and the line above it.
#[derive(PartialEq, Eq, Hash)]
pub struct Panel {
    pub heading: String,
    pub grid: Grid,
}

/// For each buffer of a file, its panel under each configuration that has it.
pub fn panels_by_buffer(file: &FileLayouts) -> Result<Vec<Vec<Panel>>> {
    let mut groups: IndexMap<_, (Legend, Vec<Panel>)> = IndexMap::new();
    for inventory in file {
        let mut names = OccurrenceCounter::default();
        for buffer in &inventory.buffers {
            let (legend, panels) = groups.entry(names.count(&buffer.name, buffer)).or_default();
            panels.push(Panel {
                heading: inventory.heading(buffer),
                grid: Grid::new(inventory, buffer, legend)?,
            });
        }
    }
    Ok(groups.into_values().map(|(_, panels)| panels).collect())
}

/// The sentence that explains the marks of a comparison. A single configuration has no marks.
pub fn key_to_marks(files: &[FileLayouts]) -> Option<String> {
    match &files[0][..] {
        [first, _, ..] => Some(format!(
            "* marks what lies elsewhere under {}.",
            first.configuration
        )),
        _ => None,
    }
}
