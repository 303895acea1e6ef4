//! The flags that change a compile: each one's spelling, what it does, and its line in the help and in the book.

use std::num::NonZero;
use std::path::PathBuf;

use super::{Flag, Given, Usage, flags, usage};
use crate::base::{Diagnostic, Result, Span};
use crate::driver::Request;
use crate::target::{
    BindingShift, BoundRegister, DebugLevel, Descriptor, Export, FlowControl, LanguageVersion,
    Majorness, Profile, RegisterClass, SpirvDebug, Target, TargetEnv, VulkanLayout,
};

pub fn all() -> impl Iterator<Item = &'static Flag<Request>> {
    SECTIONS.iter().flat_map(|(_, flags)| *flags).chain(REFUSED)
}

pub fn named(name: &str) -> &'static Flag<Request> {
    all()
        .find(|flag| flag.usage.name == name)
        .expect("the flag is in the table")
}

pub const SECTIONS: &[(&str, &[Flag<Request>])] = &[
    ("What to compile", COMMON),
    ("Language", LANGUAGE),
    ("Code", CODE),
    ("Warnings", DIAGNOSTICS),
    ("Debug information", DEBUG),
    ("Libraries", LIBRARIES),
    ("DXIL", DXIL),
    ("SPIR-V", SPIRV),
    ("Accepted, with nothing to do", IDLE),
];

const COMMON: &[Flag<Request>] = flags! { to, with:
    "-T" "PROFILE": "The stage and the shader model, such as `ps_6_0`"
        => to.options.profile = profile(with)?;
    "-E" "NAME": "The entry point; `main` by default" => to.options.entry = with.text(0)?.into();
    "-D" "NAME[=VALUE]": "Define a macro, as 1 if no value is given" => to.options.defines.extend(definition(with)?);
    "-I" "FOLDER": "Look for includes in this folder too" => to.options.include_dirs.push(include_folder(with));
    "-spirv": "Compile to SPIR-V instead of DXIL" => to.options.target = Target::Spirv;
    "-HV" "YEAR": "The version of HLSL: 2016, 2017, 2018, 2021 (the default) or 202x"
        => to.options.version = with.choice(VERSIONS)?;
    "-WX": "Make errors of the warnings that DXC has too" => to.warnings.as_errors = true;
};

const LANGUAGE: &[Flag<Request>] = flags! { to, with:
    "-Zpr": "Store matrices row by row" => to.options.majorness = Majorness::Row;
    "-Zpc": "Store matrices column by column, which is the default"
        => to.options.majorness = Majorness::Column;
    "-enable-16bit-types": "Make `half` 16 bits wide and allow `int16_t` and its kin" => to.options.native_16bit = true;
    "-Gec": "Compile as HLSL 2016, and allow Direct3D 9's semantics and assignments to uniform globals"
        => to.options.backward_compatible = true;
    "-flegacy-macro-expansion": "Expand the operands of `##` first, as FXC does" => to.options.legacy_macro_expansion = true;
    "-ignore-line-directives": "Ignore `#line`" => to.options.ignore_line_directives = true;
    "-rootsig-define" "MACRO": "Take the root signature from this macro, if it is defined"
        => to.options.root_signature_macro = Some(with.text(0)?.into());
};

const CODE: &[Flag<Request>] = flags! { to, with:
    "-Od": "Optimise only as far as the target needs" => to.options.optimise = false;
    "-O0": "The same as `-Od`" => to.options.optimise = false;
    "-O1": "The same as `-O3`" => to.options.optimise = true;
    "-O2": "The same as `-O3`" => to.options.optimise = true;
    "-O3": "Optimise, which is the default" => to.options.optimise = true;
    "-Gis": "Make every float operation `precise`" => to.options.ieee_strict = true;
        "-Gfa": "Treat an `if` that has no attribute as `[flatten]`" => to.options.flow_control = Some(FlowControl::Flatten);
    "-Gfp": "Treat an `if` that has no attribute as `[branch]`" => to.options.flow_control = Some(FlowControl::Branch);
    "-ffinite-math-only": "In SPIR-V, let `min`, `max` and `clamp` ignore NaNs" => to.options.spirv.finite_math = true;
    "-fno-finite-math-only": "Undo `-ffinite-math-only`" => to.options.spirv.finite_math = false;
    "-auto-binding-space" "N": "Put resources without a register in this space" => to.options.default_space = Some(with.number(0)?);
    "-denorm" "MODE": "`any` (the default), `preserve` or `ftz`, for 32-bit floats"
        => to.options.denormals = with.choice(&[("any", None), ("preserve", Some("preserve")), ("ftz", Some("ftz"))])?;
    "-pack-optimized": "Pack signatures tightly; the stages that meet must declare the same one" => to.options.pack_optimised = true;
    "-pack-prefix-stable": "Pack signatures in order, which is the default" => to.options.pack_optimised = false;
};

