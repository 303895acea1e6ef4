//! The typed tree as indented text, with each expression's type: `--emit ast`.

use super::tree::{Callee, Expr, ExprKind, Function, Leaf, LocalId, Param, Program, Stmt, Storage};
use crate::base::Symbols;
use crate::types::{Scalar, Ty, TyKind};

struct Printer<'p, 'a> {
    program: &'p Program<'a>,
    symbols: &'p Symbols,
    text: String,
    depth: usize,
}

/// Returns the globals and the defined functions of a program as indented text.
pub fn print(program: &Program, symbols: &Symbols) -> String {
    let mut printer = Printer {
        program,
        symbols,
        text: String::new(),
        depth: 0,
    };
    for (_, global) in program.globals.iter() {
        let (storage, init) = match &global.storage {
            Storage::Static { init, .. } => ("static".into(), *init),
            Storage::Constant(leaves) => (
                format!(
                    "constant {{{}}}",
                    leaves
                        .iter()
                        .map(|&leaf| number(leaf))
                        .collect::<Vec<_>>()
                        .join(", ")
                ),
                None,
            ),
            Storage::GroupShared => ("groupshared".into(), None),
            Storage::Inline(class) => (format!("storage class {class}"), None),
            Storage::Resource(_) => ("resource".into(), None),
            Storage::Specialization { id, .. } => (format!("specialization constant {id}"), None),
        };
        printer.node(
            format!(
                "global {}: {}, {storage}",
                &symbols[global.name],
                program.types.name(global.ty)
            ),
            init,
        );
    }
    program
        .functions
        .iter()
        .for_each(|(_, function)| printer.function(function));
    printer.text
}

fn number((scalar, bits): Leaf) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::U64 => bits.to_string(),
        Scalar::F64 | Scalar::LiteralFloat => format!("{:?}", scalar.decode_float(bits)),
        _ if scalar.is_float() => format!("{:?}", scalar.decode_float(bits) as f32),
        _ => scalar.decode_int(bits).to_string(),
    }
}

