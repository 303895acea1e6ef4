//! Finds the built-in meaning of a name, such as `float4`, `Texture2D` or `dot`.
//!
//! The built-in names are in no scope. A name that the source has not declared is sought in the
//! static tables of `crate::builtins` when it is first used, and the model caches the answer.

use super::Resolution;
use crate::base::Symbol;
use crate::builtins::{constants, intrinsics, nodes, routines, type_names};
use crate::sema::context::CheckContext;
use crate::sema::model::{BuiltinEntity, BuiltinTemplate, LookupFilter, ObjectTemplate};
use crate::types::{Resource, Ty};

impl<'a> CheckContext<'a, '_> {
    /// Returns what a name without a qualifier refers to, declared or built in. It reports nothing.
    pub fn try_resolve_name(
        &mut self,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<Resolution<'a>> {
        if let Some(declared) = self.lookup_unqualified(name, filter) {
            return Some(Resolution::Declared(declared.entity));
        }
        let builtin = self.lookup_unqualified_builtin(name)?;
        Some(Resolution::Builtin(builtin))
    }

    /// Returns the built-in meaning of a name, whether or not a declaration hides it.
    pub fn lookup_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        let find = || find_builtin(&self.symbols[name], self.options.native_16bit);
        self.model.builtins.get_or_find(name, find)
    }

    /// Returns the built-in meaning of a name without a qualifier. Inside `namespace vk`, that
    /// includes the `vk::` names.
    pub(super) fn lookup_unqualified_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        if let Some(builtin) = self.lookup_builtin(name) {
            return Some(builtin);
        }

        let outermost_namespace = *self.namespace_names().first()?;
        if &self.symbols[outermost_namespace] != "vk" {
            return None;
        }
        self.lookup_vulkan_builtin(name)
    }

    /// Returns the built-in meaning of `vk::name`.
    pub(super) fn lookup_vulkan_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        // The tables spell these names with their `vk::`, except for the subpass inputs.
        let qualified = self.symbols.intern(&format!("vk::{}", &self.symbols[name]));
        if self.symbols[name].starts_with("Subpass") {
            self.lookup_builtin(name)
        } else {
            self.lookup_builtin(qualified)
        }
    }
}

/// Finds a built-in name without the cache. `native_16bit` is `-enable-16bit-types`, which adds
/// some numeric types and changes others.
pub fn find_builtin(name: &str, native_16bit: bool) -> Option<BuiltinEntity> {
    match name {
        "void" => Some(BuiltinEntity::Type(Ty::VOID)),
        "string" => Some(BuiltinEntity::Type(Ty::STRING)),
        "vector" => Some(BuiltinEntity::Template(BuiltinTemplate::Vector)),
        "matrix" => Some(BuiltinEntity::Template(BuiltinTemplate::Matrix)),
        "__decltype" => Some(BuiltinEntity::Decltype),
        "sampler" => find_in_tables("SamplerState", native_16bit),
        "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => Some(BuiltinEntity::Heap),
        _ => find_in_tables(name, native_16bit),
    }
}

/// Returns the built-in names that an editor offers, each with any namespace. Of the matrices, only
/// the square ones are among them. A name may be listed more than once.
pub fn builtin_names() -> Vec<String> {
    let mut names = vec!["void", "vector", "matrix"];
    names.extend(["ResourceDescriptorHeap", "SamplerDescriptorHeap"]);
    names.extend(intrinsics::TABLE.iter().map(|row| row.name));
    names.extend(routines::TABLE.iter().map(|row| row.name));
    names.push(nodes::REMAINING_RECURSION.name);
    names.extend(ObjectTemplate::names());
    names.extend(constants::STRUCTS.iter().map(|row| row.name));
    names.extend(constants::INTEGER_TYPES);
    names.extend(constants::INTEGERS.iter().map(|(name, _)| name));

    let mut names: Vec<String> = names.into_iter().map(String::from).collect();
    names.extend(type_names::common());
    names.extend(Resource::names());
    names
}

fn find_in_tables(name: &str, native_16bit: bool) -> Option<BuiltinEntity> {
    if let Some(ty) = type_names::numeric(name, native_16bit) {
        return Some(BuiltinEntity::Type(ty));
    }
    let overloads = intrinsics::named(name);
    if !overloads.is_empty() {
        return Some(BuiltinEntity::Intrinsics(overloads));
    }
    if let Some(resource) = Resource::named(name) {
        return Some(BuiltinEntity::Template(BuiltinTemplate::Resource(resource)));
    }
    if let Some(routine) = routines::function(name) {
        return Some(BuiltinEntity::Routine(routine));
    }
    if name == nodes::REMAINING_RECURSION.name {
        return Some(BuiltinEntity::Routine(&nodes::REMAINING_RECURSION));
    }
    if let Some(object) = ObjectTemplate::named(name) {
        return Some(BuiltinEntity::Template(BuiltinTemplate::Object(object)));
    }
    if let Some(row) = constants::STRUCTS.into_iter().find(|row| row.name == name) {
        return Some(BuiltinEntity::Struct(row));
    }
    if constants::INTEGER_TYPES.contains(&name) {
        return Some(BuiltinEntity::Type(Ty::UINT));
    }

    let &(_, value) = constants::INTEGERS
        .iter()
        .find(|&&(known, _)| known == name)?;
    Some(BuiltinEntity::Constant(value))
}
