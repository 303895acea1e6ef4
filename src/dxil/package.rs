//! Puts a finished shader into its container, and makes the files that go beside it.
//!
//! The container holds these parts, in this order:
//!
//! | Part | Contents | When |
//! |---|---|---|
//! | `SFI0` and others | The interface, such as the signatures | Always |
//! | `ILDB` | The debug module: code, debug information and sources | `-Zi`, if it is embedded |
//! | `STAT` | Reflection and instruction counts | Unless reflection is stripped |
//! | `ILDN` | The name of the PDB | `-Zi` or `-Zs`, from validator 1.1 on |
//! | `HASH` | The shader's hash | From validator 1.5 on |
//! | `DXIL` | The code | Always |
//!
//! The code, the reflection and the debug module are all written from one LLVM module. The debug
//! information is added to that module in place, so the other two are written first.

use super::container::{self, ContainerPart, ShaderHash, default_pdb_name};
use super::debug::{self, DebugSources};
use super::llvm::MdNode;
use super::{Shader, interface, metadata};
use crate::base::SourceMap;
use crate::ir;
use crate::reflect::{Locator, Placements, Usage};
use crate::target::{DebugLevel, Extras, Options};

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
    /// Returns the registers and signature rows that were given out, for the reflection output.
    pub fn placements(&self) -> Placements {
        interface::placements(&self.program)
    }

    /// Builds the container. Under `-Zi` this turns the module into the debug module.
    pub fn package(&mut self, source: &ir::Module, source_map: &SourceMap) -> Package {
        let options = self.program.options;
        let mut package = Package::default();

        // The code and its reflection.
        let code = self.module.bitcode();
        let usage = Usage::of(source);
        let reflection = metadata::reflection_metadata(&mut self.module, &self.program, &usage);
        let statistics = metadata::statistics_bitcode(&mut self.module, &reflection);
        let statistics = container::bitcode_part(&self.program, b"STAT", &statistics);
        if options.extras.contains(Extras::REFLECTION_CONTAINER) {
            package.reflection = Some(self.reflection_container(&statistics));
        }

        // The hash, and the debug information.
        // `-Zi` is `DebugLevel::Full`. `-Zs` lies between: it has a PDB, but no debug module.
        let hash;
        let mut debug_part = None;
        if options.debug.level == DebugLevel::None {
            let sources = None;
            hash = ShaderHash::of(&code, sources);
        } else {
            let has_debug_module = options.debug.level == DebugLevel::Full;
            let locator = Locator::new(source_map, options);
            let sources = DebugSources::new(&locator, options);
            hash = hash_with_pdb_name(&code, &sources, options);

            if has_debug_module {
                self.convert_to_debug_module(reflection, locator);
            }
            if options.extras.contains(Extras::PDB)
                && let Some(name) = &hash.pdb_name
            {
                package.pdb = Some((name.clone(), self.pdb(&hash, &sources, &statistics)));
            }
            // The embedded module has the sources, even if the PDB's has not.
            if has_debug_module && options.debug.embed {
                sources.embed(&mut self.module);
                debug_part = Some(self.debug_module_part());
            }
        }

        package.container = self.assemble_container(&code, statistics, debug_part, &hash);
        package.hash = hash.hash_part().data;
        package
    }

    fn assemble_container(
        &self,
        code: &[u8],
        statistics: ContainerPart,
        debug_part: Option<ContainerPart>,
        hash: &ShaderHash,
    ) -> Vec<u8> {
        let program = &self.program;
        let mut later_parts = Vec::new();
        if let Some(debug_part) = debug_part {
            later_parts.push(debug_part);
        }
        if !program.options.dxil.strip_reflection {
            later_parts.push(statistics);
        }
        if program.validator_minor >= 1
            && let Some(name_part) = hash.name_part()
        {
            later_parts.push(name_part);
        }
        if program.validator_minor >= 5 {
            later_parts.push(hash.hash_part());
        }
        later_parts.push(container::bitcode_part(program, b"DXIL", code));

        let parts: Vec<_> = self.interface_parts.iter().chain(&later_parts).collect();
        container::assemble(&parts)
    }

    fn reflection_container(&self, statistics: &ContainerPart) -> Vec<u8> {
        let mut bytes = statistics.with_header();
        for part in &self.interface_parts {
            if part.fourcc == *b"RDAT" {
                bytes.extend(part.with_header());
            }
        }
        bytes
    }

    /// Adds debug information to the module. A shader also gets its `reflection` metadata.
    fn convert_to_debug_module(
        &mut self,
        reflection: Vec<(&'static str, MdNode)>,
        locator: Locator,
    ) {
        let program = &self.program;
        // A library keeps its own metadata, in which the resources already have their names, and
        // refer to the globals that its code loads.
        if program.stage().is_some() {
            self.module.named_metadata = reflection;
        }
        debug::add_debug_info(
            &mut self.module,
            &self.debug_values,
            program.cx,
            locator,
            program.options.optimise,
        );
    }

    /// Returns an `ILDB` part that holds the module as it is now.
    fn debug_module_part(&self) -> ContainerPart {
        container::bitcode_part(&self.program, b"ILDB", &self.module.bitcode())
    }

    /// Returns the PDB file. It holds a container with the PDB's name, the hash, the sources and
    /// the debug module. Under `-Zs` it has the reflection in place of a debug module.
    fn pdb(
        &mut self,
        hash: &ShaderHash,
        sources: &DebugSources,
        statistics: &ContainerPart,
    ) -> Vec<u8> {
        let options = &self.program.options.debug;
        let has_debug_module = options.level == DebugLevel::Full;
        let sources_are_in_module = has_debug_module && options.source_in_module;

        let mut own_parts = Vec::new();
        if let Some(name_part) = hash.name_part() {
            own_parts.push(name_part);
        }
        own_parts.push(hash.hash_part());
        if !sources_are_in_module {
            own_parts.push(ContainerPart::new(b"SRCI", sources.source_info_part()));
        }
        if has_debug_module {
            if sources_are_in_module {
                sources.embed(&mut self.module);
            } else {
                // The PDB's readers want the metadata for the sources, even if it is empty.
                DebugSources::blank().embed(&mut self.module);
            }
            own_parts.push(self.debug_module_part());
        }

        let mut parts: Vec<&ContainerPart> = own_parts.iter().collect();
        if !has_debug_module {
            parts.push(statistics);
        }
        container::write_pdb(&container::assemble(&parts), hash.digest)
    }
}

/// Returns the hash of a shader that has debug information, together with the name of its PDB.
fn hash_with_pdb_name(code: &[u8], sources: &DebugSources, options: &Options) -> ShaderHash {
    let mut hash = if options.debug.hash_sources {
        ShaderHash::of(code, Some(sources))
    } else {
        ShaderHash::of(code, None)
    };
    hash.pdb_name = match &options.debug.pdb_name {
        Some(name) => Some(name.clone()),
        None => Some(default_pdb_name(hash.digest)),
    };
    hash
}
