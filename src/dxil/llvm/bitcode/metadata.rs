//! Writes the module's metadata, and the names of the kinds of attachment.

use super::bitstream::Encoding::{Array, Fixed, Literal, Vbr};
use super::codes::code;
use super::{BitcodeWriter, characters};
use crate::dxil::llvm::debug_metadata::DebugNodeKind;
use crate::dxil::llvm::metadata::{MdNode, Metadata};
use crate::dxil::llvm::module::Value;

/// The kinds of attachment that LLVM lists in every module, before the module's own.
pub(super) const BUILT_IN_ATTACHMENTS: [&str; 14] = [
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
        let module = self.module;
        let numbering = self.numbering;
        let is_location = |node: &MdNode| matches!(&module.metadata[node.index()], Metadata::Debug(it) if it.kind == DebugNodeKind::Location);
        let string =
            self.stream
                .define_abbreviation(&[Literal(code::METADATA_STRING), Array, Fixed(8)]);
        let location = numbering.nodes.iter().any(is_location).then(|| {
            let (line, column, node) = (Vbr(6), Vbr(8), Vbr(6));
            self.stream.define_abbreviation(&[
                Literal(code::METADATA_LOCATION),
                Fixed(1),
                line,
                column,
                node,
                node,
            ])
        });
        let name =
            self.stream
                .define_abbreviation(&[Literal(code::METADATA_NAME), Array, Fixed(8)]);

        let number = |node| u64::from(numbering.node_numbers[node]);
        let optional = |node: &Option<_>| node.map_or(0, |node| number(node) + 1);
        for node in &numbering.nodes {
            match &module.metadata[node.index()] {
                Metadata::String(text) => {
                    self.abbreviated_record(&string, code::METADATA_STRING, characters(text))
                }
                &Metadata::Value(value) => self.write_value_node(value),
                Metadata::Tuple(operands) => {
                    self.record(code::METADATA_NODE, operands.iter().map(optional))
                }
                Metadata::Distinct(operands) => {
                    self.record(code::METADATA_DISTINCT_NODE, operands.iter().map(optional))
                }
                Metadata::Debug(debug) => {
                    let abbreviation = location
                        .as_ref()
                        .filter(|_| debug.kind == DebugNodeKind::Location);
                    self.abbreviated_record(
                        abbreviation,
                        debug.kind as u32,
                        debug.bitcode_record(number),
                    );
                }
            }
        }
        for (text, nodes) in numbering.named_lists() {
            self.abbreviated_record(&name, code::METADATA_NAME, characters(text));
            self.record(code::METADATA_NAMED_NODE, nodes.map(number));
        }
    }

    /// Writes the record of a metadata node that wraps a value.
    pub(super) fn write_value_node(&mut self, value: Value) {
        self.record(
            code::METADATA_VALUE,
            [self.type_id_of(value), self.value_id(value)],
        );
    }

    /// Writes the name of each kind of metadata attachment.
    pub(super) fn write_attachment_kinds(&mut self) {
        let own = self.numbering.attachments.iter().map(|kind| kind.name());
        for (number, name) in (0..).zip(BUILT_IN_ATTACHMENTS.into_iter().chain(own)) {
            self.stream
                .record_with_text(code::METADATA_KIND, &[number], name);
        }
    }
}
