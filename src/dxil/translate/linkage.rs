//! How the arguments and the result of a function pass between libraries. The convention is DXC's.
//!
//! Scalars, vectors and matrices pass as values, a matrix by rows whatever its majorness. Structs, arrays and all that
//! is `out` pass by pointer, and a struct or an array is returned through a pointer that comes first.

use super::exposed::{self, Exposed};
use super::scalars::register_type;

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::VOID;
use crate::dxil::llvm::{AddressSpace, Kind, Module, Type, TypeKind, Value};
use crate::dxil::mirror::{Form, TypeMirror};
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

fn value_type(module: &mut Module, mirror: &mut TypeMirror, ty: Ty) -> Type {
    match ty {
        Ty::VOID => VOID,
        _ if ty.is_scalar() => register_type(ty.element()),
        _ if ty.is_vector() => module.types.intern(TypeKind::Vector(
            register_type(ty.element()),
            ty.lanes().into(),
        )),
        _ => mirror.mirror(module, ty),
    }
}

/// The result's type, then the parameters'.
pub fn signature(module: &mut Module, mirror: &mut TypeMirror, prototype: &Prototype) -> Vec<Type> {
    let (types, result) = (mirror.source, result_parameter(mirror.source, prototype));
    let mut signature = vec![if result.is_some() {
        VOID
    } else {
        value_type(module, mirror, prototype.result)
    }];
    for parameter in result.iter().chain(&prototype.params) {
        signature.push(match by_pointer(types, parameter) {
            true => {
                let held = mirror.mirror(module, parameter.ty);
                module.types.pointer(held, AddressSpace::Private)
            }
            false => value_type(module, mirror, parameter.ty),
        });
    }
    signature
}

/// The validator allows no `extractvalue` on a matrix, so it is made and taken apart in memory.
fn pack(b: &mut Builder, mirror: &mut TypeMirror, ty: Ty, lanes: &[Value]) -> Value {
    let held = value_type(&mut b.module, mirror, ty);
    if !ty.is_matrix() {
        return exposed::gather(b, held, lanes);
    }
    let memory = Exposed::allocate(b, mirror, ty, Majorness::Row, Form::Vectors);
    memory.store(b, lanes);
    b.append(Kind::Load, held, &[memory.root])
}

fn unpack(b: &mut Builder, mirror: &mut TypeMirror, ty: Ty, value: Value) -> Lanes {
    if !ty.is_matrix() {
        return exposed::split(b, value);
    }
    let memory = Exposed::allocate(b, mirror, ty, Majorness::Row, Form::Vectors);
    b.append(Kind::Store, VOID, &[memory.root, value]);
    memory.load(b)
}

/// What an exported function has for a parameter.
pub enum Received<'a> {
    Value(Lanes),
    Reference(Exposed<'a>),
}

pub fn receive<'a>(
    b: &mut Builder,
    mirror: &mut TypeMirror<'a>,
    prototype: &Prototype,
) -> Vec<Received<'a>> {
    let (types, all) = (mirror.source, b.parameters());
    let own = &all[all.len() - prototype.params.len()..];
    let receive = |(parameter, &value): (&Parameter, &Value)| {
        let memory = Exposed::new(types, value, parameter.ty, parameter.majorness);
        match parameter.direction {
            Direction::In if by_pointer(types, parameter) => Received::Value(memory.load(b)),
            Direction::In => Received::Value(unpack(b, mirror, parameter.ty, value)),
            Direction::Out | Direction::InOut => Received::Reference(memory),
        }
    };
    prototype.params.iter().zip(own).map(receive).collect()
}

/// Ends an exported function.
pub fn give_result(
    b: &mut Builder,
    mirror: &mut TypeMirror,
    prototype: &Prototype,
    lanes: &[Value],
) {
    if let Some(result) = result_parameter(mirror.source, prototype) {
        Exposed::new(
            mirror.source,
            b.parameters()[0],
            result.ty,
            result.majorness,
        )
        .store(b, lanes);
    } else if prototype.result != Ty::VOID {
        let value = pack(b, mirror, prototype.result, lanes);
        b.module.blocks[b.block].terminator.operand = Some(value);
    }
}

/// Calls another library's function. `inputs` and what comes back are as in [`crate::ir::Op::Import`].
pub fn call(
    b: &mut Builder,
    mirror: &mut TypeMirror,
    prototype: &Prototype,
    callee: u32,
    mut inputs: &[Value],
) -> Lanes {
    let (types, result) = (mirror.source, result_parameter(mirror.source, prototype));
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
            arguments.push(pack(b, mirror, parameter.ty, own));
            continue;
        }
        let memory = Exposed::allocate(b, mirror, parameter.ty, parameter.majorness, Form::Vectors);
        if parameter.direction != Direction::Out {
            memory.store(b, own);
        }
        arguments.push(memory.root);
        outputs.extend((parameter.direction != Direction::In).then_some(memory));
    }
    let returned = b.result_type(callee);
    let call = b.append(Kind::CallFunction(callee), returned, &arguments);
    let mut lanes = if returned == VOID {
        Lanes::new()
    } else {
        unpack(b, mirror, prototype.result, call)
    };
    outputs
        .iter()
        .for_each(|memory| lanes.extend(memory.load(b)));
    lanes
}
