//! Keeps a debugger's view of the source's variables correct while the passes change the code.
//!
//! A *debug value* is an [`Op::DebugValue`](crate::ir::Op::DebugValue), written `debug_value` in
//! the IR's text. It says that a variable, or a part of one, holds a value from that point on.
//! Lowering gives each variable one. If the variable is ever written, its operand is a reference.
//!
//! Nothing here is a pass of its own. Promotion and the removal of dead code call into these
//! modules, which do nothing unless the compile has debug information.

pub mod dead_values;
pub mod promoted_variables;
pub mod reference_parameters;
mod source_variable;
