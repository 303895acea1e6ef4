//! The nodes of work graphs: their code, their metadata and their reflection. The shaders in this
//! folder are also compared with DXC's output, in `tests/interop`.

mod refusals;

use std::fs;

use serde_json::{Value, json};

use super::readers::{Assembly, RuntimeData};
use crate::command_line::assert_contains;
use crate::support::{compile, emit, refusal};

const LAUNCHES: &str = include_str!("launches.hlsl");
const OUTPUTS: &str = include_str!("outputs.hlsl");
const RECORDS: &str = include_str!("records.hlsl");

const LIBRARY: &str = "-T lib_6_8";

/// What the short shaders of these tests start with. It is one line, which no test marks.
const PRELUDE: &str = "struct R { uint x; float4 c; }; RWStructuredBuffer<uint> data; \
                       typedef ThreadNodeOutputRecords<R> Records;";

// The attributes of a node of each launch.
const BROADCASTING: &str = r#"[Shader("node")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(4, 1, 1)]"#;
const COALESCING: &str = r#"[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]"#;
const THREAD: &str = r#"[Shader("node")] [NodeLaunch("thread")]"#;

/// Compiles a thread launch node whose `body` may use the output `o`.
#[track_caller]
fn sender(declarations: &str, body: &str) -> Assembly {
    let source = format!("{PRELUDE} {declarations} {THREAD} void f(NodeOutput<R> o) {{ {body} }}");
    Assembly::of(&source, LIBRARY)
}

