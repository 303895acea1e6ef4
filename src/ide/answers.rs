//! What the queries give back. Each range counts bytes of a file's text, unless it says otherwise.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use crate::driver::Severity;

/// A range of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    /// The file.
    pub path: PathBuf,
    /// The bytes in it.
    pub range: Range<usize>,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it would stop a compile.
    pub severity: Severity,
    /// An error's code such as `E0300`, or a warning's flag such as `-Wconversion`.
    pub code: Option<String>,
    /// What is wrong, in one line.
    pub message: String,
    /// Where, unless it is in no file, as a mistake in a `-D` is.
    pub place: Option<FileRange>,
    /// The text to show beside the place. It may be empty.
    pub label: String,
    /// The macros that made the place, and other places that bear on the problem.
    pub related: Vec<RelatedPlace>,
    /// The `#include` lines that lead to the place's file, from the innermost out.
    pub included_from: Vec<FileRange>,
    /// Facts that explain the problem.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Vec<String>,
    /// An edit that would probably fix it.
    pub fix: Option<Fix>,
}

/// A place that bears on a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelatedPlace {
    /// The place.
    pub place: FileRange,
    /// What it has to do with the problem.
    pub message: String,
}

/// An edit that a [`Diagnostic`] suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The suggestion in words.
    pub title: String,
    /// The text to replace.
    pub place: FileRange,
    /// The text to put there.
    pub replacement: String,
}

/// What to show for the name under the pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The name.
    pub range: Range<usize>,
    /// The description. Nothing in it that comes from the shader acts as markup.
    pub markdown: String,
}

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The name. For one that `##` has made, it is the use of the macro.
    pub place: FileRange,
    /// What the code does with the name there.
    pub role: ReferenceRole,
}

/// What the code does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceRole {
    /// It declares or defines the name.
    Declaration,
    /// It uses the name, and changes nothing.
    Read,
    /// It assigns to the variable or to a part of it, or passes that as `out` or `inout`.
    Write,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    /// A `namespace`.
    Namespace,
    /// A `struct`, a `class` or an `interface`.
    Struct,
    /// An `enum`.
    Enum,
    /// A value of an `enum`.
    Enumerator,
    /// A name from `typedef` or `using`.
    TypeAlias,
    /// A parameter of a template.
    TypeParameter,
    /// A type such as `float3` or `Texture2D`.
    BuiltinType,
    /// A `cbuffer` or a `tbuffer`.
    ConstantBuffer,
    /// A declared function that is not in a struct.
    Function,
    /// A function in a struct, or a method of a built-in type.
    Method,
    /// A built-in function.
    Intrinsic,
    /// A variable in a struct.
    Field,
    /// A variable outside any function or struct, or a built-in constant.
    Global,
    /// A variable in a function.
    Local,
    /// A parameter of a function.
    Parameter,
    /// A name from `#define` or `-D`.
    Macro,
    /// A semantic such as `SV_Position`.
    Semantic,
    /// An attribute such as `numthreads`.
    Attribute,
    /// Components of a vector or a matrix.
    Swizzle,
    /// A keyword, or the name of a directive.
    Keyword,
    /// A file to include.
    File,
    /// A folder in the name of a file to include.
    Folder,
}

/// An entry in the outline of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentSymbol {
    /// The declared name.
    pub name: String,
    /// The declaration without its body or its initializer.
    pub detail: String,
    /// What is declared.
    pub kind: SymbolKind,
    /// The whole declaration, which holds `name_range`.
    pub range: Range<usize>,
    /// The name.
    pub name_range: Range<usize>,
    /// The members of a namespace, a struct, an enum or a buffer.
    pub children: Vec<DocumentSymbol>,
}

/// Why a name cannot be changed. It displays as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RenameError {
    /// No declared name is at the offset.
    NoName,
    /// The name is built in, or a flag defines it.
    NotInSource,
    /// An error has stopped the analysis early, so some uses may be unknown.
    Incomplete,
    /// The new name is not an identifier, or is a keyword or a built-in type.
    InvalidName(String),
    /// `##` makes the name at this place, or makes another name from it.
    Pasted(FileRange),
    /// The word at this place, in a macro or a template, stands for something else too.
    Shared(FileRange),
    /// The same word is at this place, in code that is not checked, and may be the same name.
    Unresolved(FileRange),
    /// The new name would be defined twice, or would change what some name refers to.
    Clash(String),
}

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (reason, place) = match self {
            RenameError::NoName => return f.write_str("there is no declared name here"),
            RenameError::NotInSource => return f.write_str("this name is declared in no file"),
            RenameError::Incomplete => return f.write_str("an error hides the rest of the shader"),
            RenameError::InvalidName(name) => return write!(f, "`{name}` cannot be a name"),
            RenameError::Clash(name) => return write!(f, "`{name}` would clash with another name"),
            RenameError::Pasted(place) => ("a macro pastes this name with `##`", place),
            RenameError::Shared(place) => (
                "a macro or a template uses the same word for something else too",
                place,
            ),
            RenameError::Unresolved(place) => (
                "code with an error, or a template that is never used, may use this name",
                place,
            ),
        };
        write!(f, "{reason}, in `{}`", place.path.display())
    }
}

impl std::error::Error for RenameError {}

/// What may be typed at a place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The text that an item replaces.
    pub range: Range<usize>,
    /// The items, with the likeliest first. They are not filtered by what has been typed.
    pub items: Vec<Completion>,
}

/// One thing that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The text to insert.
    pub label: String,
    /// What it stands for.
    pub kind: SymbolKind,
    /// Its declaration or its type, in one line. It may be empty.
    pub detail: String,
    /// Its comment or its description. It may be empty.
    pub markdown: String,
}

/// The overloads of the call that is being typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    /// At least one overload.
    pub signatures: Vec<Signature>,
    /// The index of the overload that fits best.
    pub active_signature: usize,
    /// The index of the argument that is being typed.
    pub active_parameter: usize,
}

/// One overload of a function, or a macro with parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The result, the name and the parameters.
    pub label: String,
    /// The bytes of `label` that each parameter takes.
    pub parameters: Vec<Range<usize>>,
    /// Its comment or its description. It may be empty.
    pub markdown: String,
}

/// A remark to show in a line of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    /// Where the remark goes.
    pub offset: usize,
    /// The remark.
    pub label: String,
}

/// A range to colour by its meaning. It lies within one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    /// The name, or the line.
    pub range: Range<usize>,
    /// What it is.
    pub kind: SemanticTokenKind,
    /// Whether the name is declared here.
    pub is_declaration: bool,
    /// Whether the name is that of a value which the shader cannot assign to.
    pub is_readonly: bool,
    /// Whether the language provides the name.
    pub is_builtin: bool,
}

/// What a [`SemanticToken`] covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SemanticTokenKind {
    /// A name.
    Name(SymbolKind),
    /// A line that a conditional skips.
    Inactive,
}

/// Lines that can be folded: from the line of the range's start to the line of its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoldingRange {
    /// The range. The line of a closing `}`, `#else` or `#endif` is not in it.
    pub range: Range<usize>,
    /// What the lines are.
    pub kind: FoldingKind,
}

/// What a [`FoldingRange`] covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldingKind {
    /// What stands between two braces.
    Block,
    /// A comment, or consecutive lines of comments.
    Comment,
    /// One branch of an `#if`.
    Conditional,
    /// From `#pragma region` to `#pragma endregion`.
    Region,
    /// Consecutive `#include` lines.
    Includes,
}
