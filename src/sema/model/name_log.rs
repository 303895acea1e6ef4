//! The log of what each name in the source refers to, and the queries that an editor needs in order
//! to read it.
//!
//! The typed tree cannot tell an editor that: it has no names of types, its constants are folded,
//! and it lacks each statement that had an error. So the checker logs its lookups, if
//! `CheckOptions::logs_names` asks it to. A name in a template is logged once for each instance.

use super::tree::{Callee, ExprKind, FunctionId, Leaf, Leaves, Storage};
use super::{DeclaredName, Entity, Model, Overload, OverloadSetId, TemplateId};
use crate::base::Span;
use crate::syntax::ast::{self, Ident};
use crate::types::Ty;

/// An editor writes this name where its user is typing. The checker then logs each name that could
/// stand there, as [`NameMeaning::Candidate`].
pub const CURSOR_NAME: &str = "__hlslc_cursor";

/// The log of a whole file. It grows by slices of the arena, so a copy of the model costs little.
#[derive(Clone, Default)]
pub struct NameLog<'a> {
    /// The declarations of the file's own level, in order.
    pub declarations: Vec<&'a [&'a ast::Decl<'a>]>,
    /// The entries, in the order in which the checker made them.
    pub entries: Vec<&'a [LoggedName<'a>]>,
}

/// One fact about one name in the source.
#[derive(Clone, Copy, Debug)]
pub struct LoggedName<'a> {
    pub name: Ident,
    pub meaning: NameMeaning<'a>,
}

/// What the checker has learnt about a name.
#[derive(Clone, Copy, Debug)]
pub enum NameMeaning<'a> {
    /// The name is declared here.
    Declares(Entity<'a>),
    /// The name is that of a prototype or of the definition of this function.
    DeclaresFunction(FunctionId),
    /// A lookup of the name found this.
    Refers(DeclaredName<'a>),
    /// The name is called, and overload resolution chose this callee.
    Calls(Callee),
    /// The name follows a `.`, and the object has this type.
    MemberOf(Ty),
    /// The variable or the member is assigned to, or is an `out` argument.
    IsWritten,
    /// A lookup of the name at [`CURSOR_NAME`] would find this. The span is the cursor's.
    Candidate(DeclaredName<'a>),
}

impl<'a> Model<'a> {
    /// Returns the type of the variable or the member, or the type that the entity names.
    pub fn type_of_entity(&self, entity: Entity) -> Option<Ty> {
        let ty = match entity {
            Entity::Local(id) => self.program.locals[id].ty,
            Entity::Global(id) => self.program.globals[id].ty,
            Entity::Alias(value) => value.ty,
            Entity::Member(member) => member.innermost().ty,
            Entity::Type(qualified) => qualified.ty,
            _ => Ty::ERROR,
        };
        if ty == Ty::ERROR { None } else { Some(ty) }
    }

    /// Returns the scalars of an entity that is a constant.
    pub fn value_of_entity(&self, entity: Entity) -> Option<Leaves> {
        match entity {
            Entity::Alias(value) => {
                let ExprKind::Constant(bits) = value.kind else {
                    return None;
                };
                let leaf: Leaf = (self.underlying_scalar(value.ty)?, bits);
                Some(Leaves::from_slice(&[leaf]))
            }
            Entity::Global(id) => match self.program.globals[id].storage {
                Storage::Constant(leaves) => Some(leaves.into()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Returns the span of the name of each function and function template in a set.
    pub fn overload_names(&self, set: OverloadSetId) -> impl Iterator<Item = Span> {
        let overloads = self.scopes.overloads[set].all.iter();
        overloads.map(|&overload| match overload {
            Overload::Function(id) => self.program.functions[id].name.span,
            Overload::Template(id) => self.templates[id].name.span,
        })
    }

    /// Returns pairs of names that declare the same template: its first declaration, and its
    /// definition or an explicit specialization.
    pub fn template_redeclarations(&self) -> Vec<(Span, Span)> {
        let name_of = |id: TemplateId| self.templates[id].name.span;
        let mut pairs = Vec::new();
        for id in self.templates.ids() {
            let template = &self.templates[id];
            for pattern in template.defined.iter().chain([&template.declared]) {
                if let Some(path) = pattern.templated.name() {
                    pairs.push((name_of(id), path.ident.span));
                }
            }
        }
        for (&(id, _), &function) in &self.templates.function_specializations {
            pairs.push((name_of(id), self.program.functions[function].name.span));
        }
        pairs
    }
}
