//! `hlslc layout --decode FILE` reads a dump of a buffer's bytes, and prints the values that the
//! shader would see.

use super::assert_has;
use crate::support::{Folder, Output};

const MATRIX_BUFFER: &str = "cbuffer C { float2x2 m; };";

#[test]
fn a_matrix_is_decoded_by_its_majorness() {
    let column_major = decode(MATRIX_BUFFER, &floats_one_to_eight(), "");
    assert_has(
        &column_major.stdout,
        &["m[0] (1.0, 5.0)", "m[1] (2.0, 6.0)"],
    );

    let row_major = decode(MATRIX_BUFFER, &floats_one_to_eight(), "-Zpr");
    assert_has(&row_major.stdout, &["m[0] (1.0, 2.0)", "m[1] (5.0, 6.0)"]);
}

#[test]
fn a_structured_buffer_is_decoded_up_to_its_last_whole_element() {
    let output = decode("StructuredBuffer<float3> v;", &floats_one_to_eight(), "");
    assert_has(&output.stdout, &["12 v[1] (4.0, 5.0, 6.0)"]);
    assert_has(&output.stdout, &["8 more bytes are not read"]);
}

#[test]
fn a_dump_that_is_too_short_is_refused() {
    let output = decode(MATRIX_BUFFER, &floats_one_to_eight()[..23], "");
    assert_eq!(output.status, Some(1));
    assert_eq!(output.stdout, "");
    assert_has(&output.stderr, &["the dump has 23 bytes, and `C` needs 24"]);
}

#[test]
fn every_scalar_type_is_decoded() {
    let source = "
        struct S {
            half h;
            int16_t s;
            bool b;
            uint low : 4;
            int high : 4;
            double d;
            uint64_t u;
        };";
    let mut dump = Vec::new();
    dump.extend(0x3e00_u16.to_le_bytes()); // `h` is 1.5.
    dump.extend((-2_i16).to_le_bytes());
    dump.extend(0x100_u32.to_le_bytes()); // Any bit makes `b` true.
    dump.extend(0xf9_u32.to_le_bytes()); // `high` is 0xf, and `low` is 9.
    dump.extend([0; 4]); // Padding aligns `d`.
    dump.extend(0.1_f64.to_le_bytes());
    dump.extend(u64::MAX.to_le_bytes());

    let output = decode(source, &dump, "--type S --as constant -enable-16bit-types");
    let values = [
        "h 1.5",
        "s -2",
        "b true",
        "low 9",
        "high -1",
        "d 0.1",
        "u 18446744073709551615",
    ];
    assert_has(&output.stdout, &values);
}

/// Runs `--decode` on a dump, which may succeed or fail.
fn decode(source: &str, dump: &[u8], flags: &str) -> Output {
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.write("dump.bin", dump);
    folder.run(&format!("layout a.hlsl --decode dump.bin {flags}"))
}

fn floats_one_to_eight() -> Vec<u8> {
    (1..=8_u8)
        .flat_map(|number| f32::from(number).to_le_bytes())
        .collect()
}
