//! Keeps a discarded pixel running for as long as its neighbours need it for their derivatives.
//!
//! In HLSL a discarded pixel becomes a *helper lane*: it writes nothing, but goes on computing.
//! Before Vulkan 1.3, SPIR-V has only `OpKill`, which may end the lane, and then a later derivative
//! in its 2x2 quad is wrong. So where a derivative can follow a `discard`, this pass delays the
//! `discard`:
//!
//! ```text
//! if (alpha < 0.5) discard;               if (alpha < 0.5) discarded = true;
//! counts[0] = 1;                  ->      if (!discarded) counts[0] = 1;
//! colour = t.Sample(s, uv);               colour = t.Sample(s, uv);
//!                                         if (discarded) discard;
//! ```
//!
//! 1. Find the last instruction of the function's outermost block that holds such a derivative.
//! 2. Up to there, make each `discard` set a flag, and guard with that flag whatever a helper lane
//!    must not do.
//! 3. After that instruction, really discard the lanes that have the flag.

use crate::base::Result;
use crate::ir::{
    Args, Binary, BlockId, Builder, Effect, Function, GlobalKind, Hint, Inst, InstId, Op, Value,
    Vulkan, Wave,
};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, Visitor, append_copy, edit, result_values};
use crate::passes::simplify;
use crate::types::Ty;

pub fn run(pass: &mut PassContext) -> Result<()> {
    if !pass.may_have(|inst| inst.op == Op::Discard) {
        return Ok(());
    }
    let Some(last_needing_helpers) = last_inst_needing_helpers(pass.function) else {
        return Ok(());
    };

    let mut deferrer = DiscardDeferrer {
        flag: None,
        last_needing_helpers,
        is_done: false,
        waves_include_helpers: pass.waves_include_helpers,
    };
    edit(pass.cx, pass.function, &mut deferrer);
    simplify::resimplify(pass)
}

/// The last instruction of the function's outermost block that needs discarded lanes to be running.
fn last_inst_needing_helpers(function: &Function) -> Option<InstId> {
    let mut search = HelperSearch {
        function,
        may_have_discarded: false,
        loop_depth: 0,
    };
    let mut last = None;
    for &id in &function.blocks[function.body].insts {
        if search.needs_helpers(id) {
            last = Some(id);
        }
    }
    last
}

/// A walk in program order that looks for reads of a quad after a `discard`.
struct HelperSearch<'a> {
    function: &'a Function,
    /// Whether a `discard` can run before the point that the walk has reached.
    may_have_discarded: bool,
    loop_depth: u32,
}

impl HelperSearch<'_> {
    /// Whether the instruction, or one inside it, reads its quad after a lane may have been
    /// discarded.
    fn needs_helpers(&mut self, id: InstId) -> bool {
        let function = self.function;
        let inst = &function.insts[id];
        let is_loop = matches!(inst.op, Op::Loop(_));
        if is_loop && self.loop_depth == 0 {
            // A `discard` anywhere in a loop comes before the whole of its next iteration. The walk
            // of an outermost loop covers the loops inside it.
            function.walk(inst.blocks.at(0), &mut |_, inner| {
                self.may_have_discarded |= inner.op == Op::Discard;
            });
        }
        self.may_have_discarded |= inst.op == Op::Discard;

        let mut needs_helpers = self.may_have_discarded && reads_quad(inst.op);
        self.loop_depth += u32::from(is_loop);
        for block in inst.blocks.iter() {
            for &inner in &function.blocks[block].insts {
                needs_helpers |= self.needs_helpers(inner);
            }
        }
        self.loop_depth -= u32::from(is_loop);
        needs_helpers
    }
}

/// Whether the op reads the other lanes of its quad, helpers included.
fn reads_quad(op: Op) -> bool {
    match op {
        Op::Wave(wave) => matches!(
            wave,
            Wave::QuadReadLaneAt
                | Wave::QuadReadAcrossX
                | Wave::QuadReadAcrossY
                | Wave::QuadReadAcrossDiagonal
                | Wave::QuadAny
                | Wave::QuadAll
        ),
        _ => op.effect() == Effect::Convergent,
    }
}

