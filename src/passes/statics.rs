//! Makes each static a variable of the entry point, where it can be promoted like any other.

use super::Unit;
use crate::base::{IdMap, Result};
use crate::ir::{Builder, Global, GlobalKind, Op, Value};

pub fn localize(unit: &mut Unit) -> Result<()> {
    if !unit
        .cx
        .globals
        .iter()
        .any(|(_, global)| matches!(global.kind, GlobalKind::Static))
    {
        return Ok(());
    }
    let mut b = Builder::new(unit.cx, unit.function);
    let body = std::mem::take(&mut b.function.blocks[b.block].insts);
    let mut variables = IdMap::<Global, Option<Value>>::default();
    for id in b.function.insts.ids() {
        for at in 0..b.function.insts[id].args.len() {
            let Some(global) = b.function.insts[id].args[at].as_global() else {
                continue;
            };
            let Global {
                kind: GlobalKind::Static,
                name,
                ty,
                span,
            } = &b.cx.globals[global]
            else {
                continue;
            };
            let (ty, span) = (ty.reference(), *span);
            if variables[global].is_none() {
                let name = b.cx.names.push(name.clone());
                b.loc = span.into();
                let variable = b.emit(Op::Var(name), &[], ty);
                b.show_variable(&b.cx.names[name].clone(), variable, None);
                variables[global] = Some(variable);
            }
            b.function.insts[id].args[at] = variables[global].expect("the variable was just made");
        }
    }
    b.function.blocks[b.block].insts.extend(body);
    Ok(())
}
