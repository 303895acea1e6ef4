//! The form of the bitcode. Drivers' readers have seen nothing but DXC's, so each test states what DXC's always has.

use super::{assembly, lines};
use crate::support::bitstream::Block;
use crate::support::container::Container;

const BLOCK_INFO: u64 = 0;
const ATTRIBUTES: u64 = 9;
const ATTRIBUTE_GROUPS: u64 = 10;
const CONSTANTS: u64 = 11;
const FUNCTION: u64 = 12;
const SYMBOLS: u64 = 14;
const METADATA: u64 = 15;
const ATTACHMENTS: u64 = 16;
const TYPES: u64 = 17;

const SOURCE: &str = "
    RWStructuredBuffer<float> Out;
    groupshared float tile[64];
    static const float table[3] = { 1.5, 2.5, 3.5 };
    [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
        tile[i] = Out[i] * table[i % 3];
        GroupMemoryBarrierWithGroupSync();
        [branch] if (i > 0) Out[i] = tile[5] + 0.25;
    }";

const EMPTY: &str = "[numthreads(1, 1, 1)] void main() {}";

fn module(source: &str) -> Block {
    Block::module(Container::of(source, "-T cs_6_0").part("DXIL"))
}

fn shape(block: &Block) -> Vec<(u64, u64)> {
    block
        .blocks
        .iter()
        .map(|block| (block.id, block.entry_width))
        .collect()
}

#[test]
fn the_blocks_have_llvms_order_and_widths() {
    let module = module(SOURCE);
    assert_eq!((module.id, module.entry_width), (8, 3));
    let tables = [
        (BLOCK_INFO, 2),
        (ATTRIBUTE_GROUPS, 3),
        (ATTRIBUTES, 3),
        (TYPES, 4),
        (CONSTANTS, 4),
    ];
    let rest = [(METADATA, 3), (METADATA, 3), (SYMBOLS, 4), (FUNCTION, 4)];
    assert_eq!(shape(&module), [&tables[..], &rest].concat());
    assert_eq!(
        shape(module.child(FUNCTION)),
        [(CONSTANTS, 4), (ATTACHMENTS, 3)]
    );
    let targets: Vec<u64> = module
        .child(BLOCK_INFO)
        .records
        .iter()
        .map(|record| record.fields[0])
        .collect();
    assert_eq!(targets, [SYMBOLS, CONSTANTS, FUNCTION]);
}

#[test]
fn a_block_with_nothing_in_it_is_left_out() {
    let module = module(EMPTY);
    assert_eq!(
        module.children(ATTRIBUTES).count() + module.children(ATTRIBUTE_GROUPS).count(),
        0
    );
    assert_eq!(shape(module.child(FUNCTION)), []);
}

#[test]
fn every_module_has_the_metadata_type_and_a_branch_brings_the_label_type() {
    const VOID: u64 = 2;
    const LABEL: u64 = 5;
    const INTEGER: u64 = 7;
    const POINTER: u64 = 8;
    const METADATA_TYPE: u64 = 16;
    const FUNCTION_TYPE: u64 = 21;
    // The first record is the count. The functions' types come next, and then those that metadata uses.
    let codes: Vec<u64> = module(EMPTY).child(TYPES).records[1..]
        .iter()
        .map(|record| record.code)
        .collect();
    assert_eq!(
        codes,
        [VOID, FUNCTION_TYPE, POINTER, METADATA_TYPE, INTEGER]
    );
    assert_eq!(module(SOURCE).child(TYPES).with_code(LABEL).count(), 1);
    let statistics = Block::module(Container::of(EMPTY, "-T cs_6_0").part("STAT"));
    assert_eq!(statistics.child(TYPES).with_code(METADATA_TYPE).count(), 1);
}

