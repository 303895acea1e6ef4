//! What is being compiled for: profiles, stages and options.

mod language;
mod options;
mod profile;
pub mod stage_limits;

pub(crate) use language::LanguageRules;
pub use options::*;
pub use profile::{Profile, ProfileKind, ShaderModel, Stage, Stages};
