//! Turns a run-time index into a local array of resources into a choice among its elements.
//!
//! No target can keep a resource in memory, so such an array cannot be indexed as others are.
//!
//! ```text
//! %r: Texture2D = extract %array, %i      ->      %r: Texture2D = switch ^0 %i
//!                                                 case 0 { exit ^0 %first }
//!                                                 case default { exit ^0 %second }
//! ```
//!
//! An extract becomes one `switch` over all the elements. An insert becomes a `switch` for each
//! element, between the new resource and the old. The results are [phis](super::phis), which the
//! next step removes.

use super::values::holds_resources;
use crate::base::Result;
use crate::ir::{Args, Builder, Inst, Op, Value};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, edit_each};

/// What each element of an array is charged to the budget that limits the function's growth.
const INSTRUCTIONS_PER_ELEMENT: usize = 4;

/// Returns whether anything changed.
pub fn expand_indexing(pass: &mut PassContext) -> Result<bool> {
    let mut changed = false;
    let mut over_budget = None;
    edit_each(pass.cx, pass.function, |editor, id| {
        if over_budget.is_some() {
            return Action::Keep;
        }
        let Some(length) = indexed_array_length(&editor.b, editor.inst(id)) else {
            return Action::Keep;
        };
        let inst = editor.inst(id).clone();
        let cost = INSTRUCTIONS_PER_ELEMENT * length as usize;
        if let Err(error) = pass.budget.spend(editor.b.cx, cost, inst.loc) {
            over_budget = Some(error);
            return Action::Keep;
        }

        let array = inst.args[0];
        let index = inst.args[1];
        let value = match inst.op {
            Op::Extract => expand_extract(editor, array, length, index),
            _insert => expand_insert(editor, array, length, index, inst.args[2]),
        };
        editor.replace_results(id, &[value]);
        changed = true;
        Action::Remove
    });
    match over_budget {
        Some(error) => Err(error),
        None => Ok(changed),
    }
}

/// If `inst` is an extract or an insert with a run-time index into a bounded array that holds
/// resources, the length of that array.
fn indexed_array_length(b: &Builder, inst: &Inst) -> Option<u32> {
    let is_indexed =
        matches!(inst.op, Op::Extract | Op::Insert) && b.cx.constants.bits(inst.args[1]).is_none();
    if is_indexed && holds_resources(b.cx, b.function, inst.args[0]) {
        b.cx.types.part_count(b.ty(inst.args[0]))
    } else {
        None
    }
}

fn expand_extract(editor: &mut Editor, array: Value, length: u32, index: Value) -> Value {
    let element_ty = editor.b.cx.types.part(editor.b.ty(array), 0);
    let labels: Vec<u64> = (0..u64::from(length)).collect();
    let results = editor.emit_switch(index, &labels, &[element_ty], |editor, position| {
        Args::from_slice(&[editor.b.extract(array, position as u32)])
    });
    results[0]
}

fn expand_insert(
    editor: &mut Editor,
    array: Value,
    length: u32,
    index: Value,
    new: Value,
) -> Value {
    let array_ty = editor.b.ty(array);
    let element_ty = editor.b.cx.types.part(array_ty, 0);
    let mut elements = Args::new();
    for position in 0..length {
        // The case for this position gives the new element, and the default gives the old one.
        // `emit_switch` makes the last case the default, so the second label is only a filler.
        let choices = [new, editor.b.extract(array, position)];
        let labels = [u64::from(position); 2];
        let results = editor.emit_switch(index, &labels, &[element_ty], |_, case| {
            Args::from_slice(&[choices[case]])
        });
        elements.push(results[0]);
    }
    editor.b.emit(Op::Construct, &elements, array_ty)
}
