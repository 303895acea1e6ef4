//! Checks that the target of an assignment or an `out` argument can be written, and explains why if
//! it cannot.
//!
//! Each node of the typed tree already says whether it is assignable. The reason is worked out only
//! for an error, by going from the target to the variable that it is a part of.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Symbol};
use crate::sema::context::CheckResult;
use crate::sema::model::{Entity, LookupFilter};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Refuses a target that cannot be assigned to, and otherwise records the write. `written` is
    /// the target's syntax, from which the error takes the variable's name.
    pub fn require_assignable(
        &mut self,
        target: &'a Expr<'a>,
        written: Option<&ast::Expr<'a>>,
    ) -> CheckResult<()> {
        if !target.assignable {
            let error = self.not_assignable_error(target, written);
            return self.cx.fail(error);
        }
        self.note_write(target);
        self.cx.log_write(target);
        Ok(())
    }

    /// Records that `target` may be changed, if it is a local variable or a part of one.
    pub fn note_write(&mut self, target: &'a Expr<'a>) {
        if target.assignable
            && let Some(root) = target.outwards().last()
            && let ExprKind::Local(id) = root.kind
        {
            self.cx.model.program.locals[id].is_written = true;
        }
    }

    #[cold]
    fn not_assignable_error(
        &mut self,
        target: &'a Expr<'a>,
        written: Option<&ast::Expr<'a>>,
    ) -> Diagnostic {
        let mut subject = String::from("this");
        let mut declaration = None;
        if let Some(name) = written.and_then(root_name)
            && let Some(declared) = self.cx.lookup_unqualified(name, LookupFilter::Anything)
        {
            subject = format!("`{}`", &self.cx.symbols[name]);
            declaration = Some(declared);
        }

        let is_variable =
            declaration.is_some_and(|declared| !matches!(declared.entity, Entity::Functions(_)));
        let reason = match target.outwards().find_map(|part| self.why_read_only(part)) {
            Some(reason) => reason,
            None if is_variable => "it is `const`".into(),
            None => "it is a value, not a variable".into(),
        };

        let message = format!("cannot assign to {subject}");
        let error = Diagnostic::error(Code::NotAssignable, target.span, message).label(reason);
        match declaration {
            Some(declared) => error.related(declared.span, "declared here"),
            None => error,
        }
    }

    /// Returns the reason why a target is read-only, if it lies in `part`, which is the target or
    /// something that contains it.
    fn why_read_only(&self, part: &Expr) -> Option<String> {
        let reason = match part.kind {
            ExprKind::Swizzle(whole, _) if whole.assignable => "the swizzle names an element twice",
            ExprKind::Contents(_) => {
                "it is in a constant buffer, which only the application writes"
            }
            ExprKind::Index(whole, _)
                if let Some((records, _)) = self.types().as_node_object(whole.ty) =>
            {
                if records.has_writable_records() {
                    return None;
                }
                let name = records.name();
                return Some(format!(
                    "a `{name}` is read-only; `RW{name}` can be written"
                ));
            }
            ExprKind::Index(whole, _) if self.types().as_object(whole.ty).is_some() => {
                "the points of a patch are read-only"
            }
            ExprKind::Index(whole, _) | ExprKind::Texel { image: whole, .. } => {
                let name = self.types().as_resource(whole.ty)?.name();
                let reason = format!("a `{name}` is read-only; `RW{name}` can be written");
                return Some(reason);
            }
            ExprKind::This => "the method is `const`",
            _ => return None,
        };
        Some(reason.into())
    }
}

/// Returns the name that a chain of members and subscripts starts with: `a` for `a[i].x`.
fn root_name(mut written: &ast::Expr) -> Option<Symbol> {
    loop {
        match written.kind {
            ast::ExprKind::Name(name) => return Some(name),
            ast::ExprKind::Paren(whole)
            | ast::ExprKind::Index(whole, _)
            | ast::ExprKind::Member(whole, _) => written = whole,
            _ => return None,
        }
    }
}
