//! Reads a library's `RDAT` part, from which Direct3D creates a state object.
//!
//! ```text
//! part:    version, number of sections, offset of each section
//! section: tag, size, contents
//! table:   number of records, size of a record, the records
//! ```
//!
//! The resources, the functions and the subobjects are tables. Their records refer by offset to
//! three other sections, which hold strings, lists of words, and raw bytes.

use super::string_at;
use crate::support::container::{Container, word, words};

// The tags of the sections.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const RAW_BYTES: u32 = 5;
const SUBOBJECTS: u32 = 6;

const SECTION_HEADER_SIZE: usize = 8;

/// The `RDAT` part of a library.
pub struct RuntimeData {
    part: Vec<u8>,
}

/// The record of a shader or of an exported function.
pub struct FunctionRecord<'a> {
    /// The name by which the function is linked, which may be mangled.
    pub link_name: &'a str,
    /// The offset of the list of the function's resources, as indices into their table.
    pub resources: u32,
    /// The offset of the list of the names of the external functions that the function calls.
    pub callees: u32,
    pub shader_kind: u32,
    /// A bit for each kind of shader that can link the function.
    pub compatible_kinds: u32,
    /// The kind of shader, and the lowest shader model that can link the function.
    pub minimum_target: u32,
}

/// The record of a subobject, such as a hit group.
pub struct SubobjectRecord<'a> {
    /// The `D3D12_STATE_SUBOBJECT_TYPE`.
    pub kind: u32,
    pub name: &'a str,
    /// The words whose meaning depends on the kind. Those that it does not need are 0.
    pub fields: [u32; 4],
}

impl RuntimeData {
    /// Stands for an empty list, and for a register or a space that has not been chosen.
    pub const NONE: u32 = u32::MAX;

    /// Compiles a library and reads its runtime data.
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> RuntimeData {
        RuntimeData {
            part: Container::of(source, flags).part("RDAT").into(),
        }
    }

    /// Returns the name, the space and the first register of each resource.
    pub fn bindings(&self) -> Vec<(&str, u32, u32)> {
        let mut bindings = Vec::new();
        for record in self.table(RESOURCES) {
            let [_class, _kind, _id, space, register, _last, name, _flags] =
                record.try_into().expect("a resource has eight words");
            bindings.push((self.string(name), space, register));
        }
        bindings
    }

    /// Returns the record of the function that has this name in the source.
    #[track_caller]
    pub fn function(&self, name: &str) -> FunctionRecord<'_> {
        for record in self.table(FUNCTIONS) {
            let source_name = self.string(record[1]);
            if source_name == name {
                // Words 5 to 8 hold the sizes of the payload and attributes, and the features.
                return FunctionRecord {
                    link_name: self.string(record[0]),
                    resources: record[2],
                    callees: record[3],
                    shader_kind: record[4],
                    compatible_kinds: record[9],
                    minimum_target: record[10],
                };
            }
        }
        panic!("`{name}` is not listed");
    }

    /// Returns the records of the subobjects, in order.
    pub fn subobjects(&self) -> Vec<SubobjectRecord<'_>> {
        let mut subobjects = Vec::new();
        for record in self.table(SUBOBJECTS) {
            subobjects.push(SubobjectRecord {
                kind: record[0],
                name: self.string(record[1]),
                fields: record[2..].try_into().expect("a subobject has six words"),
            });
        }
        subobjects
    }

    /// Returns the string at an offset in bytes.
    pub fn string(&self, offset: u32) -> &str {
        string_at(self.section(STRINGS), offset)
    }

    /// Returns the list at an offset in words. A list is stored after its length.
    pub fn list(&self, offset: u32) -> Vec<u32> {
        let stored = &words(self.section(LISTS))[offset as usize..];
        let length = stored[0] as usize;
        stored[1..=length].into()
    }

    /// Returns the strings that the list at an offset refers to.
    pub fn string_list(&self, offset: u32) -> Vec<&str> {
        let offsets = self.list(offset);
        offsets.iter().map(|&start| self.string(start)).collect()
    }

    /// Returns the raw bytes from an offset on.
    pub fn raw_bytes(&self, offset: u32) -> &[u8] {
        &self.section(RAW_BYTES)[offset as usize..]
    }

    /// Returns the words of each record of a table.
    fn table(&self, tag: u32) -> Vec<Vec<u32>> {
        let table = words(self.section(tag));
        let words_per_record = table[1] as usize / 4;
        table[2..].chunks(words_per_record).map(Vec::from).collect()
    }

    fn section(&self, tag: u32) -> &[u8] {
        let section_count = word(&self.part, 1) as usize;
        for index in 0..section_count {
            let offset = word(&self.part, 2 + index) as usize;
            let section = &self.part[offset..];
            if word(section, 0) == tag {
                let size = word(section, 1) as usize;
                return &section[SECTION_HEADER_SIZE..][..size];
            }
        }
        panic!("no section has the tag {tag}");
    }
}
