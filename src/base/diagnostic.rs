//! Errors and warnings as data. The driver decides which are shown, and the command renders them.
//!
//! A diagnostic is built by chaining:
//!
//! ```text
//! Diagnostic::error(Code::Redefinition, span, "`x` is defined twice")
//!     .related(earlier, "it was first defined here")
//!     .help("rename one of them")
//! ```

use super::{Code, Span, Warning};

/// The result of a step that stops at its first error.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Error(Code),
    Warning(Warning),
}

/// A range of the source, with text to show beside it.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that would fix the problem.
#[derive(Clone, Debug)]
pub struct Suggestion {
    pub message: String,
    pub span: Span,
    pub replacement: String,
}

/// A newer target on which an error would not occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// Shader model 6.N or later.
    ShaderModel(u8),
    /// SPIR-V 1.N or later.
    SpirvVersion(u8),
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// One clause in HLSL's words: lower case, no full stop, code in backticks.
    pub message: String,
    /// Where the caret goes. The text may be empty.
    pub primary: Label,
    /// Other places that bear on the problem.
    pub secondary: Vec<Label>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    pub suggestion: Option<Suggestion>,
    /// This is set when the only mistake is that the target is too old. The driver reads it when it
    /// infers a profile.
    pub requirement: Option<Requirement>,
}

// `#[cold]` keeps the code that builds diagnostics out of the hot paths of its callers.
impl Diagnostic {
    #[cold]
    fn new(kind: DiagnosticKind, span: Span, message: String) -> Diagnostic {
        let primary = Label {
            span,
            text: String::new(),
        };
        Diagnostic {
            kind,
            message,
            primary,
            secondary: Vec::new(),
            notes: Vec::new(),
            help: None,
            suggestion: None,
            requirement: None,
        }
    }

    #[cold]
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(DiagnosticKind::Error(code), span, message.into())
    }

    #[cold]
    pub fn warning(warning: Warning, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(DiagnosticKind::Warning(warning), span, message.into())
    }

    /// The error for valid HLSL that hlslc does not compile. `what` is a noun phrase.
    #[cold]
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(
            Code::Unsupported,
            span,
            format!("hlslc does not support {what} yet"),
        )
    }

    /// Sets the text beside the caret.
    #[cold]
    pub fn label(mut self, text: impl Into<String>) -> Diagnostic {
        self.primary.text = text.into();
        self
    }

    /// Adds another place that bears on the problem.
    #[cold]
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.secondary.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    /// Adds a fact that explains the problem.
    #[cold]
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Says what to do about the problem.
    #[cold]
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help = Some(text.into());
        self
    }

    /// Offers to put `replacement` in place of `span`.
    #[cold]
    pub fn suggest(
        mut self,
        message: impl Into<String>,
        span: Span,
        replacement: impl Into<String>,
    ) -> Diagnostic {
        self.suggestion = Some(Suggestion {
            message: message.into(),
            span,
            replacement: replacement.into(),
        });
        self
    }

    /// Records that a newer target would cure this error.
    #[cold]
    pub fn requires(mut self, requirement: Requirement) -> Diagnostic {
        self.requirement = Some(requirement);
        self
    }

    /// Offers the candidate that `written`, at `span`, most likely misspells, if there is one.
    #[cold]
    pub fn did_you_mean<'a>(
        self,
        span: Span,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match closest(written, candidates) {
            Some(name) => self.suggest(format!("did you mean `{name}`?"), span, name),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind, DiagnosticKind::Error(_))
    }
}

/// The candidate that `written` most likely misspells. Case is ignored, and one edit is allowed for
/// every three letters. Of equally near candidates, the first in sorted order wins.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let folded = written.to_lowercase();
    let tolerance = written.len() / 3;
    candidates
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= tolerance)
        .filter(|name| count_missing_letters(&folded, name) <= tolerance)
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// Counts the ASCII characters of the lower-case `word` that `name` has in neither case. Each needs
/// an edit of its own, so this is a quick lower bound on the distance between the two.
fn count_missing_letters(word: &str, name: &str) -> usize {
    let mut is_present = [false; 256];
    for byte in name.bytes() {
        is_present[usize::from(byte.to_ascii_lowercase())] = true;
    }
    let is_missing = |byte: &u8| byte.is_ascii() && !is_present[usize::from(*byte)];
    word.bytes().filter(is_missing).count()
}

/// What a compile has reported so far.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        /// Absurd input must not fill the memory with diagnostics.
        const MOST_KEPT: usize = 100_000;

        // The first error is kept even past the limit, so that a failed compile always shows one.
        let is_first_error = diagnostic.is_error() && self.errors == 0;
        if diagnostic.is_error() {
            self.errors += 1;
        }
        if self.reported.len() < MOST_KEPT || is_first_error {
            self.reported.push(diagnostic);
        }
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// About how much memory the list holds, in bytes.
    pub fn size(&self) -> usize {
        const TEXT_BYTES: usize = 256;
        self.reported.len() * (size_of::<Diagnostic>() + TEXT_BYTES)
    }

    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.reported
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.reported
    }
}
