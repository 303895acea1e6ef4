//! Finds the named structs that a module uses, in the order in which LLVM prints their definitions.
//!
//! That is the order in which a walk first meets them. The walk takes the global variables, then
//! each function with its instructions, and then the named metadata.

use super::slots::node_operands;
use crate::base::IdMap;
use crate::reader::bitcode::{
    Instruction, Metadata, MetadataId, Module, Operation, Type, TypeId, Value, ValueId,
};

/// Returns the structs in use. Those that are known only by a number come first.
pub fn structs_in_order(module: &Module) -> Vec<TypeId> {
    let mut walk = Walk {
        module,
        structs: Vec::new(),
        seen_types: IdMap::default(),
        seen_values: IdMap::default(),
        seen_nodes: IdMap::default(),
    };
    for (_, global) in module.globals.iter() {
        walk.visit_type(module.values[global.value].ty);
        if let Some(initializer) = global.initializer {
            walk.visit_value(initializer);
        }
    }
    for (_, function) in module.functions.iter() {
        walk.visit_type(module.values[function.value].ty);
        for instruction in function.instructions() {
            walk.visit_instruction(&module.instructions[instruction]);
        }
    }
    for list in &module.named_metadata {
        for &node in &list.operands {
            walk.visit_node(node);
        }
    }

    let has_name = |&ty: &TypeId| module.types[ty].struct_name() != Some("");
    walk.structs.sort_by_key(has_name);
    walk.structs
}

struct Walk<'m> {
    module: &'m Module,
    structs: Vec<TypeId>,
    seen_types: IdMap<Type, bool>,
    seen_values: IdMap<Value, bool>,
    seen_nodes: IdMap<Metadata, bool>,
}

/// Sets a flag, and returns whether it was clear.
fn is_first_visit(seen: &mut bool) -> bool {
    !std::mem::replace(seen, true)
}

impl Walk<'_> {
    fn visit_instruction(&mut self, instruction: &Instruction) {
        if let Some(result) = instruction.result {
            self.visit_type(self.module.values[result].ty);
        }
        for &operand in &instruction.operands {
            self.visit_value(operand);
        }
        if let Operation::Call(call) = &instruction.operation {
            for &argument in &call.metadata_arguments {
                self.visit_node(argument);
            }
        }
        for attachment in &instruction.attachments {
            self.visit_node(attachment.node);
        }
    }

    /// Visits a type and its parts. A part counts as seen as soon as it is put on the stack, which
    /// gives another order than a recursive walk would.
    fn visit_type(&mut self, root: TypeId) {
        if !is_first_visit(&mut self.seen_types[root]) {
            return;
        }
        let mut stack = vec![root];
        while let Some(id) = stack.pop() {
            let ty = &self.module.types[id];
            if ty.struct_name().is_some() {
                self.structs.push(id);
            }
            for part in ty.parts().rev() {
                if is_first_visit(&mut self.seen_types[part]) {
                    stack.push(part);
                }
            }
        }
    }

    /// Visits the types in a constant. Those of any other value are visited with its definition.
    fn visit_value(&mut self, root: ValueId) {
        let module = self.module;
        if module.constant(root).is_none() || self.seen_values[root] {
            return;
        }
        let mut stack = vec![root];
        while let Some(value) = stack.pop() {
            if let Some(constant) = module.constant(value)
                && is_first_visit(&mut self.seen_values[value])
            {
                self.visit_type(module.values[value].ty);
                stack.extend(constant.operands().iter().rev());
            }
        }
    }

    fn visit_node(&mut self, root: MetadataId) {
        let module = self.module;
        let mut stack = vec![root];
        while let Some(id) = stack.pop() {
            if !is_first_visit(&mut self.seen_nodes[id]) {
                continue;
            }
            match &module.metadata[id] {
                Metadata::Value(value) => self.visit_value(*value),
                node => stack.extend(node_operands(node).into_iter().rev()),
            }
        }
    }
}
