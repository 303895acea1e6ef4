//! The options for debug information, on either target.

use std::path::{Path, PathBuf};

use crate::base::files::portable_name;

/// How much debug information is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DebugLevel {
    #[default]
    None,
    /// `-Zs`: a PDB with only the sources and the flags.
    Sources,
    /// `-Zi`, or any `-fspv-debug`.
    Full,
}

bitflags::bitflags! {
    /// What `-fspv-debug` has named, with all that each name implies. `-Zi` alone gives the first
    /// four.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SpirvDebug: u8 {
        const FILE = 1;
        const SOURCE = 1 << 1;
        const LINE = 1 << 2;
        const TOOL = 1 << 3;
        /// `NonSemantic.Shader.DebugInfo.100`.
        const VULKAN = 1 << 4;
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct DebugOptions {
    pub level: DebugLevel,
    pub spirv: SpirvDebug,
    /// Whether the DXIL container holds the *debug module*, which is the code with its debug
    /// information: `-Qembed_debug`, or `-Zi` with neither `-Fd` nor `-Qstrip_debug`.
    pub embed: bool,
    /// `-Qsource_in_debug_module`: the sources go in the debug module, where older tools look.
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
    /// The name under which a path is recorded. Under `-fdebug-prefix-map=/home/me/game=src`,
    /// `/home/me/game/sky.hlsl` is `src/sky.hlsl`. The longest prefix that matches wins.
    pub fn recorded_name(&self, path: &str) -> String {
        let matches = self.prefixes.iter().filter_map(|(old, new)| {
            let rest = Path::new(path).strip_prefix(old).ok()?;
            Some((new, rest))
        });
        // The longest prefix leaves the shortest rest.
        let Some((new, rest)) = matches.min_by_key(|(_, rest)| rest.as_os_str().len()) else {
            return portable_name(path);
        };
        // The separator is a slash on every system, so the output does not depend on the machine.
        let mut name = new.clone();
        for part in rest {
            if !name.is_empty() {
                name.push('/');
            }
            name += &part.to_string_lossy();
        }
        name
    }
}
