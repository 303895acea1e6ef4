//! Mutates a shader by a whole word or line. Unlike a change of bytes, that often leaves a shader
//! that compiles, so the input reaches the back ends.
//!
//! ```text
//! float3 v = a * 2;   ->   uint2 v = a * 2;       a word becomes another of its family
//!                     ->   float3 v = v * 2;      a word becomes another word of the text
//! ```
//!
//! One mutation in four removes a line instead, or copies one to another place.

/// Each string is a family of words that can stand in for one another.
///
/// Only a member that is one word or one character can be found in the text. The others, such as
/// `0.5` and `<<=`, are only ever put in, and a `==` in the text changes one `=` at a time.
const FAMILIES: &[&str] = &[
    // Numbers at the edges of shifts, sizes and types.
    "0 1 2 3 4 5 31 32 64 255 65536 -1 2147483647 2147483648 4294967295u 0x7fffffffffffffffll \
     0.0 0.5 1e38 1.0l true",
    "float float1 float2 float3 float4 float1x1 float1x3 float3x1 float2x2 float4x4 int int2 int3 \
     int2x3 uint uint2 uint3 uint4 bool bool2 bool2x2 half half3 double double2 uint64_t int64_t2 \
     min16float min16uint2 uint16_t float16_t4 void",
    "const static uniform groupshared precise in out inout row_major column_major nointerpolation \
     unorm export",
    // Swizzles.
    "x y w xy yx xxx xyz xyzw _m00 _11_22",
    "Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer \
     TextureBuffer Texture1D Texture2D Texture2DArray Texture2DMS Texture3D TextureCube \
     RWTexture2D RWTexture3D",
    "break continue return discard",
    "unroll loop branch flatten",
    "+ - * / % & | ^ < > = , << >> == && || += <<=",
];

/// Returns the text with one change, which `seed` chooses.
pub fn mutate(text: &str, seed: u64) -> String {
    let mut random = Lcg(seed);
    if random.one_in(4) {
        mutate_line(text, &mut random)
    } else {
        mutate_token(text, &mut random)
    }
}

/// Removes a line, or inserts a copy of one.
fn mutate_line(text: &str, random: &mut Lcg) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    if lines.is_empty() {
        return String::new();
    }

    let index = random.below(lines.len());
    if random.one_in(2) {
        lines.remove(index);
    } else {
        lines.insert(index, random.pick(&lines));
    }
    lines.concat()
}

/// Replaces a word or an operator.
fn mutate_token(text: &str, random: &mut Lcg) -> String {
    let mut tokens = split_into_tokens(text);
    let replaceable: Vec<usize> = (0..tokens.len())
        .filter(|&index| is_word(tokens[index]) || family_of(tokens[index]).is_some())
        .collect();
    if replaceable.is_empty() {
        return text.into();
    }

    let index = random.pick(&replaceable);
    let old = tokens[index];

    // An operator always stays in its family, and a word that has one does so three times in four.
    let mut family = family_of(old);
    if family.is_some() && is_word(old) && random.one_in(4) {
        family = None;
    }
    let replacements: Vec<&str> = match family {
        Some(family) => family.split(' ').collect(),
        None => tokens
            .iter()
            .copied()
            .filter(|token| is_word(token))
            .collect(),
    };
    tokens[index] = random.pick(&replacements);
    tokens.concat()
}

/// Splits a text into words and other single characters, which together make up the whole text.
fn split_into_tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = if is_word_character(first) {
            text.find(|character| !is_word_character(character))
                .unwrap_or(text.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}

fn family_of(token: &str) -> Option<&'static str> {
    FAMILIES
        .iter()
        .copied()
        .find(|family| family.split(' ').any(|member| member == token))
}

fn is_word(token: &str) -> bool {
    token.chars().all(is_word_character)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A linear congruential generator of random numbers, with Knuth's constants for MMIX.
struct Lcg(u64);

impl Lcg {
    /// Returns a number in `0..end`.
    fn below(&mut self, end: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        // The low bits of such a generator repeat soon.
        (self.0 >> 33) as usize % end
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
