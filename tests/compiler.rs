//! The tests of the compiler by itself, with one folder for each thing that is tested. They share
//! one binary because linking is slow.
//!
//! Three other folders are test binaries of their own, because they choose at run time which tests
//! to list or to skip: `cases`, `growth` and `interop`.

pub mod support;

mod api;
mod architecture;
mod command_line;
mod debug_info;
mod diagnostics;
mod dxil;
mod ide;
mod ir;
mod language;
mod language_server;
mod layout;
mod random_programs;
mod reflection;
mod robustness;
mod samples;
mod spirv;
