//! Keeps a discarded pixel running for as long as its neighbours need it for their derivatives.
//!
//! In HLSL a discarded pixel becomes a helper lane: it writes nothing, but goes on computing. Before Vulkan 1.3, SPIR-V
//! has only `OpKill`, which may end the lane, and then a later derivative in its quad is wrong. So where a derivative can
//! follow a `discard`, this pass puts the `discard` off:
//!
//! ```text
//! if (alpha < 0.5) discard;          if (alpha < 0.5) discarded = true;
//! counts[0] = 1;                 ->  if (!discarded) counts[0] = 1;
//! colour = t.Sample(s, uv);          colour = t.Sample(s, uv);
//!                                    if (discarded) discard;
//! ```
//!
//! 1. Find the last instruction of the function's own block that holds such a derivative.
//! 2. Up to there, a `discard` sets a flag, and whatever a helper lane must not do is guarded by the flag.
//! 3. After it, the lanes with the flag are really discarded.

use crate::base::Result;
use crate::ir::{
    Args, Binary, BlockId, Builder, Effect, Function, GlobalKind, Hint, Inst, InstId, Op, Value,
    Vulkan, Wave,
};
use crate::passes::context::PassContext;
use crate::passes::editor::{Editor, Visitor, edit};
use crate::passes::simplify;
use crate::types::Ty;

pub fn run(unit: &mut PassContext) -> Result<()> {
    if !unit.may_have(|inst| inst.op == Op::Discard) {
        return Ok(());
    }
    let mut search = Search {
        function: unit.function,
        may_have_discarded: false,
    };
    let mut last = None;
    for &id in &unit.function.blocks[unit.function.body].insts {
        if search.needs_helpers(id, false) {
            last = Some(id);
        }
    }
    if last.is_none() {
        return Ok(());
    }
    let mut rewriter = Rewriter {
        flag: None,
        last,
        waves_include_helpers: unit.waves_include_helpers,
    };
    edit(unit.cx, unit.function, &mut rewriter);
    simplify::resimplify(unit)
}

/// Whether the op reads the other lanes of its quad, helpers included.
fn reads_quad(op: Op) -> bool {
    use Wave::*;
    match op {
        Op::Wave(wave) => {
            matches!(
                wave,
                QuadReadLaneAt
                    | QuadReadAcrossX
                    | QuadReadAcrossY
                    | QuadReadAcrossDiagonal
                    | QuadAny
                    | QuadAll
            )
        }
        _ => op.effect() == Effect::Convergent,
    }
}

/// Looks through a function in program order.
struct Search<'a> {
    function: &'a Function,
    may_have_discarded: bool,
}

impl Search<'_> {
    /// Whether the instruction, or one inside it, reads its quad after a lane may have been discarded.
    fn needs_helpers(&mut self, id: InstId, is_in_loop: bool) -> bool {
        let function = self.function;
        let inst = &function.insts[id];
        let is_loop = matches!(inst.op, Op::Loop(_));
        if is_loop && !is_in_loop {
            // A `discard` anywhere in a loop comes before all of its next trip.
            function.walk(inst.blocks.at(0), &mut |_, inner| {
                self.may_have_discarded |= inner.op == Op::Discard
            });
        }
        self.may_have_discarded |= inst.op == Op::Discard;
        let mut needs_helpers = self.may_have_discarded && reads_quad(inst.op);
        for &inner in inst
            .blocks
            .iter()
            .flat_map(|block| &function.blocks[block].insts)
        {
            needs_helpers |= self.needs_helpers(inner, is_in_loop || is_loop);
        }
        needs_helpers
    }
}

/// Whether the instruction may change memory that outlives the lane.
fn has_lasting_effect(b: &Builder, inst: &Inst) -> bool {
    match inst.op {
        Op::Store => match inst.args[1].as_global() {
            Some(global) => matches!(b.cx.globals[global].kind, GlobalKind::Inline { .. }),
            None => b.ty(inst.args[1]).referent().is_none(),
        },
        Op::Vulkan(op) => op == Vulkan::AddressStore,
        // A ray query is the lane's own, and a barrier writes nothing.
        Op::Ray(_) | Op::Barrier(_) => false,
        // A resource cannot pass out of a branch, and an instruction that makes one writes nothing.
        Op::Inline(_) => b
            .function
            .result_types(inst)
            .iter()
            .all(|&ty| !b.cx.types.contents(ty).has_resources),
        op => op.effect() == Effect::Writes,
    }
}

