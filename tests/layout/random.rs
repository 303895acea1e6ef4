//! The offsets that `hlslc layout` reports for random structs are those that a shader really reads.
//!
//! For each struct, a test does what a host program would:
//!
//! 1. It asks for the JSON report on a constant and a structured buffer that hold the struct.
//! 2. It fills both buffers with known values, at the offsets and strides of the report.
//! 3. It runs a shader that copies every scalar to an output, which must hold the same values.
//!
//! `HLSLC_LAYOUT_SEEDS=N` tries more structs than the default.

use std::ops::Range;

use half::f16;
use serde_json::Value as Json;

use super::json;
use crate::support::random::seeds;
use crate::support::random_structs::RandomStructs;
use crate::support::{container, try_execute};

const DEFAULT_SEEDS: Range<u64> = 0..4;

/// The byte in all padding. It is not zero, so that a read of padding gives a wrong value.
const PADDING_BYTE: u8 = 0x5a;

/// Every numeric type, even `float16_t`, holds the integers from 1 to this exactly.
const MAX_VALUE: u32 = 2000;

/// The targets on which a test's shader runs.
#[derive(Clone, Copy)]
enum Targets {
    /// DXIL, and SPIR-V with `-fvk-use-dx-layout`.
    Both,
    SpirvOnly,
}

#[test]
fn direct3d_rules_give_every_value_back_on_both_targets() {
    check_random_structs(Targets::Both, "");
}

#[test]
fn vulkan_rules_give_every_value_back() {
    check_random_structs(Targets::SpirvOnly, "");
}

#[test]
fn opengl_rules_give_every_value_back() {
    check_random_structs(Targets::SpirvOnly, "-fvk-use-gl-layout");
}

#[test]
fn scalar_rules_give_every_value_back() {
    check_random_structs(Targets::SpirvOnly, "-fvk-use-scalar-layout");
}

fn check_random_structs(targets: Targets, layout_flag: &str) {
    for seed in seeds("HLSLC_LAYOUT_SEEDS", DEFAULT_SEEDS) {
        for majorness in ["-Zpc", "-Zpr"] {
            let flags = format!("{layout_flag} {majorness} -enable-16bit-types");
            check_struct(seed, targets, &flags);
        }
    }
}

fn check_struct(seed: u64, targets: Targets, flags: &str) {
    let mut generator = RandomStructs::new(seed);
    let ty = generator.declare();
    let structs = generator.declarations;
    let declarations = format!(
        "{structs}
        cbuffer C : register(b0) {{ float first; {ty} held; float last; }};
        StructuredBuffer<{ty}> B : register(t0);"
    );

    let (target_flag, target_directive) = match targets {
        Targets::Both => ("", ""),
        Targets::SpirvOnly => ("-spirv", "//@ only spirv"),
    };
    let report = json(&declarations, &format!("{target_flag} {flags}"));

    let mut values = Vec::new();
    let constant_words = fill_buffer(&report["buffers"][0], 1, &mut values);
    // The constant buffer holds `first` and `last` besides the struct.
    let scalar_count = values.len() - 2;
    let structured_words = fill_buffer(&report["buffers"][1], 2, &mut values);

    // The directives give the words of each input, and the words that the output must end with.
    let directives = [
        "//@ model 6.2",
        target_directive,
        &format!("//@ flags {flags}"),
        &format!("//@ b0 = {}", join_words(&constant_words)),
        &format!("//@ t0 = {}", join_words(&structured_words)),
        &format!("//@ u0 => {}", join_words(&values)),
    ]
    .join("\n");
    let case = format!(
        "{directives}
        {declarations}
        RWStructuredBuffer<uint> Out : register(u0);
        static uint at = 0;

        void put({ty} value) {{
            uint flat[{scalar_count}] = (uint[{scalar_count}])value;
            for (uint i = 0; i < {scalar_count}; i++) Out[at++] = flat[i];
        }}

        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{
            Out[at++] = first;
            put(held);
            Out[at++] = last;
            put(B[0]);
            put(B[zero + 1]);
        }}"
    );
    if let Err(failure) = try_execute(&case) {
        panic!("seed {seed}:\n{declarations}\n{failure}");
    }
}

