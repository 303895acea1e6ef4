//! Finds the shader flags, or optional features, that one instruction needs.
//!
//! The validator derives the same flags from the code and refuses a module whose flags differ. So
//! these rules copy its behaviour, including the cases that it overlooks.

use std::ops::{Range, RangeFrom};

use super::program::ProgramInfo;
use super::resources::ResourceRecord;
use super::shader_flags::ShaderFlags;
use crate::dxil::llvm::types::{self, I64, Type};
use crate::dxil::llvm::{BinaryOp, CastOp, Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::target::ShaderModel;

/// The texel offsets among the operands of a sampling op. They follow the opcode, the texture, the
/// sampler and four coordinates.
const SAMPLE_OFFSETS: Range<usize> = 7..10;

/// The texel offsets among the operands of `textureLoad`. They follow the opcode, the texture, the
/// mip level and three coordinates.
const LOAD_OFFSETS: RangeFrom<usize> = 6..;

impl ShaderFlags {
    /// Returns the flags that a value of this type sets.
    pub fn of_type(ty: Type) -> ShaderFlags {
        match types::bit_width(ty) {
            64 if types::is_float(ty) => Self::DOUBLES,
            64 => Self::INT64,
            16 => Self::LOW_PRECISION,
            _ => Self::empty(),
        }
    }

    /// Updates a function's flags for its next instruction. The instructions must come in order,
    /// because a sampling op can also clear a flag.
    pub fn add_instruction(&mut self, program: &ProgramInfo, module: &Module, instruction: Value) {
        let mut type_flags = Self::of_type(module[instruction].ty);
        for &operand in module.operands(instruction) {
            type_flags |= Self::of_type(module[operand].ty);
        }

        let kind = module[instruction].kind;
        match kind {
            // These two set no flags, whatever their types are.
            ValueKind::ExtractElement | ValueKind::InsertElement => return,
            ValueKind::AtomicRmw(_) | ValueKind::CmpXchg if type_flags.contains(Self::INT64) => {
                *self |= Self::ATOMIC_INT64_ON_GROUPSHARED;
            }
            ValueKind::HandlePlaceholder(record) => {
                *self |= Self::of_handle(program, &program.resources[record]);
            }
            ValueKind::CallOp(op, _) => self.add_op_call(program, module, op, instruction),
            _ => {}
        }
        if type_flags.contains(Self::DOUBLES) && is_double_extension(kind) {
            *self |= Self::DOUBLE_EXTENSIONS;
        }
        *self |= type_flags;
    }

    /// Returns the flags that creating a handle to a resource sets.
    fn of_handle(program: &ProgramInfo, record: &ResourceRecord) -> ShaderFlags {
        let mut flags = Self::of_resource(program, record);
        // Before 1.8 the validator does not derive this flag from a handle.
        if program.validator_minor < 8 {
            flags -= Self::WRITEABLE_MSAA_TEXTURES;
        }

        if record.is_from_heap() {
            if record.resource.is_sampler() {
                flags |= Self::SAMPLER_HEAP_INDEXING;
            } else {
                flags |= Self::RESOURCE_HEAP_INDEXING;
            }
        }
        flags
    }

    fn add_op_call(&mut self, program: &ProgramInfo, module: &Module, op: Op, call: Value) {
        use Op::*;

        match op {
            _ if op.is_wave() => *self |= Self::WAVE_OPS,
            CheckAccessFullyMapped => *self |= Self::TILED_RESOURCES,
            InnerCoverage => *self |= Self::INNER_COVERAGE,
            AttributeAtVertex => *self |= Self::BARYCENTRICS,
            ViewID => *self |= Self::VIEW_ID,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => {
                *self |= Self::RAYTRACING_TIER_1_1
            }
            WriteSamplerFeedback
            | WriteSamplerFeedbackBias
            | WriteSamplerFeedbackLevel
            | WriteSamplerFeedbackGrad => *self |= Self::SAMPLER_FEEDBACK,
            StartVertexLocation | StartInstanceLocation => *self |= Self::EXTENDED_COMMAND_INFO,
            TextureStoreSample => {
                *self |= Self::ADVANCED_TEXTURE_OPS | Self::WRITEABLE_MSAA_TEXTURES;
            }
            SampleCmpLevel | TextureGatherRaw => *self |= Self::ADVANCED_TEXTURE_OPS,
            SampleLevel | SampleCmpLevelZero => {
                *self |= Self::of_offsets(module, &module.operands(call)[SAMPLE_OFFSETS]);
            }
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpBias | SampleCmpGrad => {
                *self |= Self::of_offsets(module, &module.operands(call)[SAMPLE_OFFSETS]);
                if program.validator_minor >= 8 && has_lod_clamp(module, call) {
                    *self |= Self::TILED_RESOURCES;
                }
                // The validator lets the last of these ops in a function decide this flag.
                let needs_feature = matches!(op, SampleCmpBias | SampleCmpGrad);
                self.set(Self::SAMPLE_CMP_GRADIENT_OR_BIAS, needs_feature);
            }
            TextureLoad | BufferLoad => *self |= Self::of_load(program, module, op, call),
            AtomicBinary | AtomicCompareExchange if module[call].ty == I64 => {
                *self |= Self::of_int64_atomic(program, module, call);
            }
            _ => {}
        }
    }

    /// Returns the flag for texel offsets that are chosen at run time, if any of them is.
    fn of_offsets(module: &Module, offsets: &[Value]) -> ShaderFlags {
        let is_constant = |&offset: &Value| module[offset].kind.is_constant();
        if offsets.iter().all(is_constant) {
            Self::empty()
        } else {
            Self::ADVANCED_TEXTURE_OPS
        }
    }

    /// Returns the flags that a call of `textureLoad` or `bufferLoad` sets.
    fn of_load(program: &ProgramInfo, module: &Module, op: Op, call: Value) -> ShaderFlags {
        let mut flags = Self::empty();
        let Some(record) = accessed_resource(program, module, call) else {
            return flags;
        };
        if op == Op::TextureLoad {
            flags |= Self::of_offsets(module, &module.operands(call)[LOAD_OFFSETS]);
        }

        // Loading more than one component from a UAV is an optional feature. Validator 1.0 sets the
        // flag for every load from a UAV.
        let is_additional_format = record.component_count() > 1 || program.validator_minor == 0;
        // From shader model 6.6 a handle is annotated with its type, so it need not be traced.
        let validator_sees_type =
            !is_untraceable(program, record) || program.model >= ShaderModel(6);
        if record.resource.is_writable() && is_additional_format && validator_sees_type {
            flags |= Self::UAV_LOAD_ADDITIONAL_FORMATS;
        }
        flags
    }

    /// Returns the flags that a 64-bit atomic op on a resource sets.
    fn of_int64_atomic(program: &ProgramInfo, module: &Module, call: Value) -> ShaderFlags {
        let mut flags = Self::empty();
        let Some(record) = accessed_resource(program, module, call) else {
            return flags;
        };
        if record.resource.dimension().is_some() {
            flags |= Self::ATOMIC_INT64_ON_TYPED_RESOURCE;
        }
        // The validator counts a resource that it cannot trace as one from a descriptor heap.
        if record.is_from_heap() || is_untraceable(program, record) {
            flags |= Self::ATOMIC_INT64_ON_HEAP_RESOURCE;
        }
        flags
    }
}

/// Whether an instruction, when it works on doubles, needs more than the basic support for them.
fn is_double_extension(kind: ValueKind) -> bool {
    matches!(
        kind,
        ValueKind::Binary(BinaryOp::Div)
            | ValueKind::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
            | ValueKind::CallOp(Op::Fma, _)
    )
}

/// Whether a sampling op clamps the level of detail. The clamp is its last operand.
fn has_lod_clamp(module: &Module, call: Value) -> bool {
    let operands = module.operands(call);
    let clamp = operands[operands.len() - 1];
    !module.is_undef(clamp) && module.as_const_float(clamp) != Some(0.0)
}

/// Returns the resource whose handle follows the opcode in a call, if the resource is known.
fn accessed_resource<'p>(
    program: &'p ProgramInfo,
    module: &Module,
    call: Value,
) -> Option<&'p ResourceRecord> {
    let handle = module.operands(call)[1];
    program.resources.of_handle(module, handle)
}

/// Whether the validator cannot trace a handle back to this resource, which is so for an element of
/// an array in a library.
fn is_untraceable(program: &ProgramInfo, record: &ResourceRecord) -> bool {
    record.is_array && program.shader_entry().is_none()
}
