//! The table in which the parser of IR text looks up an op by its mnemonic.
//!
//! It lists every op that carries no name, label, hint or flags. The mnemonics come from the
//! printer, so the two cannot disagree.

use std::collections::HashMap;

use crate::ir::text::mnemonic::mnemonic;
use crate::ir::{
    Atomic, Binary, Compare, Derivative, Direct3d, Emit, HitOp, Interpolant, Math, Node, Op, Ray,
    RaySource, RayValue, Reduction, Vulkan, Wave,
};

/// The variants of [`Op`] that have no fields.
const FIELDLESS_OPS: &[Op] = &[
    Op::Select,
    Op::Convert,
    Op::Bitcast,
    Op::Construct,
    Op::Extract,
    Op::Insert,
    Op::Access,
    Op::Load,
    Op::Store,
    Op::RawLoad,
    Op::RawStore,
    Op::BufferLength,
    Op::IncrementCounter,
    Op::DecrementCounter,
    Op::IsFullyMapped,
    Op::HeapResource,
    Op::NonUniform,
    Op::Discard,
    Op::IsHelperLane,
    Op::Scope,
    Op::Repeat,
    Op::Fallthrough,
    Op::Return,
    Op::Unreachable,
];

/// The variants of [`Wave`] that have no fields.
const FIELDLESS_WAVE_OPS: &[Wave] = &[
    Wave::GetLaneIndex,
    Wave::GetLaneCount,
    Wave::IsFirstLane,
    Wave::AnyTrue,
    Wave::AllTrue,
    Wave::AllEqual,
    Wave::Ballot,
    Wave::ReadLaneAt,
    Wave::ReadLaneFirst,
    Wave::ActiveCountBits,
    Wave::PrefixCountBits,
    Wave::MultiPrefixCountBits,
    Wave::Match,
    Wave::QuadReadLaneAt,
    Wave::QuadReadAcrossX,
    Wave::QuadReadAcrossY,
    Wave::QuadReadAcrossDiagonal,
    Wave::QuadAny,
    Wave::QuadAll,
];

pub fn ops_by_mnemonic() -> HashMap<String, Op> {
    let mut ops = FIELDLESS_OPS.to_vec();
    ops.extend(FIELDLESS_WAVE_OPS.iter().copied().map(Op::Wave));
    ops.extend(Binary::ALL.iter().copied().map(Op::Binary));
    ops.extend(Compare::ALL.iter().copied().map(Op::Compare));
    ops.extend(Math::ALL.iter().copied().map(Op::Math));
    ops.extend(Derivative::ALL.iter().copied().map(Op::Derivative));
    ops.extend(Interpolant::ALL.iter().copied().map(Op::Interpolate));
    ops.extend(Direct3d::ALL.iter().copied().map(Op::Direct3d));
    ops.extend(Vulkan::ALL.iter().copied().map(Op::Vulkan));
    ops.extend(Node::ALL.iter().copied().map(Op::Node));
    ops.extend(Emit::ALL.iter().copied().map(Op::Emit));
    ops.extend(Ray::ALL.iter().copied().map(Op::Ray));
    ops.extend(HitOp::ALL.iter().copied().map(Op::Hit));

    for &reduction in Reduction::ALL {
        ops.push(Op::Wave(Wave::Active(reduction)));
        ops.push(Op::Wave(Wave::Prefix(reduction)));
        ops.push(Op::Wave(Wave::MultiPrefix(reduction)));
    }
    for &atomic in Atomic::ALL {
        ops.push(Op::Atomic(atomic));
        ops.push(Op::RawAtomic(atomic));
        ops.push(Op::AddressAtomic(atomic));
        ops.push(Op::ImageAtomic(atomic));
    }
    for &source in RaySource::ALL {
        for &value in RayValue::ALL {
            ops.push(Op::RayValue(source, value));
        }
    }

    ops.into_iter().map(|op| (mnemonic(op), op)).collect()
}
