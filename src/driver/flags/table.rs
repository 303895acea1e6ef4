//! The flags that change a compile. Each row has a flag's spelling, its line in the help and in the
//! book, and what it does to the [`Request`].

use super::{Flag, FlagSpec, FlagUse, flags, values};
use crate::base::{Diagnostic, Result, Span};
use crate::driver::Request;
use crate::target::{DebugLevel, FlowControl, Majorness, RegisterClass, Target, VulkanLayout};

/// Every flag, the refused ones too.
pub fn all() -> impl Iterator<Item = &'static Flag<Request>> {
    SECTIONS.iter().flat_map(|(_, flags)| *flags).chain(REFUSED)
}

/// The row of the flag `name`, which must be spelled as the table spells it.
pub fn named(name: &str) -> &'static Flag<Request> {
    all()
        .find(|flag| flag.spec.name == name)
        .expect("the flag is in the table")
}

/// The flags that are accepted, under the titles that the help and the book give them.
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

const COMMON: &[Flag<Request>] = flags! { request, flag:
    "-T" "PROFILE": "The stage and the shader model, such as `ps_6_0`"
        => request.options.profile = values::profile(flag)?;
    "-E" "NAME": "The entry point; `main` by default"
        => request.options.entry = flag.text(0)?.into();
    "-D" "NAME[=VALUE]": "Define a macro, as 1 if no value is given"
        => request.options.defines.extend(values::macro_definition(flag)?);
    "-I" "FOLDER": "Look for includes in this folder too"
        => request.options.include_dirs.push(values::include_folder(flag));
    "-spirv": "Compile to SPIR-V instead of DXIL"
        => request.options.target = Target::Spirv;
    "-HV" "YEAR": "The version of HLSL: 2016, 2017, 2018, 2021 (the default) or 202x"
        => request.options.version = values::language_version(flag)?;
    "-WX": "Make errors of the warnings that DXC has too"
        => request.warnings.as_errors = true;
};

const LANGUAGE: &[Flag<Request>] = flags! { request, flag:
    "-Zpr": "Store matrices row by row"
        => request.options.majorness = Majorness::Row;
    "-Zpc": "Store matrices column by column, which is the default"
        => request.options.majorness = Majorness::Column;
    "-enable-16bit-types": "Make `half` 16 bits wide and allow `int16_t` and its kin"
        => request.options.native_16bit = true;
    "-Gec": "Compile as HLSL 2016, and allow Direct3D 9's semantics and assignments to uniform globals"
        => request.options.backward_compatible = true;
    "-flegacy-macro-expansion": "Expand the operands of `##` first, as FXC does"
        => request.options.legacy_macro_expansion = true;
    "--virtual-dir" "NAME=FOLDER": "Look in FOLDER for the includes whose names start with NAME, such as `/Engine`"
        => values::add_virtual_dir(flag, &mut request.options.virtual_dirs)?;
    "-ignore-line-directives": "Ignore `#line`"
        => request.options.ignore_line_directives = true;
    "-rootsig-define" "MACRO": "Take the root signature from this macro, if it is defined"
        => request.options.root_signature_macro = Some(flag.text(0)?.into());
};

const CODE: &[Flag<Request>] = flags! { request, flag:
    "-Od": "Optimise only as far as the target needs"
        => request.options.optimise = false;
    "-O0": "The same as `-Od`"
        => request.options.optimise = false;
    "-O1": "The same as `-O3`"
        => request.options.optimise = true;
    "-O2": "The same as `-O3`"
        => request.options.optimise = true;
    "-O3": "Optimise, which is the default"
        => request.options.optimise = true;
    "-Gis": "Make every float operation `precise`"
        => request.options.ieee_strict = true;
        "-Gfa": "Treat an `if` that has no attribute as `[flatten]`"
        => request.options.flow_control = Some(FlowControl::Flatten);
    "-Gfp": "Treat an `if` that has no attribute as `[branch]`"
        => request.options.flow_control = Some(FlowControl::Branch);
    "-ffinite-math-only": "In SPIR-V, let `min`, `max` and `clamp` ignore NaNs"
        => request.options.spirv.finite_math = true;
    "-fno-finite-math-only": "Undo `-ffinite-math-only`"
        => request.options.spirv.finite_math = false;
    "-auto-binding-space" "N": "Put resources without a register in this space"
        => request.options.default_space = Some(flag.number(0)?);
    "-denorm" "MODE": "`any` (the default), `preserve` or `ftz`, for 32-bit floats"
        => request.options.denormals = values::denormal_mode(flag)?;
    "-pack-optimized": "Pack signatures tightly; the stages that meet must declare the same one"
        => request.options.pack_optimised = true;
    "-pack-prefix-stable": "Pack signatures in order, which is the default"
        => request.options.pack_optimised = false;
};

