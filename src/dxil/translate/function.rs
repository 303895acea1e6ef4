//! Walks the blocks of one function, and looks up the scalars of the values that they use.

use smallvec::SmallVec;

use super::calling_convention::{self, ReceivedArgument};
use super::memory::unflattened::UnflattenedPointer;
use super::{FunctionRole, FunctionTranslator, ScalarizedOperand};
use crate::base::{Result, limits};
use crate::dxil::builder::Lanes;
use crate::dxil::llvm::Value;
use crate::ir::{self, BlockId, Flags, Inst, LocalId, Op, Ray};
use crate::target::Majorness;
use crate::types::Ty;

impl<'a> FunctionTranslator<'a, '_> {
    /// Binds the DXIL function's parameters to the values that stand for them in the IR.
    pub(super) fn bind_parameters(&mut self) {
        match self.role {
            FunctionRole::Entry(entry, _) => {
                for (&id, pointer) in entry.ray_parameters().iter().zip(self.b.parameters()) {
                    let memory = UnflattenedPointer::new(
                        &self.cx.types,
                        pointer,
                        self.cx.globals[id].ty,
                        Majorness::default(),
                    );
                    self.unflattened.insert(id.into(), memory);
                }
            }
            FunctionRole::Export(prototype) => {
                let received =
                    calling_convention::receive_arguments(self.b, self.converter, prototype);
                for (&local, received) in self.function.blocks[self.function.body]
                    .params
                    .iter()
                    .zip(received)
                {
                    match received {
                        ReceivedArgument::Value(lanes) => self.values.define(local, &lanes),
                        ReceivedArgument::Reference(memory) => {
                            _ = self.unflattened.insert(local.into(), memory)
                        }
                    }
                }
            }
        }
    }

    /// Returns the type of a value of the IR.
    pub(super) fn ty(&self, value: ir::Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// Returns the scalars of all these values, one after another.
    pub(super) fn scalars(&mut self, values: &[ir::Value]) -> Lanes {
        let mut lanes = Lanes::new();
        values
            .iter()
            .for_each(|&value| lanes.extend_from_slice(self.values.get(self.b, value)));
        lanes
    }

    /// Returns each of these values with its type and its scalars.
    pub(super) fn operands(&mut self, values: &[ir::Value]) -> SmallVec<[ScalarizedOperand; 4]> {
        values
            .iter()
            .map(|&value| ScalarizedOperand {
                ty: self.ty(value),
                lanes: self.scalars(&[value]),
            })
            .collect()
    }

    /// Returns the indices of an access path, each as 32 bits and with zero for `undef`.
    pub(super) fn indices(&mut self, path: &[ir::Value]) -> Lanes {
        self.scalars(path)
            .into_iter()
            .map(|index| self.b.undef_to_zero(index))
            .collect()
    }

    /// Gives each of `locals` in turn as many of `scalars` as its type holds.
    pub(super) fn define(
        &mut self,
        locals: impl IntoIterator<Item = LocalId>,
        mut scalars: &[Value],
    ) {
        for local in locals {
            let (own, rest) = scalars.split_at(self.values.width(self.function.locals[local].ty));
            self.values.define(local, own);
            scalars = rest;
        }
    }

    /// Translates a block and returns its terminator if that is a fallthrough. `plain` is for [`Flow::exit`].
    pub(super) fn block(&mut self, block: BlockId, plain: bool) -> Result<Option<&'a Inst>> {
        let (function, mark) = (self.function, self.b.cse_checkpoint());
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
                    self.translate_instruction(inst)?;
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
                _ => self.translate_instruction(inst)?,
            }
        }
        self.b.cse_rollback(mark);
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
            self.merged_scalars += inst
                .args
                .iter()
                .filter_map(|arg| arg.as_local())
                .map(local_type)
                .map(width)
                .sum::<usize>();
        }
        let values = self.values.scalar_count().max(self.b.module.value_count()) + coming;
        let counts = [
            (limits::DXIL_SCALARS, values),
            (limits::MERGED_VALUES, self.merged_scalars),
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
