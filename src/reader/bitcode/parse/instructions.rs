//! Reads the record of one instruction, and works out the type of its result.
//!
//! Most operands are relative: the field is the number of the next value minus the operand's, in 32
//! bits. Where the result's type depends on an operand that is defined later, the operand's type
//! follows it. Such an operand is called typed here.

use super::operations::{cast, comparison};
use super::{Parser, alignment, keyword};
use crate::dxil::bitcode_codes::code;
use crate::reader::ReadError;
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{
    Atomic, Call, Instruction, InstructionId, Operation, Result, Type, TypeId, ValueId, ValueKind,
    damaged, unsupported,
};

// Each table is indexed by the number in bitcode.
#[rustfmt::skip]
const ATOMIC_OPCODES: [&str; 11] = [
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
];
#[rustfmt::skip]
const ORDERINGS: [&str; 7] = [
    "", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst",
];

// The flags of a call. The other bits are for calling conventions.
const IS_TAIL_CALL: u64 = 1;
const HAS_FUNCTION_TYPE: u64 = 1 << 15;

// The last field of an `alloca` has its alignment, and a flag.
const ALLOCA_ALIGNMENT_MASK: u64 = 0b1_1111;
const ALLOCA_HAS_CONTENT_TYPE: u64 = 1 << 6;

impl Parser<'_> {
    /// Adds an instruction to the module, and its result if it has one.
    pub(super) fn read_instruction(&mut self, record: Record) -> Result<InstructionId> {
        let mut reader = InstructionReader {
            parser: self,
            record,
            operands: Vec::new(),
            blocks: Vec::new(),
            result_type: None,
        };
        let mut instruction = Instruction {
            operation: reader.read_operation()?,
            operands: reader.operands,
            blocks: reader.blocks,
            result: None,
            location: None,
            attachments: Vec::new(),
        };
        if let Some(ty) = reader.result_type
            && self.module.types[ty] != Type::Void
        {
            let kind = ValueKind::Instruction(self.module.instructions.next_id());
            instruction.result = Some(self.add_value(ty, kind));
        }
        Ok(self.module.instructions.push(instruction))
    }
}

/// An instruction's record, and what has been read from it.
struct InstructionReader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    record: Record,
    operands: Vec<ValueId>,
    blocks: Vec<usize>,
    result_type: Option<TypeId>,
}

fn wrong_operand() -> ReadError {
    damaged("an instruction has an operand of a wrong type")
}

impl InstructionReader<'_, '_> {
    fn read_operation(&mut self) -> Result<Operation> {
        match self.record.code {
            code::INST_BINOP => self.binary(),
            code::INST_CMP2 => self.compare(),
            code::INST_CAST => self.cast(),
            code::INST_VSELECT => self.select(),
            code::INST_EXTRACTELT => self.extract_element(),
            code::INST_INSERTELT => self.insert_element(),
            code::INST_SHUFFLEVEC => self.shuffle_vector(),
            code::INST_EXTRACTVAL => self.extract_value(),
            code::INST_INSERTVAL => self.insert_value(),
            code::INST_GEP => self.get_element_ptr(),
            code::INST_ALLOCA => self.alloca(),
            code::INST_LOAD => self.load(),
            code::INST_STORE => self.store(),
            code::INST_ATOMICRMW => self.atomic_rmw(),
            code::INST_CMPXCHG => self.compare_exchange(),
            code::INST_CALL => self.call(),
            code::INST_PHI => self.phi(),
            code::INST_RET => self.ret(),
            code::INST_BR => self.branch(),
            code::INST_SWITCH => self.switch(),
            code::INST_UNREACHABLE => Ok(Operation::Unreachable),
            other => Err(unsupported(&format!("an instruction with code {other}"))),
        }
    }

    /// The number that the next value will have in the bitcode.
    fn next_number(&self) -> u32 {
        (self.parser.module.values.len() - self.parser.value_numbers.function_offset) as u32
    }

    /// Takes a relative field, and returns the number that it stands for.
    fn relative_number(&mut self) -> Result<u64> {
        let distance = self.record.field()? as u32;
        Ok(self.next_number().wrapping_sub(distance).into())
    }

    /// Adds the operand with this number.
    fn add_operand(&mut self, number: u64) -> Result<ValueId> {
        let value = self.parser.value_numbers.id(number)?;
        self.operands.push(value);
        Ok(value)
    }

    fn operand(&mut self) -> Result<ValueId> {
        let number = self.relative_number()?;
        self.add_operand(number)
    }

    /// Takes an operand that is not relative.
    fn absolute_operand(&mut self) -> Result<ValueId> {
        let number = self.record.field()?;
        self.add_operand(number)
    }

