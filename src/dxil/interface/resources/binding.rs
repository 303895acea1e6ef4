//! Finds the resources that the live code uses, and gives each its range ID, space and registers.
//!
//! ```text
//! Texture2D unused;                           gets nothing
//! Texture2D albedo;                           range ID 0, t1
//! Texture2D normals : register(t0);           range ID 1, t0
//! ```
//!
//! 1. Scan the code for handles, and check Direct3D's rules for each resource that is used.
//! 2. Put the used resources, and any unused ones that reserve their registers, in DXC's order.
//! 3. Allocate their registers. A library leaves a resource that names no register to the linker,
//!    unless `-auto-binding-space` gives it a space for such resources.
//! 4. Number the used resources of each register class from 0. That number is the range ID.

use super::order::ResourceVariable;
use super::record::UNBOUND;
use super::registers::{self, RegisterRequest};
use super::{ResourceTable, declaration};
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::llvm::types::I64;
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::{Binding, BufferOrigin, Context, Loc};
use crate::target::{Options, RegisterClass, Stage};
use crate::types::ResourceKind;

impl ResourceTable {
    /// Records what the live code does with each resource, and gives registers to the resources
    /// that it uses.
    pub fn bind(&mut self, cx: &Context, module: &Module, options: &Options) -> Result<()> {
        let stage = options.profile.stage();
        for instruction in module.instructions() {
            self.record_use(cx, module, instruction, stage)?;
        }
        for record in &self.records {
            if record.used {
                record.check(stage, options.profile.model)?;
            }
        }

        let variables = self.in_numbering_order(cx, options);
        let requests = self.register_requests(cx, &variables, options);
        let mut allocations = registers::allocate(&requests)?.into_iter();

        let mut next_id_by_class = [0; 4];
        for variable in variables {
            let declared = declaration(cx, variable.global);
            let (space, register) = if is_left_to_linker(declared, options) {
                (space_before_linking(declared), UNBOUND)
            } else {
                allocations.next().expect("each request has an allocation")
            };

            let record = &mut self.records[variable.record as usize];
            if !record.used {
                continue;
            }
            let next_id = &mut next_id_by_class[record.class() as usize];
            record.id = *next_id;
            record.space = space;
            record.register = register;
            *next_id += 1;
            self.bound.push(variable.record);
        }
        Ok(())
    }

    /// Updates a resource's record if the instruction creates a handle to the resource, or calls an
    /// op on such a handle.
    fn record_use(
        &mut self,
        cx: &Context,
        module: &Module,
        instruction: Value,
        stage: Option<Stage>,
    ) -> Result<()> {
        let (kind, ty, operands) = module.value_key(instruction);
        let handle = match (kind, operands) {
            (ValueKind::CallOp(..), &[_opcode, first_argument, ..]) => first_argument,
            _ => instruction,
        };
        let ValueKind::HandlePlaceholder(index) = module[handle].kind else {
            return Ok(());
        };

        let record = &mut self.records[index as usize];
        record.used = true;
        match kind {
            ValueKind::CallOp(Op::AtomicBinary | Op::AtomicCompareExchange, _) => {
                record.has_64bit_atomics |= ty == I64;
            }
            ValueKind::CallOp(Op::BufferUpdateCounter, _) => {
                // The step, 1 or -1, follows the handle.
                let step = module.as_const_signed(operands[2]);
                let changes_direction = record.has_counter() && record.counter_step != step;
                record.counter_step = step;

                // The validator does not apply this rule to a library. The record of a heap
                // resource stands for all buffers of its type, which may have different counters.
                if changes_direction && stage.is_some() && !record.is_from_heap() {
                    let loc = Loc::from(module[instruction].loc);
                    let message = format!(
                        "one shader cannot both increment and decrement the counter of `{}`",
                        record.name
                    );
                    let error = Diagnostic::error(Code::DxilResource, loc.span, message);
                    return Err(cx.with_call_chain(error, loc).into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns a request for each of `variables` that is not left to the linker, in the same order.
    /// Requests that only block registers may follow those.
    fn register_requests(
        &self,
        cx: &Context,
        variables: &[ResourceVariable],
        options: &Options,
    ) -> Vec<RegisterRequest<'_>> {
        let mut requests = Vec::new();
        let mut blockers = Vec::new();
        for variable in variables {
            let declared = declaration(cx, variable.global);
            if is_left_to_linker(declared, options) {
                continue;
            }
            let record = &self[variable.record];
            let request = RegisterRequest {
                name: &record.name,
                span: record.span,
                class: record.class(),
                space: space_to_allocate_in(declared, options),
                register: declared.register,
                count: record.range_size,
                used: record.used,
            };

            // DXC reserves registers while a texture buffer is still a constant buffer, so the
            // buffer blocks the `b` register of the same number too.
            if options.dxil.reserve_unused
                && record.resource.kind == ResourceKind::TextureBuffer
                && declared.register.is_some()
            {
                blockers.push(RegisterRequest {
                    class: RegisterClass::B,
                    used: false,
                    ..request
                });
            }
            requests.push(request);
        }
        requests.extend(blockers);
        requests
    }
}

/// Whether a resource's register is chosen only when its library is linked.
fn is_left_to_linker(declared: &Binding, options: &Options) -> bool {
    let is_library = options.profile.stage().is_none();
    is_library && options.default_space.is_none() && declared.register.is_none()
}

/// Returns the space of a resource that gets its register in this compile.
fn space_to_allocate_in(declared: &Binding, options: &Options) -> u32 {
    match declared.space {
        Some(space) => space,
        None if declared.register.is_some() || defaults_to_space_zero(declared) => 0,
        None => options.default_space.unwrap_or(0),
    }
}

/// Returns the space to record for a resource that is left to the linker.
fn space_before_linking(declared: &Binding) -> u32 {
    match declared.space {
        Some(space) => space,
        None if defaults_to_space_zero(declared) => 0,
        None => UNBOUND,
    }
}

/// Whether `-auto-binding-space` and the linker leave the resource in space 0. They do so for
/// `$Globals`, and for a resource inside a struct or a `cbuffer`.
fn defaults_to_space_zero(declared: &Binding) -> bool {
    declared.origin == BufferOrigin::Globals || declared.is_member()
}
