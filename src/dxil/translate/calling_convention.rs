//! Passes arguments and results between the functions of libraries, by DXC's calling convention.
//!
//! Scalars, vectors and matrices pass as values, and a matrix passes by rows whatever its
//! majorness. Structs, arrays, and `out` and `inout` parameters pass by pointer. A struct or an
//! array is returned through an extra pointer that comes first:
//!
//! ```text
//! float3 f(float3 v, out int n)       <3 x float> @f(<3 x float> %v, i32* %n)
//! S g(S s)                            void @g(%struct.S* %result, %struct.S* %s)
//! ```
//!
//! Inside a function every value is a list of scalars, in which a native vector may stand for its
//! components. So arguments and results are *packed* into
//! these types on their way out of a function, and *unpacked* on their way in.

use super::memory::unflattened::{self, UnflattenedPointer};
use crate::dxil::abi::{TypeConverter, VectorLayout, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{AddressSpace, Type, TypeKind, VOID};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::ir::{Direction, Parameter, Prototype};
use crate::target::Majorness;
use crate::types::{Ty, TyKind, Types};

/// An argument as the body of an exported function sees it.
pub enum ReceivedArgument<'a> {
    /// The scalars of an `in` argument.
    Value(Lanes),
    /// The caller's memory for an `out` or `inout` argument.
    Reference(UnflattenedPointer<'a>),
}

/// Returns the LLVM types of a linked function's result and then of its parameters.
pub fn function_signature(
    module: &mut Module,
    converter: &mut TypeConverter,
    prototype: &Prototype,
) -> Vec<Type> {
    let types = converter.hlsl_types;
    let result_parameter = result_parameter(types, prototype);
    let result_type = match result_parameter {
        Some(_) => VOID,
        None => packed_type(module, converter, prototype.result),
    };

    let mut signature = vec![result_type];
    for parameter in result_parameter.iter().chain(&prototype.params) {
        if passes_by_pointer(types, parameter) {
            let pointee = converter.convert(module, parameter.ty);
            signature.push(module.types.pointer(pointee, AddressSpace::Private));
        } else {
            signature.push(packed_type(module, converter, parameter.ty));
        }
    }
    signature
}

/// Starts an exported function: returns the value or the memory of each of its arguments.
pub fn receive_arguments<'a>(
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    prototype: &Prototype,
) -> Vec<ReceivedArgument<'a>> {
    let types = converter.hlsl_types;
    // Skip the pointer for the result, if there is one.
    let llvm_parameters = b.parameters();
    let declared = &llvm_parameters[llvm_parameters.len() - prototype.params.len()..];

    let mut arguments = Vec::with_capacity(declared.len());
    for (parameter, &value) in prototype.params.iter().zip(declared) {
        if !passes_by_pointer(types, parameter) {
            arguments.push(ReceivedArgument::Value(unpack(
                b,
                converter,
                parameter.ty,
                value,
            )));
            continue;
        }
        let pointer = UnflattenedPointer::new(types, value, parameter.ty, parameter.majorness);
        arguments.push(match parameter.direction {
            Direction::In => ReceivedArgument::Value(pointer.load(b)),
            Direction::Out | Direction::InOut => ReceivedArgument::Reference(pointer),
        });
    }
    arguments
}

/// Ends an exported function by handing back the scalars of its result.
pub fn return_result(
    b: &mut Builder,
    converter: &mut TypeConverter,
    prototype: &Prototype,
    lanes: &[Value],
) {
    let types = converter.hlsl_types;
    if let Some(result) = result_parameter(types, prototype) {
        let base = b.parameters()[0];
        UnflattenedPointer::new(types, base, result.ty, result.majorness).store(b, lanes);
    } else if prototype.result != Ty::VOID {
        let value = pack(b, converter, prototype.result, lanes);
        b.terminator().operand = Some(value);
    }
}

