//! The settings of a compile, which are the command's flags.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use crate::base::Result;
use crate::driver::Request;
use crate::driver::flags::{self, table, usage_error};
use crate::target::{DebugLevel, Extras, Target};

/// How to compile. What is not named is found from the shader, as by `hlslc FILE -o OUTPUT`.
///
/// Nothing is checked until the compile, which reports a mistake as
/// [`ErrorKind::Options`](super::ErrorKind::Options).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    flags: Vec<OsString>,
}

impl Options {
    /// DXC's defaults for `target`.
    pub fn new(target: Target) -> Options {
        let flags = match target {
            Target::Dxil => Vec::new(),
            Target::Spirv => vec!["-spirv".into()],
        };
        Options { flags }
    }

    /// The stage and the shader model, such as `ps_6_0`.
    pub fn profile(self, profile: &str) -> Options {
        self.flags(["-T", profile])
    }

    /// The entry point's name.
    pub fn entry(self, name: &str) -> Options {
        self.flags(["-E", name])
    }

    /// Defines a macro.
    pub fn define(self, name: &str, value: impl fmt::Display) -> Options {
        self.flags(["-D", &format!("{name}={value}")])
    }

    /// Adds a folder to those in which includes are sought.
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> Options {
        self.flags.extend(["-I".into(), folder.as_ref().into()]);
        self
    }

    /// Adds flags as the command takes them, one word each: `["-HV", "2018", "-Zi"]`.
    ///
    /// Those that name an output or concern the terminal belong to the command alone.
    pub fn flags(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Options {
        self.flags
            .extend(words.into_iter().map(|word| word.as_ref().into()));
        self
    }

    /// Reads the flags. The library always makes the reflection, and the PDB if there is debug
    /// information.
    pub(crate) fn request(&self) -> Result<Request> {
        let known: Vec<_> = table::all().map(|flag| &flag.spec).collect();
        let arguments = flags::split(self.flags.clone(), &known)?;
        let ignores_unknown_flags = arguments.ignores_unknown_flags();
        for word in arguments.words {
            match word.unknown_flag {
                Some(_) if ignores_unknown_flags => {}
                Some(error) => return Err(error.into()),
                None => {
                    return Err(
                        usage_error(format!("`{}` is not a flag", word.text.display())).into(),
                    );
                }
            }
        }

        let mut request = Request {
            infers_entry: true,
            ..Request::default()
        };
        for flag in arguments.flags {
            request.apply(flag)?;
        }
        request.options.extras = Extras::REFLECTION;
        if request.options.debug.level != DebugLevel::None {
            request.options.extras |= Extras::PDB;
        }
        Ok(request)
    }
}
