//! Errors and warnings: which are reported, where they point, and how they are shown.

mod explanations;
mod failed_calls;
mod follow_on_errors;
mod limits;
mod reporting;
mod syntax_recovery;
