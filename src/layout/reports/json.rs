//! The table for programs. Keys may be added within a version, but none is removed or changes its meaning.

use serde_json::{Value, json};

use super::inventory::{Buffer, BufferInventory};
use super::member::{Member, keyword};
use crate::base::Result;

const VERSION: u32 = 1;

pub fn json(inventory: &BufferInventory) -> Result<String> {
    let configuration = inventory.configuration;
    let document = json!({
        "version": VERSION,
        "rules": configuration.rules.name,
        "majorness": keyword(configuration.majorness.unwrap_or_default()),
        "buffers": inventory.buffers.iter().map(|each| buffer(inventory, each)).collect::<Value>(),
    });
    Ok(format!("{document:#}\n"))
}

fn buffer(inventory: &BufferInventory, buffer: &Buffer) -> Value {
    let mut value = member(inventory, &inventory.contents(buffer));
    value["kind"] = buffer.kind.name().into();
    value["name"] = buffer.name.clone().into();
    value["size"] = inventory.size(buffer).into();
    value
}

fn member(inventory: &BufferInventory, part: &Member) -> Value {
    let mut value = json!({ "name": part.name, "type": part.type_name(), "offset": part.offset, "size": part.size() });
    let dimensions = part.dimensions();
    if !dimensions.is_empty() {
        let describe = |(length, stride)| json!({ "length": length, "stride": stride });
        value["array"] = dimensions.into_iter().map(describe).collect();
    }
    match part.numbers() {
        Some((scalar, shape)) => {
            value["scalar"] = scalar.name().into();
            (value["rows"], value["columns"]) = (shape.grid().0.into(), shape.grid().1.into());
        }
        None => {
            value["members"] = part
                .children()
                .iter()
                .map(|child| member(inventory, child))
                .collect()
        }
    }
    if let Some((down, across)) = part.matrix_steps() {
        value["majorness"] = keyword(part.majorness).into();
        value["majorness_source"] = inventory.source(part).into();
        (value["row_stride"], value["column_stride"]) = (down.into(), across.into());
    }
    if let Some(bits) = &part.bits {
        value["bits"] = json!({ "offset": bits.start, "width": bits.len() });
    }
    if let Some(fault) = part.fault() {
        value["fault"] = fault.into();
    }
    value
}
