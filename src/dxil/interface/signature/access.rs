//! Finds which components of the signatures the code reads and writes.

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
        let [element, row, column] =
            [1, 2, 3].map(|position| module.as_const_bits(module.operands(instruction)[position]));
        Some(SignatureAccess {
            signature_kind,
            writes,
            element: element? as usize,
            row: row.map(|row| row as u32),
            column: column? as u8,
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
        code: impl Iterator<Item = Value>,
    ) -> Result<()> {
        for access in code.filter_map(|instruction| SignatureAccess::of(module, instruction)) {
            let element =
                &mut self.by_kind[access.signature_kind as usize].elements[access.element];
            element.usage_mask |=
                u8::from(access.writes || access.signature_kind != SignatureKind::Output)
                    << access.column;
            element.dynamic_index_mask |= u8::from(access.row.is_none()) << access.column;
        }
        let mut elements = self
            .by_kind
            .iter()
            .flat_map(|signature| &signature.elements);
        match elements.find(|each| {
            each.is_required && each.shift_to_start_column(each.usage_mask) != each.mask()
        }) {
            Some(element) => Err(element.error("is not written in full")),
            None => Ok(()),
        }
    }
}
