//! An HLSL compiler to SPIR-V and DXIL.

mod base;

mod syntax;

mod target;

mod ir;

mod types;
