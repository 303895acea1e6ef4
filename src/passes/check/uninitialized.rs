//! Finds the variables that are used where nothing can have set them.
//!
//! Copying such a value is harmless and common, as in filling a vector lane by lane, so only a use counts. A use gets a
//! warning. For DXIL, arithmetic is an error instead, as in DXC, but only if its result is needed:
//!
//! ```text
//! float sum;              %0 = unset sum
//! sum += x;               %1 = add %0, %x
//! ```
//!
//! The back end refuses an `unset` that is still there once dead code has gone. A sum in a loop starts from one too, and
//! the copier takes it out again unless the loop certainly makes its first trip.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Diagnostic, Diagnostics, Warning};
use crate::ir::{Binary, Builder, InstId, Op, Value};

/// An operand of an instruction.
#[derive(Clone, Copy)]
pub struct Operand {
    pub user: InstId,
    pub position: usize,
}

/// A value that comes from a variable which is not set.
#[derive(Clone, Copy)]
struct Read {
    load: InstId,
    value: Value,
    /// If the variable is a loop's parameter, the loop's operand that gives it its first value.
    first: Option<Operand>,
}

pub struct UnsetReads<'a> {
    diagnostics: Option<&'a mut Diagnostics>,
    rejects_arithmetic: bool,
    /// An operand is used straight after it is loaded, so only the latest read is followed.
    latest: Option<Read>,
    /// The parameters of loops that have no value on the first trip.
    carried: FxHashMap<Value, Operand>,
    /// The variables that have had a warning.
    reported: FxHashSet<Value>,
    /// The operands that become `unset`, each with the load that read it.
    faults: Vec<(Operand, InstId)>,
}

/// Whether the op's result is worthless if an operand is. Masks and shifts also serve to fill a word a few bits at a time.
fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Binary(op) if !matches!(op, Binary::And | Binary::Shl | Binary::Shr))
}

fn only_copies(b: &Builder, id: InstId) -> bool {
    let inst = &b.function.insts[id];
    match inst.op {
        Op::Insert | Op::Construct => true,
        Op::Loop(_) | Op::Switch(_) | Op::Exit(_) | Op::Repeat | Op::Fallthrough => true,
        // Storing to a bit-field masks the other bits of its word.
        Op::Binary(Binary::And) => inst.args[1].as_constant().is_some(),
        Op::Store => b
            .function
            .producer(inst.args[1])
            .is_some_and(|root| matches!(root.op, Op::Var(_))),
        _ => false,
    }
}

impl<'a> UnsetReads<'a> {
    pub fn new(diagnostics: Option<&'a mut Diagnostics>, rejects_arithmetic: bool) -> Self {
        let (carried, reported, faults) = Default::default();
        UnsetReads {
            diagnostics,
            rejects_arithmetic,
            latest: None,
            carried,
            reported,
            faults,
        }
    }

    /// Notes a parameter of a loop whose operand `first` is undefined.
    pub fn note_carried(&mut self, param: Value, first: Operand) {
        self.carried.insert(param, first);
    }

    pub fn note_load(&mut self, b: &Builder, load: InstId, value: Value) {
        let first = self.carried.get(&value).copied();
        if (first.is_some() || b.cx.constants.is_undefined(value)) && b.ty(value).is_numeric() {
            self.latest = Some(Read { load, value, first });
        }
    }

    /// `first_trip_of` is the loop whose first trip certainly reaches `user`, if there is one.
    pub fn check(&mut self, b: &Builder, user: InstId, first_trip_of: Option<InstId>) {
        let Some(read) = self.latest else { return };
        let inst = &b.function.insts[user];
        let Some(position) = inst.args.iter().position(|&arg| arg == read.value) else {
            return;
        };
        if matches!(inst.op, Op::Extract | Op::Swizzle(_)) && position == 0 {
            // Other lanes of a loop's parameter may be set before they are read.
            self.latest = read.first.is_none().then_some(Read {
                value: inst.result(),
                ..read
            });
            return;
        }
        if only_copies(b, user) {
            return;
        }
        self.latest = None;
        if read
            .first
            .is_some_and(|first| !is_arithmetic(inst.op) || first_trip_of != Some(first.user))
        {
            return;
        }
        if self.rejects_arithmetic && is_arithmetic(inst.op) {
            self.faults
                .push((read.first.unwrap_or(Operand { user, position }), read.load));
        } else {
            self.warn(b, read.load);
        }
    }

    fn warn(&mut self, b: &Builder, load: InstId) {
        let load = &b.function.insts[load];
        let Some((Op::Var(name), declared)) = b
            .function
            .producer(load.args[0])
            .map(|var| (var.op, var.loc))
        else {
            return;
        };
        if let Some(diagnostics) = &mut self.diagnostics
            && self.reported.insert(load.args[0])
        {
            let part = if load.args.len() > 1 {
                "this part of "
            } else {
                ""
            };
            let message = format!("{part}`{}` is read before it is set", b.cx.names[name]);
            let warning = Diagnostic::warning(Warning::Uninitialized, load.loc.span, message);
            diagnostics.push(warning.related(declared.span, "declared here without a value"));
        }
    }

    /// Gives each faulty operand its `unset`. They all go at the start of the function, which `b` appends to.
    pub fn mark_faults(self, b: &mut Builder) {
        let length = b.function.blocks[b.block].insts.len();
        for (Operand { user, position }, load) in self.faults {
            let load = &b.function.insts[load];
            let Some(Op::Var(name)) = b.function.producer(load.args[0]).map(|var| var.op) else {
                continue;
            };
            b.loc = load.loc;
            let ty = b.ty(b.function.insts[user].args[position]);
            let unset = b.append(Op::Unset(name), &[], &[ty]);
            b.function.insts[user].args[position] = b.function.insts[unset].result();
        }
        b.function.blocks[b.block].insts.rotate_left(length);
    }
}
