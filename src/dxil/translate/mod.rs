//! Turns an IR function into scalar DXIL, in one walk.

mod buffers;
mod constructs;
mod control;
mod exposed;
mod images;
mod instructions;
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
use smallvec::SmallVec;

pub use linkage::signature;
pub use scalars::{in_memory, register_type};

use self::control::{Flow, Join};
use self::exposed::Exposed;
use self::linkage::Received;
use self::values::Values;
use self::variables::Variables;
use super::builder::{Builder, Lanes};
use super::llvm::{AddressSpace, Cast, Value, types};
use super::mirror::{Form, TypeMirror};
use super::resources::Resources;
use super::signature::Signatures;
use crate::base::{Arena, Result, limits};
use crate::ir::{
    self, BlockId, Context, EntryPoint, Flags, Function, FunctionId, GlobalId, Inst, LocalId, Op,
    Prototype, Ray,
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
    operands
        .iter()
        .flat_map(|operand| &operand.lanes)
        .map(|&lane| b.defined(lane))
        .collect()
}

/// Whose code a function is.
#[derive(Clone, Copy)]
pub enum Root<'a> {
    Entry(&'a EntryPoint, &'a Signatures),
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
        Translation {
            source,
            options,
            resources,
            b,
            mirror,
            imports,
            variables,
            exposed,
        }
    }

    /// Keeps a groupshared variable whole, because it is a mesh payload.
    pub fn expose(&mut self, id: GlobalId) {
        let (cx, module, space) = (
            &self.source.cx,
            &mut self.b.module,
            AddressSpace::GroupShared,
        );
        self.exposed.entry(id.into()).or_insert_with(|| {
            let global = &cx.globals[id];
            let held = self.mirror.in_form(module, global.ty, Form::Arrays(space));
            let root = module.add_global(
                format!("{}.{}", global.name, module.globals.len()),
                held,
                space,
                None,
                false,
            );
            Exposed::new(&cx.types, root, global.ty, Majorness::default())
        });
    }

    /// Fills the DXIL function with this index.
    pub fn function(&mut self, function: FunctionId, index: u32, root: Root) -> Result<()> {
        let (cx, b, function) = (
            &self.source.cx,
            &mut *self.b,
            &self.source.functions[function],
        );
        b.start_function(
            index,
            if let Root::Entry(entry, _) = root {
                Some(entry.stage)
            } else {
                None
            },
        );
        (b.loc, b.precise) = (function.span.into(), false);
        let mut start = Join::new(b);
        start.add_edge(b, Lanes::new());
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
            merged: 0,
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
    /// The scalars of the structs and arrays that have been passed from block to block.
    merged: usize,
}

impl<'a> Walk<'a, '_> {
    /// Gives the DXIL function's parameters to what stands for them in the IR.
    fn receive(&mut self) {
        match self.root {
            Root::Entry(entry, _) => {
                for (&id, pointer) in entry.ray_parameters().iter().zip(self.b.parameters()) {
                    let memory = Exposed::new(
                        &self.cx.types,
                        pointer,
                        self.cx.globals[id].ty,
                        Majorness::default(),
                    );
                    self.exposed.insert(id.into(), memory);
                }
            }
            Root::Export(prototype) => {
                let received = linkage::receive(self.b, self.mirror, prototype);
                for (&local, received) in self.function.blocks[self.function.body]
                    .params
                    .iter()
                    .zip(received)
                {
                    match received {
                        Received::Value(lanes) => self.values.define(local, &lanes),
                        Received::Reference(memory) => {
                            _ = self.exposed.insert(local.into(), memory)
                        }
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
        values
            .iter()
            .for_each(|&value| lanes.extend_from_slice(self.values.get(self.b, value)));
        lanes
    }

    fn operands(&mut self, values: &[ir::Value]) -> SmallVec<[Operand; 4]> {
        values
            .iter()
            .map(|&value| Operand {
                ty: self.ty(value),
                lanes: self.scalars(&[value]),
            })
            .collect()
    }

    /// The indices of a path, each as 32 bits.
    fn indices(&mut self, path: &[ir::Value]) -> Lanes {
        self.scalars(path)
            .into_iter()
            .map(|index| self.b.defined(index))
            .collect()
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
            (self.b.loc, self.b.precise) = (
                inst.loc,
                self.all_precise || inst.flags.contains(Flags::PRECISE),
            );
            match inst.op {
                Op::Exit(construct) => {
                    let results = self.scalars(&inst.args);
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
                    let next = self.scalars(&inst.args);
                    self.flow.repeat(self.b, next);
                }
                Op::Fallthrough => fallthrough = Some(inst),
                Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                    let Some(results) = self.construct(id, inst)? else {
                        break;
                    };
                    self.define(inst.results.iter(), &results);
                }
                _ => self.instruction(inst)?,
            }
        }
        self.b.forget_since(mark);
        Ok(fallthrough)
    }

    /// What cannot be reached returns what is undefined.
    fn returned(&mut self, inst: &Inst) -> Lanes {
        match inst.op {
            Op::Unreachable => self
                .values
                .filled(self.b, self.function.result, &ir::Constant::Undefined)
                .into(),
            _ => self.scalars(&inst.args),
        }
    }

    /// One instruction can stand for as many scalars as its types hold, so those are counted before it is translated.
    fn check_size(&mut self, inst: &Inst) -> Result<()> {
        let local_type = |local: LocalId| self.function.locals[local].ty;
        let width = |ty: Ty| {
            if ty.is_numeric() {
                0
            } else {
                self.values.width(ty)
            }
        };
        let constants = inst
            .args
            .iter()
            .filter_map(|arg| Some(self.cx.constants.ty(arg.as_constant()?)));
        let coming: usize = inst
            .results
            .iter()
            .map(local_type)
            .chain(constants)
            .map(width)
            .sum();
        if matches!(inst.op, Op::Exit(_) | Op::Fallthrough) {
            self.merged += inst
                .args
                .iter()
                .filter_map(|arg| arg.as_local())
                .map(local_type)
                .map(width)
                .sum::<usize>();
        }
        let values = self.values.total().max(self.b.module.value_count()) + coming;
        let counts = [
            (limits::DXIL_SCALARS, values),
            (limits::MERGED_VALUES, self.merged),
        ];
        match counts
            .into_iter()
            .find(|&(limit, count)| !limit.allows(count as u64))
        {
            Some((limit, _)) => Err(self
                .cx
                .with_call_chain(limit.exceeded(inst.loc.span), inst.loc)
                .into()),
            None => Ok(()),
        }
    }
}
