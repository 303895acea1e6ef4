//! Finds what a module uses, and lists it in the order that LLVM's writer would.
//!
//! Bitcode has no pointers and almost no names. A record refers to a type, a value or a metadata
//! node by its number, which is its position among those of its sort. Each sort is counted from 0.
//! The values are counted in this order, and every function starts again after the module's:
//!
//! ```text
//! the module:     global variables, functions, the module's constants
//! each function:  parameters, the function's constants, instructions that have a result
//! ```
//!
//! A constant belongs to the module if an initializer or metadata uses it, and otherwise to each
//! function that uses it. vkd3d depends on that, since it reads the module's constants before it
//! knows its globals.
//!
//! Types and metadata are numbered as they are first met: in the globals, the functions'
//! signatures, the initializers, the named metadata and then the code. Which globals and functions
//! are in use is only known at the end of the code, so there are two steps:
//!
//! 1. `uses` walks the named metadata and the code, and records what it meets, in order.
//! 2. This file numbers the globals and the functions in use, and then replays that record.

mod constant_pool;
mod uses;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use self::constant_pool::{ConstantPool, CountedConstant};
use self::uses::{ModuleUse, UseCollector};
use super::attributes::AttributeSet;
use super::incoming::IncomingEdges;
use super::instruction::BlockData;
use super::metadata::{AttachmentKind, MdNode, Metadata};
use super::module::{Function, GlobalVariable, Module, Value};
use super::types::{METADATA, Type, TypeKind};
use crate::base::IdMap;

/// Whether the bodies of a module's functions are written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FunctionBodies {
    #[default]
    Included,
    /// Every function is written as a declaration.
    Omitted,
}

/// The parts of a module that are in use, in the order in which they are written. LLVM calls this a
/// `ValueEnumerator`.
#[derive(Default)]
pub struct Numbering<'m> {
    /// The types in use, each after its contained types.
    pub types: Vec<Type>,
    pub globals: Vec<&'m GlobalVariable>,
    pub functions: Vec<&'m Function>,
    /// The distinct sets of attributes that the functions have.
    pub attribute_sets: Vec<AttributeSet>,
    /// The kinds of attachment that the code has.
    pub attachment_kinds: Vec<AttachmentKind>,
    /// The constants that belong to the module, and not to one function.
    pub constants: Vec<Value>,
    /// The metadata nodes in use, each after its operands other than itself.
    pub nodes: Vec<MdNode>,
    /// The position of each type in `types`.
    pub type_numbers: IdMap<TypeKind, u32>,
    /// The position of each node in `nodes`. A function's local nodes count on from the last.
    pub node_numbers: IdMap<Metadata, u32>,
    /// The position of each block in its function.
    pub block_numbers: IdMap<BlockData, u32>,
    /// The edges into each block, in the order in which a phi's inputs are written.
    pub incoming: IncomingEdges<'m>,
    /// What belongs to each defined function, keyed by the function's value.
    pub function_locals: FxHashMap<Value, FunctionLocals>,
    named_metadata: &'m [(&'static str, MdNode)],
    bodies: FunctionBodies,
    /// Whether each type is in `types`.
    is_type_numbered: IdMap<TypeKind, bool>,
}

/// What is written in one function's bitcode block, besides its instructions.
#[derive(Default)]
pub struct FunctionLocals {
    /// The constants that the function uses and that do not belong to the module.
    pub constants: Vec<Value>,
    /// The metadata nodes that wrap the function's parameters and instructions.
    pub nodes: Vec<MdNode>,
    pub attachments: Vec<Attachment>,
}

/// A metadata node that is attached to an instruction.
#[derive(Clone, Copy)]
pub struct Attachment {
    /// The position of the instruction among all those of its function, terminators included.
    pub instruction: u32,
    pub kind: AttachmentKind,
    pub node: MdNode,
}

