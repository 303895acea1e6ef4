//! Lists of arguments: reading those that a host passes, and the object in which it can build one.

use std::sync::{Mutex, MutexGuard};

use crate::com::{
    Class, HResult, IUnknown, NarrowStr, Result, Vtable, WideChar, WideStr, host_slice, interface,
    to_wide,
};

interface! {
    /// A list of arguments for `IDxcCompiler3::Compile`.
    IDxcCompilerArgs: IUnknown = "73effe2a-70dc-45f8-9690-eff64c02429d" {
        /// The array is valid until more arguments are added, and its strings as long as the list.
        fn GetArguments() -> *const *const WideChar;
        fn GetCount() -> u32;
        fn AddArguments(words: *const WideStr, count: u32) -> Result;
        fn AddArgumentsUTF8(words: *const NarrowStr, count: u32) -> Result;
        fn AddDefines(defines: *const DxcDefine, count: u32) -> Result;
    }
}

/// A macro. Its value may be null.
#[repr(C)]
pub struct DxcDefine<'a> {
    name: WideStr<'a>,
    value: WideStr<'a>,
}

/// Copies an array of the host's arguments.
///
/// # Safety
///
/// `words` must be null or point to `count` strings.
pub unsafe fn read_words(words: *const WideStr, count: u32) -> Result<Vec<String>> {
    let mut copies = Vec::new();
    // SAFETY: The caller promises that the strings are there.
    for word in unsafe { host_slice(words, count as usize) }? {
        copies.push(word.read()?.ok_or(HResult::E_INVALIDARG)?);
    }
    Ok(copies)
}

/// Turns an array of the host's macros into `-D` flags.
///
/// # Safety
///
/// `defines` must be null or point to `count` macros.
pub unsafe fn read_defines(defines: *const DxcDefine, count: u32) -> Result<Vec<String>> {
    let mut words = Vec::new();
    // SAFETY: The caller promises that the macros are there.
    for define in unsafe { host_slice(defines, count as usize) }? {
        let name = define.name.read()?.ok_or(HResult::E_INVALIDARG)?;
        words.push("-D".into());
        words.push(match define.value.read()? {
            Some(value) => format!("{name}={value}"),
            None => name,
        });
    }
    Ok(words)
}

/// The settings of a compile as the older interfaces take them, in separate parameters. Each of the
/// strings may be null or empty.
pub struct SeparateArguments<'a> {
    pub source_name: WideStr<'a>,
    pub entry: WideStr<'a>,
    pub profile: WideStr<'a>,
    pub words: Vec<String>,
    /// The `-D` flags from [`read_defines`].
    pub defines: Vec<String>,
}

impl SeparateArguments<'_> {
    /// Joins the settings into one list, in DXC's order. An entry point or a profile that has its
    /// own parameter replaces any among the words.
    pub fn join(self) -> Result<Vec<String>> {
        let mut joined = Vec::from_iter(self.source_name.read()?);
        let mut replaced_letters = Vec::new();
        for (letter, value) in [('E', self.entry), ('T', self.profile)] {
            if let Some(value) = value.read()?
                && !value.is_empty()
            {
                joined.extend([format!("-{letter}"), value]);
                replaced_letters.push(letter);
            }
        }

        let mut words = self.words.into_iter();
        while let Some(word) = words.next() {
            let flag = word.strip_prefix(['-', '/']).unwrap_or_default();
            match flag.strip_prefix(replaced_letters.as_slice()) {
                // The value is the next word.
                Some("") => _ = words.next(),
                // The value is joined to the flag, unless this is a path such as `/Engine/include`.
                Some(value) if !value.contains('/') => {}
                _ => joined.push(word),
            }
        }
        joined.extend(self.defines);
        Ok(joined)
    }
}

/// The object behind `IDxcCompilerArgs`.
#[derive(Default)]
pub struct CompilerArgs(Mutex<WideStrings>);

#[derive(Default)]
struct WideStrings {
    strings: Vec<Vec<WideChar>>,
    /// The start of each of the strings.
    pointers: Vec<*const WideChar>,
}

// SAFETY: The pointers lead only into the strings, which move with them.
unsafe impl Send for WideStrings {}

impl CompilerArgs {
    pub fn add(&self, words: &[String]) {
        let mut list = self.lock();
        for word in words {
            let string = to_wide(word);
            list.pointers.push(string.as_ptr());
            list.strings.push(string);
        }
    }

    fn lock(&self) -> MutexGuard<'_, WideStrings> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Class for CompilerArgs {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IDxcCompilerArgs>()];
}

impl IDxcCompilerArgs for CompilerArgs {
    unsafe fn GetArguments(&self) -> *const *const WideChar {
        self.lock().pointers.as_ptr()
    }

    unsafe fn GetCount(&self) -> u32 {
        self.lock().pointers.len() as u32
    }

    unsafe fn AddArguments(&self, words: *const WideStr, count: u32) -> Result {
        // SAFETY: The host passes the array with its length.
        self.add(&unsafe { read_words(words, count) }?);
        Ok(())
    }

    unsafe fn AddArgumentsUTF8(&self, words: *const NarrowStr, count: u32) -> Result {
        let mut copies = Vec::new();
        // SAFETY: The host passes the array with its length.
        for word in unsafe { host_slice(words, count as usize) }? {
            let text = word.get().ok_or(HResult::E_INVALIDARG)?.to_str();
            copies.push(text.or(Err(HResult::DXC_E_STRING_ENCODING_FAILED))?.into());
        }
        self.add(&copies);
        Ok(())
    }

    unsafe fn AddDefines(&self, defines: *const DxcDefine, count: u32) -> Result {
        // SAFETY: The host passes the array with its length.
        self.add(&unsafe { read_defines(defines, count) }?);
        Ok(())
    }
}
