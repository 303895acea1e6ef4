//! Reads one file: obeys its directives and passes its other tokens on, expanded.

use super::Preprocessed;
use super::condition::{self, Queries};
use super::expander::{Expander, Input, spell};
use super::includes::{Header, HeaderName, Includes};
use super::macros::Macros;
use super::pragma::{self, Effect, Pragma};
use crate::base::{Code, Diagnostic, Id, Result, Span, Symbol, Symbols, Warning, closest, limits};
use crate::syntax::lexer::Lexer;
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};

/// About what real shaders have, with their comments and dead branches.
const BYTES_PER_TOKEN: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Define,
    Undef,
    Include,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Line,
    Pragma,
    Error,
    Warning,
}

const DIRECTIVES: [(&str, Directive); 13] = [
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If),
    ("ifdef", Directive::Ifdef),
    ("ifndef", Directive::Ifndef),
    ("else", Directive::Else),
    ("elif", Directive::Elif),
    ("include", Directive::Include),
    ("undef", Directive::Undef),
    ("line", Directive::Line),
    ("pragma", Directive::Pragma),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
];

impl Directive {
    fn named(name: &str) -> Option<Directive> {
        DIRECTIVES.iter().find(|row| row.0 == name).map(|row| row.1)
    }
}

/// An `#if` whose `#endif` has not been met.
struct Conditional {
    span: Span,
    /// Whether one of its branches has been read.
    taken: bool,
    otherwise: Option<Span>,
    /// The macro of an `#ifndef` that opens the file.
    guard: Option<Symbol>,
}

pub struct Reader<'r, 'a> {
    output: &'r mut Preprocessed,
    includes: &'r mut Includes<'a>,
    header: Id<Header>,
    lexer: Lexer<'r>,
    conditionals: Vec<Conditional>,
    /// The rest of the current directive. It is kept for its capacity.
    line: Vec<Token>,
    /// Whether the next directive is the first thing in the file.
    at_top: bool,
}

pub fn read(
    header: Id<Header>,
    included_at: Span,
    output: &mut Preprocessed,
    includes: &mut Includes,
    expander: &mut Expander,
) -> Result<()> {
    let file = includes.headers[header].file.clone();
    let lexer = Lexer::new(
        file.text(),
        file.splices(),
        expander.sources.add_file(file.clone(), included_at)?,
    );
    includes.open.push(header);
    output.tokens.reserve(file.text().len() / BYTES_PER_TOKEN);
    let at_top = lexer.peek() == Kind::Hash;
    let mut reader = Reader {
        output,
        includes,
        header,
        lexer,
        conditionals: Vec::new(),
        line: Vec::new(),
        at_top,
    };
    reader.read_tokens(expander)?;
    let errors = expander.diagnostics.error_count();
    reader.lexer.finish(expander.diagnostics);
    if expander.diagnostics.error_count() > errors {
        reader.output.is_cut_short = true;
    } else if let Some(open) = reader.conditionals.last() {
        return Err(Diagnostic::error(
            Code::UnbalancedConditional,
            open.span,
            "this has no `#endif`",
        )
        .into());
    }
    includes.open.pop();
    Ok(())
}

impl Input for Reader<'_, '_> {
    fn paren_follows(&self) -> bool {
        self.lexer.peek() == Kind::OpenParen
    }

    fn next(&mut self, expander: &mut Expander) -> Result<Token> {
        loop {
            let token = self.lexer.next(expander.symbols);
            if token.kind != Kind::Hash || !token.starts_line() {
                return Ok(token);
            }
            self.directive(token.span, true, expander)?;
        }
    }
}

impl Reader<'_, '_> {
    fn read_tokens(&mut self, expander: &mut Expander) -> Result<()> {
        loop {
            let token = expander
                .pop()
                .unwrap_or_else(|| self.pass_plain_tokens(expander));
            let kept = match token.kind {
                Kind::Ident => expander.expand(token, self)?,
                Kind::Hash if token.starts_line() && self.lexer.has_just_read(token) => {
                    self.directive(token.span, false, expander)?;
                    None
                }
                Kind::Pragma => {
                    self.pragma_operator(token, expander)?;
                    None
                }
                Kind::End => return Ok(()),
                _ => Some(token),
            };
            if let Some(token) = kept {
                self.output.tokens.push(token);
                limits::TOKENS.check(self.output.tokens.len() as u64, token.span)?;
            }
        }
    }

