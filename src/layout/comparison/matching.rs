//! Pairs up the members of one shader's buffers across several configurations, and decides whether
//! a member is read from the same bytes in each.
//!
//! The shader is checked afresh for each configuration, so the inventories need not have the same
//! buffers or members. An `#ifdef __spirv__` can add one, and Direct3D keeps in `$Globals` a struct
//! that Vulkan makes a push constant. So members are matched by their paths, and not by their
//! buffers. When a name occurs more than once, as it may in two namespaces, its nth occurrence in
//! one inventory is matched with its nth occurrence in the others.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::layout::buffer::Buffer;
use crate::layout::inventory::BufferInventory;
use crate::layout::member::{ArrayDimension, MatrixSteps, Member};
use crate::types::{Scalar, Shape};

/// Identifies a buffer in a list of inventories.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BufferIndex {
    pub inventory: usize,
    pub buffer: usize,
}

/// A buffer as a table, with a row for each member and a column for each configuration.
pub struct MatchedBuffer<'t> {
    /// The buffer in the first inventory that has it.
    pub origin: BufferIndex,
    /// Every buffer that holds one of the members, in the order of the inventories.
    pub holders: IndexSet<BufferIndex>,
    pub title: String,
    /// The inventory that each column shows. Those that have none of the members get no column.
    pub columns: Vec<usize>,
    pub members: Vec<MatchedMember<'t>>,
}

/// One member under each configuration: a row of a [`MatchedBuffer`].
pub struct MatchedMember<'t> {
    /// The member in each column, or `None` where that configuration lacks it.
    pub versions: Vec<Option<Member<'t>>>,
}

impl<'t> MatchedMember<'t> {
    /// The member under each configuration that has it.
    pub fn present(&self) -> impl Iterator<Item = &Member<'t>> {
        self.versions.iter().flatten()
    }

    /// The member under the first configuration that has it.
    pub fn first(&self) -> &Member<'t> {
        self.present()
            .next()
            .expect("some configuration made the row")
    }

    /// Whether the member in `column` is read from other bytes than the one in the first column. A
    /// member that is present differs from one that is absent.
    pub fn differs_from_first(&self, column: usize) -> bool {
        let footprint = |column: usize| self.versions[column].as_ref().map(Footprint::of);
        footprint(column) != footprint(0)
    }

    /// Whether the rules of `column` forbid the member's explicit offset.
    pub fn has_offset_error(&self, column: usize) -> bool {
        self.versions[column]
            .as_ref()
            .is_some_and(|member| member.offset_error().is_some())
    }
}

/// Everything that decides which bytes a member is read from.
#[derive(PartialEq)]
struct Footprint {
    offset: u64,
    dimensions: Vec<ArrayDimension>,
    numeric_type: Option<(Scalar, Shape)>,
    matrix_steps: Option<MatrixSteps>,
    bits: Option<Range<u8>>,
}

impl Footprint {
    /// The footprint of `member`. A stride that leads nowhere, as in an array of one element or a
    /// matrix of one row, is set to 0 so that it makes no difference.
    fn of(member: &Member) -> Footprint {
        let mut dimensions = member.dimensions();
        for dimension in &mut dimensions {
            if dimension.length == Some(1) {
                dimension.stride = 0;
            }
        }

        let numeric_type = member.numeric_type();
        let mut matrix_steps = member.matrix_steps();
        if let Some(steps) = &mut matrix_steps
            && let Some((_, Shape::Matrix(rows, columns))) = numeric_type
        {
            if rows == 1 {
                steps.next_row = 0;
            }
            if columns == 1 {
                steps.next_column = 0;
            }
        }

        Footprint {
            offset: member.offset,
            dimensions,
            numeric_type,
            matrix_steps,
            bits: member.bits.clone(),
        }
    }
}

/// The name of a buffer or the path of a member, with what tells it from others that are spelled
/// the same in its inventory.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Occurrence {
    name: String,
    /// A hypothetical buffer has the same name as a constant and as a structured buffer.
    is_structured: bool,
    /// How many times the same name came before.
    earlier: u32,
}

/// Counts the names of one inventory, to tell the occurrences of a name apart.
#[derive(Default)]
pub struct OccurrenceCounter(FxHashMap<(String, bool), u32>);

