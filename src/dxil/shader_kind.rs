//! DXIL's kinds of shader, and sets of them.
//!
//! The kinds are the stages, and `library` for a function that a library exports, which belongs to
//! no stage. Where the back end passes an `Option<Stage>`, `None` is the kind `library`.

use crate::target::{Stage, Stages};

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

/// Each stage, with its kind.
const KIND_OF_STAGE: [(Stages, ShaderKinds); 15] = [
    (Stages::VERTEX, ShaderKinds::VERTEX),
    (Stages::HULL, ShaderKinds::HULL),
    (Stages::DOMAIN, ShaderKinds::DOMAIN),
    (Stages::GEOMETRY, ShaderKinds::GEOMETRY),
    (Stages::PIXEL, ShaderKinds::PIXEL),
    (Stages::COMPUTE, ShaderKinds::COMPUTE),
    (Stages::MESH, ShaderKinds::MESH),
    (Stages::AMPLIFICATION, ShaderKinds::AMPLIFICATION),
    (Stages::RAY_GENERATION, ShaderKinds::RAY_GENERATION),
    (Stages::INTERSECTION, ShaderKinds::INTERSECTION),
    (Stages::ANY_HIT, ShaderKinds::ANY_HIT),
    (Stages::CLOSEST_HIT, ShaderKinds::CLOSEST_HIT),
    (Stages::MISS, ShaderKinds::MISS),
    (Stages::CALLABLE, ShaderKinds::CALLABLE),
    (Stages::NODE, ShaderKinds::NODE),
];

impl ShaderKinds {
    /// The kinds of shader that run in thread groups.
    pub const THREAD_GROUP: ShaderKinds = ShaderKinds::COMPUTE
        .union(ShaderKinds::MESH)
        .union(ShaderKinds::AMPLIFICATION)
        .union(ShaderKinds::NODE);
    /// The kinds of shader that come before the geometry shader in the graphics pipeline.
    pub const BEFORE_GEOMETRY: ShaderKinds = ShaderKinds::VERTEX
        .union(ShaderKinds::HULL)
        .union(ShaderKinds::DOMAIN);
    /// The six kinds of shader in a ray tracing pipeline.
    pub const RAY_TRACING: ShaderKinds = ShaderKinds::RAY_GENERATION
        .union(ShaderKinds::INTERSECTION)
        .union(ShaderKinds::ANY_HIT)
        .union(ShaderKinds::CLOSEST_HIT)
        .union(ShaderKinds::MISS)
        .union(ShaderKinds::CALLABLE);

    /// Returns the set that holds only this stage's kind, or only `LIBRARY` for `None`.
    pub fn of(stage: Option<Stage>) -> ShaderKinds {
        ShaderKinds::from_bits_retain(1 << Stage::number(stage))
    }

    /// Returns the kinds for a set of stages. The set of all stages gives all kinds, because what
    /// every stage can do, exported functions can do too.
    pub const fn of_stages(stages: Stages) -> ShaderKinds {
        if stages.is_all() {
            return ShaderKinds::all();
        }

        // A `const fn` cannot have a `for` loop.
        let mut kinds = ShaderKinds::empty();
        let mut index = 0;
        while index < KIND_OF_STAGE.len() {
            let (stage, kind) = KIND_OF_STAGE[index];
            if stages.contains(stage) {
                kinds = kinds.union(kind);
            }
            index += 1;
        }
        kinds
    }

    /// Returns the kinds that validator 1.`minor` knows. Mesh and amplification shaders came with
    /// 1.5, and nodes with 1.8.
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
    match stage.into() {
        Some(stage) => stage.description(),
        None => "an exported function".into(),
    }
}
