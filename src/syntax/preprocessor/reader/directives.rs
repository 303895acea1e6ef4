//! Obeys one directive: `#define`, `#undef`, `#include`, `#line`, `#pragma`, `#error` or
//! `#warning`. `#if` and its relatives are passed on to `conditionals.rs`.
//!
//! Each method is called when the lexer has just read the directive's name, and it reads the rest
//! of the line. Most mistakes are reported and reading goes on. An `Err` stops the preprocessor.

use super::directive_names::{self, Directive};
use super::{FileReader, read_file, warn_of_extra_tokens};
use crate::base::{Code, Diagnostic, Result, Span, Warning};
use crate::syntax::lexer::Lexer;
use crate::syntax::literal;
use crate::syntax::preprocessor::expander::Expander;
use crate::syntax::preprocessor::includes::HeaderName;
use crate::syntax::preprocessor::log::{Include, MacroDefinition};
use crate::syntax::preprocessor::pragma::{self, Pragma, PragmaEffect};
use crate::syntax::token::{Token, TokenKind, spell};

/// What the preprocessor was doing when it met a directive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DirectiveContext {
    Ordinary,
    /// It was reading the arguments of a macro, among which `#include` is not allowed.
    InMacroArguments,
}

/// The start of a directive, such as `#define`.
#[derive(Clone, Copy)]
pub struct DirectiveHead {
    pub directive: Directive,
    /// The token after the `#`.
    pub name: Token,
    /// The span from the `#` to the name.
    pub span: Span,
}

impl FileReader<'_, '_> {
    /// Reads and obeys the directive whose `#` has just been read at `hash`.
    // Directives are the slow path of the loops that read tokens, and are kept out of them.
    #[inline(never)]
    pub(super) fn obey_directive(
        &mut self,
        hash: Span,
        context: DirectiveContext,
        expander: &mut Expander,
    ) -> Result<()> {
        let name = self.lexer.next_in_line(expander.symbols);
        // Only a directive that is the first thing in its file can begin an include guard.
        let opens_file = std::mem::take(&mut self.at_top_of_file);
        let Some(directive) = self.identify_directive(name, expander) else {
            return Ok(());
        };
        let head = DirectiveHead {
            directive,
            name,
            span: hash.to(name.span),
        };

        match directive {
            Directive::Define => self.obey_define(head, expander),
            Directive::Undef => self.obey_undef(head, expander),
            Directive::Include if context == DirectiveContext::InMacroArguments => {
                let message = "`#include` cannot stand among a macro's arguments";
                return Err(Diagnostic::error(Code::InvalidDirective, head.span, message).into());
            }
            Directive::Include => self.obey_include(head.span, expander)?,
            Directive::If => self.obey_if(head, expander)?,
            Directive::Ifdef | Directive::Ifndef => self.obey_ifdef(head, opens_file, expander)?,
            Directive::Elif | Directive::Else | Directive::Endif => {
                self.end_live_branch(head, expander)?;
            }
            Directive::Line => self.obey_line(name, expander)?,
            Directive::Pragma => {
                self.read_line(expander.symbols);
                let last = self.line.last().unwrap_or(&name);
                self.obey_pragma(head.span.to(last.span), expander)?;
            }
            Directive::Error | Directive::Warning => self.report_user_message(head, expander),
        }
        Ok(())
    }

    /// Returns the directive that the token after a `#` names, or `None` if there is nothing to
    /// obey. A misspelt directive is reported, and then taken for the one that was meant.
    fn identify_directive(&mut self, name: Token, expander: &mut Expander) -> Option<Directive> {
        match name.kind {
            // C allows a line that has only a `#`.
            TokenKind::End => return None,
            // Other preprocessors write `# 7 "name"` for `#line 7 "name"`.
            TokenKind::Number => return Some(Directive::Line),
            _ => {}
        }
        let written = name.spelling(expander.symbols);
        if let Some(directive) = Directive::named(written) {
            return Some(directive);
        }

        let message = format!("`#{written}` is not a directive");
        let error = Diagnostic::error(Code::InvalidDirective, name.span, message);
        let Some(meant) = directive_names::suggest(written) else {
            self.report_failed_directive(error, expander);
            self.read_line(expander.symbols);
            return None;
        };
        let error = error.suggest(format!("did you mean `#{meant}`?"), name.span, meant);
        expander.diagnostics.push(error);
        // A suggestion such as `elif defined` has more than the directive's name.
        Directive::named(meant.split(' ').next()?)
    }

    /// Reads the macro's name after `#define`, `#undef`, `#ifdef` or `#ifndef`. If there is none,
    /// this reports an error and skips the rest of the line.
    pub(super) fn read_macro_name(
        &mut self,
        head: DirectiveHead,
        expander: &mut Expander,
    ) -> Option<Token> {
        let name = self.lexer.next_in_line(expander.symbols);
        if name.kind == TokenKind::Ident && &expander.symbols[name.symbol] != "defined" {
            return Some(name);
        }

        let span = match name.kind {
            TokenKind::End => head.span,
            _ => name.span,
        };
        let error = Diagnostic::error(Code::InvalidMacro, span, "expected a macro's name");
        self.report_failed_directive(error, expander);
        self.read_line(expander.symbols);
        None
    }

