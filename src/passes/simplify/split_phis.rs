//! Replaces a phi of a struct or an array with one phi for each part.
//!
//! A *phi* is a block's parameter, or a result of a *construct*: an `if`, a `loop`, a `switch` or a
//! `scope`. (The op `construct` is unrelated, and builds a composite.) Splitting a phi lets its
//! unused parts die, and lets a resource inside it be traced to its global:
//!
//! ```text
//! %r: Pair = if ^0 %c {                   %a: int, %b: float = if ^0 %c {
//!   exit ^0 %p                              %0: int = extract %p, 0u
//! } else { … }                    ->        %1: float = extract %p, 1u
//!                                           exit ^0 %0, %1
//!                                         } else { … }
//!                                         %r: Pair = construct %a, %b
//! ```
//!
//! 1. Choose the phis that are only taken apart and rebuilt, and those that hold resources.
//! 2. Split each by one level.
//! 3. Simplify, which folds the new extracts and constructs and removes dead parts, and repeat. So
//!    a deep type costs only what is used of it.

use rustc_hash::FxHashSet;

use super::resimplify;
use crate::base::{IdMap, Result, limits};
use crate::ir::{
    Args, BlockId, Builder, Context, Def, Function, InstId, Loc, Local, LocalId, Op, Value,
};
use crate::passes::analysis::{ValueGraph, for_each_phi_input, own_operands};
use crate::passes::context::{PassContext, error_at};
use crate::passes::editor::{Action, Editor, Visitor, edit};
use crate::types::{Ty, TyKind};

/// An array with more elements is split only if it holds resources.
const MAX_ARRAY_LENGTH: u32 = 64;

/// What each part of a split phi is charged to the budget that limits the function's growth.
const INSTRUCTIONS_PER_PART: usize = 2;

pub fn run(pass: &mut PassContext) -> Result<()> {
    while split_one_level(pass)? {
        resimplify(pass)?;
    }
    Ok(())
}

/// Returns whether any phi was split.
fn split_one_level(pass: &mut PassContext) -> Result<bool> {
    if !may_have_aggregate_phis(pass.cx, pass.function) {
        return Ok(false);
    }
    let chosen = choose_phis(pass.cx, pass.function);
    if chosen.is_empty() {
        return Ok(false);
    }
    check_limits(pass, &chosen)?;

    let mut splitter = PhiSplitter::default();
    for (phi, _) in chosen {
        splitter.is_split[phi] = true;
    }
    edit(pass.cx, pass.function, &mut splitter);
    Ok(true)
}

/// Whether `ty` is a struct, or an array with a length.
fn is_aggregate(cx: &Context, ty: Ty) -> bool {
    !ty.is_numeric() && cx.types.part_count(ty).is_some()
}

fn may_have_aggregate_phis(cx: &Context, function: &Function) -> bool {
    let is_phi = |local: &Local| match local.def {
        Def::Result(id) => !function.insts[id].blocks.is_empty(),
        Def::Param(_) => true,
    };
    function
        .locals
        .iter()
        .any(|(_, local)| is_aggregate(cx, local.ty) && is_phi(local))
}

/// The phis to split, each with the location of its construct.
fn choose_phis(cx: &Context, function: &Function) -> Vec<(LocalId, Loc)> {
    let used_whole = aggregates_used_whole(function);
    let should_split = |phi: LocalId| {
        let ty = function.locals[phi].ty;
        if !is_aggregate(cx, ty) {
            return false;
        }
        let is_long = match cx.types.kind(ty) {
            TyKind::Array(_, Some(length)) => length > MAX_ARRAY_LENGTH,
            _ => false,
        };
        cx.types.contents(ty).has_handles() || (!is_long && !used_whole.contains(&phi.into()))
    };

    let mut chosen = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        let Some(first_block) = inst.blocks.iter().next() else {
            return;
        };
        // The cases of a switch have the same parameters, so those split in all cases or in none.
        for position in 0..function.blocks[first_block].params.len() {
            let params = inst
                .blocks
                .iter()
                .map(|block| function.blocks[block].params[position]);
            if params.clone().all(should_split) {
                chosen.extend(params.map(|param| (param, inst.loc)));
            }
        }
        for result in inst.results.iter() {
            if should_split(result) {
                chosen.push((result, inst.loc));
            }
        }
    });
    chosen
}

/// The aggregates that something needs in one piece, and those that they are made from.
fn aggregates_used_whole(function: &Function) -> FxHashSet<Value> {
    let is_tracked = |value: Value| {
        value
            .as_local()
            .is_some_and(|local| !function.locals[local].ty.is_numeric())
    };

    let mut made_from = ValueGraph::default();
    for_each_phi_input(function, &mut |input, phi| {
        if is_tracked(input) {
            made_from.add_edge(phi.into(), input);
        }
    });

    let mut needed_whole = Vec::new();
    function.walk(function.body, &mut |_, inst| {
        for &operand in own_operands(inst).iter().filter(|&&arg| is_tracked(arg)) {
            match inst.op {
                // A run-time index needs the whole array.
                Op::Extract | Op::Insert if inst.args[1].as_constant().is_none() => {
                    needed_whole.push(operand);
                }
                Op::Extract | Op::DebugValue(_) => {}
                Op::Insert | Op::Construct => made_from.add_edge(inst.result(), operand),
                _ => needed_whole.push(operand),
            }
        }
    });
    made_from.reachable_from(needed_whole)
}

