//! What is being compiled for: profiles, stages and options.

mod options;
mod profile;
pub mod stage_limits;

pub use options::*;
pub use profile::{Profile, ProfileKind, ShaderModel, Stage, Stages};
