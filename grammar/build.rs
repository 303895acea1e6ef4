//! Generates the parser from `hlsl.lalrpop`, and links the release binary statically where that saves time.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=HLSLC_DYNAMIC");
    let is_native = env::var("TARGET")? == env::var("HOST")? && env::var("TARGET")?.ends_with("-linux-gnu");
    let is_plain = env::var("CARGO_ENCODED_RUSTFLAGS")?.is_empty() && env::var_os("HLSLC_DYNAMIC").is_none();
    if is_native && is_plain && env::var("PROFILE")? == "release" {
        link_statically(&PathBuf::from(env::var("OUT_DIR")?).join("static"))?;
    }
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()
}

/// Loading shared libraries and relocating tables takes longer than compiling a small shader does.
///
/// A package cannot ask for `crt-static`, so the shared libraries that rustc names are shadowed by linker scripts that
/// name the archives. A system that lacks the archives gets a dynamic binary.
fn link_statically(folder: &Path) -> std::io::Result<()> {
    let linker = env::var("RUSTC_LINKER").unwrap_or_else(|_| "cc".into());
    let find = |archive: &str| {
        let path = Command::new(&linker).arg(format!("-print-file-name={archive}")).output().ok()?.stdout;
        let path = String::from_utf8(path).ok()?;
        Path::new(path.trim()).is_absolute().then(|| format!("\"{}\" ", path.trim()))
    };
    let Some(archives) =
        ["libc.a", "libm.a", "libgcc.a", "libgcc_eh.a"].map(find).into_iter().collect::<Option<String>>()
    else {
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    for library in ["c", "m", "gcc_s", "dl", "pthread", "rt", "util"] {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    for argument in [&format!("-L{}", folder.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