const DIAGNOSTICS: &[Flag<Request>] = flags! { to, with:
    "-W" "NAME": "`-Wno-NAME` hides a warning, `-Werror=NAME` promotes it, `-Wno-error=NAME` spares it"
        => to.warnings.set(with.text(0)?);
    "--all-warnings": "The same as `-Wall`" => to.warnings.set("all");
    "-no-warnings": "Hide every warning" => to.warnings.silent = true;
    "-w": "The same as `-no-warnings`" => to.warnings.silent = true;
    "-Qunused-arguments": "Ignore unknown flags";
    "-ferror-limit" "N": "Stop after this many errors: 20 by default, and never if it is 0"
        => to.error_limit = NonZero::new(with.number(0)? as usize).map_or(usize::MAX, NonZero::get);
};

const DEBUG: &[Flag<Request>] = flags! { to, with:
    "-Zi": "Record the source, its lines and its variables" => to.options.debug.level = DebugLevel::Full;
    "-Zs": "DXIL: make a small PDB, with only the sources and the flags" => to.options.debug.level = DebugLevel::Sources;
    "-Qembed_debug": "DXIL: keep the debug information in the container, even with `-Fd`" => to.options.debug.embed = true;
    "-Qstrip_debug": "DXIL: leave the debug information out of the container" => to.parts_debug = true;
    "-Qsource_in_debug_module": "DXIL: put the sources in the PDB's module, where older tools look"
        => to.options.debug.source_in_module = true;
    "-Zss": "DXIL: let the shader's hash cover its sources" => to.options.debug.hash_sources = true;
    "-Zsb": "DXIL: let the shader's hash cover only its code, which is the default" => to.options.debug.hash_sources = false;
        "-fdebug-prefix-map" "OLD=NEW": "Record the paths under the folder OLD as if they were under NEW"
        => to.options.debug.prefixes.push(prefix(with)?);
    "-fspv-debug" "WHAT": "`-Zi` for SPIR-V, limited to `file`, `source`, `line` or `tool`; or `vulkan`, `vulkan-with-source`, `rich` or `rich-with-source`"
        => spirv_debug(to, with)?;
};

const LIBRARIES: &[Flag<Request>] = flags! { to, with:
    "-exports" "NAMES": "Export only these: `a;b` names two functions, and `x,y=a` exports `a` as `x` and as `y`"
        => to.options.library.exports.extend(exports(with)?);
    "-export-shaders-only": "Export only the entry points" => to.options.library.shaders_only = true;
    "-default-linkage" "KIND": "With `external`, export every function that is not `static`; the default is `internal`"
        => to.options.library.external_by_default = with.choice(&[("internal", false), ("external", true)])?;
    "-link-version-from" "FILE": "Take the compiler's version from this library of DXC's, so that `dxc -link` joins them in any order"
        => to.options.library.compiler_version = Some(compiler_version(with)?);
    "-enable-payload-qualifiers": "Obey payload access qualifiers in shader model 6.6" => to.options.payload_qualifiers.get_or_insert(true);
    "-disable-payload-qualifiers": "Ignore payload access qualifiers, even with the flag above" => to.options.payload_qualifiers = Some(false);
};

