//! Translates DXIL containers to SPIR-V with dxil-spirv, the translator inside vkd3d-proton, so
//! that DXIL can run on a Vulkan driver.
//!
//! DXIL names resources by registers, and the inputs and outputs of stages by semantics. SPIR-V has
//! bindings and locations instead. dxil-spirv asks for each of those through a callback, which it
//! calls a remapper. [`bindings`] answers for resources, and this file for inputs and outputs.

mod bindings;
mod spirv;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use ash::vk::ShaderStageFlags as Stage;
use dxil_spirv::binding::{
    D3dShaderStageIo, VulkanShaderStageIo, VulkanShaderStageIoFlags, VulkanVertexInput,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

use self::bindings::BindingMap;
use crate::job::{Draw, Job, Shader};
use crate::ray_tracing::RECORD_DATA_WORDS;

// A ray tracing shader reads the data of its shader record as the constant buffer `b0, space1`.
const RECORD_DATA_SPACE: u32 = 1;
const RECORD_DATA_REGISTER: u32 = 0;

/// Each output of a mesh shader gets this many locations, which is room for a matrix.
const LOCATIONS_FOR_EACH_SEMANTIC: u32 = 4;

/// Translates a shader that belongs to no job. Each register gets its
/// [fixed binding](crate::job::Register::fixed_binding).
pub fn translate_alone(container: &[u8]) -> Result<Vec<u32>> {
    let blob = parse(container)?;
    let converter = create_converter(&blob, BindingMap::Fixed)?;
    convert(&converter)
}

/// Translates the stages of one pipeline in their order, and tells each stage what it must know of
/// the stage before it.
pub struct PipelineTranslator<'a> {
    job: &'a Job,
    /// The first location after the hull shader's control points, where its patch constants start.
    patch_location: Option<u32>,
    /// The name and the index of each semantic that passes from the mesh shader to the pixel
    /// shader. Direct3D links those two stages by name, and not by the rows of their signatures.
    mesh_semantics: Arc<Mutex<Vec<(String, u32)>>>,
    /// The locations that the mesh shader writes once for each primitive, and not for each vertex.
    /// This is `None` until a mesh shader has been translated.
    per_primitive_locations: Option<Vec<u32>>,
}

impl<'a> PipelineTranslator<'a> {
    pub fn new(job: &'a Job) -> Self {
        PipelineTranslator {
            job,
            patch_location: None,
            mesh_semantics: Arc::default(),
            per_primitive_locations: None,
        }
    }

    /// Translates the next stage of the pipeline, and returns the words of its SPIR-V module.
    pub fn translate(&mut self, container: &[u8], shader: &Shader) -> Result<Vec<u32>> {
        let blob = parse(container)?;
        let mut converter = create_converter(&blob, BindingMap::of_job(self.job))?;
        if self.job.trace.is_some() {
            // The container is a library, which holds all the shaders of the pipeline.
            converter.set_entry_point(&shader.entry)?;
            converter.add_local_root_constants(
                RECORD_DATA_SPACE,
                RECORD_DATA_REGISTER,
                RECORD_DATA_WORDS,
            );
        }
        if let Some(draw) = &self.job.draw {
            describe_draw(&mut converter, draw)?;
        }
        let stage = Stage::from_raw(shader.stage);
        self.link_stage(&mut converter, stage);

        let module = convert(&converter)?;

        // Remember what the next stage must know.
        if stage == Stage::TESSELLATION_CONTROL {
            self.patch_location = Some(converter.patch_location_offset()?);
        } else if stage == Stage::MESH_EXT {
            self.per_primitive_locations = Some(spirv::per_primitive_locations(&module));
        }
        Ok(module)
    }

