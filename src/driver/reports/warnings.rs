//! Decides which warnings are shown, and which of them are errors.
//!
//! Each warning has a default level. The `-W` flags change it for the whole file, and
//! `#pragma dxc diagnostic` changes it from the pragma's line on. The last setting wins.

use super::Severity;
use crate::base::{Diagnostic, DiagnosticKind, Origin, SourceMap, Span, Warning};
use crate::syntax::{Pragma, PragmaEffect, WarningControl, WarningLevel};

/// What the command line says about warnings.
#[derive(Clone, Debug, Default)]
pub struct WarningFlags {
    /// `-no-warnings` hides them all.
    pub silent: bool,
    /// `-WX` makes errors of the warnings that DXC has too.
    pub as_errors: bool,
    /// The `-W` flags in order, each with the name of its warning. A name that no warning has is
    /// allowed, because DXC has more warnings.
    settings: Vec<(String, Setting)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setting {
    Level(WarningLevel),
    /// `-Wno-error=NAME` keeps a warning from being an error, and does not turn it on.
    NeverError,
}

impl WarningFlags {
    /// Obeys the flag that is `-W` followed by `text`.
    pub fn set(&mut self, text: &str) {
        if text == "error" || text == "no-error" {
            self.as_errors = text == "error";
            return;
        }
        let (name, setting) = if let Some(name) = text.strip_prefix("error=") {
            (name, Setting::Level(WarningLevel::Error))
        } else if let Some(name) = text.strip_prefix("no-error=") {
            (name, Setting::NeverError)
        } else if let Some(name) = text.strip_prefix("no-") {
            (name, Setting::Level(WarningLevel::Ignored))
        } else {
            (text, Setting::Level(WarningLevel::Warning))
        };
        self.settings.push((name.into(), setting));
    }

    /// Sorts the diagnostics into source order, gives each its severity, and drops the warnings
    /// that are turned off.
    pub fn grade(
        &self,
        mut diagnostics: Vec<Diagnostic>,
        pragmas: &[Pragma],
        sources: &SourceMap,
    ) -> Vec<(Severity, Diagnostic)> {
        // What has no place in the source, such as a missing entry point, comes last.
        let position = |span: Span| (span == Span::NONE, sources.order(span));
        diagnostics.sort_by_cached_key(|diagnostic| position(diagnostic.primary.span));

        let mut pragmas = pragmas.iter().peekable();
        let mut state = PragmaState::default();
        let mut graded = Vec::new();
        for diagnostic in diagnostics {
            let here = position(diagnostic.primary.span);
            while let Some(pragma) = pragmas.next_if(|pragma| position(pragma.span) <= here) {
                if let PragmaEffect::Warnings(control) = &pragma.effect {
                    state.obey(control);
                }
            }
            let severity = match diagnostic.kind {
                DiagnosticKind::Error(_) => Some(Severity::Error),
                DiagnosticKind::Warning(warning) => self.severity(warning, &state),
            };
            if let Some(severity) = severity {
                graded.push((severity, diagnostic));
            }
        }
        graded
    }

    /// The severity of a warning where `pragmas` are in force, or `None` if it is not shown.
    fn severity(&self, warning: Warning, pragmas: &PragmaState) -> Option<Severity> {
        let is_error_by_default = warning.origin() == Origin::DxcError;
        let mut level = if is_error_by_default {
            WarningLevel::Error
        } else {
            WarningLevel::Warning
        };
        // A *promoted* warning is one that `-WX` makes an error. `Origin::Dxc` marks the warnings
        // that DXC has too, and `Origin::DxcError` those that it makes errors by default.
        let mut is_promoted = self.as_errors && warning.origin() == Origin::Dxc;
        for (name, setting) in self.settings.iter().chain(&pragmas.settings) {
            // As in Clang, the name `everything` stands for every warning.
            if name != warning.name() && name != "everything" {
                continue;
            }
            match *setting {
                // Turning such a warning on gives it its default level again.
                Setting::Level(WarningLevel::Warning) if is_error_by_default => {
                    level = WarningLevel::Error
                }
                Setting::Level(new_level) => level = new_level,
                Setting::NeverError => {
                    is_promoted = false;
                    if level == WarningLevel::Error {
                        level = WarningLevel::Warning;
                    }
                }
            }
        }
        match level {
            WarningLevel::Error => Some(Severity::Error),
            WarningLevel::Ignored => None,
            WarningLevel::Warning if self.silent => None,
            WarningLevel::Warning if is_promoted => Some(Severity::Error),
            WarningLevel::Warning => Some(Severity::Warning),
        }
    }
}

/// What the pragmas up to some line have said.
#[derive(Default)]
struct PragmaState {
    settings: Vec<(String, Setting)>,
    /// For each `push` that is still open, how many settings there were before it.
    pushed: Vec<usize>,
}

impl PragmaState {
    fn obey(&mut self, control: &WarningControl) {
        match control {
            WarningControl::Push => self.pushed.push(self.settings.len()),
            WarningControl::Pop => {
                if let Some(length) = self.pushed.pop() {
                    self.settings.truncate(length);
                }
            }
            WarningControl::Set(name, level) => {
                self.settings.push((name.clone(), Setting::Level(*level)))
            }
        }
    }
}
