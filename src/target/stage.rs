//! The shader stages, their names, and sets of them.

/// A programmable stage of the graphics, compute, mesh or ray tracing pipeline, or of a work graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    /// A node of a work graph.
    Node,
}

/// How one stage is named.
struct StageRow {
    stage: Stage,
    /// The start of its profiles' names. Ray tracing stages and nodes exist only in libraries.
    prefix: &'static str,
    /// Its name in `[shader("…")]`.
    name: &'static str,
    /// Its number in DXIL's `ShaderKind`.
    number: u8,
}

const fn row(stage: Stage, prefix: &'static str, name: &'static str, number: u8) -> StageRow {
    StageRow {
        stage,
        prefix,
        name,
        number,
    }
}

/// The rows are in the order of [`Stage`]'s variants, which index the table.
const STAGES: [StageRow; 15] = [
    row(Stage::Vertex, "vs", "vertex", 1),
    row(Stage::Hull, "hs", "hull", 3),
    row(Stage::Domain, "ds", "domain", 4),
    row(Stage::Geometry, "gs", "geometry", 2),
    row(Stage::Pixel, "ps", "pixel", 0),
    row(Stage::Compute, "cs", "compute", 5),
    row(Stage::Mesh, "ms", "mesh", 13),
    row(Stage::Amplification, "as", "amplification", 14),
    row(Stage::RayGeneration, "lib", "raygeneration", 7),
    row(Stage::Intersection, "lib", "intersection", 8),
    row(Stage::AnyHit, "lib", "anyhit", 9),
    row(Stage::ClosestHit, "lib", "closesthit", 10),
    row(Stage::Miss, "lib", "miss", 11),
    row(Stage::Callable, "lib", "callable", 12),
    row(Stage::Node, "lib", "node", 15),
];

/// The number in DXIL's `ShaderKind` for the code of a library that belongs to no stage.
const LIBRARY_NUMBER: u8 = 6;

impl Stage {
    pub fn all() -> impl Iterator<Item = Stage> + Clone {
        STAGES.iter().map(|row| row.stage)
    }

    fn row(self) -> &'static StageRow {
        &STAGES[self as usize]
    }

    /// How a message names a shader of this stage, such as "a pixel shader".
    pub fn description(self) -> String {
        let name = self.name();
        let article = if name.starts_with(['a', 'i']) {
            "an"
        } else {
            "a"
        };
        format!("{article} {name} shader")
    }

    /// The start of the stage's profiles, such as `ps`.
    pub fn prefix(self) -> &'static str {
        self.row().prefix
    }

    /// The stage's name in `[shader("…")]`, such as `pixel`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Direct3D's number for a stage or, given `None`, for a library's own code.
    pub fn number(stage: Option<Stage>) -> u8 {
        stage.map_or(LIBRARY_NUMBER, |stage| stage.row().number)
    }
}

bitflags::bitflags! {
    /// A set of stages, with one bit for each in [`Stage`]'s order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stages: u16 {
        const VERTEX = 1;
        const HULL = 1 << 1;
        const DOMAIN = 1 << 2;
        const GEOMETRY = 1 << 3;
        const PIXEL = 1 << 4;
        const COMPUTE = 1 << 5;
        const MESH = 1 << 6;
        const AMPLIFICATION = 1 << 7;
        const RAY_GENERATION = 1 << 8;
        const INTERSECTION = 1 << 9;
        const ANY_HIT = 1 << 10;
        const CLOSEST_HIT = 1 << 11;
        const MISS = 1 << 12;
        const CALLABLE = 1 << 13;
        const NODE = 1 << 14;
    }
}

impl Stages {
    /// The stages that run in thread groups.
    pub const GROUPS: Stages = Stages::COMPUTE
        .union(Stages::MESH)
        .union(Stages::AMPLIFICATION)
        .union(Stages::NODE);

    /// The stages of a ray tracing pipeline.
    pub const RAYS: Stages = Stages::RAY_GENERATION
        .union(Stages::INTERSECTION)
        .union(Stages::ANY_HIT)
        .union(Stages::CLOSEST_HIT)
        .union(Stages::MISS)
        .union(Stages::CALLABLE);

    /// The stages that have no profile of their own.
    pub const LIBRARY_ONLY: Stages = Stages::RAYS.union(Stages::NODE);

    /// The set of one stage.
    pub const fn of(stage: Stage) -> Stages {
        Stages::from_bits_retain(1 << stage as u16)
    }

    pub fn has(self, stage: Stage) -> bool {
        self.contains(Stages::of(stage))
    }
}
