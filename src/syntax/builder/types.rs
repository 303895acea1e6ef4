//! Builds types for the grammar: named types, structs, enums, and arrays as template arguments.
//!
//! A type is built from its name outwards. In `static const float`, the grammar first makes `float`
//! and then adds each modifier to that node in place.

use super::{AttributeList, DeclaratorSuffixes, NodeList, TreeBuilder};
use crate::base::{Code, Diagnostic, Span};
use crate::syntax::ast::{
    Decl, Dimension, Enum, Expr, ExprKind, Ident, Modifiers, Path, Struct, TemplateArg, Type,
    TypeKind,
};
use crate::syntax::keywords;
use crate::syntax::token::{Token, TokenKind};
use crate::target::Majorness;

/// What a declaration has before its first name, such as `static [[a]] const float`.
pub struct DeclSpecifiers<'a> {
    pub(super) ty: Type<'a>,
    /// The attributes that stand among the modifiers.
    pub(super) attributes: AttributeList<'a>,
}

impl<'a> TreeBuilder<'a, '_> {
    /// Returns a type that is an identifier alone, which most are, without allocating it.
    #[inline]
    pub fn plain_type(&self, name: Ident) -> Type<'a> {
        self.new_type(TypeKind::Named(Path::plain(name)), name.span)
    }

    /// Builds the type that `path` names.
    pub fn named_type(&self, path: &'a Path<'a>) -> &'a mut Type<'a> {
        self.alloc(self.new_type(TypeKind::Named(*path), path.span()))
    }

    /// Builds `struct path` as the type of a parameter, a cast or a template argument.
    pub fn elaborated_type(&self, path: &'a Path<'a>) -> &'a mut Type<'a> {
        self.alloc(self.new_type(TypeKind::Elaborated(*path), path.span()))
    }

    /// Returns a type without modifiers.
    #[inline]
    fn new_type(&self, kind: TypeKind<'a>, span: Span) -> Type<'a> {
        Type {
            modifiers: Modifiers::empty(),
            kind,
            pack_matrix: self.current_pack_matrix(),
            span,
        }
    }

    /// Returns the majorness of the last `#pragma pack_matrix` that the parser has passed.
    #[inline]
    fn current_pack_matrix(&self) -> Option<Majorness> {
        let passed = self
            .pack_matrix_pragmas
            .partition_point(|pragma| pragma.tokens_before < self.tokens_read.get());
        let latest = self.pack_matrix_pragmas[..passed].last()?;
        Some(latest.majorness)
    }

    /// Returns the flag that a modifier's token stands for.
    pub fn modifier_flag(&self, token: &Token) -> Modifiers {
        keywords::modifier(&self.symbols[token.symbol])
            .expect("the classifier labels only modifiers as modifiers")
    }

    /// Adds to `ty` the modifier that stands before it.
    pub fn prepend_modifier<'t>(&self, modifier: &Token, ty: &'t mut Type<'a>) -> &'t mut Type<'a> {
        ty.modifiers |= self.modifier_flag(modifier);
        ty.span.start = modifier.span.start;
        ty
    }

    /// Adds to `ty` the modifier that stands after it, as in `float const`.
    pub fn append_modifier(&self, ty: &'a mut Type<'a>, modifier: &Token) -> &'a mut Type<'a> {
        ty.modifiers |= self.modifier_flag(modifier);
        ty.span.end = modifier.span.end;
        ty
    }

    /// Starts the specifiers of a declaration whose type is `ty`.
    #[inline]
    pub fn specifiers(&self, ty: Type<'a>) -> &'a mut DeclSpecifiers<'a> {
        self.alloc(DeclSpecifiers {
            ty,
            attributes: NodeList::EMPTY,
        })
    }

    /// Adds to `specifiers` the modifier that stands before them, and any attributes in between.
    pub fn prepend_specifier(
        &self,
        modifier: &Token,
        attributes: Option<AttributeList<'a>>,
        specifiers: &'a mut DeclSpecifiers<'a>,
    ) -> &'a mut DeclSpecifiers<'a> {
        self.prepend_modifier(modifier, &mut specifiers.ty);
        if let Some(attributes) = attributes {
            specifiers.attributes = self.concat(specifiers.attributes, attributes);
        }
        specifiers
    }

    /// Builds `struct [attributes] name : bases { members }`, whose last token is at `end`. The
    /// keyword may also be `class` or `interface`.
    pub fn struct_specifiers(
        &self,
        keyword: &Token,
        attributes: Option<AttributeList<'a>>,
        name: Option<&'a Path<'a>>,
        bases: Option<NodeList<'a, &'a Path<'a>>>,
        members: Option<NodeList<'a, &'a Decl<'a>>>,
        end: Span,
    ) -> &'a mut DeclSpecifiers<'a> {
        let node = self.alloc(Struct {
            attributes: self.slice_of_values(attributes.unwrap_or(NodeList::EMPTY)),
            name: name.copied(),
            bases: self.slice_of_values(bases.unwrap_or(NodeList::EMPTY)),
            members: members.map(|members| self.slice_of_refs(members)),
            is_interface: keyword.kind == TokenKind::Interface,
            is_class: keyword.kind == TokenKind::Class,
        });
        self.specifiers(self.new_type(TypeKind::Struct(node), keyword.span.to(end)))
    }

    /// Builds `enum class name : underlying { enumerators }`, whose last token is at `end`.
    pub fn enum_specifiers(
        &self,
        keyword: &Token,
        class_keyword: Option<&Token>,
        name: Option<&'a Path<'a>>,
        underlying: Option<&'a mut Type<'a>>,
        enumerators: Option<NodeList<'a, &'a (Ident, Option<&'a Expr<'a>>)>>,
        end: Span,
    ) -> &'a mut DeclSpecifiers<'a> {
        let node = self.alloc(Enum {
            name: name.copied(),
            scoped: class_keyword.is_some(),
            underlying: underlying.map(|ty| &*ty),
            enumerators: enumerators.map(|enumerators| self.slice_of_values(enumerators)),
        });
        self.specifiers(self.new_type(TypeKind::Enum(node), keyword.span.to(end)))
    }

    /// Builds an array type without a name, such as the template argument `const T[2]`.
    pub fn array_type(
        &self,
        element: &'a Type<'a>,
        suffixes: &DeclaratorSuffixes<'a>,
    ) -> &'a Type<'a> {
        self.array_of(element, self.dimensions(Some(suffixes)))
    }

    /// Builds the template argument `T[]`, with any `inner` dimensions after it. `T` has been
    /// parsed as an expression, and only the empty `brackets` show that it is a type.
    pub fn unsized_array_argument(
        &mut self,
        element: &'a Expr<'a>,
        brackets: Span,
        inner: Option<&DeclaratorSuffixes<'a>>,
    ) -> &'a TemplateArg<'a> {
        let path = match element.kind {
            ExprKind::Name(name) => self.plain_path(Ident {
                name,
                span: element.span,
            }),
            ExprKind::Path(path) => path,
            _ => {
                let message = "this subscript needs an index";
                let error = Diagnostic::error(Code::InvalidArray, brackets, message);
                self.errors.push(error);
                return self.alloc(TemplateArg::Expr(self.expr(ExprKind::Error, brackets)));
            }
        };

        let mut dimensions = vec![Dimension {
            length: None,
            span: brackets,
        }];
        dimensions.extend_from_slice(self.dimensions(inner));
        let dimensions = self.arena.alloc_slice_copy(&dimensions);
        let array = self.array_of(self.named_type(path), dimensions);
        self.alloc(TemplateArg::Type(array))
    }

    fn array_of(&self, element: &'a Type<'a>, dimensions: &'a [Dimension<'a>]) -> &'a Type<'a> {
        let span = match dimensions.last() {
            Some(last) => element.span.to(last.span),
            None => element.span,
        };
        self.alloc(self.new_type(TypeKind::Array(element, dimensions), span))
    }
}
