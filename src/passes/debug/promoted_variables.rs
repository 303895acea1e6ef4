//! Tells a debugger each value that a variable takes, as it is promoted.

use rustc_hash::FxHashMap;

use crate::ir::{Args, BlockId, Builder, Context, Function, Inst, Loc, NameId, Op, Value};
use crate::passes::simplify::promote::Plan;

/// A variable of the source, or a part of one.
#[derive(Clone)]
struct Part {
    name: NameId,
    declared: Loc,
    path: Args,
}

impl Part {
    fn of(show: &Inst, name: NameId) -> Part {
        Part {
            name,
            declared: show.loc,
            path: show.args[1..].into(),
        }
    }

    fn show(&self, b: &mut Builder, subject: Value, deeper: &[Value]) {
        let (loc, path) = (
            std::mem::replace(&mut b.loc, self.declared),
            self.path.iter().chain(deeper),
        );
        b.show(self.name, subject, &path.copied().collect::<Args>());
        b.loc = loc;
    }
}

/// How many indices at the start of `path` are constants that pick a part of `ty`.
fn known_steps(cx: &Context, mut ty: crate::types::Ty, path: &[Value]) -> usize {
    let mut step = |&index: &Value| {
        let (index, count) = (cx.constants.bits(index)?, cx.types.part_count(ty)?);
        (index < count.into()).then(|| ty = cx.types.part(ty, index as u32))
    };
    path.iter().map_while(&mut step).count()
}

/// The nodes of a plan that a debugger knows.
#[derive(Default)]
pub struct Shown(FxHashMap<usize, Part>);

impl Shown {
    /// Follows the variable whose reference `show` has, and each of its parts.
    pub fn follow(&mut self, b: &mut Builder, plan: &Plan, root: usize, show: &Inst, name: NameId) {
        let mut pending = vec![(root, Part::of(show, name))];
        while let Some((node, part)) = pending.pop() {
            for (inner, index) in plan.parts(node).zip(0..) {
                let path = part.path.iter().copied().chain([b.uint(index)]).collect();
                pending.push((inner, Part { path, ..part }));
            }
            self.0.insert(node, part);
        }
    }

    /// The node now has this value, or lives in this variable.
    pub fn whole(&self, b: &mut Builder, node: usize, subject: Value) {
        if let Some(part) = self.0.get(&node) {
            part.show(b, subject, &[]);
        }
    }

    /// The node has become `whole` by a store of `value` at `path`.
    pub fn stored(&self, b: &mut Builder, node: usize, whole: Value, path: &[Value], value: Value) {
        match self.0.get(&node) {
            Some(part) if known_steps(b.cx, b.ty(whole), path) == path.len() => {
                part.show(b, value, path)
            }
            _ => self.whole(b, node, whole),
        }
    }
}

/// An `out` or `inout` parameter is never promoted: inlining makes it the caller's variable. So wherever it may have
/// changed, this shows a load of it, which is promoted with that variable.
pub fn watch_parameters(cx: &mut Context, function: &mut Function) {
    let body = function.body;
    if function.blocks[body]
        .params
        .iter()
        .any(|&param| function.locals[param].ty.referent().is_some())
    {
        Watcher {
            b: Builder::new(cx, function),
            watched: Vec::new(),
        }
        .block(body);
    }
}

/// A set of watched parameters.
type Changed = u64;

struct Watcher<'a> {
    b: Builder<'a>,
    watched: Vec<(Value, Part)>,
}

impl Watcher<'_> {
    fn position(&self, reference: Value) -> Option<usize> {
        let root = self
            .b
            .function
            .operands_of(reference, Op::Access)
            .map_or(reference, |place| place[0]);
        self.watched
            .iter()
            .take(Changed::BITS as usize)
            .position(|watched| watched.0 == root)
    }

    fn block(&mut self, block: BlockId) -> Changed {
        let mut all = 0;
        for id in std::mem::take(&mut self.b.function.blocks[block].insts) {
            let inst = self.b.function.insts[id].clone();
            let is_parameter = |subject| {
                self.b.ty(subject).referent().is_some()
                    && self.b.function.producer(subject).is_none()
            };
            let changed = match inst.op {
                Op::DebugValue(name) if is_parameter(inst.args[0]) => {
                    self.watched.push((inst.args[0], Part::of(&inst, name)));
                    self.b.block = block;
                    self.reload(self.position(inst.args[0]).map_or(0, |at| 1 << at));
                    continue;
                }
                Op::Loop(_) => self.repeated(inst.blocks.at(0)),
                _ if !inst.blocks.is_empty() => inst
                    .blocks
                    .iter()
                    .fold(0, |set, inner| set | self.block(inner)),
                Op::Store | Op::Call(_) | Op::Import(_) => inst
                    .args
                    .iter()
                    .filter_map(|&arg| self.position(arg))
                    .fold(0, |set, at| set | 1 << at),
                _ => 0,
            };
            all |= changed;
            self.b.block = block;
            self.b.function.blocks[block].insts.push(id);
            match inst.op {
                Op::Store if changed != 0 && self.is_known(&inst.args[1..]) => {
                    self.watched[changed.ilog2() as usize].1.show(
                        &mut self.b,
                        inst.args[0],
                        &inst.args[2..],
                    );
                }
                _ => self.reload(changed),
            }
        }
        all
    }

    fn is_known(&self, place: &[Value]) -> bool {
        known_steps(
            self.b.cx,
            self.b.cx.place_type(self.b.function, &place[..1]),
            &place[1..],
        ) == place.len() - 1
    }

    /// What a loop changes has a new value at the start of each trip.
    fn repeated(&mut self, body: BlockId) -> Changed {
        let changed = self.block(body);
        let rest = std::mem::take(&mut self.b.function.blocks[body].insts);
        self.reload(changed);
        self.b.function.blocks[body].insts.extend(rest);
        changed
    }

    fn reload(&mut self, changed: Changed) {
        for ((reference, part), _) in self
            .watched
            .iter()
            .zip(0..Changed::BITS)
            .filter(|(_, at)| changed >> at & 1 != 0)
        {
            self.b.loc = part.declared;
            let value = self.b.load(&[*reference]);
            part.show(&mut self.b, value, &[]);
        }
    }
}
