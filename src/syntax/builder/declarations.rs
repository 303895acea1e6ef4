//! Builds declarations for the grammar: variables, typedefs, buffers, functions and attributes.
//!
//! A declaration is made of *specifiers*, which are its type with the modifiers, and of
//! *declarators*, which are its names with their dimensions and initializers. Most methods here
//! take the parts of a rule in the order in which they are written.
//!
//! `slice_of_values` finishes a list by copying its nodes, and `slice_of_refs` by pointing to them.
//! `take_attributes` also adds the attributes that followed the names, as in `int x [[a]];`.

use super::{AttributeList, DeclSpecifiers, DeclaratorSuffixes, NodeList, TreeBuilder};
use crate::base::Span;
use crate::syntax::ast::{
    Attribute, Block, Buffer, Decl, DeclKind, Declarator, Expr, Function, Ident, Modifiers, Param,
    Path, TemplateArg, TemplateParam, TemplateParamKind, Type,
};
use crate::syntax::token::Token;

/// A function that has been parsed up to its body.
pub struct FunctionHeader<'a> {
    function: Function<'a>,
    /// The attributes among the function's modifiers and after its parameters.
    attributes: AttributeList<'a>,
}

/// What ends the declaration of a function.
pub enum FunctionBody<'a> {
    Block(&'a Block<'a>),
    /// The `;` of a prototype.
    Semicolon(Span),
}

impl FunctionBody<'_> {
    pub fn span(&self) -> Span {
        match *self {
            FunctionBody::Block(block) => block.span,
            FunctionBody::Semicolon(span) => span,
        }
    }
}

