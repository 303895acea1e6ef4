//! Writes a function that a library exports.
//!
//! As in DXC, every parameter is a pointer, even an `in` one, and the linker knows the function by
//! its name in the source.

use rspirv::spirv::{Capability, Decoration, LinkageType, Op, StorageClass, Word};

use super::emitter::{Emitter, EntryState};
use super::subroutines::write_called_subroutines;
use crate::base::{Arena, Result};
use crate::ir::{Export, Function};
use crate::spirv::interface::SharedVariables;
use crate::spirv::module::{Id, IdList, Literal, Operand};
use crate::spirv::types::{AccessChain, Builder};
use crate::types::Ty;

/// Adds one export to the module. `functions` are all the functions of the IR's module.
pub fn write_export(
    b: &mut Builder,
    shared: &mut SharedVariables,
    functions: &Arena<Function>,
    export: &Export,
) -> Result<()> {
    let function = &functions[export.function];
    b.writer.span = export.prototype.span;
    b.stage = None;
    b.writer.need_capability(Capability::Linkage);

    let has_resources = |ty: Ty| b.cx.types.contents(ty).has_resources;
    if parameter_types(function).any(has_resources) || has_resources(function.result) {
        return Err(b.unsupported("exporting a function that passes a resource in SPIR-V"));
    }

    let pointer_types = parameter_pointer_types(b, function);
    let result_type = b.type_id(function.result);
    let (id, pointers) = b.writer.open_function(result_type, &pointer_types);
    name_for_linker(b, id, &export.prototype.name);

    let mut no_entry = EntryState::default();
    write_function_body(Emitter::new(b, shared, &mut no_entry, function), pointers)?;
    b.writer.close_function();
    write_called_subroutines(b, shared, &mut no_entry, functions)?;
    Ok(())
}

/// The type of the value that each parameter is, or that it refers to.
fn parameter_types(function: &Function) -> impl Iterator<Item = Ty> {
    function.blocks[function.body].params.iter().map(|&param| {
        let ty = function.locals[param].ty;
        ty.referent().unwrap_or(ty)
    })
}

/// The SPIR-V type of each of a function's parameters.
pub fn parameter_pointer_types(b: &mut Builder, function: &Function) -> IdList {
    let mut pointer_types = IdList::new();
    for ty in parameter_types(function) {
        let pointee = b.type_id(ty);
        pointer_types.push(b.writer.pointer_type(StorageClass::Function, pointee));
    }
    pointer_types
}

/// Writes the body of the open function, whose parameters are `pointers`.
pub fn write_function_body(mut emitter: Emitter, pointers: IdList) -> Result<()> {
    let function = emitter.function;
    for (&param, mut id) in function.blocks[function.body].params.iter().zip(pointers) {
        // In the IR an `in` parameter is a value, and any other is a reference.
        let ty = function.locals[param].ty;
        if ty.referent().is_none() {
            let argument = AccessChain::new(StorageClass::Function, id, ty);
            id = argument.load(emitter.b).id;
        }
        emitter.define(param, id);
    }
    emitter.write_block(function.body)
}

fn name_for_linker(b: &mut Builder, function: Word, name: &str) {
    b.writer.name(function, name);
    let operands = vec![
        Id(function),
        Literal(Decoration::LinkageAttributes as Word),
        Operand::LiteralString(name.into()),
        Literal(LinkageType::Export as Word),
    ];
    b.writer.annotate(Op::Decorate, operands);
}
