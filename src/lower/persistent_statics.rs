//! Decides whether a module's static variables must persist from one function to the next.
//!
//! Normally each entry point and each export initializes its own copy of every static. But some
//! functions *inherit* statics as another function has left them: a library's exports, and in
//! SPIR-V a hull shader's patch constant function.
//!
//! ```text
//! static uint counter;
//! export uint next() { return counter++; }      each call must see the count of the one before
//! ```
//!
//! A fresh copy is still right if nothing changes the statics that an inheritor uses. Otherwise
//! every static becomes [`GlobalKind::Persistent`], and a hidden flag records that the initializers
//! have run. A static that holds a resource cannot persist, so each function initializes it again.

use super::module_lowerer::ModuleLowerer;
use super::statics::{StaticUse, static_operands, static_uses};
use crate::base::{Diagnostic, IdMap, Result, Span};
use crate::ir::{Context, FunctionId, Global, GlobalId, GlobalKind, Module, Op, Value};
use crate::types::Ty;

/// Makes the statics persistent if one of the `inheritors` uses a static that changes. In that case
/// it returns a reference to the `bool` that says whether they have their first values.
pub fn persist_if_needed(
    lowerer: &ModuleLowerer,
    module: &mut Module,
    inheritors: &[FunctionId],
) -> Result<Option<Value>> {
    if inheritors.is_empty() {
        return Ok(None);
    }
    let may_change = find_changing_statics(lowerer, module);
    let inherited = static_uses(module, inheritors.to_vec());
    if !inherited.iter().any(|used| may_change[used.variable]) {
        return Ok(None);
    }
    check_resources_can_be_initialized_again(lowerer, module, &inherited, &may_change)?;

    let cx = &mut module.cx;
    for id in cx.globals.ids() {
        if matches!(cx.globals[id].kind, GlobalKind::Static) && can_persist(cx, id) {
            cx.globals[id].kind = GlobalKind::Persistent;
        }
    }
    let ready_flag = cx.globals.push(Global {
        name: "statics.ready".into(),
        ty: Ty::BOOL,
        kind: GlobalKind::Persistent,
        span: Span::NONE,
    });
    Ok(Some(ready_flag.into()))
}

/// A static may change if anything but a load or an initializer has it as an operand.
fn find_changing_statics(lowerer: &ModuleLowerer, module: &Module) -> IdMap<Global, bool> {
    let mut may_change = IdMap::default();
    for (_, function) in lowerer.source_functions() {
        for (_, inst) in module.functions[function].insts.iter() {
            if inst.op == Op::Load {
                continue;
            }
            for variable in static_operands(&module.cx, inst) {
                may_change[variable] = true;
            }
        }
    }
    may_change
}

fn can_persist(cx: &Context, variable: GlobalId) -> bool {
    !cx.types.contents(cx.globals[variable].ty).has_handles()
}

/// To initialize a static that holds a resource again is right only if the static does not change,
/// and if its initializer reads no persistent static that changes.
fn check_resources_can_be_initialized_again(
    lowerer: &ModuleLowerer,
    module: &Module,
    inherited: &[StaticUse],
    may_change: &IdMap<Global, bool>,
) -> Result<()> {
    let cx = &module.cx;
    for used in inherited {
        if may_change[used.variable] && !can_persist(cx, used.variable) {
            return Err(unsupported_use(cx, used).into());
        }
    }

    let repeated_initializers = lowerer
        .static_initializers()
        .filter(|initializer| !can_persist(cx, initializer.variable))
        .map(|initializer| initializer.function)
        .collect();
    for used in &static_uses(module, repeated_initializers) {
        if may_change[used.variable] && can_persist(cx, used.variable) {
            return Err(unsupported_use(cx, used).into());
        }
    }
    Ok(())
}

fn unsupported_use(cx: &Context, used: &StaticUse) -> Diagnostic {
    let name = &cx.globals[used.variable].name;
    let feature =
        format!("this use of `{name}`, a static that changes, in an export or a patch function");
    Diagnostic::unsupported(used.span, feature)
}
