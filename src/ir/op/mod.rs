//! The operations of the IR, each with its operands and its result.
//!
//! An op's comment opens with a signature in this notation:
//!
//! ```text
//! buffer, offset -> value         two operands, in this order, and one result
//! value, [comparand] -> ()        an operand that may be absent, and no result
//! place… -> value                 any number of operands
//! () -> bool                      no operands, and a result of this type
//! ```
//!
//! A *place* is a memory location: a reference or a buffer, and then an index for each level of its
//! type. A *construct* is an op that owns blocks. [`crate::ir`] has the rules for both. An op that
//! stands for a family, such as [`Op::Math`], leaves the signatures to the family's enum.

mod arithmetic;
mod effect;
mod hit_object;
mod image;
mod node;
mod ray;
mod stage;
mod target_specific;
mod threads;

pub use arithmetic::{Binary, Compare, Math};
pub use effect::Effect;
pub use hit_object::HitOp;
pub use image::{Image, Operands};
pub use node::Node;
pub use ray::{Ray, RaySource, RayValue};
pub use stage::{Derivative, Emit, Interpolant};
pub use target_specific::{Direct3d, Vulkan};
pub use threads::{Atomic, Barrier, Reduction, Wave};

use super::{FunctionId, ImportId, InlineId, InstId, NameId, SubroutineId};

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Arithmetic.
    /// `left, right -> value`, all of one scalar or vector type.
    Binary(Binary),
    /// `left, right -> truth`. The result has a `bool` for each component of the operands.
    Compare(Compare),
    /// A unary operator, or a mathematical intrinsic.
    Math(Math),
    /// `condition, when_true, when_false -> value`. All are scalars, or vectors of one length.
    Select,
    /// `value -> converted`. Converts each component's number to the result's element type. A float
    /// is truncated to an integer, and a `bool` is true if the number is not zero.
    Convert,
    /// `value -> reinterpreted`. Gives each component's bits another type of the same width.
    ///
    /// Until the passes have run, it may also give a resource, or an array of resources, another
    /// spelling of its type: with or without `unorm`, or without a length.
    Bitcast,

    // Composite values.
    /// `part… -> composite`. The parts are a vector's scalars, a matrix's rows, an array's elements
    /// or a struct's fields.
    Construct,
    /// `composite, index -> part`
    Extract,
    /// `composite, index, part -> composite`. The result is a copy with that part replaced.
    Insert,
    /// `vector -> vector`. Component `i` of the result is the operand's component at position `i`
    /// of this array. The result has at least two components, and further positions are ignored.
    Swizzle([u8; 4]),

    // Variables and other places.
    /// `() -> reference`. Declares a local variable with this name. Its contents become undefined
    /// each time the instruction is reached.
    Var(NameId),
    /// `() -> value`. Stands for the variable of this name where it is read before it is set. It is
    /// made only for DXIL, whose back end reports an error if the value is needed.
    Unset(NameId),
    /// `place… -> reference`. Makes a reference to the place, to pass to a function.
    Access,
    /// `place… -> value`
    Load,
    /// `value, place… -> ()`
    Store,
    /// `value, [comparand], place… -> old_value`, in groupshared memory or a structured buffer.
    Atomic(Atomic),

    // Resources.
    /// `buffer, byte_offset -> value`, on a byte-address buffer. The value is a scalar or a vector,
    /// never of `bool` or of a minimum-precision type.
    RawLoad,
    /// `buffer, byte_offset, value -> ()`. It takes the same types as [`Op::RawLoad`].
    RawStore,
    /// `buffer, byte_offset, value, [comparand] -> old_value`, on a byte-address buffer.
    RawAtomic(Atomic),
    /// `address, value, [comparand] -> old_value`, at a device address. It is only for SPIR-V.
    AddressAtomic(Atomic),
    /// `buffer -> uint`. Counts a structured buffer's elements, or a byte-address buffer's bytes.
    BufferLength,
    /// `buffer -> uint`. Adds one to a structured buffer's counter, and gives the old count.
    IncrementCounter,
    /// `buffer -> uint`. Takes one from a structured buffer's counter, and gives the new count.
    DecrementCounter,
    /// `image, operand… -> [result], [status]`. The [`Operands`] say which operands follow the
    /// image, and the [`Image`] says what the result is.
    Image(Image, Operands),
    /// `image, coordinate, value, [comparand] -> old_value`
    ImageAtomic(Atomic),
    /// `status -> bool`. This is `CheckAccessFullyMapped`.
    IsFullyMapped,
    /// `index -> resource`. Indexes `ResourceDescriptorHeap`, or `SamplerDescriptorHeap` if the
    /// result is a sampler.
    HeapResource,
    /// `index -> index`. This is `NonUniformResourceIndex`, which returns its operand. The passes
    /// replace it with [`super::Flags::NON_UNIFORM`] on each resource that the index picks.
    NonUniform,

    // Ops that involve other threads.
    /// `value -> derivative`, both of one type.
    Derivative(Derivative),
    /// A wave or a quad intrinsic.
    Wave(Wave),
    /// `() -> ()`. Orders memory accesses, and may synchronize the thread group.
    Barrier(Barrier),

    // Ops of particular stages.
    /// `() -> ()`. Discards the pixel. It is no terminator: the thread goes on as a helper lane.
    Discard,
    /// `() -> bool`. Tells whether the thread runs only to give its neighbours their derivatives.
    IsHelperLane,
    /// `input, [where] -> value`. Evaluates a pixel shader's input at another point. After the
    /// passes, `input` is a scalar or a vector that comes straight from a `Load` of an input.
    Interpolate(Interpolant),
    /// The output of a geometry, a mesh or an amplification shader.
    Emit(Emit),
    /// A ray tracing intrinsic, or a method of `RayQuery` that acts on the query.
    Ray(Ray),
    /// `[query] -> value`. Reads a property of a ray or a hit, whose type is [`RayValue::ty`].
    RayValue(RaySource, RayValue),

    // Ops of one target.
    /// An op that only DXIL has.
    Direct3d(Direct3d),
    /// An op of shader execution reordering, which only DXIL has.
    Hit(HitOp),
    /// An op of a work graph's node, which only DXIL has.
    Node(Node),
    /// An op that only SPIR-V has.
    Vulkan(Vulkan),
    /// `value… -> ()`. Vulkan's debug `printf` with this format string. It takes a scalar or a
    /// vector for each of the format's conversions.
    Print(NameId),
    /// `argument… -> [value]`. An inline SPIR-V instruction, with an operand for each parameter of
    /// its declaration, and a result unless it returns `void`.
    ///
    /// The operand of a `[[vk::ext_reference]]` parameter is a reference, which may be the result
    /// of an `Access` even after the passes.
    Inline(InlineId),
    /// `operand… -> result`. An instruction of inline SPIR-V that is known only to compute a number
    /// from numbers.
    InlineMath(InlineId),

    // Debug information.
    /// `value, constant_index… -> ()`. Tells a debugger that from here on the source variable of
    /// this name holds the value, or that the part of it at these indices does. The value may also
    /// be a reference to the variable's memory. The instruction's location is the declaration.
    DebugValue(NameId),

    // Calls.
    /// `argument… -> [value]`. There is a result unless the function returns `void`.
    Call(FunctionId),
    /// `input… -> [value], output…`. Calls a function that a library declares and does not define.
    /// The operands are the values of the `in` and `inout` parameters. The results are the return
    /// value, if there is one, and then the values of the `out` and `inout` parameters.
    Import(ImportId),
    /// `input… -> [value], output…`. Calls a `[noinline]` function, with the operands and the
    /// results of an [`Op::Import`]. Only the passes make this op.
    Subroutine(SubroutineId),

    // Constructs. Each gets its results from the `Exit` that leaves it.
    /// `condition -> result…`. Owns the block for true and the block for false.
    If(Hint),
    /// `initial… -> result…`. Owns one block, whose parameters start with the operands' values.
    Loop(Hint),
    /// `selector, initial… -> result…`. Owns a block for each case, in source order, and exactly
    /// one is the default. All the blocks have the same parameter types, and the chosen block's
    /// parameters get the `initial` values.
    Switch(Hint),
    /// `() -> result…`. Owns one block, which runs once and can be left early.
    Scope,

    // Terminators. None has a result.
    /// `result… -> ()`. Leaves this enclosing construct, and gives it the operands as its results.
    Exit(InstId),
    /// `next… -> ()`. Starts a loop's next iteration, with the operands as the block's parameters.
    /// It can end only the loop's own block, and not a block nested in it.
    Repeat,
    /// `next… -> ()`. Goes on to a switch's next case, with the operands as that case's parameters.
    /// It can end only a case's own block, and not that of the last case.
    Fallthrough,
    /// `[value] -> ()`. Returns from the function.
    Return,
    /// `() -> ()`. Ends a block whose end control never reaches.
    Unreachable,
}

/// The attribute that the source puts on a branch or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    None,
    /// `[branch]` or `[loop]`: keep the control flow.
    Keep,
    /// `[flatten]`
    Flatten,
    /// `[unroll]`, or `[unroll(N)]`, where N is the most iterations that the loop makes.
    Unroll(Option<u16>),
}

impl Op {
    /// Whether the op ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Exit(_) | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable
        )
    }

    /// The position of the operand at which the op's place starts, if the op takes a place. The
    /// place runs from there to the last operand.
    pub fn place_start(self) -> Option<usize> {
        match self {
            Op::Access | Op::Load => Some(0),
            Op::Atomic(Atomic::CompareExchange) => Some(2),
            Op::Store | Op::Atomic(_) => Some(1),
            _ => None,
        }
    }
}
