//! Turns an IR function into scalar DXIL, in one walk.

mod buffers;
mod control;
mod images;
mod math;
mod offset;
mod scalars;
mod values;
mod variables;
mod varyings;
mod waves;

use smallvec::{SmallVec, smallvec};

pub use scalars::{in_buffer, register_type};

use self::buffers::Place;
use self::control::{Flow, Join};
use self::offset::Offset;
use self::values::Values;
use self::variables::{Storage, Variables};
use self::varyings::Slot;
use super::builder::{Builder, Lanes};
use super::fold;
use super::llvm::types::{self, I1, I32, VOID};
use super::llvm::{AddressSpace, Binary, Cast, Kind, Predicate, Value};
use super::ops;
use super::resources::Resources;
use super::signature::Signatures;
use crate::base::{Code, Diagnostic, Result, limits};
use crate::ir::{self, BlockId, Context, Direct3d, Flags, Function, GlobalKind, Hint, Inst, InstId, LocalId, Op};
use crate::target::{Options, Stage};
use crate::types::{Ty, TyKind};

/// An IR value that has been translated.
struct Operand {
    ty: Ty,
    lanes: Lanes,
}

impl Operand {
    /// A scalar as an integer of its width.
    fn bits(&self, b: &mut Builder) -> Value {
        let value = b.defined(self.lanes[0]);
        b.cast(Cast::Bitcast, value, types::integer_like(b.ty(value)))
    }
}

/// What the functions of one shader share.
pub struct Translation<'a> {
    pub cx: &'a Context,
    pub options: &'a Options,
    pub signatures: &'a Signatures,
    pub resources: &'a mut Resources,
    pub b: &'a mut Builder,
}

impl Translation<'_> {
    /// Fills the DXIL function with this index from `function`.
    pub fn function(&mut self, function: &Function, index: u32) -> Result<()> {
        let Translation { cx, options, signatures, .. } = *self;
        let b = &mut *self.b;
        b.start_function(index);
        let mut start = Join::new(b);
        start.add_edge(b, Vec::new());
        start.enter(b);
        let mut walk = Walk {
            cx,
            function,
            signatures,
            resources: self.resources,
            b,
            all_precise: options.ieee_strict,
            values: Values::new(cx),
            variables: Variables::new(&cx.types),
            flow: Flow::default(),
            discarded: None,
        };
        walk.flow.open(walk.b, None);
        walk.block(function.body, false)?;
        walk.flow.close(walk.b);
        Ok(())
    }
}

struct Walk<'a> {
    cx: &'a Context,
    function: &'a Function,
    signatures: &'a Signatures,
    resources: &'a mut Resources,
    b: &'a mut Builder,
    all_precise: bool,
    values: Values<'a>,
    variables: Variables<'a>,
    flow: Flow,
    /// Before shader model 6.6, the variable that says whether this lane has discarded.
    discarded: Option<Value>,
}

