//! A call that fits nothing names the parameters that are missing or wrong.

use crate::support::refusal;

#[test]
fn a_failed_call_names_its_parameters() {
    let declarations = "Texture2D image; SamplerState wrap; RWByteAddressBuffer bytes;
                        float shade(float3 normal, float roughness, float gain = 1);";
    #[rustfmt::skip]
    let cases = [
        ("image.SampleLevel(wrap, uv)", "`level` is missing"),
        ("image.SampleLevel(wrap, uv)", "SampleLevel(SamplerState sampler, float2 location, float level, [int2 offset], [out uint status])"),
        ("image.SampleGrad(wrap, uv)", "`ddx` and `ddy` are missing"),
        ("image.Sample(uv, uv)", "does not convert to `SamplerState` for `sampler`"),
        ("bytes.InterlockedCompareStore(0)", "`compare` and `value` are missing"),
        ("lerp(uv, uv)", "`T lerp(T x, T y, T s)` does not fit: `s` is missing"),
        ("DispatchMesh(1)", "`groupsY`, `groupsZ` and `payload` are missing"),
        ("shade(uv.xyx)", "`roughness` is missing"),
        ("shade(image, 1)", "does not convert to `float3` for `normal`"),
        ("sqrt(1, 2)", "does not fit: it takes 1 argument, not 2"),
    ];
    for (call, expected) in cases {
        let source = format!("{declarations} void main(float2 uv : UV) {{ {call}; }}");
        let report = refusal(&source, "-T ps_6_0");
        assert!(report.contains(expected), "{call}: {report}");
    }
}
