//! Builds the SPIR-V module itself: ids, instructions, capabilities and the final words.
//!
//! Nothing in this folder knows the IR's types or ops. Everything else in the back end writes
//! through its [`Writer`].

mod capabilities;
pub mod composite;
mod debug_marks;
mod disassemble;
pub mod extensions;
mod features;
mod instruction;
mod origin;
mod writer;

pub use debug_marks::{DebugMark, DebugSubject, VariableUpdate};
pub use disassemble::disassemble;
pub use instruction::{Id, IdList, Literal, Operand, id_operands, opcode_by_number};
pub use origin::IdOrigin;
pub use writer::{InstructionPosition, SpirvModule, UsedVariable, Writer, id_limit};
