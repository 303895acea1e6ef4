//! What must hold for any input at all. Each function panics when it does not.
//!
//! `tests/fuzz` hands these functions to libFuzzer, and the tests here give them damaged shaders.

#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

use bumpalo::Bump;

use crate::base::files::FileSystem;
use crate::base::{Diagnostics, SourceMap, Symbols};
use crate::driver::{Goal, Job, Outcome, Session, Severity};
use crate::syntax;
use crate::target::{LanguageVersion, Majorness, Options, Profile, Target, TargetEnv, VulkanLayout};

const MAIN: &str = "main.hlsl";
const STACK_SIZE: usize = 512 << 20;

/// A word that shows a stage to be in the text, with the stage's profile and the entry point it has when there is no `main`.
const STAGES: &[(&str, &str, &str)] = &[
    ("[shader(", "lib", "main"),
    ("DispatchMesh", "as", "amplification"),
    ("SetMeshOutputCounts", "ms", "mesh"),
    ("maxvertexcount", "gs", "geometry"),
    ("patchconstantfunc", "hs", "hull"),
    ("SV_DomainLocation", "ds", "domain"),
    ("numthreads", "cs", "main"),
    ("SV_Target", "ps", "pixel"),
    ("SV_Position", "vs", "vertex"),
];

type Switch = fn(&mut Options);

/// Flags, which take effect wherever they stand in the text.
const SWITCHES: &[(&str, Switch)] = &[
    ("-Od", |options| options.optimise = false),
    ("-Zpr", |options| options.majorness = Majorness::Row),
    ("-Gis", |options| options.ieee_strict = true),
    ("-HV 2018", |options| options.version = LanguageVersion::V2018),
    ("-HV 202x", |options| options.version = LanguageVersion::V202x),
    ("-enable-16bit-types", |options| options.native_16bit = true),
    ("-fvk-use-dx-layout", |options| options.spirv.layout = VulkanLayout::Direct3D),
    ("-fvk-use-scalar-layout", |options| options.spirv.layout = VulkanLayout::Scalar),
    ("-fspv-reflect", |options| options.spirv.reflect = true),
    ("-fspv-flatten-resource-arrays", |options| options.spirv.flatten_resource_arrays = true),
    ("vulkan 1.1", |options| options.spirv.env = TargetEnv::Vulkan1_1),
];

/// The input is the main file, and what follows its first form feed is every file that it includes.
struct Input<'a>(&'a [u8]);

impl FileSystem for Input<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut parts = self.0.splitn(2, |&byte| byte == b'\x0c');
        parts.nth(usize::from(path != Path::new(MAIN))).map(Vec::from).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Input<'_> {
    fn has(&self, word: &str) -> bool {
        memchr::memmem::find(self.0, word.as_bytes()).is_some()
    }

    fn options(&self, target: Target, profile: &str) -> Options {
        let mut options = Options::new(target, Profile::parse(profile).expect("the tables here name real profiles"));
        options.spirv.env = TargetEnv::Vulkan1_3;
        SWITCHES.iter().filter(|(flag, _)| self.has(flag)).for_each(|(_, switch)| switch(&mut options));
        options
    }

    /// A compile gives its product or an error, and never both.
    fn run(&self, options: Options, goal: Goal) -> Outcome {
        let job = Job { options, warnings: Default::default(), goal, error_limit: 20 };
        let outcome = Session::default().compile(Path::new(MAIN), &job, self);
        let failed = outcome.reports.iter().any(|report| report.severity == Severity::Error);
        assert_eq!(failed, outcome.product.is_none());
        outcome
    }
}

fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        thread.expect("there is room for a stack").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Preprocesses the input and prints the result. Returns whether it was accepted, as the others do.
pub fn preprocess(bytes: &[u8]) -> bool {
    let input = Input(bytes);
    with_deep_stack(|| input.run(input.options(Target::Dxil, "cs_6_0"), Goal::Preprocessed).product.is_some())
}

/// Parses the input, mending its syntax errors. The parser gives up only after an error.
pub fn parse(bytes: &[u8]) -> bool {
    let input = Input(bytes);
    with_deep_stack(|| {
        let (mut symbols, mut sources, mut faults) = (Symbols::default(), SourceMap::default(), Diagnostics::default());
        let options = input.options(Target::Dxil, "cs_6_0");
        let mut tokens = syntax::preprocess(Path::new(MAIN), &input, &options, &mut symbols, &mut sources, &mut faults);
        let has_tree = !tokens.is_cut_short
            && syntax::parse(&mut tokens, &Bump::new(), &mut symbols, &sources, &mut faults).declarations.is_some();
        assert!(has_tree || faults.error_count() > 0);
        faults.error_count() == 0
    })
}

/// Compiles the input as the text of a root signature, in both versions.
pub fn root_signature(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace(['\n', '\r'], " ");
    let source = format!("#define main \"{text}\"\n");
    let input = Input(source.as_bytes());
    let accepts = |profile| input.run(input.options(Target::Dxil, profile), Goal::Binary).product.is_some();
    with_deep_stack(|| accepts("rootsig_1_0") | accepts("rootsig_1_1"))
}

/// Compiles each stage of the input for both targets, with its assembly. The IR verifier runs after every pass.
pub fn compile(bytes: &[u8]) -> bool {
    const { assert!(cfg!(debug_assertions) || cfg!(test), "the IR verifier needs debug assertions") };
    let input = Input(bytes);
    let model = if input.has("model 6") { "6_8" } else { "6_5" };
    let accepts = |&(_, prefix, entry): &(&str, &str, &str), target| {
        let entry = if input.has("main") { "main" } else { entry }.into();
        let options = Options { entry, ..input.options(target, &format!("{prefix}_{model}")) };
        input.run(options, Goal::Assembly).product.is_some()
    };
    let stages = STAGES.iter().filter(|(word, ..)| input.has(word));
    with_deep_stack(|| {
        stages.fold(false, |any, stage| any | accepts(stage, Target::Spirv) | accepts(stage, Target::Dxil))
    })
}
