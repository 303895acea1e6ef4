//! Names that mean something to DXC, in C++ or in GLSL, and nothing here. The error for using one
//! names the missing feature, or says what HLSL writes in its place.

use crate::base::{Diagnostic, Span};
use crate::types::Scalar;

/// The shader model that only DXC's previews compile.
const PREVIEW: &str = "shader model 6.10";

/// Each feature that hlslc lacks, and the built-in names that belong to it, parted by spaces.
pub const FEATURES: &[(&str, &str)] = &[
    ("`abort`", "abort"),
    ("`source_mark`", "source_mark"),
    (
        PREVIEW,
        "DebugBreak IsDebuggerPresent GetGroupWaveIndex GetGroupWaveCount ClusterID \
         CandidateClusterID CommittedClusterID GetClusterID CLUSTER_ID_INVALID \
         TriangleObjectPositions CandidateTriangleObjectPositions \
         CommittedTriangleObjectPositions BuiltInTrianglePositions linalg __builtin_LinAlgMatrix",
    ),
    ("FXC's effects", "CompileShader ConstructGSWithSO"),
    (
        "Direct3D 9 textures",
        "sampler1D sampler2D sampler3D samplerCUBE tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj \
         tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj \
         texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj",
    ),
];

/// One overload of an intrinsic among the [`FEATURES`], which code that no entry point reaches may
/// still call.
#[derive(Debug)]
pub struct RefusedFunction {
    pub name: &'static str,
    /// The length of each `float` vector that follows a sampler. If there are none, the function
    /// takes no sampler either.
    pub coordinates: &'static [u16],
    /// The element type and the length of the result, unless it is `void`.
    pub result: Option<(Scalar, u16)>,
}

const fn plain(name: &'static str, result: Option<(Scalar, u16)>) -> RefusedFunction {
    RefusedFunction {
        name,
        coordinates: &[],
        result,
    }
}

const fn texture(name: &'static str, coordinates: &'static [u16]) -> RefusedFunction {
    RefusedFunction {
        name,
        coordinates,
        result: Some((Scalar::F32, 4)),
    }
}

pub const FUNCTIONS: &[RefusedFunction] = &[
    plain("abort", None),
    plain("source_mark", None),
    plain("DebugBreak", None),
    plain("GetGroupWaveIndex", Some((Scalar::U32, 1))),
    plain("GetGroupWaveCount", Some((Scalar::U32, 1))),
    plain("ClusterID", Some((Scalar::U32, 1))),
    texture("tex1D", &[1]),
    texture("tex1D", &[1, 1, 1]),
    texture("tex1Dbias", &[4]),
    texture("tex1Dgrad", &[1, 1, 1]),
    texture("tex1Dlod", &[4]),
    texture("tex1Dproj", &[4]),
    texture("tex2D", &[2]),
    texture("tex2D", &[2, 2, 2]),
    texture("tex2Dbias", &[4]),
    texture("tex2Dgrad", &[2, 2, 2]),
    texture("tex2Dlod", &[4]),
    texture("tex2Dproj", &[4]),
    texture("tex3D", &[3]),
    texture("tex3D", &[3, 3, 3]),
    texture("tex3Dbias", &[4]),
    texture("tex3Dgrad", &[3, 3, 3]),
    texture("tex3Dlod", &[4]),
    texture("tex3Dproj", &[4]),
    texture("texCUBE", &[3]),
    texture("texCUBE", &[3, 3, 3]),
    texture("texCUBEbias", &[4]),
    texture("texCUBEgrad", &[3, 3, 3]),
    texture("texCUBElod", &[4]),
    texture("texCUBEproj", &[4]),
];

/// The error for a use of `name`, if it belongs to a missing feature.
pub fn error_for(name: &str, span: Span) -> Option<Diagnostic> {
    let feature = feature_of(name)?;
    let error = Diagnostic::unsupported(span, feature);
    // Some features are one function, and are named after it.
    if feature.trim_matches('`') == name {
        return Some(error);
    }
    Some(error.label(format!("`{name}` belongs to {feature}")))
}

/// The missing feature that `name` belongs to, if any.
pub fn feature_of(name: &str) -> Option<&'static str> {
    if name.starts_with("__builtin_LinAlg") {
        return Some(PREVIEW);
    }
    // `texture` is more likely to be GLSL's function.
    if is_effect_type(name) && from_glsl(name).is_none() {
        return Some("FXC's effects");
    }
    for (feature, names) in FEATURES {
        if names.split(' ').any(|known| known == name) {
            return Some(feature);
        }
    }
    None
}

/// Whether `name` is one of the types of FXC's effects that DXC knows.
#[rustfmt::skip]
pub fn is_effect_type(name: &str) -> bool {
    matches!(
        name,
        "BlendState" | "DepthStencilState" | "RasterizerState" | "DepthStencilView"
            | "RenderTargetView" | "texture" | "Texture" | "VertexShader" | "vertexshader"
            | "PixelShader" | "pixelshader" | "ComputeShader" | "DomainShader" | "GeometryShader"
            | "HullShader" | "vertexfragment" | "pixelfragment"
    )
}

/// What to write in place of a word of C++ that HLSL lacks, and that the parser takes for a name.
pub fn advice_for_cpp_name(name: &str) -> Option<&'static str> {
    let advice = match name {
        "static_cast" | "const_cast" | "dynamic_cast" => "write `(T)value`",
        "reinterpret_cast" => "reinterpret bits with `asuint` and `asfloat`",
        "decltype" | "typeof" | "__typeof" | "__typeof__" => "write `__decltype`",
        "static_assert" => "write `_Static_assert`",
        "nullptr" | "typeid" => "a shader has no pointers and no run-time types",
        "alignof" | "_Alignof" | "__alignof" | "__alignof__" | "__underlying_type" => TRAIT_ADVICE,
        _ if name.starts_with("__is_") => TRAIT_ADVICE,
        _ => return None,
    };
    Some(advice)
}

const TRAIT_ADVICE: &str = "write a struct template, and specialize it for each type";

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

/// What HLSL writes for a name from GLSL, such as `lerp` for `mix` or `float3` for `vec3`.
pub fn from_glsl(name: &str) -> Option<String> {
    if let Some((_, hlsl)) = GLSL_NAMES.iter().find(|(glsl, _)| *glsl == name) {
        return Some(hlsl.to_string());
    }
    let stem = name.strip_suffix(['2', '3', '4'])?;
    let size = &name[stem.len()..];
    let element = match stem {
        "mat" => return Some(format!("float{size}x{size}")),
        "vec" => "float",
        "ivec" => "int",
        "uvec" => "uint",
        "bvec" => "bool",
        "dvec" => "double",
        _ => return None,
    };
    Some(format!("{element}{size}"))
}
