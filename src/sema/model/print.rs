//! Prints the typed tree as indented text, for `--emit ast`.
//!
//! Each node is one line, with its children indented below it. An expression's line ends with its
//! type. `float f(int i) { return i; }` is printed as:
//!
//! ```text
//! function f(i: int): float
//!   return
//!     cast: float
//!       i: int
//! ```

use super::tree::{
    Callee, Case, Direction, Expr, ExprKind, Function, Global, GlobalId, LocalId, Loop, Program,
    Stmt, Storage,
};
use crate::base::{Symbol, Symbols};
use crate::ir::Op;
use crate::types::{Scalar, TyKind};

/// Returns the globals and the defined functions of a program as indented text.
pub fn print(program: &Program, symbols: &Symbols) -> String {
    let mut printer = TreePrinter {
        program,
        symbols,
        text: String::new(),
        depth: 0,
    };
    for (_, global) in program.globals.iter() {
        printer.print_global(global);
    }
    for (_, function) in program.functions.iter() {
        printer.print_function(function);
    }
    printer.text
}

struct TreePrinter<'p, 'a> {
    program: &'p Program<'a>,
    symbols: &'p Symbols,
    /// The output so far.
    text: String,
    /// How many levels the next line is indented by.
    depth: usize,
}

impl<'a> TreePrinter<'_, 'a> {
    /// Prints the line `heading`, and runs `print_children` one level deeper.
    fn print_node(&mut self, heading: &str, print_children: impl FnOnce(&mut Self)) {
        for _ in 0..self.depth {
            self.text.push_str("  ");
        }
        self.text.push_str(heading);
        self.text.push('\n');

        self.depth += 1;
        print_children(self);
        self.depth -= 1;
    }

    /// Prints `heading`, with at most one expression below it.
    fn print_clause(&mut self, heading: &str, expr: Option<&Expr<'a>>) {
        self.print_node(heading, |this| {
            if let Some(expr) = expr {
                this.print_expression(expr);
            }
        });
    }

    /// Prints `heading`, with statements below it.
    fn print_block(&mut self, heading: &str, statements: &[Stmt<'a>]) {
        self.print_node(heading, |this| {
            for statement in statements {
                this.print_statement(statement);
            }
        });
    }

    fn print_global(&mut self, global: &Global<'a>) {
        let name = &self.symbols[global.name];
        let type_name = self.program.types.name(global.ty);
        let storage = describe_storage(&global.storage);
        let init = match global.storage {
            Storage::Static { init, .. } => init,
            _ => None,
        };
        self.print_clause(&format!("global {name}: {type_name}, {storage}"), init);
    }

    /// Prints a function, unless it has no body.
    fn print_function(&mut self, function: &Function<'a>) {
        let Some(definition) = function.definition else {
            return;
        };
        let types = &self.program.types;

        let mut params = Vec::new();
        if let Some(owner) = function.this {
            params.push(format!("this: {}", types.name(owner)));
        }
        for param in function.params {
            let direction = match param.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            let name = self.optional_name(param.name);
            params.push(format!("{direction}{name}: {}", types.name(param.ty)));
        }

        let name = &self.symbols[function.name.name];
        let result = types.name(function.result);
        let heading = format!("function {name}({}): {result}", params.join(", "));
        self.print_block(&heading, definition.statements);
    }

    fn print_statement(&mut self, statement: &Stmt<'a>) {
        match *statement {
            Stmt::Expr(expr) => self.print_expression(expr),
            Stmt::Declare(id, init) => {
                let type_name = self.program.types.name(self.program.locals[id].ty);
                let heading = format!("declare {}: {type_name}", self.local_name(id));
                self.print_clause(&heading, init);
            }
            Stmt::InitializeOnce(id, init) => {
                let heading = format!("initialize {} once", self.global_name(id));
                self.print_clause(&heading, Some(init));
            }
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                self.print_clause("if", Some(test));
                self.print_block("then", then);
                if !otherwise.is_empty() {
                    self.print_block("else", otherwise);
                }
            }
            Stmt::Loop(loop_) => self.print_loop(loop_),
            Stmt::Switch {
                selector, cases, ..
            } => {
                self.print_clause("switch", Some(selector));
                for case in cases {
                    self.print_block(&case_heading(case, selector), case.body);
                }
            }
            Stmt::Return(value) => self.print_clause("return", value),
            Stmt::Break => self.print_clause("break", None),
            Stmt::Continue => self.print_clause("continue", None),
            Stmt::Discard(_) => self.print_clause("discard", None),
        }
    }

    fn print_loop(&mut self, loop_: &Loop<'a>) {
        let heading = if loop_.tests_first { "loop" } else { "do" };
        self.print_node(heading, |this| {
            for statement in loop_.prelude {
                this.print_statement(statement);
            }
            this.print_clause("while", loop_.test);
            this.print_block("body", loop_.body);
            this.print_clause("step", loop_.step);
        });
    }

    fn print_expression(&mut self, expr: &Expr<'a>) {
        let type_name = self.program.types.name(expr.ty);
        let heading = format!("{}: {type_name}", self.describe_expression(expr));
        self.print_node(&heading, |this| {
            expr.for_each_operand(|operand| this.print_expression(operand));
        });
    }

    /// Says what an expression is or does, without its operands and its type.
    fn describe_expression(&self, expr: &Expr) -> String {
        let types = &self.program.types;
        match expr.kind {
            ExprKind::Constant(bits) => match types.kind(expr.ty) {
                TyKind::Enum(id) => format_scalar(types[id].underlying, bits),
                _ => format_scalar(expr.ty.element(), bits),
            },
            ExprKind::Text(text) => format!("{text:?}"),
            ExprKind::Local(id) => self.local_name(id).into(),
            ExprKind::Global(id) => self.global_name(id).into(),
            ExprKind::This => "this".into(),
            ExprKind::Field(whole, index) => {
                let record = types.as_struct(whole.ty).expect("a field is in a struct");
                format!("member {}", types[record].fields[index as usize].name)
            }
            ExprKind::BitField { offset, width, .. } => {
                format!("bits {offset}..{}", offset + width)
            }
            ExprKind::Index(..) => "index".into(),
            ExprKind::Contents(_) => "contents".into(),
            ExprKind::Texel { .. } => "texel".into(),
            ExprKind::Swizzle(_, lanes) => format!("swizzle {lanes:?}"),
            ExprKind::HeapEntry { .. } => "heap entry".into(),
            ExprKind::Cast(_) => "cast".into(),
            ExprKind::Construct(_) | ExprKind::Assemble(_) => "construct".into(),
            ExprKind::Apply(op, _) => operator_name(op).into(),
            ExprKind::Choose { .. } => "choose".into(),
            ExprKind::Assign(..) => "assign".into(),
            ExprKind::Update { op, gives_old, .. } => {
                let prefix = if gives_old { "post-" } else { "" };
                format!("{prefix}update by {}", op.name())
            }
            ExprKind::Sequence(..) => "sequence".into(),
            ExprKind::Call(call) => format!("call {}", self.callee_name(call.callee)),
        }
    }

    fn callee_name(&self, callee: Callee) -> &str {
        match callee {
            Callee::Function(id) => &self.symbols[self.program.functions[id].name.name],
            Callee::Intrinsic(row, _) => row.name,
            Callee::Method(row, _) => row.name,
            Callee::Routine(row) => row.name,
            Callee::Refused(row) => row.name,
        }
    }

    fn global_name(&self, id: GlobalId) -> &str {
        &self.symbols[self.program.globals[id].name]
    }

    fn local_name(&self, id: LocalId) -> &str {
        self.optional_name(self.program.locals[id].name)
    }

    /// Returns the text of a name, or `_` for an unnamed parameter.
    fn optional_name(&self, name: Option<Symbol>) -> &str {
        match name {
            Some(name) => &self.symbols[name],
            None => "_",
        }
    }
}

