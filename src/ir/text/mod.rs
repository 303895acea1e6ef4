//! The IR as text, for `--emit` and for tests. The book's page on the IR describes the syntax.

#[cfg(test)]
mod parse;
mod print;

#[cfg(test)]
pub use parse::{parse, parse_unverified};
pub use print::print;

use super::{Hint, Op, Wave};

/// The word that starts an instruction. Flags follow it after dots; names, labels and lanes after a space.
fn mnemonic(op: Op) -> String {
    let hinted = |word: &str, hint| match hint {
        Hint::None => word.into(),
        Hint::Keep => format!("{word}.keep"),
        Hint::Flatten => format!("{word}.flatten"),
        Hint::Unroll(None) => format!("{word}.unroll"),
        Hint::Unroll(Some(trips)) => format!("{word}.unroll.{trips}"),
    };
    match op {
        Op::Binary(op) => op.name().into(),
        Op::Compare(op) => op.name().into(),
        Op::Math(op) => op.name().into(),
        Op::Derivative(op) => op.name().into(),
        Op::Interpolate(op) => op.name().into(),
        Op::Direct3d(op) => op.name().into(),
        Op::Vulkan(op) => op.name().into(),
        Op::Emit(op) => op.name().into(),
        Op::Ray(op) => op.name().into(),
        Op::RayValue(source, value) => format!("{}_{}", source.name(), value.name()),
        Op::Inline(id) => format!("inline.{}", id.index()),
        Op::Import(id) => format!("import.{}", id.index()),
        Op::DebugValue(_) => "show".into(),
        Op::Print(_) => "print".into(),
        Op::Atomic(op) => format!("atomic_{}", op.name()),
        Op::Wave(Wave::Active(op)) => format!("wave_active_{}", op.name()),
        Op::Swizzle(_) => "swizzle".into(),
        Op::Var(_) => "var".into(),
        Op::Unset(_) => "unset".into(),
        Op::Call(_) => "call".into(),
        Op::Exit(_) => "exit".into(),
        Op::If(hint) => hinted("if", hint),
        Op::Loop(hint) => hinted("loop", hint),
        Op::Switch(hint) => hinted("switch", hint),
        Op::Image(op, operands) => format!("image_{}{}", op.name(), suffixes(operands)),
        Op::Barrier(barrier) => format!("barrier{}", suffixes(barrier)),
        _ => snake_case(&format!("{op:?}")),
    }
}

fn suffixes(flags: impl bitflags::Flags) -> String {
    flags
        .iter_names()
        .map(|(name, _)| format!(".{}", name.to_lowercase()))
        .collect()
}

/// `Wave(Active(Sum))` as `wave_active_sum`.
fn snake_case(debug: &str) -> String {
    let mut text = String::new();
    for letter in debug.chars().filter(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printing_gives_back_what_was_parsed() {
        let text = "\
struct Light { direction: float3, basis: row_major float2x2[2] }
@lights: StructuredBuffer<Light>[] = resource register 1 space 2
@sky: Texture2D<float4> = resource
@linear: SamplerState = resource
@weights: double[2] = table double[2](double(0.5), double(-inf))
@uv: float2 = input TEXCOORD 1
@colour: float4 = output SV_Target 0

fn pick(%0: &int, %1: uint) -> int {
  %2: int = switch.keep ^0 %1, 7
  case 1 2 (%3: int) {
    fallthrough -1
  }
  case default (%4: int) {
    %5: int = atomic_add %4, %0
    exit ^0 %5
  }
  return %2
}

entry pixel fn main() {
  %0: &int = var count
  %1: uint = loop.unroll.4 ^0 0u (%2: uint) {
    %3: bool = wave_is_first_lane
    if ^1 %3 {
      exit ^0 %2
    } else {
      exit ^1
    }
    %4: int = call pick %0, %2
    repeat uint(undef)
  }
  %5: Texture2D<float4> = load.non_uniform @sky
  %6: SamplerState = load @linear
  %7: float2 = load @uv
  %8: float2 = swizzle yx %7
  %9: float4, %10: uint = image_sample.sampler.coordinate.status %5, %6, %8
  %11: float4 = mul.precise %9, float4(1.0, 1e-7, 0.0, 2.5)
  barrier.sync.group_memory
  store %11, @colour
  return
}
";
        assert_eq!(print(&parse(text)), text);
    }
}
