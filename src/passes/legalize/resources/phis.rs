//! Replaces each phi of resources with a phi of numbers.
//!
//! A resource comes from a [`Source`], which is a global or the descriptor heap, with some indices.
//! So it can be stood for by a *key*: a vector of the source's number and those indices. The phis
//! carry keys, and each use loads its resource again from the key:
//!
//! ```text
//! %r: Buffer = if ^0 %c {                 %key: uint2 = if ^0 %c {
//!   %0: Buffer = load @all, 3               exit ^0 uint2(0, 3)
//!   exit ^0 %0                            } else {
//! } else {                        ->        exit ^0 uint2(0, 5)
//!   %1: Buffer = load @all, 5             }
//!   exit ^0 %1                            %i: uint = extract %key, 1u
//! }                                       %r: Buffer = load.non_uniform @all, %i
//! ```
//!
//! If several sources can reach a use, the use is repeated for each in a `switch` on the number.
//!
//! 1. Find the phis of resources, and number the sources that flow into them.
//! 2. Find which sources can reach each phi that is used.
//! 3. Change the type of the phis to that of a key.
//! 4. Walk the function, encoding each input of a phi and repeating each use.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::values::{cannot_resolve, is_source, used_before_set};
use crate::base::Result;
use crate::ir::{
    Args, Builder, Compare, Context, Effect, Flags, Function, Inst, InstId, Loc, Op, Value,
};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::budget::ExpansionBudget;
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, Visitor, append_copy, edit};
use crate::types::{Scalar, Ty};

/// A key is one vector, whose first component is the source's number.
const MAX_INDICES: usize = 3;

/// What each copy of a use is charged to the budget that limits the function's growth.
const INSTRUCTIONS_PER_COPY: usize = 8;

/// Returns whether anything changed.
pub fn replace_with_numbers(pass: &mut PassContext) -> Result<bool> {
    let mut phis = ResourcePhis::find(pass.cx, pass.function);
    phis.trace_uses(pass.cx, pass.function, &mut pass.budget)?;

    let index_counts = phis.sources.iter().map(|source| source.index_count);
    let Some(most_indices) = index_counts.max() else {
        return Ok(false);
    };
    let key_ty = Ty::vector(Scalar::U32, 1 + most_indices.min(MAX_INDICES) as u16);
    for phi in phis.by_value.keys().filter_map(|phi| phi.as_local()) {
        pass.function.locals[phi].ty = key_ty;
    }

    edit(pass.cx, pass.function, &mut KeyRewriter { phis, key_ty });
    Ok(true)
}

/// Where a resource comes from, apart from the values of its indices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    /// The resource's global, or `None` for the descriptor heap.
    global: Option<Value>,
    index_count: usize,
    flags: Flags,
}

impl Source {
    /// The source that an instruction takes its resource from, and the indices into that source.
    fn of(inst: &Inst) -> Option<(Source, &[Value])> {
        if !is_source(inst) {
            return None;
        }
        let (global, indices) = match inst.op {
            Op::Load => (Some(inst.args[0]), &inst.args[1..]),
            _heap_resource => (None, &inst.args[..]),
        };
        let source = Source {
            global,
            index_count: indices.len(),
            flags: inst.flags,
        };
        Some((source, indices))
    }
}

struct ResourcePhi {
    /// The phi's type before it became a key.
    resource_ty: Ty,
    /// The numbers of the sources that can reach the phi, in order. They are found only if
    /// something other than a phi uses it.
    source_numbers: Vec<u64>,
}

/// All the phis of resources in a function.
#[derive(Default)]
struct ResourcePhis {
    by_value: FxHashMap<Value, ResourcePhi>,
    /// An edge from each phi to each of its inputs.
    inputs: ValueGraph,
    /// The sources of those inputs. A source's number is its position here.
    sources: IndexSet<Source, FxBuildHasher>,
}

