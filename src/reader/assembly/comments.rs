//! Writes the comments that DXC puts after an instruction: its place in the source, the variable
//! that a debug intrinsic describes, and the DXIL operation that it calls.
//!
//! ```text
//! ; line:3 col:10  ; Sin(value)
//! ; var:"color" !DIExpression(DW_OP_bit_piece, 0, 32) func:"main"
//! ```

use std::fmt::{self, Formatter, Write};

use super::Printer;
use super::operation_names::operation_signature;
use super::resource_properties::write_resource_properties;
use crate::base::IdMap;
use crate::reader::bitcode::debug_nodes::SUBPROGRAM;
use crate::reader::bitcode::{
    Constant, DebugField, Instruction, Metadata, MetadataId, Module, Operation, ValueId,
};

/// The opcode of the operation that gives a handle the properties of its resource.
const ANNOTATE_HANDLE: u64 = 216;

impl Printer<'_> {
    pub(super) fn write_comment(
        &self,
        f: &mut Formatter,
        instruction: &Instruction,
    ) -> fmt::Result {
        let module = self.module;
        if let Operation::Call(call) = &instruction.operation
            && let "llvm.dbg.declare" | "llvm.dbg.value" = module.function_name(call.callee)
            && let [_, variable, expression] = call.metadata_arguments[..]
        {
            return self.write_variable_comment(f, variable, expression);
        }

        if let Some(location) = instruction.location
            && let Some(DebugField::Number(line @ 1..)) = module.debug_field(location, "line")
            && let Some(DebugField::Number(column)) = module.debug_field(location, "column")
        {
            write!(f, " ; line:{line} col:{column}")?;
        }

        let Some(opcode) = module.dxil_opcode(instruction) else {
            return Ok(());
        };
        match operation_signature(opcode) {
            Some(signature) => write!(f, "  ; {signature}")?,
            None => write!(f, "  ; invalid DXIL opcode #{opcode}")?,
        }
        if opcode == ANNOTATE_HANDLE
            && let [_, _, properties] = instruction.operands[..]
            && let Some(words) = self.two_words(properties)
        {
            write_resource_properties(f, words)?;
        }
        Ok(())
    }

    fn write_variable_comment(
        &self,
        f: &mut Formatter,
        variable: MetadataId,
        expression: MetadataId,
    ) -> fmt::Result {
        f.write_str(" ; var:")?;
        self.write_name_of(f, variable)?;
        f.write_str(" ")?;
        self.write_node_body(f, expression)?;
        if let Some(subprogram) = self.subprograms[variable] {
            f.write_str(" func:")?;
            self.write_name_of(f, subprogram)?;
        }
        Ok(())
    }

    /// Writes the name of a debug node in quotes. No character of it can end the comment.
    fn write_name_of(&self, f: &mut Formatter, node: MetadataId) -> fmt::Result {
        let name = self.text(reference(self.module, node, "name"));
        f.write_char('"')?;
        for character in String::from_utf8_lossy(name).chars() {
            f.write_char(if character.is_control() {
                ' '
            } else {
                character
            })?;
        }
        f.write_char('"')
    }

    /// The members of a constant struct of two integers.
    fn two_words(&self, value: ValueId) -> Option<[u32; 2]> {
        let word = |member| Some(self.module.integer(member)? as u32);
        match self.module.constant(value)? {
            Constant::Null => Some([0, 0]),
            constant => match *constant.operands() {
                [first, second] => Some([word(first)?, word(second)?]),
                _ => None,
            },
        }
    }
}

/// The node that the field `name` of a debug node refers to.
fn reference(module: &Module, node: MetadataId, name: &str) -> Option<MetadataId> {
    match module.debug_field(node, name)? {
        DebugField::Reference(target) => target,
        DebugField::Number(_) => None,
    }
}

/// Finds the `DISubprogram` that each debug node is in, by following the chain of its scopes. Each
/// node is followed once, so a long chain costs no more than its length, and a cycle ends.
pub fn enclosing_subprograms(module: &Module) -> IdMap<Metadata, Option<MetadataId>> {
    let mut subprograms = IdMap::default();
    let mut is_visited: IdMap<Metadata, bool> = IdMap::default();
    let mut chain = Vec::new();
    for start in module.metadata.ids() {
        let mut next = Some(start);
        while let Some(node) = next
            && !is_visited[node]
        {
            is_visited[node] = true;
            match module.metadata[node] {
                Metadata::Debug { kind, .. } if kind.code == SUBPROGRAM => {
                    subprograms[node] = Some(node);
                }
                _ => {
                    chain.push(node);
                    next = reference(module, node, "scope");
                }
            }
        }

        let subprogram = next.and_then(|node| subprograms[node]);
        for node in chain.drain(..) {
            subprograms[node] = subprogram;
        }
    }
    subprograms
}
