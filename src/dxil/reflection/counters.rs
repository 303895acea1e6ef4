//! `dx.counters`: how many instructions of each kind the code has, as `D3D12_SHADER_DESC` reports them.

use crate::dxil::llvm::types::is_float;
use crate::dxil::llvm::{AddressSpace, Binary, Cast, Kind, Module, Node, TypeKind, Value};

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
    use Binary::{And, LShr, Or, Shl, UDiv, URem, Xor};
    Some(match module[instruction].kind {
        Kind::Call(op, _) => return of_op(op as u32),
        Kind::Binary(_) | Kind::Compare(_)
            if is_float(module[module.operands(instruction)[0]].ty) =>
        {
            Counter::Floats
        }
        Kind::Binary(UDiv | URem | Shl | LShr | And | Or | Xor) | Kind::Cast(Cast::ZExt) => {
            Counter::Uints
        }
        Kind::Binary(_) | Kind::Compare(_) | Kind::Cast(Cast::Trunc | Cast::SExt) => Counter::Ints,
        Kind::Cast(cast) if cast != Cast::Bitcast => Counter::Floats,
        Kind::Atomic(_) | Kind::CompareExchange => Counter::Atomics,
        _ => return None,
    })
}

pub fn counters(module: &mut Module) -> Node {
    let (mut counts, mut arrays) = ([0u32; NAMES.len()], rustc_hash::FxHashSet::default());
    let mut add = |counter: Counter, count: u64| counts[counter as usize] += count as u32;
    for block in module.placed_blocks().map(|block| &module.blocks[block]) {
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
            if !matches!(module[instruction].kind, Kind::Load | Kind::Store) {
                continue;
            }
            let variable = module.variable(module.operands(instruction)[0]);
            let ty = module.types.pointee(module[variable].ty);
            let (bytes, accesses) = match module[variable].kind {
                _ if !matches!(module.types[ty], TypeKind::Array(..)) => continue,
                Kind::Alloca => (Counter::LocalBytes, Counter::LocalAccesses),
                _ if module.address_space(variable) == AddressSpace::GroupShared => {
                    (Counter::SharedBytes, Counter::SharedAccesses)
                }
                _ => (Counter::StaticBytes, Counter::StaticAccesses),
            };
            add(accesses, 1);
            add(
                bytes,
                if arrays.insert(variable) {
                    module.layout(ty).0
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
        .flat_map(|(name, count)| [module.text(name), module.number(count)])
        .collect();
    module.tuple(operands)
}
