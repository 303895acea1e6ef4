//! The harness that the test binaries share.
//!
//! Tests run the `hlslc` binary as a user would, at one of three levels:
//!
//! - [`compile`], [`emit`] and [`refusal`] compile one shader from a string. Every module that
//!   comes out is validated.
//! - [`execute`] also runs the shader, and compares its buffers with the expected values.
//! - [`Folder`] runs any command line among files that the test writes.
//!
//! Flags are always one string, which is split at spaces. `tests/run` installs the programs that
//! the harness calls.

pub mod bitstream;
mod compile;
pub mod container;
pub mod execution;
mod folder;
pub mod language_client;
mod listing;
pub mod random;
pub mod random_structs;
mod repository;
mod text;
pub mod tools;
mod validation;

pub use self::compile::{Compiled, compile, compile_with_dxc, emit, refusal, try_compile};
pub use self::execution::{execute, try_execute};
pub use self::folder::{Folder, Output, outputs};
pub use self::listing::Listing;
pub use self::repository::{files_under, repository};
pub use self::text::{PLAIN, numbered, squeeze_spaces};
pub use self::validation::validate;
