//! The main report of `hlslc layout`, as a table and as JSON: which buffers it covers, and where it
//! puts their members under each set of rules.

use super::{assert_has, json, report, run};

#[test]
fn the_table_gives_offsets_sizes_strides_padding_and_the_total() {
    let source = "cbuffer C { float2 a; float3 b; float c[2]; float d; float3x2 m; };";
    // A row has a name, a type, an offset and a size. Then come the stride, the majorness and the
    // padding after the member, where it has them.
    let rows = [
        "a float2 0 8 8\n",
        "b float3 16 12 4\n",
        "c float[2] 32 20 16\n",
        "d float 52 4 8\n",
        "m float3x2 64 28 16 column_major (default) 4\n",
        "total: 96 bytes, of which 40 are padding",
    ];
    assert_has(&report(source, ""), &rows);
}

#[test]
fn a_long_vector_is_packed_like_an_array_of_scalars() {
    let source = "
        struct S { float a; vector<float, 6> v; vector<double, 5> d; };
        StructuredBuffer<S> items;";
    let rows = ["v vector<float, 6> 4 24 4\n", "d vector<double, 5> 32 40\n"];
    assert_has(&report(source, ""), &rows);
    assert_has(&report(source, "-spirv"), &rows);
}

#[test]
fn json_has_a_version() {
    assert_eq!(json("float a;", "")["version"], 1);
}

#[test]
fn every_kind_of_buffer_is_covered_though_nothing_uses_it() {
    let source = "
        struct S { float3 a; };
        struct H { int h; };
        float loose;
        cbuffer C { int c; };
        tbuffer T { int t; };
        ConstantBuffer<S> many[2];
        AppendStructuredBuffer<S> queue;
        [[vk::push_constant]] S pushed;
        Texture2D image;
        int f() {
            StructuredBuffer<H> heaped = ResourceDescriptorHeap[0];
            return heaped[0].h;
        }";
    let report = json(source, "-spirv");
    let mut names_and_kinds = Vec::new();
    for buffer in report["buffers"].as_array().unwrap() {
        let name = buffer["name"].as_str().unwrap();
        let kind = buffer["kind"].as_str().unwrap();
        names_and_kinds.push((name, kind));
    }

    let expected = [
        ("$Globals", "constant"),
        ("C", "constant"),
        ("T", "texture"),
        ("many", "constant"),
        ("queue", "structured"),
        ("pushed", "push"),
        ("H", "structured"),
    ];
    assert_eq!(names_and_kinds, expected);
}

#[test]
fn the_flags_choose_the_rules() {
    let source = "cbuffer C { float a; float2 b; float c[2]; float d; };";
    // The columns are the flags, and the offsets of the four members.
    let cases = [
        ("", [0, 4, 16, 36]),
        ("-spirv -fvk-use-dx-layout", [0, 4, 16, 36]),
        ("-spirv", [0, 4, 16, 48]),
        ("-fvk-use-gl-layout", [0, 8, 16, 48]),
        ("-spirv -fvk-use-scalar-layout", [0, 4, 12, 20]),
    ];
    for (flags, expected) in cases {
        assert_eq!(offsets(source, flags), expected, "{flags}");
    }
}

#[test]
fn a_cbuffer_keeps_minimum_and_full_precision_in_separate_registers() {
    let source = "cbuffer C { float a; min16float b; min16int c; float d; };";
    assert_eq!(offsets(source, ""), [0, 16, 20, 32]);
}

#[test]
fn a_struct_packs_minimum_and_full_precision_together() {
    let source = "
        struct S { float a; min16float b; min16int c; float d; };
        ConstantBuffer<S> s;";
    assert_eq!(offsets(source, ""), [0, 4, 8, 12]);
}

#[test]
fn majorness_is_traced_to_its_source() {
    let source = "
        cbuffer C {
            float2x2 a;
            row_major float2x2 b;
        #pragma pack_matrix(row_major)
            float2x2 c;
        };
        StructuredBuffer<float2x2> d;
        StructuredBuffer<row_major float2x2> e;";
    let rows_under_any_flag = [
        "b float2x2 32 24 16 row_major (keyword)",
        "c float2x2 64 24 16 row_major (pragma)",
        "d[0] float2x2 0 16 8 row_major (pragma)",
        "e[0] float2x2 0 16 8 row_major (keyword)",
    ];
    // The columns are a flag, and the row of the only matrix that it reaches.
    let cases = [
        ("", "a float2x2 0 24 16 column_major (default)"),
        ("-Zpc", "a float2x2 0 24 16 column_major (flag)"),
        ("-Zpr", "a float2x2 0 24 16 row_major (flag)"),
    ];
    for (flag, row) in cases {
        let table = report(source, flag);
        assert_has(&table, &[row]);
        assert_has(&table, &rows_under_any_flag);
    }
}

/// A header that declares structs and no buffer.
const STRUCTS_ALONE: &str = "
    struct A { float x; };
    struct Light { float2 a; float3 b; };";

#[test]
fn every_struct_is_shown_when_there_is_no_buffer() {
    assert_has(&report(STRUCTS_ALONE, ""), &["struct A", "struct Light"]);
}

#[test]
fn a_chosen_struct_is_shown_alone_in_both_kinds_of_buffer() {
    let table = report(STRUCTS_ALONE, "--type Light");
    assert_has(&table, &["Light in a constant buffer", "b float3 16"]);
    assert_has(&table, &["Light in a structured buffer", "b float3 8"]);
    assert!(!table.contains("struct A"));
}

#[test]
fn the_kind_of_buffer_for_a_chosen_struct_can_be_named() {
    let flags = "--type Light --as structured";
    assert_eq!(offsets(STRUCTS_ALONE, flags), [0, 8]);
}

#[test]
fn a_misspelt_struct_gets_a_suggestion() {
    let output = run(STRUCTS_ALONE, "--type Ligt");
    assert_has(&output.stderr, &["did you mean `Light`?"]);
}

#[test]
fn an_offset_that_the_rules_refuse_is_shown_and_marked() {
    // Direct3D lets `b` use the rest of the array's last register, and Vulkan does not.
    let source = "cbuffer C { float a[2] : packoffset(c0); float b : packoffset(c1.y); };";
    assert!(!report(source, "").contains("overlaps"));
    assert_has(&report(source, "-spirv"), &["`b` overlaps `a`"]);

    assert_eq!(run(source, "--check dx,vk").status, Some(1));
    assert_eq!(run(source, "-spirv --emit c").status, Some(1));
}

#[test]
fn a_shader_record_is_laid_out_like_push_constants() {
    let source = "
        struct R { float a[2]; float b; };
        [[vk::shader_record_ext]] ConstantBuffer<R> r;";
    assert_eq!(offsets(source, "-spirv"), [0, 8]);
    // For Direct3D it is a constant buffer like any other.
    assert_eq!(offsets(source, ""), [0, 20]);
}

#[test]
fn a_buffer_pointer_is_a_64_bit_address() {
    let source = "
        struct P { vk::BufferPointer<float> at; };
        [[vk::push_constant]] P p;";
    let table = report(source, "-spirv");
    assert_has(&table, &["total: 8 bytes, of which 0 are padding"]);
    assert_has(&report(source, "-spirv --emit c"), &["uint64_t at;"]);
}

/// Returns the offset of each member of the first buffer in the JSON report.
fn offsets(source: &str, flags: &str) -> Vec<u64> {
    let report = json(source, flags);
    let members = report["buffers"][0]["members"].as_array().unwrap();
    members
        .iter()
        .map(|member| member["offset"].as_u64().unwrap())
        .collect()
}
