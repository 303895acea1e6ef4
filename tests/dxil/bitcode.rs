//! The form of the LLVM bitcode. Drivers have only ever read bitcode that DXC wrote, so each test
//! states something that always holds for DXC's.

use super::readers::Assembly;
use crate::support::bitstream::Block;
use crate::support::container::Container;

// The ids of blocks.
const BLOCKINFO: u64 = 0;
const MODULE: u64 = 8;
const ATTRIBUTES: u64 = 9;
const ATTRIBUTE_GROUPS: u64 = 10;
const CONSTANTS: u64 = 11;
const FUNCTION: u64 = 12;
const SYMBOLS: u64 = 14;
const METADATA: u64 = 15;
const ATTACHMENTS: u64 = 16;
const TYPES: u64 = 17;

// The codes of records in the block of types.
const TYPE_VOID: u64 = 2;
const TYPE_LABEL: u64 = 5;
const TYPE_INTEGER: u64 = 7;
const TYPE_POINTER: u64 = 8;
const TYPE_ARRAY: u64 = 11;
const TYPE_METADATA: u64 = 16;
const TYPE_STRUCT_NAME: u64 = 19;
const TYPE_STRUCT_NAMED: u64 = 20;
const TYPE_FUNCTION: u64 = 21;

// The codes of records in a block of constants. GEP stands for `getelementptr`.
const CST_SETTYPE: u64 = 1;
const CST_INTEGER: u64 = 4;
const CST_FLOAT: u64 = 6;
const CST_GEP: u64 = 20;
const CST_DATA: u64 = 22;

// The codes of records in a block of metadata.
const METADATA_STRING: u64 = 1;
const METADATA_NAME: u64 = 4;

// The codes of records in a function's block.
const INST_BINOP: u64 = 2;
const INST_RET: u64 = 10;
const INST_LOAD: u64 = 20;
const INST_GEP: u64 = 43;

/// A shader that needs every kind of block.
const SOURCE: &str = "
    RWStructuredBuffer<float> Out;
    groupshared float tile[64];
    static const float table[3] = { 1.5, 2.5, 3.5 };

    [numthreads(64, 1, 1)]
    void main(uint i : SV_GroupIndex) {
        tile[i] = Out[i] * table[i % 3];
        GroupMemoryBarrierWithGroupSync();
        [branch] if (i > 0) Out[i] = tile[5] + 0.25;
    }";

const EMPTY: &str = "[numthreads(1, 1, 1)] void main() {}";

/// Compiles a compute shader and reads the bitcode of its `DXIL` part.
#[track_caller]
fn module_of(source: &str) -> Block {
    Block::module(Container::of(source, "-T cs_6_0").part("DXIL"))
}

/// Returns the id and the entry width of each block that lies directly in `parent`.
fn ids_and_widths(parent: &Block) -> Vec<(u64, u64)> {
    let blocks = parent.blocks.iter();
    blocks.map(|block| (block.id, block.entry_width)).collect()
}

/// Returns the distinct codes of a block's abbreviated records, in ascending order.
fn abbreviated_codes(block: &Block) -> Vec<u64> {
    let mut codes = Vec::new();
    for record in &block.records {
        if record.is_abbreviated {
            codes.push(record.code);
        }
    }
    codes.sort();
    codes.dedup();
    codes
}

#[test]
fn the_blocks_have_llvms_order_and_widths() {
    let module = module_of(SOURCE);
    assert_eq!(module.id, MODULE);
    assert_eq!(module.entry_width, 3);
    assert_eq!(
        ids_and_widths(&module),
        [
            (BLOCKINFO, 2),
            (ATTRIBUTE_GROUPS, 3),
            (ATTRIBUTES, 3),
            (TYPES, 4),
            (CONSTANTS, 4),
            (METADATA, 3),
            (METADATA, 3),
            (SYMBOLS, 4),
            (FUNCTION, 4),
        ]
    );
    assert_eq!(
        ids_and_widths(module.child(FUNCTION)),
        [(CONSTANTS, 4), (ATTACHMENTS, 3)]
    );
}

#[test]
fn the_blockinfo_block_gives_abbreviations_to_symbols_constants_and_functions() {
    let module = module_of(SOURCE);
    let records = &module.child(BLOCKINFO).records;
    let block_ids: Vec<u64> = records.iter().map(|record| record.fields[0]).collect();
    assert_eq!(block_ids, [SYMBOLS, CONSTANTS, FUNCTION]);
}

#[test]
fn an_empty_block_is_left_out() {
    let module = module_of(EMPTY);
    assert_eq!(module.children(ATTRIBUTES).count(), 0);
    assert_eq!(module.children(ATTRIBUTE_GROUPS).count(), 0);
    assert_eq!(ids_and_widths(module.child(FUNCTION)), []);
}

#[test]
fn every_module_has_the_metadata_type() {
    let container = Container::of(EMPTY, "-T cs_6_0");

    // The first record is the number of types. The functions' types come next, and then the types
    // that metadata uses.
    let module = Block::module(container.part("DXIL"));
    let types = &module.child(TYPES).records[1..];
    let codes: Vec<u64> = types.iter().map(|record| record.code).collect();
    assert_eq!(
        codes,
        [
            TYPE_VOID,
            TYPE_FUNCTION,
            TYPE_POINTER,
            TYPE_METADATA,
            TYPE_INTEGER
        ]
    );

    let reflection = Block::module(container.part("STAT"));
    assert_eq!(reflection.child(TYPES).with_code(TYPE_METADATA).count(), 1);
}

