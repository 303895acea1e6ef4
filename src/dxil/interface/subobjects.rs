//! Prepares a library's subobjects for the container's `RDAT` part.
//!
//! A subobject is a piece of a ray tracing state object that is declared in HLSL. Its record holds
//! a type, a name, and fields that depend on the type:
//!
//! ```text
//! RaytracingShaderConfig config = { 16, 8 };    ->    ShaderConfig, "config", 16, 8
//! ```

use crate::base::Result;
use crate::ir::{self, SubobjectKind};
use crate::rootsig::{self, Literal, RootSignature, Version};
use crate::target::Options;

/// `D3D12_STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS`.
const ALLOW_STATE_OBJECT_ADDITIONS: u32 = 4;

// The values of DXIL's `HitGroupType`.
const TRIANGLE_HIT_GROUP: u32 = 0;
const PROCEDURAL_HIT_GROUP: u32 = 1;

/// Direct3D's `D3D12_STATE_SUBOBJECT_TYPE`. Each variant's comment lists its record's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubobjectType {
    /// `Flags`.
    StateObjectConfig = 0,
    /// `Data`, which is the serialized root signature.
    GlobalRootSignature = 1,
    /// `Data`, which is the serialized root signature.
    LocalRootSignature = 2,
    /// The names `Subobject` and `Exports`.
    Association = 8,
    /// `MaxPayloadSizeInBytes` and `MaxAttributeSizeInBytes`.
    ShaderConfig = 9,
    /// `MaxTraceRecursionDepth`.
    PipelineConfig = 10,
    /// `Type`, and the names `AnyHit`, `ClosestHit` and `Intersection`.
    HitGroup = 11,
    /// `MaxTraceRecursionDepth` and `Flags`.
    PipelineConfig1 = 12,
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
        use SubobjectField::{Bytes, Name, Names, Number};

        let mut fields = Vec::new();
        let kind = match source.kind.clone() {
            SubobjectKind::StateObjectConfig { flags } => {
                fields.push(Number(flags));
                SubobjectType::StateObjectConfig
            }
            SubobjectKind::RootSignature {
                is_local,
                text,
                span,
            } => {
                let mut root = parse_root_signature(Literal { text: &text, span }, options)?;
                let kind = if is_local {
                    root.make_local();
                    SubobjectType::LocalRootSignature
                } else {
                    root.require_global()?;
                    SubobjectType::GlobalRootSignature
                };
                fields.push(Bytes(root.serialise()));
                kind
            }
            SubobjectKind::Association { subobject, exports } => {
                fields.push(Name(subobject));
                fields.push(Names(exports));
                SubobjectType::Association
            }
            SubobjectKind::ShaderConfig {
                max_payload,
                max_attributes,
            } => {
                fields.push(Number(max_payload));
                fields.push(Number(max_attributes));
                SubobjectType::ShaderConfig
            }
            SubobjectKind::PipelineConfig { max_depth, flags } => {
                fields.push(Number(max_depth));
                if let Some(flags) = flags {
                    fields.push(Number(flags));
                    SubobjectType::PipelineConfig1
                } else {
                    SubobjectType::PipelineConfig
                }
            }
            SubobjectKind::HitGroup {
                any_hit,
                closest_hit,
                intersection,
            } => {
                let group_type = match intersection {
                    Some(_) => PROCEDURAL_HIT_GROUP,
                    None => TRIANGLE_HIT_GROUP,
                };
                fields.push(Number(group_type));
                fields.push(Name(any_hit));
                fields.push(Name(closest_hit));
                fields.push(Name(intersection.unwrap_or_default()));
                SubobjectType::HitGroup
            }
        };
        Ok(DxilSubobject {
            name: source.name.clone(),
            kind,
            fields,
        })
    }

    /// Whether the subobject needs ray tracing tier 1.1.
    pub fn needs_tier_1_1(&self) -> bool {
        match (self.kind, &self.fields[..]) {
            (SubobjectType::StateObjectConfig, [SubobjectField::Number(flags)]) => {
                flags & ALLOW_STATE_OBJECT_ADDITIONS != 0
            }
            (SubobjectType::PipelineConfig1, _) => true,
            _ => false,
        }
    }
}

/// Parses a root signature in the version that the options ask for.
fn parse_root_signature(literal: Literal, options: &Options) -> Result<RootSignature> {
    let version = match options.dxil.root_signature_minor {
        Some(minor) => Version::from_minor(minor),
        None => Version::default(),
    };
    rootsig::parse(&[literal], version)
}
