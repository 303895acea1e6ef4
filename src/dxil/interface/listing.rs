//! Writes the comment that opens a shader's assembly listing. The comment has a table for each
//! signature and one for the resource bindings:
//!
//! ```text
//! ; Input signature:
//! ;
//! ; Name      Index  Mask  Register  Format  Used
//! ; --------  -----  ----  --------  ------  ----
//! ; TEXCOORD  0      xy    0         float   x
//! ;
//! ```

use super::program::ProgramInfo;
use super::resources::UNBOUND;
use super::signature::{Signature, SignatureKind};
use crate::target::Stage;

/// Returns the comment that lists a program's signatures and resource bindings.
pub fn interface_comment(program: &ProgramInfo) -> String {
    let mut text = String::new();
    if let Some(entry) = program.shader_entry() {
        for kind in SignatureKind::ALL {
            let title = match kind {
                SignatureKind::Input => "Input signature",
                SignatureKind::Output => "Output signature",
                SignatureKind::PatchConstOrPrim if program.stage() == Some(Stage::Mesh) => {
                    "Primitive signature"
                }
                SignatureKind::PatchConstOrPrim => "Patch constant signature",
            };
            write_signature(&mut text, title, &entry.signatures[kind]);
        }
    }
    write_bindings(&mut text, program);
    text
}

/// Appends a table with a line for each row of each element.
fn write_signature(text: &mut String, title: &str, signature: &Signature) {
    let mut rows = Vec::new();
    for element in &signature.elements {
        let used_mask = element.shift_to_start_column(element.usage_mask);
        for (row, semantic_index) in (0..).zip(&element.semantic_indices) {
            let register = match element.start {
                Some((start_row, _)) => (start_row + row).to_string(),
                None => "none".into(),
            };
            rows.push([
                element.name.clone(),
                semantic_index.to_string(),
                component_letters(element.mask()),
                register,
                element.scalar.name().into(),
                component_letters(used_mask),
            ]);
        }
    }
    let heading = ["Name", "Index", "Mask", "Register", "Format", "Used"];
    write_table(text, title, heading, &rows);
}

/// Spells a mask of components with each letter in its own column, so that `0b0101` is `"x z "`.
fn component_letters(mask: u8) -> String {
    let mut letters = String::new();
    for (bit, letter) in "xyzw".chars().enumerate() {
        letters.push(if mask & (1 << bit) != 0 { letter } else { ' ' });
    }
    letters
}

/// Appends a table with a line for each resource that takes registers.
fn write_bindings(text: &mut String, program: &ProgramInfo) {
    let mut rows = Vec::new();
    for record in program.resources.bound() {
        let letter = record.class().letter();
        let count = match record.range_size {
            Some(count) => count.to_string(),
            None => "unbounded".into(),
        };
        rows.push([
            record.name.clone(),
            record.resource.name(),
            format!("{letter}{}", binding_number(record.register)),
            binding_number(record.space),
            count,
        ]);
    }
    let heading = ["Name", "Type", "Register", "Space", "Count"];
    write_table(text, "Resource bindings", heading, &rows);
}

/// Spells a register or a space, which is `?` if a linker has yet to choose it.
fn binding_number(number: u32) -> String {
    if number == UNBOUND {
        "?".into()
    } else {
        number.to_string()
    }
}

/// Appends a table whose columns are as wide as their widest cells. A table without rows is left
/// out.
fn write_table<const N: usize>(
    text: &mut String,
    title: &str,
    heading: [&str; N],
    rows: &[[String; N]],
) {
    if rows.is_empty() {
        return;
    }
    let mut widths = heading.map(str::len);
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.len().max(*width);
        }
    }

    text.push_str(&format!("; {title}:\n;\n"));
    write_line(text, &heading.map(String::from), &widths);
    write_line(text, &widths.map(|width| "-".repeat(width)), &widths);
    for row in rows {
        write_line(text, row, &widths);
    }
    text.push_str(";\n");
}

fn write_line(text: &mut String, cells: &[String], widths: &[usize]) {
    let mut line = String::new();
    for (cell, &width) in cells.iter().zip(widths) {
        line.push_str(&format!("{cell:width$}  "));
    }
    text.push_str(&format!("; {}\n", line.trim_end()));
}
