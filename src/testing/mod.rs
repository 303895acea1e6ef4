//! What the project's own tests and fuzz targets need from inside the compiler.
//!
//! This module is not part of the API. It exists only under the cargo feature `testing`, which the
//! package turns on for its tests, and anything in it may change.
//!
//! - `builtin_calls` writes a call of every intrinsic and method, from their tables.
//! - `fuzzing` has the bodies of the fuzz targets, which the ordinary tests run too.

pub mod builtin_calls;
pub mod fuzzing;
