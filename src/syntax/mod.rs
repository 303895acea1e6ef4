//! From source text to the untyped syntax tree.

pub mod ast;
