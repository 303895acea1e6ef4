//! Explains a call that no candidate fits, or that several candidates fit equally well.
//!
//! Trying a candidate reports nothing, since another may still fit. It returns a [`CallMismatch`],
//! and only when all have failed do those become the notes of one error.

use super::{CallSite, ParamType};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::descriptions::NamedSignature;
use crate::sema::context::{ErrorReported, TentativeCheck};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::Overload;
use crate::sema::tree::FunctionId;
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
    pub signature: NamedSignature,
    /// The candidate's name in its declaration. A built-in has no declaration.
    pub declaration: Option<Span>,
    pub mismatch: CallMismatch,
}

impl RejectedCandidate {
    /// Returns the entry for an intrinsic, a pipeline function or a built-in method.
    pub fn builtin(signature: NamedSignature, mismatch: CallMismatch) -> Self {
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

            let names = &candidate.signature.names;
            let Some(reason) = self.explain_mismatch(candidate.mismatch, names, site) else {
                return ErrorReported;
            };
            let signature = candidate.signature.text;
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
        signature: NamedSignature,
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

    /// Returns the entry for a declared function or template that does not fit a call.
    pub(super) fn reject_overload(
        &self,
        overload: Overload,
        mismatch: CallMismatch,
    ) -> RejectedCandidate {
        let (text, span) = self.describe_overload(overload);
        let signature = match overload {
            Overload::Function(id) => {
                let function = &self.cx.model.program.functions[id];
                let mut names = Vec::new();
                for param in function.params {
                    let name = param.name.map(|name| &self.cx.symbols[name]);
                    names.push(name.unwrap_or_default().to_owned());
                }
                let result = self.cx.model.type_name(function.result);
                let head = format!("{result} {}", &self.cx.symbols[function.name.name]);
                let params = function.params.iter().map(ParamType::from);
                self.named_signature(&head, params, names)
            }
            Overload::Template(_) => NamedSignature {
                text,
                ranges: Vec::new(),
                names: Vec::new(),
            },
        };
        RejectedCandidate {
            signature,
            declaration: Some(span),
            mismatch,
        }
    }

    /// Returns a signature such as `f(int count, out float sum)`. `head` is all before the `(`.
    pub(super) fn named_signature(
        &self,
        head: &str,
        params: impl IntoIterator<Item = ParamType>,
        names: Vec<String>,
    ) -> NamedSignature {
        let types = params.into_iter().map(|param| param.spelling(self.types()));
        NamedSignature::with_names(head, types, names, usize::MAX)
    }

    /// Returns a name with the types of its parameters, such as `f(int, out float)`.
    fn spell_signature(&self, name: &str, params: impl IntoIterator<Item = ParamType>) -> String {
        self.named_signature(name, params, Vec::new()).text
    }

    /// Returns a call's name with the types of its arguments, such as `f(int, float)`.
    fn spell_call(&self, site: CallSite) -> String {
        let name = &self.cx.symbols[site.name.ident.name];
        self.spell_signature(name, site.args.iter().map(|arg| ParamType::input(arg.ty)))
    }

    /// Returns a mismatch as a clause for the diagnostic, or `None` if it is not to be reported.
    /// `names` are those of the candidate's parameters.
    fn explain_mismatch(
        &self,
        mismatch: CallMismatch,
        names: &[String],
        site: CallSite,
    ) -> Option<String> {
        match mismatch {
            CallMismatch::Count { least, most } => {
                let wanted = if least == most {
                    least.to_string()
                } else {
                    format!("{least} to {most}")
                };
                let plural = if most == 1 { "" } else { "s" };
                let given = site.args.len();
                let counts = format!("it takes {wanted} argument{plural}, not {given}");
                Some(match names.get(given..least).and_then(list_names) {
                    Some(missing) if given + 1 == least => {
                        format!("{missing} is missing: {counts}")
                    }
                    Some(missing) => format!("{missing} are missing: {counts}"),
                    None => counts,
                })
            }
            CallMismatch::Argument { index, wanted } => {
                let number = index + 1;
                let given = self.cx.model.type_name(site.args[index].ty);
                let wanted = self.cx.model.type_name(wanted);
                let reason =
                    format!("argument {number} is `{given}`, which does not convert to `{wanted}`");
                Some(match names.get(index..=index).and_then(list_names) {
                    Some(parameter) => format!("{reason} for {parameter}"),
                    None => reason,
                })
            }
            CallMismatch::Other(reason) => Some(reason),
            CallMismatch::AlreadyReported => None,
        }
    }
}

/// Returns a phrase such as "`a`, `b` and `c`", unless there is no name or one of them is empty.
fn list_names(names: &[String]) -> Option<String> {
    if names.iter().any(String::is_empty) {
        return None;
    }
    Some(match names.split_last()? {
        (only, []) => format!("`{only}`"),
        (last, earlier) => format!("`{}` and `{last}`", earlier.join("`, `")),
    })
}
