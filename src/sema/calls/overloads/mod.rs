//! Overload resolution: chooses among the declared functions that share a name.
//!
//! ```text
//! float f(float x);
//! float f(int x);
//! float f(int x, int y);
//! template <class T> T f(T x);
//! f(1u);    // calls f<uint>, the only viable candidate that needs no conversion
//! ```
//!
//! The steps are C++'s:
//!
//! 1. `candidates` gathers the functions and templates that the call can see.
//!    `argument_dependent` adds those in the namespaces of the arguments' types.
//! 2. `ranking` deduces each template's arguments, drops the candidates that are not viable, and
//!    ranks the others by their implicit conversions.
//! 3. `resolution` picks the best viable candidate, and weighs it against an intrinsic of the same
//!    name. A tie between templates goes to the most specialized one.

mod argument_dependent;
mod candidates;
mod ranking;
mod resolution;
