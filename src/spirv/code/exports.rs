//! Writes a function that a library exports.
//!
//! As in DXC, every parameter is a pointer, even an `in` one, and the linker knows the function by
//! its name in the source.

use rspirv::spirv::{Capability, Decoration, LinkageType, Op, StorageClass, Word};

use super::emitter::{Emitter, EntryState};
use crate::base::Result;
use crate::ir::{Function, Prototype};
use crate::spirv::interface::SharedVariables;
use crate::spirv::module::{Id, Literal, Operand};
use crate::spirv::types::{AccessChain, Builder};
use crate::types::Ty;

pub fn write_export(
    b: &mut Builder,
    shared: &mut SharedVariables,
    function: &Function,
    prototype: &Prototype,
) -> Result<()> {
    b.writer.span = prototype.span;
    b.stage = None;
    b.writer.need_capability(Capability::Linkage);

    // In the IR an `in` parameter is a value, and any other is a reference.
    let params = &function.blocks[function.body].params;
    let param_types: Vec<Ty> = params
        .iter()
        .map(|&param| function.locals[param].ty)
        .collect();
    let pointees: Vec<Ty> = param_types
        .iter()
        .map(|&ty| ty.referent().unwrap_or(ty))
        .collect();
    let has_resources = |&ty: &Ty| b.cx.types.contents(ty).has_resources;
    if pointees.iter().any(has_resources) || has_resources(&function.result) {
        return Err(b.unsupported("exporting a function that passes a resource in SPIR-V"));
    }

    let mut pointer_types = Vec::new();
    for ty in pointees {
        let pointee = b.type_id(ty);
        pointer_types.push(b.writer.pointer_type(StorageClass::Function, pointee));
    }
    let result_type = b.type_id(function.result);
    let (id, mut args) = b.writer.open_function(result_type, &pointer_types);
    name_for_linker(b, id, &prototype.name);

    for (arg, ty) in args.iter_mut().zip(param_types) {
        if ty.referent().is_none() {
            *arg = AccessChain::new(StorageClass::Function, *arg, ty)
                .load(b)
                .id;
        }
    }

    let mut no_entry = EntryState::default();
    let mut emitter = Emitter::new(b, shared, &mut no_entry, function);
    emitter.define_all(params.iter().copied(), &args);
    emitter.write_block(function.body)?;
    b.writer.close_function();
    Ok(())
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
