//! The flags that only the command has, and the help that lists them with those of a compile.

use std::fmt::Write;
use std::path::PathBuf;

use anstream::ColorChoice;

use super::header;
use super::invocation::Invocation;
use super::layout::{self, View};
use super::outputs::Kind;
use super::permute::Axis;
use super::render::Format;
use crate::base::Result;
use crate::driver::Goal;
use crate::driver::flags::{Flag, Given, Usage, flags, table};

const SECTIONS: &[(&str, &[Flag<Invocation>])] = &[
    ("Outputs", OUTPUTS),
    ("Dependencies", DEPENDENCIES),
    ("Many compiles", BATCHES),
    ("Reports and help", TERMINAL),
    ("Layout reports", LAYOUT),
];

const OUTPUTS: &[Flag<Invocation>] = flags! { to, with:
    "-o" "FILE": "Write SPIR-V to a `.spv`, or DXIL to a `.dxil` or `.cso`"
        => short_form(to, with.path());
    "-Fo" "FILE": "Write the binary. With no output named, the assembly is printed" => to.outputs.name(Kind::Binary, with.path());
    "-Fc" "FILE": "Write the assembly, or the text of `--emit`" => to.outputs.name(Kind::Text, with.path());
    "-Fh" "FILE": "Write the binary as an array in a C header" => to.outputs.name(Kind::Header, with.path());
    "-Vn" "NAME": "Name that array, perhaps as `ns::name`; the default is `g_` and the entry point" => to.outputs.variable = Some(header::variable(with)?);
    "--reflect" "FILE": "Write the bindings, layouts, inputs and outputs as JSON" => to.outputs.name(Kind::Reflection, with.path());
    "-Fe" "FILE": "Write the warnings and errors there instead of printing them" => to.outputs.name(Kind::Reports, with.path());
    "-Fd" "FILE": "DXIL: write the PDB of `-Zi` or `-Zs`; in `FOLDER/` it is named by its hash" => to.outputs.name(Kind::Pdb, with.path());
    "-Fre" "FILE": "DXIL: write the reflection part, even if it is stripped" => to.outputs.name(Kind::ReflectionPart, with.path());
    "-Frs" "FILE": "DXIL: write the root signature, if there is one, in a container of its own" => to.outputs.name(Kind::RootSignature, with.path());
    "-Fsh" "FILE": "DXIL: write the shader's hash" => to.outputs.name(Kind::Hash, with.path());
    "-extractrootsignature": "DXIL: make `-Fo` write only the root signature" => to.outputs.extracts_root_signature = true;
    "-P": "Only preprocess, into the file named next, or else into the shader's name with the extension `.i`"
        => to.goal = Some(Goal::Preprocessed);
    "-Po": "The same as `-P`" => to.goal = Some(Goal::Preprocessed);
    "-Fi" "FILE": "Name the output of `-P`" => to.preprocessed_path = Some(with.path());
    "--emit" "STAGE": "Print `tokens`, `ast`, `lowered`, `ir` or `asm`; for `layout`, `c`, `rust`, `json` or `svg`"
        => emit(to, with)?;
};

const DEPENDENCIES: &[Flag<Invocation>] = flags! { to, with:
    "-M": "Print the files that the shader reads, as a rule for Make, and compile nothing" => to.outputs.only_dependencies = true;
    "-MD": "Write a `.d` file for Make or Ninja, as well as compiling" => to.wants_depfile = true;
    "-MF" "FILE": "The same as `-MD`, and name the file" => to.outputs.name(Kind::Depfile, with.path());
    "-H": "Print the name of each include that is opened" => to.outputs.lists_includes = true;
    "-Vi": "The same as `-H`" => to.outputs.lists_includes = true;
    "-MP": "Add an empty rule for each include, so that Make survives its removal" => to.outputs.empty_rules = true;
};

const BATCHES: &[Flag<Invocation>] = flags! { to, with:
    "--out-dir" "FOLDER": "Compile each shader into this folder, on all cores"
        => short_form(to, folder(with)?);
    "--permute" "NAME=A,B,...": "Build once for each value of this macro, in every combination"
        => to.axes.push(Axis::parse(with, &to.axes)?);
    "-j" "N": "Compile at most this many at once" => to.threads = with.number(0)? as usize;
};

