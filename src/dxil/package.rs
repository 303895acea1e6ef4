//! Puts a finished shader into its container, with reflection and debug information, and makes the files beside it.

use super::container::{self, Part, Words};
use super::debug::{self, Sources};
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
        let Shader { program, module, description, .. } = self;
        let (options, kind) = (program.options, container::kind(program));
        let (wanted, level) = (options.extras, options.debug.level);
        let program_part = |tag: &[u8; 4], bitcode: &[u8]| (*tag, container::program(kind, program.model.0, bitcode));

        let code = module.bitcode();
        let described = reflection::named_metadata(module, program, &Usage::of(source));
        let statistics = program_part(b"STAT", &reflection::statistics(module, &described));

        let locator = (level != DebugLevel::None).then(|| Locator::new(source_map, options));
        let sources = locator.as_ref().map(|locator| Sources::new(locator, options));
        let hashed_sources = sources.as_ref().filter(|_| options.debug.hash_sources).map(Sources::part);
        let digest = match &hashed_sources {
            Some(sources) => container::md5(&[&code[..], sources].concat()),
            None => container::md5(&code),
        };
        let hash = (*b"HASH", [&u32::from(hashed_sources.is_some()).to_le_bytes()[..], &digest].concat());
        let name = sources.as_ref().map(|_| options.debug.pdb_name.clone().unwrap_or_else(|| pdb_name(digest)));
        let name_part = name.as_deref().map(name_part);

        let mut embedded = None;
        if let (DebugLevel::Full, Some(locator), Some(sources)) = (level, locator, &sources) {
            // A library's own records have their names, and the globals that its code loads.
            if program.stage().is_some() {
                module.named_metadata = described;
            }
            debug::annotate(module, program.cx, locator, options.optimise);
            sources.embed(module);
            embedded = options.debug.embed.then(|| program_part(b"ILDB", &module.bitcode()));
        }
        let pdb = name.zip(sources).filter(|_| wanted.contains(Extras::PDB)).map(|(name, sources)| {
            let is_apart = level == DebugLevel::Sources || !options.debug.source_in_module;
            if is_apart {
                Sources::blank().embed(module);
            }
            let source_part = is_apart.then(|| (*b"SRCI", sources.part()));
            let debug_part = (level == DebugLevel::Full).then(|| program_part(b"ILDB", &module.bitcode()));
            let last = debug_part.as_ref().unwrap_or(&statistics);
            let parts: Vec<_> = name_part.iter().chain([&hash]).chain(&source_part).chain([last]).collect();
            (name, debug::pdb(&container::assemble(&parts), digest))
        });

        let code = program_part(b"DXIL", &code);
        let rest = [
            embedded.as_ref(),
            Some(&statistics).filter(|_| !options.dxil.strip_names),
            name_part.as_ref().filter(|_| program.validator >= 1),
            Some(&hash).filter(|_| program.validator >= 5),
            Some(&code),
        ];
        let container = container::assemble(&description.iter().chain(rest.into_iter().flatten()).collect::<Vec<_>>());
        let reflected = [&statistics].into_iter().chain(description.iter().filter(|part| part.0 == *b"RDAT"));
        let reflection = wanted.contains(Extras::REFLECTION_CONTAINER).then(|| reflected.flat_map(tagged).collect());
        Package { container, hash: hash.1, reflection, pdb }
    }
}

fn pdb_name(digest: [u8; 16]) -> String {
    format!("{:032x}.pdb", u128::from_be_bytes(digest))
}

/// The `ILDN` part: no flags, the name's length, and the name with at least one zero after it.
fn name_part(name: &str) -> Part {
    let mut bytes = Vec::new();
    bytes.words([(name.len() as u32) << 16]);
    bytes.extend(name.bytes());
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    (*b"ILDN", bytes)
}

fn tagged((tag, contents): &Part) -> Vec<u8> {
    [&tag[..], &(contents.len() as u32).to_le_bytes(), contents].concat()
}
