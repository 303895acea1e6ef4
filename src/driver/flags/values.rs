//! Reads the values of the flags in [`super::table`] that are more than a number or a name. The
//! number in `flag.text(0)`, `flag.number(1)` or `flag.invalid(0, …)` is the index of one of the
//! flag's values.

use std::num::NonZero;
use std::path::PathBuf;

use super::{FlagUse, usage_error};
use crate::base::{Diagnostic, Result, Span};
use crate::reader::Container;
use crate::target::{
    BindingShift, BoundRegister, DenormalMode, Descriptor, Export, LanguageVersion, Profile,
    RegisterClass, ShaderModel, SpirvDebug, TargetEnv, VirtualDir,
};

/// The shader model that only DXC's previews compile.
const PREVIEW_MODEL: ShaderModel = ShaderModel(10);

/// `-T ps_6_0`.
pub fn profile(flag: &FlagUse) -> Result<Profile> {
    let written = flag.text(0)?;
    Profile::parse(&written.to_ascii_lowercase()).ok_or_else(|| unknown_profile(written).into())
}

fn unknown_profile(written: &str) -> Diagnostic {
    let note = "a profile is a stage (vs, hs, ds, gs, ps, cs, ms, as or lib) \
                and a shader model from 6_0 to 6_9";
    if let Some(Profile { model, .. }) = Profile::parse_any_model(&written.to_ascii_lowercase())
        && model == PREVIEW_MODEL
    {
        return usage_error(format!("hlslc does not support shader model {model} yet")).note(note);
    }

    let mut error = usage_error(format!("there is no profile `{written}`"));
    if let Some(feature) = feature_of_profile(&written.to_ascii_lowercase()) {
        error = error.note(format!("it is for {feature}, which hlslc does not support"));
    }
    let error = error.note(note);
    let names: Vec<String> = Profile::all().map(|profile| profile.to_string()).collect();

    // `ps_60` and `ps6.0` are nearer to `ps_6_0` than their edit distance says.
    let unpunctuated = |name: &str| name.to_lowercase().replace(['_', '.', '-'], "");
    if let Some(name) = names
        .iter()
        .find(|name| unpunctuated(name) == unpunctuated(written))
    {
        return error.help(format!("did you mean `{name}`?"));
    }
    // Only profiles that end in the same digit are offered, so a suggestion keeps the minor
    // version.
    let same_model = names
        .iter()
        .filter(|name| name.chars().last() == written.chars().last());
    error.did_you_mean(Span::NONE, written, same_model.map(String::as_str))
}

/// Returns what a profile of DXC's or FXC's is for, if hlslc lacks that.
fn feature_of_profile(name: &str) -> Option<&'static str> {
    let parts: Vec<&str> = name.split('_').collect();
    match parts[..] {
        ["lib", "6", "x"] => Some("linking"),
        ["fx", ..] => Some("FXC's effects"),
        ["vs" | "ps" | "tx", "1" | "2" | "3", _] | [_, "4", "0", "level", "9", _] => {
            Some("Direct3D 9")
        }
        _ => None,
    }
}

/// `-HV 2021`.
pub fn language_version(flag: &FlagUse) -> Result<LanguageVersion> {
    flag.choice(&[
        ("2016", LanguageVersion::V2016),
        ("2017", LanguageVersion::V2017),
        ("2018", LanguageVersion::V2018),
        ("2021", LanguageVersion::V2021),
        ("202x", LanguageVersion::V202x),
    ])
}

/// `-fspv-target-env=vulkan1.2`.
pub fn target_env(flag: &FlagUse) -> Result<TargetEnv> {
    flag.choice(&[
        ("vulkan1.0", TargetEnv::Vulkan1_0),
        ("vulkan1.1", TargetEnv::Vulkan1_1),
        ("vulkan1.1spirv1.4", TargetEnv::Vulkan1_1Spirv1_4),
        ("vulkan1.2", TargetEnv::Vulkan1_2),
        ("vulkan1.3", TargetEnv::Vulkan1_3),
        ("universal1.5", TargetEnv::Universal1_5),
    ])
}

/// `-D NAME=VALUE`, as the name and the value. An empty definition gives `None`, as DXC skips it.
pub fn macro_definition(flag: &FlagUse) -> Result<Option<(String, String)>> {
    let text = flag.text(0)?;
    if text.is_empty() {
        return Ok(None);
    }
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok(Some((name.into(), value.into())))
}

/// `-I FOLDER`. As in an `#include`, a backslash separates folders on every system.
pub fn include_folder(flag: &FlagUse) -> PathBuf {
    match flag.values[0].to_str() {
        Some(text) if !cfg!(windows) => text.replace('\\', "/").into(),
        _ => flag.path(),
    }
}

/// `--virtual-dir /Engine=engine/shaders`. Longer names are searched first, and of two equal names
/// the later one.
pub fn add_virtual_dir(flag: &FlagUse, known: &mut Vec<VirtualDir>) -> Result<()> {
    let written = flag.text(0)?.replace('\\', "/");
    let Some((name, folder)) = written.split_once('=').filter(|(name, _)| !name.is_empty()) else {
        return Err(flag.invalid(0, "a name, `=` and a folder").into());
    };
    let added = VirtualDir {
        name: name.trim_end_matches('/').into(),
        folder: folder.into(),
    };
    let position = known.partition_point(|other| other.name.len() > added.name.len());
    known.insert(position, added);
    Ok(())
}

