//! Expands macros by C's rules.
//!
//! C replaces a macro's name with its body and then *rescans* the result for more macros, together
//! with the text that follows. So a replacement does not go to the output. It goes on a stack of
//! *pending* tokens, which the reader empties before it takes anything more from the file.
//!
//! ```text
//! #define f(x) x + g          pending              file        output
//! #define g(y) [y]                                 f(1)(2)
//!                             1 + g <end of f>     (2)
//!                             [ 2 ] <end of g>                 1 +
//!                                                              1 + [ 2 ]
//! ```
//!
//! To expand one use of a macro:
//!
//! 1. Read its arguments, from the pending tokens and then from the file (`arguments.rs`).
//! 2. Expand each argument by itself, copy the body with the arguments in place of the parameters,
//!    and apply `#` and `##` (`substitution.rs`).
//! 3. Push an `EndOfMacro` marker and then the result on the pending stack. Until the marker is
//!    popped, the macro's own name is not expanded, which is what stops recursion.
//!
//! Arguments and unfinished replacements are ranges of one shared vector, the *workspace*, so that
//! an expansion does not allocate.

mod arguments;
mod builtins;
mod substitution;

use std::ops::Range;

use super::log::PreprocessorLog;
use super::macros::{Macro, MacroKind, MacroTable};
use crate::base::{Diagnostics, Id, Result, SourceMap, Span, Symbol, Symbols, limits};
use crate::syntax::token::{Token, TokenFlags, TokenKind};
use crate::target::Options;

/// Where the arguments of a macro come from once the pending tokens have run out.
pub trait TokenSource {
    /// Whether the next token is a `(`.
    fn paren_follows(&self) -> bool;

    /// Reads the next token without expanding it. A directive on the way may need the expander.
    fn next(&mut self, expander: &mut Expander) -> Result<Token>;
}

/// The source for a list of tokens that is expanded by itself, so that nothing follows it.
struct NoMoreTokens;

impl TokenSource for NoMoreTokens {
    fn paren_follows(&self) -> bool {
        false
    }

    fn next(&mut self, _: &mut Expander) -> Result<Token> {
        Ok(Token::new(TokenKind::End, Span::NONE))
    }
}

/// The state of macro expansion. It lasts for a whole run of the preprocessor, so it also carries
/// the options and the tables that the readers of the files share.
pub struct Expander<'a> {
    pub macros: MacroTable,
    pub options: &'a Options,
    pub symbols: &'a mut Symbols,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    /// The log for an editor. A compile has none.
    pub log: Option<PreprocessorLog>,
    /// The tokens that wait to be rescanned, in reverse order: the next one to read is the last.
    pending: Vec<Token>,
    /// A stack that holds the arguments and the replacement of each expansion that is under way.
    workspace: Vec<Token>,
    /// The symbol of `defined` while the line of an `#if` is being expanded, and otherwise `None`.
    defined_operator: Option<Symbol>,
    /// The next value of `__COUNTER__`.
    counter: u32,
    /// How many calls of [`Expander::expand_range`] are under way, for the limit on nesting.
    depth: u64,
    /// How many tokens have been copied and how many bytes of text made, for the limit on work.
    work: u64,
}

impl<'a> Expander<'a> {
    pub fn new(
        options: &'a Options,
        symbols: &'a mut Symbols,
        sources: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Expander {
            macros: MacroTable::default(),
            options,
            symbols,
            sources,
            diagnostics,
            log: options.logs_names.then(PreprocessorLog::default),
            pending: Vec::new(),
            workspace: Vec::new(),
            defined_operator: None,
            counter: 0,
            depth: 0,
            work: 0,
        }
    }

    /// Takes the next pending token, if there is one.
    #[inline]
    pub fn pop_pending(&mut self) -> Option<Token> {
        self.leave_finished_macros();
        self.pending.pop()
    }

    /// Expands `token` if it names a macro. Returns the token that goes to the output, or `None`
    /// if a replacement is now pending.
    #[inline]
    pub fn expand(&mut self, token: Token, source: &mut dyn TokenSource) -> Result<Option<Token>> {
        match self.macro_named_by(token) {
            Some(id) => self.invoke(id, token, source),
            None => Ok(Some(token)),
        }
    }

    /// Returns the tokens of a directive with all their macros expanded.
    pub fn expand_line(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        let start = self.workspace.len();
        self.workspace.extend(line);
        let expanded = self.expand_range(start..self.workspace.len())?;
        let tokens = self.workspace[expanded].to_vec();
        self.workspace.truncate(start);
        Ok(tokens)
    }

    /// Like [`Expander::expand_line`], for an `#if`, where the operand of `defined` is left alone.
    pub fn expand_condition(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        self.defined_operator = Some(self.symbols.intern("defined"));
        let tokens = self.expand_line(line);
        self.defined_operator = None;
        tokens
    }

