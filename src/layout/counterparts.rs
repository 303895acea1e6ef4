//! Gives a buffer that one configuration has, and another lacks, a *counterpart* in that other.
//!
//! An engine often reads the same bytes by other means on each target:
//!
//! ```text
//! #ifdef __spirv__
//! vk::BufferPointer<Material>(address).Get()
//! #else
//! materials.Load<Material>(offset)
//! #endif
//! ```
//!
//! Comparisons match members by their paths, so a counterpart takes the name of the buffer that it
//! stands for. It is the first of these that the other configuration has:
//!
//! 1. A buffer that holds the same type, and that is without a partner itself.
//! 2. A copy of a buffer of the same kind that holds that type.
//! 3. A hypothetical buffer of the same kind, if the type is declared at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffer::{Buffer, BufferKind, BufferSource};
use super::inventory::BufferInventory;
use crate::target::Target;
use crate::types::{LayoutRule, Ty};

/// The start of a member's path, and whether a structured buffer's subscript follows it.
type PathRoot = (String, bool);

/// Adds counterparts to the inventories of one file, wherever there is one to be found.
pub fn add_counterparts(inventories: &mut [BufferInventory]) {
    // The declared buffers go first, so that a pair gets a name that the source has.
    for takes_declared in [true, false] {
        for from in 0..inventories.len() {
            for to in 0..inventories.len() {
                if let Ok([source, target]) = inventories.get_disjoint_mut([from, to]) {
                    fill_gaps(source, target, takes_declared);
                }
            }
        }
    }
}

/// Finds counterparts in `target` for the declared buffers of `source`, or for its other buffers.
fn fill_gaps(source: &BufferInventory, target: &mut BufferInventory, takes_declared: bool) {
    let source_roots = path_roots(source);
    let target_roots = path_roots(target);

    let mut holders: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, buffer) in target.buffers.iter().enumerate() {
        if !buffer.is_block {
            let element = target.types.name(buffer.element);
            holders.entry(element).or_default().push(index);
        }
    }
    let mut structs: FxHashMap<String, Ty> = FxHashMap::default();
    for ty in target.structs_of_numbers() {
        structs.entry(target.types.name(ty)).or_insert(ty);
    }

    for buffer in &source.buffers {
        let is_declared = matches!(buffer.source, Some(BufferSource::Global(_)));
        if buffer.is_block || is_declared != takes_declared || target_roots.contains(&root(buffer))
        {
            continue;
        }
        let element = source.types.name(buffer.element);
        let candidates = holders.get(&element).map_or(&[][..], Vec::as_slice);
        let has_same_kind = |index: &usize| target.buffers[*index].kind == buffer.kind;
        let is_unpaired = |index: &usize| !source_roots.contains(&root(&target.buffers[*index]));

        let unpaired = candidates.iter().copied().filter(is_unpaired);
        let index = if let Some(index) = unpaired.min_by_key(|index| !has_same_kind(index)) {
            index
        } else if let Some(index) = candidates.iter().copied().find(has_same_kind) {
            target.buffers.push(target.buffers[index].clone());
            target.buffers.len() - 1
        } else if buffer.element.is_numeric() {
            add_hypothetical(target, buffer, buffer.element)
        } else if let Some(&element) = structs.get(&element) {
            add_hypothetical(target, buffer, element)
        } else {
            continue;
        };
        stand_in_for(buffer, target, index);
    }
}

fn root(buffer: &Buffer) -> PathRoot {
    (buffer.name.clone(), buffer.is_structured())
}

/// The roots of all the members' paths. A `cbuffer` has one for each of its own members.
fn path_roots(inventory: &BufferInventory) -> FxHashSet<PathRoot> {
    let mut roots = FxHashSet::default();
    for buffer in &inventory.buffers {
        if buffer.is_block {
            for member in inventory.whole(buffer).children() {
                roots.insert((member.name, false));
            }
        } else {
            roots.insert(root(buffer));
        }
    }
    roots
}

/// Adds a buffer like `original` to `target`, in whose types it holds `element`. Returns its index.
fn add_hypothetical(target: &mut BufferInventory, original: &Buffer, element: Ty) -> usize {
    let rules = target.configuration.rules;
    // Direct3D's root constants are packed as a constant buffer is.
    let kind = match original.kind {
        BufferKind::Push if rules.target == Target::Dxil => BufferKind::Constant,
        kind => kind,
    };
    let mut buffer = Buffer::hypothetical(&mut target.types, element, kind, rules.layout);
    buffer.majorness = original.majorness;
    if original.source == Some(BufferSource::RawAccess) {
        buffer.title.clone_from(&original.title);
        buffer.rule = LayoutRule::Packed;
    }
    target.buffers.push(buffer);
    target.buffers.len() - 1
}

/// Gives the buffer at `index` the name and the shape of `original`. It keeps its own rule.
fn stand_in_for(original: &Buffer, target: &mut BufferInventory, index: usize) {
    let buffer = &mut target.buffers[index];
    buffer.name.clone_from(&original.name);
    buffer.kind = original.kind;
    buffer.whole = original.kind.whole(&mut target.types, buffer.element);
    buffer.is_counterpart = true;
}
