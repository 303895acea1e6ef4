//! Turns a branch whose arms do only a little arithmetic into selects, and protects a branch that guards a descriptor.
//!
//! ```text
//! if (x > 0) y = a * 2;              ->  y = select(x > 0, a * 2, y);
//! if (hasFog) y = fogBuffer.colour;  ->  [branch] if (hasFog) y = fogBuffer.colour;
//! ```
//!
//! Both arms of a flattened branch always run. That is safe for arithmetic, but the second branch may be all that keeps
//! the shader from reading a descriptor that the application never set. So a resource is read speculatively only if every
//! path to the branch has used it already. Drivers flatten small branches too, and the hint tells them not to.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::early_exits;
use crate::base::Result;
use crate::ir::{
    Args, Binary, BlockId, BufferOrigin, Builder, Effect, GlobalKind, Hint, Inst, InstId, Math, Op,
    Value,
};
use crate::passes::context::PassContext;
use crate::passes::editor::{Editor, Visitor, edit};

/// The arithmetic that every lane may be made to do for one branch less.
const SPECULATED: u32 = 8;

pub fn run(unit: &mut PassContext) -> Result<()> {
    if unit.function.blocks.len() == 1 {
        return Ok(());
    }
    let optimise = unit.options.optimise;
    let dissolved = optimise && early_exits::dissolve(unit.cx, unit.function);
    let mut flattener = Flattener {
        optimise,
        changed: false,
        valid: IndexSet::default(),
        marks: Vec::new(),
    };
    edit(unit.cx, unit.function, &mut flattener);
    unit.needs_simplifying |= dissolved || flattener.changed;
    Ok(())
}

/// What it costs to run an instruction that was not asked for, if that is safe once its descriptor is known to be valid.
fn cost(b: &Builder, inst: &Inst) -> Option<u32> {
    let is_constant = |at: usize| inst.args[at].as_constant().is_some();
    match inst.op {
        Op::Construct | Op::Swizzle(_) | Op::Bitcast | Op::DebugValue(_) => Some(0),
        Op::Extract | Op::Insert => is_constant(1).then_some(0),
        Op::Binary(Binary::Div | Binary::Rem) => {
            (b.ty(inst.args[0]).element().is_float() || is_constant(1)).then_some(2)
        }
        Op::Math(
            Math::Neg | Math::Not | Math::Abs | Math::Min | Math::Max | Math::Mad | Math::Saturate,
        ) => Some(1),
        Op::Math(Math::MatrixMul | Math::Determinant) => Some(SPECULATED),
        Op::Math(_) => Some(3),
        Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Convert => Some(1),
        Op::Load if (1..inst.args.len()).all(is_constant) => {
            let is_uniform =
                b.cx.types
                    .as_resource(b.ty(inst.args[0]))
                    .is_none_or(|buffer| buffer.holds_constants());
            (is_uniform && b.cx.is_read_only(b.function, inst.args[0]))
                .then(|| b.ty(inst.result()).is_numeric().into())
        }
        op => (op.effect() == Effect::Control && op.is_terminator()).then_some(0),
    }
}

/// Whether a branch is small enough, and its results simple enough, to become selects.
fn is_small(b: &Builder, id: InstId, allowance: u32) -> bool {
    let function = &*b.function;
    let inst = &function.insts[id];
    let is_plain = |arm| function.terminator(arm).op == Op::Exit(id);
    let is_short = |arm| function.blocks[arm].insts.len() <= 8 * allowance as usize;
    let mut contents = inst
        .blocks
        .iter()
        .flat_map(|arm| &function.blocks[arm].insts);
    inst.blocks.iter().all(|arm| is_short(arm) && is_plain(arm))
        && contents
            .try_fold(allowance, |left, &id| {
                left.checked_sub(cost(b, &function.insts[id])?)
            })
            .is_some()
}

/// How sure it is that the application has set a resource's descriptor, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Descriptor {
    /// The shader has used it already, or it is a push constant and has none.
    Valid,
    /// It is named by constants, and may have been left unset.
    Fixed,
    /// It is picked at run time, by an index that may be out of range.
    Indexed,
}

struct Flattener {
    optimise: bool,
    changed: bool,
    /// The resources that every path to this point has used.
    valid: IndexSet<Value, FxBuildHasher>,
    /// How many of those there were at the start of each open construct.
    marks: Vec<usize>,
}

