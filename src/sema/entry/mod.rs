//! Entry points: which functions could be one, and whether those chosen obey their stages' rules.
//!
//! The rest of the checker looks at every declaration, whatever is being compiled. The checks here
//! depend on the profile and on `-E`, and start from a program that has passed the others. They
//! look at the *roots*, which are the functions that the module is made for: one entry point, or a
//! library's shaders and exported functions.
//!
//! - [`candidates()`] and [`choose`] find the entry point and its stage when the flags do not.
//! - [`check`] checks the roots and the code that they reach. Its result tells lowering all that
//!   it needs to know about stages and semantics.
//! - [`oldest_model`] finds the shader model that the roots need.

mod barrier_scopes;
mod call_graph;
mod candidates;
mod checked;
mod checker;
mod choice;
mod interface;
mod micromaps;
mod node_parameters;
mod node_settings;
mod parameters;
mod payloads;
mod profile_advice;
mod reach;
mod reordering;
mod roots;
mod rules;
mod semantic_rules;
mod settings;
mod uses;
mod varyings;

pub use candidates::candidates;
pub use checked::{
    CheckedRoot, CheckedRoots, CheckedShader, FunctionInterface, ParameterPassing, VaryingKey,
    VaryingUse,
};
pub use checker::{check, oldest_model};
pub use choice::{FoundEntry, choose, choose_all};

use crate::base::{Code, Diagnostic, Span};

fn entry_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::EntryPoint, span, message)
}
