//! Puts off the bodies of methods until the end of their struct.
//!
//! As in C++, a method's body sees every member of its struct, and of the structs round that one:
//!
//! ```text
//! typedef int n;
//! struct S {
//!     int f() { return (n)-1 + g<2>(); }    a subtraction and a template's arguments,
//!     int n;                                because of this field
//!     template <int N> int g();             and this template
//! };
//! ```
//!
//! So the classifier skips each body, and notes the parameters that are in scope there. It visits
//! the bodies when it reaches the `}` of the outermost struct.

use std::ops::Range;

use super::Classifier;
use super::brackets::BracketKind;
use super::name_table::NameMeaning;
use super::scope_tree::ScopeId;
use crate::base::{Result, Symbol};

/// A method's body that has been skipped.
pub struct DeferredBody {
    /// The indices of the body's tokens, with its braces.
    tokens: Range<usize>,
    /// The scope of the method's struct.
    scope: ScopeId,
    /// The parameters of the method, and of the templates between it and the outermost struct.
    parameters: Vec<(Symbol, NameMeaning)>,
    /// How many brackets are open round the body.
    nesting: usize,
}

impl Classifier<'_> {
    /// Skips the body of a method whose `{` is at `brace`, and returns the index after its `}`. A
    /// body that is never closed is not skipped.
    pub(super) fn defer_method_body(&mut self, brace: usize) -> Option<usize> {
        let end = self.end_of_braces(brace)?;
        self.deferred_bodies.push(DeferredBody {
            tokens: brace..end,
            scope: self.frame.named_scope,
            parameters: self.parameters_in_open_structs(),
            nesting: self.nesting(),
        });
        self.end_statement(end - 1);
        Some(end)
    }

    /// Visits the bodies that have been skipped.
    pub(super) fn visit_deferred_bodies(&mut self) -> Result<()> {
        let closed_brackets = self.closed_enclosing_brackets;
        for body in std::mem::take(&mut self.deferred_bodies) {
            self.closed_enclosing_brackets = body.nesting.saturating_sub(self.outer_frames.len());
            self.push_frame(BracketKind::Block, body.tokens.start)?;
            self.frame.named_scope = body.scope;
            for (name, meaning) in body.parameters {
                self.shadow(name, meaning);
            }
            self.visit_tokens(body.tokens.start + 1..body.tokens.end)?;
        }
        self.closed_enclosing_brackets = closed_brackets;
        Ok(())
    }

    /// Returns the names that the current member of each open struct has declared as parameters.
    /// They go out of scope before the outermost struct ends.
    fn parameters_in_open_structs(&self) -> Vec<(Symbol, NameMeaning)> {
        let innermost_first = std::iter::once(&self.frame).chain(self.outer_frames.iter().rev());
        let mut parameters = Vec::new();
        let mut end = self.shadowed.len();
        for frame in innermost_first.take_while(|frame| frame.is_struct_body) {
            let start = frame.shadowed_at_statement.unwrap_or(end);
            for &(name, _) in &self.shadowed[start..end] {
                parameters.push((name, self.names.meanings[name]));
            }
            end = frame.shadowed_at_open;
        }
        parameters
    }
}
