//! The library's public API.

mod compile;
