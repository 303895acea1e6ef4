//! Structs, arrays and matrices stay in SSA values, without a temporary in memory, through casts,
//! nested inserts, chained extracts, branches and loops.
//!
//! The tests look at the IR and at the SPIR-V. Those whose shaders have `//@` directives also run
//! them. `tests/cases/aggregates` has more such shaders to run.

use super::function_text::FunctionText;
use crate::support::{Listing, compile, execute};

/// Makes a compute shader that has the buffers `In` and `Out`, and `body` in its entry point.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "StructuredBuffer<int> In : register(t0);
        RWStructuredBuffer<int4> Out : register(u0);
        {declarations}
        [numthreads(1, 1, 1)]
        void main() {{
            {body}
        }}"
    )
}

fn spirv(source: &str) -> Listing {
    Listing::of(source, "-T cs_6_0")
}

/// Asserts that neither the optimized IR nor the SPIR-V has a local variable.
#[track_caller]
fn assert_stays_out_of_memory(source: &str) {
    FunctionText::optimized(source).assert_count("var", 0);
    spirv(source).assert_lacks(&["OpTypePointer Function"]);
}

/// Functions that cast between a matrix, a vector, a struct, an array and a scalar.
const CASTS: &str = "
    struct Pair { int head; float tail[3]; };
    int2x2 square() { return int2x2(In[0], In[1], In[2], In[3]); }
    int4 to_vector() { return (int4)square(); }
    Pair to_struct() { return (Pair)square(); }
    float2x2 to_matrix() { return (float2x2)to_struct(); }
    Pair from_scalar() { return (Pair)In[0]; }
    int4 through_array() { return (int4)(uint[4])to_matrix(); }";

#[test]
fn an_elementwise_cast_makes_no_temporary_even_before_the_passes() {
    let body = "Out[0] = to_vector() + through_array() + from_scalar().head;";
    let source = shader(CASTS, body);
    for function in [
        "to_vector",
        "to_struct",
        "to_matrix",
        "from_scalar",
        "through_array",
    ] {
        let lowered = FunctionText::lowered(&source, function);
        lowered.assert_count("var", 0);
        lowered.assert_count("store", 0);
        assert!(lowered.count("construct") > 0, "{function}");
    }
    assert_stays_out_of_memory(&source);
}

#[test]
fn majorness_changes_nothing_unless_a_buffer_in_use_holds_a_matrix() {
    let declarations = format!(
        "{CASTS}
        cbuffer C {{ float2x2 stored; }};
        groupshared int2x3 tile;"
    );
    let depends_on_majorness = |body: &str| {
        let source = shader(&declarations, body);
        let row_major = compile(&source, "-T cs_6_0 -spirv -Zpr");
        let column_major = compile(&source, "-T cs_6_0 -spirv -Zpc");
        row_major.bytes != column_major.bytes
    };

    assert!(!depends_on_majorness(
        "tile[In[0]] = to_vector().xyz;
        Out[0] = through_array() + tile[1].xyzz;"
    ));
    assert!(depends_on_majorness("Out[0] = (int4)stored;"));
}

#[test]
fn a_cast_reads_a_matrix_row_by_row_under_either_majorness() {
    let body = "
        //@ flags -Zpr
        //@ flags -Zpc
        //@ t0 = 5 6 7 8
        //@ u0 => 1 2 3 4  5 6 7 8  5 6 7 8
        Out[0] = (int4)int2x2(1, 2, 3, 4);
        Out[1] = to_vector();
        Out[2] = through_array();";
    execute(&shader(CASTS, body));
}

#[test]
fn a_nested_insert_stays_in_values() {
    let declarations = "
        struct Inner { uint64_t pair[2]; uint64_t single[1][1]; };
        struct Outer { uint64_t tag; Inner inner[2]; };
        RWStructuredBuffer<Outer> Records : register(u1);";
    let body = "
        //@ t0 = 70 80
        //@ u1 = uint64 1 2 3 4 5 6 7 0*7 => uint64 1 2 3 4 5 6 7  1 2 3 80 70 6 7
        Outer a = Records[0];
        a.inner[1].pair[0] = In[0];
        a.inner[0].single[0][0] = In[1];
        Records[1] = a;";
    let source = shader(declarations, body);

    assert_stays_out_of_memory(&source);
    assert_eq!(spirv(&source).count("OpStore"), 1);
    execute(&source);
}