impl<'a> TreeBuilder<'a, '_> {
    /// Builds a declaration that has no attributes yet.
    pub fn decl(&self, kind: DeclKind<'a>, span: Span) -> &'a mut Decl<'a> {
        self.alloc(Decl {
            attributes: &[],
            kind,
            span,
        })
    }

    /// Builds the attribute `name` or `name(arguments)`, whose last token is at `end`.
    pub fn attribute(
        &self,
        name: &'a Path<'a>,
        arguments: NodeList<'a, &'a Expr<'a>>,
        end: Span,
    ) -> &'a Attribute<'a> {
        self.alloc(Attribute {
            name: *name,
            args: self.slice_of_refs(arguments),
            span: name.span().to(end),
        })
    }

    /// Gives `decl` the attributes that stand before it. They come before any that it already has.
    pub fn attributed_decl(
        &self,
        attributes: AttributeList<'a>,
        decl: &'a mut Decl<'a>,
    ) -> &'a Decl<'a> {
        let all = self.push_all(attributes, decl.attributes);
        decl.attributes = self.slice_of_values(all);
        decl
    }

    /// Builds `specifiers declarators;`.
    pub fn variables(
        &mut self,
        specifiers: &'a DeclSpecifiers<'a>,
        declarators: NodeList<'a, &'a Declarator<'a>>,
        semicolon: &Token,
    ) -> &'a mut Decl<'a> {
        let attributes = self.take_attributes(specifiers.attributes);
        self.alloc(Decl {
            attributes,
            kind: DeclKind::Variables(&specifiers.ty, self.slice_of_values(declarators)),
            span: specifiers.ty.span.to(semicolon.span),
        })
    }

    /// Builds `ty : width;`, which is a bit-field without a name.
    pub fn unnamed_bit_field(
        &mut self,
        ty: &'a Type<'a>,
        width: &'a Expr<'a>,
        semicolon: &Token,
    ) -> &'a Decl<'a> {
        let earlier_suffixes = None;
        let suffixes = self.add_annotation(earlier_suffixes, width);
        let name = None;
        let init = None;
        let declarator = self.declarator(name, Some(suffixes), init);
        self.variables(self.specifiers(*ty), NodeList::of(declarator), semicolon)
    }

    /// Builds `typedef specifiers declarators;`.
    pub fn typedef(
        &mut self,
        keyword: &Token,
        specifiers: &'a DeclSpecifiers<'a>,
        declarators: NodeList<'a, &'a Declarator<'a>>,
        semicolon: &Token,
    ) -> &'a mut Decl<'a> {
        let attributes = self.take_attributes(specifiers.attributes);
        self.alloc(Decl {
            attributes,
            kind: DeclKind::Typedef(&specifiers.ty, self.slice_of_values(declarators)),
            span: keyword.span.to(semicolon.span),
        })
    }

    /// Builds `using name = ty[dimensions];` as the `typedef` that means the same.
    pub fn type_alias(
        &mut self,
        keyword: &Token,
        name: Ident,
        attributes: Option<AttributeList<'a>>,
        ty: &'a Type<'a>,
        dimensions: Option<&'a mut DeclaratorSuffixes<'a>>,
        semicolon: &Token,
    ) -> &'a mut Decl<'a> {
        let specifiers = self.alloc(DeclSpecifiers {
            ty: *ty,
            attributes: attributes.unwrap_or(NodeList::EMPTY),
        });
        let init = None;
        let declarator = self.declarator(Some(self.plain_path(name)), dimensions, init);
        self.typedef(keyword, specifiers, NodeList::of(declarator), semicolon)
    }

    /// Builds `cbuffer name : annotations { members }`, or the same with `tbuffer`.
    pub fn buffer(
        &self,
        keyword: &Token,
        name: Ident,
        annotations: NodeList<'a, &'a Expr<'a>>,
        members: NodeList<'a, &'a Decl<'a>>,
        close: &Token,
    ) -> &'a mut Decl<'a> {
        let buffer = self.alloc(Buffer {
            is_tbuffer: &self.symbols[keyword.symbol] == "tbuffer",
            name,
            annotations: self.slice_of_refs(annotations),
            members: self.slice_of_refs(members),
        });
        self.decl(DeclKind::Buffer(buffer), keyword.span.to(close.span))
    }

    /// Builds one parameter of a function.
    pub fn parameter(
        &mut self,
        attributes: Option<AttributeList<'a>>,
        ty: &'a Type<'a>,
        name: Option<Ident>,
        suffixes: Option<&'a mut DeclaratorSuffixes<'a>>,
        default: Option<&'a Expr<'a>>,
    ) -> &'a Param<'a> {
        let name = name.map(|name| self.plain_path(name));
        let mut declarator = self.declarator_value(name, suffixes, default);
        if declarator.span == Span::NONE {
            // The parameter is a type alone, so diagnostics point at that.
            declarator.span = ty.span;
        }

        let attributes = self.take_attributes(attributes.unwrap_or(NodeList::EMPTY));
        self.alloc(Param {
            attributes,
            ty,
            declarator,
        })
    }

    /// Builds `result name(parameters) suffixes qualifiers : annotations`. The suffixes are the
    /// dimensions of the result, and any attributes.
    pub fn function_header(
        &self,
        result: &'a DeclSpecifiers<'a>,
        name: &'a Path<'a>,
        parameters: NodeList<'a, &'a Param<'a>>,
        suffixes: Option<&'a mut DeclaratorSuffixes<'a>>,
        qualifiers: Modifiers,
        annotations: NodeList<'a, &'a Expr<'a>>,
    ) -> &'a mut FunctionHeader<'a> {
        let function = Function {
            result: &result.ty,
            name: *name,
            params: self.slice_of_refs(parameters),
            result_dimensions: self.dimensions(suffixes.as_deref()),
            is_const: qualifiers.contains(Modifiers::CONST),
            annotations: self.slice_of_refs(annotations),
            body: None,
        };
        let attributes = match suffixes {
            Some(suffixes) => self.concat(result.attributes, suffixes.attributes),
            None => result.attributes,
        };
        self.alloc(FunctionHeader {
            function,
            attributes,
        })
    }

    /// Completes the declaration of a function.
    pub fn function(
        &self,
        header: &'a mut FunctionHeader<'a>,
        body: FunctionBody<'a>,
    ) -> &'a mut Decl<'a> {
        if let FunctionBody::Block(block) = body {
            header.function.body = Some(block);
        }
        self.alloc(Decl {
            attributes: self.slice_of_values(header.attributes),
            kind: DeclKind::Function(&header.function),
            span: header.function.result.span.to(body.span()),
        })
    }

    /// Builds one parameter of a template. `start` is the span of its keyword or its type.
    pub fn template_parameter(
        &self,
        start: Span,
        kind: TemplateParamKind<'a>,
        name: Option<Ident>,
        default: Option<TemplateArg<'a>>,
    ) -> &'a TemplateParam<'a> {
        let span = match name {
            Some(name) => start.to(name.span),
            None => start,
        };
        self.alloc(TemplateParam {
            name,
            kind,
            default,
            span,
        })
    }
}
