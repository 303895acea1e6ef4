//! What the playground shows of a compile: the IR, the listing, the reflection and the binary.

use std::path::Path;

use serde_json::{Value, json};

use super::{FILE_NAME, Playground, Refusal, Shader};
use crate::driver::{self, BackEnd, Caches, Product};
use crate::target::{Extras, Target};

/// The outputs of one compile.
pub struct Compiled {
    /// A signed DXIL container, or a SPIR-V module.
    pub binary: Vec<u8>,
    /// The target that the flags have chosen.
    pub target: Target,
    /// The binary as text.
    pub listing: String,
    /// The JSON that `--reflect` writes.
    pub reflection: String,
}

impl Playground {
    /// The IR after the target's passes, as `--emit ir` prints it.
    pub fn ir(&self, shader: Shader) -> Result<Value, Refusal> {
        let (product, _) = run(shader, driver::print_ir)?;
        Ok(json!({ "text": product.text }))
    }

    /// Compiles the shader. What the flags leave open is inferred, as by `hlslc FILE -o OUTPUT`.
    pub fn compile(&self, shader: Shader) -> Result<Compiled, Refusal> {
        let (product, target) = run(shader, driver::emit_binary)?;
        Ok(Compiled {
            binary: product.binary,
            target,
            listing: product.text,
            reflection: product.reflection.unwrap_or_default().to_json(),
        })
    }
}

fn run(shader: Shader, back_end: BackEnd) -> Result<(Product, Target), Refusal> {
    let mut request = shader.options().request()?;
    request.options.extras |= Extras::ASSEMBLY;

    // In the shared caches, each edit would leave a product that no later one needs.
    let caches = Caches::default();
    let path = Path::new(FILE_NAME);
    let outcome = driver::compile(path, &mut request, &shader, &caches, back_end)?;
    match outcome.product {
        Some(product) => Ok((product, request.options.target)),
        None => Err(Refusal::from_reports(&outcome.reports)),
    }
}
