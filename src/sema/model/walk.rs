//! Visits every statement and expression of the typed tree.

use super::tree::{Definition, Expr, ExprKind, Program, Stmt, Storage};

/// A statement or an expression that a walk has reached.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Stmt<'a>),
    Expression(&'a Expr<'a>),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl<'a> Program<'a> {
    /// Visits the initializers of statics and then the bodies of functions, each node before its
    /// children.
    pub fn walk(&self, visit: Visit<'_, 'a>) {
        for (_, global) in self.globals.iter() {
            if let Storage::Static { init, .. } = global.storage {
                expressions(init, visit);
            }
        }
        for definition in self
            .functions
            .iter()
            .filter_map(|(_, function)| function.definition)
        {
            definition.walk(visit);
        }
    }
}

impl<'a> Definition<'a> {
    /// Visits each node of the body before its children.
    pub fn walk(self, visit: Visit<'_, 'a>) {
        statements(self.statements, visit);
    }
}

impl<'a> Expr<'a> {
    /// Visits itself and then each of its operands.
    pub fn walk(&'a self, visit: Visit<'_, 'a>) {
        expression(self, visit);
    }

    /// Whether it holds an assignment or a call.
    pub fn may_have_effects(&'a self) -> bool {
        let mut found = false;
        expression(self, &mut |node| {
            found |= matches!(
                node,
                Node::Expression(Expr {
                    kind: ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Call(_),
                    ..
                })
            );
        });
        found
    }
}

fn statements<'a>(list: &'a [Stmt<'a>], visit: Visit<'_, 'a>) {
    for statement in list {
        visit(Node::Statement(statement));
        match *statement {
            Stmt::Expr(expr) | Stmt::InitializeOnce(_, expr) => expression(expr, visit),
            Stmt::Declare(_, value) | Stmt::Return(value) => expressions(value, visit),
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                expression(test, visit);
                statements(then, visit);
                statements(otherwise, visit);
            }
            Stmt::Loop(repetition) => {
                statements(repetition.prelude, visit);
                expressions(repetition.test, visit);
                statements(repetition.body, visit);
                expressions(repetition.step, visit);
            }
            Stmt::Switch {
                selector, cases, ..
            } => {
                expression(selector, visit);
                cases.iter().for_each(|case| statements(case.body, visit));
            }
            Stmt::Break | Stmt::Continue | Stmt::Discard(_) => {}
        }
    }
}

fn expressions<'a>(list: impl IntoIterator<Item = &'a Expr<'a>>, visit: Visit<'_, 'a>) {
    list.into_iter().for_each(|expr| expression(expr, visit));
}

fn expression<'a>(expr: &'a Expr<'a>, visit: Visit<'_, 'a>) {
    visit(Node::Expression(expr));
    match expr.kind {
        ExprKind::Constant(_)
        | ExprKind::Text(_)
        | ExprKind::Local(_)
        | ExprKind::Global(_)
        | ExprKind::This => {}
        ExprKind::Field(only, _)
        | ExprKind::BitField { unit: only, .. }
        | ExprKind::Contents(only)
        | ExprKind::Swizzle(only, _)
        | ExprKind::HeapEntry { index: only, .. }
        | ExprKind::Cast(only) => expression(only, visit),
        ExprKind::Index(first, second)
        | ExprKind::Assign(first, second)
        | ExprKind::Update {
            target: first,
            operand: second,
            ..
        }
        | ExprKind::Sequence(first, second) => expressions([first, second], visit),
        ExprKind::Texel { image, at, plane } => {
            expressions([image, at].into_iter().chain(plane), visit)
        }
        ExprKind::Choose {
            test,
            then,
            otherwise,
        } => expressions([test, then, otherwise], visit),
        ExprKind::Construct(items) | ExprKind::Assemble(items) | ExprKind::Apply(_, items) => {
            expressions(items.iter().copied(), visit);
        }
        ExprKind::Call(call) => expressions(
            call.object
                .into_iter()
                .chain(call.args.iter().map(|arg| arg.expr)),
            visit,
        ),
    }
}
