//! The side effects of each op, from which a pass knows whether it may move, merge or remove it.

use super::{Direct3d, Image, Op, Operands, Ray, RaySource, RayValue};

/// What an op does besides giving its results. The variants are ordered from the weakest effect to
/// the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The results depend only on the operands.
    Pure,
    /// The results depend on memory or other state. That memory may still be read-only.
    Reads,
    /// The results depend on which threads run the op together, so it is never moved to another
    /// block or merged with an op there. It can still be removed if it is unused.
    Convergent,
    /// The op changes memory or other state, or may do so.
    Writes,
    /// The op is a construct (`if`, `loop`, `switch` or `scope`), a call or a terminator.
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
            | Op::Bitcast
            | Op::Construct
            | Op::Extract
            | Op::Insert
            | Op::Swizzle(_)
            | Op::Access
            | Op::Unset(_)
            | Op::BufferLength
            | Op::IsFullyMapped
            | Op::HeapResource
            | Op::NonUniform
            | Op::Interpolate(_)
            | Op::InlineMath(_)
            | Op::DebugValue(_) => Effect::Pure,

            Op::Var(_) | Op::Load | Op::RawLoad | Op::IsHelperLane => Effect::Reads,

            Op::Derivative(_) | Op::Wave(_) => Effect::Convergent,

            Op::Store
            | Op::Atomic(_)
            | Op::RawStore
            | Op::RawAtomic(_)
            | Op::AddressAtomic(_)
            | Op::ImageAtomic(_)
            | Op::IncrementCounter
            | Op::DecrementCounter
            | Op::Barrier(_)
            | Op::Discard
            | Op::Emit(_)
            | Op::Print(_)
            | Op::Inline(_)
            | Op::Import(_)
            | Op::Subroutine(_) => Effect::Writes,

            // Even the loads count as writes. Nothing is known of the memory behind an address, and
            // a clock never reads the same twice.
            Op::Vulkan(_) => Effect::Writes,

            Op::Direct3d(Direct3d::Barrier) => Effect::Writes,
            Op::Direct3d(_) => Effect::Pure,
            Op::Node(op) => op.effect(),

            Op::Image(op, operands) => image_effect(op, operands),

            // Of the pipeline's values, only `RayTCurrent` can change while a shader runs.
            Op::RayValue(RaySource::Pipeline, value) if value != RayValue::T => Effect::Pure,
            Op::RayValue(..) | Op::Ray(Ray::NewQuery) => Effect::Reads,
            Op::Ray(_) => Effect::Writes,
            Op::Hit(op) => op.effect(),

            Op::Call(_)
            | Op::If(_)
            | Op::Loop(_)
            | Op::Switch(_)
            | Op::Scope
            | Op::Exit(_)
            | Op::Repeat
            | Op::Fallthrough
            | Op::Return
            | Op::Unreachable => Effect::Control,
        }
    }
}

fn image_effect(op: Image, operands: Operands) -> Effect {
    match op {
        Image::Size | Image::Levels | Image::Samples | Image::SamplePosition => Effect::Pure,
        Image::Store | Image::Feedback => Effect::Writes,
        // These compute a mip level from derivatives, which need the neighbouring threads.
        Image::Sample if !operands.intersects(Operands::LEVEL | Operands::DDX) => {
            Effect::Convergent
        }
        Image::ClampedLod | Image::UnclampedLod => Effect::Convergent,
        _ => Effect::Reads,
    }
}
