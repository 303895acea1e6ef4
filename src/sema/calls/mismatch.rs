//! Says why a call fits no function, or several.

use super::{CallSite, ParamTypes};
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{ErrorReported, TentativeCheck};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::Overload;
use crate::sema::tree::{Direction, FunctionId};
use crate::types::Ty;

/// Why a candidate does not fit a call.
#[derive(Clone, Debug)]
pub enum CallMismatch {
    Count {
        least: usize,
        most: usize,
    },
    Argument {
        index: usize,
        wanted: Ty,
    },
    Other(String),
    /// Its declaration had an error.
    Invalid,
}

impl From<TentativeCheck> for CallMismatch {
    /// A template whose signature cannot be instantiated is ruled out by its first error.
    fn from(failed: TentativeCheck) -> CallMismatch {
        match failed.first_error {
            Some(message) => CallMismatch::Other(message),
            None => CallMismatch::Invalid,
        }
    }
}

/// A candidate as an error shows it: its signature, its declaration, and why it does not fit.
pub type RejectedCandidate = (String, Span, CallMismatch);

impl ExprChecker<'_, '_, '_> {
    /// Returns an overload's signature as diagnostics spell it, and the span of its name.
    pub(super) fn describe_overload(&self, overload: Overload) -> (String, Span) {
        match overload {
            Overload::Function(id) => {
                let function = &self.cx.model.program.functions[id];
                let params: ParamTypes = function
                    .params
                    .iter()
                    .map(|param| (param.ty, param.direction))
                    .collect();
                (
                    format!(
                        "{} {}",
                        self.cx.model.type_name(function.result),
                        self.spell_signature(&self.cx.symbols[function.name.name], &params)
                    ),
                    function.name.span,
                )
            }
            Overload::Template(id) => {
                let name = self.cx.model.templates[id].name;
                (
                    format!("template {}", &self.cx.symbols[name.name]),
                    name.span,
                )
            }
        }
    }

    /// Returns a name with its parameters as diagnostics spell them, such as `f(int, out float)`.
    pub(super) fn spell_signature(&self, name: &str, params: &[(Ty, Direction)]) -> String {
        let spell = |&(ty, direction): &(Ty, Direction)| {
            format!(
                "{}{}",
                ["", "out ", "inout "][direction as usize],
                self.cx.model.type_name(ty)
            )
        };
        format!(
            "{name}({})",
            params.iter().map(spell).collect::<Vec<_>>().join(", ")
        )
    }

    fn spell_call(&self, site: CallSite) -> String {
        let params: ParamTypes = site
            .args
            .iter()
            .map(|arg| (arg.ty, Direction::In))
            .collect();
        self.spell_signature(&self.cx.symbols[site.name.ident.name], &params)
    }

    /// Reports that no candidate fits a call, and why each does not.
    pub(super) fn report_no_match(
        &mut self,
        site: CallSite,
        rejected: Vec<RejectedCandidate>,
    ) -> ErrorReported {
        let message = format!("no function fits the call `{}`", self.spell_call(site));
        let mut diagnostic = Diagnostic::error(Code::NoMatchingCall, site.span, message);
        let is_alone = rejected.len() == 1;
        for (signature, span, misfit) in rejected {
            let reason = match misfit {
                CallMismatch::Invalid => return ErrorReported,
                CallMismatch::Count { least, most } => {
                    let wanted = if least == most {
                        least.to_string()
                    } else {
                        format!("{least} to {most}")
                    };
                    format!(
                        "it takes {wanted} argument{}, not {}",
                        if most == 1 { "" } else { "s" },
                        site.args.len()
                    )
                }
                CallMismatch::Argument { index, wanted } => {
                    let (given, wanted) = (
                        self.cx.model.type_name(site.args[index].ty),
                        self.cx.model.type_name(wanted),
                    );
                    if is_alone {
                        diagnostic.primary.span = site.args[index].span;
                    }
                    format!(
                        "argument {} is `{given}`, which does not convert to `{wanted}`",
                        index + 1
                    )
                }
                CallMismatch::Other(reason) => reason,
            };
            diagnostic = match span {
                Span::NONE => diagnostic.note(format!("`{signature}` does not fit: {reason}")),
                _ if is_alone => diagnostic
                    .label(reason)
                    .related(span, format!("the function is `{signature}`")),
                _ => diagnostic.related(span, format!("`{signature}` does not fit: {reason}")),
            };
        }
        self.cx.report(diagnostic)
    }

    /// Reports that several functions fit a call equally well.
    pub(super) fn report_ambiguous_call(
        &mut self,
        site: CallSite,
        rivals: impl Iterator<Item = FunctionId>,
    ) -> ErrorReported {
        let message = format!(
            "the call `{}` fits several functions equally well",
            self.spell_call(site)
        );
        let diagnostic = rivals.fold(
            Diagnostic::error(Code::AmbiguousCall, site.span, message),
            |diagnostic, rival| {
                let (signature, span) = self.describe_overload(Overload::Function(rival));
                diagnostic.related(span, format!("`{signature}`"))
            },
        );
        self.cx
            .report(diagnostic.help("cast the arguments to the types of the one that you mean"))
    }
}
