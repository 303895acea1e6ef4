//! Reads one file: obeys its directives, and appends its other tokens to the output with their
//! macros expanded.
//!
//! This file has the main loop. A token comes from the expander's *pending* stack, where the
//! replacement of a macro waits to be rescanned, or else from the file's lexer. Then:
//!
//! - an identifier goes to the expander, which replaces it if it names a macro;
//! - a `#` that starts a line begins a directive (`directives.rs` and `conditionals.rs`);
//! - anything else goes to the output.
//!
//! Each `#include` calls [`read_file`] again, with the same output and the same expander.

mod conditionals;
mod directive_names;
mod directives;

use self::conditionals::OpenConditional;
pub use self::directive_names::all as directive_names;
use self::directives::DirectiveContext;
use super::Preprocessed;
use super::expander::{Expander, TokenSource};
use super::file_cache::TokenRun;
use super::includes::{IncludeResolver, LoadedFile};
use crate::base::{Code, Diagnostic, DiagnosticKind, Id, Result, Span, Symbols, Warning, limits};
use crate::syntax::lexer::{Lexer, StopAt};
use crate::syntax::token::{Token, TokenKind};

/// About how many bytes of a real shader give one token of output, given its comments and its dead
/// branches. It is used only to reserve memory.
const BYTES_PER_TOKEN: usize = 6;

/// The state of the preprocessor in one inclusion of one file.
struct FileReader<'r, 'a> {
    output: &'r mut Preprocessed,
    includes: &'r mut IncludeResolver<'a>,
    /// The file that is being read.
    file: Id<LoadedFile>,
    lexer: Lexer<'r>,
    /// The cached run that is being copied, with the index of the last token that was taken from
    /// it.
    run: Option<(TokenRun, usize)>,
    /// Each `#if` of this file whose `#endif` has not been read yet, outermost first.
    conditionals: Vec<OpenConditional>,
    /// The tokens of the current directive after its name. All directives reuse this buffer.
    line: Vec<Token>,
    /// Whether the next directive is the first thing in the file, as an include guard must be.
    at_top_of_file: bool,
}

/// Reads `file` to its end. `included_at` is the name in its `#include`, or [`Span::NONE`].
///
/// An `Err` is an error after which preprocessing cannot go on.
pub fn read_file(
    file: Id<LoadedFile>,
    included_at: Span,
    output: &mut Preprocessed,
    includes: &mut IncludeResolver,
    expander: &mut Expander,
) -> Result<()> {
    let source = includes.source(file);
    let origin = expander.sources.add_file(source.clone(), included_at)?;
    let lexer = Lexer::new(source.text(), source.splices(), origin);
    output.tokens.reserve(source.text().len() / BYTES_PER_TOKEN);

    includes.enter(file);
    let mut reader = FileReader {
        output,
        includes,
        file,
        at_top_of_file: lexer.peek() == TokenKind::Hash,
        lexer,
        run: None,
        conditionals: Vec::new(),
        line: Vec::new(),
    };
    reader.read_tokens(expander)?;

    // The lexer's only error is a comment that never ends. Such a comment may have swallowed an
    // `#endif`, so a missing one is not reported as well.
    let errors_before = expander.diagnostics.error_count();
    reader.lexer.finish(expander.diagnostics);
    if expander.diagnostics.error_count() > errors_before {
        reader.output.has_fatal_error = true;
    } else if let Some(open) = reader.conditionals.last() {
        let message = "this has no `#endif`";
        return Err(Diagnostic::error(Code::UnbalancedConditional, open.span, message).into());
    }
    includes.leave();
    Ok(())
}

/// A macro's arguments may continue in the file, and directives may stand among them.
impl TokenSource for FileReader<'_, '_> {
    fn paren_follows(&self) -> bool {
        self.lexer.peek() == TokenKind::OpenParen
    }

    fn next(&mut self, expander: &mut Expander) -> Result<Token> {
        loop {
            let token = self.lexer.next(expander.symbols);
            if token.kind != TokenKind::Hash || !token.starts_line() {
                return Ok(token);
            }
            self.obey_directive(token.span, DirectiveContext::InMacroArguments, expander)?;
        }
    }
}

impl FileReader<'_, '_> {
    /// Runs the main loop until the end of the file.
    fn read_tokens(&mut self, expander: &mut Expander) -> Result<()> {
        loop {
            let token = match expander.pop_pending() {
                Some(token) => token,
                None => match self.copy_cached_tokens(expander)? {
                    Some(token) => token,
                    None => self.copy_plain_tokens(expander),
                },
            };
            let finished = match token.kind {
                TokenKind::Ident => expander.expand(token, self)?,
                // A `#` that a macro made does not begin a directive.
                TokenKind::Hash if token.starts_line() && self.lexer.has_just_read(token) => {
                    self.obey_directive(token.span, DirectiveContext::Ordinary, expander)?;
                    None
                }
                TokenKind::PragmaOperator => {
                    self.obey_pragma_operator(token, expander)?;
                    None
                }
                TokenKind::End => return Ok(()),
                _ => Some(token),
            };
            if let Some(token) = finished {
                self.output.tokens.push(token);
                limits::TOKENS.check(self.output.tokens.len() as u64, token.span)?;
            }
        }
    }

