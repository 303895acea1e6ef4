//! Variables that would cost the product of their number and their construct's exits.

use super::interpreter::outputs;
use super::*;

/// `count` copies of `text`, where `#` counts from 0.
fn each(count: usize, text: &str) -> String {
    (0..count)
        .map(|at| text.replace('#', &at.to_string()) + ";")
        .collect()
}

/// Declares `count` variables, runs `code`, and stores each to the output.
fn with_variables(count: usize, code: &str) -> Module {
    let declare = each(count, "%v#: &int = var v; store #, %v#");
    module(
        "",
        &format!(
            "{declare} {code}; {}",
            each(count, "%r#: int = load %v#; store %r#, @int")
        ),
    )
}

fn switch(count: usize, end: &str) -> String {
    format!(
        "switch ^s %x; {} case default {{ exit ^s }}",
        each(count, &format!("case # {{ store -1, %v#; {end} }}"))
    )
}

fn breaks(count: usize) -> String {
    each(
        count,
        "store -1, %v#; %is#: bool = eq %x, #; if ^if# %is# { exit ^loop } else { exit ^if# }",
    )
}

/// The module after the passes, which must not change what it stores.
fn compiled(module: Module) -> Module {
    let run = |module: &Module| [0, 7, 400, 9999].map(|input| outputs(module, input));
    let expected = run(&module);
    let (module, _) = compile(module, &options(Target::Dxil)).expect("the passes succeed");
    assert_eq!(run(&module), expected);
    module
}

/// How many of its instructions have an op like this, and how many operands they have.
fn count(module: &Module, test: impl Fn(ir::Op) -> bool) -> (usize, usize) {
    let (function, mut total) = (&module.functions[module.entries[0].function], (0, 0));
    function.walk(function.body, &mut |_, inst| {
        if test(inst.op) {
            total = (total.0 + 1, total.1 + inst.args.len());
        }
    });
    total
}

#[test]
fn many_exits_do_not_each_carry_every_variable() {
    for code in [
        switch(600, "exit ^s"),
        switch(600, "fallthrough"),
        counted("", "3", &breaks(600)),
    ] {
        let (_, operands) = count(&compiled(with_variables(600, &code)), ir::Op::is_terminator);
        assert!(operands < 600 * 600 / 4, "{operands}");
    }
}

#[test]
fn a_hundred_cases_keep_their_variables_out_of_memory() {
    let module = compiled(with_variables(100, &switch(100, "exit ^s")));
    assert_eq!(count(&module, |op| matches!(op, ir::Op::Var(_))).0, 0);
}

#[test]
fn a_loop_with_many_exits_and_variables_still_unrolls() {
    let module = compiled(with_variables(300, &counted(".unroll", "2", &breaks(300))));
    assert_eq!(count(&module, |op| op == ir::Op::Repeat).0, 0);
}
