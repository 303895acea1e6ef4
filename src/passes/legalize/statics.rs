//! Makes each `static` global a local variable, so that it can be promoted like any other.
//!
//! Every thread has its own copy of a static. Once all calls are inlined, one function holds every
//! access to that copy, beginning with the store of its initial value.
//!
//! ```text
//! @total: int = static                    %total: &int = var total
//! store 5, @total                 ->      store 5, %total
//! %0: int = load @total                   %0: int = load %total
//! ```
//!
//! The pass replaces each operand that names a static. It declares the variables at the start of
//! the function, in the order in which it meets the statics.

use rustc_hash::FxHashMap;

use crate::base::Result;
use crate::ir::{Builder, Context, GlobalId, GlobalKind, Op, Value};
use crate::passes::context::PassContext;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let is_static = |&arg: &Value| as_static(pass.cx, arg).is_some();
    if !pass.may_have(|inst| inst.args.iter().any(is_static)) {
        return Ok(());
    }

    // With the body set aside, the builder appends the declarations at the start of the function.
    let mut b = Builder::new(pass.cx, pass.function);
    let body = std::mem::take(&mut b.function.blocks[b.block].insts);

    let mut variables = FxHashMap::<GlobalId, Value>::default();
    for id in b.function.insts.ids() {
        for position in 0..b.function.insts[id].args.len() {
            if let Some(global) = as_static(b.cx, b.function.insts[id].args[position]) {
                let variable = *variables
                    .entry(global)
                    .or_insert_with(|| declare_variable(&mut b, global));
                b.function.insts[id].args[position] = variable;
            }
        }
    }

    b.function.blocks[b.block].insts.extend(body);
    Ok(())
}

fn as_static(cx: &Context, value: Value) -> Option<GlobalId> {
    let id = value.as_global()?;
    match cx.globals[id].kind {
        GlobalKind::Static => Some(id),
        _ => None,
    }
}

/// Declares the local variable that replaces a static.
fn declare_variable(b: &mut Builder, id: GlobalId) -> Value {
    let global = &b.cx.globals[id];
    let name = global.name.clone();
    let ty = global.ty.reference();
    b.loc = global.span.into();

    let name_id = b.cx.names.push(name.clone());
    let variable = b.emit(Op::Var(name_id), &[], ty);
    let parameter_position = None;
    b.declare_debug_variable(&name, variable, parameter_position);
    variable
}
