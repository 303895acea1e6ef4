//! Translates the IR's nested constructs into SPIR-V's structured control flow.
//!
//! In the IR, an `If`, a `Loop`, a `Switch` or a `Scope` owns its blocks, and an `Exit` may leave
//! any enclosing one with values for its results. SPIR-V has a flat list of blocks, in which a
//! construct is a header that names its *merge block*. Values travel through phis, and a branch may
//! go only to a few of the merge blocks round it.
//!
//! `branches.rs` and `constructs.rs` choose the SPIR-V constructs for the IR's. They drive
//! `structured.rs`, which writes the headers and the merge blocks, with phis from `phis.rs`.

mod branches;
mod constructs;
mod phis;
mod state;
mod structured;

pub use state::ControlState;
