//! Operations on textures and typed buffers.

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
use crate::types::{Dimension, Resource, ResourceKind, Types};

/// Translates an operation on a texture or a typed buffer. Returns the scalars of the result, and
/// then the status if it was asked for.
pub fn translate_image(
    b: &mut Builder,
    op: Image,
    has: Operands,
    types: &Types,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let resource = types
        .as_resource(operands[0].ty)
        .expect("an image has a resource's type");
    let dimension = resource.addressing().expect("only an image has image ops");
    let mut call = Call {
        b,
        has,
        resource,
        dimension,
        operands,
        arguments: vec![operands[0].lanes[0]],
    };
    call.optional(Operands::TEXTURE);
    call.optional(Operands::SAMPLER);
    match op {
        Image::Sample => call.sample(),
        Image::GatherRed => call.gather(0),
        Image::GatherGreen => call.gather(1),
        Image::GatherBlue => call.gather(2),
        Image::GatherAlpha => call.gather(3),
        Image::GatherRaw => call.gather_raw(),
        Image::Feedback => call.write_feedback(),
        Image::Load => call.load(),
        Image::Store => call.store(),
        Image::Size => {
            let sizes = call.dimensions();
            call.b
                .extract_first_values(sizes, dimension.extents().into())
        }
        Image::Levels | Image::Samples => {
            let sizes = call.dimensions();
            smallvec![call.b.extract_value(sizes, 3)]
        }
        Image::ClampedLod | Image::UnclampedLod => {
            call.padded(Operands::COORDINATE, 3, F32);
            call.arguments
                .push(call.b.module.const_i1(op == Image::ClampedLod));
            let level = call.b.call_op(Op::CalculateLOD, F32, F32, &call.arguments);
            if types
                .as_resource(operands[1].ty)
                .is_some_and(|it| it.kind == ResourceKind::ComparisonSampler)
            {
                call.b
                    .require_model(level, 8, "a level of detail from a comparison sampler");
            }
            smallvec![level]
        }
        Image::SamplePosition => {
            call.optional(Operands::SAMPLE);
            sample_position(call.b, Op::Texture2DMSGetSamplePosition, &call.arguments)
        }
    }
}

/// Returns the position of one of the samples of a texture, or of the render target.
pub fn sample_position(b: &mut Builder, op: Op, arguments: &[Value]) -> Lanes {
    let position = b.call_op_returning(op, VOID, arguments, |b| {
        b.dx_struct_type("SamplePos", &[F32; 2])
    });
    b.extract_first_values(position, 2)
}

/// Calls `getDimensions`, whose result holds the extents of a resource, and lastly its count of mip
/// levels or samples.
pub fn get_dimensions(b: &mut Builder, handle: Value, level: Option<Value>) -> Value {
    let level = level.unwrap_or_else(|| b.module.undef(I32));
    b.call_op_returning(Op::GetDimensions, VOID, &[handle, level], |b| {
        b.dx_struct_type("Dimensions", &[I32; 4])
    })
}

/// The arguments of one op, as they are gathered.
struct Call<'a> {
    b: &'a mut Builder,
    has: Operands,
    resource: Resource,
    dimension: Dimension,
    operands: &'a [ScalarizedOperand],
    arguments: Vec<Value>,
}

