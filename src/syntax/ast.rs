//! The syntax tree: what was written, before any name means anything.
//!
//! Nodes live in a bump arena and are `Copy`. Built-in type names such as `float3`, `void` and `Texture2D` are ordinary
//! identifiers here. An `Error` node stands where a syntax error was reported, so the checker keeps quiet about it.

use bumpalo::Bump;

use crate::base::{Span, Symbol};
use crate::target::Majorness;

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    /// An operator function is named by its spelling without spaces, such as `operator[]`.
    pub name: Symbol,
    pub span: Span,
}

/// `::a::b<c>::d`. Nearly every path is a name alone, so the rest is kept out of line.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    /// The last name.
    pub ident: Ident,
    rest: Option<&'a Qualification<'a>>,
}

/// What a path has besides its last name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qualification<'a> {
    /// It starts with `::`.
    pub global: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub args: Option<&'a [TemplateArg<'a>]>,
    /// Of the whole path.
    pub span: Span,
}

impl<'a> Path<'a> {
    pub fn plain(ident: Ident) -> Self {
        Path { ident, rest: None }
    }

    pub fn new(arena: &'a Bump, ident: Ident, rest: Qualification<'a>) -> Self {
        let is_plain = !rest.global && rest.qualifiers.is_empty() && rest.args.is_none();
        Path {
            ident,
            rest: (!is_plain).then(|| &*arena.alloc(rest)),
        }
    }

    pub fn as_plain(self) -> Option<Ident> {
        self.rest.is_none().then_some(self.ident)
    }

    pub fn rest(self) -> Qualification<'a> {
        self.rest.copied().unwrap_or(Qualification {
            span: self.ident.span,
            ..Qualification::default()
        })
    }

    pub fn qualifiers(self) -> &'a [Segment<'a>] {
        self.rest().qualifiers
    }

    /// Of the last name.
    pub fn args(self) -> Option<&'a [TemplateArg<'a>]> {
        self.rest().args
    }

    pub fn span(self) -> Span {
        self.rest().span
    }

    pub fn last(self) -> Segment<'a> {
        Segment {
            ident: self.ident,
            args: self.args(),
        }
    }

    /// All but the last segment, if there is more than one.
    pub fn outer(self, arena: &'a Bump) -> Option<Self> {
        let (&Segment { ident, args }, qualifiers) = self.qualifiers().split_last()?;
        let span = self.span().to(ident.span);
        Some(Path::new(
            arena,
            ident,
            Qualification {
                qualifiers,
                args,
                span,
                ..self.rest()
            },
        ))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub ident: Ident,
    /// `Some(&[])` is `name<>`.
    pub args: Option<&'a [TemplateArg<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArg<'a> {
    /// A bare path is always this, and name resolution says whether it is a type.
    Expr(&'a Expr<'a>),
    Type(&'a Type<'a>),
}

bitflags::bitflags! {
    /// The keywords round a type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        const CONST = 1;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const SHARED = 1 << 5;
        const VOLATILE = 1 << 6;
        const INLINE = 1 << 7;
        const EXPORT = 1 << 8;
        const PRECISE = 1 << 9;
        const IN = 1 << 10;
        const OUT = 1 << 11;
        const INOUT = Self::IN.bits() | Self::OUT.bits();
        const ROW_MAJOR = 1 << 12;
        const COLUMN_MAJOR = 1 << 13;
        const SNORM = 1 << 14;
        const UNORM = 1 << 15;
        const UNSIGNED = 1 << 16;
        const LINEAR = 1 << 17;
        const CENTROID = 1 << 18;
        const NOINTERPOLATION = 1 << 19;
        const NOPERSPECTIVE = 1 << 20;
        const SAMPLE = 1 << 21;
        const CENTER = 1 << 22;
        const GLOBALLYCOHERENT = 1 << 23;
        const REORDERCOHERENT = 1 << 24;
        const POINT = 1 << 25;
        const LINE = 1 << 26;
        const TRIANGLE = 1 << 27;
        const LINEADJ = 1 << 28;
        const TRIANGLEADJ = 1 << 29;
        const INDICES = 1 << 30;
        const VERTICES = 1 << 31;
        const PRIMITIVES = 1 << 32;
        const PAYLOAD = 1 << 33;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub modifiers: Modifiers,
    pub kind: TypeKind<'a>,
    /// The `#pragma pack_matrix` in force here.
    pub pack_matrix: Option<Majorness>,
    pub span: Span,
}

impl Type<'_> {
    /// Its name, if it is written as a name alone.
    pub fn plain_name(&self) -> Option<Ident> {
        if let TypeKind::Named(path) = self.kind {
            path.as_plain()
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    /// Also `typename T::U`. A lone `unsigned` is `unsigned int`.
    Named(Path<'a>),
    /// `struct S` as the type of a parameter or in a cast, which declares `S` if nothing has.
    Elaborated(Path<'a>),
    /// `T[]` or `const T[2]` as a template's argument. A plain `T[2]` is parsed as a subscript.
    Array(&'a Type<'a>, &'a [Dimension<'a>]),
    Struct(&'a Struct<'a>),
    Enum(&'a Enum<'a>),
}

/// `struct`, `class` or `interface`.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub name: Option<Path<'a>>,
    pub bases: &'a [Path<'a>],
    /// `None` in `struct S;` and `struct S s;`.
    pub members: Option<&'a [&'a Decl<'a>]>,
    pub is_interface: bool,
    pub is_class: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Path<'a>>,
    /// `enum class`.
    pub scoped: bool,
    pub underlying: Option<&'a Type<'a>>,
    pub enumerators: Option<&'a [(Ident, Option<&'a Expr<'a>>)]>,
}

/// `[name(args)]` or `[[name(args)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: Path<'a>,
    pub args: &'a [&'a Expr<'a>],
    pub span: Span,
}