const TERMINAL: &[Flag<Invocation>] = flags! { to, with:
    "-fdiagnostics-format" "FORMAT": "`rich` (the default), `clang`, `msvc`, `msvc-fallback`, `vi` or `json`"
        => to.style.format = with.choice(FORMATS)?;
    "--color" "WHEN": "`auto` (the default), `always` or `never`" => to.style.color = with.choice(COLORS)?;
    "--watch": "With `check`, check again when a file or an include changes" => to.watch = true;
    "--help": "Show the common flags" => to.answer = Some(help());
    "-h": "The same as `--help`" => to.answer = Some(help());
    "-?": "The same as `--help`" => to.answer = Some(help());
    "--flags": "Show every flag" => to.answer = Some(every_flag());
    "--help-hidden": "The same as `--flags`" => to.answer = Some(every_flag());
    "--version": "Show the version" => to.answer = Some(format!("hlslc {}\n", env!("CARGO_PKG_VERSION")));
};

const LAYOUT: &[Flag<Invocation>] = flags! { to, with:
    "--type" "NAME": "Keep to this struct or buffer" => to.layout.name = Some(with.text(0)?.into());
    "--as" "KIND": "Keep to `constant` buffers, `structured` buffers or `push` constants"
        => to.layout.kind = Some(with.choice(layout::KINDS)?);
    "--map": "Draw the 16-byte rows" => to.layout.views.push(("--map", View::Plain(crate::layout::map)));
    "--compare" "[LIST]": "Put configurations such as `dx,vk+row` side by side, or all of them"
        => to.layout.views.push((with.flag.name, View::Compare(with.text(0)?.into())));
    "--check" "LIST": "Fail if the bytes of any buffer differ between these configurations"
        => to.layout.views.push((with.flag.name, View::Check(with.text(0)?.into())));
    "--explain" "MEMBER": "Say which rule put it there, and what each cast of it reads"
        => to.layout.views.push((with.flag.name, View::Explain(with.text(0)?.into())));
    "--decode" "FILE": "Print the values that the shader would see in this raw dump"
        => to.layout.views.push((with.flag.name, View::Decode(with.path())));
};

/// `--emit` names a stage of the compiler, or a format of `hlslc layout`.
fn emit(to: &mut Invocation, with: &Given) -> Result<()> {
    match with.choice(layout::FORMATS) {
        Ok(report) => to.layout.views.push((with.flag.name, View::Plain(report))),
        Err(_) => {
            to.goal = Some(
                with.choice(STAGES)
                    .map_err(|fault| fault.note(LAYOUT_FORMATS))?,
            )
        }
    }
    Ok(())
}

const LAYOUT_FORMATS: &str = "with `hlslc layout`, it takes `c`, `rust`, `json` or `svg`";

const STAGES: &[(&str, Goal)] = &[
    ("tokens", Goal::Tokens),
    ("ast", Goal::Ast),
    ("lowered", Goal::Lowered),
    ("ir", Goal::Ir),
    ("asm", Goal::Assembly),
];

const FORMATS: &[(&str, Format)] = &[
    ("rich", Format::Rich),
    ("clang", Format::Clang),
    ("msvc", Format::Msvc),
    ("msvc-fallback", Format::Msvc),
    ("vi", Format::Vi),
    ("json", Format::Json),
];

const COLORS: &[(&str, ColorChoice)] = &[
    ("auto", ColorChoice::Auto),
    ("always", ColorChoice::Always),
    ("never", ColorChoice::Never),
];

fn short_form(to: &mut Invocation, path: PathBuf) {
    to.outputs.name(Kind::Binary, path);
    to.is_short_form = true;
}

/// The value with a separator at its end.
fn folder(with: &Given) -> Result<PathBuf> {
    if with.values[0].is_empty() {
        Err(with.invalid(0, "a folder").into())
    } else {
        Ok(with.path().join(""))
    }
}

fn own() -> impl Iterator<Item = &'static Flag<Invocation>> {
    SECTIONS.iter().flat_map(|(_, flags)| *flags)
}

