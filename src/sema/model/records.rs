//! What the model knows of each struct besides its fields, and the queries about inheritance.

use super::Model;
use super::scopes::ScopeId;
use super::templates::{TemplateArgument, TemplateId};
use crate::syntax::ast;
use crate::types::Ty;

/// The facts about a struct that matter to the language and not to its layout.
#[derive(Clone, Copy, Default)]
pub struct RecordInfo<'a> {
    /// The scope of the struct's members. It is `None` until the definition begins.
    pub scope: Option<ScopeId>,
    /// The struct that this one derives from, which is stored as its first field.
    pub base: Option<Ty>,
    /// Whether the definition has ended, so that there can be values of the type.
    pub is_complete: bool,
    /// Whether the struct has no name, neither its own nor one from a typedef.
    pub is_anonymous: bool,
    /// Whether it was declared with the keyword `interface`.
    pub is_interface: bool,
    /// Whether it has `[[nodiscard]]`, so that a function's result of this type should be used.
    pub is_nodiscard: bool,
    /// Whether a member's declaration had an error. A name that is then missing is not reported.
    pub has_invalid_members: bool,
    /// The template and the arguments, if the struct is an instance of a template.
    pub instance_of: Option<(TemplateId, &'a [TemplateArgument])>,
    /// The definition of a struct inside an instance, which is checked only when it is needed.
    pub pending: Option<PendingStruct<'a>>,
}

/// The definition of a struct, as syntax that has not been checked yet.
#[derive(Clone, Copy)]
pub struct PendingStruct<'a> {
    pub written: &'a ast::Struct<'a>,
    /// The scope in which the definition's names are looked up.
    pub parent: ScopeId,
    /// For a definition among the members of a struct, the [`Scopes::member_count`] at that place.
    ///
    /// [`Scopes::member_count`]: super::Scopes::member_count
    pub visible_members: Option<u32>,
}

impl<'a> PendingStruct<'a> {
    /// Makes a definition that stands outside the enclosing struct, and so sees all its members.
    pub fn out_of_line(written: &'a ast::Struct<'a>, parent: ScopeId) -> Self {
        PendingStruct {
            written,
            parent,
            visible_members: None,
        }
    }
}

impl RecordInfo<'_> {
    /// Whether the source has defined the struct. A struct gets its scope when the check of its
    /// definition begins.
    pub fn has_definition(&self) -> bool {
        self.scope.is_some() || self.pending.is_some()
    }
}

impl Model<'_> {
    /// Whether `ty` is a struct in which a member's declaration had an error.
    pub fn has_invalid_members(&self, ty: Ty) -> bool {
        let id = self.program.types.as_struct(ty);
        id.is_some_and(|id| self.records[id].has_invalid_members)
    }

    /// Returns the struct that `ty` derives from directly.
    pub fn base_of(&self, ty: Ty) -> Option<Ty> {
        self.records[self.program.types.as_struct(ty)?].base
    }

    /// Returns how many steps of inheritance lead from `derived` to `base`, if one or more do.
    pub fn base_distance(&self, derived: Ty, base: Ty) -> Option<u32> {
        let mut bases = std::iter::successors(self.base_of(derived), |&ty| self.base_of(ty));
        let index = bases.position(|ty| ty == base)?;
        Some(index as u32 + 1)
    }

    /// Whether `ty` is `base`, or derives from it in any number of steps.
    pub fn is_or_derives_from(&self, ty: Ty, base: Ty) -> bool {
        ty == base || self.base_distance(ty, base).is_some()
    }
}
