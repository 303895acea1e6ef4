//! The reports on one configuration: the table, the map, explanations and decoded dumps.

use super::{assert_has, json, report, run};
use crate::support::Folder;

fn offsets(source: &str, flags: &str) -> Vec<u64> {
    let members = json(source, flags)["buffers"][0]["members"].take();
    members
        .as_array()
        .unwrap()
        .iter()
        .map(|member| member["offset"].as_u64().unwrap())
        .collect()
}

#[test]
fn the_table_gives_offsets_sizes_strides_padding_and_the_total() {
    let text = report(
        "cbuffer C { float2 a; float3 b; float c[2]; float d; float3x2 m; };",
        "",
    );
    let lines = [
        "a float2 0 8 8\n",
        "b float3 16 12 4\n",
        "c float[2] 32 20 16\n",
        "d float 52 4 8\n",
    ];
    assert_has(&text, &lines);
    assert_has(
        &text,
        &[
            "m float3x2 64 28 16 column_major (default) 4\n",
            "total: 96 bytes, of which 40 are padding",
        ],
    );
}

#[test]
fn every_kind_of_buffer_is_covered_though_nothing_uses_it() {
    let source = "struct S { float3 a; }; struct H { int h; }; float loose; cbuffer C { int c; }; tbuffer T { int t; };
        ConstantBuffer<S> many[2]; AppendStructuredBuffer<S> queue; [[vk::push_constant]] S pushed; Texture2D image;
        int f() { StructuredBuffer<H> heaped = ResourceDescriptorHeap[0]; return heaped[0].h; }";
    let buffers = json(source, "-spirv")["buffers"].take();
    let found: Vec<_> = buffers
        .as_array()
        .unwrap()
        .iter()
        .map(|each| format!("{} {}", each["name"], each["kind"]))
        .collect();
    let wanted = "$Globals constant, C constant, T texture, many constant, queue structured, pushed push, H structured";
    assert_eq!(found.join(", ").replace('"', ""), wanted);
}

#[test]
fn the_flags_choose_the_rules() {
    let source = "cbuffer C { float a; float2 b; float c[2]; float d; };";
    assert_eq!(offsets(source, ""), [0, 4, 16, 36]);
    assert_eq!(offsets(source, "-spirv -fvk-use-dx-layout"), [0, 4, 16, 36]);
    assert_eq!(offsets(source, "-spirv"), [0, 4, 16, 48]);
    assert_eq!(offsets(source, "-fvk-use-gl-layout"), [0, 8, 16, 48]);
    assert_eq!(
        offsets(source, "-spirv -fvk-use-scalar-layout"),
        [0, 4, 12, 20]
    );
}

#[test]
fn a_block_keeps_minimum_and_full_precision_in_separate_registers_and_a_struct_does_not() {
    let members = "{ float a; min16float b; min16int c; float d; };";
    assert_eq!(
        offsets(&format!("cbuffer C {members}"), ""),
        [0, 16, 20, 32]
    );
    assert_eq!(
        offsets(&format!("struct S {members} ConstantBuffer<S> s;"), ""),
        [0, 4, 8, 12]
    );
}

#[test]
fn majorness_is_traced_to_its_source() {
    let source = "cbuffer C { float2x2 a; row_major float2x2 b;\n#pragma pack_matrix(row_major)\nfloat2x2 c; };
        StructuredBuffer<float2x2> d; StructuredBuffer<row_major float2x2> e;";
    let fixed = [
        "b float2x2 32 24 16 row_major (keyword)",
        "c float2x2 64 24 16 row_major (pragma)",
    ];
    let elements = [
        "d[0] float2x2 0 16 8 row_major (pragma)",
        "e[0] float2x2 0 16 8 row_major (keyword)",
    ];
    for (flag, a) in [
        ("", "column_major (default)"),
        ("-Zpc", "column_major (flag)"),
        ("-Zpr", "row_major (flag)"),
    ] {
        assert_has(
            &report(source, flag),
            &[
                &[&*format!("a float2x2 0 24 16 {a}")],
                &fixed[..],
                &elements,
            ]
            .concat(),
        );
    }
}

