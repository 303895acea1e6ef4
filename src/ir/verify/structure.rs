//! Checks a function's structure: its blocks, its control flow and the visibility of its values.
//!
//! One walk visits the instructions in program order. It tracks which values are visible, and which
//! *constructs* (`if`, `loop`, `switch` and `scope`) enclose the current instruction. It checks
//! that:
//!
//! - each block ends in exactly one terminator, which is allowed in that block;
//! - each operand is defined earlier in the same block or in an enclosing one;
//! - the values that a construct, a terminator or a call passes on have the types expected of them.
//!
//! The types of all other ops are left to [`signature`].

use super::{VerifyResult, describe_problem, ensure, signature};
use crate::base::{Arena, IdMap};
use crate::ir::{Args, BlockId, Context, Def, Function, Inst, InstId, Local, Op, Value};
use crate::types::Ty;

/// Checks one function. `callees` holds the functions that its calls refer to.
pub fn verify_function(
    cx: &Context,
    callees: &Arena<Function>,
    function: &Function,
) -> VerifyResult {
    let mut verifier = Verifier {
        cx,
        callees,
        function,
        is_visible: IdMap::default(),
        progress: IdMap::default(),
    };
    verifier
        .check_block(function.body, None)
        .map_err(|problem| format!("in `{}`: {problem}", function.name))
}

/// How far the walk has got with an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    NotReached,
    /// The walk is in one of the instruction's blocks.
    Inside,
    Finished,
}

/// The construct that owns a block.
#[derive(Clone, Copy)]
struct BlockOwner<'a> {
    construct: &'a Inst,
    /// The block's position among the construct's blocks.
    position: usize,
}

struct Verifier<'a> {
    cx: &'a Context,
    callees: &'a Arena<Function>,
    function: &'a Function,
    /// Whether the current instruction may use each value.
    is_visible: IdMap<Local, bool>,
    progress: IdMap<Inst, Progress>,
}

