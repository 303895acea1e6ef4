//! The kinds of file that a compile can write, and where each one goes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, is_separator};

use super::destination::Destination;
use crate::target::{Extras, Target};

/// In the order in which the files are replaced. The binary is last, so that a build that was killed finds it stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Reports,
    Depfile,
    Pdb,
    Hash,
    RootSignature,
    ReflectionPart,
    Reflection,
    Text,
    Header,
    Binary,
}

impl Kind {
    /// Its flag, the extension that it gets in a folder, and what the compile must make for it.
    fn row(self) -> (&'static str, &'static str, Extras) {
        match self {
            Kind::Reports => ("-Fe", "log", Extras::empty()),
            Kind::Depfile => ("-MF", "d", Extras::empty()),
            Kind::Pdb => ("-Fd", "pdb", Extras::PDB),
            Kind::Hash => ("-Fsh", "hash", Extras::HASH),
            Kind::RootSignature => ("-Frs", "rootsig", Extras::ROOT_SIGNATURE),
            Kind::ReflectionPart => ("-Fre", "refl", Extras::REFLECTION_CONTAINER),
            Kind::Reflection => ("--reflect", "json", Extras::REFLECTION),
            Kind::Text => ("-Fc", "txt", Extras::empty()),
            Kind::Header => ("-Fh", "h", Extras::empty()),
            Kind::Binary => ("-Fo", "dxil", Extras::empty()),
        }
    }

    pub fn flag(self) -> &'static str {
        self.row().0
    }

    pub fn extras(self) -> Extras {
        self.row().2
    }

    pub fn needs_binary(self) -> bool {
        !matches!(self, Kind::Reports | Kind::Depfile | Kind::Text)
    }

    pub fn needs_dxil(self) -> bool {
        matches!(self, Kind::Pdb | Kind::ReflectionPart)
    }
}

#[derive(Debug)]
pub struct Place {
    pub kind: Kind,
    pub path: PathBuf,
    /// Only its folder was named. That is made if it is missing.
    pub is_in_folder: bool,
}

#[derive(Default)]
pub struct Outputs {
    named: BTreeMap<Kind, PathBuf>,
    /// `-Vn`.
    pub variable: Option<String>,
    /// `-M`.
    pub only_dependencies: bool,
    /// `-H`.
    pub lists_includes: bool,
    /// `-extractrootsignature`. Unlike `-Frs`, it fails if there is none.
    pub extracts_root_signature: bool,
    /// `-MP`.
    pub empty_rules: bool,
    /// DXC puts the file of `-MD` beside the source, where the compiles of one source would overwrite each other's.
    pub depfile_beside_output: bool,
}

/// The folder that `path` names by ending in a separator. Scripts from Windows use a backslash on any system.
fn as_folder(path: &Path) -> Option<&Path> {
    match path.to_str().and_then(|text| text.strip_suffix('\\')) {
        Some(folder) if !is_separator('\\') => Some(Path::new(folder)),
        _ => path
            .to_string_lossy()
            .ends_with(is_separator)
            .then_some(path),
    }
}

impl Outputs {
    pub fn name(&mut self, kind: Kind, path: PathBuf) {
        self.named.insert(kind, path);
    }

    pub fn retain(&mut self, keep: impl Fn(Kind) -> bool) {
        self.named.retain(|&kind, _| keep(kind));
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.named.keys().copied()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.named.contains_key(&kind)
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.only_dependencies
    }

    /// What was named for `kind`, unless it is a folder.
    pub fn file(&self, kind: Kind) -> Option<&Path> {
        self.named
            .get(&kind)
            .map(PathBuf::as_path)
            .filter(|path| as_folder(path).is_none())
    }

    pub fn has_folder(&self) -> bool {
        self.named.values().any(|path| as_folder(path).is_some())
    }

    /// As in DXC, the small side files do not keep the assembly from being printed.
    pub fn prints_text(&self) -> bool {
        let is_small = |kind| {
            matches!(
                kind,
                Kind::Reports | Kind::Hash | Kind::RootSignature | Kind::ReflectionPart
            )
        };
        !self.extracts_root_signature && !self.only_dependencies && self.kinds().all(is_small)
    }

    /// The files of one compile. `suffix` tells it from the others of its source, and goes before each extension.
    pub fn places(&self, source: &Path, suffix: &str, target: Target) -> Vec<Place> {
        let named = |stem: Option<&OsStr>, extension: Option<&OsStr>| {
            let mut name = OsString::from(stem.unwrap_or_default());
            name.push(suffix);
            extension.inspect(|extension| name.extend([".".as_ref(), *extension]));
            name
        };
        // The extension of `sky.vert` is all that tells it from `sky.frag`.
        let is_generic = source
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("hlsl") || end == "fx");
        let stem = if is_generic {
            source.file_stem()
        } else {
            source.file_name()
        };
        let place = |(&kind, path): (&Kind, &PathBuf)| {
            let extension = if (kind, target) == (Kind::Binary, Target::Spirv) {
                "spv"
            } else {
                kind.row().1
            };
            let folder = as_folder(path);
            let path = match folder {
                Some(folder) => folder.join(named(stem, Some(extension.as_ref()))),
                None if suffix.is_empty() || Destination::of(path).is_stream() => path.clone(),
                None => path.with_file_name(named(path.file_stem(), path.extension())),
            };
            Place {
                kind,
                path,
                is_in_folder: folder.is_some(),
            }
        };
        let mut places: Vec<Place> = self.named.iter().map(place).collect();
        let depfile = places.iter().position(|place| place.kind == Kind::Depfile);
        if let Some((index, output)) = depfile
            .zip(places.last())
            .filter(|_| self.depfile_beside_output)
        {
            places[index] = Place {
                kind: Kind::Depfile,
                path: output.path.with_added_extension("d"),
                ..*output
            };
        }
        places
    }
}
