//! The kinds of file that a compile can write, and where each one goes.
//!
//! A flag such as `-Fo` names a file, or a folder if the path ends in a separator. [`Outputs`]
//! holds what the flags have named, and [`Outputs::files`] works out the paths for one compile.

pub mod dependencies;
pub mod destination;
pub mod header;
mod in_use;
pub mod write;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, is_separator};

use self::destination::Destination;
use crate::base::Result;
use crate::target::{Extras, Target};

/// The variants are in the order in which the files are replaced. The binary is last, so that a
/// build that was killed half-way finds it out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutputKind {
    /// The errors and warnings.
    Log,
    Depfile,
    Pdb,
    Hash,
    RootSignature,
    PrivateData,
    /// DXIL's reflection part, in a container of its own.
    ReflectionPart,
    /// The reflection as JSON.
    Reflection,
    /// The assembly, or the text of an earlier stage.
    Text,
    /// The binary as a C array.
    Header,
    Binary,
}

/// The facts about one kind of output.
struct KindRow {
    flag: &'static str,
    /// The extension that the file gets when only its folder is named.
    extension: &'static str,
    /// What the compile must make for it, beside the binary.
    extras: Extras,
}

impl OutputKind {
    fn row(self) -> KindRow {
        let (flag, extension, extras) = match self {
            OutputKind::Log => ("-Fe", "log", Extras::empty()),
            OutputKind::Depfile => ("-MF", "d", Extras::empty()),
            OutputKind::Pdb => ("-Fd", "pdb", Extras::PDB),
            OutputKind::Hash => ("-Fsh", "hash", Extras::HASH),
            OutputKind::RootSignature => ("-Frs", "rootsig", Extras::ROOT_SIGNATURE),
            OutputKind::PrivateData => ("-getprivate", "priv", Extras::empty()),
            OutputKind::ReflectionPart => ("-Fre", "refl", Extras::REFLECTION_CONTAINER),
            OutputKind::Reflection => ("--reflect", "json", Extras::REFLECTION),
            OutputKind::Text => ("-Fc", "txt", Extras::ASSEMBLY),
            OutputKind::Header => ("-Fh", "h", Extras::ASSEMBLY),
            OutputKind::Binary => ("-Fo", "dxil", Extras::empty()),
        };
        KindRow {
            flag,
            extension,
            extras,
        }
    }

    pub fn flag(self) -> &'static str {
        self.row().flag
    }

    pub fn extras(self) -> Extras {
        self.row().extras
    }

    fn extension(self, target: Target) -> &'static str {
        match (self, target) {
            (OutputKind::Binary, Target::Spirv) => "spv",
            _ => self.row().extension,
        }
    }

    /// Whether the compile must run to its end for this output.
    pub fn needs_binary(self) -> bool {
        !matches!(
            self,
            OutputKind::Log | OutputKind::Depfile | OutputKind::Text
        )
    }

    /// Whether it is an error to ask for this output of SPIR-V.
    pub fn needs_dxil(self) -> bool {
        matches!(
            self,
            OutputKind::Pdb | OutputKind::ReflectionPart | OutputKind::PrivateData
        )
    }

    /// Whether the file is simply left out for a shader that has no such part. A build passes these
    /// flags for every shader, and DXC allows that.
    pub fn is_optional(self) -> bool {
        matches!(
            self,
            OutputKind::RootSignature | OutputKind::Hash | OutputKind::ReflectionPart
        )
    }
}

/// One file that one compile is to write.
#[derive(Clone, Debug)]
pub struct OutputFile {
    pub kind: OutputKind,
    pub path: PathBuf,
    /// Whether only the folder was named, so that the file's name comes from the shader's.
    pub is_in_folder: bool,
}

impl OutputFile {
    /// Makes the file's folder, if it was named as a folder. A file that is named in full must be
    /// in a folder that exists.
    pub fn make_folder(&self) -> Result<()> {
        match self.path.parent() {
            Some(folder) if self.is_in_folder => write::folder(folder),
            _ => Ok(()),
        }
    }
}

