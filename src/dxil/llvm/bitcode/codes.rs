//! The numbers of LLVM 3.7's blocks and records.

pub mod block {
    pub const BLOCK_INFO: u32 = 0;
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTES: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

/// The codes of records, each prefixed by the block that it is in.
pub mod code {
    pub const BLOCK_INFO_TARGET: u32 = 1;
    pub const MODULE_VERSION: u32 = 1;
    pub const MODULE_TRIPLE: u32 = 2;
    pub const MODULE_DATA_LAYOUT: u32 = 3;
    pub const MODULE_GLOBAL: u32 = 7;
    pub const MODULE_FUNCTION: u32 = 8;
    pub const ATTRIBUTE_SET: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;
    pub const TYPE_COUNT: u32 = 1;
    pub const TYPE_VOID: u32 = 2;
    pub const TYPE_FLOAT: u32 = 3;
    pub const TYPE_DOUBLE: u32 = 4;
    pub const TYPE_LABEL: u32 = 5;
    pub const TYPE_INTEGER: u32 = 7;
    pub const TYPE_POINTER: u32 = 8;
    pub const TYPE_HALF: u32 = 10;
    pub const TYPE_ARRAY: u32 = 11;
    pub const TYPE_VECTOR: u32 = 12;
    pub const TYPE_METADATA: u32 = 16;
    pub const TYPE_LITERAL_STRUCT: u32 = 18;
    pub const TYPE_NAME: u32 = 19;
    pub const TYPE_NAMED_STRUCT: u32 = 20;
    pub const TYPE_FUNCTION: u32 = 21;
    pub const CONSTANT_TYPE: u32 = 1;
    pub const CONSTANT_NULL: u32 = 2;
    pub const CONSTANT_UNDEF: u32 = 3;
    pub const CONSTANT_INTEGER: u32 = 4;
    pub const CONSTANT_FLOAT: u32 = 6;
    pub const CONSTANT_AGGREGATE: u32 = 7;
    pub const CONSTANT_STRING: u32 = 8;
    pub const CONSTANT_C_STRING: u32 = 9;
    pub const CONSTANT_CAST: u32 = 11;
    pub const CONSTANT_ELEMENT: u32 = 20;
    pub const CONSTANT_DATA: u32 = 22;
    pub const METADATA_STRING: u32 = 1;
    pub const METADATA_VALUE: u32 = 2;
    pub const METADATA_NODE: u32 = 3;
    pub const METADATA_NAME: u32 = 4;
    pub const METADATA_DISTINCT: u32 = 5;
    pub const METADATA_KIND: u32 = 6;
    pub const METADATA_LOCATION: u32 = 7;
    pub const METADATA_NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const SYMBOL: u32 = 1;
    pub const BLOCK_SYMBOL: u32 = 2;
    pub const FUNCTION_BLOCK_COUNT: u32 = 1;
    pub const FUNCTION_BINARY: u32 = 2;
    pub const FUNCTION_CAST: u32 = 3;
    pub const FUNCTION_EXTRACT_LANE: u32 = 6;
    pub const FUNCTION_INSERT_LANE: u32 = 7;
    pub const FUNCTION_RETURN: u32 = 10;
    pub const FUNCTION_BRANCH: u32 = 11;
    pub const FUNCTION_SWITCH: u32 = 12;
    pub const FUNCTION_UNREACHABLE: u32 = 15;
    pub const FUNCTION_PHI: u32 = 16;
    pub const FUNCTION_ALLOCA: u32 = 19;
    pub const FUNCTION_LOAD: u32 = 20;
    pub const FUNCTION_EXTRACT: u32 = 26;
    pub const FUNCTION_COMPARE: u32 = 28;
    pub const FUNCTION_SELECT: u32 = 29;
    pub const FUNCTION_SAME_LOCATION: u32 = 33;
    pub const FUNCTION_CALL: u32 = 34;
    pub const FUNCTION_LOCATION: u32 = 35;
    pub const FUNCTION_ATOMIC: u32 = 38;
    pub const FUNCTION_ELEMENT: u32 = 43;
    pub const FUNCTION_STORE: u32 = 44;
    pub const FUNCTION_COMPARE_EXCHANGE: u32 = 46;
}