const DIAGNOSTICS: &[Flag<Request>] = flags! { request, flag:
    "-W" "NAME": "`-Wno-NAME` hides a warning, `-Werror=NAME` promotes it, `-Wno-error=NAME` spares it"
        => request.warnings.set(flag.text(0)?);
    "--all-warnings": "The same as `-Wall`"
        => request.warnings.set("all");
    "-no-warnings": "Hide every warning"
        => request.warnings.silent = true;
    "-w": "The same as `-no-warnings`"
        => request.warnings.silent = true;
    "-Qunused-arguments": "Ignore unknown flags";
    "-ferror-limit" "N": "Stop after this many errors: 20 by default, and never if it is 0"
        => request.error_limit = values::error_limit(flag)?;
};

const DEBUG: &[Flag<Request>] = flags! { request, flag:
    "-Zi": "Record the source, its lines and its variables"
        => request.options.debug.level = DebugLevel::Full;
    "-Zs": "DXIL: make a small PDB, with only the sources and the flags"
        => request.options.debug.level = DebugLevel::Sources;
    "-Qembed_debug": "DXIL: keep the debug information in the container, even with `-Fd`"
        => request.options.debug.embed = true;
    "-Qstrip_debug": "DXIL: leave the debug information out of the container"
        => request.separates_debug_info = true;
    "-Qsource_in_debug_module": "DXIL: put the sources in the PDB's module, where older tools look"
        => request.options.debug.source_in_module = true;
    "-Zss": "DXIL: let the shader's hash cover its sources"
        => request.options.debug.hash_sources = true;
    "-Zsb": "DXIL: let the shader's hash cover only its code, which is the default"
        => request.options.debug.hash_sources = false;
    "-fdebug-prefix-map" "OLD=NEW": "Record the paths under the folder OLD as if they were under NEW"
        => request.options.debug.prefixes.push(values::path_prefix(flag)?);
    "-fspv-debug" "WHAT": "`-Zi` for SPIR-V, limited to `file`, `source`, `line` or `tool`; or `vulkan`, `vulkan-with-source`, `rich` or `rich-with-source`"
        => enable_spirv_debug(request, flag)?;
};

const LIBRARIES: &[Flag<Request>] = flags! { request, flag:
    "-exports" "NAMES": "Export only these: `a;b` names two functions, and `x,y=a` exports `a` as `x` and as `y`"
        => request.options.library.exports.extend(values::exports(flag)?);
    "-export-shaders-only": "Export only the entry points"
        => request.options.library.shaders_only = true;
    "-default-linkage" "KIND": "With `external`, export every function that is not `static`; the default is `internal`"
        => request.options.library.external_by_default = flag.choice(&[("internal", false), ("external", true)])?;
    "-link-version-from" "FILE": "Take the compiler's version from this library of DXC's, so that `dxc -link` joins them in any order"
        => request.options.library.compiler_version = Some(values::compiler_version(flag)?);
    "-enable-payload-qualifiers": "Obey payload access qualifiers in shader model 6.6"
        => request.options.payload_qualifiers.get_or_insert(true);
    "-disable-payload-qualifiers": "Ignore payload access qualifiers, even with the flag above"
        => request.options.payload_qualifiers = Some(false);
};

const DXIL: &[Flag<Request>] = flags! { request, flag:
    "-all-resources-bound": "Promise the driver that every resource is bound"
        => request.options.dxil.all_resources_bound = true;
    "-res-may-alias": "From shader model 6.7, tell the driver that writable resources may overlap"
        => request.options.dxil.views_may_alias = true;
    "-flegacy-resource-reservation": "Keep the registers of unused resources free, as a profile older than 5.1 does"
        => request.options.dxil.reserve_unused = true;
    "-force-rootsig-ver" "PROFILE": "`rootsig_1_0`, or `rootsig_1_1` (the default)"
        => request.options.dxil.root_signature_minor = Some(flag.choice(&[("rootsig_1_0", 0), ("rootsig_1_1", 1)])?);
    "-validator-version" "VERSION": "Write the container for this version of the validator, such as `1.7`"
        => request.options.dxil.validator_version = Some(values::validator_version(flag)?);
    "-setrootsignature" "FILE": "Put the root signature from this container into the shader's, if it suits the shader"
        => request.container_edits.root_signature = Some(flag.path());
    "-verifyrootsignature" "FILE": "Fail unless the root signature in this container suits the shader"
        => request.container_edits.verified_root_signature = Some(flag.path());
    "-setprivate" "FILE": "Store this file's bytes in the container, as its private data"
        => request.container_edits.private_data = Some(flag.path());
    "-Qpdb_in_private": "Store the PDB of `-Zi` or `-Zs` as the private data"
        => request.container_edits.has_pdb_as_private_data = true;
    "-Qstrip_priv": "With `-dumpbin`, leave out the private data";
    "-Qstrip_rootsignature": "Check the root signature, but leave it out"
        => request.options.dxil.strip_root_signature = true;
    "-Qstrip_reflect": "Leave out the reflection part"
        => request.options.dxil.strip_reflection = !request.has("-Qkeep_reflect_in_dxil");
    "-Qkeep_reflect_in_dxil": "Keep the reflection part, even with `-Qstrip_reflect`"
        => request.options.dxil.strip_reflection = false;
};

