//! The container's header, the hash that signs it, and the parts that describe every shader.

use std::ops::Range;

use super::readers::PipelineState;
use super::readers::numbers::{feature, program_version, shader_kind};
use crate::support::container::{Container, word, words};

/// The size of a container's header, without the offsets of its parts.
const HEADER_SIZE: usize = 32;

/// The bytes of the header that hold the hash with which the container is signed. The hash covers
/// all the bytes after it.
const SIGNING_HASH: Range<usize> = 4..20;

const EMPTY: &str = "[numthreads(8, 4, 2)] void main() {}";

#[test]
fn the_parts_come_in_dxcs_order_and_fill_the_container() {
    const OFFSET_SIZE: usize = 4;
    const PART_HEADER_SIZE: usize = 8;

    let container = Container::of(EMPTY, "-T cs_6_0");
    assert_eq!(
        container.tags(),
        ["SFI0", "ISG1", "OSG1", "PSV0", "STAT", "HASH", "DXIL"]
    );

    let mut size = HEADER_SIZE;
    for (_, contents) in container.parts() {
        size += OFFSET_SIZE + PART_HEADER_SIZE + contents.len();
    }
    assert_eq!(container.bytes.len(), size);

    let version = 1;
    let part_count = 7;
    let rest_of_header = &container.bytes[SIGNING_HASH.end..HEADER_SIZE];
    assert_eq!(words(rest_of_header), [version, size as u32, part_count]);
}

#[test]
fn the_program_header_names_the_stage_and_the_shader_model() {
    const PROGRAM_HEADER_SIZE: usize = 24;

    for minor in 0..=9 {
        let container = Container::of(EMPTY, &format!("-T cs_6_{minor}"));
        let part = container.part("DXIL");
        let (header, bitcode) = part.split_at(PROGRAM_HEADER_SIZE);

        let size_in_words = part.len() as u32 / 4;
        let magic = u32::from_le_bytes(*b"DXIL");
        let dxil_version = 1 << 8 | minor;
        let bitcode_offset_from_magic = 16;
        let expected = [
            program_version(shader_kind::COMPUTE, minor),
            size_in_words,
            magic,
            dxil_version,
            bitcode_offset_from_magic,
            bitcode.len() as u32,
        ];
        assert_eq!(words(header), expected);
        assert!(bitcode.starts_with(b"BC\xc0\xde"));
    }
}

#[test]
fn the_pipeline_state_holds_the_group_size_the_wave_size_and_the_entry_name() {
    let source = "[WaveSize(16)] [numthreads(8, 4, 2)] void run() {}";
    let state = PipelineState::of(source, "-T cs_6_6 -E run");

    #[rustfmt::skip]
    let expected = [
        52,                                  // The size of the runtime info in bytes.
        0, 0, 0, 0,                          // The stage info, which compute shaders lack.
        16, 16,                              // The smallest and the largest wave size.
        shader_kind::COMPUTE,
        0, 0,                                // The sizes of the signatures, a byte for each.
        8, 4, 2,                             // The size of a thread group.
        1,                                   // The offset of the entry's name in the strings.
        0,                                   // The number of resources.
        8, u32::from_le_bytes(*b"\0run"), 0, // The size of the strings, and the strings.
        0,                                   // The number of semantic indices.
    ];
    assert_eq!(state.words, expected);
}

#[test]
fn the_pipeline_state_says_which_outputs_depend_on_each_input() {
    let source = "
        float4 main(float4 v : V) : SV_Position {
            float w = 1;
            [branch] if (v.w > 0) w = 2;
            return float4(v.y, v.x + v.y, 0, w);
        }";
    // The masks are those of `v.x` to `v.w`, and bit 0 is the output's `x`.
    let state = PipelineState::of(source, "-T vs_6_0");
    assert_eq!(state.last_dependency_masks(4), [0b0010, 0b0011, 0, 0b1000]);
}

#[test]
fn an_iteration_count_depends_on_the_inputs_of_the_loops_condition() {
    let source = "
        float2 main(float2 v : V) : OUT {
            float count = 0;
            for (float x = v.x; x < 100; x *= 2) count++;
            return float2(count, v.y);
        }";
    let state = PipelineState::of(source, "-T vs_6_0");
    assert_eq!(state.last_dependency_masks(4), [0b01, 0b10, 0, 0]);
}

