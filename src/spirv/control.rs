//! Maps the IR's constructs and terminators onto SPIR-V's, which [`super::flow`] keeps.

use rspirv::spirv::{LoopControl, Op as Spirv, SelectionControl, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::flow::{self, Flow, Kind, Level};
use super::function::Emitter;
use super::writer::{Id, Literal, Words};
use crate::base::{Result, limits};
use crate::ir::{BlockId, Effect, Function, Hint, Inst, InstId, Math, Op};

/// What control flow needs to remember while a function is written.
#[derive(Default)]
pub struct Control {
    pub flow: Flow,
    /// The constructs that are left from inside another, and so must be a loop or a switch in SPIR-V.
    left_from_within: FxHashSet<InstId>,
    /// The scopes whose end is their loop's continue target.
    continuing: FxHashSet<InstId>,
    /// A construct that is not here has no SPIR-V of its own: its block runs in line.
    levels: FxHashMap<InstId, Level>,
    /// The values for the next case, when the one just written falls through.
    falling: Option<Words>,
}

impl Control {
    pub fn new(function: &Function) -> Control {
        let mut control = Control::default();
        function.walk(function.body, &mut |id, inst| {
            for block in inst.blocks.iter() {
                if let Op::Exit(target) = terminator(function, block).op
                    && target != id
                {
                    control.left_from_within.insert(target);
                }
                if matches!(inst.op, Op::Loop(_)) {
                    control.continuing.extend(continuing_scope(function, block));
                }
            }
        });
        control
    }
}

fn terminator(function: &Function, block: BlockId) -> &Inst {
    &function.insts[*function.blocks[block].insts.last().expect("a block has a terminator")]
}

/// The scope in a loop's body after which the loop repeats without a branch.
fn continuing_scope(function: &Function, body: BlockId) -> Option<InstId> {
    let branches =
        |&&id: &&InstId| function.insts[id].op.effect() == Effect::Control || function.insts[id].op == Op::Discard;
    let mut last = function.blocks[body].insts.iter().rev().filter(branches);
    let (end, scope) = (*last.next()?, *last.next()?);
    (function.insts[end].op == Op::Repeat && function.insts[scope].op == Op::Scope).then_some(scope)
}

/// The exit that is all of a block, and its target.
fn bare_exit(function: &Function, block: BlockId) -> Option<(InstId, &Inst)> {
    match (function.blocks[block].insts.len(), terminator(function, block)) {
        (1, exit @ &Inst { op: Op::Exit(target), .. }) => Some((target, exit)),
        _ => None,
    }
}

fn selection_control(hint: Hint) -> SelectionControl {
    match hint {
        Hint::Keep => SelectionControl::DONT_FLATTEN,
        Hint::Flatten => SelectionControl::FLATTEN,
        Hint::None | Hint::Unroll(_) => SelectionControl::NONE,
    }
}

pub fn scope(e: &mut Emitter, id: InstId, inst: &Inst) -> Result<()> {
    if !e.control.left_from_within.contains(&id) {
        return e.block(inst.blocks.at(0));
    }
    let level = if e.control.continuing.contains(&id) {
        e.control.flow.open(&mut e.b.w, Kind::Continue).0
    } else {
        e.control.flow.open_once(e.b)
    };
    e.control.levels.insert(id, level);
    e.block(inst.blocks.at(0))?;
    close(e, inst);
    Ok(())
}

pub fn branch(e: &mut Emitter, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
    let (mut condition, mut arms) = (inst.args[0], [inst.blocks.at(0), inst.blocks.at(1)]);
    while let Some(negation) = e.function.producer(condition).filter(|producer| producer.op == Op::Math(Math::Not)) {
        condition = negation.args[0];
        arms.reverse();
    }
    let condition = e.value(condition).id;
    let wrapped = e.control.left_from_within.contains(&id);
    // An arm that only exits needs no block. An exit to a scope that runs in line cannot be here, in another construct.
    let exits = arms.map(|arm| bare_exit(e.function, arm));
    for (index, &(target, exit)) in exits.iter().enumerate().filter_map(|(index, exit)| Some((index, exit.as_ref()?))) {
        if !wrapped && target != id && e.control.flow.is_loop_test(e.control.levels[&target]) {
            let values = e.ids(&exit.args);
            e.control.flow.test_loop(&mut e.b.w, condition, index == 0, e.control.levels[&target], values);
            return e.block(arms[1 - index]);
        }
    }
    let wrapper = wrapped.then(|| e.control.flow.open_once(e.b));
    let level = e.control.flow.select(&mut e.b.w, Kind::If, selection_control(hint));
    e.control.levels.insert(id, wrapper.unwrap_or(level));
    let mut direct = exits.map(|exit| exit.map(|(target, exit)| (e.control.levels[&target], exit)));
    if let [Some(first), Some(second)] = direct
        && e.control.flow.next_stop(first.0) == e.control.flow.next_stop(second.0)
    {
        direct[0] = None;
    }
    let labels = direct.map(|exit| match exit {
        Some((target, exit)) => {
            let values = e.ids(&exit.args);
            e.control.flow.edge(&e.b.w, target, values)
        }
        None => e.b.w.id(),
    });
    e.control.flow.branch(&mut e.b.w, Spirv::BranchConditional, &[condition, labels[0], labels[1]]);
    for index in (0..2).filter(|&index| direct[index].is_none()) {
        e.b.w.open_block(labels[index]);
        e.block(arms[index])?;
    }
    if wrapped {
        e.control.flow.close(e.b);
    }
    close(e, inst);
    Ok(())
}

pub fn repetition(e: &mut Emitter, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
    let control = match hint {
        Hint::Keep => LoopControl::DONT_UNROLL,
        Hint::Unroll(_) => LoopControl::UNROLL,
        Hint::None | Hint::Flatten => LoopControl::NONE,
    };
    let (body, initial) = (inst.blocks.at(0), e.ids(&inst.args));
    let (level, phis) = e.control.flow.open_loop(&mut e.b.w, control, &initial);
    e.control.levels.insert(id, level);
    e.define(e.function.blocks[body].params.iter().copied(), &phis);
    e.block(body)?;
    close(e, inst);
    Ok(())
}

pub fn switch(e: &mut Emitter, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
    let (selector, initial) = (e.value(inst.args[0]), e.ids(&inst.args[1..]));
    let level = e.control.flow.select(&mut e.b.w, Kind::Switch, selection_control(hint));
    e.control.levels.insert(id, level);
    let labels: Vec<Word> = inst.blocks.iter().map(|_| e.b.w.id()).collect();
    let (mut operands, mut cases) = (vec![Id(selector.id), Id(0)], 0);
    for (case, &label) in inst.blocks.iter().zip(&labels) {
        let values = &e.function.blocks[case].labels;
        if values.contains(&None) {
            operands[1] = Id(label);
            continue;
        }
        cases += values.len();
        for &value in values.iter().flatten() {
            operands.extend(Builder::literal(selector.ty.element(), value).map(Literal).chain([Id(label)]));
        }
    }
    e.b.w.hold_to(limits::SPIRV_CASES, cases);
    let header = e.b.w.terminate(Spirv::Switch, operands);
    for (case, &label) in inst.blocks.iter().zip(&labels) {
        let falling = e.control.falling.take();
        let fallen = falling.map(|values| (values, e.control.flow.branch(&mut e.b.w, Spirv::Branch, &[label])));
        e.b.w.open_block(label);
        let params = initial.iter().enumerate().map(|(index, &first)| {
            let edges = [(first, header)].into_iter().chain(fallen.iter().map(|(values, from)| (values[index], *from)));
            let ty = e.b.w.type_of(first);
            flow::phi(&mut e.b.w, ty, edges)
        });
        let params: Words = params.collect();
        e.define(e.function.blocks[case].params.iter().copied(), &params);
        e.block(case)?;
    }
    close(e, inst);
    Ok(())
}

fn close(e: &mut Emitter, construct: &Inst) {
    if let Some(results) = e.control.flow.close(e.b) {
        e.define(construct.results.iter(), &results);
    }
}

pub fn exit(e: &mut Emitter, target: InstId, values: Words) {
    match e.control.levels.get(&target) {
        Some(&level) => e.control.flow.exit(&mut e.b.w, level, values),
        None => e.define(e.function.insts[target].results.iter(), &values),
    }
}

pub fn fall_through(e: &mut Emitter, values: Words) {
    e.control.falling = Some(values);
}

/// `Return`, `Unreachable` or `Kill`.
pub fn stop(e: &mut Emitter, op: Spirv) {
    e.control.flow.leave_header(&mut e.b.w);
    e.b.w.terminate(op, Vec::new());
}
