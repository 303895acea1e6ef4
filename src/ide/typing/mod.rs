//! Helps with code that is being typed: completion and signature help.
//!
//! Such code seldom parses, and a repair of its syntax may drop the very statement that matters.
//! So:
//!
//! 1. `surroundings` reads the file's own tokens up to the cursor, and finds the open brackets, the
//!    start of the statement, and the expression before any `.` or `::`.
//! 2. `probe` puts a small valid statement in place of the broken one, and asks the checker what
//!    could stand at the cursor.
//! 3. `completion` and `signature_help` add what needs no checker, such as macros and attributes.

mod completion;
mod directives;
mod probe;
mod signature_help;
mod surroundings;
