//! Translates the IR's functions, instruction by instruction.

pub mod control;
pub mod debug_marks;
pub mod entry;
pub mod exports;
pub mod flow;
pub mod function;
pub mod image;
pub mod inline;
pub mod math;
pub mod primitives;
pub mod queries;
pub mod raw;
pub mod rays;
pub mod vulkan;
pub mod wave;
