//! Reads LLVM 3.7 bitcode into a plain [`Module`].
//!
//! [`Module::read`] checks what it reads, so that users of a module can rely on these rules:
//!
//! - Every id is valid, so indexing an arena with it cannot fail.
//! - A type refers only to types before it, and no constant contains itself.
//! - An instruction has the operands and the blocks that its [`Operation`] lists.
//!
//! Nothing else is checked. Operands may have the wrong types, types and constants may be nested
//! to any depth, and metadata and instructions may form cycles. A walk over any of them must limit
//! its own depth and its own work.
//!
//! | Files | Job |
//! |---|---|
//! | `module`, `instruction`, `metadata` | The data structures, and their accessors |
//! | `debug_nodes` | The table of the kinds of debug node and their fields |
//! | `bitstream` | Splits the bits into blocks and records |
//! | `parse/` | Builds the module from the records |

mod bitstream;
pub mod debug_nodes;
mod instruction;
mod metadata;
mod module;
mod parse;

pub use self::instruction::*;
pub use self::metadata::*;
pub use self::module::*;
use super::ReadError;

type Result<T> = std::result::Result<T, ReadError>;

/// The error for bitcode that breaks the format. `problem` is a clause.
fn damaged(problem: &str) -> ReadError {
    ReadError::new(format!("the bitcode is damaged: {problem}"))
}

/// The error for a feature of LLVM that no DXIL compiler writes. `feature` is a noun.
fn unsupported(feature: &str) -> ReadError {
    ReadError::new(format!(
        "the bitcode has {feature}, which DXIL does not use"
    ))
}
