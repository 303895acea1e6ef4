//! Reads `dx.typeAnnotations`, which says what an LLVM struct does not: the names of its fields,
//! their offsets in a constant buffer, and their HLSL types.
//!
//! ```text
//! !dx.typeAnnotations = !{!{i32 0, %struct.Light undef, !1, ...}, !{i32 1, ...functions}}
//! !1 = !{size, a list of tags and values for each field, optional template arguments}
//! ```

use rustc_hash::FxHashMap;

use super::node::Node;
use crate::dxil::metadata::type_annotations::{ROW_MAJOR, STRUCT_ANNOTATIONS_TAG, tag};
use crate::reader::bitcode::{Type, TypeId};

#[derive(Debug)]
pub struct StructAnnotation<'a> {
    /// The size in a constant buffer. It is 0 if the struct is empty or holds only resources.
    pub size: u32,
    /// One annotation for each field of the LLVM struct. An empty struct may have none, though its
    /// LLVM type has a byte.
    pub fields: Vec<FieldAnnotation<'a>>,
}

#[derive(Debug, Default)]
pub struct FieldAnnotation<'a> {
    /// The name is empty for a base class, and for an integer that holds bit-fields.
    pub name: &'a str,
    /// The offset in bytes in a constant buffer, from the start of the struct. That of a bit-field
    /// is in bits.
    pub offset: Option<u32>,
    /// DXIL's `ComponentType`, which is 0 for a struct.
    pub component_type: u32,
    pub matrix: Option<MatrixAnnotation>,
    /// The number of components of a vector. It is 0 for other types, and in older modules.
    pub vector_size: u32,
    /// Whether the code reads this member of a constant buffer.
    pub is_used: bool,
    /// The bit-fields that are packed into this field.
    pub bit_fields: Vec<FieldAnnotation<'a>>,
    /// The width of a bit-field.
    pub bit_width: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct MatrixAnnotation {
    pub rows: u32,
    pub columns: u32,
    pub is_row_major: bool,
}

pub(super) fn read_annotations<'a>(
    lists: &[Node<'a, '_>],
) -> Option<FxHashMap<TypeId, StructAnnotation<'a>>> {
    let mut annotations = FxHashMap::default();
    for list in lists {
        if list.word(0)? != STRUCT_ANNOTATIONS_TAG {
            continue;
        }
        for index in (1..list.len()).step_by(2) {
            let ty = list.module.values[list.value(index)?].ty;
            let field_count = match &list.module.types[ty] {
                Type::Struct { fields, .. } => fields.len(),
                Type::Opaque { .. } => 0,
                _ => return None,
            };
            annotations.insert(ty, read_struct(list.node(index + 1)?, field_count)?);
        }
    }
    Some(annotations)
}

fn read_struct<'a>(node: Node<'a, '_>, field_count: usize) -> Option<StructAnnotation<'a>> {
    let mut fields = Vec::new();
    if node.len() > 1 {
        for index in 1..=field_count {
            fields.push(read_field(node.node(index)?)?);
        }
    }
    Some(StructAnnotation {
        size: node.word(0)?,
        fields,
    })
}

fn read_field<'a>(node: Node<'a, '_>) -> Option<FieldAnnotation<'a>> {
    let mut field = read_without_bit_fields(node)?;
    for (tag, index) in node.tags()? {
        if tag == tag::BIT_FIELDS {
            field.bit_fields = node.list(index, read_without_bit_fields)?;
        }
    }
    Some(field)
}

/// Reads the tags that a field and a bit-field share.
fn read_without_bit_fields<'a>(node: Node<'a, '_>) -> Option<FieldAnnotation<'a>> {
    let mut field = FieldAnnotation::default();
    for (tag, index) in node.tags()? {
        match tag {
            tag::NAME => field.name = node.string(index)?,
            tag::OFFSET => field.offset = Some(node.word(index)?),
            tag::COMPONENT_TYPE => field.component_type = node.word(index)?,
            tag::VECTOR_SIZE => field.vector_size = node.word(index)?,
            tag::USED => field.is_used = node.flag(index)?,
            tag::BIT_WIDTH => field.bit_width = node.word(index)?,
            tag::MATRIX => {
                let [rows, columns, orientation] = node.node(index)?.words()?;
                field.matrix = Some(MatrixAnnotation {
                    rows,
                    columns,
                    is_row_major: orientation == ROW_MAJOR,
                });
            }
            _ => {}
        }
    }
    Some(field)
}
