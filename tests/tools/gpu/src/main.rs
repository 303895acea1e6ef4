//! The Vulkan runner, which executes compiled shaders for the tests.
//!
//! - `gpu-run JOB.json` runs the pipeline that a [`Job`] describes: a dispatch, a draw or a launch
//!   of rays. It prints what the buffers and textures hold afterwards, as [`Outputs::to_json`]
//!   describes.
//! - `gpu-run --translate DXIL SPIRV` writes the SPIR-V that dxil-spirv makes of a DXIL container.
//!
//! The runner is a package of its own because calls of Vulkan are `unsafe`, and because dxil-spirv
//! needs CMake and a C++ compiler.

mod acceleration_structure;
mod compute;
mod descriptors;
mod draw;
mod dxil;
mod gpu;
mod job;
mod outputs;
mod ray_tracing;
mod shader;
mod texture;

use std::{env, fs, process};

use anyhow::{Result, bail};
use ash::vk;

use crate::gpu::Gpu;
use crate::job::Job;
use crate::outputs::Outputs;

/// A shader that never ends must not hang its test. The limit counts CPU time and not the time on
/// the clock, so a busy machine does not reach it sooner.
const CPU_SECONDS_LIMIT: u64 = 30;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [job_path] => {
            let job = serde_json::from_slice(&fs::read(job_path)?)?;
            run_and_exit(&job)
        }
        [flag, dxil_path, spirv_path] if flag == "--translate" => {
            let module = dxil::translate_alone(&fs::read(dxil_path)?)?;
            shader::write_module(spirv_path, &module)
        }
        _ => bail!("usage: gpu-run JOB.json, or gpu-run --translate DXIL SPIRV"),
    }
}

/// Runs a job, prints its outputs and ends the process. Returns only on an error.
fn run_and_exit(job: &Job) -> Result<()> {
    rlimit::Resource::CPU.set(CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT)?;
    let gpu = Gpu::open()?;
    let stages = shader::create_stages(&gpu, job)?;

    let mut outputs = Outputs::default();
    let layout = descriptors::bind_resources(&gpu, job, bind_point(job), &mut outputs)?;
    if let Some(draw) = &job.draw {
        draw::record(&gpu, draw, job.groups, &stages, layout, &mut outputs)?;
    } else if let Some(tables) = &job.trace {
        ray_tracing::record(&gpu, tables, job.groups, &stages, layout)?;
    } else {
        compute::record(&gpu, job.groups, stages[0], layout)?;
    }

    gpu.barrier();
    outputs.record_downloads(&gpu);
    gpu.submit_and_wait()?;
    println!("{}", outputs.to_json()?);

    // Dropping `gpu` would unload Vulkan's loader while the driver's threads run, and crash.
    process::exit(0)
}

fn bind_point(job: &Job) -> vk::PipelineBindPoint {
    if job.draw.is_some() {
        vk::PipelineBindPoint::GRAPHICS
    } else if job.trace.is_some() {
        vk::PipelineBindPoint::RAY_TRACING_KHR
    } else {
        vk::PipelineBindPoint::COMPUTE
    }
}