impl<'a> Walk<'a> {
    fn ty(&self, value: ir::Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// The scalars of all these values, one after another.
    fn scalars(&mut self, values: &[ir::Value]) -> Lanes {
        let mut lanes = Lanes::new();
        values.iter().for_each(|&value| lanes.extend_from_slice(self.values.get(self.b, value)));
        lanes
    }

    fn operands(&mut self, values: &[ir::Value]) -> SmallVec<[Operand; 4]> {
        values.iter().map(|&value| Operand { ty: self.ty(value), lanes: self.scalars(&[value]) }).collect()
    }

    /// The indices of a path, each as 32 bits.
    fn indices(&mut self, path: &[ir::Value]) -> Lanes {
        self.scalars(path).into_iter().map(|index| self.b.defined(index)).collect()
    }

    /// Deals `scalars` out to `locals`.
    fn define(&mut self, locals: impl IntoIterator<Item = LocalId>, mut scalars: &[Value]) {
        for local in locals {
            let (own, rest) = scalars.split_at(self.values.width(self.function.locals[local].ty));
            self.values.define(local, own);
            scalars = rest;
        }
    }

    /// Translates a block and returns its terminator if that is a fallthrough. `plain` is for [`Flow::exit`].
    fn block(&mut self, block: BlockId, plain: bool) -> Result<Option<&'a Inst>> {
        let (function, mark) = (self.function, self.b.mark());
        let mut fallthrough = None;
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            self.check_size(inst)?;
            (self.b.loc, self.b.precise) = (inst.loc, self.all_precise || inst.flags.contains(Flags::PRECISE));
            match inst.op {
                Op::Exit(construct) => {
                    let results = self.scalars(&inst.args).into_vec();
                    self.flow.exit(self.b, Some(construct), results, plain);
                }
                Op::Return | Op::Unreachable => self.flow.exit(self.b, None, Vec::new(), plain),
                Op::Repeat => {
                    let next = self.scalars(&inst.args).into_vec();
                    self.flow.repeat(self.b, next);
                }
                Op::Fallthrough => fallthrough = Some(inst),
                Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                    let Some(results) = self.construct(id, inst)? else { break };
                    self.define(inst.results.iter(), &results);
                }
                _ => self.instruction(inst)?,
            }
        }
        self.b.forget_since(mark);
        Ok(fallthrough)
    }

    /// One instruction can stand for as many scalars as its types hold, so those are counted before it is translated.
    fn check_size(&self, inst: &Inst) -> Result<()> {
        let results = inst.results.iter().map(|result| self.function.locals[result].ty);
        let constants = inst.args.iter().filter_map(|arg| Some(self.cx.constants.ty(arg.as_constant()?)));
        let coming: usize =
            results.chain(constants).filter(|ty| !ty.is_numeric()).map(|ty| self.values.width(ty)).sum();
        if limits::DXIL_SCALARS.allows((self.values.total().max(self.b.module.value_count()) + coming) as u64) {
            return Ok(());
        }
        Err(self.cx.with_call_chain(limits::DXIL_SCALARS.exceeded(inst.loc.span), inst.loc).into())
    }

    /// The construct's results, or `None` if what follows it cannot be reached.
    fn construct(&mut self, id: InstId, inst: &Inst) -> Result<Option<Lanes>> {
        let arguments = self.scalars(&inst.args);
        self.flow.open(self.b, Some((id, inst.op)));
        match inst.op {
            Op::If(hint) => self.branch(id, inst, arguments[0], hint)?,
            Op::Switch(hint) => self.switch(inst, &arguments, hint)?,
            Op::Loop(hint) => {
                let (body, parameters) = (inst.blocks.at(0), self.flow.start_loop(self.b, arguments.into_vec()));
                self.define(self.function.blocks[body].params.iter().copied(), &parameters);
                self.block(body, false)?;
                if !self.flow.finish_loop(self.b, hint) {
                    let message = "this loop never ends, which DXIL does not allow";
                    let error = Diagnostic::error(Code::DxilEndlessLoop, inst.loc.span, message);
                    return Err(self.cx.with_call_chain(error, inst.loc).into());
                }
            }
            _ => _ = self.block(inst.blocks.at(0), false)?,
        }
        Ok(self.flow.close(self.b))
    }

    fn branch(&mut self, id: InstId, inst: &Inst, condition: Value, hint: Hint) -> Result<()> {
        let condition = self.b.defined(condition);
        if let Some(bits) = self.b.module.bits(condition) {
            return self.block(inst.blocks.at(usize::from(bits == 0)), false).map(drop);
        }
        let (mut arms, negated) = ([Join::new(self.b), Join::new(self.b)], fold::negated(self.b, condition));
        for side in if negated.is_some() { [1, 0] } else { [0, 1] } {
            arms[side].add_edge(self.b, Vec::new());
        }
        let hint = control::branch_hint(self.b, hint);
        let terminator = &mut self.b.module.blocks[self.b.block].terminator;
        (terminator.operand, terminator.hint) = (Some(negated.unwrap_or(condition)), hint);
        for (side, arm) in arms.into_iter().enumerate() {
            let [own, other] = [side, 1 - side].map(|side| &self.function.blocks[inst.blocks.at(side)].insts);
            let other_goes_on = other.last().is_some_and(|&last| self.function.insts[last].op == Op::Exit(id));
            arm.enter(self.b);
            self.block(inst.blocks.at(side), own.len() == 1 && other_goes_on)?;
        }
        Ok(())
    }

    fn switch(&mut self, inst: &Inst, arguments: &[Value], hint: Hint) -> Result<()> {
        let (function, selector) = (self.function, self.b.defined(arguments[0]));
        let mut cases: Vec<Join> = inst.blocks.iter().map(|_| Join::new(self.b)).collect();
        let blocks = inst.blocks.iter().enumerate();
        let mut labels: Vec<(Option<u64>, usize)> = blocks
            .flat_map(|(case, block)| function.blocks[block].labels.iter().map(move |&label| (label, case)))
            .collect();
        labels.sort_by_key(|(label, _)| label.is_some());
        labels.iter().for_each(|&(_, case)| cases[case].add_edge(self.b, arguments[1..].to_vec()));
        if labels.len() > 1 {
            let (selector, values) = control::selector(self.b, selector, labels.iter().filter_map(|&(label, _)| label));
            let hint = control::branch_hint(self.b, hint);
            let terminator = &mut self.b.module.blocks[self.b.block].terminator;
            (terminator.operand, terminator.cases, terminator.hint) = (Some(selector), values, hint);
        }
        let mut fallthrough: Option<&Inst> = None;
        for (mut case, block) in cases.into_iter().zip(inst.blocks.iter()) {
            if let Some(inst) = fallthrough.take() {
                let inputs = self.scalars(&inst.args).into_vec();
                case.add_edge(self.b, inputs);
            }
            if let Some(parameters) = case.enter(self.b) {
                self.define(function.blocks[block].params.iter().copied(), &parameters);
                fallthrough = self.block(block, false)?;
            }
        }
        Ok(())
    }

    fn instruction(&mut self, inst: &'a Inst) -> Result<()> {
        let result = inst.results.iter().next().map_or(Ty::VOID, |result| self.function.locals[result].ty);
        let lanes = match (inst.op, inst.op.place_start()) {
            (Op::Var(_) | Op::Show(_), _) => return Ok(()),
            (Op::Emit(_) | Op::Ray(_) | Op::RayValue(..) | Op::Import(_), _) => {
                return Err(Diagnostic::unsupported(inst.loc.span, "this operation in DXIL").into());
            }
            (Op::Extract, _) if self.cx.constants.bits(inst.args[1]).is_some() => {
                let (ty, position) = (self.ty(inst.args[0]), self.cx.constants.bits(inst.args[1]).unwrap_or(0) as u32);
                self.values.define_part(self.b, inst.results.at(0), inst.args[0], ty, position);
                return Ok(());
            }
            (Op::Construct | Op::NonUniform, _) => self.scalars(&inst.args),
            (Op::Call(_) | Op::Access, _) => unreachable!("the passes leave no calls"),
            (Op::Interpolate(point), _) => self.interpolate(inst, point),
            (_, Some(start)) => self.access(inst, start)?,
            _ => {
                let operands = self.operands(&inst.args);
                self.operate(inst, &operands, result)
            }
        };
        self.define(inst.results.iter(), &lanes);
        Ok(())
    }

    /// An op that has no place.
    fn operate(&mut self, inst: &Inst, operands: &[Operand], result: Ty) -> Lanes {
        let (b, types) = (&mut *self.b, &self.cx.types);
        let (lane, from) = (|operand: usize, lane: usize| operands[operand].lanes[lane], || operands[0].ty.element());
        let lanes = || 0..usize::from(result.lanes());
        match inst.op {
            Op::Binary(op) => lanes().map(|i| scalars::binary(b, op, from(), lane(0, i), lane(1, i))).collect(),
            Op::Compare(op) => {
                lanes().map(|i| b.compare(fold::predicate(op, from()), lane(0, i), lane(1, i))).collect()
            }
            Op::Math(op) => math::math(b, op, operands, result),
            Op::Select => lanes().map(|i| b.select(lane(0, i), lane(1, i), lane(2, i))).collect(),
            Op::Convert => lanes().map(|i| scalars::convert(b, lane(0, i), from(), result.element())).collect(),
            Op::Bitcast => lanes().map(|i| scalars::bitcast(b, lane(0, i), from(), result.element())).collect(),
            Op::Swizzle(positions) => lanes().map(|i| lane(0, positions[i].into())).collect(),
            Op::Extract => scalars::follow(b, types, operands[0].ty, operands[0].lanes.clone(), &operands[1].lanes),
            Op::Insert => {
                let (mut composite, part) = (operands[0].lanes.clone(), &operands[2].lanes);
                match b.module.bits(lane(1, 0)) {
                    Some(position) => composite[self.values.part(result, position as u32)].copy_from_slice(part),
                    None => (0..).zip(&mut composite).for_each(|(position, old)| {
                        let here = b.compare_with(Predicate::Eq, lane(1, 0), position);
                        *old = b.select(here, part[0], *old);
                    }),
                }
                composite
            }
            Op::RawLoad => Place::raw(b, types, &operands[0], lane(1, 0), result).load(b, &[]),
            Op::RawStore => {
                Place::raw(b, types, &operands[0], lane(1, 0), operands[2].ty).store(b, &operands[2].lanes);
                Lanes::new()
            }
            Op::RawAtomic(op) => {
                smallvec![Place::raw(b, types, &operands[0], lane(1, 0), result).atomic(b, op, &operands[2..])]
            }
            Op::BufferLength => {
                let sizes = images::dimensions(b, lane(0, 0), None);
                b.extract_first(sizes, 1)
            }
            Op::IncrementCounter => smallvec![buffers::step_counter(b, lane(0, 0), 1)],
            Op::DecrementCounter => smallvec![buffers::step_counter(b, lane(0, 0), -1)],
            Op::Image(op, has) => images::image(b, op, has, types, operands),
            Op::ImageAtomic(op) => {
                let coordinates: Lanes = operands[1].lanes.iter().map(|&lane| b.defined(lane)).collect();
                smallvec![buffers::atomic(b, op, lane(0, 0), &coordinates, &operands[2..])]
            }
            Op::IsFullyMapped => smallvec![b.compare_with(Predicate::Ne, lane(0, 0), 0)],
            Op::HeapResource => {
                let resource =
                    self.resources.in_heap(types, result, inst.flags.contains(Flags::COHERENT), inst.loc.span);
                let index = b.defined(lane(0, 0));
                smallvec![handle(b, resource, index, inst.flags)]
            }
            Op::Derivative(op) => lanes().map(|i| math::derivative(b, op, lane(0, i))).collect(),
            Op::Wave(op) => {
                self.flow.waves += usize::from(!matches!(op, ir::Wave::GetLaneIndex | ir::Wave::GetLaneCount));
                waves::wave(b, op, operands)
            }
            Op::Barrier(barrier) => {
                waves::barrier(b, barrier);
                Lanes::new()
            }
            Op::Discard => {
                let (always, one) = (b.module.bool(true), b.module.int(1));
                b.call(ops::Op::Discard, VOID, VOID, &[always]);
                let discarded = discarded_flag(b, &mut self.discarded);
                b.append(Kind::Store, VOID, &[discarded, one]);
                Lanes::new()
            }
            Op::IsHelperLane => smallvec![is_helper_lane(b, &mut self.discarded)],
            Op::Construct
            | Op::NonUniform
            | Op::Interpolate(_)
            | Op::Emit(_)
            | Op::Ray(_)
            | Op::RayValue(..)
            | Op::Import(_)
            | Op::Show(_)
            | Op::Var(_)
            | Op::Access
            | Op::Load
            | Op::Store
            | Op::Atomic(_) => {
                unreachable!("`instruction` deals with {:?}", inst.op)
            }
            Op::Direct3d(Direct3d::RenderTargetSamples) => {
                smallvec![b.call(ops::Op::RenderTargetGetSampleCount, VOID, I32, &[])]
            }
            Op::Direct3d(Direct3d::RenderTargetSamplePosition) => {
                let sample = b.defined(lane(0, 0));
                images::sample_position(b, ops::Op::RenderTargetGetSamplePosition, &[sample])
            }
            Op::Direct3d(Direct3d::LoadStatus) => smallvec![Place::status_at(b, types, &operands[0], lane(1, 0))],
            Op::Vulkan(_) | Op::Print(_) | Op::Inline(_) => unreachable!("lowering makes these only for SPIR-V"),
            Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => unreachable!("not a plain op"),
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable => unreachable!("a terminator"),
        }
    }

    fn interpolate(&mut self, inst: &Inst, point: ir::Interpolant) -> Lanes {
        let place = &self.function.producer(inst.args[0]).expect("the passes make the operand a load").args;
        let id = place[0].as_global().expect("of an input");
        let (global, path, operand) = (&self.cx.globals[id], self.indices(&place[1..]), self.scalars(&inst.args[1..]));
        let GlobalKind::Input(varying) = &global.kind else { unreachable!("only an input is interpolated") };
        Slot::new(self.b, &self.cx.types, varying, self.signatures.port(id), global.ty, &path)
            .interpolate(self.b, point, &operand)
    }

    /// A load, a store or an atomic, whose place starts at operand `start`.
    fn access(&mut self, inst: &Inst, start: usize) -> Result<Lanes> {
        let (cx, root) = (self.cx, inst.args[start]);
        let (operands, path) = (self.operands(&inst.args[..start]), self.indices(&inst.args[start + 1..]));
        if let Some(id) = root.as_global() {
            let global = &cx.globals[id];
            match &global.kind {
                GlobalKind::Resource(_) => return Ok(smallvec![self.global_handle(id, &path, inst.flags)]),
                GlobalKind::Specialization { default, .. } => return Ok(self.scalars(&[*default])),
                GlobalKind::Input(varying) | GlobalKind::Output(varying) => {
                    let slot = Slot::new(self.b, &cx.types, varying, self.signatures.port(id), global.ty, &path);
                    return Ok(match operands.first() {
                        Some(value) => (slot.store(self.b, &value.lanes), Lanes::new()).1,
                        None => slot.load(self.b),
                    });
                }
                GlobalKind::Static | GlobalKind::Table(_) | GlobalKind::GroupShared => {}
                GlobalKind::Passed(_) | GlobalKind::Bundle(_) | GlobalKind::Inline { .. } => {
                    return Err(Diagnostic::unsupported(inst.loc.span, "this variable in DXIL").into());
                }
            }
        }
        let Some(ty) = self.ty(root).referent() else {
            let buffer = self.operands(&[root]);
            let (place, rest) = Place::walk(self.b, &cx.types, &buffer[0], &path);
            return Ok(match inst.op {
                Op::Store => (place.store(self.b, &operands[0].lanes), Lanes::new()).1,
                Op::Atomic(op) => smallvec![place.atomic(self.b, op, &operands)],
                _ => place.load(self.b, rest),
            });
        };
        if !self.variables.knows(root) && self.declare(root, ty, inst) {
            return Ok(Lanes::new());
        }
        Ok(match inst.op {
            Op::Store => (self.variables.store(self.b, root, &path, &operands[0].lanes), Lanes::new()).1,
            Op::Atomic(op) => smallvec![self.variables.atomic(self.b, root, &path, op, &operands)],
            _ => self.variables.load(self.b, root, &path),
        })
    }

    /// Declares a variable at its first access. Returns true if that access is a store which became its initializer.
    fn declare(&mut self, root: ir::Value, ty: Ty, access: &Inst) -> bool {
        let (cx, global) = (self.cx, root.as_global().map(|id| &self.cx.globals[id]));
        let name = match (global, self.function.producer(root).map(|inst| inst.op)) {
            (Some(global), _) => global.name.as_str(),
            (_, Some(Op::Var(name))) => &cx.names[name],
            _ => unreachable!("the passes leave no other reference"),
        };
        let stores_constant =
            access.op == Op::Store && access.args.len() == 2 && access.args[0].as_constant().is_some();
        let initialises = global.is_none() && stores_constant && !ty.is_numeric() && !self.flow.in_loop();
        let storage = match global.map(|global| &global.kind) {
            Some(&GlobalKind::Table(contents)) => {
                Storage::Initialised { scalars: self.scalars(&[contents]), constant: true }
            }
            Some(GlobalKind::GroupShared) => Storage::GroupShared,
            _ if initialises => Storage::Initialised { scalars: self.scalars(&access.args[..1]), constant: false },
            _ => Storage::Stack,
        };
        self.variables.declare(self.b, root, name, ty, storage);
        initialises
    }

    /// A handle to an element of a global. An array of any rank is one range of registers.
    fn global_handle(&mut self, id: ir::GlobalId, path: &[Value], flags: Flags) -> Value {
        let (global, types) = (&self.cx.globals[id], &self.cx.types);
        let (mut ty, mut offset) = (global.ty, Offset::default());
        for &index in path {
            let TyKind::Array(element, length) = types.kind(ty) else { break };
            (ty, offset) = (element, offset.times(length.unwrap_or(1)));
            offset.step(self.b, index, 1);
        }
        let (resource, index) = (self.resources.of_global(self.cx, id), offset.value(self.b));
        let handle = handle(self.b, resource, index, flags);
        if offset.is_constant() && self.resources[resource].count.is_some_and(|count| offset.constant >= count.into()) {
            self.b.refuse(handle, Code::DxilOperand, format!("this index lies outside `{}`", global.name));
        }
        handle
    }
}

