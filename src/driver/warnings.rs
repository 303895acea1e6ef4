//! Decides which warnings are shown, and which are errors, by the flags and by `#pragma dxc diagnostic`.

use super::Severity;
use crate::base::{Diagnostic, DiagnosticKind, Origin, SourceMap, Span, Warning};
use crate::syntax::{Effect, Level, Pragma, WarningControl};

#[derive(Clone, Debug, Default)]
pub struct WarningFlags {
    /// `-no-warnings`.
    pub silent: bool,
    /// `-WX`.
    pub as_errors: bool,
    /// In order. A name that no warning has is allowed, because DXC has more.
    settings: Vec<(String, Setting)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setting {
    Level(Level),
    /// `-Wno-error=NAME`.
    NeverError,
}

impl WarningFlags {
    /// Obeys `-W` followed by `text`.
    pub fn set(&mut self, text: &str) {
        let forms = [
            ("error=", Setting::Level(Level::Error)),
            ("no-error=", Setting::NeverError),
            ("no-", Setting::Level(Level::Ignored)),
            ("", Setting::Level(Level::Warning)),
        ];
        match text {
            "error" | "no-error" => self.as_errors = text == "error",
            _ => self.settings.extend(
                forms
                    .iter()
                    .find_map(|&(form, setting)| Some((text.strip_prefix(form)?.into(), setting))),
            ),
        }
    }

    fn severity(&self, warning: Warning, pragmas: &[(String, Setting)]) -> Option<Severity> {
        let applies = |name: &str| name == warning.name() || name == "everything";
        let settings = || {
            self.settings
                .iter()
                .chain(pragmas)
                .filter(|(name, _)| applies(name))
                .map(|(_, setting)| *setting)
        };
        let promoted = self.as_errors
            && warning.origin() == Origin::Dxc
            && settings().all(|set| set != Setting::NeverError);
        let default = if warning.origin() == Origin::DxcError {
            Level::Error
        } else {
            Level::Warning
        };
        let level = settings().fold(default, |level, setting| match setting {
            // Turning on what is on already changes nothing.
            Setting::Level(Level::Warning) if default == Level::Error => default,
            Setting::Level(level) => level,
            Setting::NeverError if level == Level::Error => Level::Warning,
            Setting::NeverError => level,
        });
        match level {
            Level::Error => Some(Severity::Error),
            Level::Warning if !self.silent => Some(if promoted {
                Severity::Error
            } else {
                Severity::Warning
            }),
            _ => None,
        }
    }

    /// The diagnostics that are shown, in source order, each with its severity.
    pub fn grade(
        &self,
        diagnostics: Vec<Diagnostic>,
        pragmas: &[Pragma],
        sources: &SourceMap,
    ) -> Vec<(Severity, Diagnostic)> {
        // What has no place in the source, such as a missing entry point, comes last.
        let place = |span: Span| (span == Span::NONE, sources.order(span));
        let mut placed: Vec<_> = diagnostics
            .into_iter()
            .map(|each| (place(each.primary.span), each))
            .collect();
        placed.sort_by(|first, second| first.0.cmp(&second.0));
        let controls = pragmas.iter().filter_map(|pragma| match &pragma.effect {
            Effect::Warnings(control) => Some((place(pragma.span), control)),
            _ => None,
        });
        let (mut controls, mut in_force, mut saved) = (controls.peekable(), Vec::new(), Vec::new());
        let grade = |(here, diagnostic): (_, Diagnostic)| {
            while let Some((_, control)) = controls.next_if(|(there, _)| *there <= here) {
                match control {
                    WarningControl::Push => saved.push(in_force.len()),
                    WarningControl::Pop => in_force.truncate(saved.pop().unwrap_or(usize::MAX)),
                    WarningControl::Set(name, level) => {
                        in_force.push((name.clone(), Setting::Level(*level)))
                    }
                }
            }
            match diagnostic.kind {
                DiagnosticKind::Error(_) => Some((Severity::Error, diagnostic)),
                DiagnosticKind::Warning(warning) => {
                    Some((self.severity(warning, &in_force)?, diagnostic))
                }
            }
        };
        placed.into_iter().filter_map(grade).collect()
    }
}
