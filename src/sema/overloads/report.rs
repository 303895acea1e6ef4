//! Says why a call fits no function, or several.

use super::Overload;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::calls::{Params, Site};
use crate::sema::tree::{Direction, FunctionId};
use crate::sema::{Checker, Reported};
use crate::types::Ty;

/// Why a candidate does not fit a call.
#[derive(Clone, Debug)]
pub enum Misfit {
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

/// A candidate as an error shows it: its signature, its declaration, and why it does not fit.
pub type Rejected = (String, Span, Misfit);

impl Checker<'_, '_> {
    pub(super) fn describe(&self, overload: Overload) -> (String, Span) {
        match overload {
            Overload::Function(id) => {
                let function = &self.program.functions[id];
                let params: Params = function
                    .params
                    .iter()
                    .map(|param| (param.ty, param.direction))
                    .collect();
                (
                    format!(
                        "{} {}",
                        self.type_name(function.result),
                        self.spell_params(&self.symbols[function.name.name], &params)
                    ),
                    function.name.span,
                )
            }
            Overload::Template(id) => {
                let name = self.templates[id].name;
                (format!("template {}", &self.symbols[name.name]), name.span)
            }
        }
    }

    pub(in crate::sema) fn spell_params(&self, name: &str, params: &[(Ty, Direction)]) -> String {
        let spell = |&(ty, direction): &(Ty, Direction)| {
            format!(
                "{}{}",
                ["", "out ", "inout "][direction as usize],
                self.type_name(ty)
            )
        };
        format!(
            "{name}({})",
            params.iter().map(spell).collect::<Vec<_>>().join(", ")
        )
    }

    fn spell_call(&self, site: Site) -> String {
        let params: Params = site
            .args
            .iter()
            .map(|arg| (arg.ty, Direction::In))
            .collect();
        self.spell_params(&self.symbols[site.name.ident.name], &params)
    }

    /// Reports that no candidate fits, and why each does not.
    pub(in crate::sema) fn no_match(&mut self, site: Site, rejected: Vec<Rejected>) -> Reported {
        let message = format!("no function fits the call `{}`", self.spell_call(site));
        let mut diagnostic = Diagnostic::error(Code::NoMatchingCall, site.span, message);
        let is_alone = rejected.len() == 1;
        for (signature, span, misfit) in rejected {
            let reason = match misfit {
                Misfit::Invalid => return Reported,
                Misfit::Count { least, most } => {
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
                Misfit::Argument { index, wanted } => {
                    let (given, wanted) =
                        (self.type_name(site.args[index].ty), self.type_name(wanted));
                    if is_alone {
                        diagnostic.primary.span = site.args[index].span;
                    }
                    format!(
                        "argument {} is `{given}`, which does not convert to `{wanted}`",
                        index + 1
                    )
                }
                Misfit::Other(reason) => reason,
            };
            diagnostic = match span {
                Span::NONE => diagnostic.note(format!("`{signature}` does not fit: {reason}")),
                _ if is_alone => diagnostic
                    .label(reason)
                    .related(span, format!("the function is `{signature}`")),
                _ => diagnostic.related(span, format!("`{signature}` does not fit: {reason}")),
            };
        }
        self.report(diagnostic)
    }

    pub(super) fn ambiguous_call(
        &mut self,
        site: Site,
        rivals: impl Iterator<Item = FunctionId>,
    ) -> Reported {
        let message = format!(
            "the call `{}` fits several functions equally well",
            self.spell_call(site)
        );
        let diagnostic = rivals.fold(
            Diagnostic::error(Code::AmbiguousCall, site.span, message),
            |diagnostic, rival| {
                let (signature, span) = self.describe(Overload::Function(rival));
                diagnostic.related(span, format!("`{signature}`"))
            },
        );
        self.report(diagnostic.help("cast the arguments to the types of the one that you mean"))
    }
}
