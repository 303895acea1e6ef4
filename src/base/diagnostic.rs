//! Errors and warnings as data. Rendering them is the command line's job.

use super::{Code, Span, Warning};

/// For stages that stop at their first error.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Error(Code),
    Warning(Warning),
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that would mend the fault.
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

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// One clause in HLSL's words: lower case, no full stop, code in backticks.
    pub message: String,
    /// Where the caret goes. The text may be empty.
    pub primary: Label,
    pub secondary: Vec<Label>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    pub suggestion: Option<Suggestion>,
    /// Set when the only mistake is that the target is too old. The driver reads it when it infers a profile.
    pub requirement: Option<Requirement>,
}

// Marking these cold moves every error path out of the way of the code that compiles run.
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

    /// Valid HLSL that hlslc does not compile. `what` is a noun phrase.
    #[cold]
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(
            Code::Unsupported,
            span,
            format!("hlslc does not support {what} yet"),
        )
    }

    /// Text beside the caret.
    #[cold]
    pub fn label(mut self, text: impl Into<String>) -> Diagnostic {
        self.primary.text = text.into();
        self
    }

    /// Another place that bears on the fault.
    #[cold]
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.secondary.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    #[cold]
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    #[cold]
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help = Some(text.into());
        self
    }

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

/// The candidate that `written` most likely misspells.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let (folded, tolerance) = (written.to_lowercase(), written.len() / 3);
    candidates
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// What a compile has reported so far.
#[derive(Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        // Absurd input must not fill the memory with reports. The first error is always kept.
        if self.reported.len() < 100_000 || (diagnostic.is_error() && self.errors == 1) {
            self.reported.push(diagnostic);
        }
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.reported
    }
}
