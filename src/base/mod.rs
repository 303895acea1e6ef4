//! What every stage shares: arenas, symbols, spans, sources, and diagnostics as data.

mod arena;
mod codes;
mod diagnostic;
pub mod limits;
mod span;
mod symbol;

pub use arena::{Arena, Id, IdMap, IdRange};
pub use codes::{Code, Warning};
pub use diagnostic::{Diagnostic, Diagnostics, Result};
pub use span::Span;
pub use symbol::{Symbol, Symbols};