/// The hash reads blocks of 64 bytes. A last block of up to 55 bytes is padded in one way, and a
/// longer one in another.
#[test]
fn the_signing_hash_is_the_validators_on_both_sides_of_the_padding_boundary() {
    const BLOCK_SIZE: usize = 64;

    // A root signature, the size of the last block, and the hash from Microsoft's validator.
    #[rustfmt::skip]
    let cases = [
        ("CBV(b0)",                            8, "5ecb3effd1a2b57ffd4d5b031e995d60"),
        ("DescriptorTable(SRV(t0)), CBV(b0)", 52, "079ec94aefedbaa9506a390eaf8ef065"),
        ("CBV(b0), CBV(b1), CBV(b2)",         56, "06fc64a8de83bb2c65788e5d8e455f4d"),
        ("StaticSampler(s0), CBV(b0)",        60, "3a353af4e1359159ec6b3208ff2dc96b"),
    ];
    for (root_signature, last_block_size, expected) in cases {
        let source = format!("#define RS \"{root_signature}\"");
        let bytes = Container::of(&source, "-T rootsig_1_1 -E RS").bytes;

        let hashed_bytes = &bytes[SIGNING_HASH.end..];
        assert_eq!(hashed_bytes.len() % BLOCK_SIZE, last_block_size);

        let hash = u128::from_be_bytes(bytes[SIGNING_HASH].try_into().unwrap());
        assert_eq!(format!("{hash:032x}"), expected);
    }
}

#[test]
fn the_hash_part_depends_on_the_code_and_not_on_the_root_signature() {
    let compile = |root_signature: &str, value: u32| {
        let source = format!(
            r#"RWByteAddressBuffer b;
            [RootSignature("{root_signature}")]
            [numthreads(1, 1, 1)]
            void main() {{ b.Store(0, {value}); }}"#
        );
        Container::of(&source, "-T cs_6_0")
    };
    let original = compile("UAV(u0)", 1);
    let other_root = compile("CBV(b0), UAV(u0)", 1);
    let other_code = compile("UAV(u0)", 2);

    // The part is a word of flags and a digest of 16 bytes.
    let hash_part = original.part("HASH");
    assert_eq!(hash_part.len(), 4 + 16);
    assert_eq!(word(hash_part, 0), 0);

    assert_eq!(hash_part, other_root.part("HASH"));
    assert_ne!(hash_part, other_code.part("HASH"));
    assert_ne!(original.bytes[SIGNING_HASH], other_root.bytes[SIGNING_HASH]);
}

#[test]
fn a_shader_needs_only_the_features_of_its_live_code() {
    use feature::*;

    // The body of the shader, more flags, and the features that it needs.
    #[rustfmt::skip]
    let cases = [
        ("Out[0] = In[0];", "", NONE),
        ("double dead = In[0]; Out[0] = float2(In[1], dead / 3).x;", "", NONE),
        ("Out[0] = (double)In[0] * (double)In[1];", "", DOUBLES),
        ("Out[0] = (double)In[0] / (double)In[1];", "", DOUBLES | DOUBLE_EXTENSIONS),
        ("Out[0] = (min16float)In[0] * (min16float)In[1];", "", MIN_PRECISION),
        ("Out[0] = (half)In[0] * (half)In[1];", "-enable-16bit-types", NATIVE_16BIT),
        ("Out[0] = (uint64_t)In[0] * (uint64_t)In[1];", "", INT64),
        ("Out[0] = WaveActiveSum(In[0]);", "", WAVE_OPS),
        ("Out[0] = Pairs[0].y;", "", UAV_LOAD_ADDITIONAL_FORMATS),
        ("Many[(uint)In[0]][0] = 1;", "", UAVS_64),
        ("RWBuffer<float> b = ResourceDescriptorHeap[1]; b[0] = 1;", "", RESOURCE_HEAP_INDEXING),
    ];
    for (body, flags, expected) in cases {
        let source = format!(
            "Buffer<float> In;
            RWBuffer<float> Out, Many[9];
            RWBuffer<float2> Pairs;
            [numthreads(1, 1, 1)] void main() {{ {body} }}"
        );
        let container = Container::of(&source, &format!("-T cs_6_6 {flags}"));
        assert_eq!(container.features(), expected, "{body}");
    }
}
