//! What SPIR-V modules declare, read from `spirv-dis`.

mod bindings;
mod code;
mod flags;
mod inline;
mod interface;
mod layouts;
mod primitives;
mod rays;

use crate::harness;

/// The text of a validated module.
pub struct Listing(String);

impl Listing {
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> Listing {
        Listing(harness::compile(source, &format!("-spirv {flags}")).disassembly())
    }

    /// The rest of each line that starts with `start`.
    fn after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.0
            .lines()
            .filter_map(move |line| line.strip_prefix(start))
    }

    /// How many instructions have this opcode.
    pub fn count(&self, opcode: &str) -> usize {
        self.0
            .split_whitespace()
            .filter(|&word| word == opcode)
            .count()
    }

    /// The result type of each instruction with this opcode, sorted.
    pub fn types_of(&self, opcode: &str) -> Vec<&str> {
        let pattern = format!(" = {opcode} %");
        let mut types: Vec<&str> = self
            .0
            .lines()
            .filter_map(|line| line.split_once(&pattern)?.1.split(' ').next())
            .collect();
        types.sort_unstable();
        types
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.contains(text)
    }

    fn decoration(&self, name: &str, decoration: &str) -> Option<u32> {
        self.after(&format!("OpDecorate %{name} {decoration} "))
            .next()?
            .parse()
            .ok()
    }

    /// The set and the binding of each variable.
    #[track_caller]
    fn bindings<const N: usize>(&self, names: [&str; N]) -> [(u32, u32); N] {
        let find = |name| {
            self.decoration(name, "DescriptorSet")
                .zip(self.decoration(name, "Binding"))
        };
        names.map(|name| find(name).unwrap_or_else(|| panic!("`{name}` has no binding in\n{self}")))
    }

    #[track_caller]
    fn locations<const N: usize>(&self, names: [&str; N]) -> [u32; N] {
        names.map(|name| {
            self.decoration(name, "Location")
                .unwrap_or_else(|| panic!("`{name}` has no location in\n{self}"))
        })
    }

    fn offsets(&self, name: &str) -> Vec<u32> {
        let start = format!("OpMemberDecorate %{name} ");
        self.after(&start)
            .filter_map(|rest| rest.split_once(" Offset ")?.1.parse().ok())
            .collect()
    }

    #[track_caller]
    fn assert_has(&self, texts: &[&str]) {
        texts
            .iter()
            .for_each(|text| assert!(self.has(text), "`{text}` is not in\n{self}"));
    }

    #[track_caller]
    fn assert_lacks(&self, texts: &[&str]) {
        texts
            .iter()
            .for_each(|text| assert!(!self.has(text), "`{text}` is in\n{self}"));
    }
}

impl std::fmt::Display for Listing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[track_caller]
fn assert_refused(source: &str, flags: &str, message: &str) {
    let printed = harness::refusal(source, &format!("-spirv {flags}"));
    assert!(
        printed.contains(message) && printed.contains("shader.hlsl:"),
        "expected `{message}` at a line:\n{printed}"
    );
}
