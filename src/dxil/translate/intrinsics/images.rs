//! Translates the operations on images, which are textures and typed buffers.
//!
//! An image op of the IR has only the operands that the source gave, and a set of flags that says
//! which those are. A DXIL op has a fixed list of scalar arguments, wide enough for any texture, in
//! which the unused ones are `undef`. For a `Texture2D`:
//!
//! ```text
//! t.Sample(s, uv)     %texel = dx.op.sample(%t, %s,
//!                                           %u, %v, undef, undef,      coordinates
//!                                           0, 0, undef,               offsets
//!                                           undef)                     clamp of the mip level
//!                     extractvalue %texel, 0 … extractvalue %texel, 3
//! ```
//!
//! [`ImageCall`] collects the arguments from left to right, and then makes the call.
//!
//! The *status* of a read is the optional output that `CheckAccessFullyMapped` tests. The
//! *overload* of an op is the scalar type that it reads or writes, or `VOID` if it has one form.

use std::ops::RangeInclusive;

use smallvec::smallvec;

use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{self, F32, I32, Type, VOID};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::buffers;
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::{Image, Operands};
use crate::target::ShaderModel;
use crate::types::{Dimension, ResourceKind, Scalar, Ty, Types};

/// How many components the ops read or write for any texel.
const TEXEL_COMPONENTS: usize = 4;
/// How many texel offsets the ops take. A gather works only in two dimensions.
const SAMPLE_OFFSET_COUNT: usize = 3;
const GATHER_OFFSET_COUNT: usize = 2;
/// The member of `getDimensions`' result that counts the mip levels or the samples.
const LEVELS_OR_SAMPLES_MEMBER: usize = 3;

/// The range of a constant mip bias that the validator accepts.
const MIN_BIAS: f64 = -16.0;
const MAX_BIAS: f64 = 15.99;
/// The constant texel offsets that every shader model allows.
const IMMEDIATE_OFFSETS: RangeInclusive<i64> = -8..=7;

/// The first shader model with run-time texel offsets and with sampling of integer textures.
const ADVANCED_TEXTURE_OPS: ShaderModel = ShaderModel(7);
/// The first shader model in which `CalculateLevelOfDetail` takes a comparison sampler.
const LOD_WITH_COMPARISON_SAMPLER: ShaderModel = ShaderModel(8);

/// The channel that a gather reads, with DXIL's numbers.
#[derive(Clone, Copy)]
enum Channel {
    Red = 0,
    Green = 1,
    Blue = 2,
    Alpha = 3,
}

/// Translates an operation on a texture or a typed buffer. The first operand is the image, and
/// `present` says what the others are. Returns the scalars of the result, and then the status if it
/// was asked for.
pub fn translate_image(
    b: &mut Builder,
    op: Image,
    present: Operands,
    types: &Types,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let image = &operands[0];
    let resource = types
        .as_resource(image.ty)
        .expect("an image has a resource's type");
    let dimension = resource.addressing().expect("only an image has image ops");
    let mut call = ImageCall {
        b,
        operands,
        present,
        dimension,
        texel_type: resource.element,
        arguments: vec![image.lanes[0]],
    };
    // Every op starts with its handles. Sampler feedback has a second texture among them.
    call.push_operand(Operands::TEXTURE);
    call.push_operand(Operands::SAMPLER);

    match op {
        Image::Sample => call.sample(),
        Image::GatherRed => call.gather(Channel::Red),
        Image::GatherGreen => call.gather(Channel::Green),
        Image::GatherBlue => call.gather(Channel::Blue),
        Image::GatherAlpha => call.gather(Channel::Alpha),
        Image::GatherRaw => call.gather_raw(),
        Image::Feedback => {
            call.write_feedback();
            Lanes::new()
        }
        Image::Load => call.load(),
        Image::Store => {
            call.store();
            Lanes::new()
        }
        Image::Size => {
            let dimensions = call.dimensions();
            b.extract_first_values(dimensions, dimension.extents().into())
        }
        Image::Levels | Image::Samples => {
            let dimensions = call.dimensions();
            smallvec![b.extract_value(dimensions, LEVELS_OR_SAMPLES_MEMBER)]
        }
        Image::ClampedLod | Image::UnclampedLod => smallvec![call.level_of_detail(op, types)],
        Image::SamplePosition => {
            call.push_operand(Operands::SAMPLE);
            sample_position(call.b, Op::Texture2DMSGetSamplePosition, &call.arguments)
        }
    }
}

/// Calls `getDimensions`, whose result holds the extents of a resource, and lastly its count of mip
/// levels or samples.
pub fn get_dimensions(b: &mut Builder, handle: Value, level: Option<Value>) -> Value {
    let level = level.unwrap_or_else(|| b.module.undef(I32));
    b.call_op_returning(Op::GetDimensions, VOID, &[handle, level], |b| {
        b.dx_struct_type("Dimensions", &[I32; 4])
    })
}

