//! Translates the ops with which geometry, mesh and amplification shaders make their output.
//!
//! ```text
//! stream.Append(vertex)           dx.op.storeOutput(…) for each scalar of the vertex
//!                                 dx.op.emitStream(0)
//! stream.RestartStrip()           dx.op.cutStream(0)
//! SetMeshOutputCounts(3, 1)       dx.op.setMeshOutputCounts(3, 1)
//! DispatchMesh(x, y, z, p)        dx.op.dispatchMesh.struct.P(%x, %y, %z, %struct.P* %p)
//! ```
//!
//! A pass has split `Append` already, so its stores are ordinary stores of outputs.

use super::call_with_struct;
use crate::dxil::abi::{TypeConverter, VectorLayout};
use crate::dxil::builder::Builder;
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{AddressSpace, VOID};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::unflattened::UnflattenedPointer;
use crate::dxil::translate::{ScalarizedOperand, op_arguments};
use crate::target::Majorness;

/// Adds a vertex to a geometry shader's stream, from the outputs as they are now.
pub fn emit_vertex(b: &mut Builder, stream: &ScalarizedOperand) {
    call_on_stream(b, Op::EmitStream, stream);
}

/// Ends the strip of lines or triangles in a geometry shader's stream.
pub fn end_strip(b: &mut Builder, stream: &ScalarizedOperand) {
    call_on_stream(b, Op::CutStream, stream);
}

/// Calls an op whose argument is a stream's number. The passes have made that number a constant.
fn call_on_stream(b: &mut Builder, op: Op, stream: &ScalarizedOperand) {
    // The stream is undefined only in code that cannot run, where any number will do.
    let number = b.module.as_const_bits(stream.lanes[0]).unwrap_or(0);
    let number = b.module.const_i8(number as u8);
    b.call_op(op, VOID, VOID, &[number]);
}

/// Sets how many vertices and how many primitives a mesh shader makes.
pub fn set_mesh_output_counts(b: &mut Builder, counts: &[ScalarizedOperand]) {
    let arguments = op_arguments(b, counts);
    b.call_op(Op::SetMeshOutputCounts, VOID, VOID, &arguments);
}

/// Stores a mesh payload in a new stack variable, and returns the pointer to that variable.
pub fn copy_payload_to_stack(
    b: &mut Builder,
    converter: &mut TypeConverter,
    payload: &ScalarizedOperand,
) -> Value {
    let layout = VectorLayout::ScalarArrays(AddressSpace::Private);
    let copy = UnflattenedPointer::allocate(b, converter, payload.ty, Majorness::default(), layout);
    copy.store(b, &payload.lanes);
    copy.base
}

/// Launches groups of the mesh shader. `payload` is a pointer to the struct that they get.
pub fn dispatch_mesh(b: &mut Builder, group_counts: &[ScalarizedOperand], payload: Value) {
    call_with_struct(b, Op::DispatchMesh, VOID, group_counts, payload);
}
