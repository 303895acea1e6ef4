//! Every limit on what a shader may ask for. Each is far above what real shaders use.
//!
//! The limits turn absurd input into an error, where it would otherwise take unbounded time, memory
//! or stack. Those for SPIR-V are the specification's own. The book's table is made from this file.

use super::{Code, Diagnostic, Result, Span};

/// The greatest number of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// What is counted, as a plural noun phrase.
    pub what: &'static str,
    pub most: u64,
}

impl Limit {
    pub fn allows(self, count: u64) -> bool {
        count <= self.most
    }

    /// Fails, with an error at `span`, if `count` is over the limit.
    #[inline]
    pub fn check(self, count: u64, span: Span) -> Result<()> {
        if self.allows(count) {
            Ok(())
        } else {
            Err(self.exceeded(span).into())
        }
    }

    /// The error that names this limit.
    #[cold]
    pub fn exceeded(self, span: Span) -> Diagnostic {
        Diagnostic::error(
            Code::LimitExceeded,
            span,
            format!("more than the limit of {} {}", self.most, self.what),
        )
    }
}

// Syntax.

pub const FILE_SIZE: Limit = Limit {
    what: "bytes in one file",
    most: 1 << 26,
};
pub const SOURCE_SIZE: Limit = Limit {
    what: "bytes of source, counting each include and macro use",
    most: 1 << 30,
};
pub const TOKENS: Limit = Limit {
    what: "tokens after preprocessing",
    most: 1 << 24,
};
pub const INCLUDE_DEPTH: Limit = Limit {
    what: "nested includes",
    most: 200,
};
pub const INCLUDES: Limit = Limit {
    what: "includes",
    most: 1 << 16,
};
pub const MACRO_TOKENS: Limit = Limit {
    what: "tokens made by macros",
    most: 1 << 24,
};
pub const MACRO_DEPTH: Limit = Limit {
    what: "macro calls nested in arguments",
    most: 1024,
};
pub const MACRO_PARAMETERS: Limit = Limit {
    what: "parameters of one macro",
    most: 1024,
};
pub const NESTING: Limit = Limit {
    what: "nested brackets",
    most: 1024,
};
pub const QUALIFIERS: Limit = Limit {
    what: "`::` in one name",
    most: 64,
};
/// A chain such as `a + b + c` or `else if … else if …` deepens the tree without any brackets.
pub const CHAIN: Limit = Limit {
    what: "operators and branches in one chain",
    most: 1 << 15,
};
pub const SYNTAX_ERRORS: Limit = Limit {
    what: "syntax errors mended in one run",
    most: 100,
};
/// The parser mends a syntax error by trying edits, and parses again after each.
pub const REPAIR_WORK: Limit = Limit {
    what: "tokens parsed again to mend syntax errors",
    most: 1 << 23,
};

// Types.

pub const TYPE_SIZE: Limit = Limit {
    what: "scalars in one type",
    most: 1 << 24,
};
pub const TYPE_BYTES: Limit = Limit {
    what: "bytes in a type with `[[vk::offset]]`",
    most: 1 << 30,
};
pub const TYPE_DEPTH: Limit = Limit {
    what: "levels of nested types",
    most: 128,
};
/// Lowering handles these operations one scalar at a time.
pub const ELEMENTWISE: Limit = Limit {
    what: "scalars in one cast, list or byte-address access",
    most: 1 << 20,
};
pub const STRUCT_RESOURCES: Limit = Limit {
    what: "resources in one global struct",
    most: 4096,
};
pub const VARYINGS: Limit = Limit {
    what: "scalars in one input or output of a stage",
    most: 4096,
};
pub const TEMPLATE_INSTANCES: Limit = Limit {
    what: "uses of templates",
    most: 1 << 17,
};
pub const TEMPLATE_DEPTH: Limit = Limit {
    what: "nested template instantiations",
    most: 256,
};
/// A template can be instantiated at the bottom of a deep expression in another template, and the
/// stack has to hold all those expressions.
pub const TEMPLATE_EXPRESSION_DEPTH: Limit = Limit {
    what: "expressions round a nested template instantiation",
    most: 1 << 14,
};
pub const OVERLOADS_TRIED: Limit = Limit {
    what: "overloads compared with calls and declarations",
    most: 1 << 25,
};
pub const TEMPLATES_TRIED: Limit = Limit {
    what: "templates and specializations tried",
    most: 1 << 20,
};
pub const NAMESPACES_SEARCHED: Limit = Limit {
    what: "namespaces and overloads searched for `using`",
    most: 1 << 23,
};

// Layout reports.

pub const LAYOUT_LINES: Limit = Limit {
    what: "members or cells in a layout report",
    most: 1 << 16,
};
pub const DECODED: Limit = Limit {
    what: "scalars decoded from one dump",
    most: 1 << 22,
};

// Passes.

pub const EXPANSION: Limit = Limit {
    what: "instructions from inlining and unrolling",
    most: 1 << 21,
};
/// This bounds the phis that are made when variables are promoted and aggregates are split.
pub const MERGED_VALUES: Limit = Limit {
    what: "members and resources merged where branches meet",
    most: 1 << 22,
};
pub const INLINED_NESTING: Limit = Limit {
    what: "nested calls, branches and loops",
    most: 1 << 13,
};
pub const UNROLLED_TRIPS: Limit = Limit {
    what: "trips of an unrolled loop",
    most: 1 << 14,
};

// Targets.

pub const DXIL_SCALARS: Limit = Limit {
    what: "scalar values in one DXIL shader",
    most: 1 << 22,
};
pub const SPIRV_WORDS: Limit = Limit {
    what: "words in one SPIR-V instruction",
    most: 65535,
};
pub const SPIRV_IDS: Limit = Limit {
    what: "values in a SPIR-V module",
    most: 4_194_303,
};
pub const SPIRV_NESTING: Limit = Limit {
    what: "nested branches and loops in SPIR-V",
    most: 1023,
};
pub const SPIRV_CASES: Limit = Limit {
    what: "cases in a SPIR-V switch",
    most: 16383,
};
pub const SPIRV_MEMBERS: Limit = Limit {
    what: "members in a SPIR-V struct",
    most: 16383,
};
pub const SPIRV_FLATTENED: Limit = Limit {
    what: "bindings for one flattened resource array",
    most: 65535,
};
pub const SPIRV_LOCATIONS: Limit = Limit {
    what: "input or output locations",
    most: 4096,
};
