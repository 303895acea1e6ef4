//! `hlslc::compile` and `hlslc::Compiler`: their results, their errors, the callback that reads
//! included files, and their use from several threads.

use std::path::Path;
use std::rc::Rc;
use std::{fs, io, thread};

use hlslc::reflection::Binding;
use hlslc::{Compiler, ErrorKind, Options, Severity, Target, compile};

use crate::command_line::{
    PROJECT_ARGS, PROJECT_SHADER, assert_contains, assert_starts_with, project,
};
use crate::support::PLAIN;

/// An include callback that finds no file.
fn no_includes(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

#[test]
fn the_library_gives_the_commands_bytes_on_many_threads_at_once() {
    let folder = project();
    let read_include = |path: &Path| fs::read(folder.path("").join(path));

    for (target, target_flag) in [(Target::Dxil, ""), (Target::Spirv, "-spirv")] {
        let expected = folder.compiled(&format!("{PROJECT_ARGS} {target_flag} -Od"));
        let options = Options::new(target)
            .profile("ps_6_0")
            .entry("shade")
            .define("X", 2)
            .include_dir("inc")
            .flags(["-Od"]);

        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let output = compile("a.hlsl", PROJECT_SHADER, &options, read_include).unwrap();
                    assert!(output.binary == expected);
                });
            }
        });
    }
}

#[test]
fn the_callback_is_asked_for_normalized_paths_on_the_calling_thread() {
    let source = r#"
        #include "h"
        #include "../lib/./h"
        float4 main() : SV_Target { return 1; }"#;
    let options = Options::new(Target::Dxil)
        .profile("ps_6_0")
        .include_dir("lib");

    // The `Rc` also shows that the callback need not be `Send`.
    let calling_thread = Rc::new(thread::current().id());
    let mut requested_paths = Vec::new();
    let read_include = |path: &Path| {
        assert_eq!(thread::current().id(), *calling_thread);
        requested_paths.push(path.to_owned());
        if path == Path::new("lib/h") {
            Ok("#pragma once\nstatic int h;".into())
        } else {
            no_includes(path)
        }
    };

    compile("src/a.hlsl", source, &options, read_include).unwrap();
    assert_eq!(requested_paths, ["src/h", "lib/h", "lib/h"].map(Path::new));
}

#[test]
fn reflection_gives_each_targets_bindings() {
    let source = "
        RWBuffer<uint> counts : register(u3, space1);
        [numthreads(8, 2, 1)] void count() { counts[0] = 1; }";
    let register = Binding::Register {
        class: 'u',
        register: 3,
        space: 1,
    };
    let descriptor = Binding::Descriptor { set: 1, binding: 3 };

    for (target, binding) in [(Target::Dxil, register), (Target::Spirv, descriptor)] {
        let output = compile("a.hlsl", source, &Options::new(target), no_includes).unwrap();

        let entry_point = &output.reflection.entry_points[0];
        assert_eq!(entry_point.name, "count");
        assert_eq!(entry_point.stage, "compute");
        assert_eq!(entry_point.threads, Some([8, 2, 1]));

        let resource = &output.reflection.resources[0];
        assert_eq!(resource.name, "counts");
        assert_eq!(resource.binding, Some(binding));
    }
}

#[test]
fn a_pdb_comes_only_with_debug_information() {
    let options = Options::new(Target::Dxil);
    let output = compile("a.hlsl", PLAIN, &options, no_includes).unwrap();
    assert!(output.pdb.is_none());

    let output = compile("a.hlsl", PLAIN, &options.flags(["-Zs"]), no_includes).unwrap();
    assert!(output.pdb.unwrap().name.ends_with(".pdb"));
}

#[test]
fn an_error_has_a_code_and_a_location() {
    let options = Options::new(Target::Spirv);
    let error = compile("a.hlsl", "\nstatic int a = nothing;", &options, no_includes).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Shader);
    let text = error.to_string();
    assert_starts_with(&text, "a.hlsl:2:16: error: unknown name `nothing`");

    assert_eq!(error.diagnostics.len(), 1, "{error}");
    let diagnostic = &error.diagnostics[0];
    assert_eq!(diagnostic.severity, Severity::Error);
    assert_eq!(diagnostic.code.as_deref(), Some("E0300"));

    let location = diagnostic.location.as_ref().unwrap();
    assert_eq!(location.file, "a.hlsl");
    assert_eq!((location.line, location.column), (2, 16));
    assert_eq!((location.end_line, location.end_column), (2, 23));
}

