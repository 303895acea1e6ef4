//! Compiles each `shaders/NAME.hlsl` to `NAME.spv` in `OUT_DIR`, and again when it or one of its
//! includes changes.

use std::error::Error;
use std::fmt::Display;
use std::path::Path;
use std::{env, fs};

use hlslc::{Options, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::new(Target::Spirv).include_dir("include");
    println!("cargo::rerun-if-changed=shaders");
    for entry in fs::read_dir("shaders")? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "hlsl") {
            continue;
        }
        let include = |path: &Path| {
            fs::read(path).inspect(|_| println!("cargo::rerun-if-changed={}", path.display()))
        };
        match hlslc::compile(&path, fs::read(&path)?, &options, include) {
            Ok(output) => {
                output
                    .warnings
                    .iter()
                    .for_each(|warning| tell("warning", warning));
                let binary = path.strip_prefix("shaders")?.with_extension("spv");
                fs::write(Path::new(&env::var("OUT_DIR")?).join(binary), output.binary)?;
            }
            Err(error) => tell("error", &error),
        }
    }
    Ok(())
}

/// Cargo takes a message a line at a time, and fails the build after an error.
fn tell(level: &str, message: &dyn Display) {
    message
        .to_string()
        .lines()
        .for_each(|line| println!("cargo::{level}={line}"));
}
