//! Makes raw buffer loads read only the components that the code uses.

use crate::base::IdMap;
use crate::dxil::llvm::{Module, ValueData, ValueKind};
use crate::dxil::ops::Op;

/// Narrows the mask of each raw buffer load to the components up to the last that is used.
pub fn narrow_raw_loads(module: &mut Module) {
    const MASK: usize = 4;
    let mut widths: IdMap<ValueData, u8> = IdMap::default();
    for instruction in module.instructions().rev().collect::<Vec<_>>() {
        match module[instruction].kind {
            ValueKind::ExtractValue(member) => {
                let width = &mut widths[module.operands(instruction)[0]];
                // The status follows the four lanes, and needs one of them loaded.
                *width = (member % 4 + 1).max(*width);
            }
            ValueKind::CallOp(Op::RawBufferLoad, _) => {
                module.operands_mut(instruction)[MASK] =
                    module.const_i8((1 << widths[instruction]) - 1);
            }
            _ => {}
        }
    }
}
