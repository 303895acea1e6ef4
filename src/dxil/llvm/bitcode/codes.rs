//! The numbers that identify blocks and records in LLVM 3.7's bitcode.
//!
//! A record's code means something only within its kind of block, so the same numbers recur. The
//! fields of each record are described where it is written or read.

/// The ids of blocks.
pub mod block {
    pub const BLOCKINFO: u32 = 0;
    pub const MODULE: u32 = 8;
    pub const PARAMATTR: u32 = 9;
    pub const PARAMATTR_GROUP: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const VALUE_SYMTAB: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const METADATA_ATTACHMENT: u32 = 16;
    pub const TYPES: u32 = 17;
    pub const USELIST: u32 = 18;
}

/// The codes of records. Each has its name in LLVM's `LLVMBitCodes.h`, with a shorter prefix.
pub mod code {
    // In the `BLOCKINFO` block.
    pub const BLOCKINFO_SETBID: u32 = 1;

    // In the `MODULE` block.
    pub const MODULE_VERSION: u32 = 1;
    pub const MODULE_TRIPLE: u32 = 2;
    pub const MODULE_DATALAYOUT: u32 = 3;
    pub const MODULE_GLOBALVAR: u32 = 7;
    pub const MODULE_FUNCTION: u32 = 8;

    // In the `PARAMATTR` and `PARAMATTR_GROUP` blocks, which hold the attributes of functions.
    pub const PARAMATTR_ENTRY: u32 = 2;
    pub const PARAMATTR_GROUP_ENTRY: u32 = 3;

    // In the `TYPES` block.
    pub const TYPE_NUMENTRY: u32 = 1;
    pub const TYPE_VOID: u32 = 2;
    pub const TYPE_FLOAT: u32 = 3;
    pub const TYPE_DOUBLE: u32 = 4;
    pub const TYPE_LABEL: u32 = 5;
    pub const TYPE_OPAQUE: u32 = 6;
    pub const TYPE_INTEGER: u32 = 7;
    pub const TYPE_POINTER: u32 = 8;
    pub const TYPE_HALF: u32 = 10;
    pub const TYPE_ARRAY: u32 = 11;
    pub const TYPE_VECTOR: u32 = 12;
    pub const TYPE_METADATA: u32 = 16;
    pub const TYPE_STRUCT_ANON: u32 = 18;
    pub const TYPE_STRUCT_NAME: u32 = 19;
    pub const TYPE_STRUCT_NAMED: u32 = 20;
    pub const TYPE_FUNCTION: u32 = 21;

    // In a `CONSTANTS` block. `CE` stands for a constant expression.
    pub const CST_SETTYPE: u32 = 1;
    pub const CST_NULL: u32 = 2;
    pub const CST_UNDEF: u32 = 3;
    pub const CST_INTEGER: u32 = 4;
    pub const CST_FLOAT: u32 = 6;
    pub const CST_AGGREGATE: u32 = 7;
    pub const CST_STRING: u32 = 8;
    pub const CST_CSTRING: u32 = 9;
    pub const CST_CE_BINOP: u32 = 10;
    pub const CST_CE_CAST: u32 = 11;
    pub const CST_CE_GEP: u32 = 12;
    pub const CST_CE_SELECT: u32 = 13;
    pub const CST_CE_EXTRACTELT: u32 = 14;
    pub const CST_CE_INSERTELT: u32 = 15;
    pub const CST_CE_SHUFFLEVEC: u32 = 16;
    pub const CST_CE_CMP: u32 = 17;
    pub const CST_CE_SHUFVEC_EX: u32 = 19;
    pub const CST_CE_INBOUNDS_GEP: u32 = 20;
    pub const CST_DATA: u32 = 22;

    // In a `METADATA` block. The codes of debug nodes are the values of `DebugNodeKind`.
    pub const METADATA_STRING: u32 = 1;
    pub const METADATA_VALUE: u32 = 2;
    pub const METADATA_NODE: u32 = 3;
    pub const METADATA_NAME: u32 = 4;
    pub const METADATA_DISTINCT_NODE: u32 = 5;
    pub const METADATA_KIND: u32 = 6;
    pub const METADATA_LOCATION: u32 = 7;
    pub const METADATA_NAMED_NODE: u32 = 10;

    // In a `METADATA_ATTACHMENT` block.
    pub const METADATA_ATTACHMENT: u32 = 11;

    // In the `VALUE_SYMTAB` block, which gives names to values and to basic blocks.
    pub const VST_ENTRY: u32 = 1;
    pub const VST_BBENTRY: u32 = 2;

    // In a `USELIST` block, which records the order of the uses of values and of basic blocks.
    pub const USELIST_BB: u32 = 2;

    // In a `FUNCTION` block.
    pub const FUNC_DECLAREBLOCKS: u32 = 1;
    pub const INST_BINOP: u32 = 2;
    pub const INST_CAST: u32 = 3;
    pub const INST_EXTRACTELT: u32 = 6;
    pub const INST_INSERTELT: u32 = 7;
    pub const INST_SHUFFLEVEC: u32 = 8;
    pub const INST_RET: u32 = 10;
    pub const INST_BR: u32 = 11;
    pub const INST_SWITCH: u32 = 12;
    pub const INST_UNREACHABLE: u32 = 15;
    pub const INST_PHI: u32 = 16;
    pub const INST_ALLOCA: u32 = 19;
    pub const INST_LOAD: u32 = 20;
    pub const INST_EXTRACTVAL: u32 = 26;
    pub const INST_INSERTVAL: u32 = 27;
    pub const INST_CMP2: u32 = 28;
    pub const INST_VSELECT: u32 = 29;
    pub const FUNC_DEBUG_LOC_AGAIN: u32 = 33;
    pub const INST_CALL: u32 = 34;
    pub const FUNC_DEBUG_LOC: u32 = 35;
    pub const INST_ATOMICRMW: u32 = 38;
    pub const INST_GEP: u32 = 43;
    pub const INST_STORE: u32 = 44;
    pub const INST_CMPXCHG: u32 = 46;
}
