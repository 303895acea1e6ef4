//! Names a variable of the source, or a part of one, so that new debug values can describe it.
//!
//! A debug value tells a debugger what a variable holds from there on.

use crate::ir::{Args, Builder, Context, Inst, Loc, NameId, Value};
use crate::types::Ty;

/// A variable of the source, or a field or an element of one.
#[derive(Clone)]
pub struct SourceVariable {
    name: NameId,
    /// The variable's declaration, which is the location of each of its debug values.
    declared_at: Loc,
    /// The constant indices that lead from the whole variable to this part.
    path: Args,
}

impl SourceVariable {
    /// The variable that an existing debug value describes. `name` is the one in its op.
    pub fn described_by(debug_value: &Inst, name: NameId) -> SourceVariable {
        SourceVariable {
            name,
            declared_at: debug_value.loc,
            path: Args::from_slice(&debug_value.args[1..]),
        }
    }

    pub fn declared_at(&self) -> Loc {
        self.declared_at
    }

    /// The field or element at a constant index.
    pub fn part(&self, index: Value) -> SourceVariable {
        let mut part = self.clone();
        part.path.push(index);
        part
    }

    /// Appends a debug value which says that the part at `subpath` now holds `value`.
    pub fn emit_debug_value(&self, b: &mut Builder, value: Value, subpath: &[Value]) {
        let path: Args = self.path.iter().chain(subpath).copied().collect();
        let loc = std::mem::replace(&mut b.loc, self.declared_at);
        b.debug_value(self.name, value, &path);
        b.loc = loc;
    }
}

/// Whether a debug value can name the part of `ty` at `path`: each index must be a constant that
/// is in range.
pub fn is_constant_path(cx: &Context, mut ty: Ty, path: &[Value]) -> bool {
    for &index in path {
        match (cx.constants.bits(index), cx.types.part_count(ty)) {
            (Some(index), Some(count)) if index < u64::from(count) => {
                ty = cx.types.part(ty, index as u32);
            }
            _ => return false,
        }
    }
    true
}
