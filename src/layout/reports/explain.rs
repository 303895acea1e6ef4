//! Says which rule put a member where it is.

use std::fmt::Write;

use super::casts;
use super::inventory::BufferInventory;
use super::member::{Member, Placement, keyword, vector_word};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::types::{LayoutRule, TyKind};

/// Explains every member that `wanted` names, and the casts that read it. `flagged` is the same shader under `-Zpc`
/// and `-Zpr`.
pub fn explain(
    inventory: &BufferInventory,
    flagged: [&BufferInventory; 2],
    wanted: &str,
) -> Result<String> {
    let (mut sections, mut names, query) = (Vec::new(), Vec::new(), without_indices(wanted));
    for buffer in &inventory.buffers {
        for member in inventory.members(buffer) {
            let path = without_indices(&member.path);
            let owner = member
                .placement
                .as_ref()
                .map_or(String::new(), |at| inventory.types.name(at.owner));
            let spellings = [
                format!(".{}.{path}", buffer.name),
                format!(".{owner}.{}", member.name),
            ];
            if !spellings
                .iter()
                .any(|spelling| spelling.ends_with(&format!(".{query}")))
            {
                names.push(member.name);
                continue;
            }
            let mut text = format!("{}\n{}\n", inventory.heading(buffer), placement(&member));
            text.extend(
                storage(inventory, &member)
                    .into_iter()
                    .map(|sentence| sentence + "\n"),
            );
            let holds =
                |outer: &str, inner: &str| format!("{inner}.").starts_with(&format!("{outer}."));
            for (index, cast) in inventory.casts.iter().enumerate() {
                let read = cast
                    .operand(inventory)
                    .map(|operand| without_indices(&operand.path));
                if read.is_some_and(|read| holds(&read, &path) || holds(&path, &read)) {
                    casts::trace(flagged, index).inspect(|trace| _ = write!(text, "\n{trace}"));
                }
            }
            sections.push(text);
        }
    }
    if sections.is_empty() {
        let fault = Diagnostic::error(
            Code::CommandLine,
            Span::NONE,
            format!("no buffer has a member `{wanted}`"),
        );
        return Err(fault
            .did_you_mean(Span::NONE, wanted, names.iter().map(String::as_str))
            .into());
    }
    Ok(sections.join("\n"))
}

fn without_indices(path: &str) -> String {
    path.split(['[', ']']).step_by(2).collect()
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

fn placement(member: &Member) -> String {
    let reason = member
        .placement
        .as_ref()
        .map_or("it is the whole buffer".into(), |at| reason(member, at));
    let fault = member.fault().map_or(String::new(), |fault| {
        format!(" There it {fault}, so it does not compile.")
    });
    format!(
        "`{}` is at byte {} because {reason}.{fault}",
        member.path, member.offset
    )
}

fn reason(member: &Member, at: &Placement) -> String {
    let (types, field, rules) = (member.types, at.field, rule_name(member.rule));
    if let Some(bits) = member.bits.as_ref().filter(|bits| bits.start > 0) {
        return format!(
            "it fits in the integer that holds the bit-fields before it, from bit {}",
            bits.start
        );
    }
    if let Some(offset) = field.vulkan_offset {
        return format!("`[[vk::offset({offset})]]` puts it there");
    }
    if let Some(offset) = field.pack_offset {
        let word = if types.name(at.owner) == "$Globals" {
            "register"
        } else {
            "packoffset"
        };
        let lane = ["", ".y", ".z", ".w"][offset as usize % 16 / 4];
        return format!("`{word}(c{}{lane})` puts it there", offset / 16);
    }
    let Some((previous, end)) = at.previous else {
        return format!("it is the first member of `{}`", types.name(at.owner));
    };
    let (after, ty) = (
        format!("`{}` ends at byte {end}", previous.name),
        types.name(member.ty),
    );
    let stays_in_register = |ty, majorness| types.stays_in_register(ty, majorness, member.rule);
    if member.offset == end {
        let is_in_tail = member.rule == LayoutRule::Registers
            && end % 16 != 0
            && !stays_in_register(previous.ty, previous.majorness);
        return match is_in_tail {
            true => {
                format!("{after}, and {rules} leaves the rest of its last 16-byte register free")
            }
            false => format!("{after}, and {rules} lets a `{ty}` start there"),
        };
    }
    let unforced = types.first_offset(end as u32, field.ty, field.majorness, member.rule);
    if member.rule == LayoutRule::Registers
        && types.is_block(at.owner)
        && u64::from(unforced) < member.offset
    {
        return format!(
            "{after}, and {rules} keeps minimum and full precision in separate registers"
        );
    }
    if stays_in_register(field.ty, field.majorness) {
        let scalar = u64::from(field.ty.element().bytes());
        return match end.next_multiple_of(scalar) == member.offset {
            true => format!("{after}, and {rules} aligns a `{ty}` to {scalar} bytes"),
            false => {
                format!("{after}, and {rules} does not let a `{ty}` straddle a 16-byte boundary")
            }
        };
    }
    let what = match types.kind(member.ty) {
        TyKind::Array(..) => "this array".into(),
        TyKind::Struct(_) => "this struct".into(),
        _ => format!("a `{ty}`"),
    };
    match member.rule {
        LayoutRule::Registers => {
            format!("{after}, and {rules} starts {what} on a new 16-byte register")
        }
        _ => format!(
            "{after}, and {rules} aligns {what} to {} bytes",
            member.align()
        ),
    }
}

/// Sentences on the strides of an array and the order of a matrix.
fn storage(inventory: &BufferInventory, member: &Member) -> Vec<String> {
    let mut sentences = Vec::new();
    if !member.dimensions().is_empty() {
        let (size, stride) = (member.element(0).size(), member.stride());
        sentences.push(match size == stride {
            true => format!("Its elements are {stride} bytes apart, with nothing between them."),
            false => format!(
                "Its elements take {size} bytes but are {stride} apart, because each is aligned to {}.",
                member.align()
            ),
        });
    }
    if member.matrix_steps().is_some() {
        let cause = match inventory.source(member) {
            "keyword" => "its keyword",
            "pragma" => "`#pragma pack_matrix`",
            "flag" => "the flag",
            _ => "default",
        };
        let (order, vector) = (keyword(member.majorness), vector_word(member.majorness));
        sentences.push(match member.matrix_stride() {
            Some(stride) => {
                format!("It is `{order}` by {cause}: each {vector} lies together, {stride} bytes from the next.")
            }
            None => format!("It is `{order}` by {cause}, and is stored as one vector."),
        });
    }
    sentences
}