const SPIRV: &[Flag<Request>] = flags! { request, flag:
    "-fspv-target-env" "ENV": "`vulkan1.0` (the default) to `vulkan1.3`, `vulkan1.1spirv1.4` or `universal1.5`"
        => request.options.spirv.env = values::target_env(flag)?;
    "-fspv-extension" "NAME": "Allow only the extensions so named; `KHR` names all of Khronos's"
        => request.options.spirv.extensions.push(flag.text(0)?.into());
    "-fspv-entrypoint-name" "NAME": "Give the entry point another name in the module"
        => request.options.spirv.entry_name = Some(flag.text(0)?.into());
    "-fvk-use-dx-layout": "Pack buffers as Direct3D does"
        => request.options.spirv.layout = VulkanLayout::Direct3D;
    "-fvk-use-gl-layout": "Pack buffers by std140 and std430"
        => request.options.spirv.layout = VulkanLayout::OpenGl;
    "-fvk-use-scalar-layout": "Pack buffers with scalar alignment, unless one of the two above is given"
        => if request.options.spirv.layout == VulkanLayout::Relaxed { request.options.spirv.layout = VulkanLayout::Scalar };
    "-fvk-b-shift" "N SPACE": "Add N to the bindings of `b` registers in a space, or in `all`"
        => request.options.spirv.shifts.push(values::binding_shift(RegisterClass::B, flag)?);
    "-fvk-t-shift" "N SPACE": "The same for `t` registers"
        => request.options.spirv.shifts.push(values::binding_shift(RegisterClass::T, flag)?);
    "-fvk-u-shift" "N SPACE": "The same for `u` registers"
        => request.options.spirv.shifts.push(values::binding_shift(RegisterClass::U, flag)?);
    "-fvk-s-shift" "N SPACE": "The same for `s` registers"
        => request.options.spirv.shifts.push(values::binding_shift(RegisterClass::S, flag)?);
    "-fvk-auto-shift-bindings": "Shift resources that have no register too"
        => request.options.spirv.shift_unregistered = true;
    "-fvk-bind-register" "REGISTER SPACE BINDING SET": "Place one register; then every register must be placed"
        => request.options.spirv.bound_registers.push(values::bound_register(flag)?);
    "-vkbr" "REGISTER SPACE BINDING SET": "The same as `-fvk-bind-register`"
        => request.options.spirv.bound_registers.push(values::bound_register(flag)?);
    "-fvk-bind-globals" "BINDING SET": "Place `$Globals`"
        => request.options.spirv.globals = Some(values::descriptor(flag, 0)?);
    "-fvk-bind-resource-heap" "BINDING SET": "Place `ResourceDescriptorHeap`"
        => request.options.spirv.resource_heap = Some(values::descriptor(flag, 0)?);
    "-fvk-bind-sampler-heap" "BINDING SET": "Place `SamplerDescriptorHeap`"
        => request.options.spirv.sampler_heap = Some(values::descriptor(flag, 0)?);
    "-fvk-bind-counter-heap" "BINDING SET": "Place the counters of the heap's buffers"
        => request.options.spirv.counter_heap = Some(values::descriptor(flag, 0)?);
    "-fspv-use-descriptor-heap": "The heaps are those of `SPV_EXT_descriptor_heap`"
        => request.options.spirv.native_heaps = true;
    "-fspv-use-emulated-heap": "The heaps are unbounded arrays with a binding, which is the default"
        => request.options.spirv.native_heaps = false;
    "-fvk-stage-io-order" "ORDER": "Number locations in order of declaration, `decl`, or of semantic, `alpha`"
        => request.options.spirv.alphabetical_locations = flag.choice(&[("decl", false), ("alpha", true)])?;
    "-fvk-invert-y": "Negate the Y of the position that is written"
        => request.options.spirv.invert_y = true;
    "-fvk-use-dx-position-w": "Give a pixel shader Direct3D's `SV_Position.w`"
        => request.options.spirv.reciprocal_position_w = true;
    "-fvk-support-nonzero-base-vertex": "Count `SV_VertexID` from 0"
        => request.options.spirv.subtract_base_vertex = true;
    "-fvk-support-nonzero-base-instance": "Count `SV_InstanceID` from 0"
        => request.options.spirv.subtract_base_instance = true;
    "-fspv-flatten-resource-arrays": "Give each element of an array of resources its own binding"
        => request.options.spirv.flatten_resource_arrays = true;
    "-fspv-preserve-bindings": "Declare unused resources"
        => request.options.spirv.preserve_bindings = true;
    "-fspv-preserve-interface": "Declare unused inputs"
        => request.options.spirv.preserve_interface = true;
    "-fspv-use-unknown-image-format": "Declare storage images without a format"
        => request.options.spirv.unknown_image_format = true;
    "-fspv-enable-maximal-reconvergence": "Ask for maximal reconvergence"
        => request.options.spirv.maximal_reconvergence = true;
    "-fspv-use-legacy-buffer-matrix-order": "A byte-address buffer holds matrices row by row"
        => request.options.spirv.raw_matrices_by_row = true;
    "-fspv-use-vulkan-memory-model": "Use Vulkan's memory model"
        => request.options.spirv.vulkan_memory_model = true;
    "-fspv-max-id" "N": "Refuse a module that needs more ids than this, in hexadecimal"
        => request.options.spirv.max_id = Some(values::hexadecimal(flag)?);
    "-fspv-reflect": "Record semantics, counters and HLSL's type names"
        => request.options.spirv.reflect = true;
};

