//! Damages a text a word or a line at a time. Unlike a change of bytes, that often leaves a shader that compiles.

/// Words that can stand in for one another.
const FAMILIES: &[&str] = &[
    "0 1 2 3 4 5 31 32 64 255 65536 -1 2147483647 2147483648 4294967295u 0x7fffffffffffffffll 0.0 0.5 1e38 1.0l true",
    "float float1 float2 float3 float4 float1x1 float1x3 float3x1 float2x2 float4x4 int int2 int3 int2x3 uint uint2 uint3 \
     uint4 bool bool2 bool2x2 half half3 double double2 uint64_t int64_t2 min16float min16uint2 uint16_t float16_t4 void",
    "const static uniform groupshared precise in out inout row_major column_major nointerpolation unorm export",
    "x y w xy yx xxx xyz xyzw _m00 _11_22",
    "Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer TextureBuffer Texture1D \
     Texture2D Texture2DArray Texture2DMS Texture3D TextureCube RWTexture2D RWTexture3D",
    "break continue return discard",
    "unroll loop branch flatten",
    "+ - * / % & | ^ < > = , << >> == && || += <<=",
];

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn pick<'a>(&mut self, choices: impl Iterator<Item = &'a str>) -> &'a str {
        let choices: Vec<&str> = choices.collect();
        choices[self.below(choices.len())]
    }
}

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Each word, and each other character.
fn pieces(text: &str) -> Vec<&str> {
    let parts = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let parts = parts.map(|part| {
        if is_word(part) {
            (part, "")
        } else {
            part.split_at(part.floor_char_boundary(part.len() - 1))
        }
    });
    parts
        .flat_map(<[&str; 2]>::from)
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The text with one change, which `seed` chooses.
pub fn mutate(text: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let by_lines = random.below(4) == 0;
    let mut parts = if by_lines {
        text.split_inclusive('\n').collect()
    } else {
        pieces(text)
    };
    let family = |part: &str| {
        FAMILIES
            .iter()
            .find(|family| family.split(' ').any(|word| word == part))
    };
    let mut places = (0..parts.len())
        .filter(|&at| by_lines || is_word(parts[at]) || family(parts[at]).is_some());
    let count = places.clone().count();
    let Some(at) = places.nth(random.below(count.max(1))) else {
        return text.into();
    };
    match family(parts[at]) {
        _ if by_lines && random.below(2) == 0 => _ = parts.remove(at),
        _ if by_lines => parts.insert(at, random.pick(parts.iter().copied())),
        Some(family) if !is_word(parts[at]) || random.below(4) > 0 => {
            parts[at] = random.pick(family.split(' '))
        }
        _ => parts[at] = random.pick(parts.iter().copied().filter(|part| is_word(part))),
    }
    parts.concat()
}
