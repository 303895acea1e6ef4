//! Walks a module's metadata and code, and records what they use in the order that it is met.
//!
//! A module also holds dead values, unused types and unreferenced metadata, none of which may be
//! written. This walk finds the rest. It visits everything in the order that LLVM's writer does,
//! because [`Numbering`](super::Numbering) hands out numbers in that order afterwards.
//!
//! Types, metadata nodes and the constants in metadata belong to the whole module, and go into one
//! list of [`ModuleUse`]s. What belongs to one function goes into its [`BodyUses`]. A symbol, which
//! is a global variable or a function, is only marked as used.

use super::Attachment;
use super::constant_pool::{ConstantPool, CountedConstant};
use crate::base::IdMap;
use crate::dxil::llvm::debug_metadata::DebugLocation;
use crate::dxil::llvm::incoming::IncomingEdges;
use crate::dxil::llvm::instruction::{Block, Terminator, ValueKind};
use crate::dxil::llvm::metadata::{AttachmentKind, MdNode, Metadata};
use crate::dxil::llvm::module::{Function, Module, Value};
use crate::dxil::llvm::types::{LABEL, Type, TypeKind, VOID};

/// Something that is numbered once for the whole module.
#[derive(Clone, Copy)]
pub enum ModuleUse {
    Type(Type),
    Node(MdNode),
    /// A constant that a metadata node wraps.
    Constant(Value),
}

/// What the body of one function uses.
pub struct BodyUses {
    /// The constant operands, including those that may turn out to belong to the module.
    pub constants: Vec<CountedConstant>,
    /// The metadata nodes that wrap the function's parameters and instructions.
    pub local_nodes: Vec<MdNode>,
    pub attachments: Vec<Attachment>,
}

/// The state of the walk.
pub struct UseCollector<'m> {
    module: &'m Module,
    /// The first use of each type and of each node, in order.
    module_uses: Vec<ModuleUse>,
    seen_types: IdMap<TypeKind, bool>,
    seen_nodes: IdMap<Metadata, bool>,
    /// Whether each symbol is used, by the index of its value.
    used_symbols: Vec<bool>,

    // These three collect the `BodyUses` of the current function.
    constants: ConstantPool,
    local_nodes: Vec<MdNode>,
    attachments: Vec<Attachment>,
}

