//! A library's exported functions. As in DXC, each parameter is a pointer and the linker's name is the source's.

use rspirv::spirv::{Capability, Decoration, LinkageType, Op, StorageClass, Word};

use super::entry::Entry;
use super::function::Emitter;
use crate::base::{Diagnostic, Result};
use crate::ir::{Function, Prototype};
use crate::spirv::interface::globals::Globals;
use crate::spirv::interface::resources::Resources;
use crate::spirv::module::writer::{Id, Literal, Operand};
use crate::spirv::types::builder::Builder;
use crate::spirv::types::place::Place;
use crate::types::Ty;

pub fn emit(
    b: &mut Builder,
    resources: &mut Resources,
    globals: &mut Globals,
    function: &Function,
    prototype: &Prototype,
) -> Result<()> {
    (b.w.span, b.stage) = (prototype.span, None);
    b.w.need(Capability::Linkage);
    let params = &function.blocks[function.body].params;
    let declared = || params.iter().map(|&param| function.locals[param].ty);
    let held: Vec<Ty> = declared().map(|ty| ty.referent().unwrap_or(ty)).collect();
    if held
        .iter()
        .chain([&function.result])
        .any(|&ty| b.cx.types.contents(ty).has_resources)
    {
        return Err(Diagnostic::unsupported(
            b.w.span,
            "exporting a function that passes a resource in SPIR-V",
        )
        .into());
    }
    let pointer = |&ty: &Ty| {
        let pointee = b.ty(ty);
        b.w.pointer(StorageClass::Function, pointee)
    };
    let pointers: Vec<Word> = held.iter().map(pointer).collect();
    let result = b.ty(function.result);
    let (id, mut args) = b.w.open_function(result, &pointers);
    b.w.name(id, &prototype.name);
    let (linkage, name) = (
        Literal(Decoration::LinkageAttributes as Word),
        prototype.name.clone(),
    );
    b.w.annotate(
        Op::Decorate,
        vec![
            Id(id),
            linkage,
            Operand::LiteralString(name),
            Literal(LinkageType::Export as Word),
        ],
    );
    for (arg, ty) in args
        .iter_mut()
        .zip(declared())
        .filter(|(_, ty)| ty.referent().is_none())
    {
        *arg = Place::new(StorageClass::Function, *arg, ty).load(b).id;
    }
    let mut entry = Entry::default();
    let mut emitter = Emitter::new(b, resources, globals, &mut entry, function);
    emitter.define(params.iter().copied(), &args);
    emitter.block(function.body)?;
    b.w.close_function();
    Ok(())
}
