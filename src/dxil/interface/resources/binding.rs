//! Finds the resources that the live code uses, and gives each its range ID, space and registers.

use super::record::{ResourceRecord, UNBOUND};
use super::registers::{self, RegisterRequest};
use super::{ResourceTable, declaration};
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::llvm::types::I64;
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::{BufferOrigin, Context, GlobalId, Loc};
use crate::target::{Options, RegisterClass, Stage};
use crate::types::ResourceKind;

impl ResourceTable {
    /// Records what the live code does with each resource, and gives registers to the resources
    /// that it uses.
    pub fn bind(&mut self, cx: &Context, module: &Module, options: &Options) -> Result<()> {
        let stage = options.profile.stage();
        module
            .instructions()
            .try_for_each(|instruction| self.note_use(cx, module, instruction, stage))?;
        self.records
            .iter()
            .filter(|record| record.used)
            .try_for_each(|record| record.check(stage, options.profile.model))?;
        let bound = self.in_numbering_order(cx, options);
        // A library leaves to the linker what names no register, unless it is given a space for that.
        let allocates = stage.is_some() || options.default_space.is_some();
        let is_placed = |id: GlobalId| allocates || declaration(cx, id).register.is_some();
        let mut requests = Vec::new();
        for &(id, index) in bound.iter().filter(|each| is_placed(each.0)) {
            let (
                record @ ResourceRecord {
                    name,
                    span,
                    range_size: count,
                    used,
                    ..
                },
                declared,
            ) = (&self[index], declaration(cx, id));
            let takes_default = declared.register.is_none() && !is_in_space_zero(declared);
            let space = declared
                .space
                .or(options.default_space.filter(|_| takes_default))
                .unwrap_or(0);
            let (class, register) = (record.class(), declared.register);
            requests.push(RegisterRequest {
                name,
                span: *span,
                class,
                space,
                register,
                count: *count,
                used: *used,
            });
        }
        if options.dxil.reserve_unused {
            // DXC reserves registers while a texture buffer is still a constant buffer, so it holds a `b` register too.
            let is_texture_buffer =
                |index: u32| self[index].resource.kind == ResourceKind::TextureBuffer;
            let placed = bound.iter().filter(|each| is_placed(each.0)).zip(&requests);
            let named = placed
                .filter(|(each, request)| is_texture_buffer(each.1) && request.register.is_some());
            let shadows: Vec<_> = named
                .map(|(_, request)| RegisterRequest {
                    class: RegisterClass::B,
                    used: false,
                    ..*request
                })
                .collect();
            requests.extend(shadows);
        }
        let mut places = registers::allocate(&requests)?.into_iter();
        let mut next_ids = [0; 4];
        for (id, index) in bound {
            let declared = declaration(cx, id);
            let open_space = declared.space.unwrap_or(if is_in_space_zero(declared) {
                0
            } else {
                UNBOUND
            });
            let (space, register) = is_placed(id)
                .then(|| places.next())
                .flatten()
                .unwrap_or((open_space, UNBOUND));
            let record = &mut self.records[index as usize];
            if !record.used {
                continue;
            }
            let next_id = &mut next_ids[record.class() as usize];
            (record.id, record.space, record.register) = (*next_id, space, register);
            *next_id += 1;
            self.bound.push(index);
        }
        Ok(())
    }

    fn note_use(
        &mut self,
        cx: &Context,
        module: &Module,
        instruction: Value,
        stage: Option<Stage>,
    ) -> Result<()> {
        let (kind, ty, operands) = module.value_key(instruction);
        let handle = if let ValueKind::CallOp(..) = kind {
            operands.get(1).copied()
        } else {
            Some(instruction)
        };
        let Some(ValueKind::HandlePlaceholder(index)) = handle.map(|handle| module[handle].kind)
        else {
            return Ok(());
        };
        let record = &mut self.records[index as usize];
        record.used = true;
        match kind {
            ValueKind::CallOp(Op::AtomicBinary | Op::AtomicCompareExchange, _) => {
                record.has_64bit_atomics |= ty == I64
            }
            ValueKind::CallOp(Op::BufferUpdateCounter, _) => {
                let step = module.as_const_signed(operands[2]);
                let earlier = std::mem::replace(&mut record.counter_step, step);
                if stage.is_some()
                    && record.global.is_some()
                    && earlier.is_some()
                    && earlier != step
                {
                    let (loc, name) = (Loc::from(module[instruction].loc), &record.name);
                    let message = format!(
                        "one shader cannot both increment and decrement the counter of `{name}`"
                    );
                    return Err(cx
                        .with_call_chain(
                            Diagnostic::error(Code::DxilResource, loc.span, message),
                            loc,
                        )
                        .into());
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether `-auto-binding-space` and the linker leave it in space 0.
fn is_in_space_zero(declared: &crate::ir::Binding) -> bool {
    declared.origin == BufferOrigin::Globals || declared.is_member()
}
