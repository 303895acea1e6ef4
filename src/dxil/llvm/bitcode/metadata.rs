//! Writes a module's metadata as bitcode, and the names of the kinds of attachment.
//!
//! Each string, wrapped value, tuple and debug node is one record, and takes the next metadata
//! number. Where an operand may be null, it is written as its number plus 1, and null as 0. A named
//! list is two records, which take no number. `!dx.shaderModel = !{!{!"ps", i32 6}}` becomes:
//!
//! ```text
//! 0    STRING "ps"
//! 1    VALUE [the type i32, the constant 6]
//! 2    NODE [1, 2]
//!      NAME "dx.shaderModel"
//!      NAMED_NODE [2]
//! ```
//!
//! The record of a debug node starts with whether the node is `distinct`. Then it has every field
//! of its kind at a fixed position.

use super::bitstream::Abbreviation;
use super::bitstream::Encoding::{Array, Fixed, Literal, Vbr};
use super::codes::code;
use super::{BitcodeWriter, characters};
use crate::dxil::llvm::debug_metadata::{DebugField, DebugNode, DebugNodeKind};
use crate::dxil::llvm::metadata::{AttachmentKind, MdNode, Metadata};
use crate::dxil::llvm::module::Value;

/// The kinds of attachment that LLVM lists in every module, before the module's own.
const BUILT_IN_ATTACHMENTS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

impl BitcodeWriter<'_> {
    /// Writes the metadata nodes, and then the named metadata.
    pub(super) fn write_metadata(&mut self) {
        let numbering = self.numbering;
        let string_abbreviation = self.define_text_abbreviation(code::METADATA_STRING);
        let location_abbreviation = self.define_location_abbreviation();
        let name_abbreviation = self.define_text_abbreviation(code::METADATA_NAME);

        for &node in &numbering.nodes {
            match self.module.md_contents(node) {
                Metadata::String(text) => {
                    let fields = characters(text);
                    self.abbreviated_record(&string_abbreviation, code::METADATA_STRING, fields);
                }
                &Metadata::Value(value) => self.write_value_node(value),
                Metadata::Tuple(operands) => self.write_tuple(code::METADATA_NODE, operands),
                Metadata::Distinct(operands) => {
                    self.write_tuple(code::METADATA_DISTINCT_NODE, operands);
                }
                Metadata::Debug(debug_node) => {
                    self.write_debug_node(debug_node, location_abbreviation.as_ref());
                }
            }
        }

        for (name, operands) in numbering.named_lists() {
            self.abbreviated_record(&name_abbreviation, code::METADATA_NAME, characters(name));
            for operand in operands {
                self.fields.push(self.node_id(operand));
            }
            self.finish_record(code::METADATA_NAMED_NODE);
        }
    }

    /// Defines an abbreviation for the records with this code, which hold only bytes.
    fn define_text_abbreviation(&mut self, code: u32) -> Abbreviation {
        let encodings = [Literal(code), Array, Fixed(8)];
        self.stream.define_abbreviation(&encodings)
    }

    /// Defines the abbreviation for `DILocation` nodes, if the module has any.
    fn define_location_abbreviation(&mut self) -> Option<Abbreviation> {
        let is_location = |&node: &MdNode| match self.module.md_contents(node) {
            Metadata::Debug(debug_node) => debug_node.kind == DebugNodeKind::Location,
            _ => false,
        };
        if !self.numbering.nodes.iter().any(is_location) {
            return None;
        }
        Some(self.stream.define_abbreviation(&[
            Literal(code::METADATA_LOCATION),
            Fixed(1), // Whether the node is distinct.
            Vbr(6),   // The line.
            Vbr(8),   // The column.
            Vbr(6),   // The scope.
            Vbr(6),   // The location of the inlined call.
        ]))
    }

    /// Writes the record of a metadata node that wraps a value.
    pub(super) fn write_value_node(&mut self, value: Value) {
        let fields = [self.type_id_of(value), self.value_id(value)];
        self.record(code::METADATA_VALUE, fields);
    }

    fn write_tuple(&mut self, code: u32, operands: &[Option<MdNode>]) {
        for &operand in operands {
            self.fields.push(self.nullable_node_id(operand));
        }
        self.finish_record(code);
    }

    fn write_debug_node(&mut self, node: &DebugNode, location_abbreviation: Option<&Abbreviation>) {
        self.fields.push(node.distinct.is_some().into());
        if node.kind == DebugNodeKind::Expression {
            // An expression has no fixed fields, and is written as it is.
            for &(name, field) in &node.fields {
                self.push_debug_field(node.kind, name, field);
            }
        } else {
            for name in node.kind.record_fields() {
                let field = node.field(name).unwrap_or(DebugField::Number(0));
                self.push_debug_field(node.kind, name, field);
            }
        }

        let abbreviation = match node.kind {
            DebugNodeKind::Location => location_abbreviation,
            _ => None,
        };
        self.abbreviated_record(abbreviation, node.kind as u32, []);
    }

    /// Adds the field `name` of a debug node of this kind to the pending record.
    fn push_debug_field(&mut self, kind: DebugNodeKind, name: &str, field: DebugField) {
        let encoded = match field {
            DebugField::Number(number) => number,
            DebugField::Flag(flag) => flag.into(),
            DebugField::Node(node) => {
                debug_assert!(
                    kind.operand_fields().contains(&name),
                    "`{name}` is listed as an operand"
                );
                // The scope of a location is the one reference that cannot be null.
                if kind == DebugNodeKind::Location && name == "scope" {
                    self.node_id(node)
                } else {
                    self.nullable_node_id(Some(node))
                }
            }
        };
        self.fields.push(encoded);
    }

    /// Writes the number and the name of each kind of metadata attachment.
    pub(super) fn write_attachment_kinds(&mut self) {
        let used_kinds = self.numbering.attachment_kinds.iter();
        let used_names = used_kinds.map(|kind| kind.name());
        for (number, name) in (0..).zip(BUILT_IN_ATTACHMENTS.into_iter().chain(used_names)) {
            self.stream
                .record_with_text(code::METADATA_KIND, &[number], name);
        }
    }

    /// Returns the number that [`Self::write_attachment_kinds`] gives a kind of attachment.
    pub(super) fn attachment_kind_id(&self, kind: AttachmentKind) -> u64 {
        let used_kinds = &self.numbering.attachment_kinds;
        let position = used_kinds.iter().position(|&used| used == kind);
        (BUILT_IN_ATTACHMENTS.len() + position.expect("each kind in use is listed")) as u64
    }
}
