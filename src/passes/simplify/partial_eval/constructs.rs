//! How the partial evaluator copies calls, branches and scopes, and the exits from them.
//!
//! The evaluator copies a *source* function into a new one. To *bind* a value of the source is to
//! record which value of the new function stands for it. A *construct* is an instruction that owns
//! blocks: an `if`, a `switch`, a `loop` or a `scope`.
//!
//! A call, a branch on a constant and an unrolled loop are all one thing here: code that is copied
//! *in line*, straight into the current block. It is wrapped in a `scope` afterwards, and only if
//! something leaves it early:
//!
//! ```text
//! fn f(%c: bool) -> int {                     %r: int = scope ^0 {
//!   if ^0 %c { return 1 }                       if ^1 %c { exit ^0 1 }
//!   else { exit ^0 }                  ->        else { exit ^1 }
//!   return 2                                    exit ^0 2
//! }                                           }
//! %r: int = call f %c
//! ```
//!
//! 1. Open the construct. This makes an instruction for its exits to name, in no block yet.
//! 2. Copy its contents, either in line or into the blocks of that instruction.
//! 3. Close it. It gets a result only for each value that its exits disagree on.

use smallvec::SmallVec;

use super::{Activation, Evaluator, blank_copies};
use crate::base::{IdRange, Result, limits};
use crate::ir::{
    Args, Block, BlockId, CallSite, Function, FunctionId, Inst, InstId, LocalId, Math, Op, Value,
};
use crate::passes::context::error_at;

/// A construct or a call that is being copied.
pub struct OpenConstruct {
    /// The instruction in the source function.
    source: InstId,
    /// The instruction in the new function. It is in no block until it proves to be needed.
    pub copy: InstId,
    /// The new function's exits from it, in the order in which they were made.
    pub exits: SmallVec<[InstId; 4]>,
    /// The new function's values with lower ids than this were made before the construct.
    first_local: LocalId,
    /// The length of the current block when the construct was opened.
    pub block_length: usize,
    /// The length of the value numbering table, which lists the values that later instructions may
    /// reuse, when the construct was opened.
    pub numbering_length: usize,
}

/// Where the contents of a construct have been copied to.
enum Contents {
    /// Into the block that the construct was in.
    InLine,
    /// Into the blocks of a new construct.
    InOwnBlocks,
}

