//! `hlslc layout --emit json`: the layout of each buffer as a JSON document, for programs.
//!
//! The document is a public format, which the book's page on buffer layouts describes.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::base::Result;
use crate::layout::buffer::Buffer;
use crate::layout::files::FileLayouts;
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::majorness_keyword;
use crate::layout::member::Member;

/// The version of the format. Keys may be added within a version, but no key may be removed or
/// change its meaning.
const VERSION: u32 = 1;

/// Makes the document that describes every buffer of the files. A buffer that several of them have
/// is listed for the first.
pub fn json(files: &[FileLayouts]) -> Result<String> {
    let mut listed = FxHashSet::default();
    let mut buffers = Vec::new();
    for file in files {
        let inventory = &file[0];
        let describe = |buffer| buffer_json(inventory, buffer);
        let mut objects: Vec<Value> = inventory.buffers.iter().map(describe).collect();
        objects.retain(|object| !listed.contains(object));
        listed.extend(objects.iter().cloned());
        for mut object in objects {
            object["file"] = inventory.file_name.clone().into();
            buffers.push(object);
        }
    }

    let configuration = files[0][0].configuration;
    let document = json!({
        "version": VERSION,
        "rules": configuration.rules.name,
        "majorness": majorness_keyword(configuration.majorness.unwrap_or_default()),
        "buffers": buffers,
    });
    Ok(format!("{document:#}\n"))
}

/// Describes a buffer like the member that it holds, but with the buffer's own kind, name and size.
fn buffer_json(inventory: &BufferInventory, buffer: &Buffer) -> Value {
    let mut object = member_json(inventory, &inventory.contents(buffer));
    object["kind"] = buffer.kind.name().into();
    object["name"] = buffer.name.clone().into();
    object["size"] = inventory.size(buffer).into();
    object
}

/// Describes a member, with its own members. A key that does not apply to it is left out.
fn member_json(inventory: &BufferInventory, member: &Member) -> Value {
    let mut object = json!({
        "name": member.name,
        "type": member.type_name(),
        "offset": member.offset,
        "size": member.size(),
    });

    if member.is_array() {
        object["array"] = member
            .dimensions()
            .iter()
            .map(|dimension| json!({ "length": dimension.length, "stride": dimension.stride }))
            .collect();
    }

    if let Some((scalar, shape)) = member.numeric_type() {
        let (rows, columns) = shape.grid();
        object["scalar"] = scalar.name().into();
        object["rows"] = rows.into();
        object["columns"] = columns.into();
    } else {
        object["members"] = member
            .children()
            .iter()
            .map(|child| member_json(inventory, child))
            .collect();
    }

    if let Some(steps) = member.matrix_steps() {
        object["majorness"] = majorness_keyword(member.majorness).into();
        object["majorness_source"] = inventory.majorness_cause(member).name().into();
        object["row_stride"] = steps.next_row.into();
        object["column_stride"] = steps.next_column.into();
    }
    if let Some(bits) = &member.bits {
        object["bits"] = json!({ "offset": bits.start, "width": bits.len() });
    }
    if let Some(problem) = member.offset_error() {
        object["fault"] = problem.into();
    }
    object
}
