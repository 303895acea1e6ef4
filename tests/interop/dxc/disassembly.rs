//! hlslc disassembles a module to the same text as `dxc -dumpbin`, whichever compiler made it.

use hlslc::container::disassemble;
use libtest_mimic::Trial;

use crate::support::{Compiled, compile, compile_with_dxc};

const SHADER: &str = include_str!("../../dxil/varied.hlsl");

const FLAGS: [&str; 5] = [
    "-T cs_6_0",
    "-T cs_6_6 -Zi -Qembed_debug",
    "-T cs_6_2 -Od -Zi -Qembed_debug",
    "-T lib_6_3",
    "-T lib_6_8 -Od -Zi -Qembed_debug",
];

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(modules_are_printed_as_by_dxc, needs = ["dxc"])]
}

fn modules_are_printed_as_by_dxc() {
    for flags in FLAGS {
        assert_same_module_text(&compile(SHADER, flags), flags);
        assert_same_module_text(&compile_with_dxc(SHADER, flags).unwrap(), flags);
    }
}

fn assert_same_module_text(compiled: &Compiled, flags: &str) {
    let actual = disassemble(&compiled.bytes).unwrap();
    let expected = compiled.dxc_listing();
    assert_eq!(module_text(&actual), module_text(&expected), "{flags}");
}

/// The text of a listing after its opening comment.
fn module_text(listing: &str) -> &str {
    listing[listing.find("target datalayout").unwrap()..].trim_end()
}
