//! Tells dxil-spirv the Vulkan set and binding of the resource in each of Direct3D's registers.

use std::collections::BTreeMap;

use dxil_spirv::Converter;
use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding,
    VulkanBinding, VulkanDescriptorType,
};

use crate::job::{Job, Register, RegisterClass};

/// A way to find the descriptors of a register.
#[derive(Clone)]
pub enum BindingMap {
    /// Every register has its [fixed binding](Register::fixed_binding) in set 0.
    Fixed,
    /// Only the registers of a job's resources are bound.
    Listed(BTreeMap<Register, Descriptors>),
}

/// Where the descriptors of one resource are.
#[derive(Clone, Copy)]
pub struct Descriptors {
    set: u32,
    binding: u32,
    /// This is not used unless the resource has a counter.
    counter_binding: u32,
}

/// The bindings of a resource and of its counter, as dxil-spirv takes them.
struct Remapped {
    resource: VulkanBinding,
    counter: VulkanBinding,
}

impl BindingMap {
    pub fn of_job(job: &Job) -> BindingMap {
        let mut by_register = BTreeMap::new();
        for resource in &job.resources {
            let descriptors = Descriptors {
                set: resource.set,
                binding: resource.binding,
                counter_binding: resource.counter_binding.unwrap_or(0),
            };
            by_register.insert(resource.register, descriptors);
        }
        BindingMap::Listed(by_register)
    }

    /// Gives a converter one callback for each class of register. The translation fails if a
    /// callback returns `None`.
    pub fn set_remappers(self, converter: &mut Converter) {
        // dxil-spirv can read the offset of a buffer's view from a second buffer. Every view here
        // starts at the start of its buffer, so this binding is only a placeholder.
        let offset_binding = vulkan_binding(0, 0, VulkanDescriptorType::Identity);

        let map = self.clone();
        converter.set_srv_remapper(move |srv| {
            let remapped = map.remap(RegisterClass::Srv, srv)?;
            Some(SrvVulkanBinding {
                buffer_binding: remapped.resource,
                offset_binding,
            })
        });

        let map = self.clone();
        converter.set_uav_remapper(move |uav| {
            let remapped = map.remap(RegisterClass::Uav, &uav.binding)?;
            Some(UavVulkanBinding {
                buffer_binding: remapped.resource,
                counter_binding: remapped.counter,
                offset_binding,
            })
        });

        let map = self.clone();
        converter.set_cbv_remapper(move |cbv| {
            let remapped = map.remap(RegisterClass::Cbv, cbv)?;
            Some(CbvVulkanBinding::Uniform(remapped.resource))
        });

        converter.set_sampler_remapper(move |sampler| {
            let remapped = self.remap(RegisterClass::Sampler, sampler)?;
            Some(remapped.resource)
        });
    }

    /// Finds the bindings of a resource that the shader uses, or prints that it is not bound.
    fn remap(&self, class: RegisterClass, resource: &D3dBinding) -> Option<Remapped> {
        let register = Register {
            class,
            space: resource.register_space,
            number: resource.register_index,
        };
        let Some(descriptors) = self.find(register) else {
            eprintln!("the shader uses {register}, which the case does not bind");
            return None;
        };

        // Raw and structured buffers are storage buffers (SSBOs), as they are in hlslc's SPIR-V.
        // `Identity` leaves any other resource as the type of descriptor that it is in DXIL.
        let descriptor_type = match resource.kind {
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
            _ => VulkanDescriptorType::Identity,
        };
        let set = descriptors.set;
        Some(Remapped {
            resource: vulkan_binding(set, descriptors.binding, descriptor_type),
            counter: vulkan_binding(set, descriptors.counter_binding, VulkanDescriptorType::Ssbo),
        })
    }

    fn find(&self, register: Register) -> Option<Descriptors> {
        match self {
            BindingMap::Fixed => Some(Descriptors {
                set: 0,
                binding: register.fixed_binding(),
                counter_binding: register.fixed_counter_binding(),
            }),
            BindingMap::Listed(by_register) => by_register.get(&register).copied(),
        }
    }
}

/// Describes a plain binding, which is not an index into a descriptor heap.
fn vulkan_binding(set: u32, binding: u32, descriptor_type: VulkanDescriptorType) -> VulkanBinding {
    VulkanBinding {
        set,
        binding,
        root_constant_index: 0,
        bindless: Bindless {
            heap_root_offset: 0,
            use_heap: false,
        },
        descriptor_type,
    }
}
