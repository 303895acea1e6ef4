//! The [`Emitter`], which holds the state of translating one IR function, and maps the function's
//! values to SPIR-V ids. The other files of this folder add its methods for each kind of op.

use indexmap::IndexMap;
use rspirv::spirv::Word;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::control_flow::ControlState;
use super::query_variables::QueryVariables;
use crate::base::IdMap;
use crate::ir::{Function, GlobalId, Local, LocalId, Mesh, SubroutineId, Value, ValueKind};
use crate::spirv::interface::resources::Handle;
use crate::spirv::interface::varyings::Varyings;
use crate::spirv::interface::{ExecutionModes, SharedVariables};
use crate::spirv::module::IdList;
use crate::spirv::types::{Builder, TypedId, TypedIds};

/// What the ops need to know of their entry point. An exported function has the default value.
#[derive(Default)]
pub struct EntryState {
    pub varyings: Varyings,
    pub modes: ExecutionModes,
    /// The number of output streams of a geometry shader.
    pub stream_count: usize,
    pub mesh: Option<Mesh>,
    /// The groupshared variable that an amplification shader passes to `DispatchMesh`.
    pub groupshared_payload: Option<GlobalId>,
    /// The id of each subroutine that has been called so far, in the order of the first calls.
    pub subroutine_ids: IndexMap<SubroutineId, Word, FxBuildHasher>,
}

/// Translates one IR function into the SPIR-V function that is open in the builder.
pub struct Emitter<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub shared: &'a mut SharedVariables,
    pub entry: &'a mut EntryState,
    pub function: &'a Function,
    pub control: ControlState,
    pub queries: QueryVariables,
    /// The resource values. They have no ids, because a descriptor is found anew at each use.
    pub handles: FxHashMap<Value, Handle>,
    /// The id of each other value that has been defined.
    local_ids: IdMap<Local, Word>,
}

impl<'a, 'm> Emitter<'a, 'm> {
    pub fn new(
        b: &'a mut Builder<'m>,
        shared: &'a mut SharedVariables,
        entry: &'a mut EntryState,
        function: &'a Function,
    ) -> Self {
        let queries = QueryVariables::new(function, &b.cx.inline);
        Emitter {
            b,
            shared,
            entry,
            function,
            control: ControlState::new(function),
            queries,
            handles: FxHashMap::default(),
            local_ids: IdMap::default(),
        }
    }

    /// The SPIR-V value of an operand. A constant is declared on first use. For a resource the id
    /// is meaningless, and [`Emitter::handle`] is what the caller wants.
    pub fn value(&mut self, value: Value) -> TypedId {
        match value.kind() {
            ValueKind::Local(local) => {
                TypedId::new(self.local_ids[local], self.function.locals[local].ty)
            }
            ValueKind::Constant(constant) => self.b.constant(constant),
            ValueKind::Global(_) => unreachable!("a global is only the root of a place"),
        }
    }

    pub fn values(&mut self, values: &[Value]) -> TypedIds {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub fn ids(&mut self, values: &[Value]) -> IdList {
        values.iter().map(|&value| self.value(value).id).collect()
    }

    pub fn handle(&self, resource: Value) -> Handle {
        self.handles[&resource]
    }

    /// Records the id of an instruction's result or of a block's parameter.
    pub fn define(&mut self, local: LocalId, id: Word) {
        self.local_ids[local] = id;
    }

    pub fn define_all(&mut self, locals: impl Iterator<Item = LocalId>, ids: &[Word]) {
        for (local, &id) in locals.zip(ids) {
            self.define(local, id);
        }
    }
}
