//! The shader flags: the optional features that a module uses. The validator derives them again and must agree.

use super::kind::Kinds;
use super::llvm::types::{self, I64};
use super::llvm::{Binary, Cast, Kind, Module, Type, Value};
use super::ops::Op;
use super::resources::Record;
use super::signature::Side;
use super::usage::Usage;
use super::{Entry, Program};
use crate::ir::SystemValue;
use crate::target::{RegisterClass, Stage};
use crate::types::{Dimension, ResourceKind};

macro_rules! flags {
    ($($name:ident = $bit:literal => $feature:literal,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Flags: u64 {
                $(const $name = 1 << $bit;)*
            }
        }

        const FEATURES: &[(Flags, u64)] = &[$((Flags::$name, $feature),)*];
    };
}

// The bit in the metadata, and the mask in the container's feature part.
flags! {
    NO_OPTIMISATION = 0 => 0,
    DOUBLES = 2 => 0x1,
    EARLY_DEPTH_STENCIL = 3 => 0,
    RAW_BUFFERS = 4 => 0,
    LOW_PRECISION = 5 => 0,
    DOUBLE_EXTENSIONS = 6 => 0x20,
    ALL_RESOURCES_BOUND = 8 => 0,
    ARRAY_INDEX_FROM_ANY_STAGE = 9 => 0x2000,
    INNER_COVERAGE = 10 => 0x400,
    STENCIL_REFERENCE = 11 => 0x200,
    TILED_RESOURCES = 12 => 0x100,
    TYPED_LOAD_FORMATS = 13 => 0x800,
    MANY_UAVS = 15 => 0x8,
    UAVS_AT_EVERY_STAGE = 16 => 0x4,
    ORDERED_VIEWS = 18 => 0x1000,
    WAVE_OPS = 19 => 0x4000,
    INT64 = 20 => 0x8000,
    VIEW_ID = 21 => 0x1_0000,
    BARYCENTRICS = 22 => 0x2_0000,
    NATIVE_16BIT = 23 => 0,
    SHADING_RATE = 24 => 0x8_0000,
    RAY_TRACING_1_1 = 25 => 0x10_0000,
    SAMPLER_FEEDBACK = 26 => 0x20_0000,
    TYPED_ATOMICS_64 = 27 => 0x40_0000,
    GROUP_ATOMICS_64 = 28 => 0x80_0000,
    MESH_DERIVATIVES = 29 => 0x100_0000,
    RESOURCE_HEAP = 30 => 0x200_0000,
    SAMPLER_HEAP = 31 => 0x400_0000,
    HEAP_ATOMICS_64 = 32 => 0x1000_0000,
    UAVS_DO_NOT_ALIAS = 33 => 0,
    ADVANCED_TEXTURE_OPS = 34 => 0x2000_0000,
    WRITABLE_MULTISAMPLING = 35 => 0x4000_0000,
    COMPARISON_GRADIENT_OR_BIAS = 37 => 0x8000_0000,
    EXTENDED_COMMAND_INFO = 38 => 0x1_0000_0000,
    DERIVATIVES = 39 => 0x100_0000_0000,
    NEEDS_GROUP = 40 => 0x200_0000_0000,
}

const MIN_PRECISION_FEATURE: u64 = 0x10;
const NATIVE_16BIT_FEATURE: u64 = 0x4_0000;
/// Direct3D 11.0's count of unordered-access slots.
const FEW_UAVS: u64 = 8;

impl Flags {
    /// The contents of the container's feature part.
    pub fn features(self) -> u64 {
        let low = if self.contains(Flags::NATIVE_16BIT) {
            NATIVE_16BIT_FEATURE
        } else {
            MIN_PRECISION_FEATURE
        };
        let rows = FEATURES
            .iter()
            .copied()
            .chain([(Flags::LOW_PRECISION, low)]);
        rows.filter(|&(flag, _)| self.contains(flag))
            .map(|(_, feature)| feature)
            .sum()
    }

    pub fn add(&mut self, flags: Flags, condition: bool) {
        if condition {
            *self |= flags;
        }
    }

    pub fn of_module(program: &Program, usages: &[Usage]) -> Flags {
        let (resources, stage) = (&program.resources, program.stage());
        let mut flags = usages
            .iter()
            .fold(Flags::of_options(program), |flags, usage| {
                flags | usage.flags
            });
        flags -= Flags::DERIVATIVES | Flags::NEEDS_GROUP;
        flags |= program
            .shader()
            .map_or(Flags::empty(), Flags::of_attributes);

        let count = |record: &Record| {
            if program.validator < 6 {
                1
            } else {
                record.count.unwrap_or(u32::MAX).into()
            }
        };
        let views: u64 = resources.of_class(RegisterClass::U).map(count).sum();
        let unusual = match program.validator {
            ..8 => !(Kinds::PIXEL | Kinds::COMPUTE).has(stage),
            _ => (Kinds::BEFORE_GEOMETRY | Kinds::GEOMETRY).has(stage),
        };
        flags.add(Flags::MANY_UAVS, views > FEW_UAVS);
        flags.add(Flags::UAVS_AT_EVERY_STAGE, views > 0 && unusual);
        for record in resources.bound() {
            flags.add(Flags::ORDERED_VIEWS, record.is_ordered());
            flags.add(
                Flags::RAW_BUFFERS,
                record.resource.is_structured()
                    || record.resource.kind == ResourceKind::ByteAddress,
            );
        }
        flags
    }

