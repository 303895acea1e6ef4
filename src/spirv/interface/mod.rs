//! Declares what a Vulkan pipeline sees of the module: its global variables and execution modes.
//!
//! [`resources`] has the descriptors and their bindings, and [`varyings`] has the inputs and the
//! outputs of a stage. Most variables are declared when the code first uses them, so a module has
//! none that it does not need.

mod execution_modes;
mod globals;
mod payloads;
pub mod resources;
pub mod varyings;

pub use execution_modes::ExecutionModes;

use globals::Globals;
use payloads::Payloads;
use resources::Resources;

/// The global variables that all the functions of a module share.
#[derive(Default)]
pub struct SharedVariables {
    pub resources: Resources,
    pub globals: Globals,
    pub payloads: Payloads,
}