    /// Copies tokens straight from the file to the output, which is all that most tokens need.
    /// Returns the first that may need more: a macro's name, a `#`, the end of the file, or the
    /// token that exceeds the limit.
    // This is the preprocessor's hottest loop. It is not inlined, so that it is compiled apart
    // from the slow paths of the main loop.
    #[inline(never)]
    fn copy_plain_tokens(&mut self, expander: &mut Expander) -> Token {
        let symbols = &mut *expander.symbols;
        let macros = &expander.macros;
        let output = &mut self.output.tokens;
        loop {
            let token = self.lexer.read_token(StopAt::EndOfFile, symbols);
            let is_plain = match token.kind {
                TokenKind::Ident => !macros.is_defined(token.symbol),
                kind => !matches!(kind, TokenKind::Hash | TokenKind::End),
            };
            // Every token is pushed, and the last is taken back. If only the plain ones were, each
            // token would be built on the stack and then copied, which stalls the CPU.
            output.push(token);
            if !is_plain || !limits::TOKENS.allows(output.len() as u64) {
                return output.pop().expect("a token was just pushed");
            }
        }
    }

    /// Does the work of [`Self::copy_plain_tokens`] with tokens that an earlier compile has lexed.
    /// Returns `None` if there are none.
    fn copy_cached_tokens(&mut self, expander: &mut Expander) -> Result<Option<Token>> {
        let Some((run, start)) = self.find_place_in_run(expander.symbols) else {
            return Ok(None);
        };
        let macros = &expander.macros;
        let is_macro = |token: &Token| {
            matches!(token.kind, TokenKind::Ident) & macros.is_defined(token.symbol)
        };
        let last = run.len() - 1;
        let stop = match run[start..last].iter().position(is_macro) {
            Some(plain_count) => start + plain_count,
            None => last,
        };

        let output = &mut self.output.tokens;
        output.extend(
            run[start..stop]
                .iter()
                .map(|&token| self.lexer.place(token)),
        );
        if let Some(excess) = output.get(limits::TOKENS.most as usize) {
            return Err(limits::TOKENS.exceeded(excess.span).into());
        }
        let token = run[stop];
        self.lexer.move_past(token);
        self.run = Some((run, stop));
        Ok(Some(self.lexer.place(token)))
    }

    /// Returns the cached run that holds the lexer's next token, and the index of that token.
    fn find_place_in_run(&mut self, symbols: &mut Symbols) -> Option<(TokenRun, usize)> {
        // Since the last copy, the lexer may have read a macro's arguments or a directive. If it
        // has stopped after a token of the same run, the rest of the run still holds.
        if let Some((run, taken)) = self.run.take() {
            let offset = self.lexer.offset() as u32;
            for index in taken..run.len() - 1 {
                if run[index].span.end == offset {
                    return Some((run, index + 1));
                }
            }
        }
        let run = self.includes.run_at(self.file, &self.lexer, symbols)?;
        Some((run, 0))
    }

    /// Reads the rest of the current directive into `self.line`.
    fn read_line(&mut self, symbols: &mut Symbols) {
        self.line.clear();
        loop {
            let token = self.lexer.next_in_line(symbols);
            if token.kind == TokenKind::End {
                return;
            }
            self.line.push(token);
        }
    }

    /// Skips the rest of a directive that should be complete, with a warning if there is any.
    fn expect_end_of_line(&mut self, expander: &mut Expander) {
        self.read_line(expander.symbols);
        warn_of_extra_tokens(&self.line, expander);
    }

    /// Reports a directive that could not be obeyed. After such an error the tokens are not those
    /// that the author meant, so later errors are marked as unreliable.
    fn report_failed_directive(&mut self, diagnostic: Diagnostic, expander: &mut Expander) {
        if diagnostic.is_error() && self.output.first_failed_directive.is_none() {
            self.output.first_failed_directive = Some(diagnostic.primary.span);
        }
        // The condition may call a macro that the missing header defines.
        let is_bad_condition = diagnostic.kind == DiagnosticKind::Error(Code::InvalidCondition);
        if is_bad_condition && self.output.first_missing_include.is_some() {
            return;
        }
        expander.diagnostics.push(diagnostic);
    }
}

/// Warns that the `extra` tokens at the end of a directive are ignored, if there are any.
fn warn_of_extra_tokens(extra: &[Token], expander: &mut Expander) {
    if let (Some(first), Some(last)) = (extra.first(), extra.last()) {
        let message = "text after the end of the directive is ignored";
        let warning = Diagnostic::warning(Warning::ExtraTokens, first.span.to(last.span), message);
        expander.diagnostics.push(warning);
    }
}
