//! The Direct3D 12 runner, which executes a DXIL compute shader on vkd3d, Wine's Direct3D 12.
//!
//! `direct3d-run JOB.json` takes the same jobs as the Vulkan runner, `gpu-run`, and prints the same
//! JSON: an object that maps the name of each resource to the bytes of its elements, in
//! hexadecimal. If the device lacks something that the shader needs, the runner prints a JSON
//! string that says what is lacking instead.

mod api;
mod descriptors;
mod device;
mod formats;
#[allow(
    dead_code,
    reason = "a compute shader needs only a part of what a job can say"
)]
#[path = "../../gpu/src/job.rs"]
mod job;
mod requirements;
mod resource;
mod views;

use std::collections::BTreeMap;
use std::{env, fs, process};

use anyhow::{Context, Result};
use serde_json::json;

use crate::api::*;
use crate::device::Device;
use crate::job::Job;
use crate::views::Outputs;

/// A shader that never ends must not hang its test. The limit counts CPU time and not the time on
/// the clock, so a busy machine does not reach it sooner.
const CPU_SECONDS_LIMIT: u64 = 30;

fn main() -> Result<()> {
    rlimit::Resource::CPU.set(CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT)?;
    let job_path = env::args().nth(1).context("usage: direct3d-run JOB.json")?;
    let job: Job = serde_json::from_slice(&fs::read(job_path)?)?;
    let container = fs::read(&job.shaders[0].path)?;

    // Unloading vkd3d while its threads run would crash, so the device is never dropped.
    let device = Box::leak(Box::new(Device::open()?));
    if let Some(reason) = requirements::find_unmet(device, &container)? {
        println!("{}", json!(reason));
    } else {
        let outputs = record_dispatch(device, &job, &container)?;
        println!("{}", json!(run_and_read_back(device, outputs)?));
    }
    process::exit(0)
}

/// Records the commands that fill and bind a job's resources and dispatch its shader. Returns the
/// buffers and the textures.
fn record_dispatch(device: &Device, job: &Job, container: &[u8]) -> Result<Outputs> {
    let mut outputs = Outputs::new();
    let description = D3D12_COMPUTE_PIPELINE_STATE_DESC {
        pRootSignature: descriptors::bind_resources(device, job, &mut outputs)?,
        CS: D3D12_SHADER_BYTECODE {
            pShaderBytecode: container.as_ptr().cast(),
            BytecodeLength: container.len() as SIZE_T,
        },
        ..Default::default()
    };

    let [x, y, z] = job.groups;
    unsafe {
        let pipeline = create!(device.handle, CreateComputePipelineState(&description))?;
        call!(device.commands, SetPipelineState(pipeline));
        call!(device.commands, Dispatch(x, y, z));
    }
    Ok(outputs)
}

/// Runs the recorded commands, and returns the hexadecimal bytes of each element of each output.
fn run_and_read_back(
    device: &Device,
    mut outputs: Outputs,
) -> Result<BTreeMap<String, Vec<String>>> {
    let mut readback_buffers = Vec::new();
    for (_, resource) in &mut outputs {
        readback_buffers.push(resource.record_download(device)?);
    }
    device.submit_and_wait()?;

    let mut contents: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((name, resource), readback) in outputs.into_iter().zip(readback_buffers) {
        let elements = contents.entry(name).or_default();
        elements.push(hex::encode(resource.read_download(readback)?));
    }
    Ok(contents)
}
