//! The options that the checker may read.

use crate::ir::availability::LONG_VECTORS;
use crate::target::{LanguageVersion, Majorness, Options, ShaderModel, Target};

/// The shader model that has descriptor heaps, 6.6.
const FIRST_MODEL_WITH_HEAPS: ShaderModel = ShaderModel(6);

/// All that a check depends on besides the syntax tree. The checker sees no other option, so two
/// compiles that agree in these may share a check, even if their entry points and stages differ.
#[derive(Clone, Copy, Hash)]
pub struct CheckOptions {
    pub target: Target,
    pub version: LanguageVersion,
    pub majorness: Majorness,
    pub native_16bit: bool,
    pub backward_compatible: bool,
    /// Whether an unused resource keeps its register.
    pub reserve_unused: bool,
    /// Whether the descriptor heaps are built-in globals.
    pub has_heaps: bool,
    /// Whether a vector may have more than four elements.
    pub has_long_vectors: bool,
    /// Whether the output is a library whose functions have mangled names.
    pub mangles_names: bool,
    /// Whether the model gets a log of what each name refers to, for an editor.
    pub logs_names: bool,
}

impl CheckOptions {
    pub fn of(options: &Options) -> CheckOptions {
        let is_library = options.profile.stage().is_none();
        CheckOptions {
            target: options.target,
            version: options.version,
            majorness: options.majorness,
            native_16bit: options.native_16bit,
            backward_compatible: options.backward_compatible,
            logs_names: options.logs_names,
            reserve_unused: options.dxil.reserve_unused,
            has_heaps: options.profile.model >= FIRST_MODEL_WITH_HEAPS,
            has_long_vectors: options.profile.model >= LONG_VECTORS.model,
            mangles_names: is_library && options.target.language_rules().mangles_library_names,
        }
    }
}
