//! Writes the line of an instruction: its result, opcode, operands, attachments and comment.
//!
//! ```text
//!   %2 = call float @dx.op.unary.f32(i32 13, float %1), !dbg !40 ; line:3 col:10  ; Sin(value)
//! ```

use std::fmt::{self, Formatter};

use super::{Printer, write_alignment, write_if, write_separated};
use crate::reader::bitcode::{
    Atomic, AttributeTarget, Call, Function, Instruction, Operation, OperationFlags, Type, ValueId,
};

/// The keyword of each flag, in the order in which they are printed.
const FLAG_KEYWORDS: [(OperationFlags, &str); 7] = [
    (OperationFlags::NO_NANS, " nnan"),
    (OperationFlags::NO_INFINITIES, " ninf"),
    (OperationFlags::NO_SIGNED_ZEROS, " nsz"),
    (OperationFlags::ALLOW_RECIPROCAL, " arcp"),
    (OperationFlags::NO_UNSIGNED_WRAP, " nuw"),
    (OperationFlags::NO_SIGNED_WRAP, " nsw"),
    (OperationFlags::EXACT, " exact"),
];

impl Printer<'_> {
    pub(super) fn write_instruction(
        &self,
        f: &mut Formatter,
        function: &Function,
        instruction: &Instruction,
    ) -> fmt::Result {
        f.write_str("  ")?;
        if let Some(result) = instruction.result {
            write!(f, "{} = ", self.value(result))?;
        }
        write_opcode(f, &instruction.operation)?;
        if instruction.operation.is_terminator() {
            self.write_terminator_operands(f, function, instruction)?;
        } else {
            self.write_operands(f, function, instruction)?;
        }

        if let Some(location) = instruction.location {
            write!(f, ", !dbg {}", self.node(Some(location)))?;
        }
        self.write_attachments(f, ", ", &instruction.attachments)?;
        self.write_comment(f, instruction)?;
        writeln!(f)
    }

    /// Writes what follows the opcode of an instruction that is not a terminator.
    fn write_operands(
        &self,
        f: &mut Formatter,
        function: &Function,
        instruction: &Instruction,
    ) -> fmt::Result {
        let operands = &instruction.operands[..];
        match &instruction.operation {
            Operation::Binary { .. } | Operation::Compare { .. } => {
                write!(
                    f,
                    " {}, {}",
                    self.typed(operands[0]),
                    self.value(operands[1])
                )
            }
            Operation::Cast { to, .. } => {
                write!(f, " {} to {}", self.typed(operands[0]), self.ty(*to))
            }
            Operation::ExtractValue { indices } | Operation::InsertValue { indices } => {
                self.write_typed_list(f, operands)?;
                indices.iter().try_for_each(|index| write!(f, ", {index}"))
            }
            Operation::GetElementPtr { pointee, .. } => {
                write!(f, " {},", self.ty(*pointee))?;
                self.write_typed_list(f, operands)
            }
            Operation::Alloca { ty, alignment } => {
                write!(f, " {}", self.ty(*ty))?;
                if self.module.integer(operands[0]) != Some(1) {
                    write!(f, ", {}", self.typed(operands[0]))?;
                }
                write_alignment(f, *alignment)
            }
            Operation::Load { ty, alignment, .. } => {
                write!(f, " {}, {}", self.ty(*ty), self.typed(operands[0]))?;
                write_alignment(f, *alignment)
            }
            Operation::Store { alignment, .. } => {
                self.write_typed_list(f, operands)?;
                write_alignment(f, *alignment)
            }
            Operation::AtomicRmw { atomic, .. } => {
                self.write_typed_list(f, operands)?;
                write_ordering(f, atomic)
            }
            Operation::CompareExchange {
                atomic,
                failure_ordering,
                ..
            } => {
                self.write_typed_list(f, operands)?;
                write_ordering(f, atomic)?;
                write!(f, " {failure_ordering}")
            }
            Operation::Call(call) => self.write_call(f, call, operands),
            Operation::Phi { ty } => {
                write!(f, " {} ", self.ty(*ty))?;
                for (index, &value) in operands.iter().enumerate() {
                    let block = self.block(&function.blocks[instruction.blocks[index]]);
                    write_if(f, index > 0, ", ")?;
                    write!(f, "[ {}, {block} ]", self.value(value))?;
                }
                Ok(())
            }
            _ => self.write_typed_list(f, operands),
        }
    }

    fn write_terminator_operands(
        &self,
        f: &mut Formatter,
        function: &Function,
        instruction: &Instruction,
    ) -> fmt::Result {
        let target = |index: usize| self.block(&function.blocks[instruction.blocks[index]]);
        match (&instruction.operation, &instruction.operands[..]) {
            (Operation::Return, []) => f.write_str(" void"),
            (Operation::Return, &[result]) => write!(f, " {}", self.typed(result)),
            (Operation::Branch, []) => write!(f, " label {}", target(0)),
            (Operation::Branch, &[condition]) => {
                let condition = self.typed(condition);
                write!(f, " {condition}, label {}, label {}", target(0), target(1))
            }
            (Operation::Switch, [selector, cases @ ..]) => {
                writeln!(f, " {}, label {} [", self.typed(*selector), target(0))?;
                for (index, &case) in cases.iter().enumerate() {
                    writeln!(f, "    {}, label {}", self.typed(case), target(index + 1))?;
                }
                f.write_str("  ]")
            }
            _ => Ok(()),
        }
    }

    /// Writes a space, and then values with their types.
    fn write_typed_list(&self, f: &mut Formatter, values: &[ValueId]) -> fmt::Result {
        f.write_str(" ")?;
        write_separated(f, ", ", values.iter().map(|&value| self.typed(value)))
    }

    fn write_call(&self, f: &mut Formatter, call: &Call, values: &[ValueId]) -> fmt::Result {
        let module = self.module;
        let callee = &module.functions[call.callee];
        let signature = self.signature(callee);
        // The arguments imply the rest of the function's type, unless it is variadic.
        let printed_type = if signature.is_variadic {
            callee.ty
        } else {
            signature.result
        };
        self.write_attributes(f, call.attributes, AttributeTarget::Result)?;
        write!(
            f,
            " {} {}(",
            self.ty(printed_type),
            self.value(callee.value)
        )?;

        // The types of the parameters say how the two lists of arguments interleave.
        let mut nodes = call.metadata_arguments.iter();
        let mut values = values.iter();
        for index in 0..nodes.len() + values.len() {
            write_if(f, index > 0, ", ")?;
            let parameter = signature.parameters.get(index);
            if parameter.is_some_and(|&ty| module.types[ty] == Type::Metadata) {
                write!(f, "metadata {}", self.node(nodes.next().copied()))?;
            } else if let Some(&value) = values.next() {
                write!(f, "{}", self.ty(module.values[value].ty))?;
                let target = AttributeTarget::Parameter(index as u64);
                self.write_attributes(f, call.attributes, target)?;
                write!(f, " {}", self.value(value))?;
            }
        }
        f.write_str(")")?;
        self.write_group_number(f, call.attributes)
    }
}

