//! A random program as a typed tree.

use super::types::{Number, Scalar, Shape, Type};

/// Each program runs once in each of this many thread groups, on other inputs.
pub const GROUPS: usize = 4;

pub type VariableId = usize;
pub type FunctionId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Local,
    Static,
    /// A static member of a struct, which is declared before all globals and defined among them.
    StaticMember,
    StaticConst,
    GroupShared,
    ConstantBuffer,
    /// The variable is the element of a buffer that belongs to the thread group.
    Structured {
        writable: bool,
    },
    ByteAddress {
        writable: bool,
    },
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// What it starts as: nothing, one value, or one for each group.
    pub initial: Vec<Vec<Number>>,
    /// In place of that, what a static is set to from earlier globals.
    pub initializer: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// The ways to spell a function, which all mean the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    Plain,
    /// A method of the struct that this `inout` parameter has, which becomes `this`.
    Method(VariableId),
    /// A template in the type of this parameter.
    Template(VariableId),
    /// A static member of a partial specialization. It is defined outside, as is the primary template's.
    Specialized,
}

#[derive(Clone)]
pub struct Function {
    pub spelling: Spelling,
    pub parameters: Vec<(Direction, VariableId)>,
    pub body: Block,
    /// What the last statement returns.
    pub result: Option<Expr>,
    /// It writes only its own variables, so it may be called where the order of evaluation is open.
    pub is_pure: bool,
}

#[derive(Clone, Default)]
pub struct Program {
    pub seed: u64,
    pub structs: Vec<Type>,
    /// The values of the one enum, which has no base type.
    pub enumerators: Vec<Number>,
    pub variables: Vec<Variable>,
    /// Each calls only earlier ones.
    pub functions: Vec<Function>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// An infix operator, or `min` or `max`. The operands meet in one type, and a scalar goes with every lane.
    Binary(&'static str),
    /// A prefix operator, or an intrinsic of one argument.
    Unary(&'static str),
    /// `=`, or with an operator a compound assignment.
    Assign(Option<&'static str>),
    Step {
        operator: &'static str,
        is_prefix: bool,
    },
    /// `&&` and `||`, which may skip their second operand.
    ShortCircuit {
        stops_at: bool,
    },
    Conditional,
    Comma,
    Select,
    /// `dot` or `mul`.
    Product(&'static str),
    Cast {
        is_implicit: bool,
    },
    /// A constructor, or an initializer list in braces.
    Construct {
        is_list: bool,
    },
    Member(usize),
    Index,
    /// The leaves that a vector's or a matrix's swizzle picks: as many as its type has.
    Swizzle([usize; 4]),
    Call(FunctionId),
    Variable(VariableId),
    Literal(Number),
    /// The first of two enumerators if its operand holds, and else the second, perhaps by way of a bit-field.
    Enumerator {
        choices: [usize; 2],
        through_field: bool,
    },
}

#[derive(Clone)]
pub struct Expr {
    pub ty: Type,
    pub op: Op,
    pub operands: Vec<Expr>,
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
        Expr::new(
            &Type::Numeric(scalar, Shape::Scalar),
            Op::Literal(number),
            [],
        )
    }

    pub fn cast(self, to: &Type) -> Expr {
        if self.ty == *to {
            self
        } else {
            Expr::new(to, Op::Cast { is_implicit: false }, [self])
        }
    }

    /// `self OPERATOR number`, for an integer.
    pub fn with(self, operator: &'static str, number: usize) -> Expr {
        let (ty, right) = (
            self.ty.clone(),
            Expr::literal(self.ty.scalar(), number as Number),
        );
        Expr::new(&ty, Op::Binary(operator), [self, right])
    }

    pub fn assign(self, value: Expr) -> Expr {
        Expr::new(&self.ty.clone(), Op::Assign(None), [self, value])
    }

    pub fn is_bit_field(&self) -> bool {
        matches!((self.op, &self.operands[..]), (Op::Member(_), [Expr { ty: Type::Struct(record), .. }]) if !record.widths.is_empty())
    }

    /// The variable that a place is a part of.
    pub fn root(&self) -> Option<VariableId> {
        match self.op {
            Op::Variable(id) => Some(id),
            Op::Member(_) | Op::Index | Op::Swizzle(_) => self.operands[0].root(),
            _ => None,
        }
    }
}

pub type Block = Vec<Statement>;

/// In each, the counter is 0 during the first trip.
#[derive(Clone, Copy, PartialEq)]
pub enum LoopForm {
    For,
    While,
    /// It makes one trip before it looks at its bound.
    DoWhile,
    /// `for (;;)`, with a `break` at the top.
    Endless,
}

#[derive(Clone)]
pub enum Statement {
    Declare(VariableId, Option<Expr>),
    Evaluate(Expr),
    /// Mixes each leaf of a place into the program's hash.
    Observe(Expr),
    If {
        hint: &'static str,
        condition: Expr,
        arms: [Block; 2],
    },
    Loop {
        hint: &'static str,
        form: LoopForm,
        counter: VariableId,
        bound: Expr,
        body: Block,
    },
    /// The label `None` is `default`. A case that does not jump falls through.
    Switch {
        selector: Expr,
        cases: Vec<(Option<Number>, Block)>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
}
