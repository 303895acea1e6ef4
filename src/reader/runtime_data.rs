//! Reads a library's `RDAT` part: its functions, the resources that each uses, and its subobjects.
//!
//! `dxil::container::runtime_data` describes the format. Later versions make the records longer and
//! add sections. Both are skipped.

use std::ffi::CStr;

use super::ReadError;
use super::work_budget::WorkBudget;
use crate::base::ByteReader;
use crate::dxil::container::runtime_data::{NULL_REFERENCE, SectionType, VERSION};

/// The tables of an `RDAT` part.
#[derive(Debug, Default)]
pub struct RuntimeData<'a> {
    /// The number of rows in the table of resources. The rows have the order of the metadata:
    /// constant buffers, samplers, SRVs and UAVs.
    pub resource_count: usize,
    pub functions: Vec<FunctionRow<'a>>,
    pub subobjects: Vec<SubobjectRow<'a>>,
}

/// A function that the library exports.
#[derive(Debug)]
pub struct FunctionRow<'a> {
    /// The mangled name.
    pub name: &'a str,
    /// The rows of the resources that the function uses, which are all below `resource_count`.
    pub resources: Vec<u32>,
    /// The optional features that the function uses, as the bits of an `SFI0` part.
    pub feature_info: u64,
}

/// A piece of a ray tracing pipeline's state.
#[derive(Debug)]
pub struct SubobjectRow<'a> {
    pub name: &'a str,
    pub contents: SubobjectContents<'a>,
}

