//! What is being compiled for: profiles, stages and options.

mod options;
mod profile;

pub use options::{
    BindingShift, BoundRegister, Descriptor, LanguageVersion, Majorness, Options, RegisterClass, SpirvOptions, Target,
    TargetEnv, VulkanLayout,
};
pub use profile::{Profile, ProfileKind, ShaderModel, Stage, Stages};