    /// What every function of the module has.
    pub fn of_options(program: &Program) -> Flags {
        let (options, mut flags) = (program.options, Flags::empty());
        flags.add(Flags::NO_OPTIMISATION, !options.optimise);
        flags.add(Flags::ALL_RESOURCES_BOUND, options.dxil.all_resources_bound);
        flags.add(Flags::NATIVE_16BIT, options.native_16bit);
        // Before 1.8 the validator does not ask which function uses a view or a subobject.
        if program.validator < 8 {
            program
                .resources
                .bound()
                .for_each(|record| flags |= Flags::of_resource(program, record));
            let needs_tier = program
                .subobjects
                .iter()
                .any(|subobject| subobject.needs_tier_1_1());
            flags.add(Flags::RAY_TRACING_1_1, program.validator >= 5 && needs_tier);
        }
        flags
    }

    pub fn of_attributes(entry: &Entry) -> Flags {
        let early = entry.point.early_depth_stencil && entry.point.stage == Stage::Pixel;
        if early {
            Flags::EARLY_DEPTH_STENCIL
        } else {
            Flags::empty()
        }
    }

    pub fn of_signatures(program: &Program, entry: &Entry) -> Flags {
        let mut flags = Flags::empty();
        let unusual_inputs = match program.validator {
            ..4 => Kinds::GEOMETRY,
            _ => Kinds::GEOMETRY | Kinds::HULL | Kinds::DOMAIN,
        };
        for (side, unusual) in [
            (Side::Input, unusual_inputs),
            (Side::Output, Kinds::BEFORE_GEOMETRY),
        ] {
            for system in entry.signatures[side]
                .elements
                .iter()
                .filter_map(|element| element.system)
            {
                let is_array_index = matches!(
                    system,
                    SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex
                );
                flags.add(
                    Flags::ARRAY_INDEX_FROM_ANY_STAGE,
                    is_array_index && unusual.has(entry.point.stage),
                );
                flags.add(Flags::SHADING_RATE, system == SystemValue::ShadingRate);
                flags.add(Flags::BARYCENTRICS, system == SystemValue::Barycentrics);
                flags.add(Flags::STENCIL_REFERENCE, system == SystemValue::StencilRef);
            }
        }
        flags
    }

    fn of_resource(program: &Program, &Record { resource, .. }: &Record) -> Flags {
        let (mut flags, multisampled) = (
            Flags::empty(),
            resource.dimension().is_some_and(Dimension::is_multisampled),
        );
        flags.add(
            Flags::UAVS_DO_NOT_ALIAS,
            program.model.0 >= 7 && !program.options.dxil.views_may_alias,
        );
        flags.add(Flags::WRITABLE_MULTISAMPLING, multisampled);
        if resource.is_writable() {
            flags
        } else {
            Flags::empty()
        }
    }

    /// Without those that the module's validator does not derive yet.
    pub fn known_to_validator(mut self, program: &Program) -> Flags {
        let in_library = if program.shader().is_some() {
            Flags::empty()
        } else {
            Flags::MESH_DERIVATIVES
        };
        let rows = [
            (6, Flags::BARYCENTRICS),
            (8, Flags::DERIVATIVES | Flags::NEEDS_GROUP | in_library),
            (9, Flags::SAMPLER_FEEDBACK),
        ];
        rows.into_iter()
            .filter(|row| program.validator < row.0)
            .for_each(|row| self -= row.1);
        self
    }

    /// The first shader model 6.N that has these features, as far as this validator looks.
    pub fn first_model(self, validator: u8) -> u8 {
        let atomics = Flags::TYPED_ATOMICS_64 | Flags::GROUP_ATOMICS_64 | Flags::HEAP_ATOMICS_64;
        let native = if self.contains(Flags::NATIVE_16BIT) {
            Flags::LOW_PRECISION
        } else {
            Flags::empty()
        };
        let rows = [
            (
                8,
                Flags::COMPARISON_GRADIENT_OR_BIAS | Flags::EXTENDED_COMMAND_INFO,
            ),
            (
                7,
                Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MULTISAMPLING,
            ),
            (6, atomics | Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP),
            (5, Flags::RAY_TRACING_1_1 | Flags::SAMPLER_FEEDBACK),
            (4, Flags::SHADING_RATE),
            (2, native),
            (1, Flags::VIEW_ID | Flags::BARYCENTRICS),
        ];
        let mut rows = rows.into_iter().filter(|row| validator >= 8 || row.0 <= 2);
        rows.find(|row| self.intersects(row.1))
            .map_or(0, |row| row.0)
    }

