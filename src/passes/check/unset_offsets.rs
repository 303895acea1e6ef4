//! Rejects a constant texel offset with a component that was never set.
//!
//! ```text
//! int2 offset;
//! offset.x = 1;
//! t.Sample(s, uv, offset);        error: a part of this texture offset is never set
//! ```
//!
//! Once the variable is promoted, the offset is the constant `int2(1, int(undef))`. So the check
//! looks for an image op whose offset is a constant with an undefined part.

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Context, Inst, Op, Operands};
use crate::passes::context::{PassContext, error_at};

pub fn run(pass: &mut PassContext) -> Result<()> {
    if pass.may_have(|inst| has_unset_offset(pass.cx, inst))
        && let Some(inst) = pass.find(|inst| has_unset_offset(pass.cx, inst))
    {
        let message = "a part of this texture offset is never set";
        let error = Diagnostic::error(Code::OffsetNotConstant, inst.loc.span, message);
        return Err(error_at(pass.cx, inst.loc, error));
    }
    Ok(())
}

fn has_unset_offset(cx: &Context, inst: &Inst) -> bool {
    let Op::Image(_, operands) = inst.op else {
        return false;
    };
    operands
        .position(Operands::OFFSET)
        .is_some_and(|position| cx.constants.has_undefined_part(inst.args[position]))
}
