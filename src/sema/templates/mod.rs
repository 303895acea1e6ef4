//! Declares templates and makes their instances.
//!
//! A template is kept as syntax, which is called its *pattern*. To make an instance, the
//! declaration checker creates a scope in which each parameter names its argument, and checks the
//! pattern in that scope like any other declaration:
//!
//! ```text
//! template <class T, int N> struct Row { T items[N]; };
//! Row<float, 4> row;    // checks `struct Row { T items[N]; }` with T = float and N = 4
//! ```
//!
//! As in C++, an instance is made as late as it can be. A struct gets its members when a value of
//! it is needed. A function gets its signature when a call considers it, and its body if it is
//! called.
//!
//! Declarations:
//!
//! - `declare` tells what a `template <…>` declares, and `redeclarations` joins it to an earlier
//!   declaration of the same template.
//! - `out_of_line` handles the members that are defined outside their struct template, and
//!   `function_specializations` the explicit specializations of functions.
//!
//! Instances:
//!
//! - `arguments` checks the written template arguments, and `binding` binds parameters to them.
//! - `types`, `variables` and `functions` make the instances of each kind. `queued_bodies` checks
//!   the bodies of the functions that have been called.
//! - `specializations` chooses among the specializations of a struct or a variable.
//!
//! Matching, which works on *terms*, the canonical form of types that mention parameters:
//!
//! - `terms` builds them from syntax, and `term_equality` compares them.
//! - `deduction` matches a term against a type, and `call_deduction` does that for a whole call.
//! - `ordering` matches two templates against each other, to find the more specialized one.

mod arguments;
mod binding;
mod call_deduction;
mod declare;
mod deduction;
mod function_specializations;
mod functions;
mod ordering;
mod out_of_line;
mod queued_bodies;
mod redeclarations;
mod specializations;
mod term_equality;
mod terms;
mod types;
mod variables;

pub use ordering::{ComparedTypes, TemplateInstance};
