//! Every operation, with its operands and its result.

use super::{Emit, FunctionId, ImportId, InlineId, InstId, NameId, Ray, RaySource, RayValue};

/// An enum whose variants have names in the IR's text. Only the tests' parser needs a list of them, unless it is `listed`.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($variants:tt)* }) => {
        named! { @when [test] $(#[$meta])* $type { $($variants)* } }
    };
    (listed $type:ident { $($variants:tt)* }) => {
        named! { @when [true] $type { $($variants)* } }
    };
    (@when [$listed:tt] $(#[$meta:meta])* $type:ident { $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $type {
            #[cfg($listed)]
            pub const ALL: &[$type] = &[$($type::$variant,)*];

            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name,)*];
                NAMES[self as usize]
            }
        }
    };
}
pub(super) use named;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(Binary),
    Compare(Compare),
    Math(Math),
    /// `condition, a, b`, all scalars or all vectors of one length.
    Select,
    /// By value, lane by lane. Float to integer truncates, and `bool` is "not equal to zero".
    Convert,
    /// Between elements of one width, lane by lane. Until the passes have run, it also gives a resource or an array of
    /// them another spelling of its type: with or without `unorm`, or without a length.
    Bitcast,

    /// One operand for each part: a vector's scalars, a matrix's rows, an array's elements or a struct's fields.
    Construct,
    /// `composite, index`
    Extract,
    /// `composite, index, part`
    Insert,
    /// `vector`: the lanes at the first so many of these positions, as many as the result has (at least two).
    Swizzle([u8; 4]),

    /// A reference to a variable that is undefined each time this is reached.
    Var(NameId),
    /// The value of a variable that is read before it is set. It is only for DXIL, which refuses it if it is needed.
    Unset(NameId),
    /// `place…`: a reference to that place, to pass to a function.
    Access,
    /// `place…`
    Load,
    /// `value, place…`
    Store,
    /// `value, [comparand], place…`, in groupshared memory or a structured buffer. Gives the old value.
    Atomic(Atomic),

    /// `buffer, byte offset`: a scalar or a vector, never of `bool` or a min-precision type.
    RawLoad,
    /// `buffer, byte offset, value`
    RawStore,
    /// `buffer, byte offset, value, [comparand]`
    RawAtomic(Atomic),
    /// `address, value, [comparand]`, only for SPIR-V.
    AddressAtomic(Atomic),
    /// `buffer`: the elements in a structured buffer, or the bytes in a byte-address buffer.
    BufferLength,
    /// `buffer`: the counter's value before the step.
    IncrementCounter,
    /// `buffer`: the counter's value after the step.
    DecrementCounter,
    /// `image`, then one operand for each of the [`Operands`] that is set, in their order.
    Image(Image, Operands),
    /// `image, coordinate, value, [comparand]`
    ImageAtomic(Atomic),
    /// `status`: `CheckAccessFullyMapped`.
    IsFullyMapped,
    /// `index`: `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, as the result's type says.
    HeapResource,
    /// `index`: the same number, marked. The passes turn the mark into [`super::Flags::NON_UNIFORM`] on the resource.
    NonUniform,

    Derivative(Derivative),
    Wave(Wave),
    Barrier(Barrier),
    /// Not a terminator: the lane goes on as a helper.
    Discard,
    IsHelperLane,
    /// `value, [operand]`: an input of a pixel shader, interpolated elsewhere. After the passes, the value is a scalar or
    /// a vector straight from a `Load` of the input.
    Interpolate(Interpolant),

    Emit(Emit),
    Ray(Ray),
    /// `[query]`. The result's type is [`RayValue::ty`].
    RayValue(RaySource, RayValue),

    Direct3d(Direct3d),

    Vulkan(Vulkan),
    /// Vulkan's debug `printf` with this format, and a scalar or a vector for each of its fields.
    Print(NameId),
    /// One operand for each parameter, and a result unless it gives `void`. The operand of a `[[vk::ext_reference]]`
    /// parameter is a reference, which may be the result of an `Access` even after the passes.
    Inline(InlineId),

    /// `value, constant path…`: for a debugger, that part of the variable holds the value from here on. Its location is
    /// the variable's declaration.
    DebugValue(NameId),

    /// One operand for each parameter. A result unless the function returns `void`.
    Call(FunctionId),
    /// Calls a function that a library does not define. The operands are the values of the `in` and `inout`
    /// parameters. The results are the function's own, if it has one, and then those of `out` and `inout`.
    Import(ImportId),

    /// `condition`. Owns the block for true and the block for false.
    If(Hint),
    /// The first values of its one block's parameters.
    Loop(Hint),
    /// `selector`, then the values that the chosen case's parameters get. It owns a block for each case, in source
    /// order, and exactly one of them is the default. All have the same parameter types.
    Switch(Hint),
    /// Owns one block, which runs once.
    Scope,

    /// The results of that enclosing construct.
    Exit(InstId),
    /// The next values of the parameters. It can only end a loop's own block.
    Repeat,
    /// The next case's parameters. It can only end a case's own block, and not the last.
    Fallthrough,
    /// `[value]`
    Return,
    Unreachable,
}

