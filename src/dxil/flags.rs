//! The shader flags: the optional features that a module uses. The validator derives them again and must agree.

use super::Program;
use super::llvm::types::{self, I64};
use super::llvm::{Binary, Cast, Kind, Module, Type, Value};
use super::ops::Op;
use super::resources::{Record, Resources};
use super::signature::Side;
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
}

const MIN_PRECISION_FEATURE: u64 = 0x10;
const NATIVE_16BIT_FEATURE: u64 = 0x4_0000;
/// Direct3D 11.0's count of unordered-access slots.
const FEW_UAVS: u64 = 8;

impl Flags {
    /// The contents of the container's feature part.
    pub fn features(self) -> u64 {
        let low = if self.contains(Flags::NATIVE_16BIT) { NATIVE_16BIT_FEATURE } else { MIN_PRECISION_FEATURE };
        let rows = FEATURES.iter().copied().chain([(Flags::LOW_PRECISION, low)]);
        rows.filter(|&(flag, _)| self.contains(flag)).map(|(_, feature)| feature).sum()
    }

    fn add(&mut self, flags: Flags, condition: bool) {
        if condition {
            *self |= flags;
        }
    }

    /// The module's handles must not be lowered yet.
    pub fn of(program: &Program, module: &Module) -> Flags {
        let Program { entry, options, signatures, resources, .. } = program;
        let mut flags = Flags::empty();
        flags.add(Flags::NO_OPTIMISATION, !options.optimise);
        flags.add(Flags::ALL_RESOURCES_BOUND, options.dxil.all_resources_bound);
        flags.add(Flags::NATIVE_16BIT, options.native_16bit);
        flags.add(Flags::EARLY_DEPTH_STENCIL, entry.early_depth_stencil && entry.stage == Stage::Pixel);

        for block in module.placed_blocks().map(|block| &module.blocks[block]) {
            block.terminator.operand.into_iter().for_each(|operand| flags |= Flags::of_type(module[operand].ty));
            block
                .instructions()
                .for_each(|instruction| flags.add_instruction(module, resources, entry.stage, instruction));
        }
        if program.model.0 < 7 || options.dxil.views_may_alias {
            flags.remove(Flags::UAVS_DO_NOT_ALIAS);
        }

        let views: u64 =
            resources.of_class(RegisterClass::U).map(|record| u64::from(record.count.unwrap_or(u32::MAX))).sum();
        let feeds_rasteriser = matches!(entry.stage, Stage::Vertex | Stage::Hull | Stage::Domain);
        flags.add(Flags::MANY_UAVS, views > FEW_UAVS);
        flags.add(Flags::UAVS_AT_EVERY_STAGE, views > 0 && (feeds_rasteriser || entry.stage == Stage::Geometry));
        for record in resources.bound() {
            flags.add(Flags::ORDERED_VIEWS, record.is_ordered());
            flags.add(
                Flags::RAW_BUFFERS,
                record.resource.is_structured() || record.resource.kind == ResourceKind::ByteAddress,
            );
        }

        for side in [Side::Input, Side::Output] {
            for system in signatures[side].elements.iter().filter_map(|element| element.system) {
                let is_array_index =
                    matches!(system, SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex);
                let unusual_place = feeds_rasteriser || (entry.stage, side) == (Stage::Geometry, Side::Input);
                flags.add(Flags::ARRAY_INDEX_FROM_ANY_STAGE, is_array_index && unusual_place);
                flags.add(Flags::SHADING_RATE, system == SystemValue::ShadingRate);
                flags.add(Flags::BARYCENTRICS, system == SystemValue::Barycentrics);
                flags.add(Flags::STENCIL_REFERENCE, system == SystemValue::StencilRef);
            }
        }
        flags
    }

    fn of_type(ty: Type) -> Flags {
        match types::bits(ty) {
            64 if types::is_float(ty) => Flags::DOUBLES,
            64 => Flags::INT64,
            16 => Flags::LOW_PRECISION,
            _ => Flags::empty(),
        }
    }

