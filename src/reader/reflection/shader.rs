//! Describes what a shader has besides its resources: its signatures, the settings of its stage,
//! the features that it requires, and its counts of instructions.

use super::Reflector;
use super::description::{InstructionCounts, Parameter, Shader};
use crate::dxil::{ComponentType, ShaderFlags, StageProps};
use crate::reader::ReadError;
use crate::reader::metadata::ElementRecord;
use crate::target::Stage;

/// `D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL`. In feature info this bit means something else.
const REQUIRES_EARLY_DEPTH_STENCIL: u64 = 2;

/// The `D3D_PRIMITIVE` of a patch, less its number of control points.
const PATCH_PRIMITIVE_BASE: u32 = 7;

/// A bit for each component of a register.
const ALL_COMPONENTS: u8 = 0xf;

/// The `D3D_NAME` of each system value that has one, apart from the tessellation factors.
#[rustfmt::skip]
const SYSTEM_VALUES: [(&str, u32); 20] = [
    ("SV_Position", 1), ("SV_ClipDistance", 2), ("SV_CullDistance", 3),
    ("SV_RenderTargetArrayIndex", 4), ("SV_ViewportArrayIndex", 5), ("SV_VertexID", 6),
    ("SV_PrimitiveID", 7), ("SV_InstanceID", 8), ("SV_IsFrontFace", 9), ("SV_SampleIndex", 10),
    ("SV_Barycentrics", 23), ("SV_ShadingRate", 24), ("SV_CullPrimitive", 25), ("SV_Target", 64),
    ("SV_Depth", 65), ("SV_Coverage", 66), ("SV_DepthGreaterEqual", 67), ("SV_DepthLessEqual", 68),
    ("SV_StencilRef", 69), ("SV_InnerCoverage", 70),
];

// The values of `D3D_TESSELLATOR_DOMAIN`.
const ISOLINE: u32 = 1;
const TRIANGLE: u32 = 2;
const QUAD: u32 = 3;

/// Each row has a semantic, a domain, and the `D3D_NAME` there. DXC calls both factors of an
/// isoline its detail.
const TESSELLATION_FACTORS: [(&str, u32, u32); 5] = [
    ("SV_TessFactor", QUAD, 11),
    ("SV_InsideTessFactor", QUAD, 12),
    ("SV_TessFactor", TRIANGLE, 13),
    ("SV_InsideTessFactor", TRIANGLE, 14),
    ("SV_TessFactor", ISOLINE, 15),
];

/// Whether a signature is read or written. DXC counts patch constants as outputs, even in a domain
/// shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Input,
    Output,
}

impl Direction {
    /// The `read_write_mask` of a row whose used components are `used`.
    pub fn read_write_mask(self, used: u8) -> u8 {
        match self {
            Direction::Input => used,
            Direction::Output => !used & ALL_COMPONENTS,
        }
    }
}

/// Turns feature info into `D3D_SHADER_REQUIRES_` flags. `flags` are those of the entry point.
pub(super) fn required_features(feature_info: u64, flags: ShaderFlags) -> u64 {
    if flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL) {
        feature_info | REQUIRES_EARLY_DEPTH_STENCIL
    } else {
        feature_info & !REQUIRES_EARLY_DEPTH_STENCIL
    }
}

