//! The named constants of the root signature language, with the number that Direct3D gives each.
//!
//! Each family here is one of the enums in `d3d12.h`. Names are matched without regard to case.

use crate::target::Stage;

/// A family of named constants, such as the texture address modes.
pub struct KeywordFamily {
    /// What one of the constants is, for a message such as "expected a filter".
    pub description: &'static str,
    /// The text that every name in the family starts with.
    pub prefix: &'static str,
    /// Each name without the prefix, and its value.
    pub values: &'static [(&'static str, u32)],
}

impl KeywordFamily {
    /// The value of the constant whose full name is `word`.
    pub fn value(&self, word: &str) -> Option<u32> {
        self.value_with_prefix(self.prefix, word)
    }

    /// The value that `word` would have if the family's names started with `prefix`.
    fn value_with_prefix(&self, prefix: &str, word: &str) -> Option<u32> {
        let (head, rest) = word.split_at_checked(prefix.len())?;
        if !head.eq_ignore_ascii_case(prefix) {
            return None;
        }
        self.values
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(rest))
            .map(|&(_, value)| value)
    }

    /// The full name of every constant in the family.
    pub fn spellings(&self) -> Vec<String> {
        self.values
            .iter()
            .map(|(name, _)| format!("{}{name}", self.prefix))
            .collect()
    }
}

pub const LOCAL_ROOT_SIGNATURE: u32 = 0x80;

/// `D3D12_ROOT_SIGNATURE_FLAGS`.
pub const ROOT_FLAGS: KeywordFamily = KeywordFamily {
    description: "a root signature flag",
    prefix: "",
    values: &[
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", LOCAL_ROOT_SIGNATURE),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

/// The root flag that denies `stage` access to the root signature. The result is 0 for a stage that
/// has no such flag, such as compute.
pub fn deny_flag(stage: Stage) -> u32 {
    // Direct3D names the stages as `[shader("…")]` does, and keywords match in any case.
    let name = format!("DENY_{}_SHADER_ROOT_ACCESS", stage.name());
    ROOT_FLAGS.value(&name).unwrap_or(0)
}

pub const DESCRIPTORS_VOLATILE: u32 = 0x1;
const DATA_VOLATILE: u32 = 0x2;
const DATA_STATIC_WHILE_SET_AT_EXECUTE: u32 = 0x4;
pub const DATA_STATIC: u32 = 0x8;
/// All the flags whose names start with `DATA_`.
pub const DATA_FLAGS: u32 = DATA_VOLATILE | DATA_STATIC_WHILE_SET_AT_EXECUTE | DATA_STATIC;

/// `D3D12_DESCRIPTOR_RANGE_FLAGS`.
#[rustfmt::skip]
pub const RANGE_FLAGS: KeywordFamily = KeywordFamily {
    description: "a descriptor range flag",
    prefix: "",
    values: &[
        // `DESCRIPTOR_FLAGS` takes the first three rows.
        ("DATA_VOLATILE", DATA_VOLATILE),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", DATA_STATIC_WHILE_SET_AT_EXECUTE),
        ("DATA_STATIC", DATA_STATIC),
        ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

/// `D3D12_ROOT_DESCRIPTOR_FLAGS`, which are the three `DATA_` flags that [`RANGE_FLAGS`] starts
/// with.
pub const DESCRIPTOR_FLAGS: KeywordFamily = KeywordFamily {
    description: "a root descriptor flag",
    prefix: "",
    values: RANGE_FLAGS.values.split_at(3).0,
};

pub const VISIBLE_TO_ALL: u32 = 0;

/// `D3D12_SHADER_VISIBILITY`. The values count up from 0 without gaps.
pub const VISIBILITIES: KeywordFamily = KeywordFamily {
    description: "a shader visibility",
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", VISIBLE_TO_ALL),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

/// The visibility that names `stage` alone. The result is [`VISIBLE_TO_ALL`] for a stage that has
/// no visibility of its own, such as compute.
pub fn stage_visibility(stage: Stage) -> u32 {
    VISIBILITIES
        .value_with_prefix("", stage.name())
        .unwrap_or(VISIBLE_TO_ALL)
}

pub const ADDRESS_WRAP: u32 = 1;

/// `D3D12_TEXTURE_ADDRESS_MODE`.
pub const ADDRESS_MODES: KeywordFamily = KeywordFamily {
    description: "a texture address mode",
    prefix: "TEXTURE_ADDRESS_",
    values: &[
        ("WRAP", ADDRESS_WRAP),
        ("MIRROR", 2),
        ("CLAMP", 3),
        ("BORDER", 4),
        ("MIRROR_ONCE", 5),
    ],
};

pub const COMPARISON_NONE: u32 = 0;
pub const COMPARISON_LESS_EQUAL: u32 = 4;

/// `D3D12_COMPARISON_FUNC`.
pub const COMPARISONS: KeywordFamily = KeywordFamily {
    description: "a comparison function",
    prefix: "COMPARISON_",
    values: &[
        ("NONE", COMPARISON_NONE),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", COMPARISON_LESS_EQUAL),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const BORDER_OPAQUE_WHITE: u32 = 2;

/// `D3D12_STATIC_BORDER_COLOR`.
pub const BORDER_COLORS: KeywordFamily = KeywordFamily {
    description: "a border colour",
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", BORDER_OPAQUE_WHITE),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

pub const FILTER_ANISOTROPIC: u32 = 0x55;

/// The values of `D3D12_FILTER` that have the standard reduction. [`filter`] knows the others.
pub const FILTERS: KeywordFamily = KeywordFamily {
    description: "a filter",
    prefix: "FILTER_",
    values: &[
        ("MIN_MAG_MIP_POINT", 0),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", FILTER_ANISOTROPIC),
    ],
};

/// The bits of a filter that hold its reduction, which is how it combines the texels that it reads.
const REDUCTION_MASK: u32 = 0x180;
const COMPARISON_REDUCTION: u32 = 0x80;

/// Every filter comes with each of these reductions: the prefix of its name, and the bits to set.
const REDUCTIONS: [(&str, u32); 4] = [
    ("FILTER_", 0),
    ("FILTER_COMPARISON_", COMPARISON_REDUCTION),
    ("FILTER_MINIMUM_", 0x100),
    ("FILTER_MAXIMUM_", 0x180),
];

/// The value of a filter with any reduction, such as `FILTER_MINIMUM_ANISOTROPIC`.
pub fn filter(word: &str) -> Option<u32> {
    for (prefix, reduction) in REDUCTIONS {
        if let Some(filter) = FILTERS.value_with_prefix(prefix, word) {
            return Some(filter | reduction);
        }
    }
    None
}

/// Whether `filter` is one of the `FILTER_COMPARISON_` values.
pub fn is_comparison_filter(filter: u32) -> bool {
    filter & REDUCTION_MASK == COMPARISON_REDUCTION
}
