//! Answers questions about one function of a compute shader by searching its printed IR.

use crate::support::emit;

/// The printed IR of one function.
pub struct FunctionText {
    text: String,
}

impl FunctionText {
    /// Returns a function as lowering makes it, before any pass has run.
    #[track_caller]
    pub fn lowered(source: &str, function: &str) -> FunctionText {
        FunctionText::at_stage(source, "lowered", function)
    }

    /// Returns the entry point after the passes, which inline every other function into it.
    #[track_caller]
    pub fn optimized(source: &str) -> FunctionText {
        FunctionText::at_stage(source, "ir", "main.entry")
    }

    #[track_caller]
    fn at_stage(source: &str, stage: &str, function: &str) -> FunctionText {
        let module = emit(source, stage, "-T cs_6_0 -spirv");
        let Some(start) = module.find(&format!("fn {function}(")) else {
            panic!("no `{function}` in\n{module}");
        };
        // A function ends at the first brace that is not indented.
        let text = module[start..].split_inclusive("\n}").next().unwrap();
        FunctionText { text: text.into() }
    }

    /// Counts the instructions that have this opcode.
    pub fn count(&self, opcode: &str) -> usize {
        let lines = self.text.lines();
        lines.filter(|line| opcode_of(line) == opcode).count()
    }

    #[track_caller]
    pub fn assert_count(&self, opcode: &str, expected: usize) {
        assert_eq!(self.count(opcode), expected, "`{opcode}` in\n{}", self.text);
    }

    /// Returns the sorted types of the phis of the first loop, which are the parameters of its
    /// block.
    ///
    /// ```text
    /// %1: int = loop ^0 0, 0.0 (%2: int, %3: float) {     ->   ["float", "int"]
    /// ```
    #[track_caller]
    pub fn loop_phi_types(&self) -> Vec<&str> {
        let Some(header) = self.text.lines().find(|line| line.contains("loop")) else {
            panic!("no loop in\n{}", self.text);
        };
        let (_, parameters) = header.rsplit_once(" (").expect("the loop has phis");

        let mut types = Vec::new();
        for parameter in parameters.trim_end_matches(") {").split(", ") {
            let (_, ty) = parameter.split_once(": ").expect("a parameter has a type");
            types.push(ty);
        }
        types.sort_unstable();
        types
    }
}

/// Returns the opcode in a line such as `%2: float = mul.precise %0, %1` or `store %v, %2`.
fn opcode_of(line: &str) -> &str {
    let instruction = match line.rsplit_once(" = ") {
        Some((_, after_results)) => after_results,
        None => line.trim(),
    };
    instruction.split([' ', '.']).next().unwrap()
}
