//! Remembers the buffers and textures of a job, so that they can be read back after it has run.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use ash::vk;

use crate::gpu::{Buffer, Gpu};
use crate::texture::Texture;

/// Everything that the runner prints.
#[derive(Default)]
pub struct Outputs {
    /// Each buffer with its name. The elements of a resource array share a name, and a texture is
    /// here as its staging buffer.
    buffers: Vec<(String, Buffer)>,
    /// The textures, which must be copied to their staging buffers before those are read.
    textures: Vec<Texture>,
}

impl Outputs {
    pub fn add_buffer(&mut self, name: &str, buffer: Buffer) {
        self.buffers.push((name.into(), buffer));
    }

    /// Takes a texture, and returns the view through which the pipeline uses it.
    pub fn add_texture(&mut self, name: &str, texture: Texture) -> vk::ImageView {
        let view = texture.view;
        self.add_buffer(name, texture.staging);
        self.textures.push(texture);
        view
    }

    /// Returns the first buffer with this name.
    pub fn find_buffer(&self, wanted: &str) -> Result<Buffer> {
        let found = self.buffers.iter().find(|(name, _)| name == wanted);
        let (_, buffer) = found.with_context(|| format!("no buffer is `{wanted}`"))?;
        Ok(*buffer)
    }

    /// Records the commands that copy each texture to its staging buffer.
    pub fn record_downloads(&self, gpu: &Gpu) {
        for texture in &self.textures {
            texture.record_download(gpu);
        }
    }

    /// Returns a JSON object that maps each name to the bytes of its elements, in hexadecimal. The
    /// recorded commands must have run.
    ///
    /// ```text
    /// {"u0":["0100000002000000"],"u0.counter":["02000000"]}
    /// ```
    pub fn to_json(&self) -> Result<String> {
        let mut contents: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (name, buffer) in &self.buffers {
            let elements = contents.entry(name).or_default();
            elements.push(hex::encode(buffer.contents()));
        }
        Ok(serde_json::to_string(&contents)?)
    }
}
