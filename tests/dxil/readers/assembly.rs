//! Answers questions about a DXIL module by searching its LLVM assembly.

use crate::support;

/// The LLVM assembly of a shader that passed validation.
pub struct Assembly {
    /// What `--emit asm` prints.
    pub text: String,
}

impl Assembly {
    /// Compiles a shader to DXIL and validates it.
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> Assembly {
        support::compile(source, flags);
        Assembly {
            text: support::emit(source, "asm", flags),
        }
    }

    /// Returns the instructions that contain `pattern`. They are the indented lines.
    pub fn instructions(&self, pattern: &str) -> Vec<&str> {
        self.text
            .lines()
            .filter(|line| line.starts_with("  ") && line.contains(pattern))
            .collect()
    }

    /// Asserts that exactly `expected` instructions contain `pattern`.
    #[track_caller]
    pub fn assert_count(&self, pattern: &str, expected: usize) {
        let count = self.instructions(pattern).len();
        assert_eq!(count, expected, "`{pattern}` in\n{}", self.text);
    }

    /// Asserts that the first instruction that contains `pattern` contains `operands` too.
    #[track_caller]
    pub fn assert_first_has(&self, pattern: &str, operands: &str) {
        let Some(&first) = self.instructions(pattern).first() else {
            panic!("no instruction has `{pattern}` in\n{}", self.text);
        };
        assert!(first.contains(operands), "`{operands}` is not in `{first}`");
    }

    /// Asserts that `pattern` occurs anywhere in the assembly.
    #[track_caller]
    pub fn assert_has(&self, pattern: &str) {
        let text = &self.text;
        assert!(text.contains(pattern), "`{pattern}` is not in\n{text}");
    }

    /// Asserts that `pattern` occurs nowhere in the assembly.
    #[track_caller]
    pub fn assert_lacks(&self, pattern: &str) {
        let text = &self.text;
        assert!(!text.contains(pattern), "`{pattern}` is in\n{text}");
    }

    /// Asserts that the first function that is defined has each of `patterns`, and that their first
    /// occurrences are in this order.
    #[track_caller]
    pub fn assert_first_function_has_in_order(&self, patterns: &[&str]) {
        let function = self.text.split("define").nth(1).expect("one is defined");
        let mut positions = Vec::new();
        for pattern in patterns {
            match function.find(pattern) {
                Some(position) => positions.push(position),
                None => panic!("`{pattern}` is not in\n{function}"),
            }
        }
        assert!(positions.is_sorted(), "{patterns:?} in\n{function}");
    }
}
