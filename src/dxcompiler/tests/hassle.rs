//! Uses the library through hassle-rs, the Rust binding of DXC, as it is published.

mod support;

use hassle_rs::{Dxc, DxcBlob, DxcCompiler, DxcIncludeHandler, DxcLibrary, Dxil};

const SHADER: &str = "\
#include \"scale.hlsli\"
RWBuffer<float> values;
[numthreads(8, 4, 1)]
void scale(uint index : SV_DispatchThreadID) { values[index] *= SCALE * FACTOR; }
";

const DEFINES: &[(&str, Option<&str>)] = &[("FACTOR", Some("3"))];

/// An include handler that has one file.
struct Includes;

impl DxcIncludeHandler for Includes {
    fn load_source(&mut self, path: String) -> Option<String> {
        let is_known = path.replace('\\', "/") == "./shaders/scale.hlsli";
        is_known.then(|| "#define SCALE 2".into())
    }
}

/// The loaded library and its objects. The library comes last, so that it is dropped last.
struct Host {
    compiler: DxcCompiler,
    blobs: DxcLibrary,
    _library: Dxc,
}

impl Host {
    fn new() -> Host {
        let library = Dxc::new(Some(support::library().into())).unwrap();
        Host {
            compiler: library.create_compiler().unwrap(),
            blobs: library.create_library().unwrap(),
            _library: library,
        }
    }

    /// Compiles `source` to its object, or to its errors.
    fn compile(&self, source: &str, flags: &[&str]) -> Result<Vec<u8>, String> {
        let source = self
            .blobs
            .create_blob_with_encoding_from_str(source)
            .unwrap();
        let includes = Some(&mut Includes as _);
        match self.compiler.compile(
            &source,
            "shaders/a.hlsl",
            "scale",
            "cs_6_0",
            flags,
            includes,
            DEFINES,
        ) {
            Ok(result) => Ok(result.get_result().unwrap().to_vec()),
            Err((result, _)) => {
                assert!(result.get_result().unwrap().to_vec::<u8>().is_empty());
                Err(self.text(result.get_error_buffer().unwrap().into()))
            }
        }
    }

    fn blob(&self, bytes: &[u8]) -> DxcBlob {
        self.blobs.create_blob_with_encoding(bytes).unwrap().into()
    }

    fn text(&self, blob: DxcBlob) -> String {
        self.blobs.get_blob_as_string(&blob).unwrap()
    }
}

#[test]
fn a_shader_with_an_include_compiles_to_both_targets() {
    let host = Host::new();
    assert!(host.compile(SHADER, &[]).unwrap().starts_with(b"DXBC"));
    let module = host.compile(SHADER, &["-spirv"]).unwrap();
    assert!(module.starts_with(&0x0723_0203_u32.to_le_bytes()));
}

#[test]
fn a_failed_compile_gives_its_errors_and_an_empty_object() {
    let errors = Host::new()
        .compile("#include \"missing.hlsli\"", &[])
        .unwrap_err();
    assert!(
        errors.starts_with("shaders/a.hlsl:1:10: error: "),
        "{errors}"
    );
}

#[test]
fn a_source_can_be_preprocessed_and_its_object_disassembled() {
    let host = Host::new();
    let source = host
        .blobs
        .create_blob_with_encoding_from_str(SHADER)
        .unwrap();
    let result =
        host.compiler
            .preprocess(&source, "shaders/a.hlsl", &[], Some(&mut Includes), DEFINES);
    let text = host.text(result.ok().unwrap().get_result().unwrap());
    assert!(text.contains("2 * 3"), "{text}");

    let object = host.compile(SHADER, &[]).unwrap();
    let listing = host.compiler.disassemble(&host.blob(&object)).unwrap();
    assert!(host.text(listing.into()).contains("define void @scale()"));
}

#[test]
fn a_copy_of_the_library_serves_as_the_validator() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("dxil.copy");
    std::fs::copy(support::library(), &copy).unwrap();
    let host = Host::new();
    let dxil = Dxil::new(Some(copy)).unwrap();
    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 9));

    let mut object = host.compile(SHADER, &["-Vd"]).unwrap();
    let validated = validator.validate(host.blob(&object)).ok().unwrap();
    assert_eq!(validated.to_vec::<u8>(), object);

    *object.last_mut().unwrap() ^= 1;
    let (result, _) = validator.validate(host.blob(&object)).err().unwrap();
    let errors = host.text(result.get_error_buffer().unwrap().into());
    assert!(errors.contains("is not signed"), "{errors}");
}
