//! The sources and the arguments that a debugger shows and compiles again, and their metadata.

use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::Locator;
use crate::target::Options;

/// The source files, macro definitions and arguments that a debugger needs to compile a shader
/// again.
pub struct DebugSources<'a> {
    /// The name and the text of each file, with the compiled file first.
    pub files: Vec<(String, String)>,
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

    /// Returns empty sources, for the module in a PDB that has a `SRCI` part. The PDB's readers
    /// want the metadata lists even so.
    pub fn blank() -> DebugSources<'a> {
        DebugSources {
            files: vec![Default::default()],
            defines: &[],
            arguments: &[],
        }
    }

    /// Gives the module these sources as `dx.source.*` metadata, in place of any that it has.
    pub fn embed(&self, module: &mut Module) {
        fn texts(module: &mut Module, texts: impl IntoIterator<Item = impl AsRef<str>>) -> MdNode {
            let texts: Vec<_> = texts
                .into_iter()
                .map(|text| module.md_string(text.as_ref()))
                .collect();
            module.md_tuple(texts)
        }
        let contents = self
            .files
            .iter()
            .map(|(name, text)| ("dx.source.contents", texts(module, [name, text])));
        let mut named: Vec<_> = contents.collect();
        named.extend([
            (
                "dx.source.defines",
                texts(
                    module,
                    self.defines
                        .iter()
                        .map(|(name, value)| format!("{name}={value}")),
                ),
            ),
            ("dx.source.mainFileName", texts(module, [&self.files[0].0])),
            ("dx.source.args", texts(module, self.arguments)),
        ]);
        module
            .named_metadata
            .retain(|list| !list.0.starts_with("dx.source."));
        module.named_metadata.extend(named);
    }
}
