//! The warning for declarations that DXC reads differently.

use crate::support::compile;

fn is_marked(declarations: &str, flags: &str) -> bool {
    let source = format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{}}");
    compile(&source, &format!("-T cs_6_2 -WX {flags}"))
        .warnings
        .contains("-Wdxc-layout")
}

#[test]
fn each_kind_is_marked_for_dxil_and_its_harmless_neighbour_is_not() {
    let structured = |member: &str| format!("struct S {{ {member}; }}; StructuredBuffer<S> s;");
    let constant =
        |member: &str| format!("struct S {{ float a; {member}; }}; ConstantBuffer<S> s;");
    let block = |member: &str| format!("cbuffer C {{ float a; {member}; }};");
    for (marked, harmless) in [
        (structured("bool2x2 m[2]"), structured("bool4 m")),
        (structured("half2x2 m"), constant("half2x2 m")),
        (block("half2x2 m; half z"), block("half2x2 m; float4 z")),
        (block("float3x1 m"), block("float4x1 m")),
        (
            constant("row_major float3x1 m"),
            block("row_major float3x1 m"),
        ),
        (constant("row_major float1x3 m"), constant("float1x3 m")),
        (
            "StructuredBuffer<row_major float2x3> s;".into(),
            structured("row_major float2x3 m"),
        ),
    ] {
        assert!(is_marked(&marked, "-enable-16bit-types"), "{marked}");
        assert!(
            !is_marked(&marked, "-enable-16bit-types -spirv"),
            "{marked}"
        );
        assert!(!is_marked(&harmless, "-enable-16bit-types"), "{harmless}");
    }
}

#[test]
fn a_keyword_that_repeats_the_flag_is_not_marked() {
    let source =
        "struct S { float a; row_major float3x1 m; }; S s; StructuredBuffer<row_major float2x3> b;";
    assert!(!is_marked(source, "-Zpr"));
}

#[test]
fn a_member_in_the_tail_of_a_bool_matrix_is_marked_in_a_block() {
    assert!(is_marked("cbuffer C { bool2x2 m; float z; };", ""));
    assert!(!is_marked(
        "struct S { bool2x2 m; float z; }; S s; min16float least;",
        ""
    ));
}

#[test]
fn a_byte_address_matrix_is_marked_where_dxc_ignores_its_majorness() {
    let load = |ty| {
        format!(
            "struct S {{ float2x3 m; float z; }}; ByteAddressBuffer b; void f() {{ {ty} x = b.Load<{ty}>(0); }}"
        )
    };
    for (ty, flags, wanted) in [
        ("float2x3", "", true),
        ("float2x3", "-Zpr", false),
        ("S", "", false),
        ("S", "-spirv", false),
        ("S", "-spirv -Zpr", true),
        (
            "S",
            "-spirv -Zpr -fspv-use-legacy-buffer-matrix-order -fvk-use-dx-layout",
            false,
        ),
    ] {
        assert_eq!(is_marked(&load(ty), flags), wanted, "{ty} {flags}");
    }
}

#[test]
fn a_struct_in_a_byte_address_buffer_is_marked_where_dxc_reads_other_bytes() {
    let load = |members: &str, rest: &str| {
        format!(
            "struct In {{ float3 v; }}; struct S {{ {members}; }}; ByteAddressBuffer b; void f() {{ b.Load<S>(0){rest}; }}"
        )
    };
    for (members, rest, flags, wanted) in [
        ("float a; float2x2 m", "", "-spirv", true),
        ("float a; float4 v", "", "-spirv", true),
        ("In pair[2]", "", "-spirv", true),
        ("float a; float3 v", "", "-spirv", false),
        (
            "float a; float2x2 m",
            "",
            "-spirv -fvk-use-scalar-layout",
            false,
        ),
        ("float3x3 m", "", "", true),
        ("float3x3 m; float z", ".m[1]", "", true),
        ("float3x3 m; float z", ".m", "", false),
    ] {
        assert_eq!(
            is_marked(&load(members, rest), flags),
            wanted,
            "{members} {rest} {flags}"
        );
    }
}

#[test]
fn a_matrix_whose_type_depends_on_a_template_is_marked_if_it_is_in_a_buffer() {
    let source = |member: &str, variable: &str| {
        format!(
            "#pragma pack_matrix(row_major)\ntemplate<class T> struct S {{ {member}; }}; {variable};"
        )
    };
    for target in ["", "-spirv"] {
        assert!(is_marked(
            &source("T m", "StructuredBuffer<S<float2x3> > s"),
            target
        ));
        assert!(is_marked(
            &source("matrix<T, 4, 4> m", "ConstantBuffer<S<float> > s"),
            target
        ));
        assert!(!is_marked(
            &source("T a; float4x4 m", "ConstantBuffer<S<float> > s"),
            target
        ));
        assert!(!is_marked(&source("T m", "static S<float2x3> s"), target));
        assert!(!is_marked(
            &source("T m", "StructuredBuffer<S<float2x3> > s"),
            &format!("{target} -Zpr")
        ));
    }
}

#[test]
fn a_constant_that_dxcs_spirv_misplaces_under_direct3ds_layout_is_marked() {
    for (members, wanted) in [
        ("float a; min16float m", true),
        ("float a; double3x3 m", true),
        ("double3x3 m; float4 z", false),
    ] {
        let source = format!("cbuffer C {{ {members}; }};");
        assert_eq!(
            is_marked(&source, "-spirv -fvk-use-dx-layout"),
            wanted,
            "{members}"
        );
        assert!(!is_marked(&source, "-spirv"), "{members}");
    }
}
