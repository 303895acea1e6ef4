//! Tests of structs and arrays as values: nested inserts, chained extracts, split phis, and indices
//! that are known only at run time.
//!
//! [The parent module](super) explains the text of the programs, and the values that they can use.

use super::*;

const TYPES: &str =
    "struct Inner { wide: int64_t, one: float[1] }; struct Outer { inner: Inner, n: int }
    @buffer: RWStructuredBuffer<Outer> = resource";
const BUFFER: &str = "%b: RWStructuredBuffer<Outer> = load @buffer";

#[test]
fn a_nested_element_is_changed_by_extracts_and_inserts() {
    let code = format!(
        "{BUFFER}; %v: &Outer = var v; %old: Outer = load %b, 0; store %old, %v
        store int64_t(7), %v, 0u, 0u; %new: Outer = load %v; store %new, %b, 1"
    );
    assert_eq!(
        after(TYPES, &code),
        "%0: RWStructuredBuffer<Outer> = load @buffer; %1: Outer = load %0, 0; \
        %2: Inner = extract %1, 0u; \
        %3: Inner = insert %2, 0u, int64_t(7); %4: Outer = insert %1, 0u, %3; store %4, %0, 1"
    );
}

#[test]
fn an_array_of_one_element_is_changed_without_memory() {
    let code = format!(
        "{BUFFER}; %v: &Outer = var v; %old: Outer = load %b, 0; store %old, %v
        store %f, %v, 0u, 1u, 0; %new: Outer = load %v; store %new, %b, 1"
    );
    let text = after(TYPES, &code);
    assert!(
        text.contains("float[1] = insert %3, 0, %f") && !text.contains("var"),
        "{text}"
    );
}

#[test]
fn a_chain_of_extracts_reads_the_value_of_a_call() {
    let make = "struct Bag { items: int[2] }
        fn make(%n: int) -> Bag { %v: &Bag = var bag; store %n, %v, 0u, 0; store 5, %v, 0u, 1
            %bag: Bag = load %v; return %bag }";
    let code = "%bag: Bag = call make %x; %items: int[2] = extract %bag, 0u; \
        %first: int = extract %items, 0
        store %first, @int";
    assert_eq!(after(make, code), "store %x, @int");
}

/// A loop that carries an `Outer` from zero and adds to two of its fields, followed by the code
/// `last`. The loop's result is `%r`.
fn struct_through_loop(last: &str) -> String {
    format!(
        "%r: Outer = loop ^0 Outer(zero) (%s: Outer) {{
            %n: int = extract %s, 1u; %done: bool = gt %n, %x
            if ^1 %done {{ exit ^0 %s }} else {{ exit ^1 }}
            %inner: Inner = extract %s, 0u; %w: int64_t = extract %inner, 0u; \
            %w2: int64_t = add %w, int64_t(3)
            %inner2: Inner = insert %inner, 0u, %w2; %n2: int = add %n, 1; \
            %t: Outer = construct %inner2, %n2
            repeat %t
        }}; {last}"
    )
}

#[test]
fn a_struct_that_is_only_taken_apart_goes_round_a_loop_field_by_field() {
    let last = "%i: Inner = extract %r, 0u; %wide: int64_t = extract %i, 0u; \
        %low: int = convert %wide; store %low, @int";
    assert_eq!(
        after(TYPES, &struct_through_loop(last)),
        "%0: int64_t = loop ^0 int64_t(0), 0 (%1: int64_t, %2: int) { %3: bool = gt %2, %x; \
        if ^1 %3 { exit ^0 %1 } else { exit ^1 }; %4: int64_t = add %1, int64_t(3); \
        %5: int = add %2, 1; \
        repeat %4, %5 }; %6: int = convert %0; store %6, @int"
    );
}

#[test]
fn a_struct_that_is_also_used_whole_stays_whole() {
    let text = after(
        TYPES,
        &struct_through_loop(&format!("{BUFFER}; store %r, %b, 0")),
    );
    assert!(
        text.starts_with("%0: Outer = loop ^0 Outer(zero) (%1: Outer)"),
        "{text}"
    );
}

#[test]
fn a_variable_that_is_stored_whole_splits_only_for_dxil() {
    let body = "%s: Outer = load %v; store %s, %b, %i; store %i, %v, 1u";
    let code = format!(
        "{BUFFER}; %v: &Outer = var v; store Outer(zero), %v; {}",
        counted_loop("", "%x", body)
    );
    assert!(after(TYPES, &code).contains("loop ^0 Outer(zero), 0 ("));
    assert!(after_with(&options(Target::Dxil), TYPES, &code).contains("loop ^0 0, 0 ("));
}

#[test]
fn a_struct_from_several_cases_splits() {
    let code = "%a: Outer = construct Inner(zero), %x
        %r: Outer = switch ^0 %x
        case 1 { exit ^0 %a }
        case 2 { exit ^0 Outer(Inner(zero), 9) }
        case default { exit ^0 Outer(zero) }
        %n: int = extract %r, 1u; store %n, @int";
    assert_eq!(
        after(TYPES, code),
        "%0: int = switch ^0 %x; case 1 { exit ^0 %x }; case 2 { exit ^0 9 }; \
        case default { exit ^0 0 }; store %0, @int"
    );
}

#[test]
fn only_the_indexed_part_of_a_struct_stays_in_memory() {
    let code = "%v: &Outer = var v; store %x, %v, 1u; store %f, %v, 0u, 1u, %x
        %n: int = load %v, 1u; store %n, @int; %g: float = load %v, 0u, 1u, 0; store %g, @float";
    assert_eq!(
        after(TYPES, code),
        "%0: &float[1] = var v; store %f, %0, %x; store %x, @int; %1: float = load %0, 0; \
        store %1, @float"
    );
}

#[test]
fn a_constant_array_with_a_run_time_index_becomes_one_table() {
    let code = "%v: &int[2][2] = var v; store int[2][2](int[2](1, 2), int[2](3, 4)), %v
        %a: int = load %v, %x, 1; %b: int = load %v, %a, %x; store %b, @int";
    assert_eq!(
        after("", code),
        "%0: int = load @table5, %x, 1; %1: int = load @table5, %0, %x; store %1, @int"
    );
}

#[test]
fn an_array_value_spills_once_where_it_is_made() {
    let code = format!(
        "%a: int[2] = construct %x, 1; {}",
        counted_loop("", "%x", "%e: int = extract %a, %i; store %e, @int")
    );
    let text = after("", &code);
    assert!(
        text.starts_with(
            "%0: int[2] = construct %x, 1; %1: &int[2] = var indexed; store %0, %1; loop"
        ),
        "{text}"
    );
}

#[test]
fn a_row_at_a_run_time_index_is_selected() {
    let code = "%m: float2x1 = construct %f, 2.0; %row: float = extract %m, %x; store %row, @float";
    assert_eq!(
        after("", code),
        "%0: bool = eq %x, 1; %1: float = select %0, 2.0, %f; store %1, @float"
    );
}

#[test]
fn a_constant_index_out_of_range_warns_and_touches_nothing() {
    let code = "%v: &int[2] = var v; store 1, %v, %x; store 7, %v, 2; %e: int = load %v, -1; \
        store %e, @int";
    assert_eq!(after("", code), "store 0, @int");
    assert_eq!(
        warnings("", code),
        [
            (102, "index 2 is out of range for `int[2]`".into()),
            (103, "index -1 is out of range for `int[2]`".into())
        ]
    );
}