    fn obey_define(&mut self, head: DirectiveHead, expander: &mut Expander) {
        let Some(name) = self.read_macro_name(head, expander) else {
            return;
        };
        self.read_line(expander.symbols);
        if let Some(log) = &mut expander.log {
            log.definitions.push(MacroDefinition {
                name: name.symbol,
                name_span: name.span,
                span: name.span.to(self.line.last().unwrap_or(&name).span),
            });
        }
        match expander.macros.define(name, &self.line, expander.symbols) {
            Ok(None) => {}
            Ok(Some(warning)) => expander.diagnostics.push(warning),
            Err(error) => self.report_failed_directive(*error, expander),
        }
    }

    fn obey_undef(&mut self, head: DirectiveHead, expander: &mut Expander) {
        if let Some(name) = self.read_macro_name(head, expander) {
            expander.macros.undefine(name.symbol);
            if let Some(log) = &mut expander.log {
                log.undefinitions.push((name.symbol, name.span));
            }
            self.expect_end_of_line(expander);
        }
    }

    /// Finds the file that an `#include` names, and reads it unless that would add nothing.
    fn obey_include(&mut self, directive: Span, expander: &mut Expander) -> Result<()> {
        // The operand is `<name>`, `"name"`, or macros that expand to one of those.
        let angled_name = self.lexer.read_header_name(expander.symbols);
        self.read_line(expander.symbols);
        if let Some(angled_name) = angled_name {
            self.line.insert(0, angled_name);
        }
        let tokens = expander.expand_line(&self.line)?;
        let (name, extra) = HeaderName::parse(&tokens, directive, expander.symbols)?;
        warn_of_extra_tokens(extra, expander);

        let Some(file) = self.includes.find(&name)? else {
            let error = self.includes.header_not_found(&name);
            expander.diagnostics.push(error);
            self.output.first_missing_include.get_or_insert(name.span);
            return Ok(());
        };
        if let Some(log) = &mut expander.log {
            log.includes.push(Include {
                span: name.span,
                file: self.includes.source(file).name().into(),
            });
        }
        if self.includes.can_skip(file, &expander.macros) {
            return Ok(());
        }
        self.includes.count_inclusion(name.span)?;
        read_file(file, name.span, self.output, self.includes, expander)
    }

    /// Obeys `#line 7 "name"` or `# 7 "name"`. `first` is the token after the `#`.
    fn obey_line(&mut self, first: Token, expander: &mut Expander) -> Result<()> {
        self.read_line(expander.symbols);
        let end = self.line.last().unwrap_or(&first).span.end;
        if first.kind == TokenKind::Number {
            self.line.insert(0, first);
        }
        let tokens = expander.expand_line(&self.line)?;

        let number = tokens
            .first()
            .and_then(|token| token.spelling(expander.symbols).parse::<i32>().ok());
        match (number, tokens.get(1)) {
            (Some(_), _) if expander.options.ignore_line_directives => {}
            (Some(number), None) => expander.sources.renumber(end, number as u32, None),
            (Some(number), Some(file)) if file.kind == TokenKind::String => {
                let file = literal::unquote(&expander.symbols[file.symbol]);
                expander.sources.renumber(end, number as u32, Some(&file));
            }
            _ => {
                let message = "`#line` takes a number, and then perhaps a file's name in quotes";
                let error = Diagnostic::error(Code::InvalidDirective, first.span, message);
                expander.diagnostics.push(error);
            }
        }
        Ok(())
    }

    /// Obeys `_Pragma("text")` as if it were `#pragma text`.
    pub(super) fn obey_pragma_operator(
        &mut self,
        operator: Token,
        expander: &mut Expander,
    ) -> Result<()> {
        let text = literal::unquote(&expander.symbols[operator.symbol]).into_owned();
        let splices = [];
        let origin = 0;
        let mut lexer = Lexer::new(&text, &splices, origin);

        // The text has no positions in the source map, so each token takes the operator's span.
        self.line.clear();
        loop {
            let mut token = lexer.next(expander.symbols);
            if token.kind == TokenKind::End {
                break;
            }
            token.span = operator.span;
            self.line.push(token);
        }
        self.obey_pragma(operator.span, expander)
    }

    /// Obeys the pragma whose tokens are in `self.line`, or records it for a later stage.
    fn obey_pragma(&mut self, span: Span, expander: &mut Expander) -> Result<()> {
        if let Some(name) = self.line.first()
            && pragma::expands_macros(name.spelling(expander.symbols))
        {
            self.line = expander.expand_line(&self.line)?;
        }

        match pragma::parse(&self.line, span, expander.symbols) {
            Ok(PragmaEffect::Once) => self.includes.mark_pragma_once(self.file),
            Ok(PragmaEffect::Message(text)) => {
                let warning = Diagnostic::warning(Warning::PragmaMessage, span, text);
                expander.diagnostics.push(warning);
            }
            Ok(effect) => self.output.pragmas.push(Pragma {
                effect,
                index: self.output.tokens.len(),
                text: spell(&self.line, expander.symbols),
                span,
            }),
            Err(diagnostic) => expander.diagnostics.push(*diagnostic),
        }
        Ok(())
    }

    /// Reports the text of an `#error` or a `#warning`.
    fn report_user_message(&mut self, head: DirectiveHead, expander: &mut Expander) {
        let message = match self.lexer.read_rest_of_line() {
            "" => format!("`#{}`", &expander.symbols[head.name.symbol]),
            text => text.to_owned(),
        };
        let diagnostic = match head.directive {
            // An `#error` mostly tests a macro, which the missing header may define.
            Directive::Error if self.output.first_missing_include.is_some() => return,
            Directive::Error => Diagnostic::error(Code::ErrorDirective, head.span, message),
            _ => Diagnostic::warning(Warning::Directive, head.span, message),
        };
        expander.diagnostics.push(diagnostic);
    }
}
