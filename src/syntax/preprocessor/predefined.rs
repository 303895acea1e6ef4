//! The macros that exist before the first line of a shader: DXC's, and those of `-D`.
//!
//! The few whose replacement is computed, such as `__LINE__`, are put straight into the macro
//! table. All the others are written out as `#define` lines, which the preprocessor reads like any
//! other file.

use std::fmt::Write;
use std::sync::Arc;

use super::macros::{BuiltinMacro, MacroTable};
use crate::base::{SourceFile, Symbols};
use crate::target::{LanguageVersion, Options, ProfileKind, Stage, Stages, Target};

const BUILTIN_MACROS: [(&str, BuiltinMacro); 8] = [
    ("__LINE__", BuiltinMacro::Line),
    ("__FILE__", BuiltinMacro::File),
    ("__COUNTER__", BuiltinMacro::Counter),
    ("__INCLUDE_LEVEL__", BuiltinMacro::IncludeLevel),
    ("_Pragma", BuiltinMacro::Pragma),
    ("__has_include", BuiltinMacro::HasInclude),
    ("__has_feature", BuiltinMacro::HasFeature),
    ("__has_extension", BuiltinMacro::HasExtension),
];

// The macros whose values come from the profile or the Vulkan environment.
const TARGET_STAGE: &str = "__SHADER_TARGET_STAGE";
const TARGET_MINOR: &str = "__SHADER_TARGET_MINOR";
const SPIRV_MINOR_VERSION: &str = "__SPIRV_MINOR_VERSION__";

/// The definitions that no option changes. The date and the time are fixed too, so that the output
/// depends on nothing but the input.
const FIXED_DEFINITIONS: &str = "\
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
#define __has_declspec_attribute(x) 0
#define __has_warning(x) 0
";

/// All that the predefined macros depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MacroSettings {
    version: u32,
    native_16bit: bool,
    stage: u8,
    minor_model: u8,
    /// SPIR-V's minor version, if that is the target.
    spirv_minor: Option<u8>,
    expands_pasted_arguments: bool,
}

/// The file of predefined macros, and the table as it is once that file has been read.
pub struct PredefinedMacros {
    pub source: Arc<SourceFile>,
    pub macros: MacroTable,
}

impl MacroSettings {
    pub fn of(options: &Options) -> MacroSettings {
        let mut spirv_minor = None;
        if options.target == Target::Spirv {
            spirv_minor = Some(options.spirv.env.spirv_minor());
        }
        MacroSettings {
            version: version_number(options.version),
            native_16bit: options.native_16bit,
            stage: stage_number(options.profile.kind),
            minor_model: options.profile.model.0,
            spirv_minor,
            expands_pasted_arguments: options.legacy_macro_expansion,
        }
    }

    /// Returns a table with the built-in macros. It knows which of the [`Self::definitions`] that
    /// it is about to read depend on the profile.
    pub fn initial_table(self, symbols: &mut Symbols) -> MacroTable {
        let mut macros = MacroTable::new(self.expands_pasted_arguments);
        for (name, builtin) in BUILTIN_MACROS {
            macros.define_builtin(symbols.intern(name), builtin);
        }

        macros.await_profile_macro(symbols.intern(TARGET_STAGE));
        macros.await_profile_macro(symbols.intern(TARGET_MINOR));
        if self.spirv_minor.is_some() {
            macros.await_profile_macro(symbols.intern(SPIRV_MINOR_VERSION));
        }
        macros
    }

    /// Returns a file that defines all the other predefined macros.
    pub fn definitions(self) -> SourceFile {
        let mut text = String::from(FIXED_DEFINITIONS);
        let mut define = |name: &str, value: u32| {
            _ = writeln!(text, "#define {name} {value}");
        };

        define("__HLSL_VERSION", self.version);
        if self.native_16bit {
            define("__HLSL_ENABLE_16_BIT", 1);
        }
        define(TARGET_STAGE, self.stage.into());
        define("__SHADER_TARGET_MAJOR", 6);
        define(TARGET_MINOR, self.minor_model.into());
        if let Some(minor) = self.spirv_minor {
            define("__spirv__", 1);
            define("__SPIRV_MAJOR_VERSION__", 1);
            define(SPIRV_MINOR_VERSION, minor.into());
        }
        SourceFile::new(SourceFile::PREDEFINED_MACROS.into(), &text)
    }
}

/// Returns a file that defines the macros of `-D`.
pub fn command_line_definitions(options: &Options) -> SourceFile {
    let mut text = String::new();
    for (name, value) in &options.defines {
        // A `#define` holds only one line of the value. If that ends in a backslash, the empty line
        // after it keeps it from swallowing the next definition.
        let value = value.lines().next().unwrap_or_default();
        text.extend(["#define ", name, " ", value, "\n\n"]);
    }
    SourceFile::new(SourceFile::COMMAND_LINE.into(), &text)
}

/// Returns the value of `__HLSL_VERSION`.
fn version_number(version: LanguageVersion) -> u32 {
    match version {
        LanguageVersion::V2016 => 2016,
        LanguageVersion::V2017 => 2017,
        LanguageVersion::V2018 => 2018,
        LanguageVersion::V2021 => 2021,
        // This is DXC's number for the version that has no year yet.
        LanguageVersion::V202x => 2029,
    }
}

/// Returns the value of `__SHADER_TARGET_STAGE`, which is one of the `__SHADER_STAGE_…` numbers.
fn stage_number(profile: ProfileKind) -> u8 {
    match profile {
        ProfileKind::Shader(stage) if !Stages::RAYS.has(stage) => Stage::number(Some(stage)),
        // Anything else counts as a library, which is also the only home of the ray tracing stages.
        _ => Stage::number(None),
    }
}
