//! [`Options`] holds everything on the command line that changes the output. A field's comment
//! names the flag that sets it, and the defaults are DXC's.

use std::fmt::Display;
use std::path::PathBuf;

use super::{DebugOptions, Profile, ShaderModel, SpirvDebug, SpirvOptions, VirtualDir};
use crate::base::{Code, Diagnostic, Span};

/// The form of the compiled shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A signed container, for Direct3D 12.
    #[default]
    Dxil,
    /// A module for Vulkan.
    Spirv,
}

impl Target {
    /// The error for a use of `what`, a feature that only `self` has, in a compile for the other
    /// target.
    pub(crate) fn alone_has(self, what: impl Display, span: Span) -> Diagnostic {
        let message = match self {
            Target::Spirv => format!("{what} exists in SPIR-V, and not in DXIL"),
            Target::Dxil => format!("{what} exists in DXIL, and not in SPIR-V"),
        };
        Diagnostic::error(Code::OtherTarget, span, message)
            .help("`#ifdef __spirv__` tells the targets apart")
    }
}

/// The version of HLSL, which `-HV` names. Later versions compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

/// The order of a matrix's elements in memory. A matrix that is a value has no majorness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Majorness {
    Row,
    #[default]
    Column,
}

/// The letter in `register(t0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    /// A shader resource view, which is read-only.
    T,
    /// An unordered access view, which is writable.
    U,
    /// A constant buffer.
    B,
    /// A sampler.
    S,
}

impl RegisterClass {
    pub fn letter(self) -> char {
        match self {
            RegisterClass::T => 't',
            RegisterClass::U => 'u',
            RegisterClass::B => 'b',
            RegisterClass::S => 's',
        }
    }
}

/// The options that apply only to DXIL.
#[derive(Clone, Debug, Default, Hash)]
pub struct DxilOptions {
    /// `-all-resources-bound` promises the driver that every resource is bound.
    pub all_resources_bound: bool,
    /// `-res-may-alias` tells the driver that writable resources may overlap.
    pub views_may_alias: bool,
    /// `-flegacy-resource-reservation`: a resource that names its register keeps it even when it is
    /// unused.
    pub reserve_unused: bool,
    /// The N of `-force-rootsig-ver rootsig_1_N`.
    pub root_signature_minor: Option<u8>,
    /// `-Qstrip_rootsignature` leaves the root signature out of the container.
    pub strip_root_signature: bool,
    /// `-Qstrip_reflect` leaves the reflection part out of the container.
    pub strip_reflection: bool,
    /// `-validator-version`, as major and minor. 0.0 asks for a container that no validator is to
    /// see.
    pub validator_version: Option<(u32, u32)>,
}

/// What `-Gfa` and `-Gfp` ask of each `if` that has no attribute of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FlowControl {
    Flatten,
    Branch,
}

/// What happens to 32-bit floats that are too small to be normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DenormalMode {
    Preserve,
    FlushToZero,
}

impl DenormalMode {
    /// How `-denorm` and DXIL spell the mode.
    pub fn name(self) -> &'static str {
        match self {
            DenormalMode::Preserve => "preserve",
            DenormalMode::FlushToZero => "ftz",
        }
    }
}

/// One name in `-exports`.
#[derive(Clone, Debug, Hash)]
pub struct Export {
    pub name: String,
    /// The function to export. It is `name` too, unless the flag says `name=function`.
    pub function: String,
}

/// The options that apply only to the `lib` profiles.
#[derive(Clone, Debug, Default, Hash)]
pub struct LibraryOptions {
    /// `-exports`. When it is not empty, nothing else is exported.
    pub exports: Vec<Export>,
    /// `-export-shaders-only`.
    pub shaders_only: bool,
    /// `-default-linkage external`: a function that is not `static` is exported without being
    /// marked so.
    pub external_by_default: bool,
    /// `-link-version-from`: the contents of the `VERS` part of a library that DXC made.
    pub compiler_version: Option<Vec<u8>>,
}

