//! Writes types and values, with the constants that they are made of.
//!
//! Types and constants may be nested to any depth, so they are written without recursion. A stack
//! holds the [`Piece`]s that are still to come. Writing a piece writes its first characters, and
//! puts the rest of it on the stack:
//!
//! ```text
//! the type [2 x float*]      writes "[2 x ", and leaves the type float* and the text "]"
//! ```

use std::fmt::{self, Display, Formatter};

use smallvec::{SmallVec, smallvec};

use super::instructions::write_opcode;
use super::literals::{Name, Quoted, write_number};
use super::{Printer, write_if};
use crate::reader::bitcode::{Constant, Operation, Type, TypeId, ValueId, ValueKind};

/// A part of a line.
#[derive(Clone, Copy)]
enum Piece {
    Text(&'static str),
    Type(TypeId),
    /// The fields of a struct, even if it has a name.
    StructBody(TypeId),
    /// The ` addrspace(N)` of a pointer type.
    AddressSpace(u32),
    Value(ValueId),
    /// A value after its type.
    TypedValue(ValueId),
}

type Pieces = SmallVec<[Piece; 8]>;

/// A type or a value that can be displayed.
pub struct Operand<'a> {
    printer: &'a Printer<'a>,
    piece: Piece,
}

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut stack: Pieces = smallvec![self.piece];
        while let Some(piece) = stack.pop() {
            let length = stack.len();
            self.printer.start_piece(f, piece, &mut stack)?;
            stack[length..].reverse();
        }
        Ok(())
    }
}