impl ResourcePhis {
    fn find(cx: &Context, function: &Function) -> ResourcePhis {
        let mut phis = ResourcePhis::default();
        for_each_phi_input(function, &mut |input, phi| {
            let resource_ty = function.locals[phi].ty;
            if cx.types.as_resource(resource_ty).is_none() {
                return;
            }
            let info = ResourcePhi {
                resource_ty,
                source_numbers: Vec::new(),
            };
            phis.by_value.insert(phi.into(), info);
            phis.inputs.add_edge(phi.into(), input);
            if let Some((source, _)) = function.producer(input).and_then(Source::of) {
                phis.sources.insert(source);
            }
        });
        phis
    }

    fn contains(&self, value: Value) -> bool {
        self.by_value.contains_key(&value)
    }

    /// Whether `inst` uses one of the phis, and does not only pass it on to another.
    fn is_used_by(&self, inst: &Inst) -> bool {
        inst.phi_inputs().is_empty() && inst.args.iter().any(|&arg| self.contains(arg))
    }

    /// Finds the sources of each phi that is used, and pays for the copies of each use.
    fn trace_uses(
        &mut self,
        cx: &Context,
        function: &Function,
        budget: &mut ExpansionBudget,
    ) -> Result<()> {
        let mut users = Vec::new();
        function.walk(function.body, &mut |_, inst| {
            if self.is_used_by(inst) {
                users.push(inst);
            }
        });

        for user in users {
            // A use is copied for each combination of the sources of its operands.
            let mut copies = 1usize;
            for &operand in &user.args {
                if !self.contains(operand) {
                    continue;
                }
                let numbers = self.sources_reaching(cx, function, operand, user.loc, budget)?;
                copies = copies.saturating_mul(numbers.len());
                if let Some(phi) = self.by_value.get_mut(&operand) {
                    phi.source_numbers = numbers;
                }
            }
            budget.spend(cx, copies.saturating_mul(INSTRUCTIONS_PER_COPY), user.loc)?;
        }
        Ok(())
    }

    /// The sorted numbers of the sources that can reach `phi`, for a use at `loc`.
    fn sources_reaching(
        &self,
        cx: &Context,
        function: &Function,
        phi: Value,
        loc: Loc,
        budget: &mut ExpansionBudget,
    ) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for input in self.inputs.reachable_from(vec![phi]) {
            if self.contains(input) {
                continue;
            }
            // The search is repeated for every use, so its steps are charged like instructions.
            budget.spend(cx, 1, loc)?;
            // An input that no instruction makes is a path on which the resource is not set.
            let Some(producer) = function.producer(input) else {
                continue;
            };
            match Source::of(producer) {
                Some((source, _)) if source.index_count <= MAX_INDICES => {
                    numbers.push(self.number_of(source).into());
                }
                _ => {
                    let reason =
                        "it is chosen at run time from an array that is unbounded or deeply nested";
                    let help = "choose the indices instead of the resource";
                    return Err(cannot_resolve(cx, loc, reason, help));
                }
            }
        }
        if numbers.is_empty() {
            return Err(used_before_set(cx, loc));
        }
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    fn number_of(&self, source: Source) -> u32 {
        let position = self.sources.get_index_of(&source);
        position.expect("the source of each input of a phi is listed") as u32
    }
}

/// How the copies of a use for different sources are run.
#[derive(Clone, Copy, PartialEq)]
enum CopiesRun {
    /// Only the copy for the key's source runs.
    OnlyChosen,
    /// Every copy runs, and one result is chosen afterwards.
    All,
}

/// Rewrites the code round phis whose type has become `key_ty`.
struct KeyRewriter {
    phis: ResourcePhis,
    key_ty: Ty,
}

impl Visitor for KeyRewriter {
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        if self.phis.is_used_by(editor.inst(id)) {
            let inst = editor.inst(id).clone();
            let results = self.repeat_for_each_source(editor, &inst, inst.args.clone());
            editor.replace_results(id, &results);
            return Action::Remove;
        }

