//! Finds what a module uses, and numbers it in the order that bitcode lists it.

use super::attributes::AttributeSet;
use super::types::VOID;
use super::{
    Block, BlockData, Definition, Function, Global, Incoming, Kind, Metadata, Module, Node, Type, TypeKind, Value,
};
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
    /// For the value of each function, the nodes that stand for its own values. Their numbers follow the module's.
    pub local_nodes: IdMap<Definition, Vec<Node>>,
    named: &'m [(&'static str, Node)],
    /// Without it, every function is only declared.
    has_code: bool,
}

struct Usage<'m> {
    module: &'m Module,
    values: Vec<bool>,
    types: IdMap<TypeKind, bool>,
    nodes: IdMap<Metadata, bool>,
    constants: Vec<Value>,
    local_nodes: Vec<Node>,
}

impl Usage<'_> {
    fn value(&mut self, value: Value) {
        let module = self.module;
        let Definition { kind, ty, .. } = module[value];
        if let Kind::Metadata(node) = kind {
            return self.node(node);
        }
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
            Metadata::Value(_) if self.module.local_value(node).is_some() => self.local_nodes.push(node),
            Metadata::Value(value) => self.value(*value),
            Metadata::Debug(debug) => debug.nodes().for_each(|operand| self.node(operand)),
            Metadata::Tuple(operands) | Metadata::Distinct(operands) => {
                operands.iter().flatten().for_each(|&operand| self.node(operand));
            }
        }
    }

    fn block(&mut self, block: Block) {
        let module = self.module;
        for location in module.locations_in(block).flatten() {
            [location.scope].into_iter().chain(location.inlined_at).for_each(|node| self.node(node));
        }
        let block = &module.blocks[block];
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
            kind => matches!(kind, Kind::Scalar(0)),
        }
    }

    /// Whether a constant is an array that is written as plain numbers. LLVM 3.7 has no such form for halves.
    pub(super) fn is_data(&self, constant: Value) -> bool {
        matches!(self[constant].kind, Kind::Aggregate)
            && matches!(self.types[self[constant].ty], TypeKind::Array(element, _) if element != super::types::F16)
            && self.operands(constant).iter().all(|&element| self.bits(element).is_some())
    }
}

impl<'m> Numbering<'m> {
    pub fn of(module: &'m Module, named: &'m [(&'static str, Node)], has_code: bool) -> Numbering<'m> {
        let (values, (types, nodes, constants, local_nodes)) = (vec![false; module.value_count()], Default::default());
        let (mut used, mut local_nodes) =
            (Usage { module, values, types, nodes, constants, local_nodes }, IdMap::default());
        for function in module.functions.iter().filter(|function| !function.blocks.is_empty()) {
            used.value(function.value);
            function.blocks.iter().filter(|_| has_code).for_each(|&block| used.block(block));
            if !used.local_nodes.is_empty() {
                used.local_nodes.iter().for_each(|&node| used.nodes[node] = false);
                local_nodes[function.value] = std::mem::take(&mut used.local_nodes);
            }
        }
        named.iter().for_each(|&(_, node)| used.node(node));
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
            incoming: if has_code { module.incoming() } else { Incoming::default() },
            local_nodes,
            named,
            has_code,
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
            if !self.defines(function) {
                continue;
            }
            let local_nodes = (self.nodes.len() as u32..).zip(&self.local_nodes[function.value]);
            local_nodes.for_each(|(number, &node)| self.node_numbers[node] = number);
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

    pub fn defines(&self, function: &Function) -> bool {
        self.has_code && !function.blocks.is_empty()
    }

    pub fn named_lists(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Node> + Clone)> {
        self.named.chunk_by(|a, b| a.0 == b.0).map(|list| (list[0].0, list.iter().map(|named| named.1)))
    }

    pub fn attribute_set(&self, function: &Function) -> Option<usize> {
        let set = AttributeSet::of(function)?;
        self.attributes.iter().position(|&known| known == set)
    }
}