impl Verifier<'_> {
    fn ty(&self, value: Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// Checks a block and those nested in it. `owner` is `None` for the function's body.
    fn check_block(&mut self, block_id: BlockId, owner: Option<BlockOwner>) -> VerifyResult {
        let function = self.function;
        let block = &function.blocks[block_id];
        ensure(!block.insts.is_empty(), "a block is empty")?;
        self.define_params(block_id, owner)?;

        for (index, &id) in block.insts.iter().enumerate() {
            let inst = &function.insts[id];
            let is_last = index + 1 == block.insts.len();
            if let Err(problem) = self.check_inst(id, is_last, owner) {
                return Err(describe_problem(self.cx, function, inst, &problem));
            }

            self.progress[id] = Progress::Inside;
            for (position, inner) in inst.blocks.iter().enumerate() {
                let owner = BlockOwner {
                    construct: inst,
                    position,
                };
                self.check_block(inner, Some(owner))?;
            }
            self.progress[id] = Progress::Finished;

            // A construct's results become visible only after its blocks.
            for result in inst.results.iter() {
                self.is_visible[result] = true;
            }
        }

        self.hide_values_of(block_id);
        Ok(())
    }

    /// Checks a block's parameters, and makes them visible.
    fn define_params(&mut self, block: BlockId, owner: Option<BlockOwner>) -> VerifyResult {
        for &param in &self.function.blocks[block].params {
            let Local { ty, def } = self.function.locals[param];
            ensure(
                def == Def::Param(block),
                "a parameter belongs to another block",
            )?;
            // Only the function's own parameters may be references.
            if owner.is_some() {
                ensure(ty.referent().is_none(), "a block takes a reference")?;
            }
            self.is_visible[param] = true;
        }
        Ok(())
    }

    /// Ends the visibility of the values that a block defines.
    fn hide_values_of(&mut self, block: BlockId) {
        let block = &self.function.blocks[block];
        for &param in &block.params {
            self.is_visible[param] = false;
        }
        for &id in &block.insts {
            for result in self.function.insts[id].results.iter() {
                self.is_visible[result] = false;
            }
        }
    }

    /// Checks an instruction, but not the contents of its blocks. `owner` owns the block that holds
    /// the instruction.
    fn check_inst(&self, id: InstId, is_last: bool, owner: Option<BlockOwner>) -> VerifyResult {
        let inst = &self.function.insts[id];
        ensure(
            inst.op.is_terminator() == is_last,
            "a block ends in exactly one terminator",
        )?;
        ensure(
            self.progress[id] == Progress::NotReached,
            "an instruction is in two places",
        )?;
        for arg in &inst.args {
            if let Some(local) = arg.as_local() {
                ensure(self.is_visible[local], "an operand is not visible")?;
            }
        }
        for result in inst.results.iter() {
            let def = self.function.locals[result].def;
            ensure(def == Def::Result(id), "a stray result")?;
        }
        self.check_op(inst, owner)
    }

    /// Checks the rules that depend on the instruction's op.
    fn check_op(&self, inst: &Inst, owner: Option<BlockOwner>) -> VerifyResult {
        let function = self.function;
        let args = &inst.args[..];
        match inst.op {
            Op::If(_) => {
                self.check_types(args, [Ty::BOOL])?;
                self.check_construct(inst, 2)
            }
            Op::Loop(_) => self.check_construct(inst, 1),
            Op::Scope => {
                ensure(args.is_empty(), "a scope has no operands")?;
                self.check_construct(inst, 1)
            }
            Op::Switch(_) => self.check_switch(inst),
            Op::Exit(target) => {
                ensure(
                    self.progress[target] == Progress::Inside,
                    "the target does not enclose the exit",
                )?;
                self.check_types(args, function.result_types(&function.insts[target]))
            }
            Op::Repeat => match owner {
                Some(BlockOwner { construct, .. }) if matches!(construct.op, Op::Loop(_)) => {
                    self.check_block_arguments(args, function, construct.blocks.at(0))
                }
                _ => Err("this is not a loop's own block".into()),
            },
            Op::Fallthrough => match owner.and_then(next_case) {
                Some(case) => self.check_block_arguments(args, function, case),
                None => Err("no case follows".into()),
            },
            Op::Return => self.check_returned(args, function.result),
            Op::Call(callee) => {
                let callee = &self.callees[callee];
                self.check_block_arguments(args, callee, callee.body)?;
                let results: Args = inst.results.iter().map(Value::from).collect();
                self.check_returned(&results, callee.result)
            }
            _ => {
                ensure(inst.blocks.is_empty(), "only a construct owns blocks")?;
                ensure(
                    signature::is_well_typed(self.cx, function, inst),
                    "the types do not fit the op",
                )
            }
        }
    }

    fn check_switch(&self, switch: &Inst) -> VerifyResult {
        let selector_ty = switch.args.first().map(|&selector| self.ty(selector));
        ensure(
            selector_ty.is_some_and(|ty| ty.is_scalar() && ty.element().is_integer()),
            "a bad selector",
        )?;

        let mut labels = Vec::new();
        for case in switch.blocks.iter() {
            labels.extend_from_slice(&self.function.blocks[case].labels);
        }
        ensure(labels.contains(&None), "there is no default")?;
        labels.sort();
        let are_distinct = labels.windows(2).all(|pair| pair[0] != pair[1]);
        ensure(are_distinct, "a label is repeated")?;

        // A switch may have any number of cases.
        self.check_construct(switch, switch.blocks.len())
    }

    /// Checks what all constructs have in common. `block_count` is how many blocks this one needs.
    fn check_construct(&self, construct: &Inst, block_count: usize) -> VerifyResult {
        ensure(
            construct.blocks.len() == block_count,
            "the wrong number of blocks",
        )?;
        for result in construct.results.iter() {
            let ty = self.function.locals[result].ty;
            ensure(ty.referent().is_none(), "a result is a reference")?;
        }
        for block in construct.blocks.iter() {
            self.check_block_arguments(construct.phi_inputs(), self.function, block)?;
        }
        Ok(())
    }

    /// Checks that `values` match the parameters of a block, which belongs to `block_function`.
    fn check_block_arguments(
        &self,
        values: &[Value],
        block_function: &Function,
        block: BlockId,
    ) -> VerifyResult {
        let params = block_function.blocks[block].params.iter();
        self.check_types(values, params.map(|&param| block_function.locals[param].ty))
    }

    /// Checks that `values` is one value of type `return_ty`, or is empty if that type is `void`.
    fn check_returned(&self, values: &[Value], return_ty: Ty) -> VerifyResult {
        if return_ty == Ty::VOID {
            self.check_types(values, [])
        } else {
            self.check_types(values, [return_ty])
        }
    }

    fn check_types(
        &self,
        values: &[Value],
        expected: impl IntoIterator<Item = Ty>,
    ) -> VerifyResult {
        let actual = values.iter().map(|&value| self.ty(value));
        ensure(
            actual.eq(expected),
            "the values passed on have the wrong types",
        )
    }
}

/// The case after the owned block, if the owner is a switch and has another case.
fn next_case(owner: BlockOwner) -> Option<BlockId> {
    let cases = owner.construct.blocks;
    let next_position = owner.position + 1;
    if matches!(owner.construct.op, Op::Switch(_)) && next_position < cases.len() {
        Some(cases.at(next_position))
    } else {
        None
    }
}
