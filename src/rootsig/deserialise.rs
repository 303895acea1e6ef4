//! Reads a root signature back from the contents of an `RTS0` part. `serialise` gives the format.
//!
//! The bytes come from a file, so no offset or count in them is trusted.

use super::keywords::VISIBILITIES;
use super::{
    APPEND, Parameter, ParameterKind, RegisterRange, RootSignature, StaticSampler, Version,
};
use crate::base::{ByteReader, Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

/// The fewest bytes that one range of a descriptor table takes.
const LEAST_RANGE_BYTES: usize = 20;

impl RootSignature {
    /// Reads a root signature, and checks every rule that does not depend on a shader.
    pub fn deserialise(bytes: &[u8]) -> Result<RootSignature> {
        let Some(root_signature) = read_root_signature(bytes) else {
            let message =
                "the root signature is damaged, or is of a version other than 1.0 and 1.1";
            return Err(Diagnostic::error(Code::RootSignatureInvalid, Span::NONE, message).into());
        };
        root_signature.validate()?;
        Ok(root_signature)
    }
}

fn read_root_signature(bytes: &[u8]) -> Option<RootSignature> {
    let mut header = ByteReader::new(bytes);
    let version = match header.word()? {
        1 => Version::V1_0,
        2 => Version::V1_1,
        _ => return None,
    };
    let parameter_count = header.word()?;
    let parameters_offset = header.word()?;
    let sampler_count = header.word()?;
    let samplers_offset = header.word()?;
    let flags = header.word()?;

    let mut bodies = BodyReader {
        bytes,
        version,
        ranges_left: bytes.len() / LEAST_RANGE_BYTES,
    };
    let mut reader = ByteReader::at(bytes, parameters_offset)?;
    let mut parameters = Vec::new();
    for _ in 0..parameter_count {
        let parameter_type = reader.word()?;
        let visibility = read_visibility(&mut reader)?;
        let kind = bodies.parameter(parameter_type, reader.word()?)?;
        parameters.push(Parameter { visibility, kind });
    }

    let mut samplers = Vec::new();
    if sampler_count > 0 {
        let mut reader = ByteReader::at(bytes, samplers_offset)?;
        for _ in 0..sampler_count {
            samplers.push(read_static_sampler(&mut reader)?);
        }
    }
    Some(RootSignature {
        version,
        flags,
        parameters,
        samplers,
        span: Span::NONE,
    })
}

/// Reads the bodies of parameters, which lie anywhere in `bytes`.
struct BodyReader<'a> {
    bytes: &'a [u8],
    version: Version,
    /// How many more ranges the bytes have room for. Without this bound, many tables could point
    /// at the same long list.
    ranges_left: usize,
}

impl BodyReader<'_> {
    /// Reads the body at `offset` of a parameter of this `D3D12_ROOT_PARAMETER_TYPE`.
    fn parameter(&mut self, parameter_type: u32, offset: u32) -> Option<ParameterKind> {
        let mut reader = ByteReader::at(self.bytes, offset)?;
        let class = match parameter_type {
            0 => return self.table(reader),
            1 => {
                let register = read_register(RegisterClass::B, &mut reader)?;
                return Some(ParameterKind::Constants {
                    register,
                    value_count: reader.word()?,
                });
            }
            2 => RegisterClass::B,
            3 => RegisterClass::T,
            4 => RegisterClass::U,
            _ => return None,
        };
        let mut register = read_register(class, &mut reader)?;
        register.flags = self.flags(&mut reader)?;
        Some(ParameterKind::Descriptor(register))
    }

    fn table(&mut self, mut body: ByteReader) -> Option<ParameterKind> {
        let range_count = body.word()?;
        self.ranges_left = self.ranges_left.checked_sub(range_count as usize)?;
        let mut reader = ByteReader::at(self.bytes, body.word()?)?;
        let mut ranges = Vec::new();
        for _ in 0..range_count {
            let class = match reader.word()? {
                0 => RegisterClass::T,
                1 => RegisterClass::U,
                2 => RegisterClass::B,
                3 => RegisterClass::S,
                _ => return None,
            };
            let count = reader.word()?;
            let mut range = read_register(class, &mut reader)?;
            range.count = count;
            range.flags = self.flags(&mut reader)?;
            range.offset = reader.word()?;
            ranges.push(range);
        }
        Some(ParameterKind::Table(ranges))
    }

    /// Reads the flags of a range or a root descriptor, which only version 1.1 has.
    fn flags(&self, reader: &mut ByteReader) -> Option<u32> {
        match self.version {
            Version::V1_0 => Some(0),
            Version::V1_1 => reader.word(),
        }
    }
}

/// Reads a register's number and its space.
fn read_register(class: RegisterClass, reader: &mut ByteReader) -> Option<RegisterRange> {
    let first = reader.word()?;
    let space = reader.word()?;
    Some(RegisterRange {
        class,
        first,
        count: 1,
        space,
        flags: 0,
        offset: APPEND,
        span: Span::NONE,
    })
}

fn read_visibility(reader: &mut ByteReader) -> Option<u32> {
    let visibility = reader.word()?;
    let is_known = VISIBILITIES
        .values
        .iter()
        .any(|&(_, value)| value == visibility);
    is_known.then_some(visibility)
}

/// Reads a `D3D12_STATIC_SAMPLER_DESC`. The fields are read in the order in which they are written.
fn read_static_sampler(reader: &mut ByteReader) -> Option<StaticSampler> {
    Some(StaticSampler {
        filter: reader.word()?,
        address_modes: [reader.word()?, reader.word()?, reader.word()?],
        mip_lod_bias: f32::from_bits(reader.word()?),
        max_anisotropy: reader.word()?,
        comparison: reader.word()?,
        border_color: reader.word()?,
        min_lod: f32::from_bits(reader.word()?),
        max_lod: f32::from_bits(reader.word()?),
        register: read_register(RegisterClass::S, reader)?,
        visibility: read_visibility(reader)?,
    })
}
