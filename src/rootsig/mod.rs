//! Root signatures: their text, the rules they obey, and the bytes that Direct3D loads.

mod check;
mod keywords;
mod parse;
mod serialise;

pub use check::{Binding, BindingShape};
pub use parse::{Literal, parse};

use crate::base::Span;
use crate::target::RegisterClass;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

impl Version {
    /// The version that the profile `rootsig_1_N` asks for.
    pub fn from_minor(minor: u8) -> Version {
        if minor == 0 {
            Version::V1_0
        } else {
            Version::V1_1
        }
    }
}

/// A root signature that obeys every rule that does not depend on a shader.
#[derive(Clone, Debug)]
pub struct RootSignature {
    version: Version,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
    span: Span,
}

#[derive(Clone, Debug)]
struct Parameter {
    visibility: u32,
    kind: ParameterKind,
}

#[derive(Clone, Debug)]
enum ParameterKind {
    Table(Vec<Range>),
    /// A register, and how many 32-bit values it holds.
    Constants(Range, u32),
    Descriptor(Range),
}

/// Consecutive registers. Only a table's ranges have more than one, or an offset.
#[derive(Clone, Copy, Debug)]
struct Range {
    class: RegisterClass,
    first: u32,
    count: u32,
    space: u32,
    flags: u32,
    offset: u32,
    span: Span,
}

#[derive(Clone, Debug)]
struct StaticSampler {
    /// The fields of `D3D12_STATIC_SAMPLER_DESC` that come before its register.
    state: [u32; 10],
    register: Range,
    visibility: u32,
}

/// As a count of descriptors.
const UNBOUNDED: u32 = u32::MAX;
/// As an offset: straight after the range before.
const APPEND: u32 = u32::MAX;
