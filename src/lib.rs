//! An HLSL compiler to SPIR-V and DXIL.

mod base;

mod dxil;

mod rootsig;
mod spirv;

pub mod cli;

mod driver;

mod syntax;

mod target;

mod ir;

mod passes;

mod types;
