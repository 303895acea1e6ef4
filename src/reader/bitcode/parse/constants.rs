//! Reads a block of constants. One record sets the current type, and each other record is the next
//! value, which has that type.

use super::Parser;
use super::operations::{cast, comparison};
use crate::dxil::bitcode_codes::code;
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{
    Constant, Operation, Result, Type, TypeId, ValueId, ValueKind, damaged, unsupported,
};

impl Parser<'_> {
    pub(super) fn read_constants(&mut self) -> Result<()> {
        let mut current_type = None;
        while let Some(mut record) = self.stream.next_record()? {
            if record.code == code::CST_SETTYPE {
                current_type = Some(self.ty(&mut record)?);
                continue;
            }
            let ty = current_type.unwrap_or_else(|| self.intern_type(Type::Integer(32)));
            let constant = self.read_constant(&mut record, ty)?;
            if !self.suits_type(&constant, ty) {
                return Err(damaged("a constant does not suit its type"));
            }
            self.add_value(ty, ValueKind::Constant(constant));
        }
        Ok(())
    }

    fn read_constant(&mut self, record: &mut Record, ty: TypeId) -> Result<Constant> {
        Ok(match (record.code, &self.module.types[ty]) {
            (code::CST_NULL, Type::Integer(_)) => Constant::Integer(0),
            (code::CST_NULL, Type::Half | Type::Float | Type::Double) => Constant::Float(0),
            (code::CST_NULL, _) => Constant::Null,
            (code::CST_UNDEF, _) => Constant::Undef,
            (code::CST_INTEGER, &Type::Integer(width @ ..=64)) => {
                Constant::Integer(record.signed_field()? as u64 & (u64::MAX >> (64 - width)))
            }
            (code::CST_FLOAT, Type::Half | Type::Float | Type::Double) => {
                Constant::Float(record.field()?)
            }
            (code::CST_AGGREGATE, _) => {
                Constant::Aggregate(self.values(record, record.remaining())?)
            }
            (code::CST_DATA | code::CST_STRING, _) => Constant::Data(record.rest()),
            (code::CST_CSTRING, _) => {
                let mut characters = record.rest();
                characters.push(0);
                Constant::Data(characters)
            }
            _ => {
                let mut operands = Vec::new();
                let operation = Box::new(self.read_expression(record, ty, &mut operands)?);
                Constant::Expression {
                    operation,
                    operands,
                }
            }
        })
    }

    /// Reads a constant expression of type `ty`, and adds its operands to `operands`.
    fn read_expression(
        &mut self,
        record: &mut Record,
        ty: TypeId,
        operands: &mut Vec<ValueId>,
    ) -> Result<Operation> {
        match record.code {
            code::CST_CE_BINOP => {
                let opcode = record.field()?;
                *operands = self.values(record, 2)?;
                self.binary_operation(ty, opcode, record.optional_field())
            }
            code::CST_CE_CAST => {
                let opcode = record.field()?;
                operands.push(self.type_and_value(record)?);
                cast(opcode, ty)
            }
            code::CST_CE_GEP | code::CST_CE_INBOUNDS_GEP => {
                let pointee = self.ty(record)?;
                operands.push(self.type_and_value(record)?);
                while record.remaining() > 0 {
                    operands.push(self.type_and_value(record)?);
                }
                Ok(Operation::GetElementPtr {
                    pointee,
                    is_in_bounds: record.code == code::CST_CE_INBOUNDS_GEP,
                })
            }
            code::CST_CE_SELECT => {
                *operands = self.values(record, 3)?;
                Ok(Operation::Select)
            }
            code::CST_CE_EXTRACTELT => {
                operands.push(self.type_and_value(record)?);
                operands.push(self.type_and_value(record)?);
                Ok(Operation::ExtractElement)
            }
            code::CST_CE_INSERTELT => {
                *operands = self.values(record, 2)?;
                operands.push(self.type_and_value(record)?);
                Ok(Operation::InsertElement)
            }
            code::CST_CE_SHUFFLEVEC => {
                *operands = self.values(record, 3)?;
                Ok(Operation::ShuffleVector)
            }
            code::CST_CE_SHUFVEC_EX => {
                self.ty(record)?;
                *operands = self.values(record, 3)?;
                Ok(Operation::ShuffleVector)
            }
            code::CST_CE_CMP => {
                operands.push(self.type_and_value(record)?);
                operands.push(self.value(record)?);
                comparison(record)
            }
            other => Err(unsupported(&format!("a constant with code {other}"))),
        }
    }

    fn values(&mut self, record: &mut Record, count: usize) -> Result<Vec<ValueId>> {
        (0..count).map(|_| self.value(record)).collect()
    }

    /// Takes the number of a type and that of a value. Only the value is kept.
    pub(super) fn type_and_value(&mut self, record: &mut Record) -> Result<ValueId> {
        self.ty(record)?;
        self.value(record)
    }

    /// Whether a constant with members has as many as its type, and whether data is of numbers.
    fn suits_type(&self, constant: &Constant, ty: TypeId) -> bool {
        let types = &self.module.types;
        match (constant, &types[ty]) {
            (Constant::Aggregate(members), Type::Struct { fields, .. }) => {
                members.len() == fields.len()
            }
            (
                Constant::Aggregate(members),
                Type::Array { length, .. } | Type::Vector { length, .. },
            ) => members.len() as u64 == *length,
            (
                Constant::Data(elements),
                Type::Array { element, length } | Type::Vector { element, length },
            ) => {
                let is_number = matches!(
                    types[*element],
                    Type::Integer(..=64) | Type::Half | Type::Float | Type::Double
                );
                is_number && elements.len() as u64 == *length
            }
            (Constant::Aggregate(_) | Constant::Data(_), _) => false,
            _ => true,
        }
    }

    /// Checks that no constant contains itself, by a depth-first search with a stack of its own.
    pub(super) fn check_constants_are_acyclic(&self) -> Result<()> {
        #[derive(Clone, Copy)]
        enum Visit {
            NotStarted,
            InProgress,
            Finished,
        }

        let module = &self.module;
        let operands_of = |value| module.constant(value).map_or(&[][..], Constant::operands);
        let mut visits = vec![Visit::NotStarted; module.values.len()];
        let mut path = Vec::new();
        for root in module.values.ids() {
            visits[root.index()] = Visit::InProgress;
            path.push((root, operands_of(root).iter()));
            while let Some((value, operands)) = path.last_mut() {
                let Some(&operand) = operands.next() else {
                    visits[value.index()] = Visit::Finished;
                    path.pop();
                    continue;
                };
                match visits[operand.index()] {
                    Visit::NotStarted => {
                        visits[operand.index()] = Visit::InProgress;
                        path.push((operand, operands_of(operand).iter()));
                    }
                    Visit::InProgress => return Err(damaged("a constant contains itself")),
                    Visit::Finished => {}
                }
            }
        }
        Ok(())
    }
}
