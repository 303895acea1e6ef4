//! The comment that opens a shader's text: its signatures and its bindings.

use super::program::ProgramInfo;
use super::resources::UNBOUND;
use super::signature::{Signature, SignatureKind};
use crate::target::Stage;

fn components(mask: u8) -> String {
    "xyzw"
        .chars()
        .enumerate()
        .map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { ' ' })
        .collect()
}

/// Columns as wide as their widest cell. A table without rows is left out.
fn table<const N: usize>(title: &str, heading: [&str; N], rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let widths: [usize; N] = std::array::from_fn(|at| {
        rows.iter()
            .map(|row| row[at].len())
            .fold(heading[at].len(), usize::max)
    });
    let lines = [
        heading.map(String::from),
        widths.map(|width| "-".repeat(width)),
    ]
    .into_iter()
    .chain(rows)
    .map(|row| {
        let cells: Vec<String> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        format!("; {}\n", cells.join("  ").trim_end())
    });
    format!("; {title}:\n;\n{};\n", lines.collect::<String>())
}

fn signature(title: &str, signature: &Signature) -> String {
    let rows = signature.elements.iter().flat_map(|element| {
        (0..)
            .zip(&element.semantic_indices)
            .map(move |(row, index)| {
                let register = element
                    .start
                    .map_or("none".into(), |(first, _)| (first + row).to_string());
                let [mask, used] = [
                    element.mask(),
                    element.shift_to_start_column(element.usage_mask),
                ]
                .map(components);
                [
                    element.name.clone(),
                    index.to_string(),
                    mask,
                    register,
                    element.scalar.name().into(),
                    used,
                ]
            })
    });
    table(
        title,
        ["Name", "Index", "Mask", "Register", "Format", "Used"],
        rows.collect(),
    )
}

/// Returns the comment that lists a program's signatures and resource bindings.
pub fn interface_comment(program: &ProgramInfo) -> String {
    let bindings = program.resources.bound().map(|record| {
        let number = |number: u32| {
            if number == UNBOUND {
                "?".into()
            } else {
                number.to_string()
            }
        };
        let register = format!("{}{}", record.class().letter(), number(record.register));
        let count = record
            .range_size
            .map_or("unbounded".into(), |count| count.to_string());
        [
            record.name.clone(),
            record.resource.name(),
            register,
            number(record.space),
            count,
        ]
    });
    let patch = if program.stage() == Some(Stage::Mesh) {
        "Primitive signature"
    } else {
        "Patch constant signature"
    };
    let titled = ["Input signature", "Output signature", patch]
        .into_iter()
        .zip(SignatureKind::ALL);
    let signatures = titled.filter_map(|(title, signature_kind)| {
        Some(signature(
            title,
            &program.shader_entry()?.signatures[signature_kind],
        ))
    });
    signatures.collect::<String>()
        + &table(
            "Resource bindings",
            ["Name", "Type", "Register", "Space", "Count"],
            bindings.collect(),
        )
}
