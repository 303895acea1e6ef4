//! Debug information for DXIL: the source lines and variables of the finished code.
//!
//! Debug information must not change the code. So translation only writes each variable's values
//! into a log beside the module (`value_log`). Once the code is final and its bitcode has been
//! taken, [`add_debug_info`] turns the module into the debug module: `intrinsics` gives the
//! instructions their locations and inserts calls for the logged values, with the nodes that
//! `scopes` and `types` make. `pieces` says which bits of a variable each scalar stands for, and
//! `sources` holds the text that a debugger shows.

mod intrinsics;
mod pieces;
mod scopes;
mod sources;
mod types;
mod value_log;

use self::intrinsics::IntrinsicInserter;
use self::scopes::DebugScopes;
pub use self::sources::DebugSources;
pub use self::value_log::{DebugOperand, DebugValue, DebugValueLog};
use super::llvm::Module;
use crate::ir::Context;
use crate::reflect::Locator;

/// The behaviour of a module flag for which LLVM's linker warns when two modules differ.
const WARN_ON_CONFLICT: u32 = 2;
/// The module flags that give the format of the debug information, each with its value.
const MODULE_FLAGS: [(&str, u32); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];

/// Turns `module` into a debug module, except that it does not embed the sources.
pub fn add_debug_info(
    module: &mut Module,
    log: &DebugValueLog,
    cx: &Context,
    locator: Locator,
    optimised: bool,
) {
    let table = cx
        .debug
        .as_ref()
        .expect("lowering has made a table for `-Zi`");
    let scopes = DebugScopes::new(cx, table, locator, optimised);
    let mut inserter = IntrinsicInserter::new(module, cx, table, scopes);
    for function in &log.functions {
        inserter.annotate_function(function);
    }
    let compile_unit = inserter.finish();

    let mut named = vec![("llvm.dbg.cu", compile_unit)];
    for (name, version) in MODULE_FLAGS {
        let flag = [
            module.md_i32(WARN_ON_CONFLICT),
            module.md_string(name),
            module.md_i32(version),
        ];
        named.push(("llvm.module.flags", module.md_tuple(flag)));
    }
    // These lists go before DXIL's own.
    module.named_metadata.splice(0..0, named);
}
