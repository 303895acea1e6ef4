//! Writes metadata: the named lists, the nodes, and references to them.
//!
//! ```text
//! !llvm.ident = !{!0}
//! !0 = !{!"text", i32 1, null, !1}
//! !1 = !DIFile(filename: "a.hlsl", directory: "")
//! ```

use std::fmt::{self, Display, Formatter};

use super::literals::{MetadataName, Quoted};
use super::{Printer, dwarf_names, start_section, write_if, write_separated};
use crate::reader::bitcode::debug_nodes::{DebugFieldKind, DebugNodeKind, EXPRESSION, FieldFormat};
use crate::reader::bitcode::{Attachment, DebugField, Metadata, MetadataId};

/// Displays a reference to metadata: `null`, a string, a value, or the slot of a node.
pub struct NodeOperand<'a> {
    printer: &'a Printer<'a>,
    node: Option<MetadataId>,
}

impl Display for NodeOperand<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let printer = self.printer;
        let Some(node) = self.node else {
            return f.write_str("null");
        };
        match (&printer.module.metadata[node], printer.slots.metadata[node]) {
            (Metadata::String(bytes), _) => write!(f, "!{}", Quoted(bytes)),
            (Metadata::Value(value), _) => printer.typed(*value).fmt(f),
            (_, Some(slot)) => write!(f, "!{slot}"),
            (_, None) => f.write_str("<badref>"),
        }
    }
}

impl Printer<'_> {
    pub(super) fn node(&self, node: Option<MetadataId>) -> NodeOperand<'_> {
        NodeOperand {
            printer: self,
            node,
        }
    }

    /// Writes each attachment after `separator`.
    pub(super) fn write_attachments(
        &self,
        f: &mut Formatter,
        separator: &str,
        attachments: &[Attachment],
    ) -> fmt::Result {
        for attachment in attachments {
            let kind = MetadataName(&self.module.attachment_kinds[&attachment.kind]);
            write!(f, "{separator}{kind} {}", self.node(Some(attachment.node)))?;
        }
        Ok(())
    }

    /// Writes the named metadata, and then the nodes.
    pub(super) fn write_metadata(&self, f: &mut Formatter) -> fmt::Result {
        start_section(f, self.module.named_metadata.len())?;
        for list in &self.module.named_metadata {
            write!(f, "{} = !{{", MetadataName(&list.name))?;
            let operands = list.operands.iter().map(|&node| self.node(Some(node)));
            write_separated(f, ", ", operands)?;
            writeln!(f, "}}")?;
        }

        start_section(f, self.slots.nodes.len())?;
        for (slot, &node) in self.slots.nodes.iter().enumerate() {
            write!(f, "!{slot} = ")?;
            self.write_node_body(f, node)?;
            writeln!(f)?;
        }
        Ok(())
    }

    /// Writes the contents of a tuple or of a debug node.
    pub(super) fn write_node_body(&self, f: &mut Formatter, node: MetadataId) -> fmt::Result {
        match &self.module.metadata[node] {
            Metadata::Tuple {
                operands,
                is_distinct,
            } => {
                write_if(f, *is_distinct, "distinct ")?;
                f.write_str("!{")?;
                write_separated(f, ", ", operands.iter().map(|&operand| self.node(operand)))?;
                f.write_str("}")
            }
            Metadata::Debug {
                kind,
                fields,
                is_distinct,
            } => {
                write_if(f, *is_distinct, "distinct ")?;
                write!(f, "!{}(", kind.name)?;
                if kind.code == EXPRESSION {
                    write_expression(f, fields)?;
                } else {
                    self.write_debug_fields(f, kind, fields)?;
                }
                f.write_str(")")
            }
            Metadata::String(_) | Metadata::Value(_) => self.node(Some(node)).fmt(f),
        }
    }

    fn write_debug_fields(
        &self,
        f: &mut Formatter,
        kind: &DebugNodeKind,
        fields: &[DebugField],
    ) -> fmt::Result {
        let printed = kind
            .fields
            .iter()
            .filter(|field| self.is_printed(field, fields));
        for (index, field) in printed.enumerate() {
            write_if(f, index > 0, ", ")?;
            write!(f, "{}: ", field.name)?;
            match fields[field.position] {
                DebugField::Number(number) => write_debug_number(f, field.format, number)?,
                DebugField::Reference(node) if field.format == FieldFormat::Text => {
                    Quoted(self.text(node)).fmt(f)?;
                }
                DebugField::Reference(node) => self.node(node).fmt(f)?,
            }
        }
        Ok(())
    }

    /// Whether `field` is printed in a node with these `fields`.
    fn is_printed(&self, field: &DebugFieldKind, fields: &[DebugField]) -> bool {
        let is_empty = match (fields[field.position], field.format) {
            (DebugField::Number(tag), FieldFormat::TagUnless(usual)) => return tag != usual,
            // The position of a parameter is printed even when it is 0.
            (DebugField::Number(0), _) if field.name == "arg" => {
                fields[0] == DebugField::Number(dwarf_names::AUTO_VARIABLE)
            }
            (DebugField::Number(number), _) => number == 0,
            (DebugField::Reference(node), FieldFormat::Text) => self.text(node).is_empty(),
            (DebugField::Reference(node), _) => node.is_none(),
        };
        field.is_always_printed || !is_empty
    }

    /// The bytes of a string. Anything else counts as an empty string.
    pub(super) fn text(&self, node: Option<MetadataId>) -> &[u8] {
        match node.map(|node| &self.module.metadata[node]) {
            Some(Metadata::String(bytes)) => bytes,
            _ => &[],
        }
    }
}

