//! The reports of `hlslc layout` that set one shader's buffers side by side under several
//! configurations, such as `dx` and `vk`.
//!
//! - `matching` pairs up the members of the inventories, and decides whether they differ.
//! - `compare` prints the table of `--compare`.
//! - `check` gives the verdict of `--check`.
//! - `advice` searches for an edit that would make the configurations agree, for `check`.

mod advice;
mod check;
mod compare;
mod matching;

pub use check::check;
pub use compare::compare;
pub(super) use matching::{MatchedBuffer, MatchedMember, OccurrenceCounter, match_buffers};
