//! The calls from one checker to another.
//!
//! HLSL nests its three kinds of syntax in each other, so the three checkers are mutually
//! recursive:
//!
//! ```text
//! void f() {                       a declaration holds a body
//!     const uint2 size = {4, 2};   a body holds a declaration, which holds an expression
//!     g((Row<size.x>)0);           an expression holds a type, which holds an expression
//! }
//! ```
//!
//! A checker reaches another through a method of this file, which lends it the [`CheckContext`] and
//! the [`BodyState`] of the enclosing function. That is how `size.x` above is still known to be a
//! constant, two checkers away from the body. Each method's comment lists all that is called
//! through it. Keep the lists short: what several checkers need belongs on the context or the
//! model.
//!
//! The one other crossing is [`check_function_body`], with which the declaration checker starts a
//! new [`BodyChecker`]. Nothing else leads to a body checker, since no expression holds a
//! statement.
//!
//! [`CheckContext`]: super::context::CheckContext
//! [`BodyState`]: super::expressions::BodyState
//! [`check_function_body`]: super::bodies::check_function_body

use super::bodies::{BodyChecker, Statements};
use super::context::CheckResult;
use super::declarations::DeclChecker;
use super::expressions::ExprChecker;
use crate::syntax::ast;

impl<'a, 'c> DeclChecker<'a, 'c, '_> {
    /// Returns a checker for the expressions inside a declaration or a type. It is asked for:
    ///
    /// - values: `check_expression`, `check_expressions`, `check_initializer` and
    ///   `resolution_as_value`;
    /// - constants: `check_constant_integer`, `require_constant_integer` and `fold_to_scalar`;
    /// - expressions that may give a type: `check_type_or_value` and `check_decltype`.
    pub fn expressions(&mut self) -> ExprChecker<'a, 'c, '_> {
        ExprChecker {
            cx: self.cx,
            body: self.body,
        }
    }
}

impl<'a, 'c> ExprChecker<'a, 'c, '_> {
    /// Returns a checker for the names and types inside an expression, any of which may instantiate
    /// a template. It is asked for:
    ///
    /// - names: `resolve_name`, `resolve_path`, `resolve_qualifier` and `report_unknown_name`;
    /// - types: `resolve_type`, `resolution_as_type`, `apply_dimensions`,
    ///   `resolve_builtin_template` and `resolve_template_argument`;
    /// - a type's definition: `struct_scope`, `require_complete`, `require_storable`, `require_addressable` and
    ///   `require_bounded_size`;
    /// - function templates: `instantiate_for_call`, `needs_inexact_deduction` and
    ///   `most_specialized`.
    pub fn declarations(&mut self) -> DeclChecker<'a, 'c, '_> {
        DeclChecker {
            cx: self.cx,
            body: self.body,
        }
    }
}

impl<'a, 'c> BodyChecker<'a, 'c, '_> {
    /// Returns a checker for the expressions of a statement. It is asked for `check_expression` and
    /// `check_constant_integer`.
    pub fn expressions(&mut self) -> ExprChecker<'a, 'c, '_> {
        ExprChecker {
            cx: self.cx,
            body: &mut self.body,
        }
    }

    /// Returns a checker for a statement's attributes and for the types of the function's
    /// signature. It is asked for `check_attributes`, `require_complete` and `has_dependent_type`.
    pub fn declarations(&mut self) -> DeclChecker<'a, 'c, '_> {
        DeclChecker {
            cx: self.cx,
            body: &mut self.body,
        }
    }

    /// Hands a declaration statement to the declaration checker. The statements that initialize its
    /// variables are appended to `out`.
    pub fn check_declaration_statement(
        &mut self,
        declaration: &'a ast::Decl<'a>,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let mut checker = DeclChecker {
            cx: self.cx,
            body: &mut self.body,
        };
        checker.check_local_declaration(declaration, &mut self.local_site, out)
    }
}
