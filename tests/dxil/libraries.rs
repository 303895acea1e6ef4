//! Libraries: the names that they link by, their calling convention, and the runtime data that
//! describes them.

use super::assert_refused;
use super::readers::numbers::{
    LOCAL_ROOT_SIGNATURE, ROOT_FLAGS_WORD, program_version, shader_kind,
};
use super::readers::{Assembly, RuntimeData};
use crate::support::container::word;

const NONE: u32 = RuntimeData::NONE;

/// A library whose two functions use different resources.
const TWO_EXPORTS: &str = "
    Buffer<float> named : register(t3, space2), free[2], unused;
    RWBuffer<float> results;

    export float read(uint i) { return named[0] + free[NonUniformResourceIndex(i)][0]; }
    export void write() { results[0] = 1; }";

/// Returns a mask with a bit for each of these kinds of shader.
fn kind_mask(kinds: &[u32]) -> u32 {
    kinds.iter().map(|kind| 1 << kind).sum()
}

/// The expected names are those that DXC gives, and a linker matches nothing else.
#[test]
fn function_names_are_mangled_in_microsofts_scheme() {
    // A library that exports `f`, and the mangled name of `f`.
    #[rustfmt::skip]
    let cases = [
        ("export void f() {}",                                "?f@@YAXXZ"),
        ("export bool f(int a, uint64_t b, uint64_t c, half d) { return a; }",
                                                              "?f@@YA_NH_K0$halff@@Z"),
        ("export float3 f(float3 v) { return v; }",           "?f@@YA?AV?$vector@M$02@@V1@@Z"),
        ("export void f(out float2x3 m) { m = 0; }",          "?f@@YAXAIAV?$matrix@M$01$02@@@Z"),
        ("struct S { int i; }; export S f(S a, inout S b) { return a; }",
                                                              "?f@@YA?AUS@@U1@U1@@Z"),
        ("export void f(const float a[3], inout int b[17][2]) {}",
                                                              "?f@@YAXY02$$CBMY1BB@1$$CAH@Z"),
        ("typedef int A[2]; export A f() { return (A)0; }",   "?f@@YA$$BY01HXZ"),
        ("enum E { A }; namespace N { export void f(E e) {} }", "?f@N@@YAXW4E@@@Z"),
        ("namespace N { struct S { int i; }; export void f(S s) {} }", "?f@N@@YAXUS@1@@Z"),
    ];
    for (source, mangled) in cases {
        // A leading byte 1 tells LLVM to take the name as it is.
        let data = RuntimeData::of(source, "-T lib_6_3");
        assert_eq!(data.function("f").link_name, format!("\u{1}{mangled}"));
    }
}

#[test]
fn only_ray_tracing_entry_points_have_their_names_mangled() {
    let source = r#"
        [shader("raygeneration")] void start() {}
        [shader("compute")] [numthreads(1, 1, 1)] void run() {}"#;
    let data = RuntimeData::of(source, "-T lib_6_3");

    let start = data.function("start");
    assert_eq!(start.link_name, "\u{1}?start@@YAXXZ");
    assert_eq!(start.shader_kind, shader_kind::RAY_GENERATION);

    let run = data.function("run");
    assert_eq!(run.link_name, "run");
    assert_eq!(run.shader_kind, shader_kind::COMPUTE);
}

#[test]
fn a_resource_without_a_register_is_left_to_the_linker_unless_there_is_an_automatic_space() {
    // Each binding is a name, a space and a register.
    assert_eq!(
        RuntimeData::of(TWO_EXPORTS, "-T lib_6_3").bindings(),
        [
            ("named", 2, 3),
            ("free", NONE, NONE),
            ("results", NONE, NONE)
        ]
    );
    assert_eq!(
        RuntimeData::of(TWO_EXPORTS, "-T lib_6_6 -auto-binding-space 7").bindings(),
        [("named", 2, 3), ("free", 7, 0), ("results", 7, 0)]
    );
}