impl Call<'_> {
    fn lanes(&mut self, operand: Operands) -> Lanes {
        let lanes = self
            .has
            .position(operand)
            .map_or(&[][..], |position| &self.operands[position].lanes);
        lanes
            .iter()
            .map(|&lane| self.b.undef_to_zero(lane))
            .collect()
    }

    fn optional(&mut self, operand: Operands) {
        let lanes = self.lanes(operand);
        self.arguments.extend(lanes);
    }

    /// The operand's lanes, and `undef` up to `width`.
    fn padded(&mut self, operand: Operands, width: usize, ty: Type) {
        let end = self.arguments.len() + width;
        self.optional(operand);
        self.arguments.resize(end, self.b.module.undef(ty));
    }

    /// A sample or a gather has zero offsets when none were written, unless it is of a cube.
    fn sampling_position(&mut self, offset_width: usize) {
        self.padded(Operands::COORDINATE, 4, F32);
        let zeros = if self.has.contains(Operands::OFFSET) || self.dimension.is_cube() {
            0
        } else {
            self.dimension.axes()
        };
        self.arguments
            .extend(vec![self.b.module.const_i32(0); zeros.into()]);
        self.padded(Operands::OFFSET, offset_width - usize::from(zeros), I32);
    }

    /// The type that ops move a texel's lanes in. A 64-bit lane takes two words.
    fn unit(&self) -> Type {
        let ty = register_type(self.resource.element.element());
        if types::bit_width(ty) == 64 { I32 } else { ty }
    }

    fn read(&mut self, op: Op) -> Value {
        let unit = self.unit();
        self.b
            .call_op_returning(op, unit, &self.arguments, |b| b.res_ret_type(unit))
    }

    fn results(&mut self, call: Value, count: usize) -> Lanes {
        let (ty, b) = (register_type(self.resource.element.element()), &mut *self.b);
        let mut lanes = b.extract_first_values(call, count);
        if types::bit_width(ty) == 64 {
            lanes = lanes
                .chunks(2)
                .map(|words| scalars::join_64(b, ty, words[0], words[words.len() - 1]))
                .collect();
            lanes.resize(count, b.module.undef(ty));
        }
        lanes.extend(
            self.has
                .contains(Operands::STATUS)
                .then(|| buffers::load_status(b, call)),
        );
        lanes
    }

    fn check_offsets(&mut self, call: Value) {
        let offsets = self.lanes(Operands::OFFSET);
        if offsets.iter().any(|&offset| {
            !self
                .b
                .module
                .as_const_signed(offset)
                .is_some_and(|offset| (-8..=7).contains(&offset))
        }) {
            self.b.require_model(
                call,
                7,
                "a texture offset that is not a constant from -8 to 7",
            );
        }
    }

    fn sample(&mut self) -> Lanes {
        let (level, bias) = (
            self.lanes(Operands::LEVEL).pop(),
            self.lanes(Operands::BIAS).pop(),
        );
        let compares = self.has.contains(Operands::COMPARE);
        let (plain, comparing) = match (level, bias) {
            (Some(level), _) if self.b.module.as_const_float(level) == Some(0.0) => {
                (Op::SampleLevel, Op::SampleCmpLevelZero)
            }
            (Some(_), _) => (Op::SampleLevel, Op::SampleCmpLevel),
            (_, Some(_)) => (Op::SampleBias, Op::SampleCmpBias),
            _ if self.has.contains(Operands::DDX) => (Op::SampleGrad, Op::SampleCmpGrad),
            _ => (Op::Sample, Op::SampleCmp),
        };
        let op = if compares { comparing } else { plain };
        self.sampling_position(3);
        self.optional(Operands::COMPARE);
        // A constant bias is clamped, as the sampler would clamp it, because the validator refuses one out of range.
        self.arguments.extend(bias.map(|bias| {
            self.b.module.as_const_float(bias).map_or(bias, |constant| {
                self.b.module.const_float(F32, constant.clamp(-16.0, 15.99))
            })
        }));
        self.arguments
            .extend(level.filter(|_| op != Op::SampleCmpLevelZero));
        self.gradients_and_clamp();
        let scalar = self.resource.element.element();
        let call = match compares {
            true => self
                .b
                .call_op_returning(op, F32, &self.arguments, |b| b.res_ret_type(F32)),
            false => self.read(op),
        };
        self.check_offsets(call);
        if scalar.bits() == 64 || compares && !scalar.is_float() {
            self.b.defer_error(
                call,
                Code::DxilOperand,
                format!(
                    "a texture of `{}` cannot be sampled like this",
                    scalar.name()
                ),
            );
        } else if !scalar.is_float() {
            self.b
                .require_model(call, 7, "sampling a texture of integers");
        }
        self.results(call, if compares { 1 } else { 4 })
    }

    fn gradients_and_clamp(&mut self) {
        if self.has.contains(Operands::DDX) {
            self.padded(Operands::DDX, 3, F32);
            self.padded(Operands::DDY, 3, F32);
        }
        if !self.has.contains(Operands::LEVEL) {
            self.padded(Operands::MIN_LEVEL, 1, F32);
        }
    }

    fn write_feedback(&mut self) -> Lanes {
        let forms = [
            (Operands::BIAS, Op::WriteSamplerFeedbackBias),
            (Operands::LEVEL, Op::WriteSamplerFeedbackLevel),
            (Operands::DDX, Op::WriteSamplerFeedbackGrad),
        ];
        let op = forms
            .iter()
            .find(|form| self.has.contains(form.0))
            .map_or(Op::WriteSamplerFeedback, |form| form.1);
        self.padded(Operands::COORDINATE, 4, F32);
        self.optional(Operands::BIAS);
        self.optional(Operands::LEVEL);
        self.gradients_and_clamp();
        self.b.call_op(op, VOID, VOID, &self.arguments);
        Lanes::new()
    }

    /// Alone among image ops, this one has a form for 64 bits.
    fn gather_raw(&mut self) -> Lanes {
        self.sampling_position(2);
        let (ty, b) = (register_type(self.resource.element.element()), &mut *self.b);
        let call = b.call_op_returning(Op::TextureGatherRaw, ty, &self.arguments, |b| {
            b.res_ret_type(ty)
        });
        let mut lanes = b.extract_first_values(call, 4);
        lanes.extend(
            self.has
                .contains(Operands::STATUS)
                .then(|| buffers::load_status(b, call)),
        );
        lanes
    }

    fn gather(&mut self, channel: u32) -> Lanes {
        self.sampling_position(2);
        self.arguments.push(self.b.module.const_i32(channel));
        self.optional(Operands::COMPARE);
        let call = self.read(if self.has.contains(Operands::COMPARE) {
            Op::TextureGatherCmp
        } else {
            Op::TextureGather
        });
        if self.resource.element.element().bits() == 64 {
            self.b.defer_error(
                call,
                Code::DxilOperand,
                "a texture of 64-bit elements cannot be gathered from",
            );
        }
        self.results(call, 4)
    }

    fn load(&mut self) -> Lanes {
        let call = if self.dimension == Dimension::Buffer {
            self.padded(Operands::COORDINATE, 2, I32);
            self.read(Op::BufferLoad)
        } else {
            self.padded(
                if self.dimension.is_multisampled() {
                    Operands::SAMPLE
                } else {
                    Operands::LEVEL
                },
                1,
                I32,
            );
            self.padded(Operands::COORDINATE, 3, I32);
            self.padded(Operands::OFFSET, 3, I32);
            self.read(Op::TextureLoad)
        };
        self.check_offsets(call);
        self.results(call, 4)
    }

    /// A typed store writes all four lanes, so the first fills those that the element lacks.
    fn store(&mut self) -> Lanes {
        let (op, coordinates) = match self.dimension {
            Dimension::Buffer => (Op::BufferStore, 2),
            dimension if dimension.is_multisampled() => (Op::TextureStoreSample, 3),
            _ => (Op::TextureStore, 3),
        };
        self.padded(Operands::COORDINATE, coordinates, I32);
        let given = &self.operands[self
            .has
            .position(Operands::TEXEL)
            .expect("a store has a texel")];
        let mut texel: Lanes = given
            .lanes
            .iter()
            .map(|&lane| self.b.require_defined(lane))
            .collect();
        if self.resource.element.element().bits() == 64 {
            texel = texel
                .iter()
                .flat_map(|&lane| scalars::split_64(self.b, lane))
                .collect();
        }
        texel.resize(4, texel[0]);
        self.arguments.extend(texel);
        self.arguments.push(buffers::component_mask(self.b, 4));
        self.optional(Operands::SAMPLE);
        self.b.call_op(op, self.unit(), VOID, &self.arguments);
        Lanes::new()
    }

    fn dimensions(&mut self) -> Value {
        let has_levels = self.dimension != Dimension::Buffer && !self.dimension.is_multisampled();
        let level = self
            .lanes(Operands::LEVEL)
            .pop()
            .or_else(|| has_levels.then(|| self.b.module.const_i32(0)));
        get_dimensions(self.b, self.arguments[0], level)
    }
}