fn describe_storage(storage: &Storage) -> String {
    match storage {
        Storage::Static { .. } => "static".into(),
        Storage::Constant(leaves) => {
            let scalars: Vec<String> = leaves
                .iter()
                .map(|&(scalar, bits)| format_scalar(scalar, bits))
                .collect();
            format!("constant {{{}}}", scalars.join(", "))
        }
        Storage::GroupShared => "groupshared".into(),
        Storage::Inline(class, _) => format!("storage class {class}"),
        Storage::Opaque => "opaque".into(),
        Storage::Resource(_) => "resource".into(),
        Storage::Specialization { id, .. } => format!("specialization constant {id}"),
    }
}

/// Returns the line for the labels of a case, such as `case 1, 2, default`.
fn case_heading(case: &Case, selector: &Expr) -> String {
    let mut labels = Vec::new();
    for label in case.labels {
        labels.push(match *label {
            Some(bits) => format_scalar(selector.ty.element(), bits),
            None => "default".into(),
        });
    }
    format!("case {}", labels.join(", "))
}

/// Returns the value that `bits` encode in the type `scalar`, as text.
pub fn format_scalar(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::U64 => bits.to_string(),
        Scalar::F64 | Scalar::LiteralFloat => format!("{:?}", scalar.decode_float(bits)),
        // Printed as a double, a narrower float would show digits that it does not have.
        _ if scalar.is_float() => format!("{:?}", scalar.decode_float(bits) as f32),
        _ => scalar.decode_int(bits).to_string(),
    }
}

/// Returns the name of the op in an [`ExprKind::Apply`].
fn operator_name(op: Op) -> &'static str {
    match op {
        Op::Binary(op) => op.name(),
        Op::Compare(op) => op.name(),
        Op::Math(op) => op.name(),
        // The only other op that an operator becomes is `Op::Select`.
        _ => "select",
    }
}
