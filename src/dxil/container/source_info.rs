//! The `SRCI` part of a PDB: the source files and the arguments of the compile, with which a
//! debugger can show the shader and compile it again.
//!
//! ```text
//! DxilSourceInfo
//!     section: DxilSourceInfo_SourceNames, an entry with each file's name
//!     section: DxilSourceInfo_SourceContents, an entry with each file's text
//!     section: DxilSourceInfo_Args, a name and a value for each argument
//! ```
//!
//! The part, each section and each entry start with their own size, and are padded to a whole word.
//! The names of records and fields here are those of DXC's `DxilContainer.h`.

use super::binary::WriteBinary;
use crate::dxil::debug::DebugSources;

/// DXC's `DxilSourceInfoSectionType`.
#[derive(Clone, Copy)]
enum SectionType {
    SourceContents = 0,
    SourceNames = 1,
    Args = 2,
}

/// A command-line argument. `-T ps_6_0` has the name `T` and the value `ps_6_0`. A plain flag has
/// an empty value, and an input file has an empty name.
struct Argument<'a> {
    name: &'a str,
    value: &'a str,
}

impl DebugSources<'_> {
    /// Returns the contents of the `SRCI` part.
    pub fn source_info_part(&self) -> Vec<u8> {
        let sections = [
            (SectionType::SourceNames, self.names_section()),
            (SectionType::SourceContents, self.contents_section()),
            (SectionType::Args, self.arguments_section()),
        ];

        let mut bytes = Vec::new();
        write_sized_record(&mut bytes, |part| {
            part.write_u16(0); // Flags
            part.write_u16(sections.len() as u16);
            for (section_type, data) in sections {
                write_sized_record(part, |section| {
                    section.write_u16(0); // Flags
                    section.write_u16(section_type as u16);
                    section.extend(data);
                });
            }
        });
        bytes
    }

    fn names_section(&self) -> Vec<u8> {
        let mut entries = Vec::new();
        for (name, text) in &self.files {
            write_sized_record(&mut entries, |entry| {
                entry.write_word(0); // Flags
                entry.write_word(c_string_size(name));
                entry.write_word(c_string_size(text));
                entry.write_c_string(name);
            });
        }

        // This header is packed, so the entries follow its 16-bit size without padding.
        let mut section = Vec::new();
        section.write_word(0); // Flags
        section.write_word(self.files.len() as u32);
        section.write_u16(entries.len() as u16);
        section.extend(entries);
        section
    }

    fn contents_section(&self) -> Vec<u8> {
        let mut entries = Vec::new();
        for (_, text) in &self.files {
            write_sized_record(&mut entries, |entry| {
                entry.write_word(0); // Flags
                entry.write_word(c_string_size(text));
                entry.write_c_string(text);
            });
        }

        let mut section = Vec::new();
        section.write_word(0); // AlignedSizeInBytes, which is left zero
        section.write_u16(0); // Flags
        section.write_u16(0); // CompressType: none
        section.write_word(entries.len() as u32); // EntriesSizeInBytes
        section.write_word(entries.len() as u32); // UncompressedEntriesSizeInBytes
        section.write_word(self.files.len() as u32);
        section.extend(entries);
        section
    }

    fn arguments_section(&self) -> Vec<u8> {
        let arguments = self.paired_arguments();
        let mut strings = Vec::new();
        for argument in &arguments {
            strings.write_c_string(argument.name);
            strings.write_c_string(argument.value);
        }

        let mut section = Vec::new();
        section.write_word(0); // Flags
        section.write_word(strings.len() as u32);
        section.write_word(arguments.len() as u32);
        section.extend(strings);
        section
    }

    /// Returns the compiled file, and then each flag of the command line with its value.
    fn paired_arguments(&self) -> Vec<Argument<'_>> {
        let (main_file, _) = &self.files[0];
        let mut arguments = vec![Argument {
            name: "",
            value: main_file,
        }];
        for word in self.arguments {
            if let Some(name) = word.strip_prefix('-') {
                arguments.push(Argument { name, value: "" });
            } else if let Some(previous) = arguments.last_mut()
                && previous.value.is_empty()
            {
                previous.value = word;
            } else {
                arguments.push(Argument {
                    name: "",
                    value: word,
                });
            }
        }
        arguments
    }
}

/// Returns the size of a string with its terminating zero.
fn c_string_size(text: &str) -> u32 {
    text.len() as u32 + 1
}

/// Appends a record that is made of its own size, what `write_contents` appends, and padding to a
/// whole word. The length of `bytes` must be a whole number of words.
fn write_sized_record(bytes: &mut Vec<u8>, write_contents: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len();
    bytes.write_word(0);
    write_contents(bytes);
    bytes.pad_to_word();

    let size = (bytes.len() - start) as u32;
    bytes[start..start + 4].copy_from_slice(&size.to_le_bytes());
}
