//! The shape of the IR that lowering and the shared passes make of a shader.

mod aggregates;
mod function_text;
