//! `hlslc layout --explain MEMBER`: says in words which rule put a member where it is.
//!
//! ```text
//! cbuffer Object (dx)
//! `world` is at byte 16 because `time` ends at byte 4, and Direct3D's constant-buffer packing
//! starts a `float4x4` on a new 16-byte register.
//! It is `column_major` by default: each column lies together, 16 bytes from the next.
//! ```
//!
//! An explanation has the reason for the offset, a sentence on the stride of an array, a sentence
//! on the majorness of a matrix, and a trace of each cast that reads the member.
//!
//! The layout code does not record its reasons. They are worked out here, by comparing the member's
//! offset with the end of the member before it.

use std::fmt::Write;

use super::cast_trace::CastTrace;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::layout::buffer::Buffer;
use crate::layout::files::{FileLayouts, join_sections};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::{MajornessCause, majorness_keyword, stored_vector_noun};
use crate::layout::member::{Member, Placement, PreviousField};
use crate::types::{LayoutRule, REGISTER, TyKind};

/// Explains every member of the files that `wanted` names. Fails if there is none.
///
/// Each file has three inventories. The first is explained. The others are made under `-Zpc` and
/// under `-Zpr`, for tracing casts.
pub fn explain(files: &[FileLayouts], wanted: &str) -> Result<String> {
    let query = without_subscripts(wanted);
    let mut is_found = false;
    let mut other_names = Vec::new();
    let text = join_sections(files, |file| {
        let inventory = &file[0];
        let mut sections = Vec::new();
        for buffer in &inventory.buffers {
            for member in inventory.members(buffer) {
                if matches_query(buffer, &member, &query) {
                    let sentences = explain_member(inventory, &member).join("\n");
                    let mut section = format!("{}\n{sentences}\n", inventory.heading(buffer));
                    section += &cast_traces(inventory, [&file[1], &file[2]], &member);
                    sections.push(section);
                    is_found = true;
                } else {
                    other_names.push(member.name);
                }
            }
        }
        Ok(sections)
    })?;

    if !is_found {
        let message = format!("no buffer has a member `{wanted}`");
        let candidates = other_names.iter().map(String::as_str);
        let error = Diagnostic::error(Code::CommandLine, Span::NONE, message);
        return Err(error.did_you_mean(Span::NONE, wanted, candidates).into());
    }
    Ok(text)
}

/// Removes the subscripts from a path, so that `lights[0].range` becomes `lights.range`.
pub fn without_subscripts(path: &str) -> String {
    // The pieces lie alternately outside and inside the brackets.
    path.split(['[', ']']).step_by(2).collect()
}

/// Whether `query` names `member`. The query may be the last parts of the member's path, which may
/// start with the buffer's name, or it may have the form `Struct.member`.
fn matches_query(buffer: &Buffer, member: &Member, query: &str) -> bool {
    let owner = match &member.placement {
        Some(placement) => member.types.name(placement.owner),
        None => String::new(),
    };
    // With a dot before every name, only whole names can match.
    let by_path = format!(".{}.{}", buffer.name, without_subscripts(&member.path));
    let by_struct = format!(".{owner}.{}", member.name);
    let suffix = format!(".{query}");
    by_path.ends_with(&suffix) || by_struct.ends_with(&suffix)
}

/// The sentences on the member's offset, stride and majorness.
pub fn explain_member(inventory: &BufferInventory, member: &Member) -> Vec<String> {
    let mut lines = vec![offset_sentence(member)];
    if member.is_array() {
        lines.push(stride_sentence(member));
    }
    if member.has_majorness() {
        let cause = inventory.majorness_cause(member);
        lines.push(majorness_sentence(member, cause));
    }
    lines
}

/// The trace of each cast that reads `member`, a part of it, or something that contains it.
fn cast_traces(
    inventory: &BufferInventory,
    [column_major, row_major]: [&BufferInventory; 2],
    member: &Member,
) -> String {
    let member_path = without_subscripts(&member.path);
    let mut text = String::new();
    for (index, cast) in inventory.casts.iter().enumerate() {
        let Some(operand) = cast.operand_member(inventory) else {
            continue;
        };
        let operand_path = without_subscripts(&operand.path);
        let overlaps =
            is_within(&member_path, &operand_path) || is_within(&operand_path, &member_path);
        if overlaps && let Some(trace) = CastTrace::new(column_major, row_major, index) {
            _ = write!(text, "\n{trace}");
        }
    }
    text
}

/// Whether the path `inner` is `outer`, or a member of it at any depth.
fn is_within(inner: &str, outer: &str) -> bool {
    match inner.strip_prefix(outer) {
        Some(rest) => rest.is_empty() || rest.starts_with('.'),
        None => false,
    }
}

fn offset_sentence(member: &Member) -> String {
    let reason = match &member.placement {
        Some(placement) => offset_reason(member, placement),
        None => "it is the whole buffer".into(),
    };
    let mut sentence = format!(
        "`{}` is at byte {} because {reason}.",
        member.path, member.offset
    );
    if let Some(problem) = member.offset_error() {
        _ = write!(sentence, " There it {problem}, so it does not compile.");
    }
    sentence
}

