//! Reads a checked file for its declarations alone, as a layout report does.
//!
//! A header often cannot be compiled by itself, because it uses names that its includer declares.
//! Most of its structs are sound all the same. So an error in a function or in a struct does not
//! stop the reading, and the checker has noted each struct whose layout is in doubt. Any error in a
//! directive, in a global variable, or in the syntax outside a function's body does stop it.

use super::Checked;
use crate::base::{Diagnostic, Diagnostics, SourceMap, Span};
use crate::driver::{Job, Outcome, Report};
use crate::layout;
use crate::sema::Program;

/// The errors that have not stopped the reading of a file's declarations.
pub struct PassedErrors {
    /// The span of the first. Whatever had an error is missing from the program.
    pub first: Span,
    /// Those that may explain an unsound struct.
    pub reports: Vec<Report>,
}

impl Checked<'_> {
    /// Gives `read` the program, unless an error leaves all its buffers in doubt. The outcome has
    /// no warnings about the bodies of functions.
    pub fn read_declarations<T>(
        &self,
        job: &Job,
        read: impl FnOnce(&Checked, &Program, Option<PassedErrors>) -> T,
    ) -> Outcome<T> {
        let findings = self.analysis.findings();
        let fail_with_all = || self.conclude(job, None, Diagnostics::default());
        let Some(model) = &findings.model else {
            return fail_with_all();
        };
        let program = &model.program;
        let sources = self.sources();
        let bodies = Bodies::of(program, sources);
        let is_in_body =
            |diagnostic: &Diagnostic| bodies.contain(sources.site(diagnostic.primary.span));

        let syntax = findings.syntax_diagnostics.as_slice();
        let is_fatal = |diagnostic: &Diagnostic| diagnostic.is_error() && !is_in_body(diagnostic);
        if self.has_preprocessor_errors() || syntax.iter().any(is_fatal) {
            return fail_with_all();
        }

        let all = syntax.iter().chain(findings.check_diagnostics.as_slice());
        let (mut errors, mut warnings): (Vec<_>, Vec<_>) =
            all.cloned().partition(Diagnostic::is_error);
        let first_error = errors.first().map(|error| error.primary.span);
        // An unknown name is reported only where it is first used, which may be in a body.
        if !errors.iter().all(is_in_body) {
            errors.retain(|error| !is_in_body(error));
        }
        if program.has_unsound_globals {
            return self.preprocessed.conclude(job, None, errors);
        }
        let passed = first_error.map(|first| PassedErrors {
            first,
            reports: self.preprocessed.conclude::<()>(job, None, errors).reports,
        });

        warnings.retain(|warning| !is_in_body(warning));
        let mut layout_warnings = Diagnostics::default();
        layout::warn_of_differences(program, &job.options, &mut layout_warnings);
        warnings.extend_from_slice(layout_warnings.as_slice());

        let product = read(self, program, passed);
        self.preprocessed.conclude(job, Some(product), warnings)
    }
}

/// The places of a program's function bodies in their files, in order. None lies inside another.
struct Bodies(Vec<Span>);

impl Bodies {
    fn of(program: &Program, sources: &SourceMap) -> Bodies {
        let mut spans = Vec::new();
        for (_, function) in program.functions.iter() {
            if let Some(definition) = function.definition {
                spans.push(sources.site(definition.span));
            }
        }
        spans.sort_by_key(|span| span.start);
        // The instances of a template share a body, and a local struct has bodies of its own.
        spans.dedup_by(|later, earlier| later.end <= earlier.end);
        Bodies(spans)
    }

    fn contain(&self, span: Span) -> bool {
        let started = self.0.partition_point(|body| body.start <= span.start);
        self.0[..started]
            .last()
            .is_some_and(|body| span.end <= body.end)
    }
}
