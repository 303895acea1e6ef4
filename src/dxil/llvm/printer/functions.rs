//! Prints functions and their instructions in LLVM assembly.
//!
//! ```text
//! define void @main() {
//!   %1 = call float @dx.op.unary.f32(i32 13, float 1.000000e+00)  ; Sin
//!   br label %2
//!
//! ; <label>:2
//!   ret void
//! }
//! ```

use std::fmt::{self, Debug, Formatter};

use super::Printer;
use super::operands::comma_separated;
use crate::dxil::llvm::instruction::{BinaryOp, Block, Edge, Terminator, ValueKind};
use crate::dxil::llvm::module::{Function, Value};
use crate::dxil::llvm::types::{VOID, is_float};

impl Printer<'_> {
    /// Writes a function's declaration, or its definition with all its blocks.
    pub(super) fn write_function(&self, f: &mut Formatter, function: &Function) -> fmt::Result {
        let module = self.module;
        let keyword = if function.is_declaration() {
            "declare"
        } else if function.internal {
            "define internal"
        } else {
            "define"
        };
        let signature = module.types[module.pointee_type(function.value)].contained_types();
        let result = self.type_text(signature[0]);
        let name = self.value_text(function.value);
        let parameters = self.type_list_text(&signature[1..]);
        write!(f, "{keyword} {result} {name}({parameters})")?;
        if let Some(index) = self.numbering.attribute_set_index(function) {
            write!(f, " #{index}")?;
        }

        let Some((&entry_block, other_blocks)) = function.blocks.split_first() else {
            return writeln!(f);
        };
        writeln!(f, " {{")?;
        self.write_block(f, entry_block)?;
        for &block in other_blocks {
            writeln!(f, "\n; <label>:{}", self.block_slots[block])?;
            self.write_block(f, block)?;
        }
        writeln!(f, "}}")
    }

    fn write_block(&self, f: &mut Formatter, block: Block) -> fmt::Result {
        let module = self.module;
        for instruction in module.blocks[block].instructions() {
            self.write_instruction(f, instruction)?;
        }

        let terminator = &module.blocks[block].terminator;
        let location = module.debug_locations.terminators[block];
        write!(f, "  {}", self.terminator_text(terminator))?;
        self.write_attachments(f, location, terminator.attachment)?;
        writeln!(f)
    }

    /// Writes an instruction's line. The call of a DXIL op ends in a comment with the op's name.
    fn write_instruction(&self, f: &mut Formatter, instruction: Value) -> fmt::Result {
        let module = self.module;
        write!(f, "  ")?;
        if module[instruction].ty != VOID {
            write!(f, "{} = ", self.value_text(instruction))?;
        }
        write!(f, "{}", self.instruction_text(instruction))?;

        let location = module.debug_locations.instructions[instruction];
        self.write_attachments(f, location, module.attachment(instruction))?;
        if let ValueKind::CallOp(op, _) = module[instruction].kind {
            write!(f, "  ; {op:?}")?;
        }
        writeln!(f)
    }

    /// Returns an instruction without the name of its result and without its metadata.
    fn instruction_text(&self, instruction: Value) -> String {
        let module = self.module;
        let (kind, ty, operands) = module.value_key(instruction);
        let operand_list = || self.typed_list_text(operands);
        let result_type = || self.type_text(ty);
        match kind {
            ValueKind::Binary(op) => {
                let (prefix, flags) = match self.float_flags(instruction) {
                    Some(flags) => ("f", flags),
                    None if matches!(op, BinaryOp::Div | BinaryOp::Rem) => ("s", ""),
                    None => ("", ""),
                };
                let sides = self.operand_pair_text(operands);
                format!("{prefix}{}{flags} {sides}", keyword(op))
            }
            ValueKind::Compare(predicate) => {
                let predicate = keyword(predicate);
                let sides = self.operand_pair_text(operands);
                match self.float_flags(instruction) {
                    Some(flags) => format!("fcmp{flags} {predicate} {sides}"),
                    None => format!("icmp {predicate} {sides}"),
                }
            }
            ValueKind::Cast(op) => {
                format!("{} {} to {}", keyword(op), operand_list(), result_type())
            }
            ValueKind::Select => format!("select {}", operand_list()),
            ValueKind::ExtractValue(member) => format!("extractvalue {}, {member}", operand_list()),
            ValueKind::ExtractElement => format!("extractelement {}", operand_list()),
            ValueKind::InsertElement => format!("insertelement {}", operand_list()),
            ValueKind::Phi(block, position) => {
                let inputs = self.phi_inputs_text(block, position as usize);
                format!("phi {} {inputs}", result_type())
            }
            ValueKind::Alloca => {
                let allocated = self.pointee_type_text(instruction);
                let alignment = module.pointee_alignment(instruction);
                format!("alloca {allocated}, align {alignment}")
            }
            ValueKind::GetElementPtr => {
                let in_bounds = module.is_in_bounds(instruction);
                let flags = if in_bounds { " inbounds" } else { "" };
                let pointee = self.pointee_type_text(operands[0]);
                format!("getelementptr{flags} {pointee}, {}", operand_list())
            }
            ValueKind::Load => {
                let pointer = self.typed_value_text(operands[0]);
                let alignment = module.pointee_alignment(operands[0]);
                format!("load {}, {pointer}, align {alignment}", result_type())
            }
            ValueKind::Store => {
                let pointer = self.typed_value_text(operands[0]);
                let value = self.typed_value_text(operands[1]);
                let alignment = module.pointee_alignment(operands[0]);
                format!("store {value}, {pointer}, align {alignment}")
            }
            ValueKind::AtomicRmw(op) => {
                format!("atomicrmw {} {} seq_cst", keyword(op), operand_list())
            }
            ValueKind::CmpXchg => format!("cmpxchg {} seq_cst seq_cst", operand_list()),
            ValueKind::CallOp(_, callee) | ValueKind::CallFunction(callee) => {
                let callee = self.value_text(module.functions[callee as usize].value);
                format!("call {} {callee}({})", result_type(), operand_list())
            }
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    /// Returns the fast-math flags of arithmetic or of a comparison, or `None` for integers.
    fn float_flags(&self, instruction: Value) -> Option<&'static str> {
        let module = self.module;
        let left = module.operands(instruction)[0];
        if !is_float(module[left].ty) {
            None
        } else if module[instruction].precise {
            Some("")
        } else {
            Some(" fast")
        }
    }

    /// Returns two operands that share one type, as in `i32 %1, 2`.
    fn operand_pair_text(&self, operands: &[Value]) -> String {
        let left = self.typed_value_text(operands[0]);
        format!("{left}, {}", self.value_text(operands[1]))
    }

    /// Returns `[ value, %predecessor ]` for each input of the phi at `position` in `block`.
    fn phi_inputs_text(&self, block: Block, position: usize) -> String {
        let edges = self.numbering.incoming[block].iter();
        comma_separated(edges.map(|&(predecessor, edge)| {
            let value = self.value_text(edge.phi_inputs[position]);
            format!("[ {value}, %{} ]", self.block_slots[predecessor])
        }))
    }

    fn terminator_text(&self, terminator: &Terminator) -> String {
        if terminator.unreachable {
            return "unreachable".into();
        }

        let edges = &terminator.edges[..];
        let labels = || comma_separated(edges.iter().map(|edge| self.label_text(edge)));
        match (edges, terminator.operand) {
            ([], None) => "ret void".into(),
            ([], Some(result)) => format!("ret {}", self.typed_value_text(result)),
            (_, None) => format!("br {}", labels()),
            (_, Some(condition)) if terminator.cases.is_empty() => {
                format!("br {}, {}", self.typed_value_text(condition), labels())
            }
            ([default, case_edges @ ..], Some(selector)) => {
                let selector = self.typed_value_text(selector);
                let mut text = format!("switch {selector}, {} [\n", self.label_text(default));
                for (&case, edge) in terminator.cases.iter().zip(case_edges) {
                    let case = self.typed_value_text(case);
                    text += &format!("    {case}, {}\n", self.label_text(edge));
                }
                text + "  ]"
            }
        }
    }

    fn label_text(&self, edge: &Edge) -> String {
        format!("label %{}", self.block_slots[edge.target])
    }
}

/// Returns an operator's keyword in LLVM assembly, which is its variant's name in lower case.
fn keyword(operator: impl Debug) -> String {
    format!("{operator:?}").to_lowercase()
}
