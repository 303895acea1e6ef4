//! Several configurations side by side, and the verdict on whether they read the same bytes.

use std::fmt::Write;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::advice;
use super::inventory::{BufferInventory, BufferKind, NOTHING};
use super::member::{Member, keyword, vector_word};
use super::table::columns;
use crate::types::{LayoutRule, Scalar, Shape};

/// One member under each configuration that has its buffer.
type Row<'t> = Vec<Option<Member<'t>>>;

struct Group<'t> {
    /// The first inventory that has the buffer, and the buffer's place in it.
    origin: (usize, usize),
    /// The surveys that have it.
    columns: Vec<usize>,
    rows: Vec<Row<'t>>,
}

/// Members are matched by their paths and not by their buffers, because Direct3D keeps in `$Globals` what Vulkan
/// makes a push constant. A name that occurs again, as in another namespace, is matched by its turn.
fn groups(surveys: &[BufferInventory]) -> Vec<Group<'_>> {
    let (mut origins, mut rows) = (IndexMap::new(), IndexMap::new());
    for (column, inventory) in surveys.iter().enumerate() {
        let (mut buffer_turns, mut turns) = (FxHashMap::default(), FxHashMap::default());
        for (index, buffer) in inventory.buffers.iter().enumerate() {
            let entry = origins.entry((&buffer.name, turn(&mut buffer_turns, &buffer.name)));
            let group = entry.index();
            entry.or_insert((column, index));
            for member in inventory.members(buffer) {
                let key = (member.path.clone(), turn(&mut turns, &member.path));
                let (_, row): &mut (usize, Row) = rows
                    .entry(key)
                    .or_insert((group, vec![None; surveys.len()]));
                row[column] = Some(member);
            }
        }
    }
    let mut groups: Vec<_> = origins
        .into_values()
        .map(|origin| Group {
            origin,
            columns: Vec::new(),
            rows: Vec::new(),
        })
        .collect();
    rows.into_values()
        .for_each(|(group, row)| groups[group].rows.push(row));
    for Group { columns, rows, .. } in &mut groups {
        *columns = (0..surveys.len())
            .filter(|&column| rows.iter().any(|row| row[column].is_some()))
            .collect();
        rows.iter_mut()
            .for_each(|row| *row = columns.iter().map(|&column| row[column].take()).collect());
    }
    groups.retain(|group| !group.rows.is_empty());
    groups
}

fn turn(turns: &mut FxHashMap<String, u32>, name: &str) -> u32 {
    *turns
        .entry(name.into())
        .and_modify(|turn| *turn += 1)
        .or_default()
}

/// All that decides which bytes a member is read from. A step that is never taken counts as 0.
#[derive(PartialEq)]
struct Footprint {
    offset: u64,
    dimensions: Vec<(Option<u32>, u64)>,
    numbers: Option<(Scalar, Shape)>,
    matrix_steps: Option<(u64, u64)>,
    bits: Option<std::ops::Range<u8>>,
}

fn footprint(member: &Member) -> Footprint {
    let taken = |is_taken: bool, step| if is_taken { step } else { 0 };
    let dimension = |(length, stride)| (length, taken(length != Some(1), stride));
    let (rows, columns) = member.numbers().map_or((1, 1), |(_, shape)| shape.grid());
    Footprint {
        offset: member.offset,
        dimensions: member.dimensions().into_iter().map(dimension).collect(),
        numbers: member.numbers(),
        matrix_steps: member
            .matrix_steps()
            .map(|(down, across)| (taken(rows > 1, down), taken(columns > 1, across))),
        bits: member.bits.clone(),
    }
}

fn differs(row: &Row, column: usize) -> bool {
    row[column].as_ref().map(footprint) != row[0].as_ref().map(footprint)
}

fn is_faulty(member: &Option<Member>) -> bool {
    member
        .as_ref()
        .is_some_and(|member| member.fault().is_some())
}