    /// Most tokens go straight from the file to the output. Returns the first that may need more than that.
    #[inline(never)]
    fn pass_plain_tokens(&mut self, expander: &mut Expander) -> Token {
        let (symbols, macros, tokens) = (
            &mut *expander.symbols,
            &expander.macros,
            &mut self.output.tokens,
        );
        loop {
            let token = self.lexer.token(false, symbols);
            let is_plain = match token.kind {
                Kind::Ident => macros.find(token.symbol).is_none(),
                kind => !matches!(kind, Kind::Hash | Kind::End),
            };
            // To push only the plain ones would make each token on the stack and then copy it, which stalls the CPU.
            tokens.push(token);
            if !is_plain || !limits::TOKENS.allows(tokens.len() as u64) {
                return tokens.pop().expect("a token was just pushed");
            }
        }
    }

    /// Reports a mistake after which the shader is not the one that was meant.
    fn damaged(&mut self, fault: Diagnostic, expander: &mut Expander) {
        if fault.is_error() {
            self.output
                .unreliable_from
                .get_or_insert(fault.primary.span);
        }
        expander.diagnostics.push(fault);
    }

    fn read_line(&mut self, symbols: &mut Symbols) {
        self.line.clear();
        loop {
            let token = self.lexer.next_in_line(symbols);
            if token.kind == Kind::End {
                return;
            }
            self.line.push(token);
        }
    }

    fn end_line(&mut self, expander: &mut Expander) {
        self.read_line(expander.symbols);
        warn_of_extra(&self.line, expander);
    }

    #[inline(never)]
    fn directive(&mut self, hash: Span, in_arguments: bool, expander: &mut Expander) -> Result<()> {
        let name = self.lexer.next_in_line(expander.symbols);
        let span = hash.to(name.span);
        let at_top = std::mem::take(&mut self.at_top);
        let Some(directive) = self.identify(name, expander) else {
            return Ok(());
        };
        match directive {
            Directive::Define => self.define(span, expander),
            Directive::Undef => {
                if let Some(name) = self.macro_name(span, expander) {
                    expander.macros.undefine(name.symbol);
                    self.end_line(expander);
                }
            }
            Directive::Include if in_arguments => {
                let message = "`#include` cannot stand among a macro's arguments";
                return Err(Diagnostic::error(Code::InvalidDirective, span, message).into());
            }
            Directive::Include => self.include(span, expander)?,
            Directive::If => {
                let taken = self.condition(name, expander)?;
                self.open(
                    Conditional {
                        span,
                        taken,
                        otherwise: None,
                        guard: None,
                    },
                    expander,
                )?;
            }
            Directive::Ifdef | Directive::Ifndef => {
                let name = self.macro_name(span, expander).map(|name| name.symbol);
                self.end_line(expander);
                let defined = name.is_some_and(|name| expander.macros.find(name).is_some());
                let guard = name.filter(|_| at_top && directive == Directive::Ifndef);
                let taken = defined == (directive == Directive::Ifdef);
                self.open(
                    Conditional {
                        span,
                        taken,
                        otherwise: None,
                        guard,
                    },
                    expander,
                )?;
            }
            Directive::Elif | Directive::Else | Directive::Endif => {
                if !self.branch(directive, name, span, expander)? {
                    self.skip_branches(expander)?;
                }
            }
            Directive::Line => self.renumber(name, expander)?,
            Directive::Pragma => {
                self.read_line(expander.symbols);
                self.pragma(span.to(self.line.last().unwrap_or(&name).span), expander)?;
            }
            Directive::Error | Directive::Warning => {
                let text = Some(self.lexer.rest_of_line()).filter(|text| !text.is_empty());
                let message = text.map_or_else(
                    || format!("`#{}`", &expander.symbols[name.symbol]),
                    str::to_owned,
                );
                expander.diagnostics.push(match directive {
                    Directive::Error => Diagnostic::error(Code::ErrorDirective, span, message),
                    _ => Diagnostic::warning(Warning::Directive, span, message),
                });
            }
        }
        Ok(())
    }

