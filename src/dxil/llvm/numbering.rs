//! Finds what a module uses, and lists it in the order that LLVM's writer would.
//!
//! Types and metadata are numbered as they are first met: in the globals, the functions' signatures, the initializers,
//! the named metadata and then the code. A constant belongs to the module if an initializer or metadata uses it, and
//! otherwise to each function that does. vkd3d depends on that, since it reads the module's constants before it knows
//! its globals.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::attributes::AttributeSet;
use super::debug_metadata::DebugLocation;
use super::incoming::IncomingEdges;
use super::instruction::{Block, BlockData, ValueKind};
use super::metadata::{AttachmentKind, MdNode, Metadata};
use super::module::{Function, GlobalVariable, Module, Value};
use super::types::{F16, I1, LABEL, METADATA, Type, TypeKind, VOID};
use crate::base::IdMap;

/// The parts of a module that are in use, in the order in which they are written. LLVM calls this a
/// `ValueEnumerator`.
#[derive(Default)]
pub struct Numbering<'m> {
    /// The types in use, each after its contained types.
    pub types: Vec<Type>,
    pub globals: Vec<&'m GlobalVariable>,
    pub functions: Vec<&'m Function>,
    pub attributes: Vec<AttributeSet>,
    /// The kinds of attachment that the code has.
    pub attachments: Vec<AttachmentKind>,
    /// The constants that belong to the module, and not to one function.
    pub constants: Vec<Value>,
    /// The metadata nodes in use, each after its operands other than itself.
    pub nodes: Vec<MdNode>,
    pub type_numbers: IdMap<TypeKind, u32>,
    pub node_numbers: IdMap<Metadata, u32>,
    pub block_numbers: IdMap<BlockData, u32>,
    pub incoming: IncomingEdges<'m>,
    /// What belongs to each defined function, keyed by the function's value.
    pub function_locals: FxHashMap<Value, FunctionLocals>,
    named: &'m [(&'static str, MdNode)],
    /// Without it, every function is only declared.
    has_code: bool,
}

/// What is written in one function's bitcode block, besides its instructions.
#[derive(Default)]
pub struct FunctionLocals {
    pub constants: Vec<Value>,
    /// The nodes that stand for the function's parameters and instructions. Their numbers follow the module's.
    pub nodes: Vec<MdNode>,
    /// The metadata attachments, each with the position of its instruction in the function.
    pub attachments: Vec<(u32, AttachmentKind, MdNode)>,
}

/// Something that gets its number when it is first met.
#[derive(Clone, Copy)]
enum Mention {
    Type(Type),
    Node(MdNode),
    Constant(Value),
}

/// Constants in the order of their first use, each after its operands, with the number of uses of each.
struct ConstantPool {
    constants: Vec<Value>,
    uses: Vec<u32>,
}

impl ConstantPool {
    fn new(module: &Module) -> ConstantPool {
        ConstantPool {
            constants: Vec::new(),
            uses: vec![0; module.value_count()],
        }
    }

    /// Empties the pool, and returns each constant with its number of uses.
    fn take(&mut self) -> Vec<(Value, u32)> {
        let uses = &mut self.uses;
        self.constants
            .drain(..)
            .map(|constant| (constant, std::mem::take(&mut uses[constant.index()])))
            .collect()
    }
}

/// A walk that notes what is used. The globals and functions in use are numbered before all else, so the numbers have
/// to wait until the walk is over.
struct Walk<'m> {
    module: &'m Module,
    mentions: Vec<Mention>,
    seen_types: IdMap<TypeKind, bool>,
    seen_nodes: IdMap<Metadata, bool>,
    /// Whether each global and function is used, by its value.
    used_symbols: Vec<bool>,
    code_constants: ConstantPool,
}

