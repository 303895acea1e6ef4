//! The passes that make a function smaller and simpler.
//!
//! Most of them run even under `-Od`. The legalizing passes rely on them to turn resources and
//! texel offsets into globals and constants, and in DXIL the code that is left decides which
//! resources get registers.

mod constant_conditions;
mod dead_code;
mod dead_components;
mod early_exits;
mod fixpoint;
mod if_conversion;
pub(super) mod inline;
pub(super) mod partial_eval;
pub(super) mod promote;
pub(super) mod split_phis;

pub(super) use fixpoint::resimplify;

use super::Pass;

/// Repeats promotion to SSA, constant propagation, unrolling and value numbering until nothing
/// changes, and then removes dead code.
pub const TO_FIXPOINT: Pass = Pass::new("simplification", fixpoint::run);

/// Replaces a phi of a struct or an array with a phi for each part.
pub const SPLIT_PHIS: Pass = Pass::new("splitting phis", split_phis::run);

/// Replaces each `bool` phi that can hold only one value.
pub const CONSTANT_CONDITIONS: Pass = Pass::new("constant conditions", constant_conditions::run);

/// Disconnects the code that feeds only vector components which nothing reads.
pub const DEAD_COMPONENTS: Pass = Pass::new("dead components", dead_components::run);

/// Turns early returns into `else` arms and short branches into selects, and marks the branches
/// that a driver must not flatten.
pub const IF_CONVERSION: Pass = Pass::new("if-conversion", if_conversion::run);

/// Folds and removes dead code once more, if the passes before it left work to do.
pub const CLEAN_UP: Pass = Pass::new("cleaning up", fixpoint::clean_up);