/// Whether the instruction may change memory that outlives the lane.
fn has_lasting_effect(b: &Builder, inst: &Inst) -> bool {
    match inst.op {
        Op::Store => {
            // Of the globals that a pixel shader can store to, only a variable of inline SPIR-V may
            // outlive a discarded lane.
            let root = inst.args[1];
            match root.as_global() {
                Some(global) => matches!(b.cx.globals[global].kind, GlobalKind::Inline { .. }),
                // A root that is not a reference is a buffer.
                None => b.ty(root).referent().is_none(),
            }
        }
        Op::Vulkan(op) => op == Vulkan::AddressStore,
        // A ray query is the lane's own, and a barrier writes nothing.
        Op::Ray(_) | Op::Barrier(_) => false,
        // A resource cannot pass out of a branch, and an instruction that makes one writes nothing.
        Op::Inline(_) => {
            let result_types = b.function.result_types(inst);
            !result_types
                .iter()
                .any(|&ty| b.cx.types.contents(ty).has_resources)
        }
        op => op.effect() == Effect::Writes,
    }
}

struct DiscardDeferrer {
    /// The `bool` variable that says whether the lane has been discarded. It is declared when the
    /// walk enters the function.
    flag: Option<Value>,
    /// The instruction after which no helper lane is needed.
    last_needing_helpers: InstId,
    /// Whether the walk has passed that instruction.
    is_done: bool,
    waves_include_helpers: bool,
}

impl Visitor for DiscardDeferrer {
    fn enter_block(&mut self, editor: &mut Editor, block: BlockId) {
        let b = &mut editor.b;
        if block == b.function.body {
            let name = b.cx.names.push(String::new());
            let flag = b.emit(Op::Var(name), &[], Ty::BOOL.reference());
            let not_discarded = b.int(Ty::BOOL, 0);
            b.store(not_discarded, &[flag]);
            self.flag = Some(flag);
        }
    }

    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        if self.is_done {
            return Action::Keep;
        }
        let inst = editor.inst(id).clone();
        let b = &mut editor.b;
        let types = b.function.result_types(&inst);
        let run_inst = |b: &mut Builder| append_copy(b, &inst, &inst.args);

        let results = match inst.op {
            Op::Discard => {
                let discarded = b.int(Ty::BOOL, 1);
                b.store(discarded, &[self.flag()]);
                Args::new()
            }
            Op::Return => {
                self.discard_flagged_lanes(b);
                return Action::Keep;
            }
            Op::IsHelperLane => {
                let was_helper = run_inst(b)[0];
                let is_discarded = b.load(&[self.flag()]);
                Args::from_slice(&[b.binary(Binary::Or, was_helper, is_discarded)])
            }
            Op::Wave(Wave::GetLaneIndex | Wave::GetLaneCount) => return Action::Keep,
            // The op runs in both arms, so the helpers form a wave of their own. The other lanes do
            // not see them, and a loop that waits for its lane to be the first still ends.
            Op::Wave(_) if !reads_quad(inst.op) && !self.waves_include_helpers => {
                self.branch_on_flag(b, &types, run_inst, run_inst)
            }
            _ if has_lasting_effect(b, &inst) => {
                let give_zeros =
                    |b: &mut Builder| types.iter().map(|&ty| b.cx.constants.zero(ty)).collect();
                self.branch_on_flag(b, &types, give_zeros, run_inst)
            }
            _ => return Action::Keep,
        };
        editor.replace_results(id, &results);
        Action::Remove
    }

    fn after_inst(&mut self, editor: &mut Editor, id: InstId) {
        if id == self.last_needing_helpers {
            self.discard_flagged_lanes(&mut editor.b);
            self.is_done = true;
        }
    }
}

impl DiscardDeferrer {
    fn flag(&self) -> Value {
        self.flag
            .expect("the flag is declared at the start of the function")
    }

    /// Appends `if (discarded) discard;`.
    fn discard_flagged_lanes(&self, b: &mut Builder) {
        let discard = |b: &mut Builder| {
            b.perform(Op::Discard, &[]);
            Args::new()
        };
        self.branch_on_flag(b, &[], discard, |_| Args::new());
    }

    /// Appends `if (discarded) { … } else { … }`, and returns its results. Each closure fills one
    /// arm, and returns values of the `result_types`.
    fn branch_on_flag(
        &self,
        b: &mut Builder,
        result_types: &[Ty],
        fill_helper_arm: impl FnOnce(&mut Builder) -> Args,
        fill_live_arm: impl FnOnce(&mut Builder) -> Args,
    ) -> Args {
        let outer = b.block;
        let is_discarded = b.load(&[self.flag()]);
        let arm_count = 2;
        let (branch, arms) = b.open(Op::If(Hint::None), &[is_discarded], result_types, arm_count);

        b.block = arms.at(0);
        let values = fill_helper_arm(b);
        b.perform(Op::Exit(branch), &values);

        b.block = arms.at(1);
        let values = fill_live_arm(b);
        b.perform(Op::Exit(branch), &values);

        b.block = outer;
        result_values(b.function, branch)
    }
}
