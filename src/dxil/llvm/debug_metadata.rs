//! LLVM's debug metadata, and the source locations of instructions.

use super::instruction::BlockData;
use super::metadata::{MdNode, Metadata};
use super::module::{Module, Value, ValueData};
use crate::base::IdMap;

/// The kinds of debug node, each with its record code in bitcode. A variant's name is LLVM's
/// without the `DI` prefix, and the printer relies on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugNodeKind {
    Location = 7,
    Subrange = 13,
    BasicType = 15,
    File = 16,
    DerivedType = 17,
    CompositeType = 18,
    SubroutineType = 19,
    CompileUnit = 20,
    Subprogram = 21,
    LexicalBlock = 22,
    LexicalBlockFile = 23,
    TemplateTypeParameter = 25,
    TemplateValueParameter = 26,
    GlobalVariable = 27,
    LocalVariable = 28,
    Expression = 29,
}

impl DebugNodeKind {
    /// In the order of bitcode, under their names in text. An expression has any number, without names.
    fn fields(self) -> std::str::SplitWhitespace<'static> {
        let names = match self {
            DebugNodeKind::Location => "line column scope inlinedAt",
            DebugNodeKind::Subrange => "count lowerBound",
            DebugNodeKind::BasicType => "tag name size align encoding",
            DebugNodeKind::File => "filename directory",
            DebugNodeKind::DerivedType => {
                "tag name file line scope baseType size align offset flags extraData"
            }
            DebugNodeKind::CompositeType => {
                "tag name file line scope baseType size align offset flags elements runtimeLang vtableHolder \
                 templateParams identifier"
            }
            DebugNodeKind::SubroutineType => "flags types",
            DebugNodeKind::CompileUnit => {
                "language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums \
                 retainedTypes subprograms globals imports dwoId"
            }
            DebugNodeKind::Subprogram => {
                "scope name linkageName file line type isLocal isDefinition scopeLine containingType virtuality \
                 virtualIndex flags isOptimized function templateParams declaration variables"
            }
            DebugNodeKind::LexicalBlock => "scope file line column",
            DebugNodeKind::LexicalBlockFile => "scope file discriminator",
            DebugNodeKind::TemplateTypeParameter => "name type",
            DebugNodeKind::TemplateValueParameter => "tag name type value",
            DebugNodeKind::GlobalVariable => {
                "scope name linkageName file line type isLocal isDefinition variable declaration"
            }
            DebugNodeKind::LocalVariable => "tag scope name file line type arg flags",
            DebugNodeKind::Expression => "",
        };
        names.split_whitespace()
    }

    /// The fields that can refer to other nodes, in the order that LLVM numbers those nodes.
    fn operands(self) -> &'static [&'static str] {
        match self {
            DebugNodeKind::Subrange | DebugNodeKind::Expression => &[],
            DebugNodeKind::Location => &["scope", "inlinedAt"],
            DebugNodeKind::File => &["filename", "directory"],
            DebugNodeKind::BasicType
            | DebugNodeKind::DerivedType
            | DebugNodeKind::CompositeType
            | DebugNodeKind::SubroutineType => &[
                "file",
                "scope",
                "name",
                "baseType",
                "elements",
                "types",
                "templateParams",
            ],
            DebugNodeKind::CompileUnit => &[
                "file",
                "producer",
                "enums",
                "retainedTypes",
                "subprograms",
                "globals",
            ],
            DebugNodeKind::Subprogram
            | DebugNodeKind::LexicalBlock
            | DebugNodeKind::LexicalBlockFile => {
                &["file", "scope", "name", "linkageName", "type", "function"]
            }
            DebugNodeKind::TemplateTypeParameter | DebugNodeKind::TemplateValueParameter => {
                &["name", "type", "value"]
            }
            DebugNodeKind::GlobalVariable | DebugNodeKind::LocalVariable => {
                &["scope", "name", "file", "type", "linkageName", "variable"]
            }
        }
    }
}

