//! Everything on the command line that changes the output. The defaults are DXC's.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::Profile;
use crate::base::{Code, Diagnostic, Span};

/// The form of the compiled shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A signed container, for Direct3D 12.
    #[default]
    Dxil,
    /// A module for Vulkan.
    Spirv,
}

impl Target {
    /// The error for a use of `what`, which only this target has, on the other.
    pub(crate) fn alone_has(self, what: impl Display, span: Span) -> Diagnostic {
        let (has, lacks) = if self == Target::Spirv {
            ("SPIR-V", "DXIL")
        } else {
            ("DXIL", "SPIR-V")
        };
        Diagnostic::error(
            Code::OtherTarget,
            span,
            format!("{what} exists in {has}, and not in {lacks}"),
        )
        .help("`#ifdef __spirv__` tells the targets apart")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

/// The order of a matrix's elements in memory. Values have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Majorness {
    Row,
    #[default]
    Column,
}

/// The letter in `register(t0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    T,
    U,
    B,
    S,
}

impl RegisterClass {
    pub fn letter(self) -> char {
        b"tubs"[self as usize].into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetEnv {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Universal1_5,
    Vulkan1_3,
}

impl TargetEnv {
    /// The N of SPIR-V 1.N.
    pub fn spirv_minor(self) -> u8 {
        match self {
            TargetEnv::Vulkan1_0 => 0,
            TargetEnv::Vulkan1_1 => 3,
            TargetEnv::Vulkan1_1Spirv1_4 => 4,
            TargetEnv::Vulkan1_2 | TargetEnv::Universal1_5 => 5,
            TargetEnv::Vulkan1_3 => 6,
        }
    }
}

/// How SPIR-V buffers are packed: the `-fvk-use-*-layout` flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VulkanLayout {
    #[default]
    Relaxed,
    Direct3D,
    OpenGl,
    Scalar,
}

/// One `-fvk-{b,t,u,s}-shift`.
#[derive(Clone, Copy, Debug)]
pub struct BindingShift {
    pub class: RegisterClass,
    pub amount: u32,
    /// `None` is `all`.
    pub space: Option<u32>,
}

/// Where a Vulkan descriptor lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
}

/// One `-fvk-bind-register`.
#[derive(Clone, Copy, Debug)]
pub struct BoundRegister {
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
    pub descriptor: Descriptor,
}