    pub fn of_type(ty: Type) -> Flags {
        match types::bits(ty) {
            64 if types::is_float(ty) => Flags::DOUBLES,
            64 => Flags::INT64,
            16 => Flags::LOW_PRECISION,
            _ => Flags::empty(),
        }
    }

    pub fn add_instruction(&mut self, program: &Program, module: &Module, instruction: Value) {
        let (kind, ty, operands) = module.identity(instruction);
        let widths = operands
            .iter()
            .fold(Flags::of_type(ty), |widths, &operand| {
                widths | Flags::of_type(module[operand].ty)
            });
        match kind {
            Kind::ExtractLane | Kind::InsertLane => return,
            Kind::Binary(Binary::Div)
            | Kind::Cast(Cast::UiToFp | Cast::SiToFp | Cast::FpToUi | Cast::FpToSi)
            | Kind::Call(Op::Fma, _) => {
                self.add(Flags::DOUBLE_EXTENSIONS, widths.contains(Flags::DOUBLES))
            }
            Kind::Atomic(_) | Kind::CompareExchange => {
                self.add(Flags::GROUP_ATOMICS_64, widths.contains(Flags::INT64))
            }
            Kind::Handle(index) => {
                let record = &program.resources[index];
                let heap = if record.resource.is_sampler() {
                    Flags::SAMPLER_HEAP
                } else {
                    Flags::RESOURCE_HEAP
                };
                self.add(heap, record.global.is_none());
                let unseen = if program.validator < 8 {
                    Flags::WRITABLE_MULTISAMPLING
                } else {
                    Flags::empty()
                };
                *self |= Flags::of_resource(program, record) - unseen;
            }
            Kind::Call(op, _) => {
                self.add(Flags::WAVE_OPS, op.is_wave());
                self.add_op(program, module, op, &operands[1..], ty);
            }
            _ => {}
        }
        *self |= widths;
    }

    fn add_op(
        &mut self,
        program: &Program,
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
            .and_then(|&handle| program.resources.behind(module, handle));
        // In a library the validator cannot trace an element of an array back to its resource.
        let untraced = record.is_some_and(|record| record.is_array && program.shader().is_none());
        match (op, record) {
            (CheckAccessFullyMapped, _) => *self |= Flags::TILED_RESOURCES,
            (InnerCoverage, _) => *self |= Flags::INNER_COVERAGE,
            (AttributeAtVertex, _) => *self |= Flags::BARYCENTRICS,
            (ViewID, _) => *self |= Flags::VIEW_ID,
            (AllocateRayQuery | GeometryIndex, _) => *self |= Flags::RAY_TRACING_1_1,
            (
                WriteSamplerFeedback
                | WriteSamplerFeedbackBias
                | WriteSamplerFeedbackLevel
                | WriteSamplerFeedbackGrad,
                _,
            ) => *self |= Flags::SAMPLER_FEEDBACK,
            (StartVertexLocation | StartInstanceLocation, _) => {
                *self |= Flags::EXTENDED_COMMAND_INFO
            }
            (TextureStoreSample, _) => {
                *self |= Flags::ADVANCED_TEXTURE_OPS | Flags::WRITABLE_MULTISAMPLING
            }
            (SampleCmpLevel | TextureGatherRaw, _) => *self |= Flags::ADVANCED_TEXTURE_OPS,
            (SampleLevel | SampleCmpLevelZero, _) => {
                self.add(Flags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9]))
            }
            (Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad, _) => {
                let clamp = arguments[arguments.len() - 1];
                let clamps = !module.is_undef(clamp) && module.real(clamp) != Some(0.0);
                self.add(Flags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9]));
                self.add(Flags::TILED_RESOURCES, clamps && program.validator >= 8);
                // The validator lets the last of these ops decide.
                self.set(
                    Flags::COMPARISON_GRADIENT_OR_BIAS,
                    matches!(op, SampleCmpBias | SampleCmpGrad),
                );
            }
            (TextureLoad | BufferLoad, Some(record)) => {
                let is_wide = record.component_count() > 1 || program.validator == 0;
                let is_seen = !untraced || program.model.0 >= 6;
                self.add(
                    Flags::ADVANCED_TEXTURE_OPS,
                    op == TextureLoad && varies(&arguments[5..]),
                );
                self.add(
                    Flags::TYPED_LOAD_FORMATS,
                    record.resource.is_writable() && is_wide && is_seen,
                );
            }
            (AtomicBinary | AtomicCompareExchange, Some(record)) if ty == I64 => {
                self.add(
                    Flags::TYPED_ATOMICS_64,
                    record.resource.dimension().is_some(),
                );
                self.add(Flags::HEAP_ATOMICS_64, record.global.is_none() || untraced);
            }
            _ => {}
        }
    }
}
