//! LLVM's debug metadata, and the source locations of instructions.

use super::{BlockData, Definition, Metadata, Module, Node, Value};
use crate::base::IdMap;

/// The kinds of debug node, each with its number in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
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

impl Form {
    /// In the order of bitcode, under their names in text. An expression has any number, without names.
    fn fields(self) -> std::str::SplitWhitespace<'static> {
        let names = match self {
            Form::Location => "line column scope inlinedAt",
            Form::Subrange => "count lowerBound",
            Form::BasicType => "tag name size align encoding",
            Form::File => "filename directory",
            Form::DerivedType => {
                "tag name file line scope baseType size align offset flags extraData"
            }
            Form::CompositeType => {
                "tag name file line scope baseType size align offset flags elements runtimeLang vtableHolder \
                 templateParams identifier"
            }
            Form::SubroutineType => "flags types",
            Form::CompileUnit => {
                "language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums \
                 retainedTypes subprograms globals imports dwoId"
            }
            Form::Subprogram => {
                "scope name linkageName file line type isLocal isDefinition scopeLine containingType virtuality \
                 virtualIndex flags isOptimized function templateParams declaration variables"
            }
            Form::LexicalBlock => "scope file line column",
            Form::LexicalBlockFile => "scope file discriminator",
            Form::TemplateTypeParameter => "name type",
            Form::TemplateValueParameter => "tag name type value",
            Form::GlobalVariable => {
                "scope name linkageName file line type isLocal isDefinition variable declaration"
            }
            Form::LocalVariable => "tag scope name file line type arg flags",
            Form::Expression => "",
        };
        names.split_whitespace()
    }

    /// The fields that can refer to other nodes, in the order that LLVM numbers those nodes.
    fn operands(self) -> &'static [&'static str] {
        match self {
            Form::Subrange | Form::Expression => &[],
            Form::Location => &["scope", "inlinedAt"],
            Form::File => &["filename", "directory"],
            Form::BasicType | Form::DerivedType | Form::CompositeType | Form::SubroutineType => &[
                "file",
                "scope",
                "name",
                "baseType",
                "elements",
                "types",
                "templateParams",
            ],
            Form::CompileUnit => &[
                "file",
                "producer",
                "enums",
                "retainedTypes",
                "subprograms",
                "globals",
            ],
            Form::Subprogram | Form::LexicalBlock | Form::LexicalBlockFile => {
                &["file", "scope", "name", "linkageName", "type", "function"]
            }
            Form::TemplateTypeParameter | Form::TemplateValueParameter => {
                &["name", "type", "value"]
            }
            Form::GlobalVariable | Form::LocalVariable => {
                &["scope", "name", "file", "type", "linkageName", "variable"]
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Number(u64),
    Flag(bool),
    /// One of DWARF's constants, with its name.
    Word(&'static str, u64),
    Node(Node),
}

impl From<Node> for Field {
    fn from(node: Node) -> Field {
        Field::Node(node)
    }
}

impl From<u32> for Field {
    fn from(number: u32) -> Field {
        Field::Number(number.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugNode {
    pub form: Form,
    /// Set on a node that is equal to no other.
    pub distinct: Option<usize>,
    /// Those that are not zero or null, in any order.
    pub fields: Vec<(&'static str, Field)>,
}

impl DebugNode {
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.form.operands().iter().filter_map(|&name| {
            match self.fields.iter().find(|field| field.0 == name)? {
                &(_, Field::Node(node)) => Some(node),
                _ => None,
            }
        })
    }

    /// Its record in bitcode. `number` gives a node's number.
    pub fn record(&self, number: impl Fn(Node) -> u64) -> Vec<u64> {
        let word = |&(name, field): &(&str, Field)| match field {
            Field::Number(word) | Field::Word(_, word) => word,
            Field::Flag(flag) => flag.into(),
            Field::Node(node) => {
                debug_assert!(
                    self.form.operands().contains(&name),
                    "`{name}` is listed as an operand"
                );
                // Zero is null, except where null is not allowed.
                number(node) + u64::from((self.form, name) != (Form::Location, "scope"))
            }
        };
        let mut record = vec![self.distinct.is_some().into()];
        match self.form {
            Form::Expression => record.extend(self.fields.iter().map(word)),
            form => record.extend(
                form.fields()
                    .map(|name| self.fields.iter().find(|it| it.0 == name).map_or(0, word)),
            ),
        }
        record
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Node,
    pub inlined_at: Option<Node>,
}

impl Location {
    pub fn fields(self) -> Vec<(&'static str, Field)> {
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

/// Empty except in a debug module.
#[derive(Default)]
pub struct Locations {
    pub instructions: IdMap<Definition, Option<Location>>,
    pub terminators: IdMap<BlockData, Option<Location>>,
}

impl Module {
    pub fn debug_node(&mut self, form: Form, fields: &[(&'static str, Field)]) -> Node {
        self.node(Metadata::Debug(Box::new(DebugNode {
            form,
            distinct: None,
            fields: fields.into(),
        })))
    }

    pub fn distinct_debug_node(&mut self, form: Form, fields: &[(&'static str, Field)]) -> Node {
        let distinct = Some(self.metadata.len());
        self.node(Metadata::Debug(Box::new(DebugNode {
            form,
            distinct,
            fields: fields.into(),
        })))
    }

    /// The instruction or the parameter that a node stands for, which only its own function can name.
    pub(super) fn local_value(&self, node: Node) -> Option<Value> {
        match self.metadata[node.index()] {
            Metadata::Value(value) if !self[value].kind.is_constant() => Some(value),
            _ => None,
        }
    }
}