fn reflect(source: &str) -> Value {
    let compiled = compile(source, "-T lib_6_8 --reflect out.json");
    let text = fs::read_to_string(compiled.folder().join("out.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

#[test]
fn nodes_are_valid_with_and_without_optimization_and_debug_information() {
    for source in [LAUNCHES, OUTPUTS, RECORDS] {
        for flags in [
            "",
            "-Od -Zi -Qembed_debug",
            "-enable-16bit-types -Zpr -Zi -Qembed_debug",
        ] {
            compile(source, &format!("{LIBRARY} {flags}"));
        }
    }
}

#[test]
fn a_node_makes_the_profile_a_library_of_shader_model_6_8() {
    assert_contains(&emit(OUTPUTS, "asm", ""), r#"!{!"lib", i32 6, i32 8}"#);
    assert_contains(
        &refusal(OUTPUTS, "-T lib_6_7"),
        "a work graph needs shader model 6.8",
    );
}

#[test]
fn spirv_refuses_a_node_but_not_another_shader_of_its_file() {
    let source = format!("{OUTPUTS} [numthreads(1, 1, 1)] void main() {{ data[0] = 1; }}");
    assert_contains(
        &refusal(&source, "-T lib_6_8 -spirv"),
        "a work graph exists in DXIL",
    );
    compile(&source, "-T cs_6_0 -spirv");
}

#[test]
fn the_runtime_data_marks_a_node_for_shader_model_6_8() {
    const NODE_KIND: u32 = 15;

    let data = RuntimeData::of(LAUNCHES, LIBRARY);
    let function = data.function("nothing");
    assert_eq!(function.shader_kind, NODE_KIND);
    assert_eq!(function.compatible_kinds, 1 << NODE_KIND);
    assert_eq!(function.minimum_target, NODE_KIND << 16 | 0x68);
}

#[test]
fn a_handle_is_annotated_with_its_flags_and_the_size_of_its_record() {
    let assembly = sender("", "o.GetThreadNodeOutputRecords(3).OutputComplete();");
    // A writable output, and a thread's writable output records. `R` has 20 bytes.
    assembly.assert_first_has("annotateNodeHandle", "{ i32 6, i32 20 }");
    assembly.assert_first_has("allocateNodeOutputRecords", "i32 3, i1 true)");
    assembly.assert_first_has("annotateNodeRecordHandle", "{ i32 38, i32 20 }");
}

#[test]
fn a_matrix_in_a_record_is_stored_by_its_majorness() {
    let source = format!(
        "struct M {{ float2x3 m; }};
        {THREAD} void f(RWThreadNodeInputRecord<M> input) {{ input.Get().m[1][0] = 1; }}"
    );
    for (flag, position) in [("-Zpc", 1), ("-Zpr", 3)] {
        let assembly = Assembly::of(&source, &format!("{LIBRARY} {flag}"));
        assembly.assert_first_has("getelementptr", &format!("i32 0, i32 0, i32 {position}"));
    }
}

#[test]
fn a_function_that_takes_a_record_by_inout_stores_only_what_it_changes() {
    let body = "Records r = o.GetThreadNodeOutputRecords(1); set(r.Get());";
    sender("void set(inout R r) { r.x = 1; }", body).assert_count("store ", 1);
}

#[test]
fn a_record_is_copied_back_if_the_function_can_also_reach_it_through_its_handle() {
    let set = "void set(inout uint x, Records r) { x = 1; r.Get().x = 2; }";
    let body = "Records r = o.GetThreadNodeOutputRecords(1); set(r.Get().x, r);";
    sender(set, body).assert_first_function_has_in_order(&["store i32 2", "store i32 1"]);
}

#[test]
fn a_record_is_not_read_outside_the_branch_that_checks_the_count() {
    let source = format!(
        "{PRELUDE} {COALESCING} void f(GroupNodeInputRecords<R> input) {{
            data[0] = input.Count() > 3 ? input[3].x : 0;
        }}"
    );
    let assembly = Assembly::of(&source, LIBRARY);
    assembly.assert_first_function_has_in_order(&["br i1", "getNodeRecordPtr", "load i32"]);
}

#[test]
fn records_may_pass_through_variables_as_long_as_their_origin_is_known() {
    let declarations = "struct Holder { Records r; uint n[4]; }; static Records kept;";
    for body in [
        "kept = o.GetThreadNodeOutputRecords(1); kept.OutputComplete();",
        "Holder h = { o.GetThreadNodeOutputRecords(1), 1, 2, 3, 4 };
         h.n[data[0]] = 0; h.r.Get().x = h.n[data[1]]; h.r.OutputComplete();",
        "Records r; do { r = o.GetThreadNodeOutputRecords(1); } while (data[0]); r.OutputComplete();",
        // A second completion is dropped.
        "Records r = o.GetThreadNodeOutputRecords(1); r.OutputComplete(); r.OutputComplete();",
    ] {
        sender(declarations, body).assert_count("@dx.op.outputComplete", 1);
    }
}

#[test]
fn records_that_one_branch_completes_can_be_used_in_the_other() {
    let body = "Records r = o.GetThreadNodeOutputRecords(1);
        if (data[0]) { r.OutputComplete(); return; }
        r.Get().x = 1;
        r.OutputComplete();";
    sender("", body).assert_count("@dx.op.outputComplete", 2);
}

#[test]
fn the_flags_of_a_barrier_may_become_constants_by_inlining() {
    let fence = "void fence(uint memory, uint scope) { Barrier(memory, scope); }";
    let assembly = sender(fence, "fence(NODE_OUTPUT_MEMORY, DEVICE_SCOPE);");
    assembly.assert_first_has("barrierByMemoryType", "i32 8, i32 4)");

    let source = format!("{fence} [numthreads(1, 1, 1)] void main() {{ fence(1, 4); }}");
    assert_contains(&refusal(&source, "-T cs_6_8 -spirv"), "must be constants");
}

#[test]
fn reflection_gives_a_nodes_attributes_and_its_input() {
    let record = reflect(LAUNCHES);
    let entry = &record["entry_points"][0];
    assert_eq!(entry["stage"], "node");
    assert_eq!(entry["threads"], json!([8, 2, 1]));

    let node = &entry["node"];
    assert_eq!(node["launch"], "broadcasting");
    assert_eq!(node["id"], json!({ "name": "start", "index": 2 }));
    assert_eq!(node["is_program_entry"], true);
    assert_eq!(node["local_root_arguments_table_index"], 7);
    assert_eq!(node["dispatch_grid"], Value::Null);
    assert_eq!(node["max_dispatch_grid"], json!([4, 5, 6]));
    assert_eq!(node["max_recursion_depth"], 3);

    let input = &node["input"];
    assert_eq!(input["kind"], "DispatchNodeInputRecord");
    assert_eq!(input["record"]["size"], 12);
    let grid = json!({ "offset": 4, "component_size": 4, "components": 2 });
    assert_eq!(input["dispatch_grid"], grid);
}

#[test]
fn reflection_gives_a_nodes_outputs() {
    let record = reflect(OUTPUTS);
    let outputs = record["entry_points"][0]["node"]["outputs"]
        .as_array()
        .unwrap();
    let columns = [
        "/target/name",
        "/max_records",
        "/shares_max_records_with",
        "/array_size",
        "/allows_sparse_nodes",
    ];
    let rows: Vec<_> = outputs
        .iter()
        .map(|output| columns.map(|column| output.pointer(column).unwrap()))
        .collect();
    let expected = json!([
        ["items", 16, null, 0, false],
        ["counters", 0, 0, 5, true],
        ["signal", 2, null, 0, false],
        ["signals", 8, null, u32::MAX, true],
    ]);
    assert_eq!(json!(rows), expected);
}
