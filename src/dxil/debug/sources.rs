//! The sources of a compile, as a debugger needs them to show a shader and to compile it again.
//!
//! A debug module carries them as named metadata:
//!
//! ```text
//! !dx.source.contents = !{!0, ...}      !0 = !{!"shader.hlsl", !"float4 main() ..."}
//! !dx.source.defines = !{!1}            !1 = !{!"FOG=1", ...}
//! !dx.source.mainFileName = !{!2}       !2 = !{!"shader.hlsl"}
//! !dx.source.args = !{!3}               !3 = !{!"-T", !"ps_6_0", ...}
//! ```

use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::Locator;
use crate::target::Options;

/// The source files, macro definitions and arguments that a debugger needs to compile a shader
/// again.
pub struct DebugSources<'a> {
    /// The name and the text of each file, with the compiled file first.
    pub files: Vec<(String, String)>,
    /// The name and the value of each macro that the options define.
    defines: &'a [(String, String)],
    /// The command line of the compile, one word to an item.
    pub arguments: &'a [String],
}

impl<'a> DebugSources<'a> {
    /// Collects the sources of a compile.
    pub fn new(locator: &Locator<'a>, options: &'a Options) -> DebugSources<'a> {
        DebugSources {
            files: locator.texts().collect(),
            defines: &options.defines,
            arguments: &options.debug.arguments,
        }
    }

    /// Returns empty sources, for the module in a PDB that has the real ones in its `SRCI` part.
    /// The PDB's readers want the metadata lists even so.
    pub fn blank() -> DebugSources<'a> {
        DebugSources {
            files: vec![(String::new(), String::new())],
            defines: &[],
            arguments: &[],
        }
    }

    /// Gives the module these sources as `dx.source.*` metadata, in place of any that it has.
    pub fn embed(&self, module: &mut Module) {
        module
            .named_metadata
            .retain(|(list, _)| !list.starts_with("dx.source."));

        for (name, text) in &self.files {
            append_strings(module, "dx.source.contents", [name, text]);
        }
        let defines = self.defines.iter();
        let defines = defines.map(|(name, value)| format!("{name}={value}"));
        append_strings(module, "dx.source.defines", defines);
        let (main_file_name, _) = &self.files[0];
        append_strings(module, "dx.source.mainFileName", [main_file_name]);
        append_strings(module, "dx.source.args", self.arguments);
    }
}

/// Appends a tuple of these strings to the named metadata `list`.
fn append_strings(
    module: &mut Module,
    list: &'static str,
    strings: impl IntoIterator<Item = impl AsRef<str>>,
) {
    let nodes: Vec<MdNode> = strings
        .into_iter()
        .map(|string| module.md_string(string.as_ref()))
        .collect();
    let tuple = module.md_tuple(nodes);
    module.named_metadata.push((list, tuple));
}
