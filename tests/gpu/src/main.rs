//! `gpu-run JOB.json` runs a pipeline and prints its buffers as JSON, name to hex strings.
//! It is a crate of its own because it calls Vulkan, and because dxil-spirv needs CMake and a C++ compiler.

mod bind;
mod draw;
mod dxil;
mod gpu;
mod job;

use anyhow::{Result, bail};
use ash::vk;
use gpu::Gpu;
use job::{Job, Shader};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs;

fn main() -> Result<()> {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [job] => run(&serde_json::from_slice(&fs::read(job)?)?),
        _ => bail!("usage: gpu-run JOB.json"),
    }
}

fn run(job: &Job) -> Result<()> {
    let gpu = Gpu::open()?;
    let stages = job.shaders.iter().map(|shader| stage(&gpu, shader, job)).collect::<Result<Vec<_>>>()?;
    let point = if job.draw.is_some() { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE };
    let mut outputs = bind::Outputs::default();
    let layout = bind::all(&gpu, job, point, &mut outputs)?;

    match &job.draw {
        Some(draw) => draw::record(&gpu, draw, &stages, layout, &mut outputs)?,
        None => unsafe {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            let pipeline =
                gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|e| e.1)?[0];
            gpu.barrier();
            gpu.device.cmd_bind_pipeline(gpu.commands, point, pipeline);
            gpu.device.cmd_dispatch(gpu.commands, job.groups[0], job.groups[1], job.groups[2]);
        },
    }
    gpu.barrier();
    outputs.textures.iter().for_each(|texture| gpu.download(texture));
    gpu.finish()?;

    let mut contents: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, buffer) in &outputs.buffers {
        contents.entry(name).or_default().push(hex::encode(buffer.read()));
    }
    println!("{}", serde_json::to_string(&contents)?);
    // Unloading the loader while the driver's threads live would crash.
    std::process::exit(0)
}

fn stage(gpu: &Gpu, shader: &Shader, job: &Job) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let bytes = fs::read(&shader.path)?;
    let (words, entry) = if bytes.starts_with(b"DXBC") {
        (dxil::to_spirv(&bytes, job)?, "main")
    } else {
        (ash::util::read_spv(&mut std::io::Cursor::new(&bytes))?, shader.entry.as_str())
    };
    let (mut data, mut entries) = (Vec::new(), Vec::new());
    for (id, value) in &shader.constants {
        entries.push(vk::SpecializationMapEntry { constant_id: *id, offset: data.len() as u32, size: value.0.len() });
        data.extend(&value.0);
    }
    let constants = vk::SpecializationInfo::default().map_entries(entries.leak()).data(data.leak());
    let module = unsafe { gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)? };
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::from_raw(shader.stage))
        .module(module)
        .name(Box::leak(CString::new(entry)?.into_boxed_c_str()))
        .specialization_info(Box::leak(Box::new(constants))))
}