struct Rewriter {
    /// The variable that says whether the lane has been discarded.
    flag: Option<Value>,
    /// The instruction after which no helper is needed. It is `None` once the walk has passed it.
    last: Option<InstId>,
    waves_include_helpers: bool,
}

impl Rewriter {
    fn is_discarded(&self, b: &mut Builder) -> Value {
        b.load(&[self
            .flag
            .expect("the flag is declared at the start of the function")])
    }

    /// Appends `if (discarded) { helper } else { live }`. Each arm gives values of these types.
    fn branch(
        &self,
        b: &mut Builder,
        types: &[Ty],
        helper: impl FnOnce(&mut Builder) -> Args,
        live: impl FnOnce(&mut Builder) -> Args,
    ) -> Args {
        let outer = b.block;
        let is_discarded = self.is_discarded(b);
        let (branch, arms) = b.open(Op::If(Hint::None), &[is_discarded], types, 2);
        b.block = arms.at(0);
        let values = helper(b);
        b.perform(Op::Exit(branch), &values);
        b.block = arms.at(1);
        let values = live(b);
        b.perform(Op::Exit(branch), &values);
        b.block = outer;
        b.function.insts[branch]
            .results
            .iter()
            .map(Value::from)
            .collect()
    }

    fn discard_now(&self, b: &mut Builder) {
        let discard = |b: &mut Builder| {
            b.perform(Op::Discard, &[]);
            Args::new()
        };
        self.branch(b, &[], discard, |_| Args::new());
    }
}

impl Visitor for Rewriter {
    fn enter(&mut self, editor: &mut Editor, block: BlockId) {
        let b = &mut editor.b;
        if block == b.function.body {
            let name = b.cx.names.push(String::new());
            let flag = b.emit(Op::Var(name), &[], Ty::BOOL.reference());
            let unset = b.int(Ty::BOOL, 0);
            b.store(unset, &[flag]);
            self.flag = Some(flag);
        }
    }

    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let (Some(flag), Some(_)) = (self.flag, self.last) else {
            return true;
        };
        let inst = editor.inst(id).clone();
        let b = &mut editor.b;
        let types = b.function.result_types(&inst);
        let run = |b: &mut Builder| -> Args {
            let copy = b.append(inst.op, &inst.args, &types);
            b.function.insts[copy].flags = inst.flags;
            b.function.insts[copy]
                .results
                .iter()
                .map(Value::from)
                .collect()
        };
        let results = match inst.op {
            Op::Discard => {
                let set = b.int(Ty::BOOL, 1);
                b.store(set, &[flag]);
                Args::new()
            }
            Op::Return => {
                self.discard_now(b);
                return true;
            }
            Op::IsHelperLane => {
                let was_helper = run(b)[0];
                let is_discarded = self.is_discarded(b);
                Args::from_slice(&[b.binary(Binary::Or, was_helper, is_discarded)])
            }
            Op::Wave(Wave::GetLaneIndex | Wave::GetLaneCount) => return true,
            // The helpers form a wave of their own. So the other lanes do not see them, and a loop that waits for its
            // lane to be the first still ends.
            Op::Wave(_) if !reads_quad(inst.op) && !self.waves_include_helpers => {
                self.branch(b, &types, run, run)
            }
            _ if has_lasting_effect(b, &inst) => {
                let zeros =
                    |b: &mut Builder| types.iter().map(|&ty| b.cx.constants.zero(ty)).collect();
                self.branch(b, &types, zeros, run)
            }
            _ => return true,
        };
        editor.replace_results(id, &results);
        false
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        if self.last == Some(id) {
            self.discard_now(&mut editor.b);
            self.last = None;
        }
    }
}
