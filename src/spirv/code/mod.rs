//! Translates the IR's functions to SPIR-V, one instruction at a time.
//!
//! `entry_points.rs`, `exports.rs` and `subroutines.rs` open a function and make its `Emitter`.
//! `instructions.rs` then walks the function's body, and hands each op to the file that knows it.
//! An op that needs only its operands is a function of the builder. One that needs the state of the
//! function or of the entry point is a method of the emitter.

mod arithmetic;
mod barriers;
mod byte_buffers;
mod control_flow;
mod debug_marks;
mod emitter;
mod entry_points;
mod exports;
mod image_access;
mod image_queries;
mod images;
mod inline_instructions;
mod instructions;
mod interpolation;
mod math;
mod memory;
mod primitives;
mod query_variables;
mod ray_pipelines;
mod ray_queries;
mod rays;
mod subroutines;
mod vulkan_intrinsics;
mod waves;

pub use entry_points::write_entry_point;
pub use exports::write_export;
