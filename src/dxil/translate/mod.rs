//! Turns an IR function into scalar DXIL, in one walk.

mod buffers;
mod control;
mod exposed;
mod images;
mod linkage;
mod math;
mod offset;
mod packed;
mod places;
mod rays;
mod scalars;
mod shown;
mod values;
mod variables;
mod varyings;
mod waves;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use linkage::signature;
pub use scalars::{in_memory, register_type};
pub use waves::DEVICE_BARRIER;

use self::buffers::Place;
use self::control::{Flow, Join};
use self::exposed::Exposed;
use self::linkage::Received;
use self::packed::Narrowing;
use self::values::Values;
use self::variables::Variables;
use super::builder::{Builder, Lanes};
use super::llvm::types::{self, I32, VOID};
use super::llvm::{AddressSpace, Cast, Predicate, Value};
use super::mirror::{Form, TypeMirror};
use super::resources::Resources;
use super::signature::Signatures;
use super::{fold, ops};
use crate::base::{Arena, Code, Diagnostic, Result, limits};
use crate::ir::{
    self, BlockId, Context, Direct3d, Emit, EntryPoint, Flags, Function, FunctionId, GlobalId, GlobalKind, Hint, Inst,
    InstId, LocalId, Op, Passed, Prototype, Ray,
};
use crate::target::{Majorness, Options};
use crate::types::Ty;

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

/// Every scalar of these operands in order, for an op that takes no `undef`.
fn arguments(b: &mut Builder, operands: &[Operand]) -> Lanes {
    operands.iter().flat_map(|operand| &operand.lanes).map(|&lane| b.defined(lane)).collect()
}

