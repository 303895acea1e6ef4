//! Geometry, tessellation and mesh shaders: their signatures, their state and their limits.

use super::signatures::rows;
use super::{assembly, assert_refused, lines};
use crate::support::container::{Container, words};

const VERTEX: &str = "struct V { float4 p : SV_Position; float2 t : T; };\n";

/// The words of `PSV0` whose meaning depends on the stage.
fn stage_info(container: &Container) -> Vec<u32> {
    words(container.part("PSV0"))[1..5].into()
}

fn last_words(container: &Container, count: usize) -> Vec<u32> {
    let state = words(container.part("PSV0"));
    state[state.len() - count..].into()
}

/// One field of each record of a signature part.
fn column(part: &[u8], field: usize) -> Vec<u32> {
    let all = words(part);
    all[2..]
        .chunks(8)
        .take(all[0] as usize)
        .map(|record| record[field])
        .collect()
}

fn hull(domain: &str, topology: &str, constants: &str, more: &str) -> String {
    format!(
        "{VERTEX}struct C {{ {constants} }};
        C patch(OutputPatch<V, 4> points) {{ C c = (C)0; c.edges[1] = points[2].t.x; return c; }}
        [domain(\"{domain}\")] [partitioning(\"pow2\")] [outputtopology(\"{topology}\")] [outputcontrolpoints(4)] {more} \
        [patchconstantfunc(\"patch\")] V main(InputPatch<V, 3> points, uint id : SV_OutputControlPointID) {{ // here
            V v = points[id]; v.t = v.t.yx; return v;
        }}"
    )
}

const TRIANGLE: &str = "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;";

#[test]
fn each_stream_has_rows_of_its_own() {
    let source = format!(
        "{VERTEX}struct W {{ float2 a : A; uint id : SV_PrimitiveID; }};
        [maxvertexcount(3)] [instance(5)]
        void main(lineadj V v[4], inout PointStream<V> first, inout PointStream<W> second, uint id : SV_PrimitiveID) {{
            first.Append(v[3]); W w = {{ v[id].t, id }}; second.Append(w); second.RestartStrip();
        }}"
    );
    let container = Container::of(&source, "-T gs_6_0");
    assert_eq!(
        rows(container.part("ISG1")),
        ["SV_Position0 0.xyzw", "T0 1.xy", "SV_PrimitiveID0 -1.x"]
    );
    assert_eq!(
        rows(container.part("OSG1")),
        [
            "SV_Position0 0.xyzw",
            "T0 1.xy",
            "A0 0.xy",
            "SV_PrimitiveID0 1.x"
        ]
    );
    assert_eq!(column(container.part("OSG1"), 0), [0, 0, 1, 1]);
    let (line_with_adjacency, point_list, streams, has_position) = (6, 1, 0b11, 1);
    assert_eq!(
        stage_info(&container),
        [line_with_adjacency, point_list, streams, has_position]
    );
    assert!(assembly(&source, "-T gs_6_0").contains("!{i32 6, i32 3, i32 3, i32 1, i32 5}"));
}

#[test]
fn a_geometry_shader_may_take_a_patch_or_no_vertices() {
    let primitive = |input: &str, vertex: &str| {
        let source = format!(
            "{VERTEX}[maxvertexcount(1)] void main({input} inout PointStream<V> s) {{ s.Append({vertex}); }}"
        );
        stage_info(&Container::of(&source, "-T gs_6_0"))[0]
    };
    assert_eq!(
        [
            primitive("InputPatch<V, 5> v,", "v[4]"),
            primitive("", "(V)0")
        ],
        [12, 0]
    );
}

#[test]
fn edge_factors_take_the_last_column_and_leave_the_rest_to_other_constants() {
    let container = Container::of(
        &hull(
            "tri",
            "triangle_ccw",
            &format!("{TRIANGLE} float3 x : X;"),
            "",
        ),
        "-T hs_6_0",
    );
    let factors = [
        "SV_TessFactor0 0.w",
        "X0 0.xyz",
        "SV_TessFactor1 1.w",
        "SV_TessFactor2 2.w",
    ];
    assert_eq!(
        rows(container.part("PSG1")),
        [&factors[..], &["SV_InsideTessFactor0 3.x"]].concat()
    );
    assert_eq!(stage_info(&container), [3, 4, 2, 4]);
}