    /// A misspelt directive is reported and then taken for the one that was meant.
    fn identify(&mut self, name: Token, expander: &mut Expander) -> Option<Directive> {
        let written = name.spelling(expander.symbols);
        match (name.kind, Directive::named(written)) {
            (Kind::End, _) => return None,
            (Kind::Number, _) => return Some(Directive::Line),
            (_, Some(directive)) => return Some(directive),
            _ => {}
        }
        let fault = Diagnostic::error(
            Code::InvalidDirective,
            name.span,
            format!("`#{written}` is not a directive"),
        );
        let meant = match written {
            "elseif" => Some("elif"),
            "elifdef" => Some("elif defined"),
            "elifndef" => Some("elif !defined"),
            _ => closest(written, DIRECTIVES.map(|row| row.0)),
        };
        match meant {
            Some(meant) => expander.diagnostics.push(fault.suggest(
                format!("did you mean `#{meant}`?"),
                name.span,
                meant,
            )),
            None => {
                self.damaged(fault, expander);
                self.read_line(expander.symbols);
            }
        }
        Directive::named(meant?.split(' ').next()?)
    }

    fn macro_name(&mut self, directive: Span, expander: &mut Expander) -> Option<Token> {
        let name = self.lexer.next_in_line(expander.symbols);
        if name.kind == Kind::Ident && &expander.symbols[name.symbol] != "defined" {
            return Some(name);
        }
        let span = if name.kind == Kind::End {
            directive
        } else {
            name.span
        };
        self.damaged(
            Diagnostic::error(Code::InvalidMacro, span, "expected a macro's name"),
            expander,
        );
        self.read_line(expander.symbols);
        None
    }

    fn define(&mut self, directive: Span, expander: &mut Expander) {
        let Some(name) = self.macro_name(directive, expander) else {
            return;
        };
        self.read_line(expander.symbols);
        match expander.macros.define(name, &self.line, expander.symbols) {
            Ok(None) => {}
            Ok(Some(warning)) => expander.diagnostics.push(warning),
            Err(fault) => self.damaged(*fault, expander),
        }
    }

    fn include(&mut self, directive: Span, expander: &mut Expander) -> Result<()> {
        let angled = self.lexer.header_name(expander.symbols);
        self.read_line(expander.symbols);
        self.line.splice(..0, angled);
        let tokens = expander.expand_line(&self.line)?;
        let (name, extra) = HeaderName::read(&tokens, directive, expander.symbols)?;
        warn_of_extra(extra, expander);
        let header = self
            .includes
            .find(&name)?
            .ok_or_else(|| self.includes.not_found(&name))?;
        let guard = self.includes.headers[header].guard;
        if guard.is_some_and(|guard| expander.macros.find(guard).is_some())
            || self.includes.is_spent(header)
        {
            return Ok(());
        }
        self.output.inclusions += 1;
        for (limit, count) in [
            (limits::INCLUDE_DEPTH, self.includes.open.len()),
            (limits::INCLUDES, self.output.inclusions),
        ] {
            if !limit.allows(count as u64) {
                let advice = "a file that includes itself needs `#pragma once` or an include guard";
                return Err(limit.exceeded(name.span).help(advice).into());
            }
        }
        read(header, name.span, self.output, self.includes, expander)
    }

    fn condition(&mut self, directive: Token, expander: &mut Expander) -> Result<bool> {
        self.read_line(expander.symbols);
        let tokens = expander.expand_condition(&self.line)?;
        let mut state = State {
            macros: &expander.macros,
            symbols: expander.symbols,
            includes: self.includes,
        };
        Ok(
            condition::evaluate(directive, &tokens, expander.symbols, &mut state).unwrap_or_else(
                |fault| {
                    self.damaged(*fault, expander);
                    false
                },
            ),
        )
    }

    fn open(&mut self, conditional: Conditional, expander: &mut Expander) -> Result<()> {
        let taken = conditional.taken;
        self.conditionals.push(conditional);
        if taken {
            Ok(())
        } else {
            self.skip_branches(expander)
        }
    }

    /// Obeys `#elif`, `#else` or `#endif`, and returns whether the lines after it are read.
    fn branch(
        &mut self,
        directive: Directive,
        name: Token,
        span: Span,
        expander: &mut Expander,
    ) -> Result<bool> {
        let misplaced = |place: &str| {
            let message = format!("this `#{}` {place}", &expander.symbols[name.symbol]);
            Diagnostic::error(Code::UnbalancedConditional, span, message)
        };
        let mut open = self
            .conditionals
            .pop()
            .ok_or_else(|| misplaced("has no `#if`"))?;
        if directive == Directive::Endif {
            self.end_line(expander);
            if open.guard.is_some() && self.lexer.peek() == Kind::End {
                self.includes.headers[self.header].guard = open.guard;
            }
            return Ok(true);
        }
        if let Some(otherwise) = open.otherwise {
            return Err(misplaced("comes after an `#else`")
                .related(otherwise, "the `#else`")
                .into());
        }
        let live = if directive == Directive::Else {
            open.otherwise = Some(span);
            self.end_line(expander);
            !open.taken
        } else {
            !open.taken && self.condition(name, expander)?
        };
        self.conditionals.push(Conditional {
            taken: open.taken || live,
            guard: None,
            ..open
        });
        Ok(live)
    }

