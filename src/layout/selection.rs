//! Chooses the buffers that a layout report shows, from `--type NAME` and `--as KIND`.
//!
//! For each file:
//!
//! 1. Keep the buffers that match. `NAME` may name a buffer or its element type.
//! 2. If none of those is declared or comes from the descriptor heap, add the structs that match
//!    and that no kept buffer holds, each in a hypothetical buffer. This is how a header that
//!    declares no buffer gets a report.
//! 3. Set aside the buffers whose structs have errors.
//! 4. Reject the selection if it has too many members to print.

use rustc_hash::FxHashSet;

use super::buffer::{Buffer, BufferKind, BufferSource};
use super::counterparts::add_counterparts;
use super::files::FileLayouts;
use super::inventory::BufferInventory;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::types::{StructId, Ty, Types};

/// The buffers that a user has asked for. `None` matches anything.
#[derive(Clone, Copy, Default)]
pub struct Selection<'s> {
    pub name: Option<&'s str>,
    pub kind: Option<BufferKind>,
}

impl Selection<'_> {
    /// Narrows the files to the buffers that match, and pairs those up across the configurations.
    pub fn apply(self, files: &mut [FileLayouts]) -> Result<()> {
        let unknown_name = self.name.map(|name| unknown_name(name, files));
        for file in files.iter_mut() {
            self.apply_to_file(file)?;
        }

        let has_no_match = |inventory: &BufferInventory| {
            inventory.is_empty() && inventory.unsound_buffers.is_empty()
        };
        match unknown_name {
            Some(error) if files.iter().flatten().all(has_no_match) => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn apply_to_file(self, inventories: &mut [BufferInventory]) -> Result<()> {
        // A counterpart has its partner's name, so a pair is kept or dropped as one.
        add_counterparts(inventories);
        for inventory in inventories.iter_mut() {
            let types = &inventory.types;
            inventory
                .buffers
                .retain(|buffer| self.matches(buffer, types));
        }

        let mut buffers = inventories.iter().flat_map(|each| &each.buffers);
        if !buffers.any(is_bound) {
            for inventory in inventories.iter_mut() {
                self.add_hypothetical_buffers(inventory);
            }
        }
        // A push constant has lost its partner if that is of another kind, or is in `$Globals`.
        add_counterparts(inventories);

        for inventory in inventories {
            leave_out_unsound_buffers(inventory);
            let mut lines_left = limits::LAYOUT_LINES.most;
            for buffer in &inventory.buffers {
                if !fits_in_report(&inventory.types, buffer.element, &mut lines_left) {
                    return Err(limits::LAYOUT_LINES.exceeded(Span::NONE).into());
                }
            }
        }
        Ok(())
    }

    fn matches(self, buffer: &Buffer, types: &Types) -> bool {
        let has_name =
            self.matches_name(&buffer.name) || self.matches_name(&types.name(buffer.element));
        has_name && self.kind.is_none_or(|kind| kind == buffer.kind)
    }

    /// Whether something called `name` is what the user asked for, perhaps as `Namespace::name`.
    fn matches_name(self, name: &str) -> bool {
        match self.name {
            Some(wanted) => wanted == name || wanted.rsplit("::").next() == Some(name),
            None => true,
        }
    }

    /// Puts each struct that matches, and that is in no buffer yet, in a buffer of the chosen kind.
    /// Without a kind, each goes in a constant buffer and in a structured buffer.
    fn add_hypothetical_buffers(self, inventory: &mut BufferInventory) {
        let kinds = match self.kind {
            Some(kind) => vec![kind],
            None => vec![BufferKind::Constant, BufferKind::Structured],
        };
        let layout = inventory.configuration.rules.layout;

        let mut held = FxHashSet::default();
        for buffer in &inventory.buffers {
            add_nested_structs(&inventory.types, buffer.element, &mut held);
        }
        for element in inventory.structs_of_numbers() {
            let name = inventory.types.name(element);
            // A built-in struct, such as `RayDesc`, is shown only on request.
            let is_builtin = |id: StructId| inventory.types[id].span == Span::NONE;
            let is_unwanted =
                self.name.is_none() && inventory.types.as_struct(element).is_some_and(is_builtin);
            if held.contains(&element) || is_unwanted || !self.matches_name(&name) {
                continue;
            }
            for &kind in &kinds {
                let buffer = Buffer::hypothetical(&mut inventory.types, element, kind, layout);
                inventory.buffers.push(buffer);
            }
        }
    }
}

fn leave_out_unsound_buffers(inventory: &mut BufferInventory) {
    for buffer in std::mem::take(&mut inventory.buffers) {
        if inventory.is_unsound(buffer.element) {
            inventory.unsound_buffers.push(buffer.title);
        } else {
            inventory.buffers.push(buffer);
        }
    }
}

/// Whether the application binds the buffer: it is declared, or comes from the descriptor heap.
fn is_bound(buffer: &Buffer) -> bool {
    matches!(
        buffer.source,
        Some(BufferSource::Global(_) | BufferSource::Heap(_))
    )
}

/// Adds to `structs` each struct that `ty` is or contains.
fn add_nested_structs(types: &Types, ty: Ty, structs: &mut FxHashSet<Ty>) {
    let element = types.innermost(ty);
    if let Some(id) = types.as_struct(element)
        && structs.insert(element)
    {
        for field in &types[id].fields {
            add_nested_structs(types, field.ty, structs);
        }
    }
}

/// The error for a `--type` that matches nothing, with a suggestion if the name seems misspelt.
fn unknown_name(name: &str, files: &[FileLayouts]) -> Diagnostic {
    let mut known_names = Vec::new();
    for inventory in files.iter().flatten() {
        for ty in inventory.structs_of_numbers() {
            known_names.push(inventory.types.name(ty));
        }
        for buffer in &inventory.buffers {
            known_names.push(buffer.name.clone());
        }
    }

    let message = format!("no buffer of this kind and no struct of numbers is called `{name}`");
    let error = Diagnostic::error(Code::CommandLine, Span::NONE, message);
    error.did_you_mean(Span::NONE, name, known_names.iter().map(String::as_str))
}

/// Takes one of `lines_left` for `ty` and for each of its members at every depth, and returns
/// whether any are left. It stops early, because nested structs can have millions of members.
fn fits_in_report(types: &Types, ty: Ty, lines_left: &mut u64) -> bool {
    *lines_left = lines_left.saturating_sub(1);
    if *lines_left == 0 {
        return false;
    }
    match types.as_struct(types.innermost(ty)) {
        Some(id) => types[id]
            .fields
            .iter()
            .all(|field| fits_in_report(types, field.ty, lines_left)),
        None => true,
    }
}