impl Flattener {
    fn descriptor(&self, b: &Builder, resource: Value) -> Descriptor {
        let Some(source) = b
            .function
            .producer(resource)
            .filter(|_| !self.valid.contains(&resource))
        else {
            return Descriptor::Valid;
        };
        if source.args.iter().any(|index| index.as_local().is_some()) {
            return Descriptor::Indexed;
        }
        match source
            .args
            .first()
            .and_then(|root| root.as_global())
            .map(|id| &b.cx.globals[id].kind)
        {
            Some(GlobalKind::Resource(binding)) if binding.origin == BufferOrigin::PushConstant => {
                Descriptor::Valid
            }
            _ => Descriptor::Fixed,
        }
    }

    /// The least sure of the descriptors that a construct's own blocks use.
    fn guarded_descriptor(&self, b: &Builder, construct: &Inst) -> Descriptor {
        let contents = construct
            .blocks
            .iter()
            .flat_map(|arm| &b.function.blocks[arm].insts);
        let resources = contents.flat_map(|&id| used_resources(b, &b.function.insts[id]));
        resources
            .map(|resource| self.descriptor(b, resource))
            .max()
            .unwrap_or(Descriptor::Valid)
    }

    /// Forgets the uses inside the innermost construct.
    fn rewind(&mut self) {
        while self.valid.len() > self.marks.last().copied().unwrap_or(0) {
            self.valid.pop();
        }
    }
}

fn used_resources<'a>(b: &'a Builder, inst: &'a Inst) -> impl Iterator<Item = Value> + 'a {
    let operands = if let Op::DebugValue(_) = inst.op {
        &[]
    } else {
        &inst.args[..]
    };
    operands
        .iter()
        .copied()
        .filter(|&operand| b.cx.types.as_resource(b.ty(operand)).is_some())
}

impl Visitor for Flattener {
    fn enter(&mut self, _: &mut Editor, _: BlockId) {
        self.rewind();
    }

    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let inst = editor.inst(id);
        self.valid.extend(used_resources(&editor.b, inst));
        if !inst.blocks.is_empty() {
            self.marks.push(self.valid.len());
        }
        true
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        let inst = editor.inst(id);
        if inst.blocks.is_empty() {
            return;
        }
        self.rewind();
        self.marks.pop();
        let (allowance, protected) = match inst.op {
            Op::If(Hint::None) => (SPECULATED, Op::If(Hint::Keep)),
            Op::If(Hint::Flatten) => (8 * SPECULATED, inst.op),
            Op::Switch(Hint::None) => (SPECULATED, Op::Switch(Hint::Keep)),
            _ => return,
        };
        let b = &editor.b;
        match self.guarded_descriptor(b, inst) {
            Descriptor::Indexed => editor.inst_mut(id).op = protected,
            _ if !is_small(b, id, allowance) => {}
            Descriptor::Fixed => editor.inst_mut(id).op = protected,
            Descriptor::Valid => {
                let can_select = b
                    .function
                    .result_types(inst)
                    .iter()
                    .all(|ty| ty.is_scalar() || ty.is_vector());
                if self.optimise && can_select && matches!(inst.op, Op::If(_)) {
                    flatten(editor, id);
                    self.changed = true;
                }
            }
        }
    }
}

/// Replaces the branch that was just appended with the contents of both its arms, and selects its results.
fn flatten(editor: &mut Editor, id: InstId) {
    let arms = editor.inst(id).blocks;
    let condition = editor.inst(id).args[0];
    let b = &mut editor.b;
    b.function.blocks[b.block].insts.pop();
    let [when_true, when_false] = [0, 1].map(|arm| {
        let given = b.function.terminator(arms.at(arm)).args.clone();
        let mut insts = std::mem::take(&mut b.function.blocks[arms.at(arm)].insts);
        // A variable does not take the value of an arm that runs for nothing.
        insts.retain(|&mut id| !matches!(b.function.insts[id].op, Op::DebugValue(_)));
        b.function.blocks[b.block]
            .insts
            .extend_from_slice(&insts[..insts.len() - 1]);
        given
    });
    let select = |(when_true, when_false)| {
        let lanes = b.splat(condition, b.ty(when_true).lanes());
        b.select(lanes, when_true, when_false)
    };
    let values: Args = when_true.into_iter().zip(when_false).map(select).collect();
    editor.replace_results(id, &values);
}
