//! The `STAT` part, and the type annotations that it shares with the debug module.

use crate::support::bitstream::bitcode_has;
use crate::support::container::part;
use crate::support::{self, Folder, outputs};

const SOURCE: &str = "
    namespace Scene { struct Light { float3 direction; }; float exposure; }
    cbuffer Frame { row_major float2x3 turn; uint2 idle; Scene::Light sun; };
    struct Particle { float2x3 spin; min16float age; bool alive; };
    StructuredBuffer<Particle> particles;
    float main() : SV_Target { return turn[0].x * sun.direction.y * particles[0].age * Scene::exposure; }";

#[test]
fn names_are_in_the_reflection_part_and_not_in_the_code() {
    let container = support::compile(SOURCE, "-T ps_6_0").bytes;
    for name in [
        "Frame",
        "idle",
        "direction",
        "particles",
        "Scene::Light",
        "Scene::exposure",
    ] {
        assert!(
            bitcode_has(part(&container, "STAT").unwrap(), name),
            "{name}"
        );
    }
    for name in ["idle", "particles"] {
        assert!(
            !bitcode_has(part(&container, "DXIL").unwrap(), name),
            "{name}"
        );
    }
}

#[test]
fn stripped_reflection_can_still_be_written_to_a_file() {
    let folder = Folder::with(&[("a.hlsl", SOURCE)]);
    let [whole] = outputs(&folder, "-T ps_6_0 -Fo out", ["out"]);
    let [stripped, file] = outputs(
        &folder,
        "-T ps_6_0 -Fo out -Qstrip_reflect -Fre a.refl",
        ["out", "a.refl"],
    );
    let statistics = part(&whole, "STAT").unwrap();
    assert_eq!(
        (part(&stripped, "STAT"), part(&stripped, "DXIL")),
        (None, part(&whole, "DXIL"))
    );
    assert_eq!(
        file,
        [
            b"STAT",
            &(statistics.len() as u32).to_le_bytes(),
            statistics
        ]
        .concat()
    );
}

#[test]
fn a_librarys_reflection_file_has_its_runtime_data_too() {
    let folder = Folder::with(&[("a.hlsl", "RWBuffer<float> b; export void f() { b[0] = 1; }")]);
    let [container, file] = outputs(&folder, "-T lib_6_3 -Fo out -Fre a.refl", ["out", "a.refl"]);
    assert!(file.starts_with(b"STAT") && file.ends_with(part(&container, "RDAT").unwrap()));
}

#[test]
fn a_field_is_annotated_with_its_offset_type_shape_and_use() {
    let text = support::emit(SOURCE, "asm", "-T ps_6_0 -Zi -Qembed_debug");
    let field = |name: &str| {
        text.lines()
            .find_map(|line| line.split_once(&format!("i32 6, !\"{name}\", ")))
            .unwrap()
            .1
    };
    // The tags: 3 is the offset, 7 the component type, 13 a vector's size, 2 a matrix's shape, and 9 use.
    assert_eq!(field("idle"), "i32 3, i32 32, i32 7, i32 5, i32 13, i32 2}");
    assert_eq!(field("sun"), "i32 3, i32 48, i32 9, i1 true}");
    let shape = field("turn")
        .strip_prefix("i32 3, i32 0, i32 7, i32 9, i32 2, ")
        .unwrap();
    assert!(text.contains(&format!(
        "{} = !{{i32 2, i32 3, i32 1}}",
        shape.strip_suffix(", i32 9, i1 true}").unwrap()
    )));
}

#[test]
fn a_structured_buffers_type_has_the_layout_of_its_memory() {
    let text = support::emit(SOURCE, "asm", "-T ps_6_0 -Zi -Qembed_debug");
    assert!(
        text.contains("%hostlayout.struct.Particle = type { [3 x <2 x float>], float, i32 }"),
        "{text}"
    );
}
