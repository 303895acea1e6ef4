//! Turns each access to an array of vertices, and each `Append` to a stream, into accesses to
//! single inputs and outputs (*varyings*).
//!
//! A target has a varying for each field of a vertex, but the source has arrays of whole vertices,
//! such as an `InputPatch`, and may pass them to any function. So lowering makes one global, a
//! [`Bundle`], that stands for all the varyings. Once the calls are inlined, each access names the
//! bundle directly:
//!
//! ```text
//! %0: float2 = load @patch, %i, 1u        ->      %0: float2 = load @uv, %i
//!
//! append_vertex 0u, %vertex               ->      %1: float4 = extract %vertex, 0u
//!                                                 store %1, @position
//!                                                 emit_vertex 0u
//! ```
//!
//! For each access, the pass follows its indices as far as they go, and then loads or stores every
//! varying under that part. [`Leaves`] pairs such a part with its varyings. A run-time index that
//! chooses among varyings becomes a `switch`.

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Args, Bundle, Context, Emit, GlobalId, GlobalKind, Inst, InstId, Leaves, Op, StructArrayLayout,
    Value,
};
use crate::passes::context::{PassContext, error_at};
use crate::passes::editor::{Action, Editor, Visitor, edit};
use crate::passes::simplify;
use crate::types::Ty;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let needs_expanding =
        |inst: &Inst| matches!(inst.op, Op::Emit(_)) || accessed_bundle(pass.cx, inst).is_some();
    if !pass.may_have(needs_expanding) {
        return Ok(());
    }

    let mut expander = BundleExpander {
        streams: pass.streams,
        layout: pass.capabilities.struct_array_layout,
        first_error: None,
    };
    edit(pass.cx, pass.function, &mut expander);
    match expander.first_error {
        Some(error) => Err(error),
        None => simplify::resimplify(pass),
    }
}

/// The bundle that `inst` loads from or stores to, and the position of that operand.
fn accessed_bundle<'c>(cx: &'c Context, inst: &Inst) -> Option<(&'c Bundle, usize)> {
    let root = inst.op.place_start()?;
    let bundle = as_bundle(cx, inst.args[root].as_global()?)?;
    Some((bundle, root))
}

fn as_bundle(cx: &Context, id: GlobalId) -> Option<&Bundle> {
    match &cx.globals[id].kind {
        GlobalKind::Bundle(bundle) => Some(bundle),
        _ => None,
    }
}

/// What is done to a part of a bundle.
#[derive(Clone, Copy)]
enum Access {
    Load,
    Store(Value),
}

struct BundleExpander<'a> {
    /// The bundle of each of a geometry shader's streams.
    streams: &'a [GlobalId],
    layout: StructArrayLayout,
    first_error: Option<Box<Diagnostic>>,
}

impl Visitor for BundleExpander<'_> {
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let expanded = match editor.inst(id).op {
            Op::Emit(Emit::Append | Emit::EndStrip) => self.expand_stream_op(editor, id),
            _ => self.expand_access(editor, id),
        };
        expanded.unwrap_or_else(|error| {
            if self.first_error.is_none() {
                self.first_error = Some(error_at(editor.b.cx, editor.b.loc, *error));
            }
            Action::Keep
        })
    }
}

