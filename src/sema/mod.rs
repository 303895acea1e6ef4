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
mod long_vectors;
mod model;
mod names;
mod options;
mod templates;
mod type_resolution;

use bumpalo::Bump;

pub use calls::general_method_signature;
pub use expressions::swizzle_type;
pub use model::format_scalar;
pub use model::tree::Program;
pub use model::{
    BuiltinEntity, CURSOR_NAME, DeclaredName, Entity, LoggedName, Model, NameMeaning, Node, print,
    tree,
};
pub use names::{builtin_names, find_builtin};
pub use options::CheckOptions;

use crate::base::{Diagnostics, Symbols};
use crate::syntax::ast;
use context::CheckContext;
use declarations::DeclChecker;
use expressions::BodyState;

/// Adds the declarations of a file to a model, in order.
///
/// Only the model passes from one declaration of the file's own level to the next. So a check can
/// stop between any two, and another can go on from a copy of the model.
pub struct FileCheck<'a, 'c>(CheckContext<'a, 'c>);

impl<'a, 'c> FileCheck<'a, 'c> {
    /// Starts after the declarations that `model` has. The typed tree is allocated in `bump`.
    pub fn new(
        model: Model<'a>,
        bump: &'a Bump,
        symbols: &'c mut Symbols,
        options: &'c CheckOptions,
        diagnostics: &'c mut Diagnostics,
    ) -> Self {
        FileCheck(CheckContext::new(
            model,
            bump,
            symbols,
            options,
            diagnostics,
        ))
    }

    pub fn add_declarations(&mut self, declarations: &[&'a ast::Decl<'a>]) {
        if self.0.options.logs_names {
            let kept = self.0.bump.alloc_slice_copy(declarations);
            self.0.model.name_log.declarations.push(kept);
        }
        for &declaration in declarations {
            let mut checker = DeclChecker {
                cx: &mut self.0,
                body: &mut BodyState::default(),
            };
            checker.check_namespace_members(&[declaration]);
        }
    }

    /// Takes the two steps that need the whole file: a template's body is checked after its last
    /// call, and any global may add a member to `$Globals`.
    pub fn finish(&mut self) {
        let mut checker = DeclChecker {
            cx: &mut self.0,
            body: &mut BodyState::default(),
        };
        checker.check_queued_bodies();
        checker.close_globals_buffer();
    }

    /// Returns all that has been learnt. After errors the model lacks the declarations and the
    /// statements that had them, and must not be lowered.
    pub fn into_model(mut self) -> Model<'a> {
        if self.0.options.logs_names {
            let kept = self.0.bump.alloc_slice_copy(&self.0.logged_names);
            self.0.model.name_log.entries.push(kept);
        }
        self.0.model
    }
}
