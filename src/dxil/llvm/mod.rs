//! An in-memory LLVM 3.7 module, cut down to what DXIL allows, with its bitcode writer. Nothing
//! here knows the compiler's IR or how it is translated.
//!
//! DXIL is LLVM IR as it was in version 3.7. Unlike today's LLVM it has typed pointers (`float*`),
//! and it describes variables to a debugger by calls of intrinsics.
//!
//! Constants, globals, functions, parameters and instructions are all [`Value`]s in one arena of
//! the [`Module`]. Nothing is ever deleted from that arena: an instruction dies by leaving its
//! block, and only what a defined function or the named metadata reaches is written.
//!
//! | Files | Job |
//! |---|---|
//! | `module`, `instruction`, `types`, `attributes` | The data structures |
//! | `opcodes` | The table of DXIL's own operations, which are calls to LLVM |
//! | `constants`, `metadata`, `debug_metadata` | Make and read interned constants and metadata |
//! | `incoming` | Finds the predecessors of each block |
//! | `numbering/` | Finds what is in use, and numbers it in LLVM's order |
//! | `bitcode/` | Writes the numbered module as bitcode |

mod attributes;
mod bitcode;
mod constants;
pub mod debug_metadata;
mod dominators;
mod incoming;
mod instruction;
mod metadata;
mod module;
mod numbering;
mod opcodes;
pub mod types;

pub use self::attributes::FunctionAttributes;
pub use self::bitcode::codes as bitcode_codes;
pub use self::dominators::common_ancestor;
pub use self::incoming::IncomingEdges;
pub use self::instruction::{
    AtomicRmwOp, BinaryOp, Block, BlockData, CastOp, Edge, Predicate, Terminator, ValueKind,
    ValueList,
};
pub use self::metadata::{AttachmentKind, MdNode};
pub use self::module::{Function, Module, SourceLoc, Value, ValueData};
pub use self::opcodes::{Effect, Op};