#[test]
fn a_struct_that_no_buffer_holds_is_shown_in_both_kinds() {
    let header = "struct A { float x; }; struct Light { float2 a; float3 b; };";
    let text = report(header, "--type Light");
    assert_has(
        &text,
        &[
            "Light in a constant buffer",
            "b float3 16",
            "Light in a structured buffer",
            "b float3 8",
        ],
    );
    assert!(!text.contains("struct A"));
    assert_has(&report(header, ""), &["struct A", "struct Light"]);
    assert_eq!(offsets(header, "--type Light --as structured"), [0, 8]);
    assert_has(
        &run(header, "--type Ligt").stderr,
        &["did you mean `Light`?"],
    );
}

#[test]
fn an_offset_that_the_rules_refuse_is_shown_and_marked() {
    let source = "cbuffer C { float a[2] : packoffset(c0); float b : packoffset(c1.y); };";
    assert!(!report(source, "").contains("overlaps"));
    assert_has(&report(source, "-spirv"), &["`b` overlaps `a`"]);
    assert_eq!(run(source, "--check dx,vk").status, Some(1));
    assert_eq!(run(source, "-spirv --emit c").status, Some(1));
}

#[test]
fn the_map_has_each_matrix_element_in_its_cell() {
    let source = "cbuffer C { float3x2 m; float t; };";
    assert_has(
        &report(source, "--map"),
        &[
            "0 | m._m00 | m._m10 | m._m20 | ..",
            "16 | m._m01 | m._m11 | m._m21 | t |",
        ],
    );
    assert_has(
        &report(source, "--map -Zpr"),
        &["0 | m._m00 | m._m01 | ..", "32 | m._m20 | m._m21 | t | .."],
    );
}

#[test]
fn the_map_abridges_long_arrays_and_gaps() {
    let text = report(
        "cbuffer C { float4 a[1000] : packoffset(c0); float b : packoffset(c4000); };",
        "--map",
    );
    assert_has(
        &text,
        &[
            "32 | a[2..998]: 997 rows",
            "15984 | a[999].x",
            "16000 | 3000 rows of padding",
            "64000 | b",
        ],
    );
}

#[test]
fn the_map_is_coloured_only_on_a_terminal_or_on_request() {
    assert!(!report("float a;", "--map").contains('\x1b'));
    assert!(report("float a;", "--map --color always").contains("\x1b[36ma"));
}

#[test]
fn an_explanation_names_the_rule() {
    let source =
        "struct S { float x; }; cbuffer C { float2 a; float3 b; float c; float d[2]; float e; S s; double f; };
        cbuffer D { float p : packoffset(c2.y); }; cbuffer M { float whole; min16float least; };";
    for (member, flags, reason) in [
        ("a", "", "byte 0 because it is the first member of `C`"),
        (
            "b",
            "",
            "does not let a `float3` straddle a 16-byte boundary",
        ),
        (
            "b",
            "-fvk-use-gl-layout",
            "std140 aligns a `float3` to 16 bytes",
        ),
        (
            "C.c",
            "",
            "`b` ends at byte 28, and Direct3D's constant-buffer packing lets a `float` start there",
        ),
        ("d", "", "take 4 bytes but are 16 apart"),
        ("e", "", "leaves the rest of its last 16-byte register free"),
        ("s", "", "starts this struct on a new 16-byte register"),
        ("S.x", "", "`s.x` is at byte 64"),
        ("f", "", "aligns a `double` to 8 bytes"),
        ("p", "", "byte 36 because `packoffset(c2.y)` puts it there"),
        ("least", "", "minimum and full precision"),
    ] {
        assert_has(
            &report(source, &format!("--explain {member} {flags}")),
            &[reason],
        );
    }
    assert_eq!(run(source, "--explain nothing").status, Some(1));
}

#[test]
fn a_cast_is_traced_to_bytes_under_each_majorness() {
    let source = "struct S { float a; float2x2 m; }; StructuredBuffer<S> items; float4x4 world;
        float f(uint i) { S copy = items[i]; float flat[5] = (float[5])copy; return flat[2]; }
        float2x2 g() { return (float2x2)world; } float2 h() { return (float2)world[1]; }";
    assert_has(
        &report(source, "--explain m"),
        &[
            "a.hlsl:2: `(float[5])copy`",
            "result[2] items[i].m._m01 12..15 8..11",
        ],
    );
    let corner = report(source, "--explain world");
    assert_has(
        &corner,
        &[
            "result._m10 world._m10 4..7 16..19",
            "result.y world._m11 20..23 20..23",
        ],
    );
    assert!(!corner.contains("_m02") && !corner.contains("items"));
}

