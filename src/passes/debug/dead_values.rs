//! Decides which debug values survive the removal of dead code.
//!
//! A *debug value* is an instruction that tells a debugger what a variable holds. It keeps no work
//! alive, or debug information would change the code. If its value is dead, it stays and shows an
//! undefined one. It does keep the *free moves*: the ops that only move live components about, for
//! which no target pays.
//!
//! ```text
//! %dead: float = mul %x, %x
//! %v: float2 = construct %x, %dead        ->      %v: float2 = construct %x, float(undef)
//! debug_value "v" %v                              debug_value "v" %v
//! store %x, @out                                  store %x, @out
//! ```
//!
//! One walk in program order does two things:
//!
//! 1. It notes each dead instruction that only moves a component which is still available.
//! 2. At a debug value, it keeps that instruction and the moves that feed it, and makes their other
//!    dead operands undefined.

use crate::base::IdMap;
use crate::ir::{BlockId, Context, Def, Function, Inst, InstId, Op, Value};
use crate::passes::analysis::Slice;

/// Returns the dead instructions that are to stay for a debugger. `live` is the code that stays
/// anyway.
pub fn select_survivors(
    cx: &mut Context,
    function: &mut Function,
    live: &Slice,
) -> IdMap<Inst, bool> {
    let body = function.body;
    let mut selector = SurvivorSelector {
        cx,
        function,
        live,
        survives: IdMap::default(),
        is_free_move: IdMap::default(),
    };
    selector.visit_block(body);
    selector.survives
}

struct SurvivorSelector<'a> {
    cx: &'a mut Context,
    function: &'a mut Function,
    live: &'a Slice,
    survives: IdMap<Inst, bool>,
    /// The dead instructions that only move components, some of which are live or constant.
    is_free_move: IdMap<Inst, bool>,
}

impl SurvivorSelector<'_> {
    fn visit_block(&mut self, block: BlockId) {
        // Nothing is kept after a block's last real work. A debugger cannot stop there, and the
        // passes must see an arm that does no work as empty.
        let insts = self.function.blocks[block].insts.clone();
        let Some(last_work) = insts.iter().rposition(|&id| self.does_work(id)) else {
            return;
        };

        for &id in &insts[..=last_work] {
            let inst = &self.function.insts[id];
            if matches!(inst.op, Op::DebugValue(_)) && self.can_describe(inst.args[0]) {
                self.keep_with_moves(id);
            } else if self.live.has_inst(id) {
                for inner in inst.blocks.iter() {
                    self.visit_block(inner);
                }
            } else {
                self.is_free_move[id] = self.moves_available_component(inst);
            }
        }
    }

    fn does_work(&self, id: InstId) -> bool {
        self.live.has_inst(id) && !self.function.insts[id].op.is_terminator()
    }

    /// A dead value can be described as undefined, but a reference to a dead variable cannot.
    fn can_describe(&self, value: Value) -> bool {
        self.is_available(value) || self.cx.type_of(self.function, value).referent().is_none()
    }

    /// Whether a value is a constant or a global, is live, or can be had by a free move.
    fn is_available(&self, value: Value) -> bool {
        match value.as_local() {
            Some(local) => self.live.has_value(local) || self.free_move_of(value).is_some(),
            None => true,
        }
    }

    /// The instruction that makes `value`, if it is a free move.
    fn free_move_of(&self, value: Value) -> Option<InstId> {
        match self.function.locals[value.as_local()?].def {
            Def::Result(id) if self.is_free_move[id] => Some(id),
            _ => None,
        }
    }

    fn moves_available_component(&self, inst: &Inst) -> bool {
        let is_available = |position: usize| self.is_available(inst.args[position]);
        let has_constant_index = || self.cx.constants.bits(inst.args[1]).is_some();
        let moves_available = match inst.op {
            Op::Construct | Op::Swizzle(_) => (0..inst.args.len()).any(is_available),
            Op::Extract => has_constant_index() && is_available(0),
            Op::Insert => has_constant_index() && (is_available(0) || is_available(2)),
            _ => false,
        };
        if !moves_available {
            return false;
        }
        let moved = self.cx.type_of(self.function, inst.args[0]);
        !self.cx.types.contents(moved).has_resources
    }

    /// Keeps a debug value and the free moves behind it, and makes their other dead operands
    /// undefined.
    fn keep_with_moves(&mut self, debug_value: InstId) {
        let mut pending = vec![debug_value];
        while let Some(id) = pending.pop() {
            if self.survives[id] {
                continue;
            }
            self.survives[id] = true;

            for position in 0..self.function.insts[id].args.len() {
                let operand = self.function.insts[id].args[position];
                if let Some(free_move) = self.free_move_of(operand) {
                    pending.push(free_move);
                } else if !self.is_available(operand) {
                    let ty = self.cx.type_of(self.function, operand);
                    self.function.insts[id].args[position] = self.cx.constants.undefined(ty);
                }
            }
        }
    }
}
