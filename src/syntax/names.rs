//! What the classifier must know of a word: whether it is a keyword, a type or a template.

use super::ast::Modifiers;
use super::token::Kind;
use crate::base::{IdMap, Spelling, Symbol, Symbols};

/// Each table is a `match`, which costs nothing until a word is met, and a list for suggestions.
macro_rules! words {
    ($list:ident, $lookup:ident -> $result:ident: $($($text:literal)|+ => $value:ident,)*) => {
        const $list: &[&str] = &[$($($text,)+)*];

        pub fn $lookup(text: &str) -> Option<$result> {
            match text {
                $($($text)|+ => Some($result::$value),)*
                _ => None,
            }
        }
    };
}

words! { KEYWORDS, keyword -> Kind:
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

words! { MODIFIERS, modifier -> Modifiers:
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
    "inline" => INLINE,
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

/// The modifiers that are names too, unless another word follows.
const SOFT: Modifiers = Modifiers::PRECISE
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER)
    .union(Modifiers::GLOBALLYCOHERENT)
    .union(Modifiers::REORDERCOHERENT)
    .union(Modifiers::INDICES)
    .union(Modifiers::VERTICES)
    .union(Modifiers::PRIMITIVES)
    .union(Modifiers::PAYLOAD);

/// The modifiers that people take for names. They are reserved, but mean nothing unless a type follows.
const EVERYDAY: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEAR)
    .union(Modifiers::CENTROID)
    .union(Modifiers::SHARED)
    .union(Modifiers::INOUT);

pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(MODIFIERS).copied()
}

bitflags::bitflags! {
    /// What an identifier names where the classifier stands. Most variables and all functions have no bit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Meaning: u8 {
        const TYPE = 1;
        const TEMPLATE = 1 << 1;
        const ENUM = 1 << 2;
        /// A variable, a field or an enumerator whose name has other meanings too.
        const VALUE = 1 << 3;
        /// It is declared in a function or is a template's parameter, so it hides the members of every scope.
        const LOCAL = 1 << 4;
    }
}

/// `float`, `float3` or `float3x3`, and their kin.
pub fn is_numeric_type(text: &str) -> bool {
    let is_scalar = |name: &[u8]| {
        matches!(
            name,
            b"bool" | b"int" | b"uint" | b"dword" | b"half" | b"float" | b"double"
        ) || matches!(
            name,
            b"min10float" | b"min16float" | b"min12int" | b"min16int" | b"min16uint"
        ) || matches!(
            name,
            b"int16_t" | b"int32_t" | b"int64_t" | b"uint16_t" | b"uint32_t" | b"uint64_t"
        ) || matches!(
            name,
            b"float16_t" | b"float32_t" | b"float64_t" | b"int8_t4_packed" | b"uint8_t4_packed"
        )
    };
    match text.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] | scalar => {
            is_scalar(scalar)
        }
    }
}

fn builtin_meaning(text: &str) -> Meaning {
    let template = Meaning::TYPE | Meaning::TEMPLATE;
    let resource = ["RW", "RasterizerOrdered", "Feedback", "Sampled"]
        .iter()
        .find_map(|access| text.strip_prefix(access));
    match resource.unwrap_or(text) {
        "vector" | "matrix" | "RayQuery" | "InputPatch" | "OutputPatch" => template,
        "Buffer" | "ConstantBuffer" | "TextureBuffer" => template,
        "StructuredBuffer" | "AppendStructuredBuffer" | "ConsumeStructuredBuffer" => template,
        "Texture1D" | "Texture2D" | "Texture2DMS" | "Texture3D" | "TextureCube" | "TextureCUBE" => {
            template
        }
        "Texture1DArray" | "Texture2DArray" | "Texture2DMSArray" | "TextureCubeArray"
        | "TextureCUBEArray" => template,
        "PointStream" | "LineStream" | "TriangleStream" | "SubpassInput" | "SubpassInputMS" => {
            template
        }
        "DispatchNodeInputRecord" | "GroupNodeInputRecords" | "ThreadNodeInputRecord" => template,
        "NodeOutput" | "NodeOutputArray" | "ThreadNodeOutputRecords" | "GroupNodeOutputRecords" => {
            template
        }
        "BufferPointer" | "SpirvType" | "SpirvOpaqueType" | "integral_constant" | "Literal" => {
            template
        }
        "ext_type" | "ext_result_id" => template,
        "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast" => {
            Meaning::TEMPLATE
        }
        "void" | "ByteAddressBuffer" | "SamplerState" | "SamplerComparisonState" | "RayDesc" => {
            Meaning::TYPE
        }
        "RaytracingAccelerationStructure" | "BuiltInTriangleIntersectionAttributes" => {
            Meaning::TYPE
        }
        "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Meaning::TYPE,
        "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Meaning::TYPE,
        _ if is_numeric_type(text) => Meaning::TYPE,
        _ => Meaning::empty(),
    }
}

/// The built-in methods that take template arguments.
pub fn is_template_method(text: &str) -> bool {
    matches!(text, "Load" | "Store" | "GetAttributes")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Word {
    #[default]
    NotMet,
    Name,
    Keyword(Kind),
    /// A modifier before another word, and otherwise a token of this kind.
    ModifierOr(Kind),
    /// A modifier before a type, and otherwise `uint`.
    Unsigned,
}

/// Each symbol is looked up in the tables once, when it is first met.
#[derive(Clone, Default)]
pub struct Names {
    words: IdMap<Spelling, Word>,
    pub meanings: IdMap<Spelling, Meaning>,
}

impl Names {
    #[inline]
    pub fn word(&mut self, symbol: Symbol, symbols: &Symbols) -> Word {
        match self.words[symbol] {
            Word::NotMet => self.meet(symbol, &symbols[symbol]),
            word => word,
        }
    }

    #[inline]
    pub fn is_known_name(&self, symbol: Symbol) -> bool {
        matches!(self.words[symbol], Word::Name)
    }

    #[cold]
    fn meet(&mut self, symbol: Symbol, text: &str) -> Word {
        self.meanings[symbol] = builtin_meaning(text);
        self.words[symbol] = match modifier(text) {
            Some(Modifiers::UNSIGNED) => Word::Unsigned,
            Some(modifier) if SOFT.contains(modifier) => Word::ModifierOr(Kind::Ident),
            Some(modifier) if EVERYDAY.contains(modifier) => Word::ModifierOr(Kind::Reserved),
            Some(_) => Word::Keyword(Kind::Modifier),
            None => keyword(text).map_or(Word::Name, Word::Keyword),
        };
        self.words[symbol]
    }
}
