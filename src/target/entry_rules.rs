//! What each target allows of an entry point and of its inputs and outputs.
//!
//! Code that both targets share reads a field of [`EntryRules`], and does not ask which target it
//! is compiling for. Each field is `true` for a target on which the first sentence of its comment
//! holds.

use super::Target;

/// The rules for entry points that differ between Direct3D and Vulkan.
#[derive(Debug)]
pub struct EntryRules {
    /// A built-in function or a system value needs the shader model that introduced it. Vulkan has
    /// no shader models.
    pub has_shader_models: bool,
    /// The upper bounds in [`super::stage_limits`] hold. In Vulkan each device has its own.
    pub has_fixed_stage_limits: bool,
    /// An attribute of one stage is an error on a shader of another stage.
    pub refuses_misplaced_attributes: bool,

    /// A library may call a function that it only declares, and leave the definition to a linker.
    pub has_library_imports: bool,
    /// A library may have the nodes of a work graph.
    pub has_work_graphs: bool,
    /// A library knows a shader by its namespaces and its name. Vulkan uses the bare name.
    pub qualifies_shader_names: bool,
    /// A ray tracing shader may leave out its last parameters.
    pub may_omit_ray_parameters: bool,

    /// A hull shader and its patch constant function are two programs. Otherwise the function is
    /// part of the hull shader, and sees the values that the shader left in static variables.
    pub has_separate_patch_function: bool,
    /// Each tessellation stage must give its `[domain]`, and a hull shader its `[partitioning]`
    /// and an output topology that suits the domain. Vulkan lets either stage give the settings.
    pub needs_all_tessellation_settings: bool,
    /// A geometry shader may take an `InputPatch`, or no vertices at all.
    pub has_geometry_patch_input: bool,
    /// A geometry shader's array of empty structs may have any length, as it declares no input.
    pub ignores_empty_geometry_input: bool,
    /// A mesh shader may have `[outputtopology("point")]`.
    pub has_point_meshes: bool,
    /// A mesh shader may spread its vertices and its primitives over several arrays.
    pub has_split_mesh_outputs: bool,
    /// A mesh shader that has a `vertices` parameter must have an `indices` parameter too.
    pub mesh_needs_indices: bool,
    /// `[clipplanes]` adds outputs to a vertex shader. Otherwise it is ignored with a warning.
    pub has_clip_planes: bool,

    /// Under `-Gec`, Direct3D 9's semantics such as `COLOR` stand for system values.
    pub has_legacy_semantics: bool,
    /// Each element of an array of structs has inputs or outputs of its own. Otherwise each field
    /// is one input or output, which is an array.
    pub splits_struct_arrays: bool,
    /// An array or a matrix occupies a semantic index for each of its rows. Vulkan goes by
    /// location, so there two semantics clash only if their first indices are the same.
    pub semantics_occupy_rows: bool,
    /// Every output of a pixel shader must be a system value, such as `SV_Target`.
    pub pixel_outputs_are_system_values: bool,
    /// An interpolation keyword is an error on a mesh shader's per-primitive output.
    pub refuses_interpolated_primitives: bool,
    /// An interpolation keyword is an error on a pixel shader's integer input. DXIL has a rule of
    /// its own for integers, which the back end applies to its signatures.
    pub refuses_interpolated_integers: bool,
    /// `SV_Position` has four components wherever it is a system value.
    pub position_has_four_components: bool,
    /// The `SV_Position` that a vertex shader writes must be a `float4`, and `SV_InnerCoverage`
    /// must be a `uint`.
    pub has_exact_builtin_types: bool,
    /// A system value that is an integer, such as `SV_PrimitiveID`, may be declared as a float
    /// where it passes between stages.
    pub allows_float_for_integer_system_values: bool,
}

const DXIL: EntryRules = EntryRules {
    has_shader_models: true,
    has_fixed_stage_limits: true,
    refuses_misplaced_attributes: true,

    has_library_imports: true,
    has_work_graphs: true,
    qualifies_shader_names: true,
    may_omit_ray_parameters: false,

    has_separate_patch_function: true,
    needs_all_tessellation_settings: true,
    has_geometry_patch_input: true,
    ignores_empty_geometry_input: false,
    has_point_meshes: false,
    has_split_mesh_outputs: false,
    mesh_needs_indices: false,
    has_clip_planes: true,

    has_legacy_semantics: true,
    splits_struct_arrays: false,
    semantics_occupy_rows: true,
    pixel_outputs_are_system_values: true,
    refuses_interpolated_primitives: true,
    refuses_interpolated_integers: false,
    position_has_four_components: true,
    has_exact_builtin_types: false,
    allows_float_for_integer_system_values: false,
};

const SPIRV: EntryRules = EntryRules {
    has_shader_models: false,
    has_fixed_stage_limits: false,
    refuses_misplaced_attributes: false,

    has_library_imports: false,
    has_work_graphs: false,
    qualifies_shader_names: false,
    may_omit_ray_parameters: true,

    has_separate_patch_function: false,
    needs_all_tessellation_settings: false,
    has_geometry_patch_input: false,
    ignores_empty_geometry_input: true,
    has_point_meshes: true,
    has_split_mesh_outputs: true,
    mesh_needs_indices: true,
    has_clip_planes: false,

    has_legacy_semantics: false,
    splits_struct_arrays: true,
    semantics_occupy_rows: false,
    pixel_outputs_are_system_values: false,
    refuses_interpolated_primitives: false,
    refuses_interpolated_integers: true,
    position_has_four_components: false,
    has_exact_builtin_types: true,
    allows_float_for_integer_system_values: true,
};

impl EntryRules {
    pub fn of(target: Target) -> &'static EntryRules {
        match target {
            Target::Dxil => &DXIL,
            Target::Spirv => &SPIRV,
        }
    }
}