#[derive(Clone, Debug, Default)]
pub struct SpirvOptions {
    pub env: TargetEnv,
    pub layout: VulkanLayout,
    /// `-fspv-extension`: the only extensions that may be used. When it is empty, any may.
    pub extensions: Vec<String>,
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`: resources without a register are shifted too.
    pub shift_unregistered: bool,
    /// When it is not empty, it places every resource.
    pub bound_registers: Vec<BoundRegister>,
    /// `-fvk-bind-globals`.
    pub globals: Option<Descriptor>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<Descriptor>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<Descriptor>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<Descriptor>,
    /// `-fspv-flatten-resource-arrays`: each element is a variable with a binding of its own.
    pub flatten_resource_arrays: bool,
    /// `-fspv-preserve-bindings`: unused resources are declared.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`: unused inputs are declared.
    pub preserve_interface: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical_locations: bool,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub reciprocal_position_w: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub subtract_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub subtract_base_instance: bool,
    /// `-fspv-use-unknown-image-format`.
    pub unknown_image_format: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: a matrix in a byte-address buffer is row-major, whatever its type says.
    pub raw_matrices_by_row: bool,
    /// `-fspv-reflect`: semantics, counters and HLSL's type names are decorated.
    pub reflect: bool,
    /// `-fspv-entrypoint-name`.
    pub entry_name: Option<String>,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-max-id`: a module that needs a greater bound is an error.
    pub max_id: Option<u32>,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not look after NaNs.
    pub finite_math: bool,
}

impl SpirvOptions {
    pub const DEMOTE_EXTENSION: &str = "SPV_EXT_demote_to_helper_invocation";

    /// Whether `discard` can leave a helper lane behind. If not, SPIR-V can only end the lane.
    pub fn demotes(&self) -> bool {
        self.env.spirv_minor() >= 6
            || self
                .extensions
                .iter()
                .any(|listed| listed == Self::DEMOTE_EXTENSION)
    }
}

#[derive(Clone, Debug, Default)]
pub struct DxilOptions {
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-res-may-alias`.
    pub views_may_alias: bool,
    /// `-flegacy-resource-reservation`: a resource that names its register keeps it even when it is unused.
    pub reserve_unused: bool,
    /// The N of `-force-rootsig-ver rootsig_1_N`.
    pub root_signature_minor: Option<u8>,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-Qstrip_reflect`.
    pub strip_names: bool,
    /// `-validator-version`, as major and minor. 0.0 asks for a container that no validator is to see.
    pub validator_version: Option<(u32, u32)>,
}

/// What `-Gfa` and `-Gfp` ask of each `if` that has no attribute of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowControl {
    Flatten,
    Branch,
}

/// One name in `-exports`.
#[derive(Clone, Debug)]
pub struct Export {
    pub name: String,
    /// The same as `name`, unless it was given as `name=function`.
    pub function: String,
}

#[derive(Clone, Debug, Default)]
pub struct LibraryOptions {
    /// `-exports`. When it is not empty, nothing else is exported.
    pub exports: Vec<Export>,
    /// `-export-shaders-only`.
    pub shaders_only: bool,
    /// `-default-linkage external`: a function that is not `static` is exported without being marked so.
    pub external_by_default: bool,
    /// `-link-version-from`: the contents of the `VERS` part of a library that DXC made.
    pub compiler_version: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugLevel {
    #[default]
    None,
    /// `-Zs`: a PDB with only the sources and the flags.
    Sources,
    /// `-Zi`, or any `-fspv-debug`.
    Full,
}

bitflags::bitflags! {
    /// What `-fspv-debug` has named, with all that each name implies. `-Zi` alone gives the first four.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SpirvDebug: u8 {
        const FILE = 1;
        const SOURCE = 1 << 1;
        const LINE = 1 << 2;
        const TOOL = 1 << 3;
        /// `NonSemantic.Shader.DebugInfo.100`.
        const VULKAN = 1 << 4;
    }
}

#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    pub level: DebugLevel,
    pub spirv: SpirvDebug,
    /// The container holds the debug module: `-Qembed_debug`, or `-Zi` with neither `-Fd` nor `-Qstrip_debug`.
    pub embed: bool,
    /// `-Qsource_in_debug_module`.
    pub source_in_module: bool,
    /// `-Zss`: the shader's hash covers its sources too.
    pub hash_sources: bool,
    /// The file that `-Fd` names. Without one, the PDB is named by the shader's hash.
    pub pdb_name: Option<String>,
    /// The flags that change the code, as DXC spells them, for a debugger to compile with again.
    pub arguments: Vec<String>,
    /// `-fdebug-prefix-map`, as a folder and what to call it.
    pub prefixes: Vec<(PathBuf, String)>,
}

impl DebugOptions {
    /// The name under which a path is recorded. The longest of the `prefixes` wins.
    pub fn recorded_name(&self, path: &str) -> String {
        let rests = self
            .prefixes
            .iter()
            .filter_map(|(old, new)| Some((new, Path::new(path).strip_prefix(old).ok()?)));
        match rests.min_by_key(|(_, rest)| rest.as_os_str().len()) {
            Some((new, rest)) => {
                let parts = [new.into()]
                    .into_iter()
                    .chain(rest.iter().map(OsStr::to_string_lossy));
                parts
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("/")
            }
            None => path.into(),
        }
    }
}

bitflags::bitflags! {
    /// What is wanted beside the binary. Nothing else is made, because each costs time.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Extras: u8 {
        const REFLECTION = 1;
        const PDB = 1 << 1;
        const REFLECTION_CONTAINER = 1 << 2;
        const ROOT_SIGNATURE = 1 << 3;
        const HASH = 1 << 4;
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    pub profile: Profile,
    pub entry: String,
    pub version: LanguageVersion,
    /// `-D`, as name and replacement.
    pub defines: Vec<(String, String)>,
    pub include_dirs: Vec<PathBuf>,
    /// `-Zpr` or `-Zpc`.
    pub majorness: Majorness,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Gis`: every float operation is `precise`.
    pub ieee_strict: bool,
    /// False under `-Od` and `-O0`.
    pub optimise: bool,
    /// `-rootsig-define`.
    pub root_signature_macro: Option<String>,
    /// `-Gec`: Direct3D 9's semantics are understood, and uniform globals may be assigned to.
    pub backward_compatible: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as in FXC.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    pub flow_control: Option<FlowControl>,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. Without either, they are on from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// `-auto-binding-space`: the space of a resource that names neither a register nor a space.
    pub default_space: Option<u32>,
    /// `-denorm`, as DXIL spells it. `None` is `any`.
    pub denormals: Option<&'static str>,
    /// `-pack-optimized`: signatures are packed as tightly as they can be, whatever their order.
    pub pack_optimised: bool,
    pub library: LibraryOptions,
    pub debug: DebugOptions,
    pub extras: Extras,

    pub dxil: DxilOptions,
    pub spirv: SpirvOptions,
}

impl Options {
    /// Whether the module records who reads and writes each field of a ray payload.
    pub(crate) fn has_payload_qualifiers(&self) -> bool {
        self.target == Target::Dxil
            && self
                .payload_qualifiers
                .unwrap_or(self.profile.model >= super::ShaderModel(7))
    }

    pub fn new(target: Target, profile: Profile) -> Options {
        Options {
            target,
            profile,
            entry: "main".into(),
            version: LanguageVersion::default(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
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
            library: LibraryOptions::default(),
            debug: DebugOptions::default(),
            extras: Extras::empty(),

            dxil: DxilOptions::default(),
            spirv: SpirvOptions::default(),
        }
    }

    /// What the binary calls an entry point. `-fspv-entrypoint-name` does not apply to a library.
    pub fn entry_name<'a>(&'a self, declared: &'a str) -> &'a str {
        let is_renamed = self.target == Target::Spirv && self.profile.stage().is_some();
        self.spirv
            .entry_name
            .as_deref()
            .filter(|_| is_renamed)
            .unwrap_or(declared)
    }
}
