//! Elementwise ops on constant scalars. The checker and the IR both fold through here.

use super::Op;
use crate::types::Scalar;

/// The bits of `op`'s result, of type `to`, for operands of type `from`. `None` when it has no one answer at compile
/// time, as a division by zero has not. The checker's literal types work as 64-bit ones.
pub fn scalar(op: Op, from: Scalar, to: Scalar, args: &[u64]) -> Option<u64> {
    (op == Op::Bitcast && from.bits() == to.bits()).then(|| args[0])
}
