//! Walks the blocks of one function of the IR, and looks up the scalars of the values that they
//! use.
//!
//! The walk visits each instruction once, in order. A construct (`if`, `loop`, `switch` or `scope`)
//! goes to `constructs`, which calls back here for the blocks that it owns. A terminator becomes an
//! edge of the control-flow graph, and any other instruction goes to `instructions`.

use smallvec::SmallVec;

use super::calling_convention::{self, ReceivedArgument};
use super::cfg_builder::ExitPath;
use super::memory::unflattened::UnflattenedPointer;
use super::pending_block::PendingBlock;
use super::{FunctionRole, FunctionTranslator, ScalarizedOperand};
use crate::base::{Result, limits};
use crate::dxil::builder::Lanes;
use crate::dxil::llvm::Value;
use crate::ir::{self, BlockId, Constant, EntryPoint, Flags, Inst, LocalId, Op, Prototype, Ray};
use crate::target::Majorness;
use crate::types::Ty;

impl<'a> FunctionTranslator<'a, '_> {
    /// Translates the whole function into the body of the DXIL function with this index.
    pub fn translate_body(&mut self, index: u32) -> Result<()> {
        let stage = match self.role {
            FunctionRole::Entry(entry, _) => Some(entry.stage),
            FunctionRole::Callee(_, stage) => stage,
        };
        self.b.start_function(index, stage);
        self.b.loc = self.function.span.into();
        self.b.precise = false;

        // The entry block is kept for what must dominate all the code, such as `alloca`s and
        // handles. The code starts in a second block.
        let mut first_block = PendingBlock::new(self.b);
        first_block.add_edge(self.b, Lanes::new());
        first_block.enter(self.b);

        match self.role {
            FunctionRole::Entry(entry, _) => self.bind_ray_parameters(entry),
            FunctionRole::Callee(prototype, _) => self.bind_export_parameters(prototype),
        }

        // Every `return` branches to one last block, which returns.
        self.cfg.open_function(self.b);
        self.translate_block(self.function.body, ExitPath::MayHaveCode)?;
        if let Some(result) = self.cfg.close(self.b)
            && let FunctionRole::Callee(prototype, _) = self.role
        {
            calling_convention::return_result(self.b, self.converter, prototype, &result);
        }

        self.finish_debug_values(index);
        Ok(())
    }

    /// Binds a ray tracing shader's pointer parameters to the IR's globals for its payload and its
    /// hit attributes.
    fn bind_ray_parameters(&mut self, entry: &EntryPoint) {
        for (&global, base) in entry.ray_parameters().iter().zip(self.b.parameters()) {
            let ty = self.cx.globals[global].ty;
            let pointer = UnflattenedPointer::new(&self.cx.types, base, ty, Majorness::default());
            self.unflattened.insert(global.into(), pointer);
        }
    }

    /// Binds an exported function's arguments to the parameters of the IR's function.
    fn bind_export_parameters(&mut self, prototype: &Prototype) {
        let parameters = &self.function.blocks[self.function.body].params;
        let arguments = calling_convention::receive_arguments(self.b, self.converter, prototype);
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            match argument {
                ReceivedArgument::Value(lanes) => self.define([parameter], &lanes),
                ReceivedArgument::Reference(pointer) => {
                    self.unflattened.insert(parameter.into(), pointer);
                }
            }
        }
    }

    /// Translates a block of the IR. `exit_path` describes the exit that ends it, if one does.
    ///
    /// If the block ends in a `fallthrough`, that instruction is returned for the switch to finish.
    pub fn translate_block(
        &mut self,
        block: BlockId,
        exit_path: ExitPath,
    ) -> Result<Option<&'a Inst>> {
        let function = self.function;
        // This block does not dominate the code after it, so the builder's common subexpression
        // elimination (CSE) must forget the block's instructions at its end.
        let checkpoint = self.b.cse_checkpoint();
        let mut fallthrough = None;

        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            self.check_size_limits(inst)?;
            self.b.loc = inst.loc;
            self.b.precise = self.all_precise || inst.flags.contains(Flags::PRECISE);

            match inst.op {
                Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                    let Some(results) = self.translate_construct(id, inst)? else {
                        // The rest of the block is unreachable.
                        break;
                    };
                    self.define(inst.results.iter(), &results);
                }
                Op::Exit(construct) => {
                    let results = self.native_values(&inst.args);
                    self.cfg
                        .exit_construct(self.b, construct, results, exit_path);
                }
                Op::Return | Op::Unreachable => {
                    let result = self.returned_scalars(inst);
                    self.cfg.exit_function(self.b, result, exit_path);
                }
                Op::Repeat => {
                    let next_values = self.native_values(&inst.args);
                    self.cfg.repeat_loop(self.b, next_values);
                }
                Op::Fallthrough => fallthrough = Some(inst),
                // These ops end the shader, although they are not terminators in the IR.
                Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) => {
                    self.translate_instruction(inst)?;
                    self.cfg.end_shader(self.b);
                    break;
                }
                _ => self.translate_instruction(inst)?,
            }
        }

        self.b.cse_rollback(checkpoint);
        Ok(fallthrough)
    }

    /// Returns the scalars that a `return` gives. The IR's `unreachable` becomes a return of
    /// `undef`.
    fn returned_scalars(&mut self, inst: &Inst) -> Lanes {
        if inst.op == Op::Unreachable {
            let ty = self.function.result;
            self.values.filled(self.b, ty, &Constant::Undefined).into()
        } else {
            self.native_values(&inst.args)
        }
    }

    /// Fails if translating `inst` would pass a limit on the size of the code. One instruction on a
    /// large array stands for as many scalars as the array holds, so they are counted beforehand.
    fn check_size_limits(&mut self, inst: &Inst) -> Result<()> {
        let locals = &self.function.locals;
        // The scalars that an edge passes on may each need a phi, and have a limit of their own.
        let is_edge = matches!(inst.op, Op::Exit(_) | Op::Fallthrough);

        let mut new_scalars = 0;
        for result in inst.results.iter() {
            new_scalars += self.aggregate_width(locals[result].ty);
        }
        for argument in inst.args.iter() {
            if let Some(constant) = argument.as_constant() {
                new_scalars += self.aggregate_width(self.cx.constants.ty(constant));
            } else if is_edge && let Some(local) = argument.as_local() {
                self.merged_scalars += self.aggregate_width(locals[local].ty);
            }
        }

        let scalars_so_far = self.values.scalar_count().max(self.b.module.value_count());
        let counts = [
            (limits::DXIL_SCALARS, scalars_so_far + new_scalars),
            (limits::MERGED_VALUES, self.merged_scalars),
        ];
        for (limit, count) in counts {
            if !limit.allows(count as u64) {
                let error = limit.exceeded(inst.loc.span);
                return Err(self.cx.with_call_chain(error, inst.loc).into());
            }
        }
        Ok(())
    }

    /// Returns how many scalars a struct or an array has. A scalar, a vector or a matrix is too
    /// small to matter to the limits, and counts as 0.
    fn aggregate_width(&self, ty: Ty) -> usize {
        if ty.is_numeric() {
            0
        } else {
            self.cx.types.contents(ty).leaves as usize
        }
    }

    /// Returns the type of a value of the IR.
    pub fn ty(&self, value: ir::Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// Returns the scalars of all these values, one after another.
    pub fn scalars(&mut self, values: &[ir::Value]) -> Lanes {
        let lanes = self.native_values(values);
        self.b.scalarize(lanes)
    }

    /// Like [`Self::scalars`], but leaves each native vector whole.
    pub fn native_values(&mut self, values: &[ir::Value]) -> Lanes {
        let mut lanes = Lanes::new();
        for &value in values {
            lanes.extend_from_slice(self.values.get(self.b, value));
        }
        lanes
    }

    /// Returns a value with its type and its scalars.
    pub fn operand(&mut self, value: ir::Value) -> ScalarizedOperand {
        ScalarizedOperand {
            ty: self.ty(value),
            lanes: self.scalars(&[value]),
        }
    }

    /// Returns each of these values with its type and its scalars.
    pub fn operands(&mut self, values: &[ir::Value]) -> SmallVec<[ScalarizedOperand; 4]> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    /// Like [`Self::operands`], but leaves each native vector whole.
    pub fn native_operands(&mut self, values: &[ir::Value]) -> SmallVec<[ScalarizedOperand; 4]> {
        let operands = values.iter().map(|&value| ScalarizedOperand {
            ty: self.ty(value),
            lanes: self.native_values(&[value]),
        });
        operands.collect()
    }

    /// Returns the indices of an access path, with zero for `undef`.
    pub fn indices(&mut self, path: &[ir::Value]) -> Lanes {
        let indices = self.scalars(path);
        self.b.undefs_to_zero(&indices)
    }

    /// Gives each of `locals` in turn as many of `scalars` as its type holds. A native vector may
    /// stand for its components.
    pub fn define(&mut self, locals: impl IntoIterator<Item = LocalId>, mut scalars: &[Value]) {
        for local in locals {
            let ty = self.function.locals[local].ty;
            scalars = self.values.define(self.b, local, ty, scalars);
        }
    }
}
