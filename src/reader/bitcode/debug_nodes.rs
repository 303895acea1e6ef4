//! The table of LLVM 3.7's kinds of debug node: how each is stored, and how it is printed.
//!
//! A node's record starts with whether the node is `distinct`. The positions in this table count
//! the fields after that, from 0.

use self::FieldFormat::*;

/// One kind of debug node.
#[derive(Debug)]
pub struct DebugNodeKind {
    /// The code of the node's record.
    pub code: u32,
    pub name: &'static str,
    /// The fields, in the order in which they are printed.
    pub fields: &'static [DebugFieldKind],
    /// The positions of the fields that refer to nodes, in the order in which LLVM visits them.
    pub visiting_order: &'static [usize],
}

/// One field of a kind of debug node.
#[derive(Debug)]
pub struct DebugFieldKind {
    pub position: usize,
    pub name: &'static str,
    pub format: FieldFormat,
    /// Whether the field is printed even when it is zero, null or empty.
    pub is_always_printed: bool,
}

/// What a field of a debug node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldFormat {
    /// The number of a node plus 1, or 0 for null.
    Node,
    /// The number of a node.
    RequiredNode,
    /// The number of a string plus 1, or 0 for an empty one.
    Text,
    Unsigned,
    /// A number in two's complement.
    Signed,
    /// A number shifted left by one bit, and then inverted if it was negative.
    Rotated,
    Boolean,
    /// A set of `DIFlag…` bits.
    Flags,
    /// One of DWARF's `DW_TAG_…`.
    Tag,
    /// A tag that is not printed when it has this value.
    TagUnless(u64),
    /// One of DWARF's `DW_ATE_…`.
    Encoding,
    /// One of DWARF's `DW_LANG_…`.
    Language,
    /// One of DWARF's `DW_VIRTUALITY_…`.
    Virtuality,
}

/// The code of `DILocation`, which an instruction's debug location stands for too.
pub const LOCATION: u32 = 7;
/// The code of `DISubprogram`, which describes a function.
pub const SUBPROGRAM: u32 = 21;
/// The code of `DIExpression`, which has any number of fields. They are all numbers.
pub const EXPRESSION: u32 = 29;

impl DebugNodeKind {
    /// The kind whose records have this code.
    pub fn with_code(code: u32) -> Option<&'static DebugNodeKind> {
        KINDS.iter().find(|kind| kind.code == code)
    }
}

const fn kind(
    code: u32,
    name: &'static str,
    visiting_order: &'static [usize],
    fields: &'static [DebugFieldKind],
) -> DebugNodeKind {
    DebugNodeKind {
        code,
        name,
        fields,
        visiting_order,
    }
}

/// A field that is left out of the assembly when it is zero, null or empty.
const fn field(position: usize, name: &'static str, format: FieldFormat) -> DebugFieldKind {
    DebugFieldKind {
        position,
        name,
        format,
        is_always_printed: false,
    }
}

/// A field that is always printed.
const fn always(position: usize, name: &'static str, format: FieldFormat) -> DebugFieldKind {
    DebugFieldKind {
        is_always_printed: true,
        ..field(position, name, format)
    }
}

