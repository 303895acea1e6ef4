//! Finds which components of the signatures the code reads and writes.
//!
//! Every op that accesses a signature starts with the same operands, and touches one scalar:
//!
//! ```text
//! call float @dx.op.loadInput.f32(i32 4, i32 <element>, i32 <row>, i8 <column>, ...)
//! ```

use super::Signatures;
use super::element::SignatureElement;
use super::semantics::SignatureKind;
use crate::base::Result;
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;

/// A `dx.op` call that reads or writes one component of a signature.
pub struct SignatureAccess {
    pub signature_kind: SignatureKind,
    pub writes: bool,
    /// The index of the element in its signature.
    pub element: usize,
    /// The row within the element, or `None` when it is chosen at run time.
    pub row: Option<u32>,
    /// The column within the element.
    pub column: u8,
}

impl SignatureAccess {
    /// Decodes an instruction, if it accesses a signature.
    pub fn of(module: &Module, instruction: Value) -> Option<SignatureAccess> {
        let ValueKind::CallOp(op, _) = module[instruction].kind else {
            return None;
        };
        let (signature_kind, writes) = match op {
            Op::LoadInput
            | Op::EvalCentroid
            | Op::EvalSampleIndex
            | Op::EvalSnapped
            | Op::AttributeAtVertex => (SignatureKind::Input, false),
            Op::LoadOutputControlPoint => (SignatureKind::Output, false),
            Op::StoreOutput | Op::StoreVertexOutput => (SignatureKind::Output, true),
            Op::LoadPatchConstant => (SignatureKind::PatchConstOrPrim, false),
            Op::StorePatchConstant | Op::StorePrimitiveOutput => {
                (SignatureKind::PatchConstOrPrim, true)
            }
            _ => return None,
        };

        let operands = module.operands(instruction);
        let element = module.as_const_bits(operands[1])?;
        let row = module.as_const_bits(operands[2]);
        let column = module.as_const_bits(operands[3])?;
        Some(SignatureAccess {
            signature_kind,
            writes,
            element: element as usize,
            row: row.map(|row| row as u32),
            column: column as u8,
        })
    }
}

impl Signatures {
    /// Returns the element that an access reads or writes.
    pub fn element(&self, access: &SignatureAccess) -> &SignatureElement {
        &self[access.signature_kind].elements[access.element]
    }

    /// Records which columns the live code reads and writes, and checks that each required system
    /// value is written whole.
    pub fn record_usage(
        &mut self,
        module: &Module,
        instructions: impl Iterator<Item = Value>,
    ) -> Result<()> {
        for instruction in instructions {
            if let Some(access) = SignatureAccess::of(module, instruction) {
                self.record_access(&access);
            }
        }

        for signature in &self.by_kind {
            for element in &signature.elements {
                let written = element.shift_to_start_column(element.usage_mask);
                if element.must_be_fully_written && written != element.mask() {
                    return Err(element.error("is not written in full"));
                }
            }
        }
        Ok(())
    }

    fn record_access(&mut self, access: &SignatureAccess) {
        let signature = &mut self.by_kind[access.signature_kind as usize];
        let element = &mut signature.elements[access.element];
        let column_bit = 1 << access.column;

        // An output's mask says what is written, so it leaves out a patch constant function's reads
        // of the output control points.
        let reads_output = access.signature_kind == SignatureKind::Output && !access.writes;
        if !reads_output {
            element.usage_mask |= column_bit;
        }
        if access.row.is_none() {
            element.dynamic_index_mask |= column_bit;
        }
    }
}
