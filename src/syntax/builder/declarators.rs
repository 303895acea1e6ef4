//! Builds declarators for the grammar. A declarator is the part of a declaration that belongs to
//! one name: the name, its *suffixes*, and an initializer.
//!
//! ```text
//! float  weights  [4]        [[attribute]]  : register(c0)  = { … };
//!        name     dimension  attribute      annotation      initializer
//!                 \--------------- suffixes ------------/
//! ```
//!
//! An attribute among the suffixes belongs to the whole declaration, which is built later. Until
//! then it waits in the builder's list of trailing attributes.

use super::{AttributeList, NodeList, TreeBuilder};
use crate::base::Span;
use crate::syntax::ast::{Attribute, Declarator, Dimension, Expr, Path};
use crate::syntax::token::Token;

/// The suffixes that have been parsed so far after a name. The grammar uses `None` for a name that
/// has none, so that it costs no allocation.
#[derive(Clone, Copy)]
pub struct DeclaratorSuffixes<'a> {
    dimensions: NodeList<'a, &'a Dimension<'a>>,
    annotations: NodeList<'a, &'a Expr<'a>>,
    pub(super) attributes: AttributeList<'a>,
    span: Span,
}

impl<'a> TreeBuilder<'a, '_> {
    /// Adds the suffix `[length]`.
    pub fn add_dimension(
        &self,
        earlier: Option<&'a mut DeclaratorSuffixes<'a>>,
        open: &Token,
        length: Option<&'a Expr<'a>>,
        close: &Token,
    ) -> &'a mut DeclaratorSuffixes<'a> {
        let span = open.span.to(close.span);
        let suffixes = self.extend_suffixes(earlier, span);
        let dimension = self.alloc(Dimension { length, span });
        suffixes.dimensions = self.push(suffixes.dimensions, dimension);
        suffixes
    }

    /// Adds the suffix `[[attributes]]`, where `close` is the last `]`.
    pub fn add_suffix_attributes(
        &self,
        earlier: Option<&'a mut DeclaratorSuffixes<'a>>,
        attributes: AttributeList<'a>,
        close: &Token,
    ) -> &'a mut DeclaratorSuffixes<'a> {
        let suffixes = self.extend_suffixes(earlier, close.span);
        suffixes.attributes = self.concat(suffixes.attributes, attributes);
        suffixes
    }

    /// Adds the suffix `: annotation`, such as a semantic or a register.
    pub fn add_annotation(
        &self,
        earlier: Option<&'a mut DeclaratorSuffixes<'a>>,
        annotation: &'a Expr<'a>,
    ) -> &'a mut DeclaratorSuffixes<'a> {
        let suffixes = self.extend_suffixes(earlier, annotation.span);
        suffixes.annotations = self.push(suffixes.annotations, annotation);
        suffixes
    }

    /// Returns the `earlier` suffixes, or new empty ones, with their span stretched over `span`.
    fn extend_suffixes(
        &self,
        earlier: Option<&'a mut DeclaratorSuffixes<'a>>,
        span: Span,
    ) -> &'a mut DeclaratorSuffixes<'a> {
        match earlier {
            Some(suffixes) => {
                suffixes.span.end = span.end;
                suffixes
            }
            None => self.alloc(DeclaratorSuffixes {
                dimensions: NodeList::EMPTY,
                annotations: NodeList::EMPTY,
                attributes: NodeList::EMPTY,
                span,
            }),
        }
    }

    /// Returns the array dimensions among `suffixes`.
    pub(super) fn dimensions(
        &self,
        suffixes: Option<&DeclaratorSuffixes<'a>>,
    ) -> &'a [Dimension<'a>] {
        match suffixes {
            Some(suffixes) => self.slice_of_values(suffixes.dimensions),
            None => &[],
        }
    }

    /// Builds a declarator in the arena.
    pub fn declarator(
        &mut self,
        name: Option<&'a Path<'a>>,
        suffixes: Option<&'a mut DeclaratorSuffixes<'a>>,
        init: Option<&'a Expr<'a>>,
    ) -> &'a Declarator<'a> {
        let declarator = self.declarator_value(name, suffixes, init);
        self.alloc(declarator)
    }

    /// Builds a declarator by value, and sets aside the attributes among its suffixes. If it has
    /// none of the three parts, its span is [`Span::NONE`].
    #[inline]
    pub(super) fn declarator_value(
        &mut self,
        name: Option<&'a Path<'a>>,
        suffixes: Option<&'a mut DeclaratorSuffixes<'a>>,
        init: Option<&'a Expr<'a>>,
    ) -> Declarator<'a> {
        let name_span = name.map(|name| name.span());
        let suffixes_span = suffixes.as_ref().map(|suffixes| suffixes.span);
        let init_span = init.map(|init| init.span);
        let first = name_span.or(suffixes_span).or(init_span);
        let last = init_span.or(suffixes_span).or(name_span);

        let mut declarator = Declarator {
            name,
            dimensions: &[],
            annotations: &[],
            init,
            span: first.unwrap_or(Span::NONE).to(last.unwrap_or(Span::NONE)),
        };
        if let Some(suffixes) = suffixes {
            declarator.dimensions = self.slice_of_values(suffixes.dimensions);
            declarator.annotations = self.slice_of_refs(suffixes.annotations);
            self.trailing_attributes = self.concat(self.trailing_attributes, suffixes.attributes);
        }
        declarator
    }

    /// Returns all the attributes of a declaration: the `leading` ones, and then those that its
    /// declarators have set aside.
    #[inline]
    pub(super) fn take_attributes(&mut self, leading: AttributeList<'a>) -> &'a [Attribute<'a>] {
        let trailing = std::mem::replace(&mut self.trailing_attributes, NodeList::EMPTY);
        if trailing.is_empty() {
            return self.slice_of_values(leading);
        }
        self.slice_of_values(self.concat(leading, trailing))
    }
}
