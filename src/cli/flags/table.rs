//! Every flag: its spelling, what it does, and its line in the help and in the book.

use std::num::NonZero;

use anstream::ColorChoice;

use super::{Action, Flag, Values};
use crate::base::{Result, Span};
use crate::cli::invocation::{Invocation, usage};
use crate::cli::layout::{self, View};
use crate::cli::render::Format;
use crate::driver::Goal;
use crate::target::{
    BindingShift, BoundRegister, DebugLevel, Descriptor, Export, FlowControl, LanguageVersion, Majorness, Profile,
    RegisterClass, SpirvDebug, Target, TargetEnv, VulkanLayout,
};

/// A row is a name, the words for its values, its help, and either a statement or a field with its new value.
macro_rules! flags {
    ($to:ident, $with:ident: $($name:literal $($values:literal)? : $help:literal $(=> $effect:expr)?;)*) => {
        &[$(flags!(@row $to $with $name [$($values)?] $help [$($effect)?]),)*]
    };
    (@row $to:ident $with:ident $name:literal [] $help:literal [$effect:expr]) => {
        Flag { name: $name, values: "", help: $help, action: Action::Set(|$to| $effect) }
    };
    (@row $to:ident $with:ident $name:literal [$values:literal] $help:literal [$effect:expr]) => {
        Flag { name: $name, values: $values, help: $help, action: Action::Read(|$to, $with| { $effect; Ok(()) }) }
    };
    (@row $to:ident $with:ident $name:literal [$($values:literal)?] $help:literal []) => {
        Flag { name: $name, values: concat!($($values)?), help: $help, action: Action::Nothing }
    };
}

pub const SECTIONS: &[(&str, &[Flag])] = &[
    ("Common flags", COMMON),
    ("Language", LANGUAGE),
    ("Code and outputs", CODE),
    ("Diagnostics", DIAGNOSTICS),
    ("Debug information", DEBUG),
    ("Libraries", LIBRARIES),
    ("DXIL", DXIL),
    ("SPIR-V", SPIRV),
    ("Layout reports", LAYOUT),
    ("Accepted, with nothing to do", IDLE),
];

const COMMON: &[Flag] = flags! { to, with:
    "-T" "PROFILE": "The stage and the shader model, such as `vs_6_0` or `cs_6_6`"
        => (to.options.profile, to.has_profile) = (profile(with)?, true);
    "-E" "NAME": "The entry point; `main` by default" => to.options.entry = with.text(0)?.into();
    "-D" "NAME[=VALUE]": "Define a macro, as 1 if no value is given" => to.options.defines.push(definition(with)?);
    "-I" "FOLDER": "Look for includes in this folder too" => to.options.include_dirs.push(with.path());
    "-Fo" "FILE": "Write the binary. With no output named, the assembly is printed" => to.binary_path = Some(with.path());
    "-spirv": "Compile to SPIR-V instead of DXIL" => to.options.target = Target::Spirv;
    "-HV" "YEAR": "The version of HLSL: 2016, 2017, 2018, 2021 (the default) or 202x"
        => to.options.version = with.choice(VERSIONS)?;
    "-WX": "Make errors of the warnings that DXC has too" => to.warnings.as_errors = true;
    "--emit" "STAGE": "Print `tokens`, `ast`, `lowered`, `ir` or `asm`; for `layout`, `c`, `rust`, `json` or `svg`"
        => emit(to, with)?;
    "--help": "Show the common flags" => to.answer = Some(super::help());
    "--flags": "Show every flag" => to.answer = Some(super::every_flag());
    "--version": "Show the version" => to.answer = Some(format!("hlslc {}\n", env!("CARGO_PKG_VERSION")));
};