/// Every flag, the refused ones too.
pub fn all() -> Vec<&'static Usage> {
    table::all()
        .map(|flag| &flag.usage)
        .chain(own().map(|flag| &flag.usage))
        .collect()
}

pub fn apply(to: &mut Invocation, given: Given) -> Result<()> {
    match own().find(|flag| flag.usage.name == given.flag.name) {
        Some(flag) => (flag.apply)(to, &given),
        None => to.request.apply(given),
    }
}

/// The flags that are accepted, under their titles.
pub fn sections() -> Vec<(&'static str, Vec<&'static Usage>)> {
    fn usages<T>(
        &(title, flags): &(&'static str, &'static [Flag<T>]),
    ) -> (&'static str, Vec<&'static Usage>) {
        (title, flags.iter().map(|flag| &flag.usage).collect())
    }
    let mut sections: Vec<_> = table::SECTIONS.iter().map(usages).collect();
    sections.splice(1..1, SECTIONS.iter().map(usages));
    sections
}

/// The refused flags' names under each reason.
fn refused() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    let groups = table::REFUSED.chunk_by(|first, second| first.usage.help == second.usage.help);
    groups.map(|group| {
        (
            group[0].usage.help,
            group.iter().map(|flag| flag.usage.name).collect(),
        )
    })
}

fn synopsis(flag: &Usage) -> String {
    [flag.name, flag.separator(), flag.values].concat()
}

fn list(text: &mut String, title: &str, flags: &[&Usage]) {
    let width = flags
        .iter()
        .map(|flag| synopsis(flag).len())
        .max()
        .unwrap_or(0);
    _ = writeln!(text, "\n{title}:");
    flags.iter().for_each(|flag| {
        _ = writeln!(
            text,
            "  {:width$}  {}",
            synopsis(flag),
            flag.help.replace('`', "")
        )
    });
}

