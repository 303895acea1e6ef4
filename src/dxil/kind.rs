//! DXIL's kinds of shader: the stages, and `library` for a function that belongs to none.

use crate::target::Stage;

bitflags::bitflags! {
    /// A set of kinds. The position of each bit is the number of its kind.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Kinds: u16 {
        const PIXEL = 1;
        const VERTEX = 1 << 1;
        const GEOMETRY = 1 << 2;
        const HULL = 1 << 3;
        const DOMAIN = 1 << 4;
        const COMPUTE = 1 << 5;
        const LIBRARY = 1 << 6;
        const RAY_GENERATION = 1 << 7;
        const INTERSECTION = 1 << 8;
        const ANY_HIT = 1 << 9;
        const CLOSEST_HIT = 1 << 10;
        const MISS = 1 << 11;
        const CALLABLE = 1 << 12;
        const MESH = 1 << 13;
        const AMPLIFICATION = 1 << 14;
        const NODE = 1 << 15;
    }
}

impl Kinds {
    /// Those that run in thread groups.
    pub const GROUPS: Kinds = Kinds::COMPUTE
        .union(Kinds::MESH)
        .union(Kinds::AMPLIFICATION)
        .union(Kinds::NODE);
    /// Those whose position the rasteriser may get, with a geometry shader or without.
    pub const BEFORE_GEOMETRY: Kinds = Kinds::VERTEX.union(Kinds::HULL).union(Kinds::DOMAIN);
    pub const RAYS: Kinds = Kinds::from_bits_retain(0b11_1111 << 7);

    pub fn of(stage: Option<Stage>) -> Kinds {
        Kinds::from_bits_retain(1 << Stage::number(stage))
    }

    pub fn known_to_validator(minor: u8) -> Kinds {
        match minor {
            ..5 => Kinds::all() - Kinds::MESH - Kinds::AMPLIFICATION - Kinds::NODE,
            5..8 => Kinds::all() - Kinds::NODE,
            _ => Kinds::all(),
        }
    }

    pub fn has(self, stage: impl Into<Option<Stage>>) -> bool {
        self.contains(Kinds::of(stage.into()))
    }
}

pub fn number(stage: impl Into<Option<Stage>>) -> u8 {
    Stage::number(stage.into())
}

/// As in "a pixel shader cannot".
pub fn described(stage: impl Into<Option<Stage>>) -> String {
    stage
        .into()
        .map_or("an exported function".into(), Stage::description)
}