const LANGUAGE: &[Flag] = flags! { to, with:
    "-Zpr": "Store matrices row by row" => to.options.majorness = Majorness::Row;
    "-Zpc": "Store matrices column by column, which is the default"
        => (to.options.majorness, to.layout.names_majorness) = (Majorness::Column, true);
    "-enable-16bit-types": "Make `half` 16 bits wide and allow `int16_t` and its kin" => to.options.native_16bit = true;
    "-Ges": "Refuse legacy syntax" => to.options.strict = true;
        "-Gec": "Allow Direct3D 9's semantics and assignments to uniform globals" => to.options.backward_compatible = true;
    "-flegacy-macro-expansion": "Expand the operands of `##` first, as FXC does" => to.options.legacy_macro_expansion = true;
    "-ignore-line-directives": "Ignore `#line`" => to.options.ignore_line_directives = true;
    "-rootsig-define" "MACRO": "Take the root signature from this macro, if it is defined"
        => to.options.root_signature_macro = Some(with.text(0)?.into());
};

const CODE: &[Flag] = flags! { to, with:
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
    "-Fc" "FILE": "Write the assembly, or the text of `--emit`" => to.text_path = Some(with.path());
    "-P": "Only preprocess, into the shader's name with the extension `.i`" => to.goal = Some(Goal::Preprocessed);
    "-Fi" "FILE": "Name the output of `-P`" => to.preprocessed_path = Some(with.path());
};

const DIAGNOSTICS: &[Flag] = flags! { to, with:
    "-W" "NAME": "`-Wno-NAME` hides a warning, `-Werror=NAME` promotes it, `-Wno-error=NAME` spares it"
        => to.warnings.set(with.text(0)?);
    "-no-warnings": "Hide every warning" => to.warnings.silent = true;
    "-w": "The same as `-no-warnings`" => to.warnings.silent = true;
    "-ferror-limit" "N": "Stop after this many errors: 20 by default, and never if it is 0"
        => to.error_limit = NonZero::new(with.number(0)? as usize).map_or(usize::MAX, NonZero::get);
    "-fdiagnostics-format" "FORMAT": "`rich` (the default), `clang`, `msvc` or `json`" => to.style.format = with.choice(FORMATS)?;
    "--color" "WHEN": "`auto` (the default), `always` or `never`" => to.style.color = with.choice(COLORS)?;
    "--watch": "With `check`, check again when a file or an include changes" => to.watch = true;
    "-?": "The same as `--help`" => to.answer = Some(super::help());
    "-h": "The same as `--help`" => to.answer = Some(super::help());
};

const DEBUG: &[Flag] = flags! { to, with:
    "-Zi": "Record the source, its lines and the names of variables" => to.options.debug.level = DebugLevel::Full;
    "-Zs": "Make a small PDB, with only the sources and the flags" => to.options.debug.level = DebugLevel::Sources;
    "-Qembed_debug": "Keep the debug information in the container, even with `-Fd`" => to.options.debug.embed = true;
    "-Qstrip_debug": "Leave the debug information out of the container" => to.strip_debug = true;
    "-Qsource_in_debug_module": "Put the sources in the PDB's module, where older tools look"
        => to.options.debug.source_in_module = true;
    "-Zss": "Let the shader's hash cover its sources" => to.options.debug.hash_sources = true;
    "-Zsb": "Let the shader's hash cover only its code, which is the default" => to.options.debug.hash_sources = false;
    "-fspv-debug" "WHAT": "`-Zi` for SPIR-V, limited to `file`, `source`, `line` or `tool`; or `vulkan` or `vulkan-with-source`"
        => spirv_debug(to, with)?;
};

const LIBRARIES: &[Flag] = flags! { to, with:
    "-exports" "NAMES": "Export only these: `a;b` names two functions, and `x,y=a` exports `a` as `x` and as `y`"
        => to.options.library.exports.extend(exports(with)?);
    "-export-shaders-only": "Export only the entry points" => to.options.library.shaders_only = true;
    "-default-linkage" "KIND": "With `external`, export every function that is not `static`; the default is `internal`"
        => to.options.library.external_by_default = with.choice(&[("internal", false), ("external", true)])?;
    "-enable-payload-qualifiers": "Obey payload access qualifiers in shader model 6.6" => to.options.payload_qualifiers = Some(true);
    "-disable-payload-qualifiers": "Ignore payload access qualifiers" => to.options.payload_qualifiers = Some(false);
};

