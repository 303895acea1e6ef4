//! All that identifies a struct or an enum to a linker. A library's function is found by a name that spells its types.

use super::Ty;

#[derive(Clone, Debug)]
pub struct LinkName {
    /// Without a template's arguments.
    pub name: String,
    /// `None` unless the type is an instance of a template.
    pub arguments: Option<Vec<LinkArgument>>,
    /// From the innermost out.
    pub scopes: Vec<LinkScope>,
    /// It is declared with `class`.
    pub is_class: bool,
}

#[derive(Clone, Debug)]
pub enum LinkArgument {
    Type(Ty),
    Value(i64),
    Template(String),
}

#[derive(Clone, Debug)]
pub enum LinkScope {
    Namespace(String),
    Struct(Ty),
}
