//! The shader flags, which say what optional features a function or a module uses.
//!
//! The flags are written in two encodings: as a property of the entry point in the metadata, and as
//! the *feature info* of the container's `SFI0` and `RDAT` parts. The validator derives the flags
//! again and must agree, so where its versions differ, the rules here follow the version that the
//! module is written for.
//!
//! This file has the flags that options, resources and signatures set. `instruction_flags` has the
//! flags that code sets.

use super::function_usage::FunctionUsage;
use super::program::{EntryInfo, ProgramInfo};
use super::resources::ResourceRecord;
use super::signature::SignatureKind;
use super::subobjects::DxilSubobject;
use crate::dxil::shader_kind::ShaderKinds;
use crate::ir::SystemValue;
use crate::target::{RegisterClass, ShaderModel, Stage};
use crate::types::ResourceKind;

/// Defines [`ShaderFlags`] and `FEATURE_MASKS` from one table.
macro_rules! shader_flags {
    ($($name:ident = $bit:literal => $feature:literal,)*) => {
        bitflags::bitflags! {
            /// The optional features that a function or a module uses, as the bits of the metadata.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct ShaderFlags: u64 {
                $(const $name = 1 << $bit;)*
            }
        }

        /// Each flag with its mask in the feature info.
        const FEATURE_MASKS: &[(ShaderFlags, u64)] = &[$((ShaderFlags::$name, $feature),)*];
    };
}

// Each row is: flag = its bit in the metadata => its mask in the feature info, or 0 if it has none.
shader_flags! {
    DISABLE_OPTIMIZATIONS = 0 => 0,
    DOUBLES = 2 => 0x1,
    EARLY_DEPTH_STENCIL = 3 => 0,
    RAW_AND_STRUCTURED_BUFFERS = 4 => 0,
    LOW_PRECISION = 5 => 0,
    DOUBLE_EXTENSIONS = 6 => 0x20,
    MSAD = 7 => 0x40,
    ALL_RESOURCES_BOUND = 8 => 0,
    ARRAY_INDEX_FROM_ANY_STAGE = 9 => 0x2000,
    INNER_COVERAGE = 10 => 0x400,
    STENCIL_REF = 11 => 0x200,
    TILED_RESOURCES = 12 => 0x100,
    UAV_LOAD_ADDITIONAL_FORMATS = 13 => 0x800,
    LEVEL_9_COMPARISON_FILTERING = 14 => 0x80,
    UAVS_64 = 15 => 0x8,
    UAVS_AT_EVERY_STAGE = 16 => 0x4,
    RAW_AND_STRUCTURED_BUFFERS_IN_MODEL_4 = 17 => 0x2,
    ROVS = 18 => 0x1000,
    WAVE_OPS = 19 => 0x4000,
    INT64 = 20 => 0x8000,
    VIEW_ID = 21 => 0x1_0000,
    BARYCENTRICS = 22 => 0x2_0000,
    NATIVE_16BIT = 23 => 0,
    SHADING_RATE = 24 => 0x8_0000,
    RAYTRACING_TIER_1_1 = 25 => 0x10_0000,
    SAMPLER_FEEDBACK = 26 => 0x20_0000,
    ATOMIC_INT64_ON_TYPED_RESOURCE = 27 => 0x40_0000,
    ATOMIC_INT64_ON_GROUPSHARED = 28 => 0x80_0000,
    MESH_DERIVATIVES = 29 => 0x100_0000,
    RESOURCE_HEAP_INDEXING = 30 => 0x200_0000,
    SAMPLER_HEAP_INDEXING = 31 => 0x400_0000,
    ATOMIC_INT64_ON_HEAP_RESOURCE = 32 => 0x1000_0000,
    RES_MAY_NOT_ALIAS = 33 => 0,
    ADVANCED_TEXTURE_OPS = 34 => 0x2000_0000,
    WRITEABLE_MSAA_TEXTURES = 35 => 0x4000_0000,
    SAMPLE_CMP_GRADIENT_OR_BIAS = 37 => 0x8000_0000,
    EXTENDED_COMMAND_INFO = 38 => 0x1_0000_0000,
    DERIVATIVES = 39 => 0x100_0000_0000,
    REQUIRES_GROUP = 40 => 0x200_0000_0000,
}

