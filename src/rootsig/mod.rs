//! Direct3D 12 root signatures: parsing their text, validating them, and serialising them.
//!
//! A root signature tells Direct3D how the application supplies each register that a shader uses.
//! HLSL writes one as a string in a small language of its own:
//!
//! ```text
//! RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT),
//! RootConstants(b0, num32BitConstants = 4),                 a parameter: inline constants
//! CBV(b1),                                                  a parameter: a root descriptor
//! DescriptorTable(SRV(t0, numDescriptors = 8), UAV(u0)),    a parameter: a table of two ranges
//! StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR)     a static sampler
//! ```
//!
//! This file defines the parsed form, [`RootSignature`].
//!
//! - `lexer` and `parse` read the text, with the tables in `settings` and `keywords`.
//! - `validate` checks the rules that a root signature must obey by itself.
//! - `bindings` checks that it provides the resources that a shader uses.
//! - `register_map` finds the range that binds a register, for both of those checks.
//! - `serialise` writes the bytes that Direct3D loads, and `deserialise` reads them.

mod bindings;
mod deserialise;
mod keywords;
mod lexer;
mod parse;
mod register_map;
mod serialise;
mod settings;
mod validate;

pub use bindings::{Binding, BindingShape};
pub use lexer::Literal;
pub use parse::parse;

use crate::base::Span;
use crate::target::RegisterClass;

/// The version of the root signature format. Version 1.1 adds `flags` to descriptors and ranges.
///
/// The values are those of `D3D_ROOT_SIGNATURE_VERSION`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

impl Version {
    /// The version that the profile `rootsig_1_N` asks for, given its N.
    pub fn from_minor(minor: u8) -> Version {
        if minor == 0 {
            Version::V1_0
        } else {
            Version::V1_1
        }
    }
}

/// A parsed root signature. It obeys every rule that does not depend on a shader.
#[derive(Clone, Debug)]
pub struct RootSignature {
    version: Version,
    /// The value of `RootFlags`, made of [`keywords::ROOT_FLAGS`].
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
    /// The first of the string literals that spell the root signature.
    span: Span,
}

impl RootSignature {
    /// Marks this as a local root signature, which belongs to a ray tracing shader, whether or not
    /// its `RootFlags` say so.
    pub fn make_local(&mut self) {
        self.flags |= keywords::LOCAL_ROOT_SIGNATURE;
    }
}

/// A root parameter: one slot that the application fills before it draws or dispatches.
#[derive(Clone, Debug)]
struct Parameter {
    /// The stages that can see the parameter, as one of [`keywords::VISIBILITIES`].
    visibility: u32,
    kind: ParameterKind,
}

#[derive(Clone, Debug)]
enum ParameterKind {
    /// `DescriptorTable(...)`: ranges of descriptors in a descriptor heap.
    Table(Vec<RegisterRange>),
    /// `RootConstants(...)`: a constant buffer whose values are in the root arguments themselves.
    Constants {
        register: RegisterRange,
        /// The number of 32-bit values.
        value_count: u32,
    },
    /// `CBV(...)`, `SRV(...)` or `UAV(...)` outside a table: a root descriptor, which is only the
    /// address of a buffer.
    Descriptor(RegisterRange),
}

/// Consecutive registers of one class in one register space.
///
/// Only a range in a descriptor table can have an offset or more than one register.
#[derive(Clone, Copy, Debug)]
struct RegisterRange {
    class: RegisterClass,
    /// The number of the first register.
    first: u32,
    /// The number of registers, or [`UNBOUNDED`].
    count: u32,
    space: u32,
    /// The value of the `flags` setting, made of [`keywords::RANGE_FLAGS`].
    flags: u32,
    /// The position of the first descriptor in the table, or [`APPEND`].
    offset: u32,
    /// The keyword that declares the range, such as `SRV`.
    span: Span,
}

/// As the `count` of a range, this means every register from the first one on.
const UNBOUNDED: u32 = u32::MAX;
/// As the `offset` of a range, this means straight after the previous range in the table.
const APPEND: u32 = u32::MAX;

impl RegisterRange {
    /// The number of the last register.
    fn last(&self) -> u32 {
        if self.count == UNBOUNDED {
            u32::MAX
        } else {
            self.first.saturating_add(self.count.saturating_sub(1))
        }
    }
}

/// A sampler whose state is fixed in the root signature: a `D3D12_STATIC_SAMPLER_DESC`.
///
/// The enumerated fields hold Direct3D's numbers, which `keywords` lists.
#[derive(Clone, Debug)]
struct StaticSampler {
    filter: u32,
    /// The address modes for the U, V and W coordinates.
    address_modes: [u32; 3],
    mip_lod_bias: f32,
    max_anisotropy: u32,
    comparison: u32,
    border_color: u32,
    min_lod: f32,
    max_lod: f32,
    register: RegisterRange,
    visibility: u32,
}
