//! The text form of the IR, which `--emit lowered` and `--emit ir` print, and which tests parse.
//!
//! The book's page on the IR describes the syntax, and the test below shows most of it.

mod mnemonic;
#[cfg(test)]
mod parse;
mod print;

#[cfg(test)]
pub use parse::{parse, parse_unverified};
pub use print::print;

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