/// Returns how many samples the render target has in each pixel.
pub fn render_target_sample_count(b: &mut Builder) -> Value {
    b.call_op(Op::RenderTargetGetSampleCount, VOID, I32, &[])
}

/// Returns the position of one of the render target's samples.
pub fn render_target_sample_position(b: &mut Builder, sample: Value) -> Lanes {
    let sample = b.undef_to_zero(sample);
    sample_position(b, Op::RenderTargetGetSamplePosition, &[sample])
}

/// Calls an op that gives the position of a sample, and returns the position's two coordinates.
fn sample_position(b: &mut Builder, op: Op, arguments: &[Value]) -> Lanes {
    let position = b.call_op_returning(op, VOID, arguments, |b| {
        b.dx_struct_type("SamplePos", &[F32; 2])
    });
    b.extract_first_values(position, 2)
}

/// A call of a DXIL op on an image, while its arguments are collected.
struct ImageCall<'a> {
    b: &'a mut Builder,
    /// The operands of the IR's op.
    operands: &'a [ScalarizedOperand],
    /// Which operands the IR's op has, besides the image.
    present: Operands,
    dimension: Dimension,
    /// The type of the image's texels.
    texel_type: Ty,
    /// The arguments of the DXIL op so far.
    arguments: Vec<Value>,
}

