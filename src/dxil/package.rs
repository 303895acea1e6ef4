//! Puts a finished shader into its container, with reflection and debug information, and makes the files beside it.

use super::container::{self, ContainerPart, ShaderHash, default_pdb_name};
use super::debug::{self, DebugSources};
use super::interface::{self, ProgramInfo};
use super::llvm::Module;
use super::{Shader, metadata};
use crate::base::SourceMap;
use crate::ir;
use crate::reflect::{Locator, Placements, Usage};
use crate::target::{DebugLevel, Extras};

/// The signed container of a shader, and the files that can be written beside it.
#[derive(Default)]
pub struct Package {
    pub container: Vec<u8>,
    /// The contents of the `HASH` part.
    pub hash: Vec<u8>,
    /// The reflection container, if it was asked for: the `STAT` part and a library's `RDAT` part,
    /// each after its FourCC and size.
    pub reflection: Option<Vec<u8>>,
    /// The name and the bytes of the PDB, if it was asked for.
    pub pdb: Option<(String, Vec<u8>)>,
}

impl Shader<'_> {
    /// Returns the registers and signature rows that were given out, for the reflection record.
    pub fn placements(&self) -> Placements {
        interface::placements(&self.program)
    }

    /// Builds the container. Under `-Zi` this turns the module into the debug module, which
    /// [`Shader::text`] then prints.
    pub fn package(&mut self, source: &ir::Module, source_map: &SourceMap) -> Package {
        let Shader {
            program,
            module,
            interface_parts,
            debug_values,
        } = self;
        let (options, code) = (program.options, module.bitcode());
        let described = metadata::reflection_metadata(module, program, &Usage::of(source));
        let statistics = container::bitcode_part(
            program,
            b"STAT",
            &metadata::statistics_bitcode(module, &described),
        );
        let mut package = Package::default();
        if options.extras.contains(Extras::REFLECTION_CONTAINER) {
            let parts = [&statistics].into_iter().chain(
                interface_parts
                    .iter()
                    .filter(|part| part.fourcc == *b"RDAT"),
            );
            package.reflection = Some(parts.flat_map(ContainerPart::with_header).collect());
        }

        let (mut shader_hash, mut embedded) = (ShaderHash::of(&code, None), None);
        if options.debug.level != DebugLevel::None {
            let locator = Locator::new(source_map, options);
            let sources = DebugSources::new(&locator, options);
            if options.debug.hash_sources {
                shader_hash = ShaderHash::of(&code, Some(&sources));
            }
            shader_hash.pdb_name = Some(
                options
                    .debug
                    .pdb_name
                    .clone()
                    .unwrap_or_else(|| default_pdb_name(shader_hash.digest)),
            );
            if options.debug.level == DebugLevel::Full {
                // A library's own records have their names, and the globals that its code loads.
                if program.stage().is_some() {
                    module.named_metadata = described;
                }
                debug::add_debug_info(module, debug_values, program.cx, locator, options.optimise);
            }
            if options.extras.contains(Extras::PDB) {
                package.pdb = shader_hash.pdb_name.clone().zip(Some(pdb(
                    program,
                    module,
                    &shader_hash,
                    &sources,
                    &statistics,
                )));
            }
            if options.debug.level == DebugLevel::Full {
                sources.embed(module);
                embedded = options
                    .debug
                    .embed
                    .then(|| container::bitcode_part(program, b"ILDB", &module.bitcode()));
            }
        }

        let rest = [
            embedded,
            Some(statistics).filter(|_| !options.dxil.strip_names),
            shader_hash
                .name_part()
                .filter(|_| program.validator_minor >= 1),
            Some(shader_hash.hash_part()).filter(|_| program.validator_minor >= 5),
            Some(container::bitcode_part(program, b"DXIL", &code)),
        ];
        let parts: Vec<_> = interface_parts
            .iter()
            .chain(rest.iter().flatten())
            .collect();
        Package {
            container: container::assemble(&parts),
            hash: shader_hash.hash_part().data,
            ..package
        }
    }
}

/// Under `-Zs` it has the reflection in place of a debug module.
fn pdb(
    program: &ProgramInfo,
    module: &mut Module,
    shader_hash: &ShaderHash,
    sources: &DebugSources,
    statistics: &ContainerPart,
) -> Vec<u8> {
    let has_module = program.options.debug.level == DebugLevel::Full;
    let is_in_module = has_module && program.options.debug.source_in_module;
    let last = has_module.then(|| {
        if is_in_module {
            sources.embed(module)
        } else {
            DebugSources::blank().embed(module)
        }
        container::bitcode_part(program, b"ILDB", &module.bitcode())
    });
    let first = [
        shader_hash.name_part(),
        Some(shader_hash.hash_part()),
        (!is_in_module).then(|| ContainerPart::new(b"SRCI", sources.source_info_part())),
    ];
    let parts: Vec<_> = first
        .iter()
        .flatten()
        .chain([last.as_ref().unwrap_or(statistics)])
        .collect();
    container::write_pdb(&container::assemble(&parts), shader_hash.digest)
}
