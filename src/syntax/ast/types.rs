//! Types as they are written, with their modifiers, and the bodies of structs and enums.

use super::{Attribute, Decl, Expr, Ident, Path};
use crate::base::Span;
use crate::target::Majorness;

/// A type as it is written, such as `static const row_major float4x4`.
///
/// The dimensions of an array belong to the declarator, as in C, and not to this node.
#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub modifiers: Modifiers,
    pub kind: TypeKind<'a>,
    /// The `#pragma pack_matrix` that is in force where the type is written, if there is one.
    pub pack_matrix: Option<Majorness>,
    pub span: Span,
}

impl Type<'_> {
    /// Returns the type's name, if that is an identifier with no qualifiers or template arguments.
    pub fn plain_name(&self) -> Option<Ident> {
        match self.kind {
            TypeKind::Named(path) => path.as_plain(),
            _ => None,
        }
    }
}

/// What a [`Type`] is, apart from its modifiers.
#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    /// `float3`, `N::S<int>` or `typename T::U`. A lone `unsigned` arrives as the name `uint`.
    Named(Path<'a>),
    /// `struct S` as the type of a parameter or in a cast, which declares `S` if nothing has.
    Elaborated(Path<'a>),
    /// `T[]` or `const T[2]` as a template argument. A plain `T[2]` is parsed as a subscript.
    Array(&'a Type<'a>, &'a [Dimension<'a>]),
    /// A struct that a declaration defines or names.
    Struct(&'a Struct<'a>),
    /// An enum that a declaration defines or names.
    Enum(&'a Enum<'a>),
}

/// A `struct`, a `class` or an `interface`.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    /// The attributes between the keyword and the name, as in `struct [raypayload] S`.
    pub attributes: &'a [Attribute<'a>],
    pub name: Option<Path<'a>>,
    /// The types after the `:`.
    pub bases: &'a [Path<'a>],
    /// The declarations between the braces. `struct S;` and `struct S s;` have `None`.
    pub members: Option<&'a [&'a Decl<'a>]>,
    /// Whether the keyword is `interface`.
    pub is_interface: bool,
    /// Whether the keyword is `class`.
    pub is_class: bool,
}

/// An `enum` or an `enum class`.
#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Path<'a>>,
    /// Whether this is an `enum class`.
    pub scoped: bool,
    /// The integer type after the `:`.
    pub underlying: Option<&'a Type<'a>>,
    /// Each enumerator with the value after its `=`. An enum without braces has `None`.
    pub enumerators: Option<&'a [(Ident, Option<&'a Expr<'a>>)]>,
}

/// One `[…]` of an array.
#[derive(Clone, Copy, Debug)]
pub struct Dimension<'a> {
    /// The expression between the brackets. `[]` has `None`.
    pub length: Option<&'a Expr<'a>>,
    pub span: Span,
}

bitflags::bitflags! {
    /// The keywords that stand before or after the name of a type, one bit for each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        // Storage classes and qualifiers.
        const CONST = 1;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const SHARED = 1 << 5;
        const VOLATILE = 1 << 6;
        const INLINE = 1 << 7;
        const EXPORT = 1 << 8;
        const PRECISE = 1 << 9;

        // The direction of a parameter.
        const IN = 1 << 10;
        const OUT = 1 << 11;
        const INOUT = Self::IN.bits() | Self::OUT.bits();

        // How a value is represented.
        const ROW_MAJOR = 1 << 12;
        const COLUMN_MAJOR = 1 << 13;
        const SNORM = 1 << 14;
        const UNORM = 1 << 15;
        const UNSIGNED = 1 << 16;

        // Interpolation modes.
        const LINEAR = 1 << 17;
        const CENTROID = 1 << 18;
        const NOINTERPOLATION = 1 << 19;
        const NOPERSPECTIVE = 1 << 20;
        const SAMPLE = 1 << 21;
        const CENTER = 1 << 22;

        // The coherence of a writable resource.
        const GLOBALLYCOHERENT = 1 << 23;
        const REORDERCOHERENT = 1 << 24;

        // The input primitive of a geometry shader.
        const POINT = 1 << 25;
        const LINE = 1 << 26;
        const TRIANGLE = 1 << 27;
        const LINEADJ = 1 << 28;
        const TRIANGLEADJ = 1 << 29;

        // The parameters of a mesh shader.
        const INDICES = 1 << 30;
        const VERTICES = 1 << 31;
        const PRIMITIVES = 1 << 32;
        const PAYLOAD = 1 << 33;
    }
}
