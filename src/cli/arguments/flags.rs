//! The flags that only the command has: those that name outputs, batches and the terminal. The ones
//! that change a compile are in `driver::flags::table`, which the library takes too.

use std::path::PathBuf;

use anstream::ColorChoice;

use super::{Invocation, LastStage, help};
use crate::base::Result;
use crate::cli::compile::permute::Axis;
use crate::cli::outputs::{OutputKind, header};
use crate::cli::render::Format;
use crate::driver::flags::{Flag, FlagSpec, FlagUse, flags, table, usage_error};

/// The command's own flags, under the titles that the help and the book give them.
pub const SECTIONS: &[(&str, &[Flag<Invocation>])] = &[
    ("Outputs", OUTPUTS),
    ("Dependencies", DEPENDENCIES),
    ("Many compiles", BATCHES),
    ("Reports and help", TERMINAL),
];

// The argument of `flag.text` and `flag.number` is the index of a value. The file that may follow
// `-P` is no value of it, and `take_preprocessed_name` finds that.
const OUTPUTS: &[Flag<Invocation>] = flags! { invocation, flag:
    "-o" "FILE": "Write SPIR-V to a `.spv`, or DXIL to a `.dxil` or `.cso`"
        => name_binary_in_short_form(invocation, flag.path());
    "-Fo" "FILE": "Write the binary. With no output named, the assembly is printed"
        => invocation.outputs.name(OutputKind::Binary, flag.path());
    "-Fc" "FILE": "Write the assembly, or the text of `--emit`"
        => invocation.outputs.name(OutputKind::Text, flag.path());
    "-Fh" "FILE": "Write the binary as an array in a C header, after its assembly"
        => invocation.outputs.name(OutputKind::Header, flag.path());
    "-Vn" "NAME": "Name that array, perhaps as `ns::name`; the default is `g_` and the entry point"
        => invocation.outputs.header_variable = Some(header::variable_name(flag)?);
    "--reflect" "FILE": "Write the bindings, layouts, inputs and outputs as JSON"
        => invocation.outputs.name(OutputKind::Reflection, flag.path());
    "-Fe" "FILE": "Write the warnings and errors there instead of printing them"
        => invocation.outputs.name(OutputKind::Log, flag.path());
    "-Fd" "FILE": "DXIL: write the PDB of `-Zi` or `-Zs`; in `FOLDER/` it is named by its hash"
        => invocation.outputs.name(OutputKind::Pdb, flag.path());
    "-Fre" "FILE": "DXIL: write the reflection part, even if it is stripped"
        => invocation.outputs.name(OutputKind::ReflectionPart, flag.path());
    "-Frs" "FILE": "DXIL: write the root signature, if there is one, in a container of its own"
        => invocation.outputs.name(OutputKind::RootSignature, flag.path());
    "-Fsh" "FILE": "DXIL: write the shader's hash"
        => invocation.outputs.name(OutputKind::Hash, flag.path());
    "-getprivate" "FILE": "DXIL: write the container's private data"
        => invocation.outputs.name(OutputKind::PrivateData, flag.path());
    "-dumpbin": "DXIL: read a compiled container in place of a shader, and write these outputs from it"
        => invocation.reads_container = true;
    "-extractrootsignature": "DXIL: make `-Fo` write only the root signature"
        => invocation.outputs.extracts_root_signature = true;
    "-P": "Only preprocess, into the file named next, or else into the shader's name with the extension `.i`"
        => invocation.last_stage = Some(LastStage::Preprocessed);
    "-Po": "The same as `-P`"
        => invocation.last_stage = Some(LastStage::Preprocessed);
    "-Fi" "FILE": "Name the output of `-P`"
        => invocation.preprocessed_path = Some(flag.path());
    "--emit" "STAGE": "Print `tokens`, `ast`, `lowered`, `ir` or `asm`"
        => invocation.last_stage = Some(last_stage(flag)?);
};

