//! The library's public API.

mod compile;
mod dxc_arguments;
mod reuse;
