//! Finds what a module uses, and numbers it in the order that bitcode lists it.

use super::attributes::AttributeSet;
use super::types::VOID;
use super::{BlockData, Definition, Function, Global, Incoming, Kind, Metadata, Module, Node, Type, TypeKind, Value};
use crate::base::IdMap;

#[derive(Default)]
pub struct Numbering<'m> {
    pub types: Vec<Type>,
    pub globals: Vec<&'m Global>,
    pub functions: Vec<&'m Function>,
    pub attributes: Vec<AttributeSet>,
    /// Each after its operands.
    pub constants: Vec<Value>,
    /// Each after its operands, other than itself.
    pub nodes: Vec<Node>,
    pub type_numbers: IdMap<TypeKind, u32>,
    pub node_numbers: IdMap<Metadata, u32>,
    /// A function's parameters and instructions follow the module's values, so the functions share those numbers.
    pub value_numbers: Vec<u32>,
    pub block_numbers: IdMap<BlockData, u32>,
    /// How many globals, functions and constants there are.
    pub module_values: u32,
    pub incoming: Incoming<'m>,
}

struct Usage<'m> {
    module: &'m Module,
    values: Vec<bool>,
    types: IdMap<TypeKind, bool>,
    nodes: IdMap<Metadata, bool>,
    constants: Vec<Value>,
}

impl Usage<'_> {
    fn value(&mut self, value: Value) {
        let module = self.module;
        let Definition { kind, ty, .. } = module[value];
        if !kind.is_constant() || std::mem::replace(&mut self.values[value.index()], true) {
            return;
        }
        self.types[ty] = true;
        match kind {
            Kind::Global(index) => module.globals[index as usize].initializer.into_iter().for_each(|v| self.value(v)),
            Kind::Function(_) => {}
            _ => {
                if !module.is_data(value) && !module.is_zero(value) {
                    module.operands(value).iter().for_each(|&operand| self.value(operand));
                }
                self.constants.push(value);
            }
        }
    }

    fn node(&mut self, node: Node) {
        if std::mem::replace(&mut self.nodes[node], true) {
            return;
        }
        match &self.module.metadata[node.index()] {
            Metadata::Text(_) => {}
            Metadata::Value(value) => self.value(*value),
            Metadata::Tuple(operands) | Metadata::Distinct(operands) => {
                operands.iter().flatten().for_each(|&operand| self.node(operand));
            }
        }
    }

    fn block(&mut self, block: &BlockData) {
        let module = self.module;
        for instruction in block.instructions() {
            self.types[module[instruction].ty] = true;
            module.operands(instruction).iter().for_each(|&operand| self.value(operand));
            if let Some(callee) = module[instruction].kind.callee() {
                self.value(module.functions[callee as usize].value);
            }
            module.attachment(instruction).into_iter().for_each(|(_, node)| self.node(node));
        }
        block.terminator.operands().for_each(|operand| self.value(operand));
        block.terminator.edges.iter().flat_map(|edge| &edge.inputs).for_each(|&input| self.value(input));
        block.terminator.hint.into_iter().for_each(|(_, node)| self.node(node));
    }
}

impl Module {
    /// Whether a constant is written as LLVM's null value.
    pub(super) fn is_zero(&self, constant: Value) -> bool {
        match self[constant].kind {
            Kind::Aggregate => self.operands(constant).iter().all(|&element| self.is_zero(element)),
            kind => kind == Kind::Scalar(0),
        }
    }

    /// Whether a constant is an array that is written as plain numbers. LLVM 3.7 has no such form for halves.
    pub(super) fn is_data(&self, constant: Value) -> bool {
        self[constant].kind == Kind::Aggregate
            && matches!(self.types[self[constant].ty], TypeKind::Array(element, _) if element != super::types::F16)
            && self.operands(constant).iter().all(|&element| self.bits(element).is_some())
    }
}

impl<'m> Numbering<'m> {
    pub fn of(module: &'m Module) -> Numbering<'m> {
        let values = vec![false; module.value_count()];
        let mut used =
            Usage { module, values, types: IdMap::default(), nodes: IdMap::default(), constants: Vec::new() };
        for function in module.functions.iter().filter(|function| !function.blocks.is_empty()) {
            used.value(function.value);
            function.blocks.iter().for_each(|&block| used.block(&module.blocks[block]));
        }
        module.named_metadata.iter().for_each(|&(_, node)| used.node(node));
        for ty in module.types.ids().rev() {
            if used.types[ty] {
                module.types[ty].parts().iter().for_each(|&part| used.types[part] = true);
            }
        }

        // Grouping scalars by type saves a record for each change of type.
        let mut constants = used.constants;
        constants.sort_by_key(|&constant| module.bits(constant).map_or(usize::MAX, |_| module[constant].ty.index()));
        let mut numbering = Numbering {
            types: module.types.ids().filter(|&ty| used.types[ty]).collect(),
            globals: module.globals.iter().filter(|global| used.values[global.value.index()]).collect(),
            functions: module.functions.iter().filter(|function| used.values[function.value.index()]).collect(),
            nodes: (0..module.metadata.len()).map(Node::new).filter(|&node| used.nodes[node]).collect(),
            constants,
            incoming: module.incoming(),
            value_numbers: vec![0; module.value_count()],
            ..Numbering::default()
        };
        numbering.assign(module);
        numbering
    }

    fn assign(&mut self, module: &Module) {
        (0..).zip(&self.types).for_each(|(number, &ty)| self.type_numbers[ty] = number);
        (0..).zip(&self.nodes).for_each(|(number, &node)| self.node_numbers[node] = number);
        let globals = self.globals.iter().map(|global| global.value);
        for value in globals.chain(self.functions.iter().map(|function| function.value)).chain(self.constants.clone()) {
            self.value_numbers[value.index()] = self.module_values;
            self.module_values += 1;
        }
        for function in &self.functions {
            let new_set = AttributeSet::of(function).filter(|set| !self.attributes.contains(set));
            self.attributes.extend(new_set);
            let mut next = self.module_values;
            for parameter in &function.parameters {
                self.value_numbers[parameter.index()] = next;
                next += 1;
            }
            for (number, &block) in (0..).zip(&function.blocks) {
                self.block_numbers[block] = number;
                for instruction in module.blocks[block].instructions() {
                    self.value_numbers[instruction.index()] = next;
                    next += u32::from(module[instruction].ty != VOID);
                }
            }
        }
    }

    pub fn attribute_set(&self, function: &Function) -> Option<usize> {
        let set = AttributeSet::of(function)?;
        self.attributes.iter().position(|&known| known == set)
    }
}
