//! Runs integer IR directly, so that a program can be compared with what the passes make of it.

use std::collections::HashMap;

use crate::ir::{BlockId, Constant, Function, GlobalKind, InstId, Module, Op, Value, eval};
use crate::types::Ty;

#[derive(Clone, Debug, PartialEq)]
enum Data {
    Bits(u64),
    Parts(Vec<Data>),
    /// A cell of memory and a path into it. A resource is the place of its global.
    Place(usize, Vec<usize>),
}

impl Data {
    fn bits(&self) -> u64 {
        let Data::Bits(bits) = self else {
            panic!("{self:?} is no number")
        };
        *bits
    }

    fn at(&mut self, path: &[usize]) -> &mut Data {
        match (self, path) {
            (Data::Parts(parts), [index, rest @ ..]) => parts[*index].at(rest),
            (whole, _) => whole,
        }
    }
}

struct Machine<'a> {
    module: &'a Module,
    /// The globals, then every variable that has been reached.
    memory: Vec<Data>,
    outputs: Vec<u64>,
}

/// Every number that the entry point stores to an output, in order, when each input holds `input`.
pub fn outputs(module: &Module, input: u64) -> Vec<u64> {
    let mut machine = Machine {
        module,
        memory: Vec::new(),
        outputs: Vec::new(),
    };
    for (_, global) in module.cx.globals.iter() {
        machine.memory.push(match global.kind {
            GlobalKind::Table(contents) => machine.value(&HashMap::new(), contents),
            _ => machine.filled(global.ty, input),
        });
    }
    let entry = &module.functions[module.entries[0].function];
    machine.block(entry, entry.body, &mut HashMap::new(), Vec::new());
    machine.outputs
}

impl Machine<'_> {
    fn filled(&self, ty: Ty, bits: u64) -> Data {
        let types = &self.module.cx.types;
        let parts = |count| {
            (0..count)
                .map(|index| self.filled(types.part(ty, index), bits))
                .collect()
        };
        types
            .part_count(ty)
            .map_or(Data::Bits(bits), |count| Data::Parts(parts(count)))
    }

    fn value(&self, locals: &HashMap<Value, Data>, value: Value) -> Data {
        let constants = &self.module.cx.constants;
        match (
            value
                .as_constant()
                .map(|id| (&constants[id], constants.ty(id))),
            value.as_global(),
        ) {
            (Some((Constant::Composite(parts), _)), _) => {
                Data::Parts(parts.iter().map(|&part| self.value(locals, part)).collect())
            }
            (Some((_, ty)), _) => self.filled(ty, constants.bits(value).unwrap_or(0)),
            (None, Some(global)) => Data::Place(global.index(), Vec::new()),
            (None, None) => locals[&value].clone(),
        }
    }

    /// The terminator that ends the run, and its values.
    fn block(
        &mut self,
        f: &Function,
        block: BlockId,
        locals: &mut HashMap<Value, Data>,
        args: Vec<Data>,
    ) -> (Op, Vec<Data>) {
        locals.extend(
            f.blocks[block]
                .params
                .iter()
                .map(|&param| param.into())
                .zip(args),
        );
        for &id in &f.blocks[block].insts {
            let inst = &f.insts[id];
            let args: Vec<Data> = inst
                .args
                .iter()
                .map(|&arg| self.value(locals, arg))
                .collect();
            let results = match inst.op {
                op if op.is_terminator() => return (op, args),
                _ if inst.blocks.is_empty() => self.plain(f, id, args),
                _ => match self.construct(f, id, locals, args) {
                    (op, values) if op == Op::Exit(id) => values,
                    onward => return onward,
                },
            };
            locals.extend(inst.results.iter().map(Value::from).zip(results));
        }
        panic!("a block ends in a terminator")
    }

    fn construct(
        &mut self,
        f: &Function,
        id: InstId,
        locals: &mut HashMap<Value, Data>,
        mut args: Vec<Data>,
    ) -> (Op, Vec<Data>) {
        let blocks = f.insts[id].blocks;
        let case = |label| {
            blocks
                .iter()
                .position(|case| f.blocks[case].labels.contains(&label))
        };
        let mut at = match f.insts[id].op {
            Op::If(_) => usize::from(args.remove(0).bits() == 0),
            Op::Switch(_) => case(Some(args.remove(0).bits()))
                .or(case(None))
                .expect("there is a default"),
            _ => 0,
        };
        loop {
            match self.block(f, blocks.at(at), locals, args) {
                (Op::Repeat, next) => args = next,
                (Op::Fallthrough, next) => (at, args) = (at + 1, next),
                (Op::Unreachable, _) => panic!("`unreachable` was reached"),
                exit => return exit,
            }
        }
    }

    fn plain(&mut self, f: &Function, id: InstId, mut args: Vec<Data>) -> Vec<Data> {
        let (inst, module) = (&f.insts[id], self.module);
        let ty = |value: Value| module.cx.type_of(f, value);
        if let Some(root) = inst.op.place_start() {
            let Data::Place(cell, mut path) = args[root].clone() else {
                panic!("a place has a root")
            };
            path.extend(args[root + 1..].iter().map(|index| index.bits() as usize));
            let global = module
                .cx
                .globals
                .iter()
                .nth(cell)
                .map(|(_, global)| &global.kind);
            match (inst.op, global) {
                (Op::Access, _) | (_, Some(GlobalKind::Resource(_))) => {
                    return vec![Data::Place(cell, path)];
                }
                (Op::Load, _) => return vec![self.memory[cell].at(&path).clone()],
                (_, Some(GlobalKind::Output(_))) => self.outputs.push(args[0].bits()),
                _ => *self.memory[cell].at(&path) = args.remove(0),
            }
            return Vec::new();
        }
        vec![match inst.op {
            Op::Call(callee) => {
                let callee = &module.functions[callee];
                return self.block(callee, callee.body, &mut HashMap::new(), args).1;
            }
            Op::Var(_) => {
                self.memory
                    .push(self.filled(ty(inst.result()).referent().expect("it is a reference"), 0));
                Data::Place(self.memory.len() - 1, Vec::new())
            }
            // A buffer holds only a number that tells it from the others.
            Op::RawLoad => match &args[0] {
                Data::Place(cell, path) => {
                    Data::Bits(path.iter().fold(*cell, |sum, index| sum * 8 + index) as u64)
                }
                other => panic!("{other:?} is no buffer"),
            },
            Op::Construct => Data::Parts(args),
            Op::Extract => args[0].clone().at(&[args[1].bits() as usize]).clone(),
            Op::Insert => {
                let (index, part) = (args[1].bits() as usize, args[2].clone());
                *args[0].at(&[index]) = part;
                args.remove(0)
            }
            Op::Swizzle(lanes) => {
                let lanes = &lanes[..ty(inst.result()).lanes().into()];
                Data::Parts(
                    lanes
                        .iter()
                        .map(|&lane| args[0].at(&[lane.into()]).clone())
                        .collect(),
                )
            }
            op => {
                let (from, to) = (ty(inst.args[0]), ty(inst.result()));
                let mut lane = |lane: u8| {
                    let bits: Vec<u64> = args
                        .iter_mut()
                        .map(|arg| arg.at(&[lane.into()]).bits())
                        .collect();
                    Data::Bits(
                        eval::scalar(op, from.element(), to.element(), &bits)
                            .expect("the op has an answer"),
                    )
                };
                if to.is_scalar() {
                    lane(0)
                } else {
                    Data::Parts((0..to.lanes()).map(lane).collect())
                }
            }
        }]
    }
}
