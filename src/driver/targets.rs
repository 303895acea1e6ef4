//! The last step of the pipeline: from the IR, or from a root signature's text, to a target's bytes.

use super::{Goal, Job, Pdb, Product};
use crate::base::{Code, Diagnostic, Diagnostics, Result, SourceMap, Span};
use crate::ir::Module;
use crate::reflect::{self, Placements};
use crate::rootsig::{self, RootSignature, Version};
use crate::target::{Extras, Options, Target};
use crate::{dxil, spirv};

/// Pieces of text, each with the span of its literal.
type Strings = [(String, Span)];

fn parse_root_signature(strings: &Strings, version: Version) -> Result<RootSignature> {
    let literals: Vec<_> = strings
        .iter()
        .map(|(text, span)| rootsig::Literal { text, span: *span })
        .collect();
    rootsig::parse(&literals, version)
}

/// The output of a `rootsig_1_N` profile.
pub fn root_signature(text: Option<&Strings>, minor: u8, options: &Options) -> Result<Product> {
    let text = text.ok_or_else(|| {
        Diagnostic::error(
            Code::CommandLine,
            Span::NONE,
            format!("the macro `{}` is not defined", options.entry),
        )
        .help(format!(
            "with `-T {}`, `-E` names the macro that holds the root signature",
            options.profile
        ))
    })?;
    let binary =
        dxil::root_signature_container(&parse_root_signature(text, Version::from_minor(minor))?);
    Ok(Product {
        binary,
        ..Product::default()
    })
}

pub fn emit(
    module: &Module,
    root: Option<&Strings>,
    job: &Job,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Result<Product> {
    let (options, with_assembly) = (&job.options, job.goal == Goal::Assembly);
    let wants = |extra| options.extras.contains(extra);
    let reflect = |placements: Placements| reflect::describe(module, &placements, options);
    match options.target {
        Target::Spirv => {
            let (mut words, placements) = spirv::emit(module, options, diagnostics)?;
            if !options.debug.spirv.is_empty() {
                words = spirv::annotate(&words, &module.cx, sources, options)?;
            }
            Ok(Product {
                binary: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
                text: if with_assembly {
                    spirv::disassemble(&words)
                } else {
                    String::new()
                },
                reflection: wants(Extras::REFLECTION).then(|| reflect(placements)),
                ..Product::default()
            })
        }
        Target::Dxil => {
            let version = options
                .dxil
                .root_signature_minor
                .map_or(Version::default(), Version::from_minor);
            let root = root
                .map(|text| parse_root_signature(text, version))
                .transpose()?;
            let mut shader = dxil::emit(module, root.as_ref(), options)?;
            let package = shader.package(module, sources);
            Ok(Product {
                binary: package.container,
                text: if with_assembly {
                    shader.text()
                } else {
                    String::new()
                },
                reflection: wants(Extras::REFLECTION).then(|| reflect(shader.placements())),
                pdb: package.pdb.map(|(name, bytes)| Pdb { name, bytes }),
                reflection_container: package.reflection,
                root_signature: root
                    .as_ref()
                    .filter(|_| wants(Extras::ROOT_SIGNATURE))
                    .map(dxil::root_signature_container),
                hash: wants(Extras::HASH).then_some(package.hash),
            })
        }
    }
}
