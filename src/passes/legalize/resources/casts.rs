//! Gives each use of a resource the type that the resource was declared with.
//!
//! The source may pass a resource, or an array of them, under another spelling of its type: with or
//! without `unorm`, or without the array's length. Lowering writes that as a `bitcast`, which no
//! target has.
//!
//! ```text
//! %0: Texture2D<unorm float> = load @t
//! %1: Texture2D<float> = bitcast %0       ->      %0: Texture2D<unorm float> = load @t
//! %2: float4 = image_load %1, …                   %2: float4 = image_load %0, …
//! ```
//!
//! Each use takes the cast's operand instead. An extract from a cast array becomes a cast of the
//! element, which its own uses then look through. The casts are left dead.

use super::values::{holds_resources, only_moves};
use crate::ir::{Args, Builder, Inst, InstId, Op, Value};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, edit_each};

/// Returns whether the function may have had such a cast.
pub fn remove(pass: &mut PassContext) -> bool {
    let is_resource_cast = |inst: &Inst| {
        inst.op == Op::Bitcast && holds_resources(pass.cx, pass.function, inst.args[0])
    };
    if !pass.may_have(is_resource_cast) {
        return false;
    }
    edit_each(pass.cx, pass.function, look_through_casts);
    true
}

fn look_through_casts(editor: &mut Editor, id: InstId) -> Action {
    let inst = editor.inst(id).clone();
    let b = &mut editor.b;
    let uncast: Args = inst.args.iter().map(|&arg| before_cast(b, arg)).collect();

    if inst.op == Op::Extract && uncast != inst.args {
        let mut element = b.extract_at(uncast[0], uncast[1]);
        let expected_ty = b.ty(inst.result());
        if b.ty(element) != expected_ty {
            element = b.emit(Op::Bitcast, &[element], expected_ty);
        }
        editor.replace_results(id, &[element]);
        return Action::Remove;
    }

    // A phi or a composite needs operands of exactly its own type, so it keeps the cast.
    if !only_moves(&inst) {
        editor.inst_mut(id).args = uncast;
    }
    Action::Keep
}

/// The operand of the cast if `value` is a cast of resources, and otherwise `value`.
fn before_cast(b: &Builder, value: Value) -> Value {
    match b.function.operands_of(value, Op::Bitcast) {
        Some(operands) if holds_resources(b.cx, b.function, value) => operands[0],
        _ => value,
    }
}