#[test]
fn a_chain_of_extracts_reads_the_value_of_a_call() {
    let declarations = "
        struct Box { int items[3]; };
        struct Crate { int label; Box boxes[2]; };
        Crate make() { Crate c = { 0, 1, 2, 3, In[0] * 2, 5, 7 }; return c; }
        int pick() { return make().boxes[1].items[0]; }";
    let body = "
        //@ t0 = 3
        //@ u0 => 6*4
        Out[0] = pick();";
    let source = shader(declarations, body);

    let lowered = FunctionText::lowered(&source, "pick");
    lowered.assert_count("call", 1);
    lowered.assert_count("extract", 4);
    lowered.assert_count("var", 0);
    lowered.assert_count("load", 0);
    lowered.assert_count("store", 0);

    assert_stays_out_of_memory(&source);
    execute(&source);
}

#[test]
fn a_chain_of_extracts_is_one_spirv_instruction() {
    let declarations = "
        struct Box { int items[3]; };
        RWStructuredBuffer<Box> Boxes;";
    let body = "
        Box b = Boxes[0];
        [loop] for (int i = 0; i < In[0]; i++) {
            Boxes[i] = b;
            b = Boxes[i + 2];
        }
        Out[0] = b.items[2];";
    let source = shader(declarations, body);
    assert_stays_out_of_memory(&source);

    // One instruction selects member 0, and element 2 of that member.
    let listing = spirv(&source);
    let is_chain = |line: &str| line.contains("OpCompositeExtract %int") && line.ends_with(" 0 2");
    assert!(listing.text.lines().any(is_chain), "{listing}");
}

/// A nested struct, which the tests below carry through control flow.
const STATE: &str = "
    struct Inner { float2 sum; uint last; };
    struct State { int4 counts; Inner inner; };
    RWStructuredBuffer<State> States : register(u1);";

#[test]
fn a_struct_that_is_only_taken_apart_has_a_phi_for_each_field() {
    let body = "
        //@ t0 = 4
        //@ u0 => 23*4
        State s = (State)0;
        for (int i = 0; i < In[0]; i++) {
            s.counts += i;
            s.inner.sum += 0.5;
            s.inner.last = s.inner.last * 2 + 1;
        }
        Out[0] = s.counts + s.inner.sum.xyxy + s.inner.last;";
    let source = shader(STATE, body);
    assert_stays_out_of_memory(&source);

    // The `int` is the loop's counter.
    let ir = FunctionText::optimized(&source);
    assert_eq!(ir.loop_phi_types(), ["float2", "int", "int4", "uint"]);
    let listing = spirv(&source);
    assert_eq!(
        listing.types_of("OpPhi"),
        ["int", "uint", "v2float", "v4int"]
    );
    execute(&source);
}

#[test]
fn a_struct_that_crosses_a_branch_has_a_phi_only_for_the_fields_that_differ() {
    let body = "
        State s = (State)In[1];
        switch (In[0]) {
            case 0: s.counts.x = In[2]; break;
            case 1: s.inner.last = In[3]; break;
            case 2: s.counts = 9;
        }
        Out[0] = s.counts + s.inner.sum.xyxy + s.inner.last;";
    let source = shader(STATE, body);
    assert_stays_out_of_memory(&source);
    assert_eq!(spirv(&source).types_of("OpPhi"), ["uint", "v4int"]);
}

#[test]
fn a_struct_that_is_also_used_whole_has_one_phi() {
    let body = "
        //@ t0 = 3
        //@ u1 => 0*7  0*4 float 0.5 0.5 uint 1  1*4 float 1 1 uint 3
        State s = (State)0;
        for (int i = 0; i < In[0]; i++) {
            States[i] = s;
            s.counts += i;
            s.inner.sum += 0.5;
            s.inner.last = s.inner.last * 2 + 1;
        }";
    let source = shader(STATE, body);
    assert_stays_out_of_memory(&source);

    let ir = FunctionText::optimized(&source);
    assert_eq!(ir.loop_phi_types(), ["State", "int"]);
    let listing = spirv(&source);
    let phi_types = listing.types_of("OpPhi");
    let struct_phis = phi_types.iter().filter(|ty| ty.starts_with("State"));
    assert_eq!(struct_phis.count(), 1, "{listing}");
    execute(&source);
}
