//! Parses what follows the name in a `#define`: the list of parameters, and the body.
//!
//! The body is stored in a form that is quick to expand. Each use of a parameter becomes a
//! `MacroParameter` token that has the parameter's index and says how to substitute the argument:
//!
//! ```text
//! #define F(a, b)  a + #b x ## a
//!
//! parameter 0 (expanded)   +   parameter 1 (stringized)   x   ##   parameter 0 (as written)
//! ```

use smallvec::SmallVec;

use super::{MacroArity, MacroKind};
use crate::base::{Code, Diagnostic, Result, Span, Symbol, Symbols, limits};
use crate::syntax::token::{Substitution, Token, TokenKind, kind_at};

type ParameterNames = SmallVec<[Symbol; 8]>;

/// A `#define` whose parameters have been read.
pub struct ParsedDefinition<'t> {
    pub kind: MacroKind,
    parameters: ParameterNames,
    /// The body as it was written.
    body: &'t [Token],
}

/// Parses the `tokens` that follow a macro's name on the line of its `#define`.
pub fn parse<'t>(tokens: &'t [Token], symbols: &mut Symbols) -> Result<ParsedDefinition<'t>> {
    match tokens {
        // A `(` opens a list of parameters only if it touches the name.
        [open, rest @ ..] if open.kind == TokenKind::OpenParen && !open.follows_space() => {
            parse_function_like(*open, rest, symbols)
        }
        _ => Ok(ParsedDefinition {
            kind: MacroKind::ObjectLike,
            parameters: ParameterNames::new(),
            body: tokens,
        }),
    }
}

/// Parses the `tokens` after the `(` that opens a list of parameters.
fn parse_function_like<'t>(
    open: Token,
    tokens: &'t [Token],
    symbols: &mut Symbols,
) -> Result<ParsedDefinition<'t>> {
    let close = tokens
        .iter()
        .position(|token| token.kind == TokenKind::CloseParen);
    let Some(close) = close else {
        return Err(invalid(open.span, "this list of parameters has no `)`"));
    };
    let list = &tokens[..close];

    let mut names = ParameterNames::new();
    let mut is_variadic = false;
    if !list.is_empty() {
        for parameter in list.split(|token| token.kind == TokenKind::Comma) {
            let last = parameter.last().unwrap_or(&tokens[close]);
            if is_variadic {
                return Err(invalid(last.span, "`...` must be a macro's last parameter"));
            }
            let Some(name) = parameter_name(parameter, symbols) else {
                let message = "a macro's parameters are names, with commas between them";
                return Err(invalid(last.span, message));
            };
            if names.contains(&name) {
                let message = format!("the macro has two parameters named `{}`", &symbols[name]);
                return Err(invalid(last.span, message));
            }
            limits::MACRO_PARAMETERS.check(names.len() as u64 + 1, last.span)?;
            names.push(name);
            is_variadic = last.kind == TokenKind::Ellipsis;
        }
    }

    let arity = MacroArity {
        parameters: names.len(),
        is_variadic,
    };
    Ok(ParsedDefinition {
        kind: MacroKind::FunctionLike(arity),
        parameters: names,
        body: &tokens[close + 1..],
    })
}

/// Returns the name by which the body refers to a parameter that is written `name`, `...` or
/// `name...`. Anything else is not a parameter.
fn parameter_name(parameter: &[Token], symbols: &mut Symbols) -> Option<Symbol> {
    match parameter {
        [dots] if dots.kind == TokenKind::Ellipsis => Some(symbols.intern("__VA_ARGS__")),
        [name] if name.kind == TokenKind::Ident => Some(name.symbol),
        [name, dots] if name.kind == TokenKind::Ident && dots.kind == TokenKind::Ellipsis => {
            Some(name.symbol)
        }
        _ => None,
    }
}

impl ParsedDefinition<'_> {
    /// Checks the body, and appends it to `output` with its parameters marked.
    /// `expands_pasted_arguments` asks for FXC's rule, which expands the operands of `##` too.
    pub fn compile_body(
        &self,
        expands_pasted_arguments: bool,
        output: &mut Vec<Token>,
    ) -> Result<()> {
        for end in [self.body.first(), self.body.last()].into_iter().flatten() {
            if end.kind == TokenKind::Paste {
                return Err(invalid(end.span, "`##` needs a token on each side"));
            }
        }

        let mut tokens = self.body.iter().enumerate();
        while let Some((position, &token)) = tokens.next() {
            // In an object-like macro, `#` is an ordinary token.
            if token.kind == TokenKind::Hash && self.kind != MacroKind::ObjectLike {
                let operand = tokens.next().map(|(_, &operand)| operand);
                output.push(self.stringized_parameter(token, operand)?);
            } else if let Some(index) = self.parameter_index(token) {
                let substitution = if self.is_pasted(position) && !expands_pasted_arguments {
                    Substitution::AsWritten
                } else {
                    Substitution::Expanded
                };
                output.push(parameter_token(token, index, substitution));
            } else {
                output.push(token);
            }
        }
        Ok(())
    }

    /// Returns the one token that stands for `#` and its operand.
    fn stringized_parameter(&self, hash: Token, operand: Option<Token>) -> Result<Token> {
        if let Some(operand) = operand
            && let Some(index) = self.parameter_index(operand)
        {
            let mut token = parameter_token(hash, index, Substitution::Stringized);
            token.span = hash.span.to(operand.span);
            return Ok(token);
        }
        Err(invalid(hash.span, "`#` must be followed by a parameter"))
    }

    /// Returns the index of the parameter that `token` names, if it names one.
    fn parameter_index(&self, token: Token) -> Option<usize> {
        if token.kind != TokenKind::Ident {
            return None;
        }
        self.parameters
            .iter()
            .position(|&name| name == token.symbol)
    }

    /// Whether the token at `position` in the body is an operand of `##`. Past either end of the
    /// body, as when position 0 wraps round, `kind_at` gives `End`.
    fn is_pasted(&self, position: usize) -> bool {
        kind_at(self.body, position.wrapping_sub(1)) == TokenKind::Paste
            || kind_at(self.body, position + 1) == TokenKind::Paste
    }
}

/// Makes the token that replaces `written` in the stored body. Its symbol holds the `index`.
fn parameter_token(written: Token, index: usize, substitution: Substitution) -> Token {
    Token {
        kind: TokenKind::MacroParameter(substitution),
        symbol: Symbol::new(index),
        ..written
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidMacro, span, message).into()
}