fn decode(source: &str, dump: &[u8], flags: &str) -> crate::support::Output {
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.write("dump.bin", dump);
    folder.run(&format!("layout a.hlsl --decode dump.bin {flags}"))
}

#[test]
fn a_dump_is_read_as_the_shader_would_read_it() {
    let dump: Vec<u8> = (1..=8)
        .flat_map(|number| (number as f32).to_le_bytes())
        .collect();
    let source = "cbuffer C { float2x2 m; };";
    assert_has(
        &decode(source, &dump, "").stdout,
        &["m[0] (1.0, 5.0)", "m[1] (2.0, 6.0)"],
    );
    assert_has(
        &decode(source, &dump, "-Zpr").stdout,
        &["m[0] (1.0, 2.0)", "m[1] (5.0, 6.0)"],
    );
    let elements = decode("StructuredBuffer<float3> v;", &dump, "").stdout;
    assert_has(
        &elements,
        &["12 v[1] (4.0, 5.0, 6.0)", "8 more bytes are not read"],
    );
    let short = decode(source, &dump[..23], "");
    assert_eq!((short.status, short.stdout.as_str()), (Some(1), ""));
    assert_has(&short.stderr, &["the dump has 23 bytes, and `C` needs 24"]);
}

#[test]
fn a_dump_is_read_in_every_type() {
    let source = "struct S { half h; int16_t s; bool b; uint low : 4; int high : 4; double d; uint64_t u; };";
    let dump = [
        &[0, 0x3e, 0xfe, 0xff][..],
        &[0, 1, 0, 0],
        &[0xf9, 0, 0, 0],
        &[0; 4],
        &0.1_f64.to_le_bytes(),
        &[0xff; 8],
    ];
    let text = decode(
        source,
        &dump.concat(),
        "--type S --as constant -enable-16bit-types",
    )
    .stdout;
    assert_has(
        &text,
        &[
            "h 1.5",
            "s -2",
            "b true",
            "low 9",
            "high -1",
            "d 0.1",
            "u 18446744073709551615",
        ],
    );
}

#[test]
fn json_has_a_version() {
    assert_eq!(json("float a;", "")["version"], 1);
}

#[test]
fn misuse_is_refused_with_nothing_on_stdout() {
    for flags in [
        "--map --emit c",
        "--check dx",
        "--compare dx,metal",
        "--check dx+vk,gl",
        "--emit ir",
        "-Fo x",
        "b.hlsl",
    ] {
        let output = run("float a;", flags);
        assert_eq!(
            (output.status, output.stdout.as_str()),
            (Some(2), ""),
            "{flags}"
        );
    }
    assert_eq!(
        Folder::with(&[("a.hlsl", "")])
            .run("check a.hlsl --map")
            .status,
        Some(2)
    );
    assert_has(&run("cbuffer C { flaot a; };", "").stderr, &["a.hlsl:1"]);
}

#[test]
fn a_struct_of_millions_of_members_is_refused() {
    let doubled: String = (0..22)
        .map(|level| format!("struct S{} {{ S{level} a, b; }};", level + 1))
        .collect();
    let output = run(
        &format!("struct S0 {{ float x; }}; {doubled} StructuredBuffer<S22> b;"),
        "",
    );
    assert_has(&output.stderr, &["more than the limit"]);
}

#[test]
fn an_offset_that_would_overflow_is_refused() {
    for source in [
        "struct S { [[vk::offset(4294967290)]] float4 a; float4 b; }; ConstantBuffer<S> s;",
        "struct S { [[vk::offset(1048576)]] float a; }; cbuffer C { S many[8192]; float b; };",
    ] {
        assert_has(
            &run(source, "-spirv").stderr,
            &["more than the limit", "a.hlsl:1"],
        );
    }
}

#[test]
fn a_shader_record_is_laid_out_like_push_constants() {
    let source =
        "struct R { float a[2]; float b; }; [[vk::shader_record_ext]] ConstantBuffer<R> r;";
    assert_eq!(offsets(source, "-spirv"), [0, 8]);
    assert_eq!(offsets(source, ""), [0, 20]);
}

#[test]
fn a_buffer_pointer_is_a_64_bit_address() {
    let source = "struct P { vk::BufferPointer<float> at; }; [[vk::push_constant]] P p;";
    assert_has(
        &report(source, "-spirv"),
        &["total: 8 bytes, of which 0 are padding"],
    );
    assert_has(&report(source, "-spirv --emit c"), &["uint64_t at;"]);
}
