//! `hlslc layout --check`: decides whether several configurations read every member of every buffer
//! from the same bytes, and suggests a remedy where they do not.
//!
//! ```text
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

use super::advice;
use super::matching::{BufferIndex, MatchedBuffer, MatchedMember, match_buffers};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::{majorness_keyword, stored_vector_noun};
use crate::layout::member::Member;
use crate::types::LayoutRule;

/// A buffer on which the configurations disagree.
struct Disagreement {
    origin: BufferIndex,
    /// One line of the report for each member that differs.
    differences: Vec<String>,
    /// The help that needs no search.
    help: Vec<String>,
    /// The buffer's rule under each configuration, if a search for a remedy is possible.
    searchable_rules: Option<Vec<LayoutRule>>,
}

/// Checks the inventories of one shader, one for each configuration. Returns the report, and
/// whether the configurations agree on every buffer.
///
/// The inventories are mutable because the search for a remedy adds types to their tables.
pub fn check(inventories: &mut [BufferInventory]) -> (String, bool) {
    let mut shared_count = 0;
    let mut disagreements = Vec::new();
    for buffer in match_buffers(inventories) {
        if buffer.columns.len() > 1 {
            shared_count += 1;
        }
        if let Some(disagreement) = examine_buffer(&buffer, inventories) {
            disagreements.push(disagreement);
        }
    }

    let names: Vec<String> = inventories
        .iter()
        .map(|inventory| inventory.configuration.to_string())
        .collect();
    let names = names.join(" and ");
    let shared_buffers = match shared_count {
        1 => "1 buffer".into(),
        count => format!("{count} buffers"),
    };
    if disagreements.is_empty() {
        return (format!("{names} agree on {shared_buffers}.\n"), true);
    }

    let mut text = String::new();
    let count = disagreements.len();
    for disagreement in disagreements {
        text += &disagreement_section(disagreement, inventories);
        text.push('\n');
    }
    _ = writeln!(text, "{names} disagree on {count} of {shared_buffers}.");
    (text, false)
}

/// The part of the report on one buffer: its title, its differences, and all the help for them.
fn disagreement_section(disagreement: Disagreement, inventories: &mut [BufferInventory]) -> String {
    let inventory = &mut inventories[disagreement.origin.inventory];
    let buffer = &inventory.buffers[disagreement.origin.buffer];

    let mut help = disagreement.help;
    if let Some(rules) = &disagreement.searchable_rules {
        help.extend(advice::advise(&mut inventory.types, buffer, rules));
    }

    let mut text = format!("{}\n", buffer.title);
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
