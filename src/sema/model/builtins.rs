//! What a built-in name can refer to, and the built-in names and types that the source has used.
//!
//! There is no prelude. A built-in name is looked up in the static tables of `crate::builtins` the
//! first time that it is used, and a built-in struct is defined then.

use rustc_hash::FxHashMap;

use super::ScopeId;
use super::builtin_templates::{BuiltinArguments, BuiltinTemplate};
use crate::base::{IdMap, Span, Spelling, Symbol};
use crate::builtins::attributes::Attribute;
use crate::builtins::constants;
use crate::builtins::routines::Routine;
use crate::builtins::signature::Intrinsic;
use crate::types::{SpirvOperand, Ty};

/// The thing that a built-in name refers to.
#[derive(Clone, Copy, Debug)]
pub enum BuiltinEntity {
    /// A type such as `float3` or `void`.
    Type(Ty),
    /// A name that may take template arguments, such as `vector` or `Texture2D`.
    Template(BuiltinTemplate),
    /// The overloads of an intrinsic, such as `mul`.
    Intrinsics(&'static [Intrinsic]),
    /// A pipeline function, such as `TraceRay`.
    Routine(&'static Routine),
    /// A struct such as `RayDesc`.
    Struct(&'static constants::BuiltinStruct),
    /// A named `uint`, such as `RAY_FLAG_NONE`.
    Constant(u32),
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap,
    /// `__decltype`, whose operand is its template argument.
    Decltype,
}

/// The built-in names that have been looked up, and the built-in types that have been defined.
#[derive(Clone, Default)]
pub struct BuiltinCache {
    /// For each name, its place in `entities`, counted from 1. It is 0 until the name is looked up.
    places: IdMap<Spelling, u32>,
    /// The result of each lookup, which is `None` for a name that is not built in.
    entities: Vec<Option<BuiltinEntity>>,
    /// The type of a descriptor heap's entry before it is converted to a resource.
    pub heap_entry_type: Option<Ty>,
    /// The scope of the functions of `dx::HitObject`, once the source has named `dx`.
    pub hit_object_scope: Option<ScopeId>,
    /// The built-in structs, by name.
    pub structs: FxHashMap<&'static str, Ty>,
    /// The marker type of each `vk::integral_constant` and `vk::Literal`, with the operand that it
    /// stands for.
    pub spirv_operands: Vec<(Ty, SpirvOperand)>,
    /// The template and the arguments that first gave each type of inline SPIR-V, for deduction.
    pub spirv_instances: FxHashMap<Ty, (BuiltinTemplate, BuiltinArguments)>,
    /// For each number of a SPIR-V built-in variable, the attribute that first declared it.
    pub spirv_variables: FxHashMap<u32, (Attribute, Span)>,
}

impl BuiltinCache {
    /// Returns the built-in meaning of `name`. Only the first request for a name calls `find`.
    pub fn get_or_find(
        &mut self,
        name: Symbol,
        find: impl FnOnce() -> Option<BuiltinEntity>,
    ) -> Option<BuiltinEntity> {
        if self.places[name] == 0 {
            self.entities.push(find());
            self.places[name] = self.entities.len() as u32;
        }
        self.entities[self.places[name] as usize - 1]
    }
}
