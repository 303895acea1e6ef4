//! What the grammar's actions call to make the tree. This file has the arena, lists, paths and types.

mod declarations;
mod expressions;

use std::cell::Cell;

use bumpalo::Bump;

pub use self::declarations::{Body, Head, Signature, Suffixes};
pub use self::expressions::{Infix, Pending};
use super::ast::*;
use super::literal::Strings;
use super::names;
use super::token::Token;
use crate::base::{Code, Diagnostic, Span, Symbols, limits};
use crate::target::Majorness;

/// A list of references under construction, linked from its last item.
#[derive(Clone, Copy)]
pub struct List<'a, R> {
    last: Option<R>,
    earlier: Option<&'a List<'a, R>>,
}

impl<'a, T> List<'a, &'a T> {
    pub const EMPTY: Self = List {
        last: None,
        earlier: None,
    };

    pub fn of(item: &'a T) -> Self {
        List {
            last: Some(item),
            earlier: None,
        }
    }

    fn is_empty(self) -> bool {
        self.last.is_none()
    }

    fn reversed(self) -> impl Iterator<Item = &'a T> {
        std::iter::successors(Some(self), |list| list.earlier.copied()).filter_map(|list| list.last)
    }
}

pub struct Builder<'a, 'b> {
    arena: &'a Bump,
    symbols: &'b mut Symbols,
    /// Each `#pragma pack_matrix`, with the number of tokens before it.
    pack_matrix: &'b [(usize, Majorness)],
    /// How many tokens the parser has read.
    cursor: &'b Cell<usize>,
    /// The left operands and the operators that wait for their right operands.
    operands: Vec<(&'a Expr<'a>, Infix<'a>)>,
    /// The attributes after the names of the current declaration.
    trailing: List<'a, &'a Attribute<'a>>,
    /// Mistakes that do not stop the parser.
    pub faults: Vec<Diagnostic>,
    pub strings: Strings,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(
        arena: &'a Bump,
        symbols: &'b mut Symbols,
        pack_matrix: &'b [(usize, Majorness)],
        cursor: &'b Cell<usize>,
    ) -> Self {
        Builder {
            arena,
            symbols,
            pack_matrix,
            cursor,
            operands: Vec::new(),
            trailing: List::EMPTY,
            faults: Vec::new(),
            strings: Strings::default(),
        }
    }

    #[inline]
    pub fn alloc<T>(&self, value: T) -> &'a mut T {
        self.arena.alloc(value)
    }

    #[inline]
    pub fn push<T>(&self, list: List<'a, &'a T>, item: &'a T) -> List<'a, &'a T> {
        List {
            last: Some(item),
            earlier: list.last.map(|_| &*self.alloc(list)),
        }
    }

    pub fn join<T: Copy>(
        &self,
        first: List<'a, &'a T>,
        second: List<'a, &'a T>,
    ) -> List<'a, &'a T> {
        self.slice(second)
            .iter()
            .fold(first, |list, item| self.push(list, item))
    }

