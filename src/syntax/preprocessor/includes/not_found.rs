//! Words the error for a file that cannot be found, and looks for the file that was meant.

use std::path::Path;

use super::{BuiltinHeader, Delimiters, HeaderName, IncludeResolver};
use crate::base::{Code, Diagnostic, Span, closest, files};

/// The one header that is built into DXC and not into hlslc.
const LINEAR_ALGEBRA_HEADER: &str = "dx/linalg.h";

impl IncludeResolver<'_> {
    /// Makes the error for a main file that does not exist.
    pub fn main_file_not_found(&self, path: &Path) -> Diagnostic {
        let message = format!("there is no file `{}`", path.display());
        let error = Diagnostic::error(Code::FileNotFound, Span::NONE, message);

        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match self.similar_path(folder, &name) {
            Some(similar) if similar != name => {
                let meant = files::join_like(path, folder, Path::new(&similar));
                error.help(format!("did you mean `{}`?", meant.display()))
            }
            _ => error,
        }
    }

    /// Makes the error for an `#include` whose search has failed.
    pub fn header_not_found(&self, name: &HeaderName) -> Diagnostic {
        let message = format!("cannot find `{}`", name.text);
        let error = Diagnostic::error(Code::FileNotFound, name.span, message);

        if name.text == LINEAR_ALGEBRA_HEADER {
            return error.note("it is for shader model 6.10, which hlslc does not support");
        }
        if BuiltinHeader::named(&name.text).is_some() {
            let advice = "a built-in header is found only in angle brackets";
            return error.suggest(advice, name.span, format!("<{}>", name.text));
        }

        for virtual_dir in self.virtual_dirs {
            if let Some(path) = virtual_dir.resolve(&name.text) {
                return error.note(format!("a virtual folder maps it to `{}`", path.display()));
            }
        }

        // The search path for quotes is the longer one, so it also finds a file whose name is right
        // but should not have been in angle brackets.
        for folder in self.search_path(Delimiters::Quotes) {
            if let Some(similar) = self.similar_path(&folder, &name.text) {
                let advice = explain_difference(&name.text, &similar);
                return error.suggest(advice, name.span, format!("\"{similar}\""));
            }
        }

        let error = error.help("name the folder that holds it with `-I`");
        let searched = self.search_path(name.delimiters);
        if searched.is_empty() {
            return error;
        }
        let searched: Vec<String> = searched.iter().map(|folder| quote_folder(folder)).collect();
        error.note(format!("looked in {}", searched.join(", ")))
    }

    /// Looks under `folder` for an existing path that resembles `written`: each of its components
    /// must be the written one, or a likely correction of it.
    fn similar_path(&self, folder: &Path, written: &str) -> Option<String> {
        let mut components: Vec<String> = Vec::new();
        for component in written.split('/') {
            let entries = self.file_system.list(&folder.join(components.join("/")));
            let exists = matches!(component, "" | "." | "..")
                || entries.iter().any(|entry| is_same_name(entry, component));
            let found = if exists {
                component
            } else {
                closest(component, entries.iter().map(String::as_str))?
            };
            components.push(found.to_owned());
        }
        Some(components.join("/"))
    }
}

/// Whether two names in a folder mean one file. Windows ignores letter case.
fn is_same_name(first: &str, second: &str) -> bool {
    first == second || (cfg!(windows) && first.eq_ignore_ascii_case(second))
}

/// Says why the name that was `written` did not lead to the `existing` file.
fn explain_difference(written: &str, existing: &str) -> String {
    if existing == written {
        "a name in angle brackets is sought only in `-I` folders; use quotes".into()
    } else if existing.eq_ignore_ascii_case(written) {
        format!("letter case matters on this system: the file is `{existing}`")
    } else {
        format!("did you mean `{existing}`?")
    }
}

/// Returns a folder's path in backticks. The empty path is the current folder.
fn quote_folder(folder: &Path) -> String {
    if folder.as_os_str().is_empty() {
        "`.`".into()
    } else {
        format!("`{}`", folder.display())
    }
}
