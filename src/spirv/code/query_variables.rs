//! Gives the ray queries of a function their variables.
//!
//! In the IR a query is a `uint` that can be copied and chosen like any number. In SPIR-V it is a
//! variable that cannot be copied. Usually each op names the result of a `NewQuery` directly, and
//! then each `NewQuery` gets a variable of its own. But the query may be known only at run time:
//!
//! ```text
//! RayQuery<RAY_FLAG_NONE> queries[2];
//! queries[i].Proceed();
//! ```
//!
//! Then all the function's queries are the elements of one array. To make that work, the number
//! that stands for a query is its index in the array, with the flags of its template above that.

use rspirv::spirv::{Capability, Op as Spirv, StorageClass, Word};
use rustc_hash::FxHashMap;

use crate::ir::{Function, InlineOperand, InlineSpirv, Op, Ray, RaySource, Value};
use crate::spirv::module::Id;
use crate::spirv::types::{Builder, TypedId};

/// The position of the flags in a query's number. No function has so many instructions that an
/// index reaches this bit.
pub const FLAGS_SHIFT: u32 = 21;
const INDEX_MASK: u32 = (1 << FLAGS_SHIFT) - 1;

/// The ray queries of one function. Their variables are declared on first use.
#[derive(Default)]
pub struct QueryVariables {
    /// The index of the result of each `NewQuery`.
    indices: FxHashMap<Value, u32>,
    /// Whether some op's query is known only at run time.
    needs_array: bool,
    /// The array of all queries, if one is needed.
    array: Option<Word>,
    /// Otherwise, the variable of each query.
    separate: FxHashMap<Value, Word>,
}

impl QueryVariables {
    pub fn new(function: &Function, inline: &InlineSpirv) -> QueryVariables {
        let mut queries = QueryVariables::default();
        function.walk(function.body, &mut |_, inst| {
            if inst.op == Op::Ray(Ray::NewQuery) {
                let index = queries.indices.len() as u32;
                queries.indices.insert(inst.result(), index);
            } else if takes_query(inst.op) && !queries.indices.contains_key(&inst.args[0]) {
                queries.needs_array = true;
            } else if let Op::Inline(id) = inst.op {
                for (arg, &form) in inst.args.iter().zip(&inline.instructions[id].operands) {
                    queries.needs_array |=
                        form == InlineOperand::RayQuery && !queries.indices.contains_key(arg);
                }
            }
        });
        queries
    }

    /// The number that stands for the result of a `NewQuery` whose template has these flags.
    pub fn number(&self, query: Value, flags: u32) -> u32 {
        (flags << FLAGS_SHIFT) | self.indices[&query]
    }

    /// A pointer to a query's variable. `number` is the SPIR-V value of `query`.
    pub fn pointer(&mut self, b: &mut Builder, query: Value, number: TypedId) -> Word {
        b.writer.need_capability(Capability::RayQueryKHR);
        let query_type = b
            .writer
            .named_type(Spirv::TypeRayQueryKHR, &[], "rayQueryKHR");
        if !self.needs_array {
            let cached = self.separate.entry(query);
            return *cached
                .or_insert_with(|| b.writer.variable(StorageClass::Function, query_type, None));
        }

        let length = self.indices.len().max(1) as u32;
        let array_type = b.array_type(query_type, Some(length));
        let array = *self
            .array
            .get_or_insert_with(|| b.writer.variable(StorageClass::Function, array_type, None));
        let index = match self.indices.get(&query) {
            Some(&index) => b.uint(index),
            None => b.uint_op(Spirv::BitwiseAnd, number.id, INDEX_MASK),
        };
        let pointer_type = b.writer.pointer_type(StorageClass::Function, query_type);
        b.writer
            .emit_pure(Spirv::AccessChain, pointer_type, &[Id(array), Id(index)])
    }
}

/// Whether the op's first operand is a query.
fn takes_query(op: Op) -> bool {
    match op {
        Op::Ray(ray) => matches!(
            ray,
            Ray::StartQuery
                | Ray::Proceed
                | Ray::Abort
                | Ray::CommitTriangle
                | Ray::CommitProcedural
        ),
        Op::RayValue(source, _) => source != RaySource::Pipeline,
        _ => false,
    }
}