const DEPENDENCIES: &[Flag<Invocation>] = flags! { invocation, flag:
    "-M": "Print the files that the shader reads, as a rule for Make, and compile nothing"
        => invocation.outputs.only_dependencies = true;
    "-MD": "Write a `.d` file for Make or Ninja, as well as compiling"
        => invocation.wants_depfile = true;
    "-MF" "FILE": "The same as `-MD`, and name the file"
        => invocation.outputs.name(OutputKind::Depfile, flag.path());
    "-H": "Print the name of each include that is opened"
        => invocation.outputs.lists_includes = true;
    "-Vi": "The same as `-H`"
        => invocation.outputs.lists_includes = true;
    "-MP": "Add an empty rule for each include, so that Make survives its removal"
        => invocation.outputs.empty_rules = true;
};

const BATCHES: &[Flag<Invocation>] = flags! { invocation, flag:
    "--out-dir" "FOLDER": "Compile each shader into this folder, on all cores"
        => name_binary_in_short_form(invocation, folder(flag)?);
    "--permute" "NAME=A,B,...": "Build once for each value of this macro, in every combination"
        => invocation.axes.push(Axis::parse(flag, &invocation.axes)?);
    "--all-entries": "Build every entry point of each shader, and add its name to those of the outputs"
        => invocation.builds_all_entries = true;
    "--jobs" "FILE": "Build what each line of this file asks for, with the arguments of one compile on each"
        => name_jobs_file(invocation, flag.path())?;
    "-j" "N": "Compile at most this many at once"
        => invocation.threads = flag.number(0)? as usize;
};

const TERMINAL: &[Flag<Invocation>] = flags! { invocation, flag:
    "-fdiagnostics-format" "FORMAT": "`rich` (the default), `clang`, `msvc`, `msvc-fallback`, `vi` or `json`"
        => invocation.style.format = flag.choice(FORMATS)?;
    "--color" "WHEN": "`auto` (the default), `always` or `never`"
        => invocation.style.color = flag.choice(COLORS)?;
    "--help": "Show the common flags"
        => invocation.answer = Some(help::summary());
    "-h": "The same as `--help`"
        => invocation.answer = Some(help::summary());
    "-?": "The same as `--help`"
        => invocation.answer = Some(help::summary());
    "--flags": "Show every flag"
        => invocation.answer = Some(help::every_flag());
    "--help-hidden": "The same as `--flags`"
        => invocation.answer = Some(help::every_flag());
    "--version": "Show the version"
        => invocation.answer = Some(help::version());
};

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

/// Reads the value of `--emit`.
fn last_stage(flag: &FlagUse) -> Result<LastStage> {
    let stage = flag.choice(&[
        ("tokens", LastStage::Tokens),
        ("ast", LastStage::Ast),
        ("lowered", LastStage::Lowered),
        ("ir", LastStage::Ir),
        ("asm", LastStage::Assembly),
    ]);
    let note = "with `hlslc layout`, it takes `c`, `rust`, `json` or `svg`";
    stage.map_err(|error| error.note(note).into())
}

/// Names the binary through `-o` or `--out-dir`. Those two make the command line a *short form*:
/// DXC has neither, so the target and the entry point may be inferred where DXC would refuse.
fn name_binary_in_short_form(invocation: &mut Invocation, path: PathBuf) {
    invocation.outputs.name(OutputKind::Binary, path);
    invocation.is_short_form = true;
}

fn name_jobs_file(invocation: &mut Invocation, path: PathBuf) -> Result<()> {
    if invocation.jobs_file.is_some() || invocation.job_line.is_some() {
        return Err(usage_error("a batch has only one `--jobs`").into());
    }
    invocation.jobs_file = Some(path);
    Ok(())
}

/// The flag's value with a separator at its end, which is what marks an output as a folder.
fn folder(flag: &FlagUse) -> Result<PathBuf> {
    if flag.values[0].is_empty() {
        return Err(flag.invalid(0, "a folder").into());
    }
    Ok(flag.path().join(""))
}

fn own_flags() -> impl Iterator<Item = &'static Flag<Invocation>> {
    SECTIONS.iter().flat_map(|(_, flags)| *flags)
}

/// Every flag of both tables. That includes the flags of DXC's that are known only to be refused.
pub fn all() -> Vec<&'static FlagSpec> {
    let of_compile = table::all().map(|flag| &flag.spec);
    let of_command = own_flags().map(|flag| &flag.spec);
    of_compile.chain(of_command).collect()
}

