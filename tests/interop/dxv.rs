//! Shows whether Microsoft's validator, `dxv`, checks the DXIL that the tests compile.
//!
//! The harness gives every container to `dxv` if that is on PATH, and goes on without it if not.
//! The test here is skipped in the second case, which tells the reader of the results that no DXIL
//! was validated.

use libtest_mimic::Trial;

use crate::support::{Folder, PLAIN, compile, validate};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(the_dxil_of_every_test_is_validated, needs = ["dxv"])]
}

fn the_dxil_of_every_test_is_validated() {
    const FLAGS: &str = "-T ps_6_0";
    let mut container = compile(PLAIN, FLAGS).bytes;

    // Only `dxv` can tell that a container with this byte of its hash changed is wrong.
    container[4] ^= 1;
    let folder = Folder::with(&[]);
    folder.write("damaged.dxil", container);
    assert!(validate(&folder.path("damaged.dxil"), FLAGS).is_err());
}
