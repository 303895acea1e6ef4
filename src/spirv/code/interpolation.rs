//! Translates `EvaluateAttribute…` and `GetAttributeAtVertex`, which read a pixel shader's input
//! somewhere else than where it is normally interpolated.

use rspirv::spirv::{Capability, GlslStd450Op, Op};

use super::emitter::Emitter;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Interpolant, Interpolation, Value};
use crate::spirv::interface::varyings::StageVarying;
use crate::spirv::types::conversions::convert;
use crate::spirv::types::shapes::indexed_type;
use crate::spirv::types::{Builder, TypedId};
use crate::types::Scalar;

impl Emitter<'_, '_> {
    /// Evaluates a scalar or a vector of an input at another position. `operand` is the sample, the
    /// offset or the vertex that `at` calls for.
    ///
    /// SPIR-V wants a pointer to the input, so this follows `loaded` back to the `Load` that made
    /// it.
    pub fn interpolate(
        &mut self,
        loaded: Value,
        at: Interpolant,
        operand: Option<TypedId>,
    ) -> Result<TypedId> {
        let load = self
            .function
            .producer(loaded)
            .expect("the passes leave a load of an input");
        let input = load.args[0]
            .as_global()
            .expect("the passes leave a load of an input");
        let path = self.values(&load.args[1..]);

        let b = &mut *self.b;
        let varyings = &mut self.entry.varyings;
        if !varyings.has_own_variable(input) {
            return Err(b.unsupported("evaluating a system value in SPIR-V"));
        }
        let StageVarying {
            global, varying, ..
        } = StageVarying::new(b.cx, input);
        let ty = indexed_type(&b.cx.types, global.ty, path.len());
        let is_flat =
            !ty.element().is_float() || varying.interpolation == Some(Interpolation::Flat);

        if at == Interpolant::Vertex {
            if !is_flat {
                let message = format!(
                    "`{}` must be `nointerpolation` to be read at a vertex",
                    varying.semantic
                );
                return Err(Diagnostic::error(Code::NotAnInput, b.writer.span, message).into());
            }
            return Ok(varyings.access_chain(b, input, operand, &path).load(b));
        }
        // A flat input has the same value everywhere.
        if is_flat {
            return Ok(varyings.load(b, input, &path));
        }
        if ty.element().bits() != 32 {
            return Err(b.unsupported("evaluating an input that is not a 32-bit float in SPIR-V"));
        }

        let (op, position) = match (at, operand) {
            (Interpolant::Snapped, Some(offset)) => (
                GlslStd450Op::InterpolateAtOffset,
                Some(offset_in_pixels(b, offset)),
            ),
            (Interpolant::Sample, sample) => (GlslStd450Op::InterpolateAtSample, sample),
            _ => (GlslStd450Op::InterpolateAtCentroid, None),
        };
        b.writer.need_capability(Capability::InterpolationFunction);
        let vertex = None;
        let pointer = varyings.access_chain(b, input, vertex, &path).pointer(b);
        Ok(match position {
            Some(position) => b.glsl(op, ty, &[pointer, position.id]),
            None => b.glsl(op, ty, &[pointer]),
        })
    }
}

/// Direct3D's offset is a signed number of sixteenths of a pixel, in the low four bits of an
/// integer.
fn offset_in_pixels(b: &mut Builder, offset: TypedId) -> TypedId {
    let first_bit = b.uint(0);
    let bit_count = b.uint(4);
    let sixteenths = b.op(
        Op::BitFieldSExtract,
        offset.ty,
        &[offset.id, first_bit, bit_count],
    );
    let sixteenths = convert(b, sixteenths, Scalar::F32);
    let scale = b.float(1.0 / 16.0);
    b.op(
        Op::VectorTimesScalar,
        sixteenths.ty,
        &[sixteenths.id, scale],
    )
}