/// The columns are the code, the name, the visiting order and the fields.
#[rustfmt::skip]
static KINDS: [DebugNodeKind; 19] = [
    kind(LOCATION, "DILocation", &[2, 3], &[
        always(0, "line", Unsigned), field(1, "column", Unsigned), always(2, "scope", RequiredNode),
        field(3, "inlinedAt", Node),
    ]),
    kind(13, "DISubrange", &[], &[always(0, "count", Signed), field(1, "lowerBound", Rotated)]),
    kind(14, "DIEnumerator", &[], &[always(1, "name", Text), always(0, "value", Rotated)]),
    kind(15, "DIBasicType", &[], &[
        always(0, "tag", TagUnless(0x24)), field(1, "name", Text), field(2, "size", Unsigned),
        field(3, "align", Unsigned), field(4, "encoding", Encoding),
    ]),
    kind(16, "DIFile", &[], &[always(0, "filename", Text), always(1, "directory", Text)]),
    kind(17, "DIDerivedType", &[2, 4, 5, 10], &[
        always(0, "tag", Tag), field(1, "name", Text), field(4, "scope", Node),
        field(2, "file", Node), field(3, "line", Unsigned), always(5, "baseType", Node),
        field(6, "size", Unsigned), field(7, "align", Unsigned), field(8, "offset", Unsigned),
        field(9, "flags", Flags), field(10, "extraData", Node),
    ]),
    kind(18, "DICompositeType", &[2, 4, 5, 10, 12, 13], &[
        always(0, "tag", Tag), field(1, "name", Text), field(4, "scope", Node),
        field(2, "file", Node), field(3, "line", Unsigned), field(5, "baseType", Node),
        field(6, "size", Unsigned), field(7, "align", Unsigned), field(8, "offset", Unsigned),
        field(9, "flags", Flags), field(10, "elements", Node), field(11, "runtimeLang", Language),
        field(12, "vtableHolder", Node), field(13, "templateParams", Node),
        field(14, "identifier", Text),
    ]),
    kind(19, "DISubroutineType", &[1], &[field(0, "flags", Flags), always(1, "types", Node)]),
    kind(20, "DICompileUnit", &[1, 8, 9, 10, 11, 12], &[
        field(0, "language", Language), always(1, "file", Node), field(2, "producer", Text),
        always(3, "isOptimized", Boolean), field(4, "flags", Text),
        always(5, "runtimeVersion", Unsigned), field(6, "splitDebugFilename", Text),
        always(7, "emissionKind", Unsigned), field(8, "enums", Node),
        field(9, "retainedTypes", Node), field(10, "subprograms", Node), field(11, "globals", Node),
        field(12, "imports", Node), field(13, "dwoId", Unsigned),
    ]),
    kind(SUBPROGRAM, "DISubprogram", &[3, 0, 5, 9, 14, 15, 16, 17], &[
        field(1, "name", Text), field(2, "linkageName", Text), always(0, "scope", Node),
        field(3, "file", Node), field(4, "line", Unsigned), field(5, "type", Node),
        always(6, "isLocal", Boolean), always(7, "isDefinition", Boolean),
        field(8, "scopeLine", Unsigned), field(9, "containingType", Node),
        field(10, "virtuality", Virtuality), field(11, "virtualIndex", Unsigned),
        field(12, "flags", Flags), always(13, "isOptimized", Boolean), field(14, "function", Node),
        field(15, "templateParams", Node), field(16, "declaration", Node),
        field(17, "variables", Node),
    ]),
    kind(22, "DILexicalBlock", &[1, 0], &[
        always(0, "scope", Node), field(1, "file", Node), field(2, "line", Unsigned),
        field(3, "column", Unsigned),
    ]),
    kind(23, "DILexicalBlockFile", &[1, 0], &[
        always(0, "scope", Node), field(1, "file", Node), always(2, "discriminator", Unsigned),
    ]),
    kind(24, "DINamespace", &[1, 0], &[
        field(2, "name", Text), always(0, "scope", Node), field(1, "file", Node),
        field(3, "line", Unsigned),
    ]),
    kind(25, "DITemplateTypeParameter", &[1], &[field(0, "name", Text), always(1, "type", Node)]),
    kind(26, "DITemplateValueParameter", &[2, 3], &[
        always(0, "tag", TagUnless(0x30)), field(1, "name", Text), field(2, "type", Node),
        always(3, "value", Node),
    ]),
    kind(27, "DIGlobalVariable", &[0, 3, 5, 8, 9], &[
        field(1, "name", Text), field(2, "linkageName", Text), always(0, "scope", Node),
        field(3, "file", Node), field(4, "line", Unsigned), field(5, "type", Node),
        always(6, "isLocal", Boolean), always(7, "isDefinition", Boolean),
        field(8, "variable", Node), field(9, "declaration", Node),
    ]),
    kind(28, "DILocalVariable", &[1, 3, 5], &[
        always(0, "tag", Tag), field(2, "name", Text), field(6, "arg", Unsigned),
        always(1, "scope", Node), field(3, "file", Node), field(4, "line", Unsigned),
        field(5, "type", Node), field(7, "flags", Flags),
    ]),
    kind(EXPRESSION, "DIExpression", &[], &[]),
    kind(31, "DIImportedEntity", &[1, 2], &[
        always(0, "tag", Tag), field(4, "name", Text), always(1, "scope", Node),
        field(2, "entity", Node), field(3, "line", Unsigned),
    ]),
];
