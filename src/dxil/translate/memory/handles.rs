//! Makes the placeholders that stand for resource handles until registers are allocated.
//!
//! In the IR, a load from a global that is a resource gives that resource. Here the load becomes a
//! placeholder, which `handle_lowering` later replaces by the ops that create a handle. An array of
//! any rank is one range of registers, so its indices are combined into one:
//!
//! ```text
//! Texture2D t[4][8];   t[i][2]        %0 = shl %i, 3
//!                                     %1 = add %0, 2
//!                                     %handle = placeholder for element %1 of `t`
//! ```

use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::translate::FunctionTranslator;
use crate::ir::{Flags, GlobalId};
use crate::types::TyKind;

impl FunctionTranslator<'_, '_> {
    /// Returns a handle to a global resource, or to the element of it that `path` leads to.
    pub(super) fn global_handle(&mut self, id: GlobalId, path: &[Value], flags: Flags) -> Value {
        let global = &self.cx.globals[id];
        let mut ty = global.ty;
        let mut flat_index = LinearOffset::default();
        for &index in path {
            let TyKind::Array(element, length) = self.cx.types.kind(ty) else {
                break;
            };
            // This is `flat_index * length + index`. An unbounded array has no length to scale by.
            flat_index = flat_index.times(length.unwrap_or(1));
            flat_index.add_scaled(self.b, index, 1);
            ty = element;
        }

        let resource = self.resources.index_of_global(self.cx, id);
        let index = flat_index.materialize(self.b);
        let handle = handle_placeholder(self.b, resource, index, flags);
        if let Some(length) = self.resources[resource].range_size
            && flat_index.is_known_out_of_range(length)
        {
            let message = format!("this index lies outside `{}`", global.name);
            self.b.defer_error(handle, Code::DxilOperand, message);
        }
        handle
    }
}

/// Returns a placeholder for a handle to the element at `index` of a resource. `resource` is the
/// resource's position in the module's table.
///
/// A handle with a constant index is made once, at the start of the function.
pub fn handle_placeholder(b: &mut Builder, resource: u32, index: Value, flags: Flags) -> Value {
    let kind = ValueKind::HandlePlaceholder(resource);
    let ty = b.handle_type();
    let is_constant = b.module.as_const_bits(index).is_some();
    let is_non_uniform = !is_constant && flags.contains(Flags::NON_UNIFORM);
    let operands = [index, b.module.const_i1(is_non_uniform)];

    if is_constant {
        b.in_entry_block(|b| b.append_pure(kind, ty, &operands))
    } else {
        b.append_pure(kind, ty, &operands)
    }
}
