//! Declares the variables that carry a struct to another shader: ray payloads, callable data, hit
//! attributes, and the payload that an amplification shader gives to a mesh shader.
//!
//! The IR passes these structs as values, but SPIR-V wants each in a variable of a special storage
//! class. A module has one such variable for each class and type.

use indexmap::IndexMap;
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxBuildHasher;

use super::resources::Resources;
use crate::base::Result;
use crate::spirv::module::extensions;
use crate::spirv::types::{AccessChain, Builder};
use crate::types::Ty;

/// The payload variables that have been declared.
#[derive(Default)]
pub struct Payloads {
    /// A variable's position in this map is its location.
    variables: IndexMap<(StorageClass, Ty), AccessChain, FxBuildHasher>,
}

pub struct PayloadVariable {
    pub chain: AccessChain,
    /// The number by which the instructions of `SPV_NV_ray_tracing` name the variable.
    pub location: u32,
}

impl Payloads {
    /// The variable of this class that holds a `ty` in the value's own type.
    pub fn variable(&mut self, b: &mut Builder, class: StorageClass, ty: Ty) -> PayloadVariable {
        let cached = self.variables.entry((class, ty));
        let location = cached.index() as u32;
        let chain = cached.or_insert_with(|| {
            let variable = b.variable(class, ty, None);
            if let StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR = class {
                b.writer
                    .decorate_with(variable, Decoration::Location, location);
            }
            AccessChain::new(class, variable, ty)
        });
        PayloadVariable {
            chain: chain.clone(),
            location,
        }
    }

    /// The payload between an amplification shader and a mesh shader.
    ///
    /// `direction` is `Output` in the first and `Input` in the second. It matters only for
    /// `SPV_NV_mesh_shader`, where the payload is a block of that class with an explicit layout.
    pub fn mesh_payload(
        &mut self,
        b: &mut Builder,
        resources: &mut Resources,
        ty: Ty,
        direction: StorageClass,
    ) -> Result<AccessChain> {
        if !extensions::uses_nv_mesh_shaders(b.spirv_options()) {
            return Ok(self
                .variable(b, StorageClass::TaskPayloadWorkgroupEXT, ty)
                .chain);
        }
        if let Some(known) = self.variables.get(&(direction, ty)) {
            return Ok(known.clone());
        }

        let form = resources.types.nv_task_block(b, ty)?;
        let block_type = form.type_id(b, ty);
        let variable = b.writer.variable(direction, block_type, None);
        let chain = AccessChain::new(direction, variable, ty).with_form(form);
        self.variables.insert((direction, ty), chain.clone());
        Ok(chain)
    }
}
