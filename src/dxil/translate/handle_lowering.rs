//! The ops that make handles to resources, which depend on the shader model and on whether this is a library.

use crate::dxil::abi::{TypeConverter, UniqueNames, mangling};
use crate::dxil::builder::Builder;
use crate::dxil::interface::resources::{ResourceRecord, ResourceTable};
use crate::dxil::llvm::types::{AddressSpace, I8, I32, VOID};
use crate::dxil::llvm::{BinaryOp, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::Context;

/// Gives each resource of a library its global variable. From shader model 6.6 that variable holds
/// a handle.
pub fn declare_resource_globals(
    b: &mut Builder,
    cx: &Context,
    resources: &mut ResourceTable,
    converter: &mut TypeConverter,
    symbols: &mut UniqueNames,
) {
    resources.update_bound(|record| {
        let handle = b.handle_type();
        let ty = match b.model.0 {
            ..6 => record.declared_type(cx, &mut b.module, converter),
            _ => record.wrap_in_array(&mut b.module, handle),
        };
        let name = match record.global {
            Some(id) if !record.resource.holds_constants() => {
                mangling::variable_name(&cx.types, &cx.globals[id])
            }
            _ => record.name.clone(),
        };
        let name = symbols.claim(name);
        record.symbol = Some(
            b.module
                .add_global(name, ty, AddressSpace::Private, None, true),
        );
    });
}

/// Replaces each [`ValueKind::HandlePlaceholder`] by the ops that create the handle. Registers must
/// have been allocated.
pub fn lower_handles(b: &mut Builder, resources: &ResourceTable) {
    b.precise = false;
    for block in b.module.blocks_in_order().collect::<Vec<_>>() {
        b.block = block;
        for instruction in std::mem::take(&mut b.module.blocks[block].body) {
            if let Some(record) = resources.of_handle(&b.module, instruction) {
                let mark = b.cse_checkpoint();
                b.loc = b.module[instruction].loc.into();
                let made = make_one(b, record, instruction);
                b.cse_rollback(mark);
                let (kind, operands) = (b.module[made].kind, b.module.operands(made).to_vec());
                b.module.redefine(instruction, kind, &operands);
                b.module.blocks[block].body.pop();
            }
            b.module.blocks[block].body.push(instruction);
        }
    }
}

/// The last instruction that this appends is the handle.
fn make_one(b: &mut Builder, record: &ResourceRecord, placeholder: Value) -> Value {
    let (ty, [index, non_uniform]) = (
        b.ty(placeholder),
        [0, 1].map(|at| b.module.operands(placeholder)[at]),
    );
    let class = b.module.const_i8(record.class() as u8);
    let register = |b: &mut Builder| b.binary_imm(BinaryOp::Add, index, record.register.into());
    let plain = if record.global.is_none() {
        let is_sampler = b.module.const_i1(record.resource.is_sampler());
        b.call_op(
            Op::CreateHandleFromHeap,
            VOID,
            ty,
            &[index, is_sampler, non_uniform],
        )
    } else if let Some(symbol) = record.symbol {
        let resource = load(b, record, symbol, index, non_uniform);
        b.call_op(Op::CreateHandleForLib, b.ty(resource), ty, &[resource])
    } else if b.model.0 < 6 {
        let arguments = [
            class,
            b.module.const_i32(record.id),
            register(b),
            non_uniform,
        ];
        b.call_op(Op::CreateHandle, VOID, ty, &arguments)
    } else {
        let [first, last, space] = [record.register, record.last_register(), record.space]
            .map(|word| b.module.const_i32(word));
        let binding = b.dx_struct_type("ResBind", &[I32, I32, I32, I8]);
        let arguments = [
            b.module
                .intern_constant(ValueKind::Aggregate, binding, &[first, last, space, class]),
            register(b),
            non_uniform,
        ];
        b.call_op(Op::CreateHandleFromBinding, VOID, ty, &arguments)
    };
    if b.model.0 < 6 {
        return plain;
    }
    let (words, properties) = (
        record
            .resource_properties()
            .map(|word| b.module.const_i32(word)),
        b.dx_struct_type("ResourceProperties", &[I32; 2]),
    );
    let properties = b
        .module
        .intern_constant(ValueKind::Aggregate, properties, &words);
    b.call_op(Op::AnnotateHandle, VOID, ty, &[plain, properties])
}

/// In a library a resource is a variable, so that a linker can still give it a register.
fn load(
    b: &mut Builder,
    record: &ResourceRecord,
    symbol: Value,
    index: Value,
    non_uniform: Value,
) -> Value {
    let (mut pointer, mut ty) = (symbol, b.module.types.pointee(b.ty(symbol)));
    if record.is_array {
        let operands = [symbol, b.module.const_i32(0), index];
        ty = b.module.types[ty].contained_types()[0];
        pointer = b.gep(ty, &operands);
        if b.module.as_const_bits(non_uniform) == Some(1)
            && b.module[pointer].kind == ValueKind::GetElementPtr
        {
            b.module[pointer].non_uniform = true;
        }
    }
    b.append(ValueKind::Load, ty, &[pointer])
}
