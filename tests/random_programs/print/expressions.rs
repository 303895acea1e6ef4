//! Prints the expressions of a random program as HLSL.
//!
//! Every operator is printed in parentheses, so precedence never matters. Literals and casts spell
//! out their types, except where HLSL's implicit conversions give the same meaning.

use super::Printer;
use crate::random_programs::scalar::Scalar;
use crate::random_programs::tree::{
    BinaryOp, ConstructSyntax, Expr, FunctionId, FunctionSyntax, Op, Storage, UnaryOp, VariableId,
};
use crate::random_programs::types::{Shape, Type};

impl Printer<'_> {
    /// Prints an expression so that it binds as tightly as a name.
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        let ty = expr.ty.name();
        let operands = &expr.operands[..];
        match expr.op {
            Op::Literal(number) => format!("{ty}({})", expr.ty.scalar().format(number)),
            Op::Variable(id) => self.variable(id),
            Op::Member(index) => format!("{}.m{index}", self.expr(&operands[0])),
            Op::Index => {
                let whole = self.expr(&operands[0]);
                format!("{whole}[{}]", self.converted_expr(&operands[1]))
            }
            Op::Swizzle(lanes) => {
                let selector = swizzle_selector(&operands[0].ty, &lanes[..expr.ty.leaf_count()]);
                format!("{}.{selector}", self.expr(&operands[0]))
            }
            Op::Unary(operator @ (UnaryOp::Negate | UnaryOp::Complement | UnaryOp::Not)) => {
                format!("({}{})", operator.spelling(), self.expr(&operands[0]))
            }
            Op::Unary(intrinsic) => {
                format!("{}({})", intrinsic.spelling(), self.expr(&operands[0]))
            }
            Op::Binary(intrinsic @ (BinaryOp::Min | BinaryOp::Max)) => {
                let [left, right] = self.arithmetic_operands(operands);
                format!("{}({left}, {right})", intrinsic.spelling())
            }
            Op::Binary(operator) => {
                let [left, right] = self.arithmetic_operands(operands);
                format!("({left} {} {right})", operator.spelling())
            }
            Op::LogicalAnd => format!("({})", self.joined(operands, " && ")),
            Op::LogicalOr => format!("({})", self.joined(operands, " || ")),
            Op::Conditional => {
                let condition = self.expr(&operands[0]);
                format!("({condition} ? {})", self.joined(&operands[1..], " : "))
            }
            Op::Comma => format!("({})", self.joined(operands, ", ")),
            Op::Select => format!("select({})", self.joined(operands, ", ")),
            Op::Dot => format!("dot({})", self.joined(operands, ", ")),
            Op::Mul => format!("mul({})", self.joined(operands, ", ")),
            Op::Assign => self.assignment(&operands[0], &operands[1]),
            Op::CompoundAssign(operator) => {
                let [place, value] = self.arithmetic_operands(operands);
                format!("({place} {}= {value})", operator.spelling())
            }
            Op::Increment {
                operator,
                is_prefix,
            } => {
                let place = self.expr(&operands[0]);
                let token = operator.spelling().repeat(2);
                if is_prefix {
                    format!("({token}{place})")
                } else {
                    format!("({place}{token})")
                }
            }
            Op::Cast { .. } => format!("(({ty}){})", self.expr(&operands[0])),
            Op::Construct(ConstructSyntax::Constructor) => {
                format!("{ty}({})", self.joined(operands, ", "))
            }
            Op::Construct(ConstructSyntax::InitializerList) => {
                format!("{{ {} }}", self.joined(operands, ", "))
            }
            Op::Call(id) => self.call(id, operands),
            Op::Enumerator {
                choices: [first, second],
                through_bit_field,
            } => {
                self.uses_enum = true;
                let condition = self.expr(&operands[0]);
                let mut choice = format!("({condition} ? e{first} : e{second})");
                if through_bit_field {
                    choice.insert_str(0, "through_field");
                }
                format!("(({ty}){choice})")
            }
        }
    }

    /// Prints an expression in a position where HLSL converts it to its type, such as an
    /// initializer. There an implicit cast is left out, and a number needs no type.
    pub(super) fn converted_expr(&mut self, expr: &Expr) -> String {
        match expr.op {
            Op::Cast { is_implicit: true } => self.expr(&expr.operands[0]),
            Op::Literal(number) if expr.ty.scalar() != Scalar::Bool => {
                expr.ty.scalar().format(number)
            }
            _ => self.expr(expr),
        }
    }

    /// Prints the two operands of a binary operator. A bare literal takes the type of the other
    /// operand, so a literal on the right is left bare if that type is its own.
    fn arithmetic_operands(&mut self, operands: &[Expr]) -> [String; 2] {
        let [left, right] = operands else {
            unreachable!("a binary operator has two operands");
        };
        if right.is_literal() && left.ty.scalar() == right.ty.scalar() {
            [self.expr(left), self.converted_expr(right)]
        } else {
            [self.expr(left), self.expr(right)]
        }
    }

    fn joined(&mut self, operands: &[Expr], separator: &str) -> String {
        let texts: Vec<String> = operands.iter().map(|operand| self.expr(operand)).collect();
        texts.join(separator)
    }

    /// Prints a use of a variable. For a buffer, that is the thread group's own element.
    fn variable(&mut self, id: VariableId) -> String {
        self.pending_variables.insert(id);
        let variable = &self.program.variables[id];
        match variable.storage {
            Storage::Structured { .. } => format!("{}[group]", self.buffer_name(id)),
            Storage::ByteAddress { .. } => {
                let ty = variable.ty.name();
                format!("{}.Load<{ty}>(group * sizeof({ty}))", self.buffer_name(id))
            }
            _ => self.variable_name(id),
        }
    }

    /// Returns the name of the buffer that holds a variable. It has the program's seed, because
    /// DXC's linker ignores namespaces in the names of resources.
    pub(super) fn buffer_name(&self, id: VariableId) -> String {
        format!("b{}_{id}", self.program.seed)
    }

    pub(super) fn variable_name(&self, id: VariableId) -> String {
        if self.program.variables[id].storage == Storage::StaticMember {
            return format!("Owner{id}::v{id}");
        }
        for function in &self.program.functions {
            if function.syntax == FunctionSyntax::Method(id) {
                return "this".into();
            }
        }
        format!("v{id}")
    }

    /// Prints `place = value`, which is a call of `Store` for a byte-address buffer.
    fn assignment(&mut self, place: &Expr, value: &Expr) -> String {
        if let Op::Variable(id) = place.op
            && let Storage::ByteAddress { .. } = self.program.variables[id].storage
        {
            self.pending_variables.insert(id);
            let ty = place.ty.name();
            let value = self.expr(value);
            let buffer = self.buffer_name(id);
            return format!("{buffer}.Store<{ty}>(group * sizeof({ty}), {value})");
        }
        format!("({} = {})", self.expr(place), self.converted_expr(value))
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> String {
        self.pending_functions.insert(id);
        let function = &self.program.functions[id];
        let mut callee = match function.syntax {
            FunctionSyntax::Specialized => format!("C{id}<1, int>::f{id}"),
            _ => format!("f{id}"),
        };

        let mut printed_arguments = Vec::new();
        for (&(_, parameter), argument) in function.parameters.iter().zip(arguments) {
            if function.syntax == FunctionSyntax::Method(parameter) {
                callee = format!("{}.{callee}", self.expr(argument));
                continue;
            }
            // A template's type is left to deduction only if an explicit cast makes it certain.
            let is_explicit_cast = argument.op == Op::Cast { is_implicit: false };
            if function.syntax == FunctionSyntax::Template(parameter) && !is_explicit_cast {
                callee = format!("{callee}<{}>", argument.ty.name());
            }
            printed_arguments.push(self.converted_expr(argument));
        }
        format!("{callee}({})", printed_arguments.join(", "))
    }
}

/// Prints the part of a swizzle after the dot, such as `zx` or `_m01_m10`.
fn swizzle_selector(whole: &Type, lanes: &[usize]) -> String {
    let Shape::Matrix(_, columns) = whole.shape() else {
        return lanes.iter().map(|&lane| b"xyzw"[lane] as char).collect();
    };

    // HLSL has two notations for a matrix. The first lane decides, so that both get tested.
    let is_zero_based = lanes[0].is_multiple_of(2);
    let mut selector = String::new();
    for lane in lanes {
        let row = lane / columns;
        let column = lane % columns;
        if is_zero_based {
            selector += &format!("_m{row}{column}");
        } else {
            selector += &format!("_{}{}", row + 1, column + 1);
        }
    }
    selector
}
