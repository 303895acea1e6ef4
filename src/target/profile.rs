//! Shader stages, shader models, and the profiles that `-T` names.

use std::fmt;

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
}

/// Each stage with its profile prefix, its name in `[shader("…")]` and Direct3D's number for it.
const STAGES: [(Stage, &str, &str, u8); 14] = [
    (Stage::Vertex, "vs", "vertex", 1),
    (Stage::Hull, "hs", "hull", 3),
    (Stage::Domain, "ds", "domain", 4),
    (Stage::Geometry, "gs", "geometry", 2),
    (Stage::Pixel, "ps", "pixel", 0),
    (Stage::Compute, "cs", "compute", 5),
    (Stage::Mesh, "ms", "mesh", 13),
    (Stage::Amplification, "as", "amplification", 14),
    (Stage::RayGeneration, "lib", "raygeneration", 7),
    (Stage::Intersection, "lib", "intersection", 8),
    (Stage::AnyHit, "lib", "anyhit", 9),
    (Stage::ClosestHit, "lib", "closesthit", 10),
    (Stage::Miss, "lib", "miss", 11),
    (Stage::Callable, "lib", "callable", 12),
];

impl Stage {
    pub fn all() -> impl Iterator<Item = Stage> + Clone {
        STAGES.iter().map(|row| row.0)
    }

    /// Such as "a pixel shader".
    pub fn description(self) -> String {
        format!(
            "{} {} shader",
            if self.name().starts_with(['a', 'i']) {
                "an"
            } else {
                "a"
            },
            self.name()
        )
    }

    pub fn prefix(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].2
    }

    /// Direct3D's number for a stage, or for a library's own code.
    pub fn number(stage: Option<Stage>) -> u8 {
        stage.map_or(6, |stage| STAGES[stage as usize].3)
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
    }
}

impl Stages {
    /// The stages that run in thread groups.
    pub const GROUPS: Stages = Stages::COMPUTE
        .union(Stages::MESH)
        .union(Stages::AMPLIFICATION);

    /// The stages of a ray tracing pipeline.
    pub const RAYS: Stages = Stages::from_bits_retain(0b11_1111 << 8);

    pub const fn of(stage: Stage) -> Stages {
        Stages::from_bits_retain(1 << stage as u16)
    }

    pub fn has(self, stage: Stage) -> bool {
        self.bits() >> stage as u16 & 1 != 0
    }
}

/// Shader model 6.N, as N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderModel(pub u8);

impl ShaderModel {
    pub const NEWEST: ShaderModel = ShaderModel(8);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProfileKind {
    Shader(Stage),
    Library,
    /// `rootsig_1_N`: the output is the root signature in the macro that `-E` names.
    RootSignature {
        minor: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub kind: ProfileKind,
    pub model: ShaderModel,
}

impl Profile {
    /// Reads `ps_6_0` and its kin. Like DXC, it raises shader models 4 and 5 to 6.0.
    pub fn parse(text: &str) -> Option<Profile> {
        let (prefix, version) = text.split_once('_')?;
        let (major, minor) = version.split_once('_')?;
        let (major, minor): (u8, u8) = (major.parse().ok()?, minor.parse().ok()?);
        let kind = match prefix {
            "rootsig" if major == 1 && minor <= 1 => {
                return Some(Profile {
                    kind: ProfileKind::RootSignature { minor },
                    model: ShaderModel(0),
                });
            }
            "lib" => ProfileKind::Library,
            _ => ProfileKind::Shader(STAGES.iter().find(|row| row.1 == prefix)?.0),
        };
        let model = match (major, minor) {
            (4 | 5, 0 | 1) => ShaderModel(0),
            (6, _) => ShaderModel(minor),
            _ => return None,
        };
        let oldest = match kind {
            ProfileKind::Shader(Stage::Mesh | Stage::Amplification) => 5,
            ProfileKind::Library => 1,
            _ => 0,
        };
        (oldest..=ShaderModel::NEWEST.0)
            .contains(&model.0)
            .then_some(Profile { kind, model })
    }

    /// Every profile of a shader or a library.
    pub fn all() -> impl Iterator<Item = Profile> {
        let prefixes = STAGES
            .iter()
            .map(|row| row.1)
            .take_while(|&prefix| prefix != "lib")
            .chain(["lib"]);
        let models =
            |prefix| (0..=ShaderModel::NEWEST.0).map(move |minor| format!("{prefix}_6_{minor}"));
        prefixes
            .flat_map(models)
            .filter_map(|name| Profile::parse(&name))
    }

    pub fn stage(self) -> Option<Stage> {
        match self.kind {
            ProfileKind::Shader(stage) => Some(stage),
            _ => None,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            ProfileKind::Shader(stage) => write!(f, "{}_6_{}", stage.prefix(), self.model.0),
            ProfileKind::Library => write!(f, "lib_6_{}", self.model.0),
            ProfileKind::RootSignature { minor } => write!(f, "rootsig_1_{minor}"),
        }
    }
}
