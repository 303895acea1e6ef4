//! Reads the groups of attributes, and the lists of groups that functions and calls refer to.

use super::{Parser, keyword, undefined_reference};
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{
    Attribute, AttributeGroup, AttributeListId, AttributeTarget, Result, damaged,
};

/// The attributes that LLVM knows, by their numbers in bitcode. Each row has five.
#[rustfmt::skip]
const KEYWORDS: [&str; 46] = [
    "", "align", "alwaysinline", "byval", "inlinehint",
    "inreg", "minsize", "naked", "nest", "noalias",
    "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline",
    "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize",
    "readnone", "readonly", "returned", "returns_twice", "signext",
    "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext",
    "builtin", "cold", "optnone", "inalloca", "nonnull",
    "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack",
    "argmemonly",
];

// The field that starts each attribute says which form it has.
const KEYWORD: u64 = 0;
const KEYWORD_AND_NUMBER: u64 = 1;
const KEY: u64 = 3;
const KEY_AND_VALUE: u64 = 4;

/// The target of a group that is for the function itself.
const FUNCTION_TARGET: u64 = u32::MAX as u64;

impl Parser<'_> {
    /// Reads the groups. Each record has the group's number, its target and its attributes.
    pub(super) fn read_attribute_groups(&mut self) -> Result<()> {
        while let Some(mut record) = self.stream.next_record()? {
            let number = record.field()?;
            let target = match record.field()? {
                FUNCTION_TARGET => AttributeTarget::Function,
                0 => AttributeTarget::Result,
                position => AttributeTarget::Parameter(position - 1),
            };
            let mut attributes = Vec::new();
            while record.remaining() > 0 {
                attributes.push(read_attribute(&mut record)?);
            }
            let group = AttributeGroup { target, attributes };
            let id = self.module.attribute_groups.push(group);
            self.attribute_groups.insert(number, id);
        }
        Ok(())
    }

    /// Reads the lists. Each record has the numbers of a list's groups.
    pub(super) fn read_attribute_lists(&mut self) -> Result<()> {
        while let Some(mut record) = self.stream.next_record()? {
            let mut groups = Vec::new();
            for number in record.rest() {
                let group = self.attribute_groups.get(&number);
                groups.push(*group.ok_or_else(undefined_reference)?);
            }
            self.module.attribute_lists.push(groups);
        }
        Ok(())
    }

    /// Takes a field that is the number of a list plus 1, or 0 for no attributes.
    pub(super) fn attribute_list(&self, record: &mut Record) -> Result<Option<AttributeListId>> {
        let field = record.word()? as usize;
        if field > self.module.attribute_lists.len() {
            return Err(undefined_reference());
        }
        Ok(field.checked_sub(1).map(AttributeListId::new))
    }
}

fn read_attribute(record: &mut Record) -> Result<Attribute> {
    Ok(match record.field()? {
        KEYWORD => Attribute::Keyword(keyword(&KEYWORDS, record.field()?, "attribute")?, None),
        KEYWORD_AND_NUMBER => {
            let keyword = keyword(&KEYWORDS, record.field()?, "attribute")?;
            Attribute::Keyword(keyword, Some(record.field()?))
        }
        KEY => Attribute::Text {
            key: record.terminated_text()?,
            value: String::new(),
        },
        KEY_AND_VALUE => Attribute::Text {
            key: record.terminated_text()?,
            value: record.terminated_text()?,
        },
        _ => return Err(damaged("an attribute has an unknown form")),
    })
}
