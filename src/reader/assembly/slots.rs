//! Gives numbers to what has no name: `%3`, `@0` and `!12`. LLVM calls these numbers slots. They
//! are not the numbers that bitcode uses.

use super::struct_order::structs_in_order;
use crate::base::IdMap;
use crate::reader::bitcode::{
    Attachment, DebugField, Function, Instruction, InstructionId, Metadata, MetadataId, Module,
    Operation, Type, TypeId, Value, ValueId,
};

#[derive(Default)]
pub struct Slots {
    /// The structs whose definitions are printed, in order. Those without a name come first.
    pub structs: Vec<TypeId>,
    pub types: IdMap<Type, usize>,
    pub values: IdMap<Value, u32>,
    /// The slot of each block that has no name, by the block's first instruction.
    pub blocks: IdMap<Instruction, u32>,
    /// The tuples and debug nodes that are in use, in the order of their slots.
    pub nodes: Vec<MetadataId>,
    /// Strings and values have no slot, because they are printed where they are used.
    pub metadata: IdMap<Metadata, Option<u32>>,
}

impl Slots {
    pub fn new(module: &Module) -> Slots {
        let mut slots = Slots {
            structs: structs_in_order(module),
            ..Slots::default()
        };
        for (slot, &ty) in slots.structs.iter().enumerate() {
            slots.types[ty] = slot;
        }

        let mut next_slot = 0;
        for (_, global) in module.globals.iter() {
            slots.number_value(module, global.value, &mut next_slot);
        }
        for (_, function) in module.functions.iter() {
            slots.number_value(module, function.value, &mut next_slot);
            slots.number_locals(module, function);
        }

        for list in &module.named_metadata {
            for &node in &list.operands {
                slots.number_node(module, node);
            }
        }
        for (_, function) in module.functions.iter() {
            slots.number_attachments(module, &function.attachments);
            for instruction in function.instructions() {
                slots.number_nodes_of(module, instruction);
            }
        }
        slots
    }

    fn number_value(&mut self, module: &Module, value: ValueId, next_slot: &mut u32) {
        if module.values[value].name.is_empty() {
            self.values[value] = *next_slot;
            *next_slot += 1;
        }
    }

    /// Numbers parameters, blocks and results, which share one sequence in each function.
    fn number_locals(&mut self, module: &Module, function: &Function) {
        let mut next_slot = 0;
        for &parameter in &function.parameters {
            self.number_value(module, parameter, &mut next_slot);
        }
        for block in &function.blocks {
            if block.name.is_empty() {
                self.blocks[block.instructions[0]] = next_slot;
                next_slot += 1;
            }
            for &instruction in &block.instructions {
                if let Some(result) = module.instructions[instruction].result {
                    self.number_value(module, result, &mut next_slot);
                }
            }
        }
    }

    fn number_nodes_of(&mut self, module: &Module, instruction: InstructionId) {
        let instruction = &module.instructions[instruction];
        if let Operation::Call(call) = &instruction.operation {
            for &argument in &call.metadata_arguments {
                self.number_node(module, argument);
            }
        }
        if let Some(location) = instruction.location {
            self.number_node(module, location);
        }
        self.number_attachments(module, &instruction.attachments);
    }

    fn number_attachments(&mut self, module: &Module, attachments: &[Attachment]) {
        for attachment in attachments {
            self.number_node(module, attachment.node);
        }
    }

    /// Numbers a node and all that it reaches, depth first, with each node before its operands.
    fn number_node(&mut self, module: &Module, root: MetadataId) {
        let mut stack = vec![root];
        while let Some(id) = stack.pop() {
            let node = &module.metadata[id];
            let is_inline = matches!(node, Metadata::String(_) | Metadata::Value(_));
            if is_inline || self.metadata[id].is_some() {
                continue;
            }
            self.metadata[id] = Some(self.nodes.len() as u32);
            self.nodes.push(id);
            stack.extend(node_operands(node).into_iter().rev());
        }
    }
}

/// The metadata that a node refers to, in the order in which LLVM visits it.
pub fn node_operands(node: &Metadata) -> Vec<MetadataId> {
    match node {
        Metadata::String(_) | Metadata::Value(_) => Vec::new(),
        Metadata::Tuple { operands, .. } => operands.iter().flatten().copied().collect(),
        Metadata::Debug { kind, fields, .. } => {
            let mut operands = Vec::new();
            for &position in kind.visiting_order {
                if let DebugField::Reference(Some(operand)) = fields[position] {
                    operands.push(operand);
                }
            }
            operands
        }
    }
}
