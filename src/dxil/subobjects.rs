//! The parts of a ray tracing state object that a library declares, as the runtime data lists them.

use crate::base::Result;
use crate::ir::{self, SubobjectKind};
use crate::rootsig::{self, Literal, Version};
use crate::target::Options;

/// `D3D12_STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS`.
const ALLOW_ADDITIONS: u32 = 4;

/// Direct3D's `D3D12_STATE_SUBOBJECT_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    StateObjectConfig = 0,
    GlobalRootSignature,
    LocalRootSignature,
    Association = 8,
    ShaderConfig,
    PipelineConfig,
    HitGroup,
    PipelineConfig1,
}

#[derive(Debug)]
pub enum Setting {
    Number(u32),
    Name(String),
    Names(Vec<String>),
    Bytes(Vec<u8>),
}

#[derive(Debug)]
pub struct Subobject {
    pub name: String,
    pub kind: Kind,
    pub settings: Vec<Setting>,
}

impl Subobject {
    pub fn of(source: &ir::Subobject, options: &Options) -> Result<Subobject> {
        use Setting::*;
        let (kind, settings) = match source.kind.clone() {
            SubobjectKind::StateObjectConfig { flags } => {
                (Kind::StateObjectConfig, vec![Number(flags)])
            }
            SubobjectKind::RootSignature {
                is_local,
                text,
                span,
            } => {
                let version = options
                    .dxil
                    .root_signature_minor
                    .map_or(Version::default(), Version::from_minor);
                let mut root = rootsig::parse(&[Literal { text: &text, span }], version)?;
                let kind = if is_local {
                    root.make_local();
                    Kind::LocalRootSignature
                } else {
                    root.require_global()?;
                    Kind::GlobalRootSignature
                };
                (kind, vec![Bytes(root.serialise())])
            }
            SubobjectKind::Association { subobject, exports } => {
                (Kind::Association, vec![Name(subobject), Names(exports)])
            }
            SubobjectKind::ShaderConfig {
                max_payload,
                max_attributes,
            } => (
                Kind::ShaderConfig,
                vec![Number(max_payload), Number(max_attributes)],
            ),
            SubobjectKind::PipelineConfig {
                max_depth,
                flags: None,
            } => (Kind::PipelineConfig, vec![Number(max_depth)]),
            SubobjectKind::PipelineConfig {
                max_depth,
                flags: Some(flags),
            } => (
                Kind::PipelineConfig1,
                vec![Number(max_depth), Number(flags)],
            ),
            SubobjectKind::HitGroup {
                any_hit,
                closest_hit,
                intersection,
            } => {
                let is_procedural = Number(intersection.is_some().into());
                let shaders = [any_hit, closest_hit, intersection.unwrap_or_default()].map(Name);
                (
                    Kind::HitGroup,
                    [is_procedural].into_iter().chain(shaders).collect(),
                )
            }
        };
        Ok(Subobject {
            name: source.name.clone(),
            kind,
            settings,
        })
    }

    pub fn needs_tier_1_1(&self) -> bool {
        match (self.kind, &self.settings[..]) {
            (Kind::StateObjectConfig, [Setting::Number(flags)]) => flags & ALLOW_ADDITIONS != 0,
            (kind, _) => kind == Kind::PipelineConfig1,
        }
    }
}
