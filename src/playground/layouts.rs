//! The playground's layout view, cast view and host structs. Each reads the source as `hlslc
//! layout` does, so an error in a function's body does not stop it.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use super::{FILE_NAME, Playground, Refusal, Shader};
use crate::driver;
use crate::layout::{self, Configuration, FileLayouts, Selection};

/// The language of the application's structs.
#[derive(Clone, Copy)]
pub enum HostLanguage {
    /// A header that is both C and C++.
    C,
    /// A Rust module.
    Rust,
}

impl Playground {
    /// The buffers of one source under two sets of flags, side by side.
    pub fn layouts(&self, first: Shader, second: Shader) -> Result<Value, Refusal> {
        let readings = [with_configuration(first)?, with_configuration(second)?];
        let inventories = self.read_buffers(&readings)?;

        let analyses = [self.analyse(first)?, self.analyse(second)?];
        let find_uses = |index: usize, name: Range<usize>| {
            let uses = analyses[index].highlights(Path::new(FILE_NAME), name.start);
            uses.into_iter().map(|each| each.place.range).collect()
        };
        Ok(json!({ "buffers": layout::layout_view(&inventories, &find_uses)? }))
    }

    /// The casts that read a buffer, under the shader's packing rules and each majorness.
    pub fn casts(&self, shader: Shader) -> Result<Value, Refusal> {
        let (_, configuration) = with_configuration(shader)?;
        let readings = configuration
            .with_each_majorness()
            .map(|each| (shader, each));
        let inventories = self.read_buffers(&readings)?;
        Ok(json!({ "casts": layout::cast_view(&inventories[0], &inventories[1]) }))
    }

    /// Structs for the application, which have the same bytes as the shader's buffers.
    pub fn host_structs(&self, shader: Shader, language: HostLanguage) -> Result<Value, Refusal> {
        let files = [self.read_buffers(&[with_configuration(shader)?])?];
        let text = match language {
            HostLanguage::C => layout::c(&files)?,
            HostLanguage::Rust => layout::rust(&files)?,
        };
        Ok(json!({ "text": text }))
    }

    /// Lists the buffers once for each reading. Fails if any buffer holds a struct with an error.
    fn read_buffers(&self, readings: &[(Shader, Configuration)]) -> Result<FileLayouts, Refusal> {
        let path = Path::new(FILE_NAME);
        let caches = &self.compiler.caches;

        let mut inventories = Vec::new();
        let mut passed_errors = Vec::new();
        for (shader, configuration) in readings {
            let job = shader.options().request()?.job()?;
            let outcome = driver::take_inventory(path, &job, *configuration, shader, caches);
            let Some((inventory, errors)) = outcome.product else {
                return Err(Refusal::from_reports(&outcome.reports));
            };
            inventories.push(inventory);
            passed_errors.push(errors);
        }

        Selection::default().apply(std::slice::from_mut(&mut inventories))?;
        for (inventory, errors) in inventories.iter().zip(&passed_errors) {
            if !inventory.unsound_buffers.is_empty() {
                return Err(Refusal::from_reports(errors));
            }
        }
        Ok(inventories)
    }
}

/// Pairs a shader with the packing rules and the majorness that its flags ask for.
fn with_configuration(shader: Shader) -> Result<(Shader, Configuration), Refusal> {
    Ok((shader, shader.options().request()?.layout_configuration()))
}
