//! Tests of the folding rules. Each gives [`folded`] a few instructions as IR text.

use std::collections::HashMap;

use crate::ir::{Args, Builder, Context, Function, Op, Value, parse, print, verify};

/// The struct and the globals that a test may use.
const DECLARATIONS: &str = "
    struct Pair { a: float, b: float[2] }
    @pairs: StructuredBuffer<Pair> = resource
    @shared: Pair = groupshared";

/// The name and the type of each value that a test may use as an unknown operand.
const PARAMETERS: [(&str, &str); 5] = [
    ("%i", "int"),
    ("%x", "float"),
    ("%v", "float4"),
    ("%p", "Pair"),
    ("%c", "bool"),
];

/// Passes straight-line code through the builder, and returns the code that is then needed to
/// return the last instruction's result. In both texts, `; ` separates the instructions.
fn folded(code: &str) -> String {
    let mut module = parse(&module_text(code));
    let id = module.functions.ids().next().expect("there is a function");
    let function = &mut module.functions[id];
    rebuild(&mut module.cx, function);
    remove_unused(function);
    verify(&module).expect("folding keeps the IR valid");

    // Only the instructions are indented.
    let printed = print(&module);
    let instructions: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .collect();

    // The printer numbers the parameters, so give them their names back.
    let mut text = instructions.join("; ");
    for (number, (name, _)) in PARAMETERS.iter().enumerate() {
        text = text.replace(&format!("%{number}"), name);
    }
    text
}

/// Wraps `code` in a function that returns the result of its last instruction.
fn module_text(code: &str) -> String {
    let body = code.replace("; ", "\n");
    let last_line = body.lines().last().expect("there is an instruction");
    let (definition, _) = last_line.split_once(" = ").expect("it has a result");
    let (result, ty) = definition.split_once(": ").expect("the result has a type");

    let parameters = PARAMETERS.map(|(name, ty)| format!("{name}: {ty}"));
    let parameters = parameters.join(", ");
    format!("{DECLARATIONS}\nfn f({parameters}) -> {ty} {{\n{body}\nreturn {result}\n}}")
}

/// Empties the function's body, and appends each instruction again with the builder.
fn rebuild(cx: &mut Context, function: &mut Function) {
    let original = function.clone();
    function.blocks[original.body].insts.clear();

    let mut b = Builder::new(cx, function);
    let mut new_values: HashMap<Value, Value> = HashMap::new();
    original.walk(original.body, &mut |_, inst| {
        let new_value = |arg: &Value| *new_values.get(arg).unwrap_or(arg);
        let args: Args = inst.args.iter().map(new_value).collect();
        match inst.results.iter().next() {
            Some(result) => {
                let value = b.emit(inst.op, &args, original.locals[result].ty);
                new_values.insert(result.into(), value);
            }
            None => b.perform(inst.op, &args),
        }
    });
}

/// Removes the instructions on which the `return` does not depend.
fn remove_unused(function: &mut Function) {
    let body = &mut function.blocks[function.body];
    let mut used_values = Vec::new();
    for id in std::mem::take(&mut body.insts).into_iter().rev() {
        let inst = &function.insts[id];
        if inst.op == Op::Return || used_values.contains(&inst.result()) {
            used_values.extend_from_slice(&inst.args);
            body.insts.push(id);
        }
    }
    body.insts.reverse();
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
fn a_negated_ordering_is_inverted_only_for_integers() {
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
