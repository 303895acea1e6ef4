//! Splits a struct or an array that passes through a phi into one phi for each part.
//!
//! Each round takes off one level, and dead parts go before the next, so a deep type costs only what is used of it.

use crate::base::{IdMap, Result, limits};
use crate::ir::{Args, BlockId, Builder, Def, InstId, Local, LocalId, Op, Value};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, Visitor, edit};
use crate::passes::simplify;
use crate::types::{Ty, TyKind};

/// An array with more elements is split only when it must be.
const SHORT: u32 = 64;

/// Splits those that are only taken apart and rebuilt, and those that hold resources.
pub fn run(unit: &mut PassContext) -> Result<()> {
    while round(unit)? {
        simplify::resimplify(unit)?;
    }
    Ok(())
}

fn round(unit: &mut PassContext) -> Result<bool> {
    let (cx, function) = (&*unit.cx, &*unit.function);
    let is_aggregate = |ty: Ty| !ty.is_numeric() && cx.types.part_count(ty).is_some();
    let is_phi = |local: &Local| !matches!(local.def, Def::Result(id) if function.insts[id].blocks.is_empty());
    if !function
        .locals
        .iter()
        .any(|(_, local)| is_aggregate(local.ty) && is_phi(local))
    {
        return Ok(false);
    }
    let whole = used_whole(unit);
    let wanted = |phi: LocalId| {
        let ty = function.locals[phi].ty;
        let is_long = matches!(cx.types.kind(ty), TyKind::Array(_, Some(length)) if length > SHORT);
        is_aggregate(ty)
            && (cx.types.contents(ty).has_resources || !is_long && !whole.contains(&phi.into()))
    };
    let (mut splitter, mut chosen) = (Splitter::default(), Vec::new());
    function.walk(function.body, &mut |_, inst| {
        let Some(first) = inst.blocks.iter().next() else {
            return;
        };
        let params = |at: usize| {
            inst.blocks
                .iter()
                .map(move |block| function.blocks[block].params[at])
        };
        let positions =
            (0..function.blocks[first].params.len()).filter(|&at| params(at).all(wanted));
        let phis = positions
            .flat_map(params)
            .chain(inst.results.iter().filter(|&result| wanted(result)));
        chosen.extend(phis.map(|phi| (phi, inst.loc)));
    });
    if chosen.is_empty() {
        return Ok(false);
    }
    let (mut edges, mut operands) = (IdMap::<Local, u64>::default(), 0);
    for_each_phi_input(function, &mut |_, phi| edges[phi] += 1);
    for (phi, loc) in chosen {
        let parts = cx.types.part_count(function.locals[phi].ty).unwrap_or(0);
        unit.budget.spend(cx, 2 * parts as usize, loc)?;
        operands += edges[phi] * u64::from(parts);
        if !limits::MERGED_VALUES.allows(operands) {
            return Err(error_at(cx, loc, limits::MERGED_VALUES.exceeded(loc.span)));
        }
        splitter.splits[phi] = true;
    }
    edit(unit.cx, unit.function, &mut splitter);
    Ok(true)
}

/// The aggregates that something needs in one piece.
fn used_whole(unit: &PassContext) -> rustc_hash::FxHashSet<Value> {
    let function = &*unit.function;
    let is_aggregate = |value: Value| {
        value
            .as_local()
            .is_some_and(|local| !function.locals[local].ty.is_numeric())
    };
    let (mut made_from, mut needed) = (ValueGraph::default(), Vec::new());
    for_each_phi_input(function, &mut |value, phi| {
        if is_aggregate(value) {
            made_from.add_edge(phi.into(), value);
        }
    });
    function.walk(function.body, &mut |_, inst| {
        let operands = inst.args[..inst.args.len() - inst.passed().len()]
            .iter()
            .copied()
            .filter(|&arg| is_aggregate(arg));
        match inst.op {
            Op::Extract | Op::Insert if inst.args[1].as_constant().is_none() => {
                needed.extend(operands)
            }
            Op::Extract | Op::DebugValue(_) => {}
            Op::Insert | Op::Construct => {
                operands.for_each(|arg| made_from.add_edge(inst.result(), arg))
            }
            _ => needed.extend(operands),
        }
    });
    made_from.reachable_from(needed)
}

#[derive(Default)]
struct Splitter {
    splits: IdMap<Local, bool>,
    /// For each open construct, which of its blocks' parameters split.
    open: Vec<Vec<bool>>,
}

fn part_types(b: &Builder, ty: Ty) -> Vec<Ty> {
    (0..b.cx.types.part_count(ty).unwrap_or(0))
        .map(|index| b.cx.types.part(ty, index))
        .collect()
}

impl Visitor for Splitter {
    fn enter(&mut self, editor: &mut Editor, block: BlockId) {
        for param in std::mem::take(&mut editor.b.function.blocks[block].params) {
            let (ty, b) = (editor.b.function.locals[param].ty, &mut editor.b);
            if self.splits[param] {
                let parts: Args = part_types(b, ty)
                    .into_iter()
                    .map(|ty| b.function.add_param(block, ty))
                    .collect();
                let whole = b.emit(Op::Construct, &parts, ty);
                editor.replace(param, whole);
            } else {
                b.function.blocks[block].params.push(param);
            }
        }
    }

    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let (function, inst) = (&*editor.b.function, editor.inst(id));
        if let Some(block) = inst.blocks.iter().next() {
            self.open.push(
                function.blocks[block]
                    .params
                    .iter()
                    .map(|&param| self.splits[param])
                    .collect(),
            );
        }
        let splits: Vec<bool> = match inst.op {
            Op::Exit(target) => function.insts[target]
                .results
                .iter()
                .map(|result| self.splits[result])
                .collect(),
            Op::Loop(_) | Op::Switch(_) | Op::Repeat | Op::Fallthrough => {
                self.open.last().cloned().unwrap_or_default()
            }
            _ => return true,
        };
        let mut args = std::mem::take(&mut editor.inst_mut(id).args);
        let passed: Args = args.drain(args.len() - splits.len()..).collect();
        for (value, splits) in passed.into_iter().zip(splits) {
            match editor
                .b
                .cx
                .types
                .part_count(editor.b.ty(value))
                .filter(|_| splits)
            {
                Some(count) => args.extend((0..count).map(|index| editor.b.extract(value, index))),
                None => args.push(value),
            }
        }
        editor.inst_mut(id).args = args;
        true
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        if editor.inst(id).blocks.is_empty() {
            return;
        }
        self.open.pop();
        let (old, b) = (editor.b.function.insts[id].results, &mut editor.b);
        let shape = |phi: LocalId| match b.function.locals[phi].ty {
            ty if self.splits[phi] => part_types(b, ty),
            ty => vec![ty],
        };
        let shapes: Vec<_> = old.iter().map(shape).collect();
        let mut results = b
            .function
            .set_results(id, shapes.iter().flatten().copied())
            .iter()
            .map(Value::from);
        for (phi, shape) in old.iter().zip(&shapes) {
            let (parts, ty): (Args, _) = (
                results.by_ref().take(shape.len()).collect(),
                editor.b.function.locals[phi].ty,
            );
            let whole = if self.splits[phi] {
                editor.b.emit(Op::Construct, &parts, ty)
            } else {
                parts[0]
            };
            editor.replace(phi, whole);
        }
    }
}
