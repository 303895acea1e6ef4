//! Answers questions about a SPIR-V module by searching its disassembly.

use std::fmt;

use super::compile;

/// The disassembly of a SPIR-V module that passed validation.
pub struct Listing {
    /// What `spirv-dis` prints. Ids go by their names, and no line is indented.
    pub text: String,
}

impl Listing {
    /// Compiles a shader to SPIR-V. The flags need not include `-spirv`.
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> Listing {
        Listing {
            text: compile(source, &format!("-spirv {flags}")).disassembly(),
        }
    }

    /// Returns whether `text` occurs in the listing.
    pub fn has(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    /// Returns the rest of each line that starts with `start`.
    pub fn after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.text
            .lines()
            .filter_map(move |line| line.strip_prefix(start))
    }

    /// Counts the instructions that have this opcode.
    pub fn count(&self, opcode: &str) -> usize {
        self.text
            .split_whitespace()
            .filter(|&word| word == opcode)
            .count()
    }

    /// Returns the result type of each instruction that has this opcode, sorted by name.
    pub fn types_of(&self, opcode: &str) -> Vec<&str> {
        // An instruction with a result reads `%result = OpName %type operands`.
        let before_type = format!(" = {opcode} %");
        let mut types = Vec::new();
        for line in self.text.lines() {
            if let Some((_, rest)) = line.split_once(&before_type) {
                types.push(rest.split(' ').next().expect("a split has a first part"));
            }
        }
        types.sort_unstable();
        types
    }

    /// Returns the number in a decoration of the named id, such as its `Location`.
    pub fn decoration(&self, name: &str, decoration: &str) -> Option<u32> {
        let start = format!("OpDecorate %{name} {decoration} ");
        self.after(&start).next()?.parse().ok()
    }

    /// Returns the descriptor set and the binding of each named variable.
    #[track_caller]
    pub fn bindings<const N: usize>(&self, names: [&str; N]) -> [(u32, u32); N] {
        names.map(|name| {
            let set = self.required_decoration(name, "DescriptorSet");
            let binding = self.required_decoration(name, "Binding");
            (set, binding)
        })
    }

    /// Returns the location of each named input or output.
    #[track_caller]
    pub fn locations<const N: usize>(&self, names: [&str; N]) -> [u32; N] {
        names.map(|name| self.required_decoration(name, "Location"))
    }

    /// Returns the offset of each member of the named struct.
    pub fn offsets(&self, name: &str) -> Vec<u32> {
        let mut offsets = Vec::new();
        for rest in self.after(&format!("OpMemberDecorate %{name} ")) {
            if let Some((_, offset)) = rest.split_once(" Offset ") {
                offsets.push(offset.parse().expect("an offset is a number"));
            }
        }
        offsets
    }

    /// Asserts that each of `texts` occurs in the listing.
    #[track_caller]
    pub fn assert_has(&self, texts: &[&str]) {
        for text in texts {
            assert!(self.has(text), "`{text}` is not in\n{self}");
        }
    }

    /// Asserts that none of `texts` occurs in the listing.
    #[track_caller]
    pub fn assert_lacks(&self, texts: &[&str]) {
        for text in texts {
            assert!(!self.has(text), "`{text}` is in\n{self}");
        }
    }

    fn required_decoration(&self, name: &str, decoration: &str) -> u32 {
        self.decoration(name, decoration)
            .unwrap_or_else(|| panic!("`{name}` has no {decoration} in\n{self}"))
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}