impl<'m> Numbering<'m> {
    /// Numbers everything that `named_metadata` and the defined functions refer to.
    pub fn new(
        module: &'m Module,
        named_metadata: &'m [(&'static str, MdNode)],
        bodies: FunctionBodies,
    ) -> Numbering<'m> {
        let mut numbering = Numbering {
            named_metadata,
            bodies,
            types: Vec::with_capacity(64),
            functions: Vec::with_capacity(module.functions.len()),
            nodes: Vec::with_capacity(module.metadata.len()),
            node_numbers: IdMap::with_capacity(module.metadata.len()),
            ..Numbering::default()
        };
        if bodies == FunctionBodies::Included {
            numbering.incoming = module.incoming_edges();
        }

        // Find what is in use.
        let mut collector = UseCollector::new(module);
        collector.visit_type(METADATA);
        for &(_, node) in named_metadata {
            collector.visit_node(node);
        }
        let mut body_uses = Vec::new();
        for function in &module.functions {
            if !function.is_declaration() {
                collector.mark_symbol(function.value);
            }
            if numbering.defines(function) {
                body_uses.push((
                    function,
                    collector.visit_body(function, &numbering.incoming),
                ));
            }
        }

        // Number what belongs to the module.
        for global in &module.globals {
            if collector.uses_symbol(global.value) {
                numbering.globals.push(global);
            }
        }
        for function in &module.functions {
            if collector.uses_symbol(function.value) {
                numbering.functions.push(function);
            }
        }
        let (module_uses, mut module_constants) = collector.finish();
        numbering.number_module(module, &module_uses, &mut module_constants);
        numbering.list_attribute_sets();

        // Each function gets the constants that the module has not taken.
        for (function, mut uses) in body_uses {
            uses.constants
                .retain(|constant| !module_constants.contains(constant.value));
            let locals = FunctionLocals {
                constants: numbering.sort_constants(module, uses.constants),
                nodes: uses.local_nodes,
                attachments: uses.attachments,
            };
            numbering.number_function(function, locals);
        }
        numbering.constants = numbering.sort_constants(module, module_constants.take());
        numbering
    }

    /// Whether the function is written with its body.
    pub fn defines(&self, function: &Function) -> bool {
        self.bodies == FunctionBodies::Included && !function.is_declaration()
    }

    /// Returns each list of named metadata, as its name and its operands.
    pub fn named_lists(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = MdNode>)> {
        let lists = self
            .named_metadata
            .chunk_by(|(name, _), (next_name, _)| name == next_name);
        lists.map(|entries| {
            let (name, _) = entries[0];
            (name, entries.iter().map(|&(_, node)| node))
        })
    }

    /// Returns the index of a function's attribute set, if the function has attributes.
    pub fn attribute_set_index(&self, function: &Function) -> Option<usize> {
        let set = AttributeSet::of(function)?;
        self.attribute_sets.iter().position(|&known| known == set)
    }

    /// Numbers the types and the metadata, and puts the module's constants into `pool`.
    fn number_module(&mut self, module: &Module, uses: &[ModuleUse], pool: &mut ConstantPool) {
        // The declarations come before everything that the code and the metadata use.
        let globals = self.globals.iter().map(|global| global.value);
        let functions = self.functions.iter().map(|function| function.value);
        let initializers = self.globals.iter().filter_map(|global| global.initializer);
        let declared: Vec<Value> = globals.chain(functions).chain(initializers).collect();
        for constant in declared {
            self.add_module_constant(module, constant, pool);
        }

        for &used in uses {
            match used {
                ModuleUse::Type(ty) => self.number_type(module, ty),
                ModuleUse::Constant(constant) => self.add_module_constant(module, constant, pool),
                ModuleUse::Node(node) => {
                    self.node_numbers[node] = self.nodes.len() as u32;
                    self.nodes.push(node);
                }
            }
        }
    }

    /// Numbers a type after the types that it contains, unless it has a number already.
    fn number_type(&mut self, module: &Module, ty: Type) {
        if self.is_type_numbered[ty] {
            return;
        }
        self.is_type_numbered[ty] = true;

        for &contained in module.types[ty].contained_types() {
            self.number_type(module, contained);
        }
        self.type_numbers[ty] = self.types.len() as u32;
        self.types.push(ty);
    }

    /// Counts a use of a constant by the module, and numbers the types that the constant needs.
    fn add_module_constant(&mut self, module: &Module, constant: Value, pool: &mut ConstantPool) {
        self.number_type(module, module[constant].ty);

        // Globals and functions have lists of their own.
        if module[constant].kind.is_symbol() {
            return;
        }
        if pool.count_use(constant) == 1 {
            for &operand in module.referenced_constants(constant) {
                self.add_module_constant(module, operand, pool);
            }
            pool.push(constant);
        }
    }

    fn list_attribute_sets(&mut self) {
        for function in &self.functions {
            if let Some(set) = AttributeSet::of(function)
                && !self.attribute_sets.contains(&set)
            {
                self.attribute_sets.push(set);
            }
        }
    }

    /// Puts constants into the order in which they are written.
    ///
    /// Integers come first, since other constants have them as indices. Then constants are grouped
    /// by type, because each change of type costs a record. Within a type, the most used come
    /// first.
    fn sort_constants(&self, module: &Module, mut constants: Vec<CountedConstant>) -> Vec<Value> {
        constants.sort_by_cached_key(|constant| {
            let ty = module[constant.value].ty;
            let is_integer = is_integer_or_integer_vector(module, ty);
            (!is_integer, self.type_numbers[ty], Reverse(constant.uses))
        });
        constants
            .into_iter()
            .map(|constant| constant.value)
            .collect()
    }

    /// Numbers a function's local metadata and its blocks, and keeps `locals` for the writer.
    fn number_function(&mut self, function: &Function, locals: FunctionLocals) {
        let first_local_node = self.nodes.len() as u32;
        for (number, &node) in (first_local_node..).zip(&locals.nodes) {
            self.node_numbers[node] = number;
        }
        for (number, &block) in (0..).zip(&function.blocks) {
            self.block_numbers[block] = number;
        }
        for attachment in &locals.attachments {
            if !self.attachment_kinds.contains(&attachment.kind) {
                self.attachment_kinds.push(attachment.kind);
            }
        }
        self.function_locals.insert(function.value, locals);
    }
}

fn is_integer_or_integer_vector(module: &Module, ty: Type) -> bool {
    let scalar = match module.types[ty] {
        TypeKind::Vector(element, _) => element,
        _ => ty,
    };
    matches!(module.types[scalar], TypeKind::Integer(_))
}