#[derive(Debug)]
pub enum SubobjectContents<'a> {
    StateObjectConfig {
        flags: u32,
    },
    GlobalRootSignature(&'a [u8]),
    LocalRootSignature(&'a [u8]),
    Association {
        subobject: &'a str,
        exports: Vec<&'a str>,
    },
    ShaderConfig {
        max_payload_bytes: u32,
        max_attribute_bytes: u32,
    },
    PipelineConfig {
        max_recursion_depth: u32,
        /// Only a `RaytracingPipelineConfig1` has flags.
        flags: Option<u32>,
    },
    HitGroup {
        is_procedural: bool,
        any_hit: &'a str,
        closest_hit: &'a str,
        intersection: &'a str,
    },
    /// A kind from a later version of Direct3D.
    Unknown,
}

/// The numbers of `D3D12_STATE_SUBOBJECT_TYPE`.
mod subobject_type {
    pub const STATE_OBJECT_CONFIG: u32 = 0;
    pub const GLOBAL_ROOT_SIGNATURE: u32 = 1;
    pub const LOCAL_ROOT_SIGNATURE: u32 = 2;
    pub const ASSOCIATION: u32 = 8;
    pub const SHADER_CONFIG: u32 = 9;
    pub const PIPELINE_CONFIG: u32 = 10;
    pub const HIT_GROUP: u32 = 11;
    pub const PIPELINE_CONFIG_1: u32 = 12;
}

impl<'a> RuntimeData<'a> {
    /// Reads the contents of the part.
    pub fn read(part: &'a [u8]) -> Result<RuntimeData<'a>, ReadError> {
        Sections::read(part)
            .and_then(|sections| sections.tables())
            .ok_or_else(|| ReadError::damaged_part(b"RDAT"))
    }
}

/// The sections of the part, whose records refer to each other.
struct Sections<'a> {
    /// The data of each `SectionType`, by its number. A section that is absent is empty.
    by_type: [&'a [u8]; SectionType::SubobjectTable as usize + 1],
    budget: WorkBudget,
}

impl<'a> Sections<'a> {
    fn read(part: &'a [u8]) -> Option<Sections<'a>> {
        let mut header = ByteReader::new(part);
        if header.word()? < VERSION {
            return None;
        }
        let mut sections = Sections {
            by_type: Default::default(),
            budget: WorkBudget::for_size(part.len()),
        };
        for _ in 0..header.word()? {
            let mut section = ByteReader::at(part, header.word()?)?;
            let section_type = section.word()?;
            let size = section.word()?;
            let data = section.bytes(size)?;
            if let Some(slot) = sections.by_type.get_mut(section_type as usize) {
                *slot = data;
            }
        }
        Some(sections)
    }

    fn section(&self, section_type: SectionType) -> &'a [u8] {
        self.by_type[section_type as usize]
    }

    fn tables(&self) -> Option<RuntimeData<'a>> {
        let mut data = RuntimeData {
            resource_count: self.records(SectionType::ResourceTable)?.len(),
            ..RuntimeData::default()
        };
        for record in self.records(SectionType::FunctionTable)? {
            let function = self.function(record)?;
            let mut rows = function.resources.iter();
            if rows.any(|&row| row as usize >= data.resource_count) {
                return None;
            }
            data.functions.push(function);
        }
        for record in self.records(SectionType::SubobjectTable)? {
            data.subobjects.push(self.subobject(record)?);
        }
        Some(data)
    }

    /// Splits a table into its records.
    fn records(&self, table: SectionType) -> Option<Vec<ByteReader<'a>>> {
        if self.section(table).is_empty() {
            return Some(Vec::new());
        }
        let mut reader = ByteReader::new(self.section(table));
        let count = reader.word()?;
        let record_size = reader.word()?;
        if record_size == 0 && count > 0 {
            return None;
        }
        (0..count)
            .map(|_| reader.bytes(record_size).map(ByteReader::new))
            .collect()
    }

    fn string(&self, offset: u32) -> Option<&'a str> {
        let strings = self.section(SectionType::StringBuffer);
        let string = CStr::from_bytes_until_nul(strings.get(offset as usize..)?).ok()?;
        self.budget.spend(string.count_bytes())?;
        string.to_str().ok()
    }

    /// The array of words that starts, with its length, at this index of the pool.
    fn array(&self, index: u32) -> Option<Vec<u32>> {
        if index == NULL_REFERENCE {
            return Some(Vec::new());
        }
        let pool = self.section(SectionType::IndexArrays);
        let mut reader = ByteReader::at(pool, index.checked_mul(4)?)?;
        let length = reader.word()?;
        self.budget.spend(length as usize)?;
        (0..length).map(|_| reader.word()).collect()
    }

    /// Reads the offset and the size of some bytes in their pool, and returns the bytes.
    fn raw_bytes(&self, record: &mut ByteReader) -> Option<&'a [u8]> {
        ByteReader::at(self.section(SectionType::RawBytes), record.word()?)?.bytes(record.word()?)
    }

    fn function(&self, mut record: ByteReader) -> Option<FunctionRow<'a>> {
        let name = self.string(record.word()?)?;
        let _unmangled_name = record.word()?;
        let resources = self.array(record.word()?)?;
        let _dependencies = record.word()?;
        let _shader_kind = record.word()?;
        let _payload_bytes = record.word()?;
        let _attribute_bytes = record.word()?;
        Some(FunctionRow {
            name,
            resources,
            feature_info: u64::from_le_bytes(record.array()?),
        })
    }

    fn subobject(&self, mut record: ByteReader) -> Option<SubobjectRow<'a>> {
        use SubobjectContents::*;
        use subobject_type::*;

        let kind = record.word()?;
        let name = self.string(record.word()?)?;
        let contents = match kind {
            STATE_OBJECT_CONFIG => StateObjectConfig {
                flags: record.word()?,
            },
            GLOBAL_ROOT_SIGNATURE => GlobalRootSignature(self.raw_bytes(&mut record)?),
            LOCAL_ROOT_SIGNATURE => LocalRootSignature(self.raw_bytes(&mut record)?),
            ASSOCIATION => Association {
                subobject: self.string(record.word()?)?,
                exports: (self.array(record.word()?)?.into_iter())
                    .map(|offset| self.string(offset))
                    .collect::<Option<_>>()?,
            },
            SHADER_CONFIG => ShaderConfig {
                max_payload_bytes: record.word()?,
                max_attribute_bytes: record.word()?,
            },
            PIPELINE_CONFIG => PipelineConfig {
                max_recursion_depth: record.word()?,
                flags: None,
            },
            PIPELINE_CONFIG_1 => PipelineConfig {
                max_recursion_depth: record.word()?,
                flags: Some(record.word()?),
            },
            HIT_GROUP => HitGroup {
                is_procedural: record.word()? != 0,
                any_hit: self.string(record.word()?)?,
                closest_hit: self.string(record.word()?)?,
                intersection: self.string(record.word()?)?,
            },
            _ => Unknown,
        };
        Some(SubobjectRow { name, contents })
    }
}
