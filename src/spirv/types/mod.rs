//! The IR's types, constants and values in SPIR-V, and how memory holds them.

pub mod addresses;
pub mod arithmetic;
pub mod builder;
pub mod formats;
pub mod inline_decorations;
pub mod place;
pub mod storage;
