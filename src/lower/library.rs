//! Adds what a library has besides its shaders: the functions that it exports and imports, its ray
//! tracing subobjects, and the access qualifiers of its payloads.
//!
//! A *root* is a function that can be called from outside the module. Here it is an export.

use super::module_lowerer::ModuleLowerer;
use super::statics::StaticInitialization;
use crate::base::{Span, Symbols};
use crate::ir::{self, Args, Builder, Export, Library, Module, Op, Parameter, Prototype};
use crate::sema::entry::CheckedRoot;
use crate::sema::tree::{Direction, Function};

/// Exports a wrapper that has the root's parameters, initializes the statics, and calls the root.
/// A call from inside the library goes to the root itself.
pub fn add_export(
    lowerer: &mut ModuleLowerer,
    module: &mut Module,
    statics: &StaticInitialization,
    root: &CheckedRoot,
) {
    let source = &lowerer.program.functions[root.function];
    let callee = lowerer.function_id(root.function);
    let static_steps = statics.steps_for(module, callee);
    let result_type = module.cx.types.stored(source.result);
    let mut wrapper = ir::Function::new(root.name.clone(), source.name.span, result_type);
    let mut b = Builder::new(&mut module.cx, &mut wrapper);

    let mut args = Args::new();
    for param in source.params {
        let mut ty = b.cx.types.stored(param.ty);
        if param.direction != Direction::In {
            ty = ty.reference();
        }
        args.push(b.function.add_param(b.block, ty));
    }
    statics.emit(&mut b, &static_steps);

    b.loc = Span::NONE.into();
    let call = b.call(Op::Call(callee), &args, result_type);
    let results: Args = b.function.insts[call]
        .results
        .iter()
        .map(Into::into)
        .collect();
    b.perform(Op::Return, &results);

    module.library.exports.push(Export {
        function: module.functions.push(wrapper),
        prototype: prototype(lowerer.symbols, source, &root.name),
    });
}

/// Fills in the subobjects, the imports, and the payloads if the profile records their qualifiers.
pub fn describe(lowerer: &ModuleLowerer, library: &mut Library) {
    let program = lowerer.program;
    library.subobjects.clone_from(&program.subobjects);

    // An import's id is its position among the checker's imports.
    for &id in &lowerer.checked.imports {
        let function = &program.functions[id];
        let name = &lowerer.symbols[function.name.name];
        library
            .imports
            .push(prototype(lowerer.symbols, function, name));
    }

    if lowerer.options.has_payload_qualifiers() {
        for &ty in &program.payloads {
            if let Some(id) = program.types.as_struct(ty) {
                let fields = program.field_specifiers[id].iter();
                library
                    .payloads
                    .push((ty, fields.map(|field| field.access).collect()));
            }
        }
    }
}

/// The declaration of `function` under the name `name`, from which a back end mangles its symbol.
pub fn prototype(symbols: &Symbols, function: &Function, name: &str) -> Prototype {
    let namespaces = function
        .namespaces
        .iter()
        .map(|&namespace| symbols[namespace].into());
    let params = function.params.iter().map(|param| Parameter {
        ty: param.ty,
        direction: param.direction,
        is_const: param.is_const,
        majorness: param.specifiers.majorness,
    });
    Prototype {
        name: name.into(),
        namespaces: namespaces.collect(),
        params: params.collect(),
        result: function.result,
        result_majorness: function.specifiers.majorness,
        span: function.name.span,
    }
}
