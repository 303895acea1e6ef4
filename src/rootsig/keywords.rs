//! The words of a root signature, with Direct3D's number for each.

use crate::target::Stage;

/// A family of constants. Case does not matter.
pub struct Words {
    /// What one of them is, for messages.
    pub what: &'static str,
    pub prefix: &'static str,
    pub values: &'static [(&'static str, u32)],
}

impl Words {
    pub fn value(&self, word: &str) -> Option<u32> {
        let rest = strip_prefix(word, self.prefix)?;
        self.values
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(rest))
            .map(|&(_, value)| value)
    }

    pub fn spellings(&self) -> Vec<String> {
        self.values
            .iter()
            .map(|(name, _)| format!("{}{name}", self.prefix))
            .collect()
    }
}

fn strip_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

pub const LOCAL_ROOT_SIGNATURE: u32 = 0x80;

pub const ROOT_FLAGS: Words = Words {
    what: "a root signature flag",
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

pub const DESCRIPTORS_VOLATILE: u32 = 0x1;
pub const DATA_STATIC: u32 = 0x8;
pub const DATA_FLAGS: u32 = 0xe;

pub const RANGE_FLAGS: Words = Words {
    what: "a descriptor range flag",
    prefix: "",
    values: &[
        ("DATA_VOLATILE", 0x2),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4),
        ("DATA_STATIC", DATA_STATIC),
        ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

pub const DESCRIPTOR_FLAGS: Words = Words {
    what: "a root descriptor flag",
    prefix: "",
    values: RANGE_FLAGS.values.split_at(3).0,
};

pub const VISIBLE_TO_ALL: u32 = 0;

pub const VISIBILITIES: Words = Words {
    what: "a shader visibility",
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

/// The visibility that names a stage, and the flag that denies it. Compute shaders have neither.
pub fn stage_access(stage: Stage) -> (u32, u32) {
    let name = stage.name();
    let visibility = VISIBILITIES.value(&format!("{}{name}", VISIBILITIES.prefix));
    (
        visibility.unwrap_or(VISIBLE_TO_ALL),
        ROOT_FLAGS
            .value(&format!("DENY_{name}_SHADER_ROOT_ACCESS"))
            .unwrap_or(0),
    )
}

pub const ADDRESS_MODES: Words = Words {
    what: "a texture address mode",
    prefix: "TEXTURE_ADDRESS_",
    values: &[
        ("WRAP", 1),
        ("MIRROR", 2),
        ("CLAMP", 3),
        ("BORDER", 4),
        ("MIRROR_ONCE", 5),
    ],
};

pub const COMPARISONS: Words = Words {
    what: "a comparison function",
    prefix: "COMPARISON_",
    values: &[
        ("NONE", 0),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", 4),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub const BORDER_COLORS: Words = Words {
    what: "a border colour",
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", 2),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

pub const FILTERS: Words = Words {
    what: "a filter",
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
        ("ANISOTROPIC", 0x55),
    ],
};

pub const REDUCTION_BITS: u32 = 0x180;
pub const COMPARISON_REDUCTION: u32 = 0x80;

/// Every filter comes plain, and with each of three reductions.
pub fn filter(word: &str) -> Option<u32> {
    [
        ("FILTER_", 0),
        ("FILTER_COMPARISON_", COMPARISON_REDUCTION),
        ("FILTER_MINIMUM_", 0x100),
        ("FILTER_MAXIMUM_", 0x180),
    ]
    .into_iter()
    .find_map(|(prefix, reduction)| Some(Words { prefix, ..FILTERS }.value(word)? | reduction))
}
