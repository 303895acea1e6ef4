//! Tests of inlining, pruning, unrolling, dead code and the shapes of branches.
//!
//! [The parent module](super) explains the text of the programs, and the values that they can use.

use super::*;

/// A function that returns early if its first argument is true.
const PICK: &str = "fn pick(%which: bool, %a: int) -> int {
    if ^0 %which { return %a } else { exit ^0 }; discard; return 0 }";

/// A loop's body that does `sum = sum * x + i`.
const SUM: &str = "%s: int = load %sum; %t: int = mul %s, %x; %u: int = add %t, %i; store %u, %sum";

/// A counted loop of [`SUM`], which starts the sum at zero and outputs it afterwards.
fn summing_loop(hint: &str, end: &str) -> String {
    format!(
        "%sum: &int = var sum; store 0, %sum; {}; %r: int = load %sum; store %r, @int",
        counted_loop(hint, end, SUM)
    )
}

#[test]
fn a_constant_argument_prunes_the_callee() {
    assert_eq!(
        after(PICK, "%r: int = call pick true, %x; store %r, @int"),
        "store %x, @int"
    );
}

#[test]
fn an_early_return_puts_the_rest_in_the_other_arm() {
    assert_eq!(
        after(PICK, "%r: int = call pick %c, %x; store %r, @int"),
        "%0: int = if ^0 %c { exit ^0 %x } else { discard; exit ^0 0 }; store %0, @int"
    );
}

#[test]
fn a_return_from_a_loop_that_is_not_last_leaves_a_scope() {
    let body = "%hit: bool = eq %i, %n; if ^hit %hit { return } else { exit ^hit }";
    let search = format!(
        "fn search(%n: int) {{ {}; discard; return }}",
        counted_loop("", "9", body)
    );
    let text = after(&search, "call search %x");
    assert!(
        text.starts_with("scope ^0 { loop ^1") && text.contains("{ exit ^0 } else"),
        "{text}"
    );
}

#[test]
fn reference_parameters_and_statics_become_values() {
    let declarations = "@total: int = static
        fn bump(%by: &int) { %a: int = load %by; %t: int = load @total; %s: int = add %t, %a; \
        store %s, @total
            store 0, %by; return }";
    let code = "store 5, @total; %v: &int[2] = var v; store %x, %v, 1; %e: &int = access %v, 1
        call bump %e; call bump %e; %r: int = load @total; store %r, @int";
    assert_eq!(
        after(declarations, code),
        "%0: int = add 5, %x; store %0, @int"
    );
}

#[test]
fn calls_that_double_end_in_a_diagnostic() {
    let mut text = String::from("fn f0() { return }\n");
    for number in 1..40 {
        let callee = number - 1;
        text += &format!("fn f{number}() {{ call f{callee}; call f{callee}; return }}\n");
    }
    text += "entry pixel fn main() { call f39; return }";
    let error = compile(ir::parse(&text.replace(';', "\n")), &options(Target::Spirv))
        .expect_err("it is too big");
    assert!(error.message.contains("from inlining"), "{error:?}");
}

#[test]
fn a_constant_selector_runs_its_case_and_those_it_falls_into() {
    let code = "%v: &int = var v; store 1, %v
        switch ^0 4
        case 3 { store 2, %v; fallthrough }
        case default { %a: int = load %v; %b: int = add %a, %x; store %b, %v; fallthrough }
        case 5 { exit ^0 }
        case 6 { discard; exit ^0 }
        %r: int = load %v; store %r, @int";
    assert_eq!(after("", code), "%0: int = add 1, %x; store %0, @int");
}

#[test]
fn only_a_loop_that_asks_for_it_unrolls() {
    assert_eq!(
        after("", &summing_loop(".unroll", "3")),
        "%0: int = add %x, 2; store %0, @int"
    );
    assert!(after("", &summing_loop("", "3")).contains("loop"));
}

#[test]
fn a_loop_that_cannot_unroll_is_an_error_only_for_dxil() {
    assert!(after("", &summing_loop(".unroll", "%x")).contains("loop.unroll"));
    let error = error(Target::Dxil, "", &summing_loop(".unroll", "%x"));
    assert_eq!(error.message, "cannot unroll this loop");
    // A span is a line number. The body starts on line 100, and the loop is its fifth instruction.
    assert_eq!(error.primary.span.start, 104);
    assert!(
        after_with(&options(Target::Dxil), "", &summing_loop(".unroll.4", "%x")).contains("loop")
    );
}