// `LOW_PRECISION` has one of these two masks in the feature info, depending on `NATIVE_16BIT`.
const MIN_PRECISION_FEATURE: u64 = 0x10;
const NATIVE_16BIT_FEATURE: u64 = 0x4_0000;

/// The number of UAV slots in Direct3D 11.0. A module that takes more sets `UAVS_64`.
const BASIC_UAV_SLOTS: u64 = 8;

impl ShaderFlags {
    /// Returns the flags as feature info, which is the contents of the container's `SFI0` part.
    pub fn feature_info(self) -> u64 {
        let mut features = 0;
        for &(flag, mask) in FEATURE_MASKS {
            if self.contains(flag) {
                features |= mask;
            }
        }
        if self.contains(Self::LOW_PRECISION | Self::NATIVE_16BIT) {
            features |= NATIVE_16BIT_FEATURE;
        } else if self.contains(Self::LOW_PRECISION) {
            features |= MIN_PRECISION_FEATURE;
        }
        features
    }

    /// Returns the flags of the whole module, given what each of its functions uses.
    pub fn of_module(program: &ProgramInfo, usages: &[FunctionUsage]) -> ShaderFlags {
        let mut flags = Self::common_to_all_functions(program);
        for usage in usages {
            flags |= usage.flags;
        }
        // These two flags are recorded only for single functions.
        flags -= Self::DERIVATIVES | Self::REQUIRES_GROUP;

        if let Some(entry) = program.shader_entry() {
            flags |= Self::of_attributes(entry);
        }
        for record in program.resources.bound() {
            if record.is_rasterizer_ordered() {
                flags |= Self::ROVS;
            }
            if record.resource.is_structured() || record.resource.kind == ResourceKind::ByteAddress
            {
                flags |= Self::RAW_AND_STRUCTURED_BUFFERS;
            }
        }
        flags | Self::of_uav_slots(program)
    }

    /// Returns the flags for taking many UAV slots, and for taking any in a stage where UAVs are an
    /// optional feature.
    fn of_uav_slots(program: &ProgramInfo) -> ShaderFlags {
        let mut slots = 0;
        for record in program.resources.of_class(RegisterClass::U) {
            // Before 1.6 the validator counts an array as one slot.
            if program.validator_minor < 6 {
                slots += 1;
            } else {
                slots += u64::from(record.range_size.unwrap_or(u32::MAX));
            }
        }
        // Before 1.8 the validator exempts only pixel and compute shaders. From then on it sets the
        // flag only for the four graphics stages before the rasteriser.
        let stages_with_optional_uavs = if program.validator_minor < 8 {
            ShaderKinds::all() - ShaderKinds::PIXEL - ShaderKinds::COMPUTE
        } else {
            ShaderKinds::BEFORE_GEOMETRY | ShaderKinds::GEOMETRY
        };

        let mut flags = Self::empty();
        if slots > BASIC_UAV_SLOTS {
            flags |= Self::UAVS_64;
        }
        if slots > 0 && stages_with_optional_uavs.includes(program.stage()) {
            flags |= Self::UAVS_AT_EVERY_STAGE;
        }
        flags
    }

    /// Returns the flags that every function of the module has.
    pub fn common_to_all_functions(program: &ProgramInfo) -> ShaderFlags {
        let options = program.options;
        let mut flags = Self::empty();
        flags.set(Self::DISABLE_OPTIMIZATIONS, !options.optimise);
        flags.set(Self::ALL_RESOURCES_BOUND, options.dxil.all_resources_bound);
        flags.set(Self::NATIVE_16BIT, options.native_16bit);

        // Before 1.8 the validator does not ask which function uses a UAV or a subobject.
        if program.validator_minor < 8 {
            for record in program.resources.bound() {
                flags |= Self::of_resource(program, record);
            }
            if program.validator_minor >= 5
                && program.subobjects.iter().any(DxilSubobject::needs_tier_1_1)
            {
                flags |= Self::RAYTRACING_TIER_1_1;
            }
        }
        flags
    }

    /// Returns the flags that an entry point's attributes set.
    pub fn of_attributes(entry: &EntryInfo) -> ShaderFlags {
        if entry.source.early_depth_stencil && entry.source.stage == Stage::Pixel {
            Self::EARLY_DEPTH_STENCIL
        } else {
            Self::empty()
        }
    }

