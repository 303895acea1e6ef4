//! The table of buffers in a listing ends in text or an error, however the types of a buffer nest.
//! No compiler writes such modules, so they are built here from their records.

use super::bitcode::{
    Bitcode, CONSTANT_INTEGER, CONSTANTS, DEPTH, METADATA, METADATA_NAME, METADATA_NAMED,
    METADATA_TUPLE, TYPE_ARRAY, TYPE_STRUCT,
};

// The codes of records.
const TYPE_POINTER: u64 = 8;
const CONSTANT_SET_TYPE: u64 = 1;
const CONSTANT_UNDEF: u64 = 3;
const METADATA_STRING: u64 = 1;
const METADATA_VALUE: u64 = 2;

const TOO_LONG: &str = "the tables would be too long";

#[test]
fn a_deep_array_is_one_member() {
    let mut types: Vec<_> = (0..DEPTH).map(|ty| vec![TYPE_ARRAY, 1, ty]).collect();
    types.push(vec![TYPE_STRUCT, 0, DEPTH]);
    let listing = listing_of_buffer(types).unwrap();
    assert_eq!(listing.matches(" unknown [1]; ").count(), 1);
}

#[test]
fn a_deep_struct_is_refused() {
    let types = (0..DEPTH).map(|field| vec![TYPE_STRUCT, 0, field]);
    assert_eq!(listing_of_buffer(types.collect()).unwrap_err(), TOO_LONG);
}

#[test]
fn a_struct_whose_text_doubles_at_each_level_is_refused() {
    let types = (0..64).map(|field| vec![TYPE_STRUCT, 0, field, field]);
    assert_eq!(listing_of_buffer(types.collect()).unwrap_err(), TOO_LONG);
}

/// Disassembles a module whose only constant buffer has the last of `types`. They are numbered from
/// 1, after `i32`. Each struct among them may have two fields, and gets an annotation.
fn listing_of_buffer(mut types: Vec<Vec<u64>>) -> Result<String, String> {
    let buffer_type = types.len() as u64;
    types.push(vec![TYPE_POINTER, buffer_type, 0]);

    // Value 0 is the number 0. Each other value is the `undef` of the type with its number.
    let mut constants = vec![vec![CONSTANT_INTEGER, 0]];
    for ty in 1..=types.len() as u64 {
        constants.push(vec![CONSTANT_SET_TYPE, ty]);
        constants.push(vec![CONSTANT_UNDEF]);
    }

    let mut metadata = MetadataBlock::default();
    let zero = metadata.value(0);
    let field = metadata.tuple(&[]);
    let annotation = metadata.tuple(&[zero, field, field]);
    let mut annotations = vec![zero];
    for (ty, record) in (1..).zip(&types) {
        if record[0] == TYPE_STRUCT {
            annotations.extend([metadata.value(ty), annotation]);
        }
    }

    let symbol = metadata.value(buffer_type + 1);
    let name = metadata.string("cs");
    let buffer = metadata.tuple(&[zero, symbol, name, zero, zero, zero, zero, NULL]);
    let buffers = metadata.tuple(&[buffer]);
    let resources = metadata.tuple(&[NULL, NULL, buffers, NULL]);
    metadata.named("dx.version", &[zero, zero]);
    metadata.named("dx.shaderModel", &[name, zero, zero]);
    metadata.named("dx.typeAnnotations", &annotations);
    metadata.named("dx.entryPoints", &[NULL, name, NULL, resources, NULL]);

    let mut module = Bitcode::new();
    module.types_after_i32(types);
    module.block(CONSTANTS, constants);
    module.block(METADATA, metadata.records);
    module.text()
}

/// The operand of a tuple that stands for no node.
const NULL: u64 = 0;

/// The records of a block of metadata. A method that adds a node returns it as an operand, which is
/// the node's number plus 1.
#[derive(Default)]
struct MetadataBlock {
    records: Vec<Vec<u64>>,
    node_count: u64,
}

impl MetadataBlock {
    /// Adds the value that has the same number as its type.
    fn value(&mut self, ty: u64) -> u64 {
        self.node(vec![METADATA_VALUE, ty, ty])
    }

    fn string(&mut self, text: &str) -> u64 {
        self.node(text_record(METADATA_STRING, text))
    }

    fn tuple(&mut self, operands: &[u64]) -> u64 {
        self.node([&[METADATA_TUPLE], operands].concat())
    }

    /// Adds named metadata that lists one tuple.
    fn named(&mut self, name: &str, operands: &[u64]) {
        let number = self.tuple(operands) - 1;
        self.records.push(text_record(METADATA_NAME, name));
        self.records.push(vec![METADATA_NAMED, number]);
    }

    fn node(&mut self, record: Vec<u64>) -> u64 {
        self.records.push(record);
        self.node_count += 1;
        self.node_count
    }
}

fn text_record(code: u64, text: &str) -> Vec<u64> {
    let mut record = vec![code];
    record.extend(text.bytes().map(u64::from));
    record
}
