//! The state and the services that all checkers share during one check.
//!
//! [`CheckContext`] owns the [`Model`] while it is being built, and adds what matters only
//! meanwhile: the inputs, the diagnostics, and where in the source the check is. Its methods never
//! check a type, an expression or a statement, so they never call back into a checker.
//!
//! - `diagnostics` reports errors and warnings.
//! - `logging` logs what names refer to, for an editor.
//! - `nesting` runs a check in another scope, in a template's instance, or tentatively.
//! - `nodes` allocates the nodes of the typed tree.
//! - `work_limits` bounds the work of overload resolution and template instantiation.
//!
//! The context's methods for lookup are in `sema::names`, and those for implicit conversions are in
//! `sema::conversions`.

mod diagnostics;
mod logging;
mod nesting;
mod nodes;
mod work_limits;

pub use diagnostics::{CheckResult, ErrorReported, MOST_SHOWN_INSTANTIATIONS, reject_error_type};
pub use nesting::{Checker, TentativeCheck};

use bumpalo::Bump;

use super::CheckOptions;
use super::model::{InstantiationId, LoggedName, Model, OpenBuffer};
use super::names::{BlockNames, ScopePosition};
use crate::base::{Diagnostics, Symbols};
use crate::target::{LanguageRules, LanguageVersion};

/// What every checker borrows. `'a` is the lifetime of the syntax tree and the typed tree, and `'c`
/// is that of the other inputs.
pub struct CheckContext<'a, 'c> {
    /// All that has been learnt so far.
    pub model: Model<'a>,

    /// The arena of the typed tree.
    pub bump: &'a Bump,
    pub symbols: &'c mut Symbols,
    pub options: &'c CheckOptions,
    /// The rules of the language that depend on the target.
    pub target_rules: &'static LanguageRules,
    /// Add to these through [`Self::report`], which knows about templates and tentative checks.
    pub diagnostics: &'c mut Diagnostics,
    /// The entries that this check will add to the model's log of names.
    pub logged_names: Vec<LoggedName<'a>>,

    /// Where names are being looked up and declared.
    pub position: ScopePosition,
    /// The names that the open blocks declare.
    pub block_names: BlockNames<'a>,
    /// The `cbuffer` and `tbuffer` blocks round the current declaration, the innermost last.
    pub open_buffers: Vec<OpenBuffer<'a>>,
    /// The innermost template instantiation that is in progress.
    pub instantiation: Option<InstantiationId>,
    /// How many expressions enclose what is being checked, through all the instantiations that are
    /// in progress.
    pub expression_depth: u32,
    /// The innermost tentative check that is in progress.
    pub tentative: Option<TentativeCheck>,
}

impl<'a, 'c> CheckContext<'a, 'c> {
    /// Returns a context that adds to `model`, starting in the global scope.
    pub fn new(
        model: Model<'a>,
        bump: &'a Bump,
        symbols: &'c mut Symbols,
        options: &'c CheckOptions,
        diagnostics: &'c mut Diagnostics,
    ) -> Self {
        CheckContext {
            model,
            bump,
            symbols,
            options,
            target_rules: options.target.language_rules(),
            diagnostics,
            logged_names: Vec::new(),
            position: ScopePosition::GLOBAL,
            block_names: BlockNames::default(),
            open_buffers: Vec::new(),
            instantiation: None,
            expression_depth: 0,
            tentative: None,
        }
    }

    /// Whether the language version of `-HV` is `version` or a later one.
    pub fn is_at_least(&self, version: LanguageVersion) -> bool {
        self.model.version >= version
    }

    /// Whether the current declaration is inside a `cbuffer` or a `tbuffer`. Outside them, a
    /// uniform that is not a resource goes to `$Globals`.
    pub fn in_buffer_block(&self) -> bool {
        !self.open_buffers.is_empty()
    }
}
