//! Decides how far each variable splits, and which of its parts must stay in memory.
//!
//! A variable is a tree that grows only along the paths that the code takes, so an untouched part costs nothing.

use std::ops::Range;

use super::phi_budget::{self, Size};
use crate::base::{IdMap, Result};
use crate::ir::{BlockId, Context, Flags, Function, GlobalKind, Inst, Local, Op, Value};
use crate::types::{Ty, TyKind};

/// An array of more scalars than this is never split.
const LARGE: u64 = 1024;
/// A struct of up to this many scalars stays whole if it is used whole. Each read of it may search its inserts.
const SMALL: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// One SSA value.
    Value,
    /// Each part has a home of its own.
    Parts,
    Memory,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Indexed {
    Never,
    Read,
    Written,
}

pub struct Node {
    pub ty: Ty,
    pub home: Home,
    /// How deep the variable's block is nested.
    pub depth: u32,
    pub parts: Range<u32>,
    /// By an index that picks no one part.
    indexed: Indexed,
    /// Stores of the whole node. One that may not run counts twice.
    stores: u8,
    stored_in_part: bool,
    /// It is copied in one piece to a buffer or to groupshared memory.
    used_whole: bool,
    /// Something other than a plain load or store reaches the variable.
    pinned: bool,
}

#[derive(Default)]
pub struct Plan {
    pub nodes: Vec<Node>,
    roots: IdMap<Local, Option<u32>>,
    /// DXIL has no use for a whole struct.
    stores_whole_structs: bool,
    pub size: Size,
    /// How many values have more than one store, or one that may not run.
    pub reassigned: u64,
}

impl Plan {
    /// `None` when every variable stays as it is.
    pub fn of(
        cx: &Context,
        function: &Function,
        stores_whole_structs: bool,
    ) -> Result<Option<Plan>> {
        let (mut plan, mut variables) = (
            Plan {
                stores_whole_structs,
                ..Plan::default()
            },
            Vec::new(),
        );
        plan.inventory(cx, function, function.body, 0, &mut variables);
        variables.iter().for_each(|&root| plan.decide(cx, root, 0));
        phi_budget::limit(&mut plan, cx, function)?;
        Ok(variables
            .iter()
            .any(|&root| plan.nodes[root].home != Home::Memory)
            .then_some(plan))
    }

    /// The tree of a variable that does not stay as it is.
    pub fn root(&self, variable: Value) -> Option<usize> {
        self.tree(variable)
            .filter(|&root| self.nodes[root].home != Home::Memory)
    }