fn any<'r, 't>(row: &'r Row<'t>) -> &'r Member<'t> {
    row.iter()
        .flatten()
        .next()
        .expect("some configuration made the row")
}

/// `16 [32] c16`: the offset, each array stride, and a matrix's stride between columns or rows.
fn brief(member: &Member) -> String {
    let strides = member
        .dimensions()
        .into_iter()
        .map(|(_, stride)| format!(" [{stride}]"));
    let matrix = member
        .matrix_stride()
        .map(|stride| format!(" {}{stride}", &keyword(member.majorness)[..1]));
    std::iter::once(member.offset.to_string())
        .chain(strides)
        .chain(matrix)
        .collect()
}

const LEGEND: &str = "\
Each cell is an offset. [N] is an array's stride, and cN or rN a matrix's stride between columns or rows.
* marks what differs from the first column, and ! an offset that those rules refuse.
";

pub fn compare(surveys: &[BufferInventory]) -> String {
    let mut text = String::new();
    for Group {
        origin: (inventory, buffer),
        columns: present,
        rows,
    } in groups(surveys)
    {
        let buffer = &surveys[inventory].buffers[buffer];
        let names = present
            .iter()
            .map(|&column| surveys[column].configuration.to_string());
        let mut lines: Vec<Vec<String>> = vec![
            ["member".into(), "type".into()]
                .into_iter()
                .chain(names)
                .collect(),
        ];
        for row in &rows {
            let cell = |column: usize| {
                let marks = [
                    (differs(row, column), " *"),
                    (is_faulty(&row[column]), " !"),
                ];
                let marks: String = marks
                    .into_iter()
                    .filter_map(|(applies, mark)| applies.then_some(mark))
                    .collect();
                row[column].as_ref().map_or("absent".into(), brief) + &marks
            };
            let labels = [any(row).path.clone(), any(row).type_name()];
            lines.push(
                labels
                    .into_iter()
                    .chain((0..present.len()).map(cell))
                    .collect(),
            );
        }
        let size = |&column: &usize| {
            let is_like =
                |kind| (kind == BufferKind::Structured) == (buffer.kind == BufferKind::Structured);
            let twin = surveys[column]
                .buffers
                .iter()
                .find(|other| other.name == buffer.name && is_like(other.kind));
            twin.map_or(String::new(), |twin| surveys[column].size(twin).to_string())
        };
        lines.push(
            ["total".into(), String::new()]
                .into_iter()
                .chain(present.iter().map(size))
                .collect(),
        );
        _ = writeln!(text, "{}\n{}", buffer.title, columns(&lines, |_| false));
    }
    if text.is_empty() {
        NOTHING.into()
    } else {
        text + LEGEND
    }
}

/// `brief` in words.
fn describe(member: &Member) -> String {
    let strides = member
        .dimensions()
        .into_iter()
        .map(|(_, stride)| format!(", stride {stride}"));
    let matrix = member
        .matrix_stride()
        .map(|stride| format!(", {}s {stride} apart", vector_word(member.majorness)));
    let bits = member
        .bits
        .as_ref()
        .map(|bits| format!(", from bit {}", bits.start));
    let fault = member.fault().map(|fault| format!(", where it {fault}"));
    std::iter::once(format!("offset {}", member.offset))
        .chain(strides)
        .chain(matrix)
        .chain(bits)
        .chain(fault)
        .collect()
}

/// What a check found in one buffer.
struct Finding {
    origin: (usize, usize),
    lines: String,
    rules: Vec<LayoutRule>,
    /// Advice that needs no search.
    remarks: Vec<String>,
    /// Whether it is one buffer with the same declarations in each configuration, so that the search can trust the first.
    is_searchable: bool,
}

