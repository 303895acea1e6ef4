//! One mistake gives one error, and does not hide the other mistakes of its file.

use serde_json::Value as Json;

use crate::support::Folder;

/// Checks `source` under `flags`, and returns each diagnostic as JSON.
fn diagnostics(source: &str, flags: &str) -> Vec<Json> {
    let folder = Folder::with(&[("a.hlsl", source)]);
    let output = folder.run(&format!("check a.hlsl -fdiagnostics-format=json {flags}"));
    let lines = output.stderr.lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Returns the line and the code of each diagnostic, as in `3:E0300`.
fn lines_and_codes(source: &str, flags: &str) -> Vec<String> {
    let describe = |found: &Json| {
        let line = &found["primary"]["span"]["line"];
        format!("{line}:{}", found["code"].as_str().unwrap())
    };
    diagnostics(source, flags).iter().map(describe).collect()
}

/// Returns the only diagnostic as one line of JSON.
#[track_caller]
fn only_diagnostic(source: &str, flags: &str) -> String {
    let found = diagnostics(source, flags);
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0].to_string()
}

#[test]
fn a_missing_include_hides_only_the_errors_that_the_header_could_cure() {
    let source = r#"static float early = unknown;
        #include "gone.hlsli"
        #include "also_gone.hlsli"
        #ifndef CONFIGURED
        #error configure this
        #endif
        DECLARE_BUFFER(camera, Camera, 0);
        float4 shade(Light light) { UNROLL for (;;) {} return fog(light.color * camera.x); }
        float swizzle(float2 v) { return v.z; }
        float syntax(float v) { return sin(v; }"#;
    let expected = ["1:E0300", "2:E0110", "3:E0110", "9:E0405", "10:E0202"];
    assert_eq!(lines_and_codes(source, ""), expected);
}

#[test]
fn a_missing_include_is_not_preprocessed_away() {
    let folder = Folder::with(&[("a.hlsl", "#include \"gone.h\"\nint a;")]);
    folder.fails("a.hlsl -P -Fi out", 1, &["gone.h"]);
    assert_eq!(folder.names(), ["a.hlsl"]);
}

#[test]
fn a_broken_declaration_hides_only_the_errors_about_its_names() {
    for broken in [
        "struct Light { float3 color float range; };",
        "struct Light { float3 color; float range = = 2 3; };",
        "struct Light ( { float3 color; float range; };",
    ] {
        let source = format!(
            "{broken}
            float3 shade(Light light) {{ return light.color * light.range; }}
            float swizzle(float2 v) {{ return v.z; }}
            float typo(float depth) {{ return dpeth; }}"
        );
        let found = lines_and_codes(&source, "");
        assert!(found[0].starts_with("1:E02"), "{broken}: {found:?}");
        assert_eq!(found[1..], ["3:E0405", "4:E0300"], "{broken}");
    }
}

#[test]
fn the_wrong_stage_is_one_error_that_names_the_likely_one() {
    let vertex = "float4 main(uint id : SV_VertexID) : SV_Position { return id; }";
    let pixel = "float4 main(float2 uv : UV) : SV_Target { return ddx(uv.x); }";
    let compute = "[numthreads(1, 1, 1)] void main() { RayQuery<0> query; }";
    let ray = "[shader(\"raygeneration\")] void main() {}";
    for (source, given, likely) in [
        (vertex, "ps_6_0", "vs_6_0"),
        (pixel, "cs_6_2", "ps_6_2"),
        (compute, "ps_6_0", "cs_6_5"),
        (ray, "cs_6_0", "lib_6_3"),
    ] {
        let error = only_diagnostic(source, &format!("-T {given}"));
        assert!(error.contains(&format!("pass `-T {likely}`")), "{error}");
    }

    // A misspelt semantic is no sign of another stage.
    let error = only_diagnostic("float4 main() : SV_Targte { return 0; }", "-T ps_6_0");
    assert!(!error.contains("vs_6_0"), "{error}");
}

#[test]
fn a_profile_that_is_too_old_is_reported_once_with_the_model_that_serves_all() {
    let source = "[numthreads(1, 1, 1)] void main() {
        RayQuery<0> query;
        RWBuffer<int> first = ResourceDescriptorHeap[0];
        RWBuffer<int> second = ResourceDescriptorHeap[1];
        first[0] = second[dot4add_u8packed(1, 2, 3)];
    }";
    assert_eq!(lines_and_codes(source, "-T cs_6_0"), ["3:E0506"]);
    assert!(only_diagnostic(source, "-T cs_6_0").contains("pass `-T cs_6_6`"));
}

#[test]
fn a_value_that_is_out_of_range_is_shown() {
    for (declaration, shown) in [
        ("[numthreads(N, N, 1)]", "48 x 48 x 1 = 2304"),
        ("[WaveSize(N)] [numthreads(1, 1, 1)]", "not 48"),
        ("void f(InputPatch<float4, N> patch);", "48"),
        ("static matrix<float, N, 2> m;", "not 48"),
    ] {
        let source = format!("static const int N = 6 * 8; {declaration} void main() {{}}");
        let error = &diagnostics(&source, "-T cs_6_6")[0]["message"];
        assert!(error.to_string().contains(shown), "{error}");
    }
}

#[test]
fn an_out_parameter_that_is_read_before_it_is_set_gets_a_warning() {
    let function = |body: &str| {
        format!("void set(inout float2 v) {{ v = 0; }} void f(out float2 o, int n) {{ {body} }}")
    };
    for body in [
        "o += n;",
        "o = o * 2;",
        "if (o.x > 0) n++; o = n;",
        "float copy = length(o); o = copy;",
        "for (int i = 0; i < n; i++) o.x += i;",
        "while (n--) o = o + 1;",
    ] {
        // `-WX` makes errors only of the warnings that DXC has.
        let warning = only_diagnostic(&function(body), "-WX");
        assert!(
            warning.contains("`o` is read before it is set"),
            "{warning}"
        );
        assert!(warning.contains(r#""severity":"warning""#), "{warning}");
    }
    for body in [
        "o = 0; o += n;",
        "o.x = 1; o.y = o.x;",
        "sincos(n, o.x, o.y); o *= 2;",
        "set(o); o *= 2;",
        "if (n) o = 1; else o = 2; o *= 2;",
        "for (int i = 0; i < n; i++) { if (i > 0) o += 1; else o = 0; }",
        "(void)o; o = sizeof(o);",
    ] {
        assert_eq!(lines_and_codes(&function(body), ""), [""; 0], "{body}");
    }
}
