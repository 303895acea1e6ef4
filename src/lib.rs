//! An HLSL compiler to SPIR-V and signed DXIL.
//!
//! [`compile`] turns a source into bytes, reflection and diagnostics. It reads no source itself and
//! prints nothing. A program that compiles many shaders keeps a [`Compiler`], which any number of
//! threads may share. Turn the default features off to leave out the command.
//!
//! ```
//! use hlslc::{Options, Target};
//!
//! let source = "float4 main() : SV_Target { return BRIGHTNESS; }";
//! let options = Options::new(Target::Spirv).define("BRIGHTNESS", 0.5);
//! let output = hlslc::compile("grey.hlsl", source, &options, |path| std::fs::read(path))?;
//! assert_eq!(output.binary[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), hlslc::Error>(())
//! ```

// Only the command reads the disk, stops at a stage or asks for a layout report.
#![cfg_attr(not(feature = "cli"), expect(dead_code, unused_imports))]

mod api;
mod base;
mod builtins;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod driver;
mod dxil;
#[doc(hidden)]
pub mod ide;
mod ir;
mod layout;
mod lower;
mod passes;
#[doc(hidden)]
pub mod playground;
mod reader;
mod reflect;
mod rootsig;
mod sema;
mod spirv;
mod syntax;
mod target;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
mod types;

pub use api::{Compiler, Diagnostic, Error, ErrorKind, Location, Options, Output, compile, dxc};
pub use driver::{Pdb, Severity};
pub use target::Target;

/// Reads and edits compiled DXIL, from hlslc or from DXC.
pub mod container {
    pub use crate::reader::reflection::{description as reflection, reflect};
    pub use crate::reader::{
        Container, EditError, Part, ReadError, container_in_pdb, disassemble, is_pdb,
    };
}

/// What an application needs to know of a compiled shader, on either target.
pub mod reflection {
    pub use crate::reflect::record::{
        Binding, Constant, DispatchGridField, EntryPoint, Member, Node, NodeId, NodeParameter,
        Reflection, Resource, Struct, Type, Varying,
    };
}
