//! Promotion of variables whose phis would cost their number times their construct's exits.

use super::interpreter::outputs;
use super::*;
use crate::ir::{Inst, Op};

/// `count` copies of `text`, in which `#` counts from 0.
fn repeated(count: usize, text: &str) -> String {
    (0..count)
        .map(|number| text.replace('#', &number.to_string()) + ";")
        .collect()
}

/// A module that declares the variables `%v0`, `%v1` and so on, runs `code`, and outputs each.
fn with_variables(count: usize, code: &str) -> Module {
    let declare = repeated(count, "%v#: &int = var v; store #, %v#");
    let output = repeated(count, "%r#: int = load %v#; store %r#, @int");
    module("", &format!("{declare} {code}; {output}"))
}

/// A switch whose nth case assigns the nth variable, and ends in `terminator`.
fn assigning_switch(count: usize, terminator: &str) -> String {
    let cases = repeated(count, &format!("case # {{ store -1, %v#; {terminator} }}"));
    format!("switch ^s %x; {cases} case default {{ exit ^s }}")
}

/// A loop's body that assigns each variable in turn, and may break after each.
fn assignments_and_breaks(count: usize) -> String {
    let step = "store -1, %v#; %is#: bool = eq %x, #
        if ^if# %is# { exit ^loop } else { exit ^if# }";
    repeated(count, step)
}

/// Runs the passes, checks that the module's outputs are the same, and returns its instructions.
fn compiled_insts(module: Module) -> Vec<Inst> {
    let run = |module: &Module| [0, 7, 400, 9999].map(|input| outputs(module, input));
    let expected = run(&module);
    let (module, _) = compile(module, &options(Target::Dxil)).expect("the passes succeed");
    assert_eq!(run(&module), expected);

    let function = &module.functions[module.entries[0].function];
    let mut insts = Vec::new();
    function.walk(function.body, &mut |_, inst| insts.push(inst.clone()));
    insts
}

#[test]
fn many_exits_do_not_each_carry_every_variable() {
    for code in [
        assigning_switch(600, "exit ^s"),
        assigning_switch(600, "fallthrough"),
        counted_loop("", "3", &assignments_and_breaks(600)),
    ] {
        let insts = compiled_insts(with_variables(600, &code));
        let terminators = insts.iter().filter(|inst| inst.op.is_terminator());
        let phi_inputs: usize = terminators.map(|inst| inst.args.len()).sum();
        assert!(phi_inputs < 600 * 600 / 4, "{phi_inputs}");
    }
}

#[test]
fn a_hundred_cases_keep_their_variables_out_of_memory() {
    let insts = compiled_insts(with_variables(100, &assigning_switch(100, "exit ^s")));
    assert!(!insts.iter().any(|inst| matches!(inst.op, Op::Var(_))));
}

#[test]
fn a_loop_with_many_exits_and_variables_still_unrolls() {
    let code = counted_loop(".unroll", "2", &assignments_and_breaks(300));
    let insts = compiled_insts(with_variables(300, &code));
    assert!(!insts.iter().any(|inst| inst.op == Op::Repeat));
}
