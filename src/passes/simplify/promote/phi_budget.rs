//! Keeps promotion from making a function quadratically large.
//!
//! Promotion turns the *nodes* of a [`Plan`] (variables, and their fields and elements) into SSA
//! values. Such a value needs a phi in every *construct* (`if`, `loop`, `switch` or `scope`) round
//! its stores, and a phi has an input for each *edge*: each `exit`, `repeat` or `fallthrough` of
//! its construct. Here 600 variables and 600 exits would make 360,000 inputs:
//!
//! ```text
//! switch (x) {
//!     case 0: v0 = 1; break;
//!     case 1: v1 = 1; break;
//!     …
//! ```
//!
//! So a function has a budget of phi inputs in proportion to its size.
//!
//! 1. If even a rough upper bound fits the budget, stop. Real shaders end here.
//! 2. Estimate the inputs that each node of the [`Plan`] would add.
//! 3. Pay for the nodes in turn, and leave in memory those that do not fit.

use super::plan::{NodeId, Plan, Storage};
use crate::base::{IdMap, Result, limits};
use crate::ir::{BlockId, Context, Function, Inst, InstId, Loc, Op};
use crate::passes::context::error_at;

/// Any function may have this many phi inputs, which is far more than real shaders do.
const BASE_BUDGET: u64 = 1 << 16;
/// It may have this many more for each of its instructions.
const BUDGET_PER_INSTRUCTION: u64 = 2;
/// A node that adds no more inputs than this is always promoted.
const NEGLIGIBLE_COST: u64 = 32;

/// How large a function is before promotion.
#[derive(Clone, Copy, Default)]
pub struct FunctionSize {
    pub instructions: u64,
    pub blocks: u64,
    /// The operands that its terminators have already. Counting them keeps a later round of
    /// promotion from spending the budget again.
    pub phi_inputs: u64,
    /// The nodes that are to become values, and have more than one store or one that may not run.
    pub reassigned_nodes: u64,
}

/// Changes `plan` to leave in memory the nodes whose phis cost too much.
pub fn enforce(
    plan: &mut Plan,
    cx: &Context,
    function: &Function,
    size: FunctionSize,
) -> Result<()> {
    let allowance = BASE_BUDGET + BUDGET_PER_INSTRUCTION * size.instructions;
    let mut budget = allowance.saturating_sub(size.phi_inputs);
    // Each block ends in at most one edge, which has at most one input for each node.
    if size.blocks * size.reassigned_nodes <= budget {
        return Ok(());
    }

    let estimator = CostEstimator::run(plan, cx, function);
    let costs = estimator.cost_of_each_node();
    let busiest = estimator.construct_with_most_edges();

    // The latest variables are paid for first. A loop's counter is among them, and unrolling needs
    // it as a value.
    let mut cost_over_budget = 0;
    for (node, &cost) in plan.nodes.iter_mut().zip(&costs).rev() {
        if cost <= NEGLIGIBLE_COST {
            continue;
        }
        if cost <= budget {
            budget -= cost;
        } else if cx.types.contents(node.ty).has_handles() {
            // No target can keep a resource in memory, so the node is promoted all the same, up to
            // the hard limit below.
            cost_over_budget += cost;
        } else {
            node.storage = Storage::Memory;
        }
    }

    if !limits::MERGED_VALUES.allows(cost_over_budget) {
        let error = limits::MERGED_VALUES.exceeded(busiest.span);
        return Err(error_at(cx, busiest, error));
    }
    Ok(())
}

/// A position in [`CostEstimator::constructs`]. The function itself counts as the first construct.
type ConstructNumber = usize;

const WHOLE_FUNCTION: ConstructNumber = 0;

struct ConstructInfo {
    parent: ConstructNumber,
    /// The number of terminators that lead to the construct's end or to one of its blocks.
    edges: u64,
    loc: Loc,
}

/// A store that gives `node` a phi in `innermost` and in each construct round it, up to but not
/// including `stop_at`.
struct PhiChain {
    node: NodeId,
    innermost: ConstructNumber,
    stop_at: ConstructNumber,
}