/// `-denorm MODE`, where `None` stands for `any`.
pub fn denormal_mode(flag: &FlagUse) -> Result<Option<DenormalMode>> {
    flag.choice(&[
        ("any", None),
        ("preserve", Some(DenormalMode::Preserve)),
        ("ftz", Some(DenormalMode::FlushToZero)),
    ])
}

/// `-ferror-limit=N`, where 0 means no limit.
pub fn error_limit(flag: &FlagUse) -> Result<usize> {
    let limit = NonZero::new(flag.number(0)? as usize);
    Ok(limit.map_or(usize::MAX, NonZero::get))
}

/// `-fvk-t-shift N SPACE`, or its like for another `class` of register.
pub fn binding_shift(class: RegisterClass, flag: &FlagUse) -> Result<BindingShift> {
    let space = if flag.text(1)?.eq_ignore_ascii_case("all") {
        None
    } else {
        Some(flag.number(1)?)
    };
    Ok(BindingShift {
        class,
        amount: flag.number(0)?,
        space,
    })
}

/// A binding and a set, which are the flag's values from the index `first` on.
pub fn descriptor(flag: &FlagUse, first: usize) -> Result<Descriptor> {
    Ok(Descriptor {
        binding: flag.number(first)?,
        set: flag.number(first + 1)?,
    })
}

/// `-fvk-bind-register t0 SPACE BINDING SET`.
pub fn bound_register(flag: &FlagUse) -> Result<BoundRegister> {
    let written = flag.text(0)?.to_lowercase();
    for class in [
        RegisterClass::T,
        RegisterClass::U,
        RegisterClass::B,
        RegisterClass::S,
    ] {
        if let Some(digits) = written.strip_prefix(class.letter())
            && let Ok(register) = digits.parse()
        {
            return Ok(BoundRegister {
                class,
                register,
                space: flag.number(1)?,
                descriptor: descriptor(flag, 2)?,
            });
        }
    }
    Err(flag.invalid(0, "a register such as `t0`").into())
}

/// `-fspv-debug=WHAT`, with all that the name implies.
pub fn spirv_debug(flag: &FlagUse) -> Result<SpirvDebug> {
    let source = SpirvDebug::FILE | SpirvDebug::SOURCE;
    let vulkan = SpirvDebug::FILE | SpirvDebug::LINE | SpirvDebug::VULKAN;
    flag.choice(&[
        ("file", SpirvDebug::FILE),
        ("source", source),
        ("line", source | SpirvDebug::LINE),
        ("tool", SpirvDebug::TOOL),
        ("vulkan", vulkan),
        ("vulkan-with-source", vulkan | source),
        // For these two DXC writes `OpenCL.DebugInfo.100`, which Vulkan does not load.
        ("rich", vulkan),
        ("rich-with-source", vulkan | source),
    ])
}

/// `-exports a;x,y=b`, which exports `a` under its own name, and `b` as both `x` and `y`.
pub fn exports(flag: &FlagUse) -> Result<Vec<Export>> {
    let mut exports = Vec::new();
    for item in flag.text(0)?.split(';').filter(|item| !item.is_empty()) {
        let (names, function) = item.split_once('=').unwrap_or((item, item));
        if function.is_empty()
            || function.contains([',', '='])
            || names.split(',').any(str::is_empty)
        {
            return Err(flag.invalid(0, "a list such as `a;x,y=b`").into());
        }
        for name in names.split(',') {
            exports.push(Export {
                name: name.into(),
                function: function.into(),
            });
        }
    }
    Ok(exports)
}

/// `-validator-version 1.7`, as the major and the minor number.
pub fn validator_version(flag: &FlagUse) -> Result<(u32, u32)> {
    if let Some((major, minor)) = flag.text(0)?.split_once('.')
        && let Ok(major) = major.parse()
        && let Ok(minor) = minor.parse()
    {
        return Ok((major, minor));
    }
    Err(flag.invalid(0, "a version such as `1.7`").into())
}

/// `-link-version-from FILE`, as the contents of that library's `VERS` part.
pub fn compiler_version(flag: &FlagUse) -> Result<Vec<u8>> {
    let path = flag.path();
    let library = std::fs::read(&path)
        .map_err(|error| usage_error(format!("cannot read `{}`: {error}", path.display())))?;
    let container = Container::read(&library).ok();
    match container.as_ref().and_then(Container::compiler_version) {
        Some(version) => Ok(version.into()),
        None => Err(flag.invalid(0, "a DXIL library with a `VERS` part").into()),
    }
}

/// A hexadecimal number, with or without `0x`.
pub fn hexadecimal(flag: &FlagUse) -> Result<u32> {
    let digits = flag.text(0)?.to_ascii_lowercase();
    let number = u32::from_str_radix(digits.trim_start_matches("0x"), 16);
    number.map_err(|_| flag.invalid(0, "a hexadecimal number").into())
}

/// `-fdebug-prefix-map=OLD=NEW`, as the folder and its new name.
pub fn path_prefix(flag: &FlagUse) -> Result<(PathBuf, String)> {
    match flag.text(0)?.rsplit_once('=') {
        Some((old, new)) => Ok((old.into(), new.into())),
        None => Err(flag.invalid(0, "`OLD=NEW`").into()),
    }
}
