//! Turns each access to an array of vertices, and each `Append` to a stream, into accesses to single varyings.
//!
//! This waits until the calls are inlined, so that a patch or a stream may be passed to any function.

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Args, Bundle, Context, Emit, GlobalId, GlobalKind, Inst, InstId, Leaves, Op, StructArrayLayout,
    Value,
};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, edit};
use crate::passes::simplify;
use crate::types::Ty;

fn bundle<'c>(cx: &'c Context, inst: &Inst) -> Option<&'c Bundle> {
    match &cx.globals[inst.args[inst.op.place_start()?].as_global()?].kind {
        GlobalKind::Bundle(bundle) => Some(bundle),
        _ => None,
    }
}

pub fn run(unit: &mut PassContext) -> Result<()> {
    if !unit.may_have(|inst| matches!(inst.op, Op::Emit(_)) || bundle(unit.cx, inst).is_some()) {
        return Ok(());
    }
    let (streams, layout, mut fault) = (unit.streams, unit.capabilities.struct_array_layout, None);
    edit(
        unit.cx,
        unit.function,
        &mut |editor: &mut Editor, id: InstId| {
            rewrite(editor, id, streams, layout).unwrap_or_else(|error| {
                fault.get_or_insert_with(|| error_at(editor.b.cx, editor.b.loc, *error));
                true
            })
        },
    );
    fault.map_or_else(|| simplify::resimplify(unit), Err)
}

/// Whether the instruction stays.
fn rewrite(
    editor: &mut Editor,
    id: InstId,
    streams: &[GlobalId],
    layout: StructArrayLayout,
) -> Result<bool> {
    let (inst, cx) = (editor.inst(id).clone(), &*editor.b.cx);
    let error = |code, message: &str| Box::new(Diagnostic::error(code, inst.loc.span, message));
    if let Op::Emit(op @ (Emit::Append | Emit::EndStrip)) = inst.op {
        let stream = cx
            .constants
            .bits(inst.args[0])
            .and_then(|number| streams.get(number as usize));
        let Some(GlobalKind::Bundle(Bundle { leaves, .. })) =
            stream.map(|&stream| cx.globals[stream].kind.clone())
        else {
            return Err(error(
                Code::UnresolvedResource,
                "cannot tell which of a geometry shader's streams this is",
            ));
        };
        if op == Emit::Append {
            Leaves::new(editor.b.ty(inst.args[1]), &leaves, None, layout)
                .store(&mut editor.b, inst.args[1]);
            editor.b.loc = inst.loc;
            editor.b.perform(Op::Emit(Emit::Vertex), &inst.args[..1]);
        }
        return Ok(op != Emit::Append);
    }
    let (
        Some(Bundle {
            leaves,
            is_read_only,
        }),
        Some(root),
    ) = (bundle(cx, &inst).cloned(), inst.op.place_start())
    else {
        return Ok(true);
    };
    if inst.op != Op::Store && !(inst.op == Op::Load && is_read_only) {
        return Err(error(
            Code::InvalidOperand,
            "a mesh shader's outputs can only be written",
        ));
    }
    let array = cx.place_type(editor.b.function, &inst.args[root..=root]);
    let (element, length) = (
        cx.types.part(array, 0),
        cx.types.part_count(array).unwrap_or(0),
    );
    let stored = (inst.op == Op::Store).then(|| inst.args[0]);
    let vertex = |editor: &mut Editor, index, path: &[Value], stored| {
        access(
            editor,
            Leaves::new(element, &leaves, Some(index), layout),
            path,
            stored,
        )
    };
    let loaded = match inst.args[root + 1..] {
        [index, ref path @ ..] => vertex(editor, index, path, stored),
        [] => {
            let each = |index| {
                let (stored, index) = (
                    stored.map(|all| editor.b.extract(all, index)),
                    editor.b.uint(index),
                );
                vertex(editor, index, &[], stored)
            };
            let parts: Args = (0..length).flat_map(each).collect();
            stored
                .is_none()
                .then(|| editor.b.emit(Op::Construct, &parts, array))
                .into_iter()
                .collect()
        }
    };
    editor.replace_results(id, &loaded);
    Ok(false)
}

/// Stores to a part of a vertex, or else gives its value.
fn access(editor: &mut Editor, leaves: Leaves, path: &[Value], stored: Option<Value>) -> Args {
    let Some((&index, deeper)) = path.split_first() else {
        stored.inspect(|&value| leaves.store(&mut editor.b, value));
        return stored
            .is_none()
            .then(|| leaves.load(&mut editor.b))
            .into_iter()
            .collect();
    };
    if let Some(part) = leaves.part(&editor.b, index) {
        return access(editor, part, deeper, stored);
    }
    let cx = &*editor.b.cx;
    let labels: Vec<u64> = (0..cx.types.part_count(leaves.ty).unwrap_or(0).into()).collect();
    let result: Option<Ty> = stored.is_none().then(|| {
        path.iter()
            .fold(leaves.ty, |ty, &index| cx.part_type(ty, index))
    });
    editor.choose(index, &labels, result.as_slice(), |editor, element| {
        let path: Args = [editor.b.uint(element as u32)]
            .into_iter()
            .chain(deeper.iter().copied())
            .collect();
        access(editor, leaves.clone(), &path, stored)
    })
}
