//! DXIL's kinds of shader: the stages, and `library` for a function that belongs to none.

use crate::target::Stage;

bitflags::bitflags! {
    /// A set of kinds. The position of each bit is the number of its kind.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ShaderKinds: u16 {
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

impl ShaderKinds {
    /// The kinds of shader that run in thread groups.
    pub const THREAD_GROUP: ShaderKinds = ShaderKinds::COMPUTE
        .union(ShaderKinds::MESH)
        .union(ShaderKinds::AMPLIFICATION)
        .union(ShaderKinds::NODE);
    /// The kinds of shader whose position the rasteriser may get, with a geometry shader or
    /// without.
    pub const BEFORE_GEOMETRY: ShaderKinds = ShaderKinds::VERTEX
        .union(ShaderKinds::HULL)
        .union(ShaderKinds::DOMAIN);
    /// The six kinds of shader in a ray tracing pipeline.
    pub const RAY_TRACING: ShaderKinds = ShaderKinds::from_bits_retain(0b11_1111 << 7);

    /// Returns the set that holds only this stage's kind, or only `LIBRARY` for `None`.
    pub fn of(stage: Option<Stage>) -> ShaderKinds {
        ShaderKinds::from_bits_retain(1 << Stage::number(stage))
    }

    /// Returns the kinds that validator 1.`minor` knows.
    pub fn known_to_validator(minor: u8) -> ShaderKinds {
        match minor {
            ..5 => {
                ShaderKinds::all()
                    - ShaderKinds::MESH
                    - ShaderKinds::AMPLIFICATION
                    - ShaderKinds::NODE
            }
            5..8 => ShaderKinds::all() - ShaderKinds::NODE,
            _ => ShaderKinds::all(),
        }
    }

    /// Whether the set holds this stage's kind, or `LIBRARY` for `None`.
    pub fn includes(self, stage: impl Into<Option<Stage>>) -> bool {
        self.contains(ShaderKinds::of(stage.into()))
    }
}

/// Returns the number of a stage in DXIL's `ShaderKind`. `None` is a library.
pub fn number(stage: impl Into<Option<Stage>>) -> u8 {
    Stage::number(stage.into())
}

/// Names a stage for a message, as in "a pixel shader cannot".
pub fn description(stage: impl Into<Option<Stage>>) -> String {
    stage
        .into()
        .map_or("an exported function".into(), Stage::description)
}