impl OccurrenceCounter {
    /// Counts one more `name`, which is that of `buffer` or of something in it.
    pub fn count(&mut self, name: &str, buffer: &Buffer) -> Occurrence {
        let is_structured = buffer.is_structured();
        let seen = self.0.entry((name.into(), is_structured)).or_default();
        *seen += 1;
        Occurrence {
            name: name.into(),
            is_structured,
            earlier: *seen - 1,
        }
    }
}

/// A member whose versions are still being collected.
struct PendingMember<'t> {
    /// The index of the matched buffer in which the member was first seen, and will be listed.
    buffer: usize,
    /// The member in each inventory.
    versions: Vec<Option<Member<'t>>>,
}

/// Matches the buffers and members of `inventories`, in the order in which they first appear.
pub fn match_buffers(inventories: &[BufferInventory]) -> Vec<MatchedBuffer<'_>> {
    // Collect the versions of each member, by its path.
    let mut namesakes: IndexMap<Occurrence, Vec<BufferIndex>> = IndexMap::new();
    let mut members: IndexMap<Occurrence, PendingMember> = IndexMap::new();
    let mut holders: FxHashMap<usize, IndexSet<BufferIndex>> = FxHashMap::default();
    for (inventory_index, inventory) in inventories.iter().enumerate() {
        let mut buffer_names = OccurrenceCounter::default();
        let mut member_paths = OccurrenceCounter::default();

        for (buffer_index, buffer) in inventory.buffers.iter().enumerate() {
            let entry = namesakes.entry(buffer_names.count(&buffer.name, buffer));
            let matched_buffer = entry.index();
            let holder = BufferIndex {
                inventory: inventory_index,
                buffer: buffer_index,
            };
            entry.or_default().push(holder);

            for member in inventory.members(buffer) {
                let key = member_paths.count(&member.path, buffer);
                let pending = members.entry(key).or_insert_with(|| PendingMember {
                    buffer: matched_buffer,
                    versions: vec![None; inventories.len()],
                });
                pending.versions[inventory_index] = Some(member);
                holders.entry(pending.buffer).or_default().insert(holder);
            }
        }
    }

    // Sort the members into their buffers, and drop the buffers that get none.
    let mut buffers = Vec::new();
    for (index, versions) in namesakes.into_values().enumerate() {
        buffers.push(MatchedBuffer {
            origin: versions[0],
            holders: holders.remove(&index).unwrap_or_default(),
            title: shared_title(inventories, &versions),
            columns: (0..inventories.len()).collect(),
            members: Vec::new(),
        });
    }
    for PendingMember { buffer, versions } in members.into_values() {
        buffers[buffer].members.push(MatchedMember { versions });
    }
    buffers.retain(|buffer| !buffer.members.is_empty());

    for buffer in &mut buffers {
        buffer.remove_empty_columns();
    }
    buffers
}

/// The title of a buffer that several inventories have. If some have only a counterpart, it names
/// each different declaration with the first configuration that has it.
fn shared_title(inventories: &[BufferInventory], versions: &[BufferIndex]) -> String {
    let mut headings = IndexMap::new();
    let mut has_counterpart = false;
    for version in versions {
        let inventory = &inventories[version.inventory];
        let buffer = &inventory.buffers[version.buffer];
        has_counterpart |= buffer.is_counterpart;
        headings
            .entry(&buffer.title)
            .or_insert(inventory.heading(buffer));
    }
    if has_counterpart && headings.len() > 1 {
        return Vec::from_iter(headings.into_values()).join(" and ");
    }
    let first = versions[0];
    inventories[first.inventory].buffers[first.buffer]
        .title
        .clone()
}

impl MatchedBuffer<'_> {
    /// Removes the columns in which every member is absent.
    fn remove_empty_columns(&mut self) {
        // Going backwards, a removal does not shift the columns that are still to be tested.
        for column in (0..self.columns.len()).rev() {
            let is_empty = self
                .members
                .iter()
                .all(|member| member.versions[column].is_none());
            if is_empty {
                self.columns.remove(column);
                for member in &mut self.members {
                    member.versions.remove(column);
                }
            }
        }
    }
}
