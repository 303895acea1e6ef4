//! Declarations in the syntax tree: variables, functions, buffers, namespaces and templates.

use super::{Block, Dimension, Expr, Ident, Path, TemplateArg, Type};
use crate::base::Span;

/// A declaration in a file, a namespace, a buffer, a struct or a function.
#[derive(Clone, Copy, Debug)]
pub struct Decl<'a> {
    /// All the declaration's attributes: those before it, among its modifiers and after its names.
    pub attributes: &'a [Attribute<'a>],
    pub kind: DeclKind<'a>,
    pub span: Span,
}

/// What a [`Decl`] declares.
#[derive(Clone, Copy, Debug)]
pub enum DeclKind<'a> {
    /// Variables or fields, as in `float a, b[2];`. `struct S {…};` is one with no declarators.
    Variables(&'a Type<'a>, &'a [Declarator<'a>]),
    /// `typedef T N;` or `using N = T;`.
    Typedef(&'a Type<'a>, &'a [Declarator<'a>]),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    /// A namespace's name, if it has one, and its members.
    Namespace(Option<Ident>, &'a [&'a Decl<'a>]),
    /// `template<…>` and the declaration after it. `template<>` has no parameters.
    Template(&'a [TemplateParam<'a>], &'a Decl<'a>),
    /// An explicit instantiation, such as `template float f<float>(float);`. It changes nothing,
    /// since templates are instantiated where they are used.
    Instantiation,
    /// `using namespace N;`
    UsingNamespace(&'a Path<'a>),
    /// `using N::name;`
    Using(&'a Path<'a>),
    /// The arguments of `_Static_assert(…);`.
    StaticAssert(&'a [&'a Expr<'a>]),
    /// A conversion function, `operator T()`. Its type and its body are not kept.
    Conversion,
    /// A lone `;`.
    Empty,
    /// A declaration whose syntax error has been reported.
    Error,
}

/// `[name(args)]` or `[[name(args)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: Path<'a>,
    pub args: &'a [&'a Expr<'a>],
    /// The span of the name and the arguments, without the square brackets.
    pub span: Span,
}

/// The expression after each `:` of a declarator, a function or a buffer.
///
/// The checker tells a semantic, `register(…)`, `packoffset(…)` and the width of a bit-field apart
/// by the shape of the expression.
pub type Annotations<'a> = &'a [&'a Expr<'a>];

/// The part of a declaration that belongs to one name, such as `b[2] : COLOR = {1, 2}`.
#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// The declared name. An unnamed parameter or bit-field has `None`.
    pub name: Option<&'a Path<'a>>,
    pub dimensions: &'a [Dimension<'a>],
    pub annotations: Annotations<'a>,
    /// The initializer of a variable, or the default value of a parameter.
    pub init: Option<&'a Expr<'a>>,
    pub span: Span,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub is_tbuffer: bool,
    pub name: Ident,
    pub annotations: Annotations<'a>,
    pub members: &'a [&'a Decl<'a>],
}

/// A function or a method.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// The return type. Its modifiers include the function's own, such as `static` and `inline`.
    pub result: &'a Type<'a>,
    pub name: Path<'a>,
    pub params: &'a [&'a Param<'a>],
    /// The dimensions after the parameters. `float f()[2]` returns an array.
    pub result_dimensions: &'a [Dimension<'a>],
    /// Whether `const` follows the parameters.
    pub is_const: bool,
    pub annotations: Annotations<'a>,
    /// The body. A prototype has `None`.
    pub body: Option<&'a Block<'a>>,
}

/// A parameter of a [`Function`].
#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: &'a Type<'a>,
    pub declarator: Declarator<'a>,
}

/// One parameter between the angle brackets of `template<…>`.
#[derive(Clone, Copy, Debug)]
pub struct TemplateParam<'a> {
    pub name: Option<Ident>,
    pub kind: TemplateParamKind<'a>,
    /// The argument after the `=`.
    pub default: Option<TemplateArg<'a>>,
    pub span: Span,
}

/// What a [`TemplateParam`] stands for.
#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind<'a> {
    /// A type, as in `typename T`.
    Type,
    /// A constant of the given type, as in `int N`.
    Value(&'a Type<'a>),
    /// A template with these parameters of its own, as in `template<class, int> class C`.
    Template(&'a [TemplateParam<'a>]),
}
