//! Reads a pixel shader's input at another point than its own: at the centroid, at a sample, at an
//! offset or at a vertex.
//!
//! The ops take no value. Like `loadInput`, they name one scalar of the input signature by its
//! element, its row and its column:
//!
//! ```text
//! EvaluateAttributeAtSample(uv, s).y      dx.op.evalSampleIndex(element, row 0, column 1, %s)
//! GetAttributeAtVertex(id, 2)             dx.op.attributeAtVertex(element, row 0, column 0, 2)
//! ```
//!
//! Such a scalar is a *cell*, and a *slot* is the part of an input that an access path leads to.

use super::varyings::VaryingSlot;
use crate::base::Code;
use crate::dxil::abi::memory_scalar;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::interface::signature::VaryingLocation;
use crate::dxil::llvm::{Predicate, Value};
use crate::dxil::ops::Op;
use crate::dxil::translate::{FunctionTranslator, scalars};
use crate::ir::{GlobalKind, Inst, Interpolant, Interpolation, SystemValue};

/// How many vertices of its triangle a pixel can read.
const VERTEX_COUNT: u32 = 3;

impl FunctionTranslator<'_, '_> {
    /// Translates an `Op::Interpolate`. Its first operand is a load of an input. A second operand
    /// is the sample, the offset or the vertex.
    pub fn translate_interpolation(&mut self, inst: &Inst, point: Interpolant) -> Lanes {
        let load = self
            .function
            .producer(inst.args[0])
            .expect("the passes make the operand a load");
        let id = load.args[0].as_global().expect("the load is of an input");
        let GlobalKind::Input(varying) = &self.cx.globals[id].kind else {
            unreachable!("only an input is interpolated")
        };

        let path = self.indices(&load.args[1..]);
        let point_operand = self.scalars(&inst.args[1..]);
        let slots = self.varying_slots(id, varying, &path);
        // Only an array of vertices or primitives has several slots, and a pixel shader has none.
        interpolate(self.b, &slots[0], point, &point_operand)
    }
}

/// Reads a part of an input at a point. `point_operand` has the scalars that say which sample,
/// offset or vertex the point is.
fn interpolate(
    b: &mut Builder,
    slot: &VaryingSlot,
    point: Interpolant,
    point_operand: &[Value],
) -> Lanes {
    let mut arguments = b.undefs_to_zero(point_operand);
    let mut has_valid_vertex = true;
    if point == Interpolant::Vertex {
        let Some(vertex) = b.module.as_const_bits(arguments[0]) else {
            return read_at_variable_vertex(b, slot, arguments[0]);
        };
        // The op takes the vertex as an `i8`. An invalid vertex becomes an error below.
        has_valid_vertex = vertex < VERTEX_COUNT.into();
        arguments[0] = b
            .module
            .const_i8(if has_valid_vertex { vertex as u8 } else { 0 });
    }

    let op = match point {
        Interpolant::Centroid => Op::EvalCentroid,
        Interpolant::Sample => Op::EvalSampleIndex,
        Interpolant::Snapped => Op::EvalSnapped,
        Interpolant::Vertex => Op::AttributeAtVertex,
    };
    let problem = find_problem(slot, point, has_valid_vertex);
    let scalar = slot.scalar();

    let mut lanes = Lanes::new();
    for cell in &slot.cells() {
        let value = match problem {
            Some(problem) => {
                let message = format!("`{}` {problem}", slot.varying.semantic);
                b.error_placeholder(slot.cell_type(), Code::DxilOperand, message)
            }
            None => slot.call_on_cell(b, op, slot.cell_type(), cell, &arguments),
        };
        lanes.push(scalars::convert(b, value, memory_scalar(scalar), scalar));
    }
    slot.apply_rest_of_path(b, lanes)
}

/// Returns why an input cannot be read at a point, as the words that follow its semantic in the
/// error message.
fn find_problem(
    slot: &VaryingSlot,
    point: Interpolant,
    has_valid_vertex: bool,
) -> Option<&'static str> {
    // By default only floats are interpolated.
    let is_flat = match slot.varying.interpolation {
        Some(interpolation) => interpolation == Interpolation::Flat,
        None => !slot.scalar().is_float(),
    };

    if point == Interpolant::Vertex {
        if !is_flat {
            return Some("must be `nointerpolation` to be read at a vertex");
        }
        if !has_valid_vertex {
            return Some("can be read only at vertex 0, 1 or 2");
        }
    } else if is_flat || slot.varying.system == Some(SystemValue::Position) {
        return Some("cannot be evaluated");
    }

    match slot.location {
        VaryingLocation::Op(_) | VaryingLocation::Zero => Some("is not interpolated"),
        VaryingLocation::Element { .. } | VaryingLocation::Targets { .. } => None,
    }
}

/// Reads an input at a vertex that is chosen at run time. The op takes only a constant vertex, so
/// this reads all three vertices and selects one.
fn read_at_variable_vertex(b: &mut Builder, slot: &VaryingSlot, vertex: Value) -> Lanes {
    let first_vertex = b.module.const_i32(0);
    let mut picked = interpolate(b, slot, Interpolant::Vertex, &[first_vertex]);

    for candidate in 1..VERTEX_COUNT {
        let candidate_vertex = b.module.const_i32(candidate);
        let lanes = interpolate(b, slot, Interpolant::Vertex, &[candidate_vertex]);
        let is_picked = b.compare_imm(Predicate::Eq, vertex, candidate.into());
        for (picked_lane, lane) in picked.iter_mut().zip(lanes) {
            *picked_lane = b.select(is_picked, lane, *picked_lane);
        }
    }
    picked
}