impl ImageCall<'_> {
    /// Translates any of the `Sample…` methods.
    fn sample(&mut self) -> Lanes {
        let level = self.single_scalar(Operands::LEVEL);
        let bias = self.single_scalar(Operands::BIAS);
        let op = self.sample_op(level);

        self.push_coordinates_and_offsets(SAMPLE_OFFSET_COUNT);
        self.push_operand(Operands::COMPARE);
        if let Some(bias) = bias {
            let bias = clamp_constant_bias(self.b, bias);
            self.arguments.push(bias);
        }
        if let Some(level) = level
            && op != Op::SampleCmpLevelZero
        {
            self.arguments.push(level);
        }
        self.push_gradients_and_clamp();

        // A comparison gives one `float`, whatever the texture holds.
        let compares = self.has(Operands::COMPARE);
        let overload = if compares { F32 } else { self.transfer_type() };
        let call = self.b.call_op_res_ret(op, overload, &self.arguments);
        self.check_offsets(call);
        self.check_sampled_type(call);
        self.extract_results(call, if compares { 1 } else { TEXEL_COMPONENTS })
    }

    /// Picks the op for a sample, by how the mip level is chosen and by whether there is a
    /// comparison. `level` is the explicit mip level, if there is one.
    fn sample_op(&self, level: Option<Value>) -> Op {
        let (plain, comparing) = match level {
            Some(level) if self.b.module.as_const_float(level) == Some(0.0) => {
                (Op::SampleLevel, Op::SampleCmpLevelZero)
            }
            Some(_) => (Op::SampleLevel, Op::SampleCmpLevel),
            None if self.has(Operands::BIAS) => (Op::SampleBias, Op::SampleCmpBias),
            None if self.has(Operands::DDX) => (Op::SampleGrad, Op::SampleCmpGrad),
            None => (Op::Sample, Op::SampleCmp),
        };
        if self.has(Operands::COMPARE) {
            comparing
        } else {
            plain
        }
    }

    /// Translates `Gather…` and `GatherCmp…`, which read one channel of four texels.
    fn gather(&mut self, channel: Channel) -> Lanes {
        self.push_coordinates_and_offsets(GATHER_OFFSET_COUNT);
        self.arguments.push(self.b.module.const_i32(channel as u32));
        self.push_operand(Operands::COMPARE);

        let op = if self.has(Operands::COMPARE) {
            Op::TextureGatherCmp
        } else {
            Op::TextureGather
        };
        let call = self
            .b
            .call_op_res_ret(op, self.transfer_type(), &self.arguments);
        if self.texel_scalar().bits() == 64 {
            let message = "a texture of 64-bit elements cannot be gathered from";
            self.b.defer_error(call, Code::DxilOperand, message);
        }
        self.extract_results(call, TEXEL_COMPONENTS)
    }

    /// Translates `GatherRaw`. It is the only image op that has a 64-bit overload.
    fn gather_raw(&mut self) -> Lanes {
        self.push_coordinates_and_offsets(GATHER_OFFSET_COUNT);
        let overload = register_type(self.texel_scalar());
        let call = self
            .b
            .call_op_res_ret(Op::TextureGatherRaw, overload, &self.arguments);

        let mut results = self.b.extract_first_values(call, TEXEL_COMPONENTS);
        self.append_status(call, &mut results);
        results
    }

    /// Translates any of the `WriteSamplerFeedback…` methods.
    fn write_feedback(&mut self) {
        let op = if self.has(Operands::BIAS) {
            Op::WriteSamplerFeedbackBias
        } else if self.has(Operands::LEVEL) {
            Op::WriteSamplerFeedbackLevel
        } else if self.has(Operands::DDX) {
            Op::WriteSamplerFeedbackGrad
        } else {
            Op::WriteSamplerFeedback
        };
        self.push_padded(Operands::COORDINATE, 4, F32);
        self.push_operand(Operands::BIAS);
        self.push_operand(Operands::LEVEL);
        self.push_gradients_and_clamp();
        self.b.call_op(op, VOID, VOID, &self.arguments);
    }

    /// Translates `CalculateLevelOfDetail` or `CalculateLevelOfDetailUnclamped`, as `op` says.
    fn level_of_detail(&mut self, op: Image, types: &Types) -> Value {
        self.push_padded(Operands::COORDINATE, 3, F32);
        let is_clamped = self.b.module.const_i1(op == Image::ClampedLod);
        self.arguments.push(is_clamped);
        let call = self.b.call_op(Op::CalculateLOD, F32, F32, &self.arguments);

        // The sampler is the operand after the image.
        if let Some(sampler) = types.as_resource(self.operands[1].ty)
            && sampler.kind == ResourceKind::ComparisonSampler
        {
            let feature = "a level of detail from a comparison sampler";
            self.b
                .require_model(call, LOD_WITH_COMPARISON_SAMPLER, feature);
        }
        call
    }

    /// Translates a load of one texel at integer coordinates.
    fn load(&mut self) -> Lanes {
        let op = if self.dimension == Dimension::Buffer {
            // The second coordinate is only for structured buffers, and stays `undef` here.
            self.push_padded(Operands::COORDINATE, 2, I32);
            Op::BufferLoad
        } else {
            let level_or_sample = if self.dimension.is_multisampled() {
                Operands::SAMPLE
            } else {
                Operands::LEVEL
            };
            self.push_padded(level_or_sample, 1, I32);
            self.push_padded(Operands::COORDINATE, 3, I32);
            self.push_padded(Operands::OFFSET, 3, I32);
            Op::TextureLoad
        };
        let call = self
            .b
            .call_op_res_ret(op, self.transfer_type(), &self.arguments);
        self.check_offsets(call);
        self.extract_results(call, TEXEL_COMPONENTS)
    }

    /// Translates a store of one texel at integer coordinates.
    fn store(&mut self) {
        let (op, coordinate_count) = match self.dimension {
            Dimension::Buffer => (Op::BufferStore, 2),
            dimension if dimension.is_multisampled() => (Op::TextureStoreSample, 3),
            _ => (Op::TextureStore, 3),
        };
        self.push_padded(Operands::COORDINATE, coordinate_count, I32);

        let position = self
            .present
            .position(Operands::TEXEL)
            .expect("a store has a texel");
        let mut texel = Lanes::new();
        for &component in &self.operands[position].lanes {
            texel.push(self.b.require_defined(component));
        }
        if self.texel_scalar().bits() == 64 {
            let words = texel
                .iter()
                .flat_map(|&component| scalars::split_64(self.b, component));
            texel = words.collect();
        }

        // A typed store must write all four components, so the first fills those that are missing.
        texel.resize(TEXEL_COMPONENTS, texel[0]);
        self.arguments.extend(texel);
        self.arguments
            .push(buffers::component_mask(self.b, TEXEL_COMPONENTS));
        self.push_operand(Operands::SAMPLE);
        self.b
            .call_op(op, self.transfer_type(), VOID, &self.arguments);
    }

    /// Calls `getDimensions`. An image that can have mip levels is asked about level 0 by default.
    fn dimensions(&mut self) -> Value {
        let has_levels = self.dimension != Dimension::Buffer && !self.dimension.is_multisampled();
        let mut level = self.single_scalar(Operands::LEVEL);
        if level.is_none() && has_levels {
            level = Some(self.b.module.const_i32(0));
        }
        let handle = self.arguments[0];
        get_dimensions(self.b, handle, level)
    }

    /// Returns the type of each component of the image's texels.
    fn texel_scalar(&self) -> Scalar {
        self.texel_type.element()
    }

    fn has(&self, operand: Operands) -> bool {
        self.present.contains(operand)
    }

    /// Returns the scalars of an operand, with zero for `undef`. An absent operand has none.
    fn scalars_of(&mut self, operand: Operands) -> Lanes {
        match self.present.position(operand) {
            Some(position) => self.b.undefs_to_zero(&self.operands[position].lanes),
            None => Lanes::new(),
        }
    }

    /// Returns the value of an operand that is one scalar, if the operand is present.
    fn single_scalar(&mut self, operand: Operands) -> Option<Value> {
        self.scalars_of(operand).pop()
    }

    /// Adds the scalars of an operand to the arguments, if the operand is present.
    fn push_operand(&mut self, operand: Operands) {
        let scalars = self.scalars_of(operand);
        self.arguments.extend(scalars);
    }

    /// Adds exactly `width` arguments: the scalars of an operand, and then `undef`s of type `ty`.
    fn push_padded(&mut self, operand: Operands, width: usize, ty: Type) {
        let end = self.arguments.len() + width;
        self.push_operand(operand);
        self.arguments.resize(end, self.b.module.undef(ty));
    }

    /// Adds the four coordinates and the `offset_count` texel offsets of a sample or a gather.
    fn push_coordinates_and_offsets(&mut self, offset_count: usize) {
        self.push_padded(Operands::COORDINATE, 4, F32);

        // If the source gave no offset, each axis gets 0. A cube has no offsets at all.
        let zero_count = if self.has(Operands::OFFSET) || self.dimension.is_cube() {
            0
        } else {
            usize::from(self.dimension.axes())
        };
        let zero = self.b.module.const_i32(0);
        self.arguments.extend(std::iter::repeat_n(zero, zero_count));
        self.push_padded(Operands::OFFSET, offset_count - zero_count, I32);
    }

    /// Adds the last arguments of a sample: its gradients if it has any, and the least mip level
    /// that it may use unless its level is explicit.
    fn push_gradients_and_clamp(&mut self) {
        if self.has(Operands::DDX) {
            self.push_padded(Operands::DDX, 3, F32);
            self.push_padded(Operands::DDY, 3, F32);
        }
        if !self.has(Operands::LEVEL) {
            self.push_padded(Operands::MIN_LEVEL, 1, F32);
        }
    }

    /// Returns the type in which ops read and write a texel's components. A 64-bit component is
    /// transferred as two `i32`s.
    fn transfer_type(&self) -> Type {
        let ty = register_type(self.texel_scalar());
        if types::bit_width(ty) == 64 { I32 } else { ty }
    }

    /// Returns `count` components of the texel that `call` has read, and then the status if it was
    /// asked for.
    fn extract_results(&mut self, call: Value, count: usize) -> Lanes {
        let ty = register_type(self.texel_scalar());
        let mut results = self.b.extract_first_values(call, count);
        if types::bit_width(ty) == 64 {
            // Four words make only two components, so the others are undefined. A comparison has
            // just one word, but on such a texture it is an error anyway.
            let words = std::mem::take(&mut results);
            for pair in words.chunks(2) {
                results.push(scalars::join_64(self.b, ty, pair[0], pair[pair.len() - 1]));
            }
            results.resize(count, self.b.module.undef(ty));
        }
        self.append_status(call, &mut results);
        results
    }

    /// Appends the status of the read that `call` makes, if the status was asked for.
    fn append_status(&mut self, call: Value, results: &mut Lanes) {
        if self.has(Operands::STATUS) {
            results.push(buffers::extract_status(self.b, call));
        }
    }

    /// Defers an error on `call` if its texel offsets need a newer shader model.
    fn check_offsets(&mut self, call: Value) {
        for offset in self.scalars_of(Operands::OFFSET) {
            let feature = match self.b.module.as_const_signed(offset) {
                Some(constant) if IMMEDIATE_OFFSETS.contains(&constant) => continue,
                Some(constant) => format!("a texture offset of {constant}, outside -8 to 7,"),
                None => "a texture offset that is not a constant from -8 to 7".into(),
            };
            self.b.require_model(call, ADVANCED_TEXTURE_OPS, &feature);
            return;
        }
    }

    /// Defers an error on `call` if it samples a type of texel that cannot be sampled.
    fn check_sampled_type(&mut self, call: Value) {
        let scalar = self.texel_scalar();
        if scalar.bits() == 64 || (self.has(Operands::COMPARE) && !scalar.is_float()) {
            let message = format!(
                "a texture of `{}` cannot be sampled like this",
                scalar.name()
            );
            self.b.defer_error(call, Code::DxilOperand, message);
        } else if !scalar.is_float() {
            self.b
                .require_model(call, ADVANCED_TEXTURE_OPS, "sampling a texture of integers");
        }
    }
}

/// Clamps a constant mip bias as the sampler would, because the validator refuses one that is out
/// of range.
fn clamp_constant_bias(b: &mut Builder, bias: Value) -> Value {
    match b.module.as_const_float(bias) {
        Some(constant) => b
            .module
            .const_float(F32, constant.clamp(MIN_BIAS, MAX_BIAS)),
        None => bias,
    }
}