    /// Expands a range of the workspace as if nothing followed it, and returns the range of the
    /// workspace that holds the result.
    fn expand_range(&mut self, range: Range<usize>) -> Result<Range<usize>> {
        let first_macro = self.workspace[range.clone()]
            .iter()
            .find(|&&token| self.macro_named_by(token).is_some());
        let Some(&Token { span, .. }) = first_macro else {
            return Ok(range);
        };
        self.depth += 1;
        limits::MACRO_DEPTH.check(self.depth, span)?;

        // The `End` token keeps a macro in the range from taking its arguments from beyond it.
        self.pending.push(Token::new(TokenKind::End, span));
        self.pending.extend(self.workspace[range].iter().rev());

        let start = self.workspace.len();
        let mut follows_defined = false;
        while let Some(mut token) = self.pop_pending()
            && token.kind != TokenKind::End
        {
            if token.kind == TokenKind::Ident {
                if follows_defined {
                    token.flags |= TokenFlags::NOT_MACRO;
                }
                follows_defined = Some(token.symbol) == self.defined_operator;
            }
            if let Some(finished) = self.expand(token, &mut NoMoreTokens)? {
                self.workspace.push(finished);
            }
        }
        self.depth -= 1;
        Ok(start..self.workspace.len())
    }

    /// Expands the macro `id`, whose name is the token `name`. The result is as for
    /// [`Expander::expand`].
    fn invoke(
        &mut self,
        id: Id<Macro>,
        mut name: Token,
        source: &mut dyn TokenSource,
    ) -> Result<Option<Token>> {
        if self.macros[id].is_expanding {
            // The flag keeps the name from being expanded in any later rescan too.
            name.flags |= TokenFlags::NOT_MACRO;
            return Ok(Some(name));
        }

        let kind = self.macros[id].kind;
        let workspace_start = self.workspace.len();
        let arity = match kind {
            MacroKind::ObjectLike => {
                let mut no_arguments = [];
                self.push_replacement(id, name, name.span, &mut no_arguments)?;
                self.workspace.truncate(workspace_start);
                return Ok(None);
            }
            MacroKind::FunctionLike(arity) => arity,
            MacroKind::Builtin(builtin) => match builtin.arity() {
                Some(arity) => arity,
                None => return Ok(Some(self.builtin_value(builtin, name))),
            },
        };

        // Without a `(` after it, the name of a function-like macro is an ordinary identifier.
        if !self.paren_follows(source) {
            return Ok(Some(name));
        }
        let (mut arguments, invocation) = self.read_arguments(name, arity, source)?;
        let whole_call = Token {
            span: invocation,
            ..name
        };

        let result = if arguments.len() != arity.parameters {
            Some(self.report_argument_count(id, whole_call, arity, arguments.len()))
        } else if let MacroKind::Builtin(builtin) = kind {
            self.call_builtin(builtin, whole_call, arguments[0].written.clone())?
        } else {
            self.push_replacement(id, name, invocation, &mut arguments)?;
            None
        };
        self.workspace.truncate(workspace_start);
        Ok(result)
    }

    /// Returns the macro that `token` names, unless the token must not be expanded.
    #[inline]
    fn macro_named_by(&self, token: Token) -> Option<Id<Macro>> {
        if token.kind == TokenKind::Ident && !token.flags.contains(TokenFlags::NOT_MACRO) {
            self.macros.find(token.symbol)
        } else {
            None
        }
    }

    /// Whether the next token, pending or in `source`, is a `(`.
    fn paren_follows(&mut self, source: &dyn TokenSource) -> bool {
        self.leave_finished_macros();
        match self.pending.last() {
            Some(next) => next.kind == TokenKind::OpenParen,
            None => source.paren_follows(),
        }
    }

    /// Begins an expansion of the macro `id`. The caller then pushes the replacement.
    fn enter_macro(&mut self, id: Id<Macro>, invocation: Span) {
        self.macros[id].is_expanding = true;
        // The marker has no spelling, so its symbol carries the macro's id instead.
        let index = Symbol::new(id.index());
        self.pending
            .push(Token::with_symbol(TokenKind::EndOfMacro, index, invocation));
    }

    /// Pops the `EndOfMacro` markers on top of the pending stack. Their macros may expand again.
    #[inline]
    fn leave_finished_macros(&mut self) {
        let is_marker = |token: &mut Token| token.kind == TokenKind::EndOfMacro;
        while let Some(marker) = self.pending.pop_if(is_marker) {
            self.macros[Id::new(marker.symbol.index())].is_expanding = false;
        }
    }

    /// Counts work against the limit that stops macros from growing without bound.
    fn charge_work(&mut self, amount: usize, span: Span) -> Result<()> {
        self.work += amount as u64;
        if limits::MACRO_TOKENS.allows(self.work) {
            return Ok(());
        }
        let outermost_invocation = self.sources.site(span);
        Err(limits::MACRO_TOKENS.exceeded(outermost_invocation).into())
    }
}
