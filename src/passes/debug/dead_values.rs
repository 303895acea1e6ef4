//! Keeps what a debugger can still be shown once dead code has gone.
//!
//! A `Show` keeps no work alive. It does keep the ops that only move live lanes about, which no target pays for.

use crate::base::IdMap;
use crate::ir::{BlockId, Context, Def, Function, Inst, InstId, Op, Value};
use crate::passes::analysis::Slice;

/// The dead instructions that are to stay. Those of their operands that will not are made undefined.
pub fn salvage(cx: &mut Context, function: &mut Function, live: &Slice) -> IdMap<Inst, bool> {
    let mut salvager = Salvager {
        cx,
        function,
        live,
        kept: IdMap::default(),
        has_live_lane: IdMap::default(),
    };
    salvager.block(salvager.function.body);
    salvager.kept
}

struct Salvager<'a> {
    cx: &'a mut Context,
    function: &'a mut Function,
    live: &'a Slice,
    kept: IdMap<Inst, bool>,
    /// The dead ops that only move lanes, of which some are live or constant.
    has_live_lane: IdMap<Inst, bool>,
}

impl Salvager<'_> {
    fn block(&mut self, block: BlockId) {
        // A debugger cannot stop after a block's last work, and the passes must see an arm that does none as empty.
        let insts = self.function.blocks[block].insts.clone();
        let works = |&id: &InstId| self.live.has(id) && !self.function.insts[id].op.is_terminator();
        for &id in &insts[..insts.iter().rposition(works).map_or(0, |last| last + 1)] {
            let inst = &self.function.insts[id];
            match inst.op {
                Op::DebugValue(_) if self.is_available(inst.args[0]) => self.keep(id),
                Op::DebugValue(_)
                    if self
                        .cx
                        .type_of(self.function, inst.args[0])
                        .referent()
                        .is_none() =>
                {
                    self.keep(id)
                }
                _ if self.live.has(id) => inst.blocks.iter().for_each(|inner| self.block(inner)),
                _ => self.has_live_lane[id] = self.moves_live_lane(inst),
            }
        }
    }

    fn moves_live_lane(&self, inst: &Inst) -> bool {
        let (cx, has) = (&*self.cx, |at: usize| self.is_available(inst.args[at]));
        let moves = match inst.op {
            Op::Construct | Op::Swizzle(_) => (0..inst.args.len()).any(has),
            Op::Extract => cx.constants.bits(inst.args[1]).is_some() && has(0),
            Op::Insert => cx.constants.bits(inst.args[1]).is_some() && (has(0) || has(2)),
            _ => false,
        };
        moves
            && !cx
                .types
                .contents(cx.type_of(self.function, inst.args[0]))
                .has_resources
    }

    fn mover(&self, value: Value) -> Option<InstId> {
        let Def::Result(id) = self.function.locals[value.as_local()?].def else {
            return None;
        };
        self.has_live_lane[id].then_some(id)
    }

    fn is_available(&self, value: Value) -> bool {
        value
            .as_local()
            .is_none_or(|local| self.live.has_value(local))
            || self.mover(value).is_some()
    }

    fn keep(&mut self, show: InstId) {
        let mut pending = vec![show];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.kept[id], true) {
                continue;
            }
            for at in 0..self.function.insts[id].args.len() {
                let arg = self.function.insts[id].args[at];
                pending.extend(self.mover(arg));
                if !self.is_available(arg) {
                    self.function.insts[id].args[at] = self
                        .cx
                        .constants
                        .undefined(self.cx.type_of(self.function, arg));
                }
            }
        }
    }
}
