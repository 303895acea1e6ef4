//! Writes a table for each of a container's signature parts, with a row for each register of each
//! input or output.
//!
//! ```text
//! ; Input signature:
//! ;
//! ; Name                 Index   Mask Register SysValue  Format   Used
//! ; -------------------- ----- ------ -------- -------- ------- ------
//! ; TEXCOORD                 0   xy          0     NONE   float   x
//! ```
//!
//! `dxil::container::signature` describes the format of the parts.

use std::ffi::CStr;

use super::comment::left_aligned;
use super::{Comment, Result, name_of};
use crate::base::ByteReader;
use crate::reader::work_budget::WorkBudget;
use crate::reader::{Container, ReadError};

/// What the second mask of a row stands for.
#[derive(Clone, Copy)]
enum UsageMask {
    AlwaysRead,
    NeverWritten,
}

/// The code, the title and the kind of usage mask of each signature. As in DXC, a domain shader's
/// patch constants are shown as if they were outputs.
const SIGNATURES: [(&[u8; 4], &str, UsageMask); 3] = [
    (b"ISG1", "Input", UsageMask::AlwaysRead),
    (b"OSG1", "Output", UsageMask::NeverWritten),
    (b"PSG1", "Patch Constant", UsageMask::NeverWritten),
];

const ROW_BYTES: u32 = 32;

/// The register of a system value that is in none.
const NO_REGISTER: u32 = u32::MAX;

/// The number of `SV_PrimitiveID` in `D3D_NAME`.
const PRIMITIVE_ID: u32 = 7;

/// The abbreviation of each `D3D_NAME`.
#[rustfmt::skip]
const SYSTEM_VALUES: [(u32, &str); 26] = [
    (1, "POS"), (2, "CLIPDST"), (3, "CULLDST"), (4, "RTINDEX"), (5, "VPINDEX"), (6, "VERTID"),
    (PRIMITIVE_ID, "PRIMID"), (8, "INSTID"), (9, "FFACE"), (10, "SAMPLE"), (11, "QUADEDGE"),
    (12, "QUADINT"), (13, "TRIEDGE"), (14, "TRIINT"), (15, "LINEDET"), (16, "LINEDEN"),
    (23, "BARYCEN"), (24, "SHDINGRATE"), (25, "CULLPRIM"), (64, "TARGET"), (65, "DEPTH"),
    (66, "COVERAGE"), (67, "DEPTHGE"), (68, "DEPTHLE"), (69, "STENCILREF"), (70, "INNERCOV"),
];

/// The name of each `D3D_REGISTER_COMPONENT_TYPE`.
#[rustfmt::skip]
const FORMATS: [(u32, &str); 9] = [
    (1, "uint"), (2, "int"), (3, "float"), (4, "uint16"), (5, "int16"), (6, "fp16"),
    (7, "uint64"), (8, "int64"), (9, "double"),
];

/// What stands in the column of registers for a semantic that has a register of its own. The last
/// is wider than the column, and has the spaces that DXC gives it.
const SPECIAL_REGISTERS: [(&str, &str); 5] = [
    ("SV_Depth", "oDepth"),
    ("SV_DepthGreaterEqual", "oDepthGE"),
    ("SV_DepthLessEqual", "oDepthLE"),
    ("SV_Coverage", "oMask"),
    ("SV_StencilRef", "   oStencilRef"),
];

/// One register of an input or an output.
struct SignatureRow {
    stream: u32,
    semantic: String,
    semantic_index: u32,
    /// A `D3D_NAME`.
    system_value: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    format: u32,
    register: u32,
    /// A bit for each component that is declared, and for each that is used.
    mask: u8,
    used_mask: u8,
}

pub fn write(comment: &mut Comment, container: &Container) -> Result {
    for (fourcc, title, usage) in SIGNATURES {
        if let Some(part) = container.part(fourcc) {
            let rows = read_rows(part, usage).ok_or_else(|| ReadError::damaged_part(fourcc))?;
            write_table(comment, title, &rows)?;
        }
    }
    Ok(())
}

fn read_rows(part: &[u8], usage: UsageMask) -> Option<Vec<SignatureRow>> {
    let mut header = ByteReader::new(part);
    let count = header.word()?;
    let mut records = ByteReader::at(part, header.word()?)?;

    // Any number of rows may share one long name.
    let budget = WorkBudget::for_size(part.len());
    let mut rows = Vec::new();
    for _ in 0..count {
        let row = read_row(ByteReader::new(records.bytes(ROW_BYTES)?), part, usage)?;
        budget.spend(row.semantic.len())?;
        rows.push(row);
    }
    Some(rows)
}

fn read_row(mut record: ByteReader, part: &[u8], usage: UsageMask) -> Option<SignatureRow> {
    let stream = record.word()?;
    let semantic = CStr::from_bytes_until_nul(part.get(record.word()? as usize..)?).ok()?;
    let semantic_index = record.word()?;
    let system_value = record.word()?;
    let format = record.word()?;
    let register = record.word()?;
    let [mask, usage_mask] = record.array()?;
    Some(SignatureRow {
        stream,
        semantic: semantic.to_string_lossy().into_owned(),
        semantic_index,
        system_value,
        format,
        register,
        mask,
        used_mask: match usage {
            UsageMask::AlwaysRead => usage_mask,
            UsageMask::NeverWritten => !usage_mask,
        },
    })
}

fn write_table(comment: &mut Comment, title: &str, rows: &[SignatureRow]) -> Result {
    comment.title(format!("{title} signature:"))?;
    comment.line("Name                 Index   Mask Register SysValue  Format   Used")?;
    comment.line("-------------------- ----- ------ -------- -------- ------- ------")?;
    if rows.is_empty() {
        return comment.line("no parameters");
    }

    let has_streams = rows.iter().any(|row| row.stream != 0);
    for row in rows {
        let name = if has_streams {
            format!("m{}:{}", row.stream, left_aligned(&row.semantic, 17))
        } else {
            left_aligned(&row.semantic, 20)
        };
        comment.line(format!("{name} {}", row.columns_after_name()))?;
    }
    comment.blank_line()
}

impl SignatureRow {
    fn columns_after_name(&self) -> String {
        let mask;
        let register;
        let used;
        if self.register == NO_REGISTER {
            mask = "N/A".to_owned();
            register = self.special_register().to_owned();
            used = if self.used_mask != 0 { "YES" } else { "NO" }.to_owned();
        } else {
            mask = component_letters(self.mask);
            register = self.register.to_string();
            used = component_letters(self.used_mask);
        }
        let index = self.semantic_index;
        let system_value = name_of(self.system_value, &SYSTEM_VALUES).unwrap_or("NONE");
        let format = name_of(self.format, &FORMATS).unwrap_or("unknown");
        format!("{index:5}{mask:>7} {register:>8}{system_value:>9}{format:>8}{used:>7}")
    }

    /// The text in the column of registers, for a row that is in no ordinary register.
    fn special_register(&self) -> &'static str {
        for (semantic, register) in SPECIAL_REGISTERS {
            if self.semantic.eq_ignore_ascii_case(semantic) {
                return register;
            }
        }
        match self.system_value {
            PRIMITIVE_ID => "primID",
            _ => "special",
        }
    }
}

/// Spells a mask of components with each letter in its own column, so that `0b0101` is `"x z "`.
pub fn component_letters(mask: u8) -> String {
    let mut letters = String::new();
    for (bit, letter) in "xyzw".chars().enumerate() {
        letters.push(if mask & (1 << bit) != 0 { letter } else { ' ' });
    }
    letters
}