const DXIL: &[Flag] = flags! { to, with:
    "-all-resources-bound": "Promise the driver that every resource is bound" => to.options.dxil.all_resources_bound = true;
    "-all_resources_bound": "The same as `-all-resources-bound`" => to.options.dxil.all_resources_bound = true;
    "-res-may-alias": "Tell the driver that writable resources may overlap" => to.options.dxil.views_may_alias = true;
    "-res_may_alias": "The same as `-res-may-alias`" => to.options.dxil.views_may_alias = true;
    "-auto-binding-space" "N": "Put resources without a register in this space" => to.options.dxil.default_space = with.number(0)?;
    "-flegacy-resource-reservation": "Keep the registers of unused resources free" => to.options.dxil.reserve_unused = true;
    "-denorm" "MODE": "`any` (the default), `preserve` or `ftz`, for 32-bit floats"
        => to.options.dxil.denormals = with.choice(&[("any", None), ("preserve", Some("preserve")), ("ftz", Some("ftz"))])?;
    "-force-rootsig-ver" "PROFILE": "`rootsig_1_0`, or `rootsig_1_1` (the default)"
        => to.options.dxil.root_signature_minor = Some(with.choice(&[("rootsig_1_0", 0), ("rootsig_1_1", 1)])?);
        "-validator-version" "VERSION": "Write the container for this version of the validator, such as `1.7`"
        => to.options.dxil.validator_version = Some(validator_version(with)?);
    "-pack-optimized": "Pack signatures tightly; the stages that meet must declare the same one" => to.options.dxil.pack_optimised = true;
    "-pack-prefix-stable": "Pack signatures in order, which is the default" => to.options.dxil.pack_optimised = false;
    "-Qstrip_rootsignature": "Check the root signature, but leave it out" => to.options.dxil.strip_root_signature = true;
    "-Qstrip_reflect": "Leave out the names of resources" => to.options.dxil.strip_names = true;
};

const SPIRV: &[Flag] = flags! { to, with:
    "-fspv-target-env" "ENV": "`vulkan1.0` (the default) to `vulkan1.3`, `vulkan1.1spirv1.4` or `universal1.5`"
        => to.options.spirv.env = with.choice(ENVIRONMENTS)?;
    "-fspv-extension" "NAME": "Allow only the extensions so named; `KHR` names all of Khronos's"
        => to.options.spirv.extensions.push(with.text(0)?.into());
    "-fspv-entrypoint-name" "NAME": "Give the entry point another name in the module"
        => to.options.spirv.entry_name = Some(with.text(0)?.into());
    "-fvk-use-dx-layout": "Pack buffers as Direct3D does" => to.options.spirv.layout = VulkanLayout::Direct3D;
    "-fvk-use-gl-layout": "Pack buffers by std140 and std430" => to.options.spirv.layout = VulkanLayout::OpenGl;
    "-fvk-use-scalar-layout": "Pack buffers with scalar alignment" => to.options.spirv.layout = VulkanLayout::Scalar;
    "-fvk-b-shift" "N SPACE": "Add N to the bindings of `b` registers in a space, or in `all`" => shift(to, RegisterClass::B, with)?;
    "-fvk-t-shift" "N SPACE": "The same for `t` registers" => shift(to, RegisterClass::T, with)?;
    "-fvk-u-shift" "N SPACE": "The same for `u` registers" => shift(to, RegisterClass::U, with)?;
    "-fvk-s-shift" "N SPACE": "The same for `s` registers" => shift(to, RegisterClass::S, with)?;
    "-fvk-auto-shift-bindings": "Shift resources that have no register too" => to.options.spirv.shift_unregistered = true;
    "-fvk-bind-register" "REGISTER SPACE BINDING SET": "Place one register; then every register must be placed"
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
    "-fspv-max-id" "N": "Refuse a module that needs more ids than this" => to.options.spirv.max_id = Some(u32::from_str_radix(with.text(0)?.trim_start_matches("0x"), 16).map_err(|_| with.invalid(0, "a hexadecimal number"))?);
    "-fspv-reflect": "Record semantics, counters and HLSL's type names" => to.options.spirv.reflect = true;
};

