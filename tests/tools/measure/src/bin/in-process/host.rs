//! Compiles through a library with DXC's interface, as an engine does: one `IDxcCompiler3`, the
//! default include handler, and one thread. It is written for Linux, where a wide character has
//! four bytes.

use std::ffi::c_void;
use std::fs;
use std::path::Path;
use std::ptr::null_mut;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use libloading::Library;
use measure::compiles::Compile;

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

#[rustfmt::skip]
mod ids {
    use super::Guid;
    pub const COMPILER_CLASS: Guid = Guid(0x73e22d93, 0xe6ce, 0x47f3, [0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0]);
    pub const COMPILER: Guid = Guid(0x228b4687, 0x5a6a, 0x4730, [0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54]);
    pub const UTILS_CLASS: Guid = Guid(0x6245d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
    pub const UTILS: Guid = Guid(0x4605c4cb, 0x2019, 0x492a, [0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f]);
    pub const RESULT: Guid = Guid(0x58346cda, 0xdde7, 0x4497, [0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59]);
}

/// A COM object, which points to its table of methods.
type Object = *mut *const *const c_void;

#[repr(C)]
struct Buffer {
    start: *const u8,
    size: usize,
    code_page: u32,
}

// Each method's type, and its place in its table.
type CreateInstance = unsafe extern "C" fn(&Guid, &Guid, &mut Object) -> i32;
type Release = unsafe extern "C" fn(Object) -> u32;
const RELEASE: usize = 2;
type CompileMethod = unsafe extern "C" fn(
    Object,
    &Buffer,
    *const *const u32,
    u32,
    Object,
    &Guid,
    &mut Object,
) -> i32;
const COMPILE: usize = 3;
type GetStatus = unsafe extern "C" fn(Object, &mut i32) -> i32;
const GET_STATUS: usize = 3;
type CreateIncludeHandler = unsafe extern "C" fn(Object, &mut Object) -> i32;
const CREATE_INCLUDE_HANDLER: usize = 9;

/// Does each compile once, in the current folder. Returns the seconds that each call of `Compile`
/// took, or `None` where the shader was refused.
pub fn time_compiles(library: &Path, compiles: &[Compile]) -> Result<Vec<Option<f64>>> {
    let (mut compiler, mut utils, mut includes) = (null_mut(), null_mut(), null_mut());
    // SAFETY: The user has named a library with DXC's interface. It is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(library)?));
        let create = library.get::<CreateInstance>(b"DxcCreateInstance")?;
        succeeded(create(&ids::COMPILER_CLASS, &ids::COMPILER, &mut compiler))?;
        succeeded(create(&ids::UTILS_CLASS, &ids::UTILS, &mut utils))?;
        let create_handler: CreateIncludeHandler = method(utils, CREATE_INCLUDE_HANDLER);
        succeeded(create_handler(utils, &mut includes))?;
    }

    let mut times = Vec::new();
    for compile in compiles {
        let file = compile.file();
        let source = fs::read(file).with_context(|| format!("cannot read {file}"))?;
        let buffer = Buffer {
            start: source.as_ptr(),
            size: source.len(),
            code_page: 0,
        };
        let wide = |word: &String| Vec::from_iter(word.chars().map(u32::from).chain([0]));
        let words = Vec::from_iter(compile.arguments.iter().map(wide));
        let pointers = Vec::from_iter(words.iter().map(|word| word.as_ptr()));
        let (words, count) = (pointers.as_ptr(), pointers.len() as u32);

        let (mut result, mut status) = (null_mut(), 0);
        // SAFETY: The objects are alive, and the source and the words outlive the call.
        unsafe {
            let run: CompileMethod = method(compiler, COMPILE);
            let start = Instant::now();
            succeeded(run(
                compiler,
                &buffer,
                words,
                count,
                includes,
                &ids::RESULT,
                &mut result,
            ))?;
            let seconds = start.elapsed().as_secs_f64();
            succeeded(method::<GetStatus>(result, GET_STATUS)(result, &mut status))?;
            method::<Release>(result, RELEASE)(result);
            times.push((status >= 0).then_some(seconds));
        }
    }
    Ok(times)
}

/// # Safety
///
/// `object` must be alive, and its method at `index` must have the type `F`.
unsafe fn method<F: Copy>(object: Object, index: usize) -> F {
    // SAFETY: The caller has promised both.
    unsafe { *(*object).add(index).cast::<F>() }
}

fn succeeded(status: i32) -> Result<()> {
    ensure!(status >= 0, "the library returned {status:#x}");
    Ok(())
}
