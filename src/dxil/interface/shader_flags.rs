//! The shader flags: the optional features that a module uses. The validator derives them again and must agree.

use super::function_usage::FunctionUsage;
use super::program::{EntryInfo, ProgramInfo};
use super::resources::ResourceRecord;
use super::signature::SignatureKind;
use crate::dxil::llvm::types::{self, I64, Type};
use crate::dxil::llvm::{BinaryOp, CastOp, Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::shader_kind::ShaderKinds;
use crate::ir::SystemValue;
use crate::target::{RegisterClass, Stage};
use crate::types::{Dimension, ResourceKind};

macro_rules! flags {
    ($($name:ident = $bit:literal => $feature:literal,)*) => {
        bitflags::bitflags! {
            /// The optional features that a function or a module uses, as the bits of the metadata.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct ShaderFlags: u64 {
                $(const $name = 1 << $bit;)*
            }
        }

        const FEATURES: &[(ShaderFlags, u64)] = &[$((ShaderFlags::$name, $feature),)*];
    };
}

// The bit in the metadata, and the mask in the container's feature part.
flags! {
    DISABLE_OPTIMIZATIONS = 0 => 0,
    DOUBLES = 2 => 0x1,
    EARLY_DEPTH_STENCIL = 3 => 0,
    RAW_AND_STRUCTURED_BUFFERS = 4 => 0,
    LOW_PRECISION = 5 => 0,
    DOUBLE_EXTENSIONS = 6 => 0x20,
    ALL_RESOURCES_BOUND = 8 => 0,
    ARRAY_INDEX_FROM_ANY_STAGE = 9 => 0x2000,
    INNER_COVERAGE = 10 => 0x400,
    STENCIL_REF = 11 => 0x200,
    TILED_RESOURCES = 12 => 0x100,
    UAV_LOAD_ADDITIONAL_FORMATS = 13 => 0x800,
    UAVS_64 = 15 => 0x8,
    UAVS_AT_EVERY_STAGE = 16 => 0x4,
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

const MIN_PRECISION_FEATURE: u64 = 0x10;
const NATIVE_16BIT_FEATURE: u64 = 0x4_0000;
/// Direct3D 11.0's count of unordered-access slots.
const FEW_UAVS: u64 = 8;

impl ShaderFlags {
    /// Returns the contents of the container's `SFI0` part.
    pub fn feature_info(self) -> u64 {
        let low = if self.contains(ShaderFlags::NATIVE_16BIT) {
            NATIVE_16BIT_FEATURE
        } else {
            MIN_PRECISION_FEATURE
        };
        let rows = FEATURES
            .iter()
            .copied()
            .chain([(ShaderFlags::LOW_PRECISION, low)]);
        rows.filter(|&(flag, _)| self.contains(flag))
            .map(|(_, feature)| feature)
            .sum()
    }

    /// Sets `flags` if `condition` holds.
    pub fn insert_if(&mut self, flags: ShaderFlags, condition: bool) {
        if condition {
            *self |= flags;
        }
    }

    /// Returns the flags of the whole module, given what each of its functions uses.
    pub fn of_module(program: &ProgramInfo, usages: &[FunctionUsage]) -> ShaderFlags {
        let (resources, stage) = (&program.resources, program.stage());
        let mut flags = usages.iter().fold(
            ShaderFlags::common_to_all_functions(program),
            |flags, usage| flags | usage.flags,
        );
        flags -= ShaderFlags::DERIVATIVES | ShaderFlags::REQUIRES_GROUP;
        flags |= program
            .shader_entry()
            .map_or(ShaderFlags::empty(), ShaderFlags::of_attributes);

        let count = |record: &ResourceRecord| {
            if program.validator_minor < 6 {
                1
            } else {
                record.range_size.unwrap_or(u32::MAX).into()
            }
        };
        let views: u64 = resources.of_class(RegisterClass::U).map(count).sum();
        let unusual = match program.validator_minor {
            ..8 => !(ShaderKinds::PIXEL | ShaderKinds::COMPUTE).includes(stage),
            _ => (ShaderKinds::BEFORE_GEOMETRY | ShaderKinds::GEOMETRY).includes(stage),
        };
        flags.insert_if(ShaderFlags::UAVS_64, views > FEW_UAVS);
        flags.insert_if(ShaderFlags::UAVS_AT_EVERY_STAGE, views > 0 && unusual);
        for record in resources.bound() {
            flags.insert_if(ShaderFlags::ROVS, record.is_rasterizer_ordered());
            flags.insert_if(
                ShaderFlags::RAW_AND_STRUCTURED_BUFFERS,
                record.resource.is_structured()
                    || record.resource.kind == ResourceKind::ByteAddress,
            );
        }
        flags
    }

    /// Returns the flags that every function of the module has.
    pub fn common_to_all_functions(program: &ProgramInfo) -> ShaderFlags {
        let (options, mut flags) = (program.options, ShaderFlags::empty());
        flags.insert_if(ShaderFlags::DISABLE_OPTIMIZATIONS, !options.optimise);
        flags.insert_if(
            ShaderFlags::ALL_RESOURCES_BOUND,
            options.dxil.all_resources_bound,
        );
        flags.insert_if(ShaderFlags::NATIVE_16BIT, options.native_16bit);
        // Before 1.8 the validator does not ask which function uses a view or a subobject.
        if program.validator_minor < 8 {
            program
                .resources
                .bound()
                .for_each(|record| flags |= ShaderFlags::of_resource(program, record));
            let needs_tier = program
                .subobjects
                .iter()
                .any(|subobject| subobject.needs_tier_1_1());
            flags.insert_if(
                ShaderFlags::RAYTRACING_TIER_1_1,
                program.validator_minor >= 5 && needs_tier,
            );
        }
        flags
    }

    /// Returns the flags that an entry point's attributes set.
    pub fn of_attributes(entry: &EntryInfo) -> ShaderFlags {
        let early = entry.source.early_depth_stencil && entry.source.stage == Stage::Pixel;
        if early {
            ShaderFlags::EARLY_DEPTH_STENCIL
        } else {
            ShaderFlags::empty()
        }
    }

    /// Returns the flags that the system values in an entry point's signatures set.
    pub fn of_signatures(program: &ProgramInfo, entry: &EntryInfo) -> ShaderFlags {
        let mut flags = ShaderFlags::empty();
        let unusual_inputs = match program.validator_minor {
            ..4 => ShaderKinds::GEOMETRY,
            _ => ShaderKinds::GEOMETRY | ShaderKinds::HULL | ShaderKinds::DOMAIN,
        };
        for (signature_kind, unusual) in [
            (SignatureKind::Input, unusual_inputs),
            (SignatureKind::Output, ShaderKinds::BEFORE_GEOMETRY),
        ] {
            for system in entry.signatures[signature_kind]
                .elements
                .iter()
                .filter_map(|element| element.system_value)
            {
                let is_array_index = matches!(
                    system,
                    SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex
                );
                flags.insert_if(
                    ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE,
                    is_array_index && unusual.includes(entry.source.stage),
                );
                flags.insert_if(
                    ShaderFlags::SHADING_RATE,
                    system == SystemValue::ShadingRate,
                );
                flags.insert_if(
                    ShaderFlags::BARYCENTRICS,
                    system == SystemValue::Barycentrics,
                );
                flags.insert_if(ShaderFlags::STENCIL_REF, system == SystemValue::StencilRef);
            }
        }
        flags
    }

    fn of_resource(
        program: &ProgramInfo,
        &ResourceRecord { resource, .. }: &ResourceRecord,
    ) -> ShaderFlags {
        let (mut flags, multisampled) = (
            ShaderFlags::empty(),
            resource.dimension().is_some_and(Dimension::is_multisampled),
        );
        flags.insert_if(
            ShaderFlags::RES_MAY_NOT_ALIAS,
            program.model.0 >= 7 && !program.options.dxil.views_may_alias,
        );
        flags.insert_if(ShaderFlags::WRITEABLE_MSAA_TEXTURES, multisampled);
        if resource.is_writable() {
            flags
        } else {
            ShaderFlags::empty()
        }
    }

    /// Removes the flags that the module's validator does not derive yet.
    pub fn known_to_validator(mut self, program: &ProgramInfo) -> ShaderFlags {
        let in_library = if program.shader_entry().is_some() {
            ShaderFlags::empty()
        } else {
            ShaderFlags::MESH_DERIVATIVES
        };
        let rows = [
            (6, ShaderFlags::BARYCENTRICS),
            (
                8,
                ShaderFlags::DERIVATIVES | ShaderFlags::REQUIRES_GROUP | in_library,
            ),
            (9, ShaderFlags::SAMPLER_FEEDBACK),
        ];
        rows.into_iter()
            .filter(|row| program.validator_minor < row.0)
            .for_each(|row| self -= row.1);
        self
    }

    /// Returns the N of the first shader model 6.N that has these features, as far as this
    /// validator looks.
    pub fn min_model(self, validator: u8) -> u8 {
        let atomics = ShaderFlags::ATOMIC_INT64_ON_TYPED_RESOURCE
            | ShaderFlags::ATOMIC_INT64_ON_GROUPSHARED
            | ShaderFlags::ATOMIC_INT64_ON_HEAP_RESOURCE;
        let native = if self.contains(ShaderFlags::NATIVE_16BIT) {
            ShaderFlags::LOW_PRECISION
        } else {
            ShaderFlags::empty()
        };
        let rows = [
            (
                8,
                ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS | ShaderFlags::EXTENDED_COMMAND_INFO,
            ),
            (
                7,
                ShaderFlags::ADVANCED_TEXTURE_OPS | ShaderFlags::WRITEABLE_MSAA_TEXTURES,
            ),
            (
                6,
                atomics | ShaderFlags::RESOURCE_HEAP_INDEXING | ShaderFlags::SAMPLER_HEAP_INDEXING,
            ),
            (
                5,
                ShaderFlags::RAYTRACING_TIER_1_1 | ShaderFlags::SAMPLER_FEEDBACK,
            ),
            (4, ShaderFlags::SHADING_RATE),
            (2, native),
            (1, ShaderFlags::VIEW_ID | ShaderFlags::BARYCENTRICS),
        ];
        let mut rows = rows.into_iter().filter(|row| validator >= 8 || row.0 <= 2);
        rows.find(|row| self.intersects(row.1))
            .map_or(0, |row| row.0)
    }

    /// Returns the flags that a value of this type sets.
    pub fn of_type(ty: Type) -> ShaderFlags {
        match types::bit_width(ty) {
            64 if types::is_float(ty) => ShaderFlags::DOUBLES,
            64 => ShaderFlags::INT64,
            16 => ShaderFlags::LOW_PRECISION,
            _ => ShaderFlags::empty(),
        }
    }

    /// Adds the flags that one instruction sets.
    pub fn add_instruction(&mut self, program: &ProgramInfo, module: &Module, instruction: Value) {
        let (kind, ty, operands) = module.value_key(instruction);
        let widths = operands
            .iter()
            .fold(ShaderFlags::of_type(ty), |widths, &operand| {
                widths | ShaderFlags::of_type(module[operand].ty)
            });
        match kind {
            ValueKind::ExtractElement | ValueKind::InsertElement => return,
            ValueKind::Binary(BinaryOp::Div)
            | ValueKind::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
            | ValueKind::CallOp(Op::Fma, _) => self.insert_if(
                ShaderFlags::DOUBLE_EXTENSIONS,
                widths.contains(ShaderFlags::DOUBLES),
            ),
            ValueKind::AtomicRmw(_) | ValueKind::CmpXchg => self.insert_if(
                ShaderFlags::ATOMIC_INT64_ON_GROUPSHARED,
                widths.contains(ShaderFlags::INT64),
            ),
            ValueKind::HandlePlaceholder(index) => {
                let record = &program.resources[index];
                let heap = if record.resource.is_sampler() {
                    ShaderFlags::SAMPLER_HEAP_INDEXING
                } else {
                    ShaderFlags::RESOURCE_HEAP_INDEXING
                };
                self.insert_if(heap, record.global.is_none());
                let unseen = if program.validator_minor < 8 {
                    ShaderFlags::WRITEABLE_MSAA_TEXTURES
                } else {
                    ShaderFlags::empty()
                };
                *self |= ShaderFlags::of_resource(program, record) - unseen;
            }
            ValueKind::CallOp(op, _) => {
                self.insert_if(ShaderFlags::WAVE_OPS, op.is_wave());
                self.add_op(program, module, op, &operands[1..], ty);
            }
            _ => {}
        }
        *self |= widths;
    }

    fn add_op(
        &mut self,
        program: &ProgramInfo,
        module: &Module,
        op: Op,
        arguments: &[Value],
        ty: Type,
    ) {
        use Op::*;
        let varies = |offsets: &[Value]| {
            offsets
                .iter()
                .any(|&offset| !module[offset].kind.is_constant())
        };
        let record = arguments
            .first()
            .and_then(|&handle| program.resources.of_handle(module, handle));
        // In a library the validator cannot trace an element of an array back to its resource.
        let untraced =
            record.is_some_and(|record| record.is_array && program.shader_entry().is_none());
        match (op, record) {
            (CheckAccessFullyMapped, _) => *self |= ShaderFlags::TILED_RESOURCES,
            (InnerCoverage, _) => *self |= ShaderFlags::INNER_COVERAGE,
            (AttributeAtVertex, _) => *self |= ShaderFlags::BARYCENTRICS,
            (ViewID, _) => *self |= ShaderFlags::VIEW_ID,
            (AllocateRayQuery | GeometryIndex, _) => *self |= ShaderFlags::RAYTRACING_TIER_1_1,
            (
                WriteSamplerFeedback
                | WriteSamplerFeedbackBias
                | WriteSamplerFeedbackLevel
                | WriteSamplerFeedbackGrad,
                _,
            ) => *self |= ShaderFlags::SAMPLER_FEEDBACK,
            (StartVertexLocation | StartInstanceLocation, _) => {
                *self |= ShaderFlags::EXTENDED_COMMAND_INFO
            }
            (TextureStoreSample, _) => {
                *self |= ShaderFlags::ADVANCED_TEXTURE_OPS | ShaderFlags::WRITEABLE_MSAA_TEXTURES
            }
            (SampleCmpLevel | TextureGatherRaw, _) => *self |= ShaderFlags::ADVANCED_TEXTURE_OPS,
            (SampleLevel | SampleCmpLevelZero, _) => {
                self.insert_if(ShaderFlags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9]))
            }
            (Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad, _) => {
                let clamp = arguments[arguments.len() - 1];
                let clamps = !module.is_undef(clamp) && module.as_const_float(clamp) != Some(0.0);
                self.insert_if(ShaderFlags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9]));
                self.insert_if(
                    ShaderFlags::TILED_RESOURCES,
                    clamps && program.validator_minor >= 8,
                );
                // The validator lets the last of these ops decide.
                self.set(
                    ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS,
                    matches!(op, SampleCmpBias | SampleCmpGrad),
                );
            }
            (TextureLoad | BufferLoad, Some(record)) => {
                let is_wide = record.component_count() > 1 || program.validator_minor == 0;
                let is_seen = !untraced || program.model.0 >= 6;
                self.insert_if(
                    ShaderFlags::ADVANCED_TEXTURE_OPS,
                    op == TextureLoad && varies(&arguments[5..]),
                );
                self.insert_if(
                    ShaderFlags::UAV_LOAD_ADDITIONAL_FORMATS,
                    record.resource.is_writable() && is_wide && is_seen,
                );
            }
            (AtomicBinary | AtomicCompareExchange, Some(record)) if ty == I64 => {
                self.insert_if(
                    ShaderFlags::ATOMIC_INT64_ON_TYPED_RESOURCE,
                    record.resource.dimension().is_some(),
                );
                self.insert_if(
                    ShaderFlags::ATOMIC_INT64_ON_HEAP_RESOURCE,
                    record.global.is_none() || untraced,
                );
            }
            _ => {}
        }
    }
}