/// What the flags have said about outputs.
#[derive(Clone, Default)]
pub struct Outputs {
    named: BTreeMap<OutputKind, PathBuf>,
    /// The name that `-Vn` gives the header's array.
    pub header_variable: Option<String>,
    /// Under `-M`, only the dependencies are found, and nothing is compiled.
    pub only_dependencies: bool,
    /// Under `-H`, each include is printed.
    pub lists_includes: bool,
    /// Under `-extractrootsignature`, a shader that has none is an error. Under `-Frs` it is not.
    pub extracts_root_signature: bool,
    /// Under `-verifyrootsignature`, the verdict is printed in place of the assembly.
    pub verifies_root_signature: bool,
    /// Under `-MP`, the depfile has an empty rule for each include.
    pub empty_rules: bool,
    /// Whether the depfile is named after the main output. DXC names it after the source, where
    /// the compiles of one source would overwrite each other's.
    pub depfile_beside_output: bool,
}

impl Outputs {
    /// Names the file or the folder for one kind of output.
    pub fn name(&mut self, kind: OutputKind, path: PathBuf) {
        self.named.insert(kind, path);
    }

    pub fn retain(&mut self, keep: impl Fn(OutputKind) -> bool) {
        self.named.retain(|&kind, _| keep(kind));
    }

    pub fn kinds(&self) -> impl Iterator<Item = OutputKind> {
        self.named.keys().copied()
    }

    pub fn has(&self, kind: OutputKind) -> bool {
        self.named.contains_key(&kind)
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.only_dependencies
    }

    /// The path that was named for `kind`, unless it is a folder.
    pub fn file(&self, kind: OutputKind) -> Option<&Path> {
        let path = self.named.get(&kind)?;
        if as_folder(path).is_some() {
            None
        } else {
            Some(path)
        }
    }

    pub fn has_folder(&self) -> bool {
        self.named.values().any(|path| as_folder(path).is_some())
    }

    /// Whether the text goes to standard output, as it does when no real output is named. As in
    /// DXC, the log and the optional parts do not count.
    pub fn prints_text(&self) -> bool {
        let has_only_side_files = self
            .kinds()
            .all(|kind| kind == OutputKind::Log || kind.is_optional());
        has_only_side_files
            && !self.extracts_root_signature
            && !self.verifies_root_signature
            && !self.only_dependencies
    }

    /// The files of one compile of `source`. `suffix` tells its permutation from the others, and
    /// goes before each extension.
    pub fn files(&self, source: &Path, suffix: &str, target: Target) -> Vec<OutputFile> {
        let mut files = Vec::new();
        for (&kind, named) in &self.named {
            let folder = as_folder(named);
            let path = if let Some(folder) = folder {
                let extension = OsStr::new(kind.extension(target));
                folder.join(file_name(shader_stem(source), suffix, Some(extension)))
            } else if suffix.is_empty() || Destination::of(named).is_stream() {
                named.clone()
            } else {
                named.with_file_name(file_name(named.file_stem(), suffix, named.extension()))
            };
            files.push(OutputFile {
                kind,
                path,
                is_in_folder: folder.is_some(),
            });
        }

        if self.depfile_beside_output
            && let Some(index) = files
                .iter()
                .position(|file| file.kind == OutputKind::Depfile)
            && let Some(main_output) = files.last()
        {
            files[index] = OutputFile {
                kind: OutputKind::Depfile,
                path: main_output.path.with_added_extension("d"),
                is_in_folder: main_output.is_in_folder,
            };
        }
        files
    }
}

/// The folder that `path` names by ending in a separator. Scripts from Windows use a backslash on
/// any system.
fn as_folder(path: &Path) -> Option<&Path> {
    if path.to_string_lossy().ends_with(is_separator) {
        return Some(path);
    }
    path.to_str()?.strip_suffix('\\').map(Path::new)
}

/// The part of a shader's name that its outputs keep. Only a generic extension is dropped, because
/// that of `sky.vert` is all that tells it from `sky.frag`.
fn shader_stem(source: &Path) -> Option<&OsStr> {
    match source.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("hlsl") || extension == "fx" => {
            source.file_stem()
        }
        _ => source.file_name(),
    }
}

fn file_name(stem: Option<&OsStr>, suffix: &str, extension: Option<&OsStr>) -> OsString {
    let mut name = OsString::from(stem.unwrap_or_default());
    name.push(suffix);
    if let Some(extension) = extension {
        name.push(".");
        name.push(extension);
    }
    name
}
