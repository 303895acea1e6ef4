//! The playground's layout view and cast view, as JSON.
//!
//! They have the facts of `--compare`, `--map` and `--explain`, from the same code, in a form that
//! a page can draw. The page's `answers.ts` describes each key. The form is not stable.

use std::ops::Range;

use serde_json::{Value, json};

use super::cast_trace::{CastTrace, operand_cells};
use super::explain::{explain_member, without_subscripts};
use super::grid::{Grid, Legend, Tile};
use crate::base::Result;
use crate::layout::cells::Cell;
use crate::layout::comparison::{MatchedBuffer, MatchedMember, match_buffers};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::stored_vector_noun;
use crate::layout::member::Member;

/// Given an inventory's index and the bytes of a declared name, finds all the places of that name.
pub type FindUses<'f> = &'f dyn Fn(usize, Range<usize>) -> Vec<Range<usize>>;

/// Describes each buffer of one file under the configurations of `inventories`: its members, the
/// rules that place them, and its rows of tiles. Fails if a buffer is too large to draw.
pub fn layout_view(inventories: &[BufferInventory], find_uses: FindUses) -> Result<Value> {
    let mut buffers = Vec::new();
    for matched in match_buffers(inventories) {
        let mut members = Vec::new();
        for member in &matched.members {
            members.push(member_row(inventories, &matched, member, find_uses));
        }
        buffers.push(json!({
            "title": matched.title,
            "members": members,
            "pictures": pictures(inventories, &matched)?,
        }));
    }
    Ok(buffers.into())
}

/// One member, with its placement under each configuration, or null where it is absent.
fn member_row(
    inventories: &[BufferInventory],
    matched: &MatchedBuffer,
    member: &MatchedMember,
    find_uses: FindUses,
) -> Value {
    let mut placements = vec![Value::Null; inventories.len()];
    let mut ranges = Vec::new();
    let mut differs = matched.columns.len() < inventories.len();
    for (column, &index) in matched.columns.iter().enumerate() {
        differs |= member.differs_from_first(column);
        let Some(version) = &member.versions[column] else {
            continue;
        };
        let inventory = &inventories[index];
        placements[index] = placement(inventory, version);
        if ranges.is_empty()
            && let Some(name) = declared_name(inventory, version)
        {
            ranges = find_uses(index, name);
        }
    }

    let first = member.first();
    let ranges: Vec<Value> = ranges.iter().map(range_json).collect();
    json!({
        "key": without_subscripts(&first.path),
        "name": first.name,
        "depth": first.depth,
        "type": first.type_name(),
        "differs": differs,
        "ranges": ranges,
        "placements": placements,
    })
}

/// The bytes of a member's name in its declaration, if that is in the inventory's own file.
fn declared_name(inventory: &BufferInventory, member: &Member) -> Option<Range<usize>> {
    let span = match &member.placement {
        Some(placement) => {
            let mut bit_fields = placement.field.bit_fields.iter();
            let bit_field = bit_fields.find(|bits| bits.name == member.name);
            bit_field.map_or(placement.field.span, |bits| bits.span)
        }
        None => {
            let mut buffers = inventory.buffers.iter();
            let buffer = buffers.find(|buffer| buffer.name == member.name)?;
            inventory.places.name_of(buffer)?
        }
    };
    inventory.places.in_file(&inventory.file_name, span)
}

fn placement(inventory: &BufferInventory, member: &Member) -> Value {
    let dimensions = member.dimensions();
    let array_strides: Vec<u64> = dimensions.iter().map(|each| each.stride).collect();
    let matrix = member.matrix_stride().map(|stride| {
        let vector = stored_vector_noun(member.majorness);
        json!({ "vector": vector, "stride": stride })
    });
    json!({
        "offset": member.offset,
        "size": member.size(),
        "arrayStrides": array_strides,
        "matrix": matrix,
        "isRefused": member.offset_error().is_some(),
        "rule": explain_member(inventory, member),
    })
}

/// For each configuration, the grids of the buffers that hold the members. There is usually one.
fn pictures(inventories: &[BufferInventory], matched: &MatchedBuffer) -> Result<Vec<Vec<Value>>> {
    let mut pictures = vec![Vec::new(); inventories.len()];
    let mut legend = Legend::default();
    for holder in &matched.holders {
        let inventory = &inventories[holder.inventory];
        let buffer = &inventory.buffers[holder.buffer];

        let mut rows = Vec::new();
        for row in Grid::new(inventory, buffer, &mut legend)?.rows {
            let tiles: Vec<Value> = row.tiles.iter().map(tile_json).collect();
            rows.push(json!({ "offset": row.offset, "tiles": tiles }));
        }
        pictures[holder.inventory].push(json!({
            "title": buffer.title,
            "size": inventory.size(buffer),
            "isPerElement": buffer.is_structured(),
            "rows": rows,
        }));
    }
    Ok(pictures)
}

fn tile_json(tile: &Tile) -> Value {
    let owner = tile.member.as_ref().map(|owner| {
        let paths = owner.paths.iter();
        let keys: Vec<String> = paths.map(|path| without_subscripts(path)).collect();
        json!({ "keys": keys, "colour": owner.colour, "hasMoved": owner.has_moved })
    });
    json!({ "bytes": tile.bytes, "label": tile.label, "owner": owner })
}

/// Describes each cast that reads a buffer, from two inventories of one shader that were made with
/// `-Zpc` and with `-Zpr`.
pub fn cast_view(column_major: &BufferInventory, row_major: &BufferInventory) -> Value {
    let mut casts = Vec::new();
    for index in 0..column_major.casts.len() {
        let Some(trace) = CastTrace::new(column_major, row_major, index) else {
            continue;
        };
        let mut elements = Vec::new();
        for element in &trace.elements {
            let sources = [cell_json(&element.with_zpc), cell_json(&element.with_zpr)];
            elements.push(json!({ "path": element.path, "sources": sources }));
        }
        let operands = [column_major, row_major].map(|inventory| {
            let cells = operand_cells(&inventory.casts[index], inventory);
            Value::from_iter(cells.iter().map(cell_json))
        });

        let places = &column_major.places;
        let range = places.in_file(&column_major.file_name, trace.cast.span);
        casts.push(json!({
            "text": trace.cast.text,
            "ranges": Value::from_iter(range.iter().map(range_json)),
            "resultType": trace.result_type,
            "elements": elements,
            "unlisted": trace.unlisted,
            "operands": operands,
            "conclusion": trace.conclusion(),
        }));
    }
    casts.into()
}

fn cell_json(cell: &Cell) -> Value {
    json!({ "path": cell.path, "start": cell.bytes.start, "end": cell.bytes.end })
}

/// Some bytes of the source. The page turns each object with these keys into editor positions.
pub fn range_json(range: &Range<usize>) -> Value {
    json!({ "from": range.start, "to": range.end })
}