/// Writes the keywords that start an instruction or a constant expression, such as `fcmp fast olt`.
pub fn write_opcode(f: &mut Formatter, operation: &Operation) -> fmt::Result {
    match operation {
        Operation::Binary { opcode, flags } => {
            f.write_str(opcode)?;
            write_flags(f, *flags)
        }
        Operation::Compare {
            opcode,
            predicate,
            flags,
        } => {
            f.write_str(opcode)?;
            write_flags(f, *flags)?;
            write!(f, " {predicate}")
        }
        Operation::GetElementPtr { is_in_bounds, .. } => {
            f.write_str("getelementptr")?;
            write_if(f, *is_in_bounds, " inbounds")
        }
        Operation::Load { is_volatile, .. } => {
            f.write_str("load")?;
            write_if(f, *is_volatile, " volatile")
        }
        Operation::Store { is_volatile, .. } => {
            f.write_str("store")?;
            write_if(f, *is_volatile, " volatile")
        }
        Operation::AtomicRmw { opcode, atomic } => {
            f.write_str("atomicrmw")?;
            write_if(f, atomic.is_volatile, " volatile")?;
            write!(f, " {opcode}")
        }
        Operation::CompareExchange {
            atomic, is_weak, ..
        } => {
            f.write_str("cmpxchg")?;
            write_if(f, *is_weak, " weak")?;
            write_if(f, atomic.is_volatile, " volatile")
        }
        Operation::Call(call) => {
            write_if(f, call.is_tail_call, "tail ")?;
            f.write_str("call")
        }
        Operation::Cast { opcode, .. } => f.write_str(opcode),
        Operation::Select => f.write_str("select"),
        Operation::ExtractElement => f.write_str("extractelement"),
        Operation::InsertElement => f.write_str("insertelement"),
        Operation::ShuffleVector => f.write_str("shufflevector"),
        Operation::ExtractValue { .. } => f.write_str("extractvalue"),
        Operation::InsertValue { .. } => f.write_str("insertvalue"),
        Operation::Alloca { .. } => f.write_str("alloca"),
        Operation::Phi { .. } => f.write_str("phi"),
        Operation::Return => f.write_str("ret"),
        Operation::Branch => f.write_str("br"),
        Operation::Switch => f.write_str("switch"),
        Operation::Unreachable => f.write_str("unreachable"),
    }
}

fn write_flags(f: &mut Formatter, flags: OperationFlags) -> fmt::Result {
    // `fast` implies the other flags of floats.
    if flags.contains(OperationFlags::FAST) {
        return f.write_str(" fast");
    }
    for (flag, keyword) in FLAG_KEYWORDS {
        write_if(f, flags.contains(flag), keyword)?;
    }
    Ok(())
}

fn write_ordering(f: &mut Formatter, atomic: &Atomic) -> fmt::Result {
    write_if(f, atomic.is_single_thread, " singlethread")?;
    write!(f, " {}", atomic.ordering)
}
