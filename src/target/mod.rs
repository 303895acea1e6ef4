//! What is being compiled for: the target, the profile and the options.
//!
//! Shared code does not ask which target it has. It reads a named rule from one of the tables here,
//! each of which has a row for DXIL and a row for SPIR-V.

mod debug_options;
mod entry_rules;
mod language;
mod lowering_rules;
mod options;
mod profile;
mod spirv_options;
mod stage;
pub mod stage_limits;
mod virtual_dir;

pub use debug_options::*;
pub use entry_rules::EntryRules;
pub(crate) use language::LanguageRules;
pub use lowering_rules::LoweringRules;
pub use options::*;
pub use profile::{Profile, ProfileKind, ShaderModel};
pub use spirv_options::*;
pub use stage::{Stage, Stages};
pub use virtual_dir::VirtualDir;
