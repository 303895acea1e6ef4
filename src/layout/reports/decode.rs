//! The values that a shader would read from a raw dump of a buffer.

use super::inventory::{BufferInventory, BufferKind};
use super::member::{Cell, Member};
use super::table::columns;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::types::{Scalar, Shape, TyKind};

/// Reads the dump as each buffer that it is long enough for.
pub fn decode(inventory: &BufferInventory, dump: &[u8]) -> Result<String> {
    let length = dump.len() as u64;
    let needed = |buffer| extent(&inventory.contents(buffer));
    if let Some(least) = inventory
        .buffers
        .iter()
        .min_by_key(|buffer| needed(buffer))
        .filter(|b| needed(b) > length)
    {
        let message = format!(
            "the dump has {length} bytes, and `{}` needs {}",
            least.name,
            needed(least)
        );
        return Err(Diagnostic::error(Code::CommandLine, Span::NONE, message).into());
    }
    inventory.report(|buffer| {
        let (needed, stride) = (extent(&inventory.contents(buffer)), inventory.size(buffer));
        if needed > length {
            return Ok(format!(
                "  needs {needed} bytes, and the dump has {length}\n"
            ));
        }
        let is_repeated = buffer.kind == BufferKind::Structured && stride > 0;
        let count = if is_repeated {
            (length - needed) / stride + 1
        } else {
            1
        };
        limits::DECODED.check(
            count * inventory.types.contents(buffer.element).elements,
            Span::NONE,
        )?;
        let (whole, mut rows) = (
            inventory.whole(buffer),
            vec![["offset", "member", "value"].map(String::from).into()],
        );
        for index in 0..count as u32 {
            read(
                &if is_repeated {
                    whole.element(index)
                } else {
                    whole.clone()
                },
                dump,
                &mut rows,
            );
        }
        let rest = match length.saturating_sub(count * stride) {
            0 => String::new(),
            rest => format!("  {rest} more bytes are not read\n"),
        };
        Ok(columns(&rows, |column| column == 0) + &rest)
    })
}

/// Where the last scalar ends.
fn extent(member: &Member) -> u64 {
    if let TyKind::Array(_, length) = member.types.kind(member.ty) {
        return extent(&member.element(length.unwrap_or(1).saturating_sub(1)));
    }
    if member.numbers().is_none() {
        return member.children().iter().map(extent).max().unwrap_or(0);
    }
    scalars(member)
        .iter()
        .map(|cell| cell.bytes.end)
        .max()
        .unwrap_or(0)
}

fn scalars(member: &Member) -> Vec<Cell> {
    let mut cells = Vec::new();
    member.cells(false, usize::MAX, &mut cells);
    cells
}

/// Adds a line for each scalar, vector and row of a matrix.
fn read(member: &Member, dump: &[u8], rows: &mut Vec<Vec<String>>) {
    if let TyKind::Array(_, length) = member.types.kind(member.ty) {
        return (0..length.unwrap_or(0)).for_each(|index| read(&member.element(index), dump, rows));
    }
    let Some((scalar, shape)) = member.numbers() else {
        return member
            .children()
            .iter()
            .for_each(|child| read(child, dump, rows));
    };
    for (index, row) in scalars(member).chunks(shape.grid().1.into()).enumerate() {
        let values = row
            .iter()
            .map(|cell| value(cell, scalar, dump))
            .collect::<Vec<_>>()
            .join(", ");
        let (path, values) = match shape {
            Shape::Scalar => (member.path.clone(), values),
            Shape::Vector(_) => (member.path.clone(), format!("({values})")),
            Shape::Matrix(..) => (format!("{}[{index}]", member.path), format!("({values})")),
        };
        rows.push(vec![row[0].bytes.start.to_string(), path, values]);
    }
}

fn value(cell: &Cell, scalar: Scalar, dump: &[u8]) -> String {
    let bytes = &dump[cell.bytes.start as usize..cell.bytes.end as usize];
    let unit = bytes
        .iter()
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let bits = cell.bits.clone().unwrap_or(0..scalar.bits() as u8);
    let (at_top, spare) = (unit << (64 - bits.end), 64 - bits.len());
    match scalar {
        Scalar::Bool => (at_top >> spare != 0).to_string(),
        Scalar::F64 => format!("{:?}", scalar.decode_float(unit)),
        _ if scalar.is_float() => format!("{:?}", scalar.decode_float(unit) as f32),
        _ if scalar.is_signed() => (at_top as i64 >> spare).to_string(),
        _ => (at_top >> spare).to_string(),
    }
}