impl BundleExpander<'_> {
    /// Checks that the op's stream is known, and expands an `Append`.
    fn expand_stream_op(&self, editor: &mut Editor, id: InstId) -> Result<Action> {
        let inst = editor.inst(id).clone();
        let b = &mut editor.b;
        let stream = inst.args[0];
        let Some(bundle) = self.bundle_of_stream(b.cx, stream) else {
            let message = "cannot tell which of a geometry shader's streams this is";
            let error = Diagnostic::error(Code::UnresolvedResource, inst.loc.span, message);
            return Err(error.into());
        };
        if inst.op != Op::Emit(Emit::Append) {
            return Ok(Action::Keep);
        }

        let varyings = bundle.leaves.clone();
        let vertex = inst.args[1];
        // A stream's outputs hold one vertex, so they take no index.
        let vertex_index = None;
        Leaves::new(b.ty(vertex), &varyings, vertex_index, self.layout).store(b, vertex);
        // Storing may have moved the location to the declaration of an output.
        b.loc = inst.loc;
        b.perform(Op::Emit(Emit::Vertex), &[stream]);
        Ok(Action::Remove)
    }

    fn bundle_of_stream<'c>(&self, cx: &'c Context, stream: Value) -> Option<&'c Bundle> {
        let number = cx.constants.bits(stream)?;
        as_bundle(cx, *self.streams.get(number as usize)?)
    }

    /// Expands the instruction if it is a load from, or a store to, an array of vertices.
    fn expand_access(&self, editor: &mut Editor, id: InstId) -> Result<Action> {
        let cx = &*editor.b.cx;
        let Some((bundle, root)) = accessed_bundle(cx, editor.inst(id)) else {
            return Ok(Action::Keep);
        };
        let inst = editor.inst(id).clone();
        let access = match inst.op {
            Op::Store => Access::Store(inst.args[0]),
            Op::Load if bundle.is_read_only => Access::Load,
            _ => {
                let message = "a mesh shader's outputs can only be written";
                return Err(Diagnostic::error(Code::InvalidOperand, inst.loc.span, message).into());
            }
        };

        let varyings = bundle.leaves.clone();
        let array_ty = cx.place_type(editor.b.function, &inst.args[root..=root]);
        let loaded = match &inst.args[root + 1..] {
            [] => self.access_every_vertex(editor, array_ty, &varyings, access),
            [index, path @ ..] => {
                let vertex_ty = cx.types.part(array_ty, 0);
                let vertex = Leaves::new(vertex_ty, &varyings, Some(*index), self.layout);
                access_part(editor, vertex, path, access)
            }
        };
        editor.replace_results(id, loaded.as_slice());
        Ok(Action::Remove)
    }

    /// Loads or stores a whole array of vertices. A load returns the array.
    fn access_every_vertex(
        &self,
        editor: &mut Editor,
        array_ty: Ty,
        varyings: &[GlobalId],
        access: Access,
    ) -> Option<Value> {
        let b = &mut editor.b;
        let vertex_ty = b.cx.types.part(array_ty, 0);
        let length = b.cx.types.part_count(array_ty).unwrap_or(0);
        let vertex_at = |index| Leaves::new(vertex_ty, varyings, Some(index), self.layout);

        match access {
            Access::Load => {
                let vertices: Args = (0..length)
                    .map(|index| vertex_at(b.uint(index)).load(b))
                    .collect();
                Some(b.emit(Op::Construct, &vertices, array_ty))
            }
            Access::Store(array) => {
                for index in 0..length {
                    let vertex = b.extract(array, index);
                    vertex_at(b.uint(index)).store(b, vertex);
                }
                None
            }
        }
    }
}

/// Loads or stores the part of `whole` at `path`. A load returns the part's value.
fn access_part(
    editor: &mut Editor,
    whole: Leaves,
    path: &[Value],
    access: Access,
) -> Option<Value> {
    let Some((&index, rest)) = path.split_first() else {
        return match access {
            Access::Load => Some(whole.load(&mut editor.b)),
            Access::Store(value) => {
                whole.store(&mut editor.b, value);
                None
            }
        };
    };
    if let Some(part) = whole.part(&editor.b, index) {
        return access_part(editor, part, rest, access);
    }

    // The index chooses among varyings at run time, so repeat the access for each of its values.
    let cx = &*editor.b.cx;
    let length = cx.types.part_count(whole.ty).unwrap_or(0);
    let labels: Vec<u64> = (0..u64::from(length)).collect();
    let result_ty = match access {
        Access::Load => Some(type_at_path(cx, whole.ty, path)),
        Access::Store(_) => None,
    };
    let results = editor.emit_switch(index, &labels, result_ty.as_slice(), |editor, element| {
        let mut constant_path = Args::from_slice(path);
        constant_path[0] = editor.b.uint(element as u32);
        let loaded = access_part(editor, whole.clone(), &constant_path, access);
        Args::from_slice(loaded.as_slice())
    });
    results.first().copied()
}

fn type_at_path(cx: &Context, mut ty: Ty, path: &[Value]) -> Ty {
    for &index in path {
        ty = cx.part_type(ty, index);
    }
    ty
}
