//! Links the release binary so that it starts quickly, since starting is most of what a small compile costs.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Only for a native build on Linux with glibc, and only if whoever builds has not chosen flags of their own.
pub fn for_a_quick_start() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=HLSLC_DYNAMIC");
    let is_native = env::var("TARGET")? == env::var("HOST")? && env::var("TARGET")?.ends_with("-linux-gnu");
    let is_plain = env::var("CARGO_ENCODED_RUSTFLAGS")?.is_empty() && env::var_os("HLSLC_DYNAMIC").is_none();
    if is_native && is_plain && env::var("PROFILE")? == "release" {
        let (folder, linker) = (PathBuf::from(env::var("OUT_DIR")?), env::var("RUSTC_LINKER").unwrap_or("cc".into()));
        for argument in [statically(&folder.join("static"), &linker)?, in_order(&folder, &linker)?].concat() {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

/// Loading shared libraries and relocating tables takes longer than compiling a small shader does.
///
/// A package cannot ask for `crt-static`, so the shared libraries that rustc names are shadowed by linker scripts that
/// name the archives. A system that lacks the archives gets a dynamic binary.
fn statically(folder: &Path, linker: &str) -> io::Result<Vec<String>> {
    let find = |archive: &str| {
        let path = Command::new(linker).arg(format!("-print-file-name={archive}")).output().ok()?.stdout;
        let path = String::from_utf8(path).ok()?;
        Path::new(path.trim()).is_absolute().then(|| format!("\"{}\" ", path.trim()))
    };
    let Some(archives) =
        ["libc.a", "libm.a", "libgcc.a", "libgcc_eh.a"].map(find).into_iter().collect::<Option<String>>()
    else {
        return Ok(Vec::new());
    };
    fs::create_dir_all(folder)?;
    for library in ["c", "m", "gcc_s", "dl", "pthread", "rt", "util"] {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    Ok(vec![format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()])
}

/// The kernel maps 64 KiB of the file for each place that is touched, so the functions that compiles run go together,
/// with their jump tables and the C library's members. `tests/measure/order` writes the list. A name in it that has gone
/// does no harm.
///
/// The hash in a name tells the instances of a generic function apart, but changes with the version of Rust or of a
/// dependency. So the names are then tried again with any hash.
///
/// A linker that does not know `INSERT` keeps its own order.
fn in_order(folder: &Path, linker: &str) -> io::Result<Vec<String>> {
    // The entry point, the switch of stacks, and the stubs of the C library's indirect functions.
    const FIRST: &str = "*crt*.o(.text) *(.text.main) *.rcgu.o(.text) *(.iplt)";
    // Large tables that few compiles read, which would part those that all do.
    const LAST: &str = "*libm*.a:*(.rodata) \
        *(.rodata.*encoding_rs* .rodata.*spirv* .rodata.*unicode* .rodata.*zmij* .rodata.*Debug*)";
    let sections = |name: &str| match name.ends_with(".o") {
        true => format!("*.a:{name}(.text*) *libc.a:{name}(.rodata*)\n"),
        false => format!("*(.text.{name} .text.unlikely.{name} .rodata.{name})\n"),
    };
    let exact = include_str!("link_order.txt").lines();
    let mut any_hash: Vec<_> =
        exact.clone().filter_map(|name| Some(format!("{}17h*", name.rsplit_once("17h")?.0))).collect();
    any_hash.dedup();
    let sections: String = exact.chain(any_hash.iter().map(String::as_str)).map(sections).collect();
    let [script, source] = ["order.ld", "empty.c"].map(|name| folder.join(name));
    let hot = format!("SECTIONS {{ .text.hot : {{\n{FIRST}\n{sections}}} }} INSERT BEFORE .text;\n");
    fs::write(&script, format!("{hot}SECTIONS {{ .rodata.cold : {{ {LAST} }} }} INSERT AFTER .rodata;\n"))?;
    fs::write(&source, "int main(void) {}")?;
    let argument = format!("-T{}", script.display());
    let trial = Command::new(linker).arg(&argument).arg(&source).arg("-o").arg(source.with_extension("")).output();
    Ok(trial.is_ok_and(|trial| trial.status.success()).then_some(argument).into_iter().collect())
}