#[test]
fn a_constant_that_only_code_uses_belongs_to_the_function() {
    const FLOAT: u64 = 6;
    const ELEMENT_POINTER: u64 = 20;
    const DATA: u64 = 22;
    let module = module(SOURCE);
    let counts =
        |block: &Block| [FLOAT, ELEMENT_POINTER, DATA].map(|code| block.with_code(code).count());
    assert_eq!(counts(module.child(CONSTANTS)), [0, 0, 1]);
    assert_eq!(counts(module.child(FUNCTION).child(CONSTANTS)), [1, 1, 0]);
}

#[test]
fn llvms_own_kinds_of_attachment_come_before_those_that_the_code_has() {
    let module = module(SOURCE);
    let kinds = &module.children(METADATA).last().unwrap().records;
    assert!(
        kinds
            .iter()
            .zip(0..)
            .all(|(kind, number)| kind.fields[0] == number)
    );
    let names: Vec<String> = kinds.iter().map(|kind| kind.text(1)).collect();
    assert_eq!(names[0], "dbg");
    assert_eq!(
        names[13..],
        ["dereferenceable_or_null", "dx.controlflow.hints"]
    );
    assert_eq!(
        module.child(FUNCTION).child(ATTACHMENTS).records[0].fields[1],
        14
    );
}

#[test]
fn symbols_are_in_alphabetical_order() {
    let module = module(SOURCE);
    let names: Vec<String> = module
        .child(SYMBOLS)
        .records
        .iter()
        .map(|symbol| symbol.text(1))
        .collect();
    assert!(names.len() > 5 && names.is_sorted(), "{names:?}");
}

#[test]
fn the_records_that_llvm_abbreviates_are_abbreviated() {
    let module = module(SOURCE);
    let abbreviated = |block: &Block| {
        let mut codes: Vec<u64> = block
            .records
            .iter()
            .filter(|it| it.is_abbreviated)
            .map(|it| it.code)
            .collect();
        codes.sort();
        codes.dedup();
        codes
    };
    // Arithmetic, returns, loads and element pointers.
    assert_eq!(abbreviated(module.child(FUNCTION)), [2, 10, 20, 43]);
    // Changes of type, and integers.
    assert_eq!(abbreviated(module.child(CONSTANTS)), [1, 4]);
    // Strings, and the names of lists.
    assert_eq!(abbreviated(module.child(METADATA)), [1, 4]);
    // Pointers, arrays, names, named structs and functions.
    assert_eq!(abbreviated(module.child(TYPES)), [8, 11, 19, 20, 21]);
}

#[test]
fn private_memory_is_always_an_array_and_its_allocas_come_first() {
    let source = "struct Pair { uint one[1]; uint two[2]; }; static Pair kept; groupshared uint single[1], plain;
        RWBuffer<uint> Out;
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            Pair local = { Out[0], Out[1], Out[2] };
            kept.one[i] = kept.two[i] = local.two[i] = single[i] = plain = i;
            GroupMemoryBarrierWithGroupSync();
            Out[0] = kept.one[Out[3]] + local.one[i] + local.two[Out[4]] + single[i] + plain;
        }";
    let text = assembly(source, "-T cs_6_0");
    let private = text
        .lines()
        .filter(|line| line.contains("= internal") || line.contains("= alloca"));
    assert!(
        private.clone().count() > 0 && private.clone().all(|line| line.contains(" x i32]")),
        "{text}"
    );
    assert!(
        text.contains("addrspace(3) global [1 x i32]") && text.contains("addrspace(3) global i32"),
        "{text}"
    );
    assert!(
        lines(&text, "").is_sorted_by_key(|line| !line.contains("= alloca")),
        "{text}"
    );
}

#[test]
fn a_run_time_index_is_in_bounds_except_in_groupshared_memory() {
    const ELEMENT_POINTER: u64 = 43;
    let module = module(SOURCE);
    let promises: Vec<u64> = module
        .child(FUNCTION)
        .with_code(ELEMENT_POINTER)
        .map(|it| it.fields[0])
        .collect();
    // `table[i % 3]`, then `tile[i]`.
    assert_eq!(promises, [1, 0]);
}
