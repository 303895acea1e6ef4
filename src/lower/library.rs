//! A library's exports, and the rest of what it tells a linker.

use super::linker::Linker;
use super::roots::Root;
use crate::base::{Diagnostic, IdMap, Result, Span, Symbols};
use crate::ir::{self, Args, Builder, Export, GlobalKind, Module, Op, Parameter, Prototype};
use crate::sema::tree::{Direction, Function, Param};
use crate::target::{ShaderModel, Target};
use crate::types::{Ty, Types};

pub fn prototype(symbols: &Symbols, function: &Function, name: &str) -> Prototype {
    let parameter = |&Param { ty, direction, is_const, port, .. }: &Param| Parameter {
        ty,
        direction,
        is_const,
        majorness: port.majorness,
    };
    Prototype {
        name: name.into(),
        namespaces: function.namespaces.iter().map(|&name| symbols[name].into()).collect(),
        params: function.params.iter().map(parameter).collect(),
        result: function.result,
        result_majorness: function.port.majorness,
        span: function.name.span,
    }
}

/// Only numbers pass between libraries.
pub fn require_linkable(types: &Types, function: &Function) -> Result<()> {
    if let Some(param) = function.params.iter().find(|param| param.is_shared()) {
        return Err(Diagnostic::unsupported(param.span, "passing groupshared memory between libraries").into());
    }
    let mut passed =
        function.params.iter().map(|param| (param.ty, param.span)).chain([(function.result, function.name.span)]);
    match passed.find(|&(ty, _)| types.contents(ty).has_resources || types.contents(ty).has_objects) {
        Some((ty, span)) => {
            Err(Diagnostic::unsupported(span, format_args!("passing a `{}` between libraries", types.name(ty))).into())
        }
        None => Ok(()),
    }
}

#[inline(never)]
pub fn export(linker: &mut Linker, module: &mut Module, root: &Root) -> Result<Export> {
    let source = &linker.program.functions[root.function];
    require_linkable(&module.cx.types, source)?;
    let (callee, result) = (linker.function(root.function, source.name.span), module.cx.types.stored(source.result));
    let mut function = ir::Function::new(root.name.clone(), source.name.span, result);
    let mut b = Builder::new(&mut module.cx, &mut function);
    let param = |param: &Param| {
        let ty = b.cx.types.stored(param.ty);
        b.function.add_param(b.block, if param.direction == Direction::In { ty } else { ty.reference() })
    };
    let args: Args = source.params.iter().map(param).collect();
    linker.initialize_statics(&mut b);
    b.loc = Span::NONE.into();
    let call = b.append(Op::Call(callee), &args, &[result][..usize::from(result != Ty::VOID)]);
    let results: Args = b.function.insts[call].results.iter().map(Into::into).collect();
    b.perform(Op::Return, &results);
    Ok(Export { function: module.functions.push(function), prototype: prototype(linker.symbols, source, &root.name) })
}

fn statics<'m>(module: &'m Module, inst: &'m ir::Inst) -> impl Iterator<Item = ir::GlobalId> {
    let globals = inst.args.iter().filter_map(|arg| arg.as_global());
    globals.filter(|&id| matches!(module.cx.globals[id].kind, GlobalKind::Static))
}

/// A use of a static that `is_wanted`, in these functions or in what they call.
fn find_static(
    module: &Module,
    mut pending: Vec<ir::FunctionId>,
    is_wanted: impl Fn(ir::GlobalId) -> bool,
) -> Option<(ir::GlobalId, Span)> {
    let mut seen = IdMap::<ir::Function, bool>::default();
    while let Some(function) = pending.pop() {
        for (_, inst) in module.functions[function].insts.iter().filter(|_| !seen[function]) {
            if let Some(id) = statics(module, inst).find(|&id| is_wanted(id)) {
                return Some((id, inst.loc.span));
            } else if let Op::Call(callee) = inst.op {
                pending.push(callee);
            }
        }
        seen[function] = true;
    }
    None
}

/// Each root has statics of its own. That is right for an export only if nothing changes those that it uses, so otherwise
/// the library keeps them from call to call. A resource cannot be kept, and is found again by each root.
#[inline(never)]
pub fn share_statics(linker: &mut Linker, module: &mut Module, exported: Vec<ir::FunctionId>) -> Result<()> {
    let mut is_changed = IdMap::<ir::Global, bool>::default();
    for function in linker.bodies() {
        let writes = module.functions[function].insts.iter().filter(|(_, inst)| inst.op != Op::Load);
        writes.flat_map(|(_, inst)| statics(module, inst)).for_each(|id| is_changed[id] = true);
    }
    if find_static(module, exported.clone(), |id| is_changed[id]).is_none() {
        return Ok(());
    }
    let is_dxil = linker.options.target == Target::Dxil;
    let can_keep = |id: ir::GlobalId| is_dxil && !module.cx.types.contents(module.cx.globals[id].ty).has_resources;
    let repeated = linker.initialized().filter(|&(id, _)| !can_keep(id)).map(|(_, initializer)| initializer);
    let lost = find_static(module, exported, |id| is_changed[id] && !can_keep(id))
        .or_else(|| find_static(module, repeated.collect(), |id| is_changed[id] && can_keep(id)));
    if let Some((id, span)) = lost {
        let what =
            format!("this use of `{}`, a static that changes, in a library with exports", module.cx.globals[id].name);
        return Err(Diagnostic::unsupported(span, what).into());
    }
    let is_static = |id: &ir::GlobalId| matches!(module.cx.globals[*id].kind, GlobalKind::Static);
    let kept: Vec<_> = module.cx.globals.ids().filter(is_static).filter(|&id| can_keep(id)).collect();
    kept.into_iter().for_each(|id| module.cx.globals[id].kind = GlobalKind::Kept);
    let ready = ir::Global { name: "statics.ready".into(), ty: Ty::BOOL, kind: GlobalKind::Kept, span: Span::NONE };
    linker.ready = Some(module.cx.globals.push(ready).into());
    Ok(())
}

/// The subobjects, and the access to payloads where the profile records that.
#[inline(never)]
pub fn describe(linker: &mut Linker, module: &mut Module) {
    let (program, options, library) = (linker.program, linker.options, &mut module.library);
    library.subobjects.clone_from(&program.subobjects);
    library.imports = std::mem::take(&mut linker.imports);
    if options.payload_qualifiers.unwrap_or(options.profile.model >= ShaderModel(7)) {
        let access = |&ty: &Ty| {
            Some((ty, program.field_ports[module.cx.types.as_struct(ty)?].iter().map(|port| port.access).collect()))
        };
        library.payloads = program.payloads.iter().filter_map(access).collect();
    }
}
