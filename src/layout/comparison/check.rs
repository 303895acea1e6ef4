//! `hlslc layout --check`: decides whether several configurations read every member of every buffer
//! from the same bytes, and suggests a remedy where they do not.
//!
//! ```text
//! same bytes: cbuffer Object
//!
//! cbuffer Frame
//!   `time` differs. dx: offset 36; vk: offset 48
//!   help: widen `weights` to `float4[3]`
//!   help: or, instead, put the members in the order `time`, `weights`
//!
//! dx and vk disagree on 1 of 2 buffers.
//! ```
//!
//! Some help follows directly from the kind of difference, such as a matrix whose majorness depends
//! on a flag. The rest comes from the search in `advice.rs`.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::matching::{BufferIndex, MatchedBuffer, MatchedMember, match_buffers};
use super::{advice, compare};
use crate::layout::files::{FileLayouts, file_heading};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::{majorness_keyword, stored_vector_noun};
use crate::layout::member::Member;
use crate::types::LayoutRule;

/// A buffer on which the configurations disagree.
struct Disagreement {
    origin: BufferIndex,
    title: String,
    /// One line of the report for each member that differs.
    differences: Vec<String>,
    /// The help that needs no search.
    help: Vec<String>,
    /// The buffer's rule under each configuration, if a search for a remedy is possible.
    searchable_rules: Option<Vec<LayoutRule>>,
}

/// Checks the files, each of which has an inventory for each configuration. Returns the report, and
/// whether something was compared and the configurations agree on all of it.
///
/// The inventories are mutable because the search for a remedy adds types to their tables.
pub fn check(files: &mut [FileLayouts]) -> (String, bool) {
    let has_several_files = files.len() > 1;
    let mut tally = Tally::default();
    let mut text = String::new();
    for file in files.iter_mut() {
        let sections = check_file(file, &mut tally);
        if has_several_files && !sections.is_empty() {
            _ = writeln!(text, "{}", file_heading(file));
        }
        for section in sections {
            _ = writeln!(text, "{section}");
        }
    }

    let names = configuration_names(files[0].iter());
    let compared = match tally.compared {
        1 => "1 buffer".into(),
        count => format!("{count} buffers"),
    };
    _ = match tally.disagreeing {
        0 if tally.compared == 0 => writeln!(text, "{names} share no buffer to compare."),
        0 => writeln!(text, "{names} agree on {compared}."),
        count => writeln!(text, "{names} disagree on {count} of {compared}."),
    };
    (text, tally.compared > 0 && tally.disagreeing == 0)
}

/// What the check has seen so far, in all files.
#[derive(Default)]
struct Tally {
    /// The tables of the buffers in earlier files, and the places of their first errors.
    reported: FxHashSet<String>,
    compared: usize,
    disagreeing: usize,
}

/// The sections of the report on one file: a list of what agrees and of what could not be compared,
/// and then each disagreement.
fn check_file(inventories: &mut [BufferInventory], tally: &mut Tally) -> Vec<String> {
    let mut list = String::new();
    let mut disagreements = Vec::new();
    let mut tables = Vec::new();
    for buffer in match_buffers(inventories) {
        let table = compare::buffer_section(inventories, &buffer);
        if tally.reported.contains(&table) {
            continue;
        }
        tables.push(table);

        let is_shared = buffer.columns.len() > 1;
        tally.compared += usize::from(is_shared);
        match examine_buffer(&buffer, inventories) {
            Some(disagreement) => disagreements.push(disagreement),
            None if is_shared => _ = writeln!(list, "same bytes: {}", buffer.title),
            None => {}
        }
        if buffer.columns.len() < inventories.len() {
            let names = configuration_names(buffer.columns.iter().map(|&i| &inventories[i]));
            _ = writeln!(list, "not compared: {}, only in {names}", buffer.title);
        }
    }
    tally.reported.extend(tables);

    for inventory in inventories.iter() {
        if let Some(place) = &inventory.first_error
            && tally.reported.insert(place.clone())
        {
            let what = "any buffer that only code with an error uses";
            _ = writeln!(list, "not compared: {what}, as at {place}");
        }
    }

    let mut sections = Vec::new();
    if !list.is_empty() {
        sections.push(list);
    }
    tally.disagreeing += disagreements.len();
    for disagreement in disagreements {
        sections.push(disagreement_section(disagreement, inventories));
    }
    sections
}

/// Text such as "dx and vk".
fn configuration_names<'i>(inventories: impl Iterator<Item = &'i BufferInventory>) -> String {
    let names = inventories.map(|inventory| inventory.configuration.to_string());
    Vec::from_iter(names).join(" and ")
}

