//! The library, which must agree with the command.

use std::io;
use std::path::Path;
use std::rc::Rc;

use hlslc::reflection::Binding;
use hlslc::{Compiler, ErrorKind, Options, Severity, Target, compile};

use crate::command_line::{SHADER, USUAL, project};
use crate::support::PLAIN;

fn no_includes(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

#[test]
fn the_library_gives_the_commands_bytes_on_many_threads_at_once() {
    let folder = project();
    for (target, flag) in [(Target::Dxil, ""), (Target::Spirv, "-spirv")] {
        let expected = folder.compiled(&format!("{USUAL} {flag} -Od"));
        let options = Options::new(target)
            .profile("ps_6_0")
            .entry("shade")
            .define("X", 2)
            .include_dir("inc");
        let options = options.flags(["-Od"]);
        let include = |path: &Path| std::fs::read(folder.path("").join(path));
        let check =
            || assert!(compile("a.hlsl", SHADER, &options, include).unwrap().binary == expected);
        std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(check)));
    }
}

#[test]
fn the_callback_is_asked_for_plain_paths_on_the_calling_thread() {
    let source = format!("#include \"h\"\n#include \"../lib/./h\"\n{PLAIN}");
    let (mut asked, not_send) = (Vec::new(), Rc::new(std::thread::current().id()));
    let include = |path: &Path| {
        assert_eq!(std::thread::current().id(), *not_send);
        asked.push(path.to_owned());
        if path == Path::new("lib/h") {
            Ok("#pragma once\nstatic int h;".into())
        } else {
            no_includes(path)
        }
    };
    compile(
        "src/a.hlsl",
        source,
        &Options::new(Target::Dxil)
            .profile("ps_6_0")
            .include_dir("lib"),
        include,
    )
    .unwrap();
    assert_eq!(asked, ["src/h", "lib/h", "lib/h"].map(Path::new));
}

#[test]
fn reflection_gives_each_targets_bindings() {
    let source = "RWBuffer<uint> counts : register(u3, space1); [numthreads(8, 2, 1)] void count() { counts[0] = 1; }";
    for (target, binding) in [
        (
            Target::Dxil,
            Binding::Register {
                class: 'u',
                register: 3,
                space: 1,
            },
        ),
        (Target::Spirv, Binding::Descriptor { set: 1, binding: 3 }),
    ] {
        let found = compile("a.hlsl", source, &Options::new(target), no_includes)
            .unwrap()
            .reflection;
        let (entry, resource) = (&found.entry_points[0], &found.resources[0]);
        assert_eq!(
            (&entry.name[..], &entry.stage[..], entry.threads),
            ("count", "compute", Some([8, 2, 1]))
        );
        assert_eq!(
            (&resource.name[..], resource.binding),
            ("counts", Some(binding))
        );
    }
}

#[test]
fn a_pdb_comes_only_with_debug_information() {
    let pdb = |flags: &[&str]| {
        compile(
            "a.hlsl",
            PLAIN,
            &Options::new(Target::Dxil).flags(flags),
            no_includes,
        )
        .unwrap()
        .pdb
    };
    assert!(pdb(&[]).is_none() && pdb(&["-Zs"]).unwrap().name.ends_with(".pdb"));
}

#[test]
fn errors_and_warnings_are_data_with_a_place() {
    let options = Options::new(Target::Spirv);
    let error = compile("a.hlsl", "\nstatic int a = nothing;", &options, no_includes).unwrap_err();
    let [diagnostic] = &error.diagnostics[..] else {
        panic!("{error}")
    };
    let at = diagnostic.location.as_ref().unwrap();
    assert_eq!(
        (error.kind, diagnostic.severity, diagnostic.code.as_deref()),
        (ErrorKind::Shader, Severity::Error, Some("E0300"))
    );
    assert_eq!(
        (
            at.file.as_str(),
            at.line,
            at.column,
            at.end_line,
            at.end_column
        ),
        ("a.hlsl", 2, 16, 2, 23)
    );
    assert!(
        error
            .to_string()
            .starts_with("a.hlsl:2:16: error: unknown name `nothing`"),
        "{error}"
    );

    let truncating = "float2 main(float4 v : V) : SV_Target { return v; }";
    let warnings = compile("a.hlsl", truncating, &options, no_includes)
        .unwrap()
        .warnings;
    assert_eq!(
        warnings
            .iter()
            .map(|warning| warning.severity)
            .collect::<Vec<_>>(),
        [Severity::Warning]
    );

    let denied = |_: &Path| Err(io::ErrorKind::PermissionDenied.into());
    let error = compile("a.hlsl", "#include \"h\"", &options, denied).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("cannot read `h`: permission denied"),
        "{error}"
    );
}

