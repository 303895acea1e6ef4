//! A listing opens with the same tables as that of `dxc -dumpbin`, whichever compiler made the
//! container.

use hlslc::container::disassemble;
use libtest_mimic::Trial;

use self::cases::{CASES, RESOURCES, tables_of};
use crate::support::{Compiled, compile, compile_with_dxc};

#[path = "../../dxil/listing_tables/cases.rs"]
mod cases;

/// Flags that change which parts a container has, or the versions of their formats.
const CONTAINER_FLAGS: [&str; 6] = [
    "-T ps_6_2 -enable-16bit-types",
    "-T ps_6_0 -validator-version 1.0",
    "-T ps_6_0 -validator-version 1.4",
    "-T ps_6_6 -Zi -Zss -Qembed_debug",
    "-T ps_6_6 -Zi -Qembed_debug -Qstrip_reflect",
    "-T ps_6_8 -Zs",
];

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(tables_are_printed_as_by_dxc, needs = ["dxc"])]
}

fn tables_are_printed_as_by_dxc() {
    for case in CASES {
        check_both_compilers(case.source, case.flags, case.name);
    }
    for flags in CONTAINER_FLAGS {
        check_both_compilers(RESOURCES, flags, flags);
    }
}

fn check_both_compilers(source: &str, flags: &str, label: &str) {
    assert_same_tables(&compile(source, flags), label);
    assert_same_tables(&compile_with_dxc(source, flags).unwrap(), label);
}

fn assert_same_tables(compiled: &Compiled, label: &str) {
    let actual = disassemble(&compiled.bytes).unwrap();
    let expected = compiled.dxc_listing();
    assert_eq!(tables_of(&actual), tables_of(&expected), "{label}");
}