#[test]
fn a_module_with_a_branch_has_the_label_type() {
    let module = module_of(SOURCE);
    assert_eq!(module.child(TYPES).with_code(TYPE_LABEL).count(), 1);
}

#[test]
fn a_constant_that_only_code_uses_belongs_to_the_function() {
    let module = module_of(SOURCE);
    let global = module.child(CONSTANTS);
    let local = module.child(FUNCTION).child(CONSTANTS);

    // The constant, its code, and how many the module and the function have.
    let cases = [
        ("0.25", CST_FLOAT, 0, 1),
        ("the address of tile[5]", CST_GEP, 0, 1),
        ("the initializer of table", CST_DATA, 1, 0),
    ];
    for (constant, code, in_module, in_function) in cases {
        assert_eq!(global.with_code(code).count(), in_module, "{constant}");
        assert_eq!(local.with_code(code).count(), in_function, "{constant}");
    }
}

#[test]
fn llvms_own_metadata_kinds_come_before_those_that_the_code_uses() {
    const LLVM_KIND_COUNT: usize = 14;
    let module = module_of(SOURCE);

    // Each record of the last block of metadata holds a kind's number and then its name.
    let kinds = &module.children(METADATA).last().unwrap().records;
    for (index, kind) in kinds.iter().enumerate() {
        assert_eq!(kind.fields[0], index as u64);
    }
    let names: Vec<String> = kinds.iter().map(|kind| kind.text(1)).collect();
    assert_eq!(names[0], "dbg");
    assert_eq!(names[LLVM_KIND_COUNT - 1], "dereferenceable_or_null");
    assert_eq!(names[LLVM_KIND_COUNT..], ["dx.controlflow.hints"]);

    // An attachment holds an instruction and then the number of a kind.
    let branch_hint = &module.child(FUNCTION).child(ATTACHMENTS).records[0];
    assert_eq!(branch_hint.fields[1], LLVM_KIND_COUNT as u64);
}

#[test]
fn symbols_are_in_alphabetical_order() {
    let module = module_of(SOURCE);
    let symbols = &module.child(SYMBOLS).records;
    let names: Vec<String> = symbols.iter().map(|symbol| symbol.text(1)).collect();
    assert!(names.len() > 5, "{names:?}");
    assert!(names.is_sorted(), "{names:?}");
}

#[test]
fn the_records_that_llvm_abbreviates_are_abbreviated() {
    let module = module_of(SOURCE);
    assert_eq!(
        abbreviated_codes(module.child(FUNCTION)),
        [INST_BINOP, INST_RET, INST_LOAD, INST_GEP]
    );
    assert_eq!(
        abbreviated_codes(module.child(CONSTANTS)),
        [CST_SETTYPE, CST_INTEGER]
    );
    assert_eq!(
        abbreviated_codes(module.child(METADATA)),
        [METADATA_STRING, METADATA_NAME]
    );
    assert_eq!(
        abbreviated_codes(module.child(TYPES)),
        [
            TYPE_POINTER,
            TYPE_ARRAY,
            TYPE_STRUCT_NAME,
            TYPE_STRUCT_NAMED,
            TYPE_FUNCTION
        ]
    );
}

#[test]
fn private_memory_is_always_an_array_and_its_allocas_come_first() {
    let source = "
        struct Pair { uint one[1]; uint two[2]; };
        static Pair kept;
        groupshared uint single[1], plain;
        RWBuffer<uint> Out;

        [numthreads(1, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            Pair local = { Out[0], Out[1], Out[2] };
            kept.one[i] = kept.two[i] = local.two[i] = single[i] = plain = i;
            GroupMemoryBarrierWithGroupSync();
            Out[0] = kept.one[Out[3]] + local.one[i] + local.two[Out[4]] + single[i] + plain;
        }";
    let assembly = Assembly::of(source, "-T cs_6_0");
    let text = &assembly.text;

    let private_variables: Vec<&str> = text
        .lines()
        .filter(|line| line.contains("= internal") || line.contains("= alloca"))
        .collect();
    assert!(!private_variables.is_empty(), "{text}");
    for variable in private_variables {
        assert!(variable.contains(" x i32]"), "{variable}");
    }

    // Groupshared memory, which is address space 3, keeps the shape that it was declared with.
    assembly.assert_has("addrspace(3) global [1 x i32]");
    assembly.assert_has("addrspace(3) global i32");

    let allocas = assembly.instructions("= alloca");
    assert!(assembly.instructions("").starts_with(&allocas), "{text}");
}

#[test]
fn a_run_time_index_is_marked_inbounds_except_in_groupshared_memory() {
    let module = module_of(SOURCE);
    let is_inbounds: Vec<u64> = module
        .child(FUNCTION)
        .with_code(INST_GEP)
        .map(|record| record.fields[0])
        .collect();
    // The first address is that of `table[i % 3]`, and the second that of `tile[i]`.
    assert_eq!(is_inbounds, [1, 0]);
}