#[test]
fn wrong_options_are_told_from_a_wrong_shader() {
    for flags in [
        &["-T", "ps_9_9"][..],
        &["-Fo", "out"],
        &["b.hlsl"],
        &["-Zpr", "-Zpc"],
        &["-E"],
    ] {
        let error = compile(
            "a.hlsl",
            PLAIN,
            &Options::new(Target::Dxil).flags(flags),
            no_includes,
        )
        .unwrap_err();
        assert_eq!(
            (error.kind, error.diagnostics.len()),
            (ErrorKind::Options, 1),
            "{flags:?}"
        );
    }
}

#[test]
fn deep_nesting_needs_no_stack_of_the_callers() {
    let source = format!(
        "float4 main() : SV_Target {{ return {}1{}; }}",
        "-(".repeat(200),
        ")".repeat(200)
    );
    let run = move || compile("a.hlsl", source, &Options::new(Target::Dxil), no_includes).is_ok();
    assert!(
        std::thread::Builder::new()
            .stack_size(64 << 10)
            .spawn(run)
            .unwrap()
            .join()
            .unwrap()
    );
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions")]
fn an_internal_error_is_returned_and_the_next_compile_works() {
    let options = Options::new(Target::Dxil);
    let error = compile(
        "a.hlsl",
        PLAIN,
        &options.clone().define("__HLSLC_FAULT", 1),
        no_includes,
    )
    .unwrap_err();
    assert!(
        error.kind == ErrorKind::Internal && error.to_string().contains("asked for a panic"),
        "{error}"
    );
    assert!(compile("a.hlsl", PLAIN, &options, no_includes).is_ok());
}

#[test]
fn a_kept_compiler_gives_what_a_fresh_one_gives_after_errors_and_on_any_thread() {
    let compiler = Compiler::new();
    let source = "float4 main() : SV_Target { return GREY; }";
    let compare = |grey: &str| {
        let options = Options::new(Target::Dxil).define("GREY", grey);
        let kept = compiler.compile("a.hlsl", source, &options, no_includes);
        let fresh = compile("a.hlsl", source, &options, no_includes);
        assert_eq!(format!("{kept:?}"), format!("{fresh:?}"));
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| ["0.25", "unknown", "0.5", "0.25"].map(compare));
        }
    });
}

#[test]
fn an_include_callback_may_use_the_compiler_that_called_it() {
    let compiler = Compiler::new();
    let options = Options::new(Target::Spirv);
    let include = |_: &Path| {
        compiler
            .compile("inner.hlsl", PLAIN, &options, no_includes)
            .unwrap();
        Ok(PLAIN.into())
    };
    compiler
        .compile("outer.hlsl", "#include \"h\"", &options, include)
        .unwrap();
}

#[test]
fn the_oldest_model_is_found_without_reading_the_includes_again() {
    let header =
        "uint main(uint x : X) : SV_Target { return WaveMatch(x).x + dot4add_u8packed(x, x, 0); }";
    let mut reads = 0;
    let include = |_: &Path| {
        reads += 1;
        Ok(header.into())
    };
    compile(
        "a.hlsl",
        "#include \"h\"",
        &Options::new(Target::Dxil),
        include,
    )
    .unwrap();
    assert_eq!(reads, 1);
}
