//! The ops on images, which are textures, typed buffers and subpass inputs.
//!
//! HLSL has dozens of texture methods and overloads. The IR has a few [`Image`] ops, and a set of
//! [`Operands`] that says which optional operands an instruction has:
//!
//! ```text
//! t.SampleLevel(s, uv, 0)     ->      image_sample.sampler.coordinate.level %t, %s, %uv, 0.0
//! ```

use crate::ir::named_enum::named_enum;

named_enum! {
    /// What is done with an image. The image is always the first operand. Each signature lists the
    /// [`Operands`] that follow it, and then the result.
    ///
    /// A `texel` result is a vector of four components of the image's element type. With
    /// [`Operands::STATUS`], a second result follows it.
    enum Image {
        /// `SAMPLER, COORDINATE, … -> texel`. Any of the operands up to `MIN_LEVEL` may follow.
        /// With `COMPARE`, the result is one `float`.
        Sample = "sample",
        /// `SAMPLER, COORDINATE, [COMPARE], [OFFSET] -> texel`. The result holds the red component
        /// of each of four texels.
        GatherRed = "gather_red",
        /// Like `GatherRed`, for the green component.
        GatherGreen = "gather_green",
        /// Like `GatherRed`, for the blue component.
        GatherBlue = "gather_blue",
        /// Like `GatherRed`, for the alpha component.
        GatherAlpha = "gather_alpha",
        /// Like `GatherRed`, for the whole texels of an image of unsigned scalars of any width.
        GatherRaw = "gather_raw",
        /// `SAMPLER, COORDINATE, …, TEXTURE -> ()`. Records in a feedback texture what a sample of
        /// `TEXTURE` with these operands would read.
        Feedback = "feedback",
        /// `COORDINATE, [LEVEL], [OFFSET], [SAMPLE] -> texel`. A read-only texture has a `LEVEL` or
        /// a `SAMPLE`. A subpass input has no `COORDINATE`.
        Load = "load",
        /// `COORDINATE, TEXEL -> ()`
        Store = "store",
        /// `[LEVEL] -> size`, with a `uint` for each extent. A read-only texture that is not
        /// multisampled has a `LEVEL`.
        Size = "size",
        /// `() -> uint`. Counts the mip levels.
        Levels = "levels",
        /// `() -> uint`. Counts the samples in a texel.
        Samples = "samples",
        /// `SAMPLER, COORDINATE -> float`. This is `CalculateLevelOfDetail`. The coordinate has no
        /// array layer.
        ClampedLod = "clamped_lod",
        /// Like `ClampedLod`, for `CalculateLevelOfDetailUnclamped`.
        UnclampedLod = "unclamped_lod",
        /// `SAMPLE -> float2`. This is `GetSamplePosition`.
        SamplePosition = "sample_position",
    }
}

bitflags::bitflags! {
    /// The operands that follow the image in an [`Image`] op. They come in the order of these bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Operands: u16 {
        const SAMPLER = 1;
        /// The coordinate, with the array layer last. Its components are `float`s if the op has a
        /// sampler, and otherwise `int`s.
        const COORDINATE = 1 << 1;
        /// The `float` with which a depth comparison compares each texel.
        const COMPARE = 1 << 2;
        /// A `float` that is added to the computed mip level.
        const BIAS = 1 << 3;
        /// The mip level. It is a `float` if the op has a sampler, and otherwise an `int`.
        const LEVEL = 1 << 4;
        /// The coordinate's derivative along the screen's x, with a `float` for each axis.
        const DDX = 1 << 5;
        /// The coordinate's derivative along the screen's y.
        const DDY = 1 << 6;
        /// An offset in texels, with an `int` for each axis.
        const OFFSET = 1 << 7;
        /// A `float` that is the lowest mip level to use.
        const MIN_LEVEL = 1 << 8;
        /// The `int` index of a sample in a multisampled image.
        const SAMPLE = 1 << 9;
        /// The value to store, which has the image's element type.
        const TEXEL = 1 << 10;
        /// The sampled texture that a feedback texture describes.
        const TEXTURE = 1 << 11;
        /// This is no operand. It gives the op a second result, the `uint` status that
        /// `CheckAccessFullyMapped` takes.
        const STATUS = 1 << 12;
    }
}

impl Operands {
    /// The position of `operand` among the arguments of an instruction with this set of operands,
    /// or `None` if the set lacks it.
    pub fn position(self, operand: Operands) -> Option<usize> {
        if !self.contains(operand) {
            return None;
        }
        // `operand` is a single bit, so subtracting 1 gives the mask of all the bits below it.
        let earlier_operands = self.bits() & (operand.bits() - 1);
        // The image is at position 0.
        Some(1 + earlier_operands.count_ones() as usize)
    }
}
