//! Puts a finished shader into its container, with reflection and debug information, and makes the files beside it.

use super::container::{self, Part, Words};
use super::debug::{self, Sources};
use super::llvm::Module;
use super::program::Program;
use super::{Shader, reflection};
use crate::base::SourceMap;
use crate::ir;
use crate::reflect::{Locator, Placements, Usage};
use crate::target::{DebugLevel, Extras};

#[derive(Default)]
pub struct Package {
    pub container: Vec<u8>,
    /// The contents of the `HASH` part.
    pub hash: Vec<u8>,
    /// When it is asked for: the `STAT` part and a library's `RDAT`, each after its tag and size.
    pub reflection: Option<Vec<u8>>,
    /// When it is asked for: its name and its bytes.
    pub pdb: Option<(String, Vec<u8>)>,
}

impl Shader<'_> {
    pub fn placements(&self) -> Placements {
        reflection::placements(&self.program)
    }

    /// Under `-Zi` this leaves the debug module behind, for [`Shader::text`] to print.
    pub fn package(&mut self, source: &ir::Module, source_map: &SourceMap) -> Package {
        let Shader {
            program,
            module,
            description,
            ..
        } = self;
        let (options, code) = (program.options, module.bitcode());
        let described = reflection::named_metadata(module, program, &Usage::of(source));
        let statistics = module_part(
            program,
            b"STAT",
            &reflection::statistics(module, &described),
        );
        let mut package = Package::default();
        if options.extras.contains(Extras::REFLECTION_CONTAINER) {
            let parts = [&statistics]
                .into_iter()
                .chain(description.iter().filter(|part| part.0 == *b"RDAT"));
            package.reflection = Some(parts.flat_map(tagged).collect());
        }

        let (mut identity, mut embedded) = (Identity::of(&code, None), None);
        if options.debug.level != DebugLevel::None {
            let locator = Locator::new(source_map, options);
            let sources = Sources::new(&locator, options);
            if options.debug.hash_sources {
                identity = Identity::of(&code, Some(&sources));
            }
            identity.name = Some(
                options
                    .debug
                    .pdb_name
                    .clone()
                    .unwrap_or_else(|| pdb_name(identity.digest)),
            );
            if options.debug.level == DebugLevel::Full {
                // A library's own records have their names, and the globals that its code loads.
                if program.stage().is_some() {
                    module.named_metadata = described;
                }
                debug::annotate(module, program.cx, locator, options.optimise);
            }
            if options.extras.contains(Extras::PDB) {
                package.pdb = identity.name.clone().zip(Some(pdb(
                    program,
                    module,
                    &identity,
                    &sources,
                    &statistics,
                )));
            }
            if options.debug.level == DebugLevel::Full {
                sources.embed(module);
                embedded = options
                    .debug
                    .embed
                    .then(|| module_part(program, b"ILDB", &module.bitcode()));
            }
        }

        let rest = [
            embedded,
            Some(statistics).filter(|_| !options.dxil.strip_names),
            identity.name_part().filter(|_| program.validator >= 1),
            Some(identity.hash_part()).filter(|_| program.validator >= 5),
            Some(module_part(program, b"DXIL", &code)),
        ];
        let parts: Vec<_> = description.iter().chain(rest.iter().flatten()).collect();
        Package {
            container: container::assemble(&parts),
            hash: identity.hash_part().1,
            ..package
        }
    }
}

fn module_part(program: &Program, tag: &[u8; 4], bitcode: &[u8]) -> Part {
    (
        *tag,
        container::program(container::kind(program), program.model.0, bitcode),
    )
}

/// Under `-Zs` it has the reflection in place of a debug module.
fn pdb(
    program: &Program,
    module: &mut Module,
    identity: &Identity,
    sources: &Sources,
    statistics: &Part,
) -> Vec<u8> {
    let has_module = program.options.debug.level == DebugLevel::Full;
    let is_in_module = has_module && program.options.debug.source_in_module;
    let last = has_module.then(|| {
        if is_in_module {
            sources.embed(module)
        } else {
            Sources::blank().embed(module)
        }
        module_part(program, b"ILDB", &module.bitcode())
    });
    let first = [
        identity.name_part(),
        Some(identity.hash_part()),
        (!is_in_module).then(|| (*b"SRCI", sources.part())),
    ];
    let parts: Vec<_> = first
        .iter()
        .flatten()
        .chain([last.as_ref().unwrap_or(statistics)])
        .collect();
    debug::pdb(&container::assemble(&parts), identity.digest)
}

/// What ties a shader to its PDB.
struct Identity {
    digest: [u8; 16],
    covers_sources: bool,
    name: Option<String>,
}

impl Identity {
    fn of(code: &[u8], sources: Option<&Sources>) -> Identity {
        let digest = match sources {
            Some(sources) => container::md5(&[code, &sources.part()].concat()),
            None => container::md5(code),
        };
        Identity {
            digest,
            covers_sources: sources.is_some(),
            name: None,
        }
    }

    fn hash_part(&self) -> Part {
        (
            *b"HASH",
            [
                &u32::from(self.covers_sources).to_le_bytes()[..],
                &self.digest,
            ]
            .concat(),
        )
    }

    /// No flags, the name's length, and the name with at least one zero after it.
    fn name_part(&self) -> Option<Part> {
        let (name, mut bytes) = (self.name.as_ref()?, Vec::new());
        bytes.words([(name.len() as u32) << 16]);
        bytes.extend(name.bytes());
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        Some((*b"ILDN", bytes))
    }
}

fn pdb_name(digest: [u8; 16]) -> String {
    format!("{:032x}.pdb", u128::from_be_bytes(digest))
}

fn tagged((tag, contents): &Part) -> Vec<u8> {
    [&tag[..], &(contents.len() as u32).to_le_bytes(), contents].concat()
}
