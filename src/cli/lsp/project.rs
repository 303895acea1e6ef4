//! Analyses a file under the flags that its settings give it.
//!
//! A file that has no settings file above it gets two guesses in their place. Includes are also
//! sought in the workspace's folders, and a flag is added if an error shows that the file needs it.

use std::path::{Path, PathBuf};

use super::documents::Overlay;
use super::settings::{self, SettingsSource};
use super::uri;
use crate::base::Code;
use crate::driver::Request;
use crate::ide::{Analysis, Diagnostic};
use crate::{Compiler, Options, Target};

/// What all analyses share.
pub struct Project {
    compiler: Compiler,
    /// The flags of the server's command line.
    command_line: Request,
    /// The workspace's folders.
    pub folders: Vec<PathBuf>,
}

/// An analysis, and the settings files under which it was made.
pub struct Analysed {
    pub analysis: Analysis,
    pub settings_sources: Vec<SettingsSource>,
}

impl Project {
    pub fn new(command_line: &Request, folders: Vec<PathBuf>) -> Project {
        let mut command_line = command_line.clone();
        let current_folder = uri::absolute(Path::new("."));
        for flag in &mut command_line.flags {
            settings::resolve_folders(flag, &current_folder);
        }
        Project {
            compiler: Compiler::new(),
            command_line,
            folders,
        }
    }

    /// The settings files that apply to the file at `path`.
    pub fn settings_sources(&self, path: &Path, files: &Overlay) -> Vec<SettingsSource> {
        settings::load(path, &self.command_line, files).sources
    }

    /// Analyses the file at `root` with all that it includes.
    pub fn analyse(&self, root: &Path, files: &Overlay) -> Analysed {
        let settings = settings::load(root, &self.command_line, files);
        let words = settings.request.flags.iter().flat_map(|flag| flag.words());
        let options = Options::new(Target::Dxil).flags(words);
        let analysis = if settings.sources.is_empty() {
            self.analyse_with_guesses(root, options, files)
        } else {
            self.analyse_under(root, &options, files)
        };
        Analysed {
            analysis,
            settings_sources: settings.sources,
        }
    }

    fn analyse_with_guesses(&self, root: &Path, mut options: Options, files: &Overlay) -> Analysis {
        for folder in &self.folders {
            options = options.include_dir(folder);
        }
        let analysis = self.analyse_under(root, &options, files);

        let mut needed: Vec<&str> = analysis.diagnostics().iter().filter_map(cure).collect();
        if needed.is_empty() {
            return analysis;
        }
        needed.dedup();
        // The command line may contradict the guess.
        Analysis::new(&self.compiler, root, &options.flags(needed), files).unwrap_or(analysis)
    }

    fn analyse_under(&self, root: &Path, options: &Options, files: &Overlay) -> Analysis {
        Analysis::new(&self.compiler, root, options, files).expect("the flags have been validated")
    }
}

/// The flag that would cure `error`, if it is one that says nothing of the shader's quality.
fn cure(error: &Diagnostic) -> Option<&'static str> {
    const NATIVE_16_BIT: &str = "-enable-16bit-types";

    if error.code == Some(Code::OtherTarget.to_string()) {
        Some("-spirv")
    } else if error.help.iter().any(|help| help.contains(NATIVE_16_BIT)) {
        Some(NATIVE_16_BIT)
    } else {
        None
    }
}
