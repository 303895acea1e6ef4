//! Gives static variables their first values, at the start of each entry point and export.
//!
//! Each of those functions (the *roots*) normally has its own copy of every static, which the
//! passes turn into a local variable. So each root first zeroes the statics that have no
//! initializer, and then calls the initializers of the others, in the order of their definitions.
//!
//! In a library that would be work for every pair of a root and a static. So there a root leaves
//! out each static that it never uses and whose first value is a constant:
//!
//! ```text
//! static uint a = 1, b = 2, c = next();
//! [shader("compute")] void useA() { … a … }      initializes `a` and `c`
//! [shader("compute")] void useB() { … b … }      initializes `b` and `c`
//! ```
//!
//! The passes would remove those stores anyway. Any other initializer always runs. It may have side
//! effects or errors, and the root's own code may share the values that it computes.

use rustc_hash::FxHashSet;

use super::cast::cast;
use super::function_lowerer::{IF_ARMS, NO_RESULTS};
use super::module_lowerer::{ModuleLowerer, StaticInitializer};
use crate::base::{IdMap, Span};
use crate::ir::{
    Builder, Context, FunctionId, Global, GlobalId, GlobalKind, Hint, Inst, Module, Op, Value,
};
use crate::types::Ty;

/// Gives one static its first value.
#[derive(Clone, Copy)]
pub enum InitializationStep {
    Zero(GlobalId),
    Call(StaticInitializer),
}

/// How the statics of one module are initialized.
pub struct StaticInitialization {
    /// Every step, in the order in which they run.
    steps: Vec<InitializationStep>,
    /// The indices of the steps that every root takes.
    common_steps: Vec<usize>,
    /// For each static that only the roots which use it initialize, the index of its step.
    optional_steps: IdMap<Global, Option<usize>>,
    /// Where statics persist from one root to the next, a reference to the `bool` that says that
    /// they have their first values. See [`super::persistent_statics`].
    ready_flag: Option<Value>,
}

impl StaticInitialization {
    /// Plans for a module whose functions have all been lowered.
    pub fn plan(
        lowerer: &ModuleLowerer,
        module: &Module,
        ready_flag: Option<Value>,
        root_count: usize,
    ) -> StaticInitialization {
        let mut steps = Vec::new();
        steps.extend(
            lowerer
                .zeroed_statics
                .iter()
                .copied()
                .map(InitializationStep::Zero),
        );
        steps.extend(lowerer.static_initializers().map(InitializationStep::Call));
        let mut plan = StaticInitialization {
            steps,
            common_steps: Vec::new(),
            optional_steps: IdMap::default(),
            ready_flag,
        };

        // A debugger is told of every static in every root, and whichever root runs first must
        // initialize every static that persists.
        let may_leave_out = root_count > 1 && module.cx.debug.is_none() && ready_flag.is_none();
        if may_leave_out {
            plan.find_optional_steps(module);
        } else {
            plan.common_steps.extend(0..plan.steps.len());
        }
        plan
    }

    fn find_optional_steps(&mut self, module: &Module) {
        let mut common_initializers = Vec::new();
        for (index, &step) in self.steps.iter().enumerate() {
            match step {
                InitializationStep::Zero(variable) => self.optional_steps[variable] = Some(index),
                // The uses of a persistent static are not tracked, so every root initializes it.
                InitializationStep::Call(initializer)
                    if stores_constant(module, initializer)
                        && !is_persistent(&module.cx, initializer.variable) =>
                {
                    self.optional_steps[initializer.variable] = Some(index);
                }
                InitializationStep::Call(initializer) => {
                    self.common_steps.push(index);
                    common_initializers.push(initializer.function);
                }
            }
        }

        // Every root needs the statics that the common initializers use.
        for used in static_uses(module, common_initializers) {
            if let Some(index) = self.optional_steps[used.variable].take() {
                self.common_steps.push(index);
            }
        }
    }