/// One walk over a function, which counts each construct's edges and finds each node's phis.
struct CostEstimator<'a> {
    plan: &'a Plan,
    cx: &'a Context,
    function: &'a Function,
    /// The constructs in the order in which they open.
    constructs: Vec<ConstructInfo>,
    numbers: IdMap<Inst, ConstructNumber>,
    /// The constructs round the point that the walk has reached, from the outermost inwards.
    open: Vec<ConstructNumber>,
    /// For each node, the innermost construct round its latest store.
    latest_store: Vec<ConstructNumber>,
    chains: Vec<PhiChain>,
}

impl<'a> CostEstimator<'a> {
    fn run(plan: &'a Plan, cx: &'a Context, function: &'a Function) -> Self {
        let whole_function = ConstructInfo {
            parent: WHOLE_FUNCTION,
            edges: 0,
            loc: function.terminator(function.body).loc,
        };
        let mut estimator = CostEstimator {
            plan,
            cx,
            function,
            constructs: vec![whole_function],
            numbers: IdMap::default(),
            open: vec![WHOLE_FUNCTION],
            latest_store: vec![WHOLE_FUNCTION; plan.nodes.len()],
            chains: Vec::new(),
        };
        estimator.visit_block(function.body, WHOLE_FUNCTION);
        estimator
    }

    /// An upper bound on the phi inputs that each node adds.
    fn cost_of_each_node(&self) -> Vec<u64> {
        // With the edges of each construct and all its ancestors summed, a chain's cost is one
        // subtraction. The first construct is the whole function, which has no parent or edges.
        let mut cumulative_edges = vec![0; self.constructs.len()];
        for (number, construct) in self.constructs.iter().enumerate().skip(1) {
            cumulative_edges[number] = cumulative_edges[construct.parent] + construct.edges;
        }

        let mut costs = vec![0; self.plan.nodes.len()];
        for chain in &self.chains {
            costs[chain.node] +=
                cumulative_edges[chain.innermost] - cumulative_edges[chain.stop_at];
        }
        costs
    }

    fn construct_with_most_edges(&self) -> Loc {
        let busiest = self.constructs.iter().max_by_key(|info| info.edges);
        busiest.expect("the function counts as a construct").loc
    }

    /// Walks a block of the construct `owner`.
    fn visit_block(&mut self, block: BlockId, owner: ConstructNumber) {
        let function = self.function;
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            match inst.op {
                Op::Store => {
                    if let Some((node, _)) = self.plan.locate(self.cx, &inst.args[1..]) {
                        self.visit_store(node, owner);
                    }
                }
                Op::Exit(target) => self.constructs[self.numbers[target]].edges += 1,
                Op::Repeat | Op::Fallthrough => self.constructs[owner].edges += 1,
                _ if !inst.blocks.is_empty() => self.visit_construct(id, owner),
                _ => {}
            }
        }
    }

    fn visit_construct(&mut self, id: InstId, parent: ConstructNumber) {
        let inst = &self.function.insts[id];
        let number = self.constructs.len();
        self.numbers[id] = number;
        self.constructs.push(ConstructInfo {
            parent,
            edges: 0,
            loc: inst.loc,
        });

        self.open.push(number);
        for block in inst.blocks.iter() {
            self.visit_block(block, number);
        }
        self.open.pop();
    }

    /// Records the new phis for a store to `node` directly inside the construct `innermost`.
    fn visit_store(&mut self, node: NodeId, innermost: ConstructNumber) {
        match self.plan.nodes[node].storage {
            Storage::Value => {
                // The constructs that were open at the node's last store have its phi already, and
                // those round its declaration need none.
                let latest = std::mem::replace(&mut self.latest_store[node], innermost);
                // Constructs are numbered as they open, so an open one with a number up to `latest`
                // was open at that store. This is the depth of the innermost of those.
                let counted_depth = self.open.partition_point(|&number| number <= latest) - 1;
                let declared_depth = self.plan.nodes[node].depth as usize;
                let stop_at = self.open[counted_depth.max(declared_depth)];
                if innermost != stop_at {
                    self.chains.push(PhiChain {
                        node,
                        innermost,
                        stop_at,
                    });
                }
            }
            Storage::Split => {
                for child in self.plan.children(node) {
                    self.visit_store(child, innermost);
                }
            }
            Storage::Memory => {}
        }
    }
}