fn write_debug_number(f: &mut Formatter, format: FieldFormat, number: u64) -> fmt::Result {
    let names = match format {
        FieldFormat::Signed => return write!(f, "{}", number as i64),
        FieldFormat::Rotated if number & 1 == 1 => return write!(f, "{}", !(number >> 1) as i64),
        FieldFormat::Rotated => return write!(f, "{}", number >> 1),
        FieldFormat::Boolean => return write!(f, "{}", number != 0),
        FieldFormat::Flags => return write_debug_flags(f, number),
        FieldFormat::Tag | FieldFormat::TagUnless(_) => dwarf_names::TAGS,
        FieldFormat::Encoding => dwarf_names::ENCODINGS,
        FieldFormat::Language => dwarf_names::LANGUAGES,
        FieldFormat::Virtuality => dwarf_names::VIRTUALITIES,
        _ => &[],
    };
    match names.iter().find(|&&(known, _)| known == number) {
        Some((_, name)) => f.write_str(name),
        None => write!(f, "{number}"),
    }
}

/// Writes the names of the flags, and then the bits that have no name as a number.
fn write_debug_flags(f: &mut Formatter, flags: u64) -> fmt::Result {
    let mut remaining = flags;
    for &(bits, name) in dwarf_names::FLAGS {
        if remaining & bits == bits {
            write_if(f, remaining != flags, " | ")?;
            f.write_str(name)?;
            remaining &= !bits;
        }
    }
    if remaining != 0 {
        write_if(f, remaining != flags, " | ")?;
        write!(f, "{remaining}")?;
    }
    Ok(())
}

/// Writes the operations of a `DIExpression`, each followed by its operands. From an operation
/// that is not known on, it writes only numbers.
fn write_expression(f: &mut Formatter, fields: &[DebugField]) -> fmt::Result {
    let mut pending_operands = 0;
    for (index, field) in fields.iter().enumerate() {
        let DebugField::Number(number) = *field else {
            continue;
        };
        write_if(f, index > 0, ", ")?;
        if pending_operands > 0 {
            pending_operands -= 1;
            write!(f, "{number}")?;
        } else if let Some((name, operand_count)) = dwarf_names::expression_operation(number) {
            pending_operands = operand_count;
            f.write_str(name)?;
        } else {
            pending_operands = fields.len();
            write!(f, "{number}")?;
        }
    }
    Ok(())
}