/// Returns the words of a buffer of `element_count` elements, given its part of the report. Appends
/// the value of each scalar to `values`.
fn fill_buffer(buffer: &Json, element_count: usize, values: &mut Vec<u32>) -> Vec<u32> {
    let element_size = field(buffer, "size");
    let size = (element_size * element_count).next_multiple_of(16);
    let mut filler = BufferFiller {
        bytes: vec![PADDING_BYTE; size],
        values,
    };
    for index in 0..element_count {
        filler.fill_member(buffer, index * element_size);
    }
    container::words(&filler.bytes)
}

/// Writes a new value to each scalar of a buffer, in the order in which a cast reads them.
///
/// The report gives a member's offset as it is in the first element of every array around it. The
/// methods' `displacement` is the distance in bytes from there to the element that is being filled.
struct BufferFiller<'a> {
    bytes: Vec<u8>,
    /// The values that have been written so far.
    values: &'a mut Vec<u32>,
}

impl BufferFiller<'_> {
    fn fill_member(&mut self, member: &Json, displacement: usize) {
        let dimensions = match member["array"].as_array() {
            Some(dimensions) => &dimensions[..],
            None => &[],
        };
        self.fill_elements(member, dimensions, displacement);
    }

    /// Fills each element of these array dimensions, of which the outermost is first.
    fn fill_elements(&mut self, member: &Json, dimensions: &[Json], displacement: usize) {
        if let [outer, inner @ ..] = dimensions {
            for index in 0..field(outer, "length") {
                self.fill_elements(member, inner, displacement + index * field(outer, "stride"));
            }
        } else if let Some(struct_members) = member["members"].as_array() {
            for struct_member in struct_members {
                self.fill_member(struct_member, displacement);
            }
        } else {
            self.fill_numbers(member, field(member, "offset") + displacement);
        }
    }

    /// Fills a scalar, a vector or a matrix that starts at `offset`, row by row.
    fn fill_numbers(&mut self, member: &Json, offset: usize) {
        let scalar_type = member["scalar"].as_str().unwrap();
        let is_matrix = member.get("majorness").is_some();
        let columns = field(member, "columns");

        for row in 0..field(member, "rows") {
            for column in 0..columns {
                let bytes = encode(scalar_type, self.next_value(scalar_type));
                let offset_in_member = if is_matrix {
                    row * field(member, "row_stride") + column * field(member, "column_stride")
                } else {
                    (row * columns + column) * bytes.len()
                };
                self.bytes[offset + offset_in_member..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
    }

    /// Chooses and records the next value. Numbers count up, and `bool`s follow a pattern that has
    /// no period.
    fn next_value(&mut self, scalar_type: &str) -> u32 {
        let index = self.values.len() as u32;
        let value = if scalar_type == "bool" {
            index.count_ones() % 2
        } else {
            index % MAX_VALUE + 1
        };
        self.values.push(value);
        value
    }
}

/// Returns the bytes of a value in the scalar type that the report names.
fn encode(scalar_type: &str, value: u32) -> Vec<u8> {
    match scalar_type {
        "float16_t" => f16::from_f32(value as f32).to_le_bytes().into(),
        "float" => (value as f32).to_le_bytes().into(),
        "double" => f64::from(value).to_le_bytes().into(),
        "int16_t" | "uint16_t" => (value as u16).to_le_bytes().into(),
        "int64_t" | "uint64_t" => u64::from(value).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    }
}

/// Returns a number that an object of the report must have.
fn field(object: &Json, key: &str) -> usize {
    match object[key].as_u64() {
        Some(number) => number as usize,
        None => panic!("no {key} in {object}"),
    }
}

fn join_words(words: &[u32]) -> String {
    let texts: Vec<String> = words.iter().map(u32::to_string).collect();
    texts.join(" ")
}