impl<'a> Printer<'_, 'a> {
    fn nested(&mut self, heading: impl AsRef<str>, contents: impl FnOnce(&mut Self)) {
        self.text += &format!(
            "{:indent$}{}\n",
            "",
            heading.as_ref(),
            indent = 2 * self.depth
        );
        self.depth += 1;
        contents(self);
        self.depth -= 1;
    }

    fn node(&mut self, heading: impl AsRef<str>, children: impl IntoIterator<Item = &'a Expr<'a>>) {
        self.nested(heading, |this| {
            children
                .into_iter()
                .for_each(|child| this.expression(child))
        });
    }

    fn block(&mut self, heading: impl AsRef<str>, statements: &[Stmt<'a>]) {
        self.nested(heading, |this| {
            statements
                .iter()
                .for_each(|statement| this.statement(statement))
        });
    }

    fn function(&mut self, function: &Function<'a>) {
        let Some(definition) = function.definition else {
            return;
        };
        let types = &self.program.types;
        let param = |param: &Param| {
            let (direction, name) = (
                ["", "out ", "inout "][param.direction as usize],
                param.name.map_or("_", |name| &self.symbols[name]),
            );
            format!("{direction}{name}: {}", types.name(param.ty))
        };
        let params: Vec<String> = function
            .this
            .map(|this| format!("this: {}", types.name(this)))
            .into_iter()
            .chain(function.params.iter().map(param))
            .collect();
        self.block(
            format!(
                "function {}({}): {}",
                &self.symbols[function.name.name],
                params.join(", "),
                types.name(function.result)
            ),
            definition.statements,
        );
    }

    fn local_name(&self, id: LocalId) -> &str {
        self.program.locals[id]
            .name
            .map_or("_", |name| &self.symbols[name])
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        match *statement {
            Stmt::Expr(expr) => self.expression(expr),
            Stmt::Declare(id, init) => self.node(
                format!(
                    "declare {}: {}",
                    self.local_name(id),
                    self.program.types.name(self.program.locals[id].ty)
                ),
                init,
            ),
            Stmt::InitializeOnce(id, init) => self.node(
                format!(
                    "initialize {} once",
                    &self.symbols[self.program.globals[id].name]
                ),
                [init],
            ),
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                self.node("if", [test]);
                self.block("then", then);
                if !otherwise.is_empty() {
                    self.block("else", otherwise);
                }
            }
            Stmt::Loop(repetition) => {
                self.nested(if repetition.tests_first { "loop" } else { "do" }, |this| {
                    repetition
                        .prelude
                        .iter()
                        .for_each(|statement| this.statement(statement));
                    this.node("while", repetition.test);
                    this.block("body", repetition.body);
                    this.node("step", repetition.step);
                })
            }
            Stmt::Switch {
                selector, cases, ..
            } => {
                self.node("switch", [selector]);
                for case in cases {
                    let label = |label: &Option<u64>| {
                        label.map_or("default".into(), |bits| {
                            number((selector.ty.element(), bits))
                        })
                    };
                    self.block(
                        format!(
                            "case {}",
                            case.labels.iter().map(label).collect::<Vec<_>>().join(", ")
                        ),
                        case.body,
                    );
                }
            }
            Stmt::Return(value) => self.node("return", value),
            Stmt::Break => self.node("break", None),
            Stmt::Continue => self.node("continue", None),
            Stmt::Discard(_) => self.node("discard", None),
        }
    }

    fn constant(&self, bits: u64, ty: Ty) -> String {
        match self.program.types.kind(ty) {
            TyKind::Enum(id) => number((self.program.types[id].underlying, bits)),
            _ => number((ty.element(), bits)),
        }
    }

    fn expression(&mut self, expr: &Expr<'a>) {
        let types = &self.program.types;
        let (what, children): (String, Vec<&'a Expr<'a>>) = match expr.kind {
            ExprKind::Constant(bits) => (self.constant(bits, expr.ty), vec![]),
            ExprKind::Text(text) => (format!("{text:?}"), vec![]),
            ExprKind::Local(id) => (self.local_name(id).into(), vec![]),
            ExprKind::Global(id) => (self.symbols[self.program.globals[id].name].into(), vec![]),
            ExprKind::This => ("this".into(), vec![]),
            ExprKind::Field(whole, field) => {
                let record = types.as_struct(whole.ty).expect("a field is in a struct");
                (
                    format!("member {}", types[record].fields[field as usize].name),
                    vec![whole],
                )
            }
            ExprKind::BitField {
                unit,
                offset,
                width,
            } => (format!("bits {offset}..{}", offset + width), vec![unit]),
            ExprKind::Index(whole, index) => ("index".into(), vec![whole, index]),
            ExprKind::Contents(buffer) => ("contents".into(), vec![buffer]),
            ExprKind::Texel { image, at, plane } => (
                "texel".into(),
                [image, at].into_iter().chain(plane).collect(),
            ),
            ExprKind::Swizzle(whole, lanes) => (format!("swizzle {lanes:?}"), vec![whole]),
            ExprKind::HeapEntry { index, .. } => ("heap entry".into(), vec![index]),
            ExprKind::Cast(source) => ("cast".into(), vec![source]),
            ExprKind::Construct(items) | ExprKind::Assemble(items) => {
                ("construct".into(), items.into())
            }
            ExprKind::Apply(op, operands) => (operator_name(op).into(), operands.into()),
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ("choose".into(), vec![test, then, otherwise]),
            ExprKind::Assign(target, value) => ("assign".into(), vec![target, value]),
            ExprKind::Update {
                target,
                op,
                operand,
                gives_old,
            } => (
                format!(
                    "{}update by {}",
                    if gives_old { "post-" } else { "" },
                    op.name()
                ),
                vec![target, operand],
            ),
            ExprKind::Sequence(first, second) => ("sequence".into(), vec![first, second]),
            ExprKind::Call(call) => {
                let name = match call.callee {
                    Callee::Function(id) => &self.symbols[self.program.functions[id].name.name],
                    Callee::Intrinsic(row, _) => row.name,
                    Callee::Method(row, _) => row.name,
                    Callee::Routine(row) => row.name,
                };
                (
                    format!("call {name}"),
                    call.object
                        .into_iter()
                        .chain(call.args.iter().map(|arg| arg.expr))
                        .collect(),
                )
            }
        };
        self.node(format!("{what}: {}", types.name(expr.ty)), children);
    }
}

fn operator_name(op: crate::ir::Op) -> &'static str {
    match op {
        crate::ir::Op::Binary(op) => op.name(),
        crate::ir::Op::Compare(op) => op.name(),
        crate::ir::Op::Math(op) => op.name(),
        _ => "select",
    }
}
