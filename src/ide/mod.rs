//! Answers an editor's questions about a shader, as plain data. The language server and the web
//! page are built on it. It is not part of the stable API.
//!
//! An [`Analysis`] is a snapshot of one root file and of all that it includes. It is made by the
//! compiler's own front end, which is asked to log what each name refers to. After an edit, make a
//! new one: the [`Compiler`]'s caches let it go on from the last declaration before the edit.
//!
//! ```text
//! Files -> driver::Snapshot -+-> diagnostics
//!                            +-> index -> hover, navigation, outline, rename, buffers, semantic_tokens
//!                            +-> typing, which analyses a copy with a probe at the cursor
//! ```
//!
//! - A path is as the search for an include spelled it, with `.` and `..` resolved by their text.
//! - An offset counts bytes of [`Analysis::text`]. `#line` changes neither paths nor offsets.
//! - All runs on the calling thread, which needs a stack of [`crate::dxc::STACK_SIZE`]. A panic is
//!   not caught.

mod answers;
mod buffers;
mod describe;
mod diagnostics;
mod files;
mod folding;
mod hover;
mod index;
mod navigation;
mod outline;
mod places;
mod rename;
mod semantic_tokens;
mod typing;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use self::answers::*;
use self::files::{FileReader, FileSet};
pub use self::files::{Files, FolderEntry};
use self::index::Index;
use crate::api::{Compiler, Error, Options};
use crate::driver::stages::Snapshot;
use crate::driver::{Caches, Job, Request};
use crate::reflection::Reflection;

/// All that is known about one root file and its includes, at one moment. It never changes, and it
/// never reads a file again.
pub struct Analysis {
    settings: Settings,
    files: FileSet,
    snapshot: Snapshot,
    diagnostics: Vec<Diagnostic>,
    // The rest is made when a query first needs it.
    index: OnceLock<Index>,
    /// The same files for SPIR-V if the flags name DXIL, and the other way round.
    for_other_target: OnceLock<Box<Analysis>>,
    /// The interface of the compiled entry point, if there is one and it compiles.
    reflection: OnceLock<Option<Reflection>>,
}

/// What an analysis is made from, besides the files. Some queries make another analysis from it.
#[derive(Clone)]
struct Settings {
    root: PathBuf,
    request: Request,
    job: Job,
    caches: Arc<Caches>,
}

impl Analysis {
    /// Preprocesses, parses and checks the file `root`. It fails only if the `options` are wrong.
    pub fn new(
        compiler: &Compiler,
        root: &Path,
        options: &Options,
        files: &dyn Files,
    ) -> Result<Analysis, Error> {
        let in_options = |error: Box<_>| Error::in_options(*error);
        let mut request = options.request().map_err(in_options)?;
        request.error_limit = usize::MAX;
        let settings = Settings {
            root: root.to_owned(),
            job: request.job().map_err(in_options)?,
            request,
            caches: Arc::clone(&compiler.caches),
        };
        Ok(Analysis::with_settings(settings, files))
    }

    fn with_settings(settings: Settings, files: &dyn Files) -> Analysis {
        let reader = FileReader::new(files);
        let snapshot = Snapshot::new(&settings.root, &settings.job, &reader, &settings.caches);
        let files = reader.into_files();
        Analysis {
            diagnostics: diagnostics::convert(&snapshot.reports, &files),
            settings,
            files,
            snapshot,
            index: OnceLock::new(),
            for_other_target: OnceLock::new(),
            reflection: OnceLock::new(),
        }
    }

    /// The files that were read, with the root first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.ids().map(|id| self.files[id].path.as_path())
    }

    /// The paths that were looked for and could not be read. To create one changes the result.
    pub fn missing_files(&self) -> impl Iterator<Item = &Path> {
        self.files.missing.iter().map(PathBuf::as_path)
    }

    /// The text of a file that was read, as UTF-8 without a byte-order mark.
    pub fn text(&self, path: &Path) -> Option<&str> {
        Some(self.files[self.files.find(path)?].written_text())
    }
}
