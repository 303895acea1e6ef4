//! Finds the variables that are used where nothing can have set them.
//!
//! This check runs while variables are promoted to SSA values, which is when a load turns out to
//! give an undefined value.
//!
//! Copying such a value is harmless and common, as in filling a vector one component at a time, so
//! only a real use counts. A use gets a warning.
//!
//! For a target that rejects uninitialized arithmetic, as DXC's DXIL does, arithmetic is an error
//! instead, but only if its result is needed. So the operand is marked for the back end:
//!
//! ```text
//! float sum;          ->      %0: float = unset sum
//! sum += x;                   %1: float = add %0, %x
//! ```
//!
//! The back end rejects an `unset` that is still there once dead code has gone. A sum in a loop
//! starts from an `unset` too. The partial evaluator takes that one out again, unless the loop is
//! one that DXC would unroll. DXC does not see through a run-time index either, so an element that
//! has one only gets the warning.
//!
//! 1. Promotion reports each load that it replaces. The latest one to give an undefined value is
//!    remembered.
//! 2. Promotion reports each instruction that it keeps. One that uses the remembered value gets a
//!    warning, or is listed.
//! 3. At the end, each listed operand gets its `unset`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Diagnostic, Diagnostics, Warning};
use crate::ir::{Binary, Builder, Function, Inst, InstId, NameId, Op, Value};

/// One operand of one instruction.
#[derive(Clone, Copy)]
pub struct OperandSlot {
    pub user: InstId,
    pub position: usize,
}

/// A value that comes from a variable which is not set.
#[derive(Clone, Copy)]
struct UninitializedRead {
    /// The load of the variable, which promotion has removed.
    load: InstId,
    /// The value that replaced the load, or a part of that value.
    value: Value,
    /// If the variable has become a loop's parameter, the loop's operand that gives the parameter
    /// its first value.
    loop_operand: Option<OperandSlot>,
}

/// The state of the check during the promotion of one function.
pub struct UninitializedCheck<'a> {
    /// Where the warnings go, if any are wanted.
    diagnostics: Option<&'a mut Diagnostics>,
    rejects_arithmetic: bool,
    /// An operand is used straight after it is loaded, so only the latest read is followed.
    latest_read: Option<UninitializedRead>,
    /// The loop parameters that are undefined in the first iteration, each with the loop's operand.
    undefined_loop_params: FxHashMap<Value, OperandSlot>,
    /// The variables that have had a warning.
    reported: FxHashSet<Value>,
    /// The operands that are to become `unset`, each with the load that read it.
    to_mark: Vec<(OperandSlot, InstId)>,
}

impl<'a> UninitializedCheck<'a> {
    /// A check, unless it could neither warn nor mark anything.
    pub fn new(diagnostics: Option<&'a mut Diagnostics>, rejects_arithmetic: bool) -> Option<Self> {
        if diagnostics.is_none() && !rejects_arithmetic {
            return None;
        }
        Some(UninitializedCheck {
            diagnostics,
            rejects_arithmetic,
            latest_read: None,
            undefined_loop_params: FxHashMap::default(),
            reported: FxHashSet::default(),
            to_mark: Vec::new(),
        })
    }

    /// Notes that a loop's parameter gets an undefined first value from `loop_operand`.
    pub fn note_undefined_loop_param(&mut self, param: Value, loop_operand: OperandSlot) {
        self.undefined_loop_params.insert(param, loop_operand);
    }

    /// Notes that promotion has replaced `load` with `value`.
    pub fn note_load(&mut self, b: &Builder, load: InstId, value: Value) {
        let loop_operand = self.undefined_loop_params.get(&value).copied();
        let is_undefined = loop_operand.is_some() || b.cx.constants.is_undefined(value);
        if is_undefined && b.ty(value).is_numeric() {
            self.latest_read = Some(UninitializedRead {
                load,
                value,
                loop_operand,
            });
        }
    }