impl Printer<'_> {
    pub(super) fn ty(&self, ty: TypeId) -> Operand<'_> {
        self.operand(Piece::Type(ty))
    }

    /// The definition of a named struct, such as `{ i8* }`.
    pub(super) fn struct_body(&self, ty: TypeId) -> Operand<'_> {
        self.operand(Piece::StructBody(ty))
    }

    /// A value without its type, such as `%3`.
    pub(super) fn value(&self, value: ValueId) -> Operand<'_> {
        self.operand(Piece::Value(value))
    }

    /// A value after its type, such as `float %3`.
    pub(super) fn typed(&self, value: ValueId) -> Operand<'_> {
        self.operand(Piece::TypedValue(value))
    }

    fn operand(&self, piece: Piece) -> Operand<'_> {
        Operand {
            printer: self,
            piece,
        }
    }

    /// Writes the start of a piece, and adds the pieces that complete it to `rest`, in their order.
    fn start_piece(&self, f: &mut Formatter, piece: Piece, rest: &mut Pieces) -> fmt::Result {
        match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Type(ty) => self.start_type(f, ty, rest),
            Piece::StructBody(ty) => match &self.module.types[ty] {
                Type::Struct {
                    fields, is_packed, ..
                } => {
                    push_struct(rest, fields.iter().copied().map(Piece::Type), *is_packed);
                    Ok(())
                }
                _ => f.write_str("opaque"),
            },
            Piece::AddressSpace(0) => Ok(()),
            Piece::AddressSpace(space) => write!(f, " addrspace({space})"),
            Piece::Value(value) => self.start_value(f, value, rest),
            Piece::TypedValue(value) => {
                let ty = self.module.values[value].ty;
                rest.extend([Piece::Type(ty), Piece::Text(" "), Piece::Value(value)]);
                Ok(())
            }
        }
    }

    fn start_type(&self, f: &mut Formatter, ty: TypeId, rest: &mut Pieces) -> fmt::Result {
        match &self.module.types[ty] {
            Type::Void => f.write_str("void")?,
            Type::Half => f.write_str("half")?,
            Type::Float => f.write_str("float")?,
            Type::Double => f.write_str("double")?,
            Type::Label => f.write_str("label")?,
            Type::Metadata => f.write_str("metadata")?,
            Type::Integer(width) => write!(f, "i{width}")?,
            Type::Pointer {
                pointee,
                address_space,
            } => rest.extend([
                Piece::Type(*pointee),
                Piece::AddressSpace(*address_space),
                Piece::Text("*"),
            ]),
            Type::Array { element, length } => {
                write!(f, "[{length} x ")?;
                rest.extend([Piece::Type(*element), Piece::Text("]")]);
            }
            Type::Vector { element, length } => {
                write!(f, "<{length} x ")?;
                rest.extend([Piece::Type(*element), Piece::Text(">")]);
            }
            Type::Struct { name: None, .. } => rest.push(Piece::StructBody(ty)),
            Type::Struct {
                name: Some(name), ..
            }
            | Type::Opaque { name } => match name.as_str() {
                "" => write!(f, "%{}", self.slots.types[ty])?,
                name => write!(f, "%{}", Name(name))?,
            },
            Type::Function {
                result,
                parameters,
                is_variadic,
            } => {
                rest.extend([Piece::Type(*result), Piece::Text(" (")]);
                let ellipsis: &[Piece] = if *is_variadic {
                    &[Piece::Text("...")]
                } else {
                    &[]
                };
                let parameters = parameters.iter().copied().map(Piece::Type);
                push_list(rest, parameters.chain(ellipsis.iter().copied()));
                rest.push(Piece::Text(")"));
            }
        }
        Ok(())
    }

    fn start_value(&self, f: &mut Formatter, id: ValueId, rest: &mut Pieces) -> fmt::Result {
        let value = &self.module.values[id];
        let sigil = match &value.kind {
            ValueKind::Constant(constant) => {
                return self.start_constant(f, constant, value.ty, rest);
            }
            ValueKind::Global | ValueKind::Function(_) => '@',
            ValueKind::Parameter | ValueKind::Instruction(_) => '%',
        };
        match value.name.as_str() {
            "" => write!(f, "{sigil}{}", self.slots.values[id]),
            name => write!(f, "{sigil}{}", Name(name)),
        }
    }

    fn start_constant(
        &self,
        f: &mut Formatter,
        constant: &Constant,
        ty: TypeId,
        rest: &mut Pieces,
    ) -> fmt::Result {
        let ty = &self.module.types[ty];
        let operands = constant.operands().iter().copied().map(Piece::TypedValue);
        match constant {
            Constant::Null if ty.pointee().is_some() => f.write_str("null")?,
            Constant::Null => f.write_str("zeroinitializer")?,
            Constant::Undef => f.write_str("undef")?,
            Constant::Integer(bits) | Constant::Float(bits) => write_number(f, ty, *bits)?,
            Constant::Data(elements) => self.write_data(f, ty, elements)?,
            Constant::Aggregate(_) => match ty {
                Type::Struct { is_packed, .. } => push_struct(rest, operands, *is_packed),
                _ => {
                    let [open, close] = brackets(ty);
                    f.write_str(open)?;
                    push_list(rest, operands);
                    rest.push(Piece::Text(close));
                }
            },
            Constant::Expression { operation, .. } => {
                write_opcode(f, operation)?;
                f.write_str(" (")?;
                if let Operation::GetElementPtr { pointee, .. } = **operation {
                    rest.extend([Piece::Type(pointee), Piece::Text(", ")]);
                }
                push_list(rest, operands);
                if let Operation::Cast { to, .. } = **operation {
                    rest.extend([Piece::Text(" to "), Piece::Type(to)]);
                }
                rest.push(Piece::Text(")"));
            }
        }
        Ok(())
    }

    /// Writes an array or a vector of numbers. An array of bytes is written as a string.
    fn write_data(&self, f: &mut Formatter, ty: &Type, elements: &[u64]) -> fmt::Result {
        let element = ty.member(0).expect("data is an array or a vector");
        let element_type = &self.module.types[element];
        if let (Type::Array { .. }, Type::Integer(8)) = (ty, element_type) {
            let bytes: Vec<u8> = elements.iter().map(|&bits| bits as u8).collect();
            return write!(f, "c{}", Quoted(&bytes));
        }

        let [open, close] = brackets(ty);
        f.write_str(open)?;
        for (index, &bits) in elements.iter().enumerate() {
            write_if(f, index > 0, ", ")?;
            write!(f, "{} ", self.ty(element))?;
            write_number(f, element_type, bits)?;
        }
        f.write_str(close)
    }
}

/// The brackets around the elements of an array or a vector.
fn brackets(ty: &Type) -> [&'static str; 2] {
    match ty {
        Type::Vector { .. } => ["<", ">"],
        _ => ["[", "]"],
    }
}

/// Adds pieces with commas between them.
fn push_list(pieces: &mut Pieces, items: impl Iterator<Item = Piece>) {
    for (index, item) in items.enumerate() {
        if index > 0 {
            pieces.push(Piece::Text(", "));
        }
        pieces.push(item);
    }
}

/// Adds the fields of a struct's type or of its value, in braces.
fn push_struct(pieces: &mut Pieces, fields: impl ExactSizeIterator<Item = Piece>, is_packed: bool) {
    let padding = Piece::Text(if fields.len() == 0 { "" } else { " " });
    let [open, close] = if is_packed { ["<{", "}>"] } else { ["{", "}"] };
    pieces.extend([Piece::Text(open), padding]);
    push_list(pieces, fields);
    pieces.extend([padding, Piece::Text(close)]);
}
