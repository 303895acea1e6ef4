//! The tests that run the `hlslc` binary, one module for each area. They share a binary because linking is slow.

#[path = "../harness/mod.rs"]
pub mod harness;

mod checker;
mod coherence;
mod command_line;
mod debugging;
mod diagnostics;
mod dxil;
mod explanations;
mod layout;
mod limits;
mod mistakes;
mod overloads;
mod parity;
mod project;
mod random;
mod reflection;
mod spirv;
mod stages;
mod techniques;
