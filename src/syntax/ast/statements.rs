//! Statements in the syntax tree.

use super::{Attribute, Decl, Expr};
use crate::base::Span;

/// Statements between braces.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [&'a Stmt<'a>],
    pub span: Span,
}

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    /// The attributes before the statement, such as `[unroll]`. Those before a local declaration
    /// are stored in its [`Decl`] instead.
    pub attributes: &'a [Attribute<'a>],
    pub kind: StmtKind<'a>,
    pub span: Span,
}

/// What a [`Stmt`] does.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// A lone `;`.
    Empty,
    Expr(&'a Expr<'a>),
    Decl(&'a Decl<'a>),
    Block(&'a Block<'a>),
    /// `if (test) then else otherwise`
    If {
        test: Test<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    /// `while (test) body`
    While {
        test: Test<'a>,
        body: &'a Stmt<'a>,
    },
    /// `do body while (test);`
    DoWhile {
        body: &'a Stmt<'a>,
        test: &'a Expr<'a>,
    },
    /// `for (init; test; step) body`
    For {
        init: &'a Stmt<'a>,
        test: Option<Test<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    /// `switch (test) body`
    Switch {
        test: Test<'a>,
        body: &'a Block<'a>,
    },
    /// `case value:`. A label is a statement of its own, and does not hold those that follow it.
    Case(&'a Expr<'a>),
    /// `default:`
    Default,
    Return(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    /// A statement whose syntax error has been reported.
    Error,
}

/// The condition of an `if` or a loop, or the selector of a `switch`.
#[derive(Clone, Copy, Debug)]
pub enum Test<'a> {
    Expr(&'a Expr<'a>),
    /// The declaration of one variable with an initializer, as in `if (int x = f())`.
    Decl(&'a Decl<'a>),
}