const LAYOUT: &[Flag] = flags! { to, with:
    "--type" "NAME": "Keep to this struct or buffer" => to.layout.name = Some(with.text(0)?.into());
    "--as" "KIND": "Keep to `constant` buffers, `structured` buffers or `push` constants"
        => to.layout.kind = Some(with.choice(layout::KINDS)?);
    "--map": "Draw the 16-byte rows" => to.layout.views.push(("--map", View::Plain(crate::layout::map)));
    "--compare" "[LIST]": "Put configurations such as `dx,vk+row` side by side, or all of them"
        => to.layout.views.push((with.flag, View::Compare(with.text(0)?.into())));
    "--check" "LIST": "Fail if the bytes of any buffer differ between these configurations"
        => to.layout.views.push((with.flag, View::Check(with.text(0)?.into())));
    "--explain" "MEMBER": "Say which rule put it there, and what each cast of it reads"
        => to.layout.views.push((with.flag, View::Explain(with.text(0)?.into())));
    "--decode" "FILE": "Print the values that the shader would see in this raw dump"
        => to.layout.views.push((with.flag, View::Decode(with.path())));
};

const IDLE: &[Flag] = flags! { to, with:
    "-nologo": "There is no banner";
    "-Vd": "There is no separate validator to turn off, and DXIL is always signed";

    "-Qstrip_priv": "No private data is written";
    "-Qunused-arguments": "No flag is reported as unused";
        "-fspv-reduce-load-size": "Only the parts of a value that are used are loaded";

    "-fdiagnostics-show-option": "A warning's name is always shown";
    "-disable-lifetime-markers": "No lifetime markers are written";
    "-enable_unbounded_descriptor_tables": "Unbounded arrays of resources are always allowed";
    "-fspv-use-emulated-heap": "In SPIR-V a descriptor heap is always an unbounded array";
    "-fspv-fix-func-call-arguments": "Every call is inlined";
};

macro_rules! refused {
    ($($name:literal $(($values:literal))?)*) => {
        &[$(Flag { name: $name, values: concat!($($values)?), help: "", action: Action::Refuse },)*]
    };
}

pub const REFUSED: &[Flag] = refused! {
    "-Fd"("FILE") "-Fe"("FILE") "-Fh"("FILE") "-Fre"("FILE") "-Frs"("FILE") "-Fsh"("FILE") "-Vn"("NAME")
    "-M" "-MD" "-MF"("FILE") "-H" "-Vi" "-Po" "-Cc" "-Lx" "-Ni" "-No" "-Odump" "-Oconfig"("PASSES")
        "-encoding"("NAME") "-enable-lifetime-markers" "-no-legacy-cbuf-layout" "-fcgl" "-ast-dump" "-metal"
    "-dumpbin" "-link" "-recompile" "-extractrootsignature" "-setrootsignature"("FILE") "-verifyrootsignature"("FILE")
    "-getprivate"("FILE") "-setprivate"("FILE")

    "-fspv-use-descriptor-heap"
};

const VERSIONS: &[(&str, LanguageVersion)] = &[
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::V202x),
];

