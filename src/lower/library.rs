//! A library's exports, and the rest of what it tells a linker.

use super::linker::Linker;
use super::roots::Root;
use super::statics;
use crate::base::{Diagnostic, Result, Span, Symbols};
use crate::ir::{self, Args, Builder, Export, Module, Op, Parameter, Prototype};
use crate::sema::tree::{Direction, Function, Param};
use crate::types::{Ty, Types};

pub fn prototype(symbols: &Symbols, function: &Function, name: &str) -> Prototype {
    let parameter = |&Param {
                         ty,
                         direction,
                         is_const,
                         specifiers,
                         ..
                     }: &Param| Parameter {
        ty,
        direction,
        is_const,
        majorness: specifiers.majorness,
    };
    Prototype {
        name: name.into(),
        namespaces: function
            .namespaces
            .iter()
            .map(|&name| symbols[name].into())
            .collect(),
        params: function.params.iter().map(parameter).collect(),
        result: function.result,
        result_majorness: function.specifiers.majorness,
        span: function.name.span,
    }
}

/// Only numbers pass between libraries.
pub fn require_linkable(types: &Types, function: &Function) -> Result<()> {
    if let Some(param) = function.params.iter().find(|param| param.is_shared()) {
        return Err(Diagnostic::unsupported(
            param.span,
            "passing groupshared memory between libraries",
        )
        .into());
    }
    let mut passed = function
        .params
        .iter()
        .map(|param| (param.ty, param.span))
        .chain([(function.result, function.name.span)]);
    match passed.find(|&(ty, _)| types.contents(ty).has_resources || types.contents(ty).has_objects)
    {
        Some((ty, span)) => Err(Diagnostic::unsupported(
            span,
            format_args!("passing a `{}` between libraries", types.name(ty)),
        )
        .into()),
        None => Ok(()),
    }
}

pub fn export(linker: &mut Linker, module: &mut Module, root: &Root) -> Result<Export> {
    let source = &linker.program.functions[root.function];
    require_linkable(&module.cx.types, source)?;
    let (callee, result) = (
        linker.function(root.function, source.name.span),
        module.cx.types.stored(source.result),
    );
    let mut function = ir::Function::new(root.name.clone(), source.name.span, result);
    let mut b = Builder::new(&mut module.cx, &mut function);
    let param = |param: &Param| {
        let ty = b.cx.types.stored(param.ty);
        b.function.add_param(
            b.block,
            if param.direction == Direction::In {
                ty
            } else {
                ty.reference()
            },
        )
    };
    let args: Args = source.params.iter().map(param).collect();
    statics::initialize(linker, &mut b);
    b.loc = Span::NONE.into();
    let call = b.call(Op::Call(callee), &args, result);
    let results: Args = b.function.insts[call]
        .results
        .iter()
        .map(Into::into)
        .collect();
    b.perform(Op::Return, &results);
    Ok(Export {
        function: module.functions.push(function),
        prototype: prototype(linker.symbols, source, &root.name),
    })
}

/// The subobjects, and the access to payloads where the profile records that.
pub fn describe(linker: &mut Linker, module: &mut Module) -> Result<()> {
    let (program, options, library) = (linker.program, linker.options, &mut module.library);
    library.subobjects.clone_from(&program.subobjects);
    library.imports = std::mem::take(&mut linker.imports);
    if options.has_payload_qualifiers() {
        super::rules::check_payload_fields(linker, &module.cx.types)?;
        let access = |&ty: &Ty| {
            Some((
                ty,
                program.field_specifiers[module.cx.types.as_struct(ty)?]
                    .iter()
                    .map(|specifiers| specifiers.access)
                    .collect(),
            ))
        };
        library.payloads = program.payloads.iter().filter_map(access).collect();
    }
    Ok(())
}
