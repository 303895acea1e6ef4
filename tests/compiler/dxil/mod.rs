//! DXIL: the container, the code, and what an application sees of both.

mod bindings;
mod bitcode;
pub mod bitstream;
mod code;
mod container;
mod libraries;
mod operations;
mod rays;
mod refusals;
mod root_signatures;
mod signatures;
mod stages;
mod validators;

use crate::harness;

/// A container, read as Direct3D reads it.
struct Container(Vec<u8>);

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes[4 * index..][..4].try_into().expect("four bytes"))
}

fn words(bytes: &[u8]) -> Vec<u32> {
    (0..bytes.len() / 4)
        .map(|index| word(bytes, index))
        .collect()
}

impl Container {
    #[track_caller]
    fn of(source: &str, flags: &str) -> Container {
        Container(harness::compile(source, flags).bytes)
    }

    fn parts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        (0..word(&self.0, 7) as usize).map(|index| {
            let part = &self.0[word(&self.0, 8 + index) as usize..];
            (
                str::from_utf8(&part[..4]).expect("a tag is text"),
                &part[8..][..word(part, 1) as usize],
            )
        })
    }

    fn tags(&self) -> Vec<&str> {
        self.parts().map(|(tag, _)| tag).collect()
    }

    #[track_caller]
    fn part(&self, tag: &str) -> &[u8] {
        self.parts()
            .find(|part| part.0 == tag)
            .expect("the part is there")
            .1
    }

    fn features(&self) -> u64 {
        u64::from_le_bytes(self.part("SFI0").try_into().expect("eight bytes"))
    }
}

/// The text of a shader that the validator accepts.
#[track_caller]
fn assembly(source: &str, flags: &str) -> String {
    harness::compile(source, flags);
    harness::emit(source, "asm", flags)
}

/// The lines of the entry point that contain `text`.
fn lines<'a>(assembly: &'a str, text: &str) -> Vec<&'a str> {
    assembly
        .lines()
        .filter(|line| line.starts_with("  ") && line.contains(text))
        .collect()
}

/// Asserts that a shader is refused at the line that holds `// here`, with `words` in the message.
#[track_caller]
fn assert_refused(source: &str, flags: &str, words: &str) {
    let printed = harness::refusal(source, &format!("{flags} -fdiagnostics-format=clang"));
    let line = 1 + source
        .lines()
        .position(|line| line.contains("// here"))
        .expect("a marked line");
    let found = |report: &str| {
        report.starts_with(&format!("shader.hlsl:{line}:")) && report.contains(words)
    };
    assert!(
        printed.lines().any(found),
        "expected `{words}` at line {line}, but got:\n{printed}"
    );
}
