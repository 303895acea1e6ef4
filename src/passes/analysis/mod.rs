//! Questions about a function that several passes ask. Nothing here changes the IR.

mod loop_exits;
mod phis;
mod places;
mod slice;
mod value_graph;

pub use loop_exits::LoopExits;
pub use phis::{for_each_phi_input, own_operands};
pub use places::{is_groupshared, is_local_variable};
pub use slice::{Dependences, Slice};
pub use value_graph::ValueGraph;
