//! When static variables get their first values, and when a library keeps them from call to call.

use super::cast;
use super::linker::Linker;
use crate::base::{Diagnostic, IdMap, Result, Span};
use crate::ir::{self, Builder, GlobalKind, Module, Op};
use crate::types::Ty;

/// Gives every static its first value, in the order of the declarations.
pub fn initialize(linker: &Linker, b: &mut Builder) {
    let is_kept =
        |b: &Builder, id: ir::GlobalId| matches!(b.cx.globals[id].kind, GlobalKind::Persistent);
    for &reference in &linker.zeroed {
        let (ty, zero) = (b.cx.place_type(b.function, &[reference]), b.uint(0));
        if b.cx.types.contents(ty).has_numbers
            && !reference.as_global().is_some_and(|id| is_kept(b, id))
        {
            let zero = cast::cast(b, zero, ty);
            b.store(zero, &[reference]);
        }
    }
    for (id, initializer) in linker.initialized() {
        let Some(ready) = linker.ready.filter(|_| is_kept(b, id)) else {
            b.perform(Op::Call(initializer), &[]);
            continue;
        };
        let (outer, is_ready) = (b.block, b.load(&[ready]));
        let (branch, arms) = b.open(Op::If(ir::Hint::None), &[is_ready], &[], 2);
        b.block = arms.at(0);
        b.perform(Op::Exit(branch), &[]);
        b.block = arms.at(1);
        b.perform(Op::Call(initializer), &[]);
        b.perform(Op::Exit(branch), &[]);
        b.block = outer;
    }
    if let Some(ready) = linker.ready {
        let set = b.int(Ty::BOOL, 1);
        b.store(set, &[ready]);
    }
}

fn used_by<'m>(module: &'m Module, inst: &'m ir::Inst) -> impl Iterator<Item = ir::GlobalId> {
    let globals = inst.args.iter().filter_map(|arg| arg.as_global());
    globals.filter(|&id| matches!(module.cx.globals[id].kind, GlobalKind::Static))
}

/// A use of a static that `is_wanted`, in these functions or in what they call.
fn find_use(
    module: &Module,
    mut pending: Vec<ir::FunctionId>,
    is_wanted: impl Fn(ir::GlobalId) -> bool,
) -> Option<(ir::GlobalId, Span)> {
    let mut seen = IdMap::<ir::Function, bool>::default();
    while let Some(function) = pending.pop() {
        for (_, inst) in module.functions[function]
            .insts
            .iter()
            .filter(|_| !seen[function])
        {
            if let Some(id) = used_by(module, inst).find(|&id| is_wanted(id)) {
                return Some((id, inst.loc.span));
            } else if let Op::Call(callee) = inst.op {
                pending.push(callee);
            }
        }
        seen[function] = true;
    }
    None
}

/// Each root has statics of its own. That is right for an export, or for a patch function in SPIR-V, only if nothing
/// changes those that it uses. Otherwise the module keeps them from one function to the next. A resource cannot be kept,
/// and is found again by each root.
pub fn share(linker: &mut Linker, module: &mut Module, sharers: Vec<ir::FunctionId>) -> Result<()> {
    let mut is_changed = IdMap::<ir::Global, bool>::default();
    for function in linker.bodies() {
        let writes = module.functions[function]
            .insts
            .iter()
            .filter(|(_, inst)| inst.op != Op::Load);
        writes
            .flat_map(|(_, inst)| used_by(module, inst))
            .for_each(|id| is_changed[id] = true);
    }
    if find_use(module, sharers.clone(), |id| is_changed[id]).is_none() {
        return Ok(());
    }
    let can_keep = |id: ir::GlobalId| {
        !module
            .cx
            .types
            .contents(module.cx.globals[id].ty)
            .has_resources
    };
    let repeated = linker
        .initialized()
        .filter(|&(id, _)| !can_keep(id))
        .map(|(_, initializer)| initializer);
    let lost = find_use(module, sharers, |id| is_changed[id] && !can_keep(id)).or_else(|| {
        find_use(module, repeated.collect(), |id| {
            is_changed[id] && can_keep(id)
        })
    });
    if let Some((id, span)) = lost {
        let name = &module.cx.globals[id].name;
        let what = format!(
            "this use of `{name}`, a static that changes, in an export or a patch function"
        );
        return Err(Diagnostic::unsupported(span, what).into());
    }
    let is_static = |id: &ir::GlobalId| matches!(module.cx.globals[*id].kind, GlobalKind::Static);
    let kept: Vec<_> = module
        .cx
        .globals
        .ids()
        .filter(is_static)
        .filter(|&id| can_keep(id))
        .collect();
    kept.into_iter()
        .for_each(|id| module.cx.globals[id].kind = GlobalKind::Persistent);
    let ready = ir::Global {
        name: "statics.ready".into(),
        ty: Ty::BOOL,
        kind: GlobalKind::Persistent,
        span: Span::NONE,
    };
    linker.ready = Some(module.cx.globals.push(ready).into());
    Ok(())
}