    /// Takes a typed operand, and returns its type.
    fn typed_operand(&mut self) -> Result<TypeId> {
        let value = self.operand()?;
        if self.parser.is_defined(value) {
            return Ok(self.parser.module.values[value].ty);
        }
        self.ty()
    }

    fn ty(&mut self) -> Result<TypeId> {
        self.parser.ty(&mut self.record)
    }

    fn block(&mut self) -> Result<()> {
        self.blocks.push(self.record.word()? as usize);
        Ok(())
    }

    fn member_type(&self, aggregate: TypeId, index: u64) -> Result<TypeId> {
        let member = self.parser.module.types[aggregate].member(index);
        member.ok_or_else(wrong_operand)
    }

    fn binary(&mut self) -> Result<Operation> {
        let ty = self.typed_operand()?;
        self.operand()?;
        self.result_type = Some(ty);
        let opcode = self.record.field()?;
        let flags = self.record.optional_field();
        self.parser.binary_operation(ty, opcode, flags)
    }

    fn compare(&mut self) -> Result<Operation> {
        let operand_type = self.typed_operand()?;
        self.operand()?;
        let element = self.parser.intern_type(Type::Integer(1));
        self.result_type = Some(match self.parser.module.types[operand_type] {
            Type::Vector { length, .. } => {
                self.parser.intern_type(Type::Vector { element, length })
            }
            _ => element,
        });
        comparison(&mut self.record)
    }

    fn cast(&mut self) -> Result<Operation> {
        self.typed_operand()?;
        let to = self.ty()?;
        self.result_type = Some(to);
        cast(self.record.field()?, to)
    }

    fn select(&mut self) -> Result<Operation> {
        // The record has the condition last.
        self.result_type = Some(self.typed_operand()?);
        self.operand()?;
        self.typed_operand()?;
        self.operands.rotate_right(1);
        Ok(Operation::Select)
    }

    fn extract_element(&mut self) -> Result<Operation> {
        let vector = self.typed_operand()?;
        self.typed_operand()?;
        self.result_type = Some(self.member_type(vector, 0)?);
        Ok(Operation::ExtractElement)
    }

    fn insert_element(&mut self) -> Result<Operation> {
        self.result_type = Some(self.typed_operand()?);
        self.operand()?;
        self.typed_operand()?;
        Ok(Operation::InsertElement)
    }

    fn shuffle_vector(&mut self) -> Result<Operation> {
        let vector = self.typed_operand()?;
        self.operand()?;
        let mask = self.typed_operand()?;
        let Type::Vector { length, .. } = self.parser.module.types[mask] else {
            return Err(wrong_operand());
        };
        let element = self.member_type(vector, 0)?;
        self.result_type = Some(self.parser.intern_type(Type::Vector { element, length }));
        Ok(Operation::ShuffleVector)
    }

    fn extract_value(&mut self) -> Result<Operation> {
        let mut ty = self.typed_operand()?;
        let indices = self.record.rest();
        for &index in &indices {
            ty = self.member_type(ty, index)?;
        }
        self.result_type = Some(ty);
        Ok(Operation::ExtractValue { indices })
    }

    fn insert_value(&mut self) -> Result<Operation> {
        self.result_type = Some(self.typed_operand()?);
        self.typed_operand()?;
        let indices = self.record.rest();
        Ok(Operation::InsertValue { indices })
    }

    fn get_element_ptr(&mut self) -> Result<Operation> {
        let is_in_bounds = self.record.flag()?;
        let pointee = self.ty()?;
        let pointer = self.typed_operand()?;
        let Type::Pointer { address_space, .. } = self.parser.module.types[pointer] else {
            return Err(wrong_operand());
        };
        while self.record.remaining() > 0 {
            self.typed_operand()?;
        }

        // The first index steps over whole objects, and each later one selects a member. An index
        // that is not constant suits any array, and no struct.
        let mut ty = pointee;
        for &index in self.operands.iter().skip(2) {
            let mut constant = None;
            if self.parser.is_defined(index) {
                constant = self.parser.module.integer(index);
            }
            ty = self.member_type(ty, constant.unwrap_or(u64::MAX))?;
        }
        self.result_type = Some(self.parser.pointer_to(ty, address_space));
        Ok(Operation::GetElementPtr {
            pointee,
            is_in_bounds,
        })
    }

    fn alloca(&mut self) -> Result<Operation> {
        let ty = self.ty()?;
        let _count_type = self.ty()?;
        self.absolute_operand()?;
        let flags = self.record.field()?;
        if flags & !ALLOCA_ALIGNMENT_MASK != ALLOCA_HAS_CONTENT_TYPE {
            return Err(unsupported("an `alloca` of another form"));
        }
        self.result_type = Some(self.parser.pointer_to(ty, 0));
        let alignment = alignment(flags & ALLOCA_ALIGNMENT_MASK)?;
        Ok(Operation::Alloca { ty, alignment })
    }