    /// The deepest node with a home that holds the place, and the rest of the path.
    pub fn locate<'p>(&self, cx: &Context, place: &'p [Value]) -> Option<(usize, &'p [Value])> {
        let (mut node, mut path) = (self.root(place[0])?, &place[1..]);
        while let (Home::Parts, [index, rest @ ..]) = (self.nodes[node].home, path) {
            let index = cx
                .constants
                .bits(*index)
                .expect("only constants index what is split");
            (node, path) = (self.nodes[node].parts.start as usize + index as usize, rest);
        }
        Some((node, path))
    }

    pub fn parts(&self, node: usize) -> Range<usize> {
        self.nodes[node].parts.start as usize..self.nodes[node].parts.end as usize
    }

    fn tree(&self, variable: Value) -> Option<usize> {
        self.roots[variable.as_local()?].map(|root| root as usize)
    }

    fn add(&mut self, ty: Ty, depth: u32) {
        let (home, indexed) = (Home::Value, Indexed::Never);
        self.nodes.push(Node {
            ty,
            home,
            depth,
            parts: 0..0,
            indexed,
            stores: 0,
            stored_in_part: false,
            used_whole: false,
            pinned: false,
        });
    }

    fn inventory(
        &mut self,
        cx: &Context,
        function: &Function,
        block: BlockId,
        depth: u32,
        variables: &mut Vec<usize>,
    ) {
        self.size.blocks += 1;
        self.size.instructions += function.blocks[block].insts.len() as u64;
        self.size.operands += function.terminator(block).args.len() as u64;
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            match inst.op {
                Op::Var(_) => {
                    let variable = inst.results.at(0);
                    variables.push(self.nodes.len());
                    self.roots[variable] = Some(self.nodes.len() as u32);
                    self.add(
                        function.locals[variable]
                            .ty
                            .referent()
                            .expect("a variable is a reference"),
                        depth,
                    );
                }
                Op::Load => _ = self.touch(cx, &inst.args, None),
                // `precise` is spread from the store, so the store must last until then.
                Op::Store if !inst.flags.contains(Flags::PRECISE) => {
                    self.store(cx, function, inst, depth)
                }
                Op::Store | Op::Access | Op::Atomic(_) | Op::Call(_) | Op::Inline(_) => {
                    self.pin(inst)
                }
                _ => inst
                    .blocks
                    .iter()
                    .for_each(|inner| self.inventory(cx, function, inner, depth + 1, variables)),
            }
        }
    }

    fn pin(&mut self, inst: &Inst) {
        for &arg in &inst.args {
            if let Some(root) = self.tree(arg) {
                self.nodes[root].pinned = true;
            }
        }
    }

    fn store(&mut self, cx: &Context, function: &Function, inst: &Inst, depth: u32) {
        let (value, root) = (inst.args[0], inst.args[1]);
        self.touch(cx, &inst.args[1..], Some(depth));
        let is_shared = || match root.as_global() {
            Some(id) => matches!(cx.globals[id].kind, GlobalKind::GroupShared),
            None => cx.type_of(function, root).referent().is_none(),
        };
        if self.stores_whole_structs
            && is_shared()
            && let Some(source) = function
                .operands_of(value, Op::Load)
                .and_then(|place| self.touch(cx, place, None))
        {
            self.nodes[source].used_whole = true;
        }
    }

    /// Follows a load, or a store in a block at that depth. Gives the node if the place is exactly one.
    fn touch(&mut self, cx: &Context, place: &[Value], store: Option<u32>) -> Option<usize> {
        let mut at = self.tree(place[0])?;
        for &index in &place[1..] {
            let Node { ty, depth, .. } = self.nodes[at];
            let count = match cx.types.kind(ty) {
                TyKind::Numeric(..) => return None,
                TyKind::Array(..) if cx.types.contents(ty).leaves > LARGE => 0,
                _ => cx.types.part_count(ty).unwrap_or(0),
            };
            let Some(index) = cx
                .constants
                .bits(index)
                .filter(|&index| index < count.into())
            else {
                let how = if store.is_some() {
                    Indexed::Written
                } else {
                    Indexed::Read
                };
                let indexed = &mut self.nodes[at].indexed;
                *indexed = if how > *indexed { how } else { *indexed };
                return None;
            };
            if self.nodes[at].parts.is_empty() {
                let first = self.nodes.len() as u32;
                (0..count).for_each(|part| self.add(cx.types.part(ty, part), depth));
                self.nodes[at].parts = first..first + count;
            }
            self.nodes[at].stored_in_part |= store.is_some();
            at = self.parts(at).start + index as usize;
        }
        let node = &mut self.nodes[at];
        node.stores = node
            .stores
            .saturating_add(store.map_or(0, |depth| 1 + u8::from(depth != node.depth)));
        Some(at)
    }

    fn has_memory(&self, at: usize) -> bool {
        match self.nodes[at].home {
            Home::Parts => self.parts(at).any(|part| self.has_memory(part)),
            home => home == Home::Memory,
        }
    }

    fn decide(&mut self, cx: &Context, at: usize, stores_above: u8) {
        let node = &self.nodes[at];
        let stores = node.stores.saturating_add(stores_above);
        self.nodes[at].home = match node.indexed {
            _ if node.pinned => Home::Memory,
            Indexed::Never => {
                let stays_whole = node.used_whole && cx.types.contents(node.ty).leaves <= SMALL;
                let (parts, splits) = (self.parts(at), node.stored_in_part && !stays_whole);
                parts.clone().for_each(|part| self.decide(cx, part, stores));
                let splits = splits || parts.into_iter().any(|part| self.has_memory(part));
                if splits { Home::Parts } else { Home::Value }
            }
            // No target can keep a resource in memory.
            _ if cx.types.contents(node.ty).has_resources => Home::Value,
            // An array that is set once may prove to be a constant table, or a copy of something that can be indexed.
            Indexed::Read if stores <= 1 && !node.stored_in_part => Home::Value,
            _ => Home::Memory,
        };
        self.reassigned += u64::from(stores > 1 && self.nodes[at].home == Home::Value);
    }
}
