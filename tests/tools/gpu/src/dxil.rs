//! Turns DXIL containers into SPIR-V with dxil-spirv, the translator inside vkd3d-proton.

use crate::job::{Job, Shader, fixed_binding};
use crate::trace::RECORD_WORDS;
use crate::words::{mend_switches, per_primitive_locations};
use anyhow::{Context, Result};
use ash::vk::ShaderStageFlags as Stage;
use dxil_spirv::binding::*;
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// The set, the binding and the counter's binding for a register's class, space and number.
trait Slots: Fn((char, u32, u32)) -> Option<[u32; 3]> + Clone + Send + 'static {}
impl<F: Fn((char, u32, u32)) -> Option<[u32; 3]> + Clone + Send + 'static> Slots for F {}

/// One shader alone, with each register at its [`fixed_binding`].
pub fn translate(container: &[u8]) -> Result<Vec<u32>> {
    let blob = parse(container)?;
    let slots = |(class, space, number)| {
        Some([
            0,
            fixed_binding(class, space, number),
            fixed_binding('c', space, number),
        ])
    };
    finish(&converter(&blob, slots)?)
}

/// Translates the stages of a pipeline in their order, and tells each what it must know of the one before.
pub struct Linker<'a> {
    job: &'a Job,
    /// The first location after a hull shader's control points.
    patch_location: Option<u32>,
    /// The semantics that a mesh shader writes. Direct3D links these to a pixel shader by name.
    mesh_outputs: Arc<Mutex<Vec<(String, u32)>>>,
    /// The locations that a mesh shader writes once for each primitive.
    per_primitive: Option<Vec<u32>>,
}

impl<'a> Linker<'a> {
    pub fn new(job: &'a Job) -> Self {
        Linker {
            job,
            patch_location: None,
            mesh_outputs: Arc::default(),
            per_primitive: None,
        }
    }

    pub fn translate(&mut self, container: &[u8], shader: &Shader) -> Result<Vec<u32>> {
        let resources = self.job.resources.iter();
        let slots: BTreeMap<_, _> = resources
            .map(|r| {
                (
                    r.register,
                    [r.set, r.binding, r.counter_binding.unwrap_or(0)],
                )
            })
            .collect();
        let blob = parse(container)?;
        let mut converter = converter(&blob, move |register| slots.get(&register).copied())?;
        if self.job.trace.is_some() {
            converter.set_entry_point(&shader.entry)?;
            converter.add_local_root_constants(1, 0, RECORD_WORDS);
        }
        if let Some(draw) = &self.job.draw {
            converter.add_option(&ConverterOption::RasterizerSampleCount {
                sample_count: draw.samples,
                spec_constant: false,
            })?;
            let semantics: Vec<String> = draw
                .attributes
                .iter()
                .map(|attribute| attribute.0.to_uppercase())
                .collect();
            converter.set_vertex_input_remapper(move |input| {
                let name = input.semantic.to_uppercase();
                let indexed = format!("{name}{}", input.semantic_index);
                let location = semantics
                    .iter()
                    .position(|s| *s == indexed || (*s == name && input.semantic_index == 0));
                Some(VulkanVertexInput {
                    location: location.map_or(input.start_row, |l| l as u32),
                })
            });
        }
        let stage = Stage::from_raw(shader.stage);
        match (stage, self.patch_location, &self.per_primitive) {
            (Stage::TESSELLATION_EVALUATION, Some(location), _) => {
                converter.set_patch_location_offset(location)
            }
            (Stage::MESH_EXT, ..) => converter.set_stage_output_remapper(self.by_name(Vec::new())),
            (Stage::FRAGMENT, _, Some(locations)) => {
                converter.set_stage_input_remapper(self.by_name(locations.clone()))
            }
            _ => {}
        }
        let words = finish(&converter)?;
        match stage {
            Stage::TESSELLATION_CONTROL => {
                self.patch_location = Some(converter.patch_location_offset()?)
            }
            Stage::MESH_EXT => self.per_primitive = Some(per_primitive_locations(&words)),
            _ => {}
        }
        Ok(words)
    }

    /// Gives each semantic four locations of its own, which is room for a matrix.
    fn by_name(
        &self,
        per_primitive: Vec<u32>,
    ) -> impl FnMut(&D3dShaderStageIo) -> Option<VulkanShaderStageIo> + use<> {
        let known = self.mesh_outputs.clone();
        move |element| {
            let (mut known, semantic) = (
                known.lock().ok()?,
                (element.semantic.to_uppercase(), element.semantic_index),
            );
            if !known.contains(&semantic) {
                known.push(semantic.clone());
            }
            let location = 4 * known.iter().position(|other| *other == semantic)? as u32;
            let flags = if per_primitive.contains(&location) {
                VulkanShaderStageIoFlags::PerPrimitive
            } else {
                VulkanShaderStageIoFlags::None
            };
            Some(VulkanShaderStageIo {
                location,
                component: 0,
                flags,
            })
        }
    }
}

fn parse(container: &[u8]) -> Result<ParsedBlob> {
    ParsedBlob::parse(container).context("dxil-spirv cannot read the container")
}

fn finish(converter: &Converter) -> Result<Vec<u32>> {
    converter
        .run()
        .context("dxil-spirv cannot translate the shader")?;
    Ok(mend_switches(&converter.compiled_spirv()?))
}

fn at(set: u32, binding: u32, descriptor_type: VulkanDescriptorType) -> VulkanBinding {
    let bindless = Bindless {
        heap_root_offset: 0,
        use_heap: false,
    };
    VulkanBinding {
        set,
        binding,
        root_constant_index: 0,
        bindless,
        descriptor_type,
    }
}

/// The bindings of a resource and of its counter.
fn find(
    slots: &impl Slots,
    class: char,
    d3d: &D3dBinding,
) -> Option<(VulkanBinding, VulkanBinding)> {
    let Some([set, binding, counter]) = slots((class, d3d.register_space, d3d.register_index))
    else {
        eprintln!(
            "the shader uses {class}{}, space{}, which the case does not bind",
            d3d.register_index, d3d.register_space
        );
        return None;
    };
    let kind = match d3d.kind {
        ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
        _ => VulkanDescriptorType::Identity,
    };
    Some((
        at(set, binding, kind),
        at(set, counter, VulkanDescriptorType::Ssbo),
    ))
}

fn converter(blob: &ParsedBlob, slots: impl Slots) -> Result<Converter> {
    let mut converter = Converter::new(blob)?;
    for option in [
        ConverterOption::SsboAlignment { alignment: 1 },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::StorageInputOutput16Bit { supported: true },
        ConverterOption::ScalarBlockLayout {
            supported: true,
            supports_per_component_robustness: false,
        },
        ConverterOption::ShaderRayTracingPrimitiveCulling { supported: true },
    ] {
        converter.add_option(&option)?;
    }
    let offset_binding = at(0, 0, VulkanDescriptorType::Identity);
    let known = slots.clone();
    converter.set_srv_remapper(move |d3d| {
        find(&known, 't', d3d).map(|(buffer_binding, _)| SrvVulkanBinding {
            buffer_binding,
            offset_binding,
        })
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
    converter.set_cbv_remapper(move |d3d| {
        find(&known, 'b', d3d).map(|(b, _)| CbvVulkanBinding::Uniform(b))
    });
    converter.set_sampler_remapper(move |d3d| find(&slots, 's', d3d).map(|(b, _)| b));
    Ok(converter)
}