    /// Checks whether `user` uses the latest uninitialized read. `first_iteration_of` is the loop
    /// whose first iteration certainly reaches `user`, if there is one.
    pub fn check_use(&mut self, b: &Builder, user: InstId, first_iteration_of: Option<InstId>) {
        let Some(read) = self.latest_read else {
            return;
        };
        let inst = &b.function.insts[user];
        let Some(position) = inst.args.iter().position(|&arg| arg == read.value) else {
            return;
        };

        // Follow the value into a part of it. That is not done for a loop's parameter, some of
        // whose components may be set before they are read.
        if matches!(inst.op, Op::Extract | Op::Swizzle(_)) && position == 0 {
            self.latest_read = match read.loop_operand {
                Some(_) => None,
                None => Some(UninitializedRead {
                    value: inst.result(),
                    ..read
                }),
            };
            return;
        }
        if only_copies(b.function, inst) {
            return;
        }
        self.latest_read = None;

        // A loop's parameter is undefined only in the first iteration.
        if let Some(loop_operand) = read.loop_operand
            && !(is_arithmetic(inst.op) && first_iteration_of == Some(loop_operand.user))
        {
            return;
        }
        let indices = &b.function.insts[read.load].args[1..];
        let has_fixed_place = indices.iter().all(|index| index.as_constant().is_some());
        let is_marked = self.rejects_arithmetic && is_arithmetic(inst.op) && has_fixed_place;
        if is_marked {
            let operand = read.loop_operand.unwrap_or(OperandSlot { user, position });
            self.to_mark.push((operand, read.load));
        }
        // The mark on a loop's operand may yet be taken out.
        if !is_marked || read.loop_operand.is_some() {
            self.warn(b, read.load);
        }
    }

    /// Gives each listed operand its `unset`. `b` must append to the function's body.
    pub fn mark_operands(self, b: &mut Builder) {
        let old_length = b.function.blocks[b.block].insts.len();
        for (OperandSlot { user, position }, load) in self.to_mark {
            let load = &b.function.insts[load];
            let Some((name, _)) = loaded_variable(b.function, load) else {
                continue;
            };
            b.loc = load.loc;
            let ty = b.ty(b.function.insts[user].args[position]);
            let unset = b.append(Op::Unset(name), &[], &[ty]);
            b.function.insts[user].args[position] = b.function.insts[unset].result();
        }
        // Move the new instructions to the start of the function, where every user can see them.
        b.function.blocks[b.block].insts.rotate_left(old_length);
    }

    fn warn(&mut self, b: &Builder, load: InstId) {
        let load = &b.function.insts[load];
        let Some((name, declaration)) = loaded_variable(b.function, load) else {
            return;
        };
        let Some(diagnostics) = &mut self.diagnostics else {
            return;
        };
        if !self.reported.insert(load.args[0]) {
            return;
        }

        let has_indices = load.args.len() > 1;
        let part = if has_indices { "this part of " } else { "" };
        let message = format!("{part}`{}` is read before it is set", b.cx.names[name]);
        let warning = Diagnostic::warning(Warning::Uninitialized, load.loc.span, message)
            .related(declaration.loc.span, "declared here without a value");
        diagnostics.push(warning);
    }
}

/// The name and the declaration of the local variable that a load reads.
fn loaded_variable<'f>(function: &'f Function, load: &Inst) -> Option<(NameId, &'f Inst)> {
    let declaration = function.producer(load.args[0])?;
    match declaration.op {
        Op::Var(name) => Some((name, declaration)),
        _ => None,
    }
}

/// Whether the op's result is worthless if an operand is. Masks and shifts do not count, because
/// they also serve to fill a word a few bits at a time.
fn is_arithmetic(op: Op) -> bool {
    match op {
        Op::Binary(Binary::And | Binary::Shl | Binary::Shr) => false,
        Op::Binary(_) => true,
        _ => false,
    }
}

/// Whether an instruction passes its operands on without using them.
fn only_copies(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Insert | Op::Construct => true,
        Op::Loop(_) | Op::Switch(_) | Op::Exit(_) | Op::Repeat | Op::Fallthrough => true,
        // Storing to a bit-field masks the other bits of its word.
        Op::Binary(Binary::And) => inst.args[1].as_constant().is_some(),
        Op::Store => function
            .producer(inst.args[1])
            .is_some_and(|root| matches!(root.op, Op::Var(_))),
        _ => false,
    }
}
