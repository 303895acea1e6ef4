//! Reads a signature part: `ISG1` for inputs, `OSG1` for outputs, or `PSG1` for patch constants
//! and for the primitives of a mesh.
//!
//! ```text
//! number of records, offset of the first, the records, the names of the semantics
//! ```
//!
//! An element that takes several rows, such as an array, has a record for each row.

use super::string_at;
use crate::support::container::{Container, usize_at, words};

const HEADER_SIZE: usize = 8;
const RECORD_SIZE: usize = 32;

/// A signature part of a container.
pub struct Signature {
    /// The records, in the part's order.
    pub records: Vec<SignatureRecord>,
}

/// One row of one element of a signature.
pub struct SignatureRecord {
    /// The output stream of a geometry shader, and otherwise 0.
    pub stream: u32,
    pub semantic: String,
    pub semantic_index: u32,
    /// The system value, as a `D3D_NAME`.
    pub system_value: u32,
    /// The row of the signature, or -1 for an element that takes none.
    pub row: i32,
    /// The columns that the element takes. Bit 0 is `x`.
    pub column_mask: u32,
    /// The columns of an input that are read, or the columns of an output that are never written.
    pub usage_mask: u32,
}

impl Signature {
    /// Reads the part that has this tag.
    #[track_caller]
    pub fn read(container: &Container, tag: &str) -> Signature {
        let part = container.part(tag);
        let count = usize_at(part, 0);

        let mut records = Vec::new();
        for bytes in part[HEADER_SIZE..].chunks(RECORD_SIZE).take(count) {
            let [
                stream,
                name,
                semantic_index,
                system_value,
                _type,
                row,
                masks,
                _precision,
            ] = words(bytes).try_into().expect("a record has eight words");
            records.push(SignatureRecord {
                stream,
                semantic: string_at(part, name).into(),
                semantic_index,
                system_value,
                row: row as i32,
                column_mask: masks & 0xff,
                usage_mask: masks >> 8,
            });
        }
        Signature { records }
    }

    /// Spells each record as its semantic, its row and its columns, such as `TEXCOORD0 3.yz`.
    pub fn layout(&self) -> Vec<String> {
        self.records.iter().map(SignatureRecord::spell).collect()
    }

    /// Returns one field of each record.
    pub fn each(&self, field: fn(&SignatureRecord) -> u32) -> Vec<u32> {
        self.records.iter().map(field).collect()
    }
}

impl SignatureRecord {
    fn spell(&self) -> String {
        let mut text = format!("{}{} {}.", self.semantic, self.semantic_index, self.row);
        for (column, letter) in "xyzw".chars().enumerate() {
            if self.column_mask & (1 << column) != 0 {
                text.push(letter);
            }
        }
        text
    }
}
