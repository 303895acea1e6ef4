//! Visits every statement and expression of the typed tree, in preorder: each node comes before its
//! children.

use super::tree::{Definition, Expr, ExprKind, Program, Stmt, Storage};

/// A statement or an expression that a walk has reached.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Stmt<'a>),
    Expression(&'a Expr<'a>),
}

/// The callback that a walk gives each node to.
type Visitor<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl<'a> Program<'a> {
    /// Visits the initializers of the static variables, and then the bodies of the functions.
    pub fn walk(&self, visit: Visitor<'_, 'a>) {
        for (_, global) in self.globals.iter() {
            if let Storage::Static { init, .. } = global.storage {
                walk_optional(init, visit);
            }
        }
        for (_, function) in self.functions.iter() {
            if let Some(definition) = function.definition {
                definition.walk(visit);
            }
        }
    }
}

impl<'a> Definition<'a> {
    /// Visits each node of the function's body. It does not follow calls.
    pub fn walk(self, visit: Visitor<'_, 'a>) {
        walk_statements(self.statements, visit);
    }
}

impl<'a> Expr<'a> {
    /// Visits this expression, and then all the expressions inside it.
    pub fn walk(&'a self, visit: Visitor<'_, 'a>) {
        visit(Node::Expression(self));
        self.for_each_operand(|operand| operand.walk(visit));
    }

    /// Whether the expression is or contains an assignment or a call.
    pub fn may_have_effects(&'a self) -> bool {
        let mut found = false;
        self.walk(&mut |node| {
            if let Node::Expression(expr) = node
                && let ExprKind::Assign(..) | ExprKind::Update { .. } | ExprKind::Call(_) =
                    expr.kind
            {
                found = true;
            }
        });
        found
    }

    /// Runs `action` on each direct operand of this expression.
    #[inline]
    pub(in crate::sema) fn for_each_operand(&self, mut action: impl FnMut(&'a Expr<'a>)) {
        match self.kind {
            ExprKind::Constant(_)
            | ExprKind::Text(_)
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This => {}
            ExprKind::Field(operand, _)
            | ExprKind::BitField { unit: operand, .. }
            | ExprKind::Contents(operand)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::HeapEntry { index: operand, .. }
            | ExprKind::Cast(operand) => action(operand),
            ExprKind::Index(first, second)
            | ExprKind::Assign(first, second)
            | ExprKind::Sequence(first, second) => {
                action(first);
                action(second);
            }
            ExprKind::Update {
                target, operand, ..
            } => {
                action(target);
                action(operand);
            }
            ExprKind::Texel { image, at, plane } => {
                action(image);
                action(at);
                if let Some(plane) = plane {
                    action(plane);
                }
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => {
                action(test);
                action(then);
                action(otherwise);
            }
            ExprKind::Construct(operands)
            | ExprKind::Assemble(operands)
            | ExprKind::Apply(_, operands) => {
                for operand in operands {
                    action(operand);
                }
            }
            ExprKind::Call(call) => {
                if let Some(object) = call.object {
                    action(object);
                }
                for arg in call.args {
                    action(arg.expr);
                }
            }
        }
    }
}

fn walk_statements<'a>(statements: &'a [Stmt<'a>], visit: Visitor<'_, 'a>) {
    for statement in statements {
        visit(Node::Statement(statement));
        match *statement {
            Stmt::Expr(expr) | Stmt::InitializeOnce(_, expr) => expr.walk(visit),
            Stmt::Declare(_, value) | Stmt::Return(value) => walk_optional(value, visit),
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                test.walk(visit);
                walk_statements(then, visit);
                walk_statements(otherwise, visit);
            }
            Stmt::Loop(loop_) => {
                walk_statements(loop_.prelude, visit);
                walk_optional(loop_.test, visit);
                walk_statements(loop_.body, visit);
                walk_optional(loop_.step, visit);
            }
            Stmt::Switch {
                selector, cases, ..
            } => {
                selector.walk(visit);
                for case in cases {
                    walk_statements(case.body, visit);
                }
            }
            Stmt::Break | Stmt::Continue | Stmt::Discard(_) => {}
        }
    }
}

fn walk_optional<'a>(expr: Option<&'a Expr<'a>>, visit: Visitor<'_, 'a>) {
    if let Some(expr) = expr {
        expr.walk(visit);
    }
}