#[test]
fn the_domain_names_the_factors() {
    let names = |domain, topology, constants| {
        column(
            Container::of(&hull(domain, topology, constants, ""), "-T hs_6_0").part("PSG1"),
            3,
        )
    };
    assert_eq!(names("tri", "point", TRIANGLE), [13, 13, 13, 14]);
    let quad = "float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor;";
    assert_eq!(names("quad", "triangle_cw", quad), [11, 11, 11, 11, 12, 12]);
    assert_eq!(
        names("isoline", "line", "float edges[2] : SV_TessFactor;"),
        [16, 15]
    );
}

#[test]
fn a_patch_constant_depends_on_the_inputs_of_the_control_points_that_it_reads() {
    let container = Container::of(&hull("tri", "point", TRIANGLE, ""), "-T hs_6_0");
    // `t.y` comes in as component 5, leaves as `t.x`, and becomes the factor in row 1, column 3.
    assert_eq!(last_words(&container, 8), [0, 0, 0, 0, 0, 1 << 7, 0, 0]);
}

#[test]
fn a_domain_shaders_outputs_depend_on_patch_constants_too() {
    let source = format!(
        "{VERTEX}[domain(\"quad\")]
        float4 main(OutputPatch<V, 5> v, float2 at : SV_DomainLocation, float2 k : K) : SV_Position {{
            return float4(at, v[4].t.x, k.y);
        }}"
    );
    let container = Container::of(&source, "-T ds_6_0");
    assert_eq!(stage_info(&container), [5, 1, 3, 0]);
    assert_eq!(last_words(&container, 8), [0b100, 0, 0, 0, 0, 0b1000, 0, 0]);
}

#[test]
fn a_patch_function_in_a_library_is_internal_if_it_reads_control_points() {
    let text = assembly(
        &hull("tri", "point", TRIANGLE, "[shader(\"hull\")]"),
        "-T lib_6_3",
    );
    assert!(
        text.contains("define internal void @\"\\01?patch@@"),
        "{text}"
    );
}

#[test]
fn a_library_cannot_have_several_streams() {
    let source = format!(
        "{VERTEX}[shader(\"geometry\")] [maxvertexcount(2)] \
        void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) {{ a.Append(v[0]); b.Append(v[0]); }} // here"
    );
    assert_refused(&source, "-T lib_6_3", "one stream");
}

#[test]
fn tessellation_beyond_direct3ds_limits_is_refused() {
    let rows = [
        (hull("quad", "point", TRIANGLE, ""), "`float[4]`"),
        (
            hull("tri", "point", "float edges[3] : SV_TessFactor;", ""),
            "SV_InsideTessFactor",
        ),
        (hull("tri", "line", TRIANGLE, ""), "line"),
        (hull("tri", "point", TRIANGLE, "[maxtessfactor(65)]"), "64"),
    ];
    rows.iter()
        .for_each(|(source, message)| assert_refused(source, "-T hs_6_0", message));
}

#[test]
fn a_geometry_shader_that_emits_too_much_is_refused() {
    let source = format!(
        "{VERTEX}[maxvertexcount(171)] void main(point V v[1], inout LineStream<V> s) {{ s.Append(v[0]); }} // here"
    );
    assert_refused(&source, "-T gs_6_0", "1024");
}

const PAYLOAD: &str =
    "struct P { float3 a[2]; bool b; float2x3 m; row_major float2x3 r; uint n; double d; };\n";