const EXAMPLES: &str = "\
hlslc compiles HLSL to DXIL or SPIR-V, and takes DXC's command line.

  hlslc post.hlsl -o post.spv                     for Vulkan; or post.dxil
  hlslc -T ps_6_0 -E main lit.hlsl -Fo lit.dxil   as with DXC
  hlslc shaders/*.hlsl --out-dir build            many at once
  hlslc lit.hlsl -o lit.spv --permute FOG=0,1     each value of a macro
  hlslc check lit.hlsl common.hlsli --watch       report errors as you edit
  hlslc layout lit.hlsl --compare dx,vk           see where members lie
  hlslc explain E0200                             learn about an error
  hlslc completions bash                          or zsh, fish, powershell
";

const COMMON: [&str; 11] = [
    "-o",
    "--out-dir",
    "-spirv",
    "-T",
    "-E",
    "-D",
    "-I",
    "-Zi",
    "-MD",
    "--flags",
    "--version",
];

/// The text of `--help`.
fn help() -> String {
    let (mut text, all) = (EXAMPLES.to_owned(), all());
    let common: Vec<_> = COMMON
        .iter()
        .filter_map(|&name| all.iter().copied().find(|flag| flag.name == name))
        .collect();
    list(&mut text, "Common flags", &common);
    text
}

/// The text of `--flags`.
fn every_flag() -> String {
    let mut text = String::new();
    sections()
        .iter()
        .for_each(|(title, flags)| list(&mut text, title, flags));
    text.push_str("\nRefused:\n");
    refused().for_each(|(reason, names)| {
        _ = writeln!(text, "  {}: {}", reason.replace('`', ""), names.join(" "))
    });
    text.trim_start().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_share_a_name() {
        let mut names: Vec<_> = all().into_iter().map(Usage::bare_name).collect();
        names.sort();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn every_flag_of_dxc_1_9_has_a_row() {
        let names = "--version -Cc -D -E -Fc -Fd -Fe -Fh -Fi -Fo -Fre -Frs -Fsh -Gec -Ges -Gfa -Gfp -Gis -H -HV -I -Lx -M -MD \
            -MF -Ni -No -O0 -O1 -O2 -O3 -Oconfig -Od -Odump -P -Po -Qembed_debug -Qsource_in_debug_module \
            -Qstrip_debug -Qstrip_priv -Qstrip_reflect -Qstrip_rootsignature -Qunused-arguments -T -Vd -Vi -Vn -WX \
            -Zi -Zpc -Zpr -Zs -Zsb -Zss -all-resources-bound -auto-binding-space -decl-global-cb -default-linkage \
            -denorm -disable-payload-qualifiers -dumpbin -enable-16bit-types -enable-lifetime-markers \
            -enable-payload-qualifiers -encoding -export-shaders-only -exports -extract-entry-uniforms \
            -extractrootsignature -fdiagnostics-format -fdiagnostics-show-option -fdisable-loc-tracking \
            -ffinite-math-only -flegacy-macro-expansion -flegacy-resource-reservation -fnew-inlining-behavior \
            -fno-diagnostics-show-option -fno-finite-math-only -force-rootsig-ver -fspv-debug \
            -fspv-enable-maximal-reconvergence -fspv-entrypoint-name -fspv-extension -fspv-flatten-resource-arrays \
            -fspv-max-id -fspv-preserve-bindings -fspv-preserve-interface -fspv-print-all -fspv-reduce-load-size \
            -fspv-reflect -fspv-target-env -fspv-use-descriptor-heap -fspv-use-emulated-heap \
            -fspv-use-legacy-buffer-matrix-order -fspv-use-unknown-image-format -fspv-use-vulkan-memory-model \
            -ftime-report -ftime-trace -ftime-trace-granularity -fvk-auto-shift-bindings -fvk-b-shift \
            -fvk-bind-counter-heap -fvk-bind-globals -fvk-bind-register -fvk-bind-resource-heap \
            -fvk-bind-sampler-heap -fvk-invert-y -fvk-s-shift -fvk-support-nonzero-base-instance \
            -fvk-support-nonzero-base-vertex -fvk-t-shift -fvk-u-shift -fvk-use-dx-layout -fvk-use-dx-position-w \
            -fvk-use-gl-layout -fvk-use-scalar-layout -getprivate -global-extern-by-default -help \
            -ignore-line-directives -keep-user-macro -line-directive -link -metal -no-warnings -pack-optimized \
            -pack-prefix-stable -recompile -remove-unused-functions -remove-unused-globals -res-may-alias \
            -rootsig-define -setprivate -setrootsignature -skip-fn-body -skip-static -spirv -unchanged -v -verbose \
            -verify -verifyrootsignature";
        let hidden = "--all-warnings --help-hidden -Qkeep_reflect_in_dxil -Qpdb_in_private -Qstrip_reflect_from_dxil \
            -ast-dump -ast-dump-implicit -binding-table-define -disable-exception-handling -disable-lifetime-markers \
            -external -external-fn -fcgl -fdiagnostics-color -ferror-limit -force-zero-store-lifetimes \
            -fspv-fix-func-call-arguments -fvk-stage-io-order -ignore-opt-semdefs -ignore-semdef \
            -import-binding-table -memdep-block-scan-limit -no-legacy-cbuf-layout -nologo -not_use_legacy_cbuf_load \
            -opt-disable -opt-enable -opt-select -override-semdef -preserve-intermediate-values \
            -print-after -print-after-all -print-before -print-before-all -skip-serialization -validator-version -vkbr";
        let is_missing = |name: &&str| {
            all()
                .iter()
                .all(|flag| flag.bare_name() != name.trim_start_matches('-'))
        };
        assert_eq!(
            names
                .split(' ')
                .chain(hidden.split(' '))
                .filter(is_missing)
                .collect::<Vec<_>>(),
            [""; 0]
        );
    }

    #[test]
    fn the_books_tables_are_the_parsers() {
        let mut text = String::new();
        for (title, flags) in sections() {
            _ = writeln!(text, "### {title}\n\n| Flag | Meaning |\n|---|---|");
            flags
                .iter()
                .for_each(|flag| _ = writeln!(text, "| `{}` | {} |", synopsis(flag), flag.help));
            text.push('\n');
        }
        _ = writeln!(text, "### Refused by name\n\n| Flags | Why |\n|---|---|");
        refused().for_each(|(reason, names)| {
            _ = writeln!(text, "| `{}` | {reason} |", names.join("` `"))
        });
        crate::cli::book::assert_section("command-line.md", "flags", &text);
    }
}
