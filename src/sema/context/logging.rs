//! Logs what names refer to, for an editor. In a compile, each call here only tests a flag.

use super::CheckContext;
use crate::base::Span;
use crate::sema::model::{CURSOR_NAME, LoggedName, LookupFilter, NameMeaning, ScopeId};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::Ident;

impl<'a> CheckContext<'a, '_> {
    /// Logs one fact about a name.
    #[inline]
    pub fn log_name(&mut self, name: Ident, meaning: NameMeaning<'a>) {
        if self.options.logs_names {
            self.push_log_entry(name, meaning);
        }
    }

    #[cold]
    fn push_log_entry(&mut self, name: Ident, meaning: NameMeaning<'a>) {
        self.logged_names.push(LoggedName { name, meaning });
    }

    /// Logs that the variable and the members in `target` are written: `a` and `b` for `a.b[i]`.
    #[inline]
    pub fn log_write(&mut self, target: &'a Expr<'a>) {
        if !self.options.logs_names {
            return;
        }
        for part in target.outwards() {
            if !matches!(part.kind, ExprKind::Index(..) | ExprKind::Texel { .. }) {
                // The tree has no names, but each of these parts ends where its name does.
                let name = Ident {
                    name: self.symbols.intern(""),
                    span: Span::new(part.span.end, part.span.end),
                };
                self.push_log_entry(name, NameMeaning::IsWritten);
            }
        }
    }

    /// If `ident` is the editor's cursor, logs the members of `scope` as candidates for it. Without
    /// a scope, the candidates are all the names in sight.
    #[inline]
    pub fn log_candidates(&mut self, ident: Ident, scope: Option<ScopeId>) {
        if self.options.logs_names && &self.symbols[ident.name] == CURSOR_NAME {
            self.push_candidates(ident.span, scope);
        }
    }

    #[cold]
    fn push_candidates(&mut self, span: Span, scope: Option<ScopeId>) {
        let names = match scope {
            Some(scope) => self.model.scopes.member_names(scope),
            None => self.visible_names(),
        };
        for Ident { name, .. } in names {
            let found = match scope {
                Some(scope) => self.lookup_qualified(scope, name, LookupFilter::Anything),
                None => self.lookup_unqualified(name, LookupFilter::Anything),
            };
            if let Some(declared) = found {
                self.push_log_entry(Ident { name, span }, NameMeaning::Candidate(declared));
            }
        }
    }
}
