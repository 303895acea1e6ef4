//! Metadata nodes, and the metadata that instructions carry. Equal nodes are one, unless they are
//! `distinct`.

use super::debug_metadata::DebugNode;
use super::instruction::ValueKind;
use super::module::{Module, Value, ValueData};
use super::types::{self, Type};
use crate::base::Id;

/// The id of an interned piece of metadata: a string, a value, a tuple or a debug node.
pub type MdNode = Id<Metadata>;

/// The contents of an [`MdNode`]. In a tuple, `None` is a null operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(String),
    Value(Value),
    Tuple(Vec<Option<MdNode>>),
    /// A tuple that is equal to no other, because its first operand is itself.
    Distinct(Vec<Option<MdNode>>),
    Debug(Box<DebugNode>),
}

/// The kinds of metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttachmentKind {
    Precise,
    ControlFlowHint,
    Loop,
    NonUniform,
}

impl AttachmentKind {
    /// Returns the name of the kind in LLVM assembly and bitcode.
    pub(super) fn name(self) -> &'static str {
        [
            "dx.precise",
            "dx.controlflow.hints",
            "llvm.loop",
            "dx.nonuniform",
        ][self as usize]
    }
}

impl Module {
    /// Returns the node with these contents, and adds it if it is new.
    pub(super) fn intern_metadata(&mut self, metadata: Metadata) -> MdNode {
        Id::new(self.metadata.insert_full(metadata).0)
    }

    /// Returns the metadata string `!"text"`.
    pub fn md_string(&mut self, text: &str) -> MdNode {
        self.intern_metadata(Metadata::String(text.into()))
    }

    /// Returns the node that wraps a value.
    pub fn md_value(&mut self, value: Value) -> MdNode {
        self.intern_metadata(Metadata::Value(value))
    }

    /// Returns the node that wraps a scalar constant.
    pub fn md_scalar(&mut self, ty: Type, bits: u64) -> MdNode {
        let value = self.const_scalar(ty, bits);
        self.md_value(value)
    }

    /// Returns the node that wraps an `i32` constant.
    pub fn md_i32(&mut self, value: u32) -> MdNode {
        if let Some(&Some(known)) = self.small_numbers.get(value as usize) {
            return known;
        }
        let node = self.md_scalar(types::I32, value.into());
        if let Some(slot) = self.small_numbers.get_mut(value as usize) {
            *slot = Some(node);
        }
        node
    }

    /// Returns the tuple `!{...}` of these operands. `None` is a null operand.
    pub fn md_tuple(
        &mut self,
        operands: impl IntoIterator<Item = impl Into<Option<MdNode>>>,
    ) -> MdNode {
        self.intern_metadata(Metadata::Tuple(
            operands.into_iter().map(Into::into).collect(),
        ))
    }

    /// Returns a tuple of `i32` constants.
    pub fn md_i32_tuple(&mut self, values: impl IntoIterator<Item = u32>) -> MdNode {
        let operands = values
            .into_iter()
            .map(|value| Some(self.md_i32(value)))
            .collect();
        self.intern_metadata(Metadata::Tuple(operands))
    }

    /// Adds a distinct tuple that holds itself and then `operands`.
    pub fn md_distinct_tuple(&mut self, operands: &[MdNode]) -> MdNode {
        let itself = Id::new(self.metadata.len());
        self.intern_metadata(Metadata::Distinct(
            [itself].iter().chain(operands).copied().map(Some).collect(),
        ))
    }

    /// Returns the operands of a node that must be a tuple.
    pub fn md_tuple_operands(&self, tuple: MdNode) -> &[Option<MdNode>] {
        match &self.metadata[tuple.index()] {
            Metadata::Tuple(operands) => operands,
            other => unreachable!("{other:?} is no tuple"),
        }
    }

    /// Returns the metadata that is attached to an instruction. Arithmetic says that it is precise
    /// by lacking the `fast` flag, and a call by an attachment.
    pub(super) fn attachment(&self, instruction: Value) -> Option<(AttachmentKind, MdNode)> {
        match self[instruction] {
            ValueData {
                kind: ValueKind::CallOp(..),
                precise: true,
                ..
            } => Some((AttachmentKind::Precise, self.flag_node)),
            ValueData {
                non_uniform: true, ..
            } => Some((AttachmentKind::NonUniform, self.flag_node)),
            _ => None,
        }
    }
}