    /// Skips to the next live branch of the innermost conditional, or past its end.
    fn skip_branches(&mut self, expander: &mut Expander) -> Result<()> {
        let mut depth = 0usize;
        while let Some(hash) = self.lexer.skip_to_directive() {
            let name = self.lexer.next_in_line(expander.symbols);
            match Directive::named(name.spelling(expander.symbols)) {
                Some(Directive::If | Directive::Ifdef | Directive::Ifndef) => depth += 1,
                Some(Directive::Endif) if depth > 0 => depth -= 1,
                Some(directive @ (Directive::Elif | Directive::Else | Directive::Endif))
                    if depth == 0
                        && self.branch(directive, name, hash.to(name.span), expander)? =>
                {
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `#line 7 "name"`, or `# 7 "name"` as other preprocessors write it.
    fn renumber(&mut self, directive: Token, expander: &mut Expander) -> Result<()> {
        self.read_line(expander.symbols);
        let end = self.line.last().unwrap_or(&directive).span.end;
        self.line.splice(
            ..0,
            Some(directive).filter(|number| number.kind == Kind::Number),
        );
        let tokens = expander.expand_line(&self.line)?;
        let line = tokens
            .first()
            .and_then(|number| number.spelling(expander.symbols).parse::<i32>().ok());
        match (line, tokens.get(1)) {
            (Some(_), _) if expander.ignore_line_directives => {}
            (
                Some(line),
                name @ (None
                | Some(Token {
                    kind: Kind::String, ..
                })),
            ) => {
                let name = name.map(|name| literal::unquote(&expander.symbols[name.symbol]));
                expander.sources.renumber(end, line as u32, name.as_deref());
            }
            _ => {
                let message = "`#line` takes a number, and then perhaps a file's name in quotes";
                expander.diagnostics.push(Diagnostic::error(
                    Code::InvalidDirective,
                    directive.span,
                    message,
                ));
            }
        }
        Ok(())
    }

    fn pragma_operator(&mut self, operator: Token, expander: &mut Expander) -> Result<()> {
        let text = literal::unquote(&expander.symbols[operator.symbol]).into_owned();
        let mut lexer = Lexer::new(&text, &[], 0);
        let tokens = std::iter::repeat_with(|| Token {
            span: operator.span,
            ..lexer.next(expander.symbols)
        });
        self.line = tokens.take_while(|token| token.kind != Kind::End).collect();
        self.pragma(operator.span, expander)
    }

    fn pragma(&mut self, span: Span, expander: &mut Expander) -> Result<()> {
        if self
            .line
            .first()
            .is_some_and(|name| pragma::is_expanded(name.spelling(expander.symbols)))
        {
            self.line = expander.expand_line(&self.line)?;
        }
        match pragma::effect(&self.line, span, expander.symbols) {
            Ok(Effect::Once) => self.includes.spend(self.header),
            Ok(Effect::Message(text)) => {
                expander
                    .diagnostics
                    .push(Diagnostic::warning(Warning::PragmaMessage, span, text))
            }
            Ok(effect) => {
                let text = spell(&self.line, expander.symbols);
                self.output.pragmas.push(Pragma {
                    effect,
                    index: self.output.tokens.len(),
                    text,
                    span,
                });
            }
            Err(fault) => expander.diagnostics.push(*fault),
        }
        Ok(())
    }
}

fn warn_of_extra(tokens: &[Token], expander: &mut Expander) {
    if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
        let message = "text after the end of the directive is ignored";
        expander.diagnostics.push(Diagnostic::warning(
            Warning::ExtraTokens,
            first.span.to(last.span),
            message,
        ));
    }
}

/// What an `#if` can see.
struct State<'s, 'a> {
    macros: &'s Macros,
    symbols: &'s Symbols,
    includes: &'s mut Includes<'a>,
}

impl Queries for State<'_, '_> {
    fn is_defined(&self, name: Symbol) -> bool {
        self.macros.find(name).is_some()
    }

    fn has_include(&mut self, operand: &[Token], span: Span) -> Result<bool> {
        Ok(self
            .includes
            .find(&HeaderName::read(operand, span, self.symbols)?.0)?
            .is_some())
    }
}