    fn add_instruction(&mut self, module: &Module, resources: &Resources, stage: Stage, instruction: Value) {
        let (kind, ty, operands) = module.identity(instruction);
        let widths =
            operands.iter().fold(Flags::of_type(ty), |widths, &operand| widths | Flags::of_type(module[operand].ty));
        *self |= widths;
        match kind {
            Kind::Binary(Binary::Div)
            | Kind::Cast(Cast::UiToFp | Cast::SiToFp | Cast::FpToUi | Cast::FpToSi)
            | Kind::Call(Op::Fma, _) => self.add(Flags::DOUBLE_EXTENSIONS, widths.contains(Flags::DOUBLES)),
            Kind::Atomic(_) | Kind::CompareExchange => self.add(Flags::GROUP_ATOMICS_64, widths.contains(Flags::INT64)),
            Kind::Handle(index) => {
                let Record { resource, global, .. } = resources[index];
                let multisampled = resource.dimension().is_some_and(Dimension::is_multisampled);
                self.add(
                    if resource.is_sampler() { Flags::SAMPLER_HEAP } else { Flags::RESOURCE_HEAP },
                    global.is_none(),
                );
                self.add(Flags::UAVS_DO_NOT_ALIAS, resource.is_writable());
                self.add(Flags::WRITABLE_MULTISAMPLING, resource.is_writable() && multisampled);
            }
            Kind::Call(op, _) => {
                self.add(Flags::WAVE_OPS, op.is_wave());
                self.add(
                    Flags::MESH_DERIVATIVES,
                    op.takes_derivatives() && matches!(stage, Stage::Mesh | Stage::Amplification),
                );
                let record = operands.get(1).and_then(|&handle| resources.behind(module, handle));
                self.add_op(module, op, &operands[1..], record, ty);
            }
            _ => {}
        }
    }

    fn add_op(&mut self, module: &Module, op: Op, arguments: &[Value], record: Option<&Record>, ty: Type) {
        use Op::*;
        let varies = |offsets: &[Value]| offsets.iter().any(|&offset| !module[offset].kind.is_constant());
        match (op, record) {
            (CheckAccessFullyMapped, _) => *self |= Flags::TILED_RESOURCES,
            (InnerCoverage, _) => *self |= Flags::INNER_COVERAGE,
            (AttributeAtVertex, _) => *self |= Flags::BARYCENTRICS,
            (ViewID, _) => *self |= Flags::VIEW_ID,
            (StartVertexLocation | StartInstanceLocation, _) => *self |= Flags::EXTENDED_COMMAND_INFO,
            (SampleCmpLevel | TextureStoreSample | TextureGatherRaw, _) => *self |= Flags::ADVANCED_TEXTURE_OPS,
            (SampleLevel | SampleCmpLevelZero, _) => self.add(Flags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9])),
            (Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad, _) => {
                let clamp = arguments[arguments.len() - 1];
                self.add(Flags::ADVANCED_TEXTURE_OPS, varies(&arguments[6..9]));
                self.add(Flags::TILED_RESOURCES, !module.is_undef(clamp) && module.real(clamp) != Some(0.0));
                // The validator lets the last of these ops decide.
                self.set(Flags::COMPARISON_GRADIENT_OR_BIAS, matches!(op, SampleCmpBias | SampleCmpGrad));
            }
            (TextureLoad | BufferLoad, Some(record)) => {
                self.add(Flags::ADVANCED_TEXTURE_OPS, op == TextureLoad && varies(&arguments[5..]));
                self.add(Flags::TYPED_LOAD_FORMATS, record.resource.is_writable() && record.component_count() > 1);
            }
            (AtomicBinary | AtomicCompareExchange, Some(record)) if ty == I64 => {
                self.add(Flags::TYPED_ATOMICS_64, record.resource.dimension().is_some());
                self.add(Flags::HEAP_ATOMICS_64, record.global.is_none());
            }
            _ => {}
        }
    }
}
