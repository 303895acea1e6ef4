//! A random program as a typed syntax tree, which the generator makes, the interpreter runs and
//! the printer writes as HLSL.
//!
//! A *place* is an expression that names a variable, or a part of one through members, indices and
//! swizzles. A *leaf* is one scalar of a value.

use super::scalar::{Number, Scalar};
use super::types::{Shape, Type, Value};

/// Each program runs once in each of this many thread groups, on different inputs.
pub const GROUP_COUNT: usize = 4;

/// An index into [`Program::variables`].
pub type VariableId = usize;

/// An index into [`Program::functions`].
pub type FunctionId = usize;

#[derive(Clone, Default)]
pub struct Program {
    pub seed: u64,
    /// The struct types, each after the structs that it contains.
    pub structs: Vec<Type>,
    /// The values of the program's one enum, which has no base type. The second value is the first
    /// plus one.
    pub enumerators: [Number; 3],
    /// All globals, locals and parameters.
    pub variables: Vec<Variable>,
    /// The functions, each of which calls only earlier ones.
    pub functions: Vec<Function>,
    /// The statements that the entry point runs.
    pub body: Block,
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// The value with which the variable starts. The list is empty for an uninitialized variable,
    /// has a value for each thread group for the element of a buffer, and otherwise has one value.
    pub initial_values: Vec<Value>,
    /// An expression of earlier globals that initializes a static, in place of `initial_values`.
    pub initializer: Option<Expr>,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// A local variable or a parameter.
    Local,
    Static,
    /// A static member of a struct, which is declared before all globals and defined among them.
    StaticMember,
    StaticConst,
    GroupShared,
    ConstantBuffer,
    /// The thread group's own element of a structured buffer.
    Structured {
        writable: bool,
    },
    /// The thread group's own element of a byte-address buffer.
    ByteAddress {
        writable: bool,
    },
}

#[derive(Clone)]
pub struct Function {
    pub syntax: FunctionSyntax,
    pub parameters: Vec<(Direction, VariableId)>,
    pub body: Block,
    /// The value that is returned after the body. It is `None` for a `void` function.
    pub result: Option<Expr>,
    pub purity: Purity,
}

/// The ways to declare a function in HLSL, which all have the same meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FunctionSyntax {
    Plain,
    /// A method. This `inout` parameter, which is a struct, becomes `this`.
    Method(VariableId),
    /// A template whose type parameter is the type of this parameter.
    Template(VariableId),
    /// A static member of a partial specialization. It is defined outside the struct, and so is
    /// the member of the primary template.
    Specialized,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// Whether a function may have side effects.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purity {
    /// The function writes only its own variables, so it may be called where the order of
    /// evaluation is unspecified.
    Pure,
    #[default]
    Impure,
}

pub type Block = Vec<Statement>;