/// The part of the report on one buffer: its title, its differences, and all the help for them.
fn disagreement_section(disagreement: Disagreement, inventories: &mut [BufferInventory]) -> String {
    let inventory = &mut inventories[disagreement.origin.inventory];
    let buffer = &inventory.buffers[disagreement.origin.buffer];

    let mut help = disagreement.help;
    if let Some(rules) = &disagreement.searchable_rules {
        help.extend(advice::advise(&mut inventory.types, buffer, rules));
    }

    let mut text = format!("{}\n", disagreement.title);
    for difference in &disagreement.differences {
        _ = writeln!(text, "  {difference}");
    }
    for line in &help {
        _ = writeln!(text, "  help: {line}");
    }
    text
}

/// Compares each member of `buffer` across the configurations. Returns `None` if they all agree.
fn examine_buffer(buffer: &MatchedBuffer, inventories: &[BufferInventory]) -> Option<Disagreement> {
    let mut differences = Vec::new();
    let mut help = Vec::new();

    for member in &buffer.members {
        let first = member.first();
        let name = &first.name;

        // A push constant is a whole buffer in Vulkan, and a member of `$Globals` in Direct3D.
        let is_a_buffer = member.present().any(|version| version.depth == 0);
        let is_in_a_buffer = member.present().any(|version| version.depth > 0);
        if is_a_buffer && is_in_a_buffer {
            help.push(format!(
                "Direct3D keeps the push constant `{name}` in `$Globals`; \
                 make it a `ConstantBuffer<{}>`",
                first.type_name()
            ));
        }

        let disagrees = (0..buffer.columns.len())
            .any(|column| member.differs_from_first(column) || member.has_offset_error(column));
        if !disagrees {
            continue;
        }
        differences.push(describe_difference(member, buffer, inventories));

        let majorness_varies = member
            .present()
            .any(|version| version.majorness != first.majorness);
        if majorness_varies {
            let keyword = majorness_keyword(first.majorness);
            help.push(format!(
                "declare `{name}` as `{keyword}`, so that no flag moves it"
            ));
        }
        if member.present().any(has_vulkan_offset) {
            help.push(format!("`[[vk::offset]]` places `{name}` only in Vulkan"));
        }
    }

    if differences.is_empty() {
        return None;
    }
    Some(Disagreement {
        origin: buffer.origin,
        title: buffer.title.clone(),
        differences,
        help,
        searchable_rules: searchable_rules(buffer),
    })
}

/// The layout rule of `buffer` in each column, if the columns differ in nothing but their rules.
///
/// The search for a remedy lays out the first configuration's declarations by every rule. So it can
/// be trusted only if each configuration has the same members, all in one buffer.
fn searchable_rules(buffer: &MatchedBuffer) -> Option<Vec<LayoutRule>> {
    let rules_of = |member: &MatchedMember| -> Vec<LayoutRule> {
        member.present().map(|version| version.rule).collect()
    };
    let rules = rules_of(buffer.members.first()?);
    for member in &buffer.members {
        if !has_one_type(member)
            || member.present().any(has_vulkan_offset)
            || rules_of(member) != rules
        {
            return None;
        }
    }
    Some(rules)
}

/// Whether every configuration has the member, and gives it the same type.
fn has_one_type(member: &MatchedMember) -> bool {
    let type_name = member.first().type_name();
    member.versions.iter().all(|version| match version {
        Some(version) => version.type_name() == type_name,
        None => false,
    })
}

fn has_vulkan_offset(member: &Member) -> bool {
    match &member.placement {
        Some(placement) => placement.field.vulkan_offset.is_some(),
        None => false,
    }
}

/// The line that says where a member lies under each configuration. It names the member's types
/// only if they differ.
fn describe_difference(
    member: &MatchedMember,
    buffer: &MatchedBuffer,
    inventories: &[BufferInventory],
) -> String {
    let shows_types = !has_one_type(member);
    let mut positions = Vec::new();
    for (version, &index) in member.versions.iter().zip(&buffer.columns) {
        let position = match version {
            None => "absent".into(),
            Some(version) if shows_types => {
                format!("{} at {}", version.type_name(), describe_position(version))
            }
            Some(version) => describe_position(version),
        };
        let configuration = inventories[index].configuration;
        positions.push(format!("{configuration}: {position}"));
    }
    let path = &member.first().path;
    format!("`{path}` differs. {}", positions.join("; "))
}

/// A member's position in words, such as "offset 16, stride 32, columns 16 apart".
fn describe_position(member: &Member) -> String {
    let mut text = format!("offset {}", member.offset);
    for dimension in member.dimensions() {
        _ = write!(text, ", stride {}", dimension.stride);
    }
    if let Some(stride) = member.matrix_stride() {
        let vector = stored_vector_noun(member.majorness);
        _ = write!(text, ", {vector}s {stride} apart");
    }
    if let Some(bits) = &member.bits {
        _ = write!(text, ", from bit {}", bits.start);
    }
    if let Some(problem) = member.offset_error() {
        _ = write!(text, ", where it {problem}");
    }
    text
}
