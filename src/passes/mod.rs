//! The passes that turn lowered IR into the IR that [`crate::ir`] promises the back ends.
//!
//! This module holds the passes, but does not decide which of them run. Each back end describes
//! that as a [`Pipeline`], in its own `passes.rs`, and the driver hands the pipeline to [`run`]. No
//! pass asks which target it compiles for: it reads one of the pipeline's [`Capabilities`], or it
//! is in only one back end's list.
//!
//! | Folder | Contents |
//! |---|---|
//! | [`simplify`] | Inlining, promotion to SSA, unrolling, value numbering and dead code |
//! | [`legalize`] | Rewrites of what a target cannot express |
//! | [`check`] | Errors and warnings that need inlined and simplified code |
//! | `debug` | The upkeep of debug values while the other passes change the code |
//! | `analysis` | Questions about a function that several passes ask |
//!
//! Two terms recur. A *root* is a function that the finished module keeps: an entry point, a hull
//! shader's patch function or a library's export. A *construct* is an instruction that owns
//! blocks: an `if`, a `loop`, a `switch` or a `scope`.

mod analysis;
mod budget;
pub mod check;
mod context;
mod debug;
mod editor;
pub mod legalize;
mod pipeline;
mod runner;
pub mod simplify;
#[cfg(test)]
mod tests;

pub use pipeline::{Capabilities, ModulePass, Pass, Pipeline};
pub use runner::run;