#[test]
fn a_non_uniform_index_is_marked_on_the_address_of_the_resource() {
    Assembly::of(TWO_EXPORTS, "-T lib_6_6").assert_first_has("getelementptr", "!dx.nonuniform");
}

#[test]
fn each_function_lists_its_own_resources_and_the_external_functions_that_it_calls() {
    let source = format!(
        "{TWO_EXPORTS}
        void far();
        export void calls() {{ far(); }}"
    );
    let data = RuntimeData::of(&source, "-T lib_6_3");

    let read = data.function("read");
    assert_eq!(data.list(read.resources), [0, 1]);
    assert_eq!(read.callees, NONE);

    let write = data.function("write");
    assert_eq!(data.list(write.resources), [2]);

    let calls = data.function("calls");
    assert_eq!(calls.resources, NONE);
    assert_eq!(data.string_list(calls.callees), ["\u{1}?far@@YAXXZ"]);
}

#[test]
fn an_exports_operations_narrow_the_stages_and_models_that_can_link_it() {
    use shader_kind::*;

    let source = "
        export float slope(float x) { return ddx(x); }
        export uint index() { return GeometryIndex(); }";
    let data = RuntimeData::of(source, "-T lib_6_5");

    let slope = data.function("slope");
    let with_derivatives = [PIXEL, COMPUTE, LIBRARY, MESH, AMPLIFICATION, NODE];
    assert_eq!(slope.compatible_kinds, kind_mask(&with_derivatives));
    assert_eq!(slope.minimum_target, program_version(LIBRARY, 0));

    let index = data.function("index");
    let with_geometry = [LIBRARY, INTERSECTION, ANY_HIT, CLOSEST_HIT];
    assert_eq!(index.compatible_kinds, kind_mask(&with_geometry));
    assert_eq!(index.minimum_target, program_version(LIBRARY, 5));
}

#[test]
fn arguments_are_passed_as_dxc_passes_them() {
    let source = "
        struct S { bool b; };
        S far(bool b, float3 v, float2x3 m, int a[2], out bool2 o, inout S s);

        export float3 near(float2x3 m, inout S s) {
            int a[2] = { 1, 2 };
            bool2 o;
            return far(true, m[1], m, a, o, s).b + o.y;
        }";
    let assembly = Assembly::of(source, "-T lib_6_3");
    assembly.assert_count("ret <3 x float>", 1);

    // `far` returns its struct through a pointer, which is the first parameter.
    let parameters = "\
        (%struct.S*, i1, <3 x float>, %class.matrix.float.2.3, [2 x i32]*, <2 x i32>*, %struct.S*)";
    let mut lines = assembly.text.lines();
    let declaration = lines.find(|line| line.starts_with("declare") && line.contains("?far@"));
    let declaration = declaration.expect("`far` is declared");
    assert!(declaration.starts_with("declare void"), "{declaration}");
    assert!(declaration.contains(parameters), "{declaration}");
}

#[test]
fn a_matrix_behind_a_pointer_lies_in_the_order_of_its_majorness() {
    // The majorness, and the index of `_12` among the matrix's scalars.
    for (majorness, index) in [("row_major", 1), ("column_major", 2)] {
        let source = format!("export void f(inout {majorness} float2x3 m) {{ m._12 = 7; }}");
        let assembly = Assembly::of(&source, "-T lib_6_3");

        // The store reads `store float 7.0, float* %pointer, align 4`.
        let store = assembly.instructions("store float 7")[0];
        let (_, operands) = store.split_once("float* ").unwrap();
        let pointer = operands.split(',').next().unwrap();

        let address = assembly.instructions(&format!("{pointer} = "))[0];
        let indices = format!("i32 0, i32 0, i32 0, i32 {index}");
        assert!(address.ends_with(&indices), "{majorness}: {address}");
    }
}

#[test]
fn an_exports_local_array_is_on_the_stack_so_that_each_call_has_its_own() {
    let source = "
        export int f(uint i) {
            int a[3] = { 1, 2, 3 };
            a[i] += 1;
            return a[0];
        }";
    Assembly::of(source, "-T lib_6_3").assert_count("alloca [3 x i32]", 1);
}