        if !editor.inst(id).phi_inputs().is_empty() {
            let mut args = editor.inst(id).args.clone();
            for arg in &mut args {
                if editor.b.cx.types.as_resource(editor.b.ty(*arg)).is_some() {
                    *arg = self.encode(&mut editor.b, *arg);
                }
            }
            editor.inst_mut(id).args = args;
        }
        Action::Keep
    }
}

impl KeyRewriter {
    /// The key of a resource. One that has no source gets zeros.
    fn encode(&self, b: &mut Builder, resource: Value) -> Value {
        let Some((source, indices)) = b.function.producer(resource).and_then(Source::of) else {
            return b.cx.constants.zero(self.key_ty);
        };
        let indices = Args::from_slice(indices);

        let mut components = Args::new();
        components.push(b.uint(self.phis.number_of(source)));
        for index in indices {
            components.push(b.convert(index, Scalar::U32));
        }
        components.resize(self.key_ty.lanes().into(), b.uint(0));
        b.vector(&components)
    }

    /// Loads the resource that `key` stands for, supposing that its source has this `number`.
    fn decode(&self, b: &mut Builder, key: Value, number: u64, copies_run: CopiesRun) -> Value {
        let source = self.phis.sources[number as usize];
        let mut args = Args::from_slice(source.global.as_slice());
        for component in 1..=source.index_count as u16 {
            let mut index = b.lane(key, component);
            let zero = b.uint(0);
            if copies_run == CopiesRun::All {
                // The index may be meant for another source, and be out of range for this one.
                let key_number = b.lane(key, 0);
                let this_number = b.uint(number as u32);
                let is_this_source = b.compare(Compare::Eq, key_number, this_number);
                index = b.select(is_this_source, index, zero);
            }
            args.push(index);
        }

        let op = match source.global {
            Some(_) => Op::Load,
            None => Op::HeapResource,
        };
        b.flags = source.flags;
        if source.index_count > 0 {
            // Lanes that took different paths to the phi hold different indices.
            b.flags |= Flags::NON_UNIFORM;
        }
        let resource = b.emit(op, &args, self.phis.by_value[&key].resource_ty);
        b.flags = Flags::empty();
        resource
    }

    /// Appends `inst` with these `args`, once for each source of each key among them. Returns the
    /// results of the copy that applies.
    fn repeat_for_each_source(&self, editor: &mut Editor, inst: &Inst, args: Args) -> Args {
        let Some(position) = args.iter().position(|&arg| self.phis.contains(arg)) else {
            return append_copy(&mut editor.b, inst, &args);
        };
        let key = args[position];
        let numbers = &self.phis.by_value[&key].source_numbers;

        // Derivatives need every lane of a quad, so such an op cannot go inside the switch. Running
        // all its copies is safe, because it writes nothing.
        let copies_run = if inst.op.effect() == Effect::Convergent && numbers.len() > 1 {
            CopiesRun::All
        } else {
            CopiesRun::OnlyChosen
        };
        let emit_copy = |editor: &mut Editor, case: usize| {
            let mut args = args.clone();
            args[position] = self.decode(&mut editor.b, key, numbers[case], copies_run);
            self.repeat_for_each_source(editor, inst, args)
        };
        if numbers.len() == 1 {
            return emit_copy(editor, 0);
        }

        let types = editor.b.function.result_types(inst);
        let selector = editor.b.lane(key, 0);
        match copies_run {
            CopiesRun::OnlyChosen => editor.emit_switch(selector, numbers, &types, emit_copy),
            CopiesRun::All => {
                let results: Vec<Args> = (0..numbers.len())
                    .map(|case| emit_copy(editor, case))
                    .collect();
                editor.emit_switch(selector, numbers, &types, |_, case| results[case].clone())
            }
        }
    }
}
