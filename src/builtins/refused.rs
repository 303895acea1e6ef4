//! Names that mean something to DXC or to GLSL, and nothing here. Using one gets an error that says which it is.

/// Each feature that hlslc lacks, with the built-in names that belong to it.
pub const FEATURES: &[(&str, &str)] = &[
    ("`abort`", "abort"),
    (
        "shader model 6.9",
        "RAY_FLAG_FORCE_OMM_2_STATE RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS",
    ),
    (
        "FXC's effects",
        "BlendState DepthStencilState RasterizerState RenderTargetView DepthStencilView VertexShader PixelShader ComputeShader",
    ),
    (
        "work graphs",
        "DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords \
         ThreadNodeInputRecord RWThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray EmptyNodeOutput \
         EmptyNodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords GetRemainingRecursionLevels",
    ),
    (
        "Direct3D 9 textures",
        "sampler1D sampler2D sampler3D samplerCUBE tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad \
         tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod \
         texCUBEproj",
    ),
];

pub fn feature_of(name: &str) -> Option<&'static str> {
    FEATURES
        .iter()
        .find(|(_, names)| names.split(' ').any(|known| known == name))
        .map(|row| row.0)
}

/// GLSL's names, with HLSL's for the same thing.
const GLSL_NAMES: &[(&str, &str)] = &[
    ("mix", "lerp"),
    ("fract", "frac"),
    ("inversesqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
    ("mod", "fmod"),
    ("roundEven", "round"),
    ("bitCount", "countbits"),
    ("findLSB", "firstbitlow"),
    ("findMSB", "firstbithigh"),
    ("floatBitsToInt", "asint"),
    ("floatBitsToUint", "asuint"),
    ("intBitsToFloat", "asfloat"),
    ("uintBitsToFloat", "asfloat"),
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("atomicAdd", "InterlockedAdd"),
    ("texture", "tex.Sample(sampler, uv)"),
    ("textureLod", "tex.SampleLevel(sampler, uv, level)"),
    ("texelFetch", "tex.Load(int3(xy, level))"),
    ("imageLoad", "image[xy]"),
    ("imageStore", "image[xy] = value"),
];

/// What HLSL writes for a name from GLSL.
pub fn from_glsl(name: &str) -> Option<String> {
    let stems = [
        ("vec", "float"),
        ("ivec", "int"),
        ("uvec", "uint"),
        ("bvec", "bool"),
        ("dvec", "double"),
        ("mat", "float"),
    ];
    let numeric = stems.iter().find_map(|&(glsl, hlsl)| {
        let size = name
            .strip_prefix(glsl)
            .filter(|size| matches!(*size, "2" | "3" | "4"))?;
        Some(if glsl == "mat" {
            format!("{hlsl}{size}x{size}")
        } else {
            format!("{hlsl}{size}")
        })
    });
    numeric.or_else(|| {
        GLSL_NAMES
            .iter()
            .find(|row| row.0 == name)
            .map(|row| row.1.into())
    })
}
