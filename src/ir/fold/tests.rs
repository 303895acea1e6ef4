use std::collections::HashMap;

use crate::ir::{Args, Builder, Function, Op, Value, parse, print, verify};

/// Replays straight-line code through the builder, and gives the instructions that its last one needs.
fn folded(body: &str) -> String {
    let body = body.replace("; ", "\n");
    let last = body
        .lines()
        .last()
        .and_then(|line| line.split_once(" = ")?.0.split_once(": "));
    let (name, ty) = last.expect("the last instruction has a result");
    let mut module = parse(&format!(
        "struct Pair {{ a: float, b: float[2] }}
        @pairs: StructuredBuffer<Pair> = resource
        @shared: Pair = groupshared
        fn f(%i: int, %x: float, %v: float4, %p: Pair, %c: bool) -> {ty} {{\n{body}\nreturn {name}\n}}"
    ));
    let id = module
        .functions
        .ids()
        .next()
        .expect("there is one function");
    let source = module.functions[id].clone();
    let function: &mut Function = &mut module.functions[id];
    function.blocks[source.body].insts.clear();
    let (mut builder, mut values) = (
        Builder::new(&mut module.cx, function),
        HashMap::<Value, Value>::new(),
    );
    source.walk(source.body, &mut |_, inst| {
        let args: Args = inst
            .args
            .iter()
            .map(|arg| *values.get(arg).unwrap_or(arg))
            .collect();
        match inst.results.iter().next() {
            Some(result) => drop(values.insert(
                result.into(),
                builder.emit(inst.op, &args, source.locals[result].ty),
            )),
            None => builder.perform(inst.op, &args),
        }
    });
    let mut needed = Vec::new();
    let mut insts = std::mem::take(&mut function.blocks[source.body].insts);
    insts.reverse();
    insts.retain(|&mut id| {
        let inst = &function.insts[id];
        let keep = inst.op == Op::Return || needed.contains(&inst.result());
        needed.extend(inst.args.iter().filter(|_| keep));
        keep
    });
    function.blocks[source.body].insts = insts.into_iter().rev().collect();
    verify(&module).expect("folding keeps the IR valid");
    let text = print(&module);
    let lines: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect();
    // The parameters print as %0 to %4.
    ["i", "x", "v", "p", "c"]
        .iter()
        .zip(0..)
        .fold(lines.join("; "), |text, (name, number)| {
            text.replace(&format!("%{number}"), &format!("%{name}"))
        })
}

#[test]
fn constants_fold_lane_by_lane() {
    assert_eq!(
        folded("%a: int2 = mul int2(2, 3), int2(4, -5)"),
        "return int2(8, -15)"
    );
    assert_eq!(
        folded("%a: float = dot float2(1.0, 2.0), float2(3.0, 4.0)"),
        "return 11.0"
    );
    assert_eq!(
        folded("%a: int2 = select bool2(true, false), int2(1, 2), int2(3, 4)"),
        "return int2(1, 4)"
    );
}

#[test]
fn only_exact_identities_fold() {
    assert_eq!(folded("%a: float = mul 1.0, %x"), "return %x");
    assert_eq!(folded("%a: int = mul %i, 0"), "return 0");
    assert_eq!(
        folded("%a: float = mul %x, 0.0"),
        "%5: float = mul %x, 0.0; return %5"
    );
    assert_eq!(
        folded("%a: float = add %x, 0.0"),
        "%5: float = add %x, 0.0; return %5"
    );
    assert_eq!(
        folded("%a: bool = eq %x, %x"),
        "%5: bool = eq %x, %x; return %5"
    );
}

#[test]
fn a_negated_order_is_turned_round_only_for_integers() {
    assert_eq!(
        folded("%a: bool = lt %i, 3; %b: bool = not %a"),
        "%5: bool = ge %i, 3; return %5"
    );
    assert!(folded("%a: bool = lt %x, 3.0; %b: bool = not %a").contains("not"));
}

#[test]
fn casts_that_lose_nothing_cancel() {
    assert_eq!(
        folded("%a: uint = convert %i; %b: int = convert %a"),
        "return %i"
    );
    assert_eq!(
        folded("%a: uint = convert %c; %b: bool = ne %a, 0u"),
        "return %c"
    );
    assert!(folded("%a: float = convert %i; %b: int = convert %a").contains("int = convert"));
}

#[test]
fn an_extract_sees_through_inserts_constructs_and_swizzles() {
    assert_eq!(
        folded("%a: Pair = insert %p, 0u, %x; %b: float = extract %a, 0"),
        "return %x"
    );
    assert_eq!(
        folded("%a: float[2] = construct 1.0, %x; %b: float = extract %a, 1u"),
        "return %x"
    );
    assert_eq!(
        folded(
            "%a: float4 = insert %v, 0u, %x; %b: float2 = swizzle zx %a; %d: float = extract %b, 0u"
        ),
        "%5: float = extract %v, 2u; return %5"
    );
}

#[test]
fn an_extract_stops_at_an_insert_whose_index_is_unknown() {
    assert!(
        folded("%a: float4 = insert %v, %i, %x; %b: float = extract %a, 1u").contains("insert")
    );
}

#[test]
fn a_composite_rebuilt_from_its_own_parts_is_itself() {
    assert_eq!(
        folded(
            "%a: float = extract %p, 0u; %b: float[2] = extract %p, 1u; %d: Pair = construct %a, %b"
        ),
        "return %p"
    );
    assert_eq!(
        folded(
            "%a: float = extract %v, 3u; %b: float = extract %v, 1u; %d: float2 = construct %a, %b"
        ),
        "%5: float2 = swizzle wy %v; return %5"
    );
}

#[test]
fn an_insert_into_a_constant_is_a_construct() {
    assert_eq!(
        folded("%a: float2 = insert float2(zero), 1u, %x"),
        "%5: float2 = construct 0.0, %x; return %5"
    );
}

#[test]
fn swizzles_chain() {
    assert_eq!(
        folded("%a: float4 = swizzle wzyx %v; %b: float4 = swizzle wzyx %a"),
        "return %v"
    );
}

#[test]
fn a_load_goes_through_an_access() {
    assert_eq!(
        folded("%a: &float[2] = access @shared, 1u; %b: float = load %a, %i"),
        "%5: float = load @shared, 1u, %i; return %5"
    );
}

#[test]
fn only_a_load_of_read_only_memory_is_narrowed() {
    assert_eq!(
        folded(
            "%b: StructuredBuffer<Pair> = load @pairs; %a: Pair = load %b, %i; %d: float = extract %a, 0u"
        ),
        "%5: StructuredBuffer<Pair> = load @pairs; %6: float = load %5, %i, 0u; return %6"
    );
    assert!(folded("%a: Pair = load @shared; %b: float = extract %a, 0u").contains("extract"));
}
