//! How the arguments and the result of a function pass between libraries. The convention is DXC's.
//!
//! Scalars, vectors and matrices pass as values, a matrix by rows whatever its majorness. Structs, arrays and all that
//! is `out` pass by pointer, and a struct or an array is returned through a pointer that comes first.

use super::memory::unflattened::{self, UnflattenedPointer};
use crate::dxil::abi::{TypeConverter, VectorLayout, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{AddressSpace, Type, TypeKind, VOID};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::ir::{Direction, Parameter, Prototype};
use crate::target::Majorness;
use crate::types::{Ty, TyKind, Types};

fn by_pointer(types: &Types, parameter: &Parameter) -> bool {
    parameter.direction != Direction::In
        || matches!(
            types.kind(parameter.ty),
            TyKind::Struct(_) | TyKind::Array(..)
        )
}

/// The parameter that takes the result, if one does.
fn result_parameter(types: &Types, prototype: &Prototype) -> Option<Parameter> {
    let (ty, majorness) = (prototype.result, prototype.result_majorness);
    let result = Parameter {
        ty,
        direction: Direction::In,
        is_const: false,
        majorness,
    };
    by_pointer(types, &result).then_some(Parameter {
        direction: Direction::Out,
        ..result
    })
}

fn value_type(module: &mut Module, converter: &mut TypeConverter, ty: Ty) -> Type {
    match ty {
        Ty::VOID => VOID,
        _ if ty.is_scalar() => register_type(ty.element()),
        _ if ty.is_vector() => module.types.intern(TypeKind::Vector(
            register_type(ty.element()),
            ty.lanes().into(),
        )),
        _ => converter.convert(module, ty),
    }
}

/// Returns the LLVM types of a linked function's result and then of its parameters.
pub fn function_signature(
    module: &mut Module,
    converter: &mut TypeConverter,
    prototype: &Prototype,
) -> Vec<Type> {
    let (types, result) = (
        converter.hlsl_types,
        result_parameter(converter.hlsl_types, prototype),
    );
    let mut signature = vec![if result.is_some() {
        VOID
    } else {
        value_type(module, converter, prototype.result)
    }];
    for parameter in result.iter().chain(&prototype.params) {
        signature.push(match by_pointer(types, parameter) {
            true => {
                let held = converter.convert(module, parameter.ty);
                module.types.pointer(held, AddressSpace::Private)
            }
            false => value_type(module, converter, parameter.ty),
        });
    }
    signature
}

/// The validator allows no `extractvalue` on a matrix, so it is made and taken apart in memory.
fn pack(b: &mut Builder, converter: &mut TypeConverter, ty: Ty, lanes: &[Value]) -> Value {
    let held = value_type(&mut b.module, converter, ty);
    if !ty.is_matrix() {
        return unflattened::build_vector(b, held, lanes);
    }
    let memory =
        UnflattenedPointer::allocate(b, converter, ty, Majorness::Row, VectorLayout::LlvmVectors);
    memory.store(b, lanes);
    b.append(ValueKind::Load, held, &[memory.base])
}

fn unpack(b: &mut Builder, converter: &mut TypeConverter, ty: Ty, value: Value) -> Lanes {
    if !ty.is_matrix() {
        return unflattened::extract_elements(b, value);
    }
    let memory =
        UnflattenedPointer::allocate(b, converter, ty, Majorness::Row, VectorLayout::LlvmVectors);
    b.append(ValueKind::Store, VOID, &[memory.base, value]);
    memory.load(b)
}

/// An argument as the body of an exported function sees it.
pub enum ReceivedArgument<'a> {
    Value(Lanes),
    Reference(UnflattenedPointer<'a>),
}

/// Starts an exported function: returns the value or the memory of each of its arguments.
pub fn receive_arguments<'a>(
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    prototype: &Prototype,
) -> Vec<ReceivedArgument<'a>> {
    let (types, all) = (converter.hlsl_types, b.parameters());
    let own = &all[all.len() - prototype.params.len()..];
    let receive = |(parameter, &value): (&Parameter, &Value)| {
        let memory = UnflattenedPointer::new(types, value, parameter.ty, parameter.majorness);
        match parameter.direction {
            Direction::In if by_pointer(types, parameter) => {
                ReceivedArgument::Value(memory.load(b))
            }
            Direction::In => ReceivedArgument::Value(unpack(b, converter, parameter.ty, value)),
            Direction::Out | Direction::InOut => ReceivedArgument::Reference(memory),
        }
    };
    prototype.params.iter().zip(own).map(receive).collect()
}

/// Ends an exported function by handing back the scalars of its result.
pub fn return_result(
    b: &mut Builder,
    converter: &mut TypeConverter,
    prototype: &Prototype,
    lanes: &[Value],
) {
    if let Some(result) = result_parameter(converter.hlsl_types, prototype) {
        UnflattenedPointer::new(
            converter.hlsl_types,
            b.parameters()[0],
            result.ty,
            result.majorness,
        )
        .store(b, lanes);
    } else if prototype.result != Ty::VOID {
        let value = pack(b, converter, prototype.result, lanes);
        b.module.blocks[b.block].terminator.operand = Some(value);
    }
}

/// Calls another library's function. `inputs` and the returned scalars are as in
/// [`crate::ir::Op::Import`].
pub fn call_import(
    b: &mut Builder,
    converter: &mut TypeConverter,
    prototype: &Prototype,
    callee: u32,
    mut inputs: &[Value],
) -> Lanes {
    let (types, result) = (
        converter.hlsl_types,
        result_parameter(converter.hlsl_types, prototype),
    );
    let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
    for parameter in result.iter().chain(&prototype.params) {
        let width = if parameter.direction == Direction::Out {
            0
        } else {
            types.contents(parameter.ty).leaves
        };
        let (own, rest) = inputs.split_at(width as usize);
        inputs = rest;
        if !by_pointer(types, parameter) {
            arguments.push(pack(b, converter, parameter.ty, own));
            continue;
        }
        let memory = UnflattenedPointer::allocate(
            b,
            converter,
            parameter.ty,
            parameter.majorness,
            VectorLayout::LlvmVectors,
        );
        if parameter.direction != Direction::Out {
            memory.store(b, own);
        }
        arguments.push(memory.base);
        outputs.extend((parameter.direction != Direction::In).then_some(memory));
    }
    let returned = b.result_type(callee);
    let call = b.append(ValueKind::CallFunction(callee), returned, &arguments);
    let mut lanes = if returned == VOID {
        Lanes::new()
    } else {
        unpack(b, converter, prototype.result, call)
    };
    outputs
        .iter()
        .for_each(|memory| lanes.extend(memory.load(b)));
    lanes
}