/// Whose code a function is.
#[derive(Clone, Copy)]
pub enum Root<'a> {
    /// With what the function's parameters point to.
    Entry(&'a EntryPoint, &'a Signatures, &'a [Passed]),
    Export(&'a Prototype),
}

/// What the functions of one module share.
pub struct Translation<'a, 'b> {
    source: &'a ir::Module,
    options: &'a Options,
    resources: &'b mut Resources,
    b: &'b mut Builder,
    mirror: &'b mut TypeMirror<'a>,
    /// The DXIL function for each of the library's imports.
    imports: Vec<u32>,
    variables: Variables<'a>,
    exposed: FxHashMap<ir::Value, Exposed<'a>>,
}

impl<'a, 'b> Translation<'a, 'b> {
    pub fn new(
        source: &'a ir::Module,
        options: &'a Options,
        resources: &'b mut Resources,
        b: &'b mut Builder,
        mirror: &'b mut TypeMirror<'a>,
        imports: Vec<u32>,
    ) -> Translation<'a, 'b> {
        let (variables, exposed) = (Variables::new(&source.cx.types), FxHashMap::default());
        Translation { source, options, resources, b, mirror, imports, variables, exposed }
    }

    /// Keeps a groupshared variable whole, because it is a mesh payload.
    pub fn expose(&mut self, id: GlobalId) {
        let (cx, module, space) = (&self.source.cx, &mut self.b.module, AddressSpace::GroupShared);
        self.exposed.entry(id.into()).or_insert_with(|| {
            let global = &cx.globals[id];
            let held = self.mirror.in_form(module, global.ty, Form::Arrays(space));
            let root = module.add_global(format!("{}.{}", global.name, module.globals.len()), held, space, None, false);
            Exposed::new(&cx.types, root, global.ty, Majorness::default())
        });
    }

    /// Fills the DXIL function with this index.
    pub fn function(&mut self, function: FunctionId, index: u32, root: Root) -> Result<()> {
        let (cx, b, function) = (&self.source.cx, &mut *self.b, &self.source.functions[function]);
        b.start_function(index, if let Root::Entry(entry, ..) = root { Some(entry.stage) } else { None });
        (b.loc, b.precise) = (function.span.into(), false);
        let mut start = Join::new(b);
        start.add_edge(b, Vec::new());
        start.enter(b);
        self.variables.forget_locals();
        self.exposed.retain(|root, _| root.as_global().is_some());
        let mut walk = Walk {
            cx,
            function,
            root,
            prototypes: &self.source.library.imports,
            imports: &self.imports,
            resources: self.resources,
            b,
            mirror: self.mirror,
            all_precise: self.options.ieee_strict,
            values: Values::new(cx),
            variables: &mut self.variables,
            exposed: &mut self.exposed,
            flow: Flow::default(),
        };
        walk.receive();
        walk.flow.open(walk.b, None);
        walk.block(function.body, false)?;
        if let (Some(result), Root::Export(prototype)) = (walk.flow.close(walk.b), root) {
            linkage::give_result(walk.b, walk.mirror, prototype, &result);
        }
        walk.finish_showing(index);
        Ok(())
    }
}

struct Walk<'a, 'w> {
    cx: &'a Context,
    function: &'a Function,
    root: Root<'w>,
    prototypes: &'a Arena<Prototype>,
    imports: &'w [u32],
    resources: &'w mut Resources,
    b: &'w mut Builder,
    mirror: &'w mut TypeMirror<'a>,
    all_precise: bool,
    values: Values<'a>,
    variables: &'w mut Variables<'a>,
    /// The roots of places that are not flattened.
    exposed: &'w mut FxHashMap<ir::Value, Exposed<'a>>,
    flow: Flow,
}

impl<'a> Walk<'a, '_> {
    /// Gives the DXIL function's parameters to what stands for them in the IR.
    fn receive(&mut self) {
        match self.root {
            Root::Entry(entry, _, parameters) => {
                for (&passed, pointer) in parameters.iter().zip(self.b.parameters()) {
                    let is_it =
                        |id: &&GlobalId| matches!(self.cx.globals[**id].kind, GlobalKind::Passed(it) if it == passed);
                    let &id = entry.passed.iter().find(is_it).expect("the function was declared from these");
                    let memory = Exposed::new(&self.cx.types, pointer, self.cx.globals[id].ty, Majorness::default());
                    self.exposed.insert(id.into(), memory);
                }
            }
            Root::Export(prototype) => {
                let received = linkage::receive(self.b, self.mirror, prototype);
                for (&local, received) in self.function.blocks[self.function.body].params.iter().zip(received) {
                    match received {
                        Received::Value(lanes) => self.values.define(local, &lanes),
                        Received::Reference(memory) => _ = self.exposed.insert(local.into(), memory),
                    }
                }
            }
        }
    }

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
                Op::Return | Op::Unreachable => {
                    let result = self.returned(inst);
                    self.flow.exit(self.b, None, result, plain);
                }
                Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) => {
                    self.instruction(inst)?;
                    self.flow.end_shader(self.b);
                    break;
                }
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

    /// What cannot be reached returns what is undefined.
    fn returned(&mut self, inst: &Inst) -> Vec<Value> {
        match inst.op {
            Op::Unreachable => self.values.filled(self.b, self.function.result, &ir::Constant::Undefined),
            _ => self.scalars(&inst.args).into_vec(),
        }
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
            (Op::Var(_), _) => return Ok(()),
            (Op::Show(name), _) => (self.show(name, inst), Lanes::new()).1,
            (Op::Emit(op), _) => {
                self.emit(op, inst);
                return Ok(());
            }
            (Op::Import(id), _) => {
                let inputs = self.scalars(&inst.args);
                linkage::call(self.b, self.mirror, &self.prototypes[id], self.imports[id.index()], &inputs)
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

    fn emit(&mut self, op: Emit, inst: &Inst) {
        let (operands, b) = (self.operands(&inst.args), &mut *self.b);
        match op {
            Emit::Vertex | Emit::EndStrip => {
                let stream = b.module.byte(b.module.bits(operands[0].lanes[0]).unwrap_or(0) as u8);
                b.call(
                    if op == Emit::Vertex { ops::Op::EmitStream } else { ops::Op::CutStream },
                    VOID,
                    VOID,
                    &[stream],
                );
            }
            Emit::MeshCounts => {
                let counts = arguments(b, &operands);
                b.call(ops::Op::SetMeshOutputCounts, VOID, VOID, &counts);
            }
            Emit::DispatchMesh => {
                let payload = self.exposed.get(&inst.args[3]).cloned().unwrap_or_else(|| {
                    let form = Form::Arrays(AddressSpace::Private);
                    let memory = Exposed::allocate(b, self.mirror, operands[3].ty, Majorness::default(), form);
                    memory.store(b, &operands[3].lanes);
                    memory
                });
                rays::call_with_struct(b, ops::Op::DispatchMesh, VOID, &operands[..3], payload.root);
            }
            Emit::Append => unreachable!("the passes turn it into stores"),
        }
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
                smallvec![places::handle(b, resource, index, inst.flags)]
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
                waves::discard(b);
                Lanes::new()
            }
            Op::IsHelperLane => smallvec![waves::is_helper_lane(b)],
            Op::Ray(op) => rays::ray(b, self.mirror, op, operands),
            Op::RayValue(source, value) => rays::value(b, source, value, operands),
            Op::Construct
            | Op::NonUniform
            | Op::Interpolate(_)
            | Op::Emit(_)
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
            Op::Direct3d(Direct3d::Dot2Add) => smallvec![packed::dot(b, ops::Op::Dot2AddHalf, operands)],
            Op::Direct3d(Direct3d::Dot4Add) => {
                let op = if result.element().is_signed() { ops::Op::Dot4AddI8Packed } else { ops::Op::Dot4AddU8Packed };
                smallvec![packed::dot(b, op, operands)]
            }
            Op::Direct3d(Direct3d::Pack) => smallvec![packed::pack(b, Narrowing::Truncate, operands)],
            Op::Direct3d(Direct3d::PackClampUnsigned) => smallvec![packed::pack(b, Narrowing::ClampUnsigned, operands)],
            Op::Direct3d(Direct3d::PackClampSigned) => smallvec![packed::pack(b, Narrowing::ClampSigned, operands)],
            Op::Direct3d(Direct3d::Unpack) => packed::unpack(b, lane(0, 0), result.element()),
            Op::Vulkan(_) | Op::AddressAtomic(_) | Op::Print(_) | Op::Inline(_) => {
                unreachable!("lowering makes these only for SPIR-V")
            }
            Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => unreachable!("not a plain op"),
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable => unreachable!("a terminator"),
        }
    }
}