/// `--emit` names a stage of the compiler, or a format of `hlslc layout`.
fn emit(to: &mut Invocation, with: Values) -> Result<()> {
    match with.choice(layout::FORMATS) {
        Ok(report) => to.layout.views.push((with.flag, View::Plain(report))),
        Err(_) => to.goal = Some(with.choice(STAGES).map_err(|fault| fault.note(LAYOUT_FORMATS))?),
    }
    Ok(())
}

const LAYOUT_FORMATS: &str = "with `hlslc layout`, it takes `c`, `rust`, `json` or `svg`";

const STAGES: &[(&str, Goal)] = &[
    ("tokens", Goal::Tokens),
    ("ast", Goal::Ast),
    ("lowered", Goal::Lowered),
    ("ir", Goal::Ir),
    ("asm", Goal::Assembly),
];

const FORMATS: &[(&str, Format)] =
    &[("rich", Format::Rich), ("clang", Format::Clang), ("msvc", Format::Msvc), ("json", Format::Json)];

const COLORS: &[(&str, ColorChoice)] =
    &[("auto", ColorChoice::Auto), ("always", ColorChoice::Always), ("never", ColorChoice::Never)];

const ENVIRONMENTS: &[(&str, TargetEnv)] = &[
    ("vulkan1.0", TargetEnv::Vulkan1_0),
    ("vulkan1.1", TargetEnv::Vulkan1_1),
    ("vulkan1.1spirv1.4", TargetEnv::Vulkan1_1Spirv1_4),
    ("vulkan1.2", TargetEnv::Vulkan1_2),
    ("vulkan1.3", TargetEnv::Vulkan1_3),
    ("universal1.5", TargetEnv::Universal1_5),
];

fn profile(with: Values) -> Result<Profile> {
    let written = with.text(0)?;
    Profile::parse(written).ok_or_else(|| {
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

fn definition(with: Values) -> Result<(String, String)> {
    let (name, value) = with.text(0)?.split_once('=').unwrap_or((with.text(0)?, "1"));
    Ok((name.into(), value.into()))
}

fn shift(to: &mut Invocation, class: RegisterClass, with: Values) -> Result<()> {
    let space = if with.text(1)?.eq_ignore_ascii_case("all") { None } else { Some(with.number(1)?) };
    to.options.spirv.shifts.push(BindingShift { class, amount: with.number(0)?, space });
    Ok(())
}

fn descriptor(with: Values, first: usize) -> Result<Descriptor> {
    Ok(Descriptor { binding: with.number(first)?, set: with.number(first + 1)? })
}

fn bound_register(with: Values) -> Result<BoundRegister> {
    use RegisterClass::*;
    let written = with.text(0)?.to_lowercase();
    let read = |class: RegisterClass| Some((class, written.strip_prefix(class.letter())?.parse().ok()?));
    let (class, register) =
        [T, U, B, S].into_iter().find_map(read).ok_or_else(|| with.invalid(0, "a register such as `t0`"))?;
    Ok(BoundRegister { class, register, space: with.number(1)?, descriptor: descriptor(with, 2)? })
}

fn spirv_debug(to: &mut Invocation, with: Values) -> Result<()> {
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
    ])?;
    Ok(())
}

fn exports(with: Values) -> Result<Vec<Export>> {
    let mut exports = Vec::new();
    for item in with.text(0)?.split(';').filter(|item| !item.is_empty()) {
        let (names, function) = item.split_once('=').unwrap_or((item, item));
        if function.is_empty() || function.contains([',', '=']) || names.split(',').any(str::is_empty) {
            return Err(with.invalid(0, "a list such as `a;x,y=b`").into());
        }
        exports.extend(names.split(',').map(|name| Export { name: name.into(), function: function.into() }));
    }
    Ok(exports)
}

fn validator_version(with: Values) -> Result<(u32, u32)> {
    let numbers = |(major, minor): (&str, &str)| major.parse().ok().zip(minor.parse().ok());
    with.text(0)?.split_once('.').and_then(numbers).ok_or_else(|| with.invalid(0, "a version such as `1.7`").into())
}
