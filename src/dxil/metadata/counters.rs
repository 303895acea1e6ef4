//! `dx.counters`: how many instructions of each kind the code has, as `D3D12_SHADER_DESC` reports them.

use crate::dxil::llvm::types::{AddressSpace, TypeKind, is_float};
use crate::dxil::llvm::{BinaryOp, CastOp, MdNode, Module, Value, ValueKind};

#[derive(Clone, Copy)]
enum Counter {
    LocalBytes,
    LocalAccesses,
    StaticBytes,
    StaticAccesses,
    SharedBytes,
    SharedAccesses,
    Atomics,
    Barriers,
    Branches,
    Floats,
    Cuts,
    Emits,
    Instructions,
    Ints,
    Biased,
    Compared,
    Gradients,
    Loads,
    Samples,
    Stores,
    Uints,
}

const NAMES: [&str; Counter::Uints as usize + 1] = [
    "array_local_bytes",
    "array_local_ldst",
    "array_static_bytes",
    "array_static_ldst",
    "array_tgsm_bytes",
    "array_tgsm_ldst",
    "atomic",
    "barrier",
    "branches",
    "floats",
    "gs_cut",
    "gs_emit",
    "insts",
    "ints",
    "tex_bias",
    "tex_cmp",
    "tex_grad",
    "tex_load",
    "tex_norm",
    "tex_store",
    "uints",
];

/// By the op's number.
fn of_op(op: u32) -> Option<Counter> {
    Some(match op {
        6..=29 | 35 | 36 | 47 | 54..=56 | 162 => Counter::Floats,
        37 | 38 | 41 | 48 | 51 | 163 => Counter::Ints,
        30..=34 | 39 | 40 | 42..=45 | 49 | 50 | 52 | 53 | 164 => Counter::Uints,
        60 | 62 | 73 | 223 => Counter::Samples,
        61 => Counter::Biased,
        63 => Counter::Gradients,
        64 | 65 | 74 | 224 | 254 | 255 => Counter::Compared,
        66 | 68 | 139 => Counter::Loads,
        67 | 69 | 140 | 174..=177 | 225 => Counter::Stores,
        70 | 78 | 79 => Counter::Atomics,
        80 | 244..=246 => Counter::Barriers,
        97 => Counter::Emits,
        98 => Counter::Cuts,
        _ => return None,
    })
}

fn of_instruction(module: &Module, instruction: Value) -> Option<Counter> {
    use BinaryOp::{And, LShr, Or, Shl, UDiv, URem, Xor};
    Some(match module[instruction].kind {
        ValueKind::CallOp(op, _) => return of_op(op as u32),
        ValueKind::Binary(_) | ValueKind::Compare(_)
            if is_float(module[module.operands(instruction)[0]].ty) =>
        {
            Counter::Floats
        }
        ValueKind::Binary(UDiv | URem | Shl | LShr | And | Or | Xor)
        | ValueKind::Cast(CastOp::ZExt) => Counter::Uints,
        ValueKind::Binary(_)
        | ValueKind::Compare(_)
        | ValueKind::Cast(CastOp::Trunc | CastOp::SExt) => Counter::Ints,
        ValueKind::Cast(cast) if cast != CastOp::Bitcast => Counter::Floats,
        ValueKind::AtomicRmw(_) | ValueKind::CmpXchg => Counter::Atomics,
        _ => return None,
    })
}

/// Counts the module's instructions, and returns the operand of `dx.counters`.
pub fn count_instructions(module: &mut Module) -> MdNode {
    let (mut counts, mut arrays) = ([0u32; NAMES.len()], rustc_hash::FxHashSet::default());
    let mut add = |counter: Counter, count: u64| counts[counter as usize] += count as u32;
    for block in module.blocks_in_order().map(|block| &module.blocks[block]) {
        add(
            Counter::Instructions,
            (block.phis.len() + block.body.len() + 1) as u64,
        );
        add(
            Counter::Branches,
            (block.terminator.edges.len() > 1 && block.terminator.cases.is_empty()).into(),
        );
        for &instruction in &block.body {
            of_instruction(module, instruction)
                .into_iter()
                .for_each(|counter| add(counter, 1));
            if !matches!(module[instruction].kind, ValueKind::Load | ValueKind::Store) {
                continue;
            }
            let variable = module.underlying_object(module.operands(instruction)[0]);
            let ty = module.types.pointee(module[variable].ty);
            let (bytes, accesses) = match module[variable].kind {
                _ if !matches!(module.types[ty], TypeKind::Array(..)) => continue,
                ValueKind::Alloca => (Counter::LocalBytes, Counter::LocalAccesses),
                _ if module.address_space(variable) == AddressSpace::GroupShared => {
                    (Counter::SharedBytes, Counter::SharedAccesses)
                }
                _ => (Counter::StaticBytes, Counter::StaticAccesses),
            };
            add(accesses, 1);
            add(
                bytes,
                if arrays.insert(variable) {
                    module.size_and_align(ty).0
                } else {
                    0
                },
            );
        }
    }
    let present = NAMES
        .into_iter()
        .zip(counts)
        .filter(|&(_, count)| count > 0);
    let operands: Vec<_> = present
        .flat_map(|(name, count)| [module.md_string(name), module.md_i32(count)])
        .collect();
    module.md_tuple(operands)
}
