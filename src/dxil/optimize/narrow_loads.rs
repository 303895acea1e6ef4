//! Makes raw buffer loads read only the components that the code uses.
//!
//! `rawBufferLoad` returns a struct of four components and a status, and has an operand with a bit
//! for each component to read. Once dead code is gone, the `extractvalue`s that are left show how
//! many are needed:
//!
//! ```text
//! %v = rawBufferLoad(..., mask 0b1111)      ->      %v = rawBufferLoad(..., mask 0b0011)
//! %y = extractvalue %v, 1                           %y = extractvalue %v, 1
//! ```

use crate::base::IdMap;
use crate::dxil::llvm::{Module, Value, ValueData, ValueKind};
use crate::dxil::ops::Op;

/// The position of the mask among the operands of `rawBufferLoad`.
const MASK_OPERAND: usize = 4;
/// The member of the result that holds the status, which says whether the memory was mapped. It
/// follows the four components.
const STATUS_MEMBER: u8 = 4;

/// Narrows the mask of each raw buffer load to the components up to the last that is used.
pub fn narrow_raw_loads(module: &mut Module) {
    let mut needed_components: IdMap<ValueData, u8> = IdMap::default();

    // Going backwards meets all the uses of a load before the load itself.
    let backwards: Vec<Value> = module.instructions().rev().collect();
    for instruction in backwards {
        match module[instruction].kind {
            ValueKind::ExtractValue(member) => {
                let source = module.operands(instruction)[0];
                // A load whose status is used must read at least one component.
                let count = if member < STATUS_MEMBER {
                    member + 1
                } else {
                    1
                };
                needed_components[source] = needed_components[source].max(count);
            }
            ValueKind::CallOp(Op::RawBufferLoad, _) => {
                let mask = module.const_i8((1 << needed_components[instruction]) - 1);
                module.operands_mut(instruction)[MASK_OPERAND] = mask;
            }
            _ => {}
        }
    }
}
