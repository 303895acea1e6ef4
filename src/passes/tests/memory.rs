//! Tests of promotion, the forwarding of stores to loads, dead stores and `precise`.
//!
//! [The parent module](super) explains the text of the programs, and the values that they can use.

use super::*;

const SHARED: &str = "@shared: int[4] = groupshared; @data: RWStructuredBuffer<int> = resource";

#[test]
fn a_branch_merges_only_what_it_assigns() {
    let code = "%a: &int = var a; %b: &float = var b; store 1, %a; store %f, %b
        if.keep ^0 %c { store 2, %a; exit ^0 } else { exit ^0 }
        %i: int = load %a; store %i, @int; %g: float = load %b; store %g, @float";
    assert_eq!(
        after("", code),
        "%0: int = if.keep ^0 %c { exit ^0 2 } else { exit ^0 1 }; store %0, @int; store %f, @float"
    );
}

#[test]
fn a_store_reaches_a_load_only_up_to_a_barrier() {
    let code = |between| {
        format!("store 3, @shared, %x; {between}; %a: int = load @shared, %x; store %a, @int")
    };
    assert_eq!(after(SHARED, &code("")), "store 3, @int");
    assert!(after(SHARED, &code("barrier.sync.group_memory")).contains("load @shared"));
    assert!(after(SHARED, &code("store 4, @shared, 1")).contains("load @shared"));
}

#[test]
fn a_buffer_is_read_again_after_any_write_and_in_a_loop() {
    let loads = |between: &str| {
        let first =
            "%d: RWStructuredBuffer<int> = load @data; %a: int = load %d, 0; store %a, @int";
        after(SHARED, &format!("{first}; {between}"))
            .matches("load %0, 0")
            .count()
    };
    let again = "%b: int = load %d, 0; store %b, %d, %x";
    assert_eq!(loads(again), 1);
    assert_eq!(loads(&format!("store 1, %d, %x; {again}")), 2);
    assert_eq!(loads(&counted_loop("", "%x", again)), 2);
}

#[test]
fn an_array_copy_is_read_from_its_source_while_that_is_unchanged() {
    let code = |between| {
        format!("%a: int[4] = load @shared; {between}; %e: int = extract %a, %x; store %e, @int")
    };
    assert_eq!(
        after(SHARED, &code("")),
        "%0: int = load @shared, %x; store %0, @int"
    );
    assert!(after(SHARED, &code("store 1, @shared, 0")).contains("var indexed"));
}

#[test]
fn stores_that_nothing_loads_are_dead() {
    assert_eq!(
        after(
            SHARED,
            "%v: &int[4] = var v; store 1, %v, %x; store 2, @shared, %x"
        ),
        ""
    );
}

#[test]
fn precise_spreads_back_through_calls_and_memory_and_stops_identities() {
    let scale =
        "fn scale(%a: float, %out: &float) { %b: float = mul %a, 0.0; store %b, %out; return }";
    let code = |flag| {
        format!(
            "%t: &float = var t; call scale %f, %t; %p: &float = var p; %a: float = load %t; \
            store{flag} %a, %p
            %b: float = load %p; %d: float = sub %b, %f; store %d, @float"
        )
    };
    assert_eq!(
        after(scale, &code(".precise")),
        "%0: float = mul.precise %f, 0.0; %1: float = sub %0, %f; store %1, @float"
    );
    assert_eq!(
        after(scale, &code("")),
        "%0: float = sub 0.0, %f; store %0, @float"
    );
}

#[test]
fn ieee_strictness_makes_every_float_op_precise() {
    let options = Options {
        ieee_strict: true,
        ..options(Target::Dxil)
    };
    assert_eq!(
        after_with(&options, "", "%a: float = add %f, 0.0; store %a, @float"),
        "%0: float = add.precise %f, 0.0; store %0, @float"
    );
}

#[test]
fn a_variable_that_nothing_has_set_warns_where_it_is_used() {
    let code = "%v: &int = var total; %a: int = load %v; %b: int = add %a, %x; store %b, @int";
    assert_eq!(
        warnings("", code),
        [(101, "`total` is read before it is set".into())]
    );
}

#[test]
fn filling_a_vector_lane_by_lane_does_not_warn() {
    let code = "%v: &int2 = var v; %a: int2 = load %v; %b: int2 = insert %a, 0u, %x; store %b, %v";
    assert_eq!(warnings("", code), []);
}

#[test]
fn a_loop_reads_an_array_copy_from_its_source_unless_it_writes_there() {
    let spills = |write: &str| {
        let body = format!("%e: int = extract %copy, %i; store %e, @int; {write}");
        let code = "%v: &int[4] = var v; store 1, %v, %x; %copy: int[4] = load %v";
        after("", &format!("{code}; {}", counted_loop("", "4", &body))).contains("var indexed")
    };
    assert!(!spills(""));
    assert!(spills("store 2, %v, %x"));
}

const CONSTANTS: &str =
    "struct C { a: int[4], b: int[4], pairs: int2[2] }; @constants: ConstantBuffer<C> = resource";

#[test]
fn a_variable_that_holds_a_copy_of_constants_is_read_from_them_until_it_is_written() {
    let code = |between: &str| {
        format!(
            "%k: ConstantBuffer<C> = load @constants; %a: int[4] = load %k, 0u; \
            %b: int[4] = load %k, 1u
            %v: &int[4] = var v; store %a, %v; store %b, %v; {between}; %e: int = load %v, %x; \
            store %e, @int"
        )
    };
    assert!(
        after(CONSTANTS, &code(""))
            .ends_with("@constants; %1: int = load %0, 1u, %x; store %1, @int")
    );
    let maybe = "if.keep ^0 %c { store %a, %v; exit ^0 } else { exit ^0 }";
    let in_loop = counted_loop(
        "",
        "%x",
        "%n: int = load %v, %i; store %n, @int; store %a, %v",
    );
    for write in ["store 1, %v, 2", maybe, &in_loop] {
        assert!(
            !after(CONSTANTS, &code(write)).contains("load %0, 1u, %"),
            "{write}"
        );
    }
}

#[test]
fn an_array_that_repeats_the_lanes_of_constants_in_order_is_not_copied() {
    let code = |parts: &str| {
        format!(
            "%k: ConstantBuffer<C> = load @constants; %p: int2 = load %k, 2u, 0u; \
            %q: int2 = load %k, 2u, 1u
            %0: int = extract %p, 0u; %1: int = extract %p, 1u; %2: int = extract %q, 0u
            %a: int[3] = construct {parts}; %e: int = extract %a, %x; store %e, @int"
        )
    };
    let read = "%2: uint = div %1, 2u; %3: int2 = load %0, 2u, %2; %4: uint = rem %1, 2u; \
        %5: int = extract %3, %4";
    assert!(after(CONSTANTS, &code("%0, %1, %2")).contains(read));
    assert!(after(CONSTANTS, &code("%0, %2, %1")).contains("var indexed"));
}
