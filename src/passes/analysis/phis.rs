//! Finds the values that flow into each phi.
//!
//! The IR has no phi instruction. The parameters of blocks and the results of constructs do that
//! job, and the passes call both phis. Here `%i` has the inputs `0` and `%next`, and `%last` has
//! the input `%i`:
//!
//! ```text
//! %last: int = loop ^0 0 (%i: int) {
//!   if ^1 %done { exit ^0 %i } else { exit ^1 }
//!   %next: int = add %i, 1
//!   repeat %next
//! }
//! ```

use crate::ir::{Function, Inst, LocalId, Op, Value};

/// Calls `visit` with each input of each phi, and with that phi.
pub fn for_each_phi_input(function: &Function, visit: &mut impl FnMut(Value, LocalId)) {
    function.walk(function.body, &mut |_, inst| {
        // The results of a construct come from the exits that leave it.
        if let Op::Exit(target) = inst.op {
            for (&input, phi) in inst.args.iter().zip(function.insts[target].results.iter()) {
                visit(input, phi);
            }
        }

        // The parameters of a block come from its construct's operands, from the case above it if
        // that falls through, and from its own `repeat`.
        let mut from_case_above: &[Value] = &[];
        for block in inst.blocks.iter() {
            let terminator = function.terminator(block);
            let from_repeat = operands_if(terminator, Op::Repeat);
            for inputs in [inst.phi_inputs(), from_case_above, from_repeat] {
                for (&input, &phi) in inputs.iter().zip(&function.blocks[block].params) {
                    visit(input, phi);
                }
            }
            from_case_above = operands_if(terminator, Op::Fallthrough);
        }
    });
}

/// The operands that an instruction uses itself, which leaves out those that it passes to phis.
pub fn own_operands(inst: &Inst) -> &[Value] {
    &inst.args[..inst.args.len() - inst.phi_inputs().len()]
}

/// The operands of `inst` if its op is `op`, and otherwise none.
fn operands_if(inst: &Inst, op: Op) -> &[Value] {
    if inst.op == op { &inst.args } else { &[] }
}
