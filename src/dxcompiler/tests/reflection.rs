//! Reflection through Direct3D 12's interfaces. The C program in `reflection_host/` prints all that
//! they say, and each test looks for lines whose values follow from the packing rules and from
//! Direct3D's numbers.
#![cfg(target_os = "linux")]

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use hlslc::container::Container;
use hlslc::{Options, Output, Target};

const SHADERS: &str = include_str!("reflection_host/shaders.hlsl");
const PIXEL_SHADER: &str = "-T ps_6_0 -E shade";

fn host() -> &'static Path {
    static HOST: OnceLock<PathBuf> = OnceLock::new();
    HOST.get_or_init(|| {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reflection-host");
        let status = Command::new("cc")
            .args(["tests/reflection_host/reflection.c", "-ldl", "-o"])
            .arg(&program)
            .status();
        assert!(status.unwrap().success());
        program
    })
}

fn compile(source: &str, flags: &str) -> Output {
    let options = Options::new(Target::Dxil).flags(flags.split(' '));
    hlslc::compile("a.hlsl", source, &options, |path| std::fs::read(path)).unwrap()
}

/// Returns all that the host prints for a file with these bytes.
fn report(bytes: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut command = Command::new(host());
    let output = command.arg(support::library()).arg(file.path()).output();
    let output = output.unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    String::from_utf8(output.stdout).unwrap()
}

/// The part of the report that comes from `CreateReflection`.
fn created(bytes: &[u8]) -> String {
    let report = report(bytes);
    report[..report.find("container before_load").unwrap()].into()
}

/// Checks that the report has, in this order, a line with all the words of each expected line.
#[track_caller]
fn assert_lines(report: &str, expected: &str) {
    let mut lines = report.lines();
    for wanted in expected.trim().lines() {
        let has_all_words = |line: &str| {
            let mut words = wanted.split_whitespace();
            words.all(|word| line.split_whitespace().any(|found| found == word))
        };
        assert!(lines.any(has_all_words), "no `{wanted}` in\n{report}");
    }
}

#[test]
fn a_shader_has_its_signatures_bindings_and_buffers() {
    let expected = "
        create as_shader=0 as_library=80004002
        shader version=60 buffers=4 bindings=6 inputs=3 outputs=1 group=0x0x0 requires=2
        input semantic=SV_POSITION register=0 system=1 type=3 mask=f read_write=0
        input semantic=TEXCOORD index=3 register=1 system=0 mask=3 read_write=2
        input semantic=TEXCOORD index=4 register=2
        output semantic=SV_TARGET index=1 register=1 system=64 mask=7 read_write=8
        binding name=Frame type=0 register=1 count=1 flags=1 found=1
        binding name=shadows type=3 register=3 flags=2
        binding name=particles type=5 register=0 returns=6 dimension=1 samples=40
        binding name=maps type=2 count=0 flags=4 returns=5 dimension=4 samples=-1 space=1
        binding name=found type=11 register=2 samples=4
        buffer name=Frame type=0 variables=4 size=208 found=1
        variable name=lights start=0 size=56 flags=2 type_name=Light class=5 columns=6 elements=2
        member name=direction type_name=float3 class=1 type=3 columns=3 offset=0
        member name= type_name=dword members=2 offset=12
        member name=kind class=8 columns=3 offset=0
        member name=shadow class=8 columns=5 offset=3
        member name=range type_name=anon class=5 offset=16
        variable name=turn start=64 size=40 flags=2 type_name=float3x2 class=2 rows=3 columns=2
        variable name=idle start=112 size=28 flags=0 class=3 in_buffer=1 found=1 found_anywhere=1
        variable name=far_away start=144 size=56 type_name=double3 type=39 elements=2
        buffer name=found type=3 size=4";
    let report = created(&compile(SHADERS, PIXEL_SHADER).binary);
    assert_lines(&report, expected);
    assert_lines(&report, "buffer name=Table type=1 variables=2 size=32");
    let particles = "
        buffer name=particles type=3 variables=1 size=40
        variable name=$Element size=40 texture=-1 type_name=Particle columns=8 members=3
        member name=alive type_name=bool type=1 offset=24
        member name=age type_name=double offset=32";
    assert_lines(&report, particles);
}

