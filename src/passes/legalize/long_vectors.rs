//! Replaces each computation on long vectors with computations on their components.
//!
//! SPIR-V's vectors have at most four components, so its back end holds a longer one in an array.
//! An array can be built, taken apart, loaded and stored, but has no arithmetic:
//!
//! ```text
//! %c: vector<int, 5> = add %a, %b     ->      %0: int = add (extract %a, 0u), (extract %b, 0u)
//!                                             …
//!                                             %c: vector<int, 5> = construct %0, %1, %2, %3, %4
//! ```
//!
//! The builder folds an extract from a construct, so a chain of such ops becomes plain scalar code.

use crate::base::Result;
use crate::ir::{Args, Binary, Builder, Context, Function, Inst, Math, Op, Value, Wave};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, edit_each};
use crate::types::Ty;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let cx = &*pass.cx;
    let function = &*pass.function;
    if !pass.may_have(|inst| computes_on_long_vector(cx, function, inst)) {
        return Ok(());
    }

    edit_each(pass.cx, pass.function, |editor, id| {
        let b = &mut editor.b;
        let inst = b.function.insts[id].clone();
        if !computes_on_long_vector(b.cx, b.function, &inst) {
            return Action::Keep;
        }
        let outer_flags = std::mem::replace(&mut b.flags, inst.flags);
        let replacement = split(b, &inst);
        b.flags = outer_flags;
        editor.replace_results(id, &[replacement]);
        Action::Remove
    });
    pass.needs_simplifying = true;
    Ok(())
}

fn computes_on_long_vector(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let is_computation = matches!(
        inst.op,
        Op::Binary(_)
            | Op::Compare(_)
            | Op::Math(_)
            | Op::Select
            | Op::Convert
            | Op::Bitcast
            | Op::Derivative(_)
            | Op::Wave(_)
    );
    is_computation
        && inst
            .args
            .first()
            .is_some_and(|&first| cx.type_of(function, first).is_long_vector())
}

/// Appends the scalar code for an instruction, and returns the value that replaces its result.
fn split(b: &mut Builder, inst: &Inst) -> Value {
    let ty = b.ty(inst.result());
    let (op, combine) = match inst.op {
        Op::Math(Math::Any) => (None, Binary::Or),
        Op::Math(Math::All) => (None, Binary::And),
        Op::Math(Math::Dot) => (Some(Op::Binary(Binary::Mul)), Binary::Add),
        Op::Wave(Wave::Match) => (Some(inst.op), Binary::And),
        elementwise => {
            let components =
                on_each_component(b, elementwise, &inst.args, Ty::scalar(ty.element()));
            return b.vector(&components);
        }
    };

    // The ops that are left combine a term for each component into one result.
    let terms = match op {
        Some(op) => on_each_component(b, op, &inst.args, ty),
        None => components(b, inst.args[0]),
    };
    let mut result = terms[0];
    for &term in &terms[1..] {
        result = b.binary(combine, result, term);
    }
    result
}

/// Applies `op` once for each component of the long vectors among `args`. Any other operand, such
/// as the lane of `WaveReadLaneAt`, is the same each time. Each result has the type `ty`.
fn on_each_component(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Args {
    let length = usize::from(b.ty(args[0]).lanes());
    let mut columns = Vec::new();
    for &arg in args {
        columns.push(if b.ty(arg).is_long_vector() {
            components(b, arg)
        } else {
            Args::from_elem(arg, length)
        });
    }

    let mut results = Args::new();
    for lane in 0..length {
        let operands: Args = columns.iter().map(|column| column[lane]).collect();
        results.push(b.emit(op, &operands, ty));
    }
    results
}

/// Returns every component of a vector. One walk back through the inserts that made the vector
/// finds what they wrote, where an extract of each component would make a search of its own.
fn components(b: &mut Builder, vector: Value) -> Args {
    let length = usize::from(b.ty(vector).lanes());
    let mut inserted = vec![None; length];
    let mut base = vector;
    for _ in 0..length {
        let Some(&[earlier, index, component]) = b.function.operands_of(base, Op::Insert) else {
            break;
        };
        let position = b.cx.constants.bits(index);
        let Some(slot) = position.and_then(|position| inserted.get_mut(position as usize)) else {
            break;
        };
        slot.get_or_insert(component);
        base = earlier;
    }

    let slots = (0..).zip(inserted);
    slots
        .map(|(lane, slot)| slot.unwrap_or_else(|| b.lane(base, lane)))
        .collect()
}
