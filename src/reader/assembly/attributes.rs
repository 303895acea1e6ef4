//! Writes attributes. Those of a parameter or a result stand beside it. Those of a function or a
//! call are a numbered group, which is defined after the last function:
//!
//! ```text
//! declare void @f(float* noalias) #0
//! attributes #0 = { nounwind "fp32-denorm-mode"="ftz" }
//! ```

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;

use super::literals::Quoted;
use super::{Printer, start_section, write_separated};
use crate::reader::bitcode::{
    Attribute, AttributeGroupId, AttributeListId, AttributeTarget, Module, Operation,
};

/// Finds the groups of attributes, and knows their numbers.
#[derive(Default)]
pub struct AttributeIndex {
    groups: HashMap<(AttributeListId, AttributeTarget), AttributeGroupId>,
    /// The groups of functions and then those of calls. A group's index here is its number.
    numbered: IndexSet<AttributeGroupId>,
}

impl AttributeIndex {
    pub fn new(module: &Module) -> AttributeIndex {
        let mut index = AttributeIndex::default();
        for (list, groups) in module.attribute_lists.iter() {
            for &group in groups {
                let target = module.attribute_groups[group].target;
                index.groups.insert((list, target), group);
            }
        }
        for (_, function) in module.functions.iter() {
            index.number(function.attributes);
        }
        for (_, instruction) in module.instructions.iter() {
            if let Operation::Call(call) = &instruction.operation {
                index.number(call.attributes);
            }
        }
        index
    }

    fn number(&mut self, list: Option<AttributeListId>) {
        if let Some(group) = self.group(list, AttributeTarget::Function) {
            self.numbered.insert(group);
        }
    }

    fn group(
        &self,
        list: Option<AttributeListId>,
        target: AttributeTarget,
    ) -> Option<AttributeGroupId> {
        self.groups.get(&(list?, target)).copied()
    }
}

impl Printer<'_> {
    fn attributes_of(
        &self,
        list: Option<AttributeListId>,
        target: AttributeTarget,
    ) -> &[Attribute] {
        match self.attributes.group(list, target) {
            Some(group) => &self.module.attribute_groups[group].attributes,
            None => &[],
        }
    }

    /// Writes the attributes of a parameter or a result, each after a space.
    pub(super) fn write_attributes(
        &self,
        f: &mut Formatter,
        list: Option<AttributeListId>,
        target: AttributeTarget,
    ) -> fmt::Result {
        for attribute in self.attributes_of(list, target) {
            write!(f, " {attribute}")?;
        }
        Ok(())
    }

    /// Writes the ` #N` of a function or a call, if it has attributes.
    pub(super) fn write_group_number(
        &self,
        f: &mut Formatter,
        list: Option<AttributeListId>,
    ) -> fmt::Result {
        let group = self.attributes.group(list, AttributeTarget::Function);
        match group.and_then(|group| self.attributes.numbered.get_index_of(&group)) {
            Some(number) => write!(f, " #{number}"),
            None => Ok(()),
        }
    }

    /// Writes the comment above a function that repeats its keyword attributes. They come before
    /// the others in a group.
    pub(super) fn write_attribute_comment(
        &self,
        f: &mut Formatter,
        list: Option<AttributeListId>,
    ) -> fmt::Result {
        let attributes = self.attributes_of(list, AttributeTarget::Function).iter();
        let keywords =
            attributes.take_while(|attribute| matches!(attribute, Attribute::Keyword(..)));
        if keywords.clone().next().is_none() {
            return Ok(());
        }
        f.write_str("; Function Attrs: ")?;
        write_separated(f, " ", keywords)?;
        writeln!(f)
    }

    pub(super) fn write_attribute_groups(&self, f: &mut Formatter) -> fmt::Result {
        start_section(f, self.attributes.numbered.len())?;
        for (number, &group) in self.attributes.numbered.iter().enumerate() {
            write!(f, "attributes #{number} = {{ ")?;
            write_separated(f, " ", &self.module.attribute_groups[group].attributes)?;
            writeln!(f, " }}")?;
        }
        Ok(())
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Attribute::Keyword(keyword, None) => f.write_str(keyword),
            Attribute::Keyword("align", Some(bytes)) => write!(f, "align {bytes}"),
            Attribute::Keyword(keyword, Some(number)) => write!(f, "{keyword}({number})"),
            Attribute::Text { key, value } if value.is_empty() => Quoted(key.as_bytes()).fmt(f),
            Attribute::Text { key, value } => {
                write!(f, "{}={}", Quoted(key.as_bytes()), Quoted(value.as_bytes()))
            }
        }
    }
}
