//! Compatibility with DXC: what a shader's author or an application relies on under DXC holds
//! under hlslc too.
//!
//! Most of these tests are tables of [`Row`]s. One test checks a table against hlslc. A second,
//! whose name ends in `by_dxc`, checks it against DXC, to show that the table states what DXC does.

mod bindings;
mod code;
mod linking;
mod random_bindings;
mod reflection;
mod refusals;

use libtest_mimic::Trial;

use crate::support::{self, squeeze_spaces};

/// Lists the tests of this folder.
pub fn tests() -> Vec<Trial> {
    let mut tests = bindings::tests();
    tests.extend(code::tests());
    tests.extend(linking::tests());
    tests.extend(random_bindings::tests());
    tests.extend(reflection::tests());
    tests.extend(refusals::tests());
    tests
}

/// One row of a table. The columns are the flags, the shader, and texts that the shader's
/// disassembly must contain. A text that starts with `!` must be absent instead.
type Row = (&'static str, &'static str, &'static [&'static str]);

/// Checks each row against hlslc's output.
fn check(rows: &[Row]) {
    for &row in rows {
        let (flags, source, _) = row;
        let compiled = support::compile(source, flags);
        let listing = if flags.contains("-spirv") {
            compiled.disassembly()
        } else {
            support::emit(source, "asm", flags)
        };
        assert_listing(&listing, row);
    }
}

/// Checks each row against DXC's output.
fn check_dxc(rows: &[Row]) {
    for &row in rows {
        let (flags, source, _) = row;
        let compiled = support::compile_with_dxc(source, flags)
            .unwrap_or_else(|failure| panic!("{failure}\n{source}"));
        let listing = if flags.contains("-spirv") {
            compiled.disassembly()
        } else {
            compiled.dxc_listing()
        };
        assert_listing(&listing, row);
    }
}

fn assert_listing(listing: &str, (flags, source, texts): Row) {
    // The two compilers give the columns of their tables of bindings different widths.
    let listing = squeeze_spaces(listing);
    for text in texts {
        let holds = match text.strip_prefix('!') {
            Some(absent) => !listing.contains(absent),
            None => listing.contains(text),
        };
        assert!(
            holds,
            "`{text}` does not hold with {flags} for\n{source}\n{listing}"
        );
    }
}
