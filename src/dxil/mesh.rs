//! Where a mesh or an amplification shader must call the op that sizes its output.

use super::llvm::{Block, BlockData, Kind, Module, Value};
use super::ops::Op;
use super::{Entry, Program};
use crate::base::{Code, Diagnostic, IdMap, Result};
use crate::target::Stage;

pub fn check(program: &Program, entry: &Entry, module: &Module) -> Result<()> {
    let (op, name) = match entry.point.stage {
        Stage::Mesh => (Op::SetMeshOutputCounts, "SetMeshOutputCounts"),
        Stage::Amplification => (Op::DispatchMesh, "DispatchMesh"),
        _ => return Ok(()),
    };
    let blocks = &module.functions[entry.function as usize].blocks;
    let is_call = |instruction: &Value| matches!(module[*instruction].kind, Kind::Call(called, _) if called == op);
    let refuse = |instruction: Option<Value>, message: String| {
        let loc = instruction.map_or(entry.point.span.into(), |instruction| {
            module[instruction].loc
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
    let (mut pending, mut seen): (Vec<Block>, IdMap<BlockData, bool>) =
        (vec![blocks[0]], IdMap::default());
    while let Some(block) = pending.pop() {
        let block = &module.blocks[block];

        let writes = |&instruction: &Value| {
            matches!(
                module[instruction].kind,
                Kind::Call(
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
        pending.extend(targets.filter(|&target| !std::mem::replace(&mut seen[target], true)));
    }
    Ok(())
}