named! {
    /// Both operands have the result's type. `And`, `Or` and `Xor` take `bool` too; the rest do not.
    Binary {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        /// Has the sign of the dividend.
        Rem = "rem",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// The count is already masked.
        Shl = "shl",
        Shr = "shr",
    }
}

impl Binary {
    pub fn commutes(self) -> bool {
        matches!(
            self,
            Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor
        )
    }
}

named! {
    /// With a NaN only `Ne` holds. `bool` operands take only `Eq` and `Ne`.
    Compare {
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Le = "le",
        Gt = "gt",
        Ge = "ge",
    }
}

impl Compare {
    /// The comparison that holds when this one does not, NaNs aside.
    pub fn opposite(self) -> Compare {
        [
            Compare::Ne,
            Compare::Eq,
            Compare::Ge,
            Compare::Gt,
            Compare::Le,
            Compare::Lt,
        ][self as usize]
    }
}

named! {
    /// Pure functions. Unless a row says otherwise they are elementwise, take HLSL's arguments and keep the type.
    /// Only the rows up to `Clamp`, and those that say so, take 64-bit elements.
    Math {
        Neg = "neg",
        /// Bitwise on integers, logical on `bool`.
        Not = "not",
        /// Of a float or a signed integer.
        Abs = "abs",
        /// Of a number and a NaN, the number.
        Min = "min",
        Max = "max",
        /// Floats or integers. It may or may not be fused.
        Mad = "mad",
        /// Doubles only.
        Fma = "fma",
        Saturate = "saturate",
        Clamp = "clamp",
        Floor = "floor",
        Ceil = "ceil",
        /// To the nearest even.
        Round = "round",
        Trunc = "trunc",
        Frac = "frac",
        Fmod = "fmod",
        Sqrt = "sqrt",
        Rsqrt = "rsqrt",
        Exp = "exp",
        Exp2 = "exp2",
        Log = "log",
        Log2 = "log2",
        Pow = "pow",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        Atan2 = "atan2",
        Sinh = "sinh",
        Cosh = "cosh",
        Tanh = "tanh",
        Lerp = "lerp",
        SmoothStep = "smoothstep",
        /// Gives `bool`.
        IsNan = "isnan",
        /// Gives `bool`.
        IsInf = "isinf",
        /// Of 32-bit integers. Gives `uint`.
        CountBits = "countbits",
        /// Of 32-bit integers. Gives `uint`, all ones when there is no such bit.
        FirstBitLow = "firstbitlow",
        /// The same, counted from the lowest bit. In a negative `int` it finds the highest zero.
        FirstBitHigh = "firstbithigh",
        /// Of 32-bit integers.
        ReverseBits = "reversebits",
        /// `uint` to `float`.
        F16ToF32 = "f16tof32",
        /// `float` to `uint`.
        F32ToF16 = "f32tof16",
        /// `low, high`: two `uint` to a `double`.
        MakeDouble = "makedouble",
        /// `double` to `uint`.
        DoubleLow = "doublelow",
        /// `double` to `uint`.
        DoubleHigh = "doublehigh",
        /// A vector of `bool` to a `bool`.
        Any = "any",
        All = "all",
        /// From here on the operands are float vectors, and the function is not elementwise.
        Dot = "dot",
        Length = "length",
        Normalize = "normalize",
        Cross = "cross",
        Reflect = "reflect",
        /// The third operand is a scalar.
        Refract = "refract",
        /// `mul` of a matrix and a vector in either order, or of two matrices. Here and below, a matrix has float
        /// elements and at least two rows and two columns.
        MatrixMul = "matmul",
        Transpose = "transpose",
        Determinant = "determinant",
    }
}

named! {
    /// On 32- and 64-bit integers. The exchanges take `float` too, and compare its bits.
    Atomic {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        Min = "min",
        Max = "max",
        Exchange = "exchange",
        CompareExchange = "compare_exchange",
    }
}