impl<'m> UseCollector<'m> {
    pub fn new(module: &'m Module) -> UseCollector<'m> {
        UseCollector {
            module,
            module_uses: Vec::with_capacity(256),
            seen_types: IdMap::default(),
            seen_nodes: IdMap::default(),
            used_symbols: vec![false; module.value_count()],
            constants: ConstantPool::new(module),
            local_nodes: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// Ends the walk. Returns the module's uses, and an empty pool whose memory can be reused.
    pub fn finish(self) -> (Vec<ModuleUse>, ConstantPool) {
        (self.module_uses, self.constants)
    }

    pub fn mark_symbol(&mut self, symbol: Value) {
        self.used_symbols[symbol.index()] = true;
    }

    pub fn uses_symbol(&self, symbol: Value) -> bool {
        self.used_symbols[symbol.index()]
    }

    pub fn visit_type(&mut self, ty: Type) {
        if !self.seen_types[ty] {
            self.seen_types[ty] = true;
            self.module_uses.push(ModuleUse::Type(ty));
        }
    }

    /// Records a metadata node after its operands, unless the node has been seen before.
    pub fn visit_node(&mut self, node: MdNode) {
        if self.seen_nodes[node] {
            return;
        }
        self.seen_nodes[node] = true;

        match self.module.md_contents(node) {
            Metadata::String(_) => {}
            &Metadata::Value(constant) => {
                self.mark_symbol_under(constant);
                self.module_uses.push(ModuleUse::Constant(constant));
            }
            Metadata::Debug(debug_node) => {
                for operand in debug_node.operand_nodes() {
                    self.visit_node(operand);
                }
            }
            Metadata::Tuple(operands) | Metadata::Distinct(operands) => {
                for &operand in operands.iter().flatten() {
                    self.visit_node(operand);
                }
            }
        }
        self.module_uses.push(ModuleUse::Node(node));
    }

    /// Marks the symbol that a constant points into, if the constant is an address.
    fn mark_symbol_under(&mut self, constant: Value) {
        match self.module[constant].kind {
            ValueKind::Global(_) | ValueKind::Function(_) => self.mark_symbol(constant),
            ValueKind::ConstantGep | ValueKind::ConstantBitcast => {
                self.mark_symbol_under(self.module.operands(constant)[0]);
            }
            _ => {}
        }
    }

    /// Visits every instruction of a function, and returns what belongs to that function.
    pub fn visit_body(&mut self, function: &Function, incoming: &IncomingEdges) -> BodyUses {
        let module = self.module;
        let mut position = 0;
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                self.visit_instruction(instruction, block, incoming);
                self.visit_attachment(position, module.attachment(instruction));
                self.visit_location(module.debug_locations.instructions[instruction]);
                position += 1;
            }

            let terminator = &module.blocks[block].terminator;
            self.visit_terminator(terminator);
            self.visit_attachment(position, terminator.attachment);
            self.visit_location(module.debug_locations.terminators[block]);
            position += 1;
        }

        BodyUses {
            constants: self.constants.take(),
            local_nodes: std::mem::take(&mut self.local_nodes),
            attachments: std::mem::take(&mut self.attachments),
        }
    }

    /// Visits an instruction's operands in the order in which LLVM keeps them, and then its type.
    fn visit_instruction(&mut self, instruction: Value, block: Block, incoming: &IncomingEdges) {
        let module = self.module;
        let (kind, ty, operands) = module.value_key(instruction);
        match kind {
            ValueKind::Phi(_, position) => {
                for (_, edge) in &incoming[block] {
                    self.visit_operand(edge.phi_inputs[position as usize]);
                }
            }
            // LLVM has the stored value before the pointer.
            ValueKind::Store => {
                self.visit_operand(operands[1]);
                self.visit_operand(operands[0]);
            }
            _ => {
                for &operand in operands {
                    self.visit_operand(operand);
                }
            }
        }
        if let Some(callee) = kind.callee() {
            self.mark_symbol(module.functions[callee as usize].value);
        }
        self.visit_type(ty);
    }

    /// Visits a terminator. To LLVM it is an instruction of type `void`, whose targets are operands
    /// of type `label`.
    fn visit_terminator(&mut self, terminator: &Terminator) {
        for operand in terminator.operands() {
            self.visit_operand(operand);
        }
        if !terminator.edges.is_empty() {
            self.visit_type(LABEL);
        }
        self.visit_type(VOID);
    }

    /// Visits an operand in the code. A parameter or an instruction needs nothing recorded.
    fn visit_operand(&mut self, operand: Value) {
        match self.module[operand].kind {
            ValueKind::Metadata(node) => self.visit_metadata_operand(node),
            kind if kind.is_symbol() => self.mark_symbol(operand),
            kind if kind.is_constant() => self.visit_constant(operand),
            _ => {}
        }
    }

    fn visit_constant(&mut self, constant: Value) {
        if self.constants.count_use(constant) > 1 {
            return;
        }
        let module = self.module;
        self.visit_type(module[constant].ty);
        for &operand in module.referenced_constants(constant) {
            self.visit_operand(operand);
        }
        self.constants.push(constant);
    }

    /// Visits a node that is an argument of a debug intrinsic.
    fn visit_metadata_operand(&mut self, node: MdNode) {
        if self.module.function_local_value(node).is_none() {
            self.visit_node(node);
        } else if !self.seen_nodes[node] {
            self.seen_nodes[node] = true;
            self.local_nodes.push(node);
        }
    }

    /// Visits the attachment of the instruction at this position in the function, if it has one.
    fn visit_attachment(&mut self, instruction: u32, attachment: Option<(AttachmentKind, MdNode)>) {
        if let Some((kind, node)) = attachment {
            self.visit_node(node);
            self.attachments.push(Attachment {
                instruction,
                kind,
                node,
            });
        }
    }

    fn visit_location(&mut self, location: Option<DebugLocation>) {
        let Some(location) = location else {
            return;
        };
        self.visit_node(location.scope);
        if let Some(call) = location.inlined_at {
            self.visit_node(call);
        }
    }
}
