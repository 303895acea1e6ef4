//! Refuses the code that a node's launch has no means to run.
//!
//! Only a broadcasting node has a place in a grid, and a thread launch node has no thread group
//! either. The rules apply to the finished code, so one function can serve nodes of every launch.

use super::barrier_scope::barrier_needs_group;
use super::program::{EntryInfo, ProgramInfo};
use super::shader_flags::ShaderFlags;
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::llvm::types::{AddressSpace, TypeKind};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::{Launch, Loc};

/// Reports the first instruction that `entry` cannot have, if that entry point is a node.
pub fn check_node_launch(program: &ProgramInfo, entry: &EntryInfo, module: &Module) -> Result<()> {
    let Some(node) = &entry.source.node else {
        return Ok(());
    };
    for &block in &module.functions[entry.function as usize].blocks {
        for &instruction in &module.blocks[block].body {
            if let Some(what) = missing_feature(module, instruction, node.launch) {
                let loc = Loc::from(module[instruction].loc);
                let message = format!("a {} launch node cannot use {what}", node.launch.name());
                let error = Diagnostic::error(Code::DxilUnavailable, loc.span, message);
                return Err(program.cx.with_call_chain(error, loc).into());
            }
        }
    }

    // What is left can only be in a `[noinline]` function that the node calls.
    let flags = program.usage_of(entry.function).flags;
    if node.launch == Launch::Thread && flags.contains(ShaderFlags::REQUIRES_GROUP) {
        let message = "a thread launch node cannot call a function that needs a thread group";
        return Err(Diagnostic::error(Code::DxilUnavailable, entry.source.span, message).into());
    }
    Ok(())
}

/// Names what an instruction needs, if a node of this launch lacks that.
fn missing_feature(module: &Module, instruction: Value, launch: Launch) -> Option<&'static str> {
    let is_groupshared = |&operand: &Value| {
        let ty = &module.types[module[operand].ty];
        matches!(ty, TypeKind::Pointer(_, AddressSpace::GroupShared))
    };
    match module[instruction].kind {
        _ if launch == Launch::Broadcasting => None,
        ValueKind::CallOp(Op::ThreadId, _) => Some("`SV_DispatchThreadID`"),
        ValueKind::CallOp(Op::GroupId, _) => Some("`SV_GroupID`"),

        _ if launch == Launch::Coalescing => None,
        ValueKind::CallOp(Op::ThreadIdInGroup, _) => Some("`SV_GroupThreadID`"),
        ValueKind::CallOp(Op::FlattenedThreadIdInGroup, _) => Some("`SV_GroupIndex`"),
        ValueKind::CallOp(op, _) if op.takes_derivatives() => Some("derivatives"),
        _ if barrier_needs_group(module, instruction) => {
            Some("a barrier that needs a thread group")
        }
        _ if module.operands(instruction).iter().any(is_groupshared) => {
            Some("`groupshared` memory")
        }
        _ => None,
    }
}
