//! Reads the arguments of a function-like macro, from its `(` to the matching `)`.
//!
//! The tokens are copied to the expander's workspace, a scratch vector, and each argument is a
//! range of it. Only parentheses protect a comma: `F(g(1, 2), {3, 4})` has three arguments.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Expander, TokenSource};
use crate::base::{Code, Diagnostic, Id, Result, Span};
use crate::syntax::preprocessor::macros::{Macro, MacroArity};
use crate::syntax::token::{Token, TokenFlags, TokenKind};

/// One argument of a macro, as ranges of the expander's workspace.
pub struct MacroArgument {
    /// The argument's tokens as they were written.
    pub written: Range<usize>,
    /// The tokens after their own macros are expanded. They are computed only if the body needs
    /// them.
    pub expanded: Option<Range<usize>>,
}

impl MacroArgument {
    fn new(written: Range<usize>) -> MacroArgument {
        MacroArgument {
            written,
            expanded: None,
        }
    }
}

type MacroArguments = SmallVec<[MacroArgument; 4]>;

impl Expander<'_> {
    /// Reads the arguments after the macro's `name`. The next token must be the `(`. Returns the
    /// arguments, which may be too few or too many, and the span from the name to the `)`.
    pub(super) fn read_arguments(
        &mut self,
        name: Token,
        arity: MacroArity,
        source: &mut dyn TokenSource,
    ) -> Result<(MacroArguments, Span)> {
        // The last argument of a variadic macro keeps its commas.
        let max_arguments = if arity.is_variadic {
            arity.parameters
        } else {
            usize::MAX
        };
        let mut arguments = MacroArguments::new();
        let mut argument_start = self.workspace.len();
        let mut open_parens = 0;

        loop {
            let mut token = match self.pop_pending() {
                Some(token) => token,
                None => source.next(self)?,
            };
            match (token.kind, open_parens) {
                (TokenKind::OpenParen, 0) => {
                    open_parens = 1;
                    continue;
                }
                (TokenKind::Comma, 1) if arguments.len() + 1 < max_arguments => {
                    arguments.push(self.end_argument(argument_start, name.span)?);
                    argument_start = self.workspace.len();
                    continue;
                }
                (TokenKind::CloseParen, 1) => {
                    arguments.push(self.end_argument(argument_start, name.span)?);
                    adjust_for_missing_arguments(&mut arguments, arity);
                    return Ok((arguments, name.span.to(token.span)));
                }
                (TokenKind::OpenParen, _) => open_parens += 1,
                (TokenKind::CloseParen, _) => open_parens -= 1,
                (TokenKind::End, _) => return Err(self.unclosed_arguments(name)),
                _ => {
                    // The name of a macro that is being expanded must be marked now, because that
                    // expansion may end before the argument is used.
                    if let Some(id) = self.macro_named_by(token)
                        && self.macros[id].is_expanding
                    {
                        token.flags |= TokenFlags::NOT_MACRO;
                    }
                }
            }
            self.workspace.push(token);
        }
    }

    /// Makes an argument of the workspace's tokens from `start` on.
    fn end_argument(&mut self, start: usize, macro_name: Span) -> Result<MacroArgument> {
        let written = start..self.workspace.len();
        // This is for the limit on expansion, towards which even an empty argument counts.
        self.charge_work(written.len() + 1, macro_name)?;
        Ok(MacroArgument::new(written))
    }

    fn unclosed_arguments(&self, name: Token) -> Box<Diagnostic> {
        let spelling = &self.symbols[name.symbol];
        let message = format!("the arguments of the macro `{spelling}` have no `)`");
        Diagnostic::error(Code::MacroArguments, name.span, message).into()
    }

    /// Reports that the macro `id` was `given` the wrong number of arguments, and returns the
    /// `Invalid` token that replaces the call. `call` is the macro's name, with the call's span.
    pub(super) fn report_argument_count(
        &mut self,
        id: Id<Macro>,
        call: Token,
        arity: MacroArity,
        given: usize,
    ) -> Token {
        let name = &self.symbols[call.symbol];
        let required = arity.parameters - usize::from(arity.is_variadic);
        let at_least = if arity.is_variadic { "at least " } else { "" };
        let plural = if required == 1 { "" } else { "s" };
        let message = format!(
            "the macro `{name}` takes {at_least}{required} argument{plural}, but is given {given}"
        );
        let error = Diagnostic::error(Code::MacroArguments, call.span, message)
            .related(self.macros[id].span, "defined here");
        self.diagnostics.push(error);

        Token {
            kind: TokenKind::Invalid,
            ..call
        }
    }
}

/// Handles the two cases in which the commas do not give the number of arguments.
fn adjust_for_missing_arguments(arguments: &mut MacroArguments, arity: MacroArity) {
    if arity.parameters == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
        // `F()` has one empty argument, unless `F` has no parameters.
        arguments.clear();
    } else if arity.is_variadic && arguments.len() + 1 == arity.parameters {
        // The arguments for `...` may be left out, together with their comma.
        arguments.push(MacroArgument::new(0..0));
    }
}
