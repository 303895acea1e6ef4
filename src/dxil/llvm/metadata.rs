//! Metadata: the data in a module that is not code.
//!
//! A metadata node is a string, a wrapped value, a tuple of other nodes, or a debug node. A node is
//! written only if something reaches it, such as a named list or an attachment on an instruction:
//!
//! ```text
//! !dx.version = !{!0}                               named metadata
//! !0 = !{i32 1, i32 6}                              a tuple of two wrapped constants
//! %1 = call float @dx.op.unary.f32(...), !dx.precise !2       an attachment
//! ```
//!
//! Nodes are interned, so nodes with equal contents have one id, unless they are `distinct`.

use super::debug_metadata::DebugNode;
use super::instruction::ValueKind;
use super::module::{Module, Value};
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
    /// Marks the call of an op as `precise`.
    Precise,
    /// Holds the `[branch]` or `[flatten]` of a branch.
    ControlFlowHint,
    /// Holds a loop's hint about unrolling.
    Loop,
    /// Marks an index that differs among the lanes of a wave.
    NonUniform,
}

impl AttachmentKind {
    /// Returns the name of the kind in LLVM assembly and bitcode.
    pub(super) fn name(self) -> &'static str {
        match self {
            AttachmentKind::Precise => "dx.precise",
            AttachmentKind::ControlFlowHint => "dx.controlflow.hints",
            AttachmentKind::Loop => "llvm.loop",
            AttachmentKind::NonUniform => "dx.nonuniform",
        }
    }
}

impl Module {
    /// Returns the node with these contents, and adds it if it is new.
    pub(super) fn intern_metadata(&mut self, metadata: Metadata) -> MdNode {
        let (index, _) = self.metadata.insert_full(metadata);
        Id::new(index)
    }

    /// Returns the contents of a node.
    pub(super) fn md_contents(&self, node: MdNode) -> &Metadata {
        &self.metadata[node.index()]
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
        // The lowest numbers, which as tags make up most metadata, are cached for speed.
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
        let operands = operands.into_iter().map(Into::into).collect();
        self.intern_metadata(Metadata::Tuple(operands))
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
        // No node holds the next id yet, so the tuple is new and gets that id.
        let itself = Id::new(self.metadata.len());
        let mut all_operands = Vec::with_capacity(1 + operands.len());
        all_operands.push(Some(itself));
        all_operands.extend(operands.iter().copied().map(Some));
        self.intern_metadata(Metadata::Distinct(all_operands))
    }

    /// Returns the operands of a node that must be a tuple.
    pub fn md_tuple_operands(&self, tuple: MdNode) -> &[Option<MdNode>] {
        match self.md_contents(tuple) {
            Metadata::Tuple(operands) => operands,
            other => unreachable!("{other:?} is no tuple"),
        }
    }

    /// Returns the metadata that is attached to an instruction. Arithmetic says that it is precise
    /// by lacking the `fast` flag, and a call by an attachment. `flag_node` is the tuple
    /// `!{i32 1}`, for attachments whose presence is all that matters.
    pub(super) fn attachment(&self, instruction: Value) -> Option<(AttachmentKind, MdNode)> {
        let data = &self[instruction];
        if data.precise && matches!(data.kind, ValueKind::CallOp(..)) {
            Some((AttachmentKind::Precise, self.flag_node))
        } else if data.non_uniform {
            Some((AttachmentKind::NonUniform, self.flag_node))
        } else {
            None
        }
    }

    /// Returns the instruction or parameter that a node wraps, if it wraps one. Such a node is
    /// function-local: only that value's own function can refer to it.
    pub(super) fn function_local_value(&self, node: MdNode) -> Option<Value> {
        match *self.md_contents(node) {
            Metadata::Value(value) if !self[value].kind.is_constant() => Some(value),
            _ => None,
        }
    }
}