    /// Makes the locations of a stage agree with those of its neighbour, where the locations that
    /// dxil-spirv chooses by itself would not.
    fn link_stage(&self, converter: &mut Converter, stage: Stage) {
        match stage {
            Stage::TESSELLATION_EVALUATION => {
                if let Some(location) = self.patch_location {
                    converter.set_patch_location_offset(location);
                }
            }
            Stage::MESH_EXT => converter.set_stage_output_remapper(self.mesh_remapper(Vec::new())),
            Stage::FRAGMENT => {
                if let Some(locations) = &self.per_primitive_locations {
                    converter.set_stage_input_remapper(self.mesh_remapper(locations.clone()));
                }
            }
            _ => {}
        }
    }

    /// Returns a remapper that gives a semantic the same location in the mesh shader and in the
    /// pixel shader. Semantics get their locations in the order in which they are first seen.
    fn mesh_remapper(
        &self,
        per_primitive_locations: Vec<u32>,
    ) -> impl FnMut(&D3dShaderStageIo) -> Option<VulkanShaderStageIo> + use<> {
        let mesh_semantics = Arc::clone(&self.mesh_semantics);
        move |element| {
            let semantic = (element.semantic.to_uppercase(), element.semantic_index);
            let index = find_or_add(&mut *mesh_semantics.lock().ok()?, semantic);
            let location = LOCATIONS_FOR_EACH_SEMANTIC * index as u32;

            let flags = if per_primitive_locations.contains(&location) {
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

/// Returns the index of a semantic, after adding it to the list if it is new.
fn find_or_add(semantics: &mut Vec<(String, u32)>, semantic: (String, u32)) -> usize {
    if let Some(index) = semantics.iter().position(|known| *known == semantic) {
        return index;
    }
    semantics.push(semantic);
    semantics.len() - 1
}

/// Tells the converter the number of samples, and the location of each vertex attribute.
fn describe_draw(converter: &mut Converter, draw: &Draw) -> Result<()> {
    converter.add_option(&ConverterOption::RasterizerSampleCount {
        sample_count: draw.samples,
        spec_constant: false,
    })?;

    let mut semantics = Vec::new();
    for attribute in &draw.attributes {
        semantics.push(attribute.semantic.to_uppercase());
    }
    converter.set_vertex_input_remapper(move |input| {
        let location = find_attribute(&semantics, &input.semantic, input.semantic_index);
        Some(VulkanVertexInput {
            location: location.unwrap_or(input.start_row),
        })
    });
    Ok(())
}

/// Returns the location of a vertex attribute, given the upper-case semantics of all of them.
/// Semantics ignore case, and `COLOR` is the same as `COLOR0`.
fn find_attribute(semantics: &[String], name: &str, index: u32) -> Option<u32> {
    let name = name.to_uppercase();
    let indexed_name = format!("{name}{index}");
    let location = semantics
        .iter()
        .position(|semantic| *semantic == indexed_name || (*semantic == name && index == 0))?;
    Some(location as u32)
}

fn parse(container: &[u8]) -> Result<ParsedBlob> {
    ParsedBlob::parse(container).context("dxil-spirv cannot read the container")
}

/// Creates a converter that knows what lavapipe supports, and where the resources are.
fn create_converter(blob: &ParsedBlob, bindings: BindingMap) -> Result<Converter> {
    let mut converter = Converter::new(blob)?;
    let options = [
        ConverterOption::SsboAlignment { alignment: 1 },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::StorageInputOutput16Bit { supported: true },
        ConverterOption::ScalarBlockLayout {
            supported: true,
            supports_per_component_robustness: false,
        },
        ConverterOption::ShaderRayTracingPrimitiveCulling { supported: true },
    ];
    for option in &options {
        converter.add_option(option)?;
    }
    bindings.set_remappers(&mut converter);
    Ok(converter)
}

/// Runs a converter, and returns the words of its module.
fn convert(converter: &Converter) -> Result<Vec<u32>> {
    converter
        .run()
        .context("dxil-spirv cannot translate the shader")?;
    Ok(spirv::repair_switches(&converter.compiled_spirv()?))
}