#[test]
fn warnings_come_with_the_output() {
    let truncating = "float2 main(float4 v : V) : SV_Target { return v; }";
    let options = Options::new(Target::Spirv);
    let output = compile("a.hlsl", truncating, &options, no_includes).unwrap();
    assert_eq!(output.warnings.len(), 1);
    assert_eq!(output.warnings[0].severity, Severity::Warning);
}

#[test]
fn an_error_of_the_callback_becomes_a_diagnostic() {
    let options = Options::new(Target::Spirv);
    let deny = |_: &Path| Err(io::ErrorKind::PermissionDenied.into());
    let error = compile("a.hlsl", "#include \"h\"", &options, deny).unwrap_err();
    assert_contains(&error.to_string(), "cannot read `h`: permission denied");
}

#[test]
fn wrong_options_are_told_from_a_wrong_shader() {
    for flags in ["-T ps_9_9", "-Fo out", "b.hlsl", "-Zpr -Zpc", "-E"] {
        let options = Options::new(Target::Dxil).flags(flags.split(' '));
        let error = compile("a.hlsl", PLAIN, &options, no_includes).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Options, "{flags}");
        assert_eq!(error.diagnostics.len(), 1, "{flags}");
    }
}

#[test]
fn deep_nesting_compiles_from_a_thread_with_a_small_stack() {
    let nested = format!("{}1{}", "-(".repeat(200), ")".repeat(200));
    let source = format!("float4 main() : SV_Target {{ return {nested}; }}");

    let small_thread = thread::Builder::new().stack_size(64 * 1024);
    let handle = small_thread.spawn(move || {
        compile("a.hlsl", source, &Options::new(Target::Dxil), no_includes).unwrap();
    });
    handle.unwrap().join().unwrap();
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions")]
fn an_internal_error_is_returned_and_the_next_compile_works() {
    let options = Options::new(Target::Dxil);
    // In a build with debug assertions, this macro makes the compiler panic.
    let panicking = options.clone().define("__HLSLC_FAULT", 1);
    let error = compile("a.hlsl", PLAIN, &panicking, no_includes).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Internal, "{error}");
    assert_contains(&error.to_string(), "asked for a panic");

    compile("a.hlsl", PLAIN, &options, no_includes).unwrap();
}

#[test]
fn a_reused_compiler_gives_what_a_fresh_one_gives_after_errors_and_on_any_thread() {
    let compiler = Compiler::new();
    let source = "float4 main() : SV_Target { return GREY; }";
    let compare_results = || {
        for grey in ["0.25", "unknown", "0.5", "0.25"] {
            let options = Options::new(Target::Dxil).define("GREY", grey);
            let reused = compiler.compile("a.hlsl", source, &options, no_includes);
            let fresh = compile("a.hlsl", source, &options, no_includes);
            assert_eq!(format!("{reused:?}"), format!("{fresh:?}"));
        }
    };
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(compare_results);
        }
    });
}

#[test]
fn an_include_callback_may_use_the_compiler_that_called_it() {
    let compiler = Compiler::new();
    let options = Options::new(Target::Spirv);
    let read_include = |_: &Path| {
        compiler
            .compile("inner.hlsl", PLAIN, &options, no_includes)
            .unwrap();
        Ok(PLAIN.into())
    };
    compiler
        .compile("outer.hlsl", "#include \"h\"", &options, read_include)
        .unwrap();
}

#[test]
fn the_oldest_shader_model_is_found_without_reading_the_includes_again() {
    // One intrinsic needs shader model 6.5, and the other 6.4.
    let header = "
        uint main(uint x : X) : SV_Target {
            return WaveMatch(x).x + dot4add_u8packed(x, x, 0);
        }";
    let mut reads = 0;
    let read_include = |_: &Path| {
        reads += 1;
        Ok(header.into())
    };

    let options = Options::new(Target::Dxil);
    compile("a.hlsl", "#include \"h\"", &options, read_include).unwrap();
    assert_eq!(reads, 1);
}