named! {
    /// A texel result has four lanes of the image's element type. With [`Operands::STATUS`] a `uint` result follows.
    Image {
        /// `SAMPLER` and `COORDINATE`, and any of the operands up to `MIN_LEVEL`. With `COMPARE` it gives one `float`.
        Sample = "sample",
        GatherRed = "gather_red",
        GatherGreen = "gather_green",
        GatherBlue = "gather_blue",
        GatherAlpha = "gather_alpha",
        /// Of an image of `uint` scalars of any width.
        GatherRaw = "gather_raw",
        /// On a feedback texture: the operands of a sample, and the `TEXTURE` that it stands for. No result.
        Feedback = "feedback",
        /// An `int` `COORDINATE`. A read-only texture has a `LEVEL` or a `SAMPLE`. A subpass input has no coordinate.
        Load = "load",
        /// An `int` `COORDINATE` and a `TEXEL` of the image's element type. No result.
        Store = "store",
        /// A `uint` for each extent. A read-only texture that is not multisampled has a `LEVEL`.
        Size = "size",
        Levels = "levels",
        Samples = "samples",
        /// `SAMPLER` and a `COORDINATE` without the layer. Gives a `float`.
        ClampedLod = "clamped_lod",
        UnclampedLod = "unclamped_lod",
        /// `SAMPLE`. Gives a `float2`.
        SamplePosition = "sample_position",
    }
}

bitflags::bitflags! {
    /// Which operands an image op has. Floats are `float` and integers `int`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Operands: u16 {
        const SAMPLER = 1;
        /// With the array layer last.
        const COORDINATE = 1 << 1;
        const COMPARE = 1 << 2;
        const BIAS = 1 << 3;
        /// A `float` when sampling, else an `int`.
        const LEVEL = 1 << 4;
        const DDX = 1 << 5;
        const DDY = 1 << 6;
        const OFFSET = 1 << 7;
        const MIN_LEVEL = 1 << 8;
        const SAMPLE = 1 << 9;
        const TEXEL = 1 << 10;
        const TEXTURE = 1 << 11;
        /// Not an operand: the op has a second result.
        const STATUS = 1 << 12;
    }
}

impl Operands {
    /// Where `operand` is among the arguments of an op that has `self`.
    pub fn position(self, operand: Operands) -> Option<usize> {
        self.contains(operand)
            .then(|| 1 + (self.bits() & (operand.bits() - 1)).count_ones() as usize)
    }
}

named! {
    /// Elementwise, on floats of 16 or 32 bits.
    Derivative {
        X = "ddx",
        Y = "ddy",
        CoarseX = "ddx_coarse",
        CoarseY = "ddy_coarse",
        FineX = "ddx_fine",
        FineY = "ddy_fine",
    }
}

named! {
    Interpolant {
        Centroid = "at_centroid",
        /// The operand is a `uint` sample index.
        Sample = "at_sample",
        /// The operand is an `int2` offset from the centre, in sixteenths of a pixel.
        Snapped = "at_offset",
        /// The operand is a `uint` from 0 to 2: one vertex's own value, of a `nointerpolation` input.
        Vertex = "at_vertex",
    }
}

named! {
    /// What Vulkan lacks. Lowering makes these only for DXIL, as it does [`Image::GatherRaw`] and [`Image::Feedback`].
    Direct3d {
        /// Gives a `uint`.
        RenderTargetSamples = "render_target_samples",
        /// `int` sample. Gives a `float2`.
        RenderTargetSamplePosition = "render_target_sample_position",
        /// `buffer, index or byte offset`: the `uint` status of a load from a structured or a byte-address buffer.
        LoadStatus = "load_status",
        /// `memory, semantics`: the constant flags of `Barrier`, or a writable resource as the memory. No result.
        Barrier = "barrier_by_flags",
        /// From here on, the operands and the result are those of an intrinsic that SPIR-V gets as plain arithmetic.
        Dot2Add = "dot2add",
        /// The result's type says whether the bytes are signed, as it does for `Unpack`.
        Dot4Add = "dot4add",
        Pack = "pack",
        PackClampSigned = "pack_clamp_s8",
        PackClampUnsigned = "pack_clamp_u8",
        Unpack = "unpack",
    }
}

