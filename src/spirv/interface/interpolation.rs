//! How a pixel shader's inputs are interpolated: their decorations, and their values elsewhere than at the pixel.

use rspirv::spirv::{Capability, Decoration, GlslStd450Op, Op, Word};

use super::varyings::{Varyings, parts};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{GlobalId, Interpolant, Interpolation, Sampling};
use crate::spirv::module::writer::Words;
use crate::spirv::types::arithmetic::convert;
use crate::spirv::types::builder::{Builder, Typed};
use crate::types::Scalar;

/// A scalar or a vector of an input, elsewhere than at the pixel's own position.
pub fn evaluate(
    b: &mut Builder,
    varyings: &mut Varyings,
    id: GlobalId,
    path: &[Typed],
    at: Interpolant,
    operand: Option<Typed>,
) -> Result<Typed> {
    let (global, varying, _) = parts(b.cx, id);
    let ty = path
        .iter()
        .fold(global.ty, |whole, _| b.cx.types.part(whole, 0));
    let is_flat = !ty.element().is_float() || varying.interpolation == Some(Interpolation::Flat);
    let refuse = |what| {
        Err(Diagnostic::unsupported(b.w.span, format!("evaluating {what} in SPIR-V")).into())
    };
    let (op, operand) = match (at, operand) {
        _ if !varyings.is_located(id) => return refuse("a system value"),
        (Interpolant::Vertex, _) if !is_flat => {
            let message = format!(
                "`{}` must be `nointerpolation` to be read at a vertex",
                varying.semantic
            );
            return Err(Diagnostic::error(Code::NotAnInput, b.w.span, message).into());
        }
        (Interpolant::Vertex, vertex) => return Ok(varyings.place(b, id, vertex, path).load(b)),
        _ if is_flat => return Ok(varyings.load(b, id, path)),
        _ if ty.element().bits() != 32 => return refuse("an input that is not a 32-bit float"),
        (Interpolant::Snapped, Some(offset)) => (
            GlslStd450Op::InterpolateAtOffset,
            Some(in_pixels(b, offset)),
        ),
        (Interpolant::Sample, sample) => (GlslStd450Op::InterpolateAtSample, sample),
        _ => (GlslStd450Op::InterpolateAtCentroid, None),
    };
    b.w.need(Capability::InterpolationFunction);
    let pointer = varyings.place(b, id, None, path).address(b);
    let args: Words = [pointer]
        .into_iter()
        .chain(operand.map(|operand| operand.id))
        .collect();
    Ok(b.glsl(op, ty, &args))
}

/// Direct3D's offset is a signed number of sixteenths in its low four bits.
fn in_pixels(b: &mut Builder, offset: Typed) -> Typed {
    let (start, width) = (b.uint(0), b.uint(4));
    let steps = b.op(Op::BitFieldSExtract, offset.ty, &[offset.id, start, width]);
    let (steps, step) = (
        convert(b, steps, Scalar::F32),
        b.scalar(Scalar::F32, Scalar::F32.encode_float(1.0 / 16.0)),
    );
    b.op(Op::VectorTimesScalar, steps.ty, &[steps.id, step.id])
}

pub fn decorate(
    b: &mut Builder,
    variable: Word,
    element: Scalar,
    mode: Option<Interpolation>,
    is_located: bool,
) {
    // A built-in variable's name already says whether it is corrected for perspective.
    let sampling = match mode {
        _ if element.is_integer() || element == Scalar::F64 => {
            return b.w.mark(variable, Decoration::Flat);
        }
        Some(Interpolation::Flat) if is_located => return b.w.mark(variable, Decoration::Flat),
        Some(Interpolation::Flat) | None => return,
        Some(Interpolation::NoPerspective(sampling)) if is_located => {
            b.w.mark(variable, Decoration::NoPerspective);
            sampling
        }
        Some(Interpolation::Perspective(sampling) | Interpolation::NoPerspective(sampling)) => {
            sampling
        }
    };
    match sampling {
        Sampling::Center => {}
        Sampling::Centroid => b.w.mark(variable, Decoration::Centroid),
        Sampling::Sample => {
            b.w.need(Capability::SampleRateShading);
            b.w.mark(variable, Decoration::Sample);
        }
    }
}
