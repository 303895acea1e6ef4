//! A damaged container ends in text or an error, and never in a panic.
//!
//! `DAMAGED_CONTAINERS=100000` tries that many seeds, in place of a few hundred.

use std::panic;

use hlslc::testing::fuzzing;

use crate::support::compile;
use crate::support::random::{Random, seeds};

const SHADER: &str = include_str!("../dxil/varied.hlsl");

const FLAGS: [&str; 3] = [
    "-T cs_6_0",
    "-T cs_6_6 -Zi -Qembed_debug",
    "-T lib_6_6 -Qstrip_reflect",
];

/// Words that are likely to be mishandled as a count, a size or an offset.
const EXTREME_WORDS: [u32; 6] = [0, 1, 0x00ff_ffff, 0x7fff_ffff, 0xffff_fff0, u32::MAX];

#[test]
fn damaged_containers_end_in_text_or_an_error() {
    let containers = FLAGS.map(|flags| compile(SHADER, flags).bytes);
    assert!(containers.iter().all(|bytes| fuzzing::container(bytes)));

    let mut accepted = 0;
    let mut refused = 0;
    for seed in seeds("DAMAGED_CONTAINERS", 0..600) {
        let mut random = seed;
        let mut bytes = random.pick(&containers);
        for _ in 0..1 + random.below(3) {
            damage(&mut bytes, &mut random);
        }
        match panic::catch_unwind(|| fuzzing::container(&bytes)) {
            Ok(true) => accepted += 1,
            Ok(false) => refused += 1,
            Err(_) => panic!("the seed was {seed}"),
        }
    }

    // The test would say little if the damage left almost every input valid, or almost none.
    assert!(
        accepted > refused / 20 && refused > accepted / 20,
        "{accepted} were accepted, and {refused} were refused"
    );
}

/// Makes one change. Most changes flip a bit, because that often leaves bitcode readable.
fn damage(bytes: &mut Vec<u8>, random: &mut u64) {
    if bytes.len() < 4 {
        return;
    }
    let position = random.below(bytes.len());
    let word = 4 * random.below(bytes.len() / 4);
    match random.below(16) {
        0 => bytes.truncate(position),
        1 | 2 => bytes[word..word + 4].copy_from_slice(&random.pick(&EXTREME_WORDS).to_le_bytes()),
        3 | 4 => bytes[position] = random.below(256) as u8,
        _ => bytes[position] ^= 1 << random.below(8),
    }
}
