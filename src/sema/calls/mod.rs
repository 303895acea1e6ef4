//! Checks calls. This is the expression checker's work.
//!
//! `dispatch` checks the arguments, finds what the callee names, and hands a [`CallSite`] to the
//! file for that kind of callee:
//!
//! - `overloads` chooses among declared functions, and `functions` checks the call of the winner.
//! - `intrinsics` calls a row of the intrinsic table, whose types `intrinsic_signatures` works out.
//!   `special_intrinsics` has those that no signature describes, such as `printf`.
//! - `resource_methods` calls a method of a buffer or a texture.
//! - `routines` calls a pipeline function such as `TraceRay`, or a method of a stream or a ray
//!   query.
//!
//! All of them use `arguments`, which ranks and converts the arguments and builds the node, and
//! `mismatch`, which says why a call fits nothing.

mod arguments;
mod dispatch;
mod functions;
mod intrinsic_signatures;
mod intrinsics;
mod mismatch;
mod overloads;
mod resource_methods;
mod routines;
mod special_intrinsics;

pub use mismatch::CallMismatch;

use smallvec::SmallVec;

use crate::base::Span;
use crate::sema::tree::{Direction, Expr};
use crate::syntax::ast::{self, Segment};
use crate::types::Ty;

/// The type and the direction of each parameter of a callee.
pub type ParamTypes = SmallVec<[(Ty, Direction); 8]>;

/// How a call writes its function's name, which decides where candidates are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalleeSyntax {
    /// `f`, which also finds the intrinsics and the functions in the arguments' namespaces.
    Plain,
    /// `::f`, which finds an intrinsic only if no declared function fits.
    Global,
    /// `N::f` or `(f)`, which finds only the functions that it names.
    Qualified,
}

/// A call whose arguments have been checked, and not yet converted to any parameters.
#[derive(Clone, Copy)]
pub struct CallSite<'s, 'a> {
    /// The callee's name without its qualifiers, with any template arguments.
    pub name: Segment<'a>,
    pub callee_syntax: CalleeSyntax,
    /// Whether an argument may depend on a template's parameters. Only then can a call in a
    /// template find a function that is declared after the template.
    pub is_dependent: bool,
    /// The object of a method or of an overloaded operator.
    pub object: Option<&'a Expr<'a>>,
    pub args: &'s [&'a Expr<'a>],
    /// The syntax of the arguments, for diagnostics. It is empty for an overloaded operator.
    pub written: &'s [&'a ast::Expr<'a>],
    pub span: Span,
}
