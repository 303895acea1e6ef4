//! Macro expansion by C's rules. A replacement goes on a stack of pending tokens, which is read before the file is.

use std::ops::Range;

use smallvec::SmallVec;

use super::features;
use super::macros::{Builtin, Form, Macro, Macros};
use crate::base::{
    Code, Diagnostic, Diagnostics, Id, Result, SourceMap, Span, Symbol, Symbols, limits,
};
use crate::syntax::token::{Flags, Kind, Substitution, Token};
use crate::syntax::{lexer, literal};
use crate::target::Target;

/// Where a macro's arguments come from once nothing is pending.
pub trait Input {
    fn paren_follows(&self) -> bool;

    /// The next token, unexpanded. A directive on the way may need the expander.
    fn next(&mut self, expander: &mut Expander) -> Result<Token>;
}

/// The input of a list of tokens that is expanded by itself.
struct NoInput;

impl Input for NoInput {
    fn paren_follows(&self) -> bool {
        false
    }

    fn next(&mut self, _: &mut Expander) -> Result<Token> {
        Ok(Token::new(Kind::End, Span::NONE))
    }
}

/// Ranges of the workspace.
#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 4]>;

pub struct Expander<'a> {
    pub macros: Macros,
    pub symbols: &'a mut Symbols,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    pub ignore_line_directives: bool,
    target: Target,
    /// The next token is the last.
    pending: Vec<Token>,
    /// A stack that holds the arguments and the replacement of each invocation under way.
    workspace: Vec<Token>,
    /// The symbol of `defined`, while an `#if` is being expanded.
    defined: Option<Symbol>,
    counter: u32,
    depth: u64,
    work: u64,
}

