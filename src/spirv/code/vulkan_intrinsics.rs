//! Translates the intrinsics that only Vulkan has: accesses to memory at a raw address, the shader
//! clock, and `printf`.

use rspirv::spirv::{
    Capability, MemoryAccess, NonsemanticDebugprintfOp, Op, Scope, StorageClass, Word,
};

use super::emitter::Emitter;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{NameId, Vulkan};
use crate::spirv::module::{Id, Literal, extensions};
use crate::spirv::types::atomics::AtomicOperation;
use crate::spirv::types::shapes::ADDRESS;
use crate::spirv::types::{Builder, TypedId};
use crate::target::Majorness;
use crate::types::{LayoutRule, Ty};

impl Emitter<'_, '_> {
    /// Translates an intrinsic, and returns its result of the type `ty` if it has one.
    pub fn vulkan_intrinsic(
        &mut self,
        op: Vulkan,
        args: &[TypedId],
        ty: Ty,
    ) -> Result<Option<TypedId>> {
        match op {
            Vulkan::AddressLoad => return Ok(Some(load(self.b, args[0], args[1], ty))),
            Vulkan::Clock => return read_clock(self.b, args[0], ty).map(Some),
            Vulkan::AddressStore => store(self.b, args[0], args[1], args[2]),
            Vulkan::ExecutionMode => self.inline_execution_mode(Op::ExecutionMode, args),
            Vulkan::ExecutionModeId => self.inline_execution_mode(Op::ExecutionModeId, args),
        }
        Ok(None)
    }
}

fn load(b: &mut Builder, address: TypedId, alignment: TypedId, ty: Ty) -> TypedId {
    let operands = vec![
        Id(pointer_at(b, address, ty)),
        Literal(MemoryAccess::ALIGNED.bits()),
        Literal(valid_alignment(b, alignment, ty)),
    ];
    let type_id = b.type_id(ty);
    TypedId::new(b.writer.emit(Op::Load, type_id, operands), ty)
}

fn store(b: &mut Builder, address: TypedId, alignment: TypedId, value: TypedId) {
    let operands = vec![
        Id(pointer_at(b, address, value.ty)),
        Id(value.id),
        Literal(MemoryAccess::ALIGNED.bits()),
        Literal(valid_alignment(b, alignment, value.ty)),
    ];
    b.writer.emit_void(Op::Store, operands);
}

/// Applies an atomic operation to the memory at an address, and returns the old value.
pub fn atomic(b: &mut Builder, address: TypedId, operation: AtomicOperation) -> Result<TypedId> {
    let pointer = pointer_at(b, address, operation.operands[0].ty);
    operation.apply(b, pointer, b.device_scope())
}

/// A pointer to a `ty` at an address, which is a `uint64_t` or the address of a buffer pointer.
fn pointer_at(b: &mut Builder, address: TypedId, ty: Ty) -> Word {
    let stored_type = b.type_id(ty);
    let pointer_type = physical_pointer_type(b, ty, stored_type);
    address_to_pointer(b, address, pointer_type)
}

/// Converts an address to a pointer of the type that [`physical_pointer_type`] gave.
pub fn address_to_pointer(b: &mut Builder, address: TypedId, pointer_type: Word) -> Word {
    let op = if address.ty == ADDRESS {
        Op::Bitcast
    } else {
        Op::ConvertUToPtr
    };
    b.writer.emit(op, pointer_type, vec![Id(address.id)])
}

/// The type of a pointer to a `ty` at a device address, which is held there as `stored_type`.
pub fn physical_pointer_type(b: &mut Builder, ty: Ty, stored_type: Word) -> Word {
    b.writer
        .need_capability(Capability::PhysicalStorageBufferAddresses);
    if ty.is_numeric() && ty.element().bits() == 16 {
        b.writer
            .need_capability(Capability::StorageBuffer16BitAccess);
    }
    b.writer
        .pointer_type(StorageClass::PhysicalStorageBuffer, stored_type)
}

/// The alignment to state for an access to a `ty`, given the one that the source promises. It must
/// be a power of two, and Vulkan has no scalar that is not aligned to its own size.
fn valid_alignment(b: &Builder, promised: TypedId, ty: Ty) -> u32 {
    let promised = promised.constant_bits.unwrap_or(0) as u32;
    // The lowest set bit is the largest power of two that divides the promised alignment.
    let lowest_set_bit = promised & promised.wrapping_neg();
    let natural =
        b.cx.types
            .layout(ty, Majorness::default(), LayoutRule::Packed)
            .align;
    lowest_set_bit.max(natural)
}

/// `vk::ReadClock`.
fn read_clock(b: &mut Builder, scope: TypedId, ty: Ty) -> Result<TypedId> {
    let is = |candidate: Scope| scope.constant_bits == Some(candidate as u64);
    if !is(Scope::Device) && !is(Scope::Subgroup) {
        let message = "Vulkan has a clock only for `vk::DeviceScope` and `vk::SubgroupScope`";
        return Err(Diagnostic::error(Code::Unsupported, b.writer.span, message).into());
    }
    b.writer.need_capability(Capability::ShaderClockKHR);
    Ok(b.op(Op::ReadClockKHR, ty, &[scope.id]))
}

/// `printf`, which Vulkan's validation layers and debuggers carry out.
pub fn print(b: &mut Builder, format: NameId, values: &[TypedId]) {
    if b.spirv_minor() < 6 {
        b.writer.need_extension(extensions::NON_SEMANTIC_INFO);
    }
    let void = b.type_id(Ty::VOID);
    let mut operands = vec![Id(b.writer.string(&b.cx.names[format]))];
    operands.extend(values.iter().map(|value| Id(value.id)));

    let opcode = NonsemanticDebugprintfOp::DebugPrintf as Word;
    let call = b
        .writer
        .emit_extended("NonSemantic.DebugPrintf", opcode, void, operands);
    b.writer.keep(call);
}
