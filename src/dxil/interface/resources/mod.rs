//! The resources that a shader or a library uses, as Direct3D describes them.
//!
//! Translation adds a [`ResourceRecord`] (`record`) to the [`ResourceTable`] for each resource that
//! the code names, and refers to the record by its index. Once dead code has gone, `binding` keeps
//! the records that are still used. It numbers them in DXC's `order`, and `registers` places those
//! whose declarations name no register.

mod binding;
mod order;
mod record;
mod registers;

use rustc_hash::FxHashMap;

pub use self::record::ResourceRecord;
use crate::base::Span;
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::ir::{self, Context, GlobalId, GlobalKind};
use crate::target::RegisterClass;
use crate::types::{Coherence, Ty, Types};

/// Every resource that translation has met. Indexing the table gives a record.
#[derive(Default)]
pub struct ResourceTable {
    records: Vec<ResourceRecord>,
    /// The index of the record of each resource variable.
    of_globals: FxHashMap<GlobalId, u32>,
    /// The index of the record of each type of resource that is taken from a descriptor heap.
    in_heaps: FxHashMap<(Ty, Coherence), u32>,
    /// The indices of the records that take registers, in the order of their range IDs. The list is
    /// empty until [`ResourceTable::bind`] has run.
    bound: Vec<u32>,
}

impl std::ops::Index<u32> for ResourceTable {
    type Output = ResourceRecord;

    fn index(&self, index: u32) -> &ResourceRecord {
        &self.records[index as usize]
    }
}

impl ResourceTable {
    /// Returns the index of a resource variable's record, and adds the record if it is new.
    pub fn index_of_global(&mut self, cx: &Context, id: GlobalId) -> u32 {
        *self.of_globals.entry(id).or_insert_with(|| {
            let global = &cx.globals[id];
            let coherence = declaration(cx, id).coherence;
            let mut record = ResourceRecord::new(&cx.types, global.ty, coherence, global.span);
            record.global = Some(id);
            record.name = global.name.clone();
            self.records.push(record);
            self.records.len() as u32 - 1
        })
    }

    /// Returns the index of the record for the resources of type `ty` that are taken from a
    /// descriptor heap, and adds the record if it is new.
    pub fn index_in_heap(
        &mut self,
        types: &Types,
        ty: Ty,
        coherence: Coherence,
        span: Span,
    ) -> u32 {
        *self.in_heaps.entry((ty, coherence)).or_insert_with(|| {
            self.records
                .push(ResourceRecord::new(types, ty, coherence, span));
            self.records.len() as u32 - 1
        })
    }

    /// Returns the record that `value` refers to, if it is a handle that has not been lowered.
    pub fn of_handle(&self, module: &Module, value: Value) -> Option<&ResourceRecord> {
        match module[value].kind {
            ValueKind::HandlePlaceholder(index) => Some(&self[index]),
            _ => None,
        }
    }

    /// Returns the records that take registers.
    pub fn bound(&self) -> impl Iterator<Item = &ResourceRecord> + Clone {
        self.bound.iter().map(|&index| &self[index])
    }

    /// Calls `update` on each record that takes registers.
    pub fn update_bound(&mut self, mut update: impl FnMut(&mut ResourceRecord)) {
        for &index in &self.bound {
            update(&mut self.records[index as usize]);
        }
    }

    /// Returns the bound records of one class of register, in the order of their range IDs.
    pub fn of_class(&self, class: RegisterClass) -> impl Iterator<Item = &ResourceRecord> {
        self.bound().filter(move |record| record.class() == class)
    }

    /// Returns the bound records with their indices, in the order in which the `PSV0` and `RDAT`
    /// parts list them: constant buffers, samplers, SRVs and then UAVs.
    pub fn in_container_order(&self) -> impl Iterator<Item = (u32, &ResourceRecord)> {
        use RegisterClass::{B, S, T, U};
        [B, S, T, U].into_iter().flat_map(move |class| {
            let records = self.bound.iter().map(move |&index| (index, &self[index]));
            records.filter(move |(_, record)| record.class() == class)
        })
    }
}

/// Returns what the declaration of a resource variable says about its binding.
fn declaration(cx: &Context, id: GlobalId) -> &ir::Binding {
    match &cx.globals[id].kind {
        GlobalKind::Resource(binding) => binding,
        _ => unreachable!("only a resource has a record"),
    }
}
