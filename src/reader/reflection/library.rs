//! Describes the functions of a library. The `RDAT` part lists them, with the resources and the
//! features that each uses. The metadata says which of them are entry points.

use rustc_hash::FxHashMap;

use super::Reflector;
use super::description::{Buffer, Function};
use super::shader::required_features;
use crate::dxil::ShaderFlags;
use crate::reader::ReadError;
use crate::reader::metadata::EntryRecord;
use crate::reader::runtime_data::RuntimeData;
use crate::target::Stage;

impl Reflector<'_> {
    /// Returns the functions, sorted by name. Without runtime data none is known.
    pub(super) fn functions(
        &self,
        runtime_data: Option<&RuntimeData>,
        buffers: &[Buffer],
    ) -> Result<Vec<Function>, ReadError> {
        let buffer_of_binding = self.buffer_of_each_binding(buffers);
        let runtime_data = match runtime_data {
            Some(data) if data.resource_count == buffer_of_binding.len() => data,
            Some(_) => return Err(ReadError::damaged_part(b"RDAT")),
            None if buffer_of_binding.is_empty() => return Ok(Vec::new()),
            None => return Err(ReadError::missing_part(b"RDAT")),
        };
        let entry_points = self.entry_points_by_name()?;

        let mut functions = Vec::new();
        for row in &runtime_data.functions {
            let (shader_kind, flags) = match entry_points.get(row.name) {
                Some(entry) => (entry.shader_kind, entry.flags),
                None => (Stage::number(None).into(), ShaderFlags::empty()),
            };
            // The use of derivatives is recorded for the linker, and is not a feature of a device.
            let feature_info = row.feature_info & !ShaderFlags::DERIVATIVES.feature_info();
            let bindings: Vec<usize> = row.resources.iter().map(|&row| row as usize).collect();
            functions.push(Function {
                name: row.name.to_owned(),
                version: self.version(shader_kind),
                required_features: required_features(feature_info, flags),
                buffers: (bindings.iter())
                    .filter_map(|&binding| buffer_of_binding[binding])
                    .collect(),
                bindings,
            });
        }
        functions.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(functions)
    }

    /// For each resource in the order of the bindings, finds its index in `buffers`. DXC looks for
    /// a structured buffer by its name, and so misses an array of them, whose name ends with `[0]`.
    fn buffer_of_each_binding(&self, buffers: &[Buffer]) -> Vec<Option<usize>> {
        let mut indices = FxHashMap::default();
        for (index, (resource, _)) in self.buffer_resources().into_iter().enumerate() {
            if buffers[index].name == resource.name {
                indices.insert((resource.class, resource.id), index);
            }
        }
        let resources = self.metadata.resources.all();
        resources
            .map(|resource| indices.get(&(resource.class, resource.id)).copied())
            .collect()
    }

    /// The records of the entry points, by the mangled names of their functions.
    fn entry_points_by_name(&self) -> Result<FxHashMap<&str, &EntryRecord<'_>>, ReadError> {
        let mut by_name = FxHashMap::default();
        for entry in &self.metadata.entry_points {
            if let Some(function) = entry.function {
                let name = self.module.function_name(function);
                self.spend(name.len())?;
                by_name.insert(name, entry);
            }
        }
        Ok(by_name)
    }
}
