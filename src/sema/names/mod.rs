//! Name lookup: finds what a name or a path such as `N::S<4>::x` refers to, and declares new names.
//!
//! A name is sought first in the open blocks of the current function. Then it is sought in the
//! enclosing structs and namespaces, which the model keeps, and last among the built-in names.
//!
//! - `position` tracks the current scope and the open blocks.
//! - `lookup` searches from that position, and reports nothing.
//! - `builtins` finds the built-in names.
//! - `dx_namespace` declares the one built-in namespace.
//! - `declare` adds a name, and reports a redefinition.
//! - `paths` resolves a name or a path as the source writes it. A path may instantiate a template,
//!   so this is the declaration checker's work.
//! - `unknown` explains a name that was not found.

mod builtins;
mod declare;
mod dx_namespace;
mod lookup;
mod paths;
mod position;
mod unknown;

pub use builtins::{builtin_names, find_builtin};
pub use position::{BlockNames, ScopePosition};

use super::model::{BuiltinEntity, Entity, TemplateName};

/// What a name or a path refers to.
#[derive(Clone, Copy, Debug)]
pub enum Resolution<'a> {
    /// Something that the source declares.
    Declared(Entity<'a>),
    /// Something that the language provides.
    Builtin(BuiltinEntity),
}

impl Resolution<'_> {
    /// Whether the name refers to a type, or to a template that gives one.
    pub fn is_type(self) -> bool {
        match self {
            Resolution::Declared(entity) => matches!(
                entity,
                Entity::Type(_) | Entity::Template(_) | Entity::BuiltinTemplate(_)
            ),
            Resolution::Builtin(builtin) => matches!(
                builtin,
                BuiltinEntity::Type(_)
                    | BuiltinEntity::Template(_)
                    | BuiltinEntity::Struct(_)
                    | BuiltinEntity::Decltype
            ),
        }
    }

    /// Returns the template that the name refers to, unless it is a function template.
    pub fn as_template(self) -> Option<TemplateName> {
        match self {
            Resolution::Declared(Entity::Template(id)) => Some(TemplateName::Declared(id)),
            Resolution::Builtin(BuiltinEntity::Template(builtin))
            | Resolution::Declared(Entity::BuiltinTemplate(builtin)) => {
                Some(TemplateName::Builtin(builtin))
            }
            _ => None,
        }
    }
}
