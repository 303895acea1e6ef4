//! C++'s argument-dependent lookup: a call also sees the functions in the namespaces of its
//! arguments' types.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::candidates::OverloadSetIds;
use crate::sema::calls::{CallSite, CalleeSyntax};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{DeclaredName, GLOBAL_SCOPE, LookupFilter, ScopeId, TemplateArgument};
use crate::types::{Object, Resource, Ty, TyKind};

/// A long walk is counted as it goes, so that it stops at the limit.
const TYPES_AT_A_TIME: usize = 32;

/// About what a step of the walk costs.
const COMPARISONS_PER_TYPE: usize = 4;

type Pending = SmallVec<[Ty; 8]>;

impl ExprChecker<'_, '_, '_> {
    /// Returns the functions with the call's name in the namespaces of its arguments' types.
    pub fn argument_dependent_sets(&mut self, site: CallSite) -> CheckResult<OverloadSetIds> {
        let (name, mut sets) = (site.name.ident.name, OverloadSetIds::new());
        if site.callee_syntax != CalleeSyntax::Plain
            || site.object.is_some()
            || !self.cx.model.scopes.is_declared_anywhere(name)
        {
            return Ok(sets);
        }
        let mut pending: Pending = site.args.iter().rev().map(|arg| arg.ty).collect();
        let (mut seen, mut counted) = (FxHashSet::default(), 0);
        while let Some(ty) = pending.pop() {
            if !ty.is_numeric() && !seen.insert(ty) {
                continue;
            }
            for home in self.homes(ty, &mut pending) {
                let set = self
                    .cx
                    .model
                    .scopes
                    .declared_in(home, name, LookupFilter::Anything)
                    .and_then(DeclaredName::functions);
                sets.extend(set.filter(|set| !sets.contains(set)));
            }
            if seen.len() > counted + TYPES_AT_A_TIME {
                self.cx
                    .count_comparisons((seen.len() - counted) * COMPARISONS_PER_TYPE, site.span)?;
                counted = seen.len();
            }
        }
        // Each set will be compared with the others, for the functions that they share.
        self.cx
            .count_comparisons(sets.len().pow(2), site.span)
            .map(|()| sets)
    }

    /// The namespaces that declare a type and its bases. Its element or its template's arguments
    /// join `pending`.
    ///
    /// Vectors, matrices and resources are instances of templates in the global namespace.
    fn homes(&self, ty: Ty, pending: &mut Pending) -> SmallVec<[ScopeId; 2]> {
        match self.types().kind(ty) {
            TyKind::Numeric(..) if ty.is_scalar() => smallvec![],
            TyKind::Numeric(..) | TyKind::Object(Object::RayQuery(_)) => smallvec![GLOBAL_SCOPE],
            TyKind::Array(element, _) | TyKind::Object(Object::Pointer(element, _)) => {
                pending.push(element);
                smallvec![]
            }
            TyKind::Resource(Resource { element, .. })
            | TyKind::Object(Object::Stream(_, element) | Object::Patch { point: element, .. }) => {
                pending.push(element);
                smallvec![GLOBAL_SCOPE]
            }
            TyKind::Enum(_) => {
                let outer = self
                    .cx
                    .model
                    .enum_scopes
                    .get(&ty)
                    .and_then(|&scope| self.cx.model.scopes[scope].parent);
                outer
                    .into_iter()
                    .map(|scope| self.cx.model.scopes.namespace_of(scope))
                    .collect()
            }
            TyKind::Struct(id) => {
                let arguments = self.cx.model.records[id]
                    .instance_of
                    .iter()
                    .flat_map(|instance| instance.1);
                pending.extend(arguments.filter_map(|argument| match argument {
                    TemplateArgument::Type(qualified) => Some(qualified.ty),
                    TemplateArgument::Value(_) | TemplateArgument::Template(_) => None,
                }));
                let lineage = std::iter::successors(Some(ty), |&ty| self.cx.model.base_of(ty));
                let scopes = lineage.filter_map(|ty| {
                    let record = &self.cx.model.records[self.types().as_struct(ty)?];
                    record.scope.or_else(|| {
                        Some(
                            self.cx.model.templates[record.instance_of?.0]
                                .declared
                                .scope,
                        )
                    })
                });
                scopes
                    .map(|scope| self.cx.model.scopes.namespace_of(scope))
                    .collect()
            }
            TyKind::Void
            | TyKind::Error
            | TyKind::String
            | TyKind::Spirv(_)
            | TyKind::Reference(_) => smallvec![],
        }
    }
}