#[derive(Clone)]
pub enum Statement {
    /// Declares a local variable, with or without an initializer.
    Declare(VariableId, Option<Expr>),
    Evaluate(Expr),
    /// Mixes each leaf of a place into the hash that the program leaves as its result.
    Observe(Expr),
    If {
        /// An attribute and a space, such as `"[branch] "`, or nothing.
        attribute: &'static str,
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Loop(Loop),
    Switch {
        selector: Expr,
        cases: Vec<SwitchCase>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
}

/// A loop whose counter is 0 in the first iteration, and which runs while the counter is below the
/// bound.
#[derive(Clone)]
pub struct Loop {
    /// An attribute and a space, such as `"[unroll] "`, or nothing.
    pub attribute: &'static str,
    pub syntax: LoopSyntax,
    pub counter: VariableId,
    /// The bound, which is evaluated again for each iteration.
    pub bound: Expr,
    pub body: Block,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopSyntax {
    For,
    While,
    /// The loop runs one iteration before it looks at its bound.
    DoWhile,
    /// `for (;;)`, with a conditional `break` at the top.
    Endless,
}

/// A case of a switch. It falls through unless its body jumps.
#[derive(Clone)]
pub struct SwitchCase {
    /// The case's value, or `None` for `default`.
    pub label: Option<Number>,
    pub body: Block,
}

#[derive(Clone)]
pub struct Expr {
    pub ty: Type,
    pub op: Op,
    /// The subexpressions, from left to right as HLSL writes them.
    pub operands: Vec<Expr>,
}

/// What an expression does with its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Literal(Number),
    Variable(VariableId),
    /// Selects the struct member that has this index.
    Member(usize),
    /// `a[b]`
    Index,
    /// Selects these leaves of a vector or a matrix. Only as many are used as the result has.
    Swizzle([usize; 4]),
    Unary(UnaryOp),
    /// The operands are converted to their common type, and a scalar is paired with every lane.
    Binary(BinaryOp),
    /// `a && b`
    LogicalAnd,
    /// `a || b`
    LogicalOr,
    /// `a ? b : c`
    Conditional,
    /// `(a, b)`
    Comma,
    /// `select(a, b, c)`
    Select,
    /// `dot(a, b)`
    Dot,
    /// `mul(a, b)`
    Mul,
    /// `a = b`
    Assign,
    /// `a += b` and the like.
    CompoundAssign(BinaryOp),
    /// `++` for [`BinaryOp::Add`], and `--` for [`BinaryOp::Subtract`].
    Increment {
        operator: BinaryOp,
        is_prefix: bool,
    },
    /// An implicit cast is not printed where HLSL converts by itself.
    Cast {
        is_implicit: bool,
    },
    /// Makes a value of the leaves of all the operands.
    Construct(ConstructSyntax),
    Call(FunctionId),
    /// Gives the first of two enumerators if the operand is true, and otherwise the second.
    Enumerator {
        /// Two indices into [`Program::enumerators`].
        choices: [usize; 2],
        /// Whether the value is stored in a bit-field and read back.
        through_bit_field: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstructSyntax {
    /// `int3(a, b)`
    Constructor,
    /// `{ a, b }`
    InitializerList,
}

/// A prefix operator, or an intrinsic with one argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnaryOp {
    Negate,
    Complement,
    Not,
    Abs,
    Floor,
    Any,
    All,
    Transpose,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Negate => "-",
            UnaryOp::Complement => "~",
            UnaryOp::Not => "!",
            UnaryOp::Abs => "abs",
            UnaryOp::Floor => "floor",
            UnaryOp::Any => "any",
            UnaryOp::All => "all",
            UnaryOp::Transpose => "transpose",
        }
    }
}

/// An infix operator, or an intrinsic with two arguments that works lane by lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Min,
    Max,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::Less => "<",
            BinaryOp::LessOrEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterOrEqual => ">=",
            BinaryOp::Min => "min",
            BinaryOp::Max => "max",
        }
    }
}

impl Expr {
    pub fn new(ty: &Type, op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr {
            ty: ty.clone(),
            op,
            operands: operands.into(),
        }
    }

    pub fn literal(scalar: Scalar, number: Number) -> Expr {
        let ty = Type::Numeric(scalar, Shape::Scalar);
        Expr::new(&ty, Op::Literal(number), [])
    }

    /// Makes `(to)self`, unless the expression has that type already.
    pub fn cast(self, to: &Type) -> Expr {
        if self.ty == *to {
            return self;
        }
        Expr::new(to, Op::Cast { is_implicit: false }, [self])
    }

    /// Makes `self OPERATOR number`. The expression must be of an integer type.
    pub fn with_literal(self, operator: BinaryOp, number: usize) -> Expr {
        let ty = self.ty.clone();
        let literal = Expr::literal(ty.scalar(), number as Number);
        Expr::new(&ty, Op::Binary(operator), [self, literal])
    }

    /// Makes `self = value`.
    pub fn assign(self, value: Expr) -> Expr {
        let ty = self.ty.clone();
        Expr::new(&ty, Op::Assign, [self, value])
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Literal(_))
    }

    pub fn is_bit_field(&self) -> bool {
        if let Op::Member(_) = self.op
            && let Type::Struct(record) = &self.operands[0].ty
        {
            return record.is_made_of_bit_fields();
        }
        false
    }

    /// Returns the variable of which this place is a part, or `None` if this is not a place.
    pub fn root_variable(&self) -> Option<VariableId> {
        match self.op {
            Op::Variable(id) => Some(id),
            Op::Member(_) | Op::Index | Op::Swizzle(_) => self.operands[0].root_variable(),
            _ => None,
        }
    }
}
