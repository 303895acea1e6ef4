//! Chooses the flags with which random programs are compiled.
//!
//! A program's seed decides its [`Dialect`]. Within that dialect, the program runs in all eight
//! [`Configuration`]s.

use std::fmt;

use super::print;
use super::tree::Program;
use super::types::Majorness;

/// How many programs share a shader. Starting the tools takes longer than running one program.
pub const BATCH_SIZE: u64 = 50;

/// The versions and the types that a batch of programs uses.
#[derive(Clone, Copy)]
pub struct Dialect {
    shader_model: &'static str,
    vulkan_version: &'static str,
    pub has_16_bit_types: bool,
}

/// Successive batches take these in turn.
#[rustfmt::skip]
const DIALECTS: [Dialect; 4] = [
    Dialect { shader_model: "6.0", vulkan_version: "1.1", has_16_bit_types: false },
    Dialect { shader_model: "6.2", vulkan_version: "1.3", has_16_bit_types: true },
    Dialect { shader_model: "6.6", vulkan_version: "1.3", has_16_bit_types: false },
    Dialect { shader_model: "6.8", vulkan_version: "1.1", has_16_bit_types: true },
];

impl Dialect {
    /// Returns the dialect of the batch that holds this seed.
    pub fn of(seed: u64) -> Dialect {
        DIALECTS[(seed / BATCH_SIZE) as usize % DIALECTS.len()]
    }
}

/// A target, an optimization level and a default matrix order. It displays as part of a file name.
#[derive(Clone, Copy)]
pub struct Configuration {
    /// The target, as the `//@ only` directive spells it.
    target: &'static str,
    optimization_flag: &'static str,
    majorness: Majorness,
}

impl Configuration {
    /// Returns every combination of a target, an optimization level and a matrix order.
    pub fn all() -> Vec<Configuration> {
        let mut all = Vec::new();
        for target in ["spirv", "dxil"] {
            for optimization_flag in ["-O3", "-Od"] {
                for majorness in [Majorness::Row, Majorness::Column] {
                    all.push(Configuration {
                        target,
                        optimization_flag,
                        majorness,
                    });
                }
            }
        }
        all
    }

    /// Writes programs of one batch as an execution test. Returns `None` if a program has undefined
    /// behaviour, which only the reducer can cause.
    pub fn case(self, programs: &[Program]) -> Option<String> {
        let shader = print::case(programs, self.majorness).ok()?;
        let dialect = Dialect::of(programs[0].seed);

        let order_flag = match self.majorness {
            Majorness::Row => "-Zpr",
            Majorness::Column => "-Zpc",
        };
        let mut flags = format!("{order_flag} {} -fvk-use-dx-layout", self.optimization_flag);
        if dialect.has_16_bit_types {
            flags += " -enable-16bit-types";
        }

        Some(format!(
            "//@ only {}\n//@ model {}\n//@ vulkan {}\n//@ flags {flags}\n{shader}",
            self.target, dialect.shader_model, dialect.vulkan_version
        ))
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}-{:?}",
            self.target, self.optimization_flag, self.majorness
        )
    }
}
