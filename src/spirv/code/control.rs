//! Maps the IR's constructs and terminators onto SPIR-V's, which [`super::flow`] keeps.

use rspirv::spirv::{BuiltIn, LoopControl, Op as Spirv, SelectionControl, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{self, Flow, Kind, Level};
use super::function::Emitter;
use crate::base::{Result, limits};
use crate::ir::{BlockId, Effect, Function, Hint, Inst, InstId, Math, Op, Value};
use crate::spirv::module::writer::{Id, Literal, Operand, Words};
use crate::spirv::types::builder::Builder;
use crate::types::Ty;

/// A chain of so many `else if`s is written flat. SPIR-V limits nesting, and tools are slow long before that limit.
const LONG_CHAIN: usize = 32;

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
    /// The construct that a `Return` leaves, when more follows the function.
    returns_to: Option<Level>,
}

impl Control {
    pub fn new(function: &Function) -> Control {
        let mut control = Control::default();
        function.walk(function.body, &mut |id, inst| {
            for block in inst.blocks.iter() {
                if let Op::Exit(target) = function.terminator(block).op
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

/// The scope in a loop's body after which the loop repeats without a branch.
fn continuing_scope(function: &Function, body: BlockId) -> Option<InstId> {
    let branches = |&&id: &&InstId| {
        function.insts[id].op.effect() == Effect::Control || function.insts[id].op == Op::Discard
    };
    let mut last = function.blocks[body].insts.iter().rev().filter(branches);
    let (end, scope) = (*last.next()?, *last.next()?);
    (function.insts[end].op == Op::Repeat && function.insts[scope].op == Op::Scope).then_some(scope)
}

/// The arm of an `If` that ends in another `If` and passes its results on, as in `else if`, and that other `If`.
fn next_link(function: &Function, id: InstId) -> Option<(BlockId, InstId)> {
    function.insts[id].blocks.iter().rev().find_map(|arm| {
        let &[.., link, end] = &function.blocks[arm].insts[..] else {
            return None;
        };
        let (inner, exit) = (&function.insts[link], &function.insts[end]);
        let passes_on = exit.op == Op::Exit(id)
            && inner
                .results
                .iter()
                .map(Value::from)
                .eq(exit.args.iter().copied());
        (matches!(inner.op, Op::If(_)) && passes_on).then_some((arm, link))
    })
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
    while let Some(negation) = e
        .function
        .producer(condition)
        .filter(|producer| producer.op == Op::Math(Math::Not))
    {
        condition = negation.args[0];
        arms.reverse();
    }
    let (function, condition) = (e.function, e.value(condition).id);
    // Each link of a long chain leaves the construct round the first, and the next link follows it instead of nesting.
    let links = std::iter::successors(next_link(function, id), |&(_, link)| {
        next_link(function, link)
    });
    let inherited = e.control.levels.get(&id).copied();
    let is_chained = inherited.is_some() || links.take(LONG_CHAIN).count() == LONG_CHAIN;
    if !is_chained && !e.control.left_from_within.contains(&id) {
        return plain_branch(e, id, condition, arms, hint);
    }
    let wrapper = inherited.unwrap_or_else(|| e.control.flow.open_once(e.b));
    e.control.levels.insert(id, wrapper);
    let level = e
        .control
        .flow
        .select(&mut e.b.w, Kind::Plain, selection_control(hint));
    let following = next_link(function, id).filter(|_| is_chained);
    let is_following = |arm| following.is_some_and(|link| link.0 == arm);
    let routes = arms.map(|arm| {
        if is_following(arm) {
            Route::Exit(level, &[])
        } else {
            route(e, arm)
        }
    });
    write_arms(e, condition, routes)?;
    e.control.flow.close(e.b);
    if let Some((arm, link)) = following {
        e.control.levels.insert(link, wrapper);
        e.block(arm)?;
    }
    if inherited.is_none() {
        close(e, inst);
    }
    Ok(())
}

/// An `If` that only its own arms exit.
fn plain_branch(
    e: &mut Emitter,
    id: InstId,
    condition: Word,
    arms: [BlockId; 2],
    hint: Hint,
) -> Result<()> {
    for index in 0..2 {
        if let Route::Exit(target, values) = route(e, arms[index])
            && e.control.flow.is_loop_test(target)
        {
            let values = e.ids(values);
            e.control
                .flow
                .test_loop(&mut e.b.w, condition, index == 0, target, values);
            return e.block(arms[1 - index]);
        }
    }
    let level = e
        .control
        .flow
        .select(&mut e.b.w, Kind::Plain, selection_control(hint));
    e.control.levels.insert(id, level);
    let routes = arms.map(|arm| route(e, arm));
    write_arms(e, condition, routes)?;
    close(e, &e.function.insts[id]);
    Ok(())
}

/// Where one side of a conditional branch leads.
#[derive(Clone, Copy)]
enum Route<'m> {
    Block(BlockId),
    /// An arm that only exits needs no block.
    Exit(Level, &'m [Value]),
}

fn route<'a>(e: &Emitter<'a, '_>, arm: BlockId) -> Route<'a> {
    let exit = e.function.terminator(arm);
    match exit.op {
        Op::Exit(target) if e.function.blocks[arm].insts.len() == 1 => e
            .control
            .levels
            .get(&target)
            .map_or(Route::Block(arm), |&level| Route::Exit(level, &exit.args)),
        _ => Route::Block(arm),
    }
}

fn write_arms(e: &mut Emitter, condition: Word, routes: [Route; 2]) -> Result<()> {
    // The two sides must have different labels.
    let stops = routes.map(|route| {
        if let Route::Exit(to, _) = route {
            Some(e.control.flow.next_stop(to))
        } else {
            None
        }
    });
    let is_direct = [
        stops[0].is_some() && stops[0] != stops[1],
        stops[1].is_some(),
    ];
    let labels = [0, 1].map(|index| match routes[index] {
        Route::Exit(target, values) if is_direct[index] => {
            let values = e.ids(values);
            e.control.flow.edge(&e.b.w, target, values)
        }
        _ => e.b.w.id(),
    });
    e.control.flow.branch(
        &mut e.b.w,
        Spirv::BranchConditional,
        &[condition, labels[0], labels[1]],
    );
    for index in (0..2).filter(|&index| !is_direct[index]) {
        e.b.w.open_block(labels[index]);
        match routes[index] {
            Route::Block(arm) => e.block(arm)?,
            Route::Exit(target, values) => {
                let values = e.ids(values);
                e.control.flow.exit(&mut e.b.w, target, values);
            }
        }
    }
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
    let level = e
        .control
        .flow
        .select(&mut e.b.w, Kind::Switch, selection_control(hint));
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
            operands.extend(
                Builder::literal(selector.ty.element(), value)
                    .map(Literal)
                    .chain([Id(label)]),
            );
        }
    }
    e.b.w.hold_to(limits::SPIRV_CASES, cases);
    let header = e.b.w.terminate(Spirv::Switch, operands);
    for (case, &label) in inst.blocks.iter().zip(&labels) {
        let falling = e.control.falling.take();
        let fallen = falling.map(|values| {
            (
                values,
                e.control.flow.branch(&mut e.b.w, Spirv::Branch, &[label]),
            )
        });
        e.b.w.open_block(label);
        let params = initial.iter().enumerate().map(|(index, &first)| {
            let edges = [(first, header)]
                .into_iter()
                .chain(fallen.iter().map(|(values, from)| (values[index], *from)));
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

pub fn leave_function(e: &mut Emitter, result: &[Word]) {
    match (e.control.returns_to, result) {
        (Some(level), _) => e.control.flow.exit(&mut e.b.w, level, Words::new()),
        (None, &[value]) => stop_with(e, Spirv::ReturnValue, vec![Id(value)]),
        (None, _) => stop(e, Spirv::Return),
    }
}

/// A terminator that leads to no block.
pub fn stop_with(e: &mut Emitter, op: Spirv, operands: Vec<Operand>) {
    e.control.flow.leave_header(&mut e.b.w);
    e.b.w.terminate(op, operands);
}

pub fn stop(e: &mut Emitter, op: Spirv) {
    stop_with(e, op, Vec::new());
}

/// Writes the whole function so that it runs on into what is written next.
pub fn body_without_return(e: &mut Emitter) -> Result<()> {
    let (function, mut returns) = (e.function, 0);
    function.walk(function.body, &mut |_, inst| {
        returns += usize::from(inst.op == Op::Return)
    });
    if returns == 1 && function.terminator(function.body).op == Op::Return {
        let insts = &function.blocks[function.body].insts;
        return e.run(&insts[..insts.len() - 1]);
    }
    e.control.returns_to = Some(e.control.flow.open_once(e.b));
    e.block(function.body)?;
    e.control.flow.close(e.b);
    Ok(())
}

/// Writes `body` for the thread whose built-in `index` is 0.
pub fn in_first_thread(
    e: &mut Emitter,
    index: BuiltIn,
    body: impl FnOnce(&mut Emitter) -> Result<()>,
) -> Result<()> {
    let operands = [e.entry.varyings.read_number(e.b, index).id, e.b.uint(0)];
    let is_first = e.b.op(Spirv::IEqual, Ty::BOOL, &operands).id;
    let level = e
        .control
        .flow
        .select(&mut e.b.w, Kind::Plain, SelectionControl::NONE);
    let (first, others) = (e.b.w.id(), e.control.flow.edge(&e.b.w, level, Words::new()));
    e.control.flow.branch(
        &mut e.b.w,
        Spirv::BranchConditional,
        &[is_first, first, others],
    );
    e.b.w.open_block(first);
    body(e)?;
    if e.b.w.block().is_some() {
        e.control.flow.exit(&mut e.b.w, level, Words::new());
    }
    e.control.flow.close(e.b);
    Ok(())
}
