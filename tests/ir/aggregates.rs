//! The shape of the IR and of the SPIR-V for casts, nested inserts, chained extracts and struct phis.
//! `tests/cases/aggregates` runs the same techniques.

use crate::support::{self, Listing, execute};

const CS: &str = "-T cs_6_0";
/// The one function that the passes leave.
const ENTRY: &str = "main.entry";

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "StructuredBuffer<int> In : register(t0);
        RWStructuredBuffer<int4> Out : register(u0);
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    )
}

/// The IR's text for one function.
struct Ir(String);

impl Ir {
    fn of(source: &str, stage: &str, function: &str) -> Ir {
        let module = support::emit(source, stage, &format!("{CS} -spirv"));
        let start = module
            .find(&format!("fn {function}("))
            .unwrap_or_else(|| panic!("no `{function}` in\n{module}"));
        Ir(module[start..]
            .split_inclusive("\n}")
            .next()
            .unwrap_or_default()
            .into())
    }

    fn count(&self, op: &str) -> usize {
        self.0
            .lines()
            .filter(|line| {
                line.split(" = ")
                    .last()
                    .unwrap_or(line)
                    .trim()
                    .split([' ', '.'])
                    .next()
                    == Some(op)
            })
            .count()
    }

    /// The types of the values that the first loop carries, sorted.
    fn carried(&self) -> Vec<&str> {
        let header = self
            .0
            .lines()
            .find(|line| line.contains("loop"))
            .unwrap_or_else(|| panic!("no loop in\n{}", self.0));
        let params = header
            .rsplit_once(" (")
            .and_then(|(_, rest)| rest.strip_suffix(") {"))
            .unwrap_or_default();
        let mut types: Vec<&str> = params
            .split(", ")
            .filter_map(|param| Some(param.split_once(": ")?.1))
            .collect();
        types.sort_unstable();
        types
    }
}

#[track_caller]
fn assert_stays_out_of_memory(source: &str) -> Listing {
    let (ir, listing) = (Ir::of(source, "ir", ENTRY), Listing::of(source, CS));
    assert_eq!(ir.count("var"), 0, "{}", ir.0);
    assert!(!listing.has("OpTypePointer Function"), "{listing}");
    listing
}

const CASTS: &str = "struct Pair { int head; float tail[3]; };
    int2x2 square() { return int2x2(In[0], In[1], In[2], In[3]); }
    int4 to_vector() { return (int4)square(); }
    Pair to_struct() { return (Pair)square(); }
    float2x2 to_matrix() { return (float2x2)to_struct(); }
    Pair from_scalar() { return (Pair)In[0]; }
    int4 through_array() { return (int4)(uint[4])to_matrix(); }";

#[test]
fn an_elementwise_cast_makes_no_temporary_even_before_the_passes() {
    let source = shader(
        CASTS,
        "Out[0] = to_vector() + through_array() + from_scalar().head;",
    );
    for function in [
        "to_vector",
        "to_struct",
        "to_matrix",
        "from_scalar",
        "through_array",
    ] {
        let lowered = Ir::of(&source, "lowered", function);
        assert_eq!(
            (lowered.count("var"), lowered.count("store")),
            (0, 0),
            "{}",
            lowered.0
        );
        assert!(lowered.count("construct") > 0, "{}", lowered.0);
    }
    assert_stays_out_of_memory(&source);
}

#[test]
fn majorness_changes_nothing_unless_a_buffer_in_use_holds_a_matrix() {
    let declarations =
        format!("{CASTS} cbuffer C {{ float2x2 stored; }}; groupshared int2x3 tile;");
    let modules = |body| {
        ["-Zpr", "-Zpc"].map(|flag| {
            support::compile(&shader(&declarations, body), &format!("{CS} -spirv {flag}")).bytes
        })
    };
    let [row, column] =
        modules("tile[In[0]] = to_vector().xyz; Out[0] = through_array() + tile[1].xyzz;");
    assert!(row == column);
    let [row, column] = modules("Out[0] = (int4)stored;");
    assert!(row != column);
}

#[test]
fn a_cast_reads_a_matrix_row_by_row_under_either_majorness() {
    let directives =
        "//@ flags -Zpr\n//@ flags -Zpc\n//@ t0 = 5 6 7 8\n//@ u0 => 1 2 3 4  5 6 7 8  5 6 7 8\n";
    let body = "Out[0] = (int4)int2x2(1, 2, 3, 4); Out[1] = to_vector(); Out[2] = through_array();";
    execute(&shader(&format!("{directives}{CASTS}"), body));
}

