//! What the model keeps about buffers from one declaration to the next.

use rustc_hash::FxHashMap;

use super::scopes::{Entity, LookupFilter};
use super::tree::Expr;
use crate::base::Symbol;
use crate::types::{Field, MajornessSource, StructId, Ty};

/// A constant buffer that is still gaining members.
#[derive(Clone)]
pub struct OpenBuffer<'a> {
    /// The struct that will hold the members once the buffer is closed.
    pub id: StructId,
    /// The expression for that struct's value. Each member's name is an alias of a field of it.
    pub contents: &'a Expr<'a>,
    /// The members so far.
    pub fields: Vec<Field>,
}

/// The facts about buffers that later declarations need.
#[derive(Clone, Default)]
pub struct Buffers<'a> {
    /// `$Globals`, the implicit buffer of the uniforms that stand outside any `cbuffer`. It is open
    /// from the first such uniform to the end of the file.
    pub globals: Option<OpenBuffer<'a>>,
    /// The members of the `cbuffer` blocks in namespaces. DXC declares a block at the top level
    /// wherever it stands, so these are found without their namespace too.
    pub members_in_namespaces: FxHashMap<Symbol, &'a Expr<'a>>,
    /// For each type of buffer of matrices, what decided its majorness where it was last written.
    pub element_majorness: FxHashMap<Ty, MajornessSource>,
}

impl<'a> Buffers<'a> {
    /// Returns the member called `name` of a `cbuffer` in any namespace. This is the last resort of
    /// a lookup. A member is a value, so a lookup for a type or a template finds none.
    pub fn member_in_namespace(&self, name: Symbol, filter: LookupFilter) -> Option<Entity<'a>> {
        if filter != LookupFilter::Anything {
            return None;
        }
        let value = self.members_in_namespaces.get(&name)?;
        Some(Entity::Alias(value))
    }
}
