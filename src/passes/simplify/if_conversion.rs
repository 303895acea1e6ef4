//! Turns a branch whose arms do only a little arithmetic into selects, and protects a branch that
//! guards a descriptor.
//!
//! ```text
//! %y: float = if ^0 %c {                  %0: float = mul %a, 2.0
//!   %0: float = mul %a, 2.0       ->      %y: float = select %c, %0, %b
//!   exit ^0 %0
//! } else { exit ^0 %b }
//!
//! if (hasFog) y = fogBuffer.colour;   ->  [branch] if (hasFog) y = fogBuffer.colour;
//! ```
//!
//! Both arms of a flattened branch always run. That is safe for arithmetic, but the second branch
//! may be all that keeps the shader from reading a descriptor that the application never set. So a
//! resource is read speculatively only if every path to the branch has used it already. Drivers
//! flatten small branches too, and the `[branch]` hint tells them not to.
//!
//! 1. Restructure [early exits](early_exits), which gives more branches the right shape.
//! 2. Walk the function, tracking the resources that every path has used.
//! 3. After each branch, from the innermost outwards, flatten it, protect it or leave it.
//!
//! Under `-Od`, branches are only protected.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::early_exits;
use crate::base::Result;
use crate::ir::{
    Args, Binary, BlockId, BufferOrigin, Builder, GlobalKind, Hint, Inst, InstId, Math, Op, Value,
};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, Visitor, edit};

/// The most that the two arms may cost together, in the units of [`speculation_cost`].
const MAX_COST: u32 = 8;
/// The same for a branch with `[flatten]`.
const MAX_COST_WITH_FLATTEN: u32 = 8 * MAX_COST;
/// Some instructions are free, so an arm's length is limited too: to so many for each unit of cost.
const MAX_INSTRUCTIONS_PER_COST: usize = 8;

pub fn run(pass: &mut PassContext) -> Result<()> {
    // A function whose body is its only block has no branches.
    if pass.function.blocks.len() == 1 {
        return Ok(());
    }
    if pass.options.optimise {
        pass.needs_simplifying |= early_exits::restructure(pass.cx, pass.function);
    }

    let mut converter = IfConverter {
        may_flatten: pass.options.optimise,
        flattened_any: false,
        used_resources: IndexSet::default(),
        used_before_construct: Vec::new(),
    };
    edit(pass.cx, pass.function, &mut converter);
    pass.needs_simplifying |= converter.flattened_any;
    Ok(())
}

/// How risky it is to read a resource's descriptor, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DescriptorRisk {
    /// The shader has used the resource already, or it is a push constant and has no descriptor.
    None,
    /// Constants name the descriptor, and the application may have left it unset.
    MayBeUnset,
    /// The descriptor is picked at run time, by an index that may be out of range.
    MayBeOutOfRange,
}

struct IfConverter {
    may_flatten: bool,
    flattened_any: bool,
    /// The resources that every path to this point has used, in the order of their first use.
    used_resources: IndexSet<Value, FxBuildHasher>,
    /// For each open construct, how many of those resources had been used when it began.
    used_before_construct: Vec<usize>,
}

impl Visitor for IfConverter {
    fn enter_block(&mut self, _: &mut Editor, _: BlockId) {
        self.forget_uses_in_construct();
    }

    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let inst = editor.inst(id);
        self.used_resources
            .extend(resource_operands(&editor.b, inst));
        if !inst.blocks.is_empty() {
            self.used_before_construct.push(self.used_resources.len());
        }
        Action::Keep
    }

    fn after_inst(&mut self, editor: &mut Editor, id: InstId) {
        if editor.inst(id).blocks.is_empty() {
            return;
        }
        self.forget_uses_in_construct();
        self.used_before_construct.pop();
        self.flatten_or_protect(editor, id);
    }
}

impl IfConverter {
    /// Forgets the uses inside the innermost open construct, which not every path makes.
    fn forget_uses_in_construct(&mut self) {
        let count = self.used_before_construct.last().copied().unwrap_or(0);
        while self.used_resources.len() > count {
            self.used_resources.pop();
        }
    }

    /// Decides what becomes of a construct that the walk has just left.
    fn flatten_or_protect(&mut self, editor: &mut Editor, id: InstId) {
        let b = &editor.b;
        let inst = editor.inst(id);
        let (max_cost, protected_op) = match inst.op {
            Op::If(Hint::None) => (MAX_COST, Op::If(Hint::Keep)),
            // The source's own hint is not overruled.
            Op::If(Hint::Flatten) => (MAX_COST_WITH_FLATTEN, inst.op),
            Op::Switch(Hint::None) => (MAX_COST, Op::Switch(Hint::Keep)),
            _ => return,
        };

        match self.greatest_risk_inside(b, inst) {
            DescriptorRisk::MayBeOutOfRange => editor.inst_mut(id).op = protected_op,
            // Only a small branch is at risk of being flattened by a driver.
            DescriptorRisk::MayBeUnset => {
                if is_cheap(b, id, max_cost) {
                    editor.inst_mut(id).op = protected_op;
                }
            }
            DescriptorRisk::None => {
                if self.may_flatten && is_cheap(b, id, max_cost) && can_become_selects(b, inst) {
                    flatten(editor, id);
                    self.flattened_any = true;
                }
            }
        }
    }

    /// The greatest risk among the resources that a construct's own blocks use.
    fn greatest_risk_inside(&self, b: &Builder, construct: &Inst) -> DescriptorRisk {
        let mut greatest = DescriptorRisk::None;
        for block in construct.blocks.iter() {
            for &id in &b.function.blocks[block].insts {
                for resource in resource_operands(b, &b.function.insts[id]) {
                    greatest = greatest.max(self.risk_of(b, resource));
                }
            }
        }
        greatest
    }

