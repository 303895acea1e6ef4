//! Random well-defined programs give what an interpreter of their own gives: as SPIR-V and as DXIL, optimised and at
//! `-Od`, under `-Zpr` and `-Zpc`. Nothing here shares code with the compiler. `book/src/testing.md` has the method.

mod bindings;
mod dice;
mod generate;
mod interpret;
mod layout;
mod print;
mod reduce;
mod tree;
mod types;

use std::fs;
use std::ops::Range;
use std::path::Path;

use self::tree::Program;
use self::types::Majorness;
use crate::harness::try_execute;

/// Programs share a shader, because starting the tools takes longer than one program does.
const PER_SHADER: u64 = 50;

/// Without `HLSLC_PROGRAMS`. These take three dialects, and catch the faults that the book tells of planting.
const QUICK: Range<u64> = 25..125;

/// Shaders take these in turn: the shader model, whether there are 16-bit types, and Vulkan's version.
const DIALECTS: [(&str, bool, &str); 4] = [
    ("6.0", false, "1.1"),
    ("6.2", true, "1.3"),
    ("6.6", false, "1.3"),
    ("6.8", true, "1.1"),
];

fn dialect(seed: u64) -> (&'static str, bool, &'static str) {
    DIALECTS[(seed / PER_SHADER) as usize % DIALECTS.len()]
}

/// The seeds that an environment variable asks for, as a count or as a range such as `100..200`.
fn seeds(variable: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var(variable) else {
        return default;
    };
    let number = |text: &str| {
        text.parse()
            .unwrap_or_else(|_| panic!("{variable} is a count or a range"))
    };
    text.split_once("..").map_or_else(
        || 0..number(&text),
        |(start, end)| number(start)..number(end),
    )
}

/// One of the eight ways in which each program runs.
#[derive(Clone, Copy, Debug)]
struct Way {
    target: &'static str,
    level: &'static str,
    majorness: Majorness,
}

impl Way {
    fn all() -> impl Iterator<Item = Way> {
        (0..8).map(|bits| Way {
            target: ["spirv", "dxil"][bits / 4],
            level: ["-O3", "-Od"][bits / 2 % 2],
            majorness: [Majorness::Row, Majorness::Column][bits % 2],
        })
    }

    /// A file for `tests/cases`, unless the reducer has made a program undefined.
    fn case(self, programs: &[Program]) -> Option<String> {
        let (
            Way {
                target,
                level,
                majorness,
            },
            (model, has_16_bits, vulkan),
        ) = (self, dialect(programs[0].seed));
        let order = if majorness == Majorness::Row {
            "-Zpr"
        } else {
            "-Zpc"
        };
        let types = if has_16_bits {
            " -enable-16bit-types"
        } else {
            ""
        };
        let flags = format!("{order} {level} -fvk-use-dx-layout{types}");
        let shader = print::case(programs, majorness).ok()?;
        Some(format!(
            "//@ only {target}\n//@ model {model}\n//@ vulkan {vulkan}\n//@ flags {flags}\n{shader}"
        ))
    }

    /// The smallest groups of `programs` that fail, each with its failure.
    fn failures(self, programs: &[Program]) -> Vec<(&[Program], String)> {
        let Err(failure) =
            try_execute(&self.case(programs).expect("generated programs are defined"))
        else {
            return Vec::new();
        };
        let halves = programs
            .chunks(programs.len().div_ceil(2))
            .filter(|half| half.len() < programs.len());
        let smaller: Vec<_> = halves.flat_map(|half| self.failures(half)).collect();
        if smaller.is_empty() && programs.len() > 1 && failure.contains("gpu-run") {
            // lavapipe and dxil-spirv fail on a few large modules that are valid. A wrong value is never excused.
            println!(
                "{} programs from seed {} agree only in halves: {failure}",
                programs.len(),
                programs[0].seed
            );
            return smaller;
        }
        if smaller.is_empty() {
            vec![(programs, failure)]
        } else {
            smaller
        }
    }

    /// The smallest case found that fails as `program` does, and its failure.
    fn reduce(self, program: &Program, failure: &str) -> String {
        let symptom = |failure: &str| {
            ["is expected", "gpu-run", "panicked", "error["].map(|words| failure.contains(words))
        };
        let report = |program: &Program| {
            let case = self.case(std::slice::from_ref(program))?;
            let found = try_execute(&case)
                .err()
                .filter(|found| symptom(found) == symptom(failure))?;
            Some(format!("{case}\n{found}"))
        };
        report(&reduce::reduce(program.clone(), |smaller| {
            report(smaller).is_some()
        }))
        .expect("the failure repeats")
    }
}

#[test]
fn random_programs_give_what_their_interpreter_gives() {
    let seeds: Vec<u64> = seeds("HLSLC_PROGRAMS", QUICK).collect();
    let mut failures = String::new();
    for shader in seeds.chunk_by(|a, b| a / PER_SHADER == b / PER_SHADER) {
        let programs: Vec<Program> = shader
            .iter()
            .map(|&seed| generate::program(seed, dialect(seed).1))
            .collect();
        let range =
            |programs: &[Program]| programs[0].seed..programs[0].seed + programs.len() as u64;
        let mut report = String::new();
        for way in Way::all() {
            for (culprits, failure) in way.failures(&programs) {
                assert!(seeds.len() > 1, "{}", way.reduce(&programs[0], &failure));
                let name = format!(
                    "seed{}-{}{}-{:?}.hlsl",
                    culprits[0].seed, way.target, way.level, way.majorness
                );
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                fs::write(&path, way.case(culprits).expect("it has just run"))
                    .expect("a temporary file");
                report += &format!(
                    "HLSLC_PROGRAMS={:?} ({}) fails {failure}\n",
                    range(culprits),
                    path.display()
                );
            }
        }
        println!(
            "seeds {:?} {}",
            range(&programs),
            if report.is_empty() {
                "agree"
            } else {
                "DISAGREE"
            }
        );
        failures += &report;
    }
    assert!(
        failures.is_empty(),
        "{failures}\nA program that runs alone is reduced to a small case."
    );
}
