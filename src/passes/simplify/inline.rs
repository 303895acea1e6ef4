//! Inlines the calls into an entry point, a patch function, an export or a subroutine (a *root*).
//!
//! A target needs to know which global each resource comes from, which a function with a resource
//! parameter cannot say. So no call is left, except of the `[noinline]` functions that lowering
//! has made [subroutines](crate::ir::Subroutine).
//!
//! ```text
//! fn pick(%which: bool, %a: int) -> int {
//!   if ^0 %which { return %a } else { exit ^0 }
//!   return 0
//! }
//! %r: int = call pick true, %x        ->      store %x, @out
//! store %r, @out
//! ```
//!
//! 1. Promote the local variables of each function to SSA values. This is done once, before any
//!    copy of the function is made.
//! 2. Copy each root with the [partial evaluator](partial_eval), which replaces a call with the
//!    callee's body. It works from the root down, so constant arguments prune a callee while it is
//!    copied, and a chain of calls costs only its length.

use super::partial_eval::{self, Callees, Evaluated, Settings};
use super::promote;
use crate::base::{Arena, Diagnostics, IdMap, Result};
use crate::ir::{Context, Function, FunctionId, Op};
use crate::passes::Capabilities;
use crate::passes::budget::ExpansionBudget;
use crate::passes::legalize::precise;
use crate::target::Options;

/// The functions of a lowered module, ready to be inlined into any of its roots.
pub struct Inliner {
    callees: Callees,
    settings: Settings,
    /// Whether any function uses `precise`.
    has_precise: bool,
}

impl Inliner {
    /// Promotes the variables of every function that `roots` can reach, and warns of those that are
    /// read before they are set.
    pub fn new(
        cx: &mut Context,
        mut functions: Arena<Function>,
        roots: Vec<FunctionId>,
        options: &Options,
        capabilities: Capabilities,
        diagnostics: &mut Diagnostics,
    ) -> Result<Inliner> {
        let root_count = roots.len();
        let mut pending = roots;
        let mut is_promoted = IdMap::<Function, bool>::default();
        while let Some(id) = pending.pop() {
            if is_promoted[id] {
                continue;
            }
            is_promoted[id] = true;
            for (_, inst) in functions[id].insts.iter() {
                if let Op::Call(callee) = inst.op {
                    pending.push(callee);
                }
            }
            promote::run(cx, &mut functions[id], capabilities, Some(diagnostics))?;
        }

        let has_precise = functions
            .iter()
            .any(|(_, function)| precise::is_used(cx, function, options));

        // A guess: about half of the lowered instructions survive, shared out among the roots.
        let surviving: usize = functions
            .iter()
            .map(|(_, function)| function.insts.len() / 2)
            .sum();

        let subroutines = cx.subroutines.iter();
        let subroutines = subroutines.map(|(id, subroutine)| (subroutine.callee, id));
        Ok(Inliner {
            callees: Callees {
                functions,
                subroutines: subroutines.collect(),
                expected_instructions: surviving / root_count.max(1),
            },
            settings: Settings {
                capabilities,
                // Which float ops are `precise` is known only after inlining.
                fast_math: options.optimise && !has_precise,
            },
            has_precise,
        })
    }

    /// Makes a copy of `root` that calls only subroutines.
    pub fn inline_into(
        &self,
        cx: &mut Context,
        root: FunctionId,
        budget: &mut ExpansionBudget,
    ) -> Result<Evaluated> {
        let source = &self.callees.functions[root];
        let mut inlined = partial_eval::run(cx, source, &self.callees, self.settings, budget)?;
        // With `precise` in the module, `fast_math` was off. Its identities can be applied once a
        // pass has spread `precise` from the stores to the ops that feed them.
        inlined.needs_simplifying |= self.has_precise;
        Ok(inlined)
    }

    /// Frees the lowered functions, after which nothing more can be inlined.
    pub fn free_functions(&mut self) {
        self.callees = Callees::default();
    }
}
