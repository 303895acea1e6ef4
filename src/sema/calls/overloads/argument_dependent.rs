//! C++'s argument-dependent lookup (ADL): a call by a plain name also finds the functions in the
//! namespaces of its arguments' types.
//!
//! ```text
//! namespace Lights {
//!     struct Spot { float3 color; };
//!     float3 shade(Spot spot);
//! }
//! Lights::Spot spot;
//! shade(spot);    // finds Lights::shade, with no qualifier and no `using`
//! ```
//!
//! 1. A worklist starts with the type of each argument.
//! 2. Each type gives its *associated namespaces*: those that declare it and its bases. Its element
//!    type or its template arguments join the worklist, so `Box<Lights::Spot>` finds `shade` too.
//! 3. Each such namespace gives the functions that it declares under the call's name. Its `using`
//!    directives are ignored.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::candidates::OverloadSetIds;
use crate::sema::calls::{CallSite, CalleeSyntax};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{
    DeclaredName, GLOBAL_SCOPE, LookupFilter, Model, ScopeId, TemplateArgument,
};
use crate::types::{Object, Resource, Ty, TyKind};

/// A long walk over types is counted toward the work limit in batches of more than this many, so
/// that it stops soon after the limit.
const TYPES_PER_BATCH: usize = 32;

/// Visiting one type takes about as long as comparing this many overloads with a call.
const COMPARISONS_PER_TYPE: usize = 4;

/// The types whose namespaces are still to be searched. The last is the next.
type TypeWorklist = SmallVec<[Ty; 8]>;

/// The namespaces that are associated with one type.
type AssociatedNamespaces = SmallVec<[ScopeId; 2]>;

impl ExprChecker<'_, '_, '_> {
    /// Returns the overload sets with the call's name in the namespaces of its arguments' types. A
    /// method and a qualified name have none.
    pub fn argument_dependent_sets(&mut self, site: CallSite) -> CheckResult<OverloadSetIds> {
        let name = site.name.ident.name;
        let mut sets = OverloadSetIds::new();
        if site.callee_syntax != CalleeSyntax::Plain
            || site.object.is_some()
            || !self.cx.model.scopes.is_declared_anywhere(name)
        {
            return Ok(sets);
        }

        let mut worklist: TypeWorklist = site.args.iter().rev().map(|arg| arg.ty).collect();
        let mut visited = FxHashSet::default();
        let mut counted = 0;
        while let Some(ty) = worklist.pop() {
            // A numeric type leads to no other type, so it need not be remembered.
            if !ty.is_numeric() && !visited.insert(ty) {
                continue;
            }

            let model = &self.cx.model;
            for namespace in model.associated_namespaces(ty, &mut worklist) {
                let declared = model
                    .scopes
                    .declared_in(namespace, name, LookupFilter::Anything);
                if let Some(set) = declared.and_then(DeclaredName::functions)
                    && !sets.contains(&set)
                {
                    sets.push(set);
                }
            }

            let uncounted = visited.len() - counted;
            if uncounted > TYPES_PER_BATCH {
                self.cx
                    .count_comparisons(uncounted * COMPARISONS_PER_TYPE, site.span)?;
                counted = visited.len();
            }
        }

        // Each set will be compared with the others, for the functions that they share.
        self.cx.count_comparisons(sets.len().pow(2), site.span)?;
        Ok(sets)
    }
}

impl Model<'_> {
    /// Returns the namespaces that declare a type and its bases, and adds its element type or its
    /// template arguments to `worklist`.
    ///
    /// Vectors, matrices, resources, streams, patches and ray queries are instances of templates in
    /// the global namespace.
    fn associated_namespaces(&self, ty: Ty, worklist: &mut TypeWorklist) -> AssociatedNamespaces {
        match self.program.types.kind(ty) {
            TyKind::Numeric(..) if ty.is_scalar() => smallvec![],
            TyKind::Numeric(..) | TyKind::Object(Object::RayQuery(..)) => smallvec![GLOBAL_SCOPE],
            TyKind::Object(Object::Hit) => {
                let members = self.builtins.hit_object_scope;
                let namespace = members.and_then(|scope| self.scopes[scope].parent);
                namespace.into_iter().collect()
            }
            TyKind::Array(element, _) | TyKind::Object(Object::Pointer(element, _)) => {
                worklist.push(element);
                smallvec![]
            }
            TyKind::Resource(Resource { element, .. })
            | TyKind::Object(
                Object::Stream(_, element)
                | Object::Node(_, element)
                | Object::Patch { point: element, .. },
            ) => {
                worklist.push(element);
                smallvec![GLOBAL_SCOPE]
            }
            TyKind::Enum(_) => self.namespace_of_enum(ty).into_iter().collect(),
            TyKind::Struct(id) => {
                if let Some((_, args)) = self.records[id].instance_of {
                    for arg in args {
                        if let TemplateArgument::Type(qualified) = arg {
                            worklist.push(qualified.ty);
                        }
                    }
                }
                std::iter::successors(Some(ty), |&derived| self.base_of(derived))
                    .filter_map(|record| self.namespace_of_struct(record))
                    .collect()
            }
            TyKind::Void
            | TyKind::Error
            | TyKind::String
            | TyKind::Spirv(_)
            | TyKind::Reference(_) => smallvec![],
        }
    }

    /// Returns the innermost namespace round an enum's declaration.
    fn namespace_of_enum(&self, ty: Ty) -> Option<ScopeId> {
        let &enumerators = self.enum_scopes.get(&ty)?;
        let outer = self.scopes[enumerators].parent?;
        Some(self.scopes.namespace_of(outer))
    }

    /// Returns the innermost namespace round a struct's definition. An instance that has no members
    /// yet is in its template's namespace, and any other undefined struct is in none.
    fn namespace_of_struct(&self, ty: Ty) -> Option<ScopeId> {
        let record = &self.records[self.program.types.as_struct(ty)?];
        let scope = match (record.scope, record.pending) {
            (Some(members), _) => members,
            (None, Some(pending)) => pending.parent,
            (None, None) => {
                let (template, _) = record.instance_of?;
                self.templates[template].declared.scope
            }
        };
        Some(self.scopes.namespace_of(scope))
    }
}
