//! An HLSL compiler to SPIR-V and DXIL.

mod base;

mod dxil;

mod rootsig;
mod spirv;

mod syntax;

mod target;

mod ir;

mod passes;

mod types;
