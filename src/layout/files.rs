//! Reports on several files at once.
//!
//! An engine's headers include each other, so most buffers are in many of its files. A report shows
//! each of them only under the first file that has it.

use rustc_hash::FxHashSet;

use super::buffer::Buffer;
use super::inventory::BufferInventory;
use crate::base::Result;

/// The whole of a report that has nothing to show.
pub const NO_BUFFERS: &str = "The file declares no buffer and no struct.\n";

/// One file's buffers under each configuration that a report needs. There is at least one.
pub type FileLayouts = Vec<BufferInventory>;

/// Every buffer of every file under the first configuration, with its inventory.
pub(super) fn all_buffers(
    files: &[FileLayouts],
) -> impl Iterator<Item = (&BufferInventory, &Buffer)> {
    files.iter().flat_map(|file| {
        let inventory = &file[0];
        inventory
            .buffers
            .iter()
            .map(move |buffer| (inventory, buffer))
    })
}

/// Joins the sections that `sections_of` makes for each file, without those that an earlier file
/// had too. If there are several files, each one's sections follow its name.
pub(super) fn join_sections(
    files: &[FileLayouts],
    mut sections_of: impl FnMut(&FileLayouts) -> Result<Vec<String>>,
) -> Result<String> {
    let mut shown = FxHashSet::default();
    let mut parts = Vec::new();
    for file in files {
        let mut sections = sections_of(file)?;
        sections.retain(|section| !shown.contains(section));
        shown.extend(sections.iter().cloned());

        if files.len() > 1 && !sections.is_empty() {
            parts.push(file_heading(file));
        }
        parts.extend(sections);
    }
    if parts.is_empty() {
        return Ok(NO_BUFFERS.into());
    }
    Ok(parts.join("\n"))
}

/// The line above a file's part of a report, in the form that `head` and `tail` use.
pub(super) fn file_heading(file: &FileLayouts) -> String {
    format!("==> {} <==\n", file[0].file_name)
}
