//! Where a mesh or an amplification shader must call the op that sizes its output.

use rustc_hash::FxHashSet;

use super::program::{EntryInfo, ProgramInfo};
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::Loc;
use crate::target::Stage;

/// Checks that `SetMeshOutputCounts` comes before every output of a mesh shader, that
/// `DispatchMesh` lies on every path through an amplification shader, and that neither is called
/// twice.
pub fn check_mesh_calls(program: &ProgramInfo, entry: &EntryInfo, module: &Module) -> Result<()> {
    let (op, name) = match entry.source.stage {
        Stage::Mesh => (Op::SetMeshOutputCounts, "SetMeshOutputCounts"),
        Stage::Amplification => (Op::DispatchMesh, "DispatchMesh"),
        _ => return Ok(()),
    };
    let blocks = &module.functions[entry.function as usize].blocks;
    let is_call = |instruction: &Value| matches!(module[*instruction].kind, ValueKind::CallOp(called, _) if called == op);
    let refuse = |instruction: Option<Value>, message: String| {
        let loc = instruction.map_or(entry.source.span.into(), |instruction| {
            Loc::from(module[instruction].loc)
        });
        Err(program
            .cx
            .with_call_chain(
                Diagnostic::error(Code::DxilEntryPoint, loc.span, message),
                loc,
            )
            .into())
    };
    let mut calls = blocks
        .iter()
        .flat_map(|&block| module.blocks[block].instructions())
        .filter(is_call);
    let (first, second) = (calls.next(), calls.next());
    if second.is_some() {
        return refuse(
            second,
            format!("a shader can have only one call of `{name}`"),
        );
    }

    // What can run before the call.
    let mut pending = vec![blocks[0]];
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        let block = &module.blocks[block];

        let writes = |&instruction: &Value| {
            matches!(
                module[instruction].kind,
                ValueKind::CallOp(
                    Op::StoreVertexOutput | Op::StorePrimitiveOutput | Op::EmitIndices,
                    _
                )
            )
        };
        // The validator does not look at the order within a block.
        if block.body.iter().any(is_call) {
            continue;
        } else if let Some(store) = block.body.iter().copied().find(writes) {
            return refuse(
                Some(store),
                format!("`{name}` must be called on every path to this output"),
            );
        } else if block.terminator.edges.is_empty() && op == Op::DispatchMesh {
            return refuse(
                first,
                format!("`{name}` must be called on every path through the shader"),
            );
        }
        let targets = block.terminator.edges.iter().map(|edge| edge.target);
        pending.extend(targets.filter(|&target| seen.insert(target)));
    }
    Ok(())
}
