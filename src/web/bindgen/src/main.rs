//! Runs wasm-bindgen on a module: `hlslc-web-bindgen MODULE.wasm FOLDER`.
//!
//! wasm-bindgen's own command would do the same. It must have exactly the version of the crate that
//! the module was built with, though, and this program gets that from the same lock file.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: hlslc-web-bindgen MODULE.wasm FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