const DXIL: &[Flag<Request>] = flags! { to, with:
    "-all-resources-bound": "Promise the driver that every resource is bound" => to.options.dxil.all_resources_bound = true;
    "-res-may-alias": "From shader model 6.7, tell the driver that writable resources may overlap" => to.options.dxil.views_may_alias = true;
    "-flegacy-resource-reservation": "Keep the registers of unused resources free, as a profile older than 5.1 does"
        => to.options.dxil.reserve_unused = true;
    "-force-rootsig-ver" "PROFILE": "`rootsig_1_0`, or `rootsig_1_1` (the default)"
        => to.options.dxil.root_signature_minor = Some(with.choice(&[("rootsig_1_0", 0), ("rootsig_1_1", 1)])?);
        "-validator-version" "VERSION": "Write the container for this version of the validator, such as `1.7`"
        => to.options.dxil.validator_version = Some(validator_version(with)?);
    "-Qstrip_rootsignature": "Check the root signature, but leave it out" => to.options.dxil.strip_root_signature = true;
    "-Qstrip_reflect": "Leave out the reflection part" => to.options.dxil.strip_names = !to.has("-Qkeep_reflect_in_dxil");
    "-Qkeep_reflect_in_dxil": "Keep the reflection part, even with `-Qstrip_reflect`" => to.options.dxil.strip_names = false;
};

const SPIRV: &[Flag<Request>] = flags! { to, with:
    "-fspv-target-env" "ENV": "`vulkan1.0` (the default) to `vulkan1.3`, `vulkan1.1spirv1.4` or `universal1.5`"
        => to.options.spirv.env = with.choice(ENVIRONMENTS)?;
    "-fspv-extension" "NAME": "Allow only the extensions so named; `KHR` names all of Khronos's"
        => to.options.spirv.extensions.push(with.text(0)?.into());
    "-fspv-entrypoint-name" "NAME": "Give the entry point another name in the module"
        => to.options.spirv.entry_name = Some(with.text(0)?.into());
    "-fvk-use-dx-layout": "Pack buffers as Direct3D does" => to.options.spirv.layout = VulkanLayout::Direct3D;
    "-fvk-use-gl-layout": "Pack buffers by std140 and std430" => to.options.spirv.layout = VulkanLayout::OpenGl;
    "-fvk-use-scalar-layout": "Pack buffers with scalar alignment, unless one of the two above is given"
        => if to.options.spirv.layout == VulkanLayout::Relaxed { to.options.spirv.layout = VulkanLayout::Scalar };
    "-fvk-b-shift" "N SPACE": "Add N to the bindings of `b` registers in a space, or in `all`" => shift(to, RegisterClass::B, with)?;
    "-fvk-t-shift" "N SPACE": "The same for `t` registers" => shift(to, RegisterClass::T, with)?;
    "-fvk-u-shift" "N SPACE": "The same for `u` registers" => shift(to, RegisterClass::U, with)?;
    "-fvk-s-shift" "N SPACE": "The same for `s` registers" => shift(to, RegisterClass::S, with)?;
    "-fvk-auto-shift-bindings": "Shift resources that have no register too" => to.options.spirv.shift_unregistered = true;
    "-fvk-bind-register" "REGISTER SPACE BINDING SET": "Place one register; then every register must be placed"
        => to.options.spirv.bound_registers.push(bound_register(with)?);
    "-vkbr" "REGISTER SPACE BINDING SET": "The same as `-fvk-bind-register`"
        => to.options.spirv.bound_registers.push(bound_register(with)?);
    "-fvk-bind-globals" "BINDING SET": "Place `$Globals`" => to.options.spirv.globals = Some(descriptor(with, 0)?);
    "-fvk-bind-resource-heap" "BINDING SET": "Place `ResourceDescriptorHeap`"
        => to.options.spirv.resource_heap = Some(descriptor(with, 0)?);
    "-fvk-bind-sampler-heap" "BINDING SET": "Place `SamplerDescriptorHeap`"
        => to.options.spirv.sampler_heap = Some(descriptor(with, 0)?);
    "-fvk-bind-counter-heap" "BINDING SET": "Place the counters of the heap's buffers"
        => to.options.spirv.counter_heap = Some(descriptor(with, 0)?);
    "-fvk-stage-io-order" "ORDER": "Number locations in order of declaration, `decl`, or of semantic, `alpha`"
        => to.options.spirv.alphabetical_locations = with.choice(&[("decl", false), ("alpha", true)])?;
    "-fvk-invert-y": "Negate the Y of the position that is written" => to.options.spirv.invert_y = true;
    "-fvk-use-dx-position-w": "Give a pixel shader Direct3D's `SV_Position.w`" => to.options.spirv.reciprocal_position_w = true;
    "-fvk-support-nonzero-base-vertex": "Count `SV_VertexID` from 0" => to.options.spirv.subtract_base_vertex = true;
    "-fvk-support-nonzero-base-instance": "Count `SV_InstanceID` from 0" => to.options.spirv.subtract_base_instance = true;
    "-fspv-flatten-resource-arrays": "Give each element of an array of resources its own binding"
        => to.options.spirv.flatten_resource_arrays = true;
    "-fspv-preserve-bindings": "Declare unused resources" => to.options.spirv.preserve_bindings = true;
    "-fspv-preserve-interface": "Declare unused inputs" => to.options.spirv.preserve_interface = true;
    "-fspv-use-unknown-image-format": "Declare storage images without a format" => to.options.spirv.unknown_image_format = true;
    "-fspv-enable-maximal-reconvergence": "Ask for maximal reconvergence" => to.options.spirv.maximal_reconvergence = true;
    "-fspv-use-legacy-buffer-matrix-order": "A byte-address buffer holds matrices row by row"
        => to.options.spirv.raw_matrices_by_row = true;
    "-fspv-use-vulkan-memory-model": "Use Vulkan's memory model" => to.options.spirv.vulkan_memory_model = true;
    "-fspv-max-id" "N": "Refuse a module that needs more ids than this, in hexadecimal" => to.options.spirv.max_id = Some(hexadecimal(with)?);
    "-fspv-reflect": "Record semantics, counters and HLSL's type names" => to.options.spirv.reflect = true;
};