/// Fails if splitting these phis would add too many instructions, or too many inputs of phis.
fn check_limits(pass: &mut PassContext, chosen: &[(LocalId, Loc)]) -> Result<()> {
    let mut input_counts = IdMap::<Local, u64>::default();
    for_each_phi_input(pass.function, &mut |_, phi| input_counts[phi] += 1);

    let mut new_inputs = 0;
    for &(phi, loc) in chosen {
        let ty = pass.function.locals[phi].ty;
        let part_count = pass.cx.types.part_count(ty).unwrap_or(0);
        let instructions = INSTRUCTIONS_PER_PART * part_count as usize;
        pass.budget.spend(pass.cx, instructions, loc)?;

        new_inputs += input_counts[phi] * u64::from(part_count);
        if !limits::MERGED_VALUES.allows(new_inputs) {
            let error = limits::MERGED_VALUES.exceeded(loc.span);
            return Err(error_at(pass.cx, loc, error));
        }
    }
    Ok(())
}

#[derive(Default)]
struct PhiSplitter {
    is_split: IdMap<Local, bool>,
    /// For each open construct, which of its blocks' parameters are split.
    open_constructs: Vec<Vec<bool>>,
}

impl Visitor for PhiSplitter {
    /// Splits the block's parameters, and rebuilds each whole from its parts.
    fn enter_block(&mut self, editor: &mut Editor, block: BlockId) {
        for param in std::mem::take(&mut editor.b.function.blocks[block].params) {
            let b = &mut editor.b;
            if !self.is_split[param] {
                b.function.blocks[block].params.push(param);
                continue;
            }
            let ty = b.function.locals[param].ty;
            let parts: Args = part_types(b.cx, ty)
                .map(|part_ty| b.function.add_param(block, part_ty))
                .collect();
            let whole = b.emit(Op::Construct, &parts, ty);
            editor.replace(param, whole);
        }
    }

    /// Takes apart the operands that go to split phis.
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let function = &*editor.b.function;
        let inst = editor.inst(id);
        if let Some(block) = inst.blocks.iter().next() {
            let params = &function.blocks[block].params;
            let splits = params.iter().map(|&param| self.is_split[param]).collect();
            self.open_constructs.push(splits);
        }

        match inst.op {
            Op::Exit(construct) => {
                let results = function.insts[construct].results.iter();
                let splits: Vec<bool> = results.map(|result| self.is_split[result]).collect();
                split_passed_operands(&mut editor.b, id, &splits);
            }
            Op::Loop(_) | Op::Switch(_) | Op::Repeat | Op::Fallthrough => {
                if let Some(splits) = self.open_constructs.last() {
                    split_passed_operands(&mut editor.b, id, splits);
                }
            }
            _ => {}
        }
        Action::Keep
    }

    /// Splits a construct's results, and rebuilds each whole from its parts.
    fn after_inst(&mut self, editor: &mut Editor, id: InstId) {
        if editor.inst(id).blocks.is_empty() {
            return;
        }
        self.open_constructs.pop();

        let old_results = editor.inst(id).results;
        let mut new_types = Vec::new();
        for old in old_results.iter() {
            let ty = editor.b.function.locals[old].ty;
            if self.is_split[old] {
                new_types.extend(part_types(editor.b.cx, ty));
            } else {
                new_types.push(ty);
            }
        }

        let new_results = editor.b.function.set_results(id, new_types);
        let mut new_values = new_results.iter().map(Value::from);
        for old in old_results.iter() {
            let ty = editor.b.function.locals[old].ty;
            let replacement = if self.is_split[old] {
                let part_count = part_types(editor.b.cx, ty).len();
                let parts: Args = new_values.by_ref().take(part_count).collect();
                editor.b.emit(Op::Construct, &parts, ty)
            } else {
                new_values.next().expect("an unsplit result has a new one")
            };
            editor.replace(old, replacement);
        }
    }
}

/// Replaces operands of an instruction with their parts. `splits` has an entry for each of its last
/// operands, which are those that it passes to phis.
fn split_passed_operands(b: &mut Builder, id: InstId, splits: &[bool]) {
    let mut args = std::mem::take(&mut b.function.insts[id].args);
    let passed: Args = args.drain(args.len() - splits.len()..).collect();
    for (value, &is_split) in passed.into_iter().zip(splits) {
        match b.cx.types.part_count(b.ty(value)) {
            Some(count) if is_split => args.extend((0..count).map(|index| b.extract(value, index))),
            _ => args.push(value),
        }
    }
    b.function.insts[id].args = args;
}

fn part_types(cx: &Context, ty: Ty) -> impl ExactSizeIterator<Item = Ty> {
    let count = cx.types.part_count(ty).unwrap_or(0);
    (0..count).map(move |index| cx.types.part(ty, index))
}
