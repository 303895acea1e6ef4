//! Cuts off what feeds only lanes that nothing reads, such as the colour in a shader that tests only alpha.
//!
//! DXIL is scalar, so there this is ordinary dead code.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{IdMap, Result};
use crate::ir::{Binary, Context, Effect, Function, Inst, Local, LocalId, Math, Op, Value};
use crate::passes::analysis::for_each_phi_input;
use crate::passes::context::PassContext;

/// A bit for each lane of a vector. Any other value has all or none.
type Lanes = u8;
const ALL: Lanes = 0b1111;

pub fn run(unit: &mut PassContext) -> Result<()> {
    let (read, mut unread) = (Demand::of(unit.cx, unit.function), Vec::new());
    unit.function.walk(unit.function.body, &mut |id, inst| {
        if inst.op == Op::Load && read[inst.results.at(0)] == 0 {
            unit.cx.unread.extend(inst.args[0].as_global());
        } else if matches!(inst.op, Op::Construct | Op::Insert) && read[inst.results.at(0)] != 0 {
            let locals = inst
                .args
                .iter()
                .enumerate()
                .filter_map(|(at, arg)| Some((at, arg.as_local()?)));
            unread.extend(
                locals
                    .filter(|&(_, local)| read[local] == 0)
                    .map(|(at, local)| (id, at, local)),
            );
        }
    });
    for (id, at, local) in unread {
        unit.function.insts[id].args[at] =
            unit.cx.constants.undefined(unit.function.locals[local].ty);
        unit.needs_simplifying = true;
    }
    Ok(())
}

/// The search for the lanes that are read.
struct Demand<'a> {
    cx: &'a Context,
    function: &'a Function,
    read: IdMap<Local, Lanes>,
    /// The values that have more lanes read than their operands know of.
    grown: Vec<LocalId>,
}

impl Demand<'_> {
    fn of(cx: &Context, function: &Function) -> IdMap<Local, Lanes> {
        let mut incoming = FxHashMap::<LocalId, SmallVec<[Value; 2]>>::default();
        for_each_phi_input(function, &mut |value, phi| {
            incoming.entry(phi).or_default().push(value)
        });
        let mut demand = Demand {
            cx,
            function,
            read: IdMap::default(),
            grown: Vec::new(),
        };
        function.walk(function.body, &mut |_, inst| {
            if inst.op.effect() >= Effect::Writes {
                demand.read_all(&inst.args[..inst.args.len() - inst.passed().len()]);
            }
        });
        while let Some(local) = demand.grown.pop() {
            let lanes = demand.read[local];
            incoming
                .get(&local)
                .into_iter()
                .flatten()
                .for_each(|&value| demand.read(value, lanes));
            if let Some(inst) = function
                .producer(local.into())
                .filter(|inst| inst.op.effect() < Effect::Writes)
            {
                demand.pass_on(inst, lanes);
            }
        }
        demand.read
    }

    fn read(&mut self, value: Value, lanes: Lanes) {
        let Some(local) = value.as_local().filter(|_| lanes != 0) else {
            return;
        };
        let lanes = if self.function.locals[local].ty.is_vector() {
            lanes
        } else {
            ALL
        };
        if lanes & !self.read[local] != 0 {
            self.read[local] |= lanes;
            self.grown.push(local);
        }
    }

    fn read_all(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.read(value, ALL));
    }

    /// Reads the operands of an instruction for these lanes of its result.
    fn pass_on(&mut self, inst: &Inst, lanes: Lanes) {
        let (args, ty) = (
            &inst.args[..],
            self.cx.type_of(self.function, inst.result()),
        );
        let picked = args
            .get(1)
            .and_then(|&index| self.cx.constants.bits(index))
            .filter(|&lane| lane < 4);
        match (inst.op, picked) {
            (Op::Extract, Some(lane)) => self.read(args[0], 1 << lane),
            _ if !ty.is_vector() => self.read_all(args),
            (Op::Construct, _) => (0..)
                .zip(args)
                .for_each(|(lane, &part)| self.read(part, lanes & 1 << lane)),
            (Op::Insert, Some(lane)) => {
                self.read(args[0], lanes & !(1 << lane));
                self.read(args[2], lanes & 1 << lane);
            }
            (Op::Swizzle(from), _) => {
                let taken = (0..ty.lanes()).filter(|lane| lanes >> lane & 1 != 0);
                self.read(
                    args[0],
                    taken.fold(0, |all, lane| all | 1 << from[usize::from(lane)]),
                );
            }
            // Not even a lane that nothing reads may divide an integer by an undefined value.
            (Op::Binary(Binary::Div | Binary::Rem), _) if !ty.element().is_float() => {
                self.read_all(args)
            }
            (Op::Math(function), _) if function as u8 >= Math::Any as u8 => self.read_all(args),
            (
                Op::Binary(_)
                | Op::Compare(_)
                | Op::Math(_)
                | Op::Select
                | Op::Convert
                | Op::Bitcast,
                _,
            ) => {
                args.iter().for_each(|&arg| self.read(arg, lanes));
            }
            _ => self.read_all(args),
        }
    }
}
