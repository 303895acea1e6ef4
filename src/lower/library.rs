//! Adds what a library has besides its shaders: the functions that it exports and imports, its ray
//! tracing subobjects, and the access qualifiers of its payloads.
//!
//! A *root* is a function that can be called from outside the module. Here it is an export.

use super::module_lowerer::ModuleLowerer;
use super::statics::StaticInitialization;
use crate::base::{Span, Symbols};
use crate::ir::{self, Args, Builder, Export, Library, Module, Op, Parameter, Prototype};
use crate::sema::entry::CheckedRoot;
use crate::sema::tree::Function;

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
    let wrapper = wrap_function(module, callee, root.name.clone(), |b| {
        statics.emit(b, &static_steps);
    });
    module.library.exports.push(Export {
        function: wrapper,
        prototype: prototype(lowerer.symbols, source, &root.name),
    });
}

/// Adds a function with the signature of `callee`, which runs what `prologue` emits and then passes
/// its arguments on to `callee`.
pub fn wrap_function(
    module: &mut Module,
    callee: ir::FunctionId,
    name: String,
    prologue: impl FnOnce(&mut Builder),
) -> ir::FunctionId {
    let wrapped = &module.functions[callee];
    let mut wrapper = ir::Function::new(name, wrapped.span, wrapped.result);
    let mut b = Builder::new(&mut module.cx, &mut wrapper);

    let mut args = Args::new();
    for &param in &wrapped.blocks[wrapped.body].params {
        args.push(b.function.add_param(b.block, wrapped.locals[param].ty));
    }
    prologue(&mut b);

    b.loc = Span::NONE.into();
    let call = b.call(Op::Call(callee), &args, wrapped.result);
    let results: Args = b.function.insts[call]
        .results
        .iter()
        .map(Into::into)
        .collect();
    b.perform(Op::Return, &results);
    module.functions.push(wrapper)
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