named! {
    /// What Direct3D lacks. Lowering makes these only for SPIR-V.
    Vulkan {
        /// `address, constant uint alignment`. Gives what `RawLoad` may, or a SPIR-V type that has a size. An address is
        /// a `uint64_t` or a buffer pointer's.
        AddressLoad = "address_load",
        /// `address, alignment, value`
        AddressStore = "address_store",
        /// A constant `uint` scope. Gives a `uint64_t`.
                Clock = "clock",
        /// Constant `uint`s: the number of one of the entry point's execution modes, and its literals. No result.
        ExecutionMode = "execution_mode",
        /// The same, with constants of any type whose ids are the operands.
        ExecutionModeId = "execution_mode_id",
    }
}

/// Operands and results are those of the intrinsic with the same name, on scalars and vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    GetLaneIndex,
    GetLaneCount,
    IsFirstLane,
    AnyTrue,
    AllTrue,
    /// Gives a `bool` for each lane of the operand.
    AllEqual,
    Ballot,
    ReadLaneAt,
    ReadLaneFirst,
    Active(Reduction),
    Prefix(Reduction),
    /// `value, mask`
    MultiPrefix(Reduction),
    ActiveCountBits,
    PrefixCountBits,
    MultiPrefixCountBits,
    /// Of a scalar.
    Match,
    QuadReadLaneAt,
    QuadReadAcrossX,
    QuadReadAcrossY,
    QuadReadAcrossDiagonal,
    QuadAny,
    QuadAll,
}

named! {
    Reduction {
        Sum = "sum",
        Product = "product",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Barrier: u8 {
        /// Every thread of the group waits here.
        const SYNC = 1;
        const GROUP_MEMORY = 1 << 1;
        const DEVICE_MEMORY = 1 << 2;
    }
}

/// The attribute on a branch or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    None,
    /// `[branch]` or `[loop]`.
    Keep,
    Flatten,
    /// `[unroll]`, or `[unroll(N)]` with the most trips that the loop makes.
    Unroll(Option<u16>),
}

/// What an op does besides giving its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pure,
    /// It depends on memory, which may or may not be able to change.
    Reads,
    /// It depends on which lanes run it, so it never moves or merges across regions. Unused, it is still dead.
    Convergent,
    Writes,
    /// A construct, a call or a terminator.
    Control,
}

impl Op {
    pub fn effect(self) -> Effect {
        match self {
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Math(_)
            | Op::Select
            | Op::Convert
            | Op::Bitcast => Effect::Pure,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle(_) | Op::Access => Effect::Pure,
            Op::BufferLength | Op::IsFullyMapped | Op::HeapResource | Op::NonUniform => {
                Effect::Pure
            }
            Op::Image(Image::Size | Image::Levels | Image::Samples | Image::SamplePosition, _) => {
                Effect::Pure
            }
            Op::Image(Image::Store | Image::Feedback, _) | Op::Direct3d(Direct3d::Barrier) => {
                Effect::Writes
            }
            Op::Interpolate(_) | Op::Direct3d(_) | Op::DebugValue(_) | Op::Unset(_) => Effect::Pure,
            // Nothing is known of the memory behind an address, and a clock never reads the same twice.
            Op::Vulkan(_) | Op::AddressAtomic(_) | Op::Print(_) | Op::Inline(_) | Op::Import(_) => {
                Effect::Writes
            }
            Op::RayValue(RaySource::Pipeline, value) if value != RayValue::T => Effect::Pure,
            Op::RayValue(..) | Op::Ray(Ray::NewQuery) => Effect::Reads,
            Op::Ray(_) | Op::Emit(_) => Effect::Writes,
            Op::Image(Image::Sample, has)
                if !has.intersects(Operands::LEVEL.union(Operands::DDX)) =>
            {
                Effect::Convergent
            }
            Op::Image(Image::ClampedLod | Image::UnclampedLod, _)
            | Op::Derivative(_)
            | Op::Wave(_) => Effect::Convergent,
            Op::Var(_) | Op::Load | Op::RawLoad | Op::Image(..) | Op::IsHelperLane => Effect::Reads,
            Op::Store | Op::Atomic(_) | Op::RawStore | Op::RawAtomic(_) | Op::ImageAtomic(_) => {
                Effect::Writes
            }
            Op::IncrementCounter | Op::DecrementCounter | Op::Barrier(_) | Op::Discard => {
                Effect::Writes
            }
            Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => Effect::Control,
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable => {
                Effect::Control
            }
        }
    }

    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable
        )
    }

    /// Which operand is the root of the op's place, if it has one.
    pub fn place_start(self) -> Option<usize> {
        match self {
            Op::Access | Op::Load => Some(0),
            Op::Atomic(Atomic::CompareExchange) => Some(2),
            Op::Store | Op::Atomic(_) => Some(1),
            _ => None,
        }
    }
}