/// A handle with a constant index is made once, at the start of the function.
fn handle(b: &mut Builder, resource: u32, index: Value, flags: Flags) -> Value {
    let (constant, byte_pointer) =
        (b.module.bits(index).is_some(), b.module.types.pointer(types::I8, AddressSpace::Private));
    let operands = [index, b.module.bool(!constant && flags.contains(Flags::NON_UNIFORM))];
    let ty = b.result_struct("Handle", &[byte_pointer]);
    let make = |b: &mut Builder| b.shared(Kind::Handle(resource), ty, &operands);
    if constant { b.in_prologue(make) } else { make(b) }
}

/// Stores to the flag die with it when nothing asks for it.
fn discarded_flag(b: &mut Builder, flag: &mut Option<Value>) -> Value {
    *flag.get_or_insert_with(|| {
        let zero = b.module.int(0);
        b.module.add_global("discarded".into(), I32, AddressSpace::Private, Some(zero), false)
    })
}

/// Before shader model 6.6 there is no op for it: a helper is a lane that covers no sample, or has discarded.
fn is_helper_lane(b: &mut Builder, discarded: &mut Option<Value>) -> Value {
    if b.model.0 >= 6 {
        return b.call(ops::Op::IsHelperLane, I1, I1, &[]);
    } else if b.stage != Stage::Pixel {
        return b.module.bool(false);
    }
    let (coverage, flag) = (b.call(ops::Op::Coverage, I32, I32, &[]), discarded_flag(b, discarded));
    let discarded = b.append(Kind::Load, I32, &[flag]);
    let (uncovered, discarded) =
        (b.compare_with(Predicate::Eq, coverage, 0), b.compare_with(Predicate::Ne, discarded, 0));
    b.binary(Binary::Or, uncovered, discarded)
}