    fn risk_of(&self, b: &Builder, resource: Value) -> DescriptorRisk {
        let Some(source) = b.function.producer(resource) else {
            return DescriptorRisk::None;
        };
        if self.used_resources.contains(&resource) {
            return DescriptorRisk::None;
        }
        // A local value among the operands is an index that is not a constant.
        if source.args.iter().any(|index| index.as_local().is_some()) {
            return DescriptorRisk::MayBeOutOfRange;
        }
        if let Some(global) = source.args.first().and_then(|root| root.as_global())
            && let GlobalKind::Resource(binding) = &b.cx.globals[global].kind
            && binding.origin == BufferOrigin::PushConstant
        {
            return DescriptorRisk::None;
        }
        DescriptorRisk::MayBeUnset
    }
}

/// The resources that `inst` uses. A debug value uses nothing.
fn resource_operands<'a>(b: &'a Builder, inst: &'a Inst) -> impl Iterator<Item = Value> + 'a {
    let operands = match inst.op {
        Op::DebugValue(_) => &[],
        _ => &inst.args[..],
    };
    operands
        .iter()
        .copied()
        .filter(|&operand| b.cx.types.as_resource(b.ty(operand)).is_some())
}

/// Whether every arm of a branch runs straight to its end, and all of them together cost no more
/// than `max_cost` to run speculatively.
fn is_cheap(b: &Builder, branch: InstId, max_cost: u32) -> bool {
    let function = &*b.function;
    let mut total_cost = 0;
    for arm in function.insts[branch].blocks.iter() {
        let insts = &function.blocks[arm].insts;
        if insts.len() > MAX_INSTRUCTIONS_PER_COST * max_cost as usize
            || function.terminator(arm).op != Op::Exit(branch)
        {
            return false;
        }
        for &id in insts {
            match speculation_cost(b, &function.insts[id]) {
                Some(cost) if total_cost + cost <= max_cost => total_cost += cost,
                _ => return false,
            }
        }
    }
    true
}

/// What it costs to run an instruction in lanes that do not need it, where an addition costs 1.
/// Returns `None` if that is not safe even with valid descriptors. The costs are rough estimates.
///
/// Operand 1 is the index of an extract or an insert, the divisor of a division, and the first
/// index of a load.
fn speculation_cost(b: &Builder, inst: &Inst) -> Option<u32> {
    let is_constant = |position: usize| inst.args[position].as_constant().is_some();
    match inst.op {
        Op::Construct | Op::Swizzle(_) | Op::Bitcast | Op::DebugValue(_) => Some(0),
        Op::Extract | Op::Insert if is_constant(1) => Some(0),
        // The branch may be what keeps an integer from being divided by zero.
        Op::Binary(Binary::Div | Binary::Rem) => {
            let is_safe = b.ty(inst.args[0]).element().is_float() || is_constant(1);
            if is_safe { Some(2) } else { None }
        }
        Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Convert => Some(1),
        Op::Math(
            Math::Neg | Math::Not | Math::Abs | Math::Min | Math::Max | Math::Mad | Math::Saturate,
        ) => Some(1),
        Op::Math(Math::MatrixMul | Math::Determinant) => Some(MAX_COST),
        Op::Math(_) => Some(3),
        Op::Load if (1..inst.args.len()).all(is_constant) && is_cheap_to_read(b, inst.args[0]) => {
            // Naming a resource or an aggregate is free. Reading numbers is not.
            Some(u32::from(b.ty(inst.result()).is_numeric()))
        }
        op if op.is_terminator() => Some(0),
        _ => None,
    }
}

/// Whether the root of a load is a constant buffer, or read-only memory that is not a buffer.
fn is_cheap_to_read(b: &Builder, root: Value) -> bool {
    // The branch may be what keeps the index of a node's record in range.
    if b.cx.types.as_node_object(b.ty(root)).is_some() {
        return false;
    }
    let buffer = b.cx.types.as_resource(b.ty(root));
    buffer.is_none_or(|buffer| buffer.holds_constants()) && b.cx.is_read_only(b.function, root)
}

/// Whether a construct is an `if` whose results are all of types that `select` takes.
fn can_become_selects(b: &Builder, inst: &Inst) -> bool {
    let result_types = b.function.result_types(inst);
    matches!(inst.op, Op::If(_))
        && result_types
            .iter()
            .all(|ty| ty.is_scalar() || ty.is_vector())
}

/// Replaces the `if` that was just appended with the contents of both its arms, and with a select
/// for each of its results.
fn flatten(editor: &mut Editor, id: InstId) {
    let arms = editor.inst(id).blocks;
    let condition = editor.inst(id).args[0];
    let b = &mut editor.b;
    // Remove the `if` itself.
    b.function.blocks[b.block].insts.pop();
    let true_values = hoist_arm(b, arms.at(0));
    let false_values = hoist_arm(b, arms.at(1));

    let mut selects = Args::new();
    for (when_true, when_false) in true_values.into_iter().zip(false_values) {
        let conditions = b.splat(condition, b.ty(when_true).lanes());
        selects.push(b.select(conditions, when_true, when_false));
    }
    editor.replace_results(id, &selects);
}

/// Moves the instructions of an arm to the current block, and returns the values of its exit.
fn hoist_arm(b: &mut Builder, arm: BlockId) -> Args {
    let exit_values = b.function.terminator(arm).args.clone();
    let mut insts = std::mem::take(&mut b.function.blocks[arm].insts);
    // Drop the exit.
    insts.pop();
    // The arm now runs even when it is not chosen, and then its variables do not take its values.
    insts.retain(|&mut id| !matches!(b.function.insts[id].op, Op::DebugValue(_)));
    b.function.blocks[b.block].insts.extend_from_slice(&insts);
    exit_values
}
