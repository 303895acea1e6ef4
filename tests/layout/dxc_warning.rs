//! The warning `-Wdxc-layout`, for declarations where DXC's code reads other bytes than hlslc's.
//!
//! The tests set a declaration that gets the warning beside similar ones that must not.

use crate::support::compile;

/// Returns whether a compute shader with these declarations gets the warning. The compile must
/// succeed although it has `-WX`, which turns other warnings into errors.
fn warns(declarations: &str, flags: &str) -> bool {
    let source = format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{}}");
    let compiled = compile(&source, &format!("-T cs_6_2 -WX {flags}"));
    compiled.warnings.contains("-Wdxc-layout")
}

#[test]
fn a_matrix_that_dxcs_dxil_misreads_warns_only_for_dxil() {
    let structured = |member: &str| format!("struct S {{ {member}; }}; StructuredBuffer<S> s;");
    let constant =
        |member: &str| format!("struct S {{ float a; {member}; }}; ConstantBuffer<S> s;");
    let cbuffer = |member: &str| format!("cbuffer C {{ float a; {member}; }};");
    let row_major_elements = String::from("StructuredBuffer<row_major float2x3> s;");

    // The columns are a declaration that DXC misreads, and a similar one that is harmless.
    #[rustfmt::skip]
    let cases = [
        (structured("bool2x2 m[2]"), structured("bool4 m")),
        (structured("half2x2 m"), constant("half2x2 m")),
        (cbuffer("half2x2 m; half z"), cbuffer("half2x2 m; float4 z")),
        (cbuffer("float3x1 m"), cbuffer("float4x1 m")),
        (constant("row_major float3x1 m"), cbuffer("row_major float3x1 m")),
        (constant("row_major float1x3 m"), constant("float1x3 m")),
        (row_major_elements, structured("row_major float2x3 m")),
    ];
    for (misread, harmless) in cases {
        assert!(warns(&misread, "-enable-16bit-types"), "{misread}");
        assert!(!warns(&misread, "-enable-16bit-types -spirv"), "{misread}");
        assert!(!warns(&harmless, "-enable-16bit-types"), "{harmless}");
    }
}

#[test]
fn a_keyword_that_repeats_the_flag_does_not_warn() {
    let source = "
        struct S { float a; row_major float3x1 m; };
        S s;
        StructuredBuffer<row_major float2x3> b;";
    assert!(!warns(source, "-Zpr"));
}

#[test]
fn a_member_in_the_tail_of_a_bool_matrix_warns_in_a_cbuffer_and_not_in_a_struct() {
    assert!(warns("cbuffer C { bool2x2 m; float z; };", ""));

    let in_struct = "
        struct S { bool2x2 m; float z; };
        S s;
        min16float least;";
    assert!(!warns(in_struct, ""));
}

#[test]
fn a_matrix_in_a_byte_address_buffer_warns_where_dxc_ignores_its_majorness() {
    let legacy_order = "-spirv -Zpr -fspv-use-legacy-buffer-matrix-order -fvk-use-dx-layout";
    // The columns are the type that is loaded, the flags, and whether there is a warning.
    let cases = [
        ("float2x3", "", true),
        ("float2x3", "-Zpr", false),
        ("S", "", false),
        ("S", "-spirv", false),
        ("S", "-spirv -Zpr", true),
        ("S", legacy_order, false),
    ];
    for (ty, flags, expected) in cases {
        let source = format!(
            "struct S {{ float2x3 m; float z; }};
            ByteAddressBuffer b;
            void f() {{ {ty} x = b.Load<{ty}>(0); }}"
        );
        assert_eq!(warns(&source, flags), expected, "{ty} {flags}");
    }
}

#[test]
fn a_struct_in_a_byte_address_buffer_warns_where_dxc_reads_other_bytes() {
    // The columns are the struct's members, the part of the loaded struct that is used, the flags,
    // and whether there is a warning.
    #[rustfmt::skip]
    let cases = [
        ("float a; float2x2 m", "", "-spirv", true),
        ("float a; float4 v", "", "-spirv", true),
        ("In pair[2]", "", "-spirv", true),
        ("float a; float3 v", "", "-spirv", false),
        ("float a; float2x2 m", "", "-spirv -fvk-use-scalar-layout", false),
        ("float3x3 m", "", "", true),
        ("float3x3 m; float z", ".m[1]", "", true),
        ("float3x3 m; float z", ".m", "", false),
    ];
    for (members, part, flags, expected) in cases {
        let source = format!(
            "struct In {{ float3 v; }};
            struct S {{ {members}; }};
            ByteAddressBuffer b;
            void f() {{ b.Load<S>(0){part}; }}"
        );
        assert_eq!(warns(&source, flags), expected, "{members} {part} {flags}");
    }
}

#[test]
fn under_a_pragma_a_matrix_whose_type_depends_on_a_template_warns_if_it_is_in_a_buffer() {
    // The columns are the template's members, a variable, the flags, and whether there is a
    // warning.
    #[rustfmt::skip]
    let cases = [
        ("T m", "StructuredBuffer<S<float2x3> > s", "", true),
        ("matrix<T, 4, 4> m", "ConstantBuffer<S<float> > s", "", true),
        ("T a; float4x4 m", "ConstantBuffer<S<float> > s", "", false),
        ("T m", "static S<float2x3> s", "", false),
        ("T m", "StructuredBuffer<S<float2x3> > s", "-Zpr", false),
    ];
    for (members, variable, flags, expected) in cases {
        let source = format!(
            "#pragma pack_matrix(row_major)
            template<class T> struct S {{ {members}; }};
            {variable};"
        );
        for target in ["", "-spirv"] {
            let flags = format!("{target} {flags}");
            assert_eq!(warns(&source, &flags), expected, "{flags}\n{source}");
        }
    }
}

#[test]
fn a_constant_that_dxcs_spirv_misplaces_warns_only_under_direct3ds_layout() {
    // The columns are the members of a `cbuffer`, and whether there is a warning.
    let cases = [
        ("float a; min16float m", true),
        ("float a; double3x3 m", true),
        ("double3x3 m; float4 z", false),
    ];
    for (members, expected) in cases {
        let source = format!("cbuffer C {{ {members}; }};");
        let warns_under_dx_layout = warns(&source, "-spirv -fvk-use-dx-layout");
        assert_eq!(warns_under_dx_layout, expected, "{members}");
        assert!(!warns(&source, "-spirv"), "{members}");
    }
}
