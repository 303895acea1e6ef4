//! Prints the statements of a random program as HLSL.

use super::Printer;
use crate::random_programs::tree::{Expr, Loop, LoopSyntax, Op, Statement, SwitchCase};
use crate::random_programs::types::{Shape, Type};

impl Printer<'_> {
    /// Prints statements in braces.
    pub(super) fn block(&mut self, block: &[Statement]) -> String {
        format!("{{\n{}}}", self.indented_statements(block))
    }

    fn indented_statements(&mut self, block: &[Statement]) -> String {
        let mut text = String::new();
        for statement in block {
            for line in self.statement(statement).lines() {
                text += &format!("  {line}\n");
            }
        }
        text
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Declare(id, None) => format!("{};", self.declare_local(*id)),
            Statement::Declare(id, Some(value)) => {
                let declaration = self.declare_local(*id);
                format!("{declaration} = {};", self.converted_expr(value))
            }
            Statement::Evaluate(expr) => self.expression_statement(expr),
            Statement::Observe(place) => observation(&self.expr(place), &place.ty),
            Statement::If {
                attribute,
                condition,
                then,
                otherwise,
            } => {
                let condition = self.converted_expr(condition);
                let mut text = format!("{attribute}if ({condition}) {}", self.block(then));
                if !otherwise.is_empty() {
                    text += &format!(" else {}", self.block(otherwise));
                }
                text
            }
            Statement::Loop(statement) => self.loop_statement(statement),
            Statement::Switch { selector, cases } => self.switch_statement(selector, cases),
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", self.converted_expr(value)),
        }
    }

    /// Prints an expression as a statement. An assignment loses its outer parentheses.
    fn expression_statement(&mut self, expr: &Expr) -> String {
        let text = self.expr(expr);
        let is_assignment = matches!(expr.op, Op::Assign | Op::CompoundAssign(_));
        if is_assignment && text.starts_with('(') {
            return format!("{};", &text[1..text.len() - 1]);
        }
        text + ";"
    }

    fn loop_statement(&mut self, statement: &Loop) -> String {
        let attribute = statement.attribute;
        let declaration = self.declare_local(statement.counter);
        let counter = format!("v{}", statement.counter);
        let bound = self.expr(&statement.bound);
        let body = self.indented_statements(&statement.body);

        // The counter is stepped in the loop's header or condition, so `continue` steps it too.
        match statement.syntax {
            LoopSyntax::For => format!(
                "{attribute}for ({declaration} = 0; {counter} < {bound}; {counter}++) {{\n{body}}}"
            ),
            // The counter starts at `~0u`, so the first `++` wraps it to 0.
            LoopSyntax::While => format!(
                "{declaration} = ~0u;\n\
                 {attribute}while (++{counter} < {bound}) {{\n{body}}}"
            ),
            LoopSyntax::DoWhile => format!(
                "{declaration} = 0;\n\
                 {attribute}do {{\n{body}}} while (++{counter} < {bound});"
            ),
            LoopSyntax::Endless => {
                let header = format!("{attribute}for ({declaration} = 0;; {counter} += 1)");
                format!("{header} {{\n  if ({counter} >= {bound}) break;\n{body}}}")
            }
        }
    }

    fn switch_statement(&mut self, selector: &Expr, cases: &[SwitchCase]) -> String {
        let mut text = format!("switch ({}) {{\n", self.expr(selector));
        for (index, case) in cases.iter().enumerate() {
            match case.label {
                Some(value) => text += &format!("case {value}: "),
                None => text += "default: ",
            }
            // An empty case is only a label, but the last label needs a statement after it.
            if !case.body.is_empty() || index + 1 == cases.len() {
                text += &self.block(&case.body);
                text += "\n";
            }
        }
        text + "}"
    }
}

/// Prints a `SEE` macro for each scalar in `place`, which mixes that scalar into the hash.
fn observation(place: &str, ty: &Type) -> String {
    if let Type::Numeric(scalar, Shape::Scalar) = ty {
        return if scalar.is_64_bit_integer() {
            format!("SEE_WIDE({place});")
        } else if scalar.is_float() {
            format!("SEE_FLOAT({place});")
        } else {
            format!("SEE({place});")
        };
    }

    let mut statements = Vec::new();
    for (index, part_type) in ty.parts().iter().enumerate() {
        let part = match ty {
            Type::Struct(_) => format!("{place}.m{index}"),
            _ => format!("{place}[{index}]"),
        };
        statements.push(observation(&part, part_type));
    }
    statements.join(" ")
}
