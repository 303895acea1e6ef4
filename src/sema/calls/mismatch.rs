//! Explains a call that no candidate fits, or that several candidates fit equally well.
//!
//! Trying a candidate reports nothing, since another may still fit. It returns a [`CallMismatch`],
//! and only when all have failed do those become the notes of one error.

use super::{CallSite, ParamType};
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{ErrorReported, TentativeCheck};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::Overload;
use crate::sema::tree::{Direction, FunctionId};
use crate::types::Ty;

/// Why a candidate is not viable for a call.
#[derive(Clone, Debug)]
pub enum CallMismatch {
    /// The candidate takes from `least` to `most` arguments, and the call has fewer or more.
    Count { least: usize, most: usize },
    /// The argument at `index` does not convert to the parameter's type, `wanted`.
    Argument { index: usize, wanted: Ty },
    /// Any other reason, as a clause for the diagnostic.
    Other(String),
    /// The candidate's declaration or the call's template arguments had an error, so the call
    /// reports nothing more.
    AlreadyReported,
}

impl From<TentativeCheck> for CallMismatch {
    /// A template whose signature cannot be instantiated is ruled out by its first error.
    fn from(failed: TentativeCheck) -> CallMismatch {
        match failed.first_error {
            Some(message) => CallMismatch::Other(message),
            None => CallMismatch::AlreadyReported,
        }
    }
}

/// Requires that a call has from `least` to `most` arguments. It has `count`.
pub fn check_argument_count(count: usize, least: usize, most: usize) -> Result<(), CallMismatch> {
    if (least..=most).contains(&count) {
        Ok(())
    } else {
        Err(CallMismatch::Count { least, most })
    }
}

/// A candidate that is not viable, as an error lists it.
pub(super) struct RejectedCandidate {
    pub signature: String,
    /// The candidate's name in its declaration. A built-in has no declaration.
    pub declaration: Option<Span>,
    pub mismatch: CallMismatch,
}

impl RejectedCandidate {
    /// Returns the entry for an intrinsic, a pipeline function or a built-in method.
    pub fn builtin(signature: String, mismatch: CallMismatch) -> Self {
        RejectedCandidate {
            signature,
            declaration: None,
            mismatch,
        }
    }
}

impl ExprChecker<'_, '_, '_> {
    /// Reports that no candidate fits a call, and why each does not.
    pub(super) fn report_no_match(
        &mut self,
        site: CallSite,
        rejected: Vec<RejectedCandidate>,
    ) -> ErrorReported {
        let message = format!("no function fits the call `{}`", self.spell_call(site));
        let mut diagnostic = Diagnostic::error(Code::NoMatchingCall, site.span, message);

        let is_only_candidate = rejected.len() == 1;
        for candidate in rejected {
            // With one candidate, the error can point at the argument that is wrong.
            if is_only_candidate && let CallMismatch::Argument { index, .. } = candidate.mismatch {
                diagnostic.primary.span = site.args[index].span;
            }

            let Some(reason) = self.explain_mismatch(candidate.mismatch, site) else {
                return ErrorReported;
            };
            let signature = candidate.signature;
            diagnostic = match candidate.declaration {
                Some(span) if is_only_candidate => diagnostic
                    .label(reason)
                    .related(span, format!("the function is `{signature}`")),
                Some(span) => {
                    diagnostic.related(span, format!("`{signature}` does not fit: {reason}"))
                }
                None => diagnostic.note(format!("`{signature}` does not fit: {reason}")),
            };
        }
        self.cx.report(diagnostic)
    }

    /// Reports that a call does not fit the one built-in that it names.
    pub(super) fn report_builtin_mismatch(
        &mut self,
        site: CallSite,
        signature: String,
        mismatch: CallMismatch,
    ) -> ErrorReported {
        self.report_no_match(site, vec![RejectedCandidate::builtin(signature, mismatch)])
    }

    /// Reports that several functions fit a call equally well, and lists those in `tied`.
    pub(super) fn report_ambiguous_call(
        &mut self,
        site: CallSite,
        tied: &[FunctionId],
    ) -> ErrorReported {
        let call = self.spell_call(site);
        let message = format!("the call `{call}` fits several functions equally well");
        let mut diagnostic = Diagnostic::error(Code::AmbiguousCall, site.span, message);
        for &function in tied {
            let (signature, span) = self.describe_overload(Overload::Function(function));
            diagnostic = diagnostic.related(span, format!("`{signature}`"));
        }
        let help = "cast the arguments to the types of the one that you mean";
        self.cx.report(diagnostic.help(help))
    }

    /// Returns an overload's signature as diagnostics spell it, and the span of its name.
    pub(super) fn describe_overload(&self, overload: Overload) -> (String, Span) {
        match overload {
            Overload::Function(id) => {
                let function = &self.cx.model.program.functions[id];
                let result = self.cx.model.type_name(function.result);
                let name = &self.cx.symbols[function.name.name];
                let params = function.params.iter().map(ParamType::from);
                let signature = self.spell_signature(name, params);
                (format!("{result} {signature}"), function.name.span)
            }
            Overload::Template(id) => {
                let ident = self.cx.model.templates[id].name;
                let name = &self.cx.symbols[ident.name];
                (format!("template {name}"), ident.span)
            }
        }
    }

    /// Returns a name with its parameters as diagnostics spell them, such as `f(int, out float)`.
    pub(super) fn spell_signature(
        &self,
        name: &str,
        params: impl IntoIterator<Item = ParamType>,
    ) -> String {
        let mut spellings = Vec::new();
        for param in params {
            let keyword = match param.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            spellings.push(format!("{keyword}{}", self.cx.model.type_name(param.ty)));
        }
        format!("{name}({})", spellings.join(", "))
    }

    /// Returns a call's name with the types of its arguments, such as `f(int, float)`.
    fn spell_call(&self, site: CallSite) -> String {
        let name = &self.cx.symbols[site.name.ident.name];
        self.spell_signature(name, site.args.iter().map(|arg| ParamType::input(arg.ty)))
    }

    /// Returns a mismatch as a clause for the diagnostic, or `None` if it is not to be reported.
    fn explain_mismatch(&self, mismatch: CallMismatch, site: CallSite) -> Option<String> {
        match mismatch {
            CallMismatch::Count { least, most } => {
                let wanted = if least == most {
                    least.to_string()
                } else {
                    format!("{least} to {most}")
                };
                let plural = if most == 1 { "" } else { "s" };
                let given = site.args.len();
                Some(format!("it takes {wanted} argument{plural}, not {given}"))
            }
            CallMismatch::Argument { index, wanted } => {
                let number = index + 1;
                let given = self.cx.model.type_name(site.args[index].ty);
                let wanted = self.cx.model.type_name(wanted);
                Some(format!(
                    "argument {number} is `{given}`, which does not convert to `{wanted}`"
                ))
            }
            CallMismatch::Other(reason) => Some(reason),
            CallMismatch::AlreadyReported => None,
        }
    }
}
