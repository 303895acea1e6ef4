//! LLVM's debug nodes, and the source locations of instructions.
//!
//! A debug node is a metadata node with named fields, which describes a piece of the source in the
//! terms of the DWARF format. A located instruction points to its scope, the scope to its function,
//! and so on:
//!
//! ```text
//! %1 = fadd float %0, %0, !dbg !DILocation(line: 7, column: 12, scope: !5)
//! !5 = distinct !DILexicalBlock(scope: !4, file: !1, line: 6, column: 5)
//! !4 = distinct !DISubprogram(name: "main", file: !1, line: 3, ...)
//! !1 = !DIFile(filename: "shader.hlsl", directory: "")
//! ```
//!
//! Every kind of node is held alike here, as a list of fields with their names in assembly.
//! Bitcode has no names: a node is a record with every field of its kind at a fixed position, and
//! zero for a field that is absent. [`DebugNodeKind`] has the tables for that.

use super::instruction::BlockData;
use super::metadata::{MdNode, Metadata};
use super::module::{Module, ValueData};
use crate::base::IdMap;

/// The kinds of debug node, each with its record code in bitcode. A variant's name is LLVM's
/// without the `DI` prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugNodeKind {
    /// A line and a column in a scope.
    Location = 7,
    /// One dimension of an array.
    Subrange = 13,
    /// A scalar type.
    BasicType = 15,
    File = 16,
    /// A typedef, a member or a base class.
    DerivedType = 17,
    /// A struct, a class or an array.
    CompositeType = 18,
    /// The type of a function.
    SubroutineType = 19,
    /// The root node, which lists the functions and the global variables.
    CompileUnit = 20,
    /// A function.
    Subprogram = 21,
    /// A nested scope in a function.
    LexicalBlock = 22,
    /// The part of a scope that is written in another file.
    LexicalBlockFile = 23,
    TemplateTypeParameter = 25,
    TemplateValueParameter = 26,
    GlobalVariable = 27,
    /// A local variable or a parameter.
    LocalVariable = 28,
    /// A DWARF expression, which says how a value relates to a variable. Its fields have no names,
    /// and there can be any number of them.
    Expression = 29,
}

impl DebugNodeKind {
    /// Returns the names of all the fields of this kind, in the order of its bitcode record.
    #[rustfmt::skip]
    pub(super) fn record_fields(self) -> &'static [&'static str] {
        use DebugNodeKind::*;
        match self {
            Location => &["line", "column", "scope", "inlinedAt"],
            Subrange => &["count", "lowerBound"],
            BasicType => &["tag", "name", "size", "align", "encoding"],
            File => &["filename", "directory"],
            DerivedType => &[
                "tag", "name", "file", "line", "scope", "baseType", "size", "align", "offset",
                "flags", "extraData",
            ],
            CompositeType => &[
                "tag", "name", "file", "line", "scope", "baseType", "size", "align", "offset",
                "flags", "elements", "runtimeLang", "vtableHolder", "templateParams", "identifier",
            ],
            SubroutineType => &["flags", "types"],
            CompileUnit => &[
                "language", "file", "producer", "isOptimized", "flags", "runtimeVersion",
                "splitDebugFilename", "emissionKind", "enums", "retainedTypes", "subprograms",
                "globals", "imports", "dwoId",
            ],
            Subprogram => &[
                "scope", "name", "linkageName", "file", "line", "type", "isLocal", "isDefinition",
                "scopeLine", "containingType", "virtuality", "virtualIndex", "flags", "isOptimized",
                "function", "templateParams", "declaration", "variables",
            ],
            LexicalBlock => &["scope", "file", "line", "column"],
            LexicalBlockFile => &["scope", "file", "discriminator"],
            TemplateTypeParameter => &["name", "type"],
            TemplateValueParameter => &["tag", "name", "type", "value"],
            GlobalVariable => &[
                "scope", "name", "linkageName", "file", "line", "type", "isLocal", "isDefinition",
                "variable", "declaration",
            ],
            LocalVariable => &["tag", "scope", "name", "file", "line", "type", "arg", "flags"],
            Expression => &[],
        }
    }

    /// Returns the names of the fields that can refer to other nodes. They are in the order in
    /// which LLVM numbers those nodes, which is not the order of the record.
    #[rustfmt::skip]
    pub(super) fn operand_fields(self) -> &'static [&'static str] {
        use DebugNodeKind::*;
        match self {
            Subrange | Expression => &[],
            Location => &["scope", "inlinedAt"],
            File => &["filename", "directory"],
            BasicType | DerivedType | CompositeType | SubroutineType =>
                &["file", "scope", "name", "baseType", "elements", "types", "templateParams"],
            CompileUnit =>
                &["file", "producer", "enums", "retainedTypes", "subprograms", "globals"],
            Subprogram | LexicalBlock | LexicalBlockFile =>
                &["file", "scope", "name", "linkageName", "type", "function"],
            TemplateTypeParameter | TemplateValueParameter => &["name", "type", "value"],
            GlobalVariable | LocalVariable =>
                &["scope", "name", "file", "type", "linkageName", "variable"],
        }
    }
}

