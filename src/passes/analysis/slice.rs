//! Computes a backward slice: everything that some chosen instructions depend on.
//!
//! The chosen instructions are the *seeds*. If the last store is the only seed here, the slice has
//! everything except `%unused`:
//!
//! ```text
//! %v: &int[4] = var v
//! %unused: int = neg %x
//! if ^0 %c {
//!   store %x, %v, %i
//!   exit ^0
//! } else { exit ^0 }
//! %0: int = load %v, 0
//! store %0, @out
//! ```
//!
//! An instruction depends on its operands, a phi on its inputs, and a variable or a global on every
//! store to it. With [`Dependences::DataAndControl`], an instruction also depends on the constructs
//! round it, and on each exit that could skip it.
//!
//! 1. Index the function: find the seeds, each instruction's parent, each construct's exits and
//!    each variable's stores.
//! 2. Follow dependences from a worklist until it is empty.

use rustc_hash::FxHashMap;

use super::own_operands;
use crate::ir::{BlockId, Def, Function, Inst, InstId, LocalId, Op, Value};

/// The kinds of dependence that a slice follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Dependences {
    /// Operands, the inputs of phis, and stores.
    Data,
    /// Those, and also whatever decides whether an instruction runs.
    DataAndControl,
}

/// A set of instructions and values of one function.
pub struct Slice {
    /// By instruction index.
    insts: Vec<InstInfo>,
    /// Whether each local value is in the slice.
    locals: Vec<bool>,
}

impl Slice {
    /// The slice of `seed_values`, and of the instructions for which `is_seed` holds.
    pub fn of(
        function: &Function,
        dependences: Dependences,
        seed_values: &[Value],
        is_seed: impl Fn(&Inst) -> bool,
    ) -> Slice {
        let mut slicer = Slicer {
            function,
            dependences,
            slice: Slice {
                insts: vec![InstInfo::EMPTY; function.insts.len()],
                locals: vec![false; function.locals.len()],
            },
            param_owners: FxHashMap::default(),
            global_stores: FxHashMap::default(),
            indexed_count: 0,
            pending_insts: Vec::new(),
            pending_phis: Vec::new(),
        };
        slicer.index_block(function.body, Link::NONE, &is_seed);
        for &value in seed_values {
            slicer.add_value(value);
        }

        loop {
            if let Some(id) = slicer.pending_insts.pop() {
                slicer.follow_inst(id);
            } else if let Some(phi) = slicer.pending_phis.pop() {
                slicer.follow_phi(phi);
            } else {
                return slicer.slice;
            }
        }
    }

    pub fn has_inst(&self, id: InstId) -> bool {
        self.insts[id.index()].is_in_slice
    }

    pub fn has_value(&self, id: LocalId) -> bool {
        self.locals[id.index()]
    }
}

/// An `Option<InstId>` in four bytes. Links chain instructions into lists without allocating.
#[derive(Clone, Copy, PartialEq)]
struct Link(u32);

impl Link {
    const NONE: Link = Link(u32::MAX);

    fn to(id: InstId) -> Link {
        Link(id.index() as u32)
    }

    fn get(self) -> Option<InstId> {
        if self == Link::NONE {
            None
        } else {
            Some(InstId::new(self.0 as usize))
        }
    }
}

/// What the index knows about one instruction. Its lists are in program order.
#[derive(Clone, Copy)]
struct InstInfo {
    is_in_slice: bool,
    /// The construct whose block holds the instruction.
    parent: Link,
    /// The number of instructions that come after this one and its blocks.
    distance_from_end: u32,
    /// For a construct, the first exit from it. For a variable, the first store to it.
    list_head: Link,
    /// For an exit or a store, the next one in the same list.
    next_in_list: Link,
    /// For a construct, the first exit that is not yet known to skip a part of the slice.
    first_unchecked_exit: Link,
}

impl InstInfo {
    const EMPTY: InstInfo = InstInfo {
        is_in_slice: false,
        parent: Link::NONE,
        distance_from_end: 0,
        list_head: Link::NONE,
        next_in_list: Link::NONE,
        first_unchecked_exit: Link::NONE,
    };
}

struct Slicer<'a> {
    function: &'a Function,
    dependences: Dependences,
    slice: Slice,
    /// For each block parameter, the construct that owns the block, and the parameter's position.
    param_owners: FxHashMap<LocalId, (InstId, usize)>,
    /// The first store to each global, until its stores have been added to the slice.
    global_stores: FxHashMap<Value, Link>,
    indexed_count: u32,
    /// The members of the slice whose dependences have not been followed yet.
    pending_insts: Vec<InstId>,
    pending_phis: Vec<LocalId>,
}