/// The value of one field of a debug node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Number(u64),
    Flag(bool),
    /// A constant that is printed by its name, such as one of DWARF's tags, with its number.
    Symbolic(&'static str, u64),
    Node(MdNode),
}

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
    /// The fields that are not zero or null, each with its name in LLVM assembly, in any order.
    pub fields: Vec<(&'static str, DebugField)>,
}

impl DebugNode {
    /// Returns the nodes that this node refers to, in the order in which LLVM numbers them.
    pub fn operand_nodes(&self) -> impl Iterator<Item = MdNode> {
        self.kind.operands().iter().filter_map(|&name| {
            match self.fields.iter().find(|field| field.0 == name)? {
                &(_, DebugField::Node(node)) => Some(node),
                _ => None,
            }
        })
    }

    /// Returns the fields of the node's bitcode record. `number` gives the number of another node.
    pub fn bitcode_record(&self, number: impl Fn(MdNode) -> u64) -> Vec<u64> {
        let word = |&(name, field): &(&str, DebugField)| match field {
            DebugField::Number(word) | DebugField::Symbolic(_, word) => word,
            DebugField::Flag(flag) => flag.into(),
            DebugField::Node(node) => {
                debug_assert!(
                    self.kind.operands().contains(&name),
                    "`{name}` is listed as an operand"
                );
                // Zero is null, except where null is not allowed.
                number(node) + u64::from((self.kind, name) != (DebugNodeKind::Location, "scope"))
            }
        };
        let mut record = vec![self.distinct.is_some().into()];
        match self.kind {
            DebugNodeKind::Expression => record.extend(self.fields.iter().map(word)),
            form => record.extend(
                form.fields()
                    .map(|name| self.fields.iter().find(|it| it.0 == name).map_or(0, word)),
            ),
        }
        record
    }
}

/// The source position of an instruction: the contents of a `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    pub line: u32,
    pub column: u32,
    pub scope: MdNode,
    /// The `DILocation` of the call, if the instruction was inlined.
    pub inlined_at: Option<MdNode>,
}

impl DebugLocation {
    /// Returns the location as the fields of a `DILocation` node.
    pub fn fields(self) -> Vec<(&'static str, DebugField)> {
        let own = [
            ("line", self.line.into()),
            ("column", self.column.into()),
            ("scope", self.scope.into()),
        ];
        own.into_iter()
            .chain(self.inlined_at.map(|call| ("inlinedAt", call.into())))
            .collect()
    }
}

/// The `!dbg` location of each instruction and terminator. Only a debug module has any.
#[derive(Default)]
pub struct DebugLocations {
    pub instructions: IdMap<ValueData, Option<DebugLocation>>,
    pub terminators: IdMap<BlockData, Option<DebugLocation>>,
}

impl Module {
    /// Interns a debug node, so that equal nodes are one.
    pub fn debug_node(
        &mut self,
        form: DebugNodeKind,
        fields: &[(&'static str, DebugField)],
    ) -> MdNode {
        self.intern_metadata(Metadata::Debug(Box::new(DebugNode {
            kind: form,
            distinct: None,
            fields: fields.into(),
        })))
    }

    /// Adds a debug node that is equal to no other node.
    pub fn distinct_debug_node(
        &mut self,
        form: DebugNodeKind,
        fields: &[(&'static str, DebugField)],
    ) -> MdNode {
        let distinct = Some(self.metadata.len());
        self.intern_metadata(Metadata::Debug(Box::new(DebugNode {
            kind: form,
            distinct,
            fields: fields.into(),
        })))
    }

    /// Returns the instruction or parameter that a node wraps, if it wraps one. Only that value's
    /// own function can refer to such a node.
    pub(super) fn function_local_value(&self, node: MdNode) -> Option<Value> {
        match self.metadata[node.index()] {
            Metadata::Value(value) if !self[value].kind.is_constant() => Some(value),
            _ => None,
        }
    }
}
