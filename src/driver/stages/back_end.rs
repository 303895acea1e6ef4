//! The stages that turn a checked file into one target's bytes: lowering, the passes, and emission.

use super::{Checked, Pdb, Preprocessed, Product};
use crate::base::{Code, Diagnostic, Diagnostics, Fingerprint, Result, Span};
use crate::driver::{BackEnd, Job, Outcome, Reuse};
use crate::ir::{self, Module};
use crate::reflect::record::Reflection;
use crate::reflect::{self, Placements};
use crate::rootsig::{self, RootSignature, Version};
use crate::target::{DebugLevel, Extras, Options, Target};
use crate::{dxil, lower, passes, reader, sema, spirv};

/// An entry point or a library as IR, just as lowering made it.
pub struct Lowered<'c> {
    checked: &'c Checked<'c>,
    options: &'c Options,
    module: Module,
}

/// The IR after the target's passes. All calls are inlined, and the target can express what is
/// left.
pub struct Legalized<'c>(Lowered<'c>);

impl Checked<'_> {
    /// Compiles the entry point or the library that `job` names, from lowering to the end.
    pub fn compile(&self, job: &Job, back_end: BackEnd) -> Outcome {
        let run = |options: &Options| {
            let mut diagnostics = Diagnostics::default();
            let lowered = self.lower(options, &mut diagnostics);
            let product = lowered.and_then(|lowered| back_end(lowered, &mut diagnostics));
            (product, diagnostics)
        };

        // Debug information holds the sources and the flags, so equal tokens do not make it equal.
        let debug = &job.options.debug;
        let has_debug_info = debug.level != DebugLevel::None || !debug.spirv.is_empty();
        let ((product, diagnostics), reuse) = match self.fingerprint {
            Some(tokens) if !has_debug_info => {
                // The tokens show all that the preprocessor's options have done.
                let options = Options {
                    defines: Vec::new(),
                    include_dirs: Vec::new(),
                    virtual_dirs: Vec::new(),
                    ..job.options.clone()
                };
                let root_signature = &self.preprocessed.output.root_signature;
                let root_signature = root_signature
                    .as_ref()
                    .map(|pieces| Vec::from_iter(pieces.iter().map(|(text, _)| text)));
                let key = Fingerprint::of((tokens, &options, root_signature, back_end as usize));
                self.caches().products.get_or_make(key, || run(&options))
            }
            _ => (run(&job.options), Reuse::Made),
        };
        Outcome {
            reuse,
            ..self.conclude(job, product, diagnostics)
        }
    }

    /// Checks the entry point or the library that `options` names against the rules of its stage,
    /// and lowers it with all that it reaches.
    pub fn lower<'c>(
        &'c self,
        options: &'c Options,
        diagnostics: &mut Diagnostics,
    ) -> Option<Lowered<'c>> {
        let program = self.program()?;
        let roots = sema::entry::check(program, self.symbols(), options, diagnostics)?;
        let mut module = lower::lower(program, roots, self.symbols(), options, diagnostics)?;
        if options.profile.stage().is_some() {
            // A file whose stage was inferred was checked as a library, which notes how a linker
            // names each type. Dropping that gives the bytes that an explicit `-T` gives.
            module.cx.types.link_names.clear();
        }
        Some(Lowered {
            checked: self,
            options,
            module,
        })
    }
}

impl<'c> Lowered<'c> {
    /// The IR in its text form, which `--emit lowered` prints.
    pub fn text(&self) -> String {
        ir::print(&self.module)
    }

    /// Runs the target's passes.
    pub fn legalize(mut self, diagnostics: &mut Diagnostics) -> Option<Legalized<'c>> {
        let pipeline = match self.options.target {
            Target::Dxil => dxil::pipeline(self.options),
            Target::Spirv => spirv::pipeline(self.options),
        };
        if let Err(error) = passes::run(&mut self.module, &pipeline, self.options, diagnostics) {
            diagnostics.push(*error);
        }
        if diagnostics.error_count() > 0 {
            return None;
        }
        Some(Legalized(self))
    }
}

