//! Warns of each constant index that is out of range, and removes the access, because validators
//! reject it.
//!
//! Such an index is no error, since an unrolled loop may well hold `if (edge) a[i - 1]`. The load
//! gives zero, and the store is dropped:
//!
//! ```text
//! %a: &int[2] = var a
//! store 7, %a, 2
//! %0: int = load %a, -1       ->      store 0, @out
//! store %0, @out
//! ```
//!
//! An array in a buffer is the exception. As in DXC, an index past its end reaches the bytes that
//! follow, because shaders declare `items[1]` for an array whose length only the application knows.
//!
//! The zeros may make more indices constant. So the pass removes every such access, simplifies the
//! function, and repeats until it finds none.

use rustc_hash::FxHashSet;

use crate::base::{Code, Diagnostic, Diagnostics, Result, Span, Warning};
use crate::ir::{Context, Function, Inst, InstId, Op, Value};
use crate::passes::context::{PassContext, error_at};
use crate::passes::editor::{Action, Editor, Visitor, edit};
use crate::passes::simplify;
use crate::types::{Object, Ty, TyKind};

/// The length that is assumed for an array in a buffer. It admits every index that is not negative.
const BUFFER_ARRAY_LENGTH: u32 = 1 << 31;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let mut reported = FxHashSet::default();
    while has_overrun(pass) {
        let mut remover = OverrunRemover {
            rejects_constant_buffer_vectors: pass
                .capabilities
                .rejects_constant_buffer_vector_overrun,
            diagnostics: pass.diagnostics,
            reported: &mut reported,
            first_error: None,
        };
        edit(pass.cx, pass.function, &mut remover);
        if let Some(error) = remover.first_error {
            return Err(error);
        }
        simplify::resimplify(pass)?;
    }
    Ok(())
}

fn has_overrun(pass: &PassContext) -> bool {
    pass.find(|inst| Overrun::of(pass.cx, pass.function, inst).is_some())
        .is_some()
}

/// A constant index that is out of range.
struct Overrun {
    index: Value,
    /// The type of the array, matrix or vector that is indexed.
    indexed: Ty,
}

impl Overrun {
    /// The first index of `inst` that is out of range.
    fn of(cx: &Context, function: &Function, inst: &Inst) -> Option<Overrun> {
        if let Op::Extract | Op::Insert = inst.op {
            let composite = cx.type_of(function, inst.args[0]);
            return Overrun::in_path(cx, composite, &inst.args[1..2], None);
        }

        let place = inst.args.get(inst.op.place_start()?..)?;
        // A place is a variable or a buffer, followed by its indices.
        if place.len() <= 1 {
            return None;
        }
        match cx.types.kind(cx.type_of(function, place[0])) {
            TyKind::Resource(buffer) => {
                // The first index into a structured buffer picks an element, and has no bound.
                let path_start = if buffer.is_structured() { 2 } else { 1 };
                let path = &place[path_start..];
                Overrun::in_path(cx, buffer.element, path, Some(BUFFER_ARRAY_LENGTH))
            }
            // The first index picks one of a node's records, whose number is not known.
            TyKind::Object(Object::Node(_, record)) => {
                Overrun::in_path(cx, record, &place[2..], None)
            }
            _ => {
                let variable = cx.place_type(function, &place[..1]);
                Overrun::in_path(cx, variable, &place[1..], None)
            }
        }
    }

    /// Follows `path` into a value of type `ty`. If `array_length` is given, it takes the place of
    /// every array's declared length.
    fn in_path(
        cx: &Context,
        mut ty: Ty,
        path: &[Value],
        array_length: Option<u32>,
    ) -> Option<Overrun> {
        for &index in path {
            let length = match array_length {
                Some(length) if matches!(cx.types.kind(ty), TyKind::Array(..)) => Some(length),
                _ => cx.types.part_count(ty),
            };
            // The bits of a negative index are a large number.
            if let Some(bits) = cx.constants.bits(index)
                && let Some(length) = length
                && bits >= u64::from(length)
            {
                return Some(Overrun { index, indexed: ty });
            }
            ty = cx.part_type(ty, index);
        }
        None
    }

    fn message(&self, cx: &Context, function: &Function) -> String {
        let bits = cx.constants.lane_bits(self.index, 0);
        let index = cx.type_of(function, self.index).element().decode_int(bits);
        let indexed = cx.types.name(self.indexed);
        format!("index {index} is out of range for `{indexed}`")
    }
}

/// Reports and removes the accesses that have an [`Overrun`].
struct OverrunRemover<'a> {
    rejects_constant_buffer_vectors: bool,
    diagnostics: &'a mut Diagnostics,
    /// The places in the source that have had a warning. Unrolling makes many copies of each.
    reported: &'a mut FxHashSet<Span>,
    first_error: Option<Box<Diagnostic>>,
}

impl Visitor for OverrunRemover<'_> {
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let cx = &*editor.b.cx;
        let function = &*editor.b.function;
        let inst = editor.inst(id);
        let Some(overrun) = Overrun::of(cx, function, inst) else {
            return Action::Keep;
        };

        let loc = inst.loc;
        let message = overrun.message(cx, function);
        if let Some(code) = self.error_code(cx, function, inst, overrun.indexed) {
            let error = error_at(cx, loc, Diagnostic::error(code, loc.span, message));
            self.first_error.get_or_insert(error);
            return Action::Keep;
        }
        if self.reported.insert(loc.span) {
            let warning = Diagnostic::warning(Warning::IndexOutOfRange, loc.span, message);
            self.diagnostics.push(cx.with_call_chain(warning, loc));
        }

        let replacement = match inst.op {
            Op::Store => return Action::Remove,
            // An insert leaves its composite as it was, and anything else gives zero.
            Op::Insert => inst.args[0],
            _ => {
                let ty = editor.b.ty(inst.result());
                editor.b.cx.constants.zero(ty)
            }
        };
        editor.replace_results(id, &[replacement]);
        Action::Remove
    }
}

impl OverrunRemover<'_> {
    /// The code of the error, if an overrun of `indexed` deserves more than a warning.
    fn error_code(
        &self,
        cx: &Context,
        function: &Function,
        inst: &Inst,
        indexed: Ty,
    ) -> Option<Code> {
        if cx.types.contents(indexed).has_handles() {
            Some(Code::UnresolvedResource)
        } else if self.rejects_constant_buffer_vectors
            && indexed.is_vector()
            && reads_constant_buffer(cx, function, inst)
        {
            Some(Code::DxilOperand)
        } else {
            None
        }
    }
}

/// Whether `inst` is a load from a constant buffer, or an extract from such a load.
fn reads_constant_buffer(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let root = match inst.op {
        Op::Load => inst.args[0],
        Op::Extract => match function.operands_of(inst.args[0], Op::Load) {
            Some(place) => place[0],
            None => return false,
        },
        _ => return false,
    };
    cx.types
        .as_resource(cx.type_of(function, root))
        .is_some_and(|buffer| buffer.holds_constants())
}
