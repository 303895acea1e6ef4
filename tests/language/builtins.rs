//! Every row of the compiler's tables of built-in functions compiles to a valid module, on each
//! target that has the function. The shaders are generated from the tables, so a new row is tested
//! as soon as it is added.

use std::{fs, io};

use hlslc::testing::builtin_calls::{self, TestShader};
use hlslc::{Options, Target};
use tempfile::TempDir;

use crate::support::validate;

#[test]
fn every_intrinsic_compiles_for_every_element_type_that_it_takes() {
    assert_all_compile(builtin_calls::intrinsics());
}

#[test]
fn the_parser_knows_every_named_integer_type() {
    assert_all_compile(vec![builtin_calls::integer_type_names()]);
}

#[test]
fn every_method_compiles_on_every_resource_that_has_it() {
    assert_all_compile(builtin_calls::resource_methods());
}

#[test]
fn every_function_of_the_pipeline_compiles_in_a_stage_that_has_it() {
    assert_all_compile(builtin_calls::pipeline_functions());
}

/// Compiles and validates each shader for each of its targets, and reports all failures together.
#[track_caller]
fn assert_all_compile(shaders: Vec<TestShader>) {
    let mut failures = Vec::new();
    for shader in &shaders {
        for &target in &shader.targets {
            let mut flags = shader.flags.clone();
            if target == Target::Spirv {
                flags += " -spirv -fspv-target-env=vulkan1.3";
            }
            if let Err(failure) = compile_and_validate(&shader.source, target, &flags) {
                failures.push(format!("with {flags}: {failure}\n{}", shader.source));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Calls the library instead of the binary, because there are hundreds of compiles.
fn compile_and_validate(source: &str, target: Target, flags: &str) -> Result<(), String> {
    let options = Options::new(target).flags(flags.split_whitespace());
    let no_includes = |_: &_| Err(io::ErrorKind::NotFound.into());
    let output = hlslc::compile("shader.hlsl", source, &options, no_includes)
        .map_err(|error| error.to_string())?;

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("shader.out");
    fs::write(&path, output.binary).unwrap();
    validate(&path, flags)
}
