//! Generates shaders that call every row of the tables of built-in functions, so that a test can
//! compile and validate them all.
//!
//! Every argument is loaded from a buffer by `take`, and every result is stored to a buffer by
//! `keep`. The compiler can therefore neither fold a call nor remove it:
//!
//! ```text
//! { float3 whole; keep(modf(take<float3>(), whole)); keep(whole); }
//! ```

mod intrinsic_calls;
mod method_calls;
mod pipeline_calls;

pub use self::intrinsic_calls::intrinsics;
pub use self::method_calls::resource_methods;
pub use self::pipeline_calls::pipeline_functions;
use crate::builtins::constants;
use crate::target::{ShaderModel, Target};
use crate::types::{Ty, Types};

/// The declarations that every generated shader starts with.
const PRELUDE: &str = "
ByteAddressBuffer input;
RWByteAddressBuffer output;
SamplerState plain;
SamplerComparisonState comparing;
static uint next;
template <typename T> T take() { next += 64; return input.Load<T>(next); }
template <typename T> void keep(T value) { next += 64; output.Store<T>(next, value); }
";

/// A generated shader, which must compile to a valid module for each of its targets.
#[derive(Debug)]
pub struct TestShader {
    /// The HLSL source.
    pub source: String,
    /// The flags that both targets need, parted by spaces.
    pub flags: String,
    /// The targets that have all the functions that the shader calls.
    pub targets: Vec<Target>,
}

/// Generates a shader that casts to each of the built-in names of integer types.
pub fn integer_type_names() -> TestShader {
    let mut builder = ShaderBuilder::new(ShaderModel(8));
    for name in constants::INTEGER_TYPES {
        builder.body += &format!("keep<uint>(({name})-1);\n");
    }
    builder.into_pixel_shader()
}

/// The parts of a shader that is being generated.
struct ShaderBuilder {
    model: ShaderModel,
    has_16_bit_types: bool,
    /// The only target that can compile the shader, if one of them cannot.
    only_target: Option<Target>,
    /// The declarations between the prelude and the entry point.
    globals: String,
    /// The parameters of a pixel shader's entry point.
    inputs: Vec<String>,
    /// The statements of the entry point.
    body: String,
}

/// The arguments of one call.
#[derive(Default)]
struct Arguments {
    expressions: Vec<String>,
    /// The type and the name of each local variable that the call writes.
    outputs: Vec<(String, String)>,
}

impl Arguments {
    fn push(&mut self, expression: impl Into<String>) {
        self.expressions.push(expression.into());
    }

    /// Adds an argument of the named type whose value is not known until the shader runs.
    fn push_unknown(&mut self, ty: &str) {
        self.push(format!("take<{ty}>()"));
    }

    /// Adds a new local variable of the named type, for an `out` or `inout` parameter.
    fn push_output(&mut self, ty: &str) {
        let name = format!("out{}", self.expressions.len());
        self.outputs.push((ty.into(), name.clone()));
        self.push(name);
    }
}

impl ShaderBuilder {
    fn new(model: ShaderModel) -> ShaderBuilder {
        ShaderBuilder {
            model,
            has_16_bit_types: false,
            only_target: None,
            globals: String::new(),
            inputs: Vec::new(),
            body: String::new(),
        }
    }

    /// Adds a block that calls a function, and keeps its result and its outputs.
    fn call(&mut self, callee: &str, arguments: &Arguments, has_result: bool) {
        self.body += "{ ";
        for (ty, name) in &arguments.outputs {
            self.body += &format!("{ty} {name}; ");
        }

        let call = format!("{callee}({})", arguments.expressions.join(", "));
        if has_result {
            self.body += &format!("keep({call}); ");
        } else {
            self.body += &format!("{call}; ");
        }

        for (_, name) in &arguments.outputs {
            self.body += &format!("keep({name}); ");
        }
        self.body += "}\n";
    }

    fn into_pixel_shader(self) -> TestShader {
        let head = format!("void main({})", self.inputs.join(", "));
        self.into_shader("ps", &head)
    }

    fn into_compute_shader(self) -> TestShader {
        self.into_shader("cs", "[numthreads(4, 1, 1)] void main()")
    }

    /// Finishes the shader. `head` is the text that precedes the body's opening brace.
    fn into_shader(self, profile_prefix: &str, head: &str) -> TestShader {
        let mut flags = format!("-T {profile_prefix}_6_{} -E main", self.model.0);
        if self.has_16_bit_types {
            flags += " -enable-16bit-types";
        }
        let targets = match self.only_target {
            Some(target) => vec![target],
            None => vec![Target::Dxil, Target::Spirv],
        };
        TestShader {
            source: format!("{PRELUDE}{}{head} {{\n{}}}\n", self.globals, self.body),
            flags,
            targets,
        }
    }
}

/// Returns how HLSL spells a scalar, vector or matrix type.
fn type_name(ty: Ty) -> String {
    Types::default().name(ty)
}
