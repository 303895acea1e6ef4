//! The order in which DXC numbers resources, which decides their range IDs and the registers that
//! they are given.

use std::cmp::Reverse;

use super::record::ResourceRecord;
use super::{ResourceTable, declaration};
use crate::ir::{BufferOrigin, Context, GlobalId, GlobalKind};
use crate::target::Options;
use crate::types::{ResourceKind, StructId};

impl ResourceTable {
    /// Returns the globals that are used or that reserve a register, each with the index of its
    /// record, in the order in which DXC numbers them.
    pub(super) fn in_numbering_order(
        &mut self,
        cx: &Context,
        options: &Options,
    ) -> Vec<(GlobalId, u32)> {
        let mut bound = Vec::new();
        for (id, global) in cx.globals.iter() {
            let GlobalKind::Resource(declared) = &global.kind else {
                continue;
            };
            let reserves =
                options.dxil.reserve_unused && declared.register.is_some() && !declared.is_member();
            if reserves
                || self
                    .of_globals
                    .get(&id)
                    .is_some_and(|&index| self[index].used)
            {
                bound.push((id, self.index_of_global(cx, id)));
            }
        }
        bound.sort_by_key(|&(id, index)| (Turn::of(cx, id, &self[index]), id));
        bound
    }
}

/// When DXC gives a resource its place among the others. Those with the same turn go in the order of their declarations.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Globals,
    Plain,
    /// Those in global structs come first, and then those of each `cbuffer`, by the rank of the code that names them.
    Member(Option<StructId>, u32, MemberTurn),
    TextureBuffer,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum MemberTurn {
    /// The parts of one struct or array go in the order of their first use.
    Part {
        variable: usize,
        position: u32,
    },
    Whole(Reverse<GlobalId>),
}

impl Turn {
    fn of(cx: &Context, id: GlobalId, record: &ResourceRecord) -> Turn {
        let declared = declaration(cx, id);
        let block = declared
            .block
            .filter(|_| !record.resource.holds_constants());
        let (rank, position) = cx
            .reservations
            .ranks
            .get(&id)
            .copied()
            .unwrap_or((u32::MAX, 0));
        match declared.part_of {
            _ if declared.origin == BufferOrigin::Globals => Turn::Globals,
            _ if record.resource.kind == ResourceKind::TextureBuffer => Turn::TextureBuffer,
            Some(variable) => Turn::Member(block, rank, MemberTurn::Part { variable, position }),
            None if block.is_some() => Turn::Member(block, rank, MemberTurn::Whole(Reverse(id))),
            None => Turn::Plain,
        }
    }
}