/// One `[…]` of an array declarator. `[]` has no length.
#[derive(Clone, Copy, Debug)]
pub struct Dimension<'a> {
    pub length: Option<&'a Expr<'a>>,
    pub span: Span,
}

/// What follows each `:` of a declarator. The checker tells a semantic, `register(…)`, `packoffset(…)` and a bit width
/// apart by their shape.
pub type Annotations<'a> = &'a [&'a Expr<'a>];

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// `None` for an unnamed parameter or bit-field.
    pub name: Option<&'a Path<'a>>,
    pub dimensions: &'a [Dimension<'a>],
    pub annotations: Annotations<'a>,
    pub init: Option<&'a Expr<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Decl<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub kind: DeclKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind<'a> {
    /// Variables or fields. `struct S {…};` has no declarators.
    Variables(&'a Type<'a>, &'a [Declarator<'a>]),
    /// Also `using N = T;`.
    Typedef(&'a Type<'a>, &'a [Declarator<'a>]),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    Namespace(Option<Ident>, &'a [&'a Decl<'a>]),
    /// `template<>` has no parameters.
    Template(&'a [TemplateParam<'a>], &'a Decl<'a>),
    /// `template float f<float>(float);`, which changes nothing, since templates are instantiated on use.
    Instantiation,
    UsingNamespace(&'a Path<'a>),
    Using(&'a Path<'a>),
    StaticAssert(&'a [&'a Expr<'a>]),
    /// `operator T()`.
    Conversion,
    /// A lone `;`, or a `technique`.
    Empty,
    Error,
}

/// `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub is_tbuffer: bool,
    pub name: Ident,
    pub annotations: Annotations<'a>,
    pub members: &'a [&'a Decl<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub result: &'a Type<'a>,
    pub name: Path<'a>,
    pub params: &'a [&'a Param<'a>],
    /// `float f()[2]` returns an array.
    pub result_dimensions: &'a [Dimension<'a>],
    pub is_const: bool,
    pub annotations: Annotations<'a>,
    pub body: Option<&'a Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: &'a Type<'a>,
    pub declarator: Declarator<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam<'a> {
    pub name: Option<Ident>,
    pub kind: TemplateParamKind<'a>,
    pub default: Option<TemplateArg<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind<'a> {
    Type,
    /// A constant of this type.
    Value(&'a Type<'a>),
    /// `template <…> class`. Its own parameters are checked where it is given arguments.
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [&'a Stmt<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Expr(&'a Expr<'a>),
    Decl(&'a Decl<'a>),
    Block(&'a Block<'a>),
    If {
        test: Test<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    While {
        test: Test<'a>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        test: &'a Expr<'a>,
    },
    For {
        init: &'a Stmt<'a>,
        test: Option<Test<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    Switch {
        test: Test<'a>,
        body: &'a Block<'a>,
    },
    /// A label is a statement of its own.
    Case(&'a Expr<'a>),
    Default,
    Return(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    Error,
}

/// What a branch or a loop tests.
#[derive(Clone, Copy, Debug)]
pub enum Test<'a> {
    Expr(&'a Expr<'a>),
    /// `if (int x = f())`: one variable with an initializer.
    Decl(&'a Decl<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Literal),
    /// Adjacent strings joined, with escapes read.
    String(&'a str),
    /// An identifier alone, which most names are.
    Name(Symbol),
    /// A name with `::` or template arguments.
    Path(&'a Path<'a>),
    This,
    Paren(&'a Expr<'a>),
    Unary(UnaryOp, &'a Expr<'a>),
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `=`, or with an operator `+=` and its kin.
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a [&'a Expr<'a>; 3]),
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    /// A function or method call, or a constructor such as `float3(…)`.
    Call(&'a Call<'a>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Member(&'a Expr<'a>, &'a Path<'a>),
    Cast(&'a Cast<'a>),
    /// `sizeof(T)` with a bare path is this too.
    SizeOf(&'a Expr<'a>),
    SizeOfType(&'a Type<'a>),
    /// `{ … }`, only as an initializer.
    List(&'a [&'a Expr<'a>]),
    Error,
}

// Expressions are most of the tree, and each page of it costs a fault.
const _: () = assert!(size_of::<Expr>() <= 32);

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: &'a Expr<'a>,
    pub args: &'a [&'a Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Cast<'a> {
    pub ty: &'a Type<'a>,
    pub dimensions: &'a [Dimension<'a>],
    pub operand: &'a Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    /// `long` counts the `l`s of the suffix. A character literal is an integer.
    Int {
        value: u64,
        unsigned: bool,
        long: u8,
        decimal: bool,
    },
    Float(f64, FloatSuffix),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `h`, which has 16 bits only if `half` does.
    Half,
    Float16,
    Float,
    Double,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        const SPELLINGS: [&str; 8] = ["+", "-", "!", "~", "++", "--", "++", "--"];
        SPELLINGS[self as usize]
    }
}

impl BinaryOp {
    /// A higher one binds more tightly. The lowest is 1.
    pub fn precedence(self) -> u8 {
        const LEVELS: [u8; 18] = [9, 9, 10, 10, 10, 8, 8, 5, 3, 4, 6, 6, 7, 7, 7, 7, 2, 1];
        LEVELS[self as usize]
    }

    pub fn spelling(self) -> &'static str {
        const SPELLINGS: [&str; 18] = [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=",
            "&&", "||",
        ];
        SPELLINGS[self as usize]
    }
}
