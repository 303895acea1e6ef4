//! Expressions in the syntax tree, with their literals and operators.

use super::{Dimension, Path, Type};
use crate::base::{Span, Symbol};

/// An expression.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

// Expressions are most of the tree, and each new page of the arena costs a page fault. This is why
// the larger variants of `ExprKind` are stored behind a pointer.
const _: () = assert!(size_of::<Expr>() <= 32);

/// What an [`Expr`] computes.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Literal),
    /// Adjacent string literals, joined, with their escape sequences decoded.
    String(&'a str),
    /// An identifier alone, which most names are.
    Name(Symbol),
    /// A name with `::` or template arguments, or the name of an operator function.
    Path(&'a Path<'a>),
    This,
    /// `(inner)`
    Paren(&'a Expr<'a>),
    Unary(UnaryOp, &'a Expr<'a>),
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `target = value`, or with an operator a compound assignment such as `target += value`.
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    /// The three operands of `condition ? then : otherwise`.
    Conditional(&'a [&'a Expr<'a>; 3]),
    /// `first, second`
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    /// A call of a function or a method, or a constructor such as `float3(…)`.
    Call(&'a Call<'a>),
    /// `base[index]`
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// `base.member`, which is a field, a swizzle or a method.
    Member(&'a Expr<'a>, &'a Path<'a>),
    Cast(&'a Cast<'a>),
    /// `sizeof` of an expression. A bare path is parsed as one, even if it names a type.
    SizeOf(&'a Expr<'a>),
    /// `sizeof` of something that can only be a type, as in `sizeof(struct S)`.
    SizeOfType(&'a Type<'a>),
    /// `{ … }`, which appears only in an initializer.
    List(&'a [&'a Expr<'a>]),
    /// An expression whose syntax error has been reported.
    Error,
}

/// `callee(args)`
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: &'a Expr<'a>,
    pub args: &'a [&'a Expr<'a>],
}

/// `(ty)operand`, or with dimensions `(ty[2])operand`.
#[derive(Clone, Copy, Debug)]
pub struct Cast<'a> {
    pub ty: &'a Type<'a>,
    pub dimensions: &'a [Dimension<'a>],
    pub operand: &'a Expr<'a>,
}

/// The value of a number, `true` or `false`, with what its spelling says about its type.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    /// An integer, or a character literal.
    Int {
        value: u64,
        /// Whether the suffix has a `u`.
        unsigned: bool,
        /// How many times the suffix has an `l`.
        long: u8,
        /// Whether it is written in base 10.
        decimal: bool,
    },
    Float(f64, FloatSuffix),
}

/// The suffix of a floating-point literal, in either letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `h`, which has 16 bits only if `half` does.
    Half,
    /// `f16`
    Float16,
    /// `f` or `f32`
    Float,
    /// `l` or `f64`
    Double,
}

/// A prefix or postfix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }
}

/// An infix operator other than an assignment, `?:` and the comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

impl BinaryOp {
    /// Returns the operator's precedence in C. A higher one binds more tightly. The lowest is 1.
    pub fn precedence(self) -> u8 {
        match self {
            BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => 10,
            BinaryOp::Add | BinaryOp::Sub => 9,
            BinaryOp::Shl | BinaryOp::Shr => 8,
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => 7,
            BinaryOp::Eq | BinaryOp::Ne => 6,
            BinaryOp::BitAnd => 5,
            BinaryOp::BitXor => 4,
            BinaryOp::BitOr => 3,
            BinaryOp::And => 2,
            BinaryOp::Or => 1,
        }
    }

    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::Div => "/",
            BinaryOp::Rem => "%",
            BinaryOp::Shl => "<<",
            BinaryOp::Shr => ">>",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::Eq => "==",
            BinaryOp::Ne => "!=",
            BinaryOp::Lt => "<",
            BinaryOp::Le => "<=",
            BinaryOp::Gt => ">",
            BinaryOp::Ge => ">=",
            BinaryOp::And => "&&",
            BinaryOp::Or => "||",
        }
    }
}
