//! The work graphs that Direct3D does not allow, each refused at its line and for its reason.

use super::{BROADCASTING, COALESCING, LIBRARY, PRELUDE, THREAD};
use crate::dxil::assert_refused;

const NODE: &str = r#"[Shader("node")] [NumThreads(1, 1, 1)]"#;
const COMPUTE: &str = r#"[Shader("compute")] [NumThreads(1, 1, 1)]"#;

/// Each row has a function's attributes, the rest of the function, and words of the error.
#[track_caller]
fn assert_each_refused(declarations: &str, rows: &[(&str, &str, &str)]) {
    for (attributes, function, words) in rows {
        let source = format!("{PRELUDE} {declarations}\n{attributes} {function} // here");
        assert_refused(&source, LIBRARY, words);
    }
}

#[test]
#[rustfmt::skip]
fn a_nodes_attributes_must_suit_its_launch() {
    assert_each_refused("", &[
        (NODE, "void f() {}", "needs `[NodeDispatchGrid]`"),
        (THREAD, "void f([NodeIsProgramEntry] NodeOutput<R> o) {}", "only a function"),
        (NODE, r#"[NodeLaunch("Thread")] void f() {}"#, "`NodeLaunch` takes"),
        (NODE, "[NodeDispatchGrid(0, 1, 1)] void f() {}", "out of range"),
        (NODE, "[NodeDispatchGrid(65536, 1, 1)] void f() {}", "out of range"),
        (NODE, "[NodeDispatchGrid(256, 256, 256)] void f() {}", "out of range"),
        (NODE, "[NodeMaxDispatchGrid(1, 1, 1)] void f(DispatchNodeInputRecord<R> i) {}", "`SV_DispatchGrid`"),
        (BROADCASTING, "[NodeMaxDispatchGrid(1, 1, 1)] void f() {}", "cannot have both"),
        (BROADCASTING, "[NodeMaxRecursionDepth(33)] void f() {}", "at most 32"),
        (BROADCASTING, "[NodeID(1)] void f() {}", "takes a string"),
        (BROADCASTING, "uint f() { return 1; }", "as an output"),
        (COALESCING, "[NodeDispatchGrid(1, 1, 1)] void f() {}", "only a broadcasting node"),
        (r#"[Shader("node")] [NodeLaunch("coalescing")]"#, "void f() {}", "needs `[numthreads"),
        (THREAD, "[NumThreads(2, 1, 1)] void f() {}", "`[numthreads(1, 1, 1)]`"),
        (COMPUTE, "[NodeIsProgramEntry] void f() {}", "only a node shader"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_nodes_parameters_must_suit_its_launch_and_their_attributes() {
    assert_each_refused("struct [NodeTrackRWInputSharing] T { uint x; };", &[
        (BROADCASTING, "void f(EmptyNodeInput i) {}", "cannot take"),
        (COALESCING, "void f(ThreadNodeInputRecord<R> i) {}", "cannot take"),
        (THREAD, "void f(Records r) {}", "cannot take"),
        (THREAD, "void f(NodeOutput<R> o[2]) {}", "cannot take"),
        (COMPUTE, "void f(NodeOutput<R> o) {}", "cannot take"),
        (COALESCING, "void f(EmptyNodeInput i, EmptyNodeInput j) {}", "only one input"),
        (BROADCASTING, "void f(DispatchNodeInputRecord<T> i) {}", "`[NodeTrackRWInputSharing]`"),
        (BROADCASTING, "void f(globallycoherent DispatchNodeInputRecord<R> i) {}", "cannot be `globallycoherent`"),
        (BROADCASTING, "void f(reordercoherent RWDispatchNodeInputRecord<R> i) {}", "cannot be `reordercoherent`"),
        (THREAD, "void f([MaxRecords(1)] ThreadNodeInputRecord<R> i) {}", "can have `[MaxRecords]`"),
        (COALESCING, "void f([AllowSparseNodes] EmptyNodeInput i) {}", "only an output"),
        (THREAD, "void f([NodeArraySize(2)] NodeOutput<R> o) {}", "only an array of outputs"),
        (THREAD, "void f([NodeArraySize(2)] [UnboundedSparseNodes] EmptyNodeOutputArray o) {}", "contradict"),
        (THREAD, "void f([MaxRecordsSharedWith(o)] EmptyNodeOutput o) {}", "another output"),
        (COALESCING, "void f(EmptyNodeInput i, [MaxRecordsSharedWith(i)] EmptyNodeOutput o) {}", "another output"),
        (THREAD, "void f(EmptyNodeOutput p, [MaxRecords(1)] [MaxRecordsSharedWith(p)] EmptyNodeOutput o) {}", "contradict"),
        (THREAD, "void f(EmptyNodeOutput o : NAME) {}", "has no semantic"),
        (THREAD, "void f(uint i : SV_GroupIndex) {}", "has no `SV_GroupIndex`"),
        (COALESCING, "void f(uint i : SV_GroupID) {}", "has no `SV_GroupID`"),
        ("export", "void f(NodeOutput<R> o) {}", "cannot pass between libraries"),
    ]);
}

#[test]
fn a_record_is_a_struct_of_numbers_with_at_most_one_valid_grid() {
    for (fields, words) in [
        ("", "a struct of numbers that is not empty"),
        ("uint x; Texture2D t;", "a struct of numbers"),
        ("int3 grid : SV_DispatchGrid;", "one to three of `uint`"),
        ("uint4 grid : SV_DispatchGrid;", "one to three of `uint`"),
        (
            "uint a : SV_DispatchGrid; uint b : SV_DispatchGrid;",
            "only one",
        ),
    ] {
        let source =
            format!("struct S {{ {fields} }}; {THREAD} void f(NodeOutput<S> o) {{}} // here");
        assert_refused(&source, LIBRARY, words);
    }
    assert_each_refused(
        "",
        &[(
            THREAD,
            "void f(NodeOutput<float4> o) {}",
            "a struct of numbers",
        )],
    );
}

#[test]
#[rustfmt::skip]
fn each_object_has_only_its_own_methods() {
    assert_each_refused("struct M { int1x1 m; };", &[
        (THREAD, "void f(ThreadNodeInputRecord<R> i) { i.Get().x = 1; }", "cannot assign"),
        (THREAD, "void f(const RWThreadNodeInputRecord<R> i) { i.Get().x = 1; }", "cannot assign"),
        (THREAD, "void f(ThreadNodeInputRecord<R> i) { i.Get(0); }", "no function fits"),
        (THREAD, "void f(ThreadNodeInputRecord<R> i) { i[0]; }", "cannot be indexed"),
        (THREAD, "void f(ThreadNodeInputRecord<R> i) { i.Count(); }", "has no method"),
        (THREAD, "void f(RWThreadNodeInputRecord<M> i) { InterlockedAdd(i.Get().m, 1); }", "needs a scalar"),
        (THREAD, "void f(NodeOutputArray<R> o) { o.IsValid(); }", "has no method"),
        (BROADCASTING, "void f(RWDispatchNodeInputRecord<R> i) { i.FinishedCrossGroupSharing(); }", "`[NodeTrackRWInputSharing]`"),
        (COMPUTE, "void f() { data[0] = GetRemainingRecursionLevels(); }", "cannot use"),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_cannot_use_what_the_launch_lacks() {
    assert_each_refused("groupshared uint lds;", &[
        (THREAD, "void f() { data[0] = lds; }", "`groupshared` memory"),
        (THREAD, "void f() { AllMemoryBarrier(); }", "needs a thread group"),
        (THREAD, "void f() { Barrier(data, GROUP_SCOPE); }", "needs a thread group"),
        (THREAD, "void f() { data[0] = ddx((float)data[1]); }", "derivatives"),
        (COMPUTE, "void f() { Barrier(NODE_INPUT_MEMORY, 0); }", "only a node"),
    ]);

        // The error for a field points at the field.
    let source = format!(
        "{PRELUDE} struct Ids {{ uint3 id : SV_DispatchThreadID; }}; // here
        {COALESCING} void f(Ids ids) {{ data[0] = ids.id.x; }}"
    );
    assert_refused(&source, LIBRARY, "`SV_DispatchThreadID`");
}

#[test]
#[rustfmt::skip]
fn a_barriers_scope_must_suit_its_memory() {
    assert_each_refused("", &[
        (COALESCING, "void f() { Barrier(0, GROUP_SCOPE); }", "`GROUP_SCOPE` needs"),
        (COALESCING, "void f(GroupNodeInputRecords<R> i) { Barrier(i, REORDER_SCOPE); }", "6.9"),
        (COALESCING, "void f() { Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE); }", "`DEVICE_SCOPE` needs"),
        (COALESCING, "void f(GroupNodeInputRecords<R> i) { Barrier(i, DEVICE_SCOPE); }", "`DEVICE_SCOPE` needs"),
        (COALESCING, "void f(NodeOutput<R> o) { Barrier(o.GetThreadNodeOutputRecords(1), GROUP_SCOPE); }", "`GROUP_SCOPE` needs"),
        (COALESCING, "void f(NodeOutput<R> o) { Barrier(o, 0); }", "no function fits"),
        (COALESCING, "void f() { Barrier(UAV_MEMORY, data[0]); }", "known when the shader is compiled"),
        (COALESCING, "void f() { Barrier(data[0], 0); }", "known when the shader is compiled"),
    ]);
}

#[test]
fn a_handle_must_have_one_origin_and_records_are_not_used_once_complete() {
    for (body, words) in [
        (
            "if (data[0]) r = o.GetThreadNodeOutputRecords(2); r.OutputComplete();",
            "must be known",
        ),
        (
            "Records pair[2] = { r, r }; pair[data[0]].OutputComplete();",
            "needs a constant index",
        ),
        ("Records unset; unset.Get().x = 1;", "never set"),
        (
            "r.OutputComplete(); r.Get().x = 1;",
            "after their `OutputComplete`",
        ),
        (
            "r.Get().x = 1; r.OutputComplete(); if (data[0]) r.Get().x = 2;",
            "after their",
        ),
        (
            "do { r.OutputComplete(); } while (data[0]); Barrier(r, 0);",
            "after their",
        ),
    ] {
        let function = format!(
            "void f(NodeOutput<R> o) {{ Records r = o.GetThreadNodeOutputRecords(1); {body} }}"
        );
        assert_each_refused("", &[(THREAD, &function, words)]);
    }
}