    /// The steps that must run before the function `root`, in order.
    pub fn steps_for(&self, module: &Module, root: FunctionId) -> Vec<InitializationStep> {
        let mut indices = self.common_steps.clone();
        let has_optional_steps = indices.len() < self.steps.len();
        if has_optional_steps {
            let uses = static_uses(module, vec![root]);
            indices.extend(
                uses.iter()
                    .filter_map(|used| self.optional_steps[used.variable]),
            );
        }
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| self.steps[index]).collect()
    }

    /// Emits the code for the steps that [`Self::steps_for`] gave.
    pub fn emit(&self, b: &mut Builder, steps: &[InitializationStep]) {
        for &step in steps {
            match step {
                InitializationStep::Zero(variable) => store_zero(b, variable),
                InitializationStep::Call(initializer) => match self.ready_flag {
                    Some(ready_flag) if is_persistent(b.cx, initializer.variable) => {
                        call_unless_ready(b, initializer.function, ready_flag);
                    }
                    _ => b.perform(Op::Call(initializer.function), &[]),
                },
            }
        }
        if let Some(ready_flag) = self.ready_flag {
            let truth = b.int(Ty::BOOL, 1);
            b.store(truth, &[ready_flag]);
        }
    }
}

/// Whether an initializer does nothing but store a constant to its variable and return.
pub fn stores_constant(module: &Module, initializer: StaticInitializer) -> bool {
    let function = &module.functions[initializer.function];
    let [store, _return] = function.blocks[function.body].insts[..] else {
        return false;
    };
    let store = &function.insts[store];
    store.op == Op::Store
        && store.args[0].as_constant().is_some()
        && store.args[1].as_global() == Some(initializer.variable)
}

fn is_persistent(cx: &Context, variable: GlobalId) -> bool {
    matches!(cx.globals[variable].kind, GlobalKind::Persistent)
}

/// Stores `(T)0` to a static of type `T`. It skips a static without numbers, since a resource has
/// no zero, and a persistent static, which starts as zero without a store.
fn store_zero(b: &mut Builder, variable: GlobalId) {
    let ty = b.cx.globals[variable].ty;
    let zero = b.uint(0);
    if b.cx.types.contents(ty).has_numbers && !is_persistent(b.cx, variable) {
        let zero = cast(b, zero, ty);
        b.store(zero, &[variable.into()]);
    }
}

fn call_unless_ready(b: &mut Builder, initializer: FunctionId, ready_flag: Value) {
    let outer_block = b.block;
    let is_ready = b.load(&[ready_flag]);
    let (branch, arms) = b.open(Op::If(Hint::None), &[is_ready], NO_RESULTS, IF_ARMS);

    b.block = arms.at(0);
    b.perform(Op::Exit(branch), &[]);

    b.block = arms.at(1);
    b.perform(Op::Call(initializer), &[]);
    b.perform(Op::Exit(branch), &[]);

    b.block = outer_block;
}

/// An instruction that has a static as an operand.
pub struct StaticUse {
    pub variable: GlobalId,
    pub span: Span,
}

/// Every use of a static in the `pending` functions, and in those that they call at any depth.
pub fn static_uses(module: &Module, mut pending: Vec<FunctionId>) -> Vec<StaticUse> {
    let mut uses = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if !seen.insert(function) {
            continue;
        }
        for (_, inst) in module.functions[function].insts.iter() {
            let span = inst.loc.span;
            uses.extend(
                static_operands(&module.cx, inst).map(|variable| StaticUse { variable, span }),
            );
            if let Op::Call(callee) = inst.op {
                pending.push(callee);
            }
        }
    }
    uses
}

pub fn static_operands(cx: &Context, inst: &Inst) -> impl Iterator<Item = GlobalId> {
    let globals = inst.args.iter().filter_map(|arg| arg.as_global());
    globals.filter(|&id| matches!(cx.globals[id].kind, GlobalKind::Static))
}
