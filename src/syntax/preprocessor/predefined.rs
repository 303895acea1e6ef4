//! The macros that exist before the first line: DXC's, and those of `-D`.

use std::fmt::Write;

use super::macros::Builtin;
use crate::target::{LanguageVersion, Options, ProfileKind, Stage, Stages, Target};

pub const BUILTINS: [(&str, Builtin); 8] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::HasFeature),
    ("__has_extension", Builtin::HasExtension),
];

/// The date and time are fixed, so that the output depends on nothing but the input.
const FIXED: &str = "\
#define __hlslc__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __DATE__ \"Jan  1 1970\"
#define __TIME__ \"00:00:00\"
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __FLT_RADIX__ 2
#define __has_builtin(x) 0
#define __has_attribute(x) 0
#define __has_cpp_attribute(x) 0

";

/// The predefined macros whose values come from the profile or the Vulkan environment.
pub fn profile_macros(target: Target) -> &'static [&'static str] {
    match target {
        Target::Spirv => &[
            "__SHADER_TARGET_STAGE",
            "__SHADER_TARGET_MINOR",
            "__SPIRV_MINOR_VERSION__",
        ],
        _ => &["__SHADER_TARGET_STAGE", "__SHADER_TARGET_MINOR"],
    }
}

/// The text of a file that defines them all.
pub fn definitions(options: &Options) -> String {
    let version = match options.version {
        LanguageVersion::V2016 => 2016,
        LanguageVersion::V2017 => 2017,
        LanguageVersion::V2018 => 2018,
        LanguageVersion::V2021 => 2021,
        LanguageVersion::V202x => 2029,
    };
    let stage = match options.profile.kind {
        ProfileKind::Shader(stage) if !Stages::RAYS.has(stage) => Some(stage),
        // A library, which is also the only home of the ray tracing stages.
        _ => None,
    };
    let spirv = options.target == Target::Spirv;
    let chosen = [
        ("__HLSL_VERSION", version, true),
        ("__HLSL_ENABLE_16_BIT", 1, options.native_16bit),
        ("__SHADER_TARGET_STAGE", Stage::number(stage).into(), true),
        ("__SHADER_TARGET_MAJOR", 6, true),
        (
            "__SHADER_TARGET_MINOR",
            options.profile.model.0.into(),
            true,
        ),
        ("__spirv__", 1, spirv),
        ("__SPIRV_MAJOR_VERSION__", 1, spirv),
        (
            "__SPIRV_MINOR_VERSION__",
            options.spirv.env.spirv_minor().into(),
            spirv,
        ),
    ];
    let mut text = String::from(FIXED);
    for (name, value, _) in chosen.iter().filter(|(_, _, defined)| *defined) {
        _ = writeln!(text, "#define {name} {value}");
    }
    for (name, value) in &options.defines {
        // The empty line is for a value that ends in a backslash.
        _ = writeln!(
            text,
            "#define {name} {}\n",
            value.lines().next().unwrap_or_default()
        );
    }
    text
}
