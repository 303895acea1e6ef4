//! Declares random HLSL structs, for tests of buffer layout.
//!
//! ```text
//! struct S1 { half3 m0; row_major float2x3 m1[2]; };
//! struct S2 { double m0; S1 m1[2][2]; bool2 m2; };
//! ```

use super::random::Random;

// A choice that occurs several times in these tables is that much more likely.
const SCALARS: [&str; 12] = [
    "float", "float", "float", "int", "uint", "bool", "half", "int16_t", "uint16_t", "double",
    "int64_t", "uint64_t",
];
const MAJORNESS: [&str; 4] = ["", "", "row_major ", "column_major "];
const ARRAY_SUFFIXES: [&str; 10] = ["", "", "", "", "", "", "[1]", "[2]", "[3]", "[2][2]"];

/// How many levels of structs may lie inside the outermost one.
const MAX_DEPTH: u32 = 2;

/// A generator of structs. They need `-enable-16bit-types`.
pub struct RandomStructs {
    /// The declarations so far. Each struct follows the structs that it holds.
    pub declarations: String,
    /// How many structs have been declared.
    count: u32,
    state: u64,
}

impl Random for RandomStructs {
    fn state(&mut self) -> &mut u64 {
        &mut self.state
    }
}

impl RandomStructs {
    /// Starts with no declarations.
    pub fn new(seed: u64) -> RandomStructs {
        RandomStructs {
            declarations: String::new(),
            count: 0,
            state: seed,
        }
    }

    /// Adds a struct to the declarations, and returns its name.
    pub fn declare(&mut self) -> String {
        self.declare_nested(0)
    }

    /// Declares a struct that will lie inside `depth` others.
    fn declare_nested(&mut self, depth: u32) -> String {
        let most_members = if depth == 0 { 6 } else { 3 };
        let member_count = 2 + self.below(most_members - 1);

        let mut members = String::new();
        for index in 0..member_count {
            let ty = self.member_type(depth);
            let suffix = self.pick(&ARRAY_SUFFIXES);
            members += &format!(" {ty} m{index}{suffix};");
        }

        self.count += 1;
        let name = format!("S{}", self.count);
        self.declarations += &format!("struct {name} {{{members} }};\n");
        name
    }

    /// Chooses a struct, a scalar, a vector or a matrix.
    fn member_type(&mut self, depth: u32) -> String {
        let scalar = self.pick(&SCALARS);
        let rows = 1 + self.below(4);
        let columns = 1 + self.below(4);
        match self.below(9) {
            0 if depth < MAX_DEPTH => self.declare_nested(depth + 1),
            0..=2 => scalar.into(),
            3..=5 => format!("{scalar}{columns}"),
            _ => format!("{}{scalar}{rows}x{columns}", self.pick(&MAJORNESS)),
        }
    }
}