/// Why a member of a struct has its offset, as a clause to follow "because".
fn offset_reason(member: &Member, placement: &Placement) -> String {
    if let Some(bits) = &member.bits
        && bits.start > 0
    {
        return format!(
            "it fits in the integer that holds the bit-fields before it, from bit {}",
            bits.start
        );
    }
    if let Some(offset) = placement.field.vulkan_offset {
        return format!("`[[vk::offset({offset})]]` puts it there");
    }

    let owner = member.types.name(placement.owner);
    if let Some(offset) = placement.field.pack_offset {
        // A uniform global is placed by `register(cN)`, and a member of a `cbuffer` by
        // `packoffset(cN)`.
        let keyword = if owner == "$Globals" {
            "register"
        } else {
            "packoffset"
        };
        let register = offset / REGISTER;
        let component = ["", ".y", ".z", ".w"][(offset % REGISTER / 4) as usize];
        return format!("`{keyword}(c{register}{component})` puts it there");
    }

    let Some(previous) = placement.previous else {
        return format!("it is the first member of `{owner}`");
    };
    format!(
        "`{}` ends at byte {}, and {} {}",
        previous.field.name,
        previous.end,
        rule_name(member.rule),
        rule_effect(member, placement, previous)
    )
}

fn rule_name(rule: LayoutRule) -> &'static str {
    match rule {
        LayoutRule::Registers => "Direct3D's constant-buffer packing",
        LayoutRule::Packed => "Direct3D's structured-buffer packing",
        LayoutRule::Relaxed140 => "Vulkan's relaxed std140",
        LayoutRule::Relaxed430 => "Vulkan's relaxed std430",
        LayoutRule::Std140 => "std140",
        LayoutRule::Std430 => "std430",
        LayoutRule::Scalar => "the scalar layout",
    }
}

/// What the layout rule does that takes a member from the end of the `previous` field to its own
/// offset, as a verb phrase such as "aligns a `float4` to 16 bytes".
fn rule_effect(member: &Member, placement: &Placement, previous: PreviousField) -> String {
    let types = member.types;
    let rule = member.rule;
    let field = placement.field;
    let type_name = types.name(member.ty);
    let packs_registers = rule == LayoutRule::Registers;

    // There is no gap. That may surprise only after an array, a matrix or a struct.
    if member.offset == previous.end {
        let follows_aggregate =
            !types.stays_in_register(previous.field.ty, previous.field.majorness, rule);
        let is_mid_register = !previous.end.is_multiple_of(REGISTER.into());
        if packs_registers && follows_aggregate && is_mid_register {
            return "leaves the rest of its last 16-byte register free".into();
        }
        return format!("lets a `{type_name}` start there");
    }

    // In a `cbuffer`, only a change of precision makes a gap that the member's type does not need.
    let earliest = types.first_offset(previous.end as u32, field.ty, field.majorness, rule);
    if packs_registers && types.is_block(placement.owner) && u64::from(earliest) < member.offset {
        return "keeps minimum and full precision in separate registers".into();
    }

    // The member is a scalar or a vector that needs only its scalar's alignment within a register.
    if types.stays_in_register(field.ty, field.majorness, rule) {
        let scalar_size = u64::from(field.ty.element().bytes());
        if previous.end.next_multiple_of(scalar_size) == member.offset {
            return format!("aligns a `{type_name}` to {scalar_size} bytes");
        }
        return format!("does not let a `{type_name}` straddle a 16-byte boundary");
    }

    // The member needs its full alignment.
    let subject = match types.kind(member.ty) {
        TyKind::Array(..) => "this array".into(),
        TyKind::Struct(_) => "this struct".into(),
        _ => format!("a `{type_name}`"),
    };
    if packs_registers {
        format!("starts {subject} on a new 16-byte register")
    } else {
        format!("aligns {subject} to {} bytes", member.align())
    }
}

fn stride_sentence(array: &Member) -> String {
    let size = array.element(0).size();
    let stride = array.stride();
    if size == stride {
        return format!("Its elements are {stride} bytes apart, with nothing between them.");
    }
    format!(
        "Its elements take {size} bytes but are {stride} apart, because each is aligned to {}.",
        array.align()
    )
}

fn majorness_sentence(matrix: &Member, cause: MajornessCause) -> String {
    let cause = match cause {
        MajornessCause::Keyword => "its keyword",
        MajornessCause::Pragma => "`#pragma pack_matrix`",
        MajornessCause::Flag => "the flag",
        MajornessCause::Default => "default",
    };
    let opening = format!("It is `{}` by {cause}", majorness_keyword(matrix.majorness));
    let vector = stored_vector_noun(matrix.majorness);
    match matrix.matrix_stride() {
        Some(stride) => {
            format!("{opening}: each {vector} lies together, {stride} bytes from the next.")
        }
        None => format!("{opening}, and is stored as one vector."),
    }
}