const NESTED: &str = "struct Inner { uint64_t pair[2]; uint64_t single[1][1]; };
    struct Outer { uint64_t tag; Inner inner[2]; };
    RWStructuredBuffer<Outer> Records : register(u1);";

#[test]
fn a_nested_insert_stays_in_values() {
    let body = "Outer a = Records[0]; a.inner[1].pair[0] = In[0]; a.inner[0].single[0][0] = In[1]; Records[1] = a;";
    let directives = "//@ t0 = 70 80\n//@ u1 = uint64 1 2 3 4 5 6 7 0*7 => uint64 1 2 3 4 5 6 7  1 2 3 80 70 6 7\n";
    let source = shader(&format!("{directives}{NESTED}"), body);
    assert_eq!(assert_stays_out_of_memory(&source).count("OpStore"), 1);
    execute(&source);
}

#[test]
fn a_chain_of_extracts_reads_the_calls_value() {
    let declarations = "//@ t0 = 3\n//@ u0 => 6*4\n
        struct Box { int items[3]; }; struct Crate { int label; Box boxes[2]; };
        Crate make() { Crate c = { 0, 1, 2, 3, In[0] * 2, 5, 7 }; return c; }
        int pick() { return make().boxes[1].items[0]; }";
    let source = shader(declarations, "Out[0] = pick();");
    let lowered = Ir::of(&source, "lowered", "pick");
    assert_eq!(
        ["call", "extract", "var", "load", "store"].map(|op| lowered.count(op)),
        [1, 4, 0, 0, 0],
        "{}",
        lowered.0
    );
    assert_stays_out_of_memory(&source);
    execute(&source);
}

#[test]
fn a_chain_of_extracts_is_one_spirv_instruction() {
    let declarations = "struct Box { int items[3]; }; RWStructuredBuffer<Box> Boxes;";
    let body = "Box b = Boxes[0]; [loop] for (int i = 0; i < In[0]; i++) { Boxes[i] = b; b = Boxes[i + 2]; } Out[0] = b.items[2];";
    let listing = assert_stays_out_of_memory(&shader(declarations, body));
    let chained = |line: &str| line.contains("OpCompositeExtract %int") && line.ends_with(" 0 2");
    assert!(listing.to_string().lines().any(chained), "{listing}");
}

const STATE: &str =
    "struct Inner { float2 sum; uint last; }; struct State { int4 counts; Inner inner; };
    RWStructuredBuffer<State> States : register(u1);";
const STEP: &str = "s.counts += i; s.inner.sum += 0.5; s.inner.last = s.inner.last * 2 + 1;";

#[test]
fn a_struct_that_is_only_taken_apart_has_a_phi_for_each_field() {
    let body = format!(
        "State s = (State)0; for (int i = 0; i < In[0]; i++) {{ {STEP} }} Out[0] = s.counts + s.inner.sum.xyxy + s.inner.last;"
    );
    let source = shader(&format!("//@ t0 = 4\n//@ u0 => 23*4\n{STATE}"), &body);
    assert_eq!(
        Ir::of(&source, "ir", ENTRY).carried(),
        ["float2", "int", "int4", "uint"]
    );
    assert_eq!(
        assert_stays_out_of_memory(&source).types_of("OpPhi"),
        ["int", "uint", "v2float", "v4int"]
    );
    execute(&source);
}

#[test]
fn a_struct_that_crosses_a_branch_has_a_phi_only_for_the_fields_that_differ() {
    let body = "State s = (State)In[1];
        switch (In[0]) { case 0: s.counts.x = In[2]; break; case 1: s.inner.last = In[3]; break; case 2: s.counts = 9; }
        Out[0] = s.counts + s.inner.sum.xyxy + s.inner.last;";
    assert_eq!(
        assert_stays_out_of_memory(&shader(STATE, body)).types_of("OpPhi"),
        ["uint", "v4int"]
    );
}

#[test]
fn a_struct_that_is_also_used_whole_stays_whole() {
    let body =
        format!("State s = (State)0; for (int i = 0; i < In[0]; i++) {{ States[i] = s; {STEP} }}");
    let directives = "//@ t0 = 3\n//@ u1 => 0*7  0*4 float 0.5 0.5 uint 1  1*4 float 1 1 uint 3\n";
    let source = shader(&format!("{directives}{STATE}"), &body);
    assert_eq!(Ir::of(&source, "ir", ENTRY).carried(), ["State", "int"]);
    let listing = assert_stays_out_of_memory(&source);
    assert_eq!(
        listing
            .types_of("OpPhi")
            .iter()
            .filter(|ty| ty.starts_with("State"))
            .count(),
        1,
        "{listing}"
    );
    execute(&source);
}
