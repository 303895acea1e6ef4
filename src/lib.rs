//! An HLSL compiler to SPIR-V and DXIL.

mod base;
mod builtins;
pub mod cli;
mod driver;
mod dxil;
mod ir;
mod layout;
mod lower;
mod passes;
mod rootsig;
mod sema;
mod spirv;
mod syntax;
mod target;
mod types;
