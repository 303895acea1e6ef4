//! Traces the operand of `EvaluateAttribute…` and `GetAttributeAtVertex` back to the input that it is a copy of.

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Args, Builder, GlobalKind, InstId, Op, Value};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, edit};
use crate::passes::simplify;

pub fn run(unit: &mut PassContext) -> Result<()> {
    if !unit.may_have(|inst| matches!(inst.op, Op::Interpolate(_))) {
        return Ok(());
    }
    let mut untraced = None;
    edit(
        unit.cx,
        unit.function,
        &mut |editor: &mut Editor, id: InstId| {
            let Op::Interpolate(_) = editor.inst(id).op else {
                return true;
            };
            let (mut inst, b) = (editor.inst(id).clone(), &mut editor.b);
            let value = inst.args[0];
            // The lanes that share an input come together again when the function is tidied.
            let lanes = (0..b.ty(value).lanes()).map(|lane| {
                let scalar = b.lane(value, lane);
                let (input, lane) = source(b, scalar)?;
                inst.args[0] = input;
                let interpolated = b.emit(inst.op, &inst.args, b.ty(input));
                Some(b.lane(interpolated, lane))
            });
            let Some(lanes) = lanes.collect::<Option<Args>>() else {
                untraced.get_or_insert(inst.loc);
                return true;
            };
            let value = b.vector(&lanes);
            editor.replace_results(id, &[value]);
            false
        },
    );
    let Some(loc) = untraced else {
        return simplify::resimplify(unit);
    };
    let error = Diagnostic::error(
        Code::NotAnInput,
        loc.span,
        "only an input of the pixel shader can be interpolated",
    )
    .label("the first argument is not a plain copy of one")
    .help("interpolate the input itself, and compute with the result");
    Err(error_at(unit.cx, loc, error))
}

/// The load of an input's scalar or vector that `scalar` is a lane of, and that lane.
fn source(b: &mut Builder, scalar: Value) -> Option<(Value, u8)> {
    let (mut value, mut lane, mut rows) = (scalar, 0, Args::new());
    while let Some(&[composite, index]) = b.function.operands_of(value, Op::Extract) {
        match b.ty(composite).is_vector() {
            true => lane = b.cx.constants.bits(index)? as u8,
            false => rows.insert(0, index),
        }
        value = composite;
    }
    let mut place = Args::from(b.function.operands_of(value, Op::Load)?);
    let GlobalKind::Input(_) = b.cx.globals[place[0].as_global()?].kind else {
        return None;
    };
    place.extend(rows);
    Some((b.load(&place), lane))
}
