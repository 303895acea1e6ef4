//! The fuzz targets: properties of the compiler that must hold for any input at all.
//!
//! Each function takes arbitrary bytes, panics if its property does not hold, and returns whether
//! the compiler accepted the input. `tests/tools/fuzz` hands the functions to libFuzzer, and
//! `tests/robustness` gives them damaged shaders.
//!
//! An input of text is the main file. What follows its first form feed is the text of every file
//! that it includes. Its first `//@ flags` line gives flags, as in the execution tests.

mod input;
mod mutation;

use self::input::FuzzInput;
pub use self::mutation::mutate;
use crate::reader::{Container, disassemble};

/// The stages that an input may hold. The columns are a word that shows the stage to be in the
/// text, the prefix of the stage's profile, and its entry point when the text has no `main`.
const STAGES: &[(&str, &str, &str)] = &[
    ("[shader(", "lib", "main"),
    ("DispatchMesh", "as", "amplification"),
    ("SetMeshOutputCounts", "ms", "mesh"),
    ("maxvertexcount", "gs", "geometry"),
    ("patchconstantfunc", "hs", "hull"),
    ("SV_DomainLocation", "ds", "domain"),
    ("numthreads", "cs", "main"),
    ("SV_Target", "ps", "pixel"),
    ("SV_Position", "vs", "vertex"),
];

/// The flags that select DXIL and SPIR-V.
const TARGET_FLAGS: [&str; 2] = ["", "-spirv -fspv-target-env=vulkan1.3"];

/// Preprocesses the input and prints the result. There must be text or an error, and not both.
pub fn preprocess(bytes: &[u8]) -> bool {
    FuzzInput::new(bytes).preprocess()
}

/// Parses the input, with recovery from syntax errors. There must be a tree or an error.
pub fn parse(bytes: &[u8]) -> bool {
    FuzzInput::new(bytes).parse()
}

/// Compiles the input as the text of a root signature, in both versions. There must be bytes or an
/// error, and not both.
pub fn root_signature(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace(['\n', '\r'], " ");
    // A `rootsig` profile compiles the macro that `-E` names, which is `main` by default.
    let source = format!("#define main \"{text}\"\n");
    let input = FuzzInput::new(source.as_bytes());

    let is_valid_1_0 = input.compile("-T rootsig_1_0");
    let is_valid_1_1 = input.compile("-T rootsig_1_1");
    is_valid_1_0 || is_valid_1_1
}

/// Reads the input as a compiled container, checks its signature and its root signature, and
/// reflects and disassembles it. A container that can be written must be read again.
pub fn container(bytes: &[u8]) -> bool {
    let is_accepted = disassemble(bytes).is_ok();
    let _ = crate::container::reflect(bytes);
    let Ok(container) = Container::read(bytes) else {
        return is_accepted;
    };

    // Only a panic is a finding, so these results do not matter.
    let _ = container.is_signed();
    if let Some(root_signature) = container.part(b"RTS0") {
        let _ = container.check_root_signature(root_signature);
    }
    if let Some(reflection) = container.part(b"STAT") {
        let _ = disassemble(reflection);
    }

    if let Ok(written) = container.to_bytes() {
        let read_again = Container::read(&written).expect("a written container can be read");
        assert_eq!(read_again.parts().len(), container.parts().len());
    }
    is_accepted
}

/// Compiles each stage that the input seems to hold, for both targets. There must be a module or an
/// error, and not both. With debug assertions, the IR verifier also runs after every pass.
pub fn compile(bytes: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
    let input = FuzzInput::new(bytes);
    // An execution test names its shader model in a line such as `//@ model 6.6`. Such an input
    // gets the newest model, and any other the oldest that has every stage.
    let model = if has("model 6") { "6_9" } else { "6_5" };

    let mut is_accepted = false;
    for &(word, profile_prefix, stage_entry) in STAGES {
        if !has(word) {
            continue;
        }
        let entry = if has("main") { "main" } else { stage_entry };
        for target in TARGET_FLAGS {
            let flags = format!("-T {profile_prefix}_{model} -E {entry} {target}");
            is_accepted |= input.compile(&flags);
        }
    }
    is_accepted
}
