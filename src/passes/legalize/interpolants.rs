//! Traces the operand of `EvaluateAttribute…` and `GetAttributeAtVertex` back to a pixel shader's
//! input.
//!
//! The targets interpolate an input, and not a value. The source may have copied or swizzled the
//! input first, so the pass moves the interpolation ahead of that:
//!
//! ```text
//! %0: float3 = load @normal                   %0: float3 = load @normal
//! %1: float2 = swizzle zx %0          ->      %1: float3 = at_centroid %0
//! %2: float2 = at_centroid %1                 %2: float2 = swizzle zx %1
//! ```
//!
//! Each component is traced and interpolated by itself. Simplification then merges the components
//! that share an input. A component that is not a plain copy of an input is an error.

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Args, Builder, GlobalKind, Inst, Op, Value};
use crate::passes::context::{PassContext, error_at};
use crate::passes::editor::{Action, edit_each};
use crate::passes::simplify;

pub fn run(pass: &mut PassContext) -> Result<()> {
    if !pass.may_have(|inst| matches!(inst.op, Op::Interpolate(_))) {
        return Ok(());
    }

    let mut first_untraced = None;
    edit_each(pass.cx, pass.function, |editor, id| {
        let Op::Interpolate(_) = editor.inst(id).op else {
            return Action::Keep;
        };
        let inst = editor.inst(id).clone();
        let Some(value) = interpolate_components(&mut editor.b, &inst) else {
            first_untraced.get_or_insert(inst.loc);
            return Action::Keep;
        };
        editor.replace_results(id, &[value]);
        Action::Remove
    });

    if let Some(loc) = first_untraced {
        let message = "only an input of the pixel shader can be interpolated";
        let error = Diagnostic::error(Code::NotAnInput, loc.span, message)
            .label("the first argument is not a plain copy of one")
            .help("interpolate the input itself, and compute with the result");
        return Err(error_at(pass.cx, loc, error));
    }
    simplify::resimplify(pass)
}

/// Repeats the interpolation `inst` on the input behind each component of its operand, and gathers
/// the results. Returns `None` if a component does not come from an input.
fn interpolate_components(b: &mut Builder, inst: &Inst) -> Option<Value> {
    let operand = inst.args[0];
    let mut args = inst.args.clone();
    let mut components = Args::new();
    for component in 0..b.ty(operand).lanes() {
        let scalar = b.lane(operand, component);
        let (input, input_component) = load_source_input(b, scalar)?;
        args[0] = input;
        let interpolated = b.emit(inst.op, &args, b.ty(input));
        components.push(b.lane(interpolated, input_component));
    }
    Some(b.vector(&components))
}

/// Appends a load of the scalar or vector of an input that `scalar` is a copy from. Returns the
/// load, and which of its components `scalar` is.
fn load_source_input(b: &mut Builder, scalar: Value) -> Option<(Value, u16)> {
    // Undo the extracts. Those from matrices and arrays become more indices of the load.
    let mut value = scalar;
    let mut component = 0;
    let mut indices = Args::new();
    while let Some(&[composite, index]) = b.function.operands_of(value, Op::Extract) {
        if b.ty(composite).is_vector() {
            component = b.cx.constants.bits(index)? as u16;
        } else {
            indices.insert(0, index);
        }
        value = composite;
    }

    let mut address = Args::from_slice(b.function.operands_of(value, Op::Load)?);
    let GlobalKind::Input(_) = b.cx.globals[address[0].as_global()?].kind else {
        return None;
    };
    address.extend(indices);
    Some((b.load(&address), component))
}
