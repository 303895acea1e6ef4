//! Translates loads, stores and atomics.
//!
//! The IR names a variable or a buffer, and an access path of indices into it. `access` finds which
//! kind of memory that is, and hands the instruction to one of these:
//!
//! | File | Memory | DXIL |
//! |---|---|---|
//! | `flattened` | Locals, statics and groupshared | `load` and `store` in arrays of scalars |
//! | `unflattened` | Payloads and linked parameters | `load` and `store` in DXC's struct types |
//! | `buffers` | Constant, structured and raw buffers | `dx.op` calls on a handle |
//! | `varyings` | A stage's inputs and outputs | `dx.op` calls on a signature element |
//!
//! `offset` has the address arithmetic that they share.

mod access;
pub mod buffers;
mod flattened;
mod offset;
pub mod unflattened;
mod varyings;

pub use self::access::handle_placeholder;
pub use self::flattened::FlattenedVariables;
