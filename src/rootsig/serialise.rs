//! Writes a root signature as the contents of a container's `RTS0` part.

use super::{ParameterKind, RootSignature, Version};
use crate::target::RegisterClass;

const HEADER_WORDS: usize = 6;

impl RootSignature {
    pub fn serialise(&self) -> Vec<u8> {
        let flags = |flags: u32| (self.version == Version::V1_1).then_some(flags);
        let offset = |words: &Vec<u32>| 4 * words.len() as u32;
        let mut words = vec![0; HEADER_WORDS + 3 * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let payload = offset(&words);
            let kind = match &parameter.kind {
                ParameterKind::Table(ranges) => {
                    words.extend([ranges.len() as u32, payload + 8]);
                    for range in ranges {
                        words.extend([range.class as u32, range.count, range.first, range.space]);
                        words.extend(flags(range.flags).into_iter().chain([range.offset]));
                    }
                    0
                }
                ParameterKind::Constants(range, count) => {
                    words.extend([range.first, range.space, *count]);
                    1
                }
                ParameterKind::Descriptor(range) => {
                    words.extend(
                        [range.first, range.space]
                            .into_iter()
                            .chain(flags(range.flags)),
                    );
                    match range.class {
                        RegisterClass::T => 3,
                        RegisterClass::U => 4,
                        _ => 2,
                    }
                }
            };
            words[HEADER_WORDS + 3 * index..][..3].copy_from_slice(&[
                kind,
                parameter.visibility,
                payload,
            ]);
        }
        let (parameters, samplers) = (self.parameters.len() as u32, self.samplers.len() as u32);
        let header = [
            self.version as u32,
            parameters,
            4 * HEADER_WORDS as u32,
            samplers,
            offset(&words),
            self.flags,
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for sampler in &self.samplers {
            words.extend(sampler.state);
            words.extend([
                sampler.register.first,
                sampler.register.space,
                sampler.visibility,
            ]);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
