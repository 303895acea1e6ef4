//! Compares what a DXIL container says that its shader needs with what the device supports.
//!
//! Direct3D refuses to make a pipeline if the device lacks the shader's model or one of its
//! optional features. That is no error of the compiler's, so the runner finds it out beforehand.

use anyhow::{Result, bail};

use crate::api::*;
use crate::device::Device;

/// The index of the container's word that holds the number of parts. The offset of each part
/// follows it. A part starts with a word for its tag and a word for its size.
const PART_COUNT_WORD: usize = 7;
const PART_HEADER_WORDS: usize = 2;

// The flags of the `SFI0` part, which lists the optional features that the shader uses.
const DOUBLES: u32 = 0x1;
const TILED_RESOURCES: u32 = 0x100;
const TYPED_UAV_LOAD_ADDITIONAL_FORMATS: u32 = 0x800;
const WAVE_OPS: u32 = 0x4000;
const INT64_OPS: u32 = 0x8000;

/// Returns the reason why the device cannot run the container's shader, if there is one.
pub fn find_unmet(device: &Device, container: &[u8]) -> Result<Option<String>> {
    // Both Direct3D and the low byte of the `DXIL` part write shader model 6.2 as 0x62.
    let highest_model = highest_shader_model(device)?;
    let needed_model = first_word_of_part(container, b"DXIL")? & 0xff;
    if needed_model > highest_model {
        let major = highest_model >> 4;
        let minor = highest_model & 0xf;
        return Ok(Some(format!("vkd3d has shader model {major}.{minor}")));
    }

    let needed_features = first_word_of_part(container, b"SFI0")?;
    let missing = find_missing_feature(device, needed_features)?;
    Ok(missing.map(|name| format!("vkd3d on lavapipe has no {name}")))
}

/// Returns the first word of the contents of the container's part with this tag.
fn first_word_of_part(container: &[u8], tag: &[u8; 4]) -> Result<u32> {
    let (words, _) = container.as_chunks::<4>();
    let read = |index: usize| u32::from_le_bytes(words[index]);

    for part in 0..read(PART_COUNT_WORD) as usize {
        let offset = read(PART_COUNT_WORD + 1 + part);
        let start = offset as usize / 4;
        if words[start] == *tag {
            return Ok(read(start + PART_HEADER_WORDS));
        }
    }
    bail!("the container lacks a part")
}

fn highest_shader_model(device: &Device) -> Result<u32> {
    // The caller names the highest model that it knows, and the device lowers that to its own.
    let question = D3D12_FEATURE_DATA_SHADER_MODEL {
        HighestShaderModel: D3D_HIGHEST_SHADER_MODEL,
    };
    let answer = device.query_support(D3D12_FEATURE_SHADER_MODEL, question)?;
    Ok(answer.HighestShaderModel)
}

/// Returns the name of the first feature among the flags of an `SFI0` part that the device lacks.
fn find_missing_feature(device: &Device, needed: u32) -> Result<Option<&'static str>> {
    let options: D3D12_FEATURE_DATA_D3D12_OPTIONS =
        device.query_support(D3D12_FEATURE_D3D12_OPTIONS, Default::default())?;
    let options1: D3D12_FEATURE_DATA_D3D12_OPTIONS1 =
        device.query_support(D3D12_FEATURE_D3D12_OPTIONS1, Default::default())?;
    let needs = |flag: u32| needed & flag != 0;

    let missing = if needs(DOUBLES) && options.DoublePrecisionFloatShaderOps == 0 {
        "doubles"
    } else if needs(TILED_RESOURCES) && options.TiledResourcesTier < D3D12_TILED_RESOURCES_TIER_2 {
        "tiled resources"
    } else if needs(TYPED_UAV_LOAD_ADDITIONAL_FORMATS) && options.TypedUAVLoadAdditionalFormats == 0
    {
        "typed loads of more formats"
    } else if needs(WAVE_OPS) && options1.WaveOps == 0 {
        "wave operations"
    } else if needs(INT64_OPS) && options1.Int64ShaderOps == 0 {
        "64-bit integers"
    } else {
        return Ok(None);
    };
    Ok(Some(missing))
}
