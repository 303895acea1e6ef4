//! Weighs what promotion would add: a merged value is an operand of every exit of the constructs round its stores.
//!
//! That is the exits times the variables, as in a switch whose cases each assign their own. So a function has a budget
//! in proportion to its size, and the parts that do not fit stay in memory.

use super::plan::{Home, Plan};
use crate::base::{IdMap, Result, limits};
use crate::ir::{BlockId, Context, Function, Inst, Loc, Op};
use crate::passes::context::error_at;

/// Any function may pass so many operands between its blocks, which is far more than real shaders do.
const ALLOWANCE: u64 = 1 << 16;
/// And so many more for each of its instructions.
const PER_INSTRUCTION: u64 = 2;
/// A part that adds no more operands than this is always promoted.
const CHEAP: u64 = 32;

/// How large a function is before promotion.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub instructions: u64,
    pub blocks: u64,
    /// What its terminators pass already. Counting them keeps a later round from spending the budget again.
    pub operands: u64,
}

/// Leaves in memory the parts that are too costly to merge.
pub fn limit(plan: &mut Plan, cx: &Context, function: &Function) -> Result<()> {
    let Size {
        instructions,
        blocks,
        operands,
    } = plan.size;
    let mut budget = (ALLOWANCE + PER_INSTRUCTION * instructions).saturating_sub(operands);
    if blocks * plan.reassigned <= budget {
        return Ok(());
    }
    let ((costs, busiest), mut unavoidable) = (costs(plan, cx, function), 0);
    // The latest variables go first, since a loop's counter is among them and unrolling needs it as a value.
    for (node, cost) in costs
        .into_iter()
        .enumerate()
        .rev()
        .filter(|&(_, cost)| cost > CHEAP)
    {
        match budget.checked_sub(cost) {
            Some(rest) => budget = rest,
            // No target can keep a resource in memory.
            None if cx.types.contents(plan.nodes[node].ty).has_resources => unavoidable += cost,
            None => plan.nodes[node].home = Home::Memory,
        }
    }
    let limit = limits::MERGED_VALUES;
    if limit.allows(unavoidable) {
        Ok(())
    } else {
        Err(error_at(cx, busiest, limit.exceeded(busiest.span)))
    }
}

/// At most how many operands each node adds, and where the construct with the most edges is.
fn costs(plan: &Plan, cx: &Context, function: &Function) -> (Vec<u64>, Loc) {
    let mut walk = Walk {
        plan,
        cx,
        function,
        constructs: vec![Construct {
            parent: 0,
            edges: 0,
            loc: function.terminator(function.body).loc,
        }],
        numbers: IdMap::default(),
        open: vec![0],
        latest: vec![0; plan.nodes.len()],
        merges: Vec::new(),
    };
    walk.block(function.body);
    let mut edges_within = vec![0; walk.constructs.len()];
    for (number, construct) in walk.constructs.iter().enumerate().skip(1) {
        edges_within[number] = edges_within[construct.parent] + construct.edges;
    }
    let mut costs = vec![0; plan.nodes.len()];
    for Merge { node, inner, outer } in walk.merges {
        costs[node] += edges_within[inner] - edges_within[outer];
    }
    let busiest = walk
        .constructs
        .iter()
        .max_by_key(|construct| construct.edges)
        .expect("the function is one");
    (costs, busiest.loc)
}

struct Construct {
    parent: usize,
    /// The terminators that lead to it.
    edges: u64,
    loc: Loc,
}

/// A store makes the constructs from `inner` out to `outer`, but not that one, merge a node.
struct Merge {
    node: usize,
    inner: usize,
    outer: usize,
}

struct Walk<'a> {
    plan: &'a Plan,
    cx: &'a Context,
    function: &'a Function,
    /// In the order that they open, after the function itself.
    constructs: Vec<Construct>,
    numbers: IdMap<Inst, usize>,
    open: Vec<usize>,
    /// The construct of each node's latest store.
    latest: Vec<usize>,
    merges: Vec<Merge>,
}

impl Walk<'_> {
    fn block(&mut self, block: BlockId) {
        let (function, innermost) = (self.function, self.open[self.open.len() - 1]);
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            match inst.op {
                Op::Store if let Some((node, _)) = self.plan.locate(self.cx, &inst.args[1..]) => {
                    self.store(node, innermost)
                }
                Op::Exit(target) => self.constructs[self.numbers[target]].edges += 1,
                Op::Repeat | Op::Fallthrough => self.constructs[innermost].edges += 1,
                _ if !inst.blocks.is_empty() => {
                    self.numbers[id] = self.constructs.len();
                    self.open.push(self.constructs.len());
                    self.constructs.push(Construct {
                        parent: innermost,
                        edges: 0,
                        loc: inst.loc,
                    });
                    inst.blocks.iter().for_each(|inner| self.block(inner));
                    self.open.pop();
                }
                _ => {}
            }
        }
    }

    fn store(&mut self, node: usize, inner: usize) {
        match self.plan.nodes[node].home {
            Home::Value => {
                // The constructs that were open at the node's last store merge it already.
                let latest = std::mem::replace(&mut self.latest[node], inner);
                let shared = self.open.partition_point(|&number| number <= latest) - 1;
                let outer = self.open[shared.max(self.plan.nodes[node].depth as usize)];
                self.merges
                    .extend((inner != outer).then_some(Merge { node, inner, outer }));
            }
            Home::Parts => self
                .plan
                .parts(node)
                .for_each(|part| self.store(part, inner)),
            Home::Memory => {}
        }
    }
}