#[test]
fn an_unrolled_loop_keeps_its_run_time_breaks() {
    let body =
        "%hit: bool = eq %i, %x; if ^hit %hit { exit ^loop } else { exit ^hit }; store %i, @int";
    let text = after("", &counted_loop(".unroll", "2", body));
    assert!(
        !text.contains("loop") && text.matches("if ^").count() == 2,
        "{text}"
    );
}

#[test]
fn unrolling_frees_an_array_whose_values_bound_the_next_loop() {
    let code = format!(
        "%a: &int[3] = var a; {}; %n: int = load %a, 1; {}",
        counted_loop(".unroll", "3", "store %i, %a, %i"),
        counted_loop(".unroll", "%n", "discard")
    );
    assert_eq!(after_with(&options(Target::Dxil), "", &code), "discard");
}

#[test]
fn a_loop_whose_values_nobody_reads_goes_even_without_optimisation() {
    let options = Options {
        optimise: false,
        ..options(Target::Dxil)
    };
    let code = format!(
        "%sum: &int = var sum; store 0, %sum; {}",
        counted_loop("", "%x", SUM)
    );
    assert_eq!(after_with(&options, "", &code), "");
}

#[test]
fn an_exit_that_skips_nothing_is_dead() {
    let code =
        "scope ^0 { discard; if ^1 %c { exit ^0 } else { exit ^1 }; %a: int = neg %x; exit ^0 }";
    assert_eq!(after("", code), "discard");
}

#[test]
fn a_short_branch_becomes_a_select_unless_it_is_kept_or_convergent() {
    let branch = |hint: &str, op: &str| {
        let code = format!(
            "%r: float = if{hint} ^0 %c {{ %a: float = {op} %f; \
            exit ^0 %a }} else {{ exit ^0 1.0 }}"
        );
        after("", &format!("{code}; store %r, @float"))
    };
    assert_eq!(
        branch("", "neg"),
        "%0: float = neg %f; %1: float = select %c, %0, 1.0; store %1, @float"
    );
    assert!(branch(".keep", "neg").contains("if.keep"));
    assert!(branch("", "ddx").contains("if ^0 %c { %1: float = ddx"));
}

#[test]
fn a_wave_op_is_never_shared_with_a_branch() {
    let code = "%a: int = wave_active_sum %x; %n: int = neg %a; store %n, @int
        if ^0 %c { %b: int = wave_active_sum %x; %m: int = neg %a; %s: int = add %b, %m; \
        store %s, @int; exit ^0 }
        else { exit ^0 }";
    let text = after("", code);
    assert_eq!(text.matches("wave_active_sum").count(), 2);
    assert_eq!(text.matches("neg").count(), 1);
}

#[test]
fn a_test_that_constants_decide_but_that_never_ends_the_loop_leaves_it_rolled() {
    let body =
        "%hit: bool = eq %i, -1; if ^hit %hit { exit ^loop } else { exit ^hit }; store %i, @int";
    assert_eq!(
        after("", &counted_loop(".unroll", "%x", body))
            .matches("store")
            .count(),
        1
    );
}

#[test]
fn a_vertex_shader_may_hold_a_discard_only_where_it_is_never_reached() {
    let vertex = |condition| {
        let mut module = module(
            "",
            &format!("if ^0 {condition} {{ discard; exit ^0 }} else {{ exit ^0 }}"),
        );
        module.entries[0].stage = crate::target::Stage::Vertex;
        compile(module, &options(Target::Spirv))
            .map(|_| ())
            .map_err(|error| error.message)
    };
    assert_eq!(vertex("false"), Ok(()));
    assert_eq!(
        vertex("%c"),
        Err("a vertex shader cannot use `discard` or `clip`".into())
    );
}

#[test]
fn a_loop_that_holds_a_loop_unrolls_only_for_dxil() {
    let inner = "loop ^inner { %v: int = wave_active_sum %x; %stop: bool = eq %v, %i
        if ^stop %stop { exit ^inner } else { exit ^stop }; discard; repeat }";
    let loops = |target| {
        after_with(&options(target), "", &counted_loop(".unroll", "3", inner))
            .matches("loop")
            .count()
    };
    // SPIR-V keeps both loops. DXIL has three copies of the inner one.
    assert_eq!(loops(Target::Spirv), 2);
    assert_eq!(loops(Target::Dxil), 3);
}
