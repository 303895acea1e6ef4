//! Refuses a `Barrier` whose scope is wider than any of the memory that it names.
//!
//! ```text
//! Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE)      no other group can see that memory
//! Barrier(threadRecords, GROUP_SCOPE)             no other thread can see those records
//! ```

use crate::base::{Code, Diagnostic, Result};
use crate::ir::barrier_flags::{DEVICE_SCOPE, GROUP_SCOPE, GROUP_SHARED_MEMORY};
use crate::sema::tree::{Call, Expr, ExprKind};
use crate::types::{RecordScope, Types};

/// Checks a call of `Barrier(memory, semantics)`. As in DXC, flags that become constants only later
/// are not checked.
pub(super) fn check_barrier_scope(types: &Types, call: &Call) -> Result<()> {
    let semantics = call.args[1].expr;
    let ExprKind::Constant(flags) = semantics.kind else {
        return Ok(());
    };
    let excess = flags as u32 & !widest_scopes(types, call.args[0].expr);

    let (scope, threads) = if excess & DEVICE_SCOPE != 0 {
        ("DEVICE_SCOPE", "thread groups")
    } else if excess & GROUP_SCOPE != 0 {
        ("GROUP_SCOPE", "threads")
    } else {
        return Ok(());
    };
    let message = format!("`{scope}` needs memory that {threads} share, and this barrier has none");
    Err(Diagnostic::error(Code::InvalidOperand, semantics.span, message).into())
}

/// The scope flags that make sense for a barrier's first argument.
fn widest_scopes(types: &Types, memory: &Expr) -> u32 {
    let scope = match (memory.kind, types.as_node_object(memory.ty)) {
        (_, Some((records, _))) => records.record_scope(),
        (ExprKind::Constant(0), _) => Some(RecordScope::Thread),
        (ExprKind::Constant(flags), _) if flags == u64::from(GROUP_SHARED_MEMORY) => {
            Some(RecordScope::Group)
        }
        _ => None,
    };
    match scope {
        Some(RecordScope::Thread) => 0,
        Some(RecordScope::Group) => GROUP_SCOPE,
        Some(RecordScope::Dispatch) | None => GROUP_SCOPE | DEVICE_SCOPE,
    }
}
