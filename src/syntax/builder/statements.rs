//! Builds statements and blocks for the grammar.
//!
//! The grammar makes most statements itself, by passing a [`StmtKind`] to [`TreeBuilder::stmt`].
//! The other methods are for the few that need more than that.

use super::{AttributeList, NodeList, TreeBuilder};
use crate::base::Span;
use crate::syntax::ast::{
    Block, Decl, DeclKind, Expr, ExprKind, Ident, Stmt, StmtKind, Test, Type,
};
use crate::syntax::token::Token;

impl<'a> TreeBuilder<'a, '_> {
    /// Builds a statement that has no attributes yet.
    #[inline]
    pub fn stmt(&self, kind: StmtKind<'a>, span: Span) -> &'a mut Stmt<'a> {
        self.alloc(Stmt {
            attributes: &[],
            kind,
            span,
        })
    }

    /// Builds `value;`. If the value is nothing but an error, so is the statement.
    pub fn expr_stmt(&self, value: &'a Expr<'a>, semicolon: &Token) -> &'a mut Stmt<'a> {
        let kind = match value.kind {
            ExprKind::Error => StmtKind::Error,
            _ => StmtKind::Expr(value),
        };
        self.stmt(kind, value.span.to(semicolon.span))
    }

    /// Builds the statement that holds a local declaration.
    pub fn decl_stmt(&self, decl: &'a Decl<'a>) -> &'a mut Stmt<'a> {
        self.stmt(StmtKind::Decl(decl), decl.span)
    }

    /// Gives `stmt` the attributes that stand before it. If it is a declaration, they go to the
    /// declaration instead.
    pub fn attributed_stmt(
        &self,
        attributes: AttributeList<'a>,
        stmt: &'a mut Stmt<'a>,
    ) -> &'a Stmt<'a> {
        if let StmtKind::Decl(decl) = stmt.kind {
            // The declaration is no longer mutable, so a copy gets the attributes.
            let copy = self.alloc(*decl);
            stmt.kind = StmtKind::Decl(self.attributed_decl(attributes, copy));
        } else {
            stmt.attributes = self.slice_of_values(attributes);
        }
        stmt
    }

    /// Builds `{ statements }`.
    pub fn block(
        &self,
        open: &Token,
        statements: NodeList<'a, &'a Stmt<'a>>,
        close: &Token,
    ) -> &'a Block<'a> {
        self.alloc(Block {
            statements: self.slice_of_refs(statements),
            span: open.span.to(close.span),
        })
    }

    /// Builds the block that labels and their statement form without braces, as in
    /// `switch (x) case 1: f();`.
    pub fn labelled_block(
        &self,
        labels: NodeList<'a, &'a Stmt<'a>>,
        statement: &'a Stmt<'a>,
    ) -> &'a Block<'a> {
        let statements = self.slice_of_refs(self.push(labels, statement));
        self.alloc(Block {
            statements,
            span: statements[0].span.to(statement.span),
        })
    }

    /// Builds the condition `ty name = init`, as in `if (int x = f())`.
    pub fn test_variable(&mut self, ty: &'a Type<'a>, name: Ident, init: &'a Expr<'a>) -> Test<'a> {
        let suffixes = None;
        let declarator = self.declarator(Some(self.plain_path(name)), suffixes, Some(init));
        let kind = DeclKind::Variables(ty, std::slice::from_ref(declarator));
        Test::Decl(self.decl(kind, ty.span.to(init.span)))
    }
}
