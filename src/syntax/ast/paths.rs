//! Names in the syntax tree: identifiers, and paths such as `::a::b<c>::d`.

use bumpalo::Bump;

use super::{Expr, Type};
use crate::base::{Span, Symbol};

/// An identifier, and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    /// An operator function is named by its spelling without spaces, such as `operator[]`.
    pub name: Symbol,
    pub span: Span,
}

/// A name that may have qualifiers and template arguments, such as `::a::b<c>::d<e>`.
///
/// Nearly every path is *plain*, which means an identifier alone, so everything else is stored
/// behind a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    /// The last identifier, which is `d` in the example.
    pub ident: Ident,
    /// The rest of the path, or `None` if the path is plain.
    rest: Option<&'a Qualification<'a>>,
}

/// What a [`Path`] has besides its last identifier.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qualification<'a> {
    /// Whether the path starts with `::`.
    pub global: bool,
    /// The segments before the last, outermost first.
    pub qualifiers: &'a [Segment<'a>],
    /// The template arguments of the last identifier.
    pub args: Option<&'a [TemplateArg<'a>]>,
    /// The span of the whole path.
    pub span: Span,
}

/// One of the parts of a [`Path`] that `::` separates.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub ident: Ident,
    /// The template arguments. `name` has `None`, and `name<>` has an empty list.
    pub args: Option<&'a [TemplateArg<'a>]>,
}

/// One argument between the angle brackets of `name<…>`.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArg<'a> {
    /// An expression. A bare path is always parsed as one, and name resolution finds out whether
    /// it names a type.
    Expr(&'a Expr<'a>),
    /// Something that can only be a type, such as `unorm float4`.
    Type(&'a Type<'a>),
}

impl<'a> Path<'a> {
    /// Makes a path that is an identifier alone.
    pub fn plain(ident: Ident) -> Self {
        Path { ident, rest: None }
    }

    /// Makes a path, which is plain if `rest` adds nothing to the identifier.
    pub fn new(arena: &'a Bump, ident: Ident, rest: Qualification<'a>) -> Self {
        if !rest.global && rest.qualifiers.is_empty() && rest.args.is_none() {
            return Path::plain(ident);
        }
        Path {
            ident,
            rest: Some(arena.alloc(rest)),
        }
    }

    /// Returns the identifier, if the path has nothing else.
    pub fn as_plain(self) -> Option<Ident> {
        match self.rest {
            None => Some(self.ident),
            Some(_) => None,
        }
    }

    /// Returns everything but the last identifier. For a plain path, that is only the span.
    pub fn rest(self) -> Qualification<'a> {
        match self.rest {
            Some(rest) => *rest,
            None => Qualification {
                span: self.ident.span,
                ..Qualification::default()
            },
        }
    }

    /// Returns the segments before the last, outermost first.
    pub fn qualifiers(self) -> &'a [Segment<'a>] {
        self.rest().qualifiers
    }

    /// Returns the template arguments of the last identifier.
    pub fn args(self) -> Option<&'a [TemplateArg<'a>]> {
        self.rest().args
    }

    /// Returns the span of the whole path.
    pub fn span(self) -> Span {
        self.rest().span
    }

    /// Returns the last identifier with its template arguments.
    pub fn last(self) -> Segment<'a> {
        Segment {
            ident: self.ident,
            args: self.args(),
        }
    }

    /// Returns the path without its last segment, such as `a::b` for `a::b::c`, or `None` if it
    /// has only one segment.
    pub fn outer(self, arena: &'a Bump) -> Option<Self> {
        let (last, qualifiers) = self.qualifiers().split_last()?;
        let rest = Qualification {
            global: self.rest().global,
            qualifiers,
            args: last.args,
            span: self.span().to(last.ident.span),
        };
        Some(Path::new(arena, last.ident, rest))
    }
}
