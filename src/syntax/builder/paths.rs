//! Builds paths, which are names with their qualifiers and template arguments, for the grammar.
//!
//! A path is read from left to right. `a::b<c>::d` starts as the plain path `a`, and each `::`
//! makes a new path from the one so far and one more segment.

use super::{NodeList, TreeBuilder};
use crate::base::limits;
use crate::syntax::ast::{Expr, Ident, Path, Qualification, TemplateArg};
use crate::syntax::token::Token;

impl<'a> TreeBuilder<'a, '_> {
    /// Builds a path that is an identifier alone.
    #[inline]
    pub fn plain_path(&self, ident: Ident) -> &'a Path<'a> {
        self.alloc(Path::plain(ident))
    }

    /// Builds `ident<arguments>`, where `close` is the `>`.
    pub fn template_path(
        &self,
        ident: Ident,
        arguments: NodeList<'a, &'a TemplateArg<'a>>,
        close: &Token,
    ) -> &'a Path<'a> {
        let rest = Qualification {
            args: Some(self.slice_of_values(arguments)),
            span: ident.span.to(close.span),
            ..Qualification::default()
        };
        self.path(ident, rest)
    }

    /// Builds `__decltype(operand)`. It is a path, since `::` may follow it. The keyword is its
    /// name, and the operand is its template argument.
    pub fn decltype_path(
        &self,
        keyword: &Token,
        operand: &'a Expr<'a>,
        close: &Token,
    ) -> &'a Path<'a> {
        let ident = Ident {
            name: keyword.symbol,
            span: keyword.span,
        };
        let argument = self.alloc(TemplateArg::Expr(operand));
        self.template_path(ident, NodeList::of(argument), close)
    }

    /// Builds `outer::inner`, where `inner` has one segment.
    pub fn qualified_path(&mut self, outer: &'a Path<'a>, inner: &'a Path<'a>) -> &'a Path<'a> {
        let count = outer.qualifiers().len() + 1;
        if !limits::QUALIFIERS.allows(count as u64) {
            self.errors.push(limits::QUALIFIERS.exceeded(outer.span()));
            return inner;
        }

        // Every segment of `outer` becomes a qualifier. The slice is filled with the last segment,
        // and the earlier segments then overwrite all but its end.
        let qualifiers = self.arena.alloc_slice_fill_copy(count, outer.last());
        qualifiers[..count - 1].copy_from_slice(outer.qualifiers());

        let rest = Qualification {
            global: outer.rest().global,
            qualifiers,
            args: inner.args(),
            span: outer.span().to(inner.span()),
        };
        self.path(inner.ident, rest)
    }

    /// Builds `::path`.
    pub fn global_path(&self, colons: &Token, path: &'a Path<'a>) -> &'a Path<'a> {
        let rest = Qualification {
            global: true,
            span: colons.span.to(path.span()),
            ..path.rest()
        };
        self.path(path.ident, rest)
    }

    /// Builds a name such as `operator[]` by joining its tokens into one identifier.
    pub fn operator_path(&mut self, tokens: &[&Token]) -> &'a Path<'a> {
        let spelling: String = tokens
            .iter()
            .map(|token| token.spelling(self.symbols))
            .collect();
        let ident = Ident {
            name: self.symbols.intern(&spelling),
            span: tokens[0].span.to(tokens[tokens.len() - 1].span),
        };
        self.plain_path(ident)
    }

    fn path(&self, ident: Ident, rest: Qualification<'a>) -> &'a Path<'a> {
        self.alloc(Path::new(self.arena, ident, rest))
    }
}