#[test]
fn each_stage_has_its_settings() {
    let compute = "shader version=50060 group=8x4x2 threads=64 requires=4000";
    let geometry = "shader topology=5 max_vertices=5 primitive=2 instances=2 gs_primitive=2";
    let hull = "
        shader primitive=11 control_points=3 tessellator_output=3 partitioning=3 domain=2 gs_primitive=0
        patch semantic=SV_TESSFACTOR index=2 system=13
        patch semantic=SV_INSIDETESSFACTOR system=14";
    for (flags, expected) in [
        ("-T cs_6_0 -E count", compute),
        ("-T gs_6_0 -E widen", geometry),
        ("-T hs_6_0 -E subdivide", hull),
    ] {
        assert_lines(&created(&compile(SHADERS, flags).binary), expected);
    }
}

#[test]
fn each_function_of_a_library_has_the_resources_that_it_uses() {
    let expected = "
        create as_shader=80004002 as_library=0
        function name=count version=50063 buffers=1 bindings=1
        binding name=found
        buffer name=found
        function name=shade version=63 buffers=4 bindings=6
        function name=widen version=20063 buffers=0 bindings=0
        function name=(null) status=80004005";
    assert_lines(&created(&compile(SHADERS, "-T lib_6_3").binary), expected);
}

#[test]
fn a_bad_index_or_name_gives_a_null_object_or_an_error() {
    let expected = "
        missing input=80070057
        buffer bad_index=80004005 bad_name_same=1
        type-relations bad_index_name=(null) bad_index=80004005 bad_name=(null)
        missing binding=80070057 buffer=80004005 variable=80004005 same_buffer=1 same_variable=1
        type-relations bad_index_name=$Invalid subtype=80004005
        container before_load=8007139f load=0
        part kind=SFI0 size=8 as_shader=80004001
        part kind=DXIL as_shader=0 as_library=80004002
        part status=8000000b content_status=8000000b as_shader=8000000b
        container after_unload=8007139f";
    assert_lines(&report(&compile(SHADERS, PIXEL_SHADER).binary), expected);
}

#[test]
fn a_pdb_and_bare_parts_say_what_their_container_says() {
    for flags in [PIXEL_SHADER, "-T lib_6_3"] {
        let output = compile(SHADERS, &format!("{flags} -Zi"));
        let container = Container::read(&output.binary).unwrap();
        let mut bare_parts = Vec::new();
        for fourcc in [b"STAT", b"RDAT"] {
            if let Some(part) = container.part(fourcc) {
                bare_parts.extend(fourcc);
                bare_parts.extend((part.len() as u32).to_le_bytes());
                bare_parts.extend(part);
            }
        }
        let expected = created(&output.binary);
        assert_eq!(created(&bare_parts), expected);
        if flags == PIXEL_SHADER {
            assert_eq!(created(container.part(b"STAT").unwrap()), expected);
            // The counts of instructions, which come before the signatures, are not in the PDB.
            let from_pdb = created(&output.pdb.unwrap().bytes);
            assert!(from_pdb.ends_with(&expected[expected.find("\ninput").unwrap()..]));
        }
    }
}

#[test]
fn a_stripped_shader_keeps_its_bindings() {
    let flags = format!("{PIXEL_SHADER} -Qstrip_reflect");
    let expected = "binding name= type=0 register=1\nbuffer name= variables=0 size=208";
    assert_lines(&created(&compile(SHADERS, &flags).binary), expected);
}

#[test]
fn before_validator_1_5_the_code_says_which_inputs_are_used() {
    let source = "float main(float2 a : A, float2 b : B) : SV_Target { return b.x; }";
    let output = compile(source, "-T ps_6_0 -validator-version 1.4");
    let container = Container::read(&output.binary).unwrap();
    let expected = "input semantic=A mask=3 read_write=0\ninput semantic=B mask=c read_write=c";
    assert_lines(&created(container.part(b"DXIL").unwrap()), expected);
}

#[test]
fn what_is_not_a_whole_container_is_refused() {
    let binary = compile(SHADERS, PIXEL_SHADER).binary;
    let expected = "create as_shader=80070057\ncontainer load=80070057";
    for bytes in [&binary[..binary.len() - 1], b"STAT\xff\xff\xff\xff", b""] {
        assert_lines(&report(bytes), expected);
    }
}

#[test]
fn a_struct_that_is_used_many_times_is_described_once() {
    let mut source = "struct S0 { float x; };".to_owned();
    for level in 1..=8 {
        source += &format!("struct S{level} {{ S{0} a, b; }};", level - 1);
    }
    source += "S8 tree; float main() : SV_Target { return tree.b.b.b.b.b.b.b.b.x; }";
    let reflection = hlslc::container::reflect(&compile(&source, "-T ps_6_0").binary).unwrap();
    let tree = reflection.buffers[0].variables[0].ty.as_ref().unwrap();
    assert_eq!(tree.columns, 256);
    assert_eq!(reflection.members.len(), 1 + 2 * 8);
}