impl Slicer<'_> {
    fn info(&mut self, id: InstId) -> &mut InstInfo {
        &mut self.slice.insts[id.index()]
    }

    /// Indexes a block and those nested in it. It goes backwards, so that pushing on the front of a
    /// list leaves the list in program order.
    fn index_block(&mut self, block: BlockId, parent: Link, is_seed: &impl Fn(&Inst) -> bool) {
        let function = self.function;
        for &id in function.blocks[block].insts.iter().rev() {
            let inst = &function.insts[id];
            self.info(id).parent = parent;
            self.info(id).distance_from_end = self.indexed_count;
            self.indexed_count += 1;

            if let Some(head) = self.list_for(inst) {
                let old_head = std::mem::replace(head, Link::to(id));
                self.info(id).next_in_list = old_head;
            }

            for inner in inst.blocks.iter().rev() {
                for (position, &param) in function.blocks[inner].params.iter().enumerate() {
                    self.param_owners.insert(param, (id, position));
                }
                self.index_block(inner, Link::to(id), is_seed);
            }
            self.info(id).first_unchecked_exit = self.info(id).list_head;

            if is_seed(inst) {
                self.add_inst(id);
            }
        }
    }

    /// The head of the list that `inst` belongs in, if it is an exit, or a store to a variable or
    /// to a global.
    fn list_for(&mut self, inst: &Inst) -> Option<&mut Link> {
        match inst.op {
            Op::Exit(construct) => Some(&mut self.info(construct).list_head),
            Op::Store => {
                let root = inst.args[1];
                let Some(local) = root.as_local() else {
                    return Some(self.global_stores.entry(root).or_insert(Link::NONE));
                };
                match self.function.locals[local].def {
                    Def::Result(id) if matches!(self.function.insts[id].op, Op::Var(_)) => {
                        Some(&mut self.info(id).list_head)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn add_inst(&mut self, id: InstId) {
        if !self.info(id).is_in_slice {
            self.info(id).is_in_slice = true;
            self.pending_insts.push(id);
        }
    }

    fn add_list(&mut self, head: Link) {
        let mut link = head;
        while let Some(id) = link.get() {
            self.add_inst(id);
            link = self.info(id).next_in_list;
        }
    }

    fn add_value(&mut self, value: Value) {
        if let Some(local) = value.as_local() {
            if self.slice.has_value(local) {
                return;
            }
            self.slice.locals[local.index()] = true;
            match self.function.locals[local].def {
                Def::Result(id) if self.function.insts[id].blocks.is_empty() => self.add_inst(id),
                _ => self.pending_phis.push(local),
            }
        } else if value.as_global().is_some()
            && let Some(stores) = self.global_stores.remove(&value)
        {
            self.add_list(stores);
        }
    }

    fn follow_phi(&mut self, phi: LocalId) {
        match self.function.locals[phi].def {
            Def::Result(construct) => self.follow_construct_result(construct, phi),
            Def::Param(_) => {
                // An export's own parameters have no owner, and depend on nothing.
                if let Some(&(construct, position)) = self.param_owners.get(&phi) {
                    self.follow_block_param(construct, position);
                }
            }
        }
    }

    /// The result of a construct depends on each exit from it, and on the value that each gives.
    fn follow_construct_result(&mut self, construct: InstId, result: LocalId) {
        let function = self.function;
        let position = result.index() - function.insts[construct].results.at(0).index();
        let mut link = self.info(construct).list_head;
        while let Some(exit) = link.get() {
            self.add_inst(exit);
            self.add_value(function.insts[exit].args[position]);
            link = self.info(exit).next_in_list;
        }
        self.add_inst(construct);
    }

    /// A block parameter depends on its first value, and on each `repeat` or `fallthrough`.
    fn follow_block_param(&mut self, construct: InstId, position: usize) {
        let function = self.function;
        self.add_inst(construct);
        self.add_value(function.insts[construct].phi_inputs()[position]);
        for block in function.insts[construct].blocks.iter() {
            // The cases of a switch all take the same parameters, so they stay or go together.
            let param = function.blocks[block].params[position];
            self.slice.locals[param.index()] = true;

            let terminator = function.terminator(block);
            if matches!(terminator.op, Op::Repeat | Op::Fallthrough) {
                self.add_value(terminator.args[position]);
            }
        }
    }

    fn follow_inst(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        for &operand in own_operands(inst) {
            self.add_value(operand);
        }
        if let Op::Var(_) = inst.op {
            let stores = self.info(id).list_head;
            self.add_list(stores);
        }
        if self.dependences == Dependences::DataAndControl {
            self.follow_control(id);
        }
    }

    fn follow_control(&mut self, id: InstId) {
        // A construct depends on how its blocks end, unless they simply go on after it.
        let function = self.function;
        for block in function.insts[id].blocks.iter() {
            let terminator = function.terminator_id(block);
            if function.insts[terminator].op != Op::Exit(id) {
                self.add_inst(terminator);
            }
        }

        let Some(parent) = self.info(id).parent.get() else {
            return;
        };
        self.add_inst(parent);

        // An exit from the parent that is not after this instruction could skip it, and so decides
        // whether it runs.
        let distance_from_end = self.info(id).distance_from_end;
        while let Some(exit) = self.info(parent).first_unchecked_exit.get()
            && self.info(exit).distance_from_end >= distance_from_end
        {
            self.add_inst(exit);
            self.info(parent).first_unchecked_exit = self.info(exit).next_in_list;
        }
    }
}
