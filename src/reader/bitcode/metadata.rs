//! The metadata of a module that has been read from bitcode, and [`Tuple`] for walking it.
//!
//! ```text
//! !dx.shaderModel = !{!0}        let model = module.named_tuples("dx.shaderModel").next()?;
//! !0 = !{!"ps", i32 6, i32 0}    model.string(0) == Some("ps") && model.integer(1) == Some(6)
//! ```

use super::debug_nodes::DebugNodeKind;
use super::{Module, ValueId};
use crate::base::Id;

pub type MetadataId = Id<Metadata>;

#[derive(Debug)]
pub enum Metadata {
    /// A string, which need not be UTF-8.
    String(Vec<u8>),
    Value(ValueId),
    Tuple {
        /// An operand that is `None` is LLVM's `null`.
        operands: Vec<Option<MetadataId>>,
        /// Whether the node is kept apart from others with the same contents.
        is_distinct: bool,
    },
    /// A node of debug information, such as `!DIFile(…)`.
    Debug {
        kind: &'static DebugNodeKind,
        /// The fields, in the order of the node's record. Only a `DIExpression` has any other
        /// number of them than its kind lists.
        fields: Vec<DebugField>,
        is_distinct: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Number(u64),
    Reference(Option<MetadataId>),
}

/// A list of metadata that has a name, such as `!dx.entryPoints`.
#[derive(Debug)]
pub struct NamedMetadata {
    pub name: String,
    pub operands: Vec<MetadataId>,
}

/// Metadata on an instruction or a function, such as `!dx.precise !7`.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// This is a key of [`Module::attachment_kinds`].
    pub kind: u64,
    pub node: MetadataId,
}

impl Module {
    /// The operands of the named metadata `name`. There are none if the module lacks it.
    pub fn named(&self, name: &str) -> &[MetadataId] {
        match self.named_metadata.iter().find(|list| list.name == name) {
            Some(list) => &list.operands,
            None => &[],
        }
    }

    /// The field `name` of a debug node.
    pub fn debug_field(&self, node: MetadataId, name: &str) -> Option<DebugField> {
        let Metadata::Debug { kind, fields, .. } = &self.metadata[node] else {
            return None;
        };
        let field = kind.fields.iter().find(|field| field.name == name)?;
        Some(fields[field.position])
    }

    /// The tuple that a node is, if it is one.
    pub fn tuple(&self, node: MetadataId) -> Option<Tuple<'_>> {
        match &self.metadata[node] {
            Metadata::Tuple { operands, .. } => Some(Tuple {
                module: self,
                operands,
            }),
            _ => None,
        }
    }
}

/// A tuple of metadata. Each accessor takes the index of an operand, and gives `None` if there is
/// no such operand, or if it is null or of another sort.
#[derive(Clone, Copy)]
pub struct Tuple<'a> {
    module: &'a Module,
    operands: &'a [Option<MetadataId>],
}

impl<'a> Tuple<'a> {
    /// The number of operands.
    pub fn len(self) -> usize {
        self.operands.len()
    }

    /// An operand of any sort.
    pub fn operand(self, index: usize) -> Option<MetadataId> {
        *self.operands.get(index)?
    }

    pub fn value(self, index: usize) -> Option<ValueId> {
        match self.module.metadata[self.operand(index)?] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The bits of an integer constant, extended with zeros. So `i32 -1` gives `0xffff_ffff`.
    pub fn integer(self, index: usize) -> Option<u64> {
        self.module.integer(self.value(index)?)
    }

    /// An integer constant that fits in 32 bits.
    pub fn word(self, index: usize) -> Option<u32> {
        self.integer(index)?.try_into().ok()
    }

    /// A string that is UTF-8.
    pub fn string(self, index: usize) -> Option<&'a str> {
        match &self.module.metadata[self.operand(index)?] {
            Metadata::String(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }
}