impl Walk<'_> {
    fn ty(&mut self, ty: Type) {
        if !std::mem::replace(&mut self.seen_types[ty], true) {
            self.mentions.push(Mention::Type(ty));
        }
    }

    fn node(&mut self, node: MdNode) {
        if std::mem::replace(&mut self.seen_nodes[node], true) {
            return;
        }
        match &self.module.metadata[node.index()] {
            Metadata::String(_) => {}
            &Metadata::Value(value) => {
                self.symbols_in(value);
                self.mentions.push(Mention::Constant(value));
            }
            Metadata::Debug(debug) => debug.operand_nodes().for_each(|operand| self.node(operand)),
            Metadata::Tuple(operands) | Metadata::Distinct(operands) => {
                operands
                    .iter()
                    .flatten()
                    .for_each(|&operand| self.node(operand));
            }
        }
        self.mentions.push(Mention::Node(node));
    }

    /// Notes the global or the function that a constant points into.
    fn symbols_in(&mut self, constant: Value) {
        match self.module[constant].kind {
            ValueKind::Global(_) | ValueKind::Function(_) => {
                self.used_symbols[constant.index()] = true
            }
            ValueKind::ConstantGep | ValueKind::ConstantBitcast => {
                self.symbols_in(self.module.operands(constant)[0])
            }
            _ => {}
        }
    }

    fn operand(&mut self, operand: Value, locals: &mut FunctionLocals) {
        let module = self.module;
        match module[operand].kind {
            ValueKind::Metadata(node) if module.function_local_value(node).is_none() => {
                self.node(node)
            }
            ValueKind::Metadata(node) if !self.seen_nodes[node] => {
                self.seen_nodes[node] = true;
                locals.nodes.push(node);
            }
            ValueKind::Global(_) | ValueKind::Function(_) => {
                self.used_symbols[operand.index()] = true
            }
            kind if kind.is_constant() => {
                self.code_constants.uses[operand.index()] += 1;
                if self.code_constants.uses[operand.index()] == 1 {
                    self.ty(module[operand].ty);
                    module
                        .written_operands(operand)
                        .iter()
                        .for_each(|&part| self.operand(part, locals));
                    self.code_constants.constants.push(operand);
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, function: &Function, incoming: &IncomingEdges) -> FunctionLocals {
        let module = self.module;
        let mut locals = FunctionLocals::default();
        let mut position = 0;
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                self.instruction(instruction, block, incoming, &mut locals);
                self.metadata_of(position, module.attachment(instruction), &mut locals);
                self.location(module.debug_locations.instructions[instruction]);
                position += 1;
            }
            let terminator = &module.blocks[block].terminator;
            terminator
                .operands()
                .for_each(|operand| self.operand(operand, &mut locals));
            if !terminator.edges.is_empty() {
                self.ty(LABEL);
            }
            self.ty(VOID);
            self.metadata_of(position, terminator.attachment, &mut locals);
            self.location(module.debug_locations.terminators[block]);
            position += 1;
        }
        locals
    }

    /// Visits the operands in the order that LLVM keeps them.
    fn instruction(
        &mut self,
        instruction: Value,
        block: Block,
        incoming: &IncomingEdges,
        locals: &mut FunctionLocals,
    ) {
        let module = self.module;
        let (kind, ty, operands) = module.value_key(instruction);
        match kind {
            ValueKind::Phi(_, position) => {
                for (_, edge) in &incoming[block] {
                    self.operand(edge.phi_inputs[position as usize], locals);
                }
            }
            ValueKind::Store => operands
                .iter()
                .rev()
                .for_each(|&operand| self.operand(operand, locals)),
            _ => operands
                .iter()
                .for_each(|&operand| self.operand(operand, locals)),
        }
        if let Some(callee) = kind.callee() {
            self.used_symbols[module.functions[callee as usize].value.index()] = true;
        }
        self.ty(ty);
    }

    fn metadata_of(
        &mut self,
        position: u32,
        attachment: Option<(AttachmentKind, MdNode)>,
        locals: &mut FunctionLocals,
    ) {
        if let Some((kind, node)) = attachment {
            self.node(node);
            locals.attachments.push((position, kind, node));
        }
    }

    fn location(&mut self, location: Option<DebugLocation>) {
        if let Some(location) = location {
            self.node(location.scope);
            location
                .inlined_at
                .into_iter()
                .for_each(|call| self.node(call));
        }
    }
}

