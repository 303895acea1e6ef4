//! Chooses the buffers that a layout report shows, from `--type NAME` and `--as KIND`.
//!
//! 1. Keep the declared buffers that match. `NAME` may name a buffer or its element type.
//! 2. If none matches, take the structs that match, and show each in a hypothetical buffer. This is
//!    how a header that declares no buffer gets a report.
//! 3. Reject the selection if it has too many members to print.

use super::buffer::{Buffer, BufferKind};
use super::inventory::BufferInventory;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::types::{Ty, Types};

impl BufferInventory {
    /// Narrows the inventory to the buffers that match `name` and `kind`. `None` matches anything.
    pub fn select(&mut self, name: Option<&str>, kind: Option<BufferKind>) -> Result<()> {
        let declared = std::mem::take(&mut self.buffers);
        for buffer in &declared {
            let has_name = matches_name(&buffer.name, name)
                || matches_name(&self.types.name(buffer.element), name);
            if has_name && kind.is_none_or(|kind| kind == buffer.kind) {
                self.buffers.push(buffer.clone());
            }
        }

        if self.buffers.is_empty() {
            self.add_hypothetical_buffers(name, kind);
        }
        if self.buffers.is_empty()
            && let Some(name) = name
        {
            return Err(unknown_name(name, &self.types, &declared).into());
        }

        let mut lines_left = limits::LAYOUT_LINES.most;
        for buffer in &self.buffers {
            if !fits_in_report(&self.types, buffer.element, &mut lines_left) {
                return Err(limits::LAYOUT_LINES.exceeded(Span::NONE).into());
            }
        }
        Ok(())
    }

    /// Puts each struct that matches `name` in a buffer of `kind`. Without a kind, each struct goes
    /// in a constant buffer and in a structured buffer.
    fn add_hypothetical_buffers(&mut self, name: Option<&str>, kind: Option<BufferKind>) {
        let kinds = match kind {
            Some(kind) => vec![kind],
            None => vec![BufferKind::Constant, BufferKind::Structured],
        };
        let layout = self.configuration.rules.layout;

        for element in structs_of_numbers(&self.types) {
            if !matches_name(&self.types.name(element), name) {
                continue;
            }
            for &kind in &kinds {
                let buffer = Buffer::hypothetical(&mut self.types, element, kind, layout);
                self.buffers.push(buffer);
            }
        }
    }
}

/// Whether something called `name` is what the user asked for, perhaps as `Namespace::name`.
fn matches_name(name: &str, wanted: Option<&str>) -> bool {
    match wanted {
        Some(wanted) => wanted == name || wanted.rsplit("::").next() == Some(name),
        None => true,
    }
}

/// The shader's own structs that a buffer could hold: those with some numbers and no resources.
fn structs_of_numbers(types: &Types) -> Vec<Ty> {
    let mut structs = Vec::new();
    for ty in types.structs() {
        let contents = types.contents(ty);
        if contents.has_numbers && !contents.has_resources && !types.is_block(ty) {
            structs.push(ty);
        }
    }
    structs
}

/// The error for a `--type` that matches nothing, with a suggestion if the name seems misspelt.
fn unknown_name(name: &str, types: &Types, declared: &[Buffer]) -> Diagnostic {
    let mut known_names = Vec::new();
    for ty in structs_of_numbers(types) {
        known_names.push(types.name(ty));
    }
    for buffer in declared {
        known_names.push(buffer.name.clone());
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
