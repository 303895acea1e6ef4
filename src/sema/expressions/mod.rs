//! Checks expressions, and builds their nodes of the typed tree.
//!
//! An expression is checked from its leaves up: its operands get their types first, and are then
//! converted to what the operator needs. An expression that is named `written` is syntax, and any
//! other is a node of the typed tree.
//!
//! `dispatch` sends each expression to the file for its kind:
//!
//! - `literals` and `names` check the leaves.
//! - `members`, `swizzles` and `subscripts` take a part of a value.
//! - `operators`, `conditionals` and `assignments` check the operators. `operands` has the rules
//!   that they share, and `assignability` says why something cannot be assigned to.
//! - `casts` and `initializers` make a value of a given type.
//! - `unevaluated` checks `sizeof`, and `decltype` checks `__decltype`.
//!
//! `constants` is for the places where the language needs a value at compile time. Calls are in
//! `sema::calls`.

mod assignability;
mod assignments;
mod casts;
mod conditionals;
mod constants;
mod decltype;
mod dispatch;
mod initializers;
mod literals;
mod members;
mod names;
mod operands;
mod operators;
mod subscripts;
mod swizzles;
mod unevaluated;

pub use names::TypeOrValue;
pub use swizzles::swizzle_type;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::constant_evaluation::ConstantEvaluator;
use super::context::{CheckContext, Checker};
use crate::base::Span;
use crate::sema::model::ScopeId;
use crate::sema::tree::{Attributes, Expr, FunctionId, Leaves, LocalId};
use crate::syntax::ast::Ident;
use crate::types::{Ty, Types};

/// A list of checked expressions, such as the arguments of a call.
pub type ExprList<'a> = SmallVec<[&'a Expr<'a>; 8]>;

/// Checks an expression. Its methods for calls are in `sema::calls`.
pub struct ExprChecker<'a, 'c, 'x> {
    pub cx: &'x mut CheckContext<'a, 'c>,
    /// The function that the expression belongs to.
    pub body: &'x mut BodyState<'a>,
}

/// What expressions need to know about the function round them, and what they record about it.
///
/// The checker of the function's body owns this. An expression outside any function, such as a
/// global's initializer, gets a blank state.
#[derive(Default)]
pub struct BodyState<'a> {
    /// The object, in a method that is not static.
    pub this: Option<ThisObject>,
    /// The `out` and `inout` parameters.
    pub out_params: Vec<LocalId>,
    /// The `groupshared` parameters.
    pub groupshared_params: Vec<LocalId>,
    /// The values of the `const` locals that are not scalars. A constant scalar is not a local at
    /// all: its name is an alias of its value.
    pub constant_locals: FxHashMap<LocalId, Leaves>,
    /// The locals whose types depend on a template's parameters.
    pub dependent_locals: FxHashSet<LocalId>,
    /// While the parameters of a signature are checked, the scope of that signature.
    pub signature_scope: Option<ScopeId>,
    /// The named parameters so far of that signature, which `__decltype` may use.
    pub signature_params: SmallVec<[(Ident, Ty); 8]>,

    /// Each call of a declared function so far, with the span of the call.
    pub calls: Vec<(FunctionId, Span)>,
    /// The attributes of the locals and statements so far that ask something of a SPIR-V module.
    pub requirements: Vec<Attributes<'a>>,
    /// Whether there has been an atomic or a barrier.
    pub synchronises: bool,
    /// Counts the calls and assignments, so that an initializer can tell whether it had any.
    pub side_effect_count: u32,
    /// Whether some constant index lies outside what it indexes.
    pub has_out_of_range_index: bool,

    /// Whether the operand of `sizeof` or `__decltype` is being checked.
    pub is_unevaluated: bool,
    /// Whether a declaration has lacked its name, as in `float = 1;`. The next unknown name is
    /// probably the missing one, and is not reported.
    pub expects_unknown_name: bool,
}

/// What `this` is in a method.
#[derive(Clone, Copy)]
pub struct ThisObject {
    /// The struct that has the method.
    pub ty: Ty,
    /// Whether the method is `const`.
    pub is_const: bool,
}

impl<'a, 'c> Checker<'a, 'c> for ExprChecker<'a, 'c, '_> {
    fn context(&mut self) -> &mut CheckContext<'a, 'c> {
        self.cx
    }
}

impl ExprChecker<'_, '_, '_> {
    /// Returns the table of types.
    pub fn types(&self) -> &Types {
        &self.cx.model.program.types
    }

    /// Returns an evaluator for constant expressions.
    pub fn evaluator(&self) -> ConstantEvaluator<'_> {
        ConstantEvaluator::new(&self.cx.model, &self.body.constant_locals)
    }
}
