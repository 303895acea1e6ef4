//! Generates calls of every intrinsic, with each element type and a sample of the shapes that its
//! row of the table admits. A *slot* is a parameter or the result in a row. One whose `element` is
//! `None` is generic, and takes the element type of the call.

use super::{Arguments, ShaderBuilder, TestShader, type_name};
use crate::builtins::intrinsics::TABLE;
use crate::builtins::signature::{Intrinsic, Passing, Shapes, Slot, SlotShape, Step};
use crate::ir::{Interpolant, Op};
use crate::target::{ShaderModel, Target};
use crate::types::Scalar::{self, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
use crate::types::Scalar::{MinF16, MinI16, MinU16};
use crate::types::{Shape, Ty};

/// The element types that are tried in the first shader model that has an intrinsic.
const BASIC_ELEMENTS: [Scalar; 7] = [F32, I32, U32, Bool, MinF16, MinI16, MinU16];

/// The element types that are tried in shader model 6.8, with 16-bit types enabled.
const SIZED_ELEMENTS: [Scalar; 7] = [F32, F16, F64, I16, U16, I64, U64];

/// Generates up to two shaders for each intrinsic: one for its first shader model, and one with the
/// types that later models add.
pub fn intrinsics() -> Vec<TestShader> {
    let mut shaders = Vec::new();
    for row in TABLE {
        // These take no numbers. The tests of inline SPIR-V and of pointers call them.
        if matches!(row.steps, [Step::Mode(_) | Step::PointerCast { .. }]) {
            continue;
        }
        let mut builders = Vec::new();

        let needs_16_bit_types =
            slots(row).any(|slot| slot.element.is_some_and(|element| element.bits() == 16));
        if !needs_16_bit_types {
            let mut basic = builder_of_calls(row, row.model, &BASIC_ELEMENTS);
            basic.only_target = row.only;
            builders.push(basic);
        }

        let mut sized = builder_of_calls(row, ShaderModel(8), &SIZED_ELEMENTS);
        sized.has_16_bit_types = true;
        sized.only_target = row.only;
        // Vulkan cannot evaluate a 16-bit input anywhere but at the pixel.
        if row.only.is_none() && interpolant(row).is_some_and(|at| at != Interpolant::Vertex) {
            sized.only_target = Some(Target::Dxil);
        }
        builders.push(sized);

        let is_called = builders.iter().any(|builder| !builder.body.is_empty());
        assert!(is_called, "`{}` was not called", row.name);
        for builder in builders {
            // Most barriers need a thread group. Other intrinsics may need derivatives.
            if row.name.contains("Barrier") {
                shaders.push(builder.into_compute_shader());
            } else {
                shaders.push(builder.into_pixel_shader());
            }
        }
    }
    shaders
}

/// Starts a shader that calls an intrinsic with each of `elements` that it admits.
fn builder_of_calls(row: &Intrinsic, model: ShaderModel, elements: &[Scalar]) -> ShaderBuilder {
    let is_generic = slots(row).any(|slot| slot.element.is_none()) || is_address_access(row);
    let mut builder = ShaderBuilder::new(model);
    for &element in elements {
        // The first argument of an interpolation is a stage input, which is not 64 bits wide.
        let is_wide_input = interpolant(row).is_some() && element.bits() == 64;
        // `admit` gives the type that an element is converted to. Skip those that it changes.
        if row.elements.admit(element) != Some(element) || is_wide_input {
            continue;
        }
        for &shape in sample_shapes(row) {
            add_call(&mut builder, row, element, shape);
        }
        // Where the row fixes every type, another element would give the same call again.
        if !is_generic {
            break;
        }
    }
    builder
}

/// Returns the shapes with which an intrinsic is called.
fn sample_shapes(row: &Intrinsic) -> &'static [Shape] {
    use Shape::{Matrix, Vector};
    let takes_any_shape = row
        .params
        .iter()
        .any(|slot| slot.shape == SlotShape::Deduced)
        || is_address_access(row);
    if !takes_any_shape {
        return &[Shape::Scalar];
    }
    match row.shapes {
        Shapes::Any => &[Shape::Scalar, Vector(3), Matrix(2, 3)],
        Shapes::Vectors => &[Shape::Scalar, Vector(3)],
        Shapes::Pairs => &[Vector(2), Vector(4)],
        Shapes::Matrices => &[Matrix(2, 3), Matrix(1, 4)],
        Shapes::Squares => &[Matrix(1, 1), Matrix(2, 2), Matrix(3, 3), Matrix(4, 4)],
        Shapes::Product => &[Shape::Scalar, Vector(3), Matrix(3, 3)],
    }
}

