//! The parts of a ray tracing state object that a library declares, as the runtime data lists them.

use crate::base::Result;
use crate::ir::{self, SubobjectKind};
use crate::rootsig::{self, Literal, Version};
use crate::target::Options;

/// `D3D12_STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS`.
const ALLOW_ADDITIONS: u32 = 4;

/// Direct3D's `D3D12_STATE_SUBOBJECT_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubobjectType {
    StateObjectConfig = 0,
    GlobalRootSignature,
    LocalRootSignature,
    Association = 8,
    ShaderConfig,
    PipelineConfig,
    HitGroup,
    PipelineConfig1,
}

/// One field of a subobject's record in the runtime data.
#[derive(Debug)]
pub enum SubobjectField {
    Number(u32),
    Name(String),
    Names(Vec<String>),
    Bytes(Vec<u8>),
}

/// A subobject that is ready to be written to the runtime data.
#[derive(Debug)]
pub struct DxilSubobject {
    pub name: String,
    pub kind: SubobjectType,
    /// The fields that follow the type and the name, in the order of the record.
    pub fields: Vec<SubobjectField>,
}

impl DxilSubobject {
    /// Converts a subobject of the IR, and compiles its root signature if it has one.
    pub fn of(source: &ir::Subobject, options: &Options) -> Result<DxilSubobject> {
        use SubobjectField::*;
        let (kind, settings) = match source.kind.clone() {
            SubobjectKind::StateObjectConfig { flags } => {
                (SubobjectType::StateObjectConfig, vec![Number(flags)])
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
                    SubobjectType::LocalRootSignature
                } else {
                    root.require_global()?;
                    SubobjectType::GlobalRootSignature
                };
                (kind, vec![Bytes(root.serialise())])
            }
            SubobjectKind::Association { subobject, exports } => (
                SubobjectType::Association,
                vec![Name(subobject), Names(exports)],
            ),
            SubobjectKind::ShaderConfig {
                max_payload,
                max_attributes,
            } => (
                SubobjectType::ShaderConfig,
                vec![Number(max_payload), Number(max_attributes)],
            ),
            SubobjectKind::PipelineConfig {
                max_depth,
                flags: None,
            } => (SubobjectType::PipelineConfig, vec![Number(max_depth)]),
            SubobjectKind::PipelineConfig {
                max_depth,
                flags: Some(flags),
            } => (
                SubobjectType::PipelineConfig1,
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
                    SubobjectType::HitGroup,
                    [is_procedural].into_iter().chain(shaders).collect(),
                )
            }
        };
        Ok(DxilSubobject {
            name: source.name.clone(),
            kind,
            fields: settings,
        })
    }

    /// Whether the subobject needs ray tracing tier 1.1.
    pub fn needs_tier_1_1(&self) -> bool {
        match (self.kind, &self.fields[..]) {
            (SubobjectType::StateObjectConfig, [SubobjectField::Number(flags)]) => {
                flags & ALLOW_ADDITIONS != 0
            }
            (kind, _) => kind == SubobjectType::PipelineConfig1,
        }
    }
}
