//! Prints metadata in LLVM assembly.
//!
//! Each tuple and each debug node has a line of its own, and is referred to as `!N`. A string or a
//! wrapped value is printed wherever it is used:
//!
//! ```text
//! !dx.shaderModel = !{!1}
//! !1 = !{!"ps", i32 6, i32 0}
//! !2 = !DIFile(filename: "shader.hlsl", directory: "")
//! ```

use std::fmt::{self, Formatter};

use super::Printer;
use super::operands::{comma_separated, quoted};
use crate::dxil::llvm::debug_metadata::{DebugField, DebugLocation, DebugNodeKind, NamedField};
use crate::dxil::llvm::metadata::{AttachmentKind, MdNode, Metadata};

impl Printer<'_> {
    pub(super) fn write_named_metadata(&self, f: &mut Formatter) -> fmt::Result {
        for (name, nodes) in self.numbering.named_lists() {
            let operands = comma_separated(nodes.map(|node| self.node_text(node)));
            writeln!(f, "!{name} = !{{{operands}}}")?;
        }
        Ok(())
    }

    /// Writes the line that defines each tuple and each debug node.
    pub(super) fn write_metadata_nodes(&self, f: &mut Formatter) -> fmt::Result {
        for &node in &self.numbering.nodes {
            let (is_distinct, definition) = match self.module.md_contents(node) {
                Metadata::String(_) | Metadata::Value(_) => continue,
                Metadata::Tuple(operands) => (false, self.tuple_text(operands)),
                Metadata::Distinct(operands) => (true, self.tuple_text(operands)),
                Metadata::Debug(debug_node) => (
                    debug_node.distinct.is_some(),
                    self.debug_node_text(debug_node.kind, &debug_node.fields),
                ),
            };
            let prefix = if is_distinct { "distinct " } else { "" };
            writeln!(f, "!{} = {prefix}{definition}", self.node_slots[node])?;
        }
        Ok(())
    }

    /// Writes the metadata at the end of an instruction's line, as in `, !dbg ..., !llvm.loop !4`.
    pub(super) fn write_attachments(
        &self,
        f: &mut Formatter,
        location: Option<DebugLocation>,
        attachment: Option<(AttachmentKind, MdNode)>,
    ) -> fmt::Result {
        if let Some(location) = location {
            let text = self.debug_node_text(DebugNodeKind::Location, &location.fields());
            write!(f, ", !dbg {text}")?;
        }
        if let Some((kind, node)) = attachment {
            write!(f, ", !{} {}", kind.name(), self.node_text(node))?;
        }
        Ok(())
    }

    /// Returns a node as it appears where it is used.
    pub(super) fn node_text(&self, node: MdNode) -> String {
        match self.module.md_contents(node) {
            Metadata::String(text) => format!("!{}", quoted(text)),
            &Metadata::Value(value) => self.typed_value_text(value),
            _ => format!("!{}", self.node_slots[node]),
        }
    }

    fn tuple_text(&self, operands: &[Option<MdNode>]) -> String {
        let operands = operands.iter().map(|&operand| match operand {
            Some(node) => self.node_text(node),
            None => "null".into(),
        });
        format!("!{{{}}}", comma_separated(operands))
    }

    fn debug_node_text(&self, kind: DebugNodeKind, fields: &[NamedField]) -> String {
        let fields = fields.iter().map(|&(name, field)| {
            let value = self.debug_field_text(field);
            // The fields of a `DIExpression` have no names.
            if name.is_empty() {
                value
            } else {
                format!("{name}: {value}")
            }
        });
        format!("!DI{kind:?}({})", comma_separated(fields))
    }

    fn debug_field_text(&self, field: DebugField) -> String {
        match field {
            DebugField::Number(number) => number.to_string(),
            DebugField::Flag(flag) => flag.to_string(),
            DebugField::Symbolic(name, _) => name.into(),
            DebugField::Node(node) => match self.module.md_contents(node) {
                // In a debug node, a string has no `!` before it.
                Metadata::String(text) => quoted(text),
                _ => self.node_text(node),
            },
        }
    }
}