/// Adds one call of an intrinsic, whose generic parameters have this element type and shape.
fn add_call(builder: &mut ShaderBuilder, row: &Intrinsic, element: Scalar, shape: Shape) {
    let mut arguments = declared_arguments(builder, row, element, shape);
    let value_type = type_name(Ty::numeric(element, shape));

    // The rows of these three do not describe all their parameters.
    match row.steps {
        [Step::Print] => {
            let mut arguments = Arguments::default();
            arguments.push("\"%f\"");
            arguments.push_unknown("float");
            let has_result = false;
            builder.call(row.name, &arguments, has_result);
        }
        [Step::AddressLoad] => {
            let has_result = true;
            builder.call(
                &format!("{}<{value_type}>", row.name),
                &arguments,
                has_result,
            );
        }
        [Step::AddressStore] => {
            // Keep the address, and follow it with a value of the type to store.
            arguments.expressions.truncate(1);
            arguments.push_unknown(&value_type);
            let has_result = false;
            builder.call(row.name, &arguments, has_result);
        }
        _ => builder.call(row.name, &arguments, row.result.is_some()),
    }
}

/// Makes an argument for each parameter of a row, and declares the globals and inputs they name.
fn declared_arguments(
    builder: &mut ShaderBuilder,
    row: &Intrinsic,
    element: Scalar,
    shape: Shape,
) -> Arguments {
    let mut arguments = Arguments::default();
    for (index, slot) in row.params.iter().enumerate() {
        let ty = type_name(slot.instantiate(element, shape));
        // The body grows with each call, so its length makes the name unique.
        let name = format!("v{}_{index}", builder.body.len());

        match (slot.passing, interpolant(row)) {
            (Passing::Constant, _) => arguments.push("3"),
            (Passing::Out, _) => arguments.push_output(&ty),
            (Passing::Destination, _) => {
                builder.globals += &format!("RWStructuredBuffer<{ty}> {name};\n");
                arguments.push(format!("{name}[1]"));
            }
            (Passing::In, Some(at)) if index == 0 => {
                let mode = match at {
                    Interpolant::Vertex => "nointerpolation",
                    _ => "linear",
                };
                builder.inputs.push(format!("{mode} {ty} {name} : {name}_"));
                arguments.push(name);
            }
            // This is the index of a vertex of the triangle.
            (Passing::In, Some(Interpolant::Vertex)) => arguments.push("1"),
            (Passing::In, _) => arguments.push_unknown(&ty),
        }
    }
    arguments
}

/// Returns the parameters and the result of a row.
fn slots(row: &Intrinsic) -> impl Iterator<Item = &Slot> {
    row.params.iter().chain(&row.result)
}

/// Returns where an intrinsic such as `EvaluateAttributeCentroid` evaluates a pixel shader's input.
/// Returns `None` for other intrinsics.
fn interpolant(row: &Intrinsic) -> Option<Interpolant> {
    match *row.steps {
        [Step::Op(Op::Interpolate(at))] => Some(at),
        _ => None,
    }
}

/// Returns whether an intrinsic loads or stores a value of any type at a raw address.
fn is_address_access(row: &Intrinsic) -> bool {
    matches!(row.steps, [Step::AddressLoad | Step::AddressStore])
}