fn mesh(vertices: u32, body: &str) -> String {
    format!(
        "{VERTEX}{PAYLOAD}struct F {{ float c : C; bool cull : SV_CullPrimitive; uint id : SV_PrimitiveID; }};
        [numthreads(2, 1, 1)] [outputtopology(\"line\")] void main(in payload P p, out vertices V v[{vertices}], \
        out primitives F f[2], out indices uint2 ends[2], uint i : SV_GroupIndex, uint view : SV_ViewID) {{ {body} }}"
    )
}

#[test]
fn a_mesh_shader_has_a_signature_for_its_primitives() {
    let source = mesh(
        4,
        "SetMeshOutputCounts(4, 2); v[i].p = p.a[i].y; f[i].cull = p.b; f[i].id = view; ends[i] = 1;",
    );
    let container = Container::of(&source, "-T ms_6_5");
    assert_eq!(
        rows(container.part("PSG1")),
        ["C0 0.x", "SV_PrimitiveID0 0.y", "SV_CullPrimitive0 -1.x"]
    );
    let payload_bytes = 24 + 4 + 24 + 24 + 4 + 8;
    assert_eq!(stage_info(&container), [0, 0, payload_bytes, 4 | 2 << 16]);
    assert_eq!(
        last_words(&container, 2),
        [0, 0b10],
        "only the primitive's ID depends on the view"
    );
}

#[test]
fn a_mesh_payload_holds_each_matrix_as_its_scalars_in_the_order_of_its_majorness() {
    let text = assembly(
        &mesh(4, "SetMeshOutputCounts(4, 2); v[i].p = p.m._12 + p.r._12;"),
        "-T ms_6_5",
    );
    assert!(
        text.contains("type { [2 x [3 x float]], i32, [6 x float], [6 x float], i32, double }"),
        "{text}"
    );
    let places = lines(&text, "getelementptr");
    assert!(
        places[0].ends_with("i32 0, i32 2, i32 2") && places[1].ends_with("i32 0, i32 3, i32 1"),
        "{places:?}"
    );
    assert_eq!(lines(&text, "getMeshPayload").len(), 1);
}

#[test]
fn a_groupshared_payload_stays_one_struct_and_takes_atomics() {
    let source = format!(
        "{PAYLOAD}groupshared P p; [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex) {{ p.a[i].y = 1; InterlockedAdd(p.n, 1); DispatchMesh(1, 1, 1, p); }}"
    );
    assert_eq!(stage_info(&Container::of(&source, "-T as_6_5"))[0], 88);
    let text = assembly(&source, "-T as_6_5");
    assert!(
        lines(&text, "dispatchMesh")[0].contains("addrspace(3)"),
        "{text}"
    );
    assert_eq!(lines(&text, "atomicrmw").len(), 1);
}

#[test]
fn a_component_of_a_vertex_that_is_picked_at_run_time_is_written_alone() {
    let text = assembly(
        &mesh(4, "SetMeshOutputCounts(4, 2); v[0].p = 0; v[1].t[i] = 7;"),
        "-T ms_6_5",
    );
    let stores = lines(&text, "float 7.0");
    assert!(
        stores.len() == 2 && stores[0].contains("i8 0,") && stores[1].contains("i8 1,"),
        "{text}"
    );
    assert_eq!(lines(&text, "br i1").len(), 2);
}

#[test]
fn a_mesh_must_be_sized_once_before_it_is_written() {
    let rows = [
        (
            4,
            "if (i == 0) SetMeshOutputCounts(4, 2);\nv[i].p = 0; // here\n",
            "every path",
        ),
        (
            4,
            "SetMeshOutputCounts(4, 2); v[i].p = 0;\nSetMeshOutputCounts(3, 2); // here\n",
            "one call",
        ),
        (
            4,
            "SetMeshOutputCounts(4, 2); v[i].p = 0;\nends[i].x = 0; // here\n",
            "at once",
        ),
        (
            257,
            "SetMeshOutputCounts(4, 2); v[i].p = 0; // here\n",
            "256",
        ),
    ];
    for (vertices, body, message) in rows {
        assert_refused(&mesh(vertices, body), "-T ms_6_5", message);
    }
}

#[test]
fn an_amplification_shader_must_dispatch_on_every_path_and_within_the_limit() {
    let shader = |count: u32, before: &str| {
        format!(
            "struct P {{ uint a[{count}]; }}; groupshared P p;
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ {before} DispatchMesh(1, 1, 1, p); }} // here"
        )
    };
    assert_refused(&shader(1, "if (i > 0)"), "-T as_6_5", "every path");
    assert_refused(&shader(4097, ""), "-T as_6_5", "16384");
}

#[test]
fn an_empty_payload_is_declared_as_one_word() {
    let source =
        "struct E {}; [numthreads(1, 1, 1)] void main() { E e; DispatchMesh(1, 1, 1, e); }";
    assert_eq!(stage_info(&Container::of(source, "-T as_6_5"))[0], 4);
}
