//! Warns of indices that have become constants out of range, and removes them, because validators refuse them.
//!
//! It is no error: an unrolled loop may well hold `if (edge) a[i - 1]`. Such a load gives zero, and a store is dropped.
//!
//! An array in a buffer is the exception. As in DXC, an index past its end reaches the bytes that follow, because shaders
//! declare `items[1]` for an array whose length only the application knows.

use rustc_hash::FxHashSet;

use crate::base::{Code, Diagnostic, Result, Warning};
use crate::ir::{Context, Function, Inst, InstId, Op, Value};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, edit};
use crate::passes::simplify;
use crate::types::{Ty, TyKind};

/// An array in a buffer takes every index that is not negative.
const OPEN_LENGTH: u32 = 1 << 31;

/// Whether the instruction picks a lane of a vector in a constant buffer, where DXC refuses a lane that is not there.
fn picks_constant_lane(cx: &Context, function: &Function, inst: &Inst, indexed: Ty) -> bool {
    let load = if inst.op == Op::Extract {
        function.producer(inst.args[0])
    } else {
        Some(inst)
    };
    let root = load
        .filter(|load| load.op == Op::Load)
        .map(|load| cx.type_of(function, load.args[0]));
    indexed.is_vector()
        && root
            .and_then(|ty| cx.types.as_resource(ty))
            .is_some_and(|buffer| buffer.holds_constants())
}

/// The first index that is out of range, and the type that it indexes.
fn overrun(cx: &Context, function: &Function, inst: &Inst) -> Option<(Value, Ty)> {
    let mut is_in_buffer = false;
    let (mut ty, path) = match inst.op {
        Op::Extract | Op::Insert => (cx.type_of(function, inst.args[0]), &inst.args[1..2]),
        op => {
            let place = inst
                .args
                .get(op.place_start()?..)
                .filter(|place| place.len() > 1)?;
            match cx.types.kind(cx.type_of(function, place[0])) {
                TyKind::Resource(buffer) => {
                    is_in_buffer = true;
                    (
                        buffer.element,
                        &place[1 + usize::from(buffer.is_structured())..],
                    )
                }
                _ => (cx.place_type(function, &place[..1]), &place[1..]),
            }
        }
    };
    for &index in path {
        let is_open_ended = is_in_buffer && matches!(cx.types.kind(ty), TyKind::Array(..));
        let count = if is_open_ended {
            Some(OPEN_LENGTH)
        } else {
            cx.types.part_count(ty)
        };
        if cx
            .constants
            .bits(index)
            .zip(count)
            .is_some_and(|(index, count)| index >= count.into())
        {
            return Some((index, ty));
        }
        ty = cx.part_type(ty, index);
    }
    None
}

pub fn run(unit: &mut PassContext) -> Result<()> {
    let (mut reported, rejects_overrun) = (
        FxHashSet::default(),
        unit.capabilities.rejects_constant_buffer_vector_overrun,
    );
    while unit
        .find(|inst| overrun(unit.cx, unit.function, inst).is_some())
        .is_some()
    {
        let mut error = None;
        edit(
            unit.cx,
            unit.function,
            &mut |editor: &mut Editor, id: InstId| {
                let (cx, inst) = (&*editor.b.cx, editor.inst(id));
                let Some((index, ty)) = overrun(cx, editor.b.function, inst) else {
                    return true;
                };
                let index = editor
                    .b
                    .ty(index)
                    .element()
                    .decode_int(cx.constants.lane_bits(index, 0));
                let (message, loc) = (
                    format!("index {index} is out of range for `{}`", cx.types.name(ty)),
                    inst.loc,
                );
                if cx.types.contents(ty).has_resources {
                    error.get_or_insert(error_at(
                        cx,
                        loc,
                        Diagnostic::error(Code::UnresolvedResource, loc.span, message),
                    ));
                    return true;
                }
                if rejects_overrun && picks_constant_lane(cx, editor.b.function, inst, ty) {
                    error.get_or_insert(error_at(
                        cx,
                        loc,
                        Diagnostic::error(Code::DxilOperand, loc.span, message),
                    ));
                    return true;
                }
                if reported.insert(loc.span) {
                    let warning = Diagnostic::warning(Warning::IndexOutOfRange, loc.span, message);
                    unit.diagnostics.push(cx.with_call_chain(warning, loc));
                }
                let value = match inst.op {
                    Op::Store => return false,
                    Op::Insert => inst.args[0],
                    _ => {
                        let ty = editor.b.ty(inst.result());
                        editor.b.cx.constants.zero(ty)
                    }
                };
                editor.replace_results(id, &[value]);
                false
            },
        );
        error.map_or(Ok(()), Err)?;
        simplify::resimplify(unit)?;
    }
    Ok(())
}