    #[inline]
    pub fn slice<T: Copy>(&self, list: List<'a, &'a T>) -> &'a [T] {
        match list {
            List { last: None, .. } => &[],
            List {
                last: Some(only),
                earlier: None,
            } => std::slice::from_ref(only),
            List {
                last: Some(last), ..
            } => self.gather(list, *last, |item| *item),
        }
    }

    /// As [`Builder::slice`], for items that are many and large.
    #[inline]
    pub fn references<T>(&self, list: List<'a, &'a T>) -> &'a [&'a T] {
        list.last
            .map_or(&[], |last| self.gather(list, last, |item| item))
    }

    #[inline(never)]
    fn gather<T, U: Copy>(
        &self,
        list: List<'a, &'a T>,
        filler: U,
        kept: impl Fn(&'a T) -> U,
    ) -> &'a [U] {
        let items = self
            .arena
            .alloc_slice_fill_copy(list.reversed().count(), filler);
        items
            .iter_mut()
            .rev()
            .zip(list.reversed())
            .for_each(|(slot, item)| *slot = kept(item));
        items
    }

    #[inline]
    pub fn path(&self, ident: Ident) -> &'a Path<'a> {
        self.alloc(Path::plain(ident))
    }

    fn path_with(&self, ident: Ident, rest: Qualification<'a>) -> &'a Path<'a> {
        self.alloc(Path::new(self.arena, ident, rest))
    }

    pub fn specialize(
        &self,
        ident: Ident,
        arguments: List<'a, &'a TemplateArg<'a>>,
        close: &Token,
    ) -> &'a Path<'a> {
        let (args, span) = (Some(self.slice(arguments)), ident.span.to(close.span));
        self.path_with(
            ident,
            Qualification {
                args,
                span,
                ..Qualification::default()
            },
        )
    }

    /// `__decltype(operand)` is a path, since `::` may follow it. The operand is its template argument.
    pub fn decltype(&self, keyword: &Token, operand: &'a Expr<'a>, close: &Token) -> &'a Path<'a> {
        let ident = Ident {
            name: keyword.symbol,
            span: keyword.span,
        };
        self.specialize(
            ident,
            List::of(self.alloc(TemplateArg::Expr(operand))),
            close,
        )
    }

    /// `outer::inner`, where `inner` is one segment.
    pub fn qualify(&mut self, outer: &'a Path<'a>, inner: &'a Path<'a>) -> &'a Path<'a> {
        let count = outer.qualifiers().len() + 1;
        if !limits::QUALIFIERS.allows(count as u64) {
            self.faults.push(limits::QUALIFIERS.exceeded(outer.span()));
            return inner;
        }
        let qualifiers = self.arena.alloc_slice_fill_with(count, |index| {
            *outer.qualifiers().get(index).unwrap_or(&outer.last())
        });
        let span = outer.span().to(inner.span());
        self.path_with(
            inner.ident,
            Qualification {
                qualifiers,
                args: inner.args(),
                span,
                ..outer.rest()
            },
        )
    }

    pub fn root(&self, scope: &Token, path: &'a Path<'a>) -> &'a Path<'a> {
        self.path_with(
            path.ident,
            Qualification {
                global: true,
                span: scope.span.to(path.span()),
                ..path.rest()
            },
        )
    }

    pub fn operator_name(&mut self, tokens: &[&Token]) -> &'a Path<'a> {
        let spelling: String = tokens
            .iter()
            .map(|token| token.spelling(self.symbols))
            .collect();
        let name = self.symbols.intern(&spelling);
        self.path(Ident {
            name,
            span: tokens[0].span.to(tokens[tokens.len() - 1].span),
        })
    }

    #[inline]
    fn ty(&self, kind: TypeKind<'a>, span: Span) -> Type<'a> {
        let earlier = self
            .pack_matrix
            .partition_point(|&(index, _)| index < self.cursor.get());
        let pack_matrix = self.pack_matrix[..earlier]
            .last()
            .map(|&(_, majorness)| majorness);
        Type {
            modifiers: Modifiers::empty(),
            kind,
            pack_matrix,
            span,
        }
    }

    #[inline]
    pub fn name_type(&self, name: Ident) -> Type<'a> {
        self.ty(TypeKind::Named(Path::plain(name)), name.span)
    }

    pub fn named_type(&self, path: &'a Path<'a>) -> &'a mut Type<'a> {
        self.alloc(self.ty(TypeKind::Named(*path), path.span()))
    }

    pub fn elaborated_type(&self, path: &'a Path<'a>) -> &'a mut Type<'a> {
        self.alloc(self.ty(TypeKind::Elaborated(*path), path.span()))
    }

    pub fn array_type(
        &self,
        element: &'a Type<'a>,
        suffixes: &Suffixes<'a>,
    ) -> &'a TemplateArg<'a> {
        self.array_argument(element, self.dimensions(Some(suffixes)))
    }

    /// `T[]` and any further dimensions, where `T` has been parsed as an expression.
    pub fn unsized_array_type(
        &mut self,
        element: &'a Expr<'a>,
        brackets: Span,
        inner: Option<&Suffixes<'a>>,
    ) -> &'a TemplateArg<'a> {
        let path = match element.kind {
            ExprKind::Name(name) => self.path(Ident {
                name,
                span: element.span,
            }),
            ExprKind::Path(path) => path,
            _ => {
                self.faults.push(Diagnostic::error(
                    Code::InvalidArray,
                    brackets,
                    "this subscript needs an index",
                ));
                return self.alloc(TemplateArg::Expr(self.expr(ExprKind::Error, brackets)));
            }
        };
        let dimensions = [
            &[Dimension {
                length: None,
                span: brackets,
            }],
            self.dimensions(inner),
        ]
        .concat();
        self.array_argument(
            self.named_type(path),
            self.arena.alloc_slice_copy(&dimensions),
        )
    }

    fn array_argument(
        &self,
        element: &'a Type<'a>,
        dimensions: &'a [Dimension<'a>],
    ) -> &'a TemplateArg<'a> {
        let span = dimensions
            .last()
            .map_or(element.span, |last| element.span.to(last.span));
        self.alloc(TemplateArg::Type(
            self.alloc(self.ty(TypeKind::Array(element, dimensions), span)),
        ))
    }

    pub fn modifier(&self, token: &Token) -> Modifiers {
        names::modifier(&self.symbols[token.symbol])
            .expect("the classifier labels only modifiers as modifiers")
    }

    pub fn modify<'t>(&self, modifier: &Token, ty: &'t mut Type<'a>) -> &'t mut Type<'a> {
        ty.modifiers |= self.modifier(modifier);
        ty.span.start = modifier.span.start;
        ty
    }

    pub fn modify_after(&self, ty: &'a mut Type<'a>, modifier: &Token) -> &'a mut Type<'a> {
        ty.modifiers |= self.modifier(modifier);
        ty.span.end = modifier.span.end;
        ty
    }
}
