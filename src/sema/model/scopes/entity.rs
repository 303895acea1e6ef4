//! What a declared name can refer to.

use super::ScopeId;
use crate::base::{Span, Symbol};
use crate::builtins::routines::Routine;
use crate::sema::model::builtin_templates::BuiltinTemplate;
use crate::sema::model::overloads::OverloadSetId;
use crate::sema::model::qualified_type::QualifiedType;
use crate::sema::model::templates::TemplateId;
use crate::sema::model::tree::{Expr, GlobalId, LocalId};
use crate::syntax::ast::Ident;
use crate::types::Ty;

/// The thing that a declared name refers to.
#[derive(Clone, Copy, Debug)]
pub enum Entity<'a> {
    /// A parameter or a local variable.
    Local(LocalId),
    /// A variable with storage of its own outside any function, or a static local.
    Global(GlobalId),
    /// A name for an expression, such as a scalar constant or a member of a constant buffer.
    Alias(&'a Expr<'a>),
    /// A field of a struct.
    Member(&'a StructMember<'a>),
    /// One or more functions and function templates.
    Functions(OverloadSetId),
    /// A built-in function in the namespace `dx`, with its overloads.
    Routine(&'static Routine),
    /// A struct, an enum, a typedef, or a template's type parameter.
    Type(QualifiedType),
    /// A template of a struct, an alias or a variable.
    Template(TemplateId),
    /// A template template parameter whose argument is built in, such as `vector`.
    BuiltinTemplate(BuiltinTemplate),
    Namespace(ScopeId),
    /// Two namespaces in sight give the name different meanings. The span is the second
    /// declaration.
    Ambiguous(Span),
    /// The name's declaration had an error, so its uses report nothing more.
    Invalid,
}

impl Entity<'_> {
    /// Whether the entity is a type, a template or a namespace. Such an entity may share its name
    /// with a variable or a function.
    pub fn is_type_like(self) -> bool {
        matches!(
            self,
            Entity::Type(_)
                | Entity::Template(_)
                | Entity::BuiltinTemplate(_)
                | Entity::Namespace(_)
        )
    }

    /// Whether one lookup may find both entities without ambiguity: they are the same thing, or
    /// they overload each other.
    pub fn agrees_with(self, other: Self) -> bool {
        match (self, other) {
            (Entity::Functions(_), Entity::Functions(_)) => true,
            (Entity::Invalid, _) | (_, Entity::Invalid) => true,
            (Entity::Global(one), Entity::Global(other)) => one == other,
            // Each declaration makes one expression, so its address identifies the declaration.
            (Entity::Alias(one), Entity::Alias(other)) => std::ptr::eq(one, other),
            (Entity::Routine(one), Entity::Routine(other)) => std::ptr::eq(one, other),
            (Entity::Type(one), Entity::Type(other)) => one.ty == other.ty,
            (Entity::Template(one), Entity::Template(other)) => one == other,
            (Entity::Namespace(one), Entity::Namespace(other)) => one == other,
            _ => false,
        }
    }
}

/// A field of a struct, as a lookup of its name finds it.
#[derive(Clone, Copy, Debug)]
pub struct StructMember<'a> {
    /// The struct that declares the field.
    pub owner: Ty,
    /// The index among the owner's stored fields. Several bit-fields may share one.
    pub field: u32,
    pub ty: Ty,
    /// A bit-field's offset and width, in bits.
    pub bits: Option<(u8, u8)>,
    pub is_const: bool,
    /// If the field is an anonymous struct, the member of that struct which has the name.
    pub inner: Option<&'a StructMember<'a>>,
}

impl StructMember<'_> {
    /// Returns the member that has the name, inside any anonymous structs.
    pub fn innermost(&self) -> &Self {
        let mut member = self;
        while let Some(inner) = member.inner {
            member = inner;
        }
        member
    }
}

/// An entity, with the place where its name was declared.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredName<'a> {
    pub entity: Entity<'a>,
    pub span: Span,
}

impl DeclaredName<'_> {
    /// Returns the overloads, if the name refers to functions.
    pub fn functions(self) -> Option<OverloadSetId> {
        match self.entity {
            Entity::Functions(set) => Some(set),
            _ => None,
        }
    }

    /// Returns `name` with the span of this declaration, unless the declaration had an error.
    pub fn valid_name(self, name: Symbol) -> Option<Ident> {
        match self.entity {
            Entity::Invalid => None,
            _ => Some(Ident {
                name,
                span: self.span,
            }),
        }
    }
}

/// Which entities a lookup may find. It passes over the rest, so `Light Light;` hides no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupFilter {
    Anything,
    /// For a name where a type must stand, or before `::`.
    TypeOrNamespace,
    /// For a name that template arguments may follow, which includes any function. Inside a struct
    /// template, this passes over the name of the current instance.
    Template,
}

impl LookupFilter {
    /// Whether a lookup with this filter stops at `entity`.
    pub fn accepts(self, entity: Entity) -> bool {
        match self {
            LookupFilter::Anything => true,
            LookupFilter::TypeOrNamespace => {
                entity.is_type_like() || matches!(entity, Entity::Invalid)
            }
            LookupFilter::Template => matches!(
                entity,
                Entity::Template(_)
                    | Entity::BuiltinTemplate(_)
                    | Entity::Functions(_)
                    | Entity::Invalid
            ),
        }
    }
}
