//! Reports errors and warnings.
//!
//! A check that fails reports why, and then returns [`ErrorReported`]. Its callers pass that on
//! without a word, so one mistake in the source gives one diagnostic.

use super::CheckContext;
use crate::base::{Code, Diagnostic, DiagnosticKind, Span};
use crate::target::{LanguageVersion, Target};
use crate::types::Ty;

/// The proof that a check has failed and that its error has been reported.
#[derive(Clone, Copy, Debug)]
pub struct ErrorReported;

/// The result of a check that reports its own errors.
pub type CheckResult<T> = Result<T, ErrorReported>;

/// After this many errors, the later ones get no suggestions or lists of candidates.
const MOST_EXPLAINED_ERRORS: usize = 100;

/// A diagnostic shows at most this many of the template instantiations that led to it.
pub const MOST_SHOWN_INSTANTIATIONS: usize = 4;

/// Fails quietly if `ty` is the error type, which is the type of something whose declaration has
/// been reported already.
pub fn reject_error_type(ty: Ty) -> CheckResult<Ty> {
    if ty == Ty::ERROR {
        Err(ErrorReported)
    } else {
        Ok(ty)
    }
}

impl CheckContext<'_, '_> {
    /// Reports an error or a warning, with the uses of templates that led to it.
    ///
    /// A tentative check swallows the diagnostic, unless it says that a limit was exceeded. A
    /// substitution also shows what hlslc does not support, since DXC might choose otherwise.
    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) -> ErrorReported {
        if let Some(tentative) = &mut self.tentative
            && diagnostic.kind != DiagnosticKind::Error(Code::LimitExceeded)
            && !(tentative.is_substitution
                && diagnostic.kind == DiagnosticKind::Error(Code::Unsupported))
        {
            if diagnostic.is_error() {
                tentative.first_error.get_or_insert(diagnostic.message);
            }
            return ErrorReported;
        }

        let instantiations = &self.model.templates.instantiations;
        let outwards = std::iter::successors(self.instantiation, |&id| instantiations[id].parent);
        for id in outwards.take(MOST_SHOWN_INSTANTIATIONS) {
            diagnostic = diagnostic.related(instantiations[id].span, "in the template used here");
        }
        self.diagnostics.push(diagnostic);
        ErrorReported
    }

    /// Reports a diagnostic, and returns the failure of the current check.
    #[cold]
    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> CheckResult<T> {
        Err(self.report(diagnostic))
    }

    /// Fails with an error that has only a message.
    #[cold]
    pub fn error<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> CheckResult<T> {
        self.fail(Diagnostic::error(code, span, message))
    }

    /// Whether arguments are being substituted into a template, where an error only rules it out.
    pub fn is_substituting(&self) -> bool {
        self.tentative
            .as_ref()
            .is_some_and(|check| check.is_substitution)
    }

    /// Fails during a substitution, and else does nothing. This is for `what` hlslc allows and DXC
    /// does not, which must not make a template viable that DXC would pass over.
    pub fn refuse_in_substitution(&mut self, span: Span, what: &str) -> CheckResult<()> {
        if !self.is_substituting() {
            return Ok(());
        }
        let message = format!("a template's declaration cannot have {what}");
        self.error(Code::TemplateArguments, span, message)
    }

    /// Whether an error should still get suggestions. To find them may take reading every name or
    /// overload, which stops once there are more errors than anyone reads. The errors of a
    /// tentative check are not shown.
    pub fn should_explain_errors(&self) -> bool {
        self.tentative.is_none() && self.diagnostics.error_count() < MOST_EXPLAINED_ERRORS
    }

    /// Refuses a feature of HLSL 2021 if `-HV` names an earlier version. `feature` is a plural
    /// noun, such as "templates".
    pub fn require_2021(&mut self, feature: &str, span: Span) -> CheckResult<()> {
        if self.is_at_least(LanguageVersion::V2021) {
            return Ok(());
        }
        let message = format!("{feature} need HLSL 2021");
        self.fail(
            Diagnostic::error(Code::NeedsNewerLanguage, span, message).help("pass `-HV 2021`"),
        )
    }

    /// Refuses the built-in type `name` on any target but `only`.
    pub fn require_target(&mut self, only: Target, name: &str, span: Span) -> CheckResult<()> {
        if only == self.options.target {
            return Ok(());
        }
        self.fail(only.alone_has(format_args!("`{name}`"), span))
    }
}
