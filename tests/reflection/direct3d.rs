//! The `STAT` part, which Direct3D's reflection reads, and the type annotations that it shares with
//! the debug module.

use crate::support::bitstream::bitcode_has;
use crate::support::container::{Container, part};
use crate::support::{self, Folder, outputs};

const SOURCE: &str = "
    namespace Scene {
        struct Light { float3 direction; };
        float exposure;
    }
    cbuffer Frame {
        row_major float2x3 turn;
        uint2 idle;
        Scene::Light sun;
    };
    struct Particle { float2x3 spin; min16float age; bool alive; };
    StructuredBuffer<Particle> particles;

    float main() : SV_Target {
        return turn[0].x * sun.direction.y * particles[0].age * Scene::exposure;
    }";

// A field's annotation is a list in which each of these tags is followed by its value.
const MATRIX_SHAPE: &str = "i32 2";
const OFFSET: &str = "i32 3";
const NAME: &str = "i32 6";
const COMPONENT_TYPE: &str = "i32 7";
const IS_USED: &str = "i32 9";
const VECTOR_SIZE: &str = "i32 13";

/// Returns the assembly of the debug module of [`SOURCE`].
fn debug_assembly() -> String {
    support::emit(SOURCE, "asm", "-T ps_6_0 -Zi -Qembed_debug")
}

/// Returns the tags and values that follow the name in a field's annotation.
#[track_caller]
fn annotation<'a>(assembly: &'a str, field: &str) -> Vec<(&'a str, &'a str)> {
    let (_, rest) = assembly
        .split_once(&format!("{NAME}, !\"{field}\", "))
        .expect("the field is annotated");
    let (list, _) = rest.split_once('}').expect("the list ends");
    let items: Vec<&str> = list.split(", ").collect();
    items.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

#[test]
fn names_are_in_the_reflection_part_and_not_in_the_code() {
    let container = Container::of(SOURCE, "-T ps_6_0");
    for name in [
        "Frame",
        "idle",
        "direction",
        "particles",
        "Scene::Light",
        "Scene::exposure",
    ] {
        assert!(bitcode_has(container.part("STAT"), name), "{name}");
    }
    for name in ["idle", "particles"] {
        assert!(!bitcode_has(container.part("DXIL"), name), "{name}");
    }
}

#[test]
fn stripped_reflection_can_still_be_written_to_a_file() {
    let folder = Folder::with(&[("a.hlsl", SOURCE)]);
    let [whole] = outputs(&folder, "-T ps_6_0 -Fo out", ["out"]);

    let flags = "-T ps_6_0 -Fo out -Qstrip_reflect -Fre a.refl";
    let [stripped, file] = outputs(&folder, flags, ["out", "a.refl"]);
    assert_eq!(part(&stripped, "STAT"), None);
    assert_eq!(part(&stripped, "DXIL"), part(&whole, "DXIL"));

    // The file is the part with its tag and its size.
    let contents = part(&whole, "STAT").unwrap();
    let size = (contents.len() as u32).to_le_bytes();
    assert_eq!(file, [b"STAT", &size, contents].concat());
}

#[test]
fn a_librarys_reflection_file_has_its_runtime_data_too() {
    let source = "
        RWBuffer<float> b;
        export void f() { b[0] = 1; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    let [container, file] = outputs(&folder, "-T lib_6_3 -Fo out -Fre a.refl", ["out", "a.refl"]);
    assert!(file.starts_with(b"STAT"));
    assert!(file.ends_with(part(&container, "RDAT").unwrap()));
}

#[test]
fn a_field_is_annotated_with_its_offset_type_shape_and_use() {
    const UINT: &str = "i32 5";
    const FLOAT: &str = "i32 9";
    const ROW_MAJOR: &str = "i32 1";

    let assembly = debug_assembly();
    assert_eq!(
        annotation(&assembly, "idle"),
        [
            (OFFSET, "i32 32"),
            (COMPONENT_TYPE, UINT),
            (VECTOR_SIZE, "i32 2")
        ]
    );
    assert_eq!(
        annotation(&assembly, "sun"),
        [(OFFSET, "i32 48"), (IS_USED, "i1 true")]
    );

    // A matrix's shape is a node of its own, with the rows, the columns and the majorness.
    let turn = annotation(&assembly, "turn");
    let (_, shape_node) = turn[2];
    assert_eq!(
        turn,
        [
            (OFFSET, "i32 0"),
            (COMPONENT_TYPE, FLOAT),
            (MATRIX_SHAPE, shape_node),
            (IS_USED, "i1 true"),
        ]
    );
    let shape = format!("{shape_node} = !{{i32 2, i32 3, {ROW_MAJOR}}}");
    assert!(assembly.contains(&shape), "{assembly}");
}

#[test]
fn a_structured_buffers_type_has_the_layout_of_its_memory() {
    // The matrix is stored as three columns, and `min16float` and `bool` take 32 bits each.
    let assembly = debug_assembly();
    let expected = "%hostlayout.struct.Particle = type { [3 x <2 x float>], float, i32 }";
    assert!(assembly.contains(expected), "{assembly}");
}