    /// Returns the flags that the system values in an entry point's signatures set.
    pub fn of_signatures(program: &ProgramInfo, entry: &EntryInfo) -> ShaderFlags {
        let mut flags = Self::empty();
        for kind in [SignatureKind::Input, SignatureKind::Output] {
            // The stages in which the index of a render target or a viewport is an optional feature
            // in this signature. Before 1.4 the validator overlooks hull and domain inputs.
            let optional_in = match kind {
                SignatureKind::Output => ShaderKinds::BEFORE_GEOMETRY,
                _ if program.validator_minor < 4 => ShaderKinds::GEOMETRY,
                _ => ShaderKinds::GEOMETRY | ShaderKinds::HULL | ShaderKinds::DOMAIN,
            };
            for element in &entry.signatures[kind].elements {
                flags |= match element.system_value {
                    Some(SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex)
                        if optional_in.includes(entry.source.stage) =>
                    {
                        Self::ARRAY_INDEX_FROM_ANY_STAGE
                    }
                    Some(SystemValue::ShadingRate) => Self::SHADING_RATE,
                    Some(SystemValue::Barycentrics) => Self::BARYCENTRICS,
                    Some(SystemValue::StencilRef) => Self::STENCIL_REF,
                    _ => Self::empty(),
                };
            }
        }
        flags
    }

    /// Returns the flags that any use of a resource sets. Only a UAV sets any.
    pub(super) fn of_resource(program: &ProgramInfo, record: &ResourceRecord) -> ShaderFlags {
        let mut flags = Self::empty();
        if !record.resource.is_writable() {
            return flags;
        }
        // From shader model 6.7 a module promises that its UAVs do not overlap in memory, unless an
        // option says that they may.
        if program.model >= ShaderModel(7) && !program.options.dxil.views_may_alias {
            flags |= Self::RES_MAY_NOT_ALIAS;
        }
        if record.is_multisampled() {
            flags |= Self::WRITEABLE_MSAA_TEXTURES;
        }
        flags
    }

    /// Removes the flags that the module's validator is too old to derive.
    pub fn known_to_validator(mut self, program: &ProgramInfo) -> ShaderFlags {
        if program.validator_minor < 6 {
            self -= Self::BARYCENTRICS;
        }
        if program.validator_minor < 8 {
            self -= Self::DERIVATIVES | Self::REQUIRES_GROUP;
            if program.shader_entry().is_none() {
                self -= Self::MESH_DERIVATIVES;
            }
        }
        if program.validator_minor < 9 {
            self -= Self::SAMPLER_FEEDBACK;
        }
        self
    }

    /// Returns the N of the first shader model 6.N that has these features, as validator
    /// 1.`validator_minor` computes it.
    pub fn min_model(self, validator_minor: u8) -> u8 {
        // Before 1.8 the validator looks only at the features of shader models 6.1 and 6.2.
        if validator_minor >= 8 {
            if self.intersects(Self::SAMPLE_CMP_GRADIENT_OR_BIAS | Self::EXTENDED_COMMAND_INFO) {
                return 8;
            }
            if self.intersects(Self::ADVANCED_TEXTURE_OPS | Self::WRITEABLE_MSAA_TEXTURES) {
                return 7;
            }
            if self.intersects(
                Self::ATOMIC_INT64_ON_TYPED_RESOURCE
                    | Self::ATOMIC_INT64_ON_GROUPSHARED
                    | Self::ATOMIC_INT64_ON_HEAP_RESOURCE
                    | Self::RESOURCE_HEAP_INDEXING
                    | Self::SAMPLER_HEAP_INDEXING,
            ) {
                return 6;
            }
            if self.intersects(Self::RAYTRACING_TIER_1_1 | Self::SAMPLER_FEEDBACK) {
                return 5;
            }
            if self.contains(Self::SHADING_RATE) {
                return 4;
            }
        }
        if self.contains(Self::NATIVE_16BIT | Self::LOW_PRECISION) {
            return 2;
        }
        if self.intersects(Self::VIEW_ID | Self::BARYCENTRICS) {
            return 1;
        }
        0
    }
}
