//! Debug information for the native vectors of shader model 6.9.

use crate::support::{compile, emit};

const SHADER: &str = "
    struct Item { int tag; vector<float, 6> wide; };
    RWStructuredBuffer<Item> items;

    [numthreads(1, 1, 1)]
    void main() {
        Item item = items[0];
        item.wide *= item.tag;
        items[1] = item;
    }";

const FLAGS: &str = "-T cs_6_9 -Zi -Qembed_debug";

#[test]
fn a_vector_is_one_piece_of_its_variable() {
    compile(SHADER, FLAGS);
    let listing = emit(SHADER, "asm", FLAGS);
    // The field follows 32 bits, and has six times 32.
    let describes_field = |line: &str| {
        line.contains("@llvm.dbg.value(metadata <6 x float>")
            && line.contains("var:\"item\" !DIExpression(DW_OP_bit_piece, 32, 192)")
    };
    assert!(listing.lines().any(describes_field), "{listing}");
}

#[test]
fn the_elements_of_a_long_vector_are_numbered() {
    let listing = emit(SHADER, "asm", FLAGS);
    assert!(listing.contains("name: \"c5\""), "{listing}");
}

#[test]
fn a_long_vector_is_described_as_an_array_in_spirv() {
    let flags = "-T cs_6_9 -spirv -fspv-debug=vulkan-with-source";
    let listing = compile(SHADER, flags).disassembly();
    assert!(listing.contains("DebugTypeArray"), "{listing}");
}