    fn load(&mut self) -> Result<Operation> {
        self.typed_operand()?;
        let ty = self.ty()?;
        self.result_type = Some(ty);
        Ok(Operation::Load {
            ty,
            alignment: alignment(self.record.field()?)?,
            is_volatile: self.record.flag()?,
        })
    }

    fn store(&mut self) -> Result<Operation> {
        // The record has the pointer first.
        self.typed_operand()?;
        self.typed_operand()?;
        self.operands.reverse();
        Ok(Operation::Store {
            alignment: alignment(self.record.field()?)?,
            is_volatile: self.record.flag()?,
        })
    }

    fn atomic_rmw(&mut self) -> Result<Operation> {
        let pointer = self.typed_operand()?;
        self.operand()?;
        let pointee = self.parser.module.types[pointer].pointee();
        self.result_type = Some(pointee.ok_or_else(wrong_operand)?);
        Ok(Operation::AtomicRmw {
            opcode: keyword(&ATOMIC_OPCODES, self.record.field()?, "atomic operation")?,
            atomic: self.atomic()?,
        })
    }

    fn compare_exchange(&mut self) -> Result<Operation> {
        self.typed_operand()?;
        let ty = self.typed_operand()?;
        self.operand()?;

        // The result has the old value, and whether it was replaced.
        let boolean = self.parser.intern_type(Type::Integer(1));
        self.result_type = Some(self.parser.intern_type(Type::Struct {
            name: None,
            fields: vec![ty, boolean],
            is_packed: false,
        }));
        Ok(Operation::CompareExchange {
            atomic: self.atomic()?,
            failure_ordering: self.ordering()?,
            is_weak: self.record.flag()?,
        })
    }

    fn atomic(&mut self) -> Result<Atomic> {
        Ok(Atomic {
            is_volatile: self.record.flag()?,
            ordering: self.ordering()?,
            is_single_thread: self.record.field()? == 0,
        })
    }

    fn ordering(&mut self) -> Result<&'static str> {
        keyword(&ORDERINGS, self.record.field()?, "atomic ordering")
    }

    fn call(&mut self) -> Result<Operation> {
        let attributes = self.parser.attribute_list(&mut self.record)?;
        let flags = self.record.field()?;
        if flags & !(IS_TAIL_CALL | HAS_FUNCTION_TYPE) != 0 {
            return Err(unsupported("a calling convention"));
        }
        if flags & HAS_FUNCTION_TYPE != 0 {
            self.ty()?;
        }

        let address = self.operand()?;
        self.operands.clear();
        let module = &self.parser.module;
        if !self.parser.is_defined(address) {
            return Err(unsupported("an indirect call"));
        }
        let ValueKind::Function(callee) = module.values[address].kind else {
            return Err(unsupported("an indirect call"));
        };
        let Type::Function {
            result,
            parameters,
            is_variadic,
        } = module.types[module.functions[callee].ty].clone()
        else {
            unreachable!("the type of a function was checked with its declaration");
        };
        self.result_type = Some(result);

        let mut metadata_arguments = Vec::new();
        for parameter in parameters {
            if self.parser.module.types[parameter] == Type::Metadata {
                let number = self.relative_number()?;
                metadata_arguments.push(self.parser.metadata_numbers.id(number)?);
            } else {
                self.operand()?;
            }
        }
        while is_variadic && self.record.remaining() > 0 {
            self.typed_operand()?;
        }
        Ok(Operation::Call(Call {
            callee,
            attributes,
            is_tail_call: flags & IS_TAIL_CALL != 0,
            metadata_arguments,
        }))
    }

    fn phi(&mut self) -> Result<Operation> {
        let ty = self.ty()?;
        self.result_type = Some(ty);
        while self.record.remaining() > 0 {
            // An operand of a phi is often defined later, so its distance has a sign.
            let distance = self.record.signed_field()?;
            self.add_operand(i64::from(self.next_number()).wrapping_sub(distance) as u64)?;
            self.block()?;
        }
        Ok(Operation::Phi { ty })
    }

    fn ret(&mut self) -> Result<Operation> {
        if self.record.remaining() > 0 {
            self.typed_operand()?;
        }
        Ok(Operation::Return)
    }

    fn branch(&mut self) -> Result<Operation> {
        self.block()?;
        if self.record.remaining() > 0 {
            self.block()?;
            self.operand()?;
        }
        Ok(Operation::Branch)
    }

    fn switch(&mut self) -> Result<Operation> {
        let _selector_type = self.ty()?;
        self.operand()?;
        self.block()?;
        while self.record.remaining() > 0 {
            self.absolute_operand()?;
            self.block()?;
        }
        Ok(Operation::Switch)
    }
}
