//! Declares templates and makes their instances.
//!
//! A template is kept as syntax. To make an instance, the declaration checker creates a scope in
//! which each parameter names its argument, and checks the syntax in that scope like any other
//! declaration:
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
//! - `declare` enters templates and their specializations in the model, and `out_of_line` handles
//!   the members that are defined outside their struct.
//! - `arguments` checks template arguments, and binds parameters to them.
//! - `types`, `functions` and `variables` make the instances of each kind, and `specializations`
//!   chooses among the specializations of a struct or a variable.
//! - `terms` turns a declaration's types into patterns over its parameters. `deduction` matches
//!   those against the types of a use, and `ordering` against each other.

mod arguments;
mod declare;
mod deduction;
mod functions;
mod ordering;
mod out_of_line;
mod specializations;
mod terms;
mod types;
mod variables;
