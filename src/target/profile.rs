//! Shader models, and the profiles that `-T` names, such as `ps_6_0`.

use std::fmt;

use super::{Stage, Stages};

/// Shader model 6.N, as N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

impl ShaderModel {
    pub const NEWEST: ShaderModel = ShaderModel(9);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}

/// What a profile compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProfileKind {
    /// One entry point of this stage.
    Shader(Stage),
    /// Any number of entry points and exported functions.
    Library,
    /// `rootsig_1_N`: the output is the root signature in the macro that `-E` names.
    RootSignature { minor: u8 },
}

/// What `-T` names: a kind of output and a shader model. A root signature has no shader model, and
/// is given 6.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub kind: ProfileKind,
    pub model: ShaderModel,
}

impl ProfileKind {
    /// The kinds that have shader models: each stage with profiles of its own, and the library. The
    /// ray tracing stages and nodes have none, because they exist only in libraries.
    fn all() -> impl Iterator<Item = ProfileKind> {
        let stages = Stage::all().filter(|&stage| !Stages::LIBRARY_ONLY.has(stage));
        stages
            .map(ProfileKind::Shader)
            .chain([ProfileKind::Library])
    }

    fn prefix(self) -> &'static str {
        match self {
            ProfileKind::Shader(stage) => stage.prefix(),
            ProfileKind::Library => "lib",
            ProfileKind::RootSignature { .. } => "rootsig",
        }
    }

    /// The first shader model that has a profile of this kind.
    fn oldest_model(self) -> ShaderModel {
        match self {
            ProfileKind::Shader(Stage::Mesh | Stage::Amplification) => ShaderModel(5),
            ProfileKind::Library => ShaderModel(1),
            _ => ShaderModel(0),
        }
    }
}

impl Profile {
    /// Reads a name such as `ps_6_0`. Like DXC, it raises shader models 4 and 5 to 6.0.
    pub fn parse(text: &str) -> Option<Profile> {
        Profile::parse_any_model(text).filter(|profile| profile.model <= ShaderModel::NEWEST)
    }

    /// Reads a name like [`Profile::parse`], but also of a shader model that is too new for hlslc.
    pub fn parse_any_model(text: &str) -> Option<Profile> {
        let (prefix, version) = text.split_once('_')?;
        let (major, minor) = version.split_once('_')?;
        let major: u8 = major.parse().ok()?;
        let minor: u8 = minor.parse().ok()?;
        if prefix == "rootsig" && major == 1 && minor <= 1 {
            return Some(Profile {
                kind: ProfileKind::RootSignature { minor },
                model: ShaderModel(0),
            });
        }

        let kind = ProfileKind::all().find(|kind| kind.prefix() == prefix)?;
        let model = match (major, minor) {
            (4 | 5, 0 | 1) => ShaderModel(0),
            (6, _) => ShaderModel(minor),
            _ => return None,
        };
        let exists = model >= kind.oldest_model();
        exists.then_some(Profile { kind, model })
    }

    /// Every profile of a shader or a library. Those of one kind go from the oldest to the newest.
    pub fn all() -> impl Iterator<Item = Profile> {
        ProfileKind::all().flat_map(|kind| {
            let minors = kind.oldest_model().0..=ShaderModel::NEWEST.0;
            minors.map(move |minor| Profile {
                kind,
                model: ShaderModel(minor),
            })
        })
    }

    /// The stage, unless the profile is a library's or a root signature's.
    pub fn stage(self) -> Option<Stage> {
        match self.kind {
            ProfileKind::Shader(stage) => Some(stage),
            _ => None,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = self.kind.prefix();
        match self.kind {
            ProfileKind::RootSignature { minor } => write!(f, "{prefix}_1_{minor}"),
            _ => write!(f, "{prefix}_6_{}", self.model.0),
        }
    }
}
