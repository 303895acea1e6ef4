//! How the partial evaluator keeps a call of a `[noinline]` function, in place of inlining it.
//!
//! The finished code has no references, so the value behind each one is copied in and out:
//!
//! ```text
//! %r: int = call bump %count          ->      %0: int = load %count
//!                                             %r: int, %1: int = subroutine.0 %0
//!                                             store %1, %count
//! ```
//!
//! That is right only if nothing else can reach the same memory during the call. So a call is
//! inlined if it passes a reference to shared memory, or two references into one variable.

use smallvec::SmallVec;

use super::Evaluator;
use crate::ir::{Args, FunctionId, GlobalKind, Inst, Op, SubroutineId, Value};
use crate::passes::editor::result_values;

impl Evaluator<'_> {
    /// The subroutine that can take a call of `callee`. `args` are the copies of its operands.
    pub(super) fn callable_subroutine(
        &self,
        callee: FunctionId,
        args: &[Value],
    ) -> Option<SubroutineId> {
        let &id = self.subroutines.get(&callee)?;

        // A subroutine's own code is a wrapper round the function, which must be inlined there.
        let wrapper = &self.callees[self.b.cx.subroutines[id].function];
        if std::ptr::eq(wrapper, self.source.function) {
            return None;
        }

        let mut variables = Args::new();
        for &arg in args {
            if self.b.ty(arg).referent().is_none() {
                continue;
            }
            let root = match self.b.function.operands_of(arg, Op::Access) {
                Some(place) => place[0],
                None => arg,
            };
            if !self.is_out_of_reach(root) || variables.contains(&root) {
                return None;
            }
            variables.push(root);
        }
        Some(id)
    }

    /// Whether the root of a place is memory that neither a subroutine nor another thread can name.
    /// A static that a subroutine may change is no longer a [`GlobalKind::Static`].
    fn is_out_of_reach(&self, root: Value) -> bool {
        match root.as_global() {
            Some(id) => matches!(self.b.cx.globals[id].kind, GlobalKind::Static),
            None => self.b.ty(root).referent().is_some(),
        }
    }

    /// Copies the call `inst` as a call of the subroutine `id`.
    pub(super) fn call_subroutine(&mut self, id: SubroutineId, inst: &Inst, args: &[Value]) {
        let mut result_types = self.source.function.result_types(inst);
        let mut inputs = Args::new();
        let mut references: SmallVec<[Value; 4]> = SmallVec::new();
        for &arg in args {
            let Some(ty) = self.b.ty(arg).referent() else {
                inputs.push(arg);
                continue;
            };
            inputs.push(self.numbering.emit(&mut self.b, Op::Load, &[arg], ty));
            references.push(arg);
            result_types.push(ty);
        }

        let op = Op::Subroutine(id);
        let call = self.b.append(op, &inputs, &result_types);
        self.numbering.note_side_effect(op);

        let results = result_values(self.b.function, call);
        let (returned, outputs) = results.split_at(inst.results.len());
        self.bind_results(inst, returned);
        for (&output, reference) in outputs.iter().zip(references) {
            self.numbering
                .perform(&mut self.b, Op::Store, &[output, reference]);
        }
    }
}
