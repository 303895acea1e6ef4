//! Every limit on what a shader may ask for. Each is far above what real shaders use.

use super::{Code, Diagnostic, Span};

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

    pub fn exceeded(self, span: Span) -> Diagnostic {
        Diagnostic::error(Code::LimitExceeded, span, format!("more than the limit of {} {}", self.most, self.what))
    }
}

// Syntax.

// Types.

pub const TYPE_SIZE: Limit = Limit { what: "scalars in one type", most: 1 << 24 };
pub const TYPE_DEPTH: Limit = Limit { what: "levels of nested types", most: 128 };
pub const TEMPLATE_DEPTH: Limit = Limit { what: "nested template instantiations", most: 256 };

// Passes.

// Targets.
