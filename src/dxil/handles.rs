//! The ops that make handles to resources, which depend on the shader model and on whether this is a library.

use super::builder::Builder;
use super::llvm::types::{I8, I32, VOID};
use super::llvm::{Binary, Kind, Value};
use super::ops::Op;
use super::resources::{Record, Resources};

/// Replaces each [`Kind::Handle`].
pub fn make(b: &mut Builder, resources: &Resources) {
    b.precise = false;
    for block in b.module.placed_blocks().collect::<Vec<_>>() {
        b.block = block;
        for instruction in std::mem::take(&mut b.module.blocks[block].body) {
            if let Some(record) = resources.behind(&b.module, instruction) {
                let mark = b.mark();
                b.loc = b.module[instruction].loc;
                let made = make_one(b, record, instruction);
                b.forget_since(mark);
                let (kind, operands) = (b.module[made].kind, b.module.operands(made).to_vec());
                b.module.redefine(instruction, kind, &operands);
                b.module.blocks[block].body.pop();
            }
            b.module.blocks[block].body.push(instruction);
        }
    }
}

/// The last instruction that this appends is the handle.
fn make_one(b: &mut Builder, record: &Record, placeholder: Value) -> Value {
    let (ty, [index, non_uniform]) = (
        b.ty(placeholder),
        [0, 1].map(|at| b.module.operands(placeholder)[at]),
    );
    let class = b.module.byte(record.class() as u8);
    let register = |b: &mut Builder| b.binary_with(Binary::Add, index, record.register.into());
    let plain = if record.global.is_none() {
        let is_sampler = b.module.bool(record.resource.is_sampler());
        b.call(
            Op::CreateHandleFromHeap,
            VOID,
            ty,
            &[index, is_sampler, non_uniform],
        )
    } else if let Some(symbol) = record.symbol {
        let resource = load(b, record, symbol, index, non_uniform);
        b.call(Op::CreateHandleForLib, b.ty(resource), ty, &[resource])
    } else if b.model.0 < 6 {
        let arguments = [class, b.module.int(record.id), register(b), non_uniform];
        b.call(Op::CreateHandle, VOID, ty, &arguments)
    } else {
        let [first, last, space] =
            [record.register, record.last_register(), record.space].map(|word| b.module.int(word));
        let binding = b.result_struct("ResBind", &[I32, I32, I32, I8]);
        let arguments = [
            b.module
                .constant(Kind::Aggregate, binding, &[first, last, space, class]),
            register(b),
            non_uniform,
        ];
        b.call(Op::CreateHandleFromBinding, VOID, ty, &arguments)
    };
    if b.model.0 < 6 {
        return plain;
    }
    let (words, properties) = (
        record.properties().map(|word| b.module.int(word)),
        b.result_struct("ResourceProperties", &[I32; 2]),
    );
    let properties = b.module.constant(Kind::Aggregate, properties, &words);
    b.call(Op::AnnotateHandle, VOID, ty, &[plain, properties])
}

/// In a library a resource is a variable, so that a linker can still give it a register.
fn load(
    b: &mut Builder,
    record: &Record,
    symbol: Value,
    index: Value,
    non_uniform: Value,
) -> Value {
    let (mut pointer, mut ty) = (symbol, b.module.types.pointee(b.ty(symbol)));
    if record.is_array {
        let operands = [symbol, b.module.int(0), index];
        ty = b.module.types[ty].parts()[0];
        pointer = b.element(ty, &operands);
        if b.module.bits(non_uniform) == Some(1) && b.module[pointer].kind == Kind::Element {
            b.module[pointer].non_uniform = true;
        }
    }
    b.append(Kind::Load, ty, &[pointer])
}
