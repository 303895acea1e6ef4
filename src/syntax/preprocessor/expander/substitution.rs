//! Builds the replacement of one use of a macro: its body, with the arguments in place of the
//! parameters and with `#` and `##` applied.
//!
//! ```text
//! #define N 3
//! #define F(a) a, #a, t ## a
//! F(N)                            becomes   3, "N", tN
//! ```
//!
//! The replacement is built at the end of the expander's workspace, a scratch vector that already
//! holds the arguments. Then it is pushed on the stack of pending tokens, to be rescanned.
//!
//! In a body, the symbol of a `MacroParameter` token is the parameter's index. `charge_work` counts
//! what is copied, for the limit that stops macros from growing without bound.

use super::Expander;
use super::arguments::MacroArgument;
use crate::base::{Code, Diagnostic, Id, Result, Span};
use crate::syntax::preprocessor::log::MacroExpansion;
use crate::syntax::preprocessor::macros::{Macro, MacroKind};
use crate::syntax::token::{NO_SPELLING, Substitution, Token, TokenFlags, TokenKind, spell};
use crate::syntax::{lexer, literal};

impl Expander<'_> {
    /// Makes the replacement of the macro `id` pending. `name` is the token that named the macro,
    /// and `invocation` spans it and any arguments. The caller frees the workspace afterwards.
    pub(super) fn push_replacement(
        &mut self,
        id: Id<Macro>,
        name: Token,
        invocation: Span,
        arguments: &mut [MacroArgument],
    ) -> Result<()> {
        // Expanding a macro such as `__SHADER_TARGET_STAGE` ties the output to this profile.
        self.macros.reads_profile |= self.macros[id].depends_on_profile;
        if let Some(log) = &mut self.log {
            log.expansions.push(MacroExpansion {
                name: name.symbol,
                name_span: name.span,
                invocation,
                definition: self.macros[id].span,
            });
        }
        self.expand_arguments(id, arguments)?;

        let start = self.workspace.len();
        self.substitute_body(id, invocation, arguments)?;

        if let Some(first) = self.workspace.get_mut(start) {
            first.copy_spacing_from(name);
            self.enter_macro(id, invocation);
            self.pending.extend(self.workspace[start..].iter().rev());
        } else if let Some(next) = self.pending.last_mut() {
            // The replacement is empty, so the white space before the name goes to the next token.
            next.flags |= name.flags & TokenFlags::SPACING;
        }
        Ok(())
    }

    /// Expands the macros in each argument that the body uses in its expanded form.
    fn expand_arguments(&mut self, id: Id<Macro>, arguments: &mut [MacroArgument]) -> Result<()> {
        for position in self.macros[id].body.clone() {
            let token = self.macros.body_token(position);
            if token.kind != TokenKind::MacroParameter(Substitution::Expanded) {
                continue;
            }
            let argument = &mut arguments[token.symbol.index()];
            if argument.expanded.is_none() {
                argument.expanded = Some(self.expand_range(argument.written.clone())?);
            }
        }
        Ok(())
    }

    /// Appends the replacement of the macro `id` to the workspace.
    fn substitute_body(
        &mut self,
        id: Id<Macro>,
        invocation: Span,
        arguments: &[MacroArgument],
    ) -> Result<()> {
        let body = self.macros[id].body.clone();
        if body.is_empty() {
            return Ok(());
        }
        // Each expansion gets its own positions in the source map, so that a diagnostic can be
        // traced both to the macro's body and to this use of it.
        let definition = self.macros[id].span;
        let shift = self.sources.add_expansion(definition, invocation)?;

        // The span in the body of what would be the left operand of a `##` at this point. It is
        // `None` after an empty argument, which leaves nothing to paste to.
        let mut left_operand: Option<Span> = None;
        let mut follows_paste = false;
        for position in body {
            let mut token = self.macros.body_token(position);
            token.span = Span::new(token.span.start + shift, token.span.end + shift);
            if token.kind == TokenKind::Paste {
                follows_paste = true;
                continue;
            }

            let start = self.workspace.len();
            self.substitute_token(token, arguments)?;
            let is_empty = self.workspace.len() == start;

            left_operand = match left_operand {
                Some(left) if follows_paste => self.apply_paste(id, left, token, start)?,
                _ if is_empty => None,
                _ => Some(token.span),
            };
            follows_paste = false;
        }
        Ok(())
    }

    /// Appends to the workspace what one `token` of a body stands for.
    #[inline]
    fn substitute_token(&mut self, token: Token, arguments: &[MacroArgument]) -> Result<()> {
        let TokenKind::MacroParameter(substitution) = token.kind else {
            self.workspace.push(token);
            return self.charge_work(1, token.span);
        };
        let argument = &arguments[token.symbol.index()];
        let range = match (substitution, &argument.expanded) {
            (Substitution::Expanded, Some(expanded)) => expanded.clone(),
            _ => argument.written.clone(),
        };
        self.charge_work(range.len() + 1, token.span)?;

        let start = self.workspace.len();
        if substitution == Substitution::Stringized {
            let string = literal::quote(&spell(&self.workspace[range], self.symbols));
            self.charge_work(string.len(), token.span)?;
            self.workspace.push(Token {
                kind: TokenKind::String,
                symbol: self.symbols.intern(&string),
                ..token
            });
        } else {
            self.workspace.extend_from_within(range);
        }

        if let Some(first) = self.workspace.get_mut(start) {
            first.copy_spacing_from(token);
        }
        Ok(())
    }

    /// Applies a `##` in the body of the macro `id`. `left` is the span of its left operand, and
    /// the token `right` is its right operand, which has been substituted at `right_start` in the
    /// workspace. Returns the span of the result, as the left operand of a further `##`.
    fn apply_paste(
        &mut self,
        id: Id<Macro>,
        left: Span,
        right: Token,
        right_start: usize,
    ) -> Result<Option<Span>> {
        let right_is_empty = self.workspace.len() == right_start;

        // `, ## __VA_ARGS__` pastes nothing. It removes the comma if there are no arguments.
        let left_is_comma = self.workspace[right_start - 1].kind == TokenKind::Comma;
        if left_is_comma && self.is_variadic_parameter(id, right) {
            if right_is_empty {
                self.workspace.pop();
                return Ok(None);
            }
            return Ok(Some(right.span));
        }

        if right_is_empty {
            return Ok(Some(left));
        }
        let span = left.to(right.span);
        self.join_tokens(right_start, span)?;
        Ok(Some(span))
    }

    /// Whether `token`, in the body of the macro `id`, stands for the arguments of its `...`.
    fn is_variadic_parameter(&self, id: Id<Macro>, token: Token) -> bool {
        match (self.macros[id].kind, token.kind) {
            (MacroKind::FunctionLike(arity), TokenKind::MacroParameter(_)) => {
                arity.is_variadic && token.symbol.index() == arity.parameters - 1
            }
            _ => false,
        }
    }

    /// Joins the token at index `right` of the workspace to the one before it. If their spellings
    /// do not make one token, that is reported and both stay.
    fn join_tokens(&mut self, right: usize, span: Span) -> Result<()> {
        let left = right - 1;
        let left_text = self.workspace[left].spelling(self.symbols);
        let right_text = self.workspace[right].spelling(self.symbols);
        let joined = [left_text, right_text].concat();

        if let Some(kind) = lexer::single_token(&joined) {
            let symbol = match kind.punctuation() {
                Some(_) => NO_SPELLING,
                None => self.symbols.intern(&joined),
            };
            self.workspace[left] = Token {
                kind,
                flags: self.workspace[left].flags & TokenFlags::SPACING,
                symbol,
                span,
            };
            self.workspace.remove(right);
        } else {
            let message =
                format!("`##` joins `{left_text}` and `{right_text}`, which do not make one token");
            let error = Diagnostic::error(Code::InvalidPaste, span, message)
                .help("remove the `##`: the two can stand side by side without it");
            self.diagnostics.push(error);
        }
        self.charge_work(joined.len(), span)
    }
}