impl Evaluator<'_> {
    /// Copies a call or a construct, and returns whether the code after it can be reached. `args`
    /// are the copies of its operands.
    pub(super) fn copy_construct(
        &mut self,
        id: InstId,
        inst: &Inst,
        args: &[Value],
    ) -> Result<bool> {
        self.open_construct(id)?;
        let source = self.source.function;
        let contents = match inst.op {
            Op::Call(callee) => {
                self.inline_call(callee, args)?;
                Contents::InLine
            }
            Op::Loop(_) if source.terminator(inst.blocks.at(0)).op == Op::Repeat => {
                if self.try_unroll(inst, args)? {
                    Contents::InLine
                } else {
                    self.copy_loop(inst, args)?;
                    Contents::InOwnBlocks
                }
            }
            // A loop that never repeats is only a scope.
            Op::Scope | Op::Loop(_) => {
                let only_block = 0;
                self.copy_in_line(inst, only_block, args)?;
                Contents::InLine
            }
            // What is left is an `if` or a `switch`. Its first operand chooses the block, and any
            // others are for the block's parameters.
            _ if args[0].as_constant().is_some() => {
                let selector = self.b.cx.constants.lane_bits(args[0], 0);
                self.copy_in_line(inst, chosen_block(source, inst, selector), &args[1..])?;
                Contents::InLine
            }
            _ => {
                self.copy_branch(inst, args)?;
                Contents::InOwnBlocks
            }
        };
        Ok(self.close_construct(inst, contents))
    }

    /// Copies an exit from the source's construct `target`.
    pub(super) fn copy_exit(&mut self, target: InstId, args: &[Value]) {
        let depth = self.open.iter().rposition(|open| open.source == target);
        self.exit_to(depth.expect("an exit's target encloses it"), args);
    }

    /// Appends an exit from the open construct at position `depth`.
    pub(super) fn exit_to(&mut self, depth: usize, args: &[Value]) {
        let construct = &mut self.open[depth];
        let exit = self.b.append(Op::Exit(construct.copy), args, &[]);
        construct.exits.push(exit);
    }

    pub(super) fn innermost(&self) -> &OpenConstruct {
        self.open.last().expect("a construct is open")
    }

    /// Gives the instruction `copy` its op, its operands and so many empty blocks, and appends it
    /// to the current block.
    pub(super) fn materialize(
        &mut self,
        copy: InstId,
        op: Op,
        args: &[Value],
        block_count: usize,
    ) -> IdRange<Block> {
        let function = &mut *self.b.function;
        let blocks = function
            .blocks
            .extend((0..block_count).map(|_| Block::default()));
        let inst = &mut function.insts[copy];
        inst.op = op;
        inst.args = Args::from_slice(args);
        inst.blocks = blocks;
        function.blocks[self.b.block].insts.push(copy);
        blocks
    }

    /// Copies the source block `from` into the new block `to`. If it reaches its final `repeat` or
    /// `fallthrough`, that is copied and its operands are returned. `onward` says which of the two
    /// ops the block can end in.
    pub(super) fn copy_nested_block(
        &mut self,
        from: BlockId,
        to: BlockId,
        onward: Op,
    ) -> Result<Option<Args>> {
        let outer = std::mem::replace(&mut self.b.block, to);
        let numbering_length = self.numbering.len();
        let length = self.source.function.blocks[from].insts.len();
        self.b.function.blocks[to].insts.reserve(length);

        let passed_on = self.copy_block(from)?;
        if let Some(args) = &passed_on {
            self.b.perform(onward, args);
        }

        // The block's values are not visible after it.
        self.numbering.truncate(numbering_length);
        self.b.block = outer;
        Ok(passed_on)
    }

    fn open_construct(&mut self, source: InstId) -> Result<()> {
        if !limits::INLINED_NESTING.allows(self.open.len() as u64) {
            let error = limits::INLINED_NESTING.exceeded(self.b.loc.span);
            return Err(error_at(self.b.cx, self.b.loc, error));
        }
        // Make a placeholder and take it out of the block again. `materialize` sets its real op.
        let copy = self.b.append(Op::Scope, &[], &[]);
        let insts = &mut self.b.function.blocks[self.b.block].insts;
        insts.pop();
        self.open.push(OpenConstruct {
            source,
            copy,
            exits: SmallVec::new(),
            block_length: insts.len(),
            first_local: self.b.function.locals.next_id(),
            numbering_length: self.numbering.len(),
        });
        Ok(())
    }

    /// Copies a callee's body in line. Its `return`s become exits from the open call.
    fn inline_call(&mut self, id: FunctionId, args: &[Value]) -> Result<()> {
        let function = &self.callees[id];
        let call_site = CallSite {
            callee: id,
            loc: self.b.loc,
        };
        let spare_copies = self.spare_copies.remove(&id);
        let callee = Activation {
            function,
            copies: spare_copies.unwrap_or_else(|| blank_copies(function)),
            inlined_at: Some(self.b.cx.call_sites.push(call_site)),
            call_depth: Some(self.open.len() - 1),
        };
        let caller = std::mem::replace(&mut self.source, callee);
        self.bind_params(function.body, args);

        // The outermost call is from the wrapper that lowering has made to the user's own function.
        // Any deeper call is an *expansion*: it can multiply the code, so its instructions count
        // against the limit on the function's growth.
        let is_expansion = caller.call_depth.is_some();
        self.expansion_depth += u32::from(is_expansion);
        self.copy_block(function.body)?;
        self.expansion_depth -= u32::from(is_expansion);

        let callee = std::mem::replace(&mut self.source, caller);
        self.spare_copies.insert(id, callee.copies);
        Ok(())
    }

    /// Copies in line the construct's block at position `first`, and each case that it falls into.
    fn copy_in_line(&mut self, inst: &Inst, first: usize, block_args: &[Value]) -> Result<()> {
        let mut block_args = Args::from_slice(block_args);
        for block in inst.blocks.iter().skip(first) {
            self.bind_params(block, &block_args);
            match self.copy_block(block)? {
                Some(passed_on) => block_args = passed_on,
                None => break,
            }
        }
        Ok(())
    }

    /// Copies an `if` or a `switch` whose condition is not a constant.
    fn copy_branch(&mut self, inst: &Inst, args: &[Value]) -> Result<()> {
        let source = self.source.function;

        // `if (!c) a else b` becomes `if (c) b else a`.
        let mut condition = args[0];
        let mut swaps_arms = false;
        if let Op::If(_) = inst.op
            && let Some(negated) = self.b.function.operands_of(condition, Op::Math(Math::Not))
        {
            condition = negated[0];
            swaps_arms = true;
        }

        // The cases of a switch need parameters only if one falls through into another.
        let has_fallthrough = inst
            .blocks
            .iter()
            .any(|block| source.terminator(block).op == Op::Fallthrough);
        let operands = if has_fallthrough { args } else { &[condition] };
        let copy = self.innermost().copy;
        let new_blocks = self.materialize(copy, inst.op, operands, inst.blocks.len());

        let mut is_fallen_into = false;
        for (position, from) in inst.blocks.iter().enumerate() {
            let to = new_blocks.at(if swaps_arms { 1 - position } else { position });
            let labels = &source.blocks[from].labels;
            self.b.function.blocks[to].labels.clone_from(labels);

            let params: Args = operands[1..]
                .iter()
                .map(|&operand| self.b.function.add_param(to, self.b.ty(operand)))
                .collect();
            // A case that is entered only from the switch can use the switch's operands directly.
            self.bind_params(from, if is_fallen_into { &params } else { &args[1..] });
            is_fallen_into = self.copy_nested_block(from, to, Op::Fallthrough)?.is_some();
        }
        Ok(())
    }

    /// Closes the innermost construct, which is a copy of `inst`, and binds the results of `inst`.
    /// Returns whether any path leaves the construct.
    fn close_construct(&mut self, inst: &Inst, contents: Contents) -> bool {
        let construct = self.open.pop().expect("the construct is open");
        if construct.exits.is_empty() {
            // Code that was copied in line has already ended the block with its own terminator.
            if let Contents::InOwnBlocks = contents {
                self.b.perform(Op::Unreachable, &[]);
            }
            return false;
        }

        if let Contents::InLine = contents {
            // If the only exit is at the very end, control simply goes on and no scope is needed.
            let insts = &mut self.b.function.blocks[self.b.block].insts;
            if let [only_exit] = construct.exits[..]
                && insts.last() == Some(&only_exit)
            {
                insts.pop();
                let values = std::mem::take(&mut self.b.function.insts[only_exit].args);
                self.bind_results(inst, &values);
                return true;
            }
            self.wrap_in_scope(&construct);
        }

        let values = self.merge_exit_values(&construct, inst);
        self.bind_results(inst, &values);
        true
    }

    /// Moves the code that was copied in line into a `scope`.
    fn wrap_in_scope(&mut self, construct: &OpenConstruct) {
        let insts = &mut self.b.function.blocks[self.b.block].insts;
        let contents = insts.drain(construct.block_length..).collect();
        let block_count = 1;
        let blocks = self.materialize(construct.copy, Op::Scope, &[], block_count);
        let body = blocks.at(0);
        self.b.function.blocks[body].insts = contents;
        self.numbering.truncate(construct.numbering_length);
    }

    /// Returns the copy of each result of `inst`. That is the value that all the exits agree on, if
    /// there is one, and otherwise a result of the new construct.
    fn merge_exit_values(&mut self, construct: &OpenConstruct, inst: &Inst) -> Args {
        let types = self.source.function.result_types(inst);
        let agreed: SmallVec<[Option<Value>; 8]> = (0..types.len())
            .map(|position| self.agreed_value(construct, position))
            .collect();

        let function = &mut *self.b.function;
        // An exit no longer passes the values that are agreed.
        for &exit in &construct.exits {
            let mut needs_result = agreed.iter().map(Option::is_none);
            let args = &mut function.insts[exit].args;
            args.retain(|_| needs_result.next() == Some(true));
        }

        let result_types = (0..types.len())
            .filter(|&position| agreed[position].is_none())
            .map(|position| types[position]);
        let mut results = function.set_results(construct.copy, result_types).iter();
        let mut next_result = || results.next().expect("each disputed value has a result");
        agreed
            .iter()
            .map(|value| value.unwrap_or_else(|| next_result().into()))
            .collect()
    }

    /// The value that every exit gives at `position`, if that is one value from outside the
    /// construct. An exit that gives an undefined value agrees with any other.
    fn agreed_value(&self, construct: &OpenConstruct, position: usize) -> Option<Value> {
        let value_at = |exit: InstId| self.b.function.insts[exit].args[position];
        let mut defined = construct
            .exits
            .iter()
            .map(|&exit| value_at(exit))
            .filter(|&value| !self.b.cx.constants.is_undefined(value));
        let Some(first) = defined.next() else {
            // Every exit gives the undefined value.
            return Some(value_at(construct.exits[0]));
        };

        let is_from_outside = first
            .as_local()
            .is_none_or(|local| local < construct.first_local);
        if is_from_outside && defined.all(|value| value == first) {
            Some(first)
        } else {
            None
        }
    }
}

/// The position of the block that an `if` or a `switch` enters for a constant first operand.
fn chosen_block(function: &Function, inst: &Inst, selector: u64) -> usize {
    if let Op::If(_) = inst.op {
        return if selector != 0 { 0 } else { 1 };
    }
    let case_labelled = |label: Option<u64>| {
        let mut cases = inst.blocks.iter();
        cases.position(|case| function.blocks[case].labels.contains(&label))
    };
    let default_label = None;
    case_labelled(Some(selector))
        .or_else(|| case_labelled(default_label))
        .expect("a switch has a default case")
}
