//! Translates `discard` and `IsHelperLane`.
//!
//! A helper lane runs a pixel shader only so that its neighbours can take derivatives. From shader
//! model 6.6 an op tells whether a lane is one. Before that it is emulated: a helper is a lane that
//! covers no sample, or that has discarded.
//!
//! ```text
//! discard;                dx.op.discard(true)
//!                         store 1, @discarded.flag
//! IsHelperLane()          %coverage = dx.op.coverage()
//!                         %flag = load @discarded.flag
//!                         or (icmp eq %coverage, 0), (icmp ne %flag, 0)
//! ```

use crate::dxil::builder::{Builder, InternalGlobal};
use crate::dxil::llvm::types::{I1, I32, VOID};
use crate::dxil::llvm::{BinaryOp, Predicate, Value};
use crate::dxil::ops::Op;
use crate::target::{ShaderModel, Stage};

/// The first shader model that has `dx.op.isHelperLane`.
const IS_HELPER_LANE_OP: ShaderModel = ShaderModel(6);

/// The variable that is 1 once the lane has discarded. If nothing loads it, it is removed as dead
/// code together with its stores.
const DISCARDED_FLAG: InternalGlobal = InternalGlobal {
    name: "discarded.flag",
    is_constant: false,
};

/// Discards the pixel, and sets the flag that the emulation of `IsHelperLane` reads.
pub fn discard(b: &mut Builder) {
    let condition = b.module.const_i1(true);
    let one = b.module.const_i32(1);
    let flag_pointer = b.internal_global(DISCARDED_FLAG);
    b.call_op(Op::Discard, VOID, VOID, &[condition]);
    b.store(flag_pointer, one);
}

/// Translates `IsHelperLane`. An exported function always uses the op, because it has no stage and
/// the emulation depends on the stage.
pub fn is_helper_lane(b: &mut Builder) -> Value {
    if b.model >= IS_HELPER_LANE_OP || b.stage.is_none() {
        return b.call_op(Op::IsHelperLane, I1, I1, &[]);
    }
    if b.stage != Some(Stage::Pixel) {
        return b.module.const_i1(false);
    }

    let coverage = b.call_op(Op::Coverage, I32, I32, &[]);
    let flag_pointer = b.internal_global(DISCARDED_FLAG);
    let flag = b.load(I32, flag_pointer);
    let covers_nothing = b.compare_imm(Predicate::Eq, coverage, 0);
    let has_discarded = b.compare_imm(Predicate::Ne, flag, 0);
    b.binary(BinaryOp::Or, covers_nothing, has_discarded)
}
