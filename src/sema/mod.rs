//! Semantic analysis: turns the syntax tree into the typed tree.
//!
//! It resolves names, picks overloads, instantiates templates, and makes every conversion explicit.
//! Every function body is checked, called or not. The exception is a template's body, which is
//! checked once for each instance that is called.
//!
//! The result is a [`Model`], which is plain data and outlives the check. Three checkers build it.
//! They reach it through one [`CheckContext`], which also reports errors and knows the current
//! scope.
//!
//! | Checker | Checks | Folders |
//! |---|---|---|
//! | [`DeclChecker`] | Declarations and types | `declarations`, `type_resolution`, `templates` |
//! | [`bodies::BodyChecker`] | The statements of one function | `bodies` |
//! | [`expressions::ExprChecker`] | Expressions | `expressions`, `calls` |
//!
//! The checkers call each other, because declarations hold expressions and expressions name types.
//! [`boundary`] lists those calls. `names`, `conversions` and `constant_evaluation` serve all three
//! checkers. `entry` reads the finished program, and finds and checks its entry points.

mod bodies;
mod boundary;
mod calls;
mod constant_evaluation;
mod context;
mod conversions;
mod declarations;
pub mod entry;
mod expressions;
mod model;
mod names;
mod templates;
mod type_resolution;

use bumpalo::Bump;

pub use model::tree::Program;
pub use model::{Model, Node, print, tree};

use crate::base::{Diagnostics, Symbols};
use crate::syntax::ast;
use crate::target::Options;
use context::CheckContext;
use declarations::DeclChecker;
use expressions::BodyState;

/// Checks a translation unit, and returns all that was learnt about it.
///
/// The typed tree is allocated in `bump`. A model is returned even after errors, but then it lacks
/// the declarations and statements that had them, and must not be lowered.
pub fn analyze<'a>(
    bump: &'a Bump,
    unit: &[&'a ast::Decl<'a>],
    symbols: &mut Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Model<'a> {
    let model = Model::new(options.version, symbols.count());
    let mut cx = CheckContext::new(model, bump, symbols, options, diagnostics);

    let mut checker = DeclChecker {
        cx: &mut cx,
        body: &mut BodyState::default(),
    };
    checker.check_namespace_members(unit);

    // These two steps need the whole file: a template may be defined after its last call, and any
    // global may add a member to `$Globals`.
    checker.check_bodies_awaiting_definition();
    checker.close_globals_buffer();

    cx.model
}
