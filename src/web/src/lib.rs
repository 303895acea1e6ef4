//! The WebAssembly bindings of the playground, which `book/playground/build` builds.
//!
//! Each method passes one question on to [`hlslc::playground`], and returns the answer as JSON. A
//! shader or flags with errors get a `refusal` for an answer. An exception means that hlslc has
//! panicked or run out of stack or memory, and after one the module must not be used again.

use std::fmt::Display;
use std::panic;

use hlslc::Target;
use hlslc::playground::{self, HostLanguage, Playground, Refusal, Shader};
use wasm_bindgen::prelude::*;

/// Turns each panic into an exception with its message. It would otherwise be a bare trap.
#[wasm_bindgen(start)]
pub fn throw_on_panic() {
    panic::set_hook(Box::new(|info| wasm_bindgen::throw_str(&info.to_string())));
}

/// The names of the profiles.
#[wasm_bindgen]
pub fn profiles() -> String {
    playground::profiles().to_string()
}

/// The outputs of one compile.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Outputs {
    /// The refusal as JSON, if the compile has failed. Then the other fields are empty.
    pub refusal: Option<String>,
    /// A signed DXIL container, or a SPIR-V module.
    pub binary: Vec<u8>,
    /// Whether the binary is SPIR-V.
    #[wasm_bindgen(js_name = isSpirv)]
    pub is_spirv: bool,
    /// The binary as text.
    pub listing: String,
    /// The JSON that `--reflect` writes.
    pub reflection: String,
}

/// A compiler that is kept from one question to the next.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session(Playground);

#[wasm_bindgen]
impl Session {
    /// Makes a session with empty caches.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::default()
    }

    /// The diagnostics, and what each name stands for.
    pub fn check(&self, source: &str, flags: Vec<String>) -> String {
        to_json(self.0.check(shader(source, &flags)))
    }

    /// The description of the name at a byte of the source.
    pub fn hover(&self, source: &str, flags: Vec<String>, offset: usize) -> String {
        to_json(self.0.hover(shader(source, &flags), offset))
    }

    /// What may be typed at a byte of the source.
    pub fn complete(&self, source: &str, flags: Vec<String>, offset: usize) -> String {
        to_json(self.0.complete(shader(source, &flags), offset))
    }

    /// The buffers under two sets of flags.
    pub fn layouts(&self, source: &str, first: Vec<String>, second: Vec<String>) -> String {
        let first = shader(source, &first);
        let second = shader(source, &second);
        to_json(self.0.layouts(first, second))
    }

    /// The casts that read a buffer.
    pub fn casts(&self, source: &str, flags: Vec<String>) -> String {
        to_json(self.0.casts(shader(source, &flags)))
    }

    /// The buffers as structs of C.
    #[wasm_bindgen(js_name = cStructs)]
    pub fn c_structs(&self, source: &str, flags: Vec<String>) -> String {
        to_json(self.0.host_structs(shader(source, &flags), HostLanguage::C))
    }

    /// The buffers as structs of Rust.
    #[wasm_bindgen(js_name = rustStructs)]
    pub fn rust_structs(&self, source: &str, flags: Vec<String>) -> String {
        to_json(
            self.0
                .host_structs(shader(source, &flags), HostLanguage::Rust),
        )
    }

    /// The IR after the target's passes.
    pub fn ir(&self, source: &str, flags: Vec<String>) -> String {
        to_json(self.0.ir(shader(source, &flags)))
    }

    /// The binary, its listing and its reflection.
    pub fn compile(&self, source: &str, flags: Vec<String>) -> Outputs {
        match self.0.compile(shader(source, &flags)) {
            Ok(compiled) => Outputs {
                refusal: None,
                binary: compiled.binary,
                is_spirv: compiled.target == Target::Spirv,
                listing: compiled.listing,
                reflection: compiled.reflection,
            },
            Err(refusal) => Outputs {
                refusal: Some(refusal.to_json().to_string()),
                ..Outputs::default()
            },
        }
    }
}

fn shader<'s>(source: &'s str, flags: &'s [String]) -> Shader<'s> {
    Shader { source, flags }
}

fn to_json(answer: Result<impl Display, Refusal>) -> String {
    match answer {
        Ok(json) => json.to_string(),
        Err(refusal) => refusal.to_json().to_string(),
    }
}