const IDLE: &[Flag<Request>] = flags! { to, with:
    "-nologo": "There is no banner";
    "-Ges": "DXC ignores it too";
    "-v": "There is nothing more to say";
    "-verbose": "The same as `-v`";
    "-Vd": "There is no separate validator to turn off, and DXIL is always signed";
    "-encoding" "utf8": "Text is UTF-8 unless a byte-order mark says otherwise" => with.choice(&[("utf8", ())])?;
    "-Qstrip_priv": "No private data is written";
    "-Qstrip_reflect_from_dxil": "Reflection is always in a part of its own";
    "-fdiagnostics-show-option": "A warning's name is always shown";
    "-fno-diagnostics-show-option": "A warning's name is always shown";
    "-fdiagnostics-color": "DXC ignores it too; `--color` chooses";
    "-Cc": "The assembly has one form, without colours";
    "-Lx": "The assembly has one form, with decimal literals";
    "-Ni": "The assembly has one form, without instruction numbers";
    "-No": "The assembly has one form, without byte offsets";
    "-disable-exception-handling": "An internal error is always reported, with exit code 70";
    "-fdisable-loc-tracking": "Places in the source cost nothing to keep";
    "-enable-lifetime-markers": "Lifetime markers guide DXC's optimiser, and none are written";
    "-disable-lifetime-markers": "No lifetime markers are written";
    "-force-zero-store-lifetimes": "No lifetime markers are written, and no stores in their place";
    "-opt-disable" "PASS": "It turns off one of DXC's LLVM passes, which hlslc does not run";
    "-opt-enable" "PASS": "It turns on one of those passes";
    "-opt-select" "PASS VARIANT": "It chooses a variant of one of those passes";
    "-memdep-block-scan-limit" "N": "It limits one of those passes";
    "-fnew-inlining-behavior": "It makes those passes inline later";
    "-preserve-intermediate-values": "It adds instructions that compute nothing, for a debugger to stop at";
    "-print-before" "PASS": "There are no LLVM passes to print; `--emit` shows hlslc's stages";
    "-print-after" "PASS": "The same as `-print-before`";
    "-print-before-all": "The same as `-print-before`";
    "-print-after-all": "The same as `-print-before`";
    "-fspv-print-all": "There are no passes of spirv-opt to print";
    "-ftime-report": "There are no LLVM timers to report";
    "-ftime-trace" "[FILE]": "There are no LLVM timers to trace, so no file is written";
    "-ftime-trace-granularity" "N": "The same as `-ftime-trace`";
    "-ignore-semdef" "NAME": "Semantic defines exist only for a program that extends DXC through its API";
    "-override-semdef" "NAME=VALUE": "The same as `-ignore-semdef`";
    "-ignore-opt-semdefs": "The same as `-ignore-semdef`";
    "-no-legacy-cbuf-layout": "DXC ignores it too";
    "-not_use_legacy_cbuf_load": "DXC ignores it too";
    "-enable_unbounded_descriptor_tables": "Unbounded arrays of resources are always allowed";
    "-fspv-use-emulated-heap": "In SPIR-V a descriptor heap is always an unbounded array";
    "-fspv-fix-func-call-arguments": "No call passes a pointer into an aggregate";
    "-fspv-reduce-load-size": "It adds a pass to spirv-opt, which hlslc does not run";
};

