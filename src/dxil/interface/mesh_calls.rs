//! Checks where a mesh shader calls `SetMeshOutputCounts`, and where an amplification shader calls
//! `DispatchMesh`.
//!
//! Neither op may have two calls. `SetMeshOutputCounts` must come before every output that a mesh
//! shader writes, and `DispatchMesh` must lie on every path through an amplification shader:
//!
//! ```text
//! if (visible) SetMeshOutputCounts(3, 1);
//! vertices[0] = corner;                       // error: a path gets here without the call
//! ```
//!
//! The check walks the control-flow graph from the entry block, and stops at the block with the
//! call. Every other block that it reaches can run without the call.

use rustc_hash::FxHashSet;

use super::program::{EntryInfo, ProgramInfo};
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::Loc;
use crate::target::Stage;

/// Checks the calls of a mesh or an amplification shader. Any other stage passes.
pub fn check_mesh_calls(program: &ProgramInfo, entry: &EntryInfo, module: &Module) -> Result<()> {
    let (required_op, name) = match entry.source.stage {
        Stage::Mesh => (Op::SetMeshOutputCounts, "SetMeshOutputCounts"),
        Stage::Amplification => (Op::DispatchMesh, "DispatchMesh"),
        _ => return Ok(()),
    };
    let is_required_call =
        |&instruction: &Value| called_op(module, instruction) == Some(required_op);
    let loc_of = |instruction: Value| Loc::from(module[instruction].loc);

    let blocks = &module.functions[entry.function as usize].blocks;
    let mut calls = blocks
        .iter()
        .flat_map(|&block| module.blocks[block].instructions())
        .filter(is_required_call);
    let first_call = calls.next();
    if let Some(second_call) = calls.next() {
        let message = format!("a shader can have only one call of `{name}`");
        return Err(error(program, loc_of(second_call), message));
    }

    let mut pending = vec![blocks[0]];
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        let block = &module.blocks[block];
        // The validator does not look at the order within a block.
        if block.body.iter().any(is_required_call) {
            continue;
        }

        for &instruction in &block.body {
            if writes_mesh_output(module, instruction) {
                let message = format!("`{name}` must be called on every path to this output");
                return Err(error(program, loc_of(instruction), message));
            }
        }
        let ends_shader = block.terminator.edges.is_empty();
        if ends_shader && required_op == Op::DispatchMesh {
            let loc = match first_call {
                Some(call) => loc_of(call),
                None => entry.source.span.into(),
            };
            let message = format!("`{name}` must be called on every path through the shader");
            return Err(error(program, loc, message));
        }

        for edge in &block.terminator.edges {
            if seen.insert(edge.target) {
                pending.push(edge.target);
            }
        }
    }
    Ok(())
}

fn called_op(module: &Module, instruction: Value) -> Option<Op> {
    match module[instruction].kind {
        ValueKind::CallOp(op, _) => Some(op),
        _ => None,
    }
}

fn writes_mesh_output(module: &Module, instruction: Value) -> bool {
    matches!(
        called_op(module, instruction),
        Some(Op::StoreVertexOutput | Op::StorePrimitiveOutput | Op::EmitIndices)
    )
}

/// Makes an error at `loc`, with a note for each inlined call that leads there.
fn error(program: &ProgramInfo, loc: Loc, message: String) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::DxilEntryPoint, loc.span, message);
    program.cx.with_call_chain(error, loc).into()
}
