//! C++'s argument-dependent lookup: a call also sees the functions in the namespaces of its arguments' types.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::Sets;
use crate::sema::calls::{Naming, Site};
use crate::sema::scopes::{Declared, GLOBAL_SCOPE, ScopeId, Wanted};
use crate::sema::templates::Argument;
use crate::sema::{Checked, Checker};
use crate::types::{Object, Resource, Ty, TyKind};

/// A long walk is counted as it goes, so that it stops at the limit.
const TYPES_AT_A_TIME: usize = 32;
/// About what a step of the walk costs.
const COMPARISONS_PER_TYPE: usize = 4;

type Pending = SmallVec<[Ty; 8]>;

impl Checker<'_, '_> {
    /// The functions of the call's name in those namespaces.
    pub(in crate::sema) fn associated_sets(&mut self, site: Site) -> Checked<Sets> {
        let (name, mut sets) = (site.name.ident.name, Sets::new());
        if site.naming != Naming::Plain
            || site.object.is_some()
            || !self.scopes.is_declared_anywhere(name)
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
                    .scopes
                    .own(home, name, Wanted::Anything)
                    .and_then(Declared::functions);
                sets.extend(set.filter(|set| !sets.contains(set)));
            }
            if seen.len() > counted + TYPES_AT_A_TIME {
                self.count_comparisons((seen.len() - counted) * COMPARISONS_PER_TYPE, site.span)?;
                counted = seen.len();
            }
        }
        // Each set will be compared with the others, for the functions that they share.
        self.count_comparisons(sets.len().pow(2), site.span)
            .map(|()| sets)
    }

    /// The namespaces that declare a type and its bases. Its element or its template's arguments join `pending`.
    ///
    /// Vectors, matrices and resources are instances of templates in the global namespace.
    fn homes(&self, ty: Ty, pending: &mut Pending) -> SmallVec<[ScopeId; 2]> {
        match self.program.types.kind(ty) {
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
                    .builtins
                    .enum_scopes
                    .get(&ty)
                    .and_then(|&scope| self.scopes[scope].parent);
                outer
                    .into_iter()
                    .map(|scope| self.scopes.namespace_of(scope))
                    .collect()
            }
            TyKind::Struct(id) => {
                let arguments = self.records[id]
                    .instance_of
                    .iter()
                    .flat_map(|instance| instance.1);
                pending.extend(arguments.filter_map(|argument| match argument {
                    Argument::Type(qualified) => Some(qualified.ty),
                    Argument::Value(_) | Argument::Template(_) => None,
                }));
                let lineage = std::iter::successors(Some(ty), |&ty| self.base_of(ty));
                let scopes = lineage.filter_map(|ty| {
                    let record = &self.records[self.program.types.as_struct(ty)?];
                    record
                        .scope
                        .or_else(|| Some(self.templates[record.instance_of?.0].declared.scope))
                });
                scopes
                    .map(|scope| self.scopes.namespace_of(scope))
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
