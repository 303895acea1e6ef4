//! Random structs: a buffer is filled by the offsets that `layout` reports, and a shader must get every value back.
//!
//! `HLSLC_LAYOUT_SEEDS=N` tries more structs than the default.

use half::f16;
use serde_json::Value;

use super::json;
use crate::support::random_structs::RandomStructs;
use crate::support::try_execute;

/// A buffer being filled, and the values that are put in it, in the order in which a cast reads them.
struct Filling<'v> {
    bytes: Vec<u8>,
    values: &'v mut Vec<u32>,
}

fn number(value: &Value, key: &str) -> usize {
    value[key]
        .as_u64()
        .unwrap_or_else(|| panic!("no {key} in {value}")) as usize
}

impl Filling<'_> {
    /// `shift` leads from the first element of each enclosing array to the one being filled.
    fn member(&mut self, member: &Value, shift: usize, level: usize) {
        if let Some(array) = member["array"].get(level) {
            let (length, stride) = (number(array, "length"), number(array, "stride"));
            return (0..length)
                .for_each(|index| self.member(member, shift + index * stride, level + 1));
        }
        if let Some(members) = member["members"].as_array() {
            return members.iter().for_each(|each| self.member(each, shift, 0));
        }
        let columns = number(member, "columns");
        for lane in 0..number(member, "rows") * columns {
            let (scalar, count) = (member["scalar"].as_str().unwrap(), self.values.len() as u32);
            // Every type holds these exactly.
            let value = if scalar == "bool" {
                count.count_ones() % 2
            } else {
                count % 2000 + 1
            };
            let bytes = match scalar {
                "float16_t" => f16::from_f32(value as f32).to_le_bytes().to_vec(),
                "float" => (value as f32).to_le_bytes().into(),
                "double" => f64::from(value).to_le_bytes().into(),
                "int16_t" | "uint16_t" => (value as u16).to_le_bytes().into(),
                "int64_t" | "uint64_t" => u64::from(value).to_le_bytes().into(),
                _ => value.to_le_bytes().into(),
            };
            let within = match member.get("majorness") {
                Some(_) => {
                    lane / columns * number(member, "row_stride")
                        + lane % columns * number(member, "column_stride")
                }
                None => lane * bytes.len(),
            };
            self.bytes[number(member, "offset") + shift + within..][..bytes.len()]
                .copy_from_slice(&bytes);
            self.values.push(value);
        }
    }
}

/// The words of `count` elements of a buffer, whose padding is not zero.
fn words(buffer: &Value, count: usize, values: &mut Vec<u32>) -> String {
    let size = number(buffer, "size");
    let mut filling = Filling {
        bytes: vec![0x5a; (size * count).next_multiple_of(16)],
        values,
    };
    (0..count).for_each(|index| filling.member(buffer, index * size, 0));
    filling
        .bytes
        .chunks(4)
        .map(|word| format!(" {}", u32::from_le_bytes(word.try_into().unwrap())))
        .collect()
}

/// `flags` choose the rules. With none, the shader runs as DXIL and as SPIR-V with `-fvk-use-dx-layout`.
fn every_value_comes_back(flags: &str) {
    let seeds = std::env::var("HLSLC_LAYOUT_SEEDS").map_or(4, |count| count.parse().unwrap());
    for (seed, majorness) in (0..seeds).flat_map(|seed| [(seed, "-Zpc"), (seed, "-Zpr")]) {
        let mut generator = RandomStructs::new(seed);
        let ty = generator.declare();
        let buffers = format!(
            "cbuffer C : register(b0) {{ float first; {ty} held; float last; }}; StructuredBuffer<{ty}> B : register(t0);"
        );
        let (source, flags) = (
            generator.declarations + &buffers,
            format!("{flags} {majorness} -enable-16bit-types"),
        );
        let (report, mut values) = (json(&source, &flags), Vec::new());
        let constants = words(&report["buffers"][0], 1, &mut values);
        let count = values.len() - 2;
        let elements = words(&report["buffers"][1], 2, &mut values);
        let expected: String = values.iter().map(|value| format!(" {value}")).collect();
        let (only, flags) = flags
            .strip_prefix("-spirv")
            .map_or(("", &flags[..]), |rest| ("//@ only spirv", rest));
        let case = format!(
            "//@ model 6.2\n{only}\n//@ flags {flags}\n//@ b0 ={constants}\n//@ t0 ={elements}\n//@ u0 =>{expected}
            {source}
            RWStructuredBuffer<uint> Out : register(u0);
            static uint at = 0;
            void put({ty} value) {{
                uint flat[{count}] = (uint[{count}])value;
                for (uint i = 0; i < {count}; i++) Out[at++] = flat[i];
            }}
            [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{
                Out[at++] = first; put(held); Out[at++] = last; put(B[0]); put(B[zero + 1]);
            }}"
        );
        try_execute(&case).unwrap_or_else(|failure| panic!("seed {seed}:\n{source}\n{failure}"));
    }
}

#[test]
fn direct3d_rules_give_every_value_back_on_both_targets() {
    every_value_comes_back("");
}

#[test]
fn vulkan_rules_give_every_value_back() {
    every_value_comes_back("-spirv");
}

#[test]
fn opengl_rules_give_every_value_back() {
    every_value_comes_back("-spirv -fvk-use-gl-layout");
}

#[test]
fn scalar_rules_give_every_value_back() {
    every_value_comes_back("-spirv -fvk-use-scalar-layout");
}
