//! Loads the shaders of a job as the stages of a Vulkan pipeline. DXIL is translated to SPIR-V.
//!
//! Vulkan describes a stage by a struct that points to the entry point's name and to the
//! specialization constants. Those are leaked, so that the struct can be returned.

use std::ffi::CString;
use std::fs;
use std::io::Cursor;

use anyhow::Result;
use ash::vk;

use crate::dxil::PipelineTranslator;
use crate::gpu::Gpu;
use crate::job::{Job, Shader};

/// The first bytes of a DXIL container.
const CONTAINER_MAGIC: &[u8] = b"DXBC";

/// Creates a shader module for each shader of a job, and returns the stages in the job's order.
pub fn create_stages(
    gpu: &Gpu,
    job: &Job,
) -> Result<Vec<vk::PipelineShaderStageCreateInfo<'static>>> {
    let mut translator = PipelineTranslator::new(job);
    let mut stages = Vec::new();
    for shader in &job.shaders {
        let bytes = fs::read(&shader.path)?;
        if bytes.starts_with(CONTAINER_MAGIC) {
            let module = translator.translate(&bytes, shader)?;
            // Leave the translation for whoever has to find out why the driver refuses it.
            write_module(&format!("{}.{}.spv", shader.path, shader.entry), &module)?;
            // dxil-spirv names every entry point `main`.
            stages.push(create_stage(gpu, shader, &module, "main")?);
        } else {
            let module = ash::util::read_spv(&mut Cursor::new(&bytes))?;
            stages.push(create_stage(gpu, shader, &module, &shader.entry)?);
        }
    }
    Ok(stages)
}

/// Writes a SPIR-V module to a file.
pub fn write_module(path: &str, module: &[u32]) -> Result<()> {
    let bytes: Vec<u8> = module.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(fs::write(path, bytes)?)
}

fn create_stage(
    gpu: &Gpu,
    shader: &Shader,
    code: &[u32],
    entry_point: &str,
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let info = vk::ShaderModuleCreateInfo::default().code(code);
    let module = unsafe { gpu.device.create_shader_module(&info, None)? };

    let name = Box::leak(CString::new(entry_point)?.into_boxed_c_str());
    let specialization = Box::leak(Box::new(specialization_info(shader)));
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::from_raw(shader.stage))
        .module(module)
        .name(name)
        .specialization_info(specialization))
}

/// Packs the values of a shader's specialization constants into one block of bytes, with an entry
/// for each constant that says where its value is.
fn specialization_info(shader: &Shader) -> vk::SpecializationInfo<'static> {
    let mut data = Vec::new();
    let mut entries = Vec::new();
    for (id, value) in &shader.constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *id,
            offset: data.len() as u32,
            size: value.len(),
        });
        data.extend_from_slice(value);
    }
    vk::SpecializationInfo::default()
        .map_entries(entries.leak())
        .data(data.leak())
}
