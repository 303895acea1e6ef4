//! Compatibility with DXC: what a shader's author or an application relies on under DXC holds
//! under hlslc too.
//!
//! Many of these tests are tables of [`ListingCase`]s. One test checks a table against hlslc. A
//! second, whose name ends in `by_dxc`, checks it against DXC, to show that the table states what
//! DXC does.

mod bindings;
mod builtin_headers;
mod code;
mod disassembly;
mod linking;
mod listing_tables;
mod random_bindings;
mod random_resources;
mod reflection;
#[cfg(target_os = "linux")]
mod reflection_interfaces;
mod refusals;
mod reordering;
mod vectors;
mod work_graphs;

use libtest_mimic::Trial;

use crate::support::{self, squeeze_spaces};

/// Lists the tests of this folder.
pub fn tests() -> Vec<Trial> {
    let mut tests = bindings::tests();
    tests.extend(builtin_headers::tests());
    tests.extend(code::tests());
    tests.extend(disassembly::tests());
    tests.extend(linking::tests());
    tests.extend(listing_tables::tests());
    tests.extend(random_bindings::tests());
    tests.extend(reflection::tests());
    #[cfg(target_os = "linux")]
    tests.extend(reflection_interfaces::tests());
    tests.extend(refusals::tests());
    tests.extend(reordering::tests());
    tests.extend(work_graphs::tests());
    tests.extend(vectors::tests());
    tests
}

/// A shader that must compile, and what its disassembly must hold. In the disassembly, each run of
/// spaces counts as one space.
struct ListingCase<'a> {
    flags: &'a str,
    source: &'a str,
    /// Texts that must occur in the disassembly.
    has: &'a [&'a str],
    /// Texts that must not occur in it.
    lacks: &'a [&'a str],
}

impl ListingCase<'_> {
    fn check_with_hlslc(&self) {
        let compiled = support::compile(self.source, self.flags);
        let listing = if self.flags.contains("-spirv") {
            compiled.disassembly()
        } else {
            support::emit(self.source, "asm", self.flags)
        };
        self.check_listing(&listing);
    }

    fn check_with_dxc(&self) {
        let compiled = support::compile_with_dxc(self.source, self.flags)
            .unwrap_or_else(|failure| panic!("{failure}\n{}", self.source));
        let listing = if self.flags.contains("-spirv") {
            compiled.disassembly()
        } else {
            compiled.dxc_listing()
        };
        self.check_listing(&listing);
    }

    fn check_listing(&self, listing: &str) {
        let listing = squeeze_spaces(listing);
        let context = format!("with {} for\n{}\n{listing}", self.flags, self.source);
        for text in self.has {
            assert!(listing.contains(text), "`{text}` is missing {context}");
        }
        for text in self.lacks {
            assert!(!listing.contains(text), "`{text}` is present {context}");
        }
    }
}
