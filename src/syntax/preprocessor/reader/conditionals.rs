//! Conditional compilation: `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`.
//!
//! At most one branch of a conditional is *live*, which means that its lines are read. The reader's
//! main loop only ever runs in live branches. When a directive starts a dead one, this file skips
//! from directive to directive until a live branch begins or the conditional ends.
//!
//! This is also where include guards are recognized. If a file has this shape, with nothing before
//! or after it and no other branch, it need not be read again while `GUARD` is defined:
//!
//! ```text
//! #ifndef GUARD
//! …
//! #endif
//! ```

use super::FileReader;
use super::directive_names::Directive;
use super::directives::DirectiveHead;
use crate::base::{Code, Diagnostic, Result, Span, Symbol, Symbols};
use crate::syntax::preprocessor::expander::Expander;
use crate::syntax::preprocessor::if_expression::{self, ConditionQueries};
use crate::syntax::preprocessor::includes::{HeaderName, IncludeResolver};
use crate::syntax::preprocessor::macros::MacroTable;
use crate::syntax::token::{Token, TokenKind};

/// An `#if`, `#ifdef` or `#ifndef` whose `#endif` has not been read yet.
pub struct OpenConditional {
    /// The span of the opening directive.
    pub span: Span,
    /// Whether the current branch or an earlier one is live.
    has_live_branch: bool,
    /// The span of the `#else`, once it has been read.
    else_span: Option<Span>,
    /// The macro that is tested, for as long as the conditional could be an include guard.
    include_guard: Option<Symbol>,
}

impl FileReader<'_, '_> {
    pub(super) fn obey_if(&mut self, head: DirectiveHead, expander: &mut Expander) -> Result<()> {
        let conditional = OpenConditional {
            span: head.span,
            has_live_branch: self.evaluate_condition(head.name, expander)?,
            else_span: None,
            include_guard: None,
        };
        self.open_conditional(conditional, expander)
    }

    /// Obeys `#ifdef` or `#ifndef`. `opens_file` says whether it is the first thing in its file.
    pub(super) fn obey_ifdef(
        &mut self,
        head: DirectiveHead,
        opens_file: bool,
        expander: &mut Expander,
    ) -> Result<()> {
        let name = self.read_macro_name(head, expander).map(|name| name.symbol);
        self.expect_end_of_line(expander);

        let is_defined = name.is_some_and(|name| expander.macros.is_defined(name));
        let is_ifndef = head.directive == Directive::Ifndef;
        let conditional = OpenConditional {
            span: head.span,
            has_live_branch: if is_ifndef { !is_defined } else { is_defined },
            else_span: None,
            include_guard: if is_ifndef && opens_file { name } else { None },
        };
        self.open_conditional(conditional, expander)
    }

    /// Obeys an `#elif`, `#else` or `#endif` that the main loop has met in a live branch.
    pub(super) fn end_live_branch(
        &mut self,
        head: DirectiveHead,
        expander: &mut Expander,
    ) -> Result<()> {
        let is_live = self.end_branch(head, expander)?;
        if !is_live {
            self.skip_dead_branches(expander)?;
        }
        Ok(())
    }

    /// Enters a conditional, and skips its first branch if that is dead.
    fn open_conditional(
        &mut self,
        conditional: OpenConditional,
        expander: &mut Expander,
    ) -> Result<()> {
        let is_live = conditional.has_live_branch;
        self.conditionals.push(conditional);
        if !is_live {
            self.skip_dead_branches(expander)?;
        }
        Ok(())
    }

    /// Skips to the next live branch of the innermost conditional, or past its `#endif`.
    fn skip_dead_branches(&mut self, expander: &mut Expander) -> Result<()> {
        // Conditionals inside a dead branch are counted, but not evaluated.
        let mut nested = 0usize;
        let first_offset = self.lexer.offset();
        while let Some(hash) = self.lexer.skip_to_directive() {
            let name = self.lexer.next_in_line(expander.symbols);
            let Some(directive) = Directive::named(name.spelling(expander.symbols)) else {
                continue;
            };
            match directive {
                Directive::If | Directive::Ifdef | Directive::Ifndef => nested += 1,
                Directive::Endif if nested > 0 => nested -= 1,
                Directive::Elif | Directive::Else | Directive::Endif if nested == 0 => {
                    let head = DirectiveHead {
                        directive,
                        name,
                        span: hash.to(name.span),
                    };
                    let is_live = self.end_branch(head, expander)?;
                    if is_live {
                        if let Some(log) = &mut expander.log {
                            let start = self.lexer.span(first_offset..first_offset).start;
                            log.skipped.push(Span::new(start, hash.start));
                        }
                        break;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Obeys `#elif`, `#else` or `#endif`, and returns whether the lines after it are live.
    fn end_branch(&mut self, head: DirectiveHead, expander: &mut Expander) -> Result<bool> {
        let Some(mut conditional) = self.conditionals.pop() else {
            return Err(misplaced(head, "has no `#if`", expander.symbols).into());
        };

        if head.directive == Directive::Endif {
            self.expect_end_of_line(expander);
            if let Some(guard) = conditional.include_guard
                && self.lexer.peek() == TokenKind::End
            {
                self.includes.set_include_guard(self.file, guard);
            }
            return Ok(true);
        }

        if let Some(else_span) = conditional.else_span {
            let error = misplaced(head, "comes after an `#else`", expander.symbols);
            return Err(error.related(else_span, "the `#else`").into());
        }
        let is_live = if head.directive == Directive::Else {
            conditional.else_span = Some(head.span);
            self.expect_end_of_line(expander);
            !conditional.has_live_branch
        } else {
            // After a live branch, the condition of an `#elif` is not evaluated.
            !conditional.has_live_branch && self.evaluate_condition(head.name, expander)?
        };

        conditional.has_live_branch |= is_live;
        conditional.include_guard = None;
        self.conditionals.push(conditional);
        Ok(is_live)
    }

    /// Reads and evaluates the condition after `keyword`, which is the `if` or the `elif`. A
    /// malformed condition is reported, and counts as false.
    fn evaluate_condition(&mut self, keyword: Token, expander: &mut Expander) -> Result<bool> {
        self.read_line(expander.symbols);
        let tokens = expander.expand_condition(&self.line)?;

        let mut queries = ReaderQueries {
            macros: &expander.macros,
            symbols: expander.symbols,
            includes: self.includes,
        };
        match if_expression::evaluate(keyword, &tokens, expander.symbols, &mut queries) {
            Ok(is_true) => Ok(is_true),
            Err(error) => {
                self.report_failed_directive(*error, expander);
                Ok(false)
            }
        }
    }
}

/// Makes the error for a directive that is out of order. `problem` ends the sentence.
fn misplaced(head: DirectiveHead, problem: &str, symbols: &Symbols) -> Diagnostic {
    let message = format!("this `#{}` {problem}", &symbols[head.name.symbol]);
    Diagnostic::error(Code::UnbalancedConditional, head.span, message)
}

/// Answers `defined` and `__has_include` for a condition.
struct ReaderQueries<'s, 'a> {
    macros: &'s MacroTable,
    symbols: &'s Symbols,
    includes: &'s mut IncludeResolver<'a>,
}

impl ConditionQueries for ReaderQueries<'_, '_> {
    fn is_defined(&self, name: Symbol) -> bool {
        self.macros.is_defined(name)
    }

    fn has_include(&mut self, operand: &[Token], span: Span) -> Result<bool> {
        let (name, _extra) = HeaderName::parse(operand, span, self.symbols)?;
        Ok(self.includes.find(&name)?.is_some())
    }
}