macro_rules! refused {
    ($($help:literal: $($name:literal $(($values:literal))?)*;)*) => {
        &[$($(Flag { usage: Usage { name: $name, values: concat!($($values)?), help: $help }, apply: refuse },)*)*]
    };
}

/// DXC's flags whose job hlslc does not do, by the reason.
pub const REFUSED: &[Flag<Request>] = refused! {
    "hlslc reads only source": "-dumpbin" "-link" "-recompile" "-getprivate"("FILE")
        "-setrootsignature"("FILE") "-verifyrootsignature"("FILE");
    "hlslc writes no private data into a container": "-setprivate"("FILE") "-Qpdb_in_private";
    "hlslc takes registers only from the source": "-import-binding-table"("FILE") "-binding-table-define"("MACRO");
    "hlslc has neither LLVM's passes nor spirv-opt's": "-Odump" "-Oconfig"("PASSES") "-fcgl" "-skip-serialization";
    "hlslc loads no other compiler": "-external"("FILE") "-external-fn"("NAME");
    "`--emit ast` prints the checked program": "-ast-dump" "-ast-dump-implicit";
    "hlslc's reports are its own": "-verify"("[PREFIXES]");
    "hlslc does not rewrite HLSL": "-decl-global-cb" "-extract-entry-uniforms" "-global-extern-by-default"
        "-keep-user-macro" "-line-directive" "-remove-unused-functions" "-remove-unused-globals" "-skip-fn-body"
        "-skip-static" "-unchanged";
    "hlslc writes only DXIL and SPIR-V": "-metal";
    "hlslc emulates descriptor heaps with arrays": "-fspv-use-descriptor-heap";
};

fn refuse(_: &mut Request, with: &Given) -> Result<()> {
    Err(
        Diagnostic::unsupported(Span::NONE, format_args!("`{}`", with.flag.name))
            .note(with.flag.help)
            .into(),
    )
}

const VERSIONS: &[(&str, LanguageVersion)] = &[
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::V202x),
];

const ENVIRONMENTS: &[(&str, TargetEnv)] = &[
    ("vulkan1.0", TargetEnv::Vulkan1_0),
    ("vulkan1.1", TargetEnv::Vulkan1_1),
    ("vulkan1.1spirv1.4", TargetEnv::Vulkan1_1Spirv1_4),
    ("vulkan1.2", TargetEnv::Vulkan1_2),
    ("vulkan1.3", TargetEnv::Vulkan1_3),
    ("universal1.5", TargetEnv::Universal1_5),
];

fn profile(with: &Given) -> Result<Profile> {
    let written = with.text(0)?;
    Profile::parse(&written.to_ascii_lowercase()).ok_or_else(|| {
        let names: Vec<String> = Profile::all().map(|profile| profile.to_string()).collect();
        // `ps_60` and `ps6.0` are nearer to `ps_6_0` than their spelling says.
        let letters = |name: &str| name.to_lowercase().replace(['_', '.', '-'], "");
        let fault = usage(format!("there is no profile `{written}`"))
            .note("a profile is a stage (vs, hs, ds, gs, ps, cs, ms, as or lib) and a shader model from 6_0 to 6_8");
        match names.iter().find(|name| letters(name) == letters(written)) {
            Some(name) => fault.help(format!("did you mean `{name}`?")).into(),
            None => {
                let same_model = names.iter().filter(|name| name.chars().last() == written.chars().last());
                fault.did_you_mean(Span::NONE, written, same_model.map(String::as_str)).into()
            }
        }
    })
}

/// `None` for an empty value, which DXC skips.
fn definition(with: &Given) -> Result<Option<(String, String)>> {
    let text = with.text(0)?;
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((!text.is_empty()).then(|| (name.into(), value.into())))
}

