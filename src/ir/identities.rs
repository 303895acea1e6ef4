//! The algebraic identities that replace an operation with one of its operands, or with zero.
//!
//! They are applied to two representations. The shared passes apply them to the IR, where a
//! constant counts only if all its components agree. The DXIL back end applies them again once
//! vectors are scalars, and finds more:
//!
//! ```text
//! v * float2(0, 1)     is unchanged in the IR, and becomes (0, v.y) in DXIL
//! ```
//!
//! So the tables here know nothing of values. A caller says which [`Pattern`]s its operands match,
//! and builds the [`Replacement`] in its own terms.

use super::{Binary, Math, Op};

/// What the operands of an operation must look like. A number is the position of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// The operand is the constant 0. A float may have either sign.
    IsZero(usize),
    IsOne(usize),
    /// The operand is an integer constant with every bit set.
    IsAllOnes(usize),
    /// The two operands are the same value.
    AreSame,
}

/// What an operation is equal to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replacement {
    /// The operand at this position.
    Operand(usize),
    /// Zero, of the operation's type.
    Zero,
}

/// The representation that is being simplified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    /// The IR, with its vectors and matrices.
    Ir,
    /// A back end's scalar code.
    Scalar,
}

/// One row of a table.
#[derive(Debug)]
struct Identity {
    pattern: Pattern,
    replacement: Replacement,
    /// The representation to which the identity is limited, if it is not applied to both. It would
    /// hold in the other too, but applying it there could change the compiler's output.
    only_in: Option<Representation>,
}

const fn when(pattern: Pattern, replacement: Replacement) -> Identity {
    Identity {
        pattern,
        replacement,
        only_in: None,
    }
}

impl Identity {
    const fn only_in(self, representation: Representation) -> Identity {
        Identity {
            only_in: Some(representation),
            ..self
        }
    }
}

/// Simplifies a float operation that is not `precise`. `matches` tests a pattern on its operands.
///
/// These identities ignore NaNs, infinities and the sign of zero. DXC applies them too. That is
/// visible to an application, because a resource whose value is multiplied by zero loses its
/// register.
#[rustfmt::skip]
pub fn simplify_float(
    op: Op,
    representation: Representation,
    matches: impl Fn(Pattern) -> bool,
) -> Option<Replacement> {
    use Pattern::{IsOne, IsZero};
    use Replacement::{Operand, Zero};
    use Representation::{Ir, Scalar};

    let identities: &[Identity] = match op {
        Op::Binary(Binary::Add) => const { &[
            when(IsZero(0), Operand(1)),                    // 0 + x = x
            when(IsZero(1), Operand(0)),                    // x + 0 = x
        ] },
        Op::Binary(Binary::Sub) => const { &[
            // The IR's builder folds only the exact case, in which the zero is positive.
            when(IsZero(1), Operand(0)).only_in(Scalar),    // x - 0 = x
        ] },
        Op::Binary(Binary::Mul) => const { &[
            when(IsZero(0), Zero),                          // 0 * x = 0
            when(IsZero(1), Zero),                          // x * 0 = 0
            when(IsOne(0), Operand(1)),                     // 1 * x = x
            when(IsOne(1), Operand(0)),                     // x * 1 = x
        ] },
        Op::Binary(Binary::Div) => const { &[
            when(IsZero(0), Zero).only_in(Ir),              // 0 / x = 0
            when(IsOne(1), Operand(0)),                     // x / 1 = x
        ] },
        Op::Math(Math::Dot | Math::Cross | Math::MatrixMul) => const { &[
            when(IsZero(0), Zero),                          // dot(0, x) = 0
            when(IsZero(1), Zero),                          // dot(x, 0) = 0
        ] },
        Op::Math(Math::Mad) => const { &[
            when(IsZero(0), Operand(2)),                    // mad(0, x, y) = y
            when(IsZero(1), Operand(2)),                    // mad(x, 0, y) = y
        ] },
        Op::Math(Math::Lerp) => const { &[
            when(IsZero(2), Operand(0)),                    // lerp(x, y, 0) = x
            when(IsOne(2), Operand(1)),                     // lerp(x, y, 1) = y
        ] },
        Op::Math(Math::Pow) => const { &[
            when(IsOne(1), Operand(0)),                     // pow(x, 1) = x
        ] },
        _ => &[],
    };
    first_match(identities, representation, matches)
}

/// Simplifies an operation on integers or `bool`s. These identities are exact.
///
/// If the operation commutes and has a constant operand, the caller must put that operand second.
#[rustfmt::skip]
pub fn simplify_integer(
    op: Binary,
    representation: Representation,
    matches: impl Fn(Pattern) -> bool,
) -> Option<Replacement> {
    use Pattern::{AreSame, IsAllOnes, IsOne, IsZero};
    use Replacement::{Operand, Zero};

    let identities: &[Identity] = match op {
        Binary::Add => const { &[
            when(IsZero(1), Operand(0)),                    // x + 0 = x
        ] },
        Binary::Sub | Binary::Xor => const { &[
            when(IsZero(1), Operand(0)),                    // x - 0 = x
            when(AreSame, Zero),                            // x - x = 0
        ] },
        Binary::Mul => const { &[
            when(IsOne(1), Operand(0)),                     // x * 1 = x
            when(IsZero(1), Zero),                          // x * 0 = 0
        ] },
        Binary::Div => const { &[
            when(IsOne(1), Operand(0)),                     // x / 1 = x
        ] },
        Binary::Rem => const { &[
            when(IsOne(1), Zero).only_in(Representation::Ir), // x % 1 = 0
        ] },
        Binary::And => const { &[
            when(IsZero(1), Zero),                          // x & 0 = 0
            when(IsAllOnes(1), Operand(0)),                 // x & ~0 = x
            when(AreSame, Operand(0)),                      // x & x = x
        ] },
        Binary::Or => const { &[
            when(IsZero(1), Operand(0)),                    // x | 0 = x
            when(IsAllOnes(1), Operand(1)),                 // x | ~0 = ~0
            when(AreSame, Operand(0)),                      // x | x = x
        ] },
        Binary::Shl | Binary::Shr => const { &[
            when(IsZero(1), Operand(0)),                    // x << 0 = x
            when(IsZero(0), Zero),                          // 0 << x = 0
        ] },
    };
    first_match(identities, representation, matches)
}

fn first_match(
    identities: &[Identity],
    representation: Representation,
    matches: impl Fn(Pattern) -> bool,
) -> Option<Replacement> {
    for identity in identities {
        let applies = identity.only_in.is_none_or(|only| only == representation);
        if applies && matches(identity.pattern) {
            return Some(identity.replacement);
        }
    }
    None
}