impl Reflector<'_> {
    pub(super) fn shader(&self, stage: Stage) -> Result<Shader, ReadError> {
        let entry = self.metadata.main_record();
        let mut shader = Shader {
            version: self.version(Stage::number(Some(stage)).into()),
            required_features: required_features(entry.flags.feature_info(), entry.flags),
            thread_group_size: entry.num_threads,
            counts: self.instruction_counts(),
            ..Shader::default()
        };
        add_stage_settings(&mut shader, entry.stage_props);

        let signatures = &entry.signatures;
        let domain = shader.tessellator_domain;
        shader.inputs = self.parameters(&signatures.inputs, Direction::Input, domain)?;
        shader.outputs = self.parameters(&signatures.outputs, Direction::Output, domain)?;
        shader.patch_constants =
            self.parameters(&signatures.patch_constants, Direction::Output, domain)?;
        if !self.metadata.records_usage() {
            self.mark_used_parameters(&mut shader);
        }
        Ok(shader)
    }

    /// Describes a signature, with one parameter for each row of each element.
    fn parameters(
        &self,
        elements: &[ElementRecord],
        direction: Direction,
        domain: u32,
    ) -> Result<Vec<Parameter>, ReadError> {
        let mut parameters = Vec::new();
        for element in elements {
            let component_type = ComponentType::from_number(element.component_type);
            // Where the metadata does not say, a row is unused until the code shows otherwise.
            let read_write_mask = if self.metadata.records_usage() {
                direction.read_write_mask((element.usage_mask << element.start_column) as u8)
            } else if direction == Direction::Output {
                element.mask()
            } else {
                0
            };

            for (row, &semantic_index) in (0..).zip(&element.semantic_indices) {
                let mut semantic = self.copy_name(element.name)?;
                if element.is_system_value {
                    semantic.make_ascii_uppercase();
                }
                parameters.push(Parameter {
                    semantic,
                    semantic_index,
                    register: element.start_row.unwrap_or(u32::MAX).wrapping_add(row),
                    system_value: system_value(element, domain),
                    component_type: register_component_type(component_type),
                    mask: element.mask(),
                    read_write_mask,
                    stream: element.stream,
                    min_precision: min_precision(component_type),
                });
            }
        }
        Ok(parameters)
    }

    fn instruction_counts(&self) -> InstructionCounts {
        let count = |name: &str| self.metadata.counter(name);
        let of_all_arrays = |what: &str| {
            let local = count(&format!("array_local_{what}"));
            let static_global = count(&format!("array_static_{what}"));
            let groupshared = count(&format!("array_tgsm_{what}"));
            local.wrapping_add(static_global).wrapping_add(groupshared)
        };
        InstructionCounts {
            total: count("insts"),
            array_bytes: of_all_arrays("bytes"),
            array_accesses: of_all_arrays("ldst"),
            branches: count("branches"),
            floats: count("floats"),
            ints: count("ints"),
            uints: count("uints"),
            plain_samples: count("tex_norm"),
            comparison_samples: count("tex_cmp"),
            bias_samples: count("tex_bias"),
            gradient_samples: count("tex_grad"),
            resource_loads: count("tex_load"),
            resource_stores: count("tex_store"),
            stream_cuts: count("gs_cut"),
            stream_emits: count("gs_emit"),
            barriers: count("barrier"),
            atomics: count("atomic"),
        }
    }
}

/// DXIL has Direct3D's numbers for all of these settings.
fn add_stage_settings(shader: &mut Shader, props: StageProps) {
    match props {
        StageProps::Geometry {
            input_primitive,
            max_vertices,
            stream_mask,
            output_topology,
            instances,
        } => {
            shader.input_primitive = input_primitive;
            shader.max_output_vertices = max_vertices;
            shader.instances = instances;
            if stream_mask != 0 {
                shader.output_topology = output_topology;
            }
        }
        StageProps::Hull {
            input_points,
            output_points,
            domain,
            partitioning,
            output_primitive,
            ..
        } => {
            shader.input_primitive = PATCH_PRIMITIVE_BASE.wrapping_add(input_points);
            shader.control_points = output_points;
            shader.tessellator_domain = domain;
            shader.tessellator_partitioning = partitioning;
            shader.tessellator_output = output_primitive;
        }
        StageProps::Domain {
            domain,
            input_points,
        } => {
            shader.control_points = input_points;
            shader.tessellator_domain = domain;
        }
        StageProps::Mesh { .. } | StageProps::None => {}
    }
}

/// Returns an element's `D3D_NAME`, which is 0 for one that has none.
fn system_value(element: &ElementRecord, tessellator_domain: u32) -> u32 {
    if !element.is_system_value {
        return 0;
    }
    for (name, number) in SYSTEM_VALUES {
        if name == element.name {
            return number;
        }
    }
    for (name, domain, number) in TESSELLATION_FACTORS {
        if name == element.name && domain == tessellator_domain {
            return number;
        }
    }
    0
}

/// Returns a `D3D_REGISTER_COMPONENT_TYPE`. DXC shows 16-bit types as 32-bit ones of less
/// precision.
fn register_component_type(component_type: Option<ComponentType>) -> u32 {
    use ComponentType::*;

    match component_type {
        Some(I1 | U16 | U32) => 1, // UINT32
        Some(I16 | I32) => 2,      // SINT32
        Some(F16 | F32) => 3,      // FLOAT32
        _ => 0,                    // UNKNOWN
    }
}

/// Returns a `D3D_MIN_PRECISION`.
fn min_precision(component_type: Option<ComponentType>) -> u32 {
    match component_type {
        Some(ComponentType::F16) => 1, // FLOAT_16
        Some(ComponentType::I16) => 4, // SINT_16
        Some(ComponentType::U16) => 5, // UINT_16
        _ => 0,                        // DEFAULT
    }
}