impl<'a> Expander<'a> {
    pub fn new(
        symbols: &'a mut Symbols,
        sources: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
        target: Target,
    ) -> Self {
        let (macros, pending, workspace) = Default::default();
        Expander {
            macros,
            symbols,
            sources,
            diagnostics,
            ignore_line_directives: false,
            target,
            pending,
            workspace,
            defined: None,
            counter: 0,
            depth: 0,
            work: 0,
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Token> {
        self.leave_finished_macros();
        self.pending.pop()
    }

    #[inline]
    fn leave_finished_macros(&mut self) {
        while let Some(marker) = self.pending.pop_if(|token| token.kind == Kind::EndOfMacro) {
            self.macros.definitions[Id::new(marker.symbol.index())].active = false;
        }
    }

    /// Returns `token` if it stands for itself. Otherwise its replacement is now pending.
    #[inline]
    pub fn expand(&mut self, token: Token, input: &mut dyn Input) -> Result<Option<Token>> {
        match self.macro_named(token) {
            Some(id) => self.invoke(id, token, input),
            None => Ok(Some(token)),
        }
    }

    #[inline]
    fn macro_named(&self, token: Token) -> Option<Id<Macro>> {
        if token.kind == Kind::Ident && !token.flags.contains(Flags::NOT_MACRO) {
            self.macros.find(token.symbol)
        } else {
            None
        }
    }

    /// Expands the tokens of a directive.
    pub fn expand_line(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        let start = self.workspace.len();
        self.workspace.extend(line);
        let expanded = self.expand_range(start..self.workspace.len())?;
        let tokens = self.workspace[expanded].to_vec();
        self.workspace.truncate(start);
        Ok(tokens)
    }

    /// Expands the tokens of an `#if`, where the operand of `defined` is left alone.
    pub fn expand_condition(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        self.defined = Some(self.symbols.intern("defined"));
        let tokens = self.expand_line(line);
        self.defined = None;
        tokens
    }

    /// Expands a part of the workspace by itself, and returns where the result lies.
    fn expand_range(&mut self, range: Range<usize>) -> Result<Range<usize>> {
        let Some(&name) = self.workspace[range.clone()]
            .iter()
            .find(|&&token| self.macro_named(token).is_some())
        else {
            return Ok(range);
        };
        self.depth += 1;
        limits::MACRO_DEPTH.check(self.depth, name.span)?;
        self.pending.push(Token::new(Kind::End, name.span));
        self.pending.extend(self.workspace[range].iter().rev());
        let (start, mut after_defined) = (self.workspace.len(), false);
        while let Some(mut token) = self.pop().filter(|token| token.kind != Kind::End) {
            if token.kind == Kind::Ident {
                token.flags |= if after_defined {
                    Flags::NOT_MACRO
                } else {
                    Flags::empty()
                };
                after_defined = Some(token.symbol) == self.defined;
            }
            let kept = self.expand(token, &mut NoInput)?;
            self.workspace.extend(kept);
        }
        self.depth -= 1;
        Ok(start..self.workspace.len())
    }

    fn spend(&mut self, work: usize, span: Span) -> Result<()> {
        self.work += work as u64;
        if limits::MACRO_TOKENS.allows(self.work) {
            return Ok(());
        }
        Err(limits::MACRO_TOKENS
            .exceeded(self.sources.site(span))
            .into())
    }

    fn invoke(
        &mut self,
        id: Id<Macro>,
        name: Token,
        input: &mut dyn Input,
    ) -> Result<Option<Token>> {
        let Macro { form, active, .. } = self.macros.definitions[id];
        if active {
            return Ok(Some(Token {
                flags: name.flags | Flags::NOT_MACRO,
                ..name
            }));
        }
        let start = self.workspace.len();
        let (parameters, variadic) = match form {
            Form::Object => {
                return self
                    .replace(id, name, name.span, &mut [], start)
                    .map(|()| None);
            }
            Form::Function {
                parameters,
                variadic,
            } => (parameters, variadic),
            Form::Builtin(Builtin::Pragma | Builtin::HasFeature | Builtin::HasExtension) => {
                (1, false)
            }
            Form::Builtin(builtin) => return Ok(Some(self.compute(builtin, name))),
        };
        self.leave_finished_macros();
        if !self.pending.last().map_or_else(
            || input.paren_follows(),
            |next| next.kind == Kind::OpenParen,
        ) {
            return Ok(Some(name));
        }
        let (mut arguments, span) =
            self.read_arguments(name, if variadic { parameters } else { usize::MAX }, input)?;
        if parameters == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
            arguments.clear();
        } else if variadic && arguments.len() + 1 == parameters {
            arguments.push(Argument {
                written: 0..0,
                expanded: None,
            });
        }
        let result = if arguments.len() != parameters {
            let (least, given) = (parameters - usize::from(variadic), arguments.len());
            let message = format!(
                "the macro `{}` takes {}{least} argument{}, but is given {given}",
                &self.symbols[name.symbol],
                if variadic { "at least " } else { "" },
                if least == 1 { "" } else { "s" },
            );
            let fault = Diagnostic::error(Code::MacroArguments, span, message);
            self.diagnostics
                .push(fault.related(self.macros.definitions[id].span, "defined here"));
            Some(Token {
                kind: Kind::Invalid,
                span,
                ..name
            })
        } else if form == Form::Builtin(Builtin::Pragma) {
            self.pragma_operator(arguments[0].written.clone(), span)?;
            None
        } else if let Form::Builtin(query) = form {
            Some(self.answer(query, arguments[0].written.clone(), Token { span, ..name }))
        } else {
            self.replace(id, name, span, &mut arguments, start)?;
            None
        };
        self.workspace.truncate(start);
        Ok(result)
    }

    fn compute(&mut self, builtin: Builtin, name: Token) -> Token {
        let point = || self.sources.point(self.sources.site(name.span).end);
        let (kind, text) = match builtin {
            Builtin::Line => (
                Kind::Number,
                point().map_or(0, |point| point.line).to_string(),
            ),
            Builtin::File => (
                Kind::String,
                literal::quote(point().map_or("", |point| point.name)),
            ),
            Builtin::IncludeLevel => (
                Kind::Number,
                self.sources.includes(name.span).count().to_string(),
            ),
            Builtin::Counter => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            Builtin::Pragma | Builtin::HasInclude | Builtin::HasFeature | Builtin::HasExtension => {
                return name;
            }
        };
        Token {
            kind,
            symbol: self.symbols.intern(&text),
            ..name
        }
    }

    /// The 0 or 1 that `__has_feature(operand)` or `__has_extension(operand)` stands for. The operand is not expanded.
    fn answer(&mut self, query: Builtin, operand: Range<usize>, name: Token) -> Token {
        let [
            Token {
                kind: Kind::Ident,
                symbol,
                ..
            },
        ] = self.workspace[operand]
        else {
            let message = format!("`{}` takes one name", &self.symbols[name.symbol]);
            self.diagnostics
                .push(Diagnostic::error(Code::MacroArguments, name.span, message));
            return Token {
                kind: Kind::Invalid,
                ..name
            };
        };
        let has = if query == Builtin::HasFeature {
            features::has_feature
        } else {
            features::has_extension
        };
        let digit = if has(&self.symbols[symbol], self.target) {
            "1"
        } else {
            "0"
        };
        Token {
            kind: Kind::Number,
            symbol: self.symbols.intern(digit),
            ..name
        }
    }

    fn pragma_operator(&mut self, operand: Range<usize>, span: Span) -> Result<()> {
        let operand = self.expand_range(operand)?;
        match self.workspace[operand] {
            [string] if string.kind == Kind::String => self.pending.push(Token {
                kind: Kind::Pragma,
                span,
                ..string
            }),
            _ => self.diagnostics.push(Diagnostic::error(
                Code::InvalidDirective,
                span,
                "`_Pragma` takes one string",
            )),
        }
        Ok(())
    }

    /// Reads from `(` to `)`. Argument number `most` takes the remaining commas. Returns the invocation's span too.
    fn read_arguments(
        &mut self,
        name: Token,
        most: usize,
        input: &mut dyn Input,
    ) -> Result<(Arguments, Span)> {
        let (mut arguments, mut start, mut depth) = (Arguments::new(), self.workspace.len(), 0);
        loop {
            let mut token = match self.pop() {
                Some(token) => token,
                None => input.next(self)?,
            };
            match (token.kind, depth) {
                (Kind::OpenParen, 0) => {
                    depth = 1;
                    continue;
                }
                (Kind::CloseParen | Kind::Comma, 1)
                    if token.kind != Kind::Comma || arguments.len() + 1 < most =>
                {
                    self.spend(self.workspace.len() - start + 1, name.span)?;
                    arguments.push(Argument {
                        written: start..self.workspace.len(),
                        expanded: None,
                    });
                    start = self.workspace.len();
                    if token.kind == Kind::CloseParen {
                        return Ok((arguments, name.span.to(token.span)));
                    }
                    continue;
                }
                (Kind::OpenParen, _) => depth += 1,
                (Kind::CloseParen, _) => depth -= 1,
                (Kind::End, _) => {
                    let message = format!(
                        "the arguments of the macro `{}` have no `)`",
                        &self.symbols[name.symbol]
                    );
                    return Err(Diagnostic::error(Code::MacroArguments, name.span, message).into());
                }
                _ if self
                    .macro_named(token)
                    .is_some_and(|id| self.macros.definitions[id].active) =>
                {
                    token.flags |= Flags::NOT_MACRO;
                }
                _ => {}
            }
            self.workspace.push(token);
        }
    }

    /// Makes the macro's body pending, with the arguments in place, and frees the workspace from `start`.
    fn replace(
        &mut self,
        id: Id<Macro>,
        name: Token,
        span: Span,
        arguments: &mut [Argument],
        start: usize,
    ) -> Result<()> {
        let Macro {
            body,
            form,
            span: definition,
            depends_on_profile,
            ..
        } = self.macros.definitions[id].clone();
        self.macros.reads_profile |= depends_on_profile;
        for index in body.clone() {
            let Token { kind, symbol, .. } = self.macros.bodies[index];
            if kind == Kind::Parameter(Substitution::Expanded)
                && arguments[symbol.index()].expanded.is_none()
            {
                let argument = &mut arguments[symbol.index()];
                argument.expanded = Some(self.expand_range(argument.written.clone())?);
            }
        }
        let shift = if body.is_empty() {
            0
        } else {
            self.sources.add_expansion(definition, span)?
        };
        let variadic =
            matches!(form, Form::Function { variadic: true, .. }).then(|| arguments.len() - 1);
        let replacement = self.workspace.len();
        // Where the left operand of a `##` was written, unless it came to nothing.
        let (mut left, mut pasting): (Option<Span>, bool) = (None, false);
        for index in body {
            let mut token = self.macros.bodies[index];
            token.span = Span::new(token.span.start + shift, token.span.end + shift);
            if token.kind == Kind::Paste {
                pasting = true;
                continue;
            }
            let first = self.workspace.len();
            self.substitute(token, arguments)?;
            let made = self.workspace.len() > first;
            left = match left.filter(|_| pasting) {
                // In `, ## __VA_ARGS__` the comma goes if there are no arguments, and nothing is pasted.
                Some(_)
                    if self.workspace[first - 1].kind == Kind::Comma
                        && matches!(token.kind, Kind::Parameter(_))
                        && variadic == Some(token.symbol.index()) =>
                {
                    self.workspace
                        .truncate(if made { usize::MAX } else { first - 1 });
                    made.then_some(token.span)
                }
                Some(left) if made => Some(self.paste(first, left.to(token.span))?),
                Some(left) => Some(left),
                None => made.then_some(token.span),
            };
            pasting = false;
        }
        if let Some(first) = self.workspace.get_mut(replacement) {
            first.space_like(name);
            self.macros.definitions[id].active = true;
            self.pending.push(Token {
                symbol: Symbol::new(id.index()),
                ..Token::new(Kind::EndOfMacro, span)
            });
            self.pending
                .extend(self.workspace[replacement..].iter().rev());
        } else if let Some(next) = self.pending.last_mut() {
            next.flags |= name.flags & Flags::SPACING;
        }
        self.workspace.truncate(start);
        Ok(())
    }

    /// Appends what one token of a body stands for.
    #[inline]
    fn substitute(&mut self, token: Token, arguments: &[Argument]) -> Result<()> {
        let Kind::Parameter(substitution) = token.kind else {
            self.workspace.push(token);
            return self.spend(1, token.span);
        };
        let Argument { written, expanded } = arguments[token.symbol.index()].clone();
        let range = expanded
            .filter(|_| substitution == Substitution::Expanded)
            .unwrap_or(written);
        self.spend(range.len() + 1, token.span)?;
        let first = self.workspace.len();
        if substitution == Substitution::Quoted {
            let text = literal::quote(&spell(&self.workspace[range], self.symbols));
            self.spend(text.len(), token.span)?;
            self.workspace.push(Token {
                kind: Kind::String,
                symbol: self.symbols.intern(&text),
                ..token
            });
        } else {
            self.workspace.extend_from_within(range);
        }
        if let Some(first) = self.workspace.get_mut(first) {
            first.space_like(token);
        }
        Ok(())
    }

    /// Joins the token at `right` in the workspace to the one before it.
    fn paste(&mut self, right: usize, span: Span) -> Result<Span> {
        let [first, second] =
            [right - 1, right].map(|index| self.workspace[index].spelling(self.symbols));
        let text = [first, second].concat();
        if let Some(kind) = lexer::single_token(&text) {
            let symbol = if kind.punctuation().is_some() {
                Symbol::new(0)
            } else {
                self.symbols.intern(&text)
            };
            let flags = self.workspace[right - 1].flags & Flags::SPACING;
            self.workspace[right - 1] = Token {
                kind,
                flags,
                symbol,
                span,
            };
            self.workspace.remove(right);
        } else {
            let message =
                format!("`##` joins `{first}` and `{second}`, which do not make one token");
            let fault = Diagnostic::error(Code::InvalidPaste, span, message);
            self.diagnostics
                .push(fault.help("remove the `##`: the two can stand side by side without it"));
        }
        self.spend(text.len(), span).map(|()| span)
    }
}

/// The tokens as text, with one space wherever they had any.
pub fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space() && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(symbols));
    }
    text
}