/// The value of one field of a debug node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Number(u64),
    Flag(bool),
    /// A reference to another node, which may be a string.
    Node(MdNode),
}

/// A field of a debug node, after its name in LLVM assembly.
pub type NamedField = (&'static str, DebugField);

impl From<MdNode> for DebugField {
    fn from(node: MdNode) -> DebugField {
        DebugField::Node(node)
    }
}

impl From<u32> for DebugField {
    fn from(number: u32) -> DebugField {
        DebugField::Number(number.into())
    }
}

/// A specialized metadata node that describes the source, such as a `DISubprogram`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugNode {
    pub kind: DebugNodeKind,
    /// A unique number if the node is `distinct`, so that it is equal to no other node.
    pub distinct: Option<usize>,
    /// The fields. One that is zero or null may be absent.
    pub fields: Vec<NamedField>,
}

impl DebugNode {
    /// Returns the field with this name, if the node has it.
    pub fn field(&self, name: &str) -> Option<DebugField> {
        let &(_, field) = self.fields.iter().find(|&&(known, _)| known == name)?;
        Some(field)
    }

    /// Returns the nodes that this node refers to, in the order in which LLVM numbers them.
    pub fn operand_nodes(&self) -> impl Iterator<Item = MdNode> {
        let names = self.kind.operand_fields().iter();
        names.filter_map(|name| match self.field(name) {
            Some(DebugField::Node(node)) => Some(node),
            _ => None,
        })
    }
}

/// The source position of an instruction: the contents of a `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    pub line: u32,
    pub column: u32,
    /// The function or the lexical block around the position, which also gives the file.
    pub scope: MdNode,
    /// The `DILocation` of the call, if the instruction was inlined.
    pub inlined_at: Option<MdNode>,
}

impl DebugLocation {
    /// Returns the location as the fields of a `DILocation` node.
    pub fn fields(self) -> Vec<NamedField> {
        let mut fields = vec![
            ("line", self.line.into()),
            ("column", self.column.into()),
            ("scope", self.scope.into()),
        ];
        if let Some(call) = self.inlined_at {
            fields.push(("inlinedAt", call.into()));
        }
        fields
    }
}

/// The `!dbg` location of each instruction and terminator. They are all `None` until debug
/// information is added to the module.
#[derive(Default)]
pub struct DebugLocations {
    pub instructions: IdMap<ValueData, Option<DebugLocation>>,
    pub terminators: IdMap<BlockData, Option<DebugLocation>>,
}

impl Module {
    /// Interns a debug node, so that equal nodes are one.
    pub fn debug_node(&mut self, kind: DebugNodeKind, fields: &[NamedField]) -> MdNode {
        let node = DebugNode {
            kind,
            distinct: None,
            fields: fields.into(),
        };
        self.intern_metadata(Metadata::Debug(Box::new(node)))
    }

    /// Adds a debug node that is equal to no other node.
    pub fn distinct_debug_node(&mut self, kind: DebugNodeKind, fields: &[NamedField]) -> MdNode {
        let node = DebugNode {
            kind,
            distinct: Some(self.metadata.len()),
            fields: fields.into(),
        };
        self.intern_metadata(Metadata::Debug(Box::new(node)))
    }
}
