//! The `name = value` settings that the clauses of a root signature take, with their defaults.
//!
//! In `SRV(t0, space = 1, numDescriptors = unbounded)`, the settings are `space` and
//! `numDescriptors`. Every value is held in a `u32`; a float is held as its bits. `parse.rs` says
//! which clause takes which settings.

use super::keywords::{self, KeywordFamily};
use super::{APPEND, UNBOUNDED};

/// The description of one setting.
#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    pub syntax: ValueSyntax,
    /// The value when the setting is left out, or `None` if the setting is required.
    pub default: Option<u32>,
}

/// How the value of a setting is written.
#[derive(Clone, Copy)]
pub enum ValueSyntax {
    /// An unsigned decimal integer.
    Integer,
    /// An integer, or else this word, which stands for this value.
    IntegerOr(&'static str, u32),
    /// A finite decimal number, with or without an `f` at the end.
    Float,
    /// The name of a filter, with any reduction.
    Filter,
    /// One constant of the family.
    OneOf(&'static KeywordFamily),
    /// Constants of the family joined by `|`, or `0` for none.
    Flags(&'static KeywordFamily),
}

const fn optional(name: &'static str, syntax: ValueSyntax, default: u32) -> Setting {
    Setting {
        name,
        syntax,
        default: Some(default),
    }
}

// The settings that several clauses share.

pub const SPACE: Setting = optional("space", ValueSyntax::Integer, 0);
pub const VISIBILITY: Setting = optional(
    "visibility",
    ValueSyntax::OneOf(&keywords::VISIBILITIES),
    keywords::VISIBLE_TO_ALL,
);

// The settings of root constants and of root descriptors.

pub const NUM_32BIT_CONSTANTS: Setting = Setting {
    name: "num32BitConstants",
    syntax: ValueSyntax::Integer,
    default: None,
};
pub const DESCRIPTOR_FLAGS: Setting =
    optional("flags", ValueSyntax::Flags(&keywords::DESCRIPTOR_FLAGS), 0);

// The settings of a range in a descriptor table.

pub const NUM_DESCRIPTORS: Setting = optional(
    "numDescriptors",
    ValueSyntax::IntegerOr("unbounded", UNBOUNDED),
    1,
);
pub const RANGE_FLAGS: Setting = optional("flags", ValueSyntax::Flags(&keywords::RANGE_FLAGS), 0);
pub const OFFSET: Setting = optional(
    "offset",
    ValueSyntax::IntegerOr("DESCRIPTOR_RANGE_OFFSET_APPEND", APPEND),
    APPEND,
);

// The settings of a static sampler.

const ADDRESS_MODE: ValueSyntax = ValueSyntax::OneOf(&keywords::ADDRESS_MODES);

pub const FILTER: Setting = optional("filter", ValueSyntax::Filter, keywords::FILTER_ANISOTROPIC);
pub const ADDRESS_U: Setting = optional("addressU", ADDRESS_MODE, keywords::ADDRESS_WRAP);
pub const ADDRESS_V: Setting = optional("addressV", ADDRESS_MODE, keywords::ADDRESS_WRAP);
pub const ADDRESS_W: Setting = optional("addressW", ADDRESS_MODE, keywords::ADDRESS_WRAP);
pub const MIP_LOD_BIAS: Setting = optional("mipLODBias", ValueSyntax::Float, 0_f32.to_bits());
pub const MAX_ANISOTROPY: Setting = optional("maxAnisotropy", ValueSyntax::Integer, 16);
pub const COMPARISON_FUNC: Setting = optional(
    "comparisonFunc",
    ValueSyntax::OneOf(&keywords::COMPARISONS),
    keywords::COMPARISON_LESS_EQUAL,
);
pub const BORDER_COLOR: Setting = optional(
    "borderColor",
    ValueSyntax::OneOf(&keywords::BORDER_COLORS),
    keywords::BORDER_OPAQUE_WHITE,
);
pub const MIN_LOD: Setting = optional("minLOD", ValueSyntax::Float, 0_f32.to_bits());
pub const MAX_LOD: Setting = optional("maxLOD", ValueSyntax::Float, f32::MAX.to_bits());
