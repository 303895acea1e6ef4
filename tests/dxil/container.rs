//! The container's parts and its signature.

use crate::support::container::{Container, word, words};

const EMPTY: &str = "[numthreads(8, 4, 2)] void main() {}";

#[test]
fn the_parts_come_in_dxcs_order_and_fill_the_container() {
    let container = Container::of(EMPTY, "-T cs_6_0");
    assert_eq!(
        container.tags(),
        ["SFI0", "ISG1", "OSG1", "PSV0", "STAT", "HASH", "DXIL"]
    );
    let size = 32
        + container
            .parts()
            .map(|(_, contents)| 4 + 8 + contents.len())
            .sum::<usize>();
    assert_eq!(words(&container.bytes[20..32]), [1, size as u32, 7]);
    assert_eq!(container.bytes.len(), size);
}

#[test]
fn the_program_header_names_the_stage_and_the_model() {
    for minor in 0..=8 {
        let container = Container::of(EMPTY, &format!("-T cs_6_{minor}"));
        let program = container.part("DXIL");
        let (size, compute) = (program.len() as u32, 5 << 16);
        let header = [
            compute | 0x60 | minor,
            size / 4,
            u32::from_le_bytes(*b"DXIL"),
            0x100 | minor,
            16,
            size - 24,
        ];
        assert_eq!(words(&program[..24]), header);
        assert_eq!(&program[24..28], b"BC\xc0\xde");
    }
}

#[test]
fn the_pipeline_state_holds_the_group_size_the_wave_size_and_the_entry_name() {
    let container = Container::of(
        "[WaveSize(16)] [numthreads(8, 4, 2)] void run() {}",
        "-T cs_6_6 -E run",
    );
    let (stage, name) = (5, u32::from_le_bytes(*b"\0run"));
    assert_eq!(
        words(container.part("PSV0")),
        [
            52, 0, 0, 0, 0, 16, 16, stage, 0, 0, 8, 4, 2, 1, 0, 8, name, 0, 0
        ]
    );
}

#[test]
fn the_pipeline_state_says_which_inputs_each_output_depends_on() {
    let source = "float4 main(float4 v : V) : SV_Position {
        float w = 1;
        [branch] if (v.w > 0) w = 2;
        return float4(v.y, v.x + v.y, 0, w);
    }";
    let state = words(Container::of(source, "-T vs_6_0").part("PSV0"));
    assert_eq!(state[state.len() - 4..], [0b0010, 0b0011, 0, 0b1000]);
}

#[test]
fn what_a_loop_counts_depends_on_what_ends_it() {
    let source = "float2 main(float2 v : V) : OUT {
        float count = 0;
        for (float x = v.x; x < 100; x *= 2) count++;
        return float2(count, v.y);
    }";
    let state = words(Container::of(source, "-T vs_6_0").part("PSV0"));
    assert_eq!(state[state.len() - 4..], [0b01, 0b10, 0, 0]);
}

/// The expected signatures are those that Microsoft's validator gives. A last block with up to 55 bytes is padded in
/// one way, and a longer one in another.
#[test]
fn the_signature_is_the_validators_on_both_sides_of_the_padding_boundary() {
    for (text, remainder, signature) in SIGNED {
        let container = Container::of(&format!("#define RS \"{text}\""), "-T rootsig_1_1 -E RS");
        assert_eq!((container.bytes.len() - 20) % 64, remainder);
        assert_eq!(
            format!(
                "{:032x}",
                u128::from_be_bytes(container.bytes[4..20].try_into().expect("16 bytes"))
            ),
            signature
        );
    }
}

const SIGNED: [(&str, usize, &str); 4] = [
    ("CBV(b0)", 8, "5ecb3effd1a2b57ffd4d5b031e995d60"),
    (
        "DescriptorTable(SRV(t0)), CBV(b0)",
        52,
        "079ec94aefedbaa9506a390eaf8ef065",
    ),
    (
        "CBV(b0), CBV(b1), CBV(b2)",
        56,
        "06fc64a8de83bb2c65788e5d8e455f4d",
    ),
    (
        "StaticSampler(s0), CBV(b0)",
        60,
        "3a353af4e1359159ec6b3208ff2dc96b",
    ),
];

#[test]
fn the_hash_part_follows_the_code_and_not_the_root_signature() {
    let shader = |root: &str, value: u32| {
        let source = format!(
            "RWByteAddressBuffer b; [RootSignature(\"{root}\")] [numthreads(1, 1, 1)] void main() {{ b.Store(0, {value}); }}"
        );
        Container::of(&source, "-T cs_6_0")
    };
    let (first, other_root, other_code) = (
        shader("UAV(u0)", 1),
        shader("CBV(b0), UAV(u0)", 1),
        shader("UAV(u0)", 2),
    );
    assert_eq!(
        (first.part("HASH").len(), word(first.part("HASH"), 0)),
        (20, 0)
    );
    assert_eq!(first.part("HASH"), other_root.part("HASH"));
    assert_ne!(first.part("HASH"), other_code.part("HASH"));
    assert_ne!(first.bytes[4..20], other_root.bytes[4..20]);
}

#[test]
fn features_are_those_of_the_live_code() {
    let rows = [
        ("Out[0] = In[0];", "", 0),
        (
            "double dead = In[0]; Out[0] = float2(In[1], dead / 3).x;",
            "",
            0,
        ),
        ("Out[0] = (double)In[0] * (double)In[1];", "", 0x1),
        ("Out[0] = (double)In[0] / (double)In[1];", "", 0x21),
        ("Out[0] = (min16float)In[0] * (min16float)In[1];", "", 0x10),
        (
            "Out[0] = (half)In[0] * (half)In[1];",
            "-enable-16bit-types",
            0x4_0000,
        ),
        ("Out[0] = (uint64_t)In[0] * (uint64_t)In[1];", "", 0x8000),
        ("Out[0] = WaveActiveSum(In[0]);", "", 0x4000),
        ("Out[0] = Pairs[0].y;", "", 0x800),
        ("Many[(uint)In[0]][0] = 1;", "", 0x8),
        (
            "RWBuffer<float> b = ResourceDescriptorHeap[1]; b[0] = 1;",
            "",
            0x200_0000,
        ),
    ];
    for (body, flags, features) in rows {
        let source = format!(
            "Buffer<float> In; RWBuffer<float> Out, Many[9]; RWBuffer<float2> Pairs;
            [numthreads(1, 1, 1)] void main() {{ {body} }}"
        );
        assert_eq!(
            Container::of(&source, &format!("-T cs_6_6 {flags}")).features(),
            features,
            "{body}"
        );
    }
}
