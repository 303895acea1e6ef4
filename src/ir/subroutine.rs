//! A *subroutine* is a `[noinline]` function that stays a function of its own in the finished
//! module.

use super::{FunctionId, Prototype};
use crate::base::Id;
use crate::target::Stage;

pub type SubroutineId = Id<Subroutine>;

/// A function that the passes may call with [`super::Op::Subroutine`], and need not inline.
#[derive(Clone, Debug)]
pub struct Subroutine {
    /// The lowered function whose calls become calls of this subroutine.
    pub callee: FunctionId,
    /// The subroutine's code, with the same parameters as `callee`. The passes redirect this to the
    /// finished function, if the subroutine is called.
    pub function: FunctionId,
    /// Every parameter is `in` or `inout`. A method's object is the first.
    pub prototype: Prototype,
    /// Whether a call must stay even if nothing uses its results.
    pub has_side_effects: bool,
    /// The stages whose finished code calls the subroutine, where `None` stands for an export. The
    /// back ends skip a subroutine that has none.
    pub calling_stages: Vec<Option<Stage>>,
}

impl Subroutine {
    /// The stage that the subroutine runs in, if all its callers have the same one.
    pub fn only_stage(&self) -> Option<Stage> {
        match self.calling_stages[..] {
            [stage] => stage,
            _ => None,
        }
    }
}
