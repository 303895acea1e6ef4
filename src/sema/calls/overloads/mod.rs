//! Overload resolution: chooses among the declared functions that share a name.
//!
//! ```text
//! float f(float x);
//! float f(int x);
//! template <class T> T f(T x);
//! f(1u);    // the template's instance costs nothing, and the others each need a conversion
//! ```
//!
//! 1. `candidates` gathers the functions that the call can see, and ranks each by the cost of
//!    converting the arguments. `argument_dependent` adds those in the arguments' namespaces.
//! 2. `resolution` picks the cheapest, and weighs it against an intrinsic of the same name. A tie
//!    goes to a function that is no template, and then to the most specialized template.

mod argument_dependent;
mod candidates;
mod resolution;
