//! The order in which DXC numbers resources, which decides their range IDs and the registers that
//! they are given.
//!
//! Applications rely on the registers that DXC chooses, so the order must be the same:
//!
//! 1. `$Globals`, the constant buffer that holds the uniform globals.
//! 2. Resources that are declared on their own, in the order of their declarations.
//! 3. Resources inside global structs, and then those inside each `cbuffer`, in the order in which
//!    DXC meets their uses.
//! 4. Texture buffers.

use std::cmp::Reverse;

use super::record::ResourceRecord;
use super::{ResourceTable, declaration};
use crate::ir::{BufferOrigin, Context, GlobalId, GlobalKind};
use crate::target::Options;
use crate::types::{ResourceKind, StructId};

/// A resource variable of the IR, with the index of its record in the [`ResourceTable`].
#[derive(Clone, Copy)]
pub(super) struct ResourceVariable {
    pub global: GlobalId,
    pub record: u32,
}

impl ResourceTable {
    /// Returns the variables that are used or that reserve a register, in the order in which DXC
    /// numbers them. A variable that has no record yet is given one.
    pub(super) fn in_numbering_order(
        &mut self,
        cx: &Context,
        options: &Options,
    ) -> Vec<ResourceVariable> {
        let mut variables = Vec::new();
        for (global, definition) in cx.globals.iter() {
            let GlobalKind::Resource(declared) = &definition.kind else {
                continue;
            };
            // With this option, an unused resource keeps the register that it names, unless it is
            // inside a struct or a `cbuffer`.
            let reserves_register =
                options.dxil.reserve_unused && declared.register.is_some() && !declared.is_member();
            if reserves_register || self.is_used(global) {
                let record = self.index_of_global(cx, global);
                variables.push(ResourceVariable { global, record });
            }
        }

        // Variables with equal keys go in the order of their declarations.
        variables.sort_by_key(|variable| {
            let key = NumberingKey::of(cx, variable.global, &self[variable.record]);
            (key, variable.global)
        });
        variables
    }

    fn is_used(&self, global: GlobalId) -> bool {
        match self.of_globals.get(&global) {
            Some(&record) => self[record].used,
            None => false,
        }
    }
}

/// The key that resources are sorted by. Its variants, and then their fields, are compared in the
/// order in which they are written here.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NumberingKey {
    GlobalsBuffer,
    Standalone,
    /// A resource inside a struct or a `cbuffer`.
    Member {
        /// The enclosing `cbuffer`. A member of a global struct has none, and so comes first.
        cbuffer: Option<StructId>,
        /// The rank of the first function that names the resource, in the order in which DXC visits
        /// functions.
        function_rank: u32,
        within_function: MemberKey,
    },
    TextureBuffer,
}

/// Orders the members that one function is the first to name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum MemberKey {
    /// The parts of one struct or array variable go in the order of their first use.
    PartOfVariable { variable: usize, first_use: u32 },
    /// Resources that are declared directly in a `cbuffer` go from the last to the first.
    WholeVariable(Reverse<GlobalId>),
}

impl NumberingKey {
    fn of(cx: &Context, global: GlobalId, record: &ResourceRecord) -> NumberingKey {
        let declared = declaration(cx, global);
        if declared.origin == BufferOrigin::Globals {
            return NumberingKey::GlobalsBuffer;
        }
        if record.resource.kind == ResourceKind::TextureBuffer {
            return NumberingKey::TextureBuffer;
        }

        // A constant buffer is never numbered as a member of a `cbuffer`.
        let cbuffer = if record.resource.holds_constants() {
            None
        } else {
            declared.block
        };
        let (function_rank, first_use) = match cx.reservations.ranks.get(&global) {
            Some(&rank) => rank,
            // A resource that has no rank goes after all those that have one.
            None => (u32::MAX, 0),
        };
        let within_function = match declared.part_of {
            Some(variable) => MemberKey::PartOfVariable {
                variable,
                first_use,
            },
            None if cbuffer.is_some() => MemberKey::WholeVariable(Reverse(global)),
            None => return NumberingKey::Standalone,
        };
        NumberingKey::Member {
            cbuffer,
            function_rank,
            within_function,
        }
    }
}
