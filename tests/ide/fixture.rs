//! Files in memory with a cursor in one of them, and their analysis.

use std::io;
use std::path::{Path, PathBuf};

use hlslc::ide::{Analysis, FileRange, Files, FolderEntry};
use hlslc::{Compiler, Options, Target};

/// The mark for the cursor in a test's source.
const CURSOR: &str = "$0";

/// Each file's path and text. The first is the root.
#[derive(Clone)]
pub struct Memory(pub Vec<(PathBuf, String)>);

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| name == path);
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.clone().into())
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        let mut entries = Vec::new();
        for (path, _) in &self.0 {
            if let Ok(rest) = path.strip_prefix(folder)
                && let Some(name) = rest.iter().next()
            {
                entries.push(FolderEntry {
                    name: name.to_string_lossy().into(),
                    is_folder: rest.iter().count() > 1,
                });
            }
        }
        entries
    }
}

impl Memory {
    pub fn analyse(&self, compiler: &Compiler, flags: &str) -> Analysis {
        let options = Options::new(Target::Dxil).flags(flags.split_whitespace());
        Analysis::new(compiler, &self.0[0].0, &options, self).expect("the flags are valid")
    }
}

pub struct Fixture {
    pub files: Memory,
    pub analysis: Analysis,
    /// The file that has the cursor, or else the root.
    pub path: PathBuf,
    pub offset: usize,
}

impl Fixture {
    pub fn new(source: &str) -> Fixture {
        Fixture::with(&[("main.hlsl", source)], "")
    }

    pub fn with(sources: &[(&str, &str)], flags: &str) -> Fixture {
        let mut files = Memory(Vec::new());
        let mut path = sources[0].0;
        let mut offset = 0;
        for &(name, source) in sources {
            if let Some(cursor) = source.find(CURSOR) {
                path = name;
                offset = cursor;
            }
            files.0.push((name.into(), source.replace(CURSOR, "")));
        }
        Fixture {
            analysis: files.analyse(&Compiler::new(), flags),
            files,
            path: path.into(),
            offset,
        }
    }

    /// Returns the text of all files, with what `edit` makes of the text at each of the `places`.
    pub fn edited(&self, places: &[FileRange], edit: impl Fn(&str) -> String) -> String {
        let mut texts = Vec::new();
        for (path, text) in &self.files.0 {
            let mut edited = text.clone();
            for place in places.iter().rev() {
                if place.path == *path {
                    edited.replace_range(place.range.clone(), &edit(&text[place.range.clone()]));
                }
            }
            texts.push(edited);
        }
        texts.join("\n")
    }

    /// Returns the text of all files, with `«` and `»` round each of the `places`.
    pub fn marked(&self, places: &[FileRange]) -> String {
        self.edited(places, |text| format!("«{text}»"))
    }
}

/// Returns `source` without the marks of [`Fixture::marked`].
pub fn unmarked(source: &str) -> String {
    source.replace(['«', '»'], "")
}

/// Returns `source` without its cursor.
pub fn without_cursor(source: &str) -> String {
    source.replace(CURSOR, "")
}