impl Legalized<'_> {
    /// The IR in its text form, which `--emit ir` prints.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// Makes the target's binary, and the extras that the options ask for.
    pub fn emit(&self, diagnostics: &mut Diagnostics) -> Option<Product> {
        let result = match self.0.options.target {
            Target::Spirv => self.emit_spirv(diagnostics),
            Target::Dxil => self.emit_dxil(),
        };
        result.map_err(|error| diagnostics.push(*error)).ok()
    }

    fn emit_spirv(&self, diagnostics: &mut Diagnostics) -> Result<Product> {
        let Lowered {
            checked,
            options,
            module,
        } = &self.0;
        let (mut binary, placements) = spirv::emit(module, options, diagnostics)?;
        if !options.debug.spirv.is_empty() {
            binary = spirv::annotate(&binary, &module.cx, checked.sources(), options)?;
        }

        let words = &binary.words;
        let mut product = Product {
            binary: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            ..Product::default()
        };
        if self.wants(Extras::ASSEMBLY) {
            product.text = spirv::disassemble(words);
        }
        if self.wants(Extras::REFLECTION) {
            product.reflection = Some(self.reflect(&placements));
        }
        Ok(product)
    }

    fn emit_dxil(&self) -> Result<Product> {
        let Lowered {
            checked,
            options,
            module,
        } = &self.0;
        let root_signature = self.root_signature()?;
        let mut shader = dxil::emit(module, root_signature.as_ref(), options)?;
        let package = shader.package(module, checked.sources());

        let mut product = Product {
            binary: package.container,
            pdb: package.pdb.map(|(name, bytes)| Pdb { name, bytes }),
            reflection_container: package.reflection,
            ..Product::default()
        };
        if self.wants(Extras::ASSEMBLY) {
            product.text = reader::disassemble(&product.binary).map_err(|error| {
                let message = format!("cannot write the listing: {error}");
                Diagnostic::error(Code::LimitExceeded, Span::NONE, message)
            })?;
        }
        if self.wants(Extras::REFLECTION) {
            product.reflection = Some(self.reflect(&shader.placements()));
        }
        if self.wants(Extras::ROOT_SIGNATURE) {
            product.root_signature = root_signature.as_ref().map(dxil::root_signature_container);
        }
        if self.wants(Extras::HASH) {
            product.hash = Some(package.hash);
        }
        Ok(product)
    }

    /// Parses the shader's root signature, if it has one.
    fn root_signature(&self) -> Result<Option<RootSignature>> {
        let Lowered {
            checked,
            options,
            module,
        } = &self.0;
        let attribute = module
            .entries
            .first()
            .and_then(|entry| entry.root_signature);
        let Some(text) = checked.root_signature_text(attribute) else {
            return Ok(None);
        };
        let version = match options.dxil.root_signature_minor {
            Some(minor) => Version::from_minor(minor),
            None => Version::default(),
        };
        parse_root_signature(&text, version).map(Some)
    }

    fn reflect(&self, placements: &Placements) -> Reflection {
        reflect::describe(&self.0.module, placements, self.0.options)
    }

    fn wants(&self, extra: Extras) -> bool {
        self.0.options.extras.contains(extra)
    }
}

impl Preprocessed<'_> {
    /// Compiles for the profile `rootsig_1_N`, where N is `minor`. The output is the root signature
    /// in the macro that `-E` names, so the file is never parsed.
    pub fn root_signature(&self, job: &Job, minor: u8) -> Outcome {
        if !self.is_complete() {
            return self.conclude(job, None, Vec::new());
        }
        let parsed = match &self.output.root_signature {
            Some(text) => parse_root_signature(text, Version::from_minor(minor)),
            None => Err(missing_root_signature_macro(&job.options).into()),
        };
        match parsed {
            Ok(root_signature) => {
                let binary = dxil::root_signature_container(&root_signature);
                let product = Product {
                    binary,
                    ..Product::default()
                };
                self.conclude(job, Some(product), Vec::new())
            }
            Err(error) => self.conclude(job, None, vec![*error]),
        }
    }
}

/// Parses a root signature from adjacent string literals, each with its span.
fn parse_root_signature(pieces: &[(String, Span)], version: Version) -> Result<RootSignature> {
    let literals: Vec<_> = pieces
        .iter()
        .map(|(text, span)| rootsig::Literal { text, span: *span })
        .collect();
    rootsig::parse(&literals, version)
}

fn missing_root_signature_macro(options: &Options) -> Diagnostic {
    let Options { entry, profile, .. } = options;
    let message = format!("the macro `{entry}` is not defined");
    let help = format!("with `-T {profile}`, `-E` names the macro that holds the root signature");
    Diagnostic::error(Code::CommandLine, Span::NONE, message).help(help)
}
