//! What is being compiled for: profiles, stages and options.

mod entry_rules;
mod language;
mod lowering_rules;
mod options;
mod profile;
pub mod stage_limits;

pub(crate) use entry_rules::EntryRules;
pub(crate) use language::LanguageRules;
pub(crate) use lowering_rules::LoweringRules;
pub use options::*;
pub use profile::{Profile, ProfileKind, ShaderModel, Stage, Stages};
