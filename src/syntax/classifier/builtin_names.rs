//! Which of HLSL's built-in names are types and which are templates.
//!
//! The classifier needs this to recognize a cast such as `(float)-x`, and the angle brackets of
//! `Texture2D<float4>`. It needs nothing more: the checker has its own tables of what the types
//! are.

use super::name_table::NameMeaning;

/// The prefixes that make a variant of a built-in type, as `RW` does in `RWTexture2D`. Any prefix
/// is accepted before any name, and the checker rejects the combinations that do not exist.
const VARIANT_PREFIXES: [&str; 4] = ["RW", "RasterizerOrdered", "Feedback", "Sampled"];

/// Returns what `name` means before the shader has declared anything.
pub fn meaning_of(name: &str) -> NameMeaning {
    let without_prefix = VARIANT_PREFIXES
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);

    if is_type_template(without_prefix) {
        NameMeaning::TYPE | NameMeaning::TEMPLATE
    } else if is_function_template(without_prefix) {
        NameMeaning::TEMPLATE
    } else if is_other_type(without_prefix) || is_numeric_type(name) {
        NameMeaning::TYPE
    } else {
        NameMeaning::empty()
    }
}

/// Whether `name` is a scalar, a vector or a matrix, such as `float`, `float3` or `float3x3`.
pub fn is_numeric_type(name: &str) -> bool {
    match name.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] => is_scalar_type(scalar),
        [scalar @ .., b'1'..=b'4'] => is_scalar_type(scalar),
        scalar => is_scalar_type(scalar),
    }
}

/// Whether `name` is a built-in method that takes template arguments.
pub fn is_template_method(name: &str) -> bool {
    matches!(name, "Load" | "Store" | "GetAttributes")
}

#[rustfmt::skip]
fn is_scalar_type(name: &[u8]) -> bool {
    matches!(
        name,
        b"bool" | b"int" | b"uint" | b"dword" | b"half" | b"float" | b"double"
        | b"min10float" | b"min16float" | b"min12int" | b"min16int" | b"min16uint"
        | b"int16_t" | b"int32_t" | b"int64_t" | b"uint16_t" | b"uint32_t" | b"uint64_t"
        | b"float16_t" | b"float32_t" | b"float64_t" | b"int8_t4_packed" | b"uint8_t4_packed"
    )
}

/// Whether `name` is a built-in type that takes template arguments.
#[rustfmt::skip]
fn is_type_template(name: &str) -> bool {
    matches!(
        name,
        "vector" | "matrix" | "RayQuery"
        // Buffers.
        | "Buffer" | "ConstantBuffer" | "TextureBuffer"
        | "StructuredBuffer" | "AppendStructuredBuffer" | "ConsumeStructuredBuffer"
        // Textures.
        | "Texture1D" | "Texture2D" | "Texture2DMS" | "Texture3D" | "TextureCube" | "TextureCUBE"
        | "Texture1DArray" | "Texture2DArray" | "Texture2DMSArray"
        | "TextureCubeArray" | "TextureCUBEArray"
        // Tessellation and geometry shaders.
        | "InputPatch" | "OutputPatch" | "PointStream" | "LineStream" | "TriangleStream"
        // Work graphs.
        | "DispatchNodeInputRecord" | "GroupNodeInputRecords" | "ThreadNodeInputRecord"
        | "NodeOutput" | "NodeOutputArray" | "ThreadNodeOutputRecords" | "GroupNodeOutputRecords"
        // Vulkan and inline SPIR-V.
        | "SubpassInput" | "SubpassInputMS" | "BufferPointer" | "SpirvType" | "SpirvOpaqueType"
        | "integral_constant" | "Literal" | "ext_type" | "ext_result_id"
    )
}

/// Whether `name` is a built-in function that takes template arguments. All are in `vk::`.
fn is_function_template(name: &str) -> bool {
    matches!(
        name,
        "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast"
    )
}

/// Whether `name` is a built-in type that is neither numeric nor a template.
#[rustfmt::skip]
fn is_other_type(name: &str) -> bool {
    matches!(
        name,
        "void" | "ByteAddressBuffer" | "SamplerState" | "SamplerComparisonState"
        // Ray tracing.
        | "RayDesc" | "RaytracingAccelerationStructure" | "BuiltInTriangleIntersectionAttributes"
        | "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" | "HitObject"
        // Work graphs.
        | "EmptyNodeInput" | "EmptyNodeOutput" | "EmptyNodeOutputArray"
        // Barriers.
        | "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG"
    )
}
