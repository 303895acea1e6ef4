//! How values flow into block parameters and the results of constructs, which other compilers call phis.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{Function, LocalId, Op, Value};

/// Calls `visit` with each value that is passed on, and the phi that takes it.
pub fn each_edge(function: &Function, visit: &mut impl FnMut(Value, LocalId)) {
    function.walk(function.body, &mut |_, inst| {
        if let Op::Exit(target) = inst.op {
            inst.args
                .iter()
                .zip(function.insts[target].results.iter())
                .for_each(|(&arg, phi)| visit(arg, phi));
        }
        let mut falling: &[Value] = &[];
        for block in inst.blocks.iter() {
            let last = function.terminator(block);
            let repeating = if last.op == Op::Repeat {
                &last.args[..]
            } else {
                &[]
            };
            for args in [inst.passed(), falling, repeating] {
                args.iter()
                    .zip(&function.blocks[block].params)
                    .for_each(|(&arg, &phi)| visit(arg, phi));
            }
            falling = if last.op == Op::Fallthrough {
                &last.args
            } else {
                &[]
            };
        }
    });
}

#[derive(Default)]
pub struct Graph(FxHashMap<Value, SmallVec<[Value; 2]>>);

impl Graph {
    pub fn add(&mut self, from: Value, to: Value) {
        self.0.entry(from).or_default().push(to);
    }

    /// The starts, and everything that edges lead to from them.
    pub fn reach(&self, mut starts: Vec<Value>) -> FxHashSet<Value> {
        let mut reached = FxHashSet::default();
        while let Some(value) = starts.pop() {
            if reached.insert(value) {
                starts.extend(self.0.get(&value).into_iter().flatten());
            }
        }
        reached
    }
}
