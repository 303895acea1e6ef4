//! The intrinsics that only Vulkan has: memory at a raw address, clocks, and `printf`.

use rspirv::spirv::{
    Capability, MemoryAccess, NonsemanticDebugprintfOp, Op, Scope, StorageClass, Word,
};

use super::function::Emitter;
use super::inline;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Atomic, Vulkan};
use crate::spirv::module::writer::{Id, Literal, Operand};
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::{addresses, place};
use crate::target::Majorness;
use crate::types::{LayoutRule, Ty};

pub fn emit(e: &mut Emitter, op: Vulkan, args: &[Typed], ty: Ty) -> Result<Option<Typed>> {
    let b = &mut *e.b;
    match op {
        Vulkan::ExecutionMode | Vulkan::ExecutionModeId => {
            inline::mode(e, op == Vulkan::ExecutionModeId, args);
            Ok(None)
        }
        Vulkan::AddressLoad => {
            let ([pointer, aligned, bytes], type_id) = (access(b, args[0], args[1], ty), b.ty(ty));
            Ok(Some(Typed::new(
                b.w.emit(Op::Load, type_id, vec![pointer, aligned, bytes]),
                ty,
            )))
        }
        Vulkan::AddressStore => {
            let [pointer, aligned, bytes] = access(b, args[0], args[1], args[2].ty);
            b.w.perform(Op::Store, vec![pointer, Id(args[2].id), aligned, bytes]);
            Ok(None)
        }
        Vulkan::Clock => {
            if ![Scope::Device, Scope::Subgroup]
                .iter()
                .any(|&scope| args[0].bits == Some(scope as u64))
            {
                let message =
                    "Vulkan has a clock only for `vk::DeviceScope` and `vk::SubgroupScope`";
                return Err(Diagnostic::error(Code::Unsupported, b.w.span, message).into());
            }
            b.w.need(Capability::ShaderClockKHR);
            Ok(Some(b.op(Op::ReadClockKHR, ty, &[args[0].id])))
        }
    }
}

pub fn atomic(b: &mut Builder, op: Atomic, address: Typed, operands: &[Typed]) -> Result<Typed> {
    let (pointer, scope) = (pointer(b, address, operands[0].ty), place::device_scope(b));
    place::atomic(
        b,
        op,
        operands[0].ty.element().is_signed(),
        pointer,
        scope,
        operands,
    )
}

fn pointer(b: &mut Builder, address: Typed, ty: Ty) -> Word {
    b.w.need(Capability::PhysicalStorageBufferAddresses);
    if ty.is_numeric() && ty.element().bits() == 16 {
        b.w.need(Capability::StorageBuffer16BitAccess);
    }
    let pointee = b.ty(ty);
    let pointer = b.w.pointer(StorageClass::PhysicalStorageBuffer, pointee);
    let op = if address.ty == addresses::ADDRESS {
        Op::Bitcast
    } else {
        Op::ConvertUToPtr
    };
    b.w.emit(op, pointer, vec![Id(address.id)])
}

/// A pointer to a `ty` at `address`, and the two operands that state its alignment.
fn access(b: &mut Builder, address: Typed, alignment: Typed, ty: Ty) -> [Operand; 3] {
    // It must be a power of two, and Vulkan has no scalar that is not aligned to its size.
    let promised = alignment.bits.unwrap_or(0) as u32;
    let natural =
        b.cx.types
            .layout(ty, Majorness::default(), LayoutRule::Packed)
            .align;
    let bytes = (promised & promised.wrapping_neg()).max(natural);
    [
        Id(pointer(b, address, ty)),
        Literal(MemoryAccess::ALIGNED.bits()),
        Literal(bytes),
    ]
}

pub fn print(b: &mut Builder, format: &str, values: &[Word]) {
    if b.version() < 6 {
        b.w.need_extension("SPV_KHR_non_semantic_info");
    }
    let (void, format) = (b.ty(Ty::VOID), b.w.string(format));
    let args = [format].into_iter().chain(values.iter().copied()).map(Id);
    let call = b.w.extended(
        "NonSemantic.DebugPrintf",
        NonsemanticDebugprintfOp::DebugPrintf as Word,
        void,
        args,
    );
    b.w.keep(call);
}