/// The flags that have nothing to do here. The help of each says why.
const IDLE: &[Flag<Request>] = flags! { request, flag:
    "-nologo": "There is no banner";
    "-Ges": "DXC ignores it too";
    "-v": "There is nothing more to say";
    "-verbose": "The same as `-v`";
    "-Vd": "There is no separate validator to turn off, and DXIL is always signed";
    "-encoding" "utf8": "Text is UTF-8 unless a byte-order mark says otherwise"
        => flag.choice(&[("utf8", ())])?;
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
    "-fspv-fix-func-call-arguments": "No call passes a pointer into an aggregate";
    "-Oconfig" "PASSES": "It chooses the passes of spirv-opt, which hlslc does not run";
    "-fspv-reduce-load-size": "It adds a pass to spirv-opt, which hlslc does not run";
};

/// Makes a table of refused flags from rows of a reason and the names that it applies to. The word
/// for a value stands in parentheses.
macro_rules! refused {
    ($($help:literal: $($name:literal $(($values:literal))?)*;)*) => {
        &[$($(Flag { spec: FlagSpec { name: $name, values: concat!($($values)?), help: $help }, apply: refuse },)*)*]
    };
}

/// DXC's flags whose job hlslc does not do, by the reason.
pub const REFUSED: &[Flag<Request>] = refused! {
    "hlslc compiles only from source, and has no linker": "-link" "-recompile";
    "write `precise` on the output instead": "-precise-output"("SEMANTIC");
    "hlslc takes registers only from the source": "-import-binding-table"("FILE") "-binding-table-define"("MACRO");
    "hlslc has neither LLVM's passes nor spirv-opt's": "-Odump" "-fcgl" "-skip-serialization";
    "hlslc loads no other compiler": "-external"("FILE") "-external-fn"("NAME");
    "`--emit ast` prints the checked program": "-ast-dump" "-ast-dump-implicit";
    "hlslc's reports are its own": "-verify"("[PREFIXES]");
    "hlslc does not rewrite HLSL": "-decl-global-cb" "-extract-entry-uniforms" "-global-extern-by-default"
        "-keep-user-macro" "-line-directive" "-remove-unused-functions" "-remove-unused-globals" "-skip-fn-body"
        "-skip-static" "-unchanged";
    "hlslc writes only DXIL and SPIR-V": "-metal";
};

fn refuse(_: &mut Request, flag: &FlagUse) -> Result<()> {
    let error = Diagnostic::unsupported(Span::NONE, format_args!("`{}`", flag.spec.name));
    Err(error.note(flag.spec.help).into())
}

/// `-fspv-debug` implies `-Zi`, and its uses add up.
fn enable_spirv_debug(request: &mut Request, flag: &FlagUse) -> Result<()> {
    request.options.debug.level = DebugLevel::Full;
    request.options.debug.spirv |= values::spirv_debug(flag)?;
    Ok(())
}
