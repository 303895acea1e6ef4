//! Builds declarations and statements.

use super::{Builder, List};
use crate::base::Span;
use crate::syntax::ast::*;
use crate::syntax::token::{Kind, Token};

type Attributes<'a> = List<'a, &'a Attribute<'a>>;

/// A declaration's type, and the attributes among its modifiers.
pub struct Head<'a> {
    ty: Type<'a>,
    attributes: Attributes<'a>,
}

/// What follows a declarator's name.
#[derive(Clone, Copy)]
pub struct Suffixes<'a> {
    dimensions: List<'a, &'a Dimension<'a>>,
    annotations: List<'a, &'a Expr<'a>>,
    attributes: Attributes<'a>,
    span: Span,
}

/// A function without its body.
pub struct Signature<'a> {
    function: Function<'a>,
    attributes: Attributes<'a>,
}

pub enum Body<'a> {
    Block(&'a Block<'a>),
    /// The span of the `;`.
    Absent(Span),
}

impl Body<'_> {
    pub fn span(&self) -> Span {
        match *self {
            Body::Block(block) => block.span,
            Body::Absent(span) => span,
        }
    }
}

impl<'a> Builder<'a, '_> {
    pub fn attribute(
        &self,
        name: &'a Path<'a>,
        arguments: List<'a, &'a Expr<'a>>,
        end: Span,
    ) -> &'a Attribute<'a> {
        self.alloc(Attribute {
            name: *name,
            args: self.references(arguments),
            span: name.span().to(end),
        })
    }

    #[inline]
    pub fn head(&self, ty: Type<'a>) -> &'a mut Head<'a> {
        self.alloc(Head {
            ty,
            attributes: List::EMPTY,
        })
    }

    pub fn modify_head(
        &self,
        modifier: &Token,
        more: Option<Attributes<'a>>,
        head: &'a mut Head<'a>,
    ) -> &'a mut Head<'a> {
        self.modify(modifier, &mut head.ty);
        if let Some(more) = more {
            head.attributes = self.join(head.attributes, more);
        }
        head
    }

    pub fn record(
        &self,
        keyword: &Token,
        attributes: Option<Attributes<'a>>,
        name: Option<&'a Path<'a>>,
        bases: Option<List<'a, &'a Path<'a>>>,
        members: Option<List<'a, &'a Decl<'a>>>,
        end: Span,
    ) -> &'a mut Head<'a> {
        let record = self.alloc(Struct {
            attributes: self.slice(attributes.unwrap_or(List::EMPTY)),
            name: name.copied(),
            bases: self.slice(bases.unwrap_or(List::EMPTY)),
            members: members.map(|members| self.references(members)),
            is_interface: keyword.kind == Kind::Interface,
            is_class: keyword.kind == Kind::Class,
        });
        self.head(self.ty(TypeKind::Struct(record), keyword.span.to(end)))
    }

    pub fn enumeration(
        &self,
        keyword: &Token,
        scoped: Option<&Token>,
        name: Option<&'a Path<'a>>,
        underlying: Option<&'a mut Type<'a>>,
        enumerators: Option<List<'a, &'a (Ident, Option<&'a Expr<'a>>)>>,
        end: Span,
    ) -> &'a mut Head<'a> {
        let enumeration = self.alloc(Enum {
            name: name.copied(),
            scoped: scoped.is_some(),
            underlying: underlying.map(|ty| &*ty),
            enumerators: enumerators.map(|enumerators| self.slice(enumerators)),
        });
        self.head(self.ty(TypeKind::Enum(enumeration), keyword.span.to(end)))
    }

    /// The suffixes so far, stretched over one more at `span`.
    fn extend(&self, suffixes: Option<&'a mut Suffixes<'a>>, span: Span) -> &'a mut Suffixes<'a> {
        let none = Suffixes {
            dimensions: List::EMPTY,
            annotations: List::EMPTY,
            attributes: List::EMPTY,
            span,
        };
        let suffixes = suffixes.unwrap_or_else(|| self.alloc(none));
        suffixes.span.end = span.end;
        suffixes
    }

    pub fn dimension(
        &self,
        suffixes: Option<&'a mut Suffixes<'a>>,
        open: &Token,
        length: Option<&'a Expr<'a>>,
        close: &Token,
    ) -> &'a mut Suffixes<'a> {
        let span = open.span.to(close.span);
        let suffixes = self.extend(suffixes, span);
        suffixes.dimensions =
            self.push(suffixes.dimensions, self.alloc(Dimension { length, span }));
        suffixes
    }

    pub fn trailing_attributes(
        &self,
        suffixes: Option<&'a mut Suffixes<'a>>,
        attributes: Attributes<'a>,
        close: &Token,
    ) -> &'a mut Suffixes<'a> {
        let suffixes = self.extend(suffixes, close.span);
        suffixes.attributes = self.join(suffixes.attributes, attributes);
        suffixes
    }

    pub fn annotation(
        &self,
        suffixes: Option<&'a mut Suffixes<'a>>,
        annotation: &'a Expr<'a>,
    ) -> &'a mut Suffixes<'a> {
        let suffixes = self.extend(suffixes, annotation.span);
        suffixes.annotations = self.push(suffixes.annotations, annotation);
        suffixes
    }

    pub(super) fn dimensions(&self, suffixes: Option<&Suffixes<'a>>) -> &'a [Dimension<'a>] {
        suffixes.map_or(&[], |suffixes| self.slice(suffixes.dimensions))
    }

    /// Leaves any attributes among the suffixes for the declaration to take.
    pub fn declarator(
        &mut self,
        name: Option<&'a Path<'a>>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        init: Option<&'a Expr<'a>>,
    ) -> &'a Declarator<'a> {
        let declarator = self.assemble(name, suffixes, init);
        self.alloc(declarator)
    }

    #[inline]
    fn assemble(
        &mut self,
        name: Option<&'a Path<'a>>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        init: Option<&'a Expr<'a>>,
    ) -> Declarator<'a> {
        let (first, middle, last) = (
            name.map(|name| name.span()),
            suffixes.as_ref().map(|all| all.span),
            init.map(|init| init.span),
        );
        let span = first
            .or(middle)
            .or(last)
            .unwrap_or_default()
            .to(last.or(middle).or(first).unwrap_or_default());
        let mut declarator = Declarator {
            name,
            dimensions: &[],
            annotations: &[],
            init,
            span,
        };
        if let Some(suffixes) = suffixes {
            declarator.dimensions = self.slice(suffixes.dimensions);
            declarator.annotations = self.references(suffixes.annotations);
            self.trailing = self.join(self.trailing, suffixes.attributes);
        }
        declarator
    }

    #[inline]
    fn with_trailing(&mut self, attributes: Attributes<'a>) -> &'a [Attribute<'a>] {
        match std::mem::replace(&mut self.trailing, List::EMPTY) {
            trailing if trailing.is_empty() => self.slice(attributes),
            trailing => self.slice(self.join(attributes, trailing)),
        }
    }

    pub fn decl(&self, kind: DeclKind<'a>, span: Span) -> &'a mut Decl<'a> {
        self.alloc(Decl {
            attributes: &[],
            kind,
            span,
        })
    }

    pub fn attribute_decl(
        &self,
        attributes: Attributes<'a>,
        decl: &'a mut Decl<'a>,
    ) -> &'a Decl<'a> {
        decl.attributes = self.slice(
            decl.attributes
                .iter()
                .fold(attributes, |list, last| self.push(list, last)),
        );
        decl
    }

    pub fn variables(
        &mut self,
        head: &'a Head<'a>,
        names: List<'a, &'a Declarator<'a>>,
        end: &Token,
    ) -> &'a mut Decl<'a> {
        let attributes = self.with_trailing(head.attributes);
        let kind = DeclKind::Variables(&head.ty, self.slice(names));
        self.alloc(Decl {
            attributes,
            kind,
            span: head.ty.span.to(end.span),
        })
    }

    pub fn typedef(
        &mut self,
        keyword: &Token,
        head: &'a Head<'a>,
        names: List<'a, &'a Declarator<'a>>,
        end: &Token,
    ) -> &'a mut Decl<'a> {
        let attributes = self.with_trailing(head.attributes);
        let kind = DeclKind::Typedef(&head.ty, self.slice(names));
        self.alloc(Decl {
            attributes,
            kind,
            span: keyword.span.to(end.span),
        })
    }

    /// `using name = ty;`
    pub fn alias(
        &mut self,
        keyword: &Token,
        name: Ident,
        attributes: Option<Attributes<'a>>,
        ty: &'a Type<'a>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        end: &Token,
    ) -> &'a mut Decl<'a> {
        let head = self.alloc(Head {
            ty: *ty,
            attributes: attributes.unwrap_or(List::EMPTY),
        });
        let declarator = self.declarator(Some(self.path(name)), suffixes, None);
        self.typedef(keyword, head, List::of(declarator), end)
    }

    /// A bit-field without a name.
    pub fn padding(&mut self, ty: &'a Type<'a>, width: &'a Expr<'a>, end: &Token) -> &'a Decl<'a> {
        let declarator = self.declarator(None, Some(self.annotation(None, width)), None);
        self.variables(self.head(*ty), List::of(declarator), end)
    }

    pub fn buffer(
        &self,
        keyword: &Token,
        name: Ident,
        annotations: List<'a, &'a Expr<'a>>,
        members: List<'a, &'a Decl<'a>>,
        end: &Token,
    ) -> &'a mut Decl<'a> {
        let is_tbuffer = &self.symbols[keyword.symbol] == "tbuffer";
        let buffer = Buffer {
            is_tbuffer,
            name,
            annotations: self.references(annotations),
            members: self.references(members),
        };
        self.decl(
            DeclKind::Buffer(self.alloc(buffer)),
            keyword.span.to(end.span),
        )
    }

    pub fn parameter(
        &mut self,
        attributes: Option<Attributes<'a>>,
        ty: &'a Type<'a>,
        name: Option<Ident>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        default: Option<&'a Expr<'a>>,
    ) -> &'a Param<'a> {
        let mut declarator = self.assemble(name.map(|name| self.path(name)), suffixes, default);
        if declarator.span == Span::NONE {
            declarator.span = ty.span;
        }
        let attributes = self.with_trailing(attributes.unwrap_or(List::EMPTY));
        self.alloc(Param {
            attributes,
            ty,
            declarator,
        })
    }

    pub fn signature(
        &self,
        head: &'a Head<'a>,
        name: &'a Path<'a>,
        parameters: List<'a, &'a Param<'a>>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        qualifiers: Modifiers,
        annotations: List<'a, &'a Expr<'a>>,
    ) -> &'a mut Signature<'a> {
        let function = Function {
            result: &head.ty,
            name: *name,
            params: self.references(parameters),
            result_dimensions: self.dimensions(suffixes.as_deref()),
            is_const: qualifiers.contains(Modifiers::CONST),
            annotations: self.references(annotations),
            body: None,
        };
        let attributes = self.join(
            head.attributes,
            suffixes.map_or(List::EMPTY, |suffixes| suffixes.attributes),
        );
        self.alloc(Signature {
            function,
            attributes,
        })
    }

    pub fn function(&self, signature: &'a mut Signature<'a>, body: Body<'a>) -> &'a mut Decl<'a> {
        if let Body::Block(block) = body {
            signature.function.body = Some(block);
        }
        let span = signature.function.result.span.to(body.span());
        self.alloc(Decl {
            attributes: self.slice(signature.attributes),
            kind: DeclKind::Function(&signature.function),
            span,
        })
    }

    pub fn template_parameter(
        &self,
        start: Span,
        kind: TemplateParamKind<'a>,
        name: Option<Ident>,
        default: Option<TemplateArg<'a>>,
    ) -> &'a TemplateParam<'a> {
        self.alloc(TemplateParam {
            name,
            kind,
            default,
            span: start.to(name.map_or(start, |name| name.span)),
        })
    }

    #[inline]
    pub fn stmt(&self, kind: StmtKind<'a>, span: Span) -> &'a mut Stmt<'a> {
        self.alloc(Stmt {
            attributes: &[],
            kind,
            span,
        })
    }

    pub fn expr_stmt(&self, value: &'a Expr<'a>, end: &Token) -> &'a mut Stmt<'a> {
        let kind = if let ExprKind::Error = value.kind {
            StmtKind::Error
        } else {
            StmtKind::Expr(value)
        };
        self.stmt(kind, value.span.to(end.span))
    }

    pub fn decl_stmt(&self, decl: &'a Decl<'a>) -> &'a mut Stmt<'a> {
        self.stmt(StmtKind::Decl(decl), decl.span)
    }

    /// The attributes before a local declaration are the declaration's.
    pub fn attribute_stmt(
        &self,
        attributes: Attributes<'a>,
        stmt: &'a mut Stmt<'a>,
    ) -> &'a Stmt<'a> {
        match stmt.kind {
            StmtKind::Decl(decl) => {
                stmt.kind = StmtKind::Decl(self.attribute_decl(attributes, self.alloc(*decl)))
            }
            _ => stmt.attributes = self.slice(attributes),
        }
        stmt
    }

    pub fn block(
        &self,
        open: &Token,
        statements: List<'a, &'a Stmt<'a>>,
        close: &Token,
    ) -> &'a Block<'a> {
        self.alloc(Block {
            statements: self.references(statements),
            span: open.span.to(close.span),
        })
    }

    /// The variable of `if (int x = f())`.
    pub fn test_variable(&mut self, ty: &'a Type<'a>, name: Ident, init: &'a Expr<'a>) -> Test<'a> {
        let declarator = self.declarator(Some(self.path(name)), None, Some(init));
        Test::Decl(self.decl(
            DeclKind::Variables(ty, std::slice::from_ref(declarator)),
            ty.span.to(init.span),
        ))
    }
}
