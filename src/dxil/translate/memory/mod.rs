//! Translates loads, stores and atomics.
//!
//! The IR names a variable or a buffer, and an access path of indices into it. `access` finds which
//! kind of memory that is, and hands the instruction to one of these:
//!
//! | File | Memory | DXIL |
//! |---|---|---|
//! | `flattened` | Locals, statics and groupshared | `load` and `store` in arrays of scalars |
//! | `unflattened` | Payloads, records, linked parameters | `load` and `store` in DXC's structs |
//! | `buffers` | Constant, structured and raw buffers | `dx.op` calls on a handle |
//! | `varyings` | A stage's inputs and outputs | `dx.op` calls on a signature element |
//! | `handles` | Globals that are resources | A placeholder for a handle |
//!
//! `buffer_address` finds where a value lies in a buffer, and `interpolation` reads a pixel
//! shader's input at another point than its own. `offset` and `atomics` have the address arithmetic
//! and the atomic operations that the kinds of memory share.

mod access;
pub mod atomics;
mod buffer_address;
pub mod buffers;
mod flattened;
mod handles;
mod interpolation;
mod offset;
pub mod unflattened;
mod varyings;

pub use self::buffer_address::BufferAddress;
pub use self::flattened::FlattenedVariables;
pub use self::handles::handle_placeholder;
