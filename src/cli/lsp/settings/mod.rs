//! Finds the flags under which a file is checked.
//!
//! They come from the server's command line, and from each `shadertoolsconfig.json` in the file's
//! folder and the folders above it, up to one that says `"root": true`. A nearer file wins: its
//! macros and flags replace those of a further one, and its include folders are searched first.

mod file;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::file::SettingsFile;
pub use self::file::SettingsProblem;
use super::documents::Overlay;
use crate::driver::Request;
use crate::driver::flags::FlagUse;

pub const FILE_NAME: &str = "shadertoolsconfig.json";

/// The settings of the files in one folder.
pub struct Settings {
    /// The flags, which are known to be valid together.
    pub request: Request,
    /// The settings files that have been read.
    pub sources: Vec<SettingsSource>,
}

/// A settings file, with what is wrong in it.
pub struct SettingsSource {
    pub path: PathBuf,
    pub text: String,
    pub problems: Vec<SettingsProblem>,
}

/// Whether the file at `path` holds settings and not a shader.
pub fn is_settings_file(path: &Path) -> bool {
    path.file_name() == Some(FILE_NAME.as_ref())
}

/// Returns the settings for the file at `path`. `command_line` has the flags that come first.
pub fn load(path: &Path, command_line: &Request, files: &Overlay) -> Settings {
    let mut found = Vec::new();
    for folder in path.ancestors().skip(1) {
        let path = folder.join(FILE_NAME);
        let Ok(text) = files.read_text(&path) else {
            continue;
        };
        let file = SettingsFile::parse(&text, folder);
        let is_root = file.is_root;
        found.push((path, text, file));
        if is_root {
            break;
        }
    }

    let mut settings = Settings {
        request: command_line.clone(),
        sources: Vec::new(),
    };
    for (path, text, mut file) in found.into_iter().rev() {
        settings.request = file.apply_over(&settings.request);
        settings.sources.push(SettingsSource {
            path,
            text,
            problems: file.problems,
        });
    }
    settings
}

/// Makes the folders that `flag` names absolute, given that they are relative to `base`.
pub fn resolve_folders(flag: &mut FlagUse, base: &Path) {
    let Some(value) = flag.values.first_mut() else {
        return;
    };
    let written = value.to_string_lossy().replace('\\', "/");
    let (start, folder) = match (flag.spec.name, written.find('=')) {
        ("-I", _) => ("", written.as_str()),
        ("--virtual-dir", Some(equals)) => written.split_at(equals + 1),
        _ => return,
    };
    *value = OsString::from(start);
    value.push(crate::api::normalised(&base.join(folder)));
}
