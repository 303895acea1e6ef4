//! Serialises a root signature into the contents of a DXIL container's `RTS0` part.
//!
//! Every field is a little-endian 32-bit word, and every offset counts bytes from the start.
//!
//! ```text
//! header               version, parameter count, offset of the parameter headers,
//!                      sampler count, offset of the samplers, root flags
//! parameter headers    for each parameter: type, visibility, offset of its body
//! parameter bodies     root constants:   register, space, number of values
//!                      root descriptor:  register, space, flags*
//!                      descriptor table: range count, offset of the ranges, and for each range:
//!                                        type, count, register, space, flags*, offset in the table
//! static samplers      a D3D12_STATIC_SAMPLER_DESC for each
//!
//! * only in version 1.1
//! ```

use super::{ParameterKind, RegisterRange, RootSignature, StaticSampler, Version};
use crate::target::RegisterClass;

const WORD_BYTES: u32 = 4;
const HEADER_WORDS: usize = 6;
const PARAMETER_HEADER_WORDS: usize = 3;

impl RootSignature {
    /// The bytes that Direct3D loads.
    pub fn serialise(&self) -> Vec<u8> {
        // The headers hold the offsets of what follows them, so they start as zeros.
        let mut words = vec![0; HEADER_WORDS + PARAMETER_HEADER_WORDS * self.parameters.len()];

        for (index, parameter) in self.parameters.iter().enumerate() {
            let parameter_header = [
                parameter_type(&parameter.kind),
                parameter.visibility,
                byte_offset(words.len()),
            ];
            let start = HEADER_WORDS + PARAMETER_HEADER_WORDS * index;
            words[start..start + PARAMETER_HEADER_WORDS].copy_from_slice(&parameter_header);
            self.write_parameter_body(&parameter.kind, &mut words);
        }

        let header = [
            self.version as u32,
            self.parameters.len() as u32,
            byte_offset(HEADER_WORDS),
            self.samplers.len() as u32,
            byte_offset(words.len()),
            self.flags,
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);

        for sampler in &self.samplers {
            write_static_sampler(sampler, &mut words);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn write_parameter_body(&self, kind: &ParameterKind, words: &mut Vec<u32>) {
        match kind {
            ParameterKind::Constants {
                register,
                value_count,
            } => words.extend([register.first, register.space, *value_count]),
            ParameterKind::Descriptor(register) => {
                words.extend([register.first, register.space]);
                self.write_flags(register, words);
            }
            ParameterKind::Table(ranges) => {
                // The ranges come straight after these two words.
                let ranges_offset = byte_offset(words.len() + 2);
                words.extend([ranges.len() as u32, ranges_offset]);
                for range in ranges {
                    let range_type = range_type(range.class);
                    words.extend([range_type, range.count, range.first, range.space]);
                    self.write_flags(range, words);
                    words.push(range.offset);
                }
            }
        }
    }

    /// Writes the flags of a range or a root descriptor, if this version of the format has them.
    fn write_flags(&self, range: &RegisterRange, words: &mut Vec<u32>) {
        if self.version == Version::V1_1 {
            words.push(range.flags);
        }
    }
}

fn write_static_sampler(sampler: &StaticSampler, words: &mut Vec<u32>) {
    words.push(sampler.filter);
    words.extend(sampler.address_modes);
    words.extend([
        sampler.mip_lod_bias.to_bits(),
        sampler.max_anisotropy,
        sampler.comparison,
        sampler.border_color,
        sampler.min_lod.to_bits(),
        sampler.max_lod.to_bits(),
        sampler.register.first,
        sampler.register.space,
        sampler.visibility,
    ]);
}

fn byte_offset(word_index: usize) -> u32 {
    word_index as u32 * WORD_BYTES
}

/// The `D3D12_ROOT_PARAMETER_TYPE` of a parameter.
fn parameter_type(kind: &ParameterKind) -> u32 {
    match kind {
        ParameterKind::Table(_) => 0,
        ParameterKind::Constants { .. } => 1,
        ParameterKind::Descriptor(register) => match register.class {
            RegisterClass::B => 2,
            RegisterClass::T => 3,
            RegisterClass::U => 4,
            RegisterClass::S => unreachable!("the parser takes no sampler as a root descriptor"),
        },
    }
}

/// The `D3D12_DESCRIPTOR_RANGE_TYPE` of a range of registers of this class.
fn range_type(class: RegisterClass) -> u32 {
    match class {
        RegisterClass::T => 0,
        RegisterClass::U => 1,
        RegisterClass::B => 2,
        RegisterClass::S => 3,
    }
}
