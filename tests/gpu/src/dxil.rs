//! Turns a DXIL container into SPIR-V with dxil-spirv, the translator inside vkd3d-proton.

use crate::job::Job;
use anyhow::{Context, Result};
use dxil_spirv::binding::*;
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

#[derive(Clone)]
struct Slot {
    register: (char, u32, u32),
    set: u32,
    binding: u32,
    counter: u32,
}

fn at(set: u32, binding: u32, descriptor_type: VulkanDescriptorType) -> VulkanBinding {
    let bindless = Bindless { heap_root_offset: 0, use_heap: false };
    VulkanBinding { set, binding, root_constant_index: 0, bindless, descriptor_type }
}

fn find(slots: &[Slot], class: char, d3d: &D3dBinding) -> Option<(VulkanBinding, VulkanBinding)> {
    let register = (class, d3d.register_space, d3d.register_index);
    let Some(slot) = slots.iter().find(|slot| slot.register == register) else {
        eprintln!("the shader uses {class}{}, space{}, which the case does not bind", register.2, register.1);
        return None;
    };
    let kind = match d3d.kind {
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
        _ => VulkanDescriptorType::Identity,
    };
    Some((at(slot.set, slot.binding, kind), at(slot.set, slot.counter, VulkanDescriptorType::Ssbo)))
}

pub fn to_spirv(container: &[u8], job: &Job) -> Result<Vec<u32>> {
    let blob = ParsedBlob::parse(container).context("dxil-spirv cannot read the container")?;
    let mut converter = Converter::new(&blob)?;
    for option in [
        ConverterOption::SsboAlignment { alignment: 1 },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::StorageInputOutput16Bit { supported: true },
        ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: false },
    ] {
        converter.add_option(&option)?;
    }
    bind(&mut converter, job);
    converter.run().context("dxil-spirv cannot translate the shader")?;
    Ok(converter.compiled_spirv()?)
}

fn bind(converter: &mut Converter, job: &Job) {
    let slots: Vec<Slot> = job
        .resources
        .iter()
        .map(|r| Slot { register: r.register, set: r.set, binding: r.binding, counter: r.counter_binding.unwrap_or(0) })
        .collect();
    let offset_binding = at(0, 0, VulkanDescriptorType::Identity);

    let known = slots.clone();
    converter.set_srv_remapper(move |d3d| {
        find(&known, 't', d3d).map(|(buffer_binding, _)| SrvVulkanBinding { buffer_binding, offset_binding })
    });
    let known = slots.clone();
    converter.set_uav_remapper(move |d3d| {
        find(&known, 'u', &d3d.binding).map(|(buffer_binding, counter_binding)| UavVulkanBinding {
            buffer_binding,
            counter_binding,
            offset_binding,
        })
    });
    let known = slots.clone();
    converter.set_cbv_remapper(move |d3d| find(&known, 'b', d3d).map(|(b, _)| CbvVulkanBinding::Uniform(b)));
    converter.set_sampler_remapper(move |d3d| find(&slots, 's', d3d).map(|(b, _)| b));

    let semantics: Vec<String> =
        job.draw.iter().flat_map(|draw| &draw.attributes).map(|a| a.0.to_uppercase()).collect();
    converter.set_vertex_input_remapper(move |input| {
        let name = input.semantic.to_uppercase();
        let indexed = format!("{name}{}", input.semantic_index);
        let location = semantics.iter().position(|s| *s == indexed || (*s == name && input.semantic_index == 0));
        Some(VulkanVertexInput { location: location.map_or(input.start_row, |l| l as u32) })
    });
}
