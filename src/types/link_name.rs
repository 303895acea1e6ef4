//! The parts of a struct's or an enum's name that name mangling needs.
//!
//! A linker finds a function in a DXIL library by a mangled name that spells out the function's
//! parameter types. The checker records a [`LinkName`] for each type, and the DXIL back end mangles
//! it. For example:
//!
//! ```text
//! namespace geometry { struct Mesh { template<typename T, int N> class List {}; }; }
//!
//! geometry::Mesh::List<float, 4>
//!     name: "List", arguments: [float, 4], scopes: [Mesh, geometry], is_class: true
//! ```

use super::Ty;

/// Everything that identifies a struct or an enum to a linker.
#[derive(Clone, Debug)]
pub struct LinkName {
    /// The type's own name, without scopes or template arguments.
    pub name: String,
    /// The template arguments, if the type is an instance of a template.
    pub arguments: Option<Vec<LinkArgument>>,
    /// The scopes that enclose the declaration, innermost first.
    pub scopes: Vec<LinkScope>,
    /// Whether the type is declared with the keyword `class`.
    pub is_class: bool,
}

/// A template argument in a [`LinkName`].
#[derive(Clone, Debug)]
pub enum LinkArgument {
    Type(Ty),
    Value(i64),
    /// The name of a template that is itself passed as an argument.
    Template(String),
}

/// A namespace or a struct in which a type is declared.
#[derive(Clone, Debug)]
pub enum LinkScope {
    Namespace(String),
    Struct(Ty),
}
