//! Collects the capabilities and the extensions that a module needs, and checks them against the
//! options when the module is finished.
//!
//! What the compiler itself needs must suit `-fspv-target-env` and `-fspv-extension`. What inline
//! SPIR-V asks for is the author's business, and no option rules it out.

use indexmap::IndexSet;
use rspirv::spirv::{Capability, Word};
use rustc_hash::FxBuildHasher;

use super::capabilities::{environment_error, providing_extension};
use super::extensions::{self, is_listed};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::InlineSpirv;
use crate::target::SpirvOptions;

/// The capabilities and the extensions that have been asked for, in the order of their first use.
#[derive(Default)]
pub struct Features {
    /// What the compiler needs, each with the code that needed it first.
    capabilities: Vec<(Capability, Span)>,
    extensions: Vec<(&'static str, Span)>,
    /// What inline SPIR-V asks for. A capability is a number, because rspirv may not know it.
    inline_capabilities: IndexSet<Word, FxBuildHasher>,
    inline_extensions: IndexSet<String, FxBuildHasher>,
    /// For each opcode or operand in inline SPIR-V, the capabilities of which it needs any one.
    alternatives: IndexSet<Vec<Capability>, FxBuildHasher>,
}

/// The operands of a module's `OpCapability` and `OpExtension` instructions.
pub struct DeclaredFeatures {
    pub capabilities: IndexSet<Word, FxBuildHasher>,
    pub extensions: IndexSet<String, FxBuildHasher>,
}

/// Ranks alternative capabilities. The lowest is the best, and the first field weighs the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    /// It is `Kernel`, which is for OpenCL.
    is_kernel: bool,
    is_missing_from_environment: bool,
    /// It comes from one of NVIDIA's extensions, and the options do not ask for that extension.
    is_unlisted_vendor: bool,
    number: Word,
}

impl Drawbacks {
    fn of(capability: Capability, options: &SpirvOptions) -> Drawbacks {
        let is_unlisted_vendor = providing_extension(capability).is_some_and(|extension| {
            extension.name.starts_with("SPV_NV_") && !is_listed(options, extension.name)
        });
        let environment_error = environment_error(capability, options.env, Span::NONE);
        Drawbacks {
            is_kernel: capability == Capability::Kernel,
            is_missing_from_environment: environment_error.is_some(),
            is_unlisted_vendor,
            number: capability as Word,
        }
    }
}

impl Features {
    /// Adds what the source's `[[vk::ext_capability]]` and `[[vk::ext_extension]]` ask for.
    pub fn add_inline_requests(&mut self, inline: &InlineSpirv) {
        self.inline_capabilities.extend(&inline.capabilities);
        self.inline_extensions
            .extend(inline.extensions.iter().cloned());
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.compiler_needs(capability) || self.inline_capabilities.contains(&(capability as Word))
    }

    fn compiler_needs(&self, capability: Capability) -> bool {
        self.capabilities
            .iter()
            .any(|&(known, _)| known == capability)
    }

    pub fn need_capability(&mut self, capability: Capability, span: Span) {
        if !self.compiler_needs(capability) {
            self.capabilities.push((capability, span));
        }
    }

    /// Asks, for inline SPIR-V, for any one of these capabilities. If the module has none of them
    /// in the end, the one that suits the options best is declared.
    pub fn need_one_of(&mut self, alternatives: Vec<Capability>) {
        self.alternatives.insert(alternatives);
    }

    pub fn need_extension(&mut self, name: &'static str, span: Span) {
        if self.extensions.iter().all(|&(known, _)| known != name) {
            self.extensions.push((name, span));
        }
    }

    /// Returns what the module declares, or an error at the first use of a feature that the options
    /// rule out.
    pub fn resolve(&mut self, options: &SpirvOptions) -> Result<DeclaredFeatures> {
        self.resolve_compiler_capabilities(options)?;
        self.resolve_inline_capabilities(options);
        self.check_extensions(options)?;

        let capabilities = self
            .capabilities
            .iter()
            .map(|&(capability, _)| capability as Word);
        let extensions = self.extensions.iter().map(|&(name, _)| name.to_owned());
        Ok(DeclaredFeatures {
            capabilities: capabilities
                .chain(self.inline_capabilities.iter().copied())
                .collect(),
            extensions: extensions
                .chain(self.inline_extensions.iter().cloned())
                .collect(),
        })
    }

    /// Checks that the environment has each capability, and adds the extensions that provide them.
    fn resolve_compiler_capabilities(&mut self, options: &SpirvOptions) -> Result<()> {
        for (capability, span) in self.capabilities.clone() {
            if let Some(error) = environment_error(capability, options.env, span) {
                return Err(error.into());
            }
            let Some(extension) = providing_extension(capability) else {
                continue;
            };
            if extension.name == extensions::COMPUTE_DERIVATIVES
                && is_listed(options, extensions::NV_COMPUTE_DERIVATIVES)
            {
                self.need_extension(extensions::NV_COMPUTE_DERIVATIVES, span);
            } else if extension.is_needed_in(options.env) {
                self.need_extension(extension.name, span);
            }
        }
        Ok(())
    }

    /// Chooses among the alternatives, and adds the extensions that provide the capabilities.
    fn resolve_inline_capabilities(&mut self, options: &SpirvOptions) {
        for alternatives in std::mem::take(&mut self.alternatives) {
            if alternatives.iter().any(|&capability| self.has(capability)) {
                continue;
            }
            let drawbacks = |&capability: &Capability| Drawbacks::of(capability, options);
            if let Some(best) = alternatives.into_iter().min_by_key(drawbacks) {
                self.inline_capabilities.insert(best as Word);
            }
        }

        for &number in &self.inline_capabilities {
            if let Some(extension) = Capability::from_u32(number).and_then(providing_extension)
                && extension.is_needed_in(options.env)
            {
                self.inline_extensions.insert(extension.name.into());
            }
        }
    }

    /// If `-fspv-extension` is given at all, it must list every extension that the compiler needs.
    fn check_extensions(&self, options: &SpirvOptions) -> Result<()> {
        if options.extensions.is_empty() {
            return Ok(());
        }
        for &(name, span) in &self.extensions {
            // As in DXC, the list does not govern what `IsHelperLane` and `-fspv-reflect` need.
            let is_exempt = name == extensions::DEMOTE_TO_HELPER
                || name.contains("GOOGLE")
                || self.inline_extensions.contains(name);
            if !is_exempt && !is_listed(options, name) {
                let message = format!("this needs `{name}`, which `-fspv-extension` does not list");
                let error = Diagnostic::error(Code::NeedsExtension, span, message);
                return Err(error.help(format!("add `-fspv-extension={name}`")).into());
            }
        }
        Ok(())
    }
}