fn examine(group: &Group, surveys: &[BufferInventory]) -> Option<Finding> {
    let (mut lines, mut remarks, mut is_searchable) = (String::new(), Vec::new(), true);
    for row in &group.rows {
        let member = any(row);
        let is_pinned = |each: &Member| {
            each.placement
                .as_ref()
                .is_some_and(|at| at.field.vulkan_offset.is_some())
        };
        let is_same_type = row.iter().all(|each| {
            each.as_ref()
                .is_some_and(|e| e.type_name() == member.type_name())
        });
        is_searchable &= is_same_type && !row.iter().flatten().any(is_pinned);
        if row.iter().flatten().any(|each| each.depth == 0)
            && row.iter().flatten().any(|each| each.depth > 0)
        {
            let (name, ty) = (&member.name, member.type_name());
            remarks.push(format!(
                "Direct3D keeps the push constant `{name}` in `$Globals`; make it a `ConstantBuffer<{ty}>`"
            ));
        }
        if !(0..row.len()).any(|column| differs(row, column) || is_faulty(&row[column])) {
            continue;
        }
        let place = |(each, &column): (&Option<Member>, &usize)| {
            let ty = each
                .as_ref()
                .filter(|_| !is_same_type)
                .map_or(String::new(), |each| each.type_name() + " at ");
            format!(
                "{}: {ty}{}",
                surveys[column].configuration,
                each.as_ref().map_or("absent".into(), describe)
            )
        };
        let places: Vec<String> = row.iter().zip(&group.columns).map(place).collect();
        _ = writeln!(lines, "  `{}` differs. {}", member.path, places.join("; "));
        if row
            .iter()
            .flatten()
            .any(|each| each.majorness != member.majorness)
        {
            remarks.push(format!(
                "declare `{}` as `{}`, so that no flag moves it",
                member.name,
                keyword(member.majorness)
            ));
        }
        if row.iter().flatten().any(is_pinned) {
            remarks.push(format!(
                "`[[vk::offset]]` places `{}` only in Vulkan",
                member.name
            ));
        }
    }
    let rule = |column: usize| {
        group
            .rows
            .iter()
            .find_map(|row| Some(row[column].as_ref()?.rule))
    };
    let rules: Vec<_> = (0..group.columns.len()).filter_map(rule).collect();
    let has_these_rules = |row: &Row| {
        row.iter()
            .flatten()
            .zip(&rules)
            .all(|(each, &rule)| each.rule == rule)
    };
    is_searchable &= group.rows.iter().all(has_these_rules);
    (!lines.is_empty()).then_some(Finding {
        origin: group.origin,
        lines,
        rules,
        remarks,
        is_searchable,
    })
}

/// The report, and whether every buffer's bytes agree.
pub fn check(surveys: &mut [BufferInventory]) -> (String, bool) {
    let names = surveys
        .iter()
        .map(|inventory| inventory.configuration.to_string())
        .collect::<Vec<_>>()
        .join(" and ");
    let groups = groups(surveys);
    let count = groups
        .iter()
        .filter(|group| group.columns.len() > 1)
        .count();
    let findings: Vec<Finding> = groups
        .iter()
        .filter_map(|group| examine(group, surveys))
        .collect();
    let buffers = format!("{count} buffer{}", if count == 1 { "" } else { "s" });
    if findings.is_empty() {
        return (format!("{names} agree on {buffers}.\n"), true);
    }
    let mut text = String::new();
    for Finding {
        origin: (inventory, buffer),
        lines,
        rules,
        remarks,
        is_searchable,
    } in &findings
    {
        let BufferInventory { types, buffers, .. } = &mut surveys[*inventory];
        _ = write!(text, "{}\n{lines}", buffers[*buffer].title);
        let found = if *is_searchable {
            advice::advise(types, &buffers[*buffer], rules)
        } else {
            Vec::new()
        };
        remarks
            .iter()
            .chain(&found)
            .for_each(|advice| _ = writeln!(text, "  help: {advice}"));
        text.push('\n');
    }
    (
        format!(
            "{text}{names} disagree on {} of {buffers}.\n",
            findings.len()
        ),
        false,
    )
}