/// Obeys a flag of either table.
pub fn apply(invocation: &mut Invocation, flag: FlagUse) -> Result<()> {
    match own_flags().find(|own| own.spec.name == flag.spec.name) {
        Some(own) => (own.apply)(invocation, &flag),
        None => invocation.request.apply(flag),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_share_a_name() {
        let mut names: Vec<_> = all().into_iter().map(FlagSpec::bare_name).collect();
        names.sort();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn every_flag_of_dxc_1_9_has_a_row() {
        let names = "\
            --version -Cc -D -E -Fc -Fd -Fe -Fh -Fi -Fo -Fre -Frs -Fsh -Gec -Ges -Gfa -Gfp -Gis \
            -H -HV -I -Lx -M -MD -MF -Ni -No -O0 -O1 -O2 -O3 -Oconfig -Od -Odump -P -Po \
            -Qembed_debug -Qsource_in_debug_module -Qstrip_debug -Qstrip_priv -Qstrip_reflect \
            -Qstrip_rootsignature -Qunused-arguments -T -Vd -Vi -Vn -WX -Zi -Zpc -Zpr -Zs -Zsb \
            -Zss -all-resources-bound -auto-binding-space -decl-global-cb -default-linkage \
            -denorm -disable-payload-qualifiers -dumpbin -enable-16bit-types \
            -enable-lifetime-markers -enable-payload-qualifiers -encoding -export-shaders-only \
            -exports -extract-entry-uniforms -extractrootsignature -fdiagnostics-format \
            -fdiagnostics-show-option -fdisable-loc-tracking -ffinite-math-only \
            -flegacy-macro-expansion -flegacy-resource-reservation -fnew-inlining-behavior \
            -fno-diagnostics-show-option -fno-finite-math-only -force-rootsig-ver -fspv-debug \
            -fspv-enable-maximal-reconvergence -fspv-entrypoint-name -fspv-extension \
            -fspv-flatten-resource-arrays -fspv-max-id -fspv-preserve-bindings \
            -fspv-preserve-interface -fspv-print-all -fspv-reduce-load-size -fspv-reflect \
            -fspv-target-env -fspv-use-descriptor-heap -fspv-use-emulated-heap \
            -fspv-use-legacy-buffer-matrix-order -fspv-use-unknown-image-format \
            -fspv-use-vulkan-memory-model -ftime-report -ftime-trace -ftime-trace-granularity \
            -fvk-auto-shift-bindings -fvk-b-shift -fvk-bind-counter-heap -fvk-bind-globals \
            -fvk-bind-register -fvk-bind-resource-heap -fvk-bind-sampler-heap -fvk-invert-y \
            -fvk-s-shift -fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex \
            -fvk-t-shift -fvk-u-shift -fvk-use-dx-layout -fvk-use-dx-position-w \
            -fvk-use-gl-layout -fvk-use-scalar-layout -getprivate -global-extern-by-default \
            -help -ignore-line-directives -keep-user-macro -line-directive -link -metal \
            -no-warnings -pack-optimized -pack-prefix-stable -recompile -remove-unused-functions \
            -remove-unused-globals -res-may-alias -rootsig-define -setprivate -setrootsignature \
            -skip-fn-body -skip-static -spirv -unchanged -v -verbose -verify \
            -verifyrootsignature";
        let hidden = "\
            --all-warnings --help-hidden -Qkeep_reflect_in_dxil -Qpdb_in_private \
            -Qstrip_reflect_from_dxil -ast-dump -ast-dump-implicit -binding-table-define \
            -disable-exception-handling -disable-lifetime-markers -external -external-fn -fcgl \
            -fdiagnostics-color -ferror-limit -force-zero-store-lifetimes \
            -fspv-fix-func-call-arguments -fvk-stage-io-order -ignore-opt-semdefs -ignore-semdef \
            -import-binding-table -memdep-block-scan-limit -no-legacy-cbuf-layout -nologo \
            -not_use_legacy_cbuf_load -opt-disable -opt-enable -opt-select -override-semdef \
            -preserve-intermediate-values -print-after -print-after-all -print-before \
            -print-before-all -skip-serialization -validator-version -vkbr";
        let known: Vec<_> = all().into_iter().map(FlagSpec::bare_name).collect();
        for name in names.split(' ').chain(hidden.split(' ')) {
            assert!(
                known.contains(&name.trim_start_matches('-')),
                "`{name}` has no row"
            );
        }
    }
}
