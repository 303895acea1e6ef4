//! `direct3d-run JOB.json` runs a compute shader through Direct3D 12 on vkd3d. It takes the jobs of `gpu-run`, and prints
//! the same JSON. If the device lacks something that the shader needs, it prints a JSON string that says what instead.

mod api;
mod bind;
mod device;
#[allow(
    dead_code,
    reason = "a compute shader needs only a part of what a job can say"
)]
#[path = "../../gpu/src/job.rs"]
mod job;
mod memory;

use std::collections::BTreeMap;
use std::{env, fs, process};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};

use crate::api::*;
use crate::device::Device;
use crate::job::Job;

/// A shader that never ends must not hang its test. This counts the processor's time, so a busy machine does no harm.
const MOST_SECONDS: u64 = 30;

fn main() -> Result<()> {
    rlimit::Resource::CPU.set(MOST_SECONDS, MOST_SECONDS)?;
    let path = env::args().nth(1).context("usage: direct3d-run JOB.json")?;
    let job: Job = serde_json::from_slice(&fs::read(path)?)?;
    let container = fs::read(&job.shaders[0].path)?;
    // Unloading vkd3d while its threads live would crash, so the device is never dropped.
    let device = Box::leak(Box::new(Device::open()?));
    match obstacle(device, &container)? {
        Some(reason) => println!("{}", json!(reason)),
        None => println!("{}", run(device, &job, &container)?),
    }
    process::exit(0)
}

/// The first word of the container's part with this tag.
fn first_word(container: &[u8], tag: &[u8; 4]) -> Result<u32> {
    let (words, _) = container.as_chunks::<4>();
    let word = |index: usize| u32::from_le_bytes(words[index]);
    let mut starts = (0..word(7) as usize).map(|part| word(8 + part) as usize / 4);
    let start = starts
        .find(|&start| words[start] == *tag)
        .context("the container lacks a part")?;
    Ok(word(start + 2))
}

/// Why Direct3D would not make a pipeline of this shader on this device.
fn obstacle(device: &Device, container: &[u8]) -> Result<Option<String>> {
    let highest = device.shader_model()?;
    if first_word(container, b"DXIL")? & 0xff > highest {
        return Ok(Some(format!(
            "vkd3d has shader model {}.{}",
            highest >> 4,
            highest & 15
        )));
    }
    let missing = device.missing_feature(first_word(container, b"SFI0")?.into())?;
    Ok(missing.map(|feature| format!("vkd3d on lavapipe has no {feature}")))
}

fn run(device: &Device, job: &Job, container: &[u8]) -> Result<Json> {
    let mut outputs = Vec::new();
    let description = D3D12_COMPUTE_PIPELINE_STATE_DESC {
        pRootSignature: bind::all(device, job, &mut outputs)?,
        CS: D3D12_SHADER_BYTECODE {
            pShaderBytecode: container.as_ptr().cast(),
            BytecodeLength: container.len() as _,
        },
        ..Default::default()
    };
    unsafe {
        let pipeline = create("CreateComputePipelineState", |id, out| {
            call!(
                device.handle,
                CreateComputePipelineState(&description, id, out)
            )
        })?;
        call!(device.commands, SetPipelineState(pipeline));
        call!(
            device.commands,
            Dispatch(job.groups[0], job.groups[1], job.groups[2])
        );
    }
    let readbacks = outputs
        .iter_mut()
        .map(|(_, memory)| memory.download(device))
        .collect::<Result<Vec<_>>>()?;
    device.finish()?;

    let mut contents: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for ((name, memory), readback) in outputs.iter().zip(readbacks) {
        contents
            .entry(name)
            .or_default()
            .push(hex::encode(memory.read(readback)?));
    }
    Ok(json!(contents))
}