/// Calls an import or a subroutine. `inputs` are the scalars of the `in` and `inout` arguments.
/// Returns the scalars of the result, and then those of the `out` and `inout` arguments.
pub fn call_import(
    b: &mut Builder,
    converter: &mut TypeConverter,
    prototype: &Prototype,
    callee: u32,
    mut inputs: &[Value],
) -> Lanes {
    let types = converter.hlsl_types;
    let result_parameter = result_parameter(types, prototype);

    // Pack each argument, or copy it into a temporary.
    let mut arguments = Vec::new();
    let mut outputs = Vec::new();
    for parameter in result_parameter.iter().chain(&prototype.params) {
        let width = match parameter.direction {
            Direction::In | Direction::InOut => types.contents(parameter.ty).leaves as usize,
            Direction::Out => 0,
        };
        let (input, later_inputs) = b.split_components(inputs, width);
        inputs = later_inputs;

        if !passes_by_pointer(types, parameter) {
            arguments.push(pack(b, converter, parameter.ty, input));
            continue;
        }
        let temporary = allocate_temporary(b, converter, parameter.ty, parameter.majorness);
        if parameter.direction != Direction::Out {
            temporary.store(b, input);
        }
        arguments.push(temporary.base);
        if parameter.direction != Direction::In {
            outputs.push(temporary);
        }
    }

    let result_type = b.result_type(callee);
    let call = b.append(ValueKind::CallFunction(callee), result_type, &arguments);

    // Unpack the result, and read back the temporaries that the callee has written.
    let mut lanes = if result_type == VOID {
        Lanes::new()
    } else {
        unpack(b, converter, prototype.result, call)
    };
    for temporary in &outputs {
        lanes.extend(temporary.load(b));
    }
    lanes
}

fn is_struct_or_array(types: &Types, ty: Ty) -> bool {
    matches!(types.kind(ty), TyKind::Struct(_) | TyKind::Array(..))
}

fn passes_by_pointer(types: &Types, parameter: &Parameter) -> bool {
    parameter.direction != Direction::In || is_struct_or_array(types, parameter.ty)
}

/// Returns the extra `out` parameter through which a function returns a struct or an array.
fn result_parameter(types: &Types, prototype: &Prototype) -> Option<Parameter> {
    if !is_struct_or_array(types, prototype.result) {
        return None;
    }
    Some(Parameter {
        ty: prototype.result,
        direction: Direction::Out,
        is_const: false,
        majorness: prototype.result_majorness,
    })
}

/// Returns the LLVM type in which a `ty` passes as a value.
fn packed_type(module: &mut Module, converter: &mut TypeConverter, ty: Ty) -> Type {
    if ty == Ty::VOID {
        VOID
    } else if ty.is_scalar() {
        register_type(ty.element())
    } else if ty.is_vector() {
        let element = register_type(ty.element());
        module
            .types
            .intern(TypeKind::Vector(element, ty.lanes().into()))
    } else {
        converter.convert(module, ty)
    }
}

/// Builds one LLVM value from the scalars of a `ty`. A matrix is built in memory.
fn pack(b: &mut Builder, converter: &mut TypeConverter, ty: Ty, lanes: &[Value]) -> Value {
    let llvm_type = packed_type(&mut b.module, converter, ty);
    if !ty.is_matrix() {
        return unflattened::build_vector(b, llvm_type, lanes);
    }
    let temporary = allocate_temporary(b, converter, ty, Majorness::Row);
    temporary.store(b, lanes);
    b.load(llvm_type, temporary.base)
}

/// Returns the scalars of a packed `ty`. The validator allows no `extractvalue` on a matrix, so a
/// matrix is taken apart in memory.
fn unpack(b: &mut Builder, converter: &mut TypeConverter, ty: Ty, value: Value) -> Lanes {
    if !ty.is_matrix() {
        return unflattened::extract_elements(b, value);
    }
    let temporary = allocate_temporary(b, converter, ty, Majorness::Row);
    b.store(temporary.base, value);
    temporary.load(b)
}

fn allocate_temporary<'a>(
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    ty: Ty,
    majorness: Majorness,
) -> UnflattenedPointer<'a> {
    UnflattenedPointer::allocate(b, converter, ty, majorness, VectorLayout::LlvmVectors)
}
