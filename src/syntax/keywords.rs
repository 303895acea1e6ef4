//! The spellings of HLSL's keywords, and of the modifiers that stand beside a type.
//!
//! The names of built-in types, such as `float`, are not keywords in this compiler.

use super::ast::Modifiers;
use super::token::TokenKind;

/// Makes two things from one table of `"spelling" => Value` rows: a function that looks a spelling
/// up, and a list of all the spellings for suggestions.
///
/// The function is a `match`, so there is no table to build when the compiler starts.
macro_rules! word_table {
    (
        const $list:ident;
        $(#[$doc:meta])*
        pub fn $lookup:ident -> $result:ident;
        $($($spelling:literal)|+ => $value:ident,)*
    ) => {
        const $list: &[&str] = &[$($($spelling,)+)*];

        $(#[$doc])*
        pub fn $lookup(text: &str) -> Option<$result> {
            match text {
                $($($spelling)|+ => Some($result::$value),)*
                _ => None,
            }
        }
    };
}

word_table! {
    const KEYWORDS;
    /// Returns the kind of token that `text` is, if it is a keyword other than a modifier.
    pub fn keyword -> TokenKind;

    "break" => Break,
    "case" => Case,
    "cbuffer" | "tbuffer" => Buffer,
    "class" => Class,
    "continue" => Continue,
    "__decltype" => Decltype,
    "default" => Default,
    "discard" => Discard,
    "do" => Do,
    "else" => Else,
    "enum" => Enum,
    "for" => For,
    "if" => If,
    "interface" => Interface,
    "namespace" => Namespace,
    "operator" => Operator,
    "return" => Return,
    "sampler_state" => SamplerState,
    "sizeof" => SizeOf,
    "_Static_assert" => StaticAssert,
    "struct" => Struct,
    "switch" => Switch,
    "technique" | "Technique" | "technique10" | "technique11" => Technique,
    "template" => Template,
    "this" => This,
    "true" | "false" => Bool,
    "typedef" => Typedef,
    "typename" => Typename,
    "using" => Using,
    "while" => While,
}

word_table! {
    const MODIFIERS;
    /// Returns the modifier that `text` spells, if it spells one.
    pub fn modifier -> Modifiers;

    "center" => CENTER,
    "centroid" => CENTROID,
    "column_major" => COLUMN_MAJOR,
    "const" => CONST,
    "export" => EXPORT,
    "extern" => EXTERN,
    "globallycoherent" => GLOBALLYCOHERENT,
    "groupshared" => GROUPSHARED,
    "in" => IN,
    "indices" => INDICES,
    "inline" | "__inline" | "__inline__" => INLINE,
    "inout" => INOUT,
    "line" => LINE,
    "lineadj" => LINEADJ,
    "linear" => LINEAR,
    "nointerpolation" => NOINTERPOLATION,
    "noperspective" => NOPERSPECTIVE,
    "out" => OUT,
    "payload" => PAYLOAD,
    "point" => POINT,
    "precise" => PRECISE,
    "primitives" => PRIMITIVES,
    "reordercoherent" => REORDERCOHERENT,
    "row_major" => ROW_MAJOR,
    "sample" => SAMPLE,
    "shared" => SHARED,
    "snorm" => SNORM,
    "static" => STATIC,
    "triangle" => TRIANGLE,
    "triangleadj" => TRIANGLEADJ,
    "uniform" => UNIFORM,
    "unorm" => UNORM,
    "unsigned" => UNSIGNED,
    "vertices" => VERTICES,
    "volatile" => VOLATILE,
}

/// Returns the spelling of every keyword and every modifier.
pub fn all() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(MODIFIERS).copied()
}
