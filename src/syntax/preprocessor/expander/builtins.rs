//! Computes the replacements of the built-in macros, such as `__LINE__` and `__has_feature(name)`.

use std::ops::Range;

use super::Expander;
use crate::base::{Code, Diagnostic, Point, Result, Span};
use crate::syntax::literal;
use crate::syntax::preprocessor::features;
use crate::syntax::preprocessor::macros::{BuiltinMacro, MacroArity};
use crate::syntax::token::{Token, TokenKind};

impl BuiltinMacro {
    /// Returns the arity of a built-in macro whose argument the expander reads, or `None` if the
    /// expander looks only at the name.
    pub(super) fn arity(self) -> Option<MacroArity> {
        match self {
            BuiltinMacro::Pragma | BuiltinMacro::HasFeature | BuiltinMacro::HasExtension => {
                Some(MacroArity {
                    parameters: 1,
                    is_variadic: false,
                })
            }
            _ => None,
        }
    }
}

impl Expander<'_> {
    /// Returns the token that replaces `name`, which names a built-in macro without arguments.
    pub(super) fn builtin_value(&mut self, builtin: BuiltinMacro, name: Token) -> Token {
        let (kind, text) = match builtin {
            BuiltinMacro::Line => {
                let line = self.end_of_use(name.span).map_or(0, |point| point.line);
                (TokenKind::Number, line.to_string())
            }
            BuiltinMacro::File => {
                let file = self.end_of_use(name.span).map_or("", |point| point.name);
                (TokenKind::String, literal::quote(file))
            }
            BuiltinMacro::IncludeLevel => {
                let level = self.sources.includes(name.span).count();
                (TokenKind::Number, level.to_string())
            }
            BuiltinMacro::Counter => {
                let value = self.counter;
                self.counter += 1;
                (TokenKind::Number, value.to_string())
            }
            // `__has_include` stays in place, for `#if` to evaluate.
            _ => return name,
        };
        Token {
            kind,
            symbol: self.symbols.intern(&text),
            ..name
        }
    }

    /// Returns the file and the line where `span` ends. If a macro made the span, that is where the
    /// outermost use of a macro ends.
    fn end_of_use(&self, span: Span) -> Option<Point<'_>> {
        self.sources.point(self.sources.site(span).end)
    }

    /// Expands a built-in macro with one argument, which is the range `operand` of the workspace.
    /// `call` is the macro's name, with the span of the whole call. Returns the token for the
    /// output, if there is one.
    pub(super) fn call_builtin(
        &mut self,
        builtin: BuiltinMacro,
        call: Token,
        operand: Range<usize>,
    ) -> Result<Option<Token>> {
        if builtin == BuiltinMacro::Pragma {
            self.push_pragma_operator(call.span, operand)?;
            return Ok(None);
        }
        Ok(Some(self.test_feature(builtin, call, operand)))
    }

    /// Returns the 0 or 1 that `__has_feature(operand)` or `__has_extension(operand)` stands for.
    /// The operand is not expanded.
    fn test_feature(&mut self, builtin: BuiltinMacro, call: Token, operand: Range<usize>) -> Token {
        let feature = match self.workspace[operand] {
            [name] if name.kind == TokenKind::Ident => &self.symbols[name.symbol],
            _ => {
                let message = format!("`{}` takes one name", &self.symbols[call.symbol]);
                let error = Diagnostic::error(Code::MacroArguments, call.span, message);
                self.diagnostics.push(error);
                return Token {
                    kind: TokenKind::Invalid,
                    ..call
                };
            }
        };

        let is_supported = if builtin == BuiltinMacro::HasFeature {
            features::has_feature(feature, self.options.target)
        } else {
            features::has_extension(feature, self.options.target)
        };
        Token {
            kind: TokenKind::Number,
            symbol: self.symbols.intern(if is_supported { "1" } else { "0" }),
            ..call
        }
    }

    /// Turns `_Pragma(operand)` into one pending token, which the reader of the file obeys when it
    /// gets there.
    fn push_pragma_operator(&mut self, span: Span, operand: Range<usize>) -> Result<()> {
        let operand = self.expand_range(operand)?;
        match self.workspace[operand] {
            [string] if string.kind == TokenKind::String => self.pending.push(Token {
                kind: TokenKind::PragmaOperator,
                span,
                ..string
            }),
            _ => {
                let message = "`_Pragma` takes one string";
                let error = Diagnostic::error(Code::InvalidDirective, span, message);
                self.diagnostics.push(error);
            }
        }
        Ok(())
    }
}
