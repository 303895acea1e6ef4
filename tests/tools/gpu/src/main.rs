//! `gpu-run JOB.json` runs a pipeline and prints its buffers as JSON, name to hex strings.
//! `gpu-run --translate DXIL SPIRV` writes what dxil-spirv makes of a container.
//! It is a crate of its own because it calls Vulkan, and because dxil-spirv needs CMake and a C++ compiler.

mod bind;
mod draw;
mod dxil;
mod gpu;
mod job;
mod scene;
mod texture;
mod trace;
mod words;

use anyhow::{Result, bail};
use ash::vk;
use gpu::Gpu;
use job::{Job, Shader};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs;

/// A shader that never ends must not hang its test. This counts the processor's time, so a busy machine does no harm.
const MOST_SECONDS: u64 = 30;

fn main() -> Result<()> {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [job] => run(&serde_json::from_slice(&fs::read(job)?)?),
        [flag, from, to] if flag == "--translate" => save(to, &dxil::translate(&fs::read(from)?)?),
        _ => bail!("usage: gpu-run JOB.json, or gpu-run --translate DXIL SPIRV"),
    }
}

fn save(path: &str, module: &[u32]) -> Result<()> {
    Ok(fs::write(
        path,
        module
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>(),
    )?)
}

fn run(job: &Job) -> Result<()> {
    rlimit::Resource::CPU.set(MOST_SECONDS, MOST_SECONDS)?;
    let gpu = Gpu::open()?;
    let mut linker = dxil::Linker::new(job);
    let stages = job
        .shaders
        .iter()
        .map(|shader| stage(&gpu, shader, &mut linker))
        .collect::<Result<Vec<_>>>()?;
    let point = match (&job.draw, &job.trace) {
        (Some(_), _) => vk::PipelineBindPoint::GRAPHICS,
        (_, Some(_)) => vk::PipelineBindPoint::RAY_TRACING_KHR,
        _ => vk::PipelineBindPoint::COMPUTE,
    };
    let mut outputs = bind::Outputs::default();
    let layout = bind::all(&gpu, job, point, &mut outputs)?;

    match (&job.draw, &job.trace) {
        (Some(draw), _) => draw::record(&gpu, draw, job.groups, &stages, layout, &mut outputs)?,
        (_, Some(tables)) => trace::record(&gpu, tables, job.groups, &stages, layout)?,
        _ => unsafe {
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stages[0])
                .layout(layout);
            let pipeline = gpu
                .device
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                .map_err(|e| e.1)?[0];
            gpu.barrier();
            gpu.device.cmd_bind_pipeline(gpu.commands, point, pipeline);
            gpu.device
                .cmd_dispatch(gpu.commands, job.groups[0], job.groups[1], job.groups[2]);
        },
    }
    gpu.barrier();
    outputs
        .textures
        .iter()
        .for_each(|texture| texture.download(&gpu));
    gpu.finish()?;

    let mut contents: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, buffer) in &outputs.buffers {
        contents
            .entry(name)
            .or_default()
            .push(hex::encode(buffer.read()));
    }
    println!("{}", serde_json::to_string(&contents)?);
    // Unloading the loader while the driver's threads live would crash.
    std::process::exit(0)
}

fn stage(
    gpu: &Gpu,
    shader: &Shader,
    linker: &mut dxil::Linker,
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let bytes = fs::read(&shader.path)?;
    let (words, entry) = if bytes.starts_with(b"DXBC") {
        let words = linker.translate(&bytes, shader)?;
        // For whoever has to find out why the driver refuses it.
        save(&format!("{}.{}.spv", shader.path, shader.entry), &words)?;
        (words, "main")
    } else {
        (
            ash::util::read_spv(&mut std::io::Cursor::new(&bytes))?,
            shader.entry.as_str(),
        )
    };
    let (mut data, mut entries) = (Vec::new(), Vec::new());
    for (id, value) in &shader.constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *id,
            offset: data.len() as u32,
            size: value.0.len(),
        });
        data.extend(&value.0);
    }
    let constants = vk::SpecializationInfo::default()
        .map_entries(entries.leak())
        .data(data.leak());
    let module = unsafe {
        gpu.device
            .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?
    };
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::from_raw(shader.stage))
        .module(module)
        .name(Box::leak(CString::new(entry)?.into_boxed_c_str()))
        .specialization_info(Box::leak(Box::new(constants))))
}
