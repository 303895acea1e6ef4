//! The word by which the IR's text names each op, such as `add`, `loop.unroll` or `wave_ballot`.

use crate::ir::{Hint, Op, Wave};

/// The letter of each vector component in a swizzle.
pub const SWIZZLE_LETTERS: [char; 4] = ['x', 'y', 'z', 'w'];

/// The word that names `op`, with its hint or its set of operands as suffixes after dots.
///
/// It leaves out the name, the label or the swizzle that an op may carry. The printer writes that
/// as a separate word.
pub fn mnemonic(op: Op) -> String {
    match op {
        Op::Binary(op) => op.name().into(),
        Op::Compare(op) => op.name().into(),
        Op::Math(op) => op.name().into(),
        Op::Derivative(op) => op.name().into(),
        Op::Interpolate(op) => op.name().into(),
        Op::Direct3d(op) => op.name().into(),
        Op::Vulkan(op) => op.name().into(),
        Op::Node(op) => op.name().into(),
        Op::Emit(op) => op.name().into(),
        Op::Ray(op) => op.name().into(),
        Op::Hit(op) => op.name().into(),

        Op::RayValue(source, value) => format!("{}_{}", source.name(), value.name()),
        Op::Atomic(op) => format!("atomic_{}", op.name()),
        Op::Wave(Wave::Active(op)) => format!("wave_active_{}", op.name()),
        Op::Image(op, operands) => format!("image_{}{}", op.name(), flag_suffixes(operands)),
        Op::Barrier(barrier) => format!("barrier{}", flag_suffixes(barrier)),
        Op::Inline(id) => format!("inline.{}", id.index()),
        Op::Subroutine(id) => format!("subroutine.{}", id.index()),
        Op::InlineMath(id) => format!("inline_math.{}", id.index()),
        Op::Import(id) => format!("import.{}", id.index()),

        Op::If(hint) => with_hint("if", hint),
        Op::Loop(hint) => with_hint("loop", hint),
        Op::Switch(hint) => with_hint("switch", hint),

        Op::DebugValue(_) => "debug_value".into(),
        Op::Print(_) => "print".into(),
        Op::Swizzle(_) => "swizzle".into(),
        Op::Var(_) => "var".into(),
        Op::Unset(_) => "unset".into(),
        Op::Call(_) => "call".into(),
        Op::Exit(_) => "exit".into(),

        // Any other op is named after its variant.
        _ => snake_case(&format!("{op:?}")),
    }
}

fn with_hint(stem: &str, hint: Hint) -> String {
    match hint {
        Hint::None => stem.into(),
        Hint::Keep => format!("{stem}.keep"),
        Hint::Flatten => format!("{stem}.flatten"),
        Hint::Unroll(None) => format!("{stem}.unroll"),
        Hint::Unroll(Some(iterations)) => format!("{stem}.unroll.{iterations}"),
    }
}

/// Spells each flag that is set as a suffix: `SYNC | GROUP_MEMORY` becomes `.sync.group_memory`.
pub fn flag_suffixes(flags: impl bitflags::Flags) -> String {
    let mut suffixes = String::new();
    for (name, _) in flags.iter_names() {
        suffixes.push('.');
        suffixes.push_str(&name.to_lowercase());
    }
    suffixes
}

/// Turns an op's `Debug` text into one word: `Wave(Prefix(Sum))` becomes `wave_prefix_sum`.
fn snake_case(debug_text: &str) -> String {
    let mut word = String::new();
    for letter in debug_text.chars().filter(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}
