//! Answers the playground's questions about one shader, as JSON. It is not part of the stable API.
//!
//! The page is in `book/playground`, where `answers.ts` describes each answer, and `src/web` makes
//! this module callable from JavaScript. Every question comes with the source and with flags as the
//! command takes them.
//!
//! - `editing` has the errors, hover, completion and colours, which come from [`crate::ide`].
//! - `layouts` has the layout view, the cast view and the host structs.
//! - `outputs` has what a compile makes.
//!
//! All runs on the calling thread, and a panic is not caught.

mod editing;
mod layouts;
mod outputs;

use std::io;
use std::path::Path;

use serde_json::{Value, json};

pub use self::layouts::HostLanguage;
pub use self::outputs::Compiled;
use crate::api::{Compiler, Options, normalised};
use crate::base::Diagnostic;
use crate::base::files::FileSystem;
use crate::driver::{Report, Severity};
use crate::ide::Files;
use crate::target::{Profile, Target};

/// The name of the source, in messages and in debug information.
const FILE_NAME: &str = "shader.hlsl";

/// A compiler that is kept from one question to the next, for the sake of its caches.
#[derive(Default)]
pub struct Playground {
    compiler: Compiler,
}

/// A source, and the flags of one configuration.
#[derive(Clone, Copy)]
pub struct Shader<'s> {
    /// The text of the only file. It can include the built-in headers, and nothing else.
    pub source: &'s str,
    /// The flags, one word each.
    pub flags: &'s [String],
}

impl Shader<'_> {
    fn options(self) -> Options {
        Options::new(Target::Dxil).flags(self.flags)
    }
}

impl FileSystem for Shader<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if normalised(path) == Path::new(FILE_NAME) {
            Ok(self.source.into())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }
}

impl Files for Shader<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        FileSystem::read(self, path)
    }
}

/// Why a question has no answer: the errors, as the command would print them.
#[derive(Debug)]
pub struct Refusal(String);

impl Refusal {
    fn from_reports(reports: &[Report]) -> Refusal {
        let mut text = String::new();
        for report in reports {
            if report.severity == Severity::Error {
                text += &report.to_string();
            }
        }
        Refusal(text)
    }

    /// The answer that stands in for the one that was asked for.
    pub fn to_json(&self) -> Value {
        json!({ "refusal": self.0.trim_end() })
    }
}

impl From<Box<Diagnostic>> for Refusal {
    fn from(error: Box<Diagnostic>) -> Refusal {
        Refusal::from_reports(&[Report::unplaced(*error)])
    }
}

/// The names of all the profiles that `-T` takes.
pub fn profiles() -> Value {
    Profile::all().map(|profile| profile.to_string()).collect()
}
