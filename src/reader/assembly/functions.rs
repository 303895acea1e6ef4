//! Writes a function's header, and the labels of its blocks.
//!
//! ```text
//! define void @main() {
//!   br label %1
//!
//! ; <label>:1                                       ; preds = %0
//!   ret void
//! }
//! ```

use std::fmt::{self, Display, Formatter};

use super::literals::Name;
use super::{Printer, write_if, write_separated};
use crate::reader::bitcode::{AttributeTarget, Block, Function, Type, TypeId};

/// The column at which the list of a block's predecessors starts, if the label leaves room.
const PREDECESSOR_COLUMN: usize = 50;

/// Displays a block as an operand, such as `%5` or `%if.then`.
pub struct BlockOperand<'a> {
    name: &'a str,
    slot: u32,
}

impl Display for BlockOperand<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.name {
            "" => write!(f, "%{}", self.slot),
            name => write!(f, "%{}", Name(name)),
        }
    }
}

/// The contents of a function's type.
pub struct Signature<'m> {
    pub result: TypeId,
    pub parameters: &'m [TypeId],
    pub is_variadic: bool,
}

impl Printer<'_> {
    pub(super) fn block<'b>(&self, block: &'b Block) -> BlockOperand<'b> {
        BlockOperand {
            name: &block.name,
            slot: self.slots.blocks[block.instructions[0]],
        }
    }

    pub(super) fn signature(&self, function: &Function) -> Signature<'_> {
        match &self.module.types[function.ty] {
            Type::Function {
                result,
                parameters,
                is_variadic,
            } => Signature {
                result: *result,
                parameters,
                is_variadic: *is_variadic,
            },
            _ => unreachable!("the reader checks the type of each function"),
        }
    }

    pub(super) fn write_function(&self, f: &mut Formatter, function: &Function) -> fmt::Result {
        writeln!(f)?;
        self.write_attribute_comment(f, function.attributes)?;
        self.write_header(f, function)?;
        if function.is_declaration() {
            return writeln!(f);
        }

        f.write_str(" {")?;
        for (index, predecessors) in self.predecessors(function).iter().enumerate() {
            self.write_label(f, function, index, predecessors)?;
            for &instruction in &function.blocks[index].instructions {
                self.write_instruction(f, function, &self.module.instructions[instruction])?;
            }
        }
        writeln!(f, "}}")
    }

    fn write_header(&self, f: &mut Formatter, function: &Function) -> fmt::Result {
        let signature = self.signature(function);
        let linkage = &function.linkage;
        f.write_str(if function.is_declaration() {
            "declare"
        } else {
            "define"
        })?;
        if linkage.keyword != "external" {
            write!(f, " {}", linkage.keyword)?;
        }
        self.write_attributes(f, function.attributes, AttributeTarget::Result)?;
        write!(
            f,
            " {} {}(",
            self.ty(signature.result),
            self.value(function.value)
        )?;

        for (index, &ty) in signature.parameters.iter().enumerate() {
            write_if(f, index > 0, ", ")?;
            write!(f, "{}", self.ty(ty))?;
            let target = AttributeTarget::Parameter(index as u64);
            self.write_attributes(f, function.attributes, target)?;
            // The number of a parameter without a name is implied.
            if let Some(&parameter) = function.parameters.get(index)
                && !self.module.values[parameter].name.is_empty()
            {
                write!(f, " {}", self.value(parameter))?;
            }
        }
        if signature.is_variadic {
            write_if(f, !signature.parameters.is_empty(), ", ")?;
            f.write_str("...")?;
        }
        f.write_str(")")?;

        write_if(f, linkage.has_unnamed_address, " unnamed_addr")?;
        self.write_group_number(f, function.attributes)?;
        if linkage.alignment != 0 {
            write!(f, " align {}", linkage.alignment)?;
        }
        self.write_attachments(f, " ", &function.attachments)
    }

    /// Lists the predecessors of each block, once for each edge, in the order of LLVM's list of
    /// uses. That has the last branch first, unless the bitcode records another order.
    fn predecessors(&self, function: &Function) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); function.blocks.len()];
        for (index, block) in function.blocks.iter().enumerate().rev() {
            let terminator = block.instructions[block.instructions.len() - 1];
            for &successor in &self.module.instructions[terminator].blocks {
                predecessors[successor].push(index);
            }
        }
        for (block, list) in function.blocks.iter().zip(&mut predecessors) {
            if block.use_order.len() == list.len() {
                let mut ranked: Vec<_> = block.use_order.iter().zip(list.drain(..)).collect();
                ranked.sort_unstable();
                list.extend(ranked.into_iter().map(|(_, predecessor)| predecessor));
            }
        }
        predecessors
    }

    /// Ends the line before the block with this index, and writes the block's label if it has one.
    fn write_label(
        &self,
        f: &mut Formatter,
        function: &Function,
        index: usize,
        predecessors: &[usize],
    ) -> fmt::Result {
        let block = self.block(&function.blocks[index]);
        let label = match block.name {
            "" if predecessors.is_empty() => String::new(),
            "" => format!("; <label>:{}", block.slot),
            name => format!("{}:", Name(name)),
        };
        write_if(f, !label.is_empty(), "\n")?;
        if index == 0 {
            return writeln!(f, "{label}");
        }

        write!(f, "{label:width$} ; ", width = PREDECESSOR_COLUMN - 1)?;
        if predecessors.is_empty() {
            return writeln!(f, "No predecessors!");
        }
        f.write_str("preds = ")?;
        let blocks = predecessors
            .iter()
            .map(|&index| self.block(&function.blocks[index]));
        write_separated(f, ", ", blocks)?;
        writeln!(f)
    }
}
