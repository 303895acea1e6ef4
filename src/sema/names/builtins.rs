//! Finds the built-in meaning of a name, for a name that the source has not declared.

use super::Resolution;
use crate::base::Symbol;
use crate::builtins::{constants, intrinsics, routines, type_names};
use crate::sema::context::CheckContext;
use crate::sema::model::{BuiltinEntity, BuiltinTemplate, LookupFilter, ObjectTemplate};
use crate::types::{Resource, Ty};

fn find_builtin(name: &str, native_16bit: bool) -> Option<BuiltinEntity> {
    let intrinsics = || {
        Some(intrinsics::named(name))
            .filter(|rows| !rows.is_empty())
            .map(BuiltinEntity::Intrinsics)
    };
    let resource = |name| {
        Resource::named(name)
            .map(|resource| BuiltinEntity::Template(BuiltinTemplate::Resource(resource)))
    };
    let constant = || {
        constants::INTEGERS
            .iter()
            .find(|row| row.0 == name)
            .map(|row| BuiltinEntity::Constant(row.1))
    };
    match name {
        "void" => Some(BuiltinEntity::Type(Ty::VOID)),
        "string" => Some(BuiltinEntity::Type(Ty::STRING)),
        "vector" => Some(BuiltinEntity::Template(BuiltinTemplate::Vector)),
        "matrix" => Some(BuiltinEntity::Template(BuiltinTemplate::Matrix)),
        "__decltype" => Some(BuiltinEntity::Decltype),
        "sampler" => resource("SamplerState"),
        "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => Some(BuiltinEntity::Heap),
        _ => type_names::numeric(name, native_16bit)
            .map(BuiltinEntity::Type)
            .or_else(intrinsics)
            .or_else(|| resource(name))
            .or_else(|| routines::function(name).map(BuiltinEntity::Routine))
            .or_else(|| {
                ObjectTemplate::named(name)
                    .map(|template| BuiltinEntity::Template(BuiltinTemplate::Object(template)))
            })
            .or_else(|| {
                constants::STRUCTS
                    .into_iter()
                    .find(|row| row.name == name)
                    .map(BuiltinEntity::Struct)
            })
            .or_else(|| {
                constants::INTEGER_TYPES
                    .contains(&name)
                    .then_some(BuiltinEntity::Type(Ty::UINT))
            })
            .or_else(constant),
    }
}

impl<'a> CheckContext<'a, '_> {
    /// Returns the built-in meaning of a name, whether or not a declaration hides it.
    pub fn lookup_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        let find = || find_builtin(&self.symbols[name], self.options.native_16bit);
        self.model.builtins.get_or_find(name, find)
    }

    /// Returns the built-in meaning of `vk::name`.
    pub(super) fn lookup_vulkan_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        let qualified = self.symbols.intern(&format!("vk::{}", &self.symbols[name]));
        self.lookup_builtin(if self.symbols[name].starts_with("Subpass") {
            name
        } else {
            qualified
        })
    }

    /// Returns what a name without a qualifier refers to, declared or built in. It reports nothing.
    pub fn try_resolve_name(
        &mut self,
        name: Symbol,
        filter: LookupFilter,
    ) -> Option<Resolution<'a>> {
        match self.lookup_unqualified(name, filter) {
            Some(declared) => Some(Resolution::Declared(declared.entity)),
            None => self
                .lookup_unqualified_builtin(name)
                .map(Resolution::Builtin),
        }
    }

    /// Returns the built-in meaning of a name without a qualifier. Inside `namespace vk`, that
    /// includes the `vk::` names.
    pub(super) fn lookup_unqualified_builtin(&mut self, name: Symbol) -> Option<BuiltinEntity> {
        self.lookup_builtin(name).or_else(|| {
            let outermost = *self.namespace_names().first()?;
            (&self.symbols[outermost] == "vk").then(|| self.lookup_vulkan_builtin(name))?
        })
    }
}