/// As in an `#include`, a backslash separates folders on every system.
fn include_folder(with: &Given) -> PathBuf {
    match with.values[0].to_str() {
        Some(text) if !cfg!(windows) => text.replace('\\', "/").into(),
        _ => with.path(),
    }
}

fn shift(to: &mut Request, class: RegisterClass, with: &Given) -> Result<()> {
    let space = if with.text(1)?.eq_ignore_ascii_case("all") {
        None
    } else {
        Some(with.number(1)?)
    };
    to.options.spirv.shifts.push(BindingShift {
        class,
        amount: with.number(0)?,
        space,
    });
    Ok(())
}

fn descriptor(with: &Given, first: usize) -> Result<Descriptor> {
    Ok(Descriptor {
        binding: with.number(first)?,
        set: with.number(first + 1)?,
    })
}

fn bound_register(with: &Given) -> Result<BoundRegister> {
    use RegisterClass::*;
    let written = with.text(0)?.to_lowercase();
    let read =
        |class: RegisterClass| Some((class, written.strip_prefix(class.letter())?.parse().ok()?));
    let (class, register) = [T, U, B, S]
        .into_iter()
        .find_map(read)
        .ok_or_else(|| with.invalid(0, "a register such as `t0`"))?;
    Ok(BoundRegister {
        class,
        register,
        space: with.number(1)?,
        descriptor: descriptor(with, 2)?,
    })
}

fn spirv_debug(to: &mut Request, with: &Given) -> Result<()> {
    let source = SpirvDebug::FILE | SpirvDebug::SOURCE;
    let vulkan = SpirvDebug::FILE | SpirvDebug::LINE | SpirvDebug::VULKAN;
    to.options.debug.level = DebugLevel::Full;
    to.options.debug.spirv |= with.choice(&[
        ("file", SpirvDebug::FILE),
        ("source", source),
        ("line", source | SpirvDebug::LINE),
        ("tool", SpirvDebug::TOOL),
        ("vulkan", vulkan),
        ("vulkan-with-source", vulkan | source),
        // For these two DXC writes `OpenCL.DebugInfo.100`, which Vulkan does not load.
        ("rich", vulkan),
        ("rich-with-source", vulkan | source),
    ])?;
    Ok(())
}

fn exports(with: &Given) -> Result<Vec<Export>> {
    let mut exports = Vec::new();
    for item in with.text(0)?.split(';').filter(|item| !item.is_empty()) {
        let (names, function) = item.split_once('=').unwrap_or((item, item));
        if function.is_empty()
            || function.contains([',', '='])
            || names.split(',').any(str::is_empty)
        {
            return Err(with.invalid(0, "a list such as `a;x,y=b`").into());
        }
        exports.extend(names.split(',').map(|name| Export {
            name: name.into(),
            function: function.into(),
        }));
    }
    Ok(exports)
}

fn validator_version(with: &Given) -> Result<(u32, u32)> {
    let numbers = |(major, minor): (&str, &str)| major.parse().ok().zip(minor.parse().ok());
    with.text(0)?
        .split_once('.')
        .and_then(numbers)
        .ok_or_else(|| with.invalid(0, "a version such as `1.7`").into())
}

fn compiler_version(with: &Given) -> Result<Vec<u8>> {
    let path = with.path();
    let library = std::fs::read(&path)
        .map_err(|error| usage(format!("cannot read `{}`: {error}", path.display())))?;
    match crate::dxil::compiler_version(&library) {
        Some(version) => Ok(version.into()),
        None => Err(with.invalid(0, "a DXIL library with a `VERS` part").into()),
    }
}

fn hexadecimal(with: &Given) -> Result<u32> {
    let digits = with.text(0)?.to_ascii_lowercase();
    u32::from_str_radix(digits.trim_start_matches("0x"), 16)
        .map_err(|_| with.invalid(0, "a hexadecimal number").into())
}

fn prefix(with: &Given) -> Result<(PathBuf, String)> {
    let (old, new) = with
        .text(0)?
        .rsplit_once('=')
        .ok_or_else(|| with.invalid(0, "`OLD=NEW`"))?;
    Ok((old.into(), new.into()))
}
