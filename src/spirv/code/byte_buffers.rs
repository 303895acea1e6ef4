//! Translates the accesses to byte-address buffers, and the ops on a buffer's length and counter.
//!
//! A byte-address buffer is an array of `uint`, so a load or a store goes word by word:
//!
//! ```text
//! buffer.Load<float2>(offset)    bitcast uint2(words[offset / 4], words[offset / 4 + 1])
//! ```
//!
//! A 64-bit atomic cannot be split. It goes through a second variable on the same binding, whose
//! elements have 64 bits. Lowering has already turned 16-bit accesses into accesses of whole words.

use rspirv::spirv::Op;
use smallvec::smallvec;

use crate::base::Result;
use crate::ir::Atomic;
use crate::spirv::interface::resources::{Handle, ResourceView, Resources};
use crate::spirv::module::{Id, IdList, Literal};
use crate::spirv::types::atomics::AtomicOperation;
use crate::spirv::types::conversions::bitcast;
use crate::spirv::types::{AccessChain, Builder, TypedId, TypedIds};
use crate::types::{Scalar, Ty};

/// A value of more words than a vector has lanes, such as a `double3`, is bitcast lane by lane.
const MAX_VECTOR_LANES: u16 = 4;

/// The number of words that hold a scalar or a vector.
fn word_count(ty: Ty) -> u16 {
    (ty.element().bits() / 32) as u16 * ty.lanes()
}

/// Access chains to `count` elements from `byte_offset` on, in the buffer as an array of `element`.
fn elements_at(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    element: Scalar,
    byte_offset: TypedId,
    count: u16,
) -> Result<Vec<AccessChain>> {
    let view = match element {
        Scalar::U32 => ResourceView::Main,
        other => ResourceView::Alias(other),
    };
    let block = resources.block(b, buffer, view, Ty::scalar(element))?;

    let shift = element.bytes().ilog2();
    let first = match byte_offset.constant_bits {
        Some(bits) => b.scalar(Scalar::U32, bits >> shift),
        None => TypedId::new(
            b.uint_op(Op::ShiftRightLogical, byte_offset.id, shift),
            Ty::UINT,
        ),
    };

    let mut chains = Vec::with_capacity(count.into());
    for offset in 0..count {
        let index = b.offset_index(first, offset.into());
        // The array is member 0 of the buffer's block.
        let array = block.clone().with_outer_index(b.uint(0));
        chains.push(array.with_outer_index(index.id));
    }
    Ok(chains)
}

/// Loads a scalar or a vector of the type `ty`.
pub fn load(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    byte_offset: TypedId,
    ty: Ty,
) -> Result<TypedId> {
    let count = word_count(ty);
    let chains = elements_at(b, resources, buffer, Scalar::U32, byte_offset, count)?;
    let words: IdList = chains.iter().map(|chain| chain.load(b).id).collect();
    if count <= MAX_VECTOR_LANES {
        let bits = b.vector(Scalar::U32, &words);
        return Ok(bitcast(b, bits, ty));
    }

    let mut lanes = IdList::new();
    for pair in words.chunks(2) {
        let bits = b.vector(Scalar::U32, pair);
        lanes.push(bitcast(b, bits, Ty::scalar(ty.element())).id);
    }
    Ok(b.construct(ty, &lanes))
}

/// Stores a scalar or a vector.
pub fn store(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    byte_offset: TypedId,
    value: TypedId,
) -> Result<()> {
    let count = word_count(value.ty);
    let mut chains =
        elements_at(b, resources, buffer, Scalar::U32, byte_offset, count)?.into_iter();
    let pieces = if count <= MAX_VECTOR_LANES {
        smallvec![value]
    } else {
        b.scalars(value)
    };

    for piece in pieces {
        let bits = bitcast(b, piece, Ty::vector(Scalar::U32, word_count(piece.ty)));
        for word in b.scalars(bits) {
            chains
                .next()
                .expect("each word has an element")
                .store(b, word);
        }
    }
    Ok(())
}

/// Applies an atomic operation at `byte_offset`, and returns the old value.
pub fn atomic(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    byte_offset: TypedId,
    operation: AtomicOperation,
) -> Result<TypedId> {
    let ty = operation.operands[0].ty;
    let element = if ty.element().bits() == 64 {
        Scalar::U64
    } else {
        Scalar::U32
    };
    let count = 1;
    let chains = elements_at(b, resources, buffer, element, byte_offset, count)?;
    let pointer = chains[0].pointer(b);

    // The memory is unsigned, so the operands must be too. The operation keeps its own sign.
    let mut operands = TypedIds::new();
    for &operand in operation.operands {
        operands.push(bitcast(b, operand, Ty::scalar(element)));
    }
    let on_bits = AtomicOperation {
        operands: &operands,
        ..operation
    };
    let old = on_bits.apply(b, pointer, b.device_scope())?;
    Ok(bitcast(b, old, ty))
}

/// The number of elements in a structured buffer, or of bytes in a byte-address buffer.
pub fn length(b: &mut Builder, resources: &mut Resources, buffer: Handle) -> Result<TypedId> {
    let block = resources.descriptor_pointer(b, buffer)?;
    let uint = b.type_id(Ty::UINT);
    let array_member = Literal(0);
    let elements = b
        .writer
        .emit(Op::ArrayLength, uint, vec![Id(block.id), array_member]);

    let scale = if buffer.resource.is_structured() {
        1
    } else {
        Scalar::U32.bytes()
    };
    let no_offset = b.typed_uint(0);
    Ok(b.scaled_index(TypedId::new(elements, Ty::UINT), scale, no_offset))
}

/// Adds 1 or -1 to a buffer's counter. As in HLSL, the result is the value before an increment, or
/// the value after a decrement.
pub fn step_counter(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    step: i64,
) -> Result<TypedId> {
    let block = resources.block(b, buffer, ResourceView::Counter, Ty::INT)?;
    let counter = block.with_outer_index(b.uint(0));
    let amount = b.scalar(Scalar::I32, Scalar::I32.encode_int(step));
    let before = AtomicOperation::new(Atomic::Add, &[amount]).apply_to_chain(b, &counter)?;
    if step < 0 {
        return Ok(b.op(Op::IAdd, Ty::UINT, &[before.id, amount.id]));
    }
    Ok(bitcast(b, before, Ty::UINT))
}
