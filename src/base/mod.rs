//! What every stage shares: arenas, symbols, spans, sources, and diagnostics as data.

mod arena;
mod byte_reader;
mod codes;
mod diagnostic;
pub mod files;
mod fingerprint;
pub mod limits;
mod source;
mod source_map;
mod span;
mod symbol;

pub use arena::{Arena, Id, IdMap, IdRange};
pub use byte_reader::ByteReader;
pub use codes::{Code, Origin, Warning};
pub use diagnostic::{Diagnostic, DiagnosticKind, Diagnostics, Requirement, Result, closest};
pub use fingerprint::Fingerprint;
pub use source::SourceFile;
pub use source_map::{Point, SourceMap};
pub use span::Span;
pub use symbol::{Spelling, Symbol, Symbols};