bitflags::bitflags! {
    /// What is wanted beside the binary. Nothing else is made, because each costs time.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Extras: u8 {
        /// The reflection record, which `--reflect` writes as JSON.
        const REFLECTION = 1;
        const PDB = 1 << 1;
        /// DXIL's reflection part in a container of its own, which `-Fre` writes.
        const REFLECTION_CONTAINER = 1 << 2;
        const ROOT_SIGNATURE = 1 << 3;
        const HASH = 1 << 4;
        const ASSEMBLY = 1 << 5;
    }
}

/// The settings that the stages of a compile read.
#[derive(Clone, Debug, Hash)]
pub struct Options {
    /// `-spirv` chooses SPIR-V.
    pub target: Target,
    /// `-T`.
    pub profile: Profile,
    /// `-E`.
    pub entry: String,
    /// `-HV`.
    pub version: LanguageVersion,
    /// `-D`, as name and replacement.
    pub defines: Vec<(String, String)>,
    /// `-I`, in the order of the search.
    pub include_dirs: Vec<PathBuf>,
    /// `--virtual-dir`, in the order of the search.
    pub virtual_dirs: Vec<VirtualDir>,
    /// `-Zpr` or `-Zpc`.
    pub majorness: Majorness,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Gis`: every float operation is `precise`.
    pub ieee_strict: bool,
    /// This is false under `-Od` and `-O0`.
    pub optimise: bool,
    /// `-rootsig-define`: the macro that holds the root signature.
    pub root_signature_macro: Option<String>,
    /// `-Gec`: Direct3D 9's semantics are understood, and uniform globals may be assigned to.
    pub backward_compatible: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as in FXC.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// `-Gfa` or `-Gfp`.
    pub flow_control: Option<FlowControl>,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. Without either, they are on
    /// from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// `-auto-binding-space`: the space of a resource that names neither a register nor a space.
    pub default_space: Option<u32>,
    /// `-denorm`. `None` is `any`, which leaves the choice to the driver.
    pub denormals: Option<DenormalMode>,
    /// `-pack-optimized`: signatures are packed as tightly as they can be, whatever their order.
    pub pack_optimised: bool,
    /// Whether the front end logs what each name refers to, for an editor. No flag sets this.
    pub logs_names: bool,
    pub library: LibraryOptions,
    pub debug: DebugOptions,
    pub extras: Extras,

    pub dxil: DxilOptions,
    pub spirv: SpirvOptions,
}

impl Options {
    /// Whether the module records who reads and writes each field of a ray payload.
    pub(crate) fn has_payload_qualifiers(&self) -> bool {
        let is_default = self.profile.model >= ShaderModel(7);
        self.target == Target::Dxil && self.payload_qualifiers.unwrap_or(is_default)
    }

    /// DXC's defaults.
    pub fn new(target: Target, profile: Profile) -> Options {
        Options {
            target,
            profile,
            entry: "main".into(),
            version: LanguageVersion::default(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            virtual_dirs: Vec::new(),
            majorness: Majorness::default(),
            native_16bit: false,
            ieee_strict: false,
            optimise: true,
            root_signature_macro: None,
            backward_compatible: false,
            legacy_macro_expansion: false,
            ignore_line_directives: false,
            flow_control: None,
            payload_qualifiers: None,
            default_space: None,
            denormals: None,
            pack_optimised: false,
            logs_names: false,
            library: LibraryOptions::default(),
            debug: DebugOptions::default(),
            extras: Extras::empty(),

            dxil: DxilOptions::default(),
            spirv: SpirvOptions::default(),
        }
    }

    /// Whether debug information describes variables, and not only lines. SPIR-V has them only in
    /// `NonSemantic.Shader.DebugInfo.100`.
    pub fn debug_info_has_variables(&self) -> bool {
        self.target == Target::Dxil || self.debug.spirv.contains(SpirvDebug::VULKAN)
    }

    /// What the binary calls an entry point. `-fspv-entrypoint-name` does not apply to a library.
    pub fn entry_name<'a>(&'a self, declared: &'a str) -> &'a str {
        let is_renamed = self.target == Target::Spirv && self.profile.stage().is_some();
        match &self.spirv.entry_name {
            Some(name) if is_renamed => name,
            _ => declared,
        }
    }
}