#[test]
fn a_static_that_an_export_changes_is_a_global_and_is_initialized_once() {
    let source = "
        uint start;
        static uint count = start, history[4];

        export uint next() {
            history[count % 4] = 1;
            return count++;
        }
        export uint seen(uint i) { return history[i]; }";
    let assembly = Assembly::of(source, "-T lib_6_3");
    assembly.assert_has("internal global [4 x i32] zeroinitializer");

    // `next` tests a guard variable before it loads `start`.
    assembly.assert_first_function_has_in_order(&["@statics.ready", "br i1", "cbufferLoadLegacy"]);
}

#[test]
fn functions_share_one_global_for_a_groupshared_variable() {
    let source = "
        groupshared float g[4];
        export void set(uint i) { g[i] = 1; }
        export float get() { return g[2]; }";
    let text = Assembly::of(source, "-T lib_6_3").text;
    let globals = text.lines().filter(|line| line.starts_with('@'));
    assert_eq!(globals.count(), 1, "{text}");
}

#[test]
fn a_store_to_groupshared_memory_stays_where_another_function_can_load_it() {
    let writers = [
        "export void put(uint x) { g = x; }",
        r#"[shader("compute")] [numthreads(8, 1, 1)]
        void main(uint x : SV_GroupIndex) { g = x; elsewhere(); }"#,
        // This shader calls nothing, but another library may declare the variable too.
        r#"[shader("compute")] [numthreads(8, 1, 1)]
        void main(uint x : SV_GroupIndex) { g = x; }"#,
    ];
    for writer in writers {
        let source = format!(
            "groupshared uint g;
            export uint get() {{ return g; }}
            void elsewhere();
            {writer}"
        );
        Assembly::of(&source, "-T lib_6_3").assert_count("store i32", 1);
    }
}

#[test]
fn subobjects_are_listed_in_order_and_a_local_root_signature_is_flagged_as_local() {
    // Values of `D3D12_STATE_SUBOBJECT_TYPE`.
    const LOCAL_ROOT: u32 = 2;
    const ASSOCIATION: u32 = 8;
    const SHADER_CONFIG: u32 = 9;
    const HIT_GROUP: u32 = 11;

    let source = r#"
        LocalRootSignature local = { "SRV(t1)" };
        ProceduralPrimitiveHitGroup group = { "", "closest", "sphere" };
        SubobjectToExportsAssociation pair = { "local", "a;b" };
        RaytracingShaderConfig sizes = { 16, 8 };"#;
    let data = RuntimeData::of(source, "-T lib_6_3");
    let [local, group, pair, sizes] = &data.subobjects()[..] else {
        panic!("expected four subobjects");
    };

    assert_eq!(local.kind, LOCAL_ROOT);
    let [bytes_offset, ..] = local.fields;
    let root_flags = word(data.raw_bytes(bytes_offset), ROOT_FLAGS_WORD);
    assert_eq!(root_flags, LOCAL_ROOT_SIGNATURE);

    assert_eq!(group.kind, HIT_GROUP);
    assert_eq!(group.name, "group");
    let [_is_procedural, any_hit, closest_hit, intersection] = group.fields;
    assert_eq!(data.string(any_hit), "");
    assert_eq!(data.string(closest_hit), "closest");
    assert_eq!(data.string(intersection), "sphere");

    assert_eq!(pair.kind, ASSOCIATION);
    let [_subobject, exports, ..] = pair.fields;
    assert_eq!(data.string_list(exports), ["a", "b"]);

    assert_eq!(sizes.kind, SHADER_CONFIG);
    assert_eq!(sizes.fields, [16, 8, 0, 0]);
}

#[test]
fn a_resource_cannot_pass_between_libraries() {
    let source = "export float f(Buffer<float> b) { return b[0]; } // here";
    assert_refused(source, "-T lib_6_3", "Buffer<float>");
}