impl Module {
    /// Whether a constant is written as LLVM's null value.
    pub(super) fn is_null_value(&self, constant: Value) -> bool {
        match self[constant].kind {
            ValueKind::Aggregate => self
                .operands(constant)
                .iter()
                .all(|&element| self.is_null_value(element)),
            kind => matches!(kind, ValueKind::Scalar(0)),
        }
    }

    /// Whether a constant is an array or a vector that is written as plain numbers. LLVM 3.7 has no such form for halves
    /// or for single bits.
    pub(super) fn is_data_sequence(&self, constant: Value) -> bool {
        let (TypeKind::Array(element, _) | TypeKind::Vector(element, _)) =
            self.types[self[constant].ty]
        else {
            return false;
        };
        matches!(self[constant].kind, ValueKind::Aggregate)
            && ![F16, I1].contains(&element)
            && self
                .operands(constant)
                .iter()
                .all(|&element| self.as_const_bits(element).is_some())
    }

    /// The constants that a constant's record refers to.
    fn written_operands(&self, constant: Value) -> &[Value] {
        match self[constant].kind {
            ValueKind::Aggregate
                if self.is_data_sequence(constant) || self.is_null_value(constant) =>
            {
                &[]
            }
            _ => self.operands(constant),
        }
    }
}

impl<'m> Numbering<'m> {
    /// Numbers what the `named` metadata and the code refer to. Without `has_code`, every function
    /// is only declared.
    pub fn of(
        module: &'m Module,
        named: &'m [(&'static str, MdNode)],
        has_code: bool,
    ) -> Numbering<'m> {
        let incoming = if has_code {
            module.incoming_edges()
        } else {
            IncomingEdges::default()
        };
        let mut numbering = Numbering {
            incoming,
            named,
            has_code,
            ..Numbering::default()
        };
        let mut walk = Walk {
            module,
            mentions: Vec::with_capacity(256),
            seen_types: IdMap::default(),
            seen_nodes: IdMap::default(),
            used_symbols: vec![false; module.value_count()],
            code_constants: ConstantPool::new(module),
        };
        walk.ty(METADATA);
        named.iter().for_each(|&(_, node)| walk.node(node));
        let mut bodies = Vec::new();
        for function in module
            .functions
            .iter()
            .filter(|function| !function.blocks.is_empty())
        {
            walk.used_symbols[function.value.index()] = true;
            if has_code {
                let locals = walk.function(function, &numbering.incoming);
                bodies.push((function, locals, walk.code_constants.take()));
            }
        }

        numbering.globals = module
            .globals
            .iter()
            .filter(|global| walk.used_symbols[global.value.index()])
            .collect();
        numbering.functions = module
            .functions
            .iter()
            .filter(|it| walk.used_symbols[it.value.index()])
            .collect();
        let mut pool = walk.code_constants;
        numbering.number_module(module, &walk.mentions, &mut pool);
        for (function, mut locals, mut constants) in bodies {
            constants.retain(|(constant, _)| pool.uses[constant.index()] == 0);
            locals.constants = numbering.sorted(module, constants);
            numbering.number_function(function, locals);
        }
        numbering.constants = numbering.sorted(module, pool.take());
        numbering
    }

    fn number_module(&mut self, module: &Module, mentions: &[Mention], pool: &mut ConstantPool) {
        let mut has_number = IdMap::default();
        let globals = self.globals.iter().map(|global| global.value);
        let symbols = globals.chain(self.functions.iter().map(|function| function.value));
        let initializers = self.globals.iter().filter_map(|global| global.initializer);
        let declarations: Vec<Mention> =
            symbols.chain(initializers).map(Mention::Constant).collect();
        for &mention in declarations.iter().chain(mentions) {
            match mention {
                Mention::Type(ty) => self.add_type(module, ty, &mut has_number),
                Mention::Constant(constant) => {
                    self.add_constant(module, constant, pool, &mut has_number)
                }
                Mention::Node(node) => {
                    self.node_numbers[node] = self.nodes.len() as u32;
                    self.nodes.push(node);
                }
            }
        }
        for set in self
            .functions
            .iter()
            .filter_map(|function| AttributeSet::of(function))
        {
            if !self.attributes.contains(&set) {
                self.attributes.push(set);
            }
        }
    }

    fn add_type(&mut self, module: &Module, ty: Type, has_number: &mut IdMap<TypeKind, bool>) {
        if std::mem::replace(&mut has_number[ty], true) {
            return;
        }
        for &part in module.types[ty].contained_types() {
            self.add_type(module, part, has_number);
        }
        self.type_numbers[ty] = self.types.len() as u32;
        self.types.push(ty);
    }

    fn add_constant(
        &mut self,
        module: &Module,
        constant: Value,
        pool: &mut ConstantPool,
        has_number: &mut IdMap<TypeKind, bool>,
    ) {
        self.add_type(module, module[constant].ty, has_number);
        if matches!(
            module[constant].kind,
            ValueKind::Global(_) | ValueKind::Function(_)
        ) {
            return;
        }
        pool.uses[constant.index()] += 1;
        if pool.uses[constant.index()] == 1 {
            for &operand in module.written_operands(constant) {
                self.add_constant(module, operand, pool, has_number);
            }
            pool.constants.push(constant);
        }
    }

    /// Integers come first, since other constants have them as indices. Then constants go by their type, which saves a
    /// record for each change of type, and the most used of a type come first.
    fn sorted(&self, module: &Module, mut constants: Vec<(Value, u32)>) -> Vec<Value> {
        let is_integer = |ty: Type| match module.types[ty] {
            TypeKind::Vector(lane, _) => matches!(module.types[lane], TypeKind::Integer(_)),
            ref kind => matches!(kind, TypeKind::Integer(_)),
        };
        constants.sort_by_cached_key(|&(constant, uses)| {
            let ty = module[constant].ty;
            (!is_integer(ty), self.type_numbers[ty], Reverse(uses))
        });
        constants
            .into_iter()
            .map(|(constant, _)| constant)
            .collect()
    }

    fn number_function(&mut self, function: &Function, locals: FunctionLocals) {
        for (number, &node) in (self.nodes.len() as u32..).zip(&locals.nodes) {
            self.node_numbers[node] = number;
        }
        for (number, &block) in (0..).zip(&function.blocks) {
            self.block_numbers[block] = number;
        }
        for &(_, kind, _) in &locals.attachments {
            if !self.attachments.contains(&kind) {
                self.attachments.push(kind);
            }
        }
        self.function_locals.insert(function.value, locals);
    }

    /// Whether the function is written with its body.
    pub fn defines(&self, function: &Function) -> bool {
        self.has_code && !function.blocks.is_empty()
    }

    /// Returns each list of named metadata, as its name and its operands.
    pub fn named_lists(
        &self,
    ) -> impl Iterator<Item = (&str, impl Iterator<Item = MdNode> + Clone)> {
        self.named
            .chunk_by(|a, b| a.0 == b.0)
            .map(|list| (list[0].0, list.iter().map(|named| named.1)))
    }

    /// Returns the index of a function's attribute set, if the function has attributes.
    pub fn attribute_set(&self, function: &Function) -> Option<usize> {
        let set = AttributeSet::of(function)?;
        self.attributes.iter().position(|&known| known == set)
    }
}
