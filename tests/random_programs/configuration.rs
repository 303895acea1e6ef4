//! Chooses the flags with which random programs are compiled.
//!
//! A program's seed decides its [`Dialect`]. Within that dialect, the program runs in all eight
//! [`Configuration`]s.

use std::fmt;

use super::print;
use super::tree::Program;
use super::types::Majorness;
use crate::support::tools::is_on_path;

/// How many programs share a shader. Starting the tools takes longer than running one program.
pub const BATCH_SIZE: u64 = 50;

/// The versions and the types that a batch of programs uses.
#[derive(Clone, Copy)]
pub struct Dialect {
    shader_model: &'static str,
    vulkan_version: &'static str,
    pub has_16_bit_types: bool,
    /// Whether a vector may have more than four lanes.
    pub has_long_vectors: bool,
}

/// Successive batches take these in turn.
#[rustfmt::skip]
const DIALECTS: [Dialect; 8] = [
    Dialect { shader_model: "6.0", vulkan_version: "1.1", has_16_bit_types: false, has_long_vectors: false },
    Dialect { shader_model: "6.2", vulkan_version: "1.3", has_16_bit_types: true,  has_long_vectors: false },
    Dialect { shader_model: "6.6", vulkan_version: "1.3", has_16_bit_types: false, has_long_vectors: false },
    Dialect { shader_model: "6.8", vulkan_version: "1.1", has_16_bit_types: true,  has_long_vectors: false },
    Dialect { shader_model: "6.9", vulkan_version: "1.3", has_16_bit_types: true,  has_long_vectors: false },
    Dialect { shader_model: "6.9", vulkan_version: "1.1", has_16_bit_types: false, has_long_vectors: true },
    Dialect { shader_model: "6.9", vulkan_version: "1.1", has_16_bit_types: false, has_long_vectors: false },
    Dialect { shader_model: "6.9", vulkan_version: "1.3", has_16_bit_types: true,  has_long_vectors: true },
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
    /// Returns every combination of a target, an optimization level and a matrix order in which
    /// programs of this dialect can run here.
    pub fn all(dialect: Dialect) -> Vec<Configuration> {
        let mut targets = vec!["spirv"];
        if dialect.has_long_vectors && !is_on_path("dxc") {
            eprintln!("long vectors do not run as DXIL, because dxc is not on PATH");
        } else {
            targets.push("dxil");
        }

        let mut all = Vec::new();
        for target in targets {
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
        let mut shader = print::case(programs, self.majorness).ok()?;
        let dialect = Dialect::of(programs[0].seed);
        if dialect.has_long_vectors {
            shader.insert_str(0, "//@ long vectors\n");
        }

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
