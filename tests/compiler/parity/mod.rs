//! What a shader's author relies on under DXC: its bindings, the code that must stay, and what is refused.
//!
//! Each row holds for DXC too, and the tests whose names end in `by_dxc` check that where DXC is installed.

mod bindings;
mod code;
mod linking;
mod refusals;

use crate::harness::{self, Compiled};

/// Flags, a shader, and text that its listing has. Text that starts with `!` must be absent.
type Row = (&'static str, &'static str, &'static [&'static str]);

/// Runs of spaces count as one, and so the two compilers' tables of bindings can be matched by their registers.
fn assert_listing(listing: &str, (flags, source, texts): Row) {
    let lines: Vec<String> = listing
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let listing = lines.join("\n") + "\n";
    for text in texts {
        let holds = text.strip_prefix('!').map_or_else(
            || listing.contains(text),
            |absent| !listing.contains(absent),
        );
        assert!(
            holds,
            "`{text}` does not hold with {flags} for\n{source}\n{listing}"
        );
    }
}

fn check(rows: &[Row]) {
    for &row @ (flags, source, _) in rows {
        let compiled = harness::compile(source, flags);
        let listing = if flags.contains("-spirv") {
            compiled.disassembly()
        } else {
            harness::emit(source, "asm", flags)
        };
        assert_listing(&listing, row);
    }
}

fn check_dxc(rows: &[Row]) {
    for &row @ (flags, source, _) in rows {
        let compiled = harness::compile_with_dxc(source, flags)
            .unwrap_or_else(|failure| panic!("{failure}\n{source}"));
        let read = if flags.contains("-spirv") {
            Compiled::disassembly
        } else {
            Compiled::dxc_listing
        };
        assert_listing(&read(&compiled), row);
    }
}
